/*
 * key_text.c
 *		Key fields for strings and their kin, and for UUIDs.
 *
 * What is accepted and what is canonical here is a stored format; see key.c.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "types/key_field.h"

/* Text in the server's encoding as UTF-8: the argument itself, if that will do. */
const char *
catalog_to_utf8(const char *str)
{
	return pg_server_to_any(str, (int) strlen(str), PG_UTF8);
}

/* How many characters these bytes of UTF-8 hold. */
int
catalog_utf8_characters(const char *str, int length)
{
	int count = 0;

	for (int i = 0; i < length; i++)
		count += (str[i] & 0xC0) != 0x80;
	return count;
}

/* Appends a text field, and returns the length of the text. */
static int
append_text_field(StringInfo field, const char *str)
{
	int length = (int) strlen(str);

	appendBinaryStringInfo(field, str, length + 1);
	return length;
}

static CatalogFit
fit_characters(const CatalogType *type, const char *str, int length)
{
	if (length <= type->length || catalog_utf8_characters(str, length) <= type->length)
		return CATALOG_FIT_EXACT;
	return CATALOG_FIT_BETWEEN;
}

static CatalogFit
encode_string(const CatalogType *type, const char *str, StringInfo field)
{
	append_text_field(field, str);
	return CATALOG_FIT_EXACT;
}

static CatalogFit
encode_varchar(const CatalogType *type, const char *str, StringInfo field)
{
	return fit_characters(type, str, append_text_field(field, str));
}

/* Padding is not part of the value, in Hive, Spark and PostgreSQL alike. */
static CatalogFit
encode_char(const CatalogType *type, const char *str, StringInfo field)
{
	int length = (int) strlen(str);

	while (length > 0 && str[length - 1] == ' ')
		length--;
	appendBinaryStringInfo(field, str, length);
	appendStringInfoChar(field, '\0');
	return fit_characters(type, str, length);
}

static CatalogFit
encode_fixed(const CatalogType *type, const char *str, StringInfo field)
{
	if (append_text_field(field, str) == type->length)
		return CATALOG_FIT_EXACT;
	return CATALOG_FIT_BETWEEN;
}

static const char hex_digits[] = "0123456789abcdef";

static bool
hyphen_precedes(int byte)
{
	return byte == 4 || byte == 6 || byte == 8 || byte == 10;
}

static CatalogFit
encode_uuid(const CatalogType *type, const char *str, StringInfo field)
{
	uint8 bytes[1 + CATALOG_UUID_BYTES] = {CATALOG_FIELD_ZERO};

	for (int i = 0; i < CATALOG_UUID_BYTES; i++)
	{
		if (hyphen_precedes(i) && *str++ != '-')
			return CATALOG_FIT_MALFORMED;
		for (int half = 0; half < 2; half++)
		{
			const char *digit = strchr(hex_digits, pg_ascii_tolower(*str));

			if (digit == NULL || *str++ == '\0')
				return CATALOG_FIT_MALFORMED;
			bytes[1 + i] = (uint8) (bytes[1 + i] << 4 | (digit - hex_digits));
		}
	}
	if (*str != '\0')
		return CATALOG_FIT_MALFORMED;

	appendBinaryStringInfo(field, (char *) bytes, sizeof(bytes));
	return CATALOG_FIT_EXACT;
}

static char *
spell_uuid(const char *field, char *out)
{
	if ((uint8) field[0] != CATALOG_FIELD_ZERO)
		return NULL;

	for (int i = 0; i < CATALOG_UUID_BYTES; i++)
	{
		if (hyphen_precedes(i))
			*out++ = '-';
		*out++ = hex_digits[(uint8) field[1 + i] >> 4];
		*out++ = hex_digits[field[1 + i] & 0x0F];
	}
	return out;
}

const CatalogKeyCodec catalog_string_codec = {
	.layout = CATALOG_LAYOUT_TEXT,
	.family = CATALOG_FAMILY_TEXT,
	.encode = encode_string,
};

const CatalogKeyCodec catalog_char_codec = {
	.layout = CATALOG_LAYOUT_TEXT,
	.family = CATALOG_FAMILY_TEXT,
	.encode = encode_char,
};

const CatalogKeyCodec catalog_varchar_codec = {
	.layout = CATALOG_LAYOUT_TEXT,
	.family = CATALOG_FAMILY_TEXT,
	.encode = encode_varchar,
};

const CatalogKeyCodec catalog_fixed_codec = {
	.layout = CATALOG_LAYOUT_TEXT,
	.family = CATALOG_FAMILY_TEXT,
	.encode = encode_fixed,
};

const CatalogKeyCodec catalog_uuid_codec = {
	.layout = CATALOG_LAYOUT_UUID,
	.family = CATALOG_FAMILY_OTHER,
	.encode = encode_uuid,
	.spell = spell_uuid,
};
