/*
 * show_create.c
 *		Printing a table or a view as DDL.
 *
 * The result has two readers.  Spark must be able to run it, and execute() must
 * get the same table back.  Whatever Spark would refuse therefore goes into the
 * carried properties that statements.h names.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/pointer.h"
#include "model/view.h"
#include "types/file_format.h"

/* What is being printed, and the properties that will go with it. */
typedef struct Printer
{
	StringInfoData buf;
	CatalogJson *properties;
} Printer;

/* A dollar is escaped before a brace, where Spark would put in a variable. */
static void
append_string(StringInfo buf, const char *value)
{
	static const char *const escapes[256] = {
		['\''] = "\\'", ['\\'] = "\\\\", ['\n'] = "\\n", ['\r'] = "\\r", ['\t'] = "\\t",
	};

	appendStringInfoChar(buf, '\'');
	for (const unsigned char *p = (const unsigned char *) value; *p != '\0'; p++)
	{
		if (escapes[*p] != NULL)
			appendStringInfoString(buf, escapes[*p]);
		else if (*p < ' ' || (*p == '$' && p[1] == '{'))
			appendStringInfo(buf, "\\u%04X", *p);
		else
			appendStringInfoChar(buf, (char) *p);
	}
	appendStringInfoChar(buf, '\'');
}

/* Nothing, if there is no value. */
static void
append_clause(StringInfo buf, const char *words, const char *value)
{
	if (value == NULL)
		return;
	appendStringInfoString(buf, words);
	append_string(buf, value);
}

/* The default catalog is left out, since an engine has its own name for that. */
static void
append_name(StringInfo buf, CatalogName name)
{
	if (!catalog_same_name(name.catalog, catalog_default_catalog))
	{
		catalog_append_field_name(buf, name.catalog, true);
		appendStringInfoChar(buf, '.');
	}
	catalog_append_field_name(buf, name.database, true);
	appendStringInfoChar(buf, '.');
	catalog_append_field_name(buf, name.object, true);
}

/* (name, ...), with a suffix after each. */
static void
append_names(StringInfo buf, List *names, const char *suffix)
{
	for (int i = 0; i < list_length(names); i++)
	{
		appendStringInfoString(buf, i == 0 ? " (" : ", ");
		catalog_append_field_name(buf, list_nth(names, i), true);
		appendStringInfoString(buf, suffix);
	}
	appendStringInfoChar(buf, ')');
}

static void
append_column(StringInfo buf, const CatalogColumn *column, bool typed)
{
	catalog_append_field_name(buf, column->name, true);
	if (typed)
		appendStringInfo(buf, " %s%s", column->type,
						 column->nullable ? "" : " NOT NULL");
	append_clause(buf, " COMMENT ", column->comment);
}

/* In parentheses, one to a line. */
static void
append_columns(StringInfo buf, const char *words, List *columns, bool typed)
{
	if (columns == NIL)
		return;
	appendStringInfoString(buf, words);
	for (int i = 0; i < list_length(columns); i++)
	{
		appendStringInfoString(buf, i == 0 ? " (\n  " : ",\n  ");
		append_column(buf, list_nth(columns, i), typed);
	}
	appendStringInfoChar(buf, ')');
}

/* A column list as the model's functions take it. */
char *
catalog_ddl_print_columns(List *columns)
{
	StringInfoData buf;

	initStringInfo(&buf);
	for (int i = 0; i < list_length(columns); i++)
	{
		appendStringInfoString(&buf, i == 0 ? "" : ", ");
		append_column(&buf, list_nth(columns, i), true);
	}
	return buf.data;
}

static int
compare_members(const ListCell *a, const ListCell *b)
{
	return strcmp(((CatalogJsonMember *) lfirst(a))->key,
				  ((CatalogJsonMember *) lfirst(b))->key);
}

/* By key; jsonb's own order is by length.  The object may be NULL. */
static List *
sorted_members(Jsonb *object)
{
	List *members = object ? catalog_json_members(&object->root) : NIL;

	list_sort(members, compare_members);
	return members;
}

/* Returns whether there was anything to print. */
static bool
append_properties(StringInfo buf, const char *words, Jsonb *properties)
{
	List *members = sorted_members(properties);

	if (members == NIL)
		return false;
	appendStringInfoString(buf, words);
	for (int i = 0; i < list_length(members); i++)
	{
		CatalogJsonMember *member = list_nth(members, i);

		append_clause(buf, i == 0 ? " (\n  " : ",\n  ", member->key);
		append_clause(buf, " = ", catalog_json_scalar_text(&member->value));
	}
	appendStringInfoChar(buf, ')');
	return true;
}

/* Would Spark refuse or drop this property, or execute() take it for something else? */
static bool
is_reserved(const char *key)
{
	static const char *const names[] = {"comment",	  "external", "location",
										"owner",	  "provider", "path",
										"table_type", "collation"};
	static const char *const prefixes[] = {"spark.sql.", "option.", CATALOG_CARRIED};

	for (size_t i = 0; i < lengthof(names); i++)
	{
		if (catalog_same_name(key, names[i]))
			return true;
	}
	for (size_t i = 0; i < lengthof(prefixes); i++)
	{
		if (strncmp(key, prefixes[i], strlen(prefixes[i])) == 0)
			return true;
	}
	return false;
}

static void
print_properties(Printer *printer, Jsonb *own)
{
	List *members = sorted_members(own);
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		catalog_json_put(printer->properties,
						 is_reserved(member->key)
							 ? psprintf(CATALOG_CARRIED_PROPERTY "%s", member->key)
							 : member->key,
						 &member->value);
	}
	(void) append_properties(&printer->buf, "\nTBLPROPERTIES",
							 catalog_json_finish(printer->properties));
}

/* Carries the members of an object other than those named, if there are any. */
static void
carry_rest(Printer *printer, const char *property, Jsonb *object, List *printed)
{
	List *members = catalog_json_members(&object->root);
	CatalogJson *json = catalog_json_start();
	Jsonb *rest;
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (catalog_find_name(printed, member->key) == NULL)
			catalog_json_put(json, member->key, &member->value);
	}
	rest = catalog_json_finish(json);
	if (JB_ROOT_COUNT(rest) > 0)
		catalog_json_put_text(printer->properties, property,
							  JsonbToCString(NULL, &rest->root, (int) VARSIZE(rest)));
}

/* Returns the fields that it printed.  Spark sorts only upwards, and only buckets. */
static List *
print_buckets(StringInfo buf, Jsonb *storage)
{
	List *columns = catalog_json_get_strings(storage, "bucket_columns");
	List *sort_columns = catalog_json_get_strings(storage, "sort_columns");
	List *directions = catalog_json_get_strings(storage, "sort_directions");
	List *printed = list_make2("bucket_columns", "bucket_count");

	if (columns == NIL)
		return NIL;
	appendStringInfoString(buf, "\nCLUSTERED BY");
	append_names(buf, columns, "");
	if (sort_columns != NIL && catalog_find_name(directions, "desc") == NULL)
	{
		appendStringInfoString(buf, " SORTED BY");
		append_names(buf, sort_columns, directions != NIL ? " ASC" : "");
		printed = lappend(printed, "sort_columns");
		if (directions != NIL)
			printed = lappend(printed, "sort_directions");
	}
	appendStringInfo(buf, " INTO %s BUCKETS",
					 catalog_json_get_text(storage, "bucket_count"));
	return printed;
}

/* Has the storage just the classes that this format's name stands for? */
static bool
has_classes_of(Jsonb *storage, const char *format)
{
	Jsonb *classes = catalog_format_storage(format);
	List *members = catalog_json_members(&classes->root);
	ListCell *cell;

	foreach(cell, members)
	{
		char *field = ((CatalogJsonMember *) lfirst(cell))->key;

		if (!catalog_same_text(catalog_json_get_text(storage, field),
							   catalog_json_get_text(classes, field)))
			return false;
	}
	return true;
}

/* What to print after USING, or NULL if Hive's words describe the table. */
static const char *
printed_provider(const CatalogTableDefinition *definition)
{
	char *provider =
		catalog_json_get_text(definition->properties, CATALOG_PROVIDER_PROPERTY);

	/* Spark does not ship Hive's JSON SerDe, but has a reader of its own. */
	if (has_classes_of(definition->storage, "json"))
		return "json";

	/* With any other reader of Spark's, these classes are only stand-ins. */
	if (provider == NULL || *provider == '\0' ||
		!has_classes_of(definition->storage, "sequencefile") ||
		catalog_ddl_provider_format(catalog_fold(provider)) != NULL ||
		catalog_same_name(provider, CATALOG_ICEBERG))
		return NULL;
	return provider;
}

/* Returns the fields that it printed. */
static List *
print_format(StringInfo buf, Jsonb *storage, const char *provider)
{
	static const char *const plain_formats[] = {"parquet", "orc", "avro", "textfile"};
	Jsonb *properties = catalog_json_get_jsonb(storage, "serde_properties");
	char *serde = catalog_json_get_text(storage, "serde");
	char *input = catalog_json_get_text(storage, "input_format");
	char *output = catalog_json_get_text(storage, "output_format");
	List *printed = list_make3("serde", "input_format", "output_format");

	/* The format itself is in USING, which has to come before the other clauses. */
	if (provider != NULL)
	{
		if (catalog_json_get(properties, "path") == NULL &&
			append_properties(buf, "\nOPTIONS", properties))
			printed = lappend(printed, "serde_properties");
		return printed;
	}

	for (size_t i = 0; i < lengthof(plain_formats); i++)
	{
		if (properties == NULL && has_classes_of(storage, plain_formats[i]))
		{
			appendStringInfo(buf, "\nSTORED AS %s",
							 catalog_ddl_phrase_name(plain_formats[i]));
			return printed;
		}
	}

	if (serde == NULL || input == NULL || output == NULL)
		return NIL;
	append_clause(buf, "\nROW FORMAT SERDE ", serde);
	if (append_properties(buf, "\nWITH SERDEPROPERTIES", properties))
		printed = lappend(printed, "serde_properties");
	append_clause(buf, "\nSTORED AS\n  INPUTFORMAT ", input);
	append_clause(buf, "\n  OUTPUTFORMAT ", output);
	return printed;
}

static void
print_storage(Printer *printer, Jsonb *storage, const char *provider)
{
	List *printed = print_buckets(&printer->buf, storage);
	CatalogJson *json = catalog_json_start();

	printed = list_concat(printed, print_format(&printer->buf, storage, provider));

	/* A class that is absent must be carried too, or the default would fill it in. */
	catalog_json_put_text(json, "input_format", NULL);
	catalog_json_put_text(json, "output_format", NULL);
	catalog_json_put_text(json, "serde", NULL);
	catalog_json_put_members(json, storage);
	carry_rest(printer, CATALOG_CARRIED_STORAGE, catalog_json_finish(json), printed);
}

/* A foreign key to a table that the caller may not see is left out. */
static void
append_constraint(StringInfo buf, const CatalogConstraint *constraint,
				  CatalogSight sight)
{
	CatalogObject *referenced = NULL;

	if (constraint->type == CATALOG_FOREIGN_KEY)
	{
		referenced =
			catalog_find_id(CATALOG_KIND_TABLE, constraint->referenced_id, sight);
		if (referenced == NULL || !(referenced->privileges & CATALOG_SELECT))
			return;
	}

	appendStringInfoString(buf, buf->len > 0 ? ", CONSTRAINT " : "CONSTRAINT ");
	catalog_append_field_name(buf, constraint->name, true);
	appendStringInfo(
		buf, " %s",
		catalog_ddl_phrase_name(catalog_constraint_type_name(constraint->type)));
	if (constraint->type != CATALOG_CHECK)
		append_names(buf, constraint->columns, "");
	if (constraint->type == CATALOG_CHECK || constraint->type == CATALOG_DEFAULT)
		appendStringInfo(buf, " (%s)", constraint->expression);
	if (referenced != NULL)
	{
		appendStringInfoString(buf, " REFERENCES ");
		append_name(buf, referenced->name);
		append_names(buf, constraint->referenced_columns, "");
	}
	appendStringInfo(buf, "%s%s%s", constraint->enable ? " ENABLE" : "",
					 constraint->validate ? " VALIDATE" : "",
					 constraint->rely ? " RELY" : "");
}

static void
carry_constraints(Printer *printer, const CatalogTable *table)
{
	List *constraints = catalog_constraints_of(table, table->object.sight);
	StringInfoData buf;
	ListCell *cell;

	initStringInfo(&buf);
	foreach(cell, constraints)
		append_constraint(&buf, lfirst(cell), table->object.sight);
	if (buf.len > 0)
		catalog_json_put_text(printer->properties, CATALOG_CARRIED_CONSTRAINTS,
							  buf.data);
}

static void
print_table(Printer *printer, CatalogTable *table)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	StringInfo buf = &printer->buf;
	bool external = table->type == CATALOG_EXTERNAL_TABLE;
	const char *provider = printed_provider(definition);

	appendStringInfoString(buf, external ? "CREATE EXTERNAL TABLE " : "CREATE TABLE ");
	append_name(buf, table->object.name);
	append_columns(buf, "", definition->columns, true);
	if (provider != NULL)
	{
		appendStringInfoString(buf, "\nUSING ");
		catalog_append_field_name(buf, provider, strchr(provider, '.') != NULL);
	}
	append_clause(buf, "\nCOMMENT ", definition->comment);
	append_columns(buf, "\nPARTITIONED BY", definition->keys, true);
	print_storage(printer, definition->storage, provider);
	append_clause(buf, "\nLOCATION ", definition->location);

	/* A location alone would make it external. */
	if (!external)
		catalog_json_put_text(printer->properties, CATALOG_CARRIED_MANAGED, "true");
	carry_constraints(printer, table);
	print_properties(printer, definition->properties);
}

/* The query that Spark is likeliest to understand. */
static char *
printed_dialect(Jsonb *queries)
{
	if (catalog_json_get(queries, "spark") != NULL)
		return "spark";
	if (catalog_json_get(queries, CATALOG_DEFAULT_DIALECT) != NULL)
		return CATALOG_DEFAULT_DIALECT;
	return ((CatalogJsonMember *) linitial(sorted_members(queries)))->key;
}

/* For a query that no script can hold: the view's columns, and an error if read. */
static void
append_stand_in_query(StringInfo buf, List *columns)
{
	for (int i = 0; i < list_length(columns); i++)
	{
		CatalogColumn *column = list_nth(columns, i);

		appendStringInfo(buf, "%s CAST(raise_error('see %s') AS %s) AS ",
						 i == 0 ? "SELECT" : ",\n ", CATALOG_CARRIED_QUERIES,
						 column->type);
		catalog_append_field_name(buf, column->name, true);
	}
}

/* A stored query is any text, and must not end the statement or start another. */
static void
print_view(Printer *printer, const char *words, CatalogName name,
		   const CatalogTableDefinition *definition)
{
	char *dialect = printed_dialect(definition->queries);
	char *stored = catalog_json_get_text(definition->queries, dialect);
	char *query = catalog_ddl_lone_query(stored);
	StringInfo buf = &printer->buf;

	appendStringInfoString(buf, words);
	append_name(buf, name);
	append_columns(buf, "", definition->columns, false);
	append_clause(buf, "\nCOMMENT ", definition->comment);

	catalog_json_put_text(printer->properties, CATALOG_CARRIED_COLUMNS,
						  catalog_ddl_print_columns(definition->columns));
	if (strcmp(dialect, CATALOG_DEFAULT_DIALECT) != 0)
		catalog_json_put_text(printer->properties, CATALOG_CARRIED_DIALECT, dialect);
	carry_rest(printer, CATALOG_CARRIED_QUERIES, definition->queries,
			   catalog_same_text(query, stored) ? list_make1(dialect) : NIL);
	print_properties(printer, definition->properties);
	appendStringInfoString(buf, "\nAS ");
	if (query != NULL)
		appendStringInfoString(buf, query);
	else
		append_stand_in_query(buf, definition->columns);
}

/*
 * Spark has no materialized views, and makes a plain one of the same rows.  A source
 * that was dropped, or that the caller may not see, is left out.
 */
static void
carry_materialization(Printer *printer, const CatalogTableDefinition *definition,
					  CatalogSight sight)
{
	CatalogJson *json = catalog_json_start();
	List *names = NIL;
	Jsonb *fields;
	ListCell *cell;

	foreach(cell, definition->sources)
	{
		CatalogObject *source = lfirst(cell);

		source = source->full_name
					 ? catalog_find_id(CATALOG_KIND_TABLE, source->id, sight)
					 : NULL;
		if (source != NULL && (source->privileges & CATALOG_SELECT))
			names = lappend(names, source->full_name);
	}
	catalog_json_put_strings(json, "sources", names);
	catalog_json_put_text(json, "format", definition->format);
	catalog_json_put_text(json, "location", definition->location);
	fields = catalog_json_finish(json);
	catalog_json_put_text(printer->properties, CATALOG_CARRIED_MATERIALIZED,
						  JsonbToCString(NULL, &fields->root, (int) VARSIZE(fields)));
}

/* One statement, without a semicolon. */
char *
catalog_ddl_print_table(CatalogName name)
{
	Printer printer = {.properties = catalog_json_start()};
	CatalogTableDefinition *definition = catalog_temporary_view_definition(name);
	CatalogTable *table;

	initStringInfo(&printer.buf);
	if (definition != NULL)
	{
		print_view(&printer, "CREATE TEMPORARY VIEW ", name, definition);
		return printer.buf.data;
	}

	table = catalog_table_get(name);
	if (table->metadata_location != NULL)
		catalog_table_require_hive(table);
	if (!catalog_is_view(table->type))
	{
		print_table(&printer, table);
		return printer.buf.data;
	}

	definition = catalog_table_definition(table);
	if (table->type == CATALOG_MATERIALIZED_VIEW)
		carry_materialization(&printer, definition, table->object.sight);
	print_view(&printer, "CREATE VIEW ", table->object.name, definition);
	return printer.buf.data;
}
