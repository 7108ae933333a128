/*
 * convert_view.c
 *		The two texts of Hive's views as the model's queries, and back.
 *
 * The texts that an engine stored are kept as they are, beside the query that we
 * found in them.  For a view that was made in SQL they are composed.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "base/text.h"
#include "formats/trino_view.h"
#include "model/engine.h"
#include "model/view.h"
#include "types/properties.h"

#define SPARK_DIALECT "spark"
#define TRINO_DIALECT "trino"

/* No name that Hive allows has one. */
#define SOURCE_SEPARATOR "\n"

static void
read_trino_view(const CatalogTrinoView *view, CatalogTableDefinition *definition)
{
	definition->properties = catalog_properties_merge(
		definition->properties, catalog_properties_one("comment", definition->comment));
	definition->comment = view->comment;
	definition->queries = catalog_properties_one(TRINO_DIALECT, view->query);
	if (definition->columns != NIL)
	{
		definition->engine_columns = definition->columns;
		definition->columns = view->columns;
	}
}

static void
read_creation(const HiveCreation *creation, CatalogJson *engine_fields)
{
	StringInfoData sources;

	initStringInfo(&sources);
	for (int i = 0; i < creation->sources.count; i++)
		appendStringInfo(&sources, "%s" SOURCE_SEPARATOR,
						 ((char **) creation->sources.items)[i]);
	catalog_json_put_text(engine_fields, "sources", sources.data);
	catalog_hms_put_text(engine_fields, "valid_transactions",
						 creation->valid_transactions);
	catalog_hms_put_number(engine_fields, "materialized_at", creation->materialized_at);
}

/* A table may have texts too, and gets them back. */
void
catalog_hms_read_view(const HiveTable *given, CatalogTableDefinition *definition,
					  CatalogJson *engine_fields)
{
	char *query = given->original_text ? given->original_text : given->expanded_text;
	bool is_sparks =
		catalog_hms_lookup(given->parameters, "spark.sql.create.version") != NULL;
	CatalogTrinoView view;

	catalog_hms_put_text(engine_fields, "original_text", given->original_text);
	catalog_hms_put_text(engine_fields, "expanded_text", given->expanded_text);
	if (given->creation != NULL)
		read_creation(given->creation, engine_fields);
	if (!catalog_is_view(definition->type) || definition->metadata_location != NULL)
		return;

	if (query == NULL)
		definition->queries = catalog_json_empty();
	else if (catalog_trino_view_decode(query, &view))
		read_trino_view(&view, definition);
	else
		definition->queries = catalog_properties_one(
			is_sparks ? SPARK_DIALECT : CATALOG_DEFAULT_DIALECT, query);
}

/* The query for engines that read Hive's texts as SQL; NULL if only Trino has one. */
static char *
plain_query(Jsonb *queries)
{
	char *query = catalog_json_get_text(queries, SPARK_DIALECT);
	List *members = catalog_json_members(&queries->root);
	ListCell *cell;

	if (query == NULL)
		query = catalog_json_get_text(queries, CATALOG_DEFAULT_DIALECT);
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (query == NULL && strcmp(member->key, TRINO_DIALECT) != 0)
			query = catalog_json_scalar_text(&member->value);
	}
	return query;
}

/*
 * Trino reads the original text and Spark the expanded one, so a view can serve both.
 * A dialect that was added in SQL fills whichever text the first engine did not need.
 */
static void
compose_texts(const CatalogTableDefinition *definition, HiveTable *table,
			  CatalogJson *parameters)
{
	CatalogTrinoView view = {catalog_json_get_text(definition->queries, TRINO_DIALECT),
							 definition->comment, definition->columns};
	char *query = plain_query(definition->queries);

	if (catalog_json_get(definition->properties, CATALOG_TRINO_VIEW_PROPERTY) != NULL &&
		table->original_text != NULL)
	{
		if (query != NULL && view.query != NULL)
		{
			table->expanded_text = query;
			table->storage->columns = catalog_hms_fields(definition->columns);
		}
		return;
	}
	if (table->original_text == NULL && table->expanded_text == NULL)
		table->original_text = table->expanded_text = query;
	if (view.query == NULL || definition->type != CATALOG_VIEW)
		return;

	table->original_text = catalog_trino_view_encode(&view);
	if (table->expanded_text == NULL)
		table->expanded_text = "/* Presto View */";
	catalog_json_put_text(parameters, CATALOG_TRINO_VIEW_PROPERTY, "true");
	catalog_json_put_text(parameters, "comment", "Presto View");
}

/* Hive names a source as database.table. */
static ThriftList
sources_of(const CatalogTableDefinition *definition)
{
	char *stored = catalog_json_get_text(definition->engine_fields, "sources");
	List *names = NIL;
	ListCell *cell;

	for (char *end; stored != NULL && (end = strstr(stored, SOURCE_SEPARATOR));
		 stored = end + 1)
		names = lappend(names, pnstrdup(stored, end - stored));
	if (stored != NULL)
		return catalog_hms_text_list(names);

	foreach(cell, definition->sources)
	{
		char *full_name = ((CatalogObject *) lfirst(cell))->full_name;
		CatalogName name;

		if (full_name == NULL ||
			!catalog_find_id(CATALOG_KIND_TABLE, ((CatalogObject *) lfirst(cell))->id,
							 CATALOG_SEE_STATEMENT))
			continue;
		name = catalog_name_parse(full_name, CATALOG_DEPTH_OBJECT);
		names =
			lappend(names, catalog_fold(psprintf("%s.%s", name.database, name.object)));
	}
	return catalog_hms_text_list(names);
}

void
catalog_hms_show_view(const CatalogTableDefinition *definition, HiveTable *table,
					  CatalogJson *parameters)
{
	Jsonb *fields = definition->engine_fields;

	table->original_text = catalog_json_get_text(fields, "original_text");
	table->expanded_text = catalog_json_get_text(fields, "expanded_text");
	if (definition->queries != NULL)
		compose_texts(definition, table, parameters);
	if (definition->sources == NIL && catalog_json_get(fields, "sources") == NULL)
		return;

	table->creation = palloc(sizeof(HiveCreation));
	*table->creation =
		(HiveCreation){table->catalog,
					   table->database,
					   table->name,
					   sources_of(definition),
					   catalog_json_get_text(fields, "valid_transactions"),
					   catalog_hms_get_number(fields, "materialized_at")};
}

/* The sources for a materialized view's definition: those that can be watched. */
List *
catalog_hms_watch_sources(CatalogName view, const HiveCreation *creation)
{
	List *names = NIL;

	for (int i = 0; creation != NULL && i < creation->sources.count; i++)
	{
		char *source = ((char **) creation->sources.items)[i];
		char *dot = strchr(source, '.');
		CatalogName name = {view.catalog,
							dot ? pnstrdup(source, dot - source) : view.database,
							dot ? dot + 1 : source};
		CatalogTable *table = (CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name,
															CATALOG_SEE_CURRENT);

		if (table != NULL && table->type != CATALOG_VIEW)
			names = lappend(names, table->object.full_name);
	}
	return names ? catalog_view_watch(view, names) : NIL;
}
