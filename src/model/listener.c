/*
 * listener.c
 *		Creating and dropping listeners.
 *
 * A handler is stored by name, since an OID would survive neither a dump nor
 * pg_upgrade, together with its owner, so that nobody else can later put their
 * own function under that name.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "catalog/namespace.h"
#include "catalog/pg_proc.h"
#include "miscadmin.h"
#include "parser/parse_func.h"
#include "utils/acl.h"
#include "utils/lsyscache.h"
#include "utils/syscache.h"
#include "utils/varlena.h"

#include "base/arrays.h"
#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/listener.h"

#define HANDLER_ARGUMENTS "(jsonb)"

/* Resolves a name, with or without its argument list, as the caller. */
static Form_pg_proc
find_handler(const char *handler)
{
	char *name = pstrdup(handler);
	char *arguments = strrchr(name, '(');
	Oid argument = JSONBOID;
	Oid function = InvalidOid;
	List *parts;
	List *qualified = NIL;
	ListCell *cell;
	Form_pg_proc form;

	if (arguments != NULL && catalog_same_name(arguments, HANDLER_ARGUMENTS))
		*arguments = '\0';
	if (SplitIdentifierString(name, '.', &parts) && parts != NIL &&
		list_length(parts) <= 2)
	{
		foreach(cell, parts)
			qualified = lappend(qualified, makeString(lfirst(cell)));
		function = LookupFuncName(qualified, 1, &argument, true);
	}
	if (!OidIsValid(function))
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_OBJECT),
				 errmsg("handler \"%s\" does not exist", catalog_excerpt(handler)),
				 errhint("A handler is a function of one jsonb argument.")));

	form = (Form_pg_proc) GETSTRUCT(
		SearchSysCacheCopy1(PROCOID, ObjectIdGetDatum(function)));
	if (form->prokind != PROKIND_FUNCTION || form->proretset ||
		isAnyTempNamespace(form->pronamespace))
		ereport(ERROR,
				(errcode(ERRCODE_WRONG_OBJECT_TYPE),
				 errmsg("\"%s\" cannot be a handler", catalog_excerpt(handler)),
				 errdetail("It must be a plain function that is not temporary and "
						   "does not return a set.")));
	if (catalog_function_aclcheck(function, catalog_acting_role()) != ACLCHECK_OK)
		aclcheck_error(ACLCHECK_NO_PRIV, OBJECT_FUNCTION, NameStr(form->proname));
	return form;
}

/* The caller's path as it resolves now, with temporary objects last. */
static char *
creators_search_path(void)
{
	List *schemas = fetch_search_path(false);
	StringInfoData path;
	ListCell *cell;

	initStringInfo(&path);
	foreach(cell, schemas)
	{
		char *name = get_namespace_name(lfirst_oid(cell));

		if (name != NULL && !isAnyTempNamespace(lfirst_oid(cell)))
			appendStringInfo(&path, "%s, ", quote_identifier(name));
	}
	appendStringInfoString(&path, "pg_temp");
	return path.data;
}

static bool
runs_before(const char *timing)
{
	if (!catalog_same_name(timing, "before") && !catalog_same_name(timing, "after"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("timing must be \"before\" or \"after\", not \"%s\"",
							   catalog_excerpt(timing))));
	return catalog_same_name(timing, "before");
}

/* A misspelt type would make a listener that silently never runs. */
static ArrayType *
checked_event_types(List *names)
{
	List *types = NIL;
	ListCell *cell;

	foreach(cell, names)
	{
		int action = 0;

		while (action < CATALOG_ACTION_COUNT &&
			   !catalog_same_name(catalog_actions[action].event_type, lfirst(cell)))
			action++;
		if (action == CATALOG_ACTION_COUNT || action == CATALOG_CREATE_LISTENER ||
			action == CATALOG_DROP_LISTENER)
			ereport(ERROR,
					(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					 errmsg("\"%s\" is not a type of event that can be listened to",
							catalog_excerpt(lfirst(cell)))));
		types = lappend(types, catalog_fold(lfirst(cell)));
	}
	return types != NIL ? catalog_strings_array(types) : NULL;
}

/* A scope of fewer than three parts could be more than one kind of object. */
static CatalogKind
guess_scope_kind(const char *scope)
{
	int parts = catalog_name_count_parts(scope);
	CatalogKind guess = parts == 1 ? CATALOG_KIND_DATABASE : CATALOG_KIND_TABLE;
	int matches = 0;

	for (CatalogKind kind = CATALOG_KIND_CATALOG; kind <= CATALOG_KIND_TABLE; kind++)
	{
		CatalogDepth depth = catalog_kind_depth(kind);

		if (parts <= (int) depth &&
			catalog_find(kind, catalog_name_parse(scope, depth), CATALOG_SEE_CURRENT))
		{
			guess = kind;
			matches++;
		}
	}
	if (matches > 1)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("scope \"%s\" is ambiguous", scope),
				 errhint("Pass scope_type => 'catalog', 'database' or 'table'.")));
	return guess;
}

/* What the events of an unscoped listener are filed under: nothing. */
static CatalogObject *
whole_catalog(const char *function)
{
	CatalogObject *object = palloc0(sizeof(CatalogObject));

	catalog_require_administrator(function);
	object->privileges = catalog_privileges(catalog_acting_role(), object);
	return object;
}

static CatalogObject *
open_scope(const CatalogListenerRequest *request)
{
	CatalogKind kind;

	if (request->scope == NULL)
		return whole_catalog("create_listener without a scope");
	kind = request->scope_type ? catalog_kind_from_noun(request->scope_type)
							   : guess_scope_kind(request->scope);
	return catalog_open(kind, catalog_kind_parse_name(kind, request->scope),
						CATALOG_CREATE_LISTENER, false);
}

void
catalog_create_listener(const CatalogListenerRequest *request)
{
	CatalogObject *scope = open_scope(request);
	bool before = runs_before(request->timing);
	ArrayType *event_types = checked_event_types(request->event_types);
	Form_pg_proc handler = find_handler(request->handler);
	char *schema = get_namespace_name(handler->pronamespace);
	CatalogJson *payload = catalog_json_start();
	CatalogChange *change;

	catalog_name_check_part(request->name);
	catalog_json_put_text(payload, "name", request->name);
	catalog_json_put_text(
		payload, "handler",
		quote_qualified_identifier(schema, NameStr(handler->proname)));
	catalog_json_put_text(payload, "timing", before ? "before" : "after");

	change = catalog_change_begin(CATALOG_CREATE_LISTENER, scope,
								  catalog_json_finish(payload));
	if (catalog_execute(
			"INSERT INTO catalog_internal.listeners (name_key, listener_name, scope_id,"
			"  scope_type, owner, handler_schema, handler_name, handler_owner, search_path,"
			"  runs_before, event_types, created_at)"
			" VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, now())"
			" ON CONFLICT DO NOTHING RETURNING 1",
			catalog_arg_text(catalog_fold(request->name)),
			catalog_arg_text(request->name), catalog_arg_id(scope->id),
			catalog_arg_text(scope->id ? catalog_kind_noun(scope->kind) : NULL),
			catalog_arg_oid(catalog_acting_role()), catalog_arg_text(schema),
			catalog_arg_text(NameStr(handler->proname)),
			catalog_arg_oid(handler->proowner),
			catalog_arg_text(creators_search_path()), catalog_arg_bool(before),
			catalog_arg_texts(event_types)) == NIL)
		ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
						errmsg("listener \"%s\" already exists", request->name)));
	catalog_listeners_changed();
	catalog_change_end(change);
}

/* The scope of a listener that the caller can see; NULL if there is none such. */
static CatalogObject *
find_listeners_scope(const char *name_key)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT scope_id, scope_type FROM catalog_internal.listeners WHERE name_key = $1",
		catalog_arg_text(name_key));
	int64 id = row ? catalog_next_int8(row) : 0;

	if (id != 0)
	{
		CatalogKind kind = catalog_kind_from_noun(catalog_next_text(row));
		CatalogObject *scope = catalog_find_id(kind, id, CATALOG_SEE_CURRENT);

		/* Only its owners see a scope's listeners. */
		if (scope == NULL || (scope->privileges & CATALOG_OWN) == 0)
			return NULL;
		return catalog_open_id(kind, id, CATALOG_DROP_LISTENER);
	}
	if (row != NULL && catalog_is_administrator(catalog_acting_role()))
		return whole_catalog("drop_listener");
	return NULL;
}

/* Whoever owns the scope may drop a listener, whoever made it. */
bool
catalog_drop_listener(const char *name, bool if_exists)
{
	char *name_key = catalog_fold(name);
	CatalogObject *scope = find_listeners_scope(name_key);
	CatalogJson *payload = catalog_json_start();

	catalog_prepare_to_write(CATALOG_DROP_LISTENER);
	catalog_json_put_text(payload, "name", name);
	if (scope != NULL)
	{
		CatalogChange *change = catalog_change_begin(CATALOG_DROP_LISTENER, scope,
													 catalog_json_finish(payload));

		if (catalog_execute("DELETE FROM catalog_internal.listeners"
							" WHERE name_key = $1 AND scope_id IS NOT DISTINCT FROM $2"
							" RETURNING 1",
							catalog_arg_text(name_key),
							catalog_arg_id(scope->id)) != NIL)
		{
			catalog_listeners_changed();
			catalog_change_end(change);
			return true;
		}
	}
	if (!if_exists)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_OBJECT),
				 errmsg("listener \"%s\" does not exist", catalog_excerpt(name))));
	return false;
}

/* Listeners go with their scope, once they have heard of its end. */
void
catalog_listeners_forget(int64 scope_id)
{
	if (catalog_query(
			CATALOG_SEE_LATEST,
			"DELETE FROM catalog_internal.listeners WHERE scope_id = $1 RETURNING 1",
			catalog_arg_id(scope_id)) != NIL)
		catalog_listeners_changed();
}
