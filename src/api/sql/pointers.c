/*
 * pointers.c
 *		SQL functions for metadata pointers.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "base/text.h"
#include "model/pointer.h"
#include "types/properties.h"

PG_FUNCTION_INFO_V1(catalog_sql_register_table);
PG_FUNCTION_INFO_V1(catalog_sql_commit_table);
PG_FUNCTION_INFO_V1(catalog_sql_commit_tables);
PG_FUNCTION_INFO_V1(catalog_sql_rollback_table);

Datum
catalog_sql_register_table(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *format = catalog_optional_text(fcinfo, 2);
	CatalogTableDefinition *definition = catalog_pointer_definition(
		catalog_required_text(fcinfo, 1), format ? format : CATALOG_ICEBERG,
		catalog_optional_jsonb(fcinfo, 3));

	PG_RETURN_INT64(
		catalog_register_table(name, definition, catalog_optional_flag(fcinfo, 4)));
}

static bool
replay_is_error(FunctionCallInfo fcinfo, int n)
{
	char *on_replay = catalog_optional_text(fcinfo, n);

	if (on_replay == NULL || catalog_same_name(on_replay, "ignore"))
		return false;
	if (!catalog_same_name(on_replay, "error"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("on_replay must be \"ignore\" or \"error\", not \"%s\"",
							   catalog_excerpt(on_replay))));
	return true;
}

Datum
catalog_sql_commit_table(PG_FUNCTION_ARGS)
{
	CatalogCommit commit = {.name = catalog_table_argument(fcinfo)};

	commit.expected = catalog_required_text(fcinfo, 1);
	commit.metadata_location = catalog_required_text(fcinfo, 2);
	commit.properties = catalog_optional_jsonb(fcinfo, 3);
	catalog_commit_tables(list_make1(&commit), replay_is_error(fcinfo, 4));
	PG_RETURN_INT64(commit.version);
}

static void
report_bad_commit(JsonbValue *element, const char *detail)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("invalid commit %s", catalog_json_excerpt(element)),
					errdetail_internal("%s", detail)));
}

static char *
commit_field(JsonbValue *element, const char *key)
{
	JsonbValue *value = getKeyJsonValueFromContainer(element->val.binary.data, key,
													 (int) strlen(key), NULL);

	if (value == NULL || value->type != jbvString)
		report_bad_commit(element, psprintf("It needs the string \"%s\".", key));
	return catalog_json_scalar_text(value);
}

/* A field that we do not know may be a misspelt one, so it is an error. */
static CatalogCommit *
read_commit(JsonbValue *element)
{
	CatalogCommit *commit = palloc0(sizeof(CatalogCommit));
	List *fields;
	ListCell *cell;

	if (!catalog_json_is_object(element))
		report_bad_commit(element, "Each commit must be a JSON object.");
	commit->name =
		catalog_name_parse(commit_field(element, "name"), CATALOG_DEPTH_OBJECT);
	commit->expected = commit_field(element, "expected");
	commit->metadata_location = commit_field(element, "metadata_location");
	commit->properties =
		catalog_json_get_jsonb(JsonbValueToJsonb(element), "properties");

	fields = catalog_json_members(element->val.binary.data);
	foreach(cell, fields)
	{
		char *key = ((CatalogJsonMember *) lfirst(cell))->key;

		if (strcmp(key, "name") != 0 && strcmp(key, "expected") != 0 &&
			strcmp(key, "metadata_location") != 0 && strcmp(key, "properties") != 0)
			report_bad_commit(
				element, psprintf("There is no field \"%s\".", catalog_excerpt(key)));
	}
	return commit;
}

/* The rows are in the order of the commits, and name the tables as those did. */
Datum
catalog_sql_commit_tables(PG_FUNCTION_ARGS)
{
	Jsonb *argument = catalog_required_jsonb(fcinfo, 0);
	List *elements;
	List *commits = NIL;
	ListCell *element;
	ListCell *commit;

	if (!JB_ROOT_IS_ARRAY(argument) || JB_ROOT_IS_SCALAR(argument))
	{
		JsonbValue whole;

		JsonbToJsonbValue(argument, &whole);
		report_bad_commit(&whole, "The commits must be in a JSON array.");
	}
	elements = catalog_json_members(&argument->root);
	foreach(element, elements)
		commits = lappend(commits,
						  read_commit(&((CatalogJsonMember *) lfirst(element))->value));

	catalog_commit_tables(commits, replay_is_error(fcinfo, 1));

	InitMaterializedSRF(fcinfo, 0);
	forboth(element, elements, commit, commits)
		CATALOG_RETURN_ROW(
			fcinfo,
			catalog_arg_text(
				commit_field(&((CatalogJsonMember *) lfirst(element))->value, "name")),
			catalog_arg_int8(((CatalogCommit *) lfirst(commit))->version));
	return (Datum) 0;
}

Datum
catalog_sql_rollback_table(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_require_argument(fcinfo, 1);
	PG_RETURN_INT64(catalog_rollback_table(name, PG_GETARG_INT64(1)));
}
