/*
 * hive_txn.h
 *		The Hive Metastore's transactions and locks.
 */
#ifndef CATALOG_HIVE_TXN_H
#define CATALOG_HIVE_TXN_H

#include "formats/thrift_binary.h"

typedef enum HiveLockType
{
	HIVE_SHARED_READ = 1,
	HIVE_SHARED_WRITE,
	HIVE_EXCLUSIVE,
	HIVE_EXCL_WRITE
} HiveLockType;

typedef enum HiveLockState
{
	HIVE_LOCK_ACQUIRED = 1,
	HIVE_LOCK_WAITING,
	HIVE_LOCK_ABORT,
	HIVE_LOCK_NOT_ACQUIRED
} HiveLockState;

typedef enum HiveOperation
{
	HIVE_SELECT = 1,
	HIVE_INSERT,
	HIVE_UPDATE,
	HIVE_DELETE
} HiveOperation;

typedef enum HiveTxnState
{
	HIVE_TXN_COMMITTED = 1,
	HIVE_TXN_ABORTED,
	HIVE_TXN_OPEN
} HiveTxnState;

/* Its level is left out: as in Hive, the names that are set decide. */
typedef struct HiveLockComponent
{
	int32_t type;
	char *database;
	char *table;
	char *partition;
	int32_t operation;
	bool is_dynamic; /* the partitions will be named later */
} HiveLockComponent;

typedef struct HiveLockResponse
{
	int64_t id;
	int32_t state;
	char *error;
} HiveLockResponse;

/* Times are in milliseconds since 1970. */
typedef struct HiveShownLock
{
	int64_t id;
	char *database;
	char *table;
	char *partition;
	int32_t state;
	int32_t type;
	int64_t txn_id;
	int64_t heartbeat_at;
	ThriftOptional acquired_at;
	char *user;
	char *host;
	char *agent;
	ThriftOptional blocked_by;
	int64_t position;
} HiveShownLock;

typedef struct HiveTxn
{
	int64_t id;
	int32_t state;
	char *user;
	char *host;
	char *agent;
	int64_t opened_at;
	int64_t heartbeat_at;
} HiveTxn;

typedef struct HiveTxns
{
	int64_t high_water_mark;
	ThriftList txns; /* of HiveTxn */
} HiveTxns;

/* Of transactions, or of one table's writes. */
typedef struct HiveValidIds
{
	char *table;
	int64_t high_water_mark;
	ThriftList invalid; /* of int64_t, in order */
	ThriftOptional lowest_open;
	Bytes aborted; /* a bit for each of those, the lowest first */
} HiveValidIds;

typedef struct HiveWriteId
{
	int64_t txn_id;
	int64_t write_id;
} HiveWriteId;

/* The transactions that a heartbeat did not reach, as lists of int64_t. */
typedef struct HiveMissedTxns
{
	ThriftList aborted;
	ThriftList unknown;
} HiveMissedTxns;

/* The files that a transaction has added to a table, or to one partition. */
typedef struct HiveWrite
{
	int64_t txn_id;
	int64_t write_id;
	char *database;
	char *table;
	bool replaces;
	ThriftList files;  /* of text */
	ThriftList values; /* of text */
} HiveWrite;

extern const ThriftType catalog_hive_lock_component, catalog_hive_lock_response,
	catalog_hive_shown_lock, catalog_hive_txns, catalog_hive_valid_txns,
	catalog_hive_valid_write_ids, catalog_hive_write_id, catalog_hive_missed_txns,
	catalog_hive_write;

#endif /* CATALOG_HIVE_TXN_H */
