/*
 * functions.c
 *		Statements about functions: Hive's Java classes and Spark's SQL bodies.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "base/text.h"
#include "model/definition.h"

/* What may come between a function's return type and its body. */
#define CHARACTERISTIC                                                                 \
	"return|language|comment|deterministic|not|contains|reads|no|called|sql"

static CatalogDefinitionName
function_name(CatalogName name)
{
	return (CatalogDefinitionName){CATALOG_FUNCTION, catalog_name_to_string(name),
								   NULL};
}

/* 'class' [USING JAR 'uri', ...] */
static void
read_class(CatalogDdl *ddl, CatalogJson *fields)
{
	catalog_json_put_text(fields, "class_name", catalog_ddl_string(ddl));
	if (!catalog_ddl_accept(ddl, "using"))
		return;

	catalog_json_begin_array(fields, "resources");
	do
	{
		if (!catalog_ddl_peek(ddl, "jar|file|archive"))
			catalog_ddl_expected(ddl, "JAR, FILE or ARCHIVE");
		catalog_json_begin_object(fields, NULL);
		catalog_json_put_text(fields, "type", catalog_ddl_identifier(ddl, "a type"));
		catalog_json_put_text(fields, "uri", catalog_ddl_location(ddl));
		catalog_json_end_object(fields);
	} while (catalog_ddl_accept(ddl, ","));
	catalog_json_end_array(fields);
}

/* (parameters) [RETURNS type] characteristic ... RETURN body */
static void
read_routine(CatalogDdl *ddl, CatalogJson *fields)
{
	/* Promises to the optimizer, without which the function is still right. */
	static const char *const hints[] = {
		"deterministic", "not deterministic",	 "contains sql", "reads sql data",
		"no sql",		 "called on null input",
	};
	char *language = "sql";

	catalog_json_put_text(fields, "parameters", catalog_ddl_parenthesized(ddl));
	if (catalog_ddl_accept(ddl, "returns"))
		catalog_json_put_text(fields, "return_type",
							  catalog_ddl_text_until(ddl, CHARACTERISTIC, "a type"));
	for (;;)
	{
		if (catalog_ddl_accept(ddl, "language"))
			language = catalog_fold(catalog_ddl_identifier(ddl, "a language"));
		else if (catalog_ddl_accept(ddl, "comment"))
			catalog_json_put_text(fields, "comment", catalog_ddl_string(ddl));
		else if (CATALOG_DDL_MATCH(ddl, hints) == NULL)
			break;
	}
	catalog_ddl_expect(ddl, "return");
	catalog_json_put_text(fields, "language", language);
	catalog_json_put_text(fields, "body",
						  catalog_ddl_text_until(ddl, NULL, "an expression"));
}

void
catalog_ddl_create_function(CatalogDdl *ddl, CatalogDdlCreate create)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	CatalogJson *fields = catalog_json_start();

	if (catalog_ddl_peek(ddl, "("))
		read_routine(ddl, fields);
	else
	{
		catalog_ddl_expect(ddl, "as");
		read_class(ddl, fields);
	}
	catalog_ddl_end(ddl);
	(void) catalog_create_definition(function_name(name), catalog_json_finish(fields),
									 create.or_replace, create.if_not_exists);
}

void
catalog_ddl_alter_function(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	CatalogJson *fields = catalog_json_start();

	if (catalog_ddl_set_owner(ddl, CATALOG_KIND_FUNCTION, name))
		return;
	if (catalog_ddl_accept(ddl, "as"))
		read_class(ddl, fields);
	else if (catalog_ddl_accept(ddl, "set properties"))
		catalog_json_put_jsonb(fields, "properties", catalog_ddl_properties(ddl));
	else if (catalog_ddl_accept(ddl, "unset properties"))
		catalog_json_put_jsonb(fields, "properties", catalog_ddl_unset_properties(ddl));
	else
		catalog_ddl_expected(ddl, "a change to the function");
	catalog_ddl_end(ddl);
	catalog_alter_definition(function_name(name), catalog_json_finish(fields));
}

void
catalog_ddl_drop_function(CatalogDdl *ddl)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);

	catalog_ddl_end(ddl);
	(void) catalog_drop_definition(function_name(name), if_exists);
}
