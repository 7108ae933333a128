/*
 * txns.c
 *		SQL functions for Hive's transactions and locks.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/lock_queue.h"

PG_FUNCTION_INFO_V1(catalog_sql_open_txn);
PG_FUNCTION_INFO_V1(catalog_sql_heartbeat_txn);
PG_FUNCTION_INFO_V1(catalog_sql_commit_txn);
PG_FUNCTION_INFO_V1(catalog_sql_abort_txn);
PG_FUNCTION_INFO_V1(catalog_sql_get_valid_txns);
PG_FUNCTION_INFO_V1(catalog_sql_allocate_write_id);
PG_FUNCTION_INFO_V1(catalog_sql_record_update);
PG_FUNCTION_INFO_V1(catalog_sql_get_valid_write_ids);
PG_FUNCTION_INFO_V1(catalog_sql_seed_write_id);
PG_FUNCTION_INFO_V1(catalog_sql_forget_aborted_writes);
PG_FUNCTION_INFO_V1(catalog_sql_request_lock);
PG_FUNCTION_INFO_V1(catalog_sql_check_lock);
PG_FUNCTION_INFO_V1(catalog_sql_release_lock);

static int64
id_argument(FunctionCallInfo fcinfo, int n)
{
	catalog_require_argument(fcinfo, n);
	return PG_GETARG_INT64(n);
}

/* The arguments (user_name, host, agent). */
static CatalogClient
client_arguments(FunctionCallInfo fcinfo, int n)
{
	return (CatalogClient){catalog_optional_text(fcinfo, n),
						   catalog_optional_text(fcinfo, n + 1),
						   catalog_optional_text(fcinfo, n + 2)};
}

/* The OUT arguments, none of which is NULL. */
static Datum
result_row(FunctionCallInfo fcinfo, Datum *values)
{
	bool nulls[3] = {0};
	TupleDesc desc;

	if (get_call_result_type(fcinfo, NULL, &desc) != TYPEFUNC_COMPOSITE ||
		desc->natts > (int) lengthof(nulls))
		elog(ERROR, "function is declared with the wrong result");
	return HeapTupleGetDatum(heap_form_tuple(BlessTupleDesc(desc), values, nulls));
}

static Datum
valid_ids_row(FunctionCallInfo fcinfo, CatalogValidIds valid)
{
	Datum values[] = {
		Int64GetDatum(valid.high_water_mark),
		catalog_arg_invalid_ids(catalog_invalid_ids_that(valid.invalid, false)).value,
		catalog_arg_invalid_ids(catalog_invalid_ids_that(valid.invalid, true)).value};

	return result_row(fcinfo, values);
}

Datum
catalog_sql_open_txn(PG_FUNCTION_ARGS)
{
	char *type = catalog_optional_text(fcinfo, 0);

	PG_RETURN_INT64(
		catalog_txn_open(type ? catalog_txn_type_from_name(type) : CATALOG_TXN_DEFAULT,
						 client_arguments(fcinfo, 1)));
}

Datum
catalog_sql_heartbeat_txn(PG_FUNCTION_ARGS)
{
	catalog_txn_heartbeat(catalog_txn_hold(id_argument(fcinfo, 0)));
	PG_RETURN_VOID();
}

Datum
catalog_sql_commit_txn(PG_FUNCTION_ARGS)
{
	int64 id = id_argument(fcinfo, 0);
	char *conflict = catalog_txn_commit(catalog_txn_hold(id));

	if (conflict != NULL)
		ereport(ERROR, (errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
						errmsg("transaction %lld has a write conflict", (long long) id),
						errdetail_internal("%s", conflict),
						errhint("Abort it, and do its work again in a new one.")));
	PG_RETURN_VOID();
}

Datum
catalog_sql_abort_txn(PG_FUNCTION_ARGS)
{
	catalog_txn_abort(catalog_txn_hold(id_argument(fcinfo, 0)), NULL);
	PG_RETURN_VOID();
}

Datum
catalog_sql_get_valid_txns(PG_FUNCTION_ARGS)
{
	return valid_ids_row(fcinfo, catalog_valid_txns(0));
}

Datum
catalog_sql_allocate_write_id(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	CatalogTxn *txn = catalog_txn_hold(id_argument(fcinfo, 1));

	PG_RETURN_INT64(catalog_allocate_write_id(txn, catalog_table_for_writes(name)));
}

Datum
catalog_sql_record_update(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	CatalogTxn *txn = catalog_txn_hold(id_argument(fcinfo, 1));
	CatalogTable *table = catalog_table_for_writes(name);
	List *partitions = PG_ARGISNULL(2) ? NIL : catalog_required_texts(fcinfo, 2);

	/* An empty list is no partition, whereas none at all is the whole table. */
	catalog_txn_require_open(txn);
	if (PG_ARGISNULL(2) || partitions != NIL)
		catalog_txn_record_update(txn, table, partitions);
	PG_RETURN_VOID();
}

Datum
catalog_sql_get_valid_write_ids(PG_FUNCTION_ARGS)
{
	CatalogTable *table = catalog_table_get(catalog_table_argument(fcinfo));
	CatalogValidIds txns =
		PG_ARGISNULL(1) ? catalog_valid_txns(0)
						: catalog_txn_snapshot(catalog_txn_find(PG_GETARG_INT64(1)));

	return valid_ids_row(fcinfo, catalog_valid_write_ids(table, txns));
}

Datum
catalog_sql_seed_write_id(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	int64 write_id = id_argument(fcinfo, 1);

	catalog_seed_write_id(catalog_table_for_writes(name), write_id);
	PG_RETURN_VOID();
}

Datum
catalog_sql_forget_aborted_writes(PG_FUNCTION_ARGS)
{
	CatalogName name = catalog_table_argument(fcinfo);
	int64 through = id_argument(fcinfo, 1);

	PG_RETURN_INT64(
		catalog_forget_aborted_writes(catalog_table_for_writes(name), through));
}

/* The arguments (object_type, name, mode, partitions). */
static List *
target_arguments(FunctionCallInfo fcinfo)
{
	CatalogKind kind = catalog_kind_from_noun(catalog_required_text(fcinfo, 0));
	char *mode = catalog_optional_text(fcinfo, 2);
	List *partitions =
		PG_ARGISNULL(3) ? list_make1(NULL) : catalog_required_texts(fcinfo, 3);
	CatalogLockTarget common = {
		.mode = mode ? catalog_lock_mode_from_name(mode) : CATALOG_EXCLUSIVE,
		.name = catalog_kind_parse_name(kind, catalog_required_text(fcinfo, 1))};
	List *targets = NIL;
	ListCell *cell;

	if (kind != CATALOG_KIND_DATABASE && kind != CATALOG_KIND_TABLE)
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("a %s cannot be locked", catalog_kind_noun(kind))));
	foreach(cell, partitions)
	{
		CatalogLockTarget *target = palloc(sizeof(CatalogLockTarget));

		*target = common;
		target->partition_name = lfirst(cell);
		targets = lappend(targets, target);
	}
	return targets;
}

Datum
catalog_sql_request_lock(PG_FUNCTION_ARGS)
{
	List *targets = target_arguments(fcinfo);
	CatalogTxn *txn = PG_ARGISNULL(4) ? NULL : catalog_txn_hold(PG_GETARG_INT64(4));
	CatalogLockRequest *request =
		catalog_request_lock(targets, txn, client_arguments(fcinfo, 5));

	return result_row(fcinfo, (Datum[]){Int64GetDatum(request->id),
										BoolGetDatum(request->is_acquired)});
}

Datum
catalog_sql_check_lock(PG_FUNCTION_ARGS)
{
	CatalogLockRequest *request = catalog_lock_request_hold(id_argument(fcinfo, 0));

	catalog_lock_request_check(request);
	PG_RETURN_BOOL(request->is_acquired);
}

Datum
catalog_sql_release_lock(PG_FUNCTION_ARGS)
{
	catalog_lock_request_release(catalog_lock_request_hold(id_argument(fcinfo, 0)));
	PG_RETURN_VOID();
}
