/*
 * filter_hive.c
 *		Gives a filter in the Hive Metastore's dialect its meaning in SQL's.
 *
 * Hive's patterns look like regular expressions.  And Hive knows no NULL: to it,
 * the default partition is one whose value is a certain string.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "types/filter.h"
#include "types/filter_like.h"
#include "types/partition_name.h"

#define ANY_CASE_PREFIX "(?i)"

/* The wildcards are ".*" and ".", and nothing escapes them. */
void
catalog_translate_hive_pattern(CatalogPredicate *like)
{
	const char *p = like->literals->text;
	StringInfoData pattern;

	if (strncmp(p, ANY_CASE_PREFIX, strlen(ANY_CASE_PREFIX)) == 0)
	{
		like->kind = CATALOG_PREDICATE_ILIKE;
		p += strlen(ANY_CASE_PREFIX);
	}

	initStringInfo(&pattern);
	for (; *p != '\0'; p++)
	{
		if (*p == '%' || *p == '_' || *p == '\\')
			appendStringInfoChar(&pattern, '\\');
		if (*p != '.')
			appendStringInfoChar(&pattern, *p);
		else if (p[1] != '*')
			appendStringInfoChar(&pattern, '_');
		else
		{
			appendStringInfoChar(&pattern, '%');
			p++;
		}
	}
	like->literals->text = pattern.data;
}

/* Is a test of a string key true of the default partition's marker? */
static bool
holds_for_marker(const CatalogPredicate *test)
{
	const char *marker = CATALOG_DEFAULT_PARTITION;
	const char *text = test->literals->text;

	switch (test->kind)
	{
		case CATALOG_PREDICATE_LESS:
			return strcmp(marker, text) < 0;
		case CATALOG_PREDICATE_GREATER:
			return strcmp(marker, text) > 0;
		case CATALOG_PREDICATE_LIKE:
			return catalog_like_accepts(catalog_like_compile(text), marker,
										(int) strlen(marker));
		case CATALOG_PREDICATE_ILIKE:
			return catalog_like_accepts(catalog_like_compile_any_case(text), marker,
										(int) strlen(marker));
		default:
			return false;
	}
}

/* Takes the marker out of an IN list, and returns whether it was there. */
static bool
remove_marker(CatalogPredicate *in)
{
	int given = in->literal_count;

	in->literal_count = 0;
	for (int i = 0; i < given; i++)
	{
		if (!catalog_same_text(in->literals[i].text, CATALOG_DEFAULT_PARTITION))
			in->literals[in->literal_count++] = in->literals[i];
	}
	return in->literal_count < given;
}

/* Hive reads a date from the start of a string, and ignores a time after it. */
static void
remove_times(CatalogPredicate *test)
{
	for (int i = 0; i < test->literal_count; i++)
	{
		CatalogLiteral *literal = &test->literals[i];

		if (literal->kind == CATALOG_LITERAL_STRING)
			literal->text = pnstrdup(literal->text, strcspn(literal->text, " "));
	}
}

/* "negated" says whether the filter wants the keys of which the test is false. */
static CatalogPredicate *
translate_test(CatalogPredicate *test, const CatalogKeyCodec *codec, bool negated)
{
	CatalogPredicate *is_null;
	bool holds = false;

	if (test->kind == CATALOG_PREDICATE_LIKE)
		catalog_translate_hive_pattern(test);
	if (codec == &catalog_date_codec)
		remove_times(test);

	if (test->kind == CATALOG_PREDICATE_IN)
		holds = remove_marker(test);
	else if (codec->family == CATALOG_FAMILY_TEXT)
		holds = holds_for_marker(test);

	/* Left alone, a test passes over the default partition, negated or not. */
	if (holds == negated || (negated && codec->family != CATALOG_FAMILY_TEXT))
		return test;

	is_null = catalog_predicate_of_key(CATALOG_PREDICATE_IS_NULL, test->key, NULL);
	if (holds)
		return catalog_predicate_of_args(CATALOG_PREDICATE_OR,
										 list_make2(test, is_null));
	return catalog_predicate_of_args(CATALOG_PREDICATE_AND,
									 list_make2(test, catalog_predicate_not(is_null)));
}

static CatalogPredicate *
translate(CatalogPredicate *predicate, const CatalogKeySchema *schema, bool negated)
{
	ListCell *cell;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	foreach(cell, predicate->args)
		lfirst(cell) = translate(lfirst(cell), schema,
								 negated != (predicate->kind == CATALOG_PREDICATE_NOT));

	if (predicate->literal_count == 0 ||
		(predicate->literal_count == 1 && predicate->literals->text == NULL))
		return predicate;
	for (int i = 0; i < schema->count; i++)
	{
		if (catalog_same_name(schema->names[i], predicate->key))
			return translate_test(predicate, schema->codecs[i], negated);
	}
	return predicate;
}

CatalogFilter *
catalog_filter_compile_hive(const char *source, const CatalogKeySchema *schema)
{
	return catalog_filter_bind(
		translate(catalog_filter_parse_hive(source), schema, false), schema);
}
