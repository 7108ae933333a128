/*
 * job.c
 *		The queue of maintenance that engines do for tables.
 *
 * A worker claims a job for a while, and must finish or renew it in time.  Nothing
 * happens when a lease runs out: the job merely becomes claimable again.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/arrays.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/job.h"
#include "model/partition_scan.h"
#include "types/properties.h"

/* A job that keeps killing its workers must not hold them all up for ever. */
#define MAX_ATTEMPTS "5"

#define IS_UNCLAIMED                                                                   \
	"finished_at IS NULL AND coalesce(expires_at <= clock_timestamp(), true)"
#define IS_CLAIMABLE IS_UNCLAIMED " AND attempts < " MAX_ATTEMPTS

/* Spells it as the table does. */
static char *
existing_partition(CatalogTable *table, const char *name)
{
	CatalogPartition *sought = catalog_partition_sought(table, name);

	if (catalog_partition_find(table, sought) == NULL)
		catalog_partition_report_missing(table, sought);
	return catalog_partition_name(table, sought);
}

/* Ends the jobs that nobody may claim any more, of one table or of all. */
static void
fail_exhausted(int64 table_id)
{
	catalog_execute("UPDATE catalog_internal.jobs SET finished_at = clock_timestamp(),"
					"  error = 'the lease expired ' || attempts || ' times'"
					" WHERE id IN (SELECT id FROM catalog_internal.jobs"
					"  WHERE table_id BETWEEN $1 AND $2 AND attempts >= " MAX_ATTEMPTS
					"   AND " IS_UNCLAIMED " FOR UPDATE SKIP LOCKED)",
					catalog_arg_int8(table_id),
					catalog_arg_int8(table_id ? table_id : PG_INT64_MAX));
}

static CatalogChange *
begin_request(const CatalogJob *job)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_int(json, "job_id", job->lease.job_id);
	catalog_json_put_text(json, "task", job->task);
	catalog_json_put_text(json, "partition", job->partition_name);
	catalog_json_put_jsonb(json, "properties", job->properties);
	return catalog_change_begin(CATALOG_REQUEST_MAINTENANCE, &job->table->object,
								catalog_json_finish(json));
}

/*
 * Queues the task, partition and properties of the job, and gives it its id.
 * Returns false, with the id of that one, if the same work is already unfinished.
 */
bool
catalog_job_request(CatalogName name, CatalogJob *job)
{
	CatalogTable *table = job->table =
		catalog_table_open(name, CATALOG_REQUEST_MAINTENANCE, false);
	CatalogChange *change;
	CatalogRow *twin = NULL;

	catalog_name_check_part(job->task);
	job->task = catalog_fold(job->task);
	job->properties = catalog_properties_merge(NULL, job->properties);
	if (job->partition_name != NULL)
		job->partition_name = existing_partition(table, job->partition_name);
	job->lease.job_id = catalog_next_id();
	fail_exhausted(table->object.id);

	change = begin_request(job);
	while (twin == NULL)
	{
		CatalogArg part =
			catalog_arg_text(job->partition_name ? job->partition_name : "");

		if (catalog_execute(
				"INSERT INTO catalog_internal.jobs (id, table_id, requested_at, attempts,"
				"  task, partition_name, requested_by, properties)"
				" VALUES ($1, $2, now(), 0, $3, $4, $5, $6) ON CONFLICT DO NOTHING RETURNING 1",
				catalog_arg_id(job->lease.job_id), catalog_arg_id(table->object.id),
				catalog_arg_text(job->task), part, catalog_arg_text(catalog_actor()),
				catalog_arg_jsonb(job->properties)) != NIL)
		{
			catalog_change_end(change);
			return true;
		}

		/* It may have finished since we met it. */
		twin = catalog_query_row(
			CATALOG_SEE_CURRENT,
			"SELECT id, attempts FROM catalog_internal.jobs WHERE table_id = $1"
			" AND task = $2 AND partition_name = $3 AND finished_at IS NULL",
			catalog_arg_id(table->object.id), catalog_arg_text(job->task), part);
	}
	job->lease.job_id = catalog_next_int8(twin);
	job->lease.attempt = catalog_next_int4(twin);
	return false;
}

static TimestampTz
lease_end(Interval *period)
{
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz end = DatumGetTimestampTz(DirectFunctionCall2(
		timestamptz_pl_interval, TimestampTzGetDatum(now), IntervalPGetDatum(period)));

	if (end <= now)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a lease must be longer than zero")));
	return end;
}

/* Returns false if another worker was quicker. */
static bool
try_claim(CatalogJob *job, const char *worker)
{
	CatalogRow *row = catalog_first_row(catalog_execute(
		"UPDATE catalog_internal.jobs SET attempts = attempts + 1, worker = $2,"
		"  claimed_by = $3, claimed_at = clock_timestamp(), expires_at = $4"
		" WHERE id = (SELECT id FROM catalog_internal.jobs"
		"  WHERE id = $1 AND " IS_CLAIMABLE " FOR UPDATE SKIP LOCKED)"
		" RETURNING attempts, nullif(partition_name, ''), task, properties",
		catalog_arg_id(job->lease.job_id), catalog_arg_text(worker),
		catalog_arg_text(catalog_actor()), catalog_arg_time(job->expires_at)));

	if (row == NULL)
		return false;
	job->lease.attempt = catalog_next_int4(row);
	job->partition_name = catalog_next_text(row);
	job->task = catalog_next_text(row);
	job->properties = catalog_next_varlena(row);
	return true;
}

/* The oldest job of these tasks (or of any) on a table that the caller may update. */
CatalogJob *
catalog_job_claim(const char *worker, List *tasks, Interval *period)
{
	CatalogJob *job = palloc0(sizeof(CatalogJob));
	List *folded = NIL;
	List *rows;
	ListCell *cell;

	catalog_prepare_to_run("claim_maintenance");
	catalog_name_check_part(worker);
	job->expires_at = lease_end(period);
	foreach(cell, tasks)
		folded = lappend(folded, catalog_fold(lfirst(cell)));

	do
	{
		rows = catalog_query(CATALOG_SEE_CURRENT,
							 "SELECT id, table_id FROM catalog_internal.jobs"
							 " WHERE id > $1 AND " IS_CLAIMABLE
							 "  AND (cardinality($2) = 0 OR task = ANY ($2))"
							 " ORDER BY id LIMIT 32",
							 catalog_arg_int8(job->lease.job_id),
							 catalog_arg_texts(catalog_strings_array(folded)));
		foreach(cell, rows)
		{
			job->lease.job_id = catalog_next_int8(lfirst(cell));
			job->table = (CatalogTable *) catalog_find_id(
				CATALOG_KIND_TABLE, catalog_next_int8(lfirst(cell)),
				CATALOG_SEE_CURRENT);
			if (job->table != NULL && !job->table->is_dropped &&
				(job->table->object.privileges & CATALOG_UPDATE) &&
				try_claim(job, worker))
				return job;
		}
	} while (rows != NIL);
	return NULL;
}

/*
 * Authorises and locks a job.  Returns whether it has finished, its attempts, and
 * whether its lease has expired.
 */
static CatalogRow *
open_job(int64 id, const char *function)
{
	CatalogRow *row;
	CatalogObject *table = NULL;

	catalog_prepare_to_run(function);
	row = catalog_query_row(CATALOG_SEE_CURRENT,
							"SELECT table_id FROM catalog_internal.jobs WHERE id = $1",
							catalog_arg_int8(id));
	if (row != NULL)
		table = catalog_find_id(CATALOG_KIND_TABLE, catalog_next_int8(row),
								CATALOG_SEE_CURRENT);
	if (table != NULL)
	{
		catalog_require(table, CATALOG_UPDATE);
		row = catalog_query_row(
			CATALOG_SEE_CURRENT,
			"SELECT finished_at IS NOT NULL, attempts, expires_at <= clock_timestamp()"
			" FROM catalog_internal.jobs WHERE id = $1 FOR UPDATE",
			catalog_arg_int8(id));
	}
	if (table == NULL || row == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("maintenance job %lld does not exist", (long long) id)));
	return row;
}

static void
hold_lease(CatalogLease lease, const char *function)
{
	CatalogRow *row = open_job(lease.job_id, function);
	bool is_finished = catalog_next_bool(row);
	int attempts = catalog_next_int4(row);
	const char *detail = catalog_next_bool(row) ? "Its lease has expired." : NULL;

	if (lease.attempt < 1 || lease.attempt > attempts)
		detail = "No such attempt has been made.";
	else if (lease.attempt < attempts)
		detail = "Its lease has expired, and the job was claimed again.";
	else if (is_finished)
		detail = "The job has finished, or was cancelled.";
	if (detail != NULL)
		ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
						errmsg("attempt %d of maintenance job %lld is not running",
							   lease.attempt, (long long) lease.job_id),
						errdetail_internal("%s", detail)));
}

/* Returns the new end of the lease. */
TimestampTz
catalog_job_renew(CatalogLease lease, Interval *period)
{
	TimestampTz end = lease_end(period);

	hold_lease(lease, "renew_maintenance");
	catalog_execute("UPDATE catalog_internal.jobs SET expires_at = $2 WHERE id = $1",
					catalog_arg_id(lease.job_id), catalog_arg_time(end));
	return end;
}

static void
end_job(int64 id, const char *error, bool is_cancelled)
{
	catalog_execute("UPDATE catalog_internal.jobs SET finished_at = clock_timestamp(),"
					" error = $2, is_cancelled = $3 WHERE id = $1",
					catalog_arg_id(id), catalog_arg_text(error),
					catalog_arg_bool(is_cancelled));
}

/* With an error, the job has failed, and is not tried again. */
void
catalog_job_finish(CatalogLease lease, const char *error)
{
	hold_lease(lease, "finish_maintenance");
	end_job(lease.job_id, error, false);
}

/* Its worker, if it has one, learns of this when it next renews or finishes. */
bool
catalog_job_cancel(int64 id)
{
	bool is_finished = catalog_next_bool(open_job(id, "cancel_maintenance"));

	if (!is_finished)
		end_job(id, NULL, true);
	return !is_finished;
}

/* A step of maintenance. */
bool
catalog_jobs_trim(void)
{
	fail_exhausted(0);
	catalog_query_bulk(
		CATALOG_SEE_CURRENT, "DELETE FROM catalog_internal.jobs WHERE finished_at < $1",
		catalog_arg_time(catalog_retention_start(catalog_event_retention)));
	return false;
}
