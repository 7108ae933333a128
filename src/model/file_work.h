/*
 * file_work.h
 *		Intents to delete or move files, recorded now and carried out after commit.
 */
#ifndef CATALOG_FILE_WORK_H
#define CATALOG_FILE_WORK_H

#include "model/partition.h"

#define CATALOG_PENDING_MOVES                                                          \
	" FROM catalog_internal.file_work WHERE finished_at IS NULL AND kind IN ('move', 'move_partition')"

/* Does a move end at, above or beneath the location $1? */
#define CATALOG_MOVE_TARGET_OVERLAPS                                                   \
	"(catalog_internal.location_within(related_location, $1)"                          \
	" OR catalog_internal.location_within($1, related_location))"

#define CATALOG_IMPORT_OBJECTION                                                       \
	"The table was imported, and finish_import() has not been called."

typedef enum CatalogWorkKind
{
	CATALOG_WORK_DELETE_TABLE,	   /* a directory of a purged Hive table */
	CATALOG_WORK_DELETE_PARTITION, /* that of a purged partition */
	CATALOG_WORK_PURGE_ICEBERG,	  /* what a metadata file reaches, beneath a location */
	CATALOG_WORK_DELETE_METADATA, /* a metadata file that its table has outgrown */
	CATALOG_WORK_DELETE_DATABASE, /* the directory of a purged database */
	CATALOG_WORK_EMPTY, /* that of a live table or partition, which itself stays */
	CATALOG_WORK_MOVE,	/* a table's directory */
	CATALOG_WORK_MOVE_PARTITION /* filed under the table in which it ends */
} CatalogWorkKind;

typedef struct CatalogWork
{
	int64 id;
	int64 table_id; /* or that of the database */
	CatalogWorkKind kind;
	char *location;

	/*
	 * Of a move, where to; of an Iceberg purge, its metadata; of a purged partition
	 * or a metadata file, the directory that it belongs in; of a partition that is
	 * emptied, its name.
	 */
	char *related_location;

	Oid actor;
	TimestampTz requested_at;
	TimestampTz object_created_at;
	const char *objection; /* why the files must stay; set by the check of claims */
} CatalogWork;

/* file_work_request.c */
extern void catalog_work_purge_table(CatalogTable *table);
extern void catalog_work_purge_partitions(CatalogTable *table, List *partitions);
extern void catalog_work_expire_metadata(CatalogTable *table, char *home, List *files);
extern void catalog_work_purge_database(const CatalogNamespace *database);
extern void catalog_work_empty(CatalogTable *table, List *partitions);
extern int64 catalog_work_move(CatalogTable *table, char *from, char *to);
extern void catalog_work_move_partition(CatalogTable *table,
										CatalogPartition *partition, char *from);

/* file_work.c */
extern int64 catalog_work_insert(const CatalogObject *object, const CatalogWork *work,
								 const char *skipped_because);
extern List *catalog_work_recorded(void);

extern List *catalog_work_list(void);
extern List *catalog_work_find(ArrayType *ids);
extern List *catalog_work_take(List *works, bool wait);
extern bool catalog_work_any_move(void);
extern bool catalog_work_follows_move(const CatalogWork *work);
extern void catalog_work_finish(List *works);
extern void catalog_work_skip(const CatalogWork *work, const char *reason);
extern void catalog_work_postpone(const CatalogWork *work, const char *error);
extern void catalog_work_require_done(const CatalogWork *work);
extern bool catalog_cancel_file_work(int64 id);
extern bool catalog_work_forget_old(void);

/* file_work_guard.c */
extern void catalog_work_changed(void);
extern bool catalog_work_is_pending_beneath(const char *location);
extern void catalog_work_require_none_at(const char *location);
extern void catalog_work_require_none_over(const char *location);
extern void catalog_work_require_none_for(CatalogTable *table, List *partitions);
extern bool catalog_work_await_registrations(bool briefly);

/* claims.c */
extern void catalog_check_claims(List *works);
extern bool catalog_table_claims_target(const CatalogWork *move, const char *mover);
extern List *catalog_other_iceberg_tables(int64 table_id);
extern bool catalog_is_pointed_to(const char *location);

static inline bool
catalog_work_is_move(const CatalogWork *work)
{
	return work->kind == CATALOG_WORK_MOVE || work->kind == CATALOG_WORK_MOVE_PARTITION;
}

#endif /* CATALOG_FILE_WORK_H */
