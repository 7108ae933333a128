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
 * A change that turns out to write nothing is simply not ended.  Listeners run at
 * the end may change anything, so nothing read before it can be trusted after.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "tcop/utility.h"
#include "utils/inval.h"

#include "base/json.h"
#include "model/access.h"
#include "model/event.h"
#include "model/listener.h"
#include "model/view.h"

/* Who history and events say made a change. */
char *
catalog_actor(void)
{
	return GetUserNameFromId(catalog_acting_role(), false);
}

/* For a write that is no action, since it changes no object. */
void
catalog_prepare_to_run(const char *command)
{
	/* The executor would check these, but locks and partitions bypass it. */
	PreventCommandIfReadOnly(command);
	PreventCommandIfParallelMode(command);
	catalog_forbid_write_in_listener();

	/* Even a long transaction must hear of revokes and of new listeners. */
	AcceptInvalidationMessages();
}

void
catalog_prepare_to_write(CatalogAction action)
{
	catalog_prepare_to_run(catalog_actions[action].event_type);
}

static CatalogChange *
begin(CatalogChange template)
{
	CatalogChange *change = palloc(sizeof(CatalogChange));

	*change = template;
	catalog_prepare_to_write(change->action);
	catalog_require(change->object, catalog_actions[change->action].privilege);
	catalog_listeners_call(change, true);
	return change;
}

CatalogChange *
catalog_change_begin(CatalogAction action, const CatalogObject *object, Jsonb *payload)
{
	return begin(
		(CatalogChange){.action = action, .object = object, .payload = payload});
}

/* The event is filed under the old name.  Listeners at both places hear of it. */
CatalogChange *
catalog_change_begin_rename(CatalogAction action, const CatalogObject *object,
							const CatalogObject *renamed)
{
	CatalogJson *json = catalog_json_start();

	catalog_json_put_text(json, "old_name", object->full_name);
	catalog_json_put_text(json, "new_name", renamed->full_name);
	return begin((CatalogChange){.action = action,
								 .object = object,
								 .renamed = renamed,
								 .payload = catalog_json_finish(json)});
}

/*
 * The event is written last, while every lock that the change took is held.  A
 * change that had to wait for this one therefore draws a later write_order.
 */
static void
record(CatalogChange *change)
{
	if (catalog_actions[change->action].changes_data)
		catalog_note_data_change((const CatalogTable *) change->object);
	catalog_event_insert(change);
}

void
catalog_change_end(CatalogChange *change)
{
	record(change);
	catalog_listeners_call(change, false);
}

/* For changes written together, whose events precede whatever a listener does. */
void
catalog_changes_end(List *changes)
{
	ListCell *cell;

	foreach(cell, changes)
		record(lfirst(cell));
	foreach(cell, changes)
		catalog_listeners_call(lfirst(cell), false);
}
