/*
 * job.h
 *		The queue of maintenance that engines do for tables.
 */
#ifndef CATALOG_JOB_H
#define CATALOG_JOB_H

#include "model/table.h"

/* The tasks that Hive's protocol knows.  A task may have any other name. */
#define CATALOG_MINOR_COMPACTION "minor_compaction"
#define CATALOG_MAJOR_COMPACTION "major_compaction"

/* The number of the attempt keeps out a worker whose lease went to another. */
typedef struct CatalogLease
{
	int64 job_id;
	int attempt;
} CatalogLease;

typedef struct CatalogJob
{
	CatalogLease lease; /* of a job that is only waiting, attempt 0 */
	CatalogTable *table;
	char *partition_name; /* NULL for the whole table */
	char *task;
	Jsonb *properties;
	TimestampTz expires_at;
} CatalogJob;

extern bool catalog_job_request(CatalogName name, CatalogJob *job);
extern CatalogJob *catalog_job_claim(const char *worker, List *tasks, Interval *period);
extern TimestampTz catalog_job_renew(CatalogLease lease, Interval *period);
extern void catalog_job_finish(CatalogLease lease, const char *error);
extern bool catalog_job_cancel(int64 id);
extern bool catalog_jobs_trim(void);

#endif /* CATALOG_JOB_H */
