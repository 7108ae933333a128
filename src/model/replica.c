/*
 * replica.c
 *		Applying an export: its frame, its database and the position reached.
 *
 * Each row says what something is to be.  We compare, and change what differs
 * through the model, with its checks, listeners and events.  Nothing is purged or
 * moved, so no file work is ever recorded.
 *
 * Two exports can have the same position and yet differ, by events that were not
 * published.  The number of committed events is what puts them in order.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/arrays.h"
#include "base/error.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/replica_apply.h"
#include "types/location.h"
#include "types/properties.h"

static char *
header_text(const CatalogReplica *replica, const char *key)
{
	return catalog_export_text(replica->header, key, true);
}

static int
compare_prefixes(const ListCell *a, const ListCell *b)
{
	return strcmp(catalog_location_canonical(((CatalogJsonMember *) lfirst(b))->key),
				  catalog_location_canonical(((CatalogJsonMember *) lfirst(a))->key));
}

static void
set_location_map(CatalogReplica *replica, Jsonb *map)
{
	ListCell *cell;

	catalog_require_json_object(map, "location_map");
	replica->location_map = map;
	replica->prefixes = catalog_json_members(&map->root);
	foreach(cell, replica->prefixes)
	{
		CatalogJsonMember *prefix = lfirst(cell);

		if (prefix->value.type != jbvString)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("location_map must map \"%s\" to a location",
								   catalog_excerpt(prefix->key))));
		catalog_location_check(prefix->key);
		catalog_location_check(catalog_json_scalar_text(&prefix->value));
	}
	list_sort(replica->prefixes, compare_prefixes);
}

/* Without a map, the replica keeps the one that it has. */
CatalogReplica *
catalog_replica_begin(Jsonb *location_map)
{
	CatalogReplica *replica = palloc0(sizeof(CatalogReplica));

	catalog_prepare_to_run("apply_export");
	catalog_require_administrator("apply_export");
	replica->context = CurrentMemoryContext;
	replica->scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog replica",
											 ALLOCSET_DEFAULT_SIZES);
	if (location_map != NULL)
		set_location_map(replica, location_map);
	return replica;
}

static CatalogName
exported_name(const CatalogReplica *replica)
{
	CatalogName name = {header_text(replica, "catalog"), header_text(replica, "name")};

	catalog_name_check_part(name.catalog);
	catalog_name_check_part(name.database);
	return name;
}

static CatalogNamespace *
open_database(int64 id)
{
	CatalogObject *database =
		catalog_open_id(CATALOG_KIND_DATABASE, id, CATALOG_ALTER_DATABASE);

	if (database == NULL)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("the replica was dropped while an export was applied")));
	return (CatalogNamespace *) database;
}

static void
require_catalog(CatalogName database)
{
	(void) catalog_create_namespace(catalog_name_parent(database),
									(CatalogNamespaceOptions){0}, true);
}

static CatalogNamespaceOptions
exported_options(const CatalogReplica *replica)
{
	Jsonb *header = replica->header;

	return (CatalogNamespaceOptions){
		catalog_replica_location(replica,
								 catalog_export_text(header, "location", false)),
		catalog_export_text(header, "comment", false),
		catalog_export_object(header, "properties", true),
		catalog_export_object(header, "engine_fields", false),
		catalog_export_time(header, "created_at")};
}

static void
create_replica(CatalogReplica *replica)
{
	CatalogName name = exported_name(replica);

	if (!replica->is_snapshot)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg(
				 "there is no replica of the database \"%s\" that these changes are from",
				 catalog_name_to_string(name)),
			 errhint("Apply a snapshot from export_database() first.")));
	if (replica->location_map == NULL)
		set_location_map(replica, catalog_json_empty());

	require_catalog(name);
	if (!catalog_create_namespace(name, exported_options(replica), true))
		ereport(ERROR,
				(errcode(ERRCODE_DUPLICATE_SCHEMA),
				 errmsg("database \"%s\" already exists", catalog_name_to_string(name)),
				 errdetail("It is not a replica of the database that was exported."),
				 errhint("Drop or rename it.")));
	replica->database = catalog_namespace_open(name, CATALOG_ALTER_DATABASE);
}

static void
require_no_gap(const CatalogReplica *replica, int64 position, Jsonb *location_map)
{
	int64 after = catalog_export_int(replica->header, "after");
	char *name = replica->database->object.full_name;

	if (after > position)
		ereport(
			ERROR,
			(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
			 errmsg("there is a gap between replica \"%s\" and this export", name),
			 errdetail(
				 "The replica is at position %lld, and the export starts after %lld.",
				 (long long) position, (long long) after),
			 errhint("Export the changes after %lld.", (long long) position)));
	if (!catalog_json_equal(location_map, replica->location_map))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("replica \"%s\" has another location_map", name),
						errhint("Leave it out, or change it with a snapshot.")));
}

/* The lock on the database makes those who apply to it take turns. */
static bool
open_replica(CatalogReplica *replica)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT database_id FROM catalog_internal.replicas WHERE source = $1",
		catalog_arg_text(header_text(replica, "source")));
	int64 position;
	int64 ahead;
	Jsonb *location_map;

	if (row == NULL)
		return false;
	replica->database = open_database(catalog_next_int8(row));
	row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT position, events - $2, location_map FROM catalog_internal.replicas"
		" WHERE database_id = $1 FOR UPDATE",
		catalog_arg_id(replica->database->object.id),
		catalog_arg_int8(catalog_export_int(replica->header, "events")));

	/* Its replication was finished while we waited. */
	if (row == NULL)
		return false;
	position = catalog_next_int8(row);
	ahead = catalog_next_int8(row);
	location_map = catalog_next_varlena(row);

	if (replica->location_map == NULL)
		set_location_map(replica, location_map);
	if (!replica->is_snapshot)
		require_no_gap(replica, position, location_map);

	/* A snapshot of the very same state may still undo what was done here. */
	replica->is_outdated = ahead > 0 || (ahead == 0 && !replica->is_snapshot);
	if (ahead > 0)
		ereport(NOTICE, (errmsg("replica \"%s\" is ahead of this export, skipping",
								replica->database->object.full_name)));
	replica->position = Max(replica->position, position);
	return true;
}

static void
update_database(CatalogReplica *replica)
{
	CatalogName name = exported_name(replica);
	CatalogNamespace *database = replica->database;
	CatalogNamespaceOptions wanted = exported_options(replica);
	List *levels = catalog_export_texts(replica->header, "levels");

	if (!catalog_same_name(name.catalog, database->object.name.catalog) ||
		strcmp(name.database, database->object.name.database) != 0)
	{
		require_catalog(name);
		catalog_rename_database(database->object.name, name);
		database = replica->database = open_database(database->object.id);
	}

	wanted.location = wanted.location ? wanted.location : "";
	wanted.comment = wanted.comment ? wanted.comment : "";
	wanted.properties =
		catalog_properties_difference(database->options.properties, wanted.properties);
	wanted.engine_fields = catalog_properties_difference(
		database->options.engine_fields, wanted.engine_fields);
	catalog_alter_namespace(database, wanted, CATALOG_ALTER_DATABASE);

	catalog_execute(
		"UPDATE catalog_internal.namespaces SET (levels, is_implied) = ($2, $3)"
		" WHERE id = $1 AND (levels, is_implied) IS DISTINCT FROM ($2, $3)",
		catalog_arg_id(database->object.id),
		catalog_arg_texts(levels ? catalog_strings_array(levels) : NULL),
		catalog_arg_bool(catalog_export_flag(replica->header, "is_implied")));
}

static void
apply_header(CatalogReplica *replica, Jsonb *row)
{
	MemoryContext previous = MemoryContextSwitchTo(replica->context);

	replica->header = DatumGetJsonbPCopy(JsonbPGetDatum(row));
	replica->is_snapshot = catalog_json_get(row, "after") == NULL;
	replica->position = catalog_export_int(row, "position");
	if (replica->position < 0 || replica->position > catalog_export_int(row, "events"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid export: its position cannot be %lld",
							   (long long) replica->position)));
	if (!open_replica(replica))
		create_replica(replica);
	if (!replica->is_outdated)
		update_database(replica);
	MemoryContextSwitchTo(previous);
}

static const struct
{
	const char *kind;
	void (*apply)(CatalogReplica *replica, Jsonb *row);
} kinds[] = {
	{"gone", catalog_replica_apply_gone},
	{"table", catalog_replica_apply_table},
	{"partitions", catalog_replica_apply_partitions},
	{"function", catalog_replica_apply_definition},
	{"procedure", catalog_replica_apply_definition},
	{"type", catalog_replica_apply_definition},
};

static void
apply_contents(CatalogReplica *replica, const char *kind, Jsonb *row)
{
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		if (strcmp(kind, kinds[i].kind) != 0)
			continue;
		if (!replica->is_outdated)
			kinds[i].apply(replica, row);
		return;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid export: unexpected row of kind \"%s\"",
						   catalog_excerpt(kind))));
}

static void
require_frame(bool condition, const char *problem)
{
	if (!condition)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("invalid export: %s", problem),
						errhint("Pass all the rows of one export, in their order.")));
}

/* The format comes first, since a later one may frame its rows in another way. */
static void
check_frame(const CatalogReplica *replica, Jsonb *row)
{
	require_frame(row != NULL && JB_ROOT_IS_OBJECT(row), "a row is not a JSON object");
	if (replica->rows == 1)
	{
		JsonbValue *format = catalog_json_get(row, "format");

		require_frame(format != NULL && format->type == jbvNumeric,
					  "it does not start with a header");
		if (catalog_export_int(row, "format") != CATALOG_EXPORT_FORMAT)
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("export format %s is not supported",
								   catalog_json_excerpt(format)),
							errdetail("This version of the extension reads format %d.",
									  CATALOG_EXPORT_FORMAT)));
	}
	else
	{
		require_frame(!replica->has_ended, "there are rows after its end");
		require_frame(strcmp(catalog_export_text(row, "export", true),
							 header_text(replica, "export")) == 0,
					  "a row belongs to another export");
	}
	require_frame(catalog_export_int(row, "row") == replica->rows,
				  "a row is missing, repeated or out of order");
}

/* Takes the export's next row, a jsonb; 0 stands for NULL. */
void
catalog_replica_apply(CatalogReplica *replica, Datum datum)
{
	MemoryContext previous = MemoryContextSwitchTo(replica->scratch);
	Jsonb *row = datum ? DatumGetJsonbP(datum) : NULL;
	CatalogSubject subject;
	char *kind;

	CHECK_FOR_INTERRUPTS();
	replica->rows++;
	catalog_subject_begin(&subject, "export's row",
						  psprintf("%lld", (long long) replica->rows));
	check_frame(replica, row);
	kind = catalog_export_text(row, "kind", true);
	if (replica->rows == 1)
		apply_header(replica, row);
	else if (strcmp(kind, "end") == 0)
		replica->has_ended = true;
	else
		apply_contents(replica, kind, row);
	catalog_subject_end(&subject);

	MemoryContextSwitchTo(previous);
	MemoryContextReset(replica->scratch);
}

static void
revisit_tables(CatalogReplica *replica, void (*visit)(CatalogReplica *, Jsonb *))
{
	MemoryContext previous = MemoryContextSwitchTo(replica->scratch);
	ListCell *cell;

	foreach(cell, replica->unlinked)
	{
		CHECK_FOR_INTERRUPTS();
		visit(replica, lfirst(cell));
		MemoryContextReset(replica->scratch);
	}
	MemoryContextSwitchTo(previous);
}

/* Returns the position that the replica has reached. */
int64
catalog_replica_end(CatalogReplica *replica)
{
	require_frame(replica->has_ended,
				  replica->rows == 0 ? "it has no rows" : "it is cut short");
	if (!replica->is_outdated)
		catalog_replica_settle(replica);
	revisit_tables(replica, catalog_replica_link_table);
	revisit_tables(replica, catalog_replica_set_staleness);

	catalog_execute(
		"INSERT INTO catalog_internal.replicas AS r (database_id, position, events,"
		"  exported_at, applied_at, source, location_map)"
		" VALUES ($1, $2, $3, $4, now(), $5, $6) ON CONFLICT (database_id) DO UPDATE"
		" SET (position, events, exported_at, applied_at, location_map) ="
		"  ($2, $3, greatest(r.exported_at, $4), now(), $6) WHERE r.events <= $3",
		catalog_arg_id(replica->database->object.id),
		catalog_arg_int8(replica->position),
		catalog_arg_int8(catalog_export_int(replica->header, "events")),
		catalog_arg_time(catalog_export_time(replica->header, "exported_at")),
		catalog_arg_text(header_text(replica, "source")),
		catalog_arg_jsonb(replica->location_map));
	MemoryContextDelete(replica->scratch);
	return replica->position;
}

/* Makes a replica an ordinary database.  Returns false if it was one already. */
bool
catalog_replica_finish(CatalogName name)
{
	int64 id;

	catalog_prepare_to_run("finish_replication");
	catalog_require_administrator("finish_replication");
	id = catalog_open(CATALOG_KIND_DATABASE, name, CATALOG_ALTER_DATABASE, false)->id;
	if (catalog_query(CATALOG_SEE_LATEST,
					  "SELECT FROM catalog_internal.replicas WHERE database_id = $1",
					  catalog_arg_id(id)) == NIL)
		return false;
	catalog_replica_forget(id);
	return true;
}

/* For a database that is dropped, and may be a replica. */
void
catalog_replica_forget(int64 database_id)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH r AS (DELETE FROM catalog_internal.replicas WHERE database_id = $1)"
		" DELETE FROM catalog_internal.replica_objects WHERE database_id = $1",
		catalog_arg_id(database_id));
}
