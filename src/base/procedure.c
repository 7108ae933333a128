/*
 * procedure.c
 *		Procedures that commit as they go.
 */
#include "postgres.h"

#include "executor/spi.h"
#include "nodes/parsenodes.h"
#include "tcop/pquery.h"

#include "base/procedure.h"

/*
 * Returns whether the procedure is free to commit.  Until it ends, the current
 * memory context is one that outlasts commits.
 */
bool
catalog_procedure_begin(FunctionCallInfo fcinfo)
{
	bool may_commit = fcinfo->context && IsA(fcinfo->context, CallContext) &&
					  !castNode(CallContext, fcinfo->context)->atomic;

	SPI_connect_ext(may_commit ? SPI_OPT_NONATOMIC : 0);
	return may_commit;
}

void
catalog_procedure_commit(void)
{
	SPI_commit();
	EnsurePortalSnapshotExists();
}

void
catalog_procedure_end(void)
{
	SPI_finish();
}
