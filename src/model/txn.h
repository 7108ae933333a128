/*
 * txn.h
 *		Hive's transactions, which span many of PostgreSQL's.
 */
#ifndef CATALOG_TXN_H
#define CATALOG_TXN_H

#include "model/table.h"

/* Numbered as in Hive's protocol. */
typedef enum CatalogTxnType
{
	CATALOG_TXN_DEFAULT,
	CATALOG_TXN_REPLICATED,
	CATALOG_TXN_READ_ONLY,
	CATALOG_TXN_COMPACTION,
	CATALOG_TXN_VIEW_REBUILD,
	CATALOG_TXN_SOFT_DELETE,
	CATALOG_TXN_REBALANCE,
	CATALOG_TXN_TYPES
} CatalogTxnType;

typedef enum CatalogTxnState
{
	CATALOG_TXN_UNKNOWN, /* or not the caller's */
	CATALOG_TXN_OPEN,
	CATALOG_TXN_EXPIRED, /* and so can only be aborted */
	CATALOG_TXN_ABORTED,
	CATALOG_TXN_COMMITTED
} CatalogTxnState;

/* What a client says of itself.  It is shown, and grants nothing. */
typedef struct CatalogClient
{
	char *user_name;
	char *host;
	char *agent;
} CatalogClient;

typedef struct CatalogTxn
{
	int64 id;
	CatalogTxnState state;
	CatalogTxnType type;
	char *abort_reason;
	ArrayType *concurrent;
} CatalogTxn;

/* An id that a reader must not take for committed. */
typedef struct CatalogInvalidId
{
	int64 id;
	bool is_aborted; /* otherwise open, as far as this reader goes */
} CatalogInvalidId;

/* Of transactions or of one table's writes: all up to the mark, but for some. */
typedef struct CatalogValidIds
{
	int64 high_water_mark;
	List *invalid; /* of CatalogInvalidId, in order */
} CatalogValidIds;

typedef struct CatalogWrittenFiles
{
	int64 write_id;
	List *partition_values; /* NIL for a table without partitions */
	List *paths;
	bool replace_others;
} CatalogWrittenFiles;

/* txn.c */
extern CatalogTxnType catalog_txn_type_from_name(const char *name);
extern void catalog_client_check(CatalogClient client);
extern TimestampTz catalog_txn_deadline(TimestampTz now);
extern int64 catalog_txn_open(CatalogTxnType type, CatalogClient client);
extern CatalogTxn *catalog_txn_find(int64 id);
extern CatalogTxn *catalog_txn_hold(int64 id);
extern void catalog_txn_require_open(const CatalogTxn *txn);
extern void catalog_txn_heartbeat(const CatalogTxn *txn);
extern char *catalog_txn_commit(const CatalogTxn *txn);
extern void catalog_txn_abort(const CatalogTxn *txn, const char *reason);
extern bool catalog_txn_abort_if_expired(int64 id);
extern bool catalog_txns_expire(void);
extern bool catalog_txns_trim(void);

/* txn_list.c */
extern void catalog_txn_require_user(const char *function);
extern int64 catalog_txn_draw_id(List **concurrent);
extern CatalogValidIds catalog_valid_txns(int excluded_types);
extern CatalogValidIds catalog_txn_snapshot(const CatalogTxn *txn);
extern List *catalog_invalid_ids_add(List *invalid, int64 id, bool is_aborted);
extern List *catalog_invalid_ids_that(List *invalid, bool are_aborted);
extern CatalogArg catalog_arg_invalid_ids(List *invalid);

/* txn_write.c */
extern CatalogTable *catalog_table_for_writes(CatalogName name);
extern int64 catalog_allocate_write_id(const CatalogTxn *txn,
									   const CatalogTable *table);
extern void catalog_txn_announce_files(const CatalogTxn *txn, const CatalogTable *table,
									   CatalogWrittenFiles files);
extern void catalog_seed_write_id(const CatalogTable *table, int64 write_id);
extern int64 catalog_last_write_id(const CatalogTable *table);
extern CatalogValidIds catalog_valid_write_ids(const CatalogTable *table,
											   CatalogValidIds txns);
extern int64 catalog_forget_aborted_writes(const CatalogTable *table, int64 through);
extern void catalog_txn_record_update(const CatalogTxn *txn, CatalogTable *table,
									  List *partition_names);
extern void catalog_txn_expect_update(const CatalogTxn *txn, const CatalogTable *table);
extern int64 catalog_txn_find_conflict(const CatalogTxn *txn, char **description);

#endif /* CATALOG_TXN_H */
