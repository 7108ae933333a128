/*
 * filter.c
 *		Runs a compiled filter: tests keys, and tells a scan what it may skip.
 *
 * A filter is not turned into a list of key ranges beforehand, because that
 * list can be huge (a product of IN lists) or depend on the data (b = 5, for
 * every a that there is).  Instead each test can say, of a key that fails it,
 * how far on the next key that might pass is.  AND takes the furthest of its
 * args' answers and OR the nearest.  Plain range scans and skip scans both fall
 * out of that.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "types/filter.h"
#include "types/filter_plan.h"

/*
 * The leading fields of a key, or of a scan's target.  A target may stop short,
 * and then items[whole] is what it has of its next field, if only nothing.
 */
typedef struct Fields
{
	int whole;
	CatalogKey items[CATALOG_MAX_PARTITION_KEYS + 1];
} Fields;

/*
 * A move forward: keep the fields before this one, and raise it to "bound".
 * With no bound, leave behind all keys that start with the fields kept.
 */
typedef struct Skip
{
	int field;
	const CatalogKey *bound;
} Skip;

#define NO_FIELD PG_INT32_MAX

static const Skip stay = {NO_FIELD, NULL};
static const Skip skip_everything = {0, NULL};

static inline void
split_fields(const CatalogFilter *filter, CatalogKey key, Fields *fields)
{
	int i;

	for (i = 0; i < filter->field_count; i++)
	{
		int length = catalog_field_length(filter->layouts[i], key.data, key.length);

		if (length == 0)
			break;
		fields->items[i] = (CatalogKey){key.data, length};
		key.data += length;
		key.length -= length;
	}
	fields->items[i] = key;
	fields->whole = i;
}

static inline bool
is_null(CatalogKey field)
{
	return (uint8) field.data[0] == CATALOG_FIELD_NULL;
}

static inline bool
like_passes(const CatalogTest *test, CatalogKey field)
{
	return !is_null(field) &&
		   catalog_like_accepts(test->like, field.data, field.length - 1);
}

/* Is the field in the range that catalog_range_search() found for it? */
static inline bool
found_in_range(const CatalogRangeSet *set, int found, CatalogKey field)
{
	return found < set->count &&
		   catalog_field_compare(field, set->items[found].low) >= 0;
}

static bool
passes(const CatalogTest *test, const Fields *fields)
{
	CatalogKey field = fields->items[test->field];
	ListCell *cell;
	int found;

	switch (test->kind)
	{
		case CATALOG_TEST_RANGES:
		case CATALOG_TEST_SWITCH:
			found = catalog_range_search(&test->ranges, field);
			return found_in_range(&test->ranges, found, field) &&
				   (test->kind == CATALOG_TEST_RANGES ||
					passes(list_nth(test->args, found), fields));
		case CATALOG_TEST_LIKE:
			return like_passes(test, field);
		case CATALOG_TEST_ALL:
			check_stack_depth();
			foreach(cell, test->args)
			{
				if (!passes(lfirst(cell), fields))
					return false;
			}
			return true;
		case CATALOG_TEST_ANY:
			check_stack_depth();
			foreach(cell, test->args)
			{
				if (passes(lfirst(cell), fields))
					return true;
			}
			return false;
	}
	pg_unreachable();
}

bool
catalog_filter_matches(CatalogFilter *filter, CatalogKey key)
{
	Fields fields;

	split_fields(filter, key, &fields);
	return unlikely(fields.whole < filter->field_count) ||
		   passes(filter->test, &fields);
}

/* Of two moves from one place, does the first go further? */
static bool
goes_further(Skip a, Skip b)
{
	if (a.field != b.field)
		return a.field < b.field;
	if (a.bound == NULL || b.bound == NULL)
		return b.bound != NULL;
	return catalog_field_compare(*a.bound, *b.bound) > 0;
}

static Skip find_skip(const CatalogTest *test, const Fields *fields);

/* find_skip() for CATALOG_TEST_RANGES and CATALOG_TEST_SWITCH. */
static Skip
find_range_skip(const CatalogTest *test, const Fields *fields)
{
	const CatalogRangeSet *set = &test->ranges;
	CatalogKey field = fields->items[test->field];
	int found = catalog_range_search(set, field);
	Skip in_branch = skip_everything;
	Skip to_next_range = {test->field, NULL};

	if (found_in_range(set, found, field))
	{
		if (test->kind == CATALOG_TEST_RANGES)
			return stay;

		/* What the branch says holds only until another branch takes over. */
		in_branch = find_skip(list_nth(test->args, found++), fields);
	}
	if (found < set->count)
		to_next_range.bound = &set->items[found].low;
	return goes_further(in_branch, to_next_range) ? to_next_range : in_branch;
}

/*
 * A move from "fields" that passes over no key that passes the test.  From a
 * whole key, it is "stay" only if that key passes.
 */
static Skip
find_skip(const CatalogTest *test, const Fields *fields)
{
	bool all = test->kind == CATALOG_TEST_ALL;
	Skip best = all ? stay : skip_everything;
	ListCell *cell;

	switch (test->kind)
	{
		case CATALOG_TEST_RANGES:
		case CATALOG_TEST_SWITCH:
			return test->field > fields->whole ? stay : find_range_skip(test, fields);
		case CATALOG_TEST_LIKE:
			if (test->field >= fields->whole ||
				like_passes(test, fields->items[test->field]))
				return stay;
			return (Skip){test->field + 1, NULL};
		case CATALOG_TEST_ALL:
		case CATALOG_TEST_ANY:
			check_stack_depth();
			foreach(cell, test->args)
			{
				Skip skip = find_skip(lfirst(cell), fields);

				if (goes_further(skip, best) == all)
					best = skip;
				if (!all && best.field == NO_FIELD)
					break;
			}
			return best;
	}
	pg_unreachable();
}

/* Makes a move from "target", which "fields" describe.  False if it is off the end. */
static bool
apply_skip(Skip skip, const Fields *fields, StringInfo target)
{
	int kept = skip.field;

	if (skip.bound)
	{
		target->len = (int) (fields->items[kept].data - target->data);
		appendBinaryStringInfo(target, skip.bound->data, skip.bound->length);
		return true;
	}

	/* No value follows NULL, so carry into the field before. */
	while (kept > 0 && is_null(fields->items[kept - 1]))
		kept--;
	if (kept == 0)
		return false;
	target->len = catalog_increment_prefix(
		target->data, (int) (fields->items[kept].data - target->data));
	target->data[target->len] = '\0';
	return true;
}

/*
 * Moves "target" on while that is sure to lose no match.
 *
 * A move settles one field, and the next move may then settle another: given
 * "a IN (1, 9) AND b = 5", the key (1, 6) leads to (2), to (9), and to (9, 5),
 * with no visit to the index in between.  Tests that contradict each other could
 * go on like that through every integer, so we stop once each field has had the
 * chance of a carry and of a bound.
 */
static bool
advance(const CatalogFilter *filter, StringInfo target)
{
	for (int moves = 0; moves <= 2 * filter->field_count; moves++)
	{
		Fields fields;
		Skip skip;

		split_fields(filter, (CatalogKey){target->data, target->len}, &fields);
		skip = find_skip(filter->test, &fields);
		if (skip.field == NO_FIELD)
			break;
		if (!apply_skip(skip, &fields, target))
			return false;
	}
	return true;
}

bool
catalog_filter_first(CatalogFilter *filter, StringInfo target)
{
	resetStringInfo(target);
	return advance(filter, target);
}

bool
catalog_filter_next(CatalogFilter *filter, CatalogKey key, StringInfo target)
{
	/* Start from the least bytes above the key, in case it does match. */
	resetStringInfo(target);
	appendBinaryStringInfo(target, key.data, key.length);
	appendStringInfoChar(target, '\0');
	return advance(filter, target);
}
