/*
 * key_time.c
 *		Key fields for dates, times, timestamps and intervals.
 *
 * What is accepted and what is canonical here is a stored format; see key.c.
 * No setting has a say in it: the calendar is the proleptic Gregorian one with
 * a year 0, as in Java, and a zone is only ever a fixed offset.
 *
 * The scan_* functions advance past what they read.  Most leave the position
 * undefined when they fail.
 */
#include "postgres.h"

#include "utils/builtins.h"
#include "utils/datetime.h"

#include "types/key_field.h"

#define NANOS_PER_SECOND 1000000000
#define FRACTION_DIGITS 9
#define MAX_ZONE_HOURS 18

/* The range of dates, and the same as days since 1970. */
#define MIN_YEAR (-4712)
#define MAX_YEAR 999999
#define MIN_DAY INT64CONST(-2440550)
#define MAX_DAY INT64CONST(364522971)

/* Of an interval's first part: enough for Spark, and too few to overflow. */
#define INTERVAL_DIGITS 13

/* A timestamp, time or day-time interval. */
typedef struct Seconds
{
	int64 whole; /* rounded down */
	int64 nanos;
} Seconds;

typedef struct IntervalUnit
{
	const char *name;
	int size;		/* in months or seconds */
	char separator; /* from the unit before */
} IntervalUnit;

static const IntervalUnit year_month_units[] = {
	{"year", MONTHS_PER_YEAR, 0},
	{"month", 1, '-'},
	{0},
};

static const IntervalUnit day_time_units[] = {
	{"day", SECS_PER_DAY, 0},
	{"hour", SECS_PER_HOUR, ' '},
	{"minute", SECS_PER_MINUTE, ':'},
	{"second", 1, ':'},
	{0},
};

/* Stays in place if it fails. */
static inline bool
scan_char(const char **p, char c)
{
	if (**p != c)
		return false;
	(*p)++;
	return true;
}

/* Matches lower-case text in either case, and stays in place if it fails. */
static bool
scan_word(const char **p, const char *word)
{
	const char *q = *p;

	for (; *word; word++, q++)
	{
		if (pg_ascii_tolower((unsigned char) *q) != (unsigned char) *word)
			return false;
	}
	*p = q;
	return true;
}

/* Steps over an optional sign, and tells whether it was a minus. */
static inline bool
scan_minus(const char **p)
{
	return !scan_char(p, '+') && scan_char(p, '-');
}

static inline bool
scan_digits(const char **p, int fewest, int most, int64 *value)
{
	int count = 0;

	for (*value = 0; count < most && catalog_is_digit(**p); count++)
		*value = *value * 10 + (*(*p)++ - '0');
	return count >= fewest;
}

/* An optional fraction of a second. */
static bool
scan_fraction(const char **p, int64 *nanos)
{
	const char *start;

	*nanos = 0;
	if (!scan_char(p, '.'))
		return true;
	start = *p;
	if (!scan_digits(p, 1, FRACTION_DIGITS, nanos))
		return false;
	for (int i = (int) (*p - start); i < FRACTION_DIGITS; i++)
		*nanos *= 10;
	return true;
}

/* [+-]yyyy-m[m]-d[d], as days since 1970. */
static bool
scan_date(const char **p, int64 *days)
{
	bool negative = scan_minus(p);
	int64 year;
	int64 month;
	int64 day;

	if (!scan_digits(p, 4, 6, &year) || !scan_char(p, '-') ||
		!scan_digits(p, 1, 2, &month) || !scan_char(p, '-') ||
		!scan_digits(p, 1, 2, &day))
		return false;
	if (negative)
		year = -year;
	if (year < MIN_YEAR || year > MAX_YEAR || month < 1 || month > MONTHS_PER_YEAR ||
		day < 1 || day > day_tab[isleap(year)][month - 1])
		return false;

	*days = date2j((int) year, (int) month, (int) day) - UNIX_EPOCH_JDATE;
	return true;
}

/* h[h]:m[m][:s[s][.fraction]] */
static bool
scan_time(const char **p, Seconds *time)
{
	int64 hour;
	int64 minute;
	int64 second = 0;

	time->nanos = 0;
	if (!scan_digits(p, 1, 2, &hour) || !scan_char(p, ':') ||
		!scan_digits(p, 1, 2, &minute))
		return false;
	if (scan_char(p, ':') &&
		!(scan_digits(p, 1, 2, &second) && scan_fraction(p, &time->nanos)))
		return false;

	time->whole = hour * SECS_PER_HOUR + minute * SECS_PER_MINUTE + second;
	return hour < HOURS_PER_DAY && minute < MINS_PER_HOUR && second < SECS_PER_MINUTE;
}

/* Z, UTC or {+-}hh[[:]mm[[:]ss]], perhaps after a space, as seconds east of UTC. */
static bool
scan_zone(const char **p, int64 *offset)
{
	bool negative;
	int64 part;

	*offset = 0;
	scan_char(p, ' ');
	if (scan_word(p, "z") || scan_word(p, "utc"))
		return true;
	if (**p != '+' && **p != '-')
		return false;

	negative = scan_minus(p);
	if (!scan_digits(p, 2, 2, &part) || part > MAX_ZONE_HOURS)
		return false;
	*offset = part * SECS_PER_HOUR;
	for (int size = SECS_PER_MINUTE; size > 0 && **p != '\0'; size /= SECS_PER_MINUTE)
	{
		scan_char(p, ':');
		if (!scan_digits(p, 2, 2, &part) || part >= SECS_PER_MINUTE)
			return false;
		*offset += part * size;
	}
	if (negative)
		*offset = -*offset;
	return true;
}

static bool
timestamp_in_range(Seconds timestamp)
{
	return timestamp.whole >= MIN_DAY * SECS_PER_DAY &&
		   timestamp.whole < (MAX_DAY + 1) * SECS_PER_DAY;
}

/* Reads a whole string: a date, perhaps a time, and after a time perhaps a zone. */
static bool
parse_timestamp(const char *str, bool zoned, Seconds *timestamp)
{
	int64 days;
	int64 offset = 0;

	*timestamp = (Seconds){0, 0};
	if (!scan_date(&str, &days))
		return false;
	if (scan_char(&str, ' ') || scan_char(&str, 'T'))
	{
		if (!scan_time(&str, timestamp))
			return false;
		if (zoned && *str != '\0' && !scan_zone(&str, &offset))
			return false;
	}
	timestamp->whole += days * SECS_PER_DAY - offset;
	return *str == '\0' && timestamp_in_range(*timestamp);
}

/* The day in which a timestamp falls. */
static int64
day_of(Seconds timestamp)
{
	return (timestamp.whole - MIN_DAY * SECS_PER_DAY) / SECS_PER_DAY + MIN_DAY;
}

static Seconds
negate(Seconds value)
{
	if (value.nanos == 0)
		return (Seconds){-value.whole, 0};
	return (Seconds){-value.whole - 1, NANOS_PER_SECOND - value.nanos};
}

/* Finds the unit that is named next, from "unit" on. */
static const IntervalUnit *
scan_unit(const char **p, const IntervalUnit *unit)
{
	for (; unit->name; unit++)
	{
		if (scan_word(p, unit->name))
			return unit;
	}
	return NULL;
}

/*
 * Reads a whole string, in Spark's form, INTERVAL '2:30' HOUR TO MINUTE, or in
 * Hive's, which has every unit and nothing else: 0 02:30:00.
 */
static bool
parse_interval(const char *str, const IntervalUnit *units, Seconds *value)
{
	const IntervalUnit *first = units;
	const IntervalUnit *last = units;
	const char *end;
	bool negative;

	if (scan_word(&str, "interval '"))
	{
		const char *p = end = strchr(str, '\'');

		if (end == NULL || !scan_word(&p, "' ") || !(first = scan_unit(&p, units)))
			return false;
		last = scan_word(&p, " to ") ? scan_unit(&p, first + 1) : first;
		if (last == NULL || *p != '\0')
			return false;
	}
	else
	{
		end = str + strlen(str);
		while (last[1].name)
			last++;
	}

	negative = scan_minus(&str);
	*value = (Seconds){0, 0};
	for (const IntervalUnit *unit = first; unit <= last; unit++)
	{
		int64 part;

		if (unit == first ? !scan_digits(&str, 1, INTERVAL_DIGITS, &part)
						  : !scan_char(&str, unit->separator) ||
								!scan_digits(&str, 1, 2, &part) ||
								part * unit->size >= unit[-1].size)
			return false;
		value->whole += part * unit->size;
	}
	if (units == day_time_units && last->size == 1 &&
		!scan_fraction(&str, &value->nanos))
		return false;

	if (negative)
		*value = negate(*value);
	return str == end;
}

static void
append_seconds_field(StringInfo field, Seconds value)
{
	catalog_append_integer_field(field, value.whole);
	catalog_append_integer_field(field, value.nanos);
}

/* Returns false if the field is corrupt. */
static bool
read_seconds_field(const char *field, Seconds *value)
{
	value->whole = catalog_read_integer_field(field);
	value->nanos =
		catalog_read_integer_field(field + catalog_integer_field_length(field[0]));
	return value->whole != PG_INT64_MIN && value->nanos >= 0 &&
		   value->nanos < NANOS_PER_SECOND;
}

static inline char *
write_two_digits(int value, char *out)
{
	*out++ = (char) ('0' + value / 10);
	*out++ = (char) ('0' + value % 10);
	return out;
}

/* As in ISO 8601, a year of other than four digits has a sign. */
static char *
write_date(int64 days, char *out)
{
	int year;
	int month;
	int day;

	j2date((int) days + UNIX_EPOCH_JDATE, &year, &month, &day);
	if (year < 0 || year > 9999)
		*out++ = year < 0 ? '-' : '+';
	out = pg_ultostr_zeropad(out, abs(year), 4);
	*out++ = '-';
	out = write_two_digits(month, out);
	*out++ = '-';
	return write_two_digits(day, out);
}

/* hh:mm:ss, and as much of a fraction as is not zeros. */
static char *
write_time(int seconds, int64 nanos, char *out)
{
	out = write_two_digits(seconds / SECS_PER_HOUR, out);
	*out++ = ':';
	out = write_two_digits(seconds / SECS_PER_MINUTE % MINS_PER_HOUR, out);
	*out++ = ':';
	out = write_two_digits(seconds % SECS_PER_MINUTE, out);
	if (nanos == 0)
		return out;

	*out++ = '.';
	out = pg_ultostr_zeropad(out, (uint32) nanos, FRACTION_DIGITS);
	while (out[-1] == '0')
		out--;
	return out;
}

static CatalogFit
encode_date(const CatalogType *type, const char *str, StringInfo field)
{
	int64 days;

	if (!scan_date(&str, &days) || *str != '\0')
		return CATALOG_FIT_MALFORMED;
	catalog_append_integer_field(field, days);
	return CATALOG_FIT_EXACT;
}

/* A date stands for its midnight, so any other time lies between two dates. */
static CatalogFit
encode_timestamp_as_date(const CatalogType *type, const char *str, StringInfo field)
{
	Seconds timestamp;
	bool midnight;

	if (!parse_timestamp(str, false, &timestamp))
		return CATALOG_FIT_MALFORMED;
	midnight = timestamp.whole % SECS_PER_DAY == 0 && timestamp.nanos == 0;
	catalog_append_integer_field(field, day_of(timestamp) + !midnight);
	return midnight ? CATALOG_FIT_EXACT : CATALOG_FIT_BETWEEN;
}

static char *
spell_date(const char *field, char *out)
{
	int64 days = catalog_read_integer_field(field);

	return days >= MIN_DAY && days <= MAX_DAY ? write_date(days, out) : NULL;
}

static CatalogFit
encode_time(const CatalogType *type, const char *str, StringInfo field)
{
	Seconds time;
	int resolution = NANOS_PER_SECOND;

	if (!scan_time(&str, &time) || *str != '\0')
		return CATALOG_FIT_MALFORMED;
	append_seconds_field(field, time);

	for (int i = 0; i < Min(type->precision, FRACTION_DIGITS); i++)
		resolution /= 10;
	return time.nanos % resolution == 0 ? CATALOG_FIT_EXACT : CATALOG_FIT_BETWEEN;
}

static char *
spell_time(const char *field, char *out)
{
	Seconds time;

	if (!read_seconds_field(field, &time) || time.whole < 0 ||
		time.whole >= SECS_PER_DAY)
		return NULL;
	return write_time((int) time.whole, time.nanos, out);
}

static CatalogFit
encode_timestamp(const char *str, bool zoned, StringInfo field)
{
	Seconds timestamp;

	if (!parse_timestamp(str, zoned, &timestamp))
		return CATALOG_FIT_MALFORMED;
	append_seconds_field(field, timestamp);
	return CATALOG_FIT_EXACT;
}

static CatalogFit
encode_local_timestamp(const CatalogType *type, const char *str, StringInfo field)
{
	return encode_timestamp(str, false, field);
}

static CatalogFit
encode_zoned_timestamp(const CatalogType *type, const char *str, StringInfo field)
{
	return encode_timestamp(str, true, field);
}

static char *
spell_timestamp(const char *field, char *out)
{
	Seconds timestamp;
	int64 days;

	if (!read_seconds_field(field, &timestamp) || !timestamp_in_range(timestamp))
		return NULL;
	days = day_of(timestamp);
	out = write_date(days, out);
	*out++ = ' ';
	return write_time((int) (timestamp.whole - days * SECS_PER_DAY), timestamp.nanos,
					  out);
}

static CatalogFit
encode_year_month(const CatalogType *type, const char *str, StringInfo field)
{
	Seconds months;

	if (!parse_interval(str, year_month_units, &months))
		return CATALOG_FIT_MALFORMED;
	catalog_append_integer_field(field, months.whole);
	return CATALOG_FIT_EXACT;
}

static char *
spell_year_month(const char *field, char *out)
{
	int64 months = catalog_read_integer_field(field);

	return out + sprintf(out, "INTERVAL '%s%lld-%d' YEAR TO MONTH",
						 months < 0 ? "-" : "", llabs(months / MONTHS_PER_YEAR),
						 abs((int) (months % MONTHS_PER_YEAR)));
}

static CatalogFit
encode_day_time(const CatalogType *type, const char *str, StringInfo field)
{
	Seconds value;

	if (!parse_interval(str, day_time_units, &value))
		return CATALOG_FIT_MALFORMED;
	append_seconds_field(field, value);
	return CATALOG_FIT_EXACT;
}

static char *
spell_day_time(const char *field, char *out)
{
	Seconds value;
	bool negative;

	if (!read_seconds_field(field, &value))
		return NULL;
	negative = value.whole < 0;
	if (negative)
		value = negate(value);

	out += sprintf(out, "INTERVAL '%s%lld ", negative ? "-" : "",
				   (long long) (value.whole / SECS_PER_DAY));
	out = write_time((int) (value.whole % SECS_PER_DAY), value.nanos, out);
	return out + sprintf(out, "' DAY TO SECOND");
}

const CatalogKeyCodec catalog_date_codec = {
	.layout = CATALOG_LAYOUT_INTEGER,
	.family = CATALOG_FAMILY_DATETIME,
	.encode = encode_date,
	.encode_widest = encode_timestamp_as_date,
	.spell = spell_date,
};

const CatalogKeyCodec catalog_time_codec = {
	.layout = CATALOG_LAYOUT_SECONDS,
	.family = CATALOG_FAMILY_OTHER,
	.encode = encode_time,
	.spell = spell_time,
};

const CatalogKeyCodec catalog_local_timestamp_codec = {
	.layout = CATALOG_LAYOUT_SECONDS,
	.family = CATALOG_FAMILY_DATETIME,
	.encode = encode_local_timestamp,
	.spell = spell_timestamp,
};

const CatalogKeyCodec catalog_zoned_timestamp_codec = {
	.layout = CATALOG_LAYOUT_SECONDS,
	.family = CATALOG_FAMILY_DATETIME,
	.encode = encode_zoned_timestamp,
	.spell = spell_timestamp,
};

const CatalogKeyCodec catalog_year_month_codec = {
	.layout = CATALOG_LAYOUT_INTEGER,
	.family = CATALOG_FAMILY_OTHER,
	.encode = encode_year_month,
	.spell = spell_year_month,
};

const CatalogKeyCodec catalog_day_time_codec = {
	.layout = CATALOG_LAYOUT_SECONDS,
	.family = CATALOG_FAMILY_OTHER,
	.encode = encode_day_time,
	.spell = spell_day_time,
};
