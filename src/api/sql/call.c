/*
 * call.c
 *		The arguments of SQL functions that name the catalog's things, and
 *		returning their rows.
 */
#include "postgres.h"

#include "utils/tuplestore.h"

#include "api/sql/call.h"
#include "base/arrays.h"

#define MAX_RESULT_COLUMNS 32

CatalogName
catalog_required_name(FunctionCallInfo fcinfo, int n, CatalogDepth depth)
{
	return catalog_name_parse(catalog_required_text(fcinfo, n), depth);
}

void
catalog_check_create_flags(bool or_replace, bool if_not_exists)
{
	if (or_replace && if_not_exists)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("or_replace and if_not_exists cannot both be given")));
}

/* A reader's filter.  Left out or blank, it is NULL, which keeps every partition. */
CatalogFilter *
catalog_filter_argument(FunctionCallInfo fcinfo, int n, CatalogTable *table)
{
	char *source = catalog_optional_text(fcinfo, n);

	(void) catalog_table_key_schema(table);
	if (source == NULL || source[strspn(source, " \t\r\n")] == '\0')
		return NULL;
	return catalog_table_filter(table, source);
}

/*
 * For a function that a view joins to each table: sets up its result, and finds
 * the table whose id is its argument.  Everybody may call such a function, so
 * this returns NULL unless the caller may read the table.
 */
CatalogTable *
catalog_table_behind_view(FunctionCallInfo fcinfo)
{
	CatalogObject *table =
		catalog_find_id(CATALOG_KIND_TABLE, PG_GETARG_INT64(0), CATALOG_SEE_STATEMENT);

	InitMaterializedSRF(fcinfo, 0);
	return table && (table->privileges & CATALOG_SELECT) ? (CatalogTable *) table
														 : NULL;
}

/* NULL without a partition. */
CatalogArg
catalog_partition_spec_column(CatalogTable *table, CatalogPartition *partition)
{
	char *name = partition ? catalog_partition_name(table, partition) : NULL;

	if (name == NULL)
		return catalog_arg_null(InvalidOid);
	return catalog_arg(InvalidOid,
					   catalog_partition_spec_datum(name, (int) strlen(name)));
}

/* NULL for an engine's type that we cannot parse. */
CatalogArg
catalog_data_type_column(const char *spelling)
{
	CatalogType *type = catalog_type_try_parse(spelling);

	return type ? catalog_arg(InvalidOid, catalog_type_to_datum(type))
				: catalog_arg_null(InvalidOid);
}

/* Adds the rows of the view "columns".  As in Hive, partition keys come last. */
void
catalog_return_columns(FunctionCallInfo fcinfo, List *columns, List *keys)
{
	List *all = list_concat_copy(columns, keys);

	for (int i = 0; i < list_length(all); i++)
	{
		CatalogColumn *column = list_nth(all, i);

		CATALOG_RETURN_ROW(
			fcinfo, catalog_arg_text(column->name), catalog_arg_int4(i + 1),
			catalog_data_type_column(column->type), catalog_arg_bool(column->nullable),
			catalog_arg_bool(i >= list_length(columns)),
			catalog_arg_text(column->comment));
	}
}

/* The columns' types are not looked at. */
void
catalog_return_row(FunctionCallInfo fcinfo, const CatalogArg *columns, int count)
{
	ReturnSetInfo *result = (ReturnSetInfo *) fcinfo->resultinfo;
	Datum values[MAX_RESULT_COLUMNS];
	bool nulls[MAX_RESULT_COLUMNS];

	if (count != result->setDesc->natts || count > MAX_RESULT_COLUMNS)
		elog(ERROR, "function is declared with %d columns, not %d",
			 result->setDesc->natts, count);
	for (int i = 0; i < count; i++)
	{
		values[i] = columns[i].value;
		nulls[i] = columns[i].isnull;
	}
	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);
}
