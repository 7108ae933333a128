/*
 * columns.c
 *		Matching a foreign table with its lake table, and making its rows.
 *
 * Nothing ties the two together but names.  The lake table can be dropped, or
 * given other keys, at any time, so every statement matches them afresh.
 */
#include "postgres.h"

#include "catalog/namespace.h"
#include "catalog/pg_type.h"
#include "foreign/foreign.h"
#include "miscadmin.h"
#include "utils/guc.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "api/fdw/fdw.h"
#include "base/error.h"
#include "base/text.h"
#include "types/key_datum.h"

const char *const catalog_attribute_names[] = {
	[CATALOG_ATTRIBUTE_PARTITION] = "_partition",
	[CATALOG_ATTRIBUTE_LOCATION] = "_location",
	[CATALOG_ATTRIBUTE_PROPERTIES] = "_properties",
	[CATALOG_ATTRIBUTE_CREATED_AT] = "_created_at",
	[CATALOG_ATTRIBUTE_ROW_COUNT] = "_row_count",
	[CATALOG_ATTRIBUTE_TOTAL_BYTES] = "_total_bytes",
};

/* -1 if there is none of this name. */
int
catalog_fdw_find_attribute(const char *name)
{
	for (int i = 0; i < CATALOG_ATTRIBUTES; i++)
	{
		if (strcmp(name, catalog_attribute_names[i]) == 0)
			return i;
	}
	return -1;
}

Oid
catalog_fdw_attribute_type(CatalogAttribute attribute)
{
	static const Oid types[] = {
		[CATALOG_ATTRIBUTE_LOCATION] = TEXTOID,
		[CATALOG_ATTRIBUTE_PROPERTIES] = JSONBOID,
		[CATALOG_ATTRIBUTE_CREATED_AT] = TIMESTAMPTZOID,
		[CATALOG_ATTRIBUTE_ROW_COUNT] = INT8OID,
		[CATALOG_ATTRIBUTE_TOTAL_BYTES] = INT8OID,
	};

	if (attribute != CATALOG_ATTRIBUTE_PARTITION)
		return types[attribute];
	return GetSysCacheOid2(TYPENAMENSP, Anum_pg_type_oid,
						   CStringGetDatum("partition_spec"),
						   ObjectIdGetDatum(get_namespace_oid("catalog", false)));
}

/*
 * Until catalog_restore_caller(), the model sees this role as its caller.  None
 * of the query's own expressions may be evaluated in between.
 */
CatalogCaller
catalog_fdw_act_as(Oid role)
{
	CatalogCaller caller;

	GetUserIdAndSecContext(&caller.user, &caller.security);
	SetUserIdAndSecContext(role, caller.security | SECURITY_LOCAL_USERID_CHANGE);
	caller.nest_level = NewGUCNestLevel();
	return caller;
}

pg_noreturn static void
report_mismatch(const CatalogForeignTable *foreign, Relation relation,
				const char *detail)
{
	ereport(
		ERROR,
		(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
		 errmsg("foreign table \"%s\" does not match lake table \"%s\"",
				RelationGetRelationName(relation), foreign->table->object.full_name),
		 errdetail_internal("%s", detail),
		 errhint("Alter the foreign table, or drop it and import it again.")));
}

static int
find_key(const CatalogKeySchema *schema, const char *name)
{
	for (int i = 0; i < schema->count; i++)
	{
		if (catalog_same_name(schema->names[i], name))
			return i;
	}
	return -1;
}

/* A column shows what its option names, or else what it is itself named after. */
static void
match_column(CatalogForeignTable *foreign, Relation relation, Form_pg_attribute column)
{
	List *options = GetForeignColumnOptions(RelationGetRelid(relation), column->attnum);
	char *key_name = catalog_fdw_option(options, CATALOG_OPTION_KEY);
	char *attribute_name = catalog_fdw_option(options, CATALOG_OPTION_ATTRIBUTE);
	char *name = NameStr(column->attname);
	int attribute =
		key_name ? -1
				 : catalog_fdw_find_attribute(attribute_name ? attribute_name : name);
	AttrNumber *place;
	int32 typmod = -1;
	Oid type;

	if (attribute >= 0)
	{
		place = &foreign->attributes[attribute];
		type = catalog_fdw_attribute_type(attribute);
	}
	else
	{
		int key = find_key(foreign->schema, key_name ? key_name : name);

		if (key < 0)
			report_mismatch(foreign, relation,
							psprintf("There is no partition key \"%s\".",
									 key_name ? key_name : name));
		place = &foreign->keys[key];
		type = catalog_key_datum_type(foreign->schema->types[key], &typmod);
	}

	if (column->atttypid != type ||
		(column->atttypmod != typmod && column->atttypmod >= 0))
		report_mismatch(
			foreign, relation,
			psprintf("Column \"%s\" is of type %s, but should be of type %s.", name,
					 format_type_with_typemod(column->atttypid, column->atttypmod),
					 format_type_with_typemod(type, typmod)));
	if (*place != InvalidAttrNumber)
		report_mismatch(foreign, relation,
						psprintf("Columns \"%s\" and \"%s\" show the same thing.",
								 NameStr(catalog_fdw_column(foreign, *place)->attname),
								 name));
	*place = column->attnum;
}

/* Finds the lake table and, for any command but SELECT, opens it for writing. */
static CatalogTable *
open_lake_table(Relation relation, Oid role, CmdType command)
{
	static const CatalogAction actions[] = {
		[CMD_INSERT] = CATALOG_ADD_PARTITIONS,
		[CMD_UPDATE] = CATALOG_ALTER_PARTITION,
		[CMD_DELETE] = CATALOG_DROP_PARTITIONS,
	};
	CatalogName name =
		catalog_fdw_table_name(GetForeignTable(RelationGetRelid(relation))->options);
	CatalogCaller caller = catalog_fdw_act_as(role);
	CatalogSubject subject;
	CatalogTable *table;

	catalog_subject_begin(&subject, "foreign table", RelationGetRelationName(relation));
	table = command == CMD_SELECT ? catalog_table_get(name)
								  : catalog_table_open(name, actions[command], false);
	(void) catalog_table_key_schema(table);
	catalog_subject_end(&subject);
	catalog_restore_caller(caller);
	return table;
}

/* The role is the one that PostgreSQL checks, or invalid for the current user. */
CatalogForeignTable *
catalog_fdw_open(Relation relation, Oid role, CmdType command)
{
	CatalogForeignTable *foreign = palloc0(sizeof(CatalogForeignTable));

	foreign->role = OidIsValid(role) ? role : GetUserId();
	foreign->table = open_lake_table(relation, foreign->role, command);
	foreign->schema = catalog_table_key_schema(foreign->table);
	foreign->desc = CreateTupleDescCopy(RelationGetDescr(relation));
	foreign->no_properties = catalog_json_empty();

	for (int i = 0; i < foreign->desc->natts; i++)
	{
		if (!TupleDescAttr(foreign->desc, i)->attisdropped)
			match_column(foreign, relation, TupleDescAttr(foreign->desc, i));
	}
	for (int i = 0; i < foreign->schema->count; i++)
	{
		if (foreign->keys[i] == InvalidAttrNumber)
			report_mismatch(foreign, relation,
							psprintf("Partition key \"%s\" has no column.",
									 foreign->schema->names[i]));
	}
	return foreign;
}

/* The position of the key that a column shows, or -1. */
int
catalog_fdw_key_of_column(const CatalogForeignTable *foreign, AttrNumber column)
{
	for (int i = 0; i < foreign->schema->count; i++)
	{
		if (foreign->keys[i] == column)
			return i;
	}
	return -1;
}

static CatalogArg
attribute_value(const CatalogForeignTable *foreign, CatalogPartition *partition,
				CatalogAttribute attribute)
{
	Jsonb *properties;

	switch (attribute)
	{
		case CATALOG_ATTRIBUTE_PARTITION:
			/* A partition_spec is stored as the text of its canonical name. */
			return catalog_arg_text(catalog_partition_name(foreign->table, partition));
		case CATALOG_ATTRIBUTE_LOCATION:
			return catalog_arg_text(
				catalog_partition_location(foreign->table, partition));
		case CATALOG_ATTRIBUTE_PROPERTIES:
			properties = catalog_partition_properties(partition);
			return catalog_arg_jsonb(properties ? properties : foreign->no_properties);
		case CATALOG_ATTRIBUTE_CREATED_AT:
			return catalog_arg_time(partition->created_at);
		case CATALOG_ATTRIBUTE_ROW_COUNT:
			return catalog_arg_count(partition->counters[CATALOG_ROW_COUNT]);
		case CATALOG_ATTRIBUTE_TOTAL_BYTES:
			return catalog_arg_count(partition->counters[CATALOG_TOTAL_BYTES]);
		default:
			elog(ERROR, "unrecognized partition attribute: %d", (int) attribute);
	}
}

/* Computes the wanted columns, by default all, and leaves the others NULL. */
void
catalog_fdw_form_row(const CatalogForeignTable *foreign, CatalogPartition *partition,
					 const bool *wanted, Datum *values, bool *nulls)
{
	CatalogKey fields[CATALOG_MAX_PARTITION_KEYS];

	memset(nulls, true, foreign->desc->natts * sizeof(bool));
	catalog_key_split(foreign->schema, partition->key, fields);
	for (int i = 0; i < foreign->schema->count; i++)
	{
		Form_pg_attribute column = catalog_fdw_column(foreign, foreign->keys[i]);
		int index = column->attnum - 1;
		NullableDatum datum;

		if (wanted != NULL && !wanted[index])
			continue;
		datum = catalog_field_to_datum(foreign->schema->codecs[i], fields[i],
									   column->atttypid, column->atttypmod);
		values[index] = datum.value;
		nulls[index] = datum.isnull;
	}

	for (int i = 0; i < CATALOG_ATTRIBUTES; i++)
	{
		int index = foreign->attributes[i] - 1;
		CatalogArg datum;

		if (index < 0 || (wanted != NULL && !wanted[index]))
			continue;
		datum = attribute_value(foreign, partition, i);
		values[index] = datum.value;
		nulls[index] = datum.isnull;
	}
}

/* The same into a slot.  Its ctid is the stored row's, by which modify.c finds that. */
void
catalog_fdw_store_row(const CatalogForeignTable *foreign, CatalogPartition *partition,
					  const bool *wanted, TupleTableSlot *slot)
{
	ExecClearTuple(slot);
	catalog_fdw_form_row(foreign, partition, wanted, slot->tts_values,
						 slot->tts_isnull);
	ExecStoreVirtualTuple(slot);
	slot->tts_tid = partition->row;
}
