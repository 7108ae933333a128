/*
 * terms.c
 *		Reading the names, literals, types and properties in a DDL script.
 */
#include "postgres.h"

#include "api/ddl/parser.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/object.h"
#include "types/data_type.h"

#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

static char *
read_literal(CatalogDdl *ddl)
{
	const char *literal = ddl->scanner.next;
	char *buffer = NULL;
	char *value;

	if (catalog_require_string(&ddl->scanner))
		buffer = catalog_scanner_string_value(&ddl->scanner, literal);
	if (buffer == NULL)
		catalog_ddl_report(ddl);

	/* A StringInfo's kilobyte for each would add up in a long statement. */
	value = pstrdup(buffer);
	pfree(buffer);
	return value;
}

/* A word, or anything in backticks or, as Athena writes, in double quotes. */
char *
catalog_ddl_identifier(CatalogDdl *ddl, const char *what)
{
	const char *start = ddl->scanner.next;
	char *name = *start == '"' ? read_literal(ddl)
							   : catalog_require_identifier(&ddl->scanner, what);

	if (name == NULL)
		catalog_ddl_report(ddl);
	if (*name == '\0')
		catalog_ddl_fail(ddl, start, "A name is empty");
	catalog_name_check_part(name);
	return name;
}

/* (column, ...) */
List *
catalog_ddl_identifiers(CatalogDdl *ddl)
{
	List *names = NIL;

	catalog_ddl_expect(ddl, "(");
	do
		names = lappend(names, catalog_ddl_identifier(ddl, "a column name"));
	while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return names;
}

/* Engines have their own names for the catalog that they are connected to. */
static bool
means_default_catalog(char *name)
{
	return (catalog_same_name(name, "spark_catalog") ||
			catalog_same_name(name, "awsdatacatalog")) &&
		   catalog_find(CATALOG_KIND_CATALOG, (CatalogName){name, NULL, NULL},
						CATALOG_SEE_CURRENT) == NULL;
}

/* The parts that are left out come from the settings. */
CatalogName
catalog_ddl_name(CatalogDdl *ddl, CatalogDepth depth)
{
	CatalogName name = {pstrdup(catalog_default_catalog), NULL, NULL};
	char **slots[] = {&name.catalog, &name.database, &name.object};
	char *parts[CATALOG_DEPTH_OBJECT];
	int count = 0;
	char *dot;

	do
	{
		if (count == (int) depth)
			catalog_ddl_fail(ddl, ddl->scanner.next, "A name has too many parts");
		parts[count++] = catalog_ddl_identifier(ddl, "a name");
	} while (catalog_ddl_accept(ddl, "."));

	/* Hive and Athena print `database.table` in one pair of quotes. */
	dot = strchr(parts[0], '.');
	if (depth == CATALOG_DEPTH_OBJECT && count == 1 && dot != NULL && dot != parts[0] &&
		dot[1] != '\0')
	{
		*dot = '\0';
		parts[count++] = dot + 1;
	}

	if (depth >= CATALOG_DEPTH_DATABASE)
		name.database = pstrdup(catalog_default_database);
	for (int i = 0; i < count; i++)
		*slots[depth - count + i] = parts[i];
	if (count == (int) depth && means_default_catalog(name.catalog))
		name.catalog = pstrdup(catalog_default_catalog);
	return name;
}

/* Literals that follow one another make one string. */
char *
catalog_ddl_string(CatalogDdl *ddl)
{
	char *first = read_literal(ddl);
	StringInfoData buf;

	if (!catalog_ddl_at_string(ddl))
		return first;
	initStringInfo(&buf);
	appendStringInfoString(&buf, first);
	while (catalog_ddl_at_string(ddl))
	{
		char *next = read_literal(ddl);

		appendStringInfoString(&buf, next);
		pfree(next);
	}
	return buf.data;
}

/* An engine's client would have put a value for ${name}; to keep it would mislead. */
char *
catalog_ddl_location(CatalogDdl *ddl)
{
	const char *literal = ddl->scanner.next;
	char *location = catalog_ddl_string(ddl);

	if (strstr(location, "${") != NULL &&
		strstr(pnstrdup(literal, ddl->scanner.next - literal), "${") != NULL)
		catalog_ddl_refuse(
			psprintf("the variable in location \"%s\"", catalog_excerpt(location)),
			"Variables must be replaced before the script is run.");
	return location;
}

/* The text of a string, a typed string, a number or a boolean; NULL for NULL. */
char *
catalog_ddl_constant(CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	size_t sign = (*start == '-' || *start == '+') ? 1 : 0;
	size_t length = sign + strspn(start + sign, "0123456789.");

	if (catalog_ddl_accept(ddl, "date|timestamp|timestamp_ntz") ||
		catalog_ddl_at_string(ddl))
		return catalog_ddl_string(ddl);
	if (catalog_ddl_accept(ddl, "true|false"))
		return pstrdup(*start == 't' || *start == 'T' ? "true" : "false");
	if (catalog_ddl_accept(ddl, "null"))
		return NULL;

	if (length == sign)
		catalog_ddl_expected(ddl, "a value");
	catalog_scanner_advance(&ddl->scanner, (int) length);

	/* A suffix gives the number's type, which is no part of its value. */
	if (ddl->scanner.next == start + length)
		(void) catalog_ddl_accept(ddl, "y|s|l|f|d|bd");
	return pnstrdup(start, length);
}

/* In canonical form. */
char *
catalog_ddl_type(CatalogDdl *ddl)
{
	CatalogType *type = catalog_scan_type(&ddl->scanner);
	char *buffer;
	char *result;

	if (type == NULL)
		catalog_ddl_report(ddl);

	/* Hive's DDL has longer names for two types than its type strings have. */
	if (type->kind == CATALOG_TYPE_DOUBLE)
		(void) catalog_ddl_accept(ddl, "precision");
	else if (type->kind == CATALOG_TYPE_TIMESTAMP)
		(void) catalog_ddl_accept(ddl, "with local time zone");
	buffer = catalog_type_to_string(type);
	result = pstrdup(buffer);
	pfree(buffer);
	return result;
}

/* Words with dots between them, or one literal: its value may follow with no "=". */
char *
catalog_ddl_property_key(CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	size_t length = strspn(start, NAME_BYTES ".");

	if (catalog_ddl_at_string(ddl))
		return read_literal(ddl);
	if (length == 0)
		return catalog_ddl_identifier(ddl, "a property's name");
	catalog_scanner_advance(&ddl->scanner, (int) length);
	return pnstrdup(start, length);
}

/* (key [=] value, ...) */
Jsonb *
catalog_ddl_properties(CatalogDdl *ddl)
{
	CatalogJson *json = catalog_json_start();

	catalog_ddl_expect(ddl, "(");
	if (catalog_ddl_accept(ddl, ")"))
		return catalog_json_finish(json);
	do
	{
		char *key = catalog_ddl_property_key(ddl);

		(void) catalog_ddl_accept(ddl, "=");
		catalog_json_put_text(json, key, catalog_ddl_constant(ddl));
	} while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return catalog_json_finish(json);
}

/* [IF EXISTS] (key, ...), as the changes that remove those keys. */
Jsonb *
catalog_ddl_unset_properties(CatalogDdl *ddl)
{
	CatalogJson *json = catalog_json_start();

	(void) catalog_ddl_accept(ddl, "if exists");
	catalog_ddl_expect(ddl, "(");
	do
		catalog_json_put_text(json, catalog_ddl_property_key(ddl), NULL);
	while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return catalog_json_finish(json);
}
