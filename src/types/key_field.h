/*
 * key_field.h
 *		One value of a key: the layouts of fields, and a codec for each type.
 *
 * key.c describes the format.  All text at this level is UTF-8.
 */
#ifndef CATALOG_KEY_FIELD_H
#define CATALOG_KEY_FIELD_H

#include "lib/stringinfo.h"

#include "types/data_type.h"

/* First bytes of fields. */
#define CATALOG_FIELD_ZERO 0x80
#define CATALOG_FIELD_NULL 0xFE
#define CATALOG_FIELD_END 0xFF /* starts no field, so it sorts after them all */

#define CATALOG_UUID_BYTES 16

/* Room for the canonical spelling of any field but a text field. */
#define CATALOG_SPELLING_BYTES 128

typedef enum CatalogFieldLayout
{
	CATALOG_LAYOUT_INTEGER,
	CATALOG_LAYOUT_SECONDS,
	CATALOG_LAYOUT_DECIMAL,
	CATALOG_LAYOUT_TEXT,
	CATALOG_LAYOUT_UUID
} CatalogFieldLayout;

/* Types of one family can be compared with the same kinds of literal. */
typedef enum CatalogKeyFamily
{
	CATALOG_FAMILY_BOOLEAN,
	CATALOG_FAMILY_NUMBER,
	CATALOG_FAMILY_DATETIME,
	CATALOG_FAMILY_TEXT,
	CATALOG_FAMILY_OTHER
} CatalogKeyFamily;

/* What came of encoding a spelling. */
typedef enum CatalogFit
{
	CATALOG_FIT_EXACT,	   /* a value of the type; its field was appended */
	CATALOG_FIT_BETWEEN,   /* beyond the type's range, scale or length */
	CATALOG_FIT_MALFORMED, /* no such value at all; nothing was appended */
} CatalogFit;

/*
 * With CATALOG_FIT_BETWEEN, an encoder appends bytes that are above the field
 * of every lesser value and not above that of any greater one.  That is how a
 * filter compares a tinyint with 1000 without rounding either.
 */
typedef CatalogFit (*CatalogFieldEncoder)(const CatalogType *type, const char *str,
										  StringInfo field);

typedef struct CatalogKeyCodec
{
	CatalogFieldLayout layout;
	CatalogKeyFamily family;
	CatalogFieldEncoder encode;

	/*
	 * Encodes a literal of the family's widest type (any number, or a timestamp),
	 * where "encode" would refuse some of those.
	 */
	CatalogFieldEncoder encode_widest;

	/*
	 * Writes the canonical spelling of a whole field, unterminated, and returns
	 * its end, or NULL if the field is corrupt.  Text is its own spelling, and
	 * has no such function.
	 */
	char *(*spell)(const char *field, char *out);
} CatalogKeyCodec;

/* key_number.c */
extern const CatalogKeyCodec catalog_boolean_codec;
extern const CatalogKeyCodec catalog_integer_codec;
extern const CatalogKeyCodec catalog_float_codec;
extern const CatalogKeyCodec catalog_double_codec;
extern const CatalogKeyCodec catalog_decimal_codec;

/* key_text.c */
extern const CatalogKeyCodec catalog_string_codec;
extern const CatalogKeyCodec catalog_char_codec;
extern const CatalogKeyCodec catalog_varchar_codec;
extern const CatalogKeyCodec catalog_fixed_codec;
extern const CatalogKeyCodec catalog_uuid_codec;
extern const char *catalog_to_utf8(const char *str);
extern int catalog_utf8_characters(const char *str, int length);

/* key_time.c */
extern const CatalogKeyCodec catalog_date_codec;
extern const CatalogKeyCodec catalog_time_codec;
extern const CatalogKeyCodec catalog_local_timestamp_codec;
extern const CatalogKeyCodec catalog_zoned_timestamp_codec;
extern const CatalogKeyCodec catalog_year_month_codec;
extern const CatalogKeyCodec catalog_day_time_codec;

static inline bool
catalog_is_digit(char c)
{
	return c >= '0' && c <= '9';
}

static inline void
catalog_append_integer_field(StringInfo field, int64 value)
{
	char bytes[1 + sizeof(int64)];
	int count = 0;

	for (uint64 rest = value < 0 ? ~(uint64) value : (uint64) value; rest; rest >>= 8)
		count++;
	bytes[0] = (char) (CATALOG_FIELD_ZERO + (value < 0 ? -1 - count : count));
	for (int i = 0; i < count; i++)
		bytes[count - i] = (char) ((uint64) value >> (8 * i));
	appendBinaryStringInfo(field, bytes, 1 + count);
}

/* The length of the integer field that starts with this byte. */
static inline int
catalog_integer_field_length(char first)
{
	int offset = (uint8) first - CATALOG_FIELD_ZERO;

	return offset < 0 ? -offset : offset + 1;
}

static inline int64
catalog_read_integer_field(const char *field)
{
	int length = catalog_integer_field_length(field[0]);
	uint64 value = (uint8) field[0] < CATALOG_FIELD_ZERO ? PG_UINT64_MAX : 0;

	for (int i = 1; i < length; i++)
		value = value << 8 | (uint8) field[i];
	return (int64) value;
}

/* The length of the field at "field", or 0 if "available" bytes hold no whole one. */
static inline int
catalog_field_length(CatalogFieldLayout layout, const char *field, int available)
{
	const char *last;
	int length = 0;

	if (available <= 0)
		return 0;
	if ((uint8) field[0] == CATALOG_FIELD_NULL)
		return 1;

	switch (layout)
	{
		case CATALOG_LAYOUT_INTEGER:
			length = catalog_integer_field_length(field[0]);
			break;
		case CATALOG_LAYOUT_SECONDS:
			length = catalog_integer_field_length(field[0]);
			if (length >= available)
				return 0;
			length += catalog_integer_field_length(field[length]);
			break;
		case CATALOG_LAYOUT_DECIMAL:
			if ((uint8) field[0] == CATALOG_FIELD_ZERO)
				return 1;
			last = memchr(field + 1, (uint8) field[0] < CATALOG_FIELD_ZERO ? 0xFF : 0,
						  available - 1);
			return last ? (int) (last - field) + 1 : 0;
		case CATALOG_LAYOUT_TEXT:
			last = memchr(field, 0, available);
			return last ? (int) (last - field) + 1 : 0;
		case CATALOG_LAYOUT_UUID:
			length = 1 + CATALOG_UUID_BYTES;
			break;
	}
	return length <= available ? length : 0;
}

#endif /* CATALOG_KEY_FIELD_H */
