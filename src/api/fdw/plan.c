/*
 * plan.c
 *		Planning a scan: its size, its cost, and the joins that can drive it.
 */
#include "postgres.h"

#include "access/sysattr.h"
#include "access/table.h"
#include "access/xact.h"
#include "optimizer/cost.h"
#include "optimizer/optimizer.h"
#include "optimizer/pathnode.h"
#include "optimizer/paths.h"
#include "optimizer/planmain.h"
#include "optimizer/restrictinfo.h"
#include "utils/snapmgr.h"

#include "api/fdw/fdw.h"
#include "model/partition_scan.h"

/* Binding a filter, opening the index and descending it. */
#define SCAN_STARTUP_COST (200 * cpu_operator_cost)

/* Fetching a partition and making a row of it. */
#define PARTITION_COST (2 * cpu_tuple_cost)

/* Passing over an index entry; most are skipped without being looked at. */
#define ENTRY_COST (cpu_operator_cost / 10)

/* A relation's fdw_private. */
typedef struct RelationInfo
{
	CatalogForeignTable *foreign;
	double fetched; /* partitions that pass the filter, before any join's clauses */
} RelationInfo;

static CatalogCondition *
find_condition(PlannerInfo *root, RelOptInfo *rel, List *clauses)
{
	RelationInfo *info = rel->fdw_private;

	return catalog_condition_find(info->foreign, root, rel->relid, clauses);
}

/* The clauses that contribute to a filter.  The others go to *rest, if given. */
static List *
filtering_clauses(PlannerInfo *root, RelOptInfo *rel, List *clauses, List **rest)
{
	List *result = NIL;
	ListCell *cell;

	foreach(cell, clauses)
	{
		if (find_condition(root, rel, list_make1(lfirst(cell))) != NULL)
			result = lappend(result, lfirst(cell));
		else if (rest != NULL)
			*rest = lappend(*rest, lfirst(cell));
	}
	return result;
}

static Selectivity
selectivity(PlannerInfo *root, RelOptInfo *rel, List *clauses)
{
	return clauselist_selectivity(root, clauses, (int) rel->relid, JOIN_INNER, NULL);
}

/*
 * Nothing analyzes a foreign table by itself, so statistics are usually missing.
 * A short look at the index does better, just where it matters: for few rows.
 */
static void
estimate_size(PlannerInfo *root, RelOptInfo *rel, Oid relid)
{
	RelationInfo *info = palloc0(sizeof(RelationInfo));
	Relation relation = table_open(relid, NoLock);
	List *rest = NIL;
	List *filtering;
	CatalogFilter *filter = NULL;
	int64 counted = 0;

	/*
	 * The snapshot that is active now can be an enclosing statement's, and lack a
	 * table which that has created.  In parallel mode nothing can have been.
	 */
	PushActiveSnapshot(catalog_snapshot(IsInParallelMode() ? CATALOG_SEE_STATEMENT
														   : CATALOG_SEE_CURRENT));
	info->foreign = catalog_fdw_open(relation, rel->userid, CMD_SELECT);
	table_close(relation, NoLock);
	rel->fdw_private = info;
	rel->tuples = catalog_partitions_estimate(info->foreign->table);

	filtering = filtering_clauses(root, rel, rel->baserestrictinfo, &rest);
	if (filtering != NIL)
		filter = catalog_condition_estimate(find_condition(root, rel, filtering),
											info->foreign->schema, root);
	if (filter == NULL ||
		!catalog_partitions_probe(info->foreign->table, filter, &counted))
		info->fetched = rel->tuples * selectivity(root, rel, filtering);
	PopActiveSnapshot();

	info->fetched = Max(info->fetched, (double) counted);
	rel->tuples = Max(rel->tuples, info->fetched);
	rel->rows = clamp_row_est(info->fetched * selectivity(root, rel, rest));
}

/* Adds the path that takes parameters from these relations, if any. */
static void
add_scan_path(PlannerInfo *root, RelOptInfo *rel, Relids outer)
{
	RelationInfo *info = rel->fdw_private;
	ParamPathInfo *params = get_baserel_parampathinfo(root, rel, outer);
	List *joining = params ? params->ppi_clauses : NIL;
	List *clauses = list_concat_copy(rel->baserestrictinfo, joining);
	CatalogCondition *condition = find_condition(root, rel, clauses);
	double fetched = clamp_row_est(
		info->fetched *
		selectivity(root, rel, filtering_clauses(root, rel, joining, NULL)));
	double rows = params ? Min(params->ppi_rows, fetched) : rel->rows;
	QualCost quals;
	Cost startup;
	Cost total;

	cost_qual_eval(&quals, clauses, root);
	startup = SCAN_STARTUP_COST + quals.startup + rel->reltarget->cost.startup;
	total = startup + fetched * (PARTITION_COST + quals.per_tuple) +
			rows * rel->reltarget->cost.per_tuple;
	if (condition != NULL && !catalog_condition_limits_first_key(condition))
		total += rel->tuples * ENTRY_COST;

	add_path(rel,
			 (Path *) catalog_foreignscan_path(root, rel, rows, startup, total, outer));
}

static bool
member_is_column(PlannerInfo *root, RelOptInfo *rel, EquivalenceClass *equivalence,
				 EquivalenceMember *member, void *column)
{
	Expr *expr = member->em_expr;

	while (IsA(expr, RelabelType))
		expr = ((RelabelType *) expr)->arg;
	return IsA(expr, Var) && (Index) ((Var *) expr)->varno == rel->relid &&
		   ((Var *) expr)->varattno == *(AttrNumber *) column;
}

/* The join clauses that could become part of a filter. */
static List *
join_clauses(PlannerInfo *root, RelOptInfo *rel)
{
	CatalogForeignTable *foreign = ((RelationInfo *) rel->fdw_private)->foreign;
	List *clauses = list_copy(rel->joininfo);
	List *movable = NIL;
	ListCell *cell;

	/* Equalities are kept apart from the rest, in equivalence classes. */
	for (int i = 0; rel->has_eclass_joins && i < foreign->schema->count; i++)
		clauses =
			list_concat(clauses, generate_implied_equalities_for_column(
									 root, rel, member_is_column, &foreign->keys[i],
									 rel->lateral_referencers));
	foreach(cell, clauses)
	{
		if (join_clause_is_movable_to(lfirst(cell), rel))
			movable = lappend(movable, lfirst(cell));
	}
	return filtering_clauses(root, rel, movable, NULL);
}

/* One plain path, one for each set of relations joined to a key, and one for all. */
static void
add_paths(PlannerInfo *root, RelOptInfo *rel, Oid relid)
{
	List *clauses = join_clauses(root, rel);
	List *tried = NIL;
	Relids all = NULL;
	ListCell *cell;

	add_scan_path(root, rel, rel->lateral_relids);
	foreach(cell, clauses)
	{
		Relids outer =
			bms_difference(bms_union(lfirst_node(RestrictInfo, cell)->clause_relids,
									 rel->lateral_relids),
						   rel->relids);
		ParamPathInfo *params = get_baserel_parampathinfo(root, rel, outer);

		if (params == NULL || list_member_ptr(tried, params))
			continue;
		tried = lappend(tried, params);
		all = bms_add_members(all, outer);
		add_scan_path(root, rel, outer);
	}
	if (list_length(tried) > 1)
		add_scan_path(root, rel, all);
}

/* The numbers of the columns that the query reads. */
static List *
needed_columns(RelOptInfo *rel, List *quals)
{
	Bitmapset *used = NULL;
	List *columns = NIL;
	bool whole_row;

	pull_varattnos((Node *) rel->reltarget->exprs, rel->relid, &used);
	pull_varattnos((Node *) quals, rel->relid, &used);
	whole_row =
		bms_is_member(InvalidAttrNumber - FirstLowInvalidHeapAttributeNumber, used);
	for (int column = 1; column <= rel->max_attr; column++)
	{
		if (whole_row ||
			bms_is_member(column - FirstLowInvalidHeapAttributeNumber, used))
			columns = lappend_int(columns, column);
	}
	return columns;
}

/* Every clause stays a qual of the plan, where scan.c will find it. */
static ForeignScan *
make_plan(PlannerInfo *root, RelOptInfo *rel, Oid relid, ForeignPath *path, List *tlist,
		  List *clauses, Plan *outer_plan)
{
	List *quals = extract_actual_clauses(clauses, false);

	return make_foreignscan(
		tlist, quals, rel->relid, NIL,
		list_make2(list_make1_oid(rel->userid), needed_columns(rel, quals)), NIL, NIL,
		outer_plan);
}

void
catalog_fdw_add_planning(FdwRoutine *routine)
{
	routine->GetForeignRelSize = estimate_size;
	routine->GetForeignPaths = add_paths;
	routine->GetForeignPlan = make_plan;
}
