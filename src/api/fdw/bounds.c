/*
 * bounds.c
 *		Placing a value of PostgreSQL's among the values of a partition key.
 *
 * The two sides do not have the same values.  A key may hold nanoseconds, which
 * its column drops; a query may hold an infinite date, or a double that is no
 * float; and a local time compares with an instant by way of TimeZone.  So a
 * value becomes not one literal but a pair, between which lies all that might
 * compare equal to it.  In doubt the pair is wider, which costs only time.
 */
#include "postgres.h"

#include <math.h>

#include "mb/pg_wchar.h"
#include "pgtime.h"
#include "utils/date.h"
#include "utils/numeric.h"

#include "api/fdw/fdw.h"
#include "types/key_datum.h"

/* No time zone is further than this from UTC, even one given by a POSIX rule. */
#define ZONE_REACH_SECONDS (INT64CONST(8) * SECS_PER_DAY)

#define LAST_NANO (CATALOG_NANOS_PER_USEC - 1)

static const CatalogBounds anywhere = {{.beyond = -1}, {.beyond = +1}, false};

/* With no spelling the value is out of the key's range, on the side of its sign. */
static CatalogEdge
edge_at(const char *spelling, int64 sign)
{
	if (spelling == NULL)
		return (CatalogEdge){.beyond = sign < 0 ? -1 : +1};
	return (CatalogEdge){.literal = {CATALOG_LITERAL_STRING, spelling}};
}

static CatalogBounds
point_at(const char *spelling, int64 sign)
{
	return (CatalogBounds){edge_at(spelling, sign), edge_at(spelling, sign), true};
}

/* Keys are in UTF-8.  Whatever the server's encoding, ASCII comes first in it too. */
bool
catalog_fdw_orders_as_utf8(const char *str)
{
	if (GetDatabaseEncoding() == PG_UTF8)
		return true;
	while (*str != '\0' && !IS_HIGHBIT_SET(*str))
		str++;
	return *str == '\0';
}

static CatalogBounds
text_bounds(const CatalogKeyCodec *codec, Datum value, Oid type)
{
	char *spelling;

	/* Converting the bytes to another encoding could fail. */
	if (type == BYTEAOID && GetDatabaseEncoding() != PG_UTF8)
		return anywhere;
	spelling = catalog_spell_datum(codec, value, type);
	return spelling && catalog_fdw_orders_as_utf8(spelling) ? point_at(spelling, 0)
															: anywhere;
}

/* A filter compares any number exactly, even with an integer key. */
static CatalogBounds
numeric_bounds(const CatalogKeyCodec *codec, Datum value)
{
	Numeric number = DatumGetNumeric(value);
	char *spelling = catalog_spell_datum(codec, value, NUMERICOID);
	CatalogBounds bounds = point_at(spelling, 0);

	if (numeric_is_nan(number) || numeric_is_inf(number))
		return point_at(NULL, spelling[0] == '-' ? -1 : +1);
	bounds.low.literal.kind = bounds.high.literal.kind = CATALOG_LITERAL_NUMBER;
	return bounds;
}

/* A float key spells the nearest float, which PostgreSQL may not think equal. */
static CatalogBounds
double_bounds(const CatalogKeyCodec *codec, float8 value)
{
	CatalogBounds bounds =
		point_at(catalog_spell_datum(codec, Float8GetDatum(value), FLOAT8OID), 0);

	bounds.exact =
		codec != &catalog_float_codec || isnan(value) || (float4) value == value;
	return bounds;
}

/* For a key of dates or timestamps, given the bounds as timestamps of its own kind. */
static CatalogBounds
timestamp_bounds(const CatalogKeyCodec *codec, Timestamp low, Timestamp high)
{
	CatalogBounds bounds = {.exact = low == high};

	if (TIMESTAMP_IS_NOBEGIN(low))
		return point_at(NULL, -1);
	if (codec == &catalog_date_codec)
	{
		if (TIMESTAMP_IS_NOEND(low))
			return point_at(NULL, +1);
		bounds.low = edge_at(
			catalog_spell_integer(codec, CATALOG_EPOCH_DAYS -
											 catalog_floor_divide(-low, USECS_PER_DAY)),
			low);
		bounds.high = edge_at(
			catalog_spell_integer(codec, CATALOG_EPOCH_DAYS +
											 catalog_floor_divide(high, USECS_PER_DAY)),
			high);
		return bounds;
	}

	/* The keys that are too late for PostgreSQL read as infinity. */
	bounds.low = edge_at(
		catalog_spell_seconds(codec, CATALOG_EPOCH_SECONDS, Min(low, END_TIMESTAMP), 0),
		low);
	bounds.high = edge_at(
		TIMESTAMP_IS_NOEND(high)
			? NULL
			: catalog_spell_seconds(codec, CATALOG_EPOCH_SECONDS, high, LAST_NANO),
		high);
	return bounds;
}

/*
 * An instant among local times.  PostgreSQL converts the key to an instant, which
 * does not even keep the order when clocks change.  But any key near enough to
 * matter is converted with one of the offsets that the zone has around then.
 */
static CatalogBounds
instant_among_local(const CatalogKeyCodec *codec, TimestampTz instant)
{
	const int64 margin = 2 * ZONE_REACH_SECONDS;
	pg_time_t center = instant / USECS_PER_SEC + CATALOG_EPOCH_SECONDS;
	pg_time_t cursor = center - margin;
	int64 least = ZONE_REACH_SECONDS;
	int64 greatest = -ZONE_REACH_SECONDS;
	int found = 1;

	if (TIMESTAMP_NOT_FINITE(instant))
		return timestamp_bounds(codec, instant, instant);
	if (instant < MIN_TIMESTAMP + margin * USECS_PER_SEC ||
		instant >= END_TIMESTAMP - margin * USECS_PER_SEC)
		return anywhere;

	while (found && cursor <= center + margin)
	{
		pg_time_t change;
		long offset;
		long next_offset;
		int is_dst;
		int next_is_dst;

		found = pg_next_dst_boundary(&cursor, &offset, &is_dst, &change, &next_offset,
									 &next_is_dst, session_timezone);
		if (found < 0 || (found && change <= cursor))
			return anywhere;
		least = Min(least, offset);
		greatest = Max(greatest, offset);
		if (found)
			cursor = change;
	}
	return timestamp_bounds(codec, instant + least * USECS_PER_SEC,
							instant + greatest * USECS_PER_SEC);
}

/* Any of date, timestamp and timestamptz, converted as the operators convert it. */
static CatalogBounds
datetime_bounds(const CatalogKeyCodec *codec, Datum value, Oid type)
{
	bool zoned = codec == &catalog_zoned_timestamp_codec;
	int overflow = 0;
	Timestamp timestamp;

	if (type == DATEOID && codec == &catalog_date_codec)
		return point_at(catalog_spell_datum(codec, value, type),
						DatumGetDateADT(value));
	if (type == TIMESTAMPTZOID && !zoned)
		return instant_among_local(codec, DatumGetTimestampTz(value));

	if (type == DATEOID)
		timestamp =
			zoned ? date2timestamptz_opt_overflow(DatumGetDateADT(value), &overflow)
				  : date2timestamp_opt_overflow(DatumGetDateADT(value), &overflow);
	else if (type == TIMESTAMPOID && zoned)
		timestamp =
			timestamp2timestamptz_opt_overflow(DatumGetTimestamp(value), &overflow);
	else
		timestamp = DatumGetTimestamp(value);
	return overflow ? anywhere : timestamp_bounds(codec, timestamp, timestamp);
}

/* PostgreSQL compares intervals as if months had 30 days, and days 24 hours. */
static CatalogBounds
interval_bounds(const CatalogKeyCodec *codec, const Interval *value)
{
	int64 usecs = (value->time % USECS_PER_DAY + USECS_PER_DAY) % USECS_PER_DAY;
	int64 days = (int64) value->month * DAYS_PER_MONTH + value->day +
				 catalog_floor_divide(value->time, USECS_PER_DAY);
	int64 months = catalog_floor_divide(days, DAYS_PER_MONTH);
	bool whole_months = days % DAYS_PER_MONTH == 0 && usecs == 0;

	if (codec == &catalog_year_month_codec)
		return (CatalogBounds){
			edge_at(catalog_spell_integer(codec, months + !whole_months), days),
			edge_at(catalog_spell_integer(codec, months), days), true};
	return (CatalogBounds){
		edge_at(catalog_spell_seconds(codec, days * SECS_PER_DAY, usecs, 0), days),
		edge_at(catalog_spell_seconds(codec, days * SECS_PER_DAY, usecs, LAST_NANO),
				days),
		true};
}

/*
 * The type is one that the btree operator family of the key's column compares with
 * it, or numeric for an integer key.  Text is placed by its bytes.
 */
CatalogBounds
catalog_fdw_bounds(const CatalogKeyCodec *codec, Datum value, Oid type)
{
	switch (type)
	{
		case BOOLOID:
		case INT2OID:
		case INT4OID:
		case INT8OID:
		case FLOAT4OID:
		case UUIDOID:
		case TIMEOID:
			/* Of all these, only the time 24:00 has no spelling. */
			return point_at(catalog_spell_datum(codec, value, type), +1);
		case FLOAT8OID:
			return double_bounds(codec, DatumGetFloat8(value));
		case NUMERICOID:
			return numeric_bounds(codec, value);
		case TEXTOID:
		case NAMEOID:
		case BPCHAROID:
		case BYTEAOID:
			return text_bounds(codec, value, type);
		case DATEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			return datetime_bounds(codec, value, type);
		case INTERVALOID:
			return interval_bounds(codec, DatumGetIntervalP(value));
		default:
			return anywhere;
	}
}
