/*
 * engine.c
 *		What engines keep among a table's properties.
 *
 * Spark and Trino put their own copy of a schema or a query there, and believe
 * that over ours.  They also report statistics by changing properties.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/text.h"
#include "model/change.h"
#include "model/engine.h"
#include "model/partition.h"
#include "model/statistics.h"
#include "model/view.h"
#include "types/properties.h"

/* Each of these stands for all properties that start with it. */
static const char *const view_copies[] = {CATALOG_SPARK_SCHEMA_PROPERTY,
										  CATALOG_TRINO_VIEW_PROPERTY,
										  "view.query.out.", NULL};
static const char *const statistics[] = {"spark.sql.statistics.",
										 "COLUMN_STATS_ACCURATE",
										 "STATS_GENERATED",
										 "numRows",
										 "numFiles",
										 "totalSize",
										 "rawDataSize",
										 "transient_lastDdlTime",
										 NULL};

static bool
starts_with_any(const char *key, const char *const *prefixes)
{
	for (; *prefixes != NULL; prefixes++)
	{
		if (strncmp(key, *prefixes, strlen(*prefixes)) == 0)
			return true;
	}
	return false;
}

/* Did Spark make this table with USING? */
bool
catalog_spark_owns_schema(Jsonb *properties)
{
	char *provider = catalog_json_get_text(properties, CATALOG_PROVIDER_PROPERTY);

	return provider != NULL && !catalog_same_name(provider, "hive") &&
		   (catalog_json_get(properties, CATALOG_SPARK_SCHEMA_PROPERTY) != NULL ||
			catalog_json_get(properties, CATALOG_SPARK_SCHEMA_PROPERTY ".part.0") !=
				NULL);
}

/* For a change of columns that Spark would never see. */
void
catalog_require_own_schema(CatalogTable *table)
{
	if (catalog_spark_owns_schema(catalog_table_properties(table)))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("cannot change the columns of table \"%s\"",
							   table->object.full_name),
						errdetail("Spark keeps them in the property \"%s\".",
								  CATALOG_SPARK_SCHEMA_PROPERTY),
						errhint("Alter the table in Spark.")));
}

/* For a view that gets another query or other columns than an engine gave it. */
void
catalog_view_forget_engine(CatalogTableDefinition *definition)
{
	List *members = catalog_json_members(&definition->properties->root);
	bool was_trinos =
		catalog_json_get(definition->properties, CATALOG_TRINO_VIEW_PROPERTY) != NULL;
	CatalogJson *kept = catalog_json_start();
	ListCell *cell;

	if (definition->engine_fields == NULL)
		return;
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		/* Trino marks its views by their "comment", and has the real one elsewhere. */
		if (!starts_with_any(member->key, view_copies) &&
			!(was_trinos && strcmp(member->key, "comment") == 0))
			catalog_json_put(kept, member->key, &member->value);
	}
	definition->properties = catalog_json_finish(kept);
	definition->engine_columns = NIL;
	definition->engine_fields = NULL;
}

/*
 * Are a table's files the catalog's to delete?  A materialized view has no type that
 * says otherwise, so Hive marks an external one by a property.
 */
bool
catalog_owns_files(CatalogTableType type, Jsonb *properties)
{
	char *external = catalog_json_get_text(properties, CATALOG_EXTERNAL_PROPERTY);

	if (type != CATALOG_MATERIALIZED_VIEW)
		return type == CATALOG_MANAGED_TABLE;
	return external == NULL || !catalog_same_name(external, "true");
}

bool
catalog_table_owns_files(CatalogTable *table)
{
	return catalog_owns_files(table->type, catalog_table_properties(table));
}

/* Do these changes to properties do no more than any writer of data does? */
bool
catalog_are_statistics(Jsonb *changes)
{
	List *members = catalog_json_members(&changes->root);
	ListCell *cell;

	foreach(cell, members)
	{
		if (!starts_with_any(((CatalogJsonMember *) lfirst(cell))->key, statistics))
			return false;
	}
	return true;
}

/*
 * The table must have been opened for CATALOG_SET_STATISTICS.  Without partitions,
 * this is all that we hear of an engine's writes.
 */
void
catalog_set_engine_statistics(CatalogTable *table, Jsonb *changes)
{
	CatalogJson *payload = catalog_json_start();
	CatalogChange *change;

	Assert(catalog_are_statistics(changes));
	if (JB_ROOT_COUNT(changes) == 0)
		return;
	(void) catalog_properties_merge(catalog_table_properties(table), changes);
	catalog_json_put_text(payload, "partition", NULL);
	catalog_json_put_jsonb(payload, "properties", changes);
	change = catalog_change_begin(CATALOG_SET_STATISTICS, &table->object,
								  catalog_json_finish(payload));

	catalog_statistics_write_counts(table, NULL, changes);
	if (table->keys == NIL)
		catalog_note_data_change(table);
	catalog_change_end(change);
}
