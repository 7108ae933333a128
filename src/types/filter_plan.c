/*
 * filter_plan.c
 *		Builds trees of tests, arranged so that they are quick to run.
 *
 * Engines send filters with thousands of terms, and each partition that a scan
 * meets is tested against them.  Two rewrites turn the usual long ones into
 * binary searches:
 *
 * Sibling tests of one field merge into one set of ranges, so "a = 1 OR a = 2
 * OR ..." is as good as an IN list.
 *
 * Alternatives that each fix the same field are factored into a switch on it:
 * "(a = 1 AND b = 2) OR (a = 1 AND b = 3) OR (a = 4 AND b = 5)" becomes "if a
 * is 1, b IN (2, 3); if a is 4, b = 5".
 *
 * Nothing is ever multiplied out, so the tree is no larger than its filter.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "types/filter_plan.h"

/*
 * Without these limits, a long list at the bottom of deep parentheses would be
 * copied or sorted again at every level.
 */
#define MAX_ABSORBED_ARGS 8
#define MAX_MERGES 8

/* Fewer alternatives than this are as quickly tried in turn. */
#define MIN_SWITCH_ALTERNATIVES 4

/* A conjunction, and the one of its args that fixes some field's value. */
typedef struct Alternative
{
	CatalogTest *conjunction;
	CatalogTest *guard;
} Alternative;

#define ST_SORT sort_alternatives
#define ST_ELEMENT_TYPE Alternative
#define ST_COMPARE(a, b)                                                               \
	catalog_field_compare((a)->guard->ranges.items[0].low,                             \
						  (b)->guard->ranges.items[0].low)
#define ST_CHECK_FOR_INTERRUPTS
#define ST_SCOPE static
#define ST_DEFINE
#include "lib/sort_template.h"

static CatalogTest *
make_test(CatalogTestKind kind, int field)
{
	CatalogTest *test = palloc(sizeof(CatalogTest));

	*test = (CatalogTest){.kind = kind, .field = field};
	return test;
}

CatalogTest *
catalog_test_constant(bool passes)
{
	return make_test(passes ? CATALOG_TEST_ALL : CATALOG_TEST_ANY, 0);
}

CatalogTest *
catalog_test_ranges(int field, CatalogRangeSet ranges)
{
	CatalogTest *test;

	if (ranges.count == 0)
		return catalog_test_constant(false);
	test = make_test(CATALOG_TEST_RANGES, field);
	test->ranges = ranges;
	return test;
}

/* For a range that is empty or holds exactly one whole field. */
CatalogTest *
catalog_test_value(int field, CatalogRange range)
{
	CatalogTest *test = catalog_test_ranges(field, catalog_range_set_of(range));

	test->single_value = test->kind == CATALOG_TEST_RANGES;
	return test;
}

CatalogTest *
catalog_test_like(int field, CatalogLike *like)
{
	CatalogTest *test = make_test(CATALOG_TEST_LIKE, field);

	test->like = like;
	return test;
}

/*
 * Makes one test of several CATALOG_TEST_RANGES of one field.  An intersection
 * is the complement of the union of the complements, so either takes one sort.
 */
static CatalogTest *
merge_ranges(List *tests, int field, bool intersect)
{
	CatalogRange *ranges;
	CatalogRangeSet set;
	CatalogTest *merged;
	ListCell *cell;
	int count = 0;
	int merges = 0;

	if (list_length(tests) == 1)
		return linitial(tests);

	foreach(cell, tests)
		count += ((CatalogTest *) lfirst(cell))->ranges.count + intersect;
	ranges = palloc(count * sizeof(CatalogRange));

	count = 0;
	foreach(cell, tests)
	{
		CatalogTest *test = lfirst(cell);

		set = test->ranges;
		if (intersect)
			count += catalog_range_complement(set, catalog_all_fields, ranges + count);
		else
		{
			memcpy(ranges + count, set.items, set.count * sizeof(CatalogRange));
			count += set.count;
		}
		merges = Max(merges, test->merges);
		pfree(set.items);
	}

	set = catalog_range_union(ranges, count);
	if (intersect)
	{
		CatalogRange *gaps = palloc((set.count + 1) * sizeof(CatalogRange));

		set = (CatalogRangeSet){catalog_range_complement(set, catalog_all_fields, gaps),
								gaps};
		pfree(ranges);
	}

	merged = catalog_test_ranges(field, set);
	merged->merges = merges + 1;
	return merged;
}

/* The arg of a conjunction that fixes this field's value, if there is one. */
static CatalogTest *
find_guard(const CatalogTest *test, int field)
{
	ListCell *cell;

	if (test->kind != CATALOG_TEST_ALL)
		return NULL;

	/* catalog_test_combine() puts such args first, in the order of their fields. */
	foreach(cell, test->args)
	{
		CatalogTest *arg = lfirst(cell);

		if (arg->kind != CATALOG_TEST_RANGES || arg->field > field)
			break;
		if (arg->field == field && arg->single_value)
			return arg;
	}
	return NULL;
}

/* A switch with one branch for each value that the alternatives' guards name. */
static CatalogTest *
make_switch(int field, Alternative *alternatives, int count)
{
	CatalogTest *test = make_test(CATALOG_TEST_SWITCH, field);
	List *branch = NIL;

	sort_alternatives(alternatives, count);
	test->ranges.items = palloc(count * sizeof(CatalogRange));

	for (int i = 0; i < count; i++)
	{
		CatalogTest *rest = alternatives[i].conjunction;
		CatalogRange value = alternatives[i].guard->ranges.items[0];

		rest->args = list_delete_ptr(rest->args, alternatives[i].guard);
		branch =
			lappend(branch, list_length(rest->args) == 1 ? linitial(rest->args) : rest);

		if (i + 1 == count ||
			catalog_field_compare(value.low,
								  alternatives[i + 1].guard->ranges.items[0].low) != 0)
		{
			test->ranges.items[test->ranges.count++] = value;
			test->args =
				lappend(test->args, catalog_test_combine(CATALOG_TEST_ANY, branch));
			branch = NIL;
		}
	}
	return test;
}

/* Replaces those args of a disjunction that fix one field with a switch on it. */
static List *
factor_field(List *args, int field)
{
	Alternative *alternatives = palloc(list_length(args) * sizeof(Alternative));
	List *others = NIL;
	ListCell *cell;
	int count = 0;

	foreach(cell, args)
	{
		CatalogTest *guard = find_guard(lfirst(cell), field);

		CHECK_FOR_INTERRUPTS();
		if (guard)
			alternatives[count++] = (Alternative){lfirst(cell), guard};
		else
			others = lappend(others, lfirst(cell));
	}

	if (count >= MIN_SWITCH_ALTERNATIVES)
	{
		list_free(args);
		args = lcons(make_switch(field, alternatives, count), others);
	}
	else
		list_free(others);
	pfree(alternatives);
	return args;
}

/* The args of an ALL or an ANY, sorted by what can be done with them. */
typedef struct Combination
{
	CatalogTestKind kind;
	List *mergeable[CATALOG_MAX_PARTITION_KEYS];
	List *others;
	int conjunctions; /* among the others; only they can be factored */
	bool decided;	  /* by FALSE in an ALL, or TRUE in an ANY */
} Combination;

static bool
is_deciding_constant(const CatalogTest *test, CatalogTestKind kind)
{
	return test->args == NIL &&
		   test->kind ==
			   (kind == CATALOG_TEST_ALL ? CATALOG_TEST_ANY : CATALOG_TEST_ALL);
}

static void
collect_args(Combination *combination, List *tests)
{
	ListCell *cell;

	check_stack_depth();
	foreach(cell, tests)
	{
		CatalogTest *test = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (is_deciding_constant(test, combination->kind))
			combination->decided = true;
		else if (test->kind == combination->kind &&
				 list_length(test->args) <= MAX_ABSORBED_ARGS)
			collect_args(combination, test->args);
		else if (test->kind == CATALOG_TEST_RANGES && test->merges < MAX_MERGES)
			combination->mergeable[test->field] =
				lappend(combination->mergeable[test->field], test);
		else
		{
			combination->others = lappend(combination->others, test);
			combination->conjunctions += test->kind == CATALOG_TEST_ALL;
		}
	}
}

/* A test equal to the ALL or the ANY of these, which it uses up. */
CatalogTest *
catalog_test_combine(CatalogTestKind kind, List *tests)
{
	Combination combination = {.kind = kind};
	CatalogTest *test;
	List *args = NIL;

	if (list_length(tests) == 1)
		return linitial(tests);

	collect_args(&combination, tests);
	for (int field = 0; field < CATALOG_MAX_PARTITION_KEYS; field++)
	{
		if (combination.mergeable[field] != NIL)
		{
			test = merge_ranges(combination.mergeable[field], field,
								kind == CATALOG_TEST_ALL);
			combination.decided |= is_deciding_constant(test, kind);
			args = lappend(args, test);
			list_free(combination.mergeable[field]);
		}

		/* Leading fields come first, because they let a scan skip the furthest. */
		if (kind == CATALOG_TEST_ANY &&
			combination.conjunctions >= MIN_SWITCH_ALTERNATIVES)
			combination.others = factor_field(combination.others, field);
	}
	if (combination.decided)
		return catalog_test_constant(kind == CATALOG_TEST_ANY);

	args = list_concat(args, combination.others);
	if (list_length(args) == 1)
		return linitial(args);
	test = make_test(kind, 0);
	test->args = args;
	return test;
}
