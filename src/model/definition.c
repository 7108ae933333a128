/*
 * definition.c
 *		Functions, procedures, connectors, named types and indexes.
 *
 * These are definitions that we keep for engines and never act on, so one table
 * and one code path serve them all, and each is little more than a JSON body.
 *
 * An index differs in one way.  It belongs to a table, whose privileges, lock and
 * events stand for its own; the others are objects in their own right.  The
 * "subject" of a change is that table, or else the definition itself.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/change.h"
#include "model/definition.h"
#include "model/history.h"

#define SELECT_DEFINITION                                                              \
	"SELECT ctid, id, catalog_id, database_id, owner, catalog_name, database_name,"    \
	"  object_name, full_name, object_type, body, engine_fields, created_at"           \
	" FROM catalog_internal.definitions"

static const struct
{
	const char *noun; /* as stored */
	CatalogKind subject_kind;
	CatalogAction create;
	CatalogAction alter;
	CatalogAction drop;
} types[] = {
	[CATALOG_FUNCTION] = {"function", CATALOG_KIND_FUNCTION, CATALOG_CREATE_FUNCTION,
						  CATALOG_ALTER_FUNCTION, CATALOG_DROP_FUNCTION},
	[CATALOG_PROCEDURE] = {"procedure", CATALOG_KIND_PROCEDURE,
						   CATALOG_CREATE_PROCEDURE, CATALOG_ALTER_PROCEDURE,
						   CATALOG_DROP_PROCEDURE},
	[CATALOG_CONNECTOR] = {"connector", CATALOG_KIND_CONNECTOR,
						   CATALOG_CREATE_CONNECTOR, CATALOG_ALTER_CONNECTOR,
						   CATALOG_DROP_CONNECTOR},
	[CATALOG_NAMED_TYPE] = {"type", CATALOG_KIND_TYPE, CATALOG_CREATE_TYPE,
							CATALOG_ALTER_TYPE, CATALOG_DROP_TYPE},
	[CATALOG_INDEX] = {"index", CATALOG_KIND_TABLE, CATALOG_CREATE_INDEX,
					   CATALOG_ALTER_INDEX, CATALOG_DROP_INDEX},
};

/* A definition that is open for writing, or the place for one. */
typedef struct Opened
{
	CatalogDefinition *definition; /* NULL if there is none */
	CatalogTable *table;		   /* of an index */
} Opened;

static CatalogDefinition *
read_definition(CatalogRow *row)
{
	CatalogDefinition *definition = palloc0(sizeof(CatalogDefinition));
	char *noun;

	catalog_object_read(&definition->object, row);
	noun = catalog_next_text(row);
	while (strcmp(types[definition->type].noun, noun) != 0)
	{
		if (++definition->type == lengthof(types))
			elog(ERROR, "unrecognized type of definition \"%s\"", noun);
	}
	definition->object.kind = types[definition->type].subject_kind;
	definition->name = definition->object.name.object;
	definition->body = catalog_next_varlena(row);
	definition->engine_fields = catalog_next_varlena(row);
	definition->created_at = catalog_next_int8(row);
	return definition;
}

static CatalogDefinition *
fetch_by_key(const char *noun, const char *name_key, CatalogSight sight)
{
	CatalogRow *row = catalog_query_row(
		sight, SELECT_DEFINITION " WHERE name_key = $1 AND object_type = $2",
		catalog_arg_text(name_key), catalog_arg_text(noun));

	return row ? read_definition(row) : NULL;
}

CatalogObject *
catalog_definition_fetch(CatalogKind kind, const char *name_key, int64 id,
						 CatalogSight sight)
{
	CatalogRow *row;

	if (name_key != NULL)
		return (CatalogObject *) fetch_by_key(catalog_kind_noun(kind), name_key, sight);
	row = catalog_query_row(sight, SELECT_DEFINITION " WHERE id = $1",
							catalog_arg_id(id));
	return row ? &read_definition(row)->object : NULL;
}

/* Those in a catalog or database that the caller may see, by name; not for indexes. */
List *
catalog_definitions_in(CatalogDefinitionType type, CatalogName parent)
{
	CatalogObject *found =
		catalog_find(parent.database ? CATALOG_KIND_DATABASE : CATALOG_KIND_CATALOG,
					 parent, CATALOG_SEE_STATEMENT);
	List *visible = NIL;
	List *rows;
	ListCell *cell;

	if (found == NULL)
		return NIL;
	rows =
		catalog_query(CATALOG_SEE_STATEMENT,
					  SELECT_DEFINITION
					  " WHERE object_type = $1 AND coalesce(database_id, catalog_id) ="
					  " ANY (ARRAY(SELECT id FROM catalog_internal.namespaces"
					  "  WHERE catalog_id = $2) || $2) ORDER BY name_key",
					  catalog_arg_text(types[type].noun), catalog_arg_id(found->id));
	foreach(cell, rows)
	{
		CatalogDefinition *definition = read_definition(lfirst(cell));

		definition->object.privileges =
			catalog_privileges(catalog_acting_role(), &definition->object);
		if (definition->object.privileges & CATALOG_SELECT)
			visible = lappend(visible, definition);
	}
	return visible;
}

List *
catalog_indexes_of(const CatalogTable *table)
{
	List *rows =
		catalog_query(table->object.sight, SELECT_DEFINITION " WHERE table_id = $1",
					  catalog_arg_id(table->object.id));
	ListCell *cell;

	foreach(cell, rows)
		lfirst(cell) = read_definition(lfirst(cell));
	return rows;
}

/* By the table's id, so that it need not change when the table is renamed. */
static char *
index_key(const CatalogTable *table, const char *name)
{
	return psprintf("%lld.%s", (long long) table->object.id, catalog_fold(name));
}

static CatalogName
subject_name(CatalogDefinitionName name)
{
	return catalog_kind_parse_name(types[name.type].subject_kind, name.name);
}

static Opened
open_definition(CatalogDefinitionName name, CatalogAction action, bool missing_ok)
{
	Opened opened = {0};

	if (name.type != CATALOG_INDEX)
	{
		opened.definition = (CatalogDefinition *) catalog_open(
			types[name.type].subject_kind, subject_name(name), action, missing_ok);
		return opened;
	}

	opened.table = catalog_table_open(subject_name(name), action, false);
	catalog_table_require_hive(opened.table);
	catalog_name_check_part(name.index_name);
	opened.definition = fetch_by_key("index", index_key(opened.table, name.index_name),
									 CATALOG_SEE_CURRENT);
	if (opened.definition == NULL && !missing_ok)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("index \"%s\" of table \"%s\" does not exist",
							   name.index_name, opened.table->object.full_name)));
	return opened;
}

static CatalogChange *
begin_change(Opened opened, CatalogAction action, Jsonb *details)
{
	CatalogJson *payload = catalog_json_start();

	catalog_json_put_members(payload, details);
	catalog_json_put_text(payload, "name", opened.definition->name);
	return catalog_change_begin(
		action, opened.table ? &opened.table->object : &opened.definition->object,
		catalog_json_finish(payload));
}

static void
end_change(Opened opened, CatalogChange *change)
{
	if (opened.table != NULL)
		catalog_history_note_change(opened.table, change->action, change->payload);
	catalog_change_end(change);
}

/* Returns false if the name is taken. */
static bool
insert_row(Opened opened)
{
	const CatalogDefinition *definition = opened.definition;
	const CatalogObject *object = &definition->object;

	return catalog_execute(
			   "INSERT INTO catalog_internal.definitions (id, catalog_id, database_id, table_id,"
			   "  created_at, owner, object_type, catalog_name, database_name, object_name,"
			   "  full_name, name_key, body, shown_body, engine_fields)"
			   " VALUES ($1, $2, $3, $4, now(), $5, $6, $7, $8, $9, $10, $11, $12, $13, $14)"
			   " ON CONFLICT (name_key, object_type) DO NOTHING RETURNING 1",
			   catalog_arg_id(object->id), catalog_arg_id(object->catalog_id),
			   catalog_arg_id(object->database_id),
			   catalog_arg_id(opened.table ? opened.table->object.id : 0),
			   catalog_arg_oid(object->owner),
			   catalog_arg_text(types[definition->type].noun),
			   catalog_arg_text(object->name.catalog),
			   catalog_arg_text(object->name.database),
			   catalog_arg_text(definition->name), catalog_arg_text(object->full_name),
			   catalog_arg_text(opened.table ? index_key(opened.table, definition->name)
											 : catalog_name_key(object->name)),
			   catalog_arg_jsonb(definition->body),
			   catalog_arg_jsonb(catalog_body_shown(definition)),
			   catalog_arg_jsonb(definition->engine_fields)) != NIL;
}

/* Stores the body.  The caller holds the lock and records the event. */
void
catalog_definition_update(const CatalogDefinition *definition)
{
	catalog_execute(
		"UPDATE catalog_internal.definitions SET body = $2, shown_body = $3,"
		"  engine_fields = $4 WHERE id = $1",
		catalog_arg_id(definition->object.id), catalog_arg_jsonb(definition->body),
		catalog_arg_jsonb(catalog_body_shown(definition)),
		catalog_arg_jsonb(definition->engine_fields));
}

/* For when it or its database is renamed. */
void
catalog_definition_write_name(const CatalogObject *object)
{
	catalog_execute(
		"UPDATE catalog_internal.definitions SET catalog_id = $2, catalog_name = $3,"
		"  database_name = $4, full_name = $5, name_key = $6, database_id = $7,"
		"  object_name = $8 WHERE id = $1",
		catalog_arg_id(object->id), catalog_arg_id(object->catalog_id),
		catalog_arg_text(object->name.catalog), catalog_arg_text(object->name.database),
		catalog_arg_text(object->full_name),
		catalog_arg_text(catalog_name_key(object->name)),
		catalog_arg_id(object->database_id), catalog_arg_text(object->name.object));
}

/* With "replace", the changes apply to an empty body.  Returns whether any did. */
static bool
alter(Opened opened, Jsonb *changes, bool replace)
{
	CatalogDefinition *definition = opened.definition;
	CatalogDefinition old = *definition;
	Jsonb *engine_fields = catalog_json_get_jsonb(changes, "engine_fields");
	CatalogChange *change;

	if (replace)
		definition->body = NULL;
	definition->body = catalog_body_merge(definition, opened.table, changes);
	if (replace || engine_fields != NULL)
		definition->engine_fields = engine_fields;
	if (catalog_json_equal(old.body, definition->body) &&
		catalog_json_equal(old.engine_fields, definition->engine_fields))
		return false;

	change = begin_change(opened, types[definition->type].alter,
						  catalog_json_difference(catalog_body_shown(&old),
												  catalog_body_shown(definition)));
	catalog_definition_update(definition);
	end_change(opened, change);
	return true;
}

/* Gives a new definition its identity, and locks its parent. */
static void
place(Opened *opened, CatalogDefinitionName name)
{
	CatalogDefinition *definition = opened->definition =
		palloc0(sizeof(CatalogDefinition));
	CatalogName qualified = subject_name(name);

	definition->type = name.type;
	if (name.type == CATALOG_INDEX)
	{
		definition->name = name.index_name;
		definition->object.id = catalog_next_id();
		return;
	}
	definition->name = qualified.object;
	catalog_object_init(&definition->object, types[name.type].subject_kind,
						&catalog_namespace_open(
							 (CatalogName){qualified.catalog, qualified.database, NULL},
							 types[name.type].create)
							 ->object,
						definition->name);
}

/*
 * Replacing is altering: the owner and the grants stay.  Here and when altering,
 * "engine_fields" may be given among the fields.
 */
bool
catalog_create_definition(CatalogDefinitionName name, Jsonb *fields, bool or_replace,
						  bool if_not_exists)
{
	Opened opened = {0};
	CatalogChange *change;
	bool exists;

	if (or_replace || name.type == CATALOG_INDEX)
		opened = open_definition(name, types[name.type].alter, true);
	if (or_replace && opened.definition != NULL)
		return alter(opened, fields, true);

	exists = opened.definition != NULL;
	place(&opened, name);
	opened.definition->body =
		catalog_body_merge(opened.definition, opened.table, fields);
	opened.definition->engine_fields = catalog_json_get_jsonb(fields, "engine_fields");
	if (name.type != CATALOG_INDEX)
		exists =
			catalog_find(opened.definition->object.kind, opened.definition->object.name,
						 CATALOG_SEE_CURRENT) != NULL;
	if (!exists)
	{
		change = begin_change(opened, types[name.type].create,
							  catalog_body_shown(opened.definition));
		if (insert_row(opened))
		{
			end_change(opened, change);
			return true;
		}
	}

	if (if_not_exists)
		return false;
	if (name.type != CATALOG_INDEX)
		catalog_report_duplicate(&opened.definition->object);
	ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
					errmsg("index \"%s\" of table \"%s\" already exists",
						   name.index_name, opened.table->object.full_name)));
}

/* The parts left out come from the old name.  A connector has no database. */
static CatalogName
new_name_beside(const char *str, CatalogName old)
{
	CatalogName name;

	if (old.database != NULL)
		return catalog_name_parse_beside(str, old);
	name = catalog_name_parse_beside(str, (CatalogName){old.catalog, old.object, NULL});
	return (CatalogName){name.catalog, NULL, name.database};
}

/* Like a table's, it takes the rights to drop and to create.  Returns the full name. */
static char *
rename_definition(CatalogDefinitionName name, const char *new_name)
{
	CatalogName target = new_name_beside(new_name, subject_name(name));
	CatalogNamespace *parent = catalog_namespace_open(
		(CatalogName){target.catalog, target.database, NULL}, types[name.type].create);
	CatalogObject *object =
		&open_definition(name, types[name.type].drop, false).definition->object;
	CatalogObject renamed = *object;

	catalog_object_place(&renamed, &parent->object, target.object);
	if (strcmp(renamed.full_name, object->full_name) != 0)
	{
		CatalogChange *change =
			catalog_change_begin_rename(types[name.type].alter, object, &renamed);

		catalog_claim_name(&renamed, catalog_definition_write_name);
		catalog_change_end(change);
	}
	return renamed.full_name;
}

/* Besides fields, the changes may hold a "new_name", except for an index. */
void
catalog_alter_definition(CatalogDefinitionName name, Jsonb *changes)
{
	char *new_name = catalog_json_get_text(changes, "new_name");

	if (new_name != NULL && name.type != CATALOG_INDEX)
		name.name = rename_definition(name, new_name);
	(void) alter(open_definition(name, types[name.type].alter, false), changes, false);
}

static void
drop(Opened opened)
{
	const CatalogObject *object = &opened.definition->object;
	CatalogChange *change =
		begin_change(opened, types[opened.definition->type].drop, NULL);

	catalog_execute("DELETE FROM catalog_internal.definitions WHERE id = $1",
					catalog_arg_id(object->id));
	if (opened.table == NULL)
		catalog_object_forget(object->id, object->owner);
	end_change(opened, change);
}

/* For one that is open already, and is not an index. */
void
catalog_definition_drop(CatalogDefinition *definition)
{
	drop((Opened){.definition = definition});
}

bool
catalog_drop_definition(CatalogDefinitionName name, bool if_exists)
{
	Opened opened = open_definition(name, types[name.type].drop, if_exists);

	if (opened.definition != NULL)
		drop(opened);
	return opened.definition != NULL;
}
