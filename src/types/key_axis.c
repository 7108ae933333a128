/*
 * key_axis.c
 *		Partition values as points on a line of numbers, or of time.
 *
 * Lakes spell a time in many ways: dt=2026-12-24, dt=20261224/hour=7,
 * ts=2026-12-24-07, year=2026/month=12/day=24.  All of them go from the year
 * down, so one reader serves.  An axis learns the way of one table from one of its
 * partitions, and can then spell points that the table does not have.
 */
#include "postgres.h"

#include "utils/datetime.h"

#include "types/key_axis.h"
#include "types/partition_name.h"

#define DIGITS "0123456789"
#define SEPARATORS "-/_.: T"
#define YEAR_DIGITS 4

/* So few that no sum or difference of two numbers can overflow. */
#define MAX_NUMBER_DIGITS 18

/* Digits alone are taken for a time only if they start with such a year. */
#define FIRST_LIKELY_YEAR 1900
#define LAST_LIKELY_YEAR 2199

static const struct
{
	int least;
	int most;
	const char *key_names[6];
} units[] = {
	[CATALOG_YEARS] = {1, 9999, {0}},
	[CATALOG_MONTHS] = {1, MONTHS_PER_YEAR, {"month", "mon", "mo", "mm", "m"}},
	[CATALOG_DAYS] = {1, 31, {"day", "dd", "d"}},
	[CATALOG_HOURS] = {0, HOURS_PER_DAY - 1, {"hour", "hr", "hh", "h"}},
	[CATALOG_MINUTES] = {0, MINS_PER_HOUR - 1, {"minute", "min", "mi", "mm", "m"}},
	[CATALOG_SECONDS] = {0, SECS_PER_MINUTE - 1, {0}},
};

/* A time as far as it has been read. */
typedef struct Reading
{
	int count; /* of units */
	int fields[CATALOG_TIME_UNITS];
	int digits[CATALOG_TIME_UNITS];
	char separators[CATALOG_TIME_UNITS];
} Reading;

bool
catalog_parse_axis_number(const char *str, int64 *number)
{
	const char *digits = str + (*str == '-' || *str == '+');
	size_t length = strspn(digits, DIGITS);

	if (length == 0 || length > MAX_NUMBER_DIGITS || digits[length] != '\0')
		return false;
	*number = strtoi64(str, NULL, 10);
	return true;
}

static int
days_in_month(const int *fields)
{
	return day_tab[isleap(fields[CATALOG_YEARS])][fields[CATALOG_MONTHS] - 1];
}

/* Reads the next unit, and advances past it. */
static bool
read_unit(Reading *reading, const char **p, int fewest_digits)
{
	int unit = reading->count;
	int most_digits = unit == CATALOG_YEARS ? YEAR_DIGITS : 2;
	int digits = 0;
	int value = 0;

	if (unit == CATALOG_TIME_UNITS)
		return false;
	for (; digits < most_digits && catalog_is_digit(**p); digits++)
		value = value * 10 + (*(*p)++ - '0');
	if (digits < fewest_digits || value < units[unit].least ||
		value >
			(unit == CATALOG_DAYS ? days_in_month(reading->fields) : units[unit].most))
		return false;

	reading->fields[unit] = value;
	reading->digits[unit] = digits;
	reading->count++;
	return true;
}

/* Reads a year and what follows it.  A fraction or a zone after the seconds is left. */
static bool
read_time(Reading *reading, const char *str)
{
	*reading = (Reading){0};
	if (!read_unit(reading, &str, YEAR_DIGITS))
		return false;
	while (*str != '\0' && reading->count < CATALOG_TIME_UNITS)
	{
		bool separated = strchr(SEPARATORS, *str) != NULL;

		if (separated)
			reading->separators[reading->count] = *str++;
		if (!read_unit(reading, &str, separated ? 1 : 2))
			return false;
	}
	return !catalog_is_digit(*str);
}

/* A typed date or timestamp is read in its canonical spelling, and so in UTC. */
static bool
read_first_key(Reading *reading, const CatalogKeySchema *schema, int key,
			   const char *value)
{
	const CatalogKeyCodec *codec = schema->codecs[key];
	char spelling[CATALOG_SPELLING_BYTES + 1];
	StringInfoData field;

	if (value == NULL)
		return false;
	if (codec->family != CATALOG_FAMILY_DATETIME)
		return read_time(reading, value);

	initStringInfo(&field);
	if (codec->encode(schema->types[key], value, &field) != CATALOG_FIT_EXACT)
		return false;
	*codec->spell(field.data, spelling) = '\0';
	return read_time(reading, spelling);
}

static bool
read_keys(Reading *reading, const CatalogAxis *axis, char *const *values)
{
	if (!read_first_key(reading, axis->schema, axis->keys[0], values[axis->keys[0]]))
		return false;
	for (int i = 1; i < axis->count; i++)
	{
		const char *value = values[axis->keys[i]];

		if (value == NULL || !read_unit(reading, &value, 1) || *value != '\0')
			return false;
	}
	return true;
}

static int64
join_fields(const int *fields)
{
	int64 days =
		date2j(fields[CATALOG_YEARS], fields[CATALOG_MONTHS], fields[CATALOG_DAYS]) -
		POSTGRES_EPOCH_JDATE;
	int minutes = fields[CATALOG_HOURS] * MINS_PER_HOUR + fields[CATALOG_MINUTES];

	return days * SECS_PER_DAY + (int64) minutes * SECS_PER_MINUTE +
		   fields[CATALOG_SECONDS];
}

static void
split_point(int64 point, int *fields)
{
	int64 since_julian = point + (int64) POSTGRES_EPOCH_JDATE * SECS_PER_DAY;
	int seconds = (int) (since_julian % SECS_PER_DAY);

	j2date((int) (since_julian / SECS_PER_DAY), &fields[CATALOG_YEARS],
		   &fields[CATALOG_MONTHS], &fields[CATALOG_DAYS]);
	fields[CATALOG_HOURS] = seconds / SECS_PER_HOUR;
	fields[CATALOG_MINUTES] = seconds / SECS_PER_MINUTE % MINS_PER_HOUR;
	fields[CATALOG_SECONDS] = seconds % SECS_PER_MINUTE;
}

/* The first or the last second of the period that was read. */
static int64
edge_of(Reading reading, bool last)
{
	for (int unit = reading.count; unit < CATALOG_TIME_UNITS; unit++)
	{
		if (last && unit == CATALOG_DAYS)
			reading.fields[unit] = days_in_month(reading.fields);
		else
			reading.fields[unit] = last ? units[unit].most : units[unit].least;
	}
	return join_fields(reading.fields);
}

/* Parses a year, a month, a day or a finer period into its outermost points. */
bool
catalog_parse_period(const char *str, int64 *first, int64 *last)
{
	Reading reading;

	if (!read_time(&reading, str))
		return false;
	*first = edge_of(reading, false);
	*last = edge_of(reading, true);
	return true;
}

/* Months are counted from the year 0. */
int64
catalog_month_of(int64 point)
{
	int fields[CATALOG_TIME_UNITS];

	split_point(point, fields);
	return (int64) fields[CATALOG_YEARS] * MONTHS_PER_YEAR + fields[CATALOG_MONTHS] - 1;
}

/* The same day and time in another month, or its last day if it is too short. */
int64
catalog_move_to_month(int64 point, int64 month)
{
	int fields[CATALOG_TIME_UNITS];

	split_point(point, fields);
	fields[CATALOG_YEARS] = (int) (month / MONTHS_PER_YEAR);
	fields[CATALOG_MONTHS] = (int) (month % MONTHS_PER_YEAR) + 1;
	fields[CATALOG_DAYS] = Min(fields[CATALOG_DAYS], days_in_month(fields));
	return join_fields(fields);
}

/* Is the key called "hour", say, or "event_hour"? */
static bool
is_named_for(const char *key_name, int unit)
{
	const char *underscore = strrchr(key_name, '_');

	for (const char *const *name = units[unit].key_names; *name != NULL; name++)
	{
		if (strcmp(underscore ? underscore + 1 : key_name, *name) == 0)
			return true;
	}
	return false;
}

/*
 * Given that the axis's first key holds this unit, puts before it the keys that
 * hold the coarser ones: dt before hour, or year and month before day.
 */
static bool
prepend_coarser_keys(CatalogAxis *axis, char *const *values, int unit)
{
	if (!is_named_for(axis->schema->names[axis->keys[0]], unit))
		return false;
	for (int key = axis->keys[0] - 1; key >= 0; key--)
	{
		CatalogAxis longer = *axis;
		Reading reading;

		memcpy(longer.keys + 1, axis->keys, longer.count++ * sizeof(int));
		longer.keys[0] = key;
		if ((read_keys(&reading, &longer, values) &&
			 reading.count - axis->count == unit) ||
			prepend_coarser_keys(&longer, values, unit - 1))
		{
			*axis = longer;
			return true;
		}
	}
	return false;
}

/* If a partition's values spell a time, makes the axis one of time, spelt that way. */
bool
catalog_axis_learn_time(CatalogAxis *axis, char *const *values)
{
	Reading reading;

	for (int unit = CATALOG_MONTHS; axis->count == 1 && unit < CATALOG_TIME_UNITS;
		 unit++)
		(void) prepend_coarser_keys(axis, values, unit);

	if (!read_keys(&reading, axis, values) || reading.count == 1)
		return false;
	if (axis->count == 1 && reading.separators[CATALOG_MONTHS] == '\0' &&
		(reading.fields[CATALOG_YEARS] < FIRST_LIKELY_YEAR ||
		 reading.fields[CATALOG_YEARS] > LAST_LIKELY_YEAR))
		return false;

	axis->is_time = true;
	axis->finest = reading.count - 1;
	for (int unit = 0; unit < reading.count; unit++)
		axis->spellings[unit].separator = reading.separators[unit];
	return true;
}

/* Finds a partition's point, if it has one, and notes how it pads its numbers. */
bool
catalog_axis_read(CatalogAxis *axis, char *const *values, int64 *point)
{
	const char *first = values[axis->keys[0]];
	Reading reading;

	if (!axis->is_time)
	{
		if (first == NULL || !catalog_parse_axis_number(first, point))
			return false;
		if (first[0] == '0' && first[1] != '\0')
			axis->number_width = (int) strlen(first);
		return true;
	}

	if (!read_keys(&reading, axis, values) || reading.count - 1 != (int) axis->finest)
		return false;
	for (int unit = CATALOG_MONTHS; unit < reading.count; unit++)
	{
		if (reading.digits[unit] == 1)
			axis->spellings[unit].seen_bare = true;
		else if (reading.fields[unit] < 10)
			axis->spellings[unit].seen_padded = true;
	}
	*point = edge_of(reading, false);
	return true;
}

/* With nothing to go by, only a key that is a number of its own is not padded. */
static int
width_of(const CatalogAxis *axis, int unit, bool is_own_number)
{
	const CatalogUnitSpelling *spelling = &axis->spellings[unit];

	return spelling->seen_padded || !(spelling->seen_bare || is_own_number) ? 2 : 1;
}

/* A point as a partition name of the axis's keys alone. */
char *
catalog_axis_spell(const CatalogAxis *axis, int64 point)
{
	CatalogPartitionName parts = {.count = axis->count};
	StringInfoData buf;

	for (int i = 0; i < axis->count; i++)
		parts.keys[i] = axis->schema->names[axis->keys[i]];

	if (axis->is_time)
	{
		int fields[CATALOG_TIME_UNITS];
		int unit = CATALOG_MONTHS;

		split_point(point, fields);
		initStringInfo(&buf);
		appendStringInfo(&buf, "%0*d", YEAR_DIGITS, fields[CATALOG_YEARS]);
		for (; unit <= (int) axis->finest - (axis->count - 1); unit++)
		{
			if (axis->spellings[unit].separator != '\0')
				appendStringInfoChar(&buf, axis->spellings[unit].separator);
			appendStringInfo(&buf, "%0*d", width_of(axis, unit, false), fields[unit]);
		}
		parts.values[0] = buf.data;
		for (int i = 1; i < axis->count; i++, unit++)
		{
			CatalogKeyFamily family = axis->schema->codecs[axis->keys[i]]->family;

			parts.values[i] =
				psprintf("%0*d", width_of(axis, unit, family == CATALOG_FAMILY_NUMBER),
						 fields[unit]);
		}
	}
	else
		parts.values[0] = psprintf("%0*lld", axis->number_width, (long long) point);

	initStringInfo(&buf);
	catalog_partition_name_append(&buf, &parts);
	return buf.data;
}
