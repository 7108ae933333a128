/*
 * query.c
 *		The one door to SPI and to the private tables.
 *
 * Our C code runs as the caller.  Only here, and only for the length of one of
 * our own statements, does it become the extension's owner.  Callers must have
 * authorised what the statement does.  If the statement fails, aborting the
 * (sub)transaction restores the user and the settings.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_namespace.h"
#include "commands/sequence.h"
#include "executor/spi.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/hsearch.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "base/query.h"

#define PRIVATE_SCHEMA "catalog_internal"
#define ROWS_PER_FETCH 100

/* Plans are found by the address of their SQL, which is always a literal. */
typedef struct KeptPlan
{
	const char *sql;
	SPIPlanPtr plan;
} KeptPlan;

static HTAB *kept_plans = NULL;

/* The role that owns the private schema, and so the extension. */
Oid
catalog_extension_owner(void)
{
	HeapTuple tuple = SearchSysCache1(NAMESPACENAME, CStringGetDatum(PRIVATE_SCHEMA));
	Oid owner;

	if (!HeapTupleIsValid(tuple))
		elog(ERROR, "schema \"%s\" is missing", PRIVATE_SCHEMA);
	owner = ((Form_pg_namespace) GETSTRUCT(tuple))->nspowner;
	ReleaseSysCache(tuple);
	return owner;
}

/* Not remembered, since the extension can be dropped and created again. */
Oid
catalog_private_relid(const char *name)
{
	Oid relid = get_relname_relid(name, get_namespace_oid(PRIVATE_SCHEMA, false));

	if (!OidIsValid(relid))
		elog(ERROR, "relation \"%s.%s\" is missing", PRIVATE_SCHEMA, name);
	return relid;
}

int64
catalog_next_value(const char *sequence)
{
	return nextval_internal(catalog_private_relid(sequence), false);
}

/* All kinds of object draw on one sequence, so an id alone identifies one. */
int64
catalog_next_id(void)
{
	return catalog_next_value("ids");
}

/* The caller must register the snapshot if it is to outlive the next call. */
Snapshot
catalog_snapshot(CatalogSight sight)
{
	if (sight == CATALOG_SEE_STATEMENT)
		return GetActiveSnapshot();

	CommandCounterIncrement();
	return sight == CATALOG_SEE_LATEST ? GetLatestSnapshot() : GetTransactionSnapshot();
}

static void
pin_setting(const char *name, const char *value)
{
	(void) set_config_option(name, value, PGC_USERSET, PGC_S_SESSION, GUC_ACTION_SAVE,
							 true, 0, false);
}

/* Acts as the role, security-restricted, until catalog_restore_caller(). */
CatalogCaller
catalog_become(Oid role, const char *search_path)
{
	CatalogCaller caller;

	GetUserIdAndSecContext(&caller.user, &caller.security);
	SetUserIdAndSecContext(role, caller.security | SECURITY_LOCAL_USERID_CHANGE |
									 SECURITY_RESTRICTED_OPERATION);
	caller.nest_level = NewGUCNestLevel();
	pin_setting("search_path", search_path);
	return caller;
}

/* No code but our own may run until catalog_restore_caller(). */
CatalogCaller
catalog_become_owner(void)
{
	return catalog_become(catalog_extension_owner(), CATALOG_SAFE_SEARCH_PATH);
}

void
catalog_restore_caller(CatalogCaller caller)
{
	AtEOXact_GUC(false, caller.nest_level);
	SetUserIdAndSecContext(caller.user, caller.security);
}

static SPIPlanPtr
prepare(const CatalogStatement *statement)
{
	Oid *types = palloc(statement->nargs * sizeof(Oid));
	SPIPlanPtr plan;

	for (int i = 0; i < statement->nargs; i++)
		types[i] = statement->args[i].type;
	plan = SPI_prepare_cursor(statement->sql, statement->nargs, types,
							  statement->bulk ? 0 : CURSOR_OPT_GENERIC_PLAN);
	if (plan == NULL)
		elog(ERROR, "could not prepare \"%s\": %s", statement->sql,
			 SPI_result_code_string(SPI_result));
	return plan;
}

/* Our own types get new OIDs when the extension is created again. */
static bool
plan_fits(SPIPlanPtr plan, const CatalogStatement *statement)
{
	for (int i = 0; i < statement->nargs; i++)
	{
		if (SPI_getargtypeid(plan, i) != statement->args[i].type)
			return false;
	}
	return true;
}

static SPIPlanPtr
kept_plan(const CatalogStatement *statement)
{
	KeptPlan *entry;
	bool found;

	if (kept_plans == NULL)
	{
		HASHCTL control = {.keysize = sizeof(char *), .entrysize = sizeof(KeptPlan)};

		kept_plans =
			hash_create("catalog plans", 128, &control, HASH_ELEM | HASH_BLOBS);
	}

	entry = hash_search(kept_plans, &statement->sql, HASH_ENTER, &found);
	if (!found)
		entry->plan = NULL;
	if (entry->plan == NULL || !plan_fits(entry->plan, statement))
	{
		SPIPlanPtr plan = prepare(statement);

		SPI_keepplan(plan);
		if (entry->plan != NULL)
			SPI_freeplan(entry->plan);
		entry->plan = plan;
	}
	return entry->plan;
}

/* SPI's last result, copied into the given context. */
static List *
copy_rows(MemoryContext context)
{
	MemoryContext previous = MemoryContextSwitchTo(context);
	List *rows = NIL;

	for (uint64 i = 0; SPI_tuptable != NULL && i < SPI_tuptable->numvals; i++)
	{
		TupleDesc desc = SPI_tuptable->tupdesc;
		CatalogRow *row =
			palloc(sizeof(CatalogRow) + desc->natts * (sizeof(Datum) + sizeof(bool)));

		row->values = (Datum *) (row + 1);
		row->nulls = (bool *) (row->values + desc->natts);
		row->next = 0;
		heap_deform_tuple(heap_copytuple(SPI_tuptable->vals[i]), desc, row->values,
						  row->nulls);
		rows = lappend(rows, row);
	}
	MemoryContextSwitchTo(previous);
	return rows;
}

/* Use the macros in query.h rather than this. */
List *
catalog_run(const CatalogStatement *statement)
{
	MemoryContext context = CurrentMemoryContext;
	SPIPlanPtr plan;
	Datum *values;
	char *nulls;
	CatalogCaller caller;
	int status;
	List *rows;

	SPI_connect();
	values = palloc(statement->nargs * sizeof(Datum));
	nulls = palloc(statement->nargs);
	for (int i = 0; i < statement->nargs; i++)
	{
		values[i] = statement->args[i].value;
		nulls[i] = statement->args[i].isnull ? 'n' : ' ';
	}

	caller = OidIsValid(statement->role)
				 ? catalog_become(statement->role, CATALOG_SAFE_SEARCH_PATH)
				 : catalog_become_owner();
	pin_setting("jit", "off");

	/*
	 * A kept plan may be made while its table is tiny, and must still be good
	 * when the table is huge.  Under SERIALIZABLE a sequential scan would also
	 * make writers of unrelated rows conflict.
	 */
	if (!statement->bulk)
		pin_setting("enable_seqscan", "off");

	plan = statement->bulk ? prepare(statement) : kept_plan(statement);
	status = SPI_execute_snapshot(plan, values, nulls,
								  catalog_snapshot(statement->sight), InvalidSnapshot,
								  statement->sight == CATALOG_SEE_STATEMENT, true, 0);
	if (status < 0)
		elog(ERROR, "could not execute \"%s\": %s", statement->sql,
			 SPI_result_code_string(status));

	catalog_restore_caller(caller);

	rows = copy_rows(context);
	SPI_finish();
	return rows;
}

static Portal
open_cursor(const CatalogStatement *statement)
{
	Datum *values = palloc(statement->nargs * sizeof(Datum));
	char *nulls = palloc(statement->nargs);

	for (int i = 0; i < statement->nargs; i++)
	{
		values[i] = statement->args[i].value;
		nulls[i] = statement->args[i].isnull ? 'n' : ' ';
	}
	pin_setting("jit", "off");
	pin_setting("enable_seqscan", "off");
	return SPI_cursor_open(NULL, kept_plan(statement), values, nulls, true);
}

/*
 * Use catalog_query_each() rather than this.  The visitor runs between fetches,
 * as the caller, and so may check privileges and run statements of its own.
 */
void
catalog_stream(const CatalogStatement *statement, CatalogRowVisitor visit, void *arg)
{
	Portal cursor = NULL;
	MemoryContext batch;
	MemoryContext scratch;
	List *rows;

	SPI_connect();
	batch = AllocSetContextCreate(CurrentMemoryContext, "catalog rows",
								  ALLOCSET_DEFAULT_SIZES);
	scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog row",
									ALLOCSET_DEFAULT_SIZES);
	do
	{
		CatalogCaller caller = catalog_become_owner();
		ListCell *cell;

		if (cursor == NULL)
			cursor = open_cursor(statement);
		SPI_cursor_fetch(cursor, true, ROWS_PER_FETCH);
		catalog_restore_caller(caller);

		MemoryContextReset(batch);
		rows = copy_rows(batch);
		SPI_freetuptable(SPI_tuptable);
		foreach(cell, rows)
		{
			MemoryContext previous = MemoryContextSwitchTo(scratch);

			CHECK_FOR_INTERRUPTS();
			visit(lfirst(cell), arg);
			MemoryContextSwitchTo(previous);
			MemoryContextReset(scratch);
		}
	} while (list_length(rows) == ROWS_PER_FETCH);

	SPI_cursor_close(cursor);
	SPI_finish();
}
