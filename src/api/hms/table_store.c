/*
 * table_store.c
 *		Storing a table as an engine has sent it.
 *
 * An engine alters a table by sending all of it back, but it was not told all: not
 * NOT NULL, the case of names or the other dialects of a view.  And it was told
 * what is not stored, such as a default owner.  So we compare what it sent with
 * what it was told, and apply only the differences.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "base/text.h"
#include "model/pointer.h"
#include "types/location.h"
#include "types/properties.h"

/* The database must have been opened for CATALOG_CREATE_TABLE. */
void
catalog_hms_store_table(const CatalogNamespace *database, const HiveTable *given,
						CatalogTableDefinition *definition)
{
	CatalogName name = {database->object.name.catalog, database->object.name.database,
						given->name};

	if (definition->metadata_location != NULL)
		catalog_location_check_length(definition->metadata_location);
	if (definition->type == CATALOG_MATERIALIZED_VIEW)
		definition->sources = catalog_hms_watch_sources(name, given->creation);
	(void) catalog_table_create(database, given->name, definition, false);
}

HmsTableChange
catalog_hms_table_change(CatalogTable *table, const HiveTable *given)
{
	HmsTableChange change = {catalog_hms_definition(catalog_hms_table(table)),
							 catalog_hms_definition(given), given->creation};

	if (change.after->location == NULL)
		change.after->location = change.before->location;
	return change;
}

static bool
same_columns(List *a, List *b)
{
	ListCell *first;
	ListCell *second;

	forboth(first, a, second, b)
	{
		if (((CatalogColumn *) lfirst(first))->nullable !=
			((CatalogColumn *) lfirst(second))->nullable)
			return false;
	}
	return catalog_hms_same_fields(catalog_hms_fields(a), catalog_hms_fields(b));
}

bool
catalog_hms_changes_columns(const HmsTableChange *change)
{
	return !same_columns(change->before->columns, change->after->columns) ||
		   !same_columns(change->before->engine_columns, change->after->engine_columns);
}

/* The pointer apart. */
bool
catalog_hms_changes_only_properties(const HmsTableChange *change)
{
	const CatalogTableDefinition *before = change->before;
	const CatalogTableDefinition *after = change->after;

	return before->type == after->type && !catalog_hms_changes_columns(change) &&
		   same_columns(before->keys, after->keys) &&
		   catalog_same_text(before->location, after->location) &&
		   catalog_same_text(before->comment, after->comment) &&
		   catalog_json_equal(before->storage, after->storage) &&
		   catalog_json_equal(before->engine_fields, after->engine_fields);
}

/* Columns that stay in their place keep what Hive's protocol cannot say of them. */
static List *
inherit(List *columns, List *told, List *stored)
{
	ListCell *cell;
	ListCell *told_cell;
	ListCell *stored_cell;

	forthree(cell, columns, told_cell, told, stored_cell, stored)
	{
		CatalogColumn *column = lfirst(cell);
		CatalogColumn *old = lfirst(stored_cell);

		if (!catalog_same_name(column->name, old->name))
			continue;
		column->name = old->name;
		if (column->nullable == ((CatalogColumn *) lfirst(told_cell))->nullable)
			column->nullable = old->nullable;
	}
	return columns;
}

static bool
changes_field(const HmsTableChange *change, const char *key)
{
	return !catalog_same_text(catalog_json_get_text(change->before->engine_fields, key),
							  catalog_json_get_text(change->after->engine_fields, key));
}

static Jsonb *
merge(Jsonb *stored, Jsonb *before, Jsonb *after)
{
	if (catalog_json_equal(before, after))
		return stored;
	return catalog_properties_merge(stored,
									catalog_properties_difference(before, after));
}

/* Refuses what the model has no way to do. */
static void
check_kind(const CatalogTable *table, const HmsTableChange *change)
{
	const CatalogTableDefinition *after = change->after;
	const char *problem = NULL;

	if (after->type != table->type &&
		(catalog_is_view(after->type) || catalog_is_view(table->type)))
		problem = "A table and a view cannot become each other.";
	else if (table->metadata_location != NULL && after->metadata_location == NULL)
		problem =
			"It must keep its parameters \"table_type\" and \"metadata_location\".";
	else if (list_length(after->keys) != list_length(table->keys))
		problem = "Partition keys cannot be added or removed.";
	for (int i = 0; problem == NULL && i < list_length(table->keys); i++)
	{
		if (!catalog_same_name(((CatalogColumn *) list_nth(after->keys, i))->name,
							   ((CatalogColumn *) list_nth(table->keys, i))->name))
			problem = "Partition keys cannot be renamed.";
	}
	if (problem != NULL)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("cannot alter table \"%s\"", table->object.full_name),
						errdetail_internal("%s", problem)));
}

/* What the table's definition becomes, the pointer apart. */
CatalogTableDefinition *
catalog_hms_changed_definition(CatalogTable *table, const HmsTableChange *change)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	const CatalogTableDefinition *before = change->before;
	const CatalogTableDefinition *after = change->after;

	check_kind(table, change);
	if (changes_field(change, "original_text") ||
		changes_field(change, "expanded_text"))
	{
		/* What we composed for the old query must now be stored, if it is to stay. */
		definition->queries = after->queries;
		definition->properties = before->properties;
		definition->engine_fields = before->engine_fields;
	}
	definition->type = after->type;
	definition->keys = inherit(after->keys, before->keys, definition->keys);
	definition->properties =
		merge(definition->properties, before->properties, after->properties);
	definition->engine_fields =
		merge(definition->engine_fields, before->engine_fields, after->engine_fields);
	definition->reach = change->cascade ? CATALOG_REACH_ALL : CATALOG_REACH_NONE;

	if (catalog_hms_changes_columns(change))
	{
		definition->columns =
			inherit(after->columns, before->columns, definition->columns);
		definition->engine_columns = after->engine_columns;
	}
	if (!catalog_same_text(before->location, after->location))
		definition->location = after->location;
	if (!catalog_same_text(before->comment, after->comment))
		definition->comment = after->comment;
	if (!catalog_same_text(before->format, after->format))
		definition->format = after->format;
	if (!catalog_json_equal(before->storage, after->storage))
		definition->storage = after->storage;
	if (table->type == CATALOG_MATERIALIZED_VIEW && change->creation != NULL &&
		changes_field(change, "sources"))
		definition->sources =
			catalog_hms_watch_sources(table->object.name, change->creation);
	return definition;
}

/*
 * Makes a table, opened for CATALOG_ALTER_TABLE, like the given one.  Its pointer
 * moves to the given one's, wherever it was.
 */
void
catalog_hms_restore_table(CatalogTable *table, const HiveTable *given)
{
	HmsTableChange change = catalog_hms_table_change(table, given);
	char *pointer = change.after->metadata_location;

	(void) catalog_table_redefine(table,
								  catalog_hms_changed_definition(table, &change));
	if (!catalog_same_text(pointer, table->metadata_location))
		catalog_pointer_move(
			catalog_table_open(table->object.name, CATALOG_COMMIT_TABLE, false),
			pointer);
}
