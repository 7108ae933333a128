/*
 * change.c
 *		The one place that authorises a write and records its event.
 *
 * Every write in the model has the same shape:
 *
 *		object = catalog_open(kind, name, action, ...);
 *		... check the request against the object, now that it is locked ...
 *		change = catalog_change_begin(action, object, payload);
 *		... write ...
 *		catalog_change_end(change);
 *
 * A change that turns out to write nothing is simply not ended.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "tcop/utility.h"

#include "base/json.h"
#include "model/access.h"
#include "model/change.h"

const CatalogActionInfo catalog_actions[] = {
	[CATALOG_CREATE_CATALOG] = {"create_catalog", CATALOG_ADMINISTER,
								CATALOG_LOCK_SHARE},
	[CATALOG_ALTER_CATALOG] = {"alter_catalog", CATALOG_ALTER, CATALOG_LOCK_ROW},
	[CATALOG_DROP_CATALOG] = {"drop_catalog", CATALOG_DROP, CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_CREATE_DATABASE] = {"create_database", CATALOG_CREATE, CATALOG_LOCK_SHARE},
	[CATALOG_ALTER_DATABASE] = {"alter_database", CATALOG_ALTER, CATALOG_LOCK_ROW},
	[CATALOG_RENAME_DATABASE] = {"rename_database", CATALOG_DROP,
								 CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_DROP_DATABASE] = {"drop_database", CATALOG_DROP, CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_CREATE_TABLE] = {"create_table", CATALOG_CREATE, CATALOG_LOCK_SHARE},
	[CATALOG_ALTER_TABLE] = {"alter_table", CATALOG_ALTER, CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_RENAME_TABLE] = {"rename_table", CATALOG_DROP, CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_DROP_TABLE] = {"drop_table", CATALOG_DROP, CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_UNDROP_TABLE] = {"undrop_table", CATALOG_DROP, CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_COMMIT_TABLE] = {"commit_table", CATALOG_UPDATE, CATALOG_LOCK_ROW},
	[CATALOG_ADD_PARTITIONS] = {"add_partitions", CATALOG_UPDATE, CATALOG_LOCK_SHARE},
	[CATALOG_ALTER_PARTITION] = {"alter_partition", CATALOG_UPDATE, CATALOG_LOCK_SHARE},
	[CATALOG_RENAME_PARTITION] = {"rename_partition", CATALOG_UPDATE,
								  CATALOG_LOCK_SHARE},
	[CATALOG_DROP_PARTITIONS] = {"drop_partitions", CATALOG_UPDATE, CATALOG_LOCK_SHARE},
	[CATALOG_UNDROP_PARTITIONS] = {"undrop_partitions", CATALOG_DROP,
								   CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_REPLACE_PARTITIONS] = {"replace_partitions", CATALOG_UPDATE,
									CATALOG_LOCK_EXCLUSIVE},
	[CATALOG_RELOCATE] = {"relocate", CATALOG_ADMINISTER, CATALOG_LOCK_EXCLUSIVE},
};

/* Who history and events say made a change. */
char *
catalog_actor(void)
{
	return GetUserNameFromId(catalog_acting_role(), false);
}

/* The executor would check this, but locks and partitions bypass it. */
void
catalog_prepare_to_write(CatalogAction action)
{
	PreventCommandIfReadOnly(catalog_actions[action].event_type);
	PreventCommandIfParallelMode(catalog_actions[action].event_type);
}

CatalogChange *
catalog_change_begin(CatalogAction action, const CatalogObject *object, Jsonb *payload)
{
	CatalogChange *change = palloc(sizeof(CatalogChange));

	catalog_prepare_to_write(action);
	catalog_require(object, catalog_actions[action].privilege);

	change->action = action;
	change->object = object;
	change->payload = payload;
	return change;
}

/*
 * The event is written last, while every lock that the change took is held.  A
 * change that had to wait for this one therefore draws a later write_order.
 */
void
catalog_change_end(CatalogChange *change)
{
	const CatalogObject *object = change->object;

	catalog_execute(
		"INSERT INTO catalog_internal.events (event_id, write_order, transaction_id,"
		"  event_time, catalog_id, database_id, object_id, event_type, catalog_name,"
		"  database_name, table_name, actor, payload)"
		" VALUES (0, nextval('catalog_internal.event_order'), $1, clock_timestamp(),"
		"  $2, $3, $4, $5, $6, $7, $8, $9, $10)",
		catalog_arg_int8((int64) U64FromFullTransactionId(GetTopFullTransactionId())),
		catalog_arg_id(object->catalog_id), catalog_arg_id(object->database_id),
		catalog_arg_id(object->id),
		catalog_arg_text(catalog_actions[change->action].event_type),
		catalog_arg_text(object->name.catalog), catalog_arg_text(object->name.database),
		catalog_arg_text(object->kind == CATALOG_KIND_TABLE ? object->name.object
															: NULL),
		catalog_arg_text(catalog_actor()), catalog_arg_jsonb(change->payload));
}

/* The event of a rename is filed under the old name, and carries both. */
Jsonb *
catalog_rename_payload(const CatalogObject *before, const CatalogObject *after)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "old_name", before->full_name);
	catalog_json_put_text(json, "new_name", after->full_name);
	return catalog_json_finish(json);
}
