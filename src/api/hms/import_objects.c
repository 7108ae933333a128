/*
 * import_objects.c
 *		How catalogs, databases, functions and tables are imported.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "api/hms/definitions.h"
#include "api/hms/import.h"
#include "base/text.h"
#include "model/file_work.h"
#include "model/pointer.h"
#include "types/properties.h"

/* These are merged one at a time, so every batch is of one. */
static CatalogName
name_of(const ImportScope *scope, List *items)
{
	Assert(list_length(items) == 1);
	return catalog_import_name(scope, ((ImportItem *) linitial(items))->record.name);
}

static void *
source_of(List *items)
{
	return ((ImportItem *) linitial(items))->source;
}

static void *
get(HmsPeer *peer, ImportLookup lookup, const ImportScope *scope, ThriftList names)
{
	Assert(names.count == 1);
	return catalog_import_get(peer, lookup,
							  catalog_import_name(scope, *(char **) names.items));
}

static CatalogNamespace *
find_namespace(CatalogName name)
{
	return (CatalogNamespace *) catalog_find(catalog_namespace_kind(name), name,
											 CATALOG_SEE_CURRENT);
}

typedef struct NamespaceSieve
{
	const ImportScope *scope;
	ImportNameVisitor visit;
	void *arg;
} NamespaceSieve;

/* Engines are told of the stock catalog and database even before they exist. */
static void
pass_if_stored(const char *name, void *arg)
{
	NamespaceSieve *sieve = arg;

	if (find_namespace(catalog_import_name(sieve->scope, pstrdup(name))) != NULL)
		sieve->visit(name, sieve->arg);
}

static void
list_namespaces(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit,
				void *arg)
{
	ImportListing listing =
		scope->name.catalog ? IMPORT_LIST_DATABASES : IMPORT_LIST_CATALOGS;

	if (peer == scope->import->local)
		(void) catalog_import_list(peer, listing, scope->name, pass_if_stored,
								   &(NamespaceSieve){scope, visit, arg});
	else
		(void) catalog_import_list(peer, listing, scope->name, visit, arg);
}

/* Did it only come into being as a parent, with nothing said of it since? */
static bool
is_blank_namespace(const ImportScope *scope, const ImportItem *item)
{
	CatalogName name = catalog_import_name(scope, item->record.name);
	CatalogNamespace *space = find_namespace(name);

	return space != NULL && (space->is_implied || catalog_name_is_stock(name)) &&
		   space->options.location == NULL && space->options.comment == NULL &&
		   JB_ROOT_COUNT(space->options.properties) == 0;
}

static CatalogNamespace *
open_namespace(CatalogName name)
{
	return catalog_namespace_open(name, name.database ? CATALOG_ALTER_DATABASE
													  : CATALOG_ALTER_CATALOG);
}

static void
lock_namespace(const ImportScope *scope, List *items)
{
	(void) open_namespace(name_of(scope, items));
}

/* Its contents have been pruned already. */
static void
drop_namespace(const ImportScope *scope, List *items)
{
	(void) catalog_drop_namespace(name_of(scope, items), false, false);
}

static void
fetch_catalog(HmsPeer *peer, const ImportScope *scope, ThriftList names, void **objects)
{
	*objects = get(peer, IMPORT_GET_CATALOG, scope, names);
}

static void
create_catalog(const ImportScope *scope, List *items)
{
	(void) catalog_create_namespace(
		name_of(scope, items), catalog_hms_catalog_options(source_of(items)), false);
}

static void
update_catalog(const ImportScope *scope, List *items)
{
	catalog_alter_namespace(open_namespace(name_of(scope, items)),
							catalog_hms_catalog_options(source_of(items)),
							CATALOG_ALTER_CATALOG);
}

const ImportKind catalog_import_catalogs = {
	"catalog",
	&catalog_hive_catalog,
	.ignored_member = "create_time",
	.is_parent = true,
	.list = list_namespaces,
	.fetch = fetch_catalog,
	.lock = lock_namespace,
	.create = create_catalog,
	.update = update_catalog,
	.drop = drop_namespace,
	.is_blank = is_blank_namespace,
	.contents = {&catalog_import_databases},
};

/* Hive 4 says of every ordinary database that it is NATIVE. */
#define NATIVE_DATABASE 1

static void
fetch_database(HmsPeer *peer, const ImportScope *scope, ThriftList names,
			   void **objects)
{
	HiveDatabase *database = get(peer, IMPORT_GET_DATABASE, scope, names);

	if (database->type.value == NATIVE_DATABASE)
		database->type = (ThriftOptional){0};
	*objects = database;
}

static const char *
object_to_database(const void *source)
{
	return ((const HiveDatabase *) source)->connector
			   ? "Its tables are those of a connector, not of the metastore."
			   : NULL;
}

/* Hive 2 has no catalog to import first. */
static void
create_database(const ImportScope *scope, List *items)
{
	(void) catalog_create_namespace(scope->name, (CatalogNamespaceOptions){0}, true);
	catalog_hms_store_database(name_of(scope, items), source_of(items));
}

static void
update_database(const ImportScope *scope, List *items)
{
	catalog_hms_restore_database(open_namespace(name_of(scope, items)),
								 source_of(items));
}

/* Only Hive 4 knows when a database was created. */
const ImportKind catalog_import_databases = {
	"database",
	&catalog_hive_database,
	.ignored_member = "create_time",
	.is_parent = true,
	.list = list_namespaces,
	.fetch = fetch_database,
	.lock = lock_namespace,
	.create = create_database,
	.update = update_database,
	.drop = drop_namespace,
	.objection = object_to_database,
	.is_blank = is_blank_namespace,
	.contents = {&catalog_import_tables, &catalog_import_functions},
};

static void
list_functions(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit,
			   void *arg)
{
	(void) catalog_import_list(peer, IMPORT_LIST_FUNCTIONS, scope->name, visit, arg);
}

static void
fetch_function(HmsPeer *peer, const ImportScope *scope, ThriftList names,
			   void **objects)
{
	*objects = get(peer, IMPORT_GET_FUNCTION, scope, names);
}

static CatalogDefinitionName
function_name(const ImportScope *scope, List *items)
{
	return catalog_hms_definition_name(CATALOG_FUNCTION, name_of(scope, items));
}

static void
lock_function(const ImportScope *scope, List *items)
{
	(void) catalog_open(CATALOG_KIND_FUNCTION, name_of(scope, items),
						CATALOG_ALTER_FUNCTION, false);
}

static void
create_function(const ImportScope *scope, List *items)
{
	(void) catalog_create_definition(function_name(scope, items),
									 catalog_hms_function_fields(source_of(items)),
									 false, false);
}

static void
update_function(const ImportScope *scope, List *items)
{
	catalog_alter_definition(function_name(scope, items),
							 catalog_hms_function_fields(source_of(items)));
}

static void
drop_function(const ImportScope *scope, List *items)
{
	(void) catalog_drop_definition(function_name(scope, items), false);
}

const ImportKind catalog_import_functions = {
	"function",
	&catalog_hive_function,
	.list = list_functions,
	.fetch = fetch_function,
	.lock = lock_function,
	.create = create_function,
	.update = update_function,
	.drop = drop_function,
};

static void
list_tables(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit, void *arg)
{
	(void) catalog_import_list(peer, IMPORT_LIST_TABLES, scope->name, visit, arg);
}

/* Before Hive 3, only users could own tables. */
static void
fetch_table(HmsPeer *peer, const ImportScope *scope, ThriftList names, void **objects)
{
	HiveTable *table = get(peer, IMPORT_GET_TABLE, scope, names);

	table->name = *(char **) names.items;
	if (!table->owner_type.is_set)
		table->owner_type = THRIFT_SOME(HIVE_USER);
	*objects = table;
}

static const char *
object_to_table(const void *source)
{
	const char *flag =
		catalog_hms_lookup(((const HiveTable *) source)->parameters, "transactional");

	return catalog_is_true(flag)
			   ? "It is a Hive ACID table, whose files cannot be read without the "
				 "source's record of transactions."
			   : NULL;
}

static bool
same_key_names(List *a, List *b)
{
	for (int i = 0; i < Min(list_length(a), list_length(b)); i++)
	{
		if (!catalog_same_name(((CatalogColumn *) list_nth(a, i))->name,
							   ((CatalogColumn *) list_nth(b, i))->name))
			return false;
	}
	return list_length(a) == list_length(b);
}

/* Has the source put in its place a table that no alter could make of ours? */
static bool
needs_replacing(const ImportItem *item)
{
	CatalogTableDefinition *theirs = catalog_hms_definition(item->source);
	CatalogTableDefinition *ours = catalog_hms_definition(item->local);

	return (theirs->type != ours->type &&
			(catalog_is_view(theirs->type) || catalog_is_view(ours->type))) ||
		   (theirs->metadata_location == NULL) != (ours->metadata_location == NULL) ||
		   !same_key_names(theirs->keys, ours->keys);
}

static CatalogTable *
open_table(const ImportScope *scope, List *items)
{
	return catalog_table_open(name_of(scope, items), CATALOG_ALTER_TABLE, false);
}

static void
lock_table(const ImportScope *scope, List *items)
{
	(void) open_table(scope, items);
}

static void
create_table(const ImportScope *scope, List *items)
{
	catalog_hms_store_table(catalog_namespace_open(scope->name, CATALOG_CREATE_TABLE),
							source_of(items), catalog_hms_definition(source_of(items)));
}

/* If we have missed commits, this makes the last one start where the source's did. */
static void
catch_up(CatalogName name, const HiveTable *theirs, const HiveTable *ours)
{
	CatalogTableDefinition *target = catalog_hms_definition(theirs);
	char *current = catalog_hms_definition(ours)->metadata_location;
	char *previous = target->previous_metadata_location;

	if (previous != NULL && !catalog_same_text(current, previous) &&
		!catalog_same_text(current, target->metadata_location))
		catalog_pointer_move(catalog_table_open(name, CATALOG_COMMIT_TABLE, false),
							 previous);
}

static void
update_table(const ImportScope *scope, List *items)
{
	ImportItem *item = linitial(items);
	HiveTable *theirs = item->source;
	HiveTable *ours = item->local;
	CatalogTable *table;

	catch_up(name_of(scope, items), theirs, ours);
	table = open_table(scope, items);
	catalog_hms_restore_table(table, theirs);
	if (theirs->create_time != ours->create_time)
		catalog_import_date_table(table->object.id,
								  time_t_to_timestamptz(theirs->create_time));

	/* Statistics follow their columns, which is no change of a user's. */
	if (!catalog_hms_same_fields(theirs->storage->columns, ours->storage->columns))
		catalog_import_unsettle(
			(CatalogImportGroup){item->record.id, catalog_import_statistics.noun});
}

static void
drop_table(const ImportScope *scope, List *items)
{
	CatalogTable *table =
		catalog_table_open(name_of(scope, items), CATALOG_DROP_TABLE, false);

	catalog_table_drop(table, false, table->object.id);
}

/* The source may still be serving the same files. */
static void
protect_files(const ImportScope *scope, List *items)
{
	catalog_table_mark_imported(
		catalog_table_open(name_of(scope, items), CATALOG_COMMIT_TABLE, false)
			->object.id);
}

const ImportKind catalog_import_tables = {
	"table",
	&catalog_hive_table,
	.ignored_member = "temporary",
	.is_parent = true,
	.list = list_tables,
	.fetch = fetch_table,
	.lock = lock_table,
	.create = create_table,
	.update = update_table,
	.drop = drop_table,
	.adopt = protect_files,
	.objection = object_to_table,
	.needs_replacing = needs_replacing,
	.contents = {&catalog_import_partitions, &catalog_import_constraints,
				 &catalog_import_foreign_keys},
};
