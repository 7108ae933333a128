/*
 * key_datum.c
 *		Partition values as values of PostgreSQL's own types.
 *
 * Values are read from a key's fields, not from their spellings, so they agree
 * with what filters see, and no setting has a say.  Reading keeps the order of
 * the fields: nanoseconds are rounded down, and a timestamp too late for
 * PostgreSQL is infinity.  Only an interval that is too long has to be NULL.
 */
#include "postgres.h"

#include <math.h>

#include "access/htup_details.h"
#include "catalog/pg_type_d.h"
#include "mb/pg_wchar.h"
#include "utils/builtins.h"
#include "utils/date.h"
#include "utils/numeric.h"
#include "utils/timestamp.h"
#include "utils/uuid.h"

#include "base/compat.h"
#include "types/key_datum.h"

/* Any other kind acts as a string; see key.c. */
static const Oid type_of_kind[CATALOG_TYPE_KINDS] = {
	[CATALOG_TYPE_BOOLEAN] = BOOLOID,
	[CATALOG_TYPE_TINYINT] = INT2OID,
	[CATALOG_TYPE_SMALLINT] = INT2OID,
	[CATALOG_TYPE_INT] = INT4OID,
	[CATALOG_TYPE_BIGINT] = INT8OID,
	[CATALOG_TYPE_FLOAT] = FLOAT4OID,
	[CATALOG_TYPE_DOUBLE] = FLOAT8OID,
	[CATALOG_TYPE_DECIMAL] = NUMERICOID,
	[CATALOG_TYPE_CHAR] = BPCHAROID,
	[CATALOG_TYPE_VARCHAR] = VARCHAROID,
	[CATALOG_TYPE_BINARY] = BYTEAOID,
	[CATALOG_TYPE_FIXED] = BYTEAOID,
	[CATALOG_TYPE_UUID] = UUIDOID,
	[CATALOG_TYPE_DATE] = DATEOID,
	[CATALOG_TYPE_TIME] = TIMEOID,
	[CATALOG_TYPE_TIMESTAMP] = TIMESTAMPTZOID,
	[CATALOG_TYPE_TIMESTAMP_NTZ] = TIMESTAMPOID,
	[CATALOG_TYPE_TIMESTAMP_NS] = TIMESTAMPOID,
	[CATALOG_TYPE_TIMESTAMPTZ_NS] = TIMESTAMPTZOID,
	[CATALOG_TYPE_INTERVAL_YEAR_MONTH] = INTERVALOID,
	[CATALOG_TYPE_INTERVAL_DAY_TIME] = INTERVALOID,
};

/* The type in which a key of this type is read. */
Oid
catalog_key_datum_type(const CatalogType *type, int32 *typmod)
{
	Oid result =
		OidIsValid(type_of_kind[type->kind]) ? type_of_kind[type->kind] : TEXTOID;

	*typmod = -1;
	if (result == NUMERICOID)
		*typmod = VARHDRSZ + (Max(type->precision, 1) << 16 | type->scale);
	else if (result == TIMEOID && type->precision < CATALOG_MAX_TIME_PRECISION)
		*typmod = type->precision;
	else if ((result == BPCHAROID || result == VARCHAROID) && type->length >= 1 &&
			 type->length <= MaxAttrSize)
		*typmod = VARHDRSZ + type->length;
	return result;
}

/* Finds the field of each partition key. */
void
catalog_key_split(const CatalogKeySchema *schema, CatalogKey key, CatalogKey *fields)
{
	int offset = 0;

	for (int i = 0; i < schema->count; i++)
	{
		fields[i].data = key.data + offset;
		fields[i].length = catalog_field_length(schema->codecs[i]->layout,
												fields[i].data, key.length - offset);
		if (fields[i].length == 0)
			catalog_report_corrupt_key(key);
		offset += fields[i].length;
	}
}

/* NULL if the field holds no value of the codec's type. */
static char *
spell_field(const CatalogKeyCodec *codec, const char *field)
{
	char spelling[CATALOG_SPELLING_BYTES];
	char *end = codec->spell(field, spelling);

	return end ? pnstrdup(spelling, end - spelling) : NULL;
}

/* The microseconds of a field in the seconds layout. */
static int64
fraction_of(CatalogKey field)
{
	return catalog_read_integer_field(field.data +
									  catalog_integer_field_length(field.data[0])) /
		   CATALOG_NANOS_PER_USEC;
}

static Datum
read_float(CatalogKey field, Oid type)
{
	int64 ordinal = catalog_read_integer_field(field.data);
	int64 bits = ordinal < 0 ? -ordinal : ordinal;
	int32 single_bits = (int32) bits;
	float4 single;
	float8 value;

	memcpy(&single, &single_bits, sizeof(single));
	memcpy(&value, &bits, sizeof(value));
	return type == FLOAT4OID ? Float4GetDatum(ordinal < 0 ? -single : single)
							 : Float8GetDatum(ordinal < 0 ? -value : value);
}

static Datum
read_numeric(const CatalogKeyCodec *codec, CatalogKey field, int32 typmod)
{
	char *spelling = spell_field(codec, field.data);

	if (spelling == NULL)
		catalog_report_corrupt_key(field);
	return DirectFunctionCall3(numeric_in, CStringGetDatum(spelling),
							   ObjectIdGetDatum(InvalidOid), Int32GetDatum(typmod));
}

static Datum
read_text(CatalogKey field)
{
	return CStringGetTextDatum(pg_any_to_server(field.data, field.length - 1, PG_UTF8));
}

static Datum
read_timestamp(CatalogKey field)
{
	int64 seconds = catalog_read_integer_field(field.data) - CATALOG_EPOCH_SECONDS;

	if (seconds >= END_TIMESTAMP / USECS_PER_SEC)
		return TimestampGetDatum(DT_NOEND);
	return TimestampGetDatum(seconds * USECS_PER_SEC + fraction_of(field));
}

static NullableDatum
read_interval(const CatalogKeyCodec *codec, CatalogKey field)
{
	Interval *interval = palloc0(sizeof(Interval));
	int64 count = catalog_read_integer_field(field.data);

	if (codec == &catalog_year_month_codec)
		interval->month = (int32) count;
	else
	{
		interval->time = count % SECS_PER_DAY * USECS_PER_SEC + fraction_of(field);
		count /= SECS_PER_DAY;
		interval->day = (int32) count;
	}
	return (NullableDatum){IntervalPGetDatum(interval), count != (int32) count};
}

static Datum
read_value(const CatalogKeyCodec *codec, CatalogKey field, Oid type, int32 typmod)
{
	switch (type)
	{
		case BOOLOID:
			return BoolGetDatum(catalog_read_integer_field(field.data) != 0);
		case INT2OID:
			return Int16GetDatum((int16) catalog_read_integer_field(field.data));
		case INT4OID:
			return Int32GetDatum((int32) catalog_read_integer_field(field.data));
		case INT8OID:
			return Int64GetDatum(catalog_read_integer_field(field.data));
		case FLOAT4OID:
		case FLOAT8OID:
			return read_float(field, type);
		case NUMERICOID:
			return read_numeric(codec, field, typmod);
		case BPCHAROID:
			return DirectFunctionCall3(bpchar, read_text(field), Int32GetDatum(typmod),
									   BoolGetDatum(false));
		case BYTEAOID:
			return PointerGetDatum(
				cstring_to_text_with_len(field.data, field.length - 1));
		case UUIDOID:
			return PointerGetDatum(memcpy(palloc(UUID_LEN), field.data + 1, UUID_LEN));
		case DATEOID:
			return DateADTGetDatum((DateADT) (catalog_read_integer_field(field.data) -
											  CATALOG_EPOCH_DAYS));
		case TIMEOID:
			return TimeADTGetDatum(catalog_read_integer_field(field.data) *
									   USECS_PER_SEC +
								   fraction_of(field));
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return read_timestamp(field);
		default:
			return read_text(field);
	}
}

/* The type must be the one that catalog_key_datum_type() gives. */
NullableDatum
catalog_field_to_datum(const CatalogKeyCodec *codec, CatalogKey field, Oid type,
					   int32 typmod)
{
	if ((uint8) field.data[0] == CATALOG_FIELD_NULL)
		return (NullableDatum){.isnull = true};
	if (type == INTERVALOID)
		return read_interval(codec, field);
	return (NullableDatum){read_value(codec, field, type, typmod), false};
}

/* A StringInfo over the caller's memory, which must be too large to be outgrown. */
#define FIELD_BUFFER(bytes)                                                            \
	{                                                                                  \
		.data = (bytes), .maxlen = sizeof(bytes)                                       \
	}

/* The spelling of a field in the integer layout; NULL if it is out of range. */
char *
catalog_spell_integer(const CatalogKeyCodec *codec, int64 value)
{
	char bytes[4 * sizeof(int64)];
	StringInfoData field = FIELD_BUFFER(bytes);

	catalog_append_integer_field(&field, value);
	return spell_field(codec, bytes);
}

/* The same for the seconds layout, and the sum of the three parts. */
char *
catalog_spell_seconds(const CatalogKeyCodec *codec, int64 seconds, int64 usecs,
					  int nanos)
{
	int64 carry = catalog_floor_divide(usecs, USECS_PER_SEC);
	int64 fraction = (usecs % USECS_PER_SEC + USECS_PER_SEC) % USECS_PER_SEC;
	char bytes[4 * sizeof(int64)];
	StringInfoData field = FIELD_BUFFER(bytes);

	catalog_append_integer_field(&field, seconds + carry);
	catalog_append_integer_field(&field, fraction * CATALOG_NANOS_PER_USEC + nanos);
	return spell_field(codec, bytes);
}

static char *
spell_float(const CatalogKeyCodec *codec, float8 value)
{
	float8 magnitude = fabs(value);
	float4 single = (float4) magnitude;
	int32 single_bits;
	int64 bits;

	if (isnan(value))
		return pstrdup("NaN");
	memcpy(&single_bits, &single, sizeof(single));
	memcpy(&bits, &magnitude, sizeof(bits));
	if (codec == &catalog_float_codec)
		bits = single_bits;
	return catalog_spell_integer(codec, value < 0 ? -bits : bits);
}

static char *
spell_bytes(const bytea *value)
{
	int length = (int) VARSIZE_ANY_EXHDR(value);

	if (!pg_verify_mbstr(PG_UTF8, VARDATA_ANY(value), length, true))
		return NULL;
	return pg_any_to_server(pnstrdup(VARDATA_ANY(value), length), length, PG_UTF8);
}

static char *
spell_interval(const CatalogKeyCodec *codec, const Interval *value)
{
	if (codec == &catalog_year_month_codec)
		return value->day == 0 && value->time == 0
				   ? catalog_spell_integer(codec, value->month)
				   : NULL;
	return value->month == 0
			   ? catalog_spell_seconds(codec, (int64) value->day * SECS_PER_DAY,
									   value->time, 0)
			   : NULL;
}

/*
 * The canonical spelling of a value, or NULL if it has none, like infinity among
 * the dates.  It may still be beyond the range, scale or length of a given key.
 */
char *
catalog_spell_datum(const CatalogKeyCodec *codec, Datum value, Oid type)
{
	switch (type)
	{
		case BOOLOID:
			return catalog_spell_integer(codec, DatumGetBool(value));
		case INT2OID:
			return catalog_spell_integer(codec, DatumGetInt16(value));
		case INT4OID:
			return catalog_spell_integer(codec, DatumGetInt32(value));
		case INT8OID:
			return catalog_spell_integer(codec, DatumGetInt64(value));
		case FLOAT4OID:
			return spell_float(codec, DatumGetFloat4(value));
		case FLOAT8OID:
			return spell_float(codec, DatumGetFloat8(value));
		case NUMERICOID:
			return numeric_normalize(DatumGetNumeric(value));
		case BPCHAROID:
			return TextDatumGetCString(DirectFunctionCall1(rtrim1, value));
		case BYTEAOID:
			return spell_bytes(DatumGetByteaPP(value));
		case UUIDOID:
			return DatumGetCString(DirectFunctionCall1(uuid_out, value));
		case DATEOID:
			return catalog_spell_integer(codec,
										 DatumGetDateADT(value) + CATALOG_EPOCH_DAYS);
		case TIMEOID:
			return catalog_spell_seconds(codec, 0, DatumGetTimeADT(value), 0);
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			if (TIMESTAMP_NOT_FINITE(DatumGetTimestamp(value)))
				return NULL;
			return catalog_spell_seconds(codec, CATALOG_EPOCH_SECONDS,
										 DatumGetTimestamp(value), 0);
		case INTERVALOID:
			return spell_interval(codec, DatumGetIntervalP(value));
		case NAMEOID:
			return pstrdup(NameStr(*DatumGetName(value)));
		default:
			return TextDatumGetCString(value);
	}
}
