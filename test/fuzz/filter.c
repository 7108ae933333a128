/*
 * filter.c
 *		Fuzzes filters.  An input is tried in SQL's dialect and in Hive's.
 *
 * A filter that compiles is run over a small table.  A scan that skips must find
 * every key that matches.  In SQL's dialect, the matches must also be those of a
 * plain walk over the tree, which compares with the server's own functions.
 *
 * Words: src/types/filter_scan.c src/types/filter_parse.c src/types/partition_name.h
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "catalog/pg_type_d.h"
#include "common/pg_prng.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/text.h"
#include "lib/backend.h"
#include "types/filter.h"

#define KEYS 8
#define CHOICES 6
#define ROWS 48

/* In this order, AND is the least of its arguments and OR the greatest. */
typedef enum Truth
{
	IS_FALSE,
	IS_UNKNOWN,
	IS_TRUE
} Truth;

typedef struct Row
{
	char *values[KEYS];
	CatalogKey key;
} Row;

static const char *const key_list = "i int, s string, d date, b boolean, c char(3), "
									"n decimal(5,2), t timestamp, f double";

static char *const choices[KEYS][CHOICES] = {
	{NULL, "-1", "0", "07", "7", "255"},
	{NULL, "a", "ab", "a%", "b", "\xC3\xA9"},
	{NULL, "1969-12-31", "2026-01-01", "2026-1-1", "2026-01-02", "never"},
	{NULL, "true", "false", "true", "false", "T"},
	{NULL, "a", "a ", "ab", "abc", " "},
	{NULL, "-1.5", "0", "0.01", "1.50", "999.99"},
	{NULL, "1970-01-01", "2026-01-01 00:00:00.5", "2026-01-01", "2026-01-02", "x"},
	{NULL, "-Infinity", "-0.0", "1.5", "1e300", "NaN"},
};

static CatalogKeySchema *schema;
static Row rows[ROWS];

static int
compare_rows(const void *a, const void *b)
{
	return catalog_key_compare(((const Row *) a)->key, ((const Row *) b)->key);
}

static void
fill_table(void)
{
	MemoryContext previous = MemoryContextSwitchTo(TopMemoryContext);
	pg_prng_state random;

	pg_prng_seed(&random, 1);
	schema = catalog_key_schema(catalog_parse_columns(key_list));
	for (Row *row = rows; row < rows + ROWS; row++)
	{
		StringInfo key = makeStringInfo();

		for (int i = 0; i < KEYS; i++)
			row->values[i] = choices[i][pg_prng_uint32(&random) % CHOICES];
		(void) catalog_key_encode(schema, row->values, key);
		row->key =
			(CatalogKey){memcpy(palloc(key->len), key->data, key->len), key->len};
	}
	qsort(rows, ROWS, sizeof(Row), compare_rows);
	MemoryContextSwitchTo(previous);
}

static void
require_scan_misses_nothing(CatalogFilter *filter)
{
	StringInfo target = makeStringInfo();
	bool more = catalog_filter_first(filter, target);

	for (Row *row = rows; row < rows + ROWS; row++)
	{
		bool visited =
			more &&
			catalog_key_compare(row->key, (CatalogKey){target->data, target->len}) >= 0;

		if (catalog_filter_matches(filter, row->key))
			FUZZ_REQUIRE(visited);
		else if (visited)
			more = catalog_filter_next(filter, row->key, target);
	}
}

/* Returns false if the server has nothing to say of these. */
static bool
server_compares(int field, const char *value, const char *literal, int *order)
{
	Datum a;
	Datum b;

	if (schema->codecs[field] == &catalog_string_codec)
		*order = strcmp(value, literal);
	else if (strpbrk(literal, "eE") == NULL && /* it would write out every zero */
			 fuzz_server_input(NUMERICOID, value, &a) &&
			 fuzz_server_input(NUMERICOID, literal, &b))
		*order = DatumGetInt32(DirectFunctionCall2(numeric_cmp, a, b));
	else
		return false;
	return true;
}

/* Holds a comparison of a string or an exact number against the server's. */
static void
require_server_agrees(const CatalogPredicate *leaf, int field, const char *value,
					  Truth truth)
{
	const CatalogKeyCodec *codec = schema->codecs[field];
	const CatalogLiteral *literal = leaf->literals;
	bool expected;
	int order;

	if (leaf->literal_count != 1 || value == NULL ||
		(literal->kind != CATALOG_LITERAL_STRING &&
		 literal->kind != CATALOG_LITERAL_NUMBER) ||
		(codec != &catalog_string_codec && codec != &catalog_integer_codec &&
		 codec != &catalog_decimal_codec))
		return;

	if (leaf->kind == CATALOG_PREDICATE_LIKE)
		expected = DatumGetBool(DirectFunctionCall2Coll(
			textlike, C_COLLATION_OID, CStringGetTextDatum(value),
			CStringGetTextDatum(literal->text)));
	else if (!server_compares(field, value, literal->text, &order))
		return;
	else
		expected = fuzz_sign(order) == (leaf->kind == CATALOG_PREDICATE_GREATER) -
										   (leaf->kind == CATALOG_PREDICATE_LESS);
	FUZZ_REQUIRE(truth == (expected ? IS_TRUE : IS_FALSE));
}

/* Binds the leaf alone, so that nothing is merged with it. */
static void
evaluate_leaf(CatalogPredicate *leaf, Truth *truths)
{
	CatalogFilter *is_true = catalog_filter_bind(leaf, schema);
	CatalogFilter *is_false = catalog_filter_bind(catalog_predicate_not(leaf), schema);
	List *seen = NIL;
	int field = 0;

	while (leaf->key != NULL && !catalog_same_name(schema->names[field], leaf->key))
		field++;

	for (int i = 0; i < ROWS; i++)
	{
		bool holds = catalog_filter_matches(is_true, rows[i].key);
		bool fails = catalog_filter_matches(is_false, rows[i].key);
		char *value = rows[i].values[field];

		FUZZ_REQUIRE(!holds || !fails);
		truths[i] = holds ? IS_TRUE : fails ? IS_FALSE : IS_UNKNOWN;
		if (!list_member_ptr(seen, value))
			require_server_agrees(leaf, field, value, truths[i]);
		seen = list_append_unique_ptr(seen, value);
	}
}

static Truth *
evaluate(CatalogPredicate *predicate)
{
	CatalogPredicateKind kind = predicate->kind;
	Truth *truths = palloc(ROWS * sizeof(Truth));
	ListCell *cell;

	if (kind != CATALOG_PREDICATE_AND && kind != CATALOG_PREDICATE_OR &&
		kind != CATALOG_PREDICATE_NOT)
	{
		evaluate_leaf(predicate, truths);
		return truths;
	}

	for (int i = 0; i < ROWS; i++)
		truths[i] = kind == CATALOG_PREDICATE_AND ? IS_TRUE : IS_FALSE;
	foreach(cell, predicate->args)
	{
		Truth *arg = evaluate(lfirst(cell));

		for (int i = 0; i < ROWS; i++)
			truths[i] = kind == CATALOG_PREDICATE_NOT	? IS_TRUE - arg[i]
						: kind == CATALOG_PREDICATE_AND ? Min(truths[i], arg[i])
														: Max(truths[i], arg[i]);
	}
	return truths;
}

static CatalogFilter *
compile(CatalogFilter *(*compiler)(const char *, const CatalogKeySchema *),
		const char *input)
{
	CatalogFilter *filter;

	if (schema == NULL)
		fill_table();
	fuzz_allow("22P02 42601 42703 54000");
	filter = compiler(input, schema);
	fuzz_allow("");
	return filter;
}

static void
check_sql(const char *input)
{
	CatalogFilter *filter = compile(catalog_filter_compile, input);
	Truth *truths = evaluate(catalog_filter_parse(input));

	for (int i = 0; i < ROWS; i++)
		FUZZ_REQUIRE(catalog_filter_matches(filter, rows[i].key) ==
					 (truths[i] == IS_TRUE));
	require_scan_misses_nothing(filter);
}

static void
check_hive(const char *input)
{
	require_scan_misses_nothing(compile(catalog_filter_compile_hive, input));
}

const FuzzCheck fuzz_checks[] = {check_sql, check_hive, NULL};
const char *const fuzz_setup = NULL;
