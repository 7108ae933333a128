/*
 * file_work.h
 *		Intents to delete or move files, recorded now and carried out after commit.
 */
#ifndef CATALOG_FILE_WORK_H
#define CATALOG_FILE_WORK_H

#include "model/table.h"

typedef enum CatalogWorkKind
{
	CATALOG_WORK_DELETE_TABLE,	   /* a directory of a purged Hive table */
	CATALOG_WORK_DELETE_PARTITION, /* that of a purged partition */
	CATALOG_WORK_PURGE_ICEBERG, /* what a metadata file reaches, beneath a location */
	CATALOG_WORK_MOVE
} CatalogWorkKind;

typedef struct CatalogWork
{
	int64 id;
	int64 table_id;
	CatalogWorkKind kind;
	char *location;

	/* Of a move, where to; of an Iceberg purge, the metadata; of a partition, its base.
	 */
	char *related_location;

	Oid actor;
	TimestampTz requested_at;
	TimestampTz object_created_at;
	const char *objection; /* why the files must stay; set by the check of claims */
} CatalogWork;

/* file_work.c */
extern void catalog_work_purge_table(CatalogTable *table);
extern void catalog_work_purge_partitions(CatalogTable *table, List *partitions);
extern int64 catalog_work_move(CatalogTable *table, char *from, char *to);

extern bool catalog_work_is_pending_beneath(const char *location);
extern void catalog_work_require_none_at(const char *location);
extern void catalog_work_require_none_for(CatalogTable *table, List *partitions);

extern void catalog_work_await_registrations(void);
extern List *catalog_work_list(void);
extern List *catalog_work_take(const int64 *ids, int count);
extern bool catalog_work_is_unfinished(int64 id);
extern bool catalog_work_follows_move(const CatalogWork *work);
extern void catalog_work_finish(const CatalogWork *work, const char *left_because);
extern void catalog_work_postpone(const CatalogWork *work, const char *error);
extern bool catalog_cancel_file_work(int64 id);
extern bool catalog_work_forget_old(void);

/* claims.c */
extern void catalog_check_claims(List *works);
extern List *catalog_other_iceberg_tables(int64 table_id);

#endif /* CATALOG_FILE_WORK_H */
