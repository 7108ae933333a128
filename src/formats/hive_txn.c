/*
 * hive_txn.c
 *		The field ids of the Hive Metastore's transactions and locks.
 */
#include "formats/hive_txn.h"

/* clang-format off */

const ThriftType catalog_hive_lock_component = THRIFT_STRUCT_TYPE(
	HiveLockComponent,
	THRIFT_REQUIRED(HiveLockComponent, 1, type, &catalog_thrift_i32),
	THRIFT_REQUIRED(HiveLockComponent, 3, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveLockComponent, 4, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveLockComponent, 5, partition, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveLockComponent, 6, operation, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveLockComponent, 8, is_dynamic, &catalog_thrift_bool));

const ThriftType catalog_hive_lock_response = THRIFT_STRUCT_TYPE(
	HiveLockResponse,
	THRIFT_REQUIRED(HiveLockResponse, 1, id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveLockResponse, 2, state, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveLockResponse, 3, error, &catalog_thrift_text));

const ThriftType catalog_hive_shown_lock = THRIFT_STRUCT_TYPE(
	HiveShownLock,
	THRIFT_REQUIRED(HiveShownLock, 1, id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveShownLock, 2, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveShownLock, 3, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveShownLock, 4, partition, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveShownLock, 5, state, &catalog_thrift_i32),
	THRIFT_REQUIRED(HiveShownLock, 6, type, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveShownLock, 7, txn_id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveShownLock, 8, heartbeat_at, &catalog_thrift_i64),
	THRIFT_OPTIONAL(HiveShownLock, 9, acquired_at, &catalog_thrift_optional_i64),
	THRIFT_REQUIRED(HiveShownLock, 10, user, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveShownLock, 11, host, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveShownLock, 13, agent, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveShownLock, 14, blocked_by, &catalog_thrift_optional_i64),
	THRIFT_OPTIONAL(HiveShownLock, 16, position, &catalog_thrift_i64));

static const ThriftType txn_type = THRIFT_STRUCT_TYPE(
	HiveTxn,
	THRIFT_REQUIRED(HiveTxn, 1, id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveTxn, 2, state, &catalog_thrift_i32),
	THRIFT_REQUIRED(HiveTxn, 3, user, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveTxn, 4, host, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTxn, 5, agent, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveTxn, 8, opened_at, &catalog_thrift_i64),
	THRIFT_OPTIONAL(HiveTxn, 9, heartbeat_at, &catalog_thrift_i64));

const ThriftType catalog_hive_txns = THRIFT_STRUCT_TYPE(
	HiveTxns,
	THRIFT_REQUIRED(HiveTxns, 1, high_water_mark, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveTxns, 2, txns, THRIFT_LIST_OF(&txn_type)));

const ThriftType catalog_hive_valid_txns = THRIFT_STRUCT_TYPE(
	HiveValidIds,
	THRIFT_REQUIRED(HiveValidIds, 1, high_water_mark, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveValidIds, 2, invalid, THRIFT_LIST_OF(&catalog_thrift_i64)),
	THRIFT_OPTIONAL(HiveValidIds, 3, lowest_open, &catalog_thrift_optional_i64),
	THRIFT_REQUIRED(HiveValidIds, 4, aborted, &catalog_thrift_bytes));

const ThriftType catalog_hive_valid_write_ids = THRIFT_STRUCT_TYPE(
	HiveValidIds,
	THRIFT_REQUIRED(HiveValidIds, 1, table, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveValidIds, 2, high_water_mark, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveValidIds, 3, invalid, THRIFT_LIST_OF(&catalog_thrift_i64)),
	THRIFT_OPTIONAL(HiveValidIds, 4, lowest_open, &catalog_thrift_optional_i64),
	THRIFT_REQUIRED(HiveValidIds, 5, aborted, &catalog_thrift_bytes));

const ThriftType catalog_hive_write_id = THRIFT_STRUCT_TYPE(
	HiveWriteId,
	THRIFT_REQUIRED(HiveWriteId, 1, txn_id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveWriteId, 2, write_id, &catalog_thrift_i64));

const ThriftType catalog_hive_missed_txns = THRIFT_STRUCT_TYPE(
	HiveMissedTxns,
	THRIFT_REQUIRED(HiveMissedTxns, 1, aborted, THRIFT_SET_OF(&catalog_thrift_i64)),
	THRIFT_REQUIRED(HiveMissedTxns, 2, unknown, THRIFT_SET_OF(&catalog_thrift_i64)));

const ThriftType catalog_hive_write = THRIFT_STRUCT_TYPE(
	HiveWrite,
	THRIFT_REQUIRED(HiveWrite, 1, txn_id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveWrite, 2, write_id, &catalog_thrift_i64),
	THRIFT_REQUIRED(HiveWrite, 3, database, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveWrite, 4, table, &catalog_thrift_text),
	THRIFT_INLINE(5,
		THRIFT_OPTIONAL(HiveWrite, 1, replaces, &catalog_thrift_bool),
		THRIFT_REQUIRED(HiveWrite, 2, files, &catalog_thrift_texts)),
	THRIFT_OPTIONAL(HiveWrite, 6, values, &catalog_thrift_texts));

/* clang-format on */
