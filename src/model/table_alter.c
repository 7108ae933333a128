/*
 * table_alter.c
 *		Requests to create and alter Hive tables, as edits to a definition.
 */
#include "postgres.h"

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "model/engine.h"
#include "types/file_format.h"
#include "types/location.h"
#include "types/properties.h"

/*
 * Applies a user's "storage" argument to a table's or a partition's storage.  The
 * old fields are not checked: a partition may be sorted by a column since dropped.
 */
Jsonb *
catalog_altered_storage(const char *table_name, List *columns, Jsonb *storage,
						Jsonb *changes)
{
	CatalogNameMap *known = catalog_column_map(columns);
	CatalogSubject subject;
	Jsonb *altered;
	List *names;
	ListCell *cell;

	catalog_subject_begin(&subject, "table", table_name);
	altered = catalog_format_merge(storage, changes);
	catalog_subject_end(&subject);

	names = catalog_format_columns(changes);
	foreach(cell, names)
		(void) catalog_mapped_column(table_name, known, lfirst(cell));
	return altered;
}

static void
apply_options(const char *table_name, CatalogTableDefinition *definition,
			  CatalogTableOptions options)
{
	CatalogSubject subject;

	if (options.location != NULL)
		definition->location = options.location;
	if (options.has_external)
		definition->type =
			options.external ? CATALOG_EXTERNAL_TABLE : CATALOG_MANAGED_TABLE;
	if (options.storage != NULL)
	{
		definition->storage = catalog_altered_storage(
			table_name, definition->columns, definition->storage, options.storage);
		definition->format = catalog_format_name(definition->storage);
	}
	definition->comment = catalog_altered_text(definition->comment, options.comment);

	catalog_subject_begin(&subject, "table", table_name);
	if (options.location != NULL)
		catalog_location_check_length(options.location);
	definition->properties =
		catalog_properties_merge(definition->properties, options.properties);
	catalog_subject_end(&subject);
}

/* The definition need hold only the columns, the keys and the format. */
bool
catalog_create_table(CatalogName name, CatalogTableDefinition *definition,
					 CatalogTableOptions options, bool if_not_exists)
{
	char *table_name = catalog_name_to_string(name);

	catalog_check_columns(table_name, definition);

	definition->type =
		options.location ? CATALOG_EXTERNAL_TABLE : CATALOG_MANAGED_TABLE;
	definition->storage = catalog_format_storage(definition->format);
	definition->format = catalog_format_name(definition->storage);
	apply_options(table_name, definition, options);

	return catalog_table_create(
		catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_TABLE),
		name.object, definition, if_not_exists);
}

void
catalog_alter_table(CatalogName name, CatalogTableOptions options)
{
	CatalogTable *table = catalog_table_open(name, CATALOG_ALTER_TABLE, false);
	CatalogTableDefinition *definition = catalog_table_definition(table);

	apply_options(table->object.full_name, definition, options);
	if (options.storage != NULL || definition->type != table->type ||
		(options.location != NULL && catalog_is_view(table->type)))
		catalog_table_require_hive(table);
	(void) catalog_table_redefine(table, definition);
}
