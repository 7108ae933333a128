/*
 * event_message.c
 *		Our events as Hive's notifications, in its JSON message format.
 *
 * Each of ours is one of Hive's, so that ids are the same in both.  A change to a
 * table that Hive has no message for is an ALTER_TABLE, on which a reader loads
 * the table again.  Any other keeps its own type, which readers pass over.
 *
 * Hive's messages hold whole objects, but our events only what changed.  So an
 * object is given as it is now, under the name and location that the event has.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/formatting.h"

#include "api/hms/convert.h"
#include "api/hms/definitions.h"
#include "api/hms/event_message.h"
#include "base/text.h"
#include "formats/thrift_json.h"
#include "types/location.h"
#include "types/partition_name.h"

/*
 * A partition takes most of a kilobyte in a message, and clients refuse a reply of
 * 100 MB.  An event that could not be read would stop its readers for good.
 */
#define MAX_PARTITIONS_PER_MESSAGE 10000

typedef struct Message
{
	const HmsEvent *event;
	Jsonb *payload;
	CatalogJson *json;
	ThriftWriter scratch;
} Message;

static void
put_object(Message *message, const char *key, const ThriftType *type, const void *value)
{
	ThriftWriter *out = &message->scratch;

	out->length = 0;
	catalog_thrift_write_value(out, type, value);
	catalog_json_put_text(message->json, key,
						  catalog_thrift_to_json((Bytes){out->data, out->length}));
}

/* NULL if it is gone, or is no longer the caller's to see. */
static void *
find_subject(const Message *message, CatalogKind kind)
{
	return catalog_get_id(kind, message->event->object_id);
}

/* "side" is "before" or "after" for a change, and otherwise NULL. */
static char *
location_then(Jsonb *payload, const char *side, char *otherwise)
{
	char *location = catalog_json_get_text(
		side ? catalog_json_get_jsonb(payload, side) : payload, "location");

	return location ? location : otherwise;
}

/* The name after the event, which differs only for a rename. */
static CatalogName
name_after(const Message *message, CatalogDepth depth)
{
	char *new_name = catalog_json_get_text(message->payload, "new_name");

	return new_name ? catalog_name_parse(catalog_fold(new_name), depth)
					: message->event->name;
}

static void
put_database(Message *message, const char *key, const char *side, CatalogName name)
{
	CatalogNamespace *found = find_subject(message, CATALOG_KIND_DATABASE);
	HiveDatabase database = found ? *catalog_hms_database(found) : (HiveDatabase){0};

	database.catalog = name.catalog;
	database.name = name.database;
	database.location = location_then(message->payload, side, database.location);
	put_object(message, key, &catalog_hive_database, &database);
}

static void
of_database(Message *message)
{
	put_database(message, "dbJson", NULL, message->event->name);
}

static void
of_database_change(Message *message)
{
	put_database(message, "dbObjBeforeJson", "before", message->event->name);
	put_database(message, "dbObjAfterJson", "after",
				 name_after(message, CATALOG_DEPTH_DATABASE));
}

static HiveTable *
table_now(Message *message)
{
	CatalogTable *found = find_subject(message, CATALOG_KIND_TABLE);
	HiveTable *table = found ? catalog_hms_table(found) : palloc0(sizeof(HiveTable));

	if (found == NULL)
		table->storage = catalog_hms_storage_of(NIL, NULL, catalog_json_empty());
	catalog_json_put_text(message->json, "table", message->event->name.object);
	catalog_json_put_text(message->json, "tableType", table->type);
	return table;
}

static void
put_table(Message *message, const char *key, HiveTable table, CatalogName name,
		  char *location)
{
	HiveStorage storage = *table.storage;

	table.catalog = name.catalog;
	table.database = name.database;
	table.name = name.object;
	table.storage = &storage;
	if (location != NULL)
		storage.location = location;
	put_object(message, key, &catalog_hive_table, &table);
}

static void
of_table(Message *message)
{
	put_table(message, "tableObjJson", *table_now(message), message->event->name,
			  location_then(message->payload, NULL, NULL));
}

static void
of_table_change(Message *message)
{
	HiveTable *table = table_now(message);

	catalog_json_put_text(message->json, "isTruncateOp", "false");
	put_table(message, "tableObjBeforeJson", *table, message->event->name,
			  location_then(message->payload, "before", NULL));
	put_table(message, "tableObjAfterJson", *table,
			  name_after(message, CATALOG_DEPTH_OBJECT),
			  location_then(message->payload, "after", NULL));
}

/* Puts the table, and returns the storage that its partitions are shown with. */
static HiveStorage
begin_partitions(Message *message)
{
	HiveTable *table = table_now(message);
	char *location = catalog_json_get_text(message->payload, "table_location");
	HiveStorage storage = *table->storage;

	put_table(message, "tableObjJson", *table, message->event->name, location);
	if (location != NULL)
		storage.location = location;

	/* They would be repeated for each partition. */
	storage.columns = (ThriftList){0};
	return storage;
}

static void
put_key_values(Message *message, const char *key, const char *name)
{
	CatalogPartitionName parts = catalog_hms_split_partition_name(name);

	catalog_json_begin_object(message->json, key);
	for (int i = 0; i < parts.count; i++)
		catalog_json_put_text(message->json, parts.keys[i], parts.values[i]);
	catalog_json_end_object(message->json);
}

static void
put_partition(Message *message, const char *key, const char *name, HiveStorage storage,
			  char *location)
{
	CatalogPartitionName parts = catalog_hms_split_partition_name(name);
	HivePartition partition = {.values = {parts.values, parts.count},
							   .catalog = message->event->name.catalog,
							   .database = message->event->name.database,
							   .table = message->event->name.object,
							   .storage = &storage};

	if (location != NULL)
		storage.location = location;
	else if (storage.location != NULL)
		storage.location = catalog_location_join(storage.location, name);
	put_object(message, key, &catalog_hive_partition, &partition);
}

static List *
put_partition_names(Message *message)
{
	List *names = catalog_json_get_strings(message->payload, "partitions");
	ListCell *cell;

	catalog_json_begin_array(message->json, "partitions");
	foreach(cell, names)
	{
		CHECK_FOR_INTERRUPTS();
		put_key_values(message, NULL, lfirst(cell));
	}
	catalog_json_end_array(message->json);
	return names;
}

static void
of_added_partitions(Message *message)
{
	HiveStorage storage = begin_partitions(message);
	List *names = put_partition_names(message);
	Jsonb *own = catalog_json_get_jsonb(message->payload, "locations");
	List *locations = own ? catalog_json_members(&own->root) : NIL;

	catalog_json_begin_array(message->json, "partitionListJson");
	for (int i = 0; i < list_length(names); i++)
	{
		CatalogJsonMember *location = own ? list_nth(locations, i) : NULL;

		CHECK_FOR_INTERRUPTS();
		put_partition(message, NULL, list_nth(names, i), storage,
					  location ? catalog_json_scalar_text(&location->value) : NULL);
	}
	catalog_json_end_array(message->json);
}

static void
of_dropped_partitions(Message *message)
{
	(void) begin_partitions(message);
	(void) put_partition_names(message);
}

static void
of_partition_change(Message *message)
{
	Jsonb *payload = message->payload;
	HiveStorage storage = begin_partitions(message);
	char *name = catalog_json_get_text(payload, "partition");
	char *new_name = catalog_json_get_text(payload, "new_partition");
	char *location = location_then(payload, NULL, NULL);

	catalog_json_put_text(message->json, "isTruncateOp", "false");
	put_key_values(message, "keyValues", name);

	/* Unless it changed, the event does not say where the partition was. */
	storage.location = NULL;
	put_partition(message, "partitionObjBeforeJson", name, storage,
				  location_then(payload, "before", location));
	put_partition(message, "partitionObjAfterJson", new_name ? new_name : name, storage,
				  location_then(payload, "after", location));
}

static void
of_insert(Message *message)
{
	HiveStorage storage = begin_partitions(message);
	char *partition = catalog_json_get_text(message->payload, "partition");

	catalog_json_put_text(message->json, "replace",
						  catalog_json_get_text(message->payload, "replace"));
	catalog_json_put(message->json, "files",
					 catalog_json_get(message->payload, "files"));
	put_key_values(message, "partKeyVals", partition);
	if (partition != NULL)
		put_partition(message, "ptnObjJson", partition, storage,
					  location_then(message->payload, NULL, NULL));
}

/* This event does hold the definition. */
static void
of_new_function(Message *message)
{
	CatalogDefinition definition = {.object.name = message->event->name,
									.name =
										catalog_json_get_text(message->payload, "name"),
									.body = message->payload,
									.created_at = message->event->time};
	HiveFunction function = catalog_hms_function(&definition);

	put_object(message, "functionObjJson", &catalog_hive_function, &function);
}

static void
of_dropped_function(Message *message)
{
	catalog_json_put_text(
		message->json, "functionName",
		catalog_fold(catalog_json_get_text(message->payload, "name")));
}

static void
of_anything_else(Message *message)
{
	catalog_json_put_text(message->json, "table", message->event->name.object);
	catalog_json_put_jsonb(message->json, "payload", message->payload);
}

typedef struct Translation
{
	CatalogAction action;
	const char *type;
	void (*put)(Message *message);
	bool (*applies)(Jsonb *payload); /* if not, the next row does */
} Translation;

static bool
is_of_one(Jsonb *payload)
{
	return catalog_json_get(payload, "partition") != NULL;
}

static bool
is_of_too_many(Jsonb *payload)
{
	JsonbValue *names = catalog_json_get(payload, "partitions");

	return names != NULL && names->type == jbvBinary &&
		   JsonContainerSize(names->val.binary.data) > MAX_PARTITIONS_PER_MESSAGE;
}

#define ALTER_TABLE "ALTER_TABLE", of_table_change

static const Translation translations[] = {
	{CATALOG_CREATE_DATABASE, "CREATE_DATABASE", of_database},
	{CATALOG_DROP_DATABASE, "DROP_DATABASE", of_database},
	{CATALOG_ALTER_DATABASE, "ALTER_DATABASE", of_database_change},
	{CATALOG_RENAME_DATABASE, "ALTER_DATABASE", of_database_change},
	{CATALOG_CREATE_TABLE, "CREATE_TABLE", of_table},
	{CATALOG_UNDROP_TABLE, "CREATE_TABLE", of_table},
	{CATALOG_DROP_TABLE, "DROP_TABLE", of_table},
	{CATALOG_ALTER_TABLE, ALTER_TABLE},
	{CATALOG_RENAME_TABLE, ALTER_TABLE},
	{CATALOG_MOVE_TABLE, ALTER_TABLE},
	{CATALOG_COMMIT_TABLE, ALTER_TABLE},
	{CATALOG_ADD_CONSTRAINT, ALTER_TABLE},
	{CATALOG_ALTER_CONSTRAINT, ALTER_TABLE},
	{CATALOG_DROP_CONSTRAINT, ALTER_TABLE},
	{CATALOG_REPLACE_PARTITIONS, ALTER_TABLE},
	{CATALOG_ADD_PARTITIONS, ALTER_TABLE, is_of_too_many},
	{CATALOG_ADD_PARTITIONS, "ADD_PARTITION", of_added_partitions},
	{CATALOG_UNDROP_PARTITIONS, ALTER_TABLE, is_of_too_many},
	{CATALOG_UNDROP_PARTITIONS, "ADD_PARTITION", of_added_partitions},
	{CATALOG_DROP_PARTITIONS, ALTER_TABLE, is_of_too_many},
	{CATALOG_DROP_PARTITIONS, "DROP_PARTITION", of_dropped_partitions},
	{CATALOG_ALTER_PARTITION, "ALTER_PARTITION", of_partition_change, is_of_one},
	{CATALOG_ALTER_PARTITION, ALTER_TABLE},
	{CATALOG_RENAME_PARTITION, "ALTER_PARTITION", of_partition_change, is_of_one},
	{CATALOG_RENAME_PARTITION, ALTER_TABLE},
	{CATALOG_SET_STATISTICS, "ALTER_PARTITION", of_partition_change, is_of_one},
	{CATALOG_SET_STATISTICS, ALTER_TABLE},
	{CATALOG_INSERT_DATA, "INSERT", of_insert},
	{CATALOG_CREATE_FUNCTION, "CREATE_FUNCTION", of_new_function},
	{CATALOG_DROP_FUNCTION, "DROP_FUNCTION", of_dropped_function},
};

/* NULL if Hive has nothing like it. */
static const Translation *
translation_of(const HmsEvent *event)
{
	static const Translation relocation = {CATALOG_RELOCATE, ALTER_TABLE};

	if (event->name.object != NULL &&
		strcmp(event->type, catalog_actions[relocation.action].event_type) == 0)
		return &relocation;
	for (size_t i = 0; i < lengthof(translations); i++)
	{
		const Translation *row = &translations[i];

		if (strcmp(event->type, catalog_actions[row->action].event_type) == 0 &&
			(row->applies == NULL || row->applies(event->payload)))
			return row;
	}
	return NULL;
}

/* Hive has types of its own for catalogs and indexes, whose messages these are not. */
char *
catalog_hms_event_type(const HmsEvent *event)
{
	const Translation *translation = translation_of(event);

	return translation
			   ? pstrdup(translation->type)
			   : psprintf("CATALOG_%s", asc_toupper(event->type, strlen(event->type)));
}

char *
catalog_hms_event_message(const HmsEvent *event)
{
	const Translation *translation = translation_of(event);
	Message message = {event, event->payload, catalog_json_start(),
					   catalog_hms_writer()};
	Jsonb *result;

	/* The whole message is converted when it is sent. */
	message.scratch.to_utf8 = NULL;
	catalog_json_put_text(message.json, "server", "");
	catalog_json_put_text(message.json, "servicePrincipal", "");
	catalog_json_put_text(message.json, "db", event->name.database);
	catalog_json_put_int(message.json, "timestamp", catalog_hms_time(event->time));
	(translation ? translation->put : of_anything_else)(&message);
	result = catalog_json_finish(message.json);
	return JsonbToCString(NULL, &result->root, (int) VARSIZE(result));
}
