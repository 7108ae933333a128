/*
 * iceberg_tables.c
 *		Writes to the view iceberg_tables.
 */
#include "postgres.h"

#include "api/jdbc/jdbc.h"
#include "base/error.h"
#include "base/text.h"
#include "model/pointer.h"
#include "types/location.h"

enum
{
	TABLE_NAME = 2,
	METADATA_LOCATION,
	PREVIOUS_METADATA_LOCATION,
	ICEBERG_TYPE
};

PG_FUNCTION_INFO_V1(catalog_jdbc_write_table);

static CatalogName
table_name(const CatalogJdbcRow *row)
{
	CatalogName name = catalog_jdbc_database_name(row);

	name.object = catalog_jdbc_required(row, TABLE_NAME);
	catalog_name_check_part(name.object);
	return name;
}

/* Older clients know no views, and leave the type out. */
static bool
is_view(const CatalogJdbcRow *row)
{
	const char *type = row->values[ICEBERG_TYPE];

	if (type != NULL && strcmp(type, "TABLE") != 0 && strcmp(type, "VIEW") != 0)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("iceberg_type must be TABLE or VIEW, not \"%s\"",
							   catalog_excerpt(type))));
	return catalog_same_text(type, "VIEW");
}

/* NULL if the name no longer means the kind of thing that the old row showed. */
static CatalogTable *
open_old(const CatalogJdbcRow *old_row, CatalogAction action)
{
	CatalogTable *table = catalog_table_open(table_name(old_row), action, true);

	if (table == NULL || !catalog_same_text(table->format, CATALOG_ICEBERG) ||
		(table->type == CATALOG_VIEW) != is_view(old_row))
		return NULL;
	return table;
}

static bool
insert_table(const CatalogJdbcRow *new_row)
{
	CatalogName name = table_name(new_row);
	CatalogTableDefinition *definition;
	CatalogSubject subject;

	/* A migration inserts many rows at once. */
	catalog_subject_begin(&subject, "table", catalog_name_to_string(name));
	definition = catalog_pointer_definition(
		catalog_jdbc_required(new_row, METADATA_LOCATION), CATALOG_ICEBERG, NULL);
	if (is_view(new_row))
		definition->type = CATALOG_VIEW;
	definition->previous_metadata_location =
		new_row->values[PREVIOUS_METADATA_LOCATION];
	if (definition->previous_metadata_location != NULL)
		catalog_location_check_length(definition->previous_metadata_location);
	catalog_subject_end(&subject);

	return catalog_table_create(
		catalog_jdbc_open_database(new_row, CATALOG_CREATE_TABLE), name.object,
		definition, false);
}

/*
 * A commit holds only if the pointer is still what the old row showed.  A rename
 * neither compares nor writes the pointer, whose copy in the rows may be stale.
 */
static bool
update_table(const CatalogJdbcRow *old_row, const CatalogJdbcRow *new_row)
{
	CatalogName new_name = table_name(new_row);
	char *location = catalog_jdbc_required(new_row, METADATA_LOCATION);
	bool moves = strcmp(location, old_row->values[METADATA_LOCATION]) != 0;
	bool renames = strcmp(catalog_name_to_string(table_name(old_row)),
						  catalog_name_to_string(new_name)) != 0;
	CatalogNamespace *database = NULL;
	CatalogTable *table;

	if (is_view(new_row) != is_view(old_row))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("cannot change the iceberg_type of \"%s\"",
							   catalog_name_to_string(table_name(old_row)))));

	if (renames)
		database = catalog_jdbc_open_database(new_row, CATALOG_CREATE_TABLE);
	table = open_old(old_row, renames ? CATALOG_RENAME_TABLE : CATALOG_COMMIT_TABLE);
	if (table == NULL ||
		((moves || !renames) &&
		 strcmp(table->metadata_location, old_row->values[METADATA_LOCATION]) != 0))
		return false;

	if (moves)
		catalog_pointer_move(table, location);
	if (renames)
		catalog_table_rename(table, database, new_name.object);
	return true;
}

static bool
write_table(const CatalogJdbcRow *old_row, const CatalogJdbcRow *new_row)
{
	CatalogTable *table;

	if (old_row == NULL)
		return insert_table(new_row);
	if (new_row != NULL)
		return update_table(old_row, new_row);

	table = open_old(old_row, CATALOG_DROP_TABLE);
	if (table != NULL)
		catalog_table_drop(table, false, table->object.id);
	return table != NULL;
}

Datum
catalog_jdbc_write_table(PG_FUNCTION_ARGS)
{
	return catalog_jdbc_trigger(fcinfo, write_table);
}
