/*
 * view_staleness.c
 *		Knowing whether a materialized view's sources have changed.
 *
 * A change to a source's data leaves a mark against each view of it, and a
 * refresh deletes the marks.  No counter is kept, so writers do not wait for each
 * other.  A writer that finds a mark locks it rather than add another; a refresh
 * skips what is locked, and cannot see what is uncommitted.  Either way a change
 * that commits after the refresh leaves the view stale.
 *
 * Only tables with is_watched set pay for any of this.
 */
#include "postgres.h"

#include "access/xact.h"

#include "base/json.h"
#include "model/access.h"
#include "model/change.h"
#include "model/lock.h"
#include "model/view.h"

static int
compare_ids(const ListCell *a, const ListCell *b)
{
	int64 first = ((CatalogObject *) lfirst(a))->id;
	int64 second = ((CatalogObject *) lfirst(b))->id;

	return (first > second) - (first < second);
}

/* Waits for the writers that read the table's row before it was watched. */
static void
start_watching(CatalogTable *source)
{
	while (source != NULL && !source->is_watched)
	{
		int64 id = source->object.id;

		if (catalog_lock_object("tables", &source->object.row, id,
								CATALOG_LOCK_EXCLUSIVE))
			catalog_execute(
				"UPDATE catalog_internal.tables SET is_watched = true WHERE id = $1",
				catalog_arg_id(id));
		else if (IsolationUsesXactSnapshot())
			catalog_report_conflict("table", source->object.full_name, NULL);
		source = (CatalogTable *) catalog_find_id(CATALOG_KIND_TABLE, id,
												  CATALOG_SEE_CURRENT);
	}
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
		CatalogObject *source =
			catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);

		if (source == NULL)
			catalog_report_missing(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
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

/* The same from what is stored; only ids and full names are set. */
List *
catalog_view_sources(const CatalogTable *view)
{
	List *rows = catalog_query(
		view->object.sight,
		"SELECT source_id, (SELECT full_name FROM catalog_internal.tables WHERE id = source_id)"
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

void
catalog_view_mark_stale(int64 view_id)
{
	catalog_query(CATALOG_SEE_LATEST,
				  "INSERT INTO catalog_internal.stale_marks (view_id, id)"
				  " SELECT $1, nextval('catalog_internal.ids') WHERE NOT EXISTS ("
				  "  SELECT FROM catalog_internal.stale_marks WHERE view_id = $1"
				  "  LIMIT 1 FOR KEY SHARE SKIP LOCKED)",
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
		catalog_view_mark_stale(catalog_next_int8(lfirst(cell)));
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
		"  WHERE view_id = $1 AND id IN (SELECT id FROM catalog_internal.stale_marks"
		"   WHERE view_id = $1 FOR UPDATE SKIP LOCKED))"
		" UPDATE catalog_internal.tables SET refreshed_at = now() WHERE id = $1",
		catalog_arg_id(view->object.id));
	catalog_change_end(change);
}
