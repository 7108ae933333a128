/*
 * filter_plan.h
 *		A compiled filter: a tree of tests on the bytes of fields.
 *
 * A test passes where its predicate is true, and fails where that is false or
 * NULL.  There is no NOT, which would have to tell those two apart.
 */
#ifndef CATALOG_FILTER_PLAN_H
#define CATALOG_FILTER_PLAN_H

#include "types/filter_like.h"
#include "types/filter_range.h"

typedef enum CatalogTestKind
{
	CATALOG_TEST_ALL,	 /* all of "args" pass, as they do if there are none */
	CATALOG_TEST_ANY,	 /* one of "args" passes */
	CATALOG_TEST_RANGES, /* the field is in one of "ranges" */
	CATALOG_TEST_SWITCH, /* likewise, and that range's entry in "args" passes */
	CATALOG_TEST_LIKE	 /* the field is not NULL, and "like" accepts it */
} CatalogTestKind;

typedef struct CatalogTest
{
	CatalogTestKind kind;
	int field; /* position among the partition keys */
	CatalogRangeSet ranges;
	List *args;
	CatalogLike *like;

	/* What filter_plan.c needs to know of a CATALOG_TEST_RANGES. */
	bool single_value;
	int merges; /* how many times its ranges have been sorted anew */
} CatalogTest;

extern CatalogTest *catalog_test_constant(bool passes);
extern CatalogTest *catalog_test_ranges(int field, CatalogRangeSet ranges);
extern CatalogTest *catalog_test_value(int field, CatalogRange range);
extern CatalogTest *catalog_test_like(int field, CatalogLike *like);
extern CatalogTest *catalog_test_combine(CatalogTestKind kind, List *tests);

struct CatalogFilter
{
	CatalogTest *test;
	int field_count; /* no test reads a later field */
	CatalogFieldLayout layouts[CATALOG_MAX_PARTITION_KEYS];
};

#endif /* CATALOG_FILTER_PLAN_H */
