/*
 * filter_range.h
 *		Sets of values of one partition key, as ranges of field bytes.
 */
#ifndef CATALOG_FILTER_RANGE_H
#define CATALOG_FILTER_RANGE_H

#include "types/key.h"

/* From "low" up to but not including "high".  Neither need be a whole field. */
typedef struct CatalogRange
{
	CatalogKey low;
	CatalogKey high;
} CatalogRange;

/* Ranges in order, none empty and none overlapping. */
typedef struct CatalogRangeSet
{
	int count;
	CatalogRange *items;
} CatalogRangeSet;

extern const CatalogRange catalog_all_fields;
extern const CatalogRange catalog_null_field;
extern const CatalogRange catalog_non_null_fields;

extern int catalog_increment_prefix(char *prefix, int length);
extern CatalogRange catalog_prefix_range(const char *prefix, int length);

extern CatalogRangeSet catalog_range_set_of(CatalogRange range);
extern CatalogRangeSet catalog_range_union(CatalogRange *ranges, int count);
extern int catalog_range_complement(CatalogRangeSet set, CatalogRange universe,
									CatalogRange *gaps);

/* catalog_key_compare(), but faster for the few bytes of a field. */
static inline int
catalog_field_compare(CatalogKey a, CatalogKey b)
{
	int length = Min(a.length, b.length);

	for (int i = 0; i < length; i++)
	{
		if (a.data[i] != b.data[i])
			return (uint8) a.data[i] - (uint8) b.data[i];
	}
	return a.length - b.length;
}

/* The first range that ends after the field, or set->count. */
static inline int
catalog_range_search(const CatalogRangeSet *set, CatalogKey field)
{
	int first = 0;
	int last = set->count;

	while (first < last)
	{
		int middle = first + (last - first) / 2;

		if (catalog_field_compare(field, set->items[middle].high) < 0)
			last = middle;
		else
			first = middle + 1;
	}
	return first;
}

#endif /* CATALOG_FILTER_RANGE_H */
