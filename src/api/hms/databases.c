/*
 * databases.c
 *		The methods for databases.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "api/hms/databases.h"
#include "api/hms/fields.h"
#include "base/settings.h"
#include "base/text.h"
#include "lake/directory.h"
#include "lake/managed.h"
#include "model/access.h"
#include "types/pattern.h"

typedef struct Arguments
{
	CatalogName name;
	HiveDatabase *database;
	bool if_exists;
	bool delete_data;
	bool cascade;
} Arguments;

static CatalogName
name_of(const HiveDatabase *database)
{
	return catalog_hms_name((CatalogName){database->catalog, database->name},
							CATALOG_DEPTH_DATABASE);
}

static void
create_database(HmsCall *call, void *arguments)
{
	HiveDatabase *given = ((Arguments *) arguments)->database;
	CatalogName name = name_of(given);
	CatalogNamespace *database;

	given->create_time.is_set = false;
	catalog_hms_store_database(name, given);
	database = (CatalogNamespace *) catalog_find(CATALOG_KIND_DATABASE, name,
												 CATALOG_SEE_CURRENT);
	if (database != NULL)
		catalog_make_directories(list_make1(database->options.location));
}

/* The stock database is there for engines even before the first write makes it. */
static char *
stock_location(CatalogName name)
{
	CatalogNamespace *catalog = (CatalogNamespace *) catalog_find(
		CATALOG_KIND_CATALOG, catalog_name_parent(name), CATALOG_SEE_STATEMENT);

	return catalog_default_database_location(catalog, name.database);
}

/* Raises an error unless the caller may know of it.  Only the stock one can be NULL. */
CatalogNamespace *
catalog_hms_known_database(CatalogName name)
{
	CatalogObject *database = catalog_namespace_fetch(
		CATALOG_KIND_DATABASE, catalog_name_key(name), 0, CATALOG_SEE_STATEMENT);

	if (database != NULL)
		database->privileges = catalog_privileges(catalog_acting_role(), database);
	if (!catalog_name_is_stock(name) &&
		(database == NULL ||
		 (database->privileges == 0 && !catalog_database_shows_name(database))))
		catalog_report_missing(CATALOG_KIND_DATABASE, name, CATALOG_SEE_STATEMENT);
	return (CatalogNamespace *) database;
}

/* Without "select" a role is told only what an engine needs to act for it. */
static HiveDatabase
describe(CatalogName name)
{
	CatalogNamespace *database = catalog_hms_known_database(name);
	HiveDatabase outline = {.name = catalog_fold(name.database),
							.catalog = catalog_fold(name.catalog)};

	if (database == NULL)
		outline.location = stock_location(name);
	else if (database->object.privileges & CATALOG_SELECT)
		return *catalog_hms_database(database);
	else if (database->object.privileges != 0)
		outline.location = database->options.location;
	return outline;
}

static void
get_database(HmsCall *call, void *arguments)
{
	HiveDatabase database = describe(
		catalog_hms_name(((Arguments *) arguments)->name, CATALOG_DEPTH_DATABASE));

	catalog_hms_reply(call, &database);
}

static int
compare_texts(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

/* In lower case and in order.  The pattern comes where a database's name would. */
List *
catalog_hms_database_names(CatalogName sought)
{
	CatalogPattern *pattern = catalog_pattern_compile(sought.database);
	List *databases = catalog_known_databases(sought.catalog);
	List *names = NIL;
	ListCell *cell;

	if (catalog_name_is_stock((CatalogName){sought.catalog}))
		names = list_make1(CATALOG_STOCK_DATABASE);
	foreach(cell, databases)
	{
		CatalogName name = ((CatalogObject *) lfirst(cell))->name;

		if (!catalog_name_is_stock(name))
			names = lappend(names, catalog_fold(name.database));
	}
	list_sort(names, compare_texts);
	foreach(cell, names)
	{
		if (!catalog_pattern_matches(pattern, lfirst(cell)))
			names = foreach_delete_current(names, cell);
	}
	return names;
}

static void
get_databases(HmsCall *call, void *arguments)
{
	List *names = catalog_hms_database_names(
		catalog_hms_split_name(((Arguments *) arguments)->name));

	catalog_hms_reply_items(call, catalog_hms_text_list(names));
}

static void
get_database_objects(HmsCall *call, void *arguments)
{
	CatalogName sought = catalog_hms_split_name(((Arguments *) arguments)->name);
	List *names = catalog_hms_database_names(sought);
	ListCell *cell;

	foreach(cell, names)
	{
		HiveDatabase database = describe((CatalogName){sought.catalog, lfirst(cell)});

		catalog_hms_reply_item(call, &database);
	}
}

static void
alter_database(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = args->name;

	if (name.catalog == NULL)
		name.catalog = args->database->catalog;
	name = catalog_hms_name(name, CATALOG_DEPTH_DATABASE);
	if (!catalog_same_name(name.database, name_of(args->database).database))
		catalog_hms_throw(
			call, HMS_META,
			"a database cannot be renamed through the metastore's protocol");
	catalog_hms_restore_database(catalog_namespace_open(name, CATALOG_ALTER_DATABASE),
								 args->database);
}

static void
purge_database(CatalogName name, bool cascade)
{
	List *tables = cascade ? catalog_readable_tables(name) : NIL;
	ListCell *cell;

	foreach(cell, tables)
		catalog_require_purgeable(lfirst(cell));
	catalog_purge_database(name, cascade);
}

static void
drop_database(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = catalog_hms_name(args->name, CATALOG_DEPTH_DATABASE);

	if (catalog_name_is_stock(name))
		catalog_hms_throw(call, HMS_META, "the default database cannot be dropped");
	if (catalog_open(CATALOG_KIND_DATABASE, name, CATALOG_DROP_DATABASE,
					 args->if_exists) != NULL)
	{
		if (args->delete_data)
			purge_database(name, args->cascade);
		else
			(void) catalog_drop_namespace(name, false, args->cascade);
	}
	catalog_hms_reply_finished(call);
}

/* clang-format off */
#define DATABASE(id) THRIFT_REQUIRED(Arguments, id, database, &catalog_hive_database)

#define CREATE_THROWS {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}
#define DROP_THROWS {HMS_NO_SUCH_OBJECT, HMS_INVALID_OPERATION, HMS_META}

static const HmsMethod methods[] = {
	{"create_database", create_database, THRIFT_MEMBERS(DATABASE(1)), NULL, CREATE_THROWS},

	/* A CreateDatabaseRequest has the fields of a Database. */
	{"create_database_req", create_database, THRIFT_MEMBERS(DATABASE(1)), NULL, CREATE_THROWS},

	{"get_database", get_database, THRIFT_MEMBERS(DATABASE_NAME(1)),
	 &catalog_hive_database, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_database_req", get_database, HMS_REQUEST(DATABASE_NAME(1), CATALOG_NAME(2)),
	 &catalog_hive_database, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_databases", get_databases, THRIFT_MEMBERS(DATABASE_NAME(1)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_all_databases", get_databases, NULL, &catalog_thrift_texts, {HMS_META}},
	{"get_databases_req", get_database_objects, HMS_REQUEST(CATALOG_NAME(1), DATABASE_NAME(2)),
	 THRIFT_LIST_OF(&catalog_hive_database), {HMS_META}, .wrapped_in = 1},
	{"alter_database", alter_database, THRIFT_MEMBERS(DATABASE_NAME(1), DATABASE(2)),
	 NULL, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"alter_database_req", alter_database, HMS_REQUEST(DATABASE_NAME(1), DATABASE(2)),
	 NULL, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"drop_database", drop_database,
	 THRIFT_MEMBERS(DATABASE_NAME(1), FLAG(2, delete_data), FLAG(3, cascade)),
	 NULL, DROP_THROWS},
	{"drop_database_req", drop_database,
	 HMS_REQUEST(DATABASE_NAME(1), CATALOG_NAME(2), FLAG(3, if_exists), FLAG(4, delete_data),
				 FLAG(5, cascade)),
	 &catalog_hive_progress, DROP_THROWS},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_database_methods = {sizeof(Arguments), methods};
