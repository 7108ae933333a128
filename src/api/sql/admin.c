/*
 * admin.c
 *		SQL functions for administrators.
 */
#include "postgres.h"

#include "access/xact.h"
#include "executor/spi.h"
#include "nodes/parsenodes.h"
#include "tcop/pquery.h"

#include "api/sql/call.h"
#include "model/maintenance.h"
#include "model/relocate.h"

PG_FUNCTION_INFO_V1(catalog_sql_relocate);
PG_FUNCTION_INFO_V1(catalog_sql_check_integrity);
PG_FUNCTION_INFO_V1(catalog_sql_run_maintenance);

Datum
catalog_sql_relocate(PG_FUNCTION_ARGS)
{
	char *old_prefix = catalog_required_text(fcinfo, 0);

	PG_RETURN_INT64(catalog_relocate(old_prefix, catalog_required_text(fcinfo, 1),
									 catalog_optional_flag(fcinfo, 2)));
}

Datum
catalog_sql_check_integrity(PG_FUNCTION_ARGS)
{
	List *problems = catalog_check_integrity();
	ListCell *cell;

	InitMaterializedSRF(fcinfo, 0);
	foreach(cell, problems)
	{
		CatalogProblem *problem = lfirst(cell);

		CATALOG_RETURN_ROW(fcinfo, catalog_arg_text(problem->problem),
						   catalog_arg_text(problem->object_name),
						   catalog_arg_text(problem->detail));
	}
	return (Datum) 0;
}

static void
commit_step(void)
{
	SPI_commit();
	EnsurePortalSnapshotExists();
}

/* Commits as it goes, unless it is called inside a transaction block. */
Datum
catalog_sql_run_maintenance(PG_FUNCTION_ARGS)
{
	bool may_commit = fcinfo->context && IsA(fcinfo->context, CallContext) &&
					  !castNode(CallContext, fcinfo->context)->atomic;

	SPI_connect_ext(may_commit ? SPI_OPT_NONATOMIC : 0);
	catalog_run_maintenance(may_commit ? commit_step : CommandCounterIncrement);
	SPI_finish();
	PG_RETURN_VOID();
}
