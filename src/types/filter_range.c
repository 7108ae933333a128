/*
 * filter_range.c
 *		Sets of values of one partition key, as ranges of field bytes.
 *
 * Fields order as bytes do, so nothing here knows of types.  No field is a
 * prefix of another, so a single value is just the range of the bytes that
 * start with its field, and every range can be closed below and open above.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "types/filter_range.h"

#define ST_SORT sort_ranges
#define ST_ELEMENT_TYPE CatalogRange
#define ST_COMPARE(a, b) catalog_field_compare((a)->low, (b)->low)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static const char null_byte = (char) CATALOG_FIELD_NULL;
static const char end_byte = (char) CATALOG_FIELD_END;

const CatalogRange catalog_all_fields = {{"", 0}, {&end_byte, 1}};
const CatalogRange catalog_null_field = {{&null_byte, 1}, {&end_byte, 1}};
const CatalogRange catalog_non_null_fields = {{"", 0}, {&null_byte, 1}};

/*
 * Turns the start of a field or key into the least bytes that are above
 * everything that starts so, and returns their length.  There are always such
 * bytes, because no field starts with FF.
 */
int
catalog_increment_prefix(char *prefix, int length)
{
	while (length > 1 && (uint8) prefix[length - 1] == 0xFF)
		length--;
	prefix[length - 1]++;
	return length;
}

/* The fields that start with these bytes, which are copied and not empty. */
CatalogRange
catalog_prefix_range(const char *prefix, int length)
{
	char *low = memcpy(palloc(2 * length), prefix, length);
	char *high = memcpy(low + length, prefix, length);

	return (CatalogRange){{low, length},
						  {high, catalog_increment_prefix(high, length)}};
}

static inline bool
is_empty(CatalogRange range)
{
	return catalog_field_compare(range.low, range.high) >= 0;
}

CatalogRangeSet
catalog_range_set_of(CatalogRange range)
{
	CatalogRangeSet set = {is_empty(range) ? 0 : 1, palloc(sizeof(CatalogRange))};

	set.items[0] = range;
	return set;
}

/* Makes a set of any ranges, in place. */
CatalogRangeSet
catalog_range_union(CatalogRange *ranges, int count)
{
	CatalogRangeSet set = {0, ranges};
	CatalogRange *last = NULL;

	sort_ranges(ranges, count);
	for (int i = 0; i < count; i++)
	{
		if (is_empty(ranges[i]))
			continue;
		if (last == NULL || catalog_field_compare(ranges[i].low, last->high) > 0)
		{
			last = &set.items[set.count++];
			*last = ranges[i];
		}
		else if (catalog_field_compare(ranges[i].high, last->high) > 0)
			last->high = ranges[i].high;
	}
	return set;
}

/*
 * Stores in order the parts of "universe" that a subset of it leaves out, and
 * returns how many they are: at most set.count + 1.
 */
int
catalog_range_complement(CatalogRangeSet set, CatalogRange universe, CatalogRange *gaps)
{
	int count = 0;

	for (int i = 0; i <= set.count; i++)
	{
		CatalogRange gap = {i > 0 ? set.items[i - 1].high : universe.low,
							i < set.count ? set.items[i].low : universe.high};

		if (!is_empty(gap))
			gaps[count++] = gap;
	}
	return count;
}
