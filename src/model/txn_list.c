/*
 * txn_list.c
 *		Drawing transactions' ids, and the list of those that a reader may trust.
 *
 * A reader takes every id up to a mark for committed, but for the exceptions.  The
 * rows alone cannot give those: the PostgreSQL transaction that opens id 7 may
 * commit after the one that opens id 8, and until then 7 has no row to be seen.
 *
 * So each row names the lower ids that were unfinished when it was opened, those
 * without a row included.  Only they and the newest id itself can be unfinished
 * now.  A reader therefore starts at the newest row, and never meets the finished
 * transactions, however many there are; and the next opener does the same.
 *
 * An id without a row is either being opened or was rolled back.  Its opener
 * holds a gate on it until it commits, by which the next opener tells which.
 * Openers take turns while they look and draw, but not while they commit.
 *
 * Everything here reads the latest rows.  An older snapshot could combine the
 * caller's own new row with outdated states of the others.
 */
#include "postgres.h"

#include "base/arrays.h"
#include "model/access.h"
#include "model/gate.h"
#include "model/txn.h"

/* The ids that may be unfinished, and their rows if they have any. */
#define CANDIDATES                                                                     \
	" FROM (SELECT id, concurrent FROM catalog_internal.txns"                          \
	"  ORDER BY id DESC LIMIT 1) newest,"                                              \
	" unnest(newest.concurrent || newest.id) c (id) LEFT JOIN LATERAL ("               \
	"  SELECT * FROM catalog_internal.txns WHERE id = c.id OFFSET 0) t ON true"

List *
catalog_invalid_ids_add(List *invalid, int64 id, bool is_aborted)
{
	CatalogInvalidId *entry = palloc(sizeof(CatalogInvalidId));

	*entry = (CatalogInvalidId){id, is_aborted};
	return lappend(invalid, entry);
}

List *
catalog_invalid_ids_that(List *invalid, bool are_aborted)
{
	List *chosen = NIL;
	ListCell *cell;

	foreach(cell, invalid)
	{
		if (((CatalogInvalidId *) lfirst(cell))->is_aborted == are_aborted)
			chosen = lappend(chosen, lfirst(cell));
	}
	return chosen;
}

CatalogArg
catalog_arg_invalid_ids(List *invalid)
{
	int count = list_length(invalid);
	Datum *ids = palloc_array(Datum, count);

	for (int i = 0; i < count; i++)
		ids[i] = Int64GetDatum(((CatalogInvalidId *) list_nth(invalid, i))->id);
	return catalog_arg_int8s(ids, count);
}

static int
compare_ids(const ListCell *a, const ListCell *b)
{
	int64 first = ((CatalogInvalidId *) lfirst(a))->id;
	int64 second = ((CatalogInvalidId *) lfirst(b))->id;

	return (first > second) - (first < second);
}

/* Transactions lie in no object, so any privilege on any will do. */
void
catalog_txn_require_user(const char *function)
{
	if (!catalog_has_any_privilege(catalog_acting_role()))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for %s", function),
						errdetail("This needs a privilege on some object.")));
}

/* For an id that had no row a moment ago. */
static bool
is_unfinished(int64 id)
{
	CHECK_FOR_INTERRUPTS();
	return catalog_gate_is_shut(CATALOG_GATE_OPENING, id) ||
		   catalog_query(CATALOG_SEE_LATEST,
						 "SELECT FROM catalog_internal.txns"
						 " WHERE id = $1 AND finished_at IS NULL",
						 catalog_arg_int8(id)) != NIL;
}

/* Returns a new id, and the lower ones that are unfinished, in order. */
int64
catalog_txn_draw_id(List **concurrent)
{
	int64 newest = 0;
	int64 id;
	List *rows;
	ListCell *cell;

	catalog_gate_enter(CATALOG_GATE_DRAW, 0, ExclusiveLock);
	rows =
		catalog_query(CATALOG_SEE_LATEST,
					  "SELECT c.id, t.id IS NOT NULL, t.finished_at IS NULL" CANDIDATES,
					  CATALOG_NO_ARGS);
	id = catalog_next_value("txn_ids");

	*concurrent = NIL;
	foreach(cell, rows)
	{
		int64 other = catalog_next_int8(lfirst(cell));
		bool has_row = catalog_next_bool(lfirst(cell));

		if (has_row ? catalog_next_bool(lfirst(cell)) : is_unfinished(other))
			*concurrent = catalog_invalid_ids_add(*concurrent, other, false);
		newest = Max(newest, other);
	}
	for (int64 other = newest + 1; other < id; other++)
	{
		if (is_unfinished(other))
			*concurrent = catalog_invalid_ids_add(*concurrent, other, false);
	}

	catalog_gate_enter(CATALOG_GATE_OPENING, id, ExclusiveLock);
	catalog_gate_leave(CATALOG_GATE_DRAW, 0, ExclusiveLock);
	list_sort(*concurrent, compare_ids);
	return id;
}

/*
 * The transactions that have committed by now.  "excluded_types" has a bit for each
 * CatalogTxnType that the caller does not care about.  One that has expired counts
 * as open until it is aborted, since its heartbeat or commit may be on its way.
 */
CatalogValidIds
catalog_valid_txns(int excluded_types)
{
	CatalogValidIds valid = {0};
	List *rows;
	ListCell *cell;

	catalog_txn_require_user("get_valid_txns");
	rows = catalog_query(
		CATALOG_SEE_LATEST,
		"SELECT c.id, t.finished_at IS NULL, false, t.txn_type" CANDIDATES
		" UNION ALL SELECT id, false, true, txn_type FROM catalog_internal.txns"
		" WHERE is_aborted ORDER BY 1",
		CATALOG_NO_ARGS);
	foreach(cell, rows)
	{
		int64 id = catalog_next_int8(lfirst(cell));
		bool is_open = catalog_next_bool(lfirst(cell));
		bool is_aborted = catalog_next_bool(lfirst(cell));
		char *type = catalog_next_text(lfirst(cell));

		valid.high_water_mark = id;
		if (type != NULL && (excluded_types & (1 << catalog_txn_type_from_name(type))))
			continue;
		if (is_open || is_aborted)
			valid.invalid = catalog_invalid_ids_add(valid.invalid, id, is_aborted);
	}
	return valid;
}

/*
 * An open transaction itself, and those that had finished when it opened.  This
 * is for catalog_valid_write_ids(), which knows the aborted ones by itself.
 */
CatalogValidIds
catalog_txn_snapshot(const CatalogTxn *txn)
{
	CatalogValidIds valid = {.high_water_mark = txn->id};
	Datum *ids;
	bool *nulls;
	int count;

	catalog_txn_require_open(txn);
	count = catalog_array_elements(txn->concurrent, &ids, &nulls);
	for (int i = 0; i < count; i++)
		valid.invalid =
			catalog_invalid_ids_add(valid.invalid, DatumGetInt64(ids[i]), false);
	return valid;
}
