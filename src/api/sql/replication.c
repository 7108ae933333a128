/*
 * replication.c
 *		SQL functions for replication between catalogs.
 */
#include "postgres.h"

#include "executor/spi.h"

#include "api/sql/call.h"
#include "model/replica.h"

PG_FUNCTION_INFO_V1(catalog_sql_export_database);
PG_FUNCTION_INFO_V1(catalog_sql_export_changes);
PG_FUNCTION_INFO_V1(catalog_sql_apply_export);
PG_FUNCTION_INFO_V1(catalog_sql_apply_export_from);
PG_FUNCTION_INFO_V1(catalog_sql_finish_replication);

static void
return_row(Jsonb *row, void *fcinfo)
{
	CATALOG_RETURN_ROW(fcinfo, catalog_arg_jsonb(row));
}

static Datum
return_export(FunctionCallInfo fcinfo, const int64 *after)
{
	CatalogName name = catalog_required_name(fcinfo, 0, CATALOG_DEPTH_DATABASE);

	InitMaterializedSRF(fcinfo, MAT_SRF_USE_EXPECTED_DESC);
	catalog_export(name, after, return_row, fcinfo);
	return (Datum) 0;
}

Datum
catalog_sql_export_database(PG_FUNCTION_ARGS)
{
	return return_export(fcinfo, NULL);
}

Datum
catalog_sql_export_changes(PG_FUNCTION_ARGS)
{
	int64 after;

	catalog_require_argument(fcinfo, 1);
	after = PG_GETARG_INT64(1);
	return return_export(fcinfo, &after);
}

Datum
catalog_sql_apply_export(PG_FUNCTION_ARGS)
{
	CatalogReplica *replica;
	ArrayIterator rows;
	Datum row;
	bool isnull;

	catalog_require_argument(fcinfo, 0);
	replica = catalog_replica_begin(catalog_optional_jsonb(fcinfo, 1));
	rows = array_create_iterator(PG_GETARG_ARRAYTYPE_P(0), 0, NULL);
	while (array_iterate(rows, &row, &isnull))
		catalog_replica_apply(replica, isnull ? (Datum) 0 : row);
	PG_RETURN_INT64(catalog_replica_end(replica));
}

static Portal
cursor_of_rows(const char *name)
{
	Portal cursor = SPI_cursor_find(name);

	if (cursor == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_CURSOR),
						errmsg("cursor \"%s\" does not exist", name)));
	if (cursor->tupDesc == NULL || cursor->tupDesc->natts != 1 ||
		SPI_gettypeid(cursor->tupDesc, 1) != JSONBOID)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("cursor \"%s\" must return one column, of type jsonb", name)));
	return cursor;
}

Datum
catalog_sql_apply_export_from(PG_FUNCTION_ARGS)
{
	char *name = catalog_required_text(fcinfo, 0);
	CatalogReplica *replica = catalog_replica_begin(catalog_optional_jsonb(fcinfo, 1));

	SPI_connect();
	for (;;)
	{
		SPITupleTable *fetched;
		Datum row;
		bool isnull;

		/* Found anew each time, since a listener may have closed it. */
		SPI_cursor_fetch(cursor_of_rows(name), true, 1);
		if (SPI_processed == 0)
			break;
		fetched = SPI_tuptable;
		row = SPI_getbinval(fetched->vals[0], fetched->tupdesc, 1, &isnull);
		catalog_replica_apply(replica, isnull ? (Datum) 0 : row);
		SPI_freetuptable(fetched);
	}
	SPI_finish();
	PG_RETURN_INT64(catalog_replica_end(replica));
}

Datum
catalog_sql_finish_replication(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_replica_finish(
		catalog_required_name(fcinfo, 0, CATALOG_DEPTH_DATABASE)));
}
