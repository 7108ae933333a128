/*
 * background.c
 *		The optional background worker that runs maintenance.
 *
 * A scheduler starts one short-lived worker for each database in turn.  So nothing
 * stays connected in the way of DROP DATABASE, each round sees the database's own
 * settings, and an error ends only one round in one database.
 */
#include "postgres.h"

#include "access/xact.h"
#include "commands/extension.h"
#include "miscadmin.h"
#include "pgstat.h"
#include "postmaster/bgworker.h"
#include "postmaster/interrupt.h"
#include "storage/latch.h"
#include "tcop/tcopprot.h"
#include "utils/guc.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/timestamp.h"
#include "utils/varlena.h"

#include "background.h"
#include "base/settings.h"
#include "lake/maintain.h"

#define RESTART_SECONDS 10

PGDLLEXPORT void catalog_scheduler_main(Datum arg);
PGDLLEXPORT void catalog_maintainer_main(Datum arg);

static BackgroundWorker
describe_worker(const char *name, const char *function)
{
	BackgroundWorker worker = {.bgw_flags = BGWORKER_SHMEM_ACCESS |
											BGWORKER_BACKEND_DATABASE_CONNECTION,
							   .bgw_start_time = BgWorkerStart_RecoveryFinished,
							   .bgw_restart_time = BGW_NEVER_RESTART};

	strlcpy(worker.bgw_name, name, BGW_MAXLEN);
	strlcpy(worker.bgw_type, name, BGW_MAXLEN);
	strlcpy(worker.bgw_library_name, "catalog", BGW_MAXLEN);
	strlcpy(worker.bgw_function_name, function, BGW_MAXLEN);
	return worker;
}

/* Does nothing unless the library is being preloaded. */
void
catalog_register_background_worker(void)
{
	BackgroundWorker scheduler =
		describe_worker("catalog scheduler", "catalog_scheduler_main");

	scheduler.bgw_restart_time = RESTART_SECONDS;
	if (process_shared_preload_libraries_in_progress)
		RegisterBackgroundWorker(&scheduler);
}

static void
begin_transaction(void)
{
	MemoryContext context = CurrentMemoryContext;

	SetCurrentStatementStartTimestamp();
	StartTransactionCommand();
	XactIsoLevel = XACT_READ_COMMITTED;
	PushActiveSnapshot(GetTransactionSnapshot());
	MemoryContextSwitchTo(context);
}

static void
end_transaction(void)
{
	MemoryContext context = CurrentMemoryContext;

	PopActiveSnapshot();
	CommitTransactionCommand();
	MemoryContextSwitchTo(context);
}

static void
checkpoint(void)
{
	end_transaction();
	begin_transaction();
}

void
catalog_maintainer_main(Datum arg)
{
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();
	BackgroundWorkerInitializeConnection(MyBgworkerEntry->bgw_extra, NULL, 0);
	pgstat_report_activity(STATE_RUNNING, "CALL catalog.run_maintenance()");

	MemoryContextSwitchTo(TopMemoryContext);
	begin_transaction();
	(void) get_extension_oid("catalog", false);
	catalog_maintain(checkpoint);
	end_transaction();
}

static void
maintain_database(const char *name)
{
	BackgroundWorker worker =
		describe_worker("catalog maintenance", "catalog_maintainer_main");
	BackgroundWorkerHandle *handle;

	worker.bgw_notify_pid = MyProcPid;
	strlcpy(worker.bgw_extra, name, BGW_EXTRALEN);
	if (RegisterDynamicBackgroundWorker(&worker, &handle))
		(void) WaitForBackgroundWorkerShutdown(handle);
	else
		ereport(WARNING,
				(errcode(ERRCODE_CONFIGURATION_LIMIT_EXCEEDED),
				 errmsg("could not start maintenance of database \"%s\"", name),
				 errhint("You might need to increase max_worker_processes.")));
}

/* A reload of the configuration ends the wait, and so starts a round at once. */
static void
wait_for_next_round(void)
{
	TimestampTz next = TimestampTzPlusMilliseconds(
		GetCurrentTimestamp(), (int64) catalog_maintenance_interval * 1000);
	long left;

	while (!ConfigReloadPending &&
		   (left = TimestampDifferenceMilliseconds(GetCurrentTimestamp(), next)) > 0)
	{
		(void) WaitLatch(MyLatch, WL_LATCH_SET | WL_TIMEOUT | WL_EXIT_ON_PM_DEATH, left,
						 PG_WAIT_EXTENSION);
		ResetLatch(MyLatch);
		CHECK_FOR_INTERRUPTS();
	}
	if (ConfigReloadPending)
	{
		ConfigReloadPending = false;
		ProcessConfigFile(PGC_SIGHUP);
	}
}

void
catalog_scheduler_main(Datum arg)
{
	MemoryContext round = AllocSetContextCreate(TopMemoryContext, "catalog scheduler",
												ALLOCSET_SMALL_SIZES);

	pqsignal(SIGHUP, SignalHandlerForConfigReload);
	pqsignal(SIGTERM, die);
	BackgroundWorkerUnblockSignals();

	/* Only a backend is told when its workers end; it need not have a database. */
	BackgroundWorkerInitializeConnection(NULL, NULL, 0);
	MemoryContextSwitchTo(round);
	for (;;)
	{
		List *names;
		ListCell *cell;

		(void) SplitGUCList(pstrdup(catalog_maintenance_databases), ',', &names);
		foreach(cell, names)
			maintain_database(lfirst(cell));
		MemoryContextReset(round);
		wait_for_next_round();
	}
}
