/*
 * views.c
 *		Statements about views.  A view's query is kept as it was written.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"

#include "api/ddl/statements.h"
#include "model/view.h"
#include "types/properties.h"

/* (name [COMMENT 'text'], ...), as columns that have no types yet. */
static List *
read_column_names(CatalogDdl *ddl)
{
	List *columns = NIL;

	do
	{
		CatalogColumn *column = palloc0(sizeof(CatalogColumn));

		column->name = catalog_ddl_identifier(ddl, "a column name");
		column->nullable = true;
		if (catalog_ddl_accept(ddl, "comment"))
			column->comment = catalog_ddl_string(ddl);
		columns = lappend(columns, column);
	} while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return columns;
}

/* The view's columns as DDL: those declared, if any are, with the query's types. */
static char *
view_columns(CatalogName name, List *declared, const char *query)
{
	List *selected = catalog_ddl_query_columns(query);
	bool matches = list_length(selected) == list_length(declared);

	if (declared == NIL && selected == NIL)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("cannot tell the columns of view \"%s\" from its query",
							   catalog_name_to_string(name)),
						errhint("List the columns after the view's name, or create the "
								"tables that it reads first.")));

	for (int i = 0; i < list_length(declared); i++)
		((CatalogColumn *) list_nth(declared, i))->type =
			matches ? ((CatalogColumn *) list_nth(selected, i))->type : "void";
	return catalog_ddl_print_columns(declared != NIL ? declared : selected);
}

/* Spark's ways to follow changes in a view's tables; we never look at those again. */
static bool
accept_schema_mode(CatalogDdl *ddl)
{
	return catalog_ddl_accept(ddl, "with schema binding|compensation|evolution") ||
		   catalog_ddl_accept(ddl, "with schema type evolution");
}

static CatalogViewOptions
options_from_properties(Jsonb *properties)
{
	CatalogTableOptions options = catalog_ddl_table_properties(properties);

	return (CatalogViewOptions){
		.dialect = catalog_json_get_text(properties, CATALOG_CARRIED_DIALECT),
		.columns = catalog_json_get_text(properties, CATALOG_CARRIED_COLUMNS),
		.comment = options.comment,
		.properties = options.properties};
}

/* The queries that show_create_table() could not put after AS, by dialect. */
static void
add_carried_queries(CatalogName name, char *carried)
{
	Jsonb *queries = catalog_properties_merge(
		NULL, DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(carried))));
	List *members = catalog_json_members(&queries->root);
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		catalog_alter_view(name, (CatalogViewOptions){.dialect = member->key,
													  .query = catalog_json_scalar_text(
														  &member->value)});
	}
}

/* What makes the view a materialized one, if show_create_table() carried that. */
static CatalogTableType
read_materialization(Jsonb *properties, CatalogViewOptions *options)
{
	char *carried = catalog_json_get_text(properties, CATALOG_CARRIED_MATERIALIZED);
	Jsonb *fields;
	JsonbValue *sources;

	if (carried == NULL)
		return CATALOG_VIEW;
	fields = DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(carried)));
	catalog_require_json_object(fields, CATALOG_CARRIED_MATERIALIZED);
	options->format = catalog_json_get_text(fields, "format");
	options->location = catalog_json_get_text(fields, "location");

	/* The model objects if this leaves no sources. */
	sources = catalog_json_get(fields, "sources");
	if (sources != NULL && sources->type == jbvBinary)
		options->sources = catalog_json_strings(sources);
	if (list_member_ptr(options->sources, NULL))
		options->sources = NIL;
	return CATALOG_MATERIALIZED_VIEW;
}

void
catalog_ddl_create_view(CatalogDdl *ddl, CatalogDdlCreate create)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	List *declared = catalog_ddl_accept(ddl, "(") ? read_column_names(ddl) : NIL;
	char *comment = NULL;
	Jsonb *properties = NULL;
	CatalogViewOptions options;
	char *carried;
	bool changed;

	for (;;)
	{
		if (comment == NULL && catalog_ddl_accept(ddl, "comment"))
			comment = catalog_ddl_string(ddl);
		else if (properties == NULL && catalog_ddl_accept(ddl, "tblproperties"))
			properties = catalog_ddl_properties(ddl);
		else if (catalog_ddl_peek(ddl, "using"))
			catalog_ddl_refuse("CREATE VIEW USING", CATALOG_NEEDS_ENGINE);
		else if (catalog_ddl_peek(ddl, "partitioned on"))
			catalog_ddl_refuse("a partitioned view", "Only a table has partitions.");
		else if (!accept_schema_mode(ddl))
			break;
	}
	catalog_ddl_expect(ddl, "as");

	options = options_from_properties(properties);
	options.query = catalog_ddl_text_until(ddl, NULL, "a query");
	if (comment != NULL)
		options.comment = comment;
	if (options.columns == NULL)
		options.columns = view_columns(name, declared, options.query);

	if (create.temporary)
		changed = catalog_create_temporary_view(name, options, create.or_replace,
												create.if_not_exists);
	else
	{
		CatalogTableType type = read_materialization(properties, &options);

		changed = catalog_create_view(name, type, options, create.or_replace,
									  create.if_not_exists);
	}
	carried = catalog_json_get_text(properties, CATALOG_CARRIED_QUERIES);
	if (changed && carried != NULL)
		add_carried_queries(name, carried);
}

void
catalog_ddl_alter_view(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	CatalogViewOptions changes = {0};

	if (catalog_ddl_set_owner(ddl, CATALOG_KIND_TABLE, name))
		return;
	if (catalog_ddl_accept(ddl, "rename to"))
	{
		catalog_ddl_rename(ddl, name);
		return;
	}

	if (catalog_ddl_accept(ddl, "set tblproperties"))
		changes = options_from_properties(catalog_ddl_properties(ddl));
	else if (catalog_ddl_accept(ddl, "unset tblproperties"))
		changes = options_from_properties(catalog_ddl_unset_properties(ddl));
	else if (catalog_ddl_accept(ddl, "as") || catalog_ddl_peek(ddl, "select"))
	{
		changes.query = catalog_ddl_text_until(ddl, NULL, "a query");
		changes.columns = view_columns(name, NIL, changes.query);
	}
	else if (!accept_schema_mode(ddl))
		catalog_ddl_expected(ddl, "a change to the view");
	catalog_ddl_end(ddl);
	catalog_alter_view(name, changes);
}

void
catalog_ddl_drop_view(CatalogDdl *ddl)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);

	catalog_ddl_end(ddl);
	(void) catalog_drop_view(name, if_exists, false);
}
