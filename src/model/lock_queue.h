/*
 * lock_queue.h
 *		Hive's locks, by which engines keep out of each other's way.
 */
#ifndef CATALOG_LOCK_QUEUE_H
#define CATALOG_LOCK_QUEUE_H

#include "model/txn.h"

/* Stored.  The view lock_conflicts relies on these very numbers. */
typedef enum CatalogLockMode
{
	CATALOG_SHARED_READ = 1,
	CATALOG_SHARED_WRITE,
	CATALOG_EXCLUSIVE_WRITE,
	CATALOG_EXCLUSIVE
} CatalogLockMode;

typedef struct CatalogLockTarget
{
	CatalogLockMode mode;
	CatalogName name; /* of a database or a table */
	char *partition_name;

	/* Set by catalog_lock_targets_resolve(). */
	CatalogObject *nearest; /* the object, or what would hold it; may be NULL */
	char *database_path;
	char *table_path;
	char *path;
} CatalogLockTarget;

typedef struct CatalogLockRequest
{
	int64 id;
	bool exists; /* and is the caller's */
	bool is_expired;
	bool is_acquired;
	CatalogTxn *txn; /* NULL outside one */
} CatalogLockRequest;

/* lock_queue.c */
extern CatalogLockRequest *catalog_request_lock(List *targets, CatalogTxn *txn,
												CatalogClient client);
extern CatalogLockRequest *catalog_lock_request_hold(int64 id);
extern void catalog_lock_request_check(CatalogLockRequest *request);
extern void catalog_lock_request_release(const CatalogLockRequest *request);
extern bool catalog_locks_expire(void);

/* lock_target.c */
extern CatalogLockMode catalog_lock_mode_from_name(const char *name);
extern void catalog_lock_targets_resolve(List *targets);
extern void catalog_lock_targets_enter(List *targets);

#endif /* CATALOG_LOCK_QUEUE_H */
