/*
 * events.c
 *		The methods for notification events.
 *
 * Hive's client takes a gap in the ids for events that were trimmed.  So one that
 * is not the caller's to see is sent as a blank, which tells nothing but its id.
 */
#include "postgres.h"

#include "access/xact.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "api/hms/event_message.h"
#include "api/hms/fields.h"
#include "api/hms/partition.h"
#include "base/text.h"
#include "model/event.h"

#define HIDDEN_EVENT "hidden"

typedef struct Insert
{
	bool replace;
	ThriftList files;  /* of text */
	ThriftList values; /* of text */
} Insert;

typedef struct Arguments
{
	int64_t after;
	ThriftOptional through;
	int64_t limit;
	int32_t max_events;
	ThriftList skipped_types; /* of text */
	ThriftList tables;		  /* of text */
	CatalogName name;
	bool successful;
	ThriftList values; /* of text */
	Insert *insert;
	ThriftList inserts;
} Arguments;

typedef struct Notification
{
	int64_t id;
	int32_t time;
	char *type;
	CatalogName name;
	char *message;
	char *format;
} Notification;

/* One pass over the log. */
typedef struct Reading
{
	HmsCall *call; /* NULL just to count */
	const Arguments *args;
	List *skipped_types;
	List *tables;
	int64 position; /* the last id that has been dealt with */
	int64 through;
	int64 limit;
	int64 taken;
	int64 visited;
} Reading;

static bool
matches(const char *wanted, const char *name)
{
	return wanted == NULL || *wanted == '\0' ||
		   (name && catalog_same_name(wanted, name));
}

static bool
wants_more(const Reading *reading)
{
	return reading->taken < reading->limit && reading->position < reading->through;
}

static void
offer(Reading *reading, const HmsEvent *event)
{
	CatalogName wanted = reading->args->name;
	char *type = catalog_hms_event_type(event);

	reading->position = event->id;
	if (!matches(wanted.catalog, event->name.catalog) ||
		!matches(wanted.database, event->name.database) ||
		catalog_find_name(reading->skipped_types, type) != NULL ||
		(reading->tables != NIL &&
		 !(event->name.object &&
		   catalog_find_name(reading->tables, event->name.object))))
		return;
	reading->taken++;
	if (reading->call != NULL)
		catalog_hms_reply_item(
			reading->call,
			&(Notification){event->id, catalog_hms_time(event->time), type, event->name,
							catalog_hms_event_message(event), "json-0.2"});
}

static void
offer_blanks(Reading *reading, int64 through)
{
	MemoryContext scratch;
	MemoryContext previous;

	if (reading->position >= through)
		return;
	scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog blank event",
									ALLOCSET_DEFAULT_SIZES);
	previous = MemoryContextSwitchTo(scratch);
	while (wants_more(reading) && reading->position < through)
	{
		CHECK_FOR_INTERRUPTS();
		offer(reading, &(HmsEvent){.id = reading->position + 1,
								   .time = time_t_to_timestamptz(0),
								   .type = HIDDEN_EVENT});
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

static char *
next_name(CatalogRow *row)
{
	char *name = catalog_next_text(row);

	return name ? catalog_fold(name) : NULL;
}

static void
visit(CatalogRow *row, int64 object_id, void *arg)
{
	Reading *reading = arg;
	HmsEvent event = {catalog_next_int8(row), object_id};

	(void) catalog_next_datum(row); /* the transaction */
	event.time = catalog_next_int8(row);
	event.type = catalog_next_text(row);
	event.name.catalog = next_name(row);
	event.name.database = next_name(row);
	event.name.object = next_name(row);
	(void) catalog_next_datum(row); /* the actor */
	event.payload = catalog_next_varlena(row);

	reading->visited++;
	offer_blanks(reading, event.id - 1);
	if (wants_more(reading))
		offer(reading, &event);
}

static int64
current_id(void)
{
	if (!XactReadOnly)
		(void) catalog_publish_events();
	return catalog_last_event_id();
}

/* Returns how many events it took.  Without a positive limit, it takes all. */
static int64
read_log(HmsCall *call, const Arguments *args, int64 limit)
{
	Reading reading = {.call = call,
					   .args = args,
					   .skipped_types = catalog_hms_texts(args->skipped_types),
					   .tables = catalog_hms_texts(args->tables),
					   .position = Max(args->after, 0),
					   .through = current_id(),
					   .limit = limit > 0 ? limit : PG_INT64_MAX};
	int64 asked;

	reading.through =
		Min(reading.through, thrift_value_or(args->through, PG_INT64_MAX));
	do
	{
		asked = Max(
			Min(reading.limit - reading.taken, reading.through - reading.position), 0);
		reading.visited = 0;
		catalog_read_events(reading.position, asked, visit, &reading);
	} while (reading.visited == asked && wants_more(&reading));
	offer_blanks(&reading, reading.through);
	return reading.taken;
}

static void
get_next_notification(HmsCall *call, void *arguments)
{
	(void) read_log(call, arguments, ((Arguments *) arguments)->max_events);
}

static void
get_count(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	args->name = catalog_hms_split_name(args->name);
	catalog_hms_reply(call, &(int64){read_log(NULL, args, args->limit)});
}

static void
get_current_id(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(int64){current_id()});
}

/* An engine tells of files that it wrote, which it need not otherwise do. */
static void
fire_listener_event(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	Insert *inserts = args->insert ? args->insert : args->inserts.items;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_INSERT_DATA);

	for (int i = 0; args->successful && i < (args->insert ? 1 : args->inserts.count);
		 i++)
	{
		ThriftList values =
			inserts[i].values.count > 0 ? inserts[i].values : args->values;

		catalog_note_insert(
			table,
			values.count > 0 ? catalog_hms_partition_sought(table, values) : NULL,
			catalog_hms_texts(inserts[i].files), inserts[i].replace);
	}
}

/* clang-format off */
static const ThriftType notification_type = THRIFT_STRUCT_TYPE(
	Notification,
	THRIFT_REQUIRED(Notification, 1, id, &catalog_thrift_i64),
	THRIFT_REQUIRED(Notification, 2, time, &catalog_thrift_i32),
	THRIFT_REQUIRED(Notification, 3, type, &catalog_thrift_text),
	THRIFT_OPTIONAL(Notification, 4, name.database, &catalog_thrift_text),
	THRIFT_OPTIONAL(Notification, 5, name.object, &catalog_thrift_text),
	THRIFT_REQUIRED(Notification, 6, message, &catalog_thrift_text),
	THRIFT_OPTIONAL(Notification, 7, format, &catalog_thrift_text),
	THRIFT_OPTIONAL(Notification, 8, name.catalog, &catalog_thrift_text));

static const ThriftType insert_type = THRIFT_STRUCT_TYPE(
	Insert,
	THRIFT_OPTIONAL(Insert, 1, replace, &catalog_thrift_bool),
	THRIFT_OPTIONAL(Insert, 2, files, &catalog_thrift_texts),
	THRIFT_OPTIONAL(Insert, 1, files, &catalog_thrift_texts), /* in Hive 2 */
	THRIFT_OPTIONAL(Insert, 5, values, &catalog_thrift_texts));

#define AFTER NEEDS(1, after, i64)

static const HmsMethod methods[] = {
	{"get_next_notification", get_next_notification,
	 HMS_REQUEST(AFTER, TAKES(2, max_events, i32), TAKES(3, skipped_types, texts), CATALOG_NAME(4),
				 DATABASE_NAME(5), TAKES(6, tables, texts)),
	 THRIFT_LIST_OF(&notification_type), .wrapped_in = 1},
	{"get_notification_events_count", get_count,
	 HMS_REQUEST(AFTER, DATABASE_NAME(2), CATALOG_NAME(3), TAKES(4, through, optional_i64),
				 TAKES(5, limit, i64), TAKES(6, tables, texts)),
	 &catalog_thrift_i64, .wrapped_in = 1},
	{"get_current_notificationEventId", get_current_id, NULL, &catalog_thrift_i64, .wrapped_in = 1},
	{"fire_listener_event", fire_listener_event,
	 HMS_REQUEST(FLAG(1, successful),
				 THRIFT_INLINE(2, THRIFT_OPTIONAL(Arguments, 1, insert, &insert_type),
							   THRIFT_OPTIONAL(Arguments, 2, inserts,
											   THRIFT_LIST_OF(&insert_type))),
				 OBJECT_NAME(3), TAKES(5, values, texts), CATALOG_NAME(6)),
	 NULL, .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_event_methods = {sizeof(Arguments), methods};
