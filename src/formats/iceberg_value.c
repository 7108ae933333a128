/*
 * iceberg_value.c
 *		Single values of Iceberg's primitive types: bounds and partition values.
 *
 * Promoting a column's type rewrites no manifest, so a value may be stored as a
 * narrower type: int for long, float for double, date for timestamp.
 */
#include "postgres.h"

#include <math.h>

#include "datatype/timestamp.h"
#include "mb/pg_wchar.h"
#include "port/pg_bitutils.h"
#include "utils/builtins.h"
#include "utils/numeric.h"

#include "formats/iceberg_value.h"
#include "types/key_field.h"

#define MAX_DECIMAL_BYTES 16

/* How each kind of type is stored, and how those that JSON lacks are spelt. */
typedef enum Storage
{
	STORED_NEVER,
	STORED_BOOLEAN,
	STORED_INTEGER,
	STORED_TICKS,
	STORED_REAL,
	STORED_DECIMAL,
	STORED_BYTES
} Storage;

static const struct
{
	Storage storage;
	const CatalogKeyCodec *speller;
} kinds[CATALOG_TYPE_KINDS] = {
	[CATALOG_TYPE_BOOLEAN] = {STORED_BOOLEAN},
	[CATALOG_TYPE_INT] = {STORED_INTEGER},
	[CATALOG_TYPE_BIGINT] = {STORED_INTEGER},
	[CATALOG_TYPE_DATE] = {STORED_INTEGER, &catalog_date_codec},
	[CATALOG_TYPE_TIME] = {STORED_TICKS, &catalog_time_codec},
	[CATALOG_TYPE_TIMESTAMP] = {STORED_TICKS, &catalog_zoned_timestamp_codec},
	[CATALOG_TYPE_TIMESTAMP_NTZ] = {STORED_TICKS, &catalog_local_timestamp_codec},
	[CATALOG_TYPE_TIMESTAMP_NS] = {STORED_TICKS, &catalog_local_timestamp_codec},
	[CATALOG_TYPE_TIMESTAMPTZ_NS] = {STORED_TICKS, &catalog_zoned_timestamp_codec},
	[CATALOG_TYPE_FLOAT] = {STORED_REAL, &catalog_float_codec},
	[CATALOG_TYPE_DOUBLE] = {STORED_REAL, &catalog_double_codec},
	[CATALOG_TYPE_DECIMAL] = {STORED_DECIMAL},
	[CATALOG_TYPE_STRING] = {STORED_BYTES},
	[CATALOG_TYPE_BINARY] = {STORED_BYTES},
	[CATALOG_TYPE_FIXED] = {STORED_BYTES},
	[CATALOG_TYPE_UUID] = {STORED_BYTES, &catalog_uuid_codec},
};

/* Zero for a type that is neither a time nor a timestamp. */
int64
catalog_iceberg_ticks_per_second(const CatalogType *type)
{
	if (type->kind == CATALOG_TYPE_TIMESTAMP_NS ||
		type->kind == CATALOG_TYPE_TIMESTAMPTZ_NS)
		return CATALOG_NANOS_PER_SECOND;
	return kinds[type->kind].storage == STORED_TICKS ? USECS_PER_SEC : 0;
}

/* The two zeros have one ordinal, and so have all NaNs. */
int64
catalog_iceberg_real_ordinal(double real)
{
	double magnitude = fabs(real);
	int64 bits;

	if (isnan(real))
		return CATALOG_ICEBERG_NAN;
	memcpy(&bits, &magnitude, sizeof(bits));
	return real < 0 ? -bits : bits;
}

static bool
from_integer(const CatalogType *type, int64 integer, bool is_narrow,
			 CatalogIcebergValue *value)
{
	value->ordinal = integer;
	if (kinds[type->kind].storage != STORED_TICKS)
		return kinds[type->kind].storage == STORED_INTEGER;
	if (is_narrow)
		value->ordinal *=
			(int128) SECS_PER_DAY * catalog_iceberg_ticks_per_second(type);
	return value->ordinal >= PG_INT64_MIN && value->ordinal <= PG_INT64_MAX;
}

static bool
from_bytes(const CatalogType *type, Bytes bytes, CatalogIcebergValue *value)
{
	if (kinds[type->kind].storage == STORED_BYTES)
	{
		value->bytes = bytes;
		return type->kind != CATALOG_TYPE_UUID || bytes.length == CATALOG_UUID_BYTES;
	}
	if (type->kind != CATALOG_TYPE_DECIMAL || bytes.length == 0 ||
		bytes.length > MAX_DECIMAL_BYTES)
		return false;

	/* Big-endian two's complement. */
	value->ordinal = bytes.data[0] - (bytes.data[0] >= 0x80 ? 256 : 0);
	for (size_t i = 1; i < bytes.length; i++)
		value->ordinal = value->ordinal * 256 + bytes.data[i];
	return true;
}

bool
catalog_iceberg_decode_bound(const CatalogType *type, Bytes bound,
							 CatalogIcebergValue *value)
{
	ByteReader input = bytes_reader(bound.data, bound.length);
	bool is_narrow = bound.length == sizeof(int32);
	uint64 bits;

	*value = (CatalogIcebergValue){0};
	if (bound.data == NULL)
		return false;

	switch (kinds[type->kind].storage)
	{
		case STORED_BOOLEAN:
			value->ordinal = bytes_read_byte(&input) != 0;
			break;
		case STORED_INTEGER:
		case STORED_TICKS:
			bits = bytes_read_le(&input, is_narrow ? sizeof(int32) : sizeof(int64));
			if (!from_integer(type, is_narrow ? (int32) bits : (int64) bits, is_narrow,
							  value))
				return false;
			break;
		case STORED_REAL:
			value->ordinal = catalog_iceberg_real_ordinal(
				is_narrow ? bytes_read_float(&input) : bytes_read_double(&input));
			break;
		default:
			return from_bytes(type, bound, value);
	}
	return input.error == NULL && input.left == 0;
}

bool
catalog_iceberg_decode_avro(const CatalogType *type, const CatalogAvroValue *avro,
							CatalogIcebergValue *value)
{
	*value = (CatalogIcebergValue){0};
	switch (avro->type->kind)
	{
		case CATALOG_AVRO_BOOLEAN:
			value->ordinal = avro->integer;
			return type->kind == CATALOG_TYPE_BOOLEAN;
		case CATALOG_AVRO_INT:
		case CATALOG_AVRO_LONG:
			return from_integer(type, avro->integer,
								avro->type->kind == CATALOG_AVRO_INT, value);
		case CATALOG_AVRO_FLOAT:
		case CATALOG_AVRO_DOUBLE:
			value->ordinal = catalog_iceberg_real_ordinal(avro->real);
			return catalog_iceberg_is_real(type);
		case CATALOG_AVRO_BYTES:
		case CATALOG_AVRO_STRING:
		case CATALOG_AVRO_FIXED:
			return from_bytes(type, avro->bytes, value);
		default:
			return false;
	}
}

static uint32
murmur3_scramble(uint64 word)
{
	return pg_rotate_left32((uint32) word * 0xCC9E2D51, 15) * 0x1B873593;
}

/* The 32-bit x86 variant, with a seed of 0. */
static uint32
murmur3(Bytes bytes)
{
	ByteReader input = bytes_reader(bytes.data, bytes.length);
	uint32 hash = 0;

	while (input.left >= sizeof(uint32))
	{
		hash ^= murmur3_scramble(bytes_read_le(&input, sizeof(uint32)));
		hash = pg_rotate_left32(hash, 13) * 5 + 0xE6546B64;
	}
	hash ^= murmur3_scramble(bytes_read_le(&input, input.left)) ^ (uint32) bytes.length;
	hash = (hash ^ (hash >> 16)) * 0x85EBCA6B;
	hash = (hash ^ (hash >> 13)) * 0xC2B2AE35;
	return hash ^ (hash >> 16);
}

static int128
divide_rounding_down(int128 dividend, int64 divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

/* The hash that picks a value's bucket.  False if the type cannot be bucketed. */
bool
catalog_iceberg_hash(const CatalogType *type, CatalogIcebergValue value, uint32 *hash)
{
	Storage storage = kinds[type->kind].storage;
	uint8 buffer[MAX_DECIMAL_BYTES];
	int128 rest = value.ordinal;
	size_t length = 0;

	/* A timestamp falls in the same bucket at either precision. */
	if (storage == STORED_TICKS)
		rest = divide_rounding_down(rest, catalog_iceberg_ticks_per_second(type) /
											  USECS_PER_SEC);

	if (storage == STORED_INTEGER || storage == STORED_TICKS)
	{
		for (; length < sizeof(int64); rest >>= 8)
			buffer[length++] = (uint8) rest;
		value.bytes = (Bytes){buffer, length};
	}
	else if (storage == STORED_DECIMAL)
	{
		/* The fewest big-endian bytes that keep the sign. */
		for (bool done = false; !done; rest >>= 8)
		{
			buffer[sizeof(buffer) - ++length] = (uint8) rest;
			done = rest >= PG_INT8_MIN && rest <= PG_INT8_MAX;
		}
		value.bytes = (Bytes){buffer + sizeof(buffer) - length, length};
	}
	else if (storage != STORED_BYTES)
		return false;

	*hash = murmur3(value.bytes) & PG_INT32_MAX;
	return true;
}

static void
put_number(CatalogJson *json, const char *key, const char *digits)
{
	Datum number = DirectFunctionCall3(numeric_in, CStringGetDatum(digits),
									   ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));

	catalog_json_put(
		json, key,
		&(JsonbValue){.type = jbvNumeric, .val.numeric = DatumGetNumeric(number)});
}

static void
put_decimal(CatalogJson *json, const char *key, int128 unscaled, int scale)
{
	char buffer[CATALOG_SPELLING_BYTES];
	char *start = buffer + sizeof(buffer);
	uint128 rest = unscaled < 0 ? -(uint128) unscaled : (uint128) unscaled;

	*--start = '\0';
	for (int i = 0; rest > 0 || i <= scale; i++, rest /= 10)
	{
		if (i == scale && i > 0)
			*--start = '.';
		*--start = (char) ('0' + rest % 10);
	}
	if (unscaled < 0)
		*--start = '-';
	put_number(json, key, start);
}

/* Text that jsonb cannot hold is written in hex, as binary values are. */
static void
put_bytes(CatalogJson *json, const char *key, Bytes bytes, bool is_text)
{
	const char *data = (const char *) bytes.data;
	int length = (int) bytes.length;
	char *text;

	if (is_text && pg_verify_mbstr(PG_UTF8, data, length, true))
		text = pg_any_to_server(pnstrdup(data, length), length, PG_UTF8);
	else
	{
		text = palloc(bytes.length * 2 + 1);
		text[hex_encode(data, bytes.length, text)] = '\0';
	}
	catalog_json_put_text(json, key, text);
}

/* A float's field in a key holds its own bits, not those of a double. */
static int64
float_ordinal(int64 ordinal)
{
	int64 wide_bits = ordinal < 0 ? -ordinal : ordinal;
	double wide;
	float narrow;
	int32 bits;

	memcpy(&wide, &wide_bits, sizeof(wide));
	narrow = (float) wide;
	memcpy(&bits, &narrow, sizeof(bits));
	return ordinal < 0 ? -bits : bits;
}

/* As a partition key of its type is spelt, which a filter accepts; or NULL. */
static char *
spell(const CatalogType *type, CatalogIcebergValue value)
{
	int64 ticks = catalog_iceberg_ticks_per_second(type);
	int64 ordinal = (int64) value.ordinal;
	char spelling[CATALOG_SPELLING_BYTES];
	char bytes[CATALOG_SPELLING_BYTES];
	StringInfoData field = {.data = bytes, .maxlen = sizeof(bytes)};
	char *end;

	if (type->kind == CATALOG_TYPE_UUID)
	{
		bytes[0] = (char) CATALOG_FIELD_ZERO;
		memcpy(bytes + 1, value.bytes.data, CATALOG_UUID_BYTES);
	}
	else if (ticks > 0)
	{
		int128 seconds = divide_rounding_down(ordinal, ticks);

		catalog_append_integer_field(&field, (int64) seconds);
		catalog_append_integer_field(&field, (int64) (ordinal - seconds * ticks) *
												 (CATALOG_NANOS_PER_SECOND / ticks));
	}
	else
		catalog_append_integer_field(&field, type->kind == CATALOG_TYPE_FLOAT
												 ? float_ordinal(ordinal)
												 : ordinal);

	end = kinds[type->kind].speller->spell(bytes, spelling);
	return end ? pnstrdup(spelling, end - spelling) : NULL;
}

/* A date or time beyond the calendar's range is written as its ordinal. */
void
catalog_iceberg_put_value(CatalogJson *json, const char *key, const CatalogType *type,
						  CatalogIcebergValue value)
{
	char *spelling = kinds[type->kind].speller ? spell(type, value) : NULL;

	if (spelling != NULL)
	{
		/* JSON has no number for Infinity or NaN. */
		if (catalog_iceberg_is_real(type) && strpbrk(spelling, "IN") == NULL)
			put_number(json, key, spelling);
		else
			catalog_json_put_text(json, key, spelling);
	}
	else if (value.bytes.data != NULL)
		put_bytes(json, key, value.bytes, type->kind == CATALOG_TYPE_STRING);
	else if (type->kind == CATALOG_TYPE_DECIMAL)
		put_decimal(json, key, value.ordinal, type->scale);
	else if (type->kind == CATALOG_TYPE_BOOLEAN)
		catalog_json_put_bool(json, key, value.ordinal != 0);
	else
		catalog_json_put_int(json, key, (int64) value.ordinal);
}
