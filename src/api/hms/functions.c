/*
 * functions.c
 *		The methods for functions and stored procedures.
 */
#include "postgres.h"

#include "api/hms/definitions.h"
#include "api/hms/fields.h"
#include "base/text.h"
#include "types/pattern.h"

typedef struct Arguments
{
	CatalogName name;
	char *pattern;
	ThriftOptional only_names;
	HiveFunction *function;
	HiveProcedure *procedure;
} Arguments;

/* In a GetFunctionsResponse. */
#define RESPONSE_FUNCTIONS 2

static CatalogDefinitionName
name_of(const HiveFunction *function)
{
	return catalog_hms_definition_name(
		CATALOG_FUNCTION,
		(CatalogName){function->catalog, function->database, function->name});
}

static CatalogDefinition *
get_definition(CatalogKind kind, const Arguments *args)
{
	return (CatalogDefinition *) catalog_get(
		kind, catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT), false);
}

static void
create_function(HmsCall *call, void *arguments)
{
	HiveFunction *function = ((Arguments *) arguments)->function;

	(void) catalog_create_definition(
		name_of(function), catalog_hms_function_fields(function), false, false);
}

static void
alter_function(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogDefinitionName name =
		catalog_hms_definition_name(CATALOG_FUNCTION, args->name);
	CatalogJson *changes = catalog_json_start();
	const char *new_name;

	if (args->function->catalog == NULL)
		args->function->catalog = catalog_hms_split_name(args->name).catalog;
	new_name = name_of(args->function).name;
	catalog_json_put_members(changes, catalog_hms_function_fields(args->function));
	if (!catalog_same_name(name.name, new_name))
		catalog_json_put_text(changes, "new_name", new_name);
	catalog_alter_definition(name, catalog_json_finish(changes));
}

static void
drop_function(HmsCall *call, void *arguments)
{
	(void) catalog_drop_definition(
		catalog_hms_definition_name(CATALOG_FUNCTION, ((Arguments *) arguments)->name),
		false);
}

static void
get_function(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT);
	CatalogObject *found = catalog_get(CATALOG_KIND_FUNCTION, name, true);
	HiveFunction function;

	/* Spark tells a missing function from a failure by these very words. */
	if (found == NULL)
		catalog_hms_throw(
			call, HMS_NO_SUCH_OBJECT,
			psprintf("Function %s.%s does not exist", name.database, name.object));
	function = catalog_hms_function((CatalogDefinition *) found);
	catalog_hms_reply(call, &function);
}

/* Returns the definitions that it has named. */
static List *
reply_names(HmsCall *call, CatalogDefinitionType type, const Arguments *args)
{
	List *found = catalog_definitions_in(type, catalog_hms_split_name(args->name));
	CatalogPattern *pattern =
		catalog_pattern_compile(args->pattern ? args->pattern : "*");
	ListCell *cell;

	foreach(cell, found)
	{
		char *name = catalog_fold(((CatalogDefinition *) lfirst(cell))->name);

		if (catalog_pattern_matches(pattern, name))
			catalog_hms_reply_item(call, &name);
		else
			found = foreach_delete_current(found, cell);
	}
	return found;
}

static void
get_functions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	List *found = reply_names(call, CATALOG_FUNCTION, args);
	HiveFunction *functions;

	if (thrift_value_or(args->only_names, true))
		return;
	functions = palloc_array(HiveFunction, list_length(found));
	for (int i = 0; i < list_length(found); i++)
		functions[i] = catalog_hms_function(list_nth(found, i));
	catalog_hms_reply_beside(call, RESPONSE_FUNCTIONS,
							 THRIFT_LIST_OF(&catalog_hive_function),
							 &(ThriftList){functions, list_length(found)});
}

/* Those of the default catalog. */
static void
get_all_functions(HmsCall *call, void *arguments)
{
	List *found = catalog_definitions_in(CATALOG_FUNCTION,
										 catalog_hms_split_name((CatalogName){0}));
	ListCell *cell;

	foreach(cell, found)
	{
		HiveFunction function = catalog_hms_function(lfirst(cell));

		catalog_hms_reply_item(call, &function);
	}
}

/* As in Hive, this replaces a procedure of the same name. */
static void
create_procedure(HmsCall *call, void *arguments)
{
	HiveProcedure *procedure = ((Arguments *) arguments)->procedure;
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "body", procedure->source);
	catalog_json_put_text(json, "language", "hplsql");
	catalog_json_begin_object(json, "engine_fields");
	catalog_hms_put_origin(json, procedure->origin);
	catalog_json_end_object(json);
	(void) catalog_create_definition(
		catalog_hms_definition_name(
			CATALOG_PROCEDURE,
			(CatalogName){procedure->catalog, procedure->database, procedure->name}),
		catalog_json_finish(json), true, false);
}

static void
get_procedure(HmsCall *call, void *arguments)
{
	CatalogDefinition *found = get_definition(CATALOG_KIND_PROCEDURE, arguments);

	catalog_hms_reply(
		call, &(HiveProcedure){catalog_fold(found->object.name.catalog),
							   catalog_fold(found->object.name.database),
							   catalog_fold(found->name), catalog_hms_origin(found),
							   catalog_json_get_text(found->body, "body")});
}

static void
get_procedures(HmsCall *call, void *arguments)
{
	(void) reply_names(call, CATALOG_PROCEDURE, arguments);
}

/* The method has no way to say that there was none. */
static void
drop_procedure(HmsCall *call, void *arguments)
{
	(void) catalog_drop_definition(
		catalog_hms_definition_name(CATALOG_PROCEDURE, ((Arguments *) arguments)->name),
		true);
}

/* clang-format off */
#define FUNCTION(id) THRIFT_REQUIRED(Arguments, id, function, &catalog_hive_function)

static const HmsMethod methods[] = {
	{"create_function", create_function, THRIFT_MEMBERS(FUNCTION(1)),
	 NULL, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META, HMS_NO_SUCH_OBJECT}},
	{"alter_function", alter_function, THRIFT_MEMBERS(OBJECT_NAME(1), FUNCTION(3)),
	 NULL, {HMS_INVALID_OPERATION, HMS_META}},
	{"drop_function", drop_function, THRIFT_MEMBERS(OBJECT_NAME(1)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_function", get_function, THRIFT_MEMBERS(OBJECT_NAME(1)),
	 &catalog_hive_function, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"get_functions", get_functions, THRIFT_MEMBERS(DATABASE_NAME(1), TEXT(2, pattern)),
	 &catalog_thrift_texts, {HMS_META}},
	{"get_functions_req", get_functions,
	 HMS_REQUEST(DATABASE_NAME(1), CATALOG_NAME(2), TEXT(3, pattern),
				 TAKES(4, only_names, optional_bool)),
	 &catalog_thrift_texts, {HMS_META}, .wrapped_in = 1},
	{"get_all_functions", get_all_functions, NULL,
	 THRIFT_LIST_OF(&catalog_hive_function), {HMS_META}, .wrapped_in = 1},

	{"create_stored_procedure", create_procedure,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, procedure, &catalog_hive_procedure)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_META}},
	{"get_stored_procedure", get_procedure, HMS_REQUEST(FULL_NAME(1)),
	 &catalog_hive_procedure, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"drop_stored_procedure", drop_procedure, HMS_REQUEST(FULL_NAME(1)), NULL, {HMS_META}},
	{"get_all_stored_procedures", get_procedures, HMS_REQUEST(CATALOG_NAME(1), DATABASE_NAME(2)),
	 &catalog_thrift_texts, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_function_methods = {sizeof(Arguments), methods};
