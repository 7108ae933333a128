/*
 * tables.c
 *		SQL functions for tables and their columns.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "base/json.h"
#include "model/access.h"
#include "model/constraint.h"
#include "model/partition_scan.h"
#include "model/view.h"
#include "types/file_format.h"

PG_FUNCTION_INFO_V1(catalog_sql_create_table);
PG_FUNCTION_INFO_V1(catalog_sql_alter_table);
PG_FUNCTION_INFO_V1(catalog_sql_rename_table);
PG_FUNCTION_INFO_V1(catalog_sql_drop_table);
PG_FUNCTION_INFO_V1(catalog_sql_undrop_table);
PG_FUNCTION_INFO_V1(catalog_sql_add_columns);
PG_FUNCTION_INFO_V1(catalog_sql_alter_column);
PG_FUNCTION_INFO_V1(catalog_sql_drop_column);
PG_FUNCTION_INFO_V1(catalog_sql_get_table);
PG_FUNCTION_INFO_V1(catalog_sql_table_exists);
PG_FUNCTION_INFO_V1(catalog_sql_table_columns);
PG_FUNCTION_INFO_V1(catalog_sql_table_storage);

Datum
catalog_sql_create_table(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *keys = catalog_optional_text(fcinfo, 2);
	char *format = catalog_optional_text(fcinfo, 3);
	CatalogTableDefinition definition = {.format = format ? format : "parquet"};
	CatalogTableOptions options = {.location = catalog_optional_text(fcinfo, 4),
								   .has_external = !PG_ARGISNULL(5),
								   .external = catalog_optional_flag(fcinfo, 5),
								   .comment = catalog_optional_text(fcinfo, 6),
								   .properties = catalog_optional_jsonb(fcinfo, 7),
								   .storage = catalog_optional_jsonb(fcinfo, 8)};

	definition.columns = catalog_parse_columns(catalog_required_text(fcinfo, 1));
	definition.keys = keys ? catalog_parse_columns(keys) : NIL;
	PG_RETURN_BOOL(catalog_create_table(name, &definition, options,
										catalog_optional_flag(fcinfo, 9)));
}

Datum
catalog_sql_alter_table(PG_FUNCTION_ARGS)
{
	catalog_alter_table(
		catalog_table_argument(fcinfo),
		(CatalogTableOptions){.location = catalog_optional_text(fcinfo, 1),
							  .comment = catalog_optional_text(fcinfo, 2),
							  .properties = catalog_optional_jsonb(fcinfo, 3),
							  .storage = catalog_optional_jsonb(fcinfo, 4),
							  .has_external = !PG_ARGISNULL(5),
							  .external = catalog_optional_flag(fcinfo, 5)});
	PG_RETURN_VOID();
}

Datum
catalog_sql_rename_table(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_rename_table(
		name, catalog_name_parse_beside(catalog_required_text(fcinfo, 1), name));
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_table(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_drop_table(catalog_table_argument(fcinfo),
									  catalog_optional_flag(fcinfo, 1),
									  catalog_optional_flag(fcinfo, 2)));
}

Datum
catalog_sql_undrop_table(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *given = catalog_optional_text(fcinfo, 1);
	CatalogName new_name = given ? catalog_name_parse_beside(given, name) : name;

	catalog_undrop_table(name, given ? &new_name : NULL);
	PG_RETURN_BOOL(true);
}

Datum
catalog_sql_add_columns(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	List *columns = catalog_parse_columns(catalog_required_text(fcinfo, 1));

	catalog_add_columns(name, columns, NIL);
	PG_RETURN_INT64(list_length(columns));
}

Datum
catalog_sql_alter_column(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_alter_column(name, catalog_required_text(fcinfo, 1),
						 (CatalogColumn){.name = catalog_optional_text(fcinfo, 2),
										 .type = catalog_optional_text(fcinfo, 3),
										 .comment = catalog_optional_text(fcinfo, 4)});
	PG_RETURN_VOID();
}

Datum
catalog_sql_drop_column(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_drop_columns(name, list_make1(catalog_required_text(fcinfo, 1)), false);
	PG_RETURN_BOOL(true);
}

Datum
catalog_sql_get_table(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	char *temporary = catalog_temporary_view_name(name);

	return catalog_next_datum(catalog_first_row(catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT,
		"SELECT t FROM catalog.tables t WHERE full_name = $1 AND is_temporary = $2",
		catalog_arg_text(temporary ? temporary
								   : catalog_table_get(name)->object.full_name),
		catalog_arg_bool(temporary != NULL))));
}

Datum
catalog_sql_table_exists(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);

	PG_RETURN_BOOL(catalog_is_temporary_view(name) ||
				   catalog_get(CATALOG_KIND_TABLE, name, true) != NULL);
}

/* Behind the view "columns". */
Datum
catalog_sql_table_columns(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);

	if (table != NULL)
	{
		CatalogTableDefinition *definition = catalog_table_definition(table);

		catalog_apply_not_null(table, definition);
		catalog_return_columns(fcinfo, definition->columns, definition->keys);
	}
	return (Datum) 0;
}

static bool
differs_from_table(CatalogTable *table, const CatalogDescriptor *descriptor)
{
	return !catalog_json_equal(descriptor->storage,
							   catalog_table_own_descriptor(table)->storage);
}

static bool
return_partition_storage(CatalogTable *table, CatalogPartition *partition, void *fcinfo)
{
	CatalogDescriptor *descriptor =
		catalog_table_descriptor(table, partition->descriptor_id);

	if (differs_from_table(table, descriptor))
		CATALOG_RETURN_ROW(
			fcinfo, catalog_partition_spec_column(table, partition),
			catalog_arg_text(catalog_partition_location(table, partition)),
			catalog_arg_text(catalog_format_name(descriptor->storage)),
			catalog_arg_jsonb(descriptor->storage));
	return true;
}

/* Behind the view "storage_descriptors": the table, then partitions unlike it. */
Datum
catalog_sql_table_storage(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_behind_view(fcinfo);
	List *descriptors;
	ListCell *cell;

	if (table == NULL || table->metadata_location != NULL ||
		table->type == CATALOG_VIEW)
		return (Datum) 0;
	CATALOG_RETURN_ROW(fcinfo, catalog_arg_null(InvalidOid),
					   catalog_arg_text(catalog_table_own_descriptor(table)->location),
					   catalog_arg_text(table->format),
					   catalog_arg_jsonb(catalog_table_own_descriptor(table)->storage));

	descriptors = catalog_descriptors_of(table->object.id, table->object.sight);
	foreach(cell, descriptors)
	{
		if (differs_from_table(table, lfirst(cell)))
		{
			catalog_scan_visit(catalog_scan_begin(table, NULL, NULL),
							   return_partition_storage, fcinfo);
			break;
		}
	}
	return (Datum) 0;
}
