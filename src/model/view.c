/*
 * view.c
 *		Creating, altering and dropping views, materialized or not.
 *
 * A view is a table whose definition has queries: one for each dialect of SQL in
 * which somebody has written it.  We never parse them.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/text.h"
#include "model/engine.h"
#include "model/view.h"
#include "types/file_format.h"
#include "types/properties.h"

/* Edits a definition in memory.  An empty query removes that of its dialect. */
void
catalog_view_apply(const char *view_name, CatalogTableDefinition *definition,
				   CatalogViewOptions options)
{
	const char *dialect = options.dialect ? options.dialect : CATALOG_DEFAULT_DIALECT;

	catalog_name_check_part(dialect);
	if (options.query != NULL)
		definition->queries = catalog_properties_merge(
			definition->queries,
			catalog_properties_one(catalog_fold(dialect),
								   catalog_altered_text(NULL, options.query)));
	if (options.columns != NULL)
		definition->columns = catalog_parse_columns(options.columns);
	definition->comment = catalog_altered_text(definition->comment, options.comment);
	definition->properties =
		catalog_properties_merge(definition->properties, options.properties);

	if (definition->queries == NULL || JB_ROOT_COUNT(definition->queries) == 0 ||
		definition->columns == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("view \"%s\" needs a query and at least one column",
							   view_name)));
}

static void
require_type(const CatalogTable *table, bool is_right, const char *wanted)
{
	if (!is_right)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a %s", table->object.full_name, wanted)));
}

/* By name and type: a comment makes no difference to the rows. */
bool
catalog_view_same_columns(List *a, List *b)
{
	ListCell *first;
	ListCell *second;

	forboth(first, a, second, b)
	{
		if (!catalog_same_name(((CatalogColumn *) lfirst(first))->name,
							   ((CatalogColumn *) lfirst(second))->name) ||
			strcmp(((CatalogColumn *) lfirst(first))->type,
				   ((CatalogColumn *) lfirst(second))->type) != 0)
			return false;
	}
	return list_length(a) == list_length(b);
}

/* The other dialects' queries stay only if they could still be the same view. */
static bool
replace(CatalogTable *view, CatalogTableDefinition *definition,
		CatalogViewOptions options)
{
	CatalogTableDefinition *old = catalog_table_definition(view);

	require_type(view,
				 view->type == definition->type && view->metadata_location == NULL,
				 definition->type == CATALOG_VIEW ? "view that can be replaced"
												  : "materialized view");
	if (catalog_view_same_columns(old->columns, definition->columns))
		definition->queries =
			catalog_properties_merge(old->queries, definition->queries);
	if (options.location == NULL)
		definition->location = old->location;
	if (options.format == NULL)
	{
		definition->storage = old->storage;
		definition->format = old->format;
	}
	return catalog_table_redefine(view, definition);
}

bool
catalog_create_view(CatalogName name, CatalogTableType type, CatalogViewOptions options,
					bool or_replace, bool if_not_exists)
{
	CatalogTableDefinition definition = {.type = type, .storage = catalog_json_empty()};
	CatalogTable *existing;

	catalog_view_apply(catalog_name_to_string(name), &definition, options);
	existing = or_replace ? catalog_table_open(name, CATALOG_ALTER_TABLE, true) : NULL;
	if (existing == NULL)
		(void) catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_TABLE);

	if (type == CATALOG_MATERIALIZED_VIEW)
	{
		definition.storage =
			catalog_format_storage(options.format ? options.format : "parquet");
		definition.format = catalog_format_name(definition.storage);
		definition.location = options.location;
		definition.sources = catalog_view_watch(name, options.sources);
	}
	if (existing != NULL)
		return replace(existing, &definition, options);
	return catalog_table_create(
		catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_TABLE),
		name.object, &definition, if_not_exists);
}

void
catalog_alter_view(CatalogName name, CatalogViewOptions options)
{
	CatalogTable *view;
	CatalogTableDefinition *definition;

	if (catalog_is_temporary_view(name))
	{
		catalog_alter_temporary_view(name, options);
		return;
	}
	view = catalog_table_open(name, CATALOG_ALTER_TABLE, false);
	definition = catalog_table_definition(view);

	require_type(view, catalog_is_view(view->type), "view");
	require_type(view, view->metadata_location == NULL,
				 "view with its query in the catalog");
	if (options.columns != NULL ||
		(options.query != NULL &&
		 catalog_json_get(definition->queries,
						  catalog_fold(options.dialect ? options.dialect
													   : CATALOG_DEFAULT_DIALECT)) !=
			 NULL))
		catalog_view_forget_engine(definition);
	catalog_view_apply(view->object.full_name, definition, options);
	if (options.sets_sources)
	{
		require_type(view, view->type == CATALOG_MATERIALIZED_VIEW,
					 "materialized view");
		definition->sources = catalog_view_watch(name, options.sources);
	}
	(void) catalog_table_redefine(view, definition);
}

bool
catalog_drop_view(CatalogName name, bool if_exists, bool purge)
{
	CatalogTable *view;

	if (catalog_is_temporary_view(name))
	{
		catalog_drop_temporary_view(name);
		return true;
	}
	view = catalog_table_open(name, CATALOG_DROP_TABLE, if_exists);

	if (view == NULL)
		return false;
	require_type(view, catalog_is_view(view->type), "view");
	catalog_table_drop(view, purge, view->object.id);
	return true;
}
