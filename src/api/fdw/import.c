/*
 * import.c
 *		IMPORT FOREIGN SCHEMA: a foreign table for each partitioned lake table.
 *
 * The lake's names ignore case and can have 512 bytes; PostgreSQL's do neither.
 * So local names are in lower case and may be shortened, and options always say
 * what is meant.  That also leaves the user free to rename anything.
 */
#include "postgres.h"

#include "catalog/heap.h"
#include "common/hashfn.h"
#include "mb/pg_wchar.h"
#include "utils/lsyscache.h"

#include "api/fdw/fdw.h"
#include "base/text.h"
#include "types/key_datum.h"

/* As much of a name as leaves room for the suffix, and then that. */
static char *
shorten(const char *name, const char *suffix)
{
	int room = NAMEDATALEN - 1 - (int) strlen(suffix);

	return psprintf("%.*s%s", pg_mbcliplen(name, (int) strlen(name), room), name,
					suffix);
}

/* A hash keeps long names apart, and gives each the same name at every import. */
static char *
default_table_name(const CatalogTable *table)
{
	char *name = catalog_fold(table->object.name.object);
	int length = (int) strlen(name);

	if (length < NAMEDATALEN)
		return name;
	return shorten(name, psprintf("_%08x", hash_bytes((unsigned char *) name, length)));
}

/* Does LIMIT TO or EXCEPT mean this table?  The parser has truncated the entry. */
static bool
entry_means(const RangeVar *entry, const CatalogTable *table)
{
	return catalog_same_name(entry->relname, shorten(table->object.name.object, "")) ||
		   catalog_same_name(entry->relname, default_table_name(table));
}

static bool
is_excepted(List *entries, const CatalogTable *table)
{
	ListCell *cell;

	foreach(cell, entries)
	{
		if (entry_means(lfirst(cell), table))
			return true;
	}
	return false;
}

static bool
is_reserved(const char *name)
{
	return catalog_fdw_find_attribute(name) >= 0 || SystemAttributeByName(name) != NULL;
}

/* A key that cannot have its own name gets a number; "taken" has all those in use. */
static char *
key_column_name(const CatalogTable *table, char *key, List **taken)
{
	char *name;
	int number = 1;

	if (strlen(key) < NAMEDATALEN && !is_reserved(key))
		return key;
	do
		name = shorten(key, psprintf("_%d", number++));
	while (catalog_find_name(*taken, name) != NULL);

	ereport(NOTICE,
			(errmsg("partition key \"%s\" of table \"%s\" becomes column \"%s\"", key,
					table->object.full_name, name)));
	*taken = lappend(*taken, name);
	return name;
}

static void
append_column(StringInfo buf, const char *name, Oid type, int32 typmod,
			  const char *option, const char *meaning)
{
	appendStringInfo(
		buf, "%s %s OPTIONS (%s %s)", quote_identifier(name),
		format_type_extended(type, typmod,
							 FORMAT_TYPE_TYPEMOD_GIVEN | FORMAT_TYPE_FORCE_QUALIFY),
		option, quote_literal_cstr(meaning));
}

static char *
create_statement(CatalogTable *table, const char *name, const char *server)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	List *taken = NIL;
	StringInfoData buf;

	for (int i = 0; i < schema->count; i++)
		taken = lappend(taken, schema->names[i]);

	initStringInfo(&buf);
	appendStringInfo(&buf, "CREATE FOREIGN TABLE %s (", quote_identifier(name));
	for (int i = 0; i < schema->count; i++)
	{
		int32 typmod;
		Oid type = catalog_key_datum_type(schema->types[i], &typmod);

		append_column(&buf, key_column_name(table, schema->names[i], &taken), type,
					  typmod, CATALOG_OPTION_KEY, schema->names[i]);

		/* The order that filters use, so that inequalities can become ranges. */
		if (type_is_collatable(type))
			appendStringInfoString(&buf, " COLLATE pg_catalog.\"C\"");
		appendStringInfoString(&buf, ", ");
	}
	for (int i = 0; i < CATALOG_ATTRIBUTES; i++)
	{
		append_column(&buf, catalog_attribute_names[i], catalog_fdw_attribute_type(i),
					  -1, CATALOG_OPTION_ATTRIBUTE, catalog_attribute_names[i]);
		appendStringInfoString(&buf, i + 1 < CATALOG_ATTRIBUTES ? ", " : ")");
	}
	appendStringInfo(&buf, " SERVER %s OPTIONS (%s %s)", quote_identifier(server),
					 CATALOG_OPTION_TABLE, quote_literal_cstr(table->object.full_name));
	return buf.data;
}

/* The table that an entry of LIMIT TO asks for. */
static CatalogTable *
listed_table(List *tables, CatalogName database, const RangeVar *entry)
{
	CatalogTable *found = NULL;
	ListCell *cell;

	foreach(cell, tables)
	{
		CatalogTable *table = lfirst(cell);

		if (!entry_means(entry, table))
			continue;
		if (found != NULL)
			ereport(ERROR,
					(errcode(ERRCODE_AMBIGUOUS_ALIAS),
					 errmsg("\"%s\" is the start of more than one table's name",
							entry->relname),
					 errhint("List \"%s\" or \"%s\" instead.",
							 default_table_name(found), default_table_name(table))));
		found = table;
	}
	if (found != NULL)
		return found;

	/* The model knows best whether it is missing or only forbidden. */
	database.object = entry->relname;
	return catalog_table_get(database);
}

List *
catalog_fdw_import(ImportForeignSchemaStmt *statement, Oid server)
{
	CatalogName database =
		catalog_name_parse(statement->remote_schema, CATALOG_DEPTH_DATABASE);
	List *tables = catalog_readable_tables(database);
	List *commands = NIL;
	ListCell *cell;

	if (statement->options != NIL)
		ereport(ERROR, (errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
						errmsg("invalid option \"%s\"",
							   linitial_node(DefElem, statement->options)->defname),
						errhint("IMPORT FOREIGN SCHEMA takes no options.")));

	/* The server discards a table that is not named exactly as it was listed. */
	if (statement->list_type == FDW_IMPORT_SCHEMA_LIMIT_TO)
	{
		foreach(cell, statement->table_list)
			commands = lappend(
				commands, create_statement(listed_table(tables, database, lfirst(cell)),
										   lfirst_node(RangeVar, cell)->relname,
										   statement->server_name));
		return commands;
	}

	foreach(cell, tables)
	{
		CatalogTable *table = lfirst(cell);
		char *name = default_table_name(table);

		if (table->keys == NIL || is_excepted(statement->table_list, table))
			continue;
		if (!catalog_same_name(name, table->object.name.object))
			ereport(NOTICE, (errmsg("table \"%s\" becomes foreign table \"%s\"",
									table->object.full_name, name)));
		commands =
			lappend(commands, create_statement(table, name, statement->server_name));
	}
	return commands;
}
