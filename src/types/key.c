/*
 * key.c
 *		The order-preserving binary form of a partition's values.
 *
 * THIS IS A STORED FORMAT, version CATALOG_KEY_VERSION.  Which spellings a type
 * accepts, and which of them is canonical, are part of it: change either, and
 * existing partitions can no longer be found by name.
 *
 * A key is one field per partition key, then a trailer.  Fields order as their
 * values do when compared as bytes, and none is a prefix of another of its type,
 * so keys order as rows of values do.  NULL is the byte FE, and sorts last; no
 * other field starts with FE or FF.  There are five layouts:
 *
 * integer	80+n, then the value in the fewest (n) big-endian bytes that hold it.
 *			If negative, 7F-n, then the low n bytes of its two's complement, the
 *			rest being all ones.  So -1 is 7F, 0 is 80, and 300 is 82 01 2C.
 *			This serves booleans (0 and 1), integers of every width, dates (days
 *			since 1970), year-month intervals (months), and floats and doubles
 *			(the IEEE bits of the magnitude, negated for a negative number; every
 *			NaN is the positive quiet one).
 *
 * seconds	Two integers: seconds, rounded down, and nanoseconds.  This serves
 *			timestamps (since 1970, in UTC if the type has a zone), times and
 *			day-time intervals.
 *
 * decimal	Zero is 80.  The number 0.DDD * 10^e, its first and last digits not
 *			zero, is BE+e, then a byte of 1+DD for each pair of digits (the last
 *			padded with 0), then 00.  Its negation is 42-e, then the complement
 *			of the rest.  Neither precision nor scale plays a part.
 *
 * text		UTF-8, whatever the server's encoding, then 00.  A char loses its
 *			trailing spaces.
 *
 * uuid		80, then the 16 bytes.
 *
 * A field decodes to its value's canonical spelling.  But a partition is a
 * directory, and hour=07 is not the directory hour=7.  So for each value spelt
 * in any other way, in order, the trailer has the value's position in one byte,
 * then the spelling as a text field.  A value that is not of its type is a NULL
 * field with such an entry.  Coming after all the fields, the trailer only
 * breaks ties, and filters never read it.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "base/text.h"
#include "types/key.h"
#include "types/partition_name.h"

/* The types that have an order of their own.  Any other acts as a string. */
static const CatalogKeyCodec *const codec_of_kind[] = {
	[CATALOG_TYPE_BOOLEAN] = &catalog_boolean_codec,
	[CATALOG_TYPE_TINYINT] = &catalog_integer_codec,
	[CATALOG_TYPE_SMALLINT] = &catalog_integer_codec,
	[CATALOG_TYPE_INT] = &catalog_integer_codec,
	[CATALOG_TYPE_BIGINT] = &catalog_integer_codec,
	[CATALOG_TYPE_FLOAT] = &catalog_float_codec,
	[CATALOG_TYPE_DOUBLE] = &catalog_double_codec,
	[CATALOG_TYPE_DECIMAL] = &catalog_decimal_codec,
	[CATALOG_TYPE_CHAR] = &catalog_char_codec,
	[CATALOG_TYPE_VARCHAR] = &catalog_varchar_codec,
	[CATALOG_TYPE_FIXED] = &catalog_fixed_codec,
	[CATALOG_TYPE_UUID] = &catalog_uuid_codec,
	[CATALOG_TYPE_DATE] = &catalog_date_codec,
	[CATALOG_TYPE_TIME] = &catalog_time_codec,
	[CATALOG_TYPE_TIMESTAMP] = &catalog_zoned_timestamp_codec,
	[CATALOG_TYPE_TIMESTAMP_NTZ] = &catalog_local_timestamp_codec,
	[CATALOG_TYPE_TIMESTAMP_NS] = &catalog_local_timestamp_codec,
	[CATALOG_TYPE_TIMESTAMPTZ_NS] = &catalog_zoned_timestamp_codec,
	[CATALOG_TYPE_INTERVAL_YEAR_MONTH] = &catalog_year_month_codec,
	[CATALOG_TYPE_INTERVAL_DAY_TIME] = &catalog_day_time_codec,
};

const CatalogKeyCodec *
catalog_key_codec(const CatalogType *type)
{
	if (type->kind < lengthof(codec_of_kind) && codec_of_kind[type->kind])
		return codec_of_kind[type->kind];
	return &catalog_string_codec;
}

/* Prepares a list of CatalogColumn. */
CatalogKeySchema *
catalog_key_schema(List *columns)
{
	CatalogKeySchema *schema = palloc0(sizeof(CatalogKeySchema));
	ListCell *cell;

	if (list_length(columns) > CATALOG_MAX_PARTITION_KEYS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("tables can have at most %d partition keys",
							   CATALOG_MAX_PARTITION_KEYS)));

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);
		CatalogType *type = catalog_type_try_parse(column->type);

		/* Engines can store any text as a type. */
		if (type == NULL)
			type = catalog_type_parse("string");
		schema->names[schema->count] = catalog_fold(column->name);
		schema->types[schema->count] = type;
		schema->codecs[schema->count] = catalog_key_codec(type);
		schema->count++;
	}
	return schema;
}

bool
catalog_key_schemas_encode_alike(const CatalogKeySchema *a, const CatalogKeySchema *b)
{
	if (a->count != b->count)
		return false;

	for (int i = 0; i < a->count; i++)
	{
		const CatalogType *x = a->types[i];
		const CatalogType *y = b->types[i];

		if (a->codecs[i] != b->codecs[i] || x->precision != y->precision ||
			x->scale != y->scale || x->length != y->length ||
			(a->codecs[i] == &catalog_integer_codec && x->kind != y->kind))
			return false;
	}
	return true;
}

/* Would this field, which is not NULL, decode to this spelling? */
static bool
is_canonical(const CatalogKeyCodec *codec, CatalogKey field, const char *spelling)
{
	char canonical[CATALOG_SPELLING_BYTES];

	/* Text can only have lost something from its end. */
	if (codec->layout == CATALOG_LAYOUT_TEXT)
		return spelling[field.length - 1] == '\0';

	*codec->spell(field.data, canonical) = '\0';
	return strcmp(canonical, spelling) == 0;
}

/* catalog_key_encode() for values in UTF-8, with no limit on the length. */
static int
encode_utf8(const CatalogKeySchema *schema, const char *const *values, StringInfo key)
{
	int respelt[CATALOG_MAX_PARTITION_KEYS];
	int respelt_count = 0;
	int first_misfit = -1;

	for (int i = 0; i < schema->count; i++)
	{
		const CatalogKeyCodec *codec = schema->codecs[i];
		const char *value = values[i];
		int start = key->len;

		if (value == NULL ||
			(value[0] == '_' && strcmp(value, CATALOG_DEFAULT_PARTITION) == 0))
		{
			appendStringInfoCharMacro(key, (char) CATALOG_FIELD_NULL);
			continue;
		}

		if (value[0] != '\0' &&
			codec->encode(schema->types[i], value, key) == CATALOG_FIT_EXACT)
		{
			CatalogKey field = {key->data + start, key->len - start};

			if (is_canonical(codec, field, value))
				continue;
		}
		else
		{
			key->len = start;
			appendStringInfoChar(key, (char) CATALOG_FIELD_NULL);
			if (value[0] != '\0' && first_misfit < 0)
				first_misfit = i;
		}
		respelt[respelt_count++] = i;
	}

	for (int i = 0; i < respelt_count; i++)
	{
		const char *value = values[respelt[i]];

		appendStringInfoChar(key, (char) respelt[i]);
		appendBinaryStringInfo(key, value, (int) strlen(value) + 1);
	}
	return first_misfit;
}

int
catalog_key_encode(const CatalogKeySchema *schema, char *const *values, StringInfo key)
{
	const char *const *utf8 = (const char *const *) values;
	const char *converted[CATALOG_MAX_PARTITION_KEYS];
	int start = key->len;
	int first_misfit;

	if (GetDatabaseEncoding() != PG_UTF8)
	{
		for (int i = 0; i < schema->count; i++)
			converted[i] = values[i] ? catalog_to_utf8(values[i]) : NULL;
		utf8 = converted;
	}
	first_misfit = encode_utf8(schema, utf8, key);

	/*
	 * At worst a key holds each value twice, so a name within its own limit gets
	 * here only by growing a great deal on conversion to UTF-8.
	 */
	if (key->len - start > CATALOG_MAX_KEY_BYTES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("partition values are too long"),
				 errdetail("A partition name can have at most %d bytes in UTF-8.",
						   CATALOG_MAX_PARTITION_NAME_BYTES)));
	return first_misfit;
}

/* A copy of a whole text field's contents, or NULL if they are not UTF-8. */
static char *
copy_text_field(const char *field, int length)
{
	char *copy = palloc(length);
	char seen = 0;

	for (int i = 0; i < length; i++)
		seen |= copy[i] = field[i];
	if (IS_HIGHBIT_SET(seen) && !pg_verify_mbstr(PG_UTF8, copy, length - 1, true))
		return NULL;
	return copy;
}

/* The canonical spelling of a whole field that is not NULL; NULL if it is corrupt. */
static char *
spell_field(const CatalogKeyCodec *codec, const char *field, int length)
{
	char spelling[CATALOG_SPELLING_BYTES];
	char *end;

	if (codec->layout == CATALOG_LAYOUT_TEXT)
		return copy_text_field(field, length);

	end = codec->spell(field, spelling);
	if (end == NULL)
		return NULL;
	*end++ = '\0';
	return memcpy(palloc(end - spelling), spelling, end - spelling);
}

/* catalog_key_decode(), but to UTF-8, and returning false if the key is corrupt. */
static bool
decode_utf8(const CatalogKeySchema *schema, CatalogKey key, char **values)
{
	const char *p = key.data;
	const char *end = key.data + key.length;

	for (int i = 0; i < schema->count; i++)
	{
		int length =
			catalog_field_length(schema->codecs[i]->layout, p, (int) (end - p));

		if (length == 0)
			return false;
		if ((uint8) *p == CATALOG_FIELD_NULL)
			values[i] = NULL;
		else if ((values[i] = spell_field(schema->codecs[i], p, length)) == NULL)
			return false;
		p += length;
	}

	while (p < end)
	{
		int position = (uint8) *p++;
		const char *last = memchr(p, '\0', end - p);

		if (position >= schema->count || last == NULL)
			return false;
		if ((values[position] = copy_text_field(p, (int) (last - p) + 1)) == NULL)
			return false;
		p = last + 1;
	}
	return true;
}

void
catalog_key_decode(const CatalogKeySchema *schema, CatalogKey key, char **values)
{
	if (!decode_utf8(schema, key, values))
		catalog_report_corrupt_key(key);

	if (GetDatabaseEncoding() == PG_UTF8)
		return;
	for (int i = 0; i < schema->count; i++)
	{
		if (values[i])
			values[i] = pg_any_to_server(values[i], (int) strlen(values[i]), PG_UTF8);
	}
}

bool
catalog_key_is_valid(const CatalogKeySchema *schema, CatalogKey key)
{
	char *values[CATALOG_MAX_PARTITION_KEYS];
	StringInfoData again;
	bool valid;

	if (key.length > CATALOG_MAX_KEY_BYTES || !decode_utf8(schema, key, values))
		return false;

	initStringInfo(&again);
	encode_utf8(schema, (const char *const *) values, &again);
	valid = catalog_key_compare(key, (CatalogKey){again.data, again.len}) == 0;
	pfree(again.data);
	return valid;
}

/* Raises the error for bytes that are not a key. */
CatalogKey
catalog_key_without_spellings(const CatalogKeySchema *schema, CatalogKey key)
{
	int length = 0;

	for (int i = 0; i < schema->count; i++)
		length += catalog_field_length(schema->codecs[i]->layout, key.data + length,
									   key.length - length);
	return (CatalogKey){key.data, length};
}

void
catalog_report_corrupt_key(CatalogKey key)
{
	StringInfoData hex;

	initStringInfo(&hex);
	for (int i = 0; i < Min(key.length, CATALOG_MAX_KEY_BYTES); i++)
		appendStringInfo(&hex, "%02x", (uint8) key.data[i]);
	ereport(ERROR,
			(errcode(ERRCODE_DATA_CORRUPTED),
			 errmsg("stored partition key \\x%s is corrupt", catalog_excerpt(hex.data)),
			 errhint("Run catalog.check_integrity().")));
}
