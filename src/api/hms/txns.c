/*
 * txns.c
 *		The methods for transactions and write ids.
 *
 * Clients send a call again when they lose its reply.  So, as in Hive, committing
 * what is committed and aborting what is aborted both succeed.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "api/hms/txns.h"
#include "base/limits.h"
#include "model/access.h"

typedef struct Arguments
{
	int64 txn_id;
	int64 last_txn_id;
	ThriftList txn_ids; /* of int64 */
	int32 count;
	int32 type;
	ThriftList excluded_types; /* of int32 */
	CatalogClient client;

	CatalogName name;
	int64 write_id;
	int32 operation;
	ThriftList names; /* of partitions, or of tables */
	char *valid_txns;
	HiveWrite *write;
	ThriftList writes; /* of HiveWrite */

	/* These two are read only to be refused. */
	char *replication_policy;
	Bytes parameter_to_set;
} Arguments;

static void
refuse_unsupported(const Arguments *args)
{
	if (args->replication_policy != NULL && args->replication_policy[0] != '\0')
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("replaying another metastore's transactions is not "
							   "supported")));
	if (args->parameter_to_set.data != NULL)
		ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
						errmsg("setting a table's parameter in a commit is not "
							   "supported")));
}

static void
check_batch(int64 count)
{
	if (count < 1 || count > CATALOG_MAX_TXN_BATCH)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a call must be for between 1 and %d transactions",
							   CATALOG_MAX_TXN_BATCH)));
}

static CatalogTxnType
type_of(int32 type)
{
	if (type < 0 || type >= CATALOG_TXN_TYPES)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("unknown transaction type %d", type)));
	return (CatalogTxnType) type;
}

static CatalogTxn *
hold_open(HmsCall *call, int64 id)
{
	return catalog_hms_require_open(call, catalog_txn_hold(id));
}

static CatalogName
table_name(const Arguments *args)
{
	return catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT);
}

static void
open_txns(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	refuse_unsupported(args);
	check_batch(args->count);
	for (int i = 0; i < args->count; i++)
		catalog_hms_reply_item(
			call, &(int64){catalog_txn_open(type_of(args->type), args->client)});
}

/* The loser of a conflict is aborted, which an error would take back. */
static void
commit_txn(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTxn *txn;
	char *conflict;

	refuse_unsupported(args);
	txn = catalog_txn_hold(args->txn_id);
	if (txn->state == CATALOG_TXN_COMMITTED)
		return;
	conflict = catalog_txn_commit(catalog_hms_require_open(call, txn));
	if (conflict == NULL)
		return;
	catalog_txn_abort(txn, conflict);
	catalog_hms_reply_exception(
		call, HMS_TXN_ABORTED,
		psprintf("transaction %lld was aborted due to a write conflict. %s",
				 (long long) txn->id, conflict));
}

static bool
can_abort(const CatalogTxn *txn)
{
	return txn->state == CATALOG_TXN_OPEN || txn->state == CATALOG_TXN_EXPIRED;
}

static void
abort_txn(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTxn *txn;

	refuse_unsupported(args);
	txn = catalog_txn_hold(args->txn_id);
	if (txn->state != CATALOG_TXN_ABORTED)
		catalog_txn_abort(can_abort(txn) ? txn : catalog_hms_require_open(call, txn),
						  NULL);
}

static int
compare_ids(const void *a, const void *b)
{
	int64 first = *(const int64 *) a;
	int64 second = *(const int64 *) b;

	return (first > second) - (first < second);
}

/* Holds them all, in order, so that two calls cannot deadlock. */
static List *
hold_all(ThriftList ids)
{
	int64 *items = ids.items;
	List *txns = NIL;

	check_batch(ids.count);
	qsort(items, ids.count, sizeof(int64), compare_ids);
	for (int i = 0; i < ids.count; i++)
	{
		if (i == 0 || items[i] != items[i - 1])
			txns = lappend(txns, catalog_txn_hold(items[i]));
	}
	return txns;
}

/* As in Hive, those that are not open are passed over. */
static void
abort_txns(HmsCall *call, void *arguments)
{
	ThriftList ids = ((Arguments *) arguments)->txn_ids;
	List *txns = ids.count > 0 ? hold_all(ids) : NIL;
	ListCell *cell;

	foreach(cell, txns)
	{
		if (can_abort(lfirst(cell)))
			catalog_txn_abort(lfirst(cell), NULL);
	}
}

static void
heartbeat_txn_range(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	int64 count = args->txn_id > 0 && args->last_txn_id >= args->txn_id
					  ? args->last_txn_id - args->txn_id + 1
					  : 0;
	HiveMissedTxns missed = {0};

	check_batch(count);
	missed.aborted.items = palloc_array(int64, count);
	missed.unknown.items = palloc_array(int64, count);
	for (int64 i = 0; i < count; i++)
	{
		CatalogTxn *txn = catalog_txn_hold(args->txn_id + i);
		ThriftList *list =
			catalog_hms_txn_is_aborted(txn) ? &missed.aborted : &missed.unknown;

		if (txn->state == CATALOG_TXN_OPEN)
			catalog_txn_heartbeat(txn);
		else
			((int64 *) list->items)[list->count++] = txn->id;
	}
	catalog_hms_reply(call, &missed);
}

static void
get_open_txns(HmsCall *call, void *arguments)
{
	ThriftList types = ((Arguments *) arguments)->excluded_types;
	int excluded = 0;
	HiveValidIds valid;

	for (int i = 0; i < types.count; i++)
		excluded |= 1 << type_of(((int32 *) types.items)[i]);
	valid = catalog_hms_valid_ids(NULL, catalog_valid_txns(excluded));
	catalog_hms_reply(call, &valid);
}

/* clang-format off */
#define SELECT_TXNS \
	"SELECT coalesce(user_name, owner, ''), coalesce(host, ''), agent," \
	HMS_MILLISECONDS("opened_at") "," HMS_MILLISECONDS("heartbeat_at") \
	" FROM unnest($1) id LEFT JOIN LATERAL (SELECT user_name, owner, host, agent," \
	"  opened_at, heartbeat_at FROM catalog.transactions WHERE txn_id = id OFFSET 0) t" \
	" ON true ORDER BY id"
/* clang-format on */

/* Clients make readers' lists of this too, so others' are listed, without details. */
static void
get_open_txns_info(HmsCall *call, void *arguments)
{
	CatalogValidIds valid = catalog_valid_txns(0);
	List *rows = catalog_query_as(catalog_acting_role(), CATALOG_SEE_STATEMENT,
								  SELECT_TXNS, catalog_arg_invalid_ids(valid.invalid));
	HiveTxn *txns = palloc_array(HiveTxn, list_length(rows));

	for (int i = 0; i < list_length(rows); i++)
	{
		CatalogInvalidId *invalid = list_nth(valid.invalid, i);
		CatalogRow *row = list_nth(rows, i);

		txns[i].id = invalid->id;
		txns[i].state = invalid->is_aborted ? HIVE_TXN_ABORTED : HIVE_TXN_OPEN;
		txns[i].user = catalog_next_text(row);
		txns[i].host = catalog_next_text(row);
		txns[i].agent = catalog_next_text(row);
		txns[i].opened_at = catalog_next_int8(row);
		txns[i].heartbeat_at = catalog_next_int8(row);
	}
	catalog_hms_reply(call,
					  &(HiveTxns){valid.high_water_mark, {txns, list_length(rows)}});
}

static void
get_latest_txnid_in_conflict(HmsCall *call, void *arguments)
{
	CatalogTxn *txn = catalog_txn_find(((Arguments *) arguments)->txn_id);
	char *description;

	catalog_hms_reply(call, &(int64){catalog_txn_find_conflict(txn, &description)});
}

static void
allocate_table_write_ids(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table;
	List *txns;
	ListCell *cell;

	refuse_unsupported(args);
	txns = hold_all(args->txn_ids);
	table = catalog_table_for_writes(table_name(args));
	foreach(cell, txns)
	{
		CatalogTxn *txn = catalog_hms_require_open(call, lfirst(cell));

		catalog_hms_reply_item(
			call, &(HiveWriteId){txn->id, catalog_allocate_write_id(txn, table)});
	}
}

/* Tables are named "<database>.<table>", without quotes. */
static void
get_valid_write_ids(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogValidIds txns = args->valid_txns && args->valid_txns[0] != '\0'
							   ? catalog_hms_parse_valid_txns(args->valid_txns)
							   : catalog_valid_txns(0);

	if (args->write_id > 0)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("listing valid write ids as of another is not supported")));
	for (int i = 0; i < args->names.count; i++)
	{
		char *full_name = ((char **) args->names.items)[i];
		char *dot = strchr(full_name, '.');
		CatalogName name = {NULL, pnstrdup(full_name, strcspn(full_name, ".")),
							dot ? dot + 1 : NULL};
		HiveValidIds valid;

		valid = catalog_hms_valid_ids(
			full_name, catalog_valid_write_ids(catalog_hms_get_table(name), txns));
		catalog_hms_reply_item(call, &valid);
	}
}

static void
get_max_allocated_table_write_id(HmsCall *call, void *arguments)
{
	CatalogTable *table = catalog_hms_get_table(((Arguments *) arguments)->name);

	catalog_hms_reply(call, &(int64){catalog_last_write_id(table)});
}

static void
seed_write_id(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	catalog_seed_write_id(catalog_table_for_writes(table_name(args)), args->write_id);
}

/* This adds no partition: it says which ones a transaction has written. */
static void
add_dynamic_partitions(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTxn *txn = hold_open(call, args->txn_id);
	CatalogTable *table = catalog_table_for_writes(table_name(args));

	if (args->names.count > 0 && args->operation != HIVE_INSERT)
		catalog_txn_record_update(txn, table, catalog_hms_texts(args->names));
}

static void
announce(HmsCall *call, const HiveWrite *write)
{
	CatalogTxn *txn = hold_open(call, write->txn_id);
	CatalogName name = catalog_hms_name(
		(CatalogName){NULL, write->database, write->table}, CATALOG_DEPTH_OBJECT);

	catalog_txn_announce_files(
		txn, catalog_table_for_writes(name),
		(CatalogWrittenFiles){write->write_id, catalog_hms_texts(write->values),
							  catalog_hms_texts(write->files), write->replaces});
}

static void
add_write_notification_log(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	if (args->write != NULL)
		announce(call, args->write);
	for (int i = 0; i < args->writes.count; i++)
		announce(call, (HiveWrite *) args->writes.items + i);
}

/* clang-format off */
#define TXN_ID(id) NEEDS(id, txn_id, i64)
#define TXN_IDS(id) THRIFT_OPTIONAL(Arguments, id, txn_ids, THRIFT_LIST_OF(&catalog_thrift_i64))
#define POLICY(id) TEXT(id, replication_policy)

static const HmsMethod methods[] = {
	{"open_txns", open_txns,
	 HMS_REQUEST(NEEDS(1, count, i32), TEXT(2, client.user_name), TEXT(3, client.host),
				 TEXT(4, client.agent), POLICY(5), TAKES(7, type, i32)),
	 THRIFT_LIST_OF(&catalog_thrift_i64), .wrapped_in = 1},
	{"commit_txn", commit_txn,
	 HMS_REQUEST(TXN_ID(1), POLICY(2), TAKES(5, parameter_to_set, encoded_struct)),
	 NULL, {HMS_NO_SUCH_TXN, HMS_TXN_ABORTED}},
	{"abort_txn", abort_txn, HMS_REQUEST(TXN_ID(1), POLICY(2)), NULL, {HMS_NO_SUCH_TXN}},
	{"abort_txns", abort_txns, HMS_REQUEST(TXN_IDS(1)), NULL, {HMS_NO_SUCH_TXN}},
	{"heartbeat_txn_range", heartbeat_txn_range, HMS_REQUEST(TXN_ID(1), NEEDS(2, last_txn_id, i64)),
	 &catalog_hive_missed_txns},
	{"get_open_txns", get_open_txns, NULL, &catalog_hive_valid_txns},
	{"get_open_txns_req", get_open_txns,
	 HMS_REQUEST(THRIFT_OPTIONAL(Arguments, 1, excluded_types,
								 THRIFT_LIST_OF(&catalog_thrift_i32))),
	 &catalog_hive_valid_txns},
	{"get_open_txns_info", get_open_txns_info, NULL, &catalog_hive_txns},
	{"get_latest_txnid_in_conflict", get_latest_txnid_in_conflict, THRIFT_MEMBERS(TXN_ID(1)),
	 &catalog_thrift_i64, {HMS_META}},

	{"allocate_table_write_ids", allocate_table_write_ids,
	 HMS_REQUEST(NEEDS_OBJECT_NAME(1), TXN_IDS(3), POLICY(4)),
	 THRIFT_LIST_OF(&catalog_hive_write_id), {HMS_NO_SUCH_TXN, HMS_TXN_ABORTED, HMS_META},
	 .wrapped_in = 1},
	{"get_valid_write_ids", get_valid_write_ids,
	 HMS_REQUEST(NEEDS(1, names, texts), TEXT(2, valid_txns), TAKES(3, write_id, i64)),
	 THRIFT_LIST_OF(&catalog_hive_valid_write_ids), {HMS_NO_SUCH_TXN, HMS_META}, .wrapped_in = 1},
	{"get_max_allocated_table_write_id", get_max_allocated_table_write_id,
	 HMS_REQUEST(NEEDS_OBJECT_NAME(1)),
	 &catalog_thrift_i64, {HMS_META}, .wrapped_in = 1},
	{"seed_write_id", seed_write_id, HMS_REQUEST(NEEDS_OBJECT_NAME(1), NEEDS(3, write_id, i64)),
	 NULL, {HMS_META}},
	{"add_dynamic_partitions", add_dynamic_partitions,
	 HMS_REQUEST(TXN_ID(1), NEEDS_OBJECT_NAME(3), NEEDS(5, names, texts), TAKES(6, operation, i32)),
	 NULL, {HMS_NO_SUCH_TXN, HMS_TXN_ABORTED}},
	{"add_write_notification_log", add_write_notification_log,
	 THRIFT_MEMBERS(THRIFT_REQUIRED(Arguments, 1, write, &catalog_hive_write)),
	 .wrapped_in = 1},
	{"add_write_notification_log_in_batch", add_write_notification_log,
	 HMS_REQUEST(THRIFT_REQUIRED(Arguments, 4, writes, THRIFT_LIST_OF(&catalog_hive_write))),
	 .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_txn_methods = {sizeof(Arguments), methods};
