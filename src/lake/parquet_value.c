/*
 * parquet_value.c
 *		The bounds in a Parquet footer, spelt as column statistics spell them.
 *
 * Nothing is rounded.  A bound that the wanted type cannot hold exactly, or would
 * order differently, is left unknown.
 */
#include "postgres.h"

#include "common/shortest_dec.h"
#include "common/string.h"
#include "mb/pg_wchar.h"

#include "lake/parquet.h"

/* Room for 38 digits, and as much again in bytes that only repeat the sign. */
#define MAX_DECIMAL_BYTES 32

/* Longer bounds are no use to a planner, and would bloat the catalog. */
#define MAX_BOUND_BYTES 4096

/* Within a family, types agree on the order and spelling of the values they share. */
typedef enum Family
{
	FAMILY_NONE,
	FAMILY_BOOLEAN,
	FAMILY_EXACT,
	FAMILY_REAL,
	FAMILY_BYTES,
	FAMILY_UUID,
	FAMILY_DATE,
	FAMILY_TIME,
	FAMILY_TIMESTAMP
} Family;

static const Family families[CATALOG_TYPE_KINDS] = {
	[CATALOG_TYPE_BOOLEAN] = FAMILY_BOOLEAN,
	[CATALOG_TYPE_TINYINT] = FAMILY_EXACT,
	[CATALOG_TYPE_SMALLINT] = FAMILY_EXACT,
	[CATALOG_TYPE_INT] = FAMILY_EXACT,
	[CATALOG_TYPE_BIGINT] = FAMILY_EXACT,
	[CATALOG_TYPE_DECIMAL] = FAMILY_EXACT,
	[CATALOG_TYPE_FLOAT] = FAMILY_REAL,
	[CATALOG_TYPE_DOUBLE] = FAMILY_REAL,
	[CATALOG_TYPE_STRING] = FAMILY_BYTES,
	[CATALOG_TYPE_CHAR] = FAMILY_BYTES,
	[CATALOG_TYPE_VARCHAR] = FAMILY_BYTES,
	[CATALOG_TYPE_BINARY] = FAMILY_BYTES,
	[CATALOG_TYPE_FIXED] = FAMILY_BYTES,
	[CATALOG_TYPE_UUID] = FAMILY_UUID,
	[CATALOG_TYPE_DATE] = FAMILY_DATE,
	[CATALOG_TYPE_TIME] = FAMILY_TIME,
	[CATALOG_TYPE_TIMESTAMP] = FAMILY_TIMESTAMP,
	[CATALOG_TYPE_TIMESTAMP_NTZ] = FAMILY_TIMESTAMP,
	[CATALOG_TYPE_TIMESTAMP_NS] = FAMILY_TIMESTAMP,
	[CATALOG_TYPE_TIMESTAMPTZ_NS] = FAMILY_TIMESTAMP,
};

/* NULL if footers can say nothing of the order of this type, as of a collated one. */
CatalogBoundType *
catalog_bound_type(CatalogType *type)
{
	CatalogBoundType *target;
	CatalogColumn column = {.name = "bound"};

	if (type == NULL || families[type->kind] == FAMILY_NONE || type->collation != NULL)
		return NULL;

	column.type = catalog_type_to_string(type);
	target = palloc0(sizeof(CatalogBoundType));
	target->type = type;
	target->order = catalog_bound_order(&column);
	if (families[type->kind] != FAMILY_BYTES)
		target->schema = catalog_key_schema(list_make1(&column));
	return target;
}

static int64
read_signed(Bytes value)
{
	ByteReader reader = bytes_reader(value.data, value.length);
	uint64 bits = bytes_read_le(&reader, value.length);

	return value.length == sizeof(int32) ? (int32) bits : (int64) bits;
}

/* Divides a big-endian number in place, and returns the remainder. */
static int
divide_by_ten(uint8 *number, size_t length, bool *is_zero)
{
	int remainder = 0;

	*is_zero = true;
	for (size_t i = 0; i < length; i++)
	{
		int part = remainder * 256 + number[i];

		number[i] = part / 10;
		remainder = part % 10;
		*is_zero &= number[i] == 0;
	}
	return remainder;
}

static void
negate(uint8 *number, size_t length)
{
	int carry = 1;

	while (length-- > 0)
	{
		carry += (uint8) ~number[length];
		number[length] = (uint8) carry;
		carry >>= 8;
	}
}

/* Integers are little-endian, but decimals in byte arrays are big-endian. */
static char *
spell_exact(const ParquetNode *leaf, Bytes value)
{
	bool reversed = leaf->physical == PARQUET_INT32 || leaf->physical == PARQUET_INT64;
	int scale = leaf->annotation.kind == PARQUET_DECIMAL ? leaf->annotation.scale : 0;
	uint8 number[MAX_DECIMAL_BYTES] = {0};
	char text[3 * MAX_DECIMAL_BYTES]; /* a byte makes less than 2.5 digits */
	char *start = text + sizeof(text);
	bool negative;
	bool is_zero = false;

	if (value.length > sizeof(number))
		return NULL;
	for (size_t i = 0; i < value.length; i++)
		number[i] = value.data[reversed ? value.length - 1 - i : i];
	negative = !leaf->annotation.is_unsigned && IS_HIGHBIT_SET(number[0]);
	if (negative)
		negate(number, value.length);

	*--start = '\0';
	for (int digits = 0; !is_zero || digits <= scale; digits++)
	{
		if (digits == scale && scale > 0)
			*--start = '.';
		*--start = (char) ('0' + divide_by_ten(number, value.length, &is_zero));
	}
	if (negative)
		*--start = '-';
	return pstrdup(start);
}

/* Writers widen a zero bound to -0 or +0, so its sign says nothing. */
static char *
spell_real(Bytes value, CatalogTypeKind kind)
{
	double number = catalog_parquet_real(value);

	if (number == 0)
		return pstrdup("0");
	if (kind == CATALOG_TYPE_DOUBLE)
		return double_to_shortest_decimal(number);
	return value.length == sizeof(double) ? NULL
										  : float_to_shortest_decimal((float) number);
}

static char *
to_hex(Bytes value)
{
	char *hex = palloc0(2 * value.length + 1);

	hex_encode((const char *) value.data, value.length, hex);
	return hex;
}

/* In another encoding the order could differ, and conversion could fail. */
static char *
spell_bytes(Bytes value, CatalogTypeKind kind)
{
	const char *data = (const char *) value.data;
	char *text;

	if (value.length > MAX_BOUND_BYTES)
		return NULL;
	if (kind == CATALOG_TYPE_BINARY || kind == CATALOG_TYPE_FIXED)
		return psprintf("\\x%s", to_hex(value));
	if (!pg_verify_mbstr(PG_UTF8, data, (int) value.length, true))
		return NULL;
	text = pnstrdup(data, value.length);
	return GetDatabaseEncoding() == PG_UTF8 || pg_is_ascii(text) ? text : NULL;
}

static char *
spell_uuid(Bytes value)
{
	char *hex = to_hex(value);

	return psprintf("%.8s-%.4s-%.4s-%.4s-%s", hex, hex + 8, hex + 12, hex + 16,
					hex + 20);
}

/* By way of a key's field, so that the catalog has one calendar. */
static char *
spell_temporal(const CatalogKeyCodec *codec, int64 ticks, int precision)
{
	StringInfo field = makeStringInfo();
	char text[CATALOG_SPELLING_BYTES];
	char *end;

	if (codec->layout == CATALOG_LAYOUT_SECONDS)
	{
		int64 per_second = precision == 3	? 1000
						   : precision == 6 ? 1000000
											: 1000000000;
		int64 fraction = ticks % per_second;

		catalog_append_integer_field(field, ticks / per_second - (fraction < 0));
		catalog_append_integer_field(field, (fraction + per_second) % per_second *
												(1000000000 / per_second));
	}
	else
		catalog_append_integer_field(field, ticks);
	end = codec->spell(field->data, text);
	return end ? pnstrdup(text, end - text) : NULL;
}

static char *
spell(const ParquetNode *leaf, Bytes value, const CatalogBoundType *target)
{
	switch (families[target->type->kind])
	{
		case FAMILY_BOOLEAN:
			return pstrdup(value.data[0] & 1 ? "true" : "false");
		case FAMILY_EXACT:
			return spell_exact(leaf, value);
		case FAMILY_REAL:
			return spell_real(value, target->type->kind);
		case FAMILY_BYTES:
			return spell_bytes(value, target->type->kind);
		case FAMILY_UUID:
			return spell_uuid(value);
		default:
			return spell_temporal(target->schema->codecs[0], read_signed(value),
								  leaf->annotation.precision);
	}
}

static char *
checked_spelling(const ParquetNode *leaf, Bytes value, const CatalogBoundType *target)
{
	char *text = spell(leaf, value, target);

	if (text != NULL && target->schema != NULL &&
		catalog_key_encode(target->schema, &text, makeStringInfo()) >= 0)
		return NULL;
	return text;
}

/* Sets each bound to NULL if it is unknown.  The target may be NULL. */
void
catalog_parquet_bounds(const ParquetNode *leaf, const ParquetSummary *summary,
					   const CatalogBoundType *target, char **min, char **max)
{
	const CatalogType *stored = catalog_parquet_leaf_type(leaf);

	*min = *max = NULL;
	if (target == NULL || stored == NULL || summary->min.value.data == NULL ||
		families[stored->kind] != families[target->type->kind])
		return;

	*min = checked_spelling(leaf, summary->min.value, target);
	*max = checked_spelling(leaf, summary->max.value, target);
	if (*min && *max && catalog_compare_bounds(target->order, *min, *max) > 0)
		*min = *max = NULL;
}
