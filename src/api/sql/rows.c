/*
 * rows.c
 *		Returning the rows of SQL functions.
 */
#include "postgres.h"

#include "utils/tuplestore.h"

#include "api/sql/call.h"

#define MAX_RESULT_COLUMNS 32

/* NULL without a name. */
CatalogArg
catalog_partition_name_column(const char *name)
{
	if (name == NULL)
		return catalog_arg_null(InvalidOid);
	return catalog_arg(InvalidOid,
					   catalog_partition_spec_datum(name, (int) strlen(name)));
}

/* NULL without a partition. */
CatalogArg
catalog_partition_spec_column(CatalogTable *table, CatalogPartition *partition)
{
	return catalog_partition_name_column(
		partition ? catalog_partition_name(table, partition) : NULL);
}

/* NULL without a type. */
CatalogArg
catalog_type_column(const CatalogType *type)
{
	return type ? catalog_arg(InvalidOid, catalog_type_to_datum(type))
				: catalog_arg_null(InvalidOid);
}

/* NULL for an engine's type that we cannot parse. */
CatalogArg
catalog_data_type_column(const char *spelling)
{
	return catalog_type_column(catalog_type_try_parse(spelling));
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
