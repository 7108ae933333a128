/*
 * admin.c
 *		SQL functions for administrators.
 */
#include "postgres.h"

#include "access/xact.h"

#include "api/sql/call.h"
#include "base/procedure.h"
#include "lake/maintain.h"
#include "lake/worker.h"
#include "model/file_work.h"
#include "model/identity.h"
#include "model/maintenance.h"
#include "model/relocate.h"

PG_FUNCTION_INFO_V1(catalog_sql_relocate);
PG_FUNCTION_INFO_V1(catalog_sql_check_integrity);
PG_FUNCTION_INFO_V1(catalog_sql_run_maintenance);
PG_FUNCTION_INFO_V1(catalog_sql_move_table);
PG_FUNCTION_INFO_V1(catalog_sql_finish_file_work);
PG_FUNCTION_INFO_V1(catalog_sql_cancel_file_work);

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

/* Commits as it goes, unless it is called inside a transaction block. */
Datum
catalog_sql_run_maintenance(PG_FUNCTION_ARGS)
{
	void (*checkpoint)(void) = catalog_procedure_begin(fcinfo)
								   ? catalog_procedure_commit
								   : CommandCounterIncrement;

	catalog_maintain(checkpoint);
	catalog_procedure_end();
	PG_RETURN_VOID();
}

Datum
catalog_sql_move_table(PG_FUNCTION_ARGS)
{
	bool may_commit = catalog_procedure_begin(fcinfo);
	CatalogName name = catalog_table_argument(fcinfo);

	catalog_move_table(name, catalog_required_text(fcinfo, 1),
					   may_commit ? catalog_procedure_commit : NULL);
	catalog_procedure_end();
	PG_RETURN_VOID();
}

Datum
catalog_sql_finish_file_work(PG_FUNCTION_ARGS)
{
	bool may_commit = catalog_procedure_begin(fcinfo);
	char *role = catalog_optional_text(fcinfo, 1);
	char *token = catalog_optional_text(fcinfo, 2);
	List *works;

	/* The role matters only here: the work is done with the rights of its actor. */
	catalog_require_argument(fcinfo, 0);
	if (role != NULL || token != NULL)
		catalog_act_as(role, token);
	works = catalog_work_find(PG_GETARG_ARRAYTYPE_P(0));
	if (role != NULL || token != NULL)
		catalog_act_as_caller();

	catalog_finish_file_work(works, may_commit ? catalog_procedure_commit
											   : CommandCounterIncrement);
	catalog_procedure_end();
	PG_RETURN_VOID();
}

Datum
catalog_sql_cancel_file_work(PG_FUNCTION_ARGS)
{
	catalog_require_argument(fcinfo, 0);
	PG_RETURN_BOOL(catalog_cancel_file_work(PG_GETARG_INT64(0)));
}
