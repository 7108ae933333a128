/*
 * iceberg_expression.c
 *		Iceberg's JSON expressions, as filters.
 *
 * The filter only rules files out, so it may be true of more rows than the
 * expression is: what we cannot judge, such as a function's result, becomes TRUE.
 * That would be wrong under a NOT, so each is carried down to the leaves.  There,
 * unlike in SQL, a null passes the negation of any test that it fails.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "formats/iceberg_expression.h"
#include "formats/iceberg_value.h"

#define refuse(...)                                                                    \
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg(__VA_ARGS__)))

typedef enum Operands
{
	NO_VALUE,
	NOT_A_NUMBER,
	ONE_VALUE,
	MANY_VALUES
} Operands;

typedef struct Operator
{
	const char *name;
	CatalogPredicateKind kind;
	Operands operands;
	const char *opposite; /* the name of its negation, if it has one */
	bool or_equal;		  /* it holds of the values for which "kind" does not */
} Operator;

static const Operator operators[] = {
	{"eq", CATALOG_PREDICATE_IN, ONE_VALUE, "not-eq"},
	{"in", CATALOG_PREDICATE_IN, MANY_VALUES, "not-in"},
	{"lt", CATALOG_PREDICATE_LESS, ONE_VALUE},
	{"gt", CATALOG_PREDICATE_GREATER, ONE_VALUE},
	{"lt-eq", CATALOG_PREDICATE_GREATER, ONE_VALUE, NULL, true},
	{"gt-eq", CATALOG_PREDICATE_LESS, ONE_VALUE, NULL, true},
	{"starts-with", CATALOG_PREDICATE_LIKE, ONE_VALUE, "not-starts-with"},
	{"is-null", CATALOG_PREDICATE_IS_NULL, NO_VALUE, "not-null"},
	{"is-nan", CATALOG_PREDICATE_IN, NOT_A_NUMBER, "not-nan"},
};

static const CatalogLiteral not_a_number = {CATALOG_LITERAL_STRING, "NaN"};

static const CatalogIcebergField *
find_field(CatalogIcebergScope scope, const char *name)
{
	const CatalogIcebergField *found = NULL;
	ListCell *cell;

	foreach(cell, scope.schema->fields)
	{
		const CatalogIcebergField *field = lfirst(cell);

		if (scope.any_case ? !catalog_same_name(field->name, name)
						   : strcmp(field->name, name) != 0)
			continue;
		if (found != NULL)
			refuse("Cannot build lower case index: %s and %s collide", found->name,
				   field->name);
		found = field;
	}
	return found;
}

const CatalogIcebergField *
catalog_iceberg_resolve(CatalogIcebergScope scope, const char *name)
{
	const CatalogIcebergField *field = find_field(scope, name);

	for (const char *dot = name; field == NULL && (dot = strchr(dot, '.')); dot++)
	{
		CHECK_FOR_INTERRUPTS();
		field = find_field(scope, pnstrdup(name, dot - name));
		if (field == NULL)
			break;
		if (field->type->kind != CATALOG_TYPE_ARRAY &&
			field->type->kind != CATALOG_TYPE_MAP)
			field = NULL;
	}
	if (field == NULL)
		refuse("Cannot find field '%s' in struct", catalog_excerpt(name));
	return field;
}

static CatalogDoc *
member(CatalogDoc *expression, const char *key)
{
	CatalogDoc *found = catalog_doc_get(expression, key);

	if (found == NULL)
		refuse("\"%s\" is missing from an expression", key);
	return found;
}

static bool
is_a(CatalogDoc *operand, const char *type)
{
	return operand->kind == CATALOG_DOC_OBJECT &&
		   catalog_same_name(catalog_doc_text(operand, "type", true), type);
}

static bool
is_literal(CatalogDoc *operand)
{
	return operand->kind != CATALOG_DOC_OBJECT || is_a(operand, "literal");
}

/* NULL if the term is anything but a column that files have metrics for. */
static const CatalogIcebergField *
read_term(CatalogIcebergScope scope, CatalogDoc *term)
{
	const CatalogIcebergField *field;
	char *name;

	check_stack_depth();
	if (is_a(term, "transform"))
	{
		field = read_term(scope, member(term, "term"));
		return catalog_same_name(catalog_doc_text(term, "transform", true), "identity")
				   ? field
				   : NULL;
	}
	if (is_a(term, "apply"))
		return NULL;
	if (term->kind != CATALOG_DOC_STRING && !is_a(term, "reference"))
		refuse("Cannot parse term: %s", catalog_excerpt(catalog_doc_to_string(term)));

	if (term->kind == CATALOG_DOC_STRING)
		name = catalog_doc_string(term);
	else if (catalog_doc_get(term, "id") == NULL)
		name = catalog_doc_text(term, catalog_doc_get(term, "term") ? "term" : "name",
								true);
	else if ((field =
				  catalog_iceberg_field(scope.schema, catalog_doc_long(term, "id"))))
		return field;
	else
		refuse("Cannot find field with id %lld",
			   (long long) catalog_doc_long(term, "id"));

	field = catalog_iceberg_resolve(scope, name);
	return catalog_same_name(field->name, name) ? field : NULL;
}

/* A date or a time may be given as its count of days or of microseconds. */
static const char *
spell_ordinal(const CatalogType *type, int64 ordinal)
{
	CatalogJson *json = catalog_json_start();

	catalog_iceberg_put_value(json, "", type,
							  (CatalogIcebergValue){.ordinal = ordinal});
	return catalog_json_scalar_text(catalog_json_get(catalog_json_finish(json), ""));
}

/* Returns false if a filter has no literal that is sure to mean the same. */
static bool
read_literal(const CatalogType *type, CatalogDoc *value, CatalogLiteral *literal)
{
	int64 ticks = catalog_iceberg_ticks_per_second(type);
	int64 ordinal;

	if (is_a(value, "literal"))
		value = member(value, "value");
	if (value->kind == CATALOG_DOC_NULL || value->kind >= CATALOG_DOC_ARRAY)
		refuse("Cannot parse literal: %s",
			   catalog_excerpt(catalog_doc_to_string(value)));

	*literal = (CatalogLiteral){CATALOG_LITERAL_STRING, catalog_doc_to_string(value)};
	if (value->kind == CATALOG_DOC_STRING)
		literal->text = catalog_doc_string(value);
	else if (value->kind == CATALOG_DOC_BOOL)
		literal->kind = CATALOG_LITERAL_BOOLEAN;
	else if (ticks == CATALOG_NANOS_PER_SECOND)
		return false; /* clients disagree on the unit */
	else if ((ticks > 0 || type->kind == CATALOG_TYPE_DATE) &&
			 catalog_doc_integer(value, &ordinal))
		literal->text = spell_ordinal(type, ordinal);
	else if (type->kind != CATALOG_TYPE_FLOAT) /* which rounds it, as a string is */
		literal->kind = CATALOG_LITERAL_NUMBER;
	return type->kind != CATALOG_TYPE_BINARY && type->kind != CATALOG_TYPE_FIXED;
}

static const char *
prefix_pattern(const char *prefix)
{
	StringInfoData pattern;

	initStringInfo(&pattern);
	for (; *prefix != '\0'; prefix++)
	{
		if (strchr("%_\\", *prefix) != NULL)
			appendStringInfoChar(&pattern, '\\');
		appendStringInfoChar(&pattern, *prefix);
	}
	appendStringInfoChar(&pattern, '%');
	return pattern.data;
}

static CatalogPredicate *
constant(bool truth)
{
	return catalog_predicate_of_args(
		truth ? CATALOG_PREDICATE_AND : CATALOG_PREDICATE_OR, NIL);
}

/* A predicate of any form, old or new, with its column on the left. */
typedef struct Test
{
	CatalogPredicateKind kind;
	CatalogDoc *term; /* NULL unless it compares something with literals */
	List *values;
} Test;

static Test
read_test(const Operator *op, CatalogDoc *expression)
{
	Test test = {op->kind, catalog_doc_get(expression, "term")};

	if (op->operands == ONE_VALUE && test.term == NULL)
	{
		CatalogDoc *left = member(expression, "left");
		CatalogDoc *right = member(expression, "right");

		if (is_literal(right) && !is_literal(left))
			return (Test){op->kind, left, list_make1(right)};
		if (is_literal(right) || !is_literal(left) ||
			op->kind == CATALOG_PREDICATE_LIKE)
			return test;
		if (op->kind != CATALOG_PREDICATE_IN)
			test.kind = op->kind == CATALOG_PREDICATE_LESS ? CATALOG_PREDICATE_GREATER
														   : CATALOG_PREDICATE_LESS;
		return (Test){test.kind, right, list_make1(left)};
	}

	if (test.term == NULL && !is_literal(member(expression, "child")))
		test.term = member(expression, "child");
	if (op->operands == ONE_VALUE)
		test.values = list_make1(member(expression, "value"));
	else if (op->operands == MANY_VALUES)
	{
		CatalogDoc *values = member(expression, "values");

		if (is_a(values, "literals"))
			values = member(values, "values");
		if (values->kind != CATALOG_DOC_ARRAY)
			refuse("\"values\" must be an array");
		test.values = catalog_doc_parts(values);
	}
	return test;
}

static CatalogPredicate *
read_leaf(CatalogIcebergScope scope, const Operator *op, CatalogDoc *expression,
		  bool negated)
{
	Test test = read_test(op, expression);
	const CatalogIcebergField *field = test.term ? read_term(scope, test.term) : NULL;
	CatalogPredicate *leaf;
	List *choices;

	if (field == NULL)
		return constant(true);
	leaf = catalog_predicate_of_key(
		test.kind, field->name, op->operands == NOT_A_NUMBER ? &not_a_number : NULL);
	if (op->operands >= ONE_VALUE)
	{
		leaf->literal_count = list_length(test.values);
		leaf->literals = palloc(leaf->literal_count * sizeof(CatalogLiteral));
	}
	for (int i = 0; i < list_length(test.values); i++)
	{
		if (!read_literal(field->type, list_nth(test.values, i), &leaf->literals[i]))
			return constant(true);
		if (test.kind == CATALOG_PREDICATE_LIKE)
			leaf->literals[i].text = prefix_pattern(leaf->literals[i].text);
	}

	if (negated != op->or_equal)
		leaf = catalog_predicate_not(leaf);
	if (!negated || op->operands == NO_VALUE)
		return leaf;

	choices = list_make2(
		leaf, catalog_predicate_of_key(CATALOG_PREDICATE_IS_NULL, field->name, NULL));
	if (op->opposite == NULL && catalog_iceberg_is_real(field->type))
		choices =
			lappend(choices, catalog_predicate_of_key(CATALOG_PREDICATE_IN, field->name,
													  &not_a_number));
	return catalog_predicate_of_args(CATALOG_PREDICATE_OR, choices);
}

static CatalogPredicate *
read_predicate(CatalogIcebergScope scope, CatalogDoc *expression, bool negated)
{
	char *type;

	check_stack_depth();
	if (is_a(expression, "literal"))
		expression = member(expression, "value");
	type = expression->kind == CATALOG_DOC_BOOL
			   ? catalog_doc_to_string(expression)
			   : catalog_fold(catalog_doc_text(expression, "type", true));

	if (strcmp(type, "true") == 0 || strcmp(type, "false") == 0)
		return constant((*type == 't') != negated);
	if (strcmp(type, "not") == 0)
		return read_predicate(scope, member(expression, "child"), !negated);
	if (strcmp(type, "and") == 0 || strcmp(type, "or") == 0)
	{
		CatalogPredicate *left =
			read_predicate(scope, member(expression, "left"), negated);

		return catalog_predicate_of_args(
			(*type == 'a') != negated ? CATALOG_PREDICATE_AND : CATALOG_PREDICATE_OR,
			list_make2(left,
					   read_predicate(scope, member(expression, "right"), negated)));
	}

	for (const Operator *op = operators; op < operators + lengthof(operators); op++)
	{
		bool is_opposite = catalog_same_text(op->opposite, type);

		if (is_opposite || strcmp(op->name, type) == 0)
			return read_leaf(scope, op, expression, negated != is_opposite);
	}
	refuse("Invalid operation type: %s", catalog_excerpt(type));
}

CatalogPredicate *
catalog_iceberg_expression(CatalogIcebergScope scope, CatalogDoc *expression)
{
	return read_predicate(scope, expression, false);
}
