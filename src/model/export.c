/*
 * export.c
 *		Writing a database, or what has changed in it, as rows of JSON.
 *
 * Events hold differences, and not all of them.  So they only tell us which
 * objects and partitions have changed; what we write is their present state, or
 * that they are gone.  A snapshot is the same for everything.
 *
 * All is read under the statement's snapshot, and nothing is written.  That
 * snapshot may hold events that are not yet published.  They are covered, or the
 * rows would disagree with each other.  But they will be numbered after the
 * position that we report, so the next export covers them again.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/text.h"
#include "model/export_format.h"
#include "model/partition_scan.h"
#include "model/replica.h"

/* A row ends at this many partitions, or once their extras reach this size. */
#define PARTITIONS_PER_ROW 1000
#define BYTES_PER_ROW ((Size) 4 * 1024 * 1024)

#define SIGHT CATALOG_SEE_STATEMENT

typedef struct Export
{
	CatalogNamespace *database;
	char *id;
	int64 rows;
	CatalogExportSink sink;
	void *arg;
} Export;

/* The partitions that will make the next row. */
typedef struct Batch
{
	Export *export;
	CatalogTable *table;
	bool is_range;
	bool has_statistics;
	MemoryContext context;
	char *after;

	/* These are in that context. */
	List *partitions; /* of Jsonb */
	List *layouts;	  /* of CatalogDescriptor */
	List *dropped;	  /* of names */
	Size bytes;
} Batch;

static CatalogJson *
start_row(Export *export, const char *kind)
{
	CatalogJson *row = catalog_json_start();

	catalog_json_put_text(row, "kind", kind);
	catalog_json_put_text(row, "export", export->id);
	catalog_json_put_int(row, "row", ++export->rows);
	return row;
}

static void
finish_row(Export *export, CatalogJson *row)
{
	export->sink(catalog_json_finish(row), export->arg);
}

/* "through" is the last name of a range that does not go on to the table's end. */
static void
write_batch(Batch *batch, const char *through)
{
	CatalogJson *row = start_row(batch->export, "partitions");
	ListCell *cell;

	if (batch->is_range)
	{
		catalog_json_begin_object(row, "range");
		catalog_json_put_text(row, "after", batch->after);
		catalog_json_put_text(row, "through", through);
		catalog_json_end_object(row);
	}
	else
		catalog_json_put_strings(row, "dropped", batch->dropped);

	catalog_json_begin_array(row, "layouts");
	foreach(cell, batch->layouts)
		catalog_json_put_jsonb(
			row, NULL,
			catalog_layout_to_json(catalog_layout_of(
				batch->table, ((CatalogDescriptor *) lfirst(cell))->id)));
	catalog_json_end_array(row);

	catalog_json_begin_array(row, "partitions");
	foreach(cell, batch->partitions)
		catalog_json_put_jsonb(row, NULL, lfirst(cell));
	catalog_json_end_array(row);
	finish_row(batch->export, row);

	if (through != NULL)
		batch->after = MemoryContextStrdup(batch->table->context, through);
	batch->partitions = batch->layouts = batch->dropped = NIL;
	batch->bytes = 0;
	MemoryContextReset(batch->context);
}

static int
layout_number(Batch *batch, int64 descriptor_id)
{
	CatalogDescriptor *descriptor =
		catalog_table_descriptor(batch->table, descriptor_id);
	ListCell *cell;

	foreach(cell, batch->layouts)
	{
		if (lfirst(cell) == descriptor)
			return foreach_current_index(cell);
	}
	batch->layouts = lappend(batch->layouts, descriptor);
	return list_length(batch->layouts) - 1;
}

static Jsonb *
describe_partition(Batch *batch, CatalogPartition *partition)
{
	CatalogJson *json = catalog_json_start();
	Jsonb *properties = catalog_partition_properties(partition);
	int layout = layout_number(batch, partition->descriptor_id);
	List *statistics = batch->has_statistics
						   ? catalog_statistics_read(batch->table, partition->key)
						   : NIL;

	catalog_json_put_text(json, "name", partition->name);
	catalog_export_put_time(json, "created_at", partition->created_at);
	if (layout != 0)
		catalog_json_put_int(json, "layout", layout);
	if (partition->location != NULL)
		catalog_json_put_text(json, "location", partition->location);
	if (properties != NULL)
		catalog_json_put_jsonb(json, "properties", properties);
	if (partition->engine_fields != NULL)
		catalog_json_put_jsonb(json, "engine_fields", partition->engine_fields);
	if (statistics != NIL)
		catalog_json_put_members(json, catalog_statistics_to_json(statistics));
	return catalog_json_finish(json);
}

/* Without a partition, the one of this name is gone. */
static void
add_to_batch(Batch *batch, const char *name, CatalogPartition *partition)
{
	MemoryContext previous = MemoryContextSwitchTo(batch->context);

	if (partition != NULL)
	{
		batch->partitions =
			lappend(batch->partitions, describe_partition(batch, partition));
		batch->bytes += VARSIZE(llast(batch->partitions));
	}
	else
		batch->dropped = lappend(batch->dropped, pstrdup(name));
	MemoryContextSwitchTo(previous);

	if (list_length(batch->partitions) + list_length(batch->dropped) >=
			PARTITIONS_PER_ROW ||
		batch->bytes >= BYTES_PER_ROW)
		write_batch(batch, name);
}

static bool
visit_stored(CatalogTable *table, CatalogPartition *partition, void *batch)
{
	add_to_batch(batch, catalog_partition_name(table, partition), partition);
	return true;
}

static void
visit_named(CatalogRow *row, void *arg)
{
	Batch *batch = arg;
	CatalogPartition *sought =
		catalog_partition_of_name(batch->table, catalog_next_text(row));

	add_to_batch(batch, sought->name, catalog_partition_find(batch->table, sought));
}

/* Those that these events (a tid[]) name or, given none, all. */
static void
write_partitions(Export *export, CatalogTable *table, ArrayType *events)
{
	Batch batch = {.export = export, .table = table, .is_range = events == NULL};

	batch.context = AllocSetContextCreate(CurrentMemoryContext, "catalog export batch",
										  ALLOCSET_DEFAULT_SIZES);
	batch.has_statistics =
		catalog_statistics_next_key(table, SIGHT, &CATALOG_TABLE_LEVEL);
	if (batch.is_range)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), visit_stored, &batch);
	else
		catalog_query_each(
			visit_named, &batch,
			"SELECT DISTINCT name COLLATE \"C\" FROM catalog_internal.events,"
			"  jsonb_each(payload), jsonb_array_elements_text('[]' || value) name"
			" WHERE ctid = ANY ($1) AND name IS NOT NULL AND key IN ('partition',"
			"  'partitions', 'new_partition', 'new_partitions', 'dropped') ORDER BY 1",
			catalog_arg_pointer(TIDARRAYOID, events));

	if (batch.is_range || batch.partitions != NIL || batch.dropped != NIL)
		write_batch(&batch, NULL);
}

/* A reference to anything else could not be followed in the replica. */
static bool
is_exported_table(const Export *export, int64 id)
{
	CatalogObject *table = catalog_table_fetch(CATALOG_KIND_TABLE, NULL, id, SIGHT);

	return table != NULL && !((CatalogTable *) table)->is_dropped &&
		   table->database_id == export->database->object.id;
}

static void
put_dependents(const Export *export, CatalogJson *row, CatalogTable *table)
{
	List *constraints = catalog_constraints_of(table, SIGHT);
	List *indexes = table->metadata_location ? NIL : catalog_indexes_of(table);
	ListCell *cell;

	catalog_json_begin_array(row, "constraints");
	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);

		if (constraint->referenced_id == 0 ||
			is_exported_table(export, constraint->referenced_id))
			catalog_json_put_jsonb(row, NULL, catalog_constraint_to_json(constraint));
	}
	catalog_json_end_array(row);

	catalog_json_begin_array(row, "indexes");
	foreach(cell, indexes)
		catalog_json_put_jsonb(row, NULL, catalog_definition_to_json(lfirst(cell)));
	catalog_json_end_array(row);
}

static void
put_freshness(const Export *export, CatalogJson *row, CatalogTable *view, List *sources)
{
	CatalogRow *state = catalog_query_row(
		SIGHT,
		"SELECT coalesce(refreshed_at, '-infinity'),"
		"  EXISTS (SELECT FROM catalog_internal.stale_marks WHERE view_id = $1)"
		" FROM catalog_internal.tables WHERE id = $1",
		catalog_arg_id(view->object.id));
	bool is_stale;
	ListCell *cell;

	catalog_export_put_time(row, "refreshed_at", catalog_next_int8(state));
	is_stale = catalog_next_bool(state);

	catalog_json_begin_array(row, "sources");
	foreach(cell, sources)
	{
		CatalogObject *source = lfirst(cell);

		is_stale |= source->full_name == NULL;
		if (!is_exported_table(export, source->id))
			continue;
		catalog_json_begin_object(row, NULL);
		catalog_json_put_int(row, "id", source->id);
		catalog_json_end_object(row);
	}
	catalog_json_end_array(row);
	catalog_json_put_bool(row, "is_stale", is_stale);
}

static void
write_table(Export *export, CatalogTable *table, ArrayType *events)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	CatalogJson *row = start_row(export, "table");

	catalog_json_put_int(row, "id", table->object.id);
	catalog_json_put_text(row, "name", table->object.name.object);
	catalog_json_put_bool(row, "whole", events == NULL);
	catalog_export_put_time(row, "created_at", table->created_at);
	catalog_json_put_text(row, "table_type", catalog_table_type_name(table->type));
	catalog_json_put_text(row, "format", table->format);
	catalog_json_put_text(row, "metadata_location", table->metadata_location);
	catalog_json_put_text(row, "previous_metadata_location",
						  table->previous_metadata_location);
	catalog_json_put_members(
		row, catalog_layout_to_json(
				 (CatalogLayout){definition->location, definition->storage,
								 definition->columns, definition->engine_columns}));
	catalog_export_put_columns(row, "partition_keys", table->keys);
	catalog_json_put_text(row, "comment", definition->comment);
	catalog_json_put_jsonb(row, "properties", definition->properties);
	catalog_json_put_jsonb(row, "queries", definition->queries);
	catalog_json_put_jsonb(row, "engine_fields", definition->engine_fields);
	catalog_json_put_members(row, catalog_statistics_to_json(catalog_statistics_read(
									  table, CATALOG_TABLE_LEVEL)));
	put_dependents(export, row, table);
	if (table->type == CATALOG_MATERIALIZED_VIEW)
		put_freshness(export, row, table, definition->sources);
	finish_row(export, row);

	if (table->keys != NIL)
		write_partitions(export, table, events);
}

/* The row has a kind (NULL if it is gone), an id, and events (NULL for all of it). */
static void
write_object(Export *export, CatalogRow *object)
{
	char *kind = catalog_next_text(object);
	int64 id = catalog_next_int8(object);
	CatalogJson *row;

	if (catalog_same_text(kind, "table"))
	{
		write_table(export,
					(CatalogTable *) catalog_find_id(CATALOG_KIND_TABLE, id, SIGHT),
					catalog_next_varlena(object));
		return;
	}

	row = start_row(export, kind ? kind : "gone");
	catalog_json_put_int(row, "id", id);
	if (kind != NULL)
		catalog_json_put_members(
			row,
			catalog_definition_to_json((CatalogDefinition *) catalog_definition_fetch(
				catalog_kind_from_noun(kind), NULL, id, SIGHT)));
	finish_row(export, row);
}

static List *
all_objects(const CatalogObject *database)
{
	return catalog_query_bulk(
		SIGHT,
		"SELECT object_type, id, NULL::tid[] FROM catalog_internal.objects"
		" WHERE database_name = $1 AND database_id = $2 AND id <> $2 AND is_live"
		" ORDER BY id",
		catalog_arg_text(database->name.database), catalog_arg_id(database->id));
}

/*
 * A table goes whole if it is new to the database, or if its partitions may have
 * changed without being named.  Foreign keys and materialized views change with
 * what they refer to, which has the event.  What is gone comes first, to free names.
 */
static List *
changed_objects(const CatalogObject *database, int64 after)
{
	return catalog_query_bulk(
		SIGHT,
		"WITH changed (id, was_here, events, whole) AS ("
		"  SELECT object_id, bool_or(database_id = $1), array_agg(ctid),"
		"   bool_or(database_id <> $1 OR CASE event_type"
		"    WHEN 'alter_table'"
		"     THEN payload -> 'after' ?| '{columns,engine_columns,partition_keys}'"
		"    WHEN 'drop_statistics' THEN payload ->> 'partition' IS NULL"
		"    ELSE event_type IN ('create_table', 'undrop_table', 'commit_table',"
		"     'relocate', 'move_table') END)"
		"  FROM catalog_internal.events"
		"  WHERE (event_id > $2 OR event_id = 0) AND object_id <> database_id GROUP BY 1),"
		" dependent (id) AS ("
		"  SELECT table_id FROM catalog_internal.constraints JOIN changed ON referenced_id = changed.id"
		"  UNION SELECT view_id FROM catalog_internal.view_sources JOIN changed ON source_id = id)"
		" SELECT object_type, id, CASE WHEN whole THEN NULL ELSE coalesce(events, '{}') END"
		" FROM changed FULL JOIN dependent USING (id)"
		" LEFT JOIN LATERAL (SELECT object_type FROM catalog_internal.objects o"
		"  WHERE o.id = coalesce(changed.id, dependent.id) AND database_id = $1 AND is_live"
		"  OFFSET 0) o ON true"
		" WHERE was_here OR object_type IS NOT NULL ORDER BY object_type IS NOT NULL, id",
		catalog_arg_id(database->id), catalog_arg_int8(after));
}

static void
require_reachable(int64 after, int64 trimmed_through, int64 position)
{
	if (after < 0 || after > position)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("there is no position %lld in this catalog", (long long) after),
				 errdetail("Its last event is %lld.", (long long) position)));
	if (after < trimmed_through)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("events %lld to %lld have been trimmed",
							   (long long) after + 1, (long long) trimmed_through),
						errhint("Apply a new snapshot from export_database().")));
}

static void
put_position(CatalogJson *row, const int64 *after)
{
	CatalogRow *log = catalog_query_row(
		SIGHT,
		"SELECT (SELECT max(trimmed_through) FROM catalog_internal.event_horizon),"
		" (SELECT max(event_id) FROM catalog_internal.events),"
		" (SELECT count(*) FROM catalog_internal.events WHERE event_id = 0)",
		CATALOG_NO_ARGS);
	int64 trimmed_through = catalog_next_int8(log);
	int64 published = catalog_next_int8(log);
	int64 position = Max(published, trimmed_through);

	if (after != NULL)
	{
		require_reachable(*after, trimmed_through, position);
		catalog_json_put_int(row, "after", *after);
	}
	catalog_json_put_int(row, "position", position);
	catalog_json_put_int(row, "events", position + catalog_next_int8(log));
}

static void
write_header(Export *export, const int64 *after)
{
	const CatalogObject *database = &export->database->object;
	CatalogNamespaceOptions options = export->database->options;
	CatalogJson *row = start_row(export, "database");
	ArrayType *levels = catalog_next_varlena(catalog_query_row(
		SIGHT, "SELECT levels FROM catalog_internal.namespaces WHERE id = $1",
		catalog_arg_id(database->id)));

	catalog_json_put_int(row, "format", CATALOG_EXPORT_FORMAT);

	/* Both outlast a rename, a failover and a restore, and no other has the two. */
	catalog_json_put_text(row, "source",
						  psprintf("%lld@%lld", (long long) database->id,
								   (long long) options.created_at));
	put_position(row, after);
	catalog_export_put_time(row, "exported_at", GetCurrentStatementStartTimestamp());
	catalog_json_put_text(row, "catalog", database->name.catalog);
	catalog_json_put_text(row, "name", database->name.database);
	catalog_json_put_strings(row, "levels", catalog_array_strings(levels));
	catalog_json_put_bool(row, "is_implied", export->database->is_implied);
	catalog_export_put_time(row, "created_at", options.created_at);
	catalog_json_put_text(row, "location", options.location);
	catalog_json_put_text(row, "comment", options.comment);
	catalog_json_put_jsonb(row, "properties", options.properties);
	catalog_json_put_jsonb(row, "engine_fields", options.engine_fields);
	finish_row(export, row);
}

/* What followed a position or, given none, everything. */
void
catalog_export(CatalogName name, const int64 *after, CatalogExportSink sink, void *arg)
{
	CatalogObject *database = catalog_get(CATALOG_KIND_DATABASE, name, false);
	Export export = {(CatalogNamespace *) database, catalog_random_uuid(), 0, sink,
					 arg};
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog export", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous;
	List *objects;
	ListCell *cell;

	write_header(&export, after);
	objects = after ? changed_objects(database, *after) : all_objects(database);

	previous = MemoryContextSwitchTo(scratch);
	foreach(cell, objects)
	{
		CHECK_FOR_INTERRUPTS();
		write_object(&export, lfirst(cell));
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	finish_row(&export, start_row(&export, "end"));
}
