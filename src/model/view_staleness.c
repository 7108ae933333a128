/*
 * view_staleness.c
 *		Knowing whether a materialized view's sources have changed.
 *
 * A change to a source's data leaves a mark against each view of it, and a
 * refresh deletes the marks that it sees.  Writers only insert, so they wait for
 * nobody, and a mark counts exactly if its change commits.  Whatever the refresher's
 * snapshot misses therefore leaves the view stale.
 *
 * Only tables with is_watched set pay for any of this.
 */
#include "postgres.h"

#include "access/xact.h"

#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/lock.h"
#include "model/view.h"

/* Maintenance lets a view gather this many marks. */
#define MAX_MARKS 1000

static int
compare_ids(const ListCell *a, const ListCell *b)
{
	int64 first = ((CatalogObject *) lfirst(a))->id;
	int64 second = ((CatalogObject *) lfirst(b))->id;

	return (first > second) - (first < second);
}

/*
 * Waits for the source's writers, even if it is watched already: they did not know
 * of this view, and would leave it no mark.
 */
static void
start_watching(CatalogTable *source)
{
	int64 id = source->object.id;

	while (
		!catalog_lock_object("tables", &source->object.row, id, CATALOG_LOCK_EXCLUSIVE))
	{
		if (IsolationUsesXactSnapshot())
			catalog_report_conflict("table", source->object.full_name, NULL);
		source = (CatalogTable *) catalog_find_id(CATALOG_KIND_TABLE, id,
												  CATALOG_SEE_CURRENT);
		if (source == NULL)
			return;
	}
	if (!source->is_watched)
		catalog_execute(
			"UPDATE catalog_internal.tables SET is_watched = true WHERE id = $1",
			catalog_arg_id(id));
}

/* Returns the sources as a List of CatalogObject, in the order of their ids. */
List *
catalog_view_watch(CatalogName view, List *source_names)
{
	List *sources = NIL;
	List *distinct = NIL;
	ListCell *cell;

	if (source_names == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("materialized view \"%s\" needs at least one source",
							   catalog_name_to_string(view))));
	foreach(cell, source_names)
	{
		CatalogName name = catalog_name_parse(lfirst(cell), CATALOG_DEPTH_OBJECT);
		CatalogObject *source = catalog_find_existing(CATALOG_KIND_TABLE, name);

		catalog_require(source, CATALOG_SELECT);
		if (((CatalogTable *) source)->type == CATALOG_VIEW ||
			strcmp(catalog_name_key(name), catalog_name_key(view)) == 0)
			ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
							errmsg("\"%s\" cannot be a source of \"%s\"",
								   source->full_name, catalog_name_to_string(view)),
							errhint("Name the tables that hold the data.")));
		sources = lappend(sources, source);
	}

	list_sort(sources, compare_ids);
	foreach(cell, sources)
	{
		if (distinct != NIL && compare_ids(list_last_cell(distinct), cell) == 0)
			continue;
		start_watching(lfirst(cell));
		distinct = lappend(distinct, lfirst(cell));
	}
	return distinct;
}

/*
 * The same from what is stored; only ids and full names are set.  A dropped source
 * has no name, which tells it from a new table that has taken that.
 */
List *
catalog_view_sources(const CatalogTable *view)
{
	List *rows = catalog_query(
		view->object.sight,
		"SELECT source_id, (SELECT full_name FROM catalog_internal.tables"
		"  WHERE id = source_id AND name_key IS NOT NULL)"
		" FROM catalog_internal.view_sources WHERE view_id = $1 ORDER BY source_id + 0",
		catalog_arg_id(view->object.id));
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogObject *source = palloc0(sizeof(CatalogObject));

		source->id = catalog_next_int8(lfirst(cell));
		source->full_name = catalog_next_text(lfirst(cell));
		lfirst(cell) = source;
	}
	return rows;
}

void
catalog_view_write_sources(int64 view_id, List *sources)
{
	ListCell *cell;

	catalog_execute("DELETE FROM catalog_internal.view_sources WHERE view_id = $1",
					catalog_arg_id(view_id));
	foreach(cell, sources)
		catalog_execute("INSERT INTO catalog_internal.view_sources VALUES ($1, $2)",
						catalog_arg_id(view_id),
						catalog_arg_id(((CatalogObject *) lfirst(cell))->id));
}

static void
mark_stale(int64 view_id)
{
	catalog_execute("INSERT INTO catalog_internal.stale_marks (view_id, id)"
					" VALUES ($1, nextval('catalog_internal.ids'))",
					catalog_arg_id(view_id));
}

void
catalog_note_data_change(const CatalogTable *table)
{
	List *views;
	ListCell *cell;

	if (!table->is_watched)
		return;
	views = catalog_query(
		CATALOG_SEE_LATEST,
		"SELECT view_id FROM catalog_internal.view_sources WHERE source_id = $1",
		catalog_arg_id(table->object.id));
	foreach(cell, views)
		mark_stale(catalog_next_int8(lfirst(cell)));
}

static bool
same_sources(List *a, List *b)
{
	ListCell *first;
	ListCell *second;

	forboth(first, a, second, b)
	{
		if (compare_ids(first, second) != 0)
			return false;
	}
	return list_length(a) == list_length(b);
}

/* Adding or removing a translation leaves the view what it was. */
static bool
same_query(Jsonb *before, Jsonb *after)
{
	List *queries = catalog_json_members(&before->root);
	bool any_kept = false;
	ListCell *cell;

	foreach(cell, queries)
	{
		CatalogJsonMember *old = lfirst(cell);
		char *query = catalog_json_get_text(after, old->key);

		if (query != NULL && strcmp(query, catalog_json_scalar_text(&old->value)) != 0)
			return false;
		any_kept |= query != NULL;
	}
	return any_kept;
}

/* A new source, query or place for the data is a change to the data. */
void
catalog_note_redefinition(const CatalogTable *table,
						  const CatalogTableDefinition *before,
						  const CatalogTableDefinition *after)
{
	bool moves = !catalog_same_text(before->location, after->location);

	if (table->type == CATALOG_MATERIALIZED_VIEW)
	{
		bool new_sources = !same_sources(before->sources, after->sources);

		if (new_sources)
			catalog_view_write_sources(table->object.id, after->sources);
		if (new_sources || !same_query(before->queries, after->queries) ||
			!catalog_view_same_columns(before->columns, after->columns))
			mark_stale(table->object.id);
	}
	if (moves && table->keys == NIL && table->metadata_location == NULL)
		catalog_note_data_change(table);
}

/* Views of this view become stale in turn. */
void
catalog_mark_refreshed(CatalogName name)
{
	CatalogTable *view = catalog_table_open(name, CATALOG_MARK_REFRESHED, false);
	CatalogChange *change;

	if (view->type != CATALOG_MATERIALIZED_VIEW)
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" is not a materialized view", view->object.full_name)));

	change = catalog_change_begin(CATALOG_MARK_REFRESHED, &view->object,
								  catalog_json_empty());
	catalog_execute(
		"WITH marks AS (DELETE FROM catalog_internal.stale_marks"
		"  WHERE view_id = $1)"
		" UPDATE catalog_internal.tables SET refreshed_at = now() WHERE id = $1",
		catalog_arg_id(view->object.id));
	catalog_change_end(change);
}

/*
 * A step of maintenance: replaces the many marks of a view that nobody refreshes
 * by one.  That is a new one, since a refresher's snapshot might include any that
 * we kept and miss those that we did not.  A writer may also have marked a view
 * just as that expired.
 */
bool
catalog_fold_stale_marks(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"WITH crowded AS (SELECT id FROM catalog_internal.tables WHERE id IN ("
		"  SELECT view_id FROM catalog_internal.stale_marks GROUP BY 1 HAVING count(*) > $1)"
		"  FOR NO KEY UPDATE SKIP LOCKED),"
		" gone AS (DELETE FROM catalog_internal.stale_marks WHERE view_id IN (TABLE crowded)"
		"  OR NOT EXISTS (SELECT FROM catalog_internal.tables t WHERE t.id = view_id)"
		"  RETURNING view_id)"
		" INSERT INTO catalog_internal.stale_marks (view_id, id)"
		" SELECT id, nextval('catalog_internal.ids') FROM crowded"
		" WHERE id IN (TABLE gone)",
		catalog_arg_int8(MAX_MARKS));
	return false;
}
