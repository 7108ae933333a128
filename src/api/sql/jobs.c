/*
 * jobs.c
 *		SQL functions for the queue of maintenance.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/job.h"

PG_FUNCTION_INFO_V1(catalog_sql_request_maintenance);
PG_FUNCTION_INFO_V1(catalog_sql_claim_maintenance);
PG_FUNCTION_INFO_V1(catalog_sql_renew_maintenance);
PG_FUNCTION_INFO_V1(catalog_sql_finish_maintenance);
PG_FUNCTION_INFO_V1(catalog_sql_cancel_maintenance);

static CatalogLease
lease_arguments(FunctionCallInfo fcinfo)
{
	catalog_require_argument(fcinfo, 0);
	catalog_require_argument(fcinfo, 1);
	return (CatalogLease){PG_GETARG_INT64(0), PG_GETARG_INT32(1)};
}

static Interval *
period_argument(FunctionCallInfo fcinfo)
{
	catalog_require_argument(fcinfo, 2);
	return PG_GETARG_INTERVAL_P(2);
}

Datum
catalog_sql_request_maintenance(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	CatalogJob job = {.task = catalog_required_text(fcinfo, 1),
					  .partition_name = catalog_optional_text(fcinfo, 2),
					  .properties = catalog_optional_jsonb(fcinfo, 3)};

	(void) catalog_job_request(name, &job);
	PG_RETURN_INT64(job.lease.job_id);
}

Datum
catalog_sql_claim_maintenance(PG_FUNCTION_ARGS)
{
	char *worker = catalog_required_text(fcinfo, 0);
	List *tasks = catalog_optional_texts(fcinfo, 1);
	Interval *period = period_argument(fcinfo);
	CatalogJob *job = NULL;
	const CatalogObject *table;

	/* An empty list is no task, whereas none at all is any. */
	if (tasks != NIL || PG_ARGISNULL(1))
		job = catalog_job_claim(worker, tasks, period);
	InitMaterializedSRF(fcinfo, 0);
	if (job == NULL)
		return (Datum) 0;
	table = &job->table->object;
	CATALOG_RETURN_ROW(
		fcinfo, catalog_arg_int8(job->lease.job_id),
		catalog_arg_int4(job->lease.attempt), catalog_arg_text(table->name.catalog),
		catalog_arg_text(table->name.database), catalog_arg_text(table->name.object),
		catalog_arg_text(table->full_name),
		catalog_partition_name_column(job->partition_name), catalog_arg_text(job->task),
		catalog_arg_jsonb(job->properties), catalog_arg_time(job->expires_at));
	return (Datum) 0;
}

Datum
catalog_sql_renew_maintenance(PG_FUNCTION_ARGS)
{
	CatalogLease lease = lease_arguments(fcinfo);

	PG_RETURN_TIMESTAMPTZ(catalog_job_renew(lease, period_argument(fcinfo)));
}

Datum
catalog_sql_finish_maintenance(PG_FUNCTION_ARGS)
{
	catalog_job_finish(lease_arguments(fcinfo), catalog_optional_text(fcinfo, 2));
	PG_RETURN_VOID();
}

Datum
catalog_sql_cancel_maintenance(PG_FUNCTION_ARGS)
{
	catalog_require_argument(fcinfo, 0);
	PG_RETURN_BOOL(catalog_job_cancel(PG_GETARG_INT64(0)));
}
