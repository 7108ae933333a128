/*
 * condition.c
 *		Turning a scan's conditions into a partition filter.
 *
 * The filter need only let through every row for which the conditions are true,
 * because the executor still tests them all.  So what is not understood can be
 * left out of an AND, though it spoils an OR; and NULL is as good as false, since
 * the planner has already carried each NOT down to the comparisons.
 *
 * The planner and the executor both start from the clauses, so a plan carries no
 * translation.  Values are filled in at the start of each scan.
 */
#include "postgres.h"

#include "access/stratnum.h"
#include "catalog/pg_operator_d.h"
#include "executor/executor.h"
#include "miscadmin.h"
#include "nodes/makefuncs.h"
#include "nodes/nodeFuncs.h"
#include "optimizer/clauses.h"
#include "optimizer/optimizer.h"
#include "utils/fmgroids.h"
#include "utils/lsyscache.h"
#include "utils/pg_locale.h"
#include "utils/ruleutils.h"
#include "utils/typcache.h"

#include "api/fdw/fdw.h"
#include "base/arrays.h"

typedef enum Test
{
	/* Of a key and a value. */
	TEST_LESS = BTLessStrategyNumber,
	TEST_LESS_EQUAL = BTLessEqualStrategyNumber,
	TEST_EQUAL = BTEqualStrategyNumber,
	TEST_GREATER_EQUAL = BTGreaterEqualStrategyNumber,
	TEST_GREATER = BTGreaterStrategyNumber,
	TEST_NOT_EQUAL,
	TEST_LIKE,

	/* Of a key. */
	TEST_IS_NULL,
	TEST_IS_NOT_NULL,

	/* Of other conditions. */
	TEST_AND,
	TEST_OR,

	TEST_UNSUPPORTED
} Test;

static const char *const test_names[] = {
	[TEST_LESS] = "<",
	[TEST_LESS_EQUAL] = "<=",
	[TEST_EQUAL] = "=",
	[TEST_GREATER_EQUAL] = ">=",
	[TEST_GREATER] = ">",
	[TEST_NOT_EQUAL] = "<>",
	[TEST_LIKE] = "LIKE",
	[TEST_IS_NULL] = "IS NULL",
	[TEST_IS_NOT_NULL] = "IS NOT NULL",
	[TEST_AND] = "AND",
	[TEST_OR] = "OR",
};

typedef enum Quantifier
{
	QUANTIFIER_NONE,
	QUANTIFIER_ANY,
	QUANTIFIER_ALL
} Quantifier;

struct CatalogCondition
{
	Test test;
	List *args;
	int key;
	Node *value; /* with a quantifier, an array of values */
	Oid type;	 /* of a value, as the operator takes it */
	Quantifier quantifier;
	ExprState *state;
};

typedef struct Search
{
	const CatalogForeignTable *foreign;
	PlannerInfo *root; /* NULL in the executor */
	Index relid;
} Search;

/* Where values come from: the executor or, failing that, the planner's guesses. */
typedef struct Evaluation
{
	const CatalogKeySchema *schema;
	ExprContext *econtext;
	PlannerInfo *root;
	bool incomplete; /* the planner could not guess one */
} Evaluation;

static CatalogCondition *analyze_clause(const Search *search, Node *clause);

static CatalogCondition *
make_condition(CatalogCondition template)
{
	CatalogCondition *condition = palloc(sizeof(CatalogCondition));

	*condition = template;
	return condition;
}

/* The key that an expression is, or -1.  Sets *type to the type it is compared in. */
static int
match_key(const Search *search, Node *node, Oid *type)
{
	*type = InvalidOid;
	while (IsA(node, RelabelType))
		node = (Node *) ((RelabelType *) node)->arg;

	/* The parser adds this cast, which loses nothing, to compare with a fraction. */
	if (IsA(node, FuncExpr))
	{
		FuncExpr *cast = (FuncExpr *) node;

		if (cast->funcid != F_NUMERIC_INT2 && cast->funcid != F_NUMERIC_INT4 &&
			cast->funcid != F_NUMERIC_INT8)
			return -1;
		node = linitial(cast->args);
		*type = NUMERICOID;
	}

	if (!IsA(node, Var) || (Index) ((Var *) node)->varno != search->relid ||
		((Var *) node)->varlevelsup != 0)
		return -1;
	if (!OidIsValid(*type))
		*type = ((Var *) node)->vartype;
	return catalog_fdw_key_of_column(search->foreign, ((Var *) node)->varattno);
}

/* Is the expression the same for all the rows of one scan? */
static bool
is_value(const Search *search, Node *node)
{
	if (search->root
			? bms_is_member((int) search->relid, pull_varnos(search->root, node))
			: contain_var_clause(node))
		return false;
	return !contain_volatile_functions(node) && !contain_subplans(node);
}

/* What an operator means in the type's default order, whatever its name. */
static Test
operator_test(Oid opno, Oid type)
{
	Oid family = lookup_type_cache(type, TYPECACHE_BTREE_OPFAMILY)->btree_opf;
	int strategy = get_op_opfamily_strategy(opno, family);

	if (strategy != InvalidStrategy)
		return (Test) strategy;
	if (get_op_opfamily_strategy(get_negator(opno), family) == BTEqualStrategyNumber)
		return TEST_NOT_EQUAL;
	if (opno == OID_TEXT_LIKE_OP)
		return TEST_LIKE;
	return TEST_UNSUPPORTED;
}

/* Keys compare by bytes.  Most collations agree on equality, but few on order. */
static bool
collation_agrees(Test test, Oid collation)
{
	if (!OidIsValid(collation))
		return true;
	if (test == TEST_EQUAL || test == TEST_NOT_EQUAL || test == TEST_LIKE)
		return get_collation_isdeterministic(collation);
	return catalog_collation_is_c(collation);
}

/* "key operator value", with the key on the left. */
static CatalogCondition *
analyze_comparison(const Search *search, Oid opno, Oid collation, Node *left,
				   Node *right)
{
	CatalogCondition result = {.value = right};
	Oid key_type;

	result.key = match_key(search, left, &key_type);
	if (result.key < 0 || !OidIsValid(opno) || !is_value(search, right))
		return NULL;
	result.test = operator_test(opno, key_type);
	if (result.test == TEST_UNSUPPORTED ||
		(type_is_collatable(key_type) && !OidIsValid(collation)) ||
		!collation_agrees(result.test, collation))
		return NULL;
	op_input_types(opno, &key_type, &result.type);
	return make_condition(result);
}

static CatalogCondition *
analyze_operator(const Search *search, const OpExpr *clause)
{
	CatalogCondition *result;

	if (list_length(clause->args) != 2)
		return NULL;
	result = analyze_comparison(search, clause->opno, clause->inputcollid,
								linitial(clause->args), lsecond(clause->args));
	if (result != NULL)
		return result;
	return analyze_comparison(search, get_commutator(clause->opno), clause->inputcollid,
							  lsecond(clause->args), linitial(clause->args));
}

static CatalogCondition *
analyze_array_operator(const Search *search, const ScalarArrayOpExpr *clause)
{
	CatalogCondition *result =
		analyze_comparison(search, clause->opno, clause->inputcollid,
						   linitial(clause->args), lsecond(clause->args));

	if (result != NULL)
		result->quantifier = clause->useOr ? QUANTIFIER_ANY : QUANTIFIER_ALL;
	return result;
}

static CatalogCondition *
analyze_boolean(const Search *search, Node *arg, bool value)
{
	return analyze_comparison(search, BooleanEqualOperator, InvalidOid, arg,
							  makeBoolConst(value, false));
}

static CatalogCondition *
analyze_boolean_test(const Search *search, const BooleanTest *clause)
{
	if (clause->booltesttype != IS_TRUE && clause->booltesttype != IS_FALSE)
		return NULL;
	return analyze_boolean(search, (Node *) clause->arg,
						   clause->booltesttype == IS_TRUE);
}

static CatalogCondition *
analyze_null_test(const Search *search, const NullTest *clause)
{
	Test test = clause->nulltesttype == IS_NULL ? TEST_IS_NULL : TEST_IS_NOT_NULL;
	Oid type;
	int key = match_key(search, (Node *) clause->arg, &type);

	/* An interval that is too long for PostgreSQL is NULL only in its column. */
	if (key < 0 || (type == INTERVALOID && test == TEST_IS_NULL))
		return NULL;
	return make_condition((CatalogCondition){.test = test, .key = key});
}

static CatalogCondition *
analyze_list(const Search *search, Test test, List *clauses)
{
	List *args = NIL;
	ListCell *cell;

	foreach(cell, clauses)
	{
		CatalogCondition *arg = analyze_clause(search, lfirst(cell));

		if (arg != NULL)
			args = lappend(args, arg);
		else if (test == TEST_OR)
			return NULL;
	}
	if (list_length(args) <= 1)
		return args != NIL ? linitial(args) : NULL;
	return make_condition((CatalogCondition){.test = test, .args = args});
}

/* NULL if the clause says nothing of the keys that a filter could. */
static CatalogCondition *
analyze_clause(const Search *search, Node *clause)
{
	check_stack_depth();
	switch (nodeTag(clause))
	{
		case T_RestrictInfo:
			return analyze_clause(search, (Node *) ((RestrictInfo *) clause)->clause);
		case T_OpExpr:
			return analyze_operator(search, (OpExpr *) clause);
		case T_ScalarArrayOpExpr:
			return analyze_array_operator(search, (ScalarArrayOpExpr *) clause);
		case T_NullTest:
			return analyze_null_test(search, (NullTest *) clause);
		case T_BooleanTest:
			return analyze_boolean_test(search, (BooleanTest *) clause);
		case T_Var:
			return analyze_boolean(search, clause, true);
		case T_BoolExpr:
			if (is_notclause(clause))
				return analyze_boolean(search, (Node *) get_notclausearg(clause),
									   false);
			return analyze_list(search, is_andclause(clause) ? TEST_AND : TEST_OR,
								((BoolExpr *) clause)->args);
		default:
			return NULL;
	}
}

/* What a scan's clauses say of its keys, or NULL.  The executor passes no root. */
CatalogCondition *
catalog_condition_find(const CatalogForeignTable *foreign, PlannerInfo *root,
					   Index relid, List *clauses)
{
	return analyze_list(&(Search){foreign, root, relid}, TEST_AND, clauses);
}

/* If not, a scan has to look at every value that the first key has. */
bool
catalog_condition_limits_first_key(const CatalogCondition *condition)
{
	bool is_and = condition->test == TEST_AND;
	ListCell *cell;

	check_stack_depth();
	if (condition->args == NIL)
		return condition->key == 0;
	foreach(cell, condition->args)
	{
		if (catalog_condition_limits_first_key(lfirst(cell)) == is_and)
			return is_and;
	}
	return !is_and;
}

/* Naming such a parameter takes the plan's ancestors, which EXPLAIN keeps from us. */
static bool
uses_plan_parameter(Node *node, void *context)
{
	if (node == NULL)
		return false;
	if (IsA(node, Param))
		return ((Param *) node)->paramkind == PARAM_EXEC;
	return expression_tree_walker(node, uses_plan_parameter, context);
}

/* For EXPLAIN.  A value that another part of the plan supplies is shown as "?". */
char *
catalog_condition_describe(const CatalogCondition *condition,
						   const CatalogKeySchema *schema)
{
	static const char *const quantifiers[] = {
		[QUANTIFIER_ANY] = "ANY", [QUANTIFIER_ALL] = "ALL"};
	const char *test = test_names[condition->test];
	StringInfoData buf;
	ListCell *cell;

	check_stack_depth();
	initStringInfo(&buf);
	foreach(cell, condition->args)
	{
		const CatalogCondition *arg = lfirst(cell);

		if (buf.len > 0)
			appendStringInfo(&buf, " %s ", test);
		appendStringInfo(&buf, arg->args != NIL ? "(%s)" : "%s",
						 catalog_condition_describe(arg, schema));
	}
	if (condition->args == NIL)
		appendStringInfo(&buf, "%s %s", quote_identifier(schema->names[condition->key]),
						 test);
	if (condition->value != NULL)
	{
		const char *value =
			uses_plan_parameter(condition->value, NULL)
				? "?"
				: deparse_expression(condition->value, NIL, false, false);

		if (condition->quantifier == QUANTIFIER_NONE)
			appendStringInfo(&buf, " %s", value);
		else
			appendStringInfo(&buf, " %s (%s)", quantifiers[condition->quantifier],
							 value);
	}
	return buf.data;
}

/* Readies the values for catalog_condition_evaluate(). */
void
catalog_condition_prepare(CatalogCondition *condition, PlanState *parent)
{
	ListCell *cell;

	check_stack_depth();
	condition->state = ExecInitExpr((Expr *) condition->value, parent);
	foreach(cell, condition->args)
		catalog_condition_prepare(lfirst(cell), parent);
}

static CatalogPredicate *
constant(bool value)
{
	return catalog_predicate_of_args(
		value ? CATALOG_PREDICATE_AND : CATALOG_PREDICATE_OR, NIL);
}

/* The keys that are less than an edge, or those that are greater. */
static CatalogPredicate *
outside(const char *key, CatalogPredicateKind side, CatalogEdge edge)
{
	if (edge.beyond != 0)
		return constant((edge.beyond > 0) == (side == CATALOG_PREDICATE_LESS));
	return catalog_predicate_of_key(side, key, &edge.literal);
}

static CatalogPredicate *
compare_with_bounds(const char *key, Test test, CatalogBounds bounds)
{
	CatalogPredicate *less = outside(key, CATALOG_PREDICATE_LESS, bounds.low);
	CatalogPredicate *greater = outside(key, CATALOG_PREDICATE_GREATER, bounds.high);
	CatalogPredicate *either =
		catalog_predicate_of_args(CATALOG_PREDICATE_OR, list_make2(less, greater));

	switch (test)
	{
		case TEST_LESS:
			return bounds.exact ? less : catalog_predicate_not(greater);
		case TEST_LESS_EQUAL:
			return catalog_predicate_not(greater);
		case TEST_GREATER:
			return bounds.exact ? greater : catalog_predicate_not(less);
		case TEST_GREATER_EQUAL:
			return catalog_predicate_not(less);
		case TEST_NOT_EQUAL:
			return bounds.exact ? either : constant(true);
		default:
			/* A filter has shortcuts for lists of single values. */
			if (bounds.low.beyond == 0 &&
				bounds.low.literal.text == bounds.high.literal.text)
				return catalog_predicate_of_key(CATALOG_PREDICATE_IN, key,
												&bounds.low.literal);
			return catalog_predicate_not(either);
	}
}

/* Only a pattern's fixed start makes a range, and that part cannot be malformed. */
static CatalogPredicate *
starts_like(const char *key, char *pattern)
{
	pattern[strcspn(pattern, "%_\\")] = '\0';
	if (!catalog_fdw_orders_as_utf8(pattern))
		return constant(true);
	return catalog_predicate_of_key(
		CATALOG_PREDICATE_LIKE, key,
		&(CatalogLiteral){CATALOG_LITERAL_STRING, psprintf("%s%%", pattern)});
}

static CatalogPredicate *
compare_with_value(const Evaluation *evaluation, const CatalogCondition *condition,
				   Datum value, bool isnull)
{
	const char *key = evaluation->schema->names[condition->key];

	if (isnull)
		return constant(false);
	if (condition->test == TEST_LIKE)
		return starts_like(key, TextDatumGetCString(value));
	return compare_with_bounds(
		key, condition->test,
		catalog_fdw_bounds(evaluation->schema->codecs[condition->key], value,
						   condition->type));
}

static CatalogPredicate *
compare_with_array(const Evaluation *evaluation, const CatalogCondition *condition,
				   ArrayType *array)
{
	List *args = NIL;
	Datum *values;
	bool *nulls;
	int count = catalog_array_elements(array, &values, &nulls);

	for (int i = 0; i < count; i++)
	{
		CHECK_FOR_INTERRUPTS();
		args = lappend(args,
					   compare_with_value(evaluation, condition, values[i], nulls[i]));
	}
	return catalog_predicate_of_args(condition->quantifier == QUANTIFIER_ANY
										 ? CATALOG_PREDICATE_OR
										 : CATALOG_PREDICATE_AND,
									 args);
}

static CatalogPredicate *
evaluate_comparison(Evaluation *evaluation, const CatalogCondition *condition)
{
	Datum value;
	bool isnull;

	if (evaluation->econtext != NULL)
		value = ExecEvalExpr(condition->state, evaluation->econtext, &isnull);
	else
	{
		Node *guess = estimate_expression_value(evaluation->root, condition->value);

		if (!IsA(guess, Const))
		{
			evaluation->incomplete = true;
			return constant(true);
		}
		value = ((Const *) guess)->constvalue;
		isnull = ((Const *) guess)->constisnull;
	}

	if (condition->quantifier == QUANTIFIER_NONE || isnull)
		return compare_with_value(evaluation, condition, value, isnull);
	return compare_with_array(evaluation, condition, DatumGetArrayTypeP(value));
}

static CatalogPredicate *
evaluate(Evaluation *evaluation, const CatalogCondition *condition)
{
	CatalogPredicate *is_null;
	List *args = NIL;
	ListCell *cell;

	check_stack_depth();
	switch (condition->test)
	{
		case TEST_AND:
		case TEST_OR:
			foreach(cell, condition->args)
				args = lappend(args, evaluate(evaluation, lfirst(cell)));
			return catalog_predicate_of_args(condition->test == TEST_AND
												 ? CATALOG_PREDICATE_AND
												 : CATALOG_PREDICATE_OR,
											 args);
		case TEST_IS_NULL:
		case TEST_IS_NOT_NULL:
			is_null = catalog_predicate_of_key(
				CATALOG_PREDICATE_IS_NULL, evaluation->schema->names[condition->key],
				NULL);
			return condition->test == TEST_IS_NULL ? is_null
												   : catalog_predicate_not(is_null);
		default:
			return evaluate_comparison(evaluation, condition);
	}
}

/* The filter for the values that the condition's expressions have now. */
CatalogFilter *
catalog_condition_evaluate(const CatalogCondition *condition,
						   const CatalogKeySchema *schema, ExprContext *econtext)
{
	Evaluation evaluation = {.schema = schema, .econtext = econtext};

	return catalog_filter_bind(evaluate(&evaluation, condition), schema);
}

/* The filter for the values that the planner expects, or NULL if it cannot tell. */
CatalogFilter *
catalog_condition_estimate(const CatalogCondition *condition,
						   const CatalogKeySchema *schema, PlannerInfo *root)
{
	Evaluation evaluation = {.schema = schema, .root = root};
	CatalogPredicate *predicate = evaluate(&evaluation, condition);

	return evaluation.incomplete ? NULL : catalog_filter_bind(predicate, schema);
}
