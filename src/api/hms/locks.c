/*
 * locks.c
 *		The methods for locks.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "api/hms/txns.h"
#include "model/access.h"
#include "model/lock_queue.h"

typedef struct Arguments
{
	int64 lock_id;
	int64 txn_id;
	ThriftList components; /* of HiveLockComponent */
	CatalogClient client;
	bool reads_do_not_wait;
	CatalogName name;
	char *partition;
} Arguments;

static const CatalogLockMode modes[] = {
	[HIVE_SHARED_READ] = CATALOG_SHARED_READ,
	[HIVE_SHARED_WRITE] = CATALOG_SHARED_WRITE,
	[HIVE_EXCLUSIVE] = CATALOG_EXCLUSIVE,
	[HIVE_EXCL_WRITE] = CATALOG_EXCLUSIVE_WRITE,
};

static CatalogLockTarget *
target_of(HmsCall *call, const HiveLockComponent *component)
{
	CatalogLockTarget *target = palloc0(sizeof(CatalogLockTarget));

	if (component->type < HIVE_SHARED_READ || component->type > HIVE_EXCL_WRITE)
		catalog_hms_throw(call, HMS_META,
						  psprintf("unknown lock type %d", component->type));
	target->mode = modes[component->type];
	target->name = catalog_hms_name(
		(CatalogName){NULL, component->database, component->table},
		component->table ? CATALOG_DEPTH_OBJECT : CATALOG_DEPTH_DATABASE);
	target->partition_name = component->partition;
	return target;
}

/* Over Thrift a transaction says what it will update by the locks that it asks for. */
static void
record_updates(const CatalogTxn *txn, const HiveLockComponent *components,
			   List *targets)
{
	for (int i = 0; i < list_length(targets); i++)
	{
		CatalogLockTarget *target = list_nth(targets, i);
		CatalogTable *table;

		if (components[i].operation != HIVE_UPDATE &&
			components[i].operation != HIVE_DELETE)
			continue;
		if (target->nearest == NULL || target->nearest->kind != CATALOG_KIND_TABLE ||
			((CatalogTable *) target->nearest)->metadata_location != NULL)
			continue;
		table = catalog_table_for_writes(target->name);
		if (components[i].is_dynamic)
			catalog_txn_expect_update(txn, table);
		else
			catalog_txn_record_update(
				txn, table,
				target->partition_name ? list_make1(target->partition_name) : NIL);
	}
}

static void
reply_state(HmsCall *call, const CatalogLockRequest *request)
{
	catalog_hms_reply(call, &(HiveLockResponse){request->id, request->is_acquired
																 ? HIVE_LOCK_ACQUIRED
																 : HIVE_LOCK_WAITING});
}

static void
lock(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	HiveLockComponent *components = args->components.items;
	CatalogTxn *txn = NULL;
	bool only_reads = true;
	List *targets = NIL;
	CatalogLockRequest *request;

	if (args->txn_id > 0)
		txn = catalog_hms_require_open(call, catalog_txn_hold(args->txn_id));
	for (int i = 0; i < args->components.count; i++)
	{
		targets = lappend(targets, target_of(call, &components[i]));
		only_reads &= components[i].type == HIVE_SHARED_READ;
	}

	request = catalog_request_lock(targets, txn, args->client);
	if (!request->is_acquired && only_reads && args->reads_do_not_wait)
	{
		catalog_lock_request_release(request);
		catalog_hms_reply(call, &(HiveLockResponse){request->id, HIVE_LOCK_NOT_ACQUIRED,
													"an exclusive lock is in the way"});
		return;
	}
	if (txn != NULL)
		record_updates(txn, components, targets);
	reply_state(call, request);
}

static CatalogLockRequest *
check(HmsCall *call, int64 id)
{
	CatalogLockRequest *request = catalog_lock_request_hold(id);

	if (!request->exists || request->is_expired)
		call->raises = HMS_NO_SUCH_LOCK;
	else if (request->txn != NULL)
		(void) catalog_hms_require_open(call, request->txn);
	catalog_lock_request_check(request);
	return request;
}

static void
check_lock(HmsCall *call, void *arguments)
{
	reply_state(call, check(call, ((Arguments *) arguments)->lock_id));
}

static void
heartbeat(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	if (args->txn_id > 0)
		catalog_txn_heartbeat(
			catalog_hms_require_open(call, catalog_txn_hold(args->txn_id)));
	if (args->lock_id > 0)
		(void) check(call, args->lock_id);
}

/* As in Hive, a lock that is gone is no error: the client may be trying again. */
static void
unlock(HmsCall *call, void *arguments)
{
	CatalogLockRequest *request =
		catalog_lock_request_hold(((Arguments *) arguments)->lock_id);

	if (!request->exists)
		return;
	if (request->txn != NULL && request->is_acquired)
		call->raises = HMS_TXN_OPEN;
	catalog_lock_request_release(request);
}

/* clang-format off */
#define SELECT_LOCKS \
	"SELECT mode, lock_id, position, txn_id, lower(database_name), lower(table_name)," \
	"  partition_name::text, coalesce(user_name, owner, ''), coalesce(host, '')," \
	"  coalesce(agent, 'Unknown'), blocked_by[1]," \
	HMS_MILLISECONDS("heartbeat_at") "," HMS_MILLISECONDS("acquired_at") \
	" FROM catalog.locks WHERE state <> 'expired'" \
	"  AND lower(catalog_name) = lower($1 COLLATE \"C\")" \
	"  AND (coalesce($2, '') = '' OR lower(database_name) = lower($2 COLLATE \"C\"))" \
	"  AND (coalesce($3, '') = '' OR lower(table_name) = lower($3 COLLATE \"C\"))" \
	"  AND (coalesce($4, '') = '' OR partition_name::text = $4)" \
	"  AND ($5 IS NULL OR txn_id = $5) ORDER BY lock_id, position"
/* clang-format on */

static void
reply_shown_lock(HmsCall *call, CatalogRow *row)
{
	CatalogLockMode mode = catalog_lock_mode_from_name(catalog_next_text(row));
	HiveShownLock shown = {.type = HIVE_SHARED_READ};

	while (modes[shown.type] != mode)
		shown.type++;
	shown.id = catalog_next_int8(row);
	shown.position = catalog_next_int4(row);
	shown.txn_id = catalog_next_int8(row);
	shown.database = catalog_next_text(row);
	shown.table = catalog_next_text(row);
	shown.partition = catalog_next_text(row);
	shown.user = catalog_next_text(row);
	shown.host = catalog_next_text(row);
	shown.agent = catalog_next_text(row);
	shown.blocked_by = catalog_hms_unless_zero(catalog_next_int8(row));
	shown.heartbeat_at = catalog_next_int8(row);
	shown.acquired_at = catalog_hms_unless_zero(catalog_next_int8(row));
	shown.state = shown.acquired_at.is_set ? HIVE_LOCK_ACQUIRED : HIVE_LOCK_WAITING;
	catalog_hms_reply_item(call, &shown);
}

static void
show_locks(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = catalog_hms_split_name(args->name);
	List *rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT, SELECT_LOCKS,
		catalog_arg_text(name.catalog), catalog_arg_text(name.database),
		catalog_arg_text(name.object), catalog_arg_text(args->partition),
		catalog_arg_id(args->txn_id));
	ListCell *cell;

	foreach(cell, rows)
		reply_shown_lock(call, lfirst(cell));
}

/* clang-format off */
#define LOCK_ID(id) NEEDS(id, lock_id, i64)
#define TXN_ID(id) TAKES(id, txn_id, i64)

static const HmsMethod methods[] = {
	{"lock", lock,
	 HMS_REQUEST(THRIFT_REQUIRED(Arguments, 1, components,
								 THRIFT_LIST_OF(&catalog_hive_lock_component)),
				 TXN_ID(2), TEXT(3, client.user_name), TEXT(4, client.host), TEXT(5, client.agent),
				 FLAG(6, reads_do_not_wait)),
	 &catalog_hive_lock_response, {HMS_NO_SUCH_TXN, HMS_TXN_ABORTED}},
	{"check_lock", check_lock, HMS_REQUEST(LOCK_ID(1)),
	 &catalog_hive_lock_response, {HMS_NO_SUCH_TXN, HMS_TXN_ABORTED, HMS_NO_SUCH_LOCK}},
	{"unlock", unlock, HMS_REQUEST(LOCK_ID(1)), NULL, {HMS_NO_SUCH_LOCK, HMS_TXN_OPEN}},
	{"heartbeat", heartbeat, HMS_REQUEST(TAKES(1, lock_id, i64), TXN_ID(2)),
	 NULL, {HMS_NO_SUCH_LOCK, HMS_NO_SUCH_TXN, HMS_TXN_ABORTED}},
	{"show_locks", show_locks, HMS_REQUEST(OBJECT_NAME(1), TEXT(3, partition), TXN_ID(5)),
	 THRIFT_LIST_OF(&catalog_hive_shown_lock), .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_lock_methods = {sizeof(Arguments), methods};
