/*
 * object.c
 *		What all objects share: finding them by name, and opening them to write.
 *
 * An object on which the caller holds no privilege at all looks absent.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"

#include "base/error.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/definition.h"
#include "model/grant.h"
#include "model/listener.h"
#include "model/lock.h"
#include "model/namespace.h"
#include "model/plan.h"
#include "model/storage.h"
#include "model/table.h"

typedef struct KindInfo
{
	const char *noun;
	CatalogDepth depth;
	const char *relation;
	int missing_code;
	int duplicate_code;

	/* Reads the row with this name key or, given none, with this id. */
	CatalogObject *(*fetch)(CatalogKind kind, const char *name_key, int64 id,
							CatalogSight sight);
} KindInfo;

static const KindInfo kinds[] = {
	[CATALOG_KIND_CATALOG] = {"catalog", CATALOG_DEPTH_CATALOG, "namespaces",
							  ERRCODE_UNDEFINED_SCHEMA, ERRCODE_DUPLICATE_SCHEMA,
							  catalog_namespace_fetch},
	[CATALOG_KIND_DATABASE] = {"database", CATALOG_DEPTH_DATABASE, "namespaces",
							   ERRCODE_UNDEFINED_SCHEMA, ERRCODE_DUPLICATE_SCHEMA,
							   catalog_namespace_fetch},
	[CATALOG_KIND_TABLE] = {"table", CATALOG_DEPTH_OBJECT, "tables",
							ERRCODE_UNDEFINED_TABLE, ERRCODE_DUPLICATE_TABLE,
							catalog_table_fetch},
	[CATALOG_KIND_FUNCTION] = {"function", CATALOG_DEPTH_OBJECT, "definitions",
							   ERRCODE_UNDEFINED_OBJECT, ERRCODE_DUPLICATE_OBJECT,
							   catalog_definition_fetch},
	[CATALOG_KIND_PROCEDURE] = {"procedure", CATALOG_DEPTH_OBJECT, "definitions",
								ERRCODE_UNDEFINED_OBJECT, ERRCODE_DUPLICATE_OBJECT,
								catalog_definition_fetch},
	[CATALOG_KIND_CONNECTOR] = {"connector", CATALOG_DEPTH_DATABASE, "definitions",
								ERRCODE_UNDEFINED_OBJECT, ERRCODE_DUPLICATE_OBJECT,
								catalog_definition_fetch},
	[CATALOG_KIND_TYPE] = {"type", CATALOG_DEPTH_OBJECT, "definitions",
						   ERRCODE_UNDEFINED_OBJECT, ERRCODE_DUPLICATE_OBJECT,
						   catalog_definition_fetch},
	[CATALOG_KIND_STORAGE] = {"storage", CATALOG_DEPTH_CATALOG, "storages",
							  ERRCODE_UNDEFINED_OBJECT, ERRCODE_DUPLICATE_OBJECT,
							  catalog_storage_fetch},
	[CATALOG_KIND_RESOURCE_PLAN] = {"resource plan", CATALOG_DEPTH_CATALOG,
									"definitions", ERRCODE_UNDEFINED_OBJECT,
									ERRCODE_DUPLICATE_OBJECT, catalog_plan_fetch},
};

const char *
catalog_kind_noun(CatalogKind kind)
{
	return kinds[kind].noun;
}

CatalogDepth
catalog_kind_depth(CatalogKind kind)
{
	return kinds[kind].depth;
}

/* Takes the names that other systems use, too. */
CatalogKind
catalog_kind_from_noun(const char *noun)
{
	static const struct
	{
		const char *noun;
		CatalogKind kind;
	} synonyms[] = {{"schema", CATALOG_KIND_DATABASE},
					{"namespace", CATALOG_KIND_DATABASE},
					{"view", CATALOG_KIND_TABLE},
					{"materialized view", CATALOG_KIND_TABLE},
					{"materialized_view", CATALOG_KIND_TABLE},
					{"resource_plan", CATALOG_KIND_RESOURCE_PLAN}};

	for (size_t kind = 0; kind < lengthof(kinds); kind++)
	{
		if (catalog_same_name(noun, kinds[kind].noun))
			return (CatalogKind) kind;
	}
	for (size_t i = 0; i < lengthof(synonyms); i++)
	{
		if (catalog_same_name(noun, synonyms[i].noun))
			return synonyms[i].kind;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown object type \"%s\"", catalog_excerpt(noun)),
					errhint("The types are catalog, database, table, view, function, "
							"procedure, connector, type, storage and resource_plan.")));
}

CatalogName
catalog_kind_parse_name(CatalogKind kind, const char *str)
{
	CatalogName name = catalog_name_parse(str, kinds[kind].depth);

	if (kind == CATALOG_KIND_CONNECTOR)
		return (CatalogName){name.catalog, NULL, name.database};
	return name;
}

/* Reads the columns with which every kind's query starts. */
void
catalog_object_read(CatalogObject *object, CatalogRow *row)
{
	object->row = catalog_next_tid(row);
	object->id = catalog_next_int8(row);
	object->catalog_id = catalog_next_int8(row);
	object->database_id = catalog_next_int8(row);
	object->owner = catalog_next_oid(row);
	object->name.catalog = catalog_next_text(row);
	object->name.database = catalog_next_text(row);
	object->name.object = catalog_next_text(row);
	object->full_name = catalog_next_text(row);
}

/* Gives an object a parent and a name, in memory only. */
void
catalog_object_place(CatalogObject *object, const CatalogObject *parent, char *name)
{
	catalog_name_check_part(name);
	object->name = parent ? parent->name : (CatalogName){0};
	object->catalog_id = parent ? parent->catalog_id : 0;
	object->database_id = parent ? parent->database_id : 0;

	if (object->kind == CATALOG_KIND_CATALOG)
	{
		object->name.catalog = name;
		object->catalog_id = object->id;
	}
	else if (object->kind == CATALOG_KIND_DATABASE)
	{
		object->name.database = name;
		object->database_id = object->id;
	}
	else
		object->name.object = name;
	object->full_name =
		catalog_name_to_string(kinds[object->kind].depth == CATALOG_DEPTH_CATALOG
								   ? (CatalogName){name, NULL, NULL}
								   : object->name);
}

/* Sets up an object that the caller is about to create, and will own. */
void
catalog_object_init(CatalogObject *object, CatalogKind kind,
					const CatalogObject *parent, char *name)
{
	object->kind = kind;
	object->id = catalog_next_id();
	object->owner = catalog_acting_role();
	object->sight = CATALOG_SEE_CURRENT;
	catalog_object_place(object, parent, name);
	object->privileges =
		parent ? parent->privileges : catalog_privileges(object->owner, object);
}

static CatalogObject *
fetch(CatalogKind kind, const char *name_key, int64 id, CatalogSight sight)
{
	CatalogObject *object = kinds[kind].fetch(kind, name_key, id, sight);

	if (object == NULL)
		return NULL;
	object->sight = sight;
	object->privileges = catalog_privileges(catalog_acting_role(), object);
	return object->privileges != 0 ? object : NULL;
}

/* NULL if the object is absent, or looks so. */
CatalogObject *
catalog_find(CatalogKind kind, CatalogName name, CatalogSight sight)
{
	return fetch(kind, catalog_name_key(name), 0, sight);
}

/* Unlike a name, an id also finds a dropped table. */
CatalogObject *
catalog_find_id(CatalogKind kind, int64 id, CatalogSight sight)
{
	return fetch(kind, NULL, id, sight);
}

/* Blames the database if that is missing too. */
void
catalog_report_missing(CatalogKind kind, CatalogName name, CatalogSight sight)
{
	if (kinds[kind].depth == CATALOG_DEPTH_OBJECT &&
		!catalog_name_is_stock(catalog_name_parent(name)) &&
		catalog_find(CATALOG_KIND_DATABASE, catalog_name_parent(name), sight) == NULL)
	{
		kind = CATALOG_KIND_DATABASE;
		name = catalog_name_parent(name);
	}
	ereport(ERROR, (errcode(kinds[kind].missing_code),
					errmsg("%s \"%s\" does not exist", kinds[kind].noun,
						   catalog_name_to_string(name))));
}

void
catalog_report_duplicate(const CatalogObject *object)
{
	ereport(ERROR, (errcode(kinds[object->kind].duplicate_code),
					errmsg("%s \"%s\" already exists", kinds[object->kind].noun,
						   object->full_name)));
}

/* Runs a write that gives the object its name, which may be taken. */
void
catalog_claim_name(const CatalogObject *object,
				   void (*write)(const CatalogObject *object))
{
	MemoryContext context = CurrentMemoryContext;

	PG_TRY();
	{
		write(object);
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_UNIQUE_VIOLATION);
		catalog_report_duplicate(object);
	}
	PG_END_TRY();
}

/* Finds an object for a reader.  With missing_ok, only one that it may read. */
CatalogObject *
catalog_get(CatalogKind kind, CatalogName name, bool missing_ok)
{
	CatalogObject *object = catalog_find(kind, name, CATALOG_SEE_STATEMENT);

	if (missing_ok)
		return object && (object->privileges & CATALOG_SELECT) ? object : NULL;
	if (object == NULL)
		catalog_report_missing(kind, name, CATALOG_SEE_STATEMENT);
	else
		catalog_require(object, CATALOG_SELECT);
	return object;
}

/* Finds an object for a writer that does not lock it yet.  Authorises nothing. */
CatalogObject *
catalog_find_existing(CatalogKind kind, CatalogName name)
{
	CatalogObject *object = catalog_find(kind, name, CATALOG_SEE_CURRENT);

	if (object == NULL)
		catalog_report_missing(kind, name, CATALOG_SEE_CURRENT);
	return object;
}

/*
 * Authorising comes before locking, so that nobody can block an object that is
 * not theirs to change.  If the row changed while we waited, the name may mean
 * another object or none, so we start again.
 */
static CatalogObject *
open_object(CatalogKind kind, const char *name_key, int64 id, CatalogAction action,
			bool outdated_ok)
{
	catalog_prepare_to_write(action);
	for (;;)
	{
		CatalogObject *object = fetch(kind, name_key, id, CATALOG_SEE_CURRENT);

		if (object == NULL)
			return NULL;
		catalog_require(object, catalog_actions[action].privilege);
		if (catalog_lock_object(kinds[kind].relation, &object->row, object->id,
								catalog_actions[action].lock))
			return object;
		if (IsolationUsesXactSnapshot())
		{
			CatalogObject *latest =
				outdated_ok ? fetch(kind, name_key, id, CATALOG_SEE_LATEST) : NULL;

			if (latest == NULL)
				catalog_report_conflict(kinds[kind].noun, object->full_name, NULL);
			return latest;
		}
		CHECK_FOR_INTERRUPTS();
	}
}

/* Finds, authorises and locks an object for an action. */
CatalogObject *
catalog_open(CatalogKind kind, CatalogName name, CatalogAction action, bool missing_ok)
{
	CatalogObject *object = open_object(kind, catalog_name_key(name), 0, action, false);

	if (object == NULL && !missing_ok)
		catalog_report_missing(kind, name, CATALOG_SEE_CURRENT);
	return object;
}

/* The same by id; NULL if the object is gone. */
CatalogObject *
catalog_open_id(CatalogKind kind, int64 id, CatalogAction action)
{
	return open_object(kind, NULL, id, action, false);
}

/*
 * Like catalog_open(), but where that would fail for an old snapshot, this returns
 * the object as it is now: not locked, and with the sight CATALOG_SEE_LATEST.
 */
CatalogObject *
catalog_open_or_peek(CatalogKind kind, CatalogName name, CatalogAction action)
{
	CatalogObject *object = open_object(kind, catalog_name_key(name), 0, action, true);

	if (object == NULL)
		catalog_report_missing(kind, name, CATALOG_SEE_CURRENT);
	catalog_require(object, catalog_actions[action].privilege);
	return object;
}

/* For an object whose row has been deleted: settles what was attached to its id. */
void
catalog_object_forget(int64 id, Oid owner)
{
	catalog_grants_retire(id, owner);
	catalog_listeners_forget(id);
}
