/*
 * listener_call.c
 *		Running listeners.
 *
 * A handler is somebody's code running inside somebody else's transaction, and
 * each must be safe from the other.  So it runs as the listener's creator, with
 * the creator's search path, security-restricted so that it cannot get back to
 * the writer's role or leave anything behind in the session, and whatever
 * settings it changes are put back.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "access/xact.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "commands/async.h"
#include "miscadmin.h"
#include "utils/acl.h"
#include "utils/snapmgr.h"
#include "utils/syscache.h"

#include "base/arrays.h"
#include "base/cache.h"
#include "base/json.h"
#include "base/settings.h"
#include "model/access.h"
#include "model/listener.h"
#include "types/properties.h"
#include "types/role.h"

#define NOTIFY_CHANNEL "catalog"
#define NOTIFY_BYTES 7900

typedef struct Listener
{
	char *name;
	int64 scope_id; /* 0 for everything */
	Oid owner;
	bool runs_before;
	bool hears[CATALOG_ACTION_COUNT];
	char *handler_schema;
	char *handler_name;
	Oid handler_owner;
	char *search_path;
} Listener;

/* The contents are a pointer to a List of Listener, in the order of their names. */
static CatalogCache listeners = {.relation = "listeners"};

static const char *running_before = NULL;

void
catalog_listeners_changed(void)
{
	catalog_cache_invalidate(&listeners);
}

static Listener *
read_listener(CatalogRow *row)
{
	Listener *listener = palloc0(sizeof(Listener));
	List *event_types;

	listener->name = catalog_next_text(row);
	listener->scope_id = catalog_next_int8(row);
	listener->owner = catalog_next_oid(row);
	listener->runs_before = catalog_next_bool(row);
	listener->handler_schema = catalog_next_text(row);
	listener->handler_name = catalog_next_text(row);
	listener->handler_owner = catalog_next_oid(row);
	listener->search_path = catalog_next_text(row);
	event_types = catalog_array_strings(catalog_next_varlena(row));

	for (int action = 0; action < CATALOG_ACTION_COUNT; action++)
	{
		ListCell *cell;

		listener->hears[action] = event_types == NIL;
		foreach(cell, event_types)
			listener->hears[action] |=
				strcmp(lfirst(cell), catalog_actions[action].event_type) == 0;
	}

	/* One that vetoed everything could otherwise never be dropped. */
	listener->hears[CATALOG_CREATE_LISTENER] = listener->hears[CATALOG_DROP_LISTENER] =
		false;
	return listener;
}

static List *
all_listeners(void)
{
	catalog_cache_refresh(&listeners);
	if (listeners.contents == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(listeners.context);
		List **list = palloc(sizeof(List *));
		ListCell *cell;

		*list = catalog_query(
			CATALOG_SEE_LATEST,
			"SELECT listener_name, scope_id, owner, runs_before,"
			"  handler_schema, handler_name, handler_owner, search_path,"
			"  event_types FROM catalog_internal.listeners ORDER BY name_key",
			CATALOG_NO_ARGS);
		foreach(cell, *list)
			lfirst(cell) = read_listener(lfirst(cell));
		listeners.contents = list;
		MemoryContextSwitchTo(previous);
	}
	return *(List **) listeners.contents;
}

/* A listener sleeps while its creator is gone, or no longer owns the object. */
static bool
covers(const Listener *listener, const CatalogObject *object)
{
	if (object == NULL ||
		(listener->scope_id != 0 && !catalog_object_within(object, listener->scope_id)))
		return false;
	if (listener->scope_id == 0)
		return catalog_is_administrator(listener->owner);
	return catalog_role_name(listener->owner) != NULL &&
		   (catalog_privileges(listener->owner, object) & CATALOG_OWN) != 0;
}

/* Returns copies, since a handler can make the cache reload. */
static List *
matching_listeners(const CatalogChange *change)
{
	List *all = all_listeners();
	List *matches = NIL;
	ListCell *cell;

	foreach(cell, all)
	{
		Listener *listener = lfirst(cell);
		Listener *copy;

		if (!listener->hears[change->action] ||
			!(covers(listener, change->object) || covers(listener, change->renamed)))
			continue;

		copy = palloc(sizeof(Listener));
		*copy = *listener;
		copy->name = pstrdup(listener->name);
		copy->handler_schema = pstrdup(listener->handler_schema);
		copy->handler_name = pstrdup(listener->handler_name);
		copy->search_path = pstrdup(listener->search_path);
		matches = lappend(matches, copy);
	}
	return matches;
}

/* A listener that cannot run stops the change: it may be there to veto it. */
static Oid
find_handler(const Listener *listener)
{
	Oid argument = JSONBOID;
	HeapTuple tuple = SearchSysCache3(
		PROCNAMEARGSNSP, CStringGetDatum(listener->handler_name),
		PointerGetDatum(buildoidvector(&argument, 1)),
		ObjectIdGetDatum(get_namespace_oid(listener->handler_schema, true)));
	Oid function = InvalidOid;

	if (HeapTupleIsValid(tuple))
	{
		Form_pg_proc form = (Form_pg_proc) GETSTRUCT(tuple);

		if (form->prokind == PROKIND_FUNCTION && !form->proretset &&
			(form->proowner == listener->handler_owner ||
			 form->proowner == listener->owner ||
			 catalog_is_administrator(form->proowner)))
			function = form->oid;
		ReleaseSysCache(tuple);
	}
	if (!OidIsValid(function) ||
		catalog_function_aclcheck(function, listener->owner) != ACLCHECK_OK)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("listener \"%s\" cannot run its handler %s", listener->name,
						quote_qualified_identifier(listener->handler_schema,
												   listener->handler_name)),
				 errdetail("The function is gone, has another owner, or may not be "
						   "executed by the listener's creator."),
				 errhint("Restore the function, or use drop_listener().")));
	return function;
}

static void
listener_context(void *name)
{
	errcontext("listener \"%s\"", (char *) name);
}

static void
call(const Listener *listener, Jsonb *event)
{
	LOCAL_FCINFO(fcinfo, 1);
	ErrorContextCallback callback = {error_context_stack, listener_context,
									 listener->name};
	Oid function = find_handler(listener);
	CatalogCaller writer = catalog_become(listener->owner, listener->search_path);
	FmgrInfo handler;

	catalog_set_defaults(CATALOG_STOCK_CATALOG, CATALOG_STOCK_DATABASE);
	error_context_stack = &callback;
	fmgr_info(function, &handler);
	InitFunctionCallInfoData(*fcinfo, &handler, 1, InvalidOid, NULL, NULL);
	fcinfo->args[0] = (NullableDatum){JsonbPGetDatum(event), false};

	/* Even a STABLE handler must see the catalog as the change has left it. */
	PushActiveSnapshot(catalog_snapshot(CATALOG_SEE_CURRENT));
	(void) FunctionCallInvoke(fcinfo);
	PopActiveSnapshot();

	error_context_stack = callback.previous;
	catalog_restore_caller(writer);
}

static void
call_guarded(const Listener *listener, Jsonb *event)
{
	running_before = listener->runs_before ? listener->name : NULL;
	PG_TRY();
	{
		call(listener, event);
	}
	PG_FINALLY();
	{
		running_before = NULL;
	}
	PG_END_TRY();
}

/* A row of read_events, but for the id that it has yet to get. */
static Jsonb *
describe(const CatalogChange *change, bool before)
{
	const CatalogObject *object = change->object;
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "event_type",
						  catalog_actions[change->action].event_type);
	catalog_json_put_text(json, "timing", before ? "before" : "after");
	catalog_json_put_int(json, "transaction_id",
						 (int64) U64FromFullTransactionId(GetTopFullTransactionId()));
	catalog_json_put_text(json, "catalog_name", object->name.catalog);
	catalog_json_put_text(json, "database_name", object->name.database);
	catalog_json_put_text(json, "table_name",
						  object->kind == CATALOG_KIND_TABLE ? object->name.object
															 : NULL);
	catalog_json_put_text(json, "full_name", object->full_name);
	catalog_json_put_text(json, "actor", catalog_actor());
	if (catalog_claimed_user() != NULL)
		catalog_json_put_text(json, "claimed_user", catalog_claimed_user());
	catalog_json_put_jsonb(json, "payload", change->payload);
	return catalog_json_finish(json);
}

/*
 * Who listens is settled before the change, which may take the object out of a
 * listener's scope, or from its creator.
 */
void
catalog_listeners_call(CatalogChange *change, bool before)
{
	Jsonb *event = NULL;
	ListCell *cell;

	if (before)
		change->listeners = matching_listeners(change);
	foreach(cell, change->listeners)
	{
		Listener *listener = lfirst(cell);

		if (listener->runs_before != before)
			continue;
		if (event == NULL)
			event = describe(change, before);

		check_stack_depth();
		call_guarded(listener, event);
	}
}

/* The change that it interrupts has been checked against the catalog as it is. */
void
catalog_forbid_write_in_listener(void)
{
	if (running_before != NULL)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("listener \"%s\" cannot change the catalog", running_before),
				 errhint("Only a listener that runs after a change can make others.")));
}

/* Anybody can LISTEN, and a notification is small, so the payload is left out. */
void
catalog_notify(Jsonb *event)
{
	static const char *const keys[] = {"event_type", "timing",		 "transaction_id",
									   "actor",		 "catalog_name", "database_name",
									   "table_name"};
	char *message = NULL;

	catalog_require_json_object(event, "an event");
	for (size_t count = lengthof(keys);
		 message == NULL || strlen(message) > NOTIFY_BYTES; count--)
	{
		CatalogJson *json = catalog_json_start();
		Jsonb *summary;

		for (size_t i = 0; i < count; i++)
			catalog_json_put(json, keys[i], catalog_json_get(event, keys[i]));
		summary = catalog_json_finish(json);
		message = JsonbToCString(NULL, &summary->root, (int) VARSIZE(summary));
	}
	Async_Notify(NOTIFY_CHANNEL, message);
}
