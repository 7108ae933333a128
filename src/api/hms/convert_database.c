/*
 * convert_database.c
 *		Hive's catalogs and databases as the model's, and back.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "base/text.h"
#include "types/properties.h"

/* A null pointer would leave the attribute as it is; over Thrift it clears it. */
CatalogNamespaceOptions
catalog_hms_catalog_options(const HiveCatalog *catalog)
{
	return (CatalogNamespaceOptions){catalog->location ? catalog->location : "",
									 catalog->description ? catalog->description : ""};
}

/* The owner is only text to us: privileges go by the role that owns the database. */
static Jsonb *
engine_fields_of(const HiveDatabase *database)
{
	CatalogJson *json = catalog_json_start();

	catalog_hms_put_owner(json, database->owner, database->owner_type);
	catalog_hms_put_text(json, "managed_location", database->managed_location);
	catalog_hms_put_number(json, "type", database->type);
	catalog_hms_put_text(json, "connector", database->connector);
	catalog_hms_put_text(json, "remote_name", database->remote_name);
	return catalog_json_finish(json);
}

HiveDatabase *
catalog_hms_database(const CatalogNamespace *database)
{
	HiveDatabase *result = palloc(sizeof(HiveDatabase));
	Jsonb *fields = database->options.engine_fields;

	*result = (HiveDatabase){
		.name = catalog_fold(database->object.name.database),
		.description = database->options.comment,
		.location = database->options.location,
		.parameters = catalog_hms_parameters(database->options.properties),
		.catalog = catalog_fold(database->object.name.catalog),
		.create_time = THRIFT_SOME(catalog_hms_time(database->options.created_at)),
		.managed_location = catalog_json_get_text(fields, "managed_location"),
		.type = catalog_hms_get_number(fields, "type"),
		.connector = catalog_json_get_text(fields, "connector"),
		.remote_name = catalog_json_get_text(fields, "remote_name")};
	result->owner =
		catalog_hms_get_owner(fields, database->object.owner, &result->owner_type);

	/* To the model an empty comment is none, but Spark stores one. */
	if (result->description == NULL)
		result->description = catalog_json_get_text(fields, "description");
	return result;
}

static CatalogNamespaceOptions
options_of(const HiveDatabase *given)
{
	bool is_blank = catalog_same_text(given->description, "");

	return (CatalogNamespaceOptions){
		.location = catalog_altered_text(NULL, given->location),
		.comment = given->description ? given->description : "",
		.properties = catalog_hms_properties(given->parameters),
		.engine_fields = catalog_properties_merge(
			engine_fields_of(given),
			catalog_properties_one("description", is_blank ? "" : NULL)),
		.created_at = catalog_hms_timestamp(thrift_value_or(given->create_time, 0))};
}

void
catalog_hms_store_database(CatalogName name, const HiveDatabase *given)
{
	(void) catalog_create_namespace(name, options_of(given), false);
}

/*
 * Makes a database, opened for CATALOG_ALTER_DATABASE, like the given one.  As in
 * Hive, it keeps its location if none is given.
 */
void
catalog_hms_restore_database(CatalogNamespace *database, const HiveDatabase *given)
{
	CatalogNamespaceOptions before = options_of(catalog_hms_database(database));
	CatalogNamespaceOptions changes = options_of(given);

	changes.properties =
		catalog_properties_difference(before.properties, changes.properties);
	changes.engine_fields =
		catalog_properties_difference(before.engine_fields, changes.engine_fields);
	catalog_alter_namespace(database, changes, CATALOG_ALTER_DATABASE);
}
