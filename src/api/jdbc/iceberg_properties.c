/*
 * iceberg_properties.c
 *		Writes to the view iceberg_namespace_properties.
 *
 * The row "exists" stands for the database itself: every database shows one, and
 * deleting it after all the others drops the database, provided that it is empty.
 */
#include "postgres.h"

#include "api/jdbc/jdbc.h"
#include "base/json.h"
#include "base/text.h"
#include "model/namespace_property.h"
#include "model/pointer.h"
#include "types/properties.h"

#define EXISTS_KEY "exists"

enum
{
	PROPERTY_KEY = 2,
	PROPERTY_VALUE
};

PG_FUNCTION_INFO_V1(catalog_jdbc_write_property);

static const char *
current_value(const CatalogNamespace *database, const char *key)
{
	if (strcmp(key, EXISTS_KEY) == 0)
		return "true";
	return catalog_namespace_property(database, key);
}

/* A null pointer for the value removes the property. */
static void
set_value(CatalogNamespace *database, const char *key, char *value)
{
	CatalogNamespaceOptions changes = {0};

	if (!catalog_namespace_take_property(&changes, key, value) &&
		strcmp(key, EXISTS_KEY) != 0)
		changes.properties = catalog_properties_one(key, value);
	catalog_alter_namespace(database, changes, CATALOG_ALTER_DATABASE);
}

/* NULL if the old row's property is no longer there. */
static CatalogNamespace *
open_old(const CatalogJdbcRow *old_row, CatalogAction action)
{
	CatalogNamespace *database = (CatalogNamespace *) catalog_open(
		CATALOG_KIND_DATABASE, catalog_jdbc_database_name(old_row), action, true);

	return database && current_value(database, old_row->values[PROPERTY_KEY]) ? database
																			  : NULL;
}

/*
 * A database that only its tables implied has yet to be given its "exists" row,
 * so a migration may copy the two views in either order.
 */
static bool
insert_property(const CatalogJdbcRow *new_row)
{
	char *key = catalog_jdbc_required(new_row, PROPERTY_KEY);
	char *value = catalog_jdbc_required(new_row, PROPERTY_VALUE);
	CatalogNamespace *database =
		catalog_jdbc_open_database(new_row, CATALOG_ALTER_DATABASE);

	if (strcmp(key, EXISTS_KEY) == 0 && database->is_implied)
		catalog_namespace_declare(database);
	else if (current_value(database, key) == NULL)
		set_value(database, key, value);
	else
		catalog_jdbc_report_duplicate(
			psprintf("namespace \"%s\" already has property \"%s\"",
					 database->object.full_name, catalog_excerpt(key)));
	return true;
}

static bool
update_property(const CatalogJdbcRow *old_row, const CatalogJdbcRow *new_row)
{
	char *value = catalog_jdbc_required(new_row, PROPERTY_VALUE);
	CatalogNamespace *database;

	for (int column = 0; column < PROPERTY_VALUE; column++)
	{
		if (!catalog_same_text(old_row->values[column], new_row->values[column]))
			ereport(ERROR,
					(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					 errmsg("only the value of a namespace property can be updated"),
					 errhint("To rename a namespace, use rename_database().")));
	}

	database = open_old(old_row, CATALOG_ALTER_DATABASE);
	if (database != NULL)
		set_value(database, new_row->values[PROPERTY_KEY], value);
	return database != NULL;
}

/* The view hides a property that is named like one of its own rows. */
static bool
has_other_rows(const CatalogNamespace *database)
{
	static const char *const hidden[] = {EXISTS_KEY, "location", "comment"};
	uint32 shown = JB_ROOT_COUNT(database->options.properties);

	for (size_t i = 0; i < lengthof(hidden); i++)
		shown -= catalog_json_get(database->options.properties, hidden[i]) != NULL;
	return database->options.location != NULL || database->options.comment != NULL ||
		   shown > 0;
}

/*
 * As in a plain JDBC catalog, a namespace lives on through its Iceberg tables.
 * If it holds only what these clients cannot see, they take it for empty; the
 * drop then fails, and takes the deletes of the other properties back with it.
 */
static bool
delete_property(const CatalogJdbcRow *old_row)
{
	char *key = old_row->values[PROPERTY_KEY];
	CatalogNamespace *database = open_old(old_row, CATALOG_ALTER_DATABASE);

	if (database == NULL)
		return false;
	if (strcmp(key, EXISTS_KEY) != 0)
		set_value(database, key, NULL);
	else if (!has_other_rows(database) &&
			 !catalog_database_has_format(database, CATALOG_ICEBERG))
		return catalog_drop_namespace(database->object.name, true, false);
	return true;
}

static bool
write_property(const CatalogJdbcRow *old_row, const CatalogJdbcRow *new_row)
{
	if (old_row == NULL)
		return insert_property(new_row);
	return new_row != NULL ? update_property(old_row, new_row)
						   : delete_property(old_row);
}

Datum
catalog_jdbc_write_property(PG_FUNCTION_ARGS)
{
	return catalog_jdbc_trigger(fcinfo, write_property);
}
