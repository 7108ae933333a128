/*
 * table_name.c
 *		Giving, changing and taking away a table's name: rename, drop and undrop.
 *
 * Dropping a table only frees its name, so it takes constant time and can be
 * undone.  Maintenance removes the rows once the drop has expired.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/settings.h"
#include "model/change.h"
#include "model/constraint.h"
#include "model/file_work.h"
#include "model/history.h"
#include "model/view.h"

/* Stores the object's name and parents, for a live table or a dropped one. */
void
catalog_table_write_name(const CatalogObject *table)
{
	catalog_execute(
		"WITH dropped AS (UPDATE catalog_internal.dropped_tables SET name_key = $8"
		"  WHERE table_id = $1 RETURNING 1)"
		" UPDATE catalog_internal.tables"
		" SET catalog_id = $2, database_id = $3, catalog_name = $4, database_name = $5,"
		"  table_name = $6, full_name = $7,"
		"  name_key = CASE WHEN NOT EXISTS (TABLE dropped) THEN $8 END"
		" WHERE id = $1",
		catalog_arg_id(table->id), catalog_arg_id(table->catalog_id),
		catalog_arg_id(table->database_id), catalog_arg_text(table->name.catalog),
		catalog_arg_text(table->name.database), catalog_arg_text(table->name.object),
		catalog_arg_text(table->full_name),
		catalog_arg_text(catalog_name_key(table->name)));
}

/*
 * The database must have been opened for CATALOG_CREATE_TABLE, and then the
 * table for CATALOG_RENAME_TABLE.  No location changes.
 */
void
catalog_table_rename(CatalogTable *table, const CatalogNamespace *database, char *name)
{
	CatalogObject renamed = table->object;
	CatalogChange *change;

	catalog_object_place(&renamed, &database->object, name);
	if (strcmp(renamed.full_name, table->object.full_name) == 0)
		return;

	change =
		catalog_change_begin_rename(CATALOG_RENAME_TABLE, &table->object, &renamed);
	catalog_claim_name(&renamed, catalog_table_write_name);
	catalog_history_note_change(table, CATALOG_RENAME_TABLE, change->payload);
	catalog_change_end(change);
}

void
catalog_rename_table(CatalogName name, CatalogName new_name)
{
	CatalogNamespace *database;

	/* Parents are locked first, but a missing source is the clearer complaint. */
	if (catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT) == NULL)
		catalog_report_missing(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	database =
		catalog_namespace_open(catalog_name_parent(new_name), CATALOG_CREATE_TABLE);
	catalog_table_rename(catalog_table_open(name, CATALOG_RENAME_TABLE, false),
						 database, new_name.object);
}

static CatalogJson *
start_payload(CatalogTable *table)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "table_type", catalog_table_type_name(table->type));
	catalog_json_put_text(json, "location",
						  catalog_table_own_descriptor(table)->location);
	catalog_json_put_text(json, "metadata_location", table->metadata_location);
	return json;
}

/*
 * The table must have been opened for CATALOG_DROP_TABLE.  "dropping_id" is its
 * own id, or that of the namespace with which it goes.
 */
void
catalog_table_drop(CatalogTable *table, bool purge, int64 dropping_id)
{
	CatalogJson *payload = start_payload(table);
	CatalogChange *change;

	catalog_require_unreferenced(table, dropping_id);
	catalog_json_put_bool(payload, "purge", purge);
	change = catalog_change_begin(CATALOG_DROP_TABLE, &table->object,
								  catalog_json_finish(payload));
	catalog_execute(
		"WITH freed AS (UPDATE catalog_internal.tables SET name_key = NULL WHERE id = $1)"
		" INSERT INTO catalog_internal.dropped_tables"
		"  (table_id, drop_id, dropped_at, expires_at, dropped_by, name_key)"
		" VALUES ($1, $2, now(), $3, $4, $5)",
		catalog_arg_id(table->object.id), catalog_arg_id(catalog_next_id()),
		catalog_arg_time(purge ? DT_NOBEGIN
							   : catalog_retention_end(catalog_undrop_retention)),
		catalog_arg_text(catalog_actor()),
		catalog_arg_text(catalog_name_key(table->object.name)));
	if (purge)
		catalog_work_purge_table(table);
	catalog_note_data_change(table);
	catalog_change_end(change);
}

bool
catalog_drop_table(CatalogName name, bool if_exists, bool purge)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_DROP_TABLE, if_exists);

	if (table == NULL)
		return false;
	if (catalog_is_view(table->type))
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" is a view, not a table", table->object.full_name),
				 errhint("Use drop_view().")));
	catalog_table_drop(table, purge, table->object.id);
	return true;
}

/* The table last dropped under this name, of those that the caller can see. */
static CatalogObject *
find_dropped(CatalogName name)
{
	/* IS TRUE keeps a generic plan away from the index on expires_at. */
	List *rows = catalog_execute(
		"SELECT table_id FROM catalog_internal.dropped_tables"
		" WHERE name_key = $1 AND (expires_at > statement_timestamp()) IS TRUE"
		" ORDER BY drop_id DESC",
		catalog_arg_text(catalog_name_key(name)));
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogObject *table = catalog_find_id(
			CATALOG_KIND_TABLE, catalog_next_int8(lfirst(cell)), CATALOG_SEE_CURRENT);

		if (table != NULL)
			return table;
	}
	ereport(ERROR,
			(errcode(ERRCODE_UNDEFINED_TABLE),
			 errmsg("there is no dropped table \"%s\"", catalog_name_to_string(name)),
			 errhint("The view dropped_tables lists those that can be undropped.")));
}

/* The database is found by name, so it may be one that was created again. */
void
catalog_undrop_table(CatalogName name, const CatalogName *new_name)
{
	CatalogObject *dropped = find_dropped(name);
	CatalogName target = new_name ? *new_name : dropped->name;
	CatalogNamespace *database =
		catalog_namespace_open(catalog_name_parent(target), CATALOG_CREATE_TABLE);
	CatalogTable *table;
	CatalogJson *payload;
	CatalogChange *change;

	/* While we wait, another may undrop it or maintenance may remove it. */
	do
	{
		table = (CatalogTable *) catalog_open_id(CATALOG_KIND_TABLE, dropped->id,
												 CATALOG_UNDROP_TABLE);
		dropped = find_dropped(name);
	} while (table == NULL || table->object.id != dropped->id);

	payload = start_payload(table);
	catalog_json_put_text(payload, "old_name", dropped->full_name);
	catalog_object_place(&table->object, &database->object, target.object);

	catalog_work_require_none_at(catalog_table_own_descriptor(table)->location);
	change = catalog_change_begin(CATALOG_UNDROP_TABLE, &table->object,
								  catalog_json_finish(payload));
	catalog_execute("DELETE FROM catalog_internal.dropped_tables WHERE table_id = $1",
					catalog_arg_id(table->object.id));
	catalog_claim_name(&table->object, catalog_table_write_name);
	catalog_warn_of_dropped_references(table);
	catalog_note_data_change(table);
	catalog_change_end(change);
}
