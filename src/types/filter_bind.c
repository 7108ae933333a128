/*
 * filter_bind.c
 *		Binds a tree of predicates to a table's partition keys, making tests.
 *
 * SQL's three truth values become two by carrying each NOT down to the leaves.
 * There, "negated" asks for the fields of which a predicate is false, and those
 * of which it is NULL are in neither answer.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "types/filter.h"
#include "types/filter_plan.h"

#define FAMILY(name) (1 << CATALOG_FAMILY_##name)

typedef struct Binder
{
	const CatalogKeySchema *schema;
	CatalogFilter *filter;
	StringInfoData bytes; /* scratch space for one field */
} Binder;

typedef struct LiteralRule
{
	int families; /* of the keys that it can be converted to */
	bool widest;  /* use encode_widest, where the key's codec has it */

	/* For a literal that names its type: how to check it, and that type. */
	const CatalogKeyCodec *codec;
	const char *type_name;
} LiteralRule;

static const LiteralRule literal_rules[] = {
	[CATALOG_LITERAL_BOOLEAN] = {FAMILY(BOOLEAN) | FAMILY(TEXT), false},
	[CATALOG_LITERAL_NUMBER] = {FAMILY(NUMBER) | FAMILY(TEXT), true},
	[CATALOG_LITERAL_STRING] = {~0, false},
	[CATALOG_LITERAL_DATE] = {FAMILY(DATETIME) | FAMILY(TEXT), false,
							  &catalog_date_codec, "date"},
	[CATALOG_LITERAL_TIMESTAMP] = {FAMILY(DATETIME) | FAMILY(TEXT), true,
								   &catalog_zoned_timestamp_codec, "timestamp"},
};

static CatalogTest *bind_predicate(Binder *binder, const CatalogPredicate *predicate,
								   bool negated);

static int
find_field(Binder *binder, const char *name)
{
	const CatalogKeySchema *schema = binder->schema;
	StringInfoData names;

	for (int i = 0; i < schema->count; i++)
	{
		if (catalog_same_name(schema->names[i], name))
		{
			binder->filter->field_count = Max(binder->filter->field_count, i + 1);
			return i;
		}
	}

	initStringInfo(&names);
	for (int i = 0; i < schema->count; i++)
		appendStringInfo(&names, "%s%s", i > 0 ? ", " : "", schema->names[i]);
	ereport(ERROR,
			(errcode(ERRCODE_UNDEFINED_COLUMN),
			 errmsg("partition key \"%s\" does not exist", catalog_excerpt(name)),
			 schema->count > 0 ? errhint("The partition keys are: %s.", names.data)
							   : errhint("The table has no partition keys.")));
}

static void
require_family(Binder *binder, int field, CatalogKeyFamily family, const char *usage)
{
	const CatalogKeySchema *schema = binder->schema;

	if (schema->codecs[field]->family != family)
		ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
						errmsg("partition key \"%s\" of type %s cannot be used %s",
							   schema->names[field],
							   catalog_type_to_string(schema->types[field]), usage)));
}

static void
report_bad_literal(Binder *binder, int field, const CatalogLiteral *literal)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
		 errmsg("invalid value \"%s\" in filter for partition key \"%s\" of type %s",
				catalog_excerpt(literal->text), binder->schema->names[field],
				catalog_type_to_string(binder->schema->types[field]))));
}

/* Checks a DATE or TIMESTAMP literal, and returns its canonical spelling. */
static const char *
respell_typed_literal(Binder *binder, const CatalogLiteral *literal, char *spelling)
{
	const LiteralRule *rule = &literal_rules[literal->kind];

	resetStringInfo(&binder->bytes);
	if (rule->codec->encode(NULL, literal->text, &binder->bytes) != CATALOG_FIT_EXACT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
						errmsg("invalid %s \"%s\" in filter", rule->type_name,
							   catalog_excerpt(literal->text))));
	*rule->codec->spell(binder->bytes.data, spelling) = '\0';
	return spelling;
}

/*
 * The fields that equal a literal other than NULL.  If the key's type has no
 * such value the range is empty, but still parts the lesser from the greater.
 */
static CatalogRange
bind_literal(Binder *binder, int field, const CatalogLiteral *literal)
{
	const CatalogKeyCodec *codec = binder->schema->codecs[field];
	const LiteralRule *rule = &literal_rules[literal->kind];
	CatalogFieldEncoder encode = codec->encode;
	const char *str = catalog_to_utf8(literal->text);
	char spelling[CATALOG_SPELLING_BYTES];
	CatalogRange range;
	CatalogFit fit;

	if (!(rule->families & (1 << codec->family)))
		report_bad_literal(binder, field, literal);
	if (rule->widest && codec->encode_widest)
		encode = codec->encode_widest;
	if (rule->codec &&
		(codec->family == CATALOG_FAMILY_TEXT || literal->kind == CATALOG_LITERAL_DATE))
		str = respell_typed_literal(binder, literal, spelling);

	resetStringInfo(&binder->bytes);
	fit = encode(binder->schema->types[field], str, &binder->bytes);
	if (fit == CATALOG_FIT_MALFORMED)
		report_bad_literal(binder, field, literal);

	range = catalog_prefix_range(binder->bytes.data, binder->bytes.len);
	if (fit == CATALOG_FIT_BETWEEN)
		range.high = range.low;
	return range;
}

/* The test that a field is in a set or, negated, is neither in it nor NULL. */
static CatalogTest *
test_membership(int field, CatalogRangeSet set, bool negated)
{
	CatalogRangeSet rest;

	if (!negated)
		return catalog_test_ranges(field, set);

	rest.items = palloc((set.count + 1) * sizeof(CatalogRange));
	rest.count = catalog_range_complement(set, catalog_non_null_fields, rest.items);
	pfree(set.items);
	return catalog_test_ranges(field, rest);
}

static CatalogTest *
bind_in(Binder *binder, int field, const CatalogLiteral *literals, int literal_count,
		bool negated)
{
	CatalogRange *ranges = palloc(literal_count * sizeof(CatalogRange));
	int count = 0;

	for (int i = 0; i < literal_count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		if (literals[i].kind != CATALOG_LITERAL_NULL)
			ranges[count++] = bind_literal(binder, field, &literals[i]);
	}

	/* With a NULL in the list, IN is never false. */
	if (negated && count < literal_count)
		return catalog_test_constant(false);
	if (!negated && count == 1)
	{
		CatalogRange value = ranges[0];

		pfree(ranges);
		return catalog_test_value(field, value);
	}
	return test_membership(field, catalog_range_union(ranges, count), negated);
}

static CatalogTest *
bind_inequality(Binder *binder, int field, const CatalogPredicate *predicate,
				bool negated)
{
	CatalogRange range = catalog_non_null_fields;
	CatalogRange equal;

	if (predicate->literals->kind == CATALOG_LITERAL_NULL)
		return catalog_test_constant(false);

	equal = bind_literal(binder, field, predicate->literals);
	if (predicate->kind == CATALOG_PREDICATE_LESS)
		range.high = equal.low;
	else
		range.low = equal.high;
	return test_membership(field, catalog_range_set_of(range), negated);
}

/* The text fields that start with these bytes. */
static CatalogRangeSet
texts_starting(const char *prefix, int length)
{
	return catalog_range_set_of(length > 0 ? catalog_prefix_range(prefix, length)
										   : catalog_non_null_fields);
}

static CatalogTest *
bind_like(Binder *binder, int field, const CatalogPredicate *predicate, bool negated)
{
	const CatalogLiteral *pattern = predicate->literals;
	const CatalogType *type = binder->schema->types[field];
	CatalogLike *like;
	CatalogTest *prefix;
	int length;

	require_family(binder, field, CATALOG_FAMILY_TEXT, "with LIKE");
	if (pattern->kind == CATALOG_LITERAL_NULL)
		return catalog_test_constant(false);

	like = predicate->kind == CATALOG_PREDICATE_ILIKE
			   ? catalog_like_compile_any_case(pattern->text)
			   : catalog_like_compile(pattern->text);
	like->negated = negated;
	length = like->prefix_length;

	if (type->kind == CATALOG_TYPE_CHAR)
	{
		/* As in PostgreSQL and Spark, LIKE sees the padding, which fields lack. */
		like->pad_to = type->length;
		while (length > 0 && like->pattern[length - 1] == ' ')
			length--;
	}
	else if (like->shape != CATALOG_LIKE_GENERAL)
	{
		/* A range says it all.  A constant's takes in the field's terminator. */
		length += like->shape == CATALOG_LIKE_CONSTANT;
		return test_membership(field, texts_starting(like->pattern, length), negated);
	}

	if (negated || length == 0)
		return catalog_test_like(field, like);
	prefix = catalog_test_ranges(field, texts_starting(like->pattern, length));
	return catalog_test_combine(CATALOG_TEST_ALL,
								list_make2(prefix, catalog_test_like(field, like)));
}

static CatalogTest *
bind_boolean_key(Binder *binder, int field, bool negated)
{
	CatalogLiteral literal = {CATALOG_LITERAL_BOOLEAN, negated ? "false" : "true"};

	require_family(binder, field, CATALOG_FAMILY_BOOLEAN, "as a condition");
	return catalog_test_value(field, bind_literal(binder, field, &literal));
}

/* By De Morgan's laws, which hold for three truth values as for two. */
static CatalogTestKind
combination_for(const CatalogPredicate *predicate, bool negated)
{
	return (predicate->kind == CATALOG_PREDICATE_AND) != negated ? CATALOG_TEST_ALL
																 : CATALOG_TEST_ANY;
}

/*
 * Adds to the args of an ALL or an ANY.  Engines nest one level per OR, and all
 * those levels have to end up in one list if they are to be merged in one sort.
 */
static List *
bind_args(Binder *binder, const CatalogPredicate *predicate, bool negated,
		  CatalogTestKind kind, List *tests)
{
	ListCell *cell;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (predicate->kind == CATALOG_PREDICATE_NOT)
		return bind_args(binder, linitial(predicate->args), !negated, kind, tests);
	if ((predicate->kind != CATALOG_PREDICATE_AND &&
		 predicate->kind != CATALOG_PREDICATE_OR) ||
		combination_for(predicate, negated) != kind)
		return lappend(tests, bind_predicate(binder, predicate, negated));

	foreach(cell, predicate->args)
		tests = bind_args(binder, lfirst(cell), negated, kind, tests);
	return tests;
}

static CatalogTest *
bind_predicate(Binder *binder, const CatalogPredicate *predicate, bool negated)
{
	int field = predicate->key ? find_field(binder, predicate->key) : -1;
	CatalogTestKind kind;

	switch (predicate->kind)
	{
		case CATALOG_PREDICATE_AND:
		case CATALOG_PREDICATE_OR:
			kind = combination_for(predicate, negated);
			return catalog_test_combine(
				kind, bind_args(binder, predicate, negated, kind, NIL));
		case CATALOG_PREDICATE_NOT:
			return bind_predicate(binder, linitial(predicate->args), !negated);
		case CATALOG_PREDICATE_UNKNOWN:
			return catalog_test_constant(false);
		case CATALOG_PREDICATE_IS_NULL:
			if (negated)
				return catalog_test_ranges(
					field, catalog_range_set_of(catalog_non_null_fields));
			return catalog_test_value(field, catalog_null_field);
		case CATALOG_PREDICATE_BOOLEAN_KEY:
			return bind_boolean_key(binder, field, negated);
		case CATALOG_PREDICATE_IN:
			return bind_in(binder, field, predicate->literals, predicate->literal_count,
						   negated);
		case CATALOG_PREDICATE_LESS:
		case CATALOG_PREDICATE_GREATER:
			return bind_inequality(binder, field, predicate, negated);
		case CATALOG_PREDICATE_LIKE:
		case CATALOG_PREDICATE_ILIKE:
			return bind_like(binder, field, predicate, negated);
	}
	elog(ERROR, "unrecognized predicate kind: %d", (int) predicate->kind);
}

CatalogFilter *
catalog_filter_bind(const CatalogPredicate *predicate, const CatalogKeySchema *schema)
{
	CatalogFilter *filter = palloc0(sizeof(CatalogFilter));
	Binder binder = {.schema = schema, .filter = filter};

	initStringInfo(&binder.bytes);
	filter->test = bind_predicate(&binder, predicate, false);
	pfree(binder.bytes.data);

	for (int i = 0; i < filter->field_count; i++)
		filter->layouts[i] = schema->codecs[i]->layout;
	return filter;
}

CatalogFilter *
catalog_filter_compile(const char *source, const CatalogKeySchema *schema)
{
	return catalog_filter_bind(catalog_filter_parse(source), schema);
}
