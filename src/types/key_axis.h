/*
 * key_axis.h
 *		Partition values as points on a line of numbers, or of time.
 */
#ifndef CATALOG_KEY_AXIS_H
#define CATALOG_KEY_AXIS_H

#include "types/key.h"

typedef enum CatalogTimeUnit
{
	CATALOG_YEARS,
	CATALOG_MONTHS,
	CATALOG_DAYS,
	CATALOG_HOURS,
	CATALOG_MINUTES,
	CATALOG_SECONDS,
	CATALOG_TIME_UNITS
} CatalogTimeUnit;

/* How values have been seen to spell one unit. */
typedef struct CatalogUnitSpelling
{
	char separator; /* from the unit before, within one value; or NUL */
	bool seen_padded;
	bool seen_bare;
} CatalogUnitSpelling;

/*
 * The first key is an integer, or spells a time from its year down to some unit.
 * Each further key holds the next finer unit.  A time's point is its seconds
 * since 2000.
 */
typedef struct CatalogAxis
{
	const CatalogKeySchema *schema;
	int count;
	int keys[CATALOG_MAX_PARTITION_KEYS]; /* positions in the schema */
	int number_width;					  /* to which integers are padded with zeros */
	bool is_time;
	CatalogTimeUnit finest;
	CatalogUnitSpelling spellings[CATALOG_TIME_UNITS];
} CatalogAxis;

extern bool catalog_axis_learn_time(CatalogAxis *axis, char *const *values);
extern bool catalog_axis_read(CatalogAxis *axis, char *const *values, int64 *point);
extern char *catalog_axis_spell(const CatalogAxis *axis, int64 point);

extern bool catalog_parse_axis_number(const char *str, int64 *number);
extern bool catalog_parse_period(const char *str, int64 *first, int64 *last);
extern int64 catalog_month_of(int64 point);
extern int64 catalog_move_to_month(int64 point, int64 month);

#endif /* CATALOG_KEY_AXIS_H */
