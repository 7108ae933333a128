/*
 * partition.c
 *		Hive's Partition as the model's, and back.
 *
 * On the wire each partition has a whole StorageDescriptor, which is most of its
 * bytes and nearly always its neighbour's but for the location.  So both directions
 * remember the descriptors that they have met, in their encoded form.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "miscadmin.h"

#include "api/hms/partition.h"
#include "api/hms/storage.h"
#include "base/error.h"
#include "base/text.h"
#include "types/location.h"

/* The fields that are written here, and not from hive.c's tables. */
#define PARTITION_VALUES 1
#define PARTITION_DATABASE 2
#define PARTITION_TABLE 3
#define PARTITION_CREATE_TIME 4
#define PARTITION_LAST_ACCESS_TIME 5
#define PARTITION_STORAGE 6
#define PARTITION_PARAMETERS 7
#define PARTITION_CATALOG 9
#define PARTITION_WRITE_ID 10
#define STORAGE_LOCATION 2

/* What Hive 4's clients send for a table without transactions. */
#define NO_WRITE_ID (-1)

/* The model's descriptor, as engines see it. */
typedef struct Outgoing
{
	int64 id;
	HiveStorage *storage;
	Bytes shared; /* the names, then the storage as far as its location */
} Outgoing;

/* An engine's descriptor, and what the model has made of it. */
typedef struct Incoming
{
	uint64 hash;
	Bytes encoded;
	int64 id;
} Incoming;

struct HmsConverter
{
	CatalogTable *table;
	CatalogName name; /* in lower case */
	MemoryContext context;
	HTAB *outgoing;
	Outgoing *latest;
	HTAB *incoming;
	ThriftWriter scratch;
};

HmsConverter *
catalog_hms_converter(CatalogTable *table)
{
	HmsConverter *converter = palloc0(sizeof(HmsConverter));

	converter->table = table;
	converter->name = catalog_hms_folded(table->object.name);
	converter->context = CurrentMemoryContext;
	converter->scratch = catalog_hms_writer();

	/* The first write puts the buffer in this context. */
	catalog_thrift_write_stop(&converter->scratch);
	return converter;
}

/* Finds or makes an entry, which starts with a key of eight bytes. */
static void *
find_entry(HmsConverter *converter, HTAB **entries, size_t size, const void *key)
{
	bool found;
	char *entry;

	if (*entries == NULL)
	{
		HASHCTL control = {
			.keysize = sizeof(int64), .entrysize = size, .hcxt = converter->context};

		*entries = hash_create("catalog storages", 8, &control,
							   HASH_ELEM | HASH_BLOBS | HASH_CONTEXT);
	}
	entry = hash_search(*entries, key, HASH_ENTER, &found);
	if (!found)
		memset(entry + sizeof(int64), 0, size - sizeof(int64));
	return entry;
}

static Bytes
keep_scratch(HmsConverter *converter)
{
	ThriftWriter *scratch = &converter->scratch;

	return (Bytes){memcpy(MemoryContextAlloc(converter->context, scratch->length),
						  scratch->data, scratch->length),
				   scratch->length};
}

static void
write_text_field(ThriftWriter *out, int id, const char *text)
{
	catalog_thrift_write_field(out, THRIFT_WIRE_STRING, id);
	catalog_thrift_write_text(out, text);
}

static void
write_int_field(ThriftWriter *out, ThriftWire wire, int id, int64 value)
{
	catalog_thrift_write_field(out, wire, id);
	catalog_thrift_write_int(out, wire, value);
}

static void
write_all_but_location(ThriftWriter *out, HiveStorage storage)
{
	storage.location = NULL;
	catalog_thrift_write_members(out, catalog_hive_storage.members, &storage);
}

static Outgoing *
outgoing(HmsConverter *converter, int64 id)
{
	ThriftWriter *out = &converter->scratch;
	Outgoing *entry = converter->latest;
	MemoryContext previous;

	if (entry == NULL || entry->id != id)
		entry = converter->latest =
			find_entry(converter, &converter->outgoing, sizeof(Outgoing), &id);
	if (entry->shared.data != NULL)
		return entry;

	previous = MemoryContextSwitchTo(converter->context);
	entry->storage = catalog_hms_storage(
		converter->table, catalog_table_descriptor(converter->table, id));
	MemoryContextSwitchTo(previous);

	out->length = 0;
	write_text_field(out, PARTITION_CATALOG, converter->name.catalog);
	write_text_field(out, PARTITION_DATABASE, converter->name.database);
	write_text_field(out, PARTITION_TABLE, converter->name.object);
	catalog_thrift_write_field(out, THRIFT_WIRE_STRUCT, PARTITION_STORAGE);
	write_all_but_location(out, *entry->storage);
	entry->shared = keep_scratch(converter);
	return entry;
}

/* "empty" has a bit for each value that the engine gave as "", not as the marker. */
ThriftList
catalog_hms_partition_values(CatalogTable *table, CatalogPartition *partition)
{
	int64 empty =
		thrift_value_or(catalog_hms_get_number(partition->engine_fields, "empty"), 0);
	CatalogPartitionName parts;
	const char **values;

	catalog_partition_decode(table, partition, &parts);
	values = palloc_array(const char *, parts.count);
	for (int i = 0; i < parts.count; i++)
	{
		if (parts.values[i] != NULL)
			values[i] = parts.values[i];
		else
			values[i] = (empty >> i & 1) != 0 ? "" : CATALOG_DEFAULT_PARTITION;
	}
	return (ThriftList){(void *) values, parts.count};
}

static ThriftMap
parameters_of(const CatalogPartition *partition)
{
	ThriftMap rest = partition->properties
						 ? catalog_hms_parameters(partition->properties)
						 : (ThriftMap){0};
	int count = rest.count;
	const char **keys =
		palloc_array(const char *, 2 * ((size_t) count + CATALOG_COUNTERS));
	const char **values = keys + count + CATALOG_COUNTERS;

	for (int i = 0; i < count; i++)
	{
		keys[i] = ((char **) rest.keys)[i];
		values[i] = ((char **) rest.values)[i];
	}
	for (int i = 0; i < CATALOG_COUNTERS; i++)
	{
		char *digits = catalog_partition_counter_text(partition, i);

		if (digits == NULL)
			continue;
		keys[count] = catalog_counter_properties[i];
		values[count++] = digits;
	}
	return (ThriftMap){(void *) keys, (void *) values, count};
}

static HivePartition
all_but_storage(HmsConverter *converter, CatalogPartition *partition)
{
	Jsonb *rest = partition->engine_fields;

	return (HivePartition){
		.values = catalog_hms_partition_values(converter->table, partition),
		.catalog = converter->name.catalog,
		.database = converter->name.database,
		.table = converter->name.object,
		.create_time = catalog_hms_time(partition->created_at),
		.last_access_time = (int32) thrift_value_or(
			catalog_hms_get_number(rest, "last_access_time"), 0),
		.parameters = parameters_of(partition),
		.write_id = catalog_hms_get_number(rest, "write_id")};
}

HivePartition
catalog_hms_partition(HmsConverter *converter, CatalogPartition *partition)
{
	HivePartition result = all_but_storage(converter, partition);

	result.storage = palloc(sizeof(HiveStorage));
	*result.storage = *outgoing(converter, partition->descriptor_id)->storage;
	result.storage->location = catalog_partition_location(converter->table, partition);
	return result;
}

/* Adds what catalog_hms_partition() gives to the reply's list, several times faster. */
void
catalog_hms_reply_partition(HmsCall *call, HmsConverter *converter,
							CatalogPartition *partition)
{
	ThriftWriter *out = catalog_hms_begin_item(call);
	HivePartition own = all_but_storage(converter, partition);
	char *location = catalog_partition_location(converter->table, partition);
	Bytes shared = outgoing(converter, partition->descriptor_id)->shared;

	catalog_thrift_write_field(out, THRIFT_WIRE_LIST, PARTITION_VALUES);
	catalog_thrift_write_value(out, &catalog_thrift_texts, &own.values);

	catalog_hms_write_recurring(call, shared);
	if (location != NULL)
		write_text_field(out, STORAGE_LOCATION, location);
	catalog_thrift_write_stop(out);

	write_int_field(out, THRIFT_WIRE_I32, PARTITION_CREATE_TIME, own.create_time);
	write_int_field(out, THRIFT_WIRE_I32, PARTITION_LAST_ACCESS_TIME,
					own.last_access_time);
	catalog_thrift_write_field(out, THRIFT_WIRE_MAP, PARTITION_PARAMETERS);
	catalog_thrift_write_value(out, &catalog_thrift_text_map, &own.parameters);
	if (own.write_id.is_set)
		write_int_field(out, THRIFT_WIRE_I64, PARTITION_WRITE_ID, own.write_id.value);
	catalog_thrift_write_stop(out);
}

void
catalog_hms_reply_partitions(HmsCall *call, HmsConverter *converter, List *partitions)
{
	ListCell *cell;

	foreach(cell, partitions)
		catalog_hms_reply_partition(call, converter, lfirst(cell));
}

static void
require_of_table(HmsCall *call, const CatalogTable *table,
				 const HivePartition *partition)
{
	CatalogName name = table->object.name;
	CatalogName given = {partition->catalog, partition->database, partition->table};

	if (given.catalog == NULL)
		given.catalog = name.catalog;
	given = catalog_hms_split_name(given);
	if (!catalog_same_name(given.catalog, name.catalog) ||
		(given.database && !catalog_same_name(given.database, name.database)) ||
		(given.object && !catalog_same_name(given.object, name.object)))
		catalog_hms_throw(call, HMS_META,
						  psprintf("a partition in the request is not of table \"%s\"",
								   table->object.full_name));
}

/*
 * Checks that the partitions in a call are the table's.  Hive 4 can send the columns
 * once for the whole list, and those are filled in.
 */
void
catalog_hms_receive_partitions(HmsCall *call, const CatalogTable *table,
							   ThriftList given, ThriftList columns)
{
	for (int i = 0; i < given.count; i++)
	{
		HivePartition *partition = (HivePartition *) given.items + i;

		CHECK_FOR_INTERRUPTS();
		require_of_table(call, table, partition);
		if (partition->storage != NULL && partition->storage->columns.count == 0)
			partition->storage->columns = columns;
	}
}

/* Apart from its location.  This spoils the scratch buffer. */
static bool
amounts_to(HmsConverter *converter, const HiveStorage *storage, int64 id)
{
	Jsonb *layout = catalog_table_descriptor(converter->table, id)->storage;

	return catalog_hms_same_fields(storage->columns,
								   outgoing(converter, id)->storage->columns) &&
		   catalog_hms_layout(storage, layout) == layout;
}

/* The id of a descriptor with this storage, and with the location of "base". */
static int64
incoming(HmsConverter *converter, const HiveStorage *storage,
		 const CatalogDescriptor *base)
{
	ThriftWriter *out = &converter->scratch;
	HiveStorage difference;
	bool same_columns;
	Incoming *entry;
	uint64 hash;

	if (storage == NULL)
		return base->id;

	/* The columns are most of it, and quicker to compare than to encode. */
	difference = *storage;
	same_columns = catalog_hms_same_fields(
		storage->columns, outgoing(converter, base->id)->storage->columns);
	if (same_columns)
		difference.columns = (ThriftList){0};

	out->length = 0;
	catalog_thrift_write_int(out, THRIFT_WIRE_I64, base->id);
	catalog_thrift_write_int(out, THRIFT_WIRE_BOOL, same_columns);
	write_all_but_location(out, difference);
	hash = hash_bytes_extended(out->data, (int) out->length, 0);
	entry = find_entry(converter, &converter->incoming, sizeof(Incoming), &hash);

	if (entry->encoded.length != out->length ||
		memcmp(entry->encoded.data, out->data, out->length) != 0)
	{
		CatalogDescriptor *own = catalog_table_own_descriptor(converter->table);

		entry->encoded = keep_scratch(converter);

		/* An engine may be bringing a partition back into line with its table. */
		if (base != own && catalog_same_text(base->location, own->location) &&
			amounts_to(converter, storage, own->id))
			base = own;
		entry->id = catalog_hms_descriptor(converter->table, storage, base).id;
	}
	return entry->id;
}

/* What the model has no place for; NULL if there is none. */
static Jsonb *
engine_fields_of(const HivePartition *given)
{
	bool has_write_id = thrift_value_or(given->write_id, NO_WRITE_ID) != NO_WRITE_ID;
	CatalogJson *json;
	int64 empty = 0;

	for (int i = 0; i < Min(given->values.count, CATALOG_MAX_PARTITION_KEYS); i++)
		empty |= (int64) (*((char **) given->values.items)[i] == '\0') << i;
	if (empty == 0 && given->last_access_time == 0 && !has_write_id)
		return NULL;

	json = catalog_json_start();
	if (empty != 0)
		catalog_hms_put_number(json, "empty", THRIFT_SOME(empty));
	if (given->last_access_time != 0)
		catalog_hms_put_number(json, "last_access_time",
							   THRIFT_SOME(given->last_access_time));
	if (has_write_id)
		catalog_hms_put_number(json, "write_id", given->write_id);
	return catalog_json_finish(json);
}

/* NULL if the engine left it to us. */
static char *
given_location(const HivePartition *given)
{
	char *location = given->storage ? given->storage->location : NULL;

	return location && *location != '\0' ? location : NULL;
}

/* Engines mostly send nothing but counts, and those need not pass through JSON. */
static void
set_parameters(CatalogPartition *partition, ThriftMap parameters)
{
	for (int i = 0; i < parameters.count; i++)
	{
		if (!catalog_partition_set_counter(partition, ((char **) parameters.keys)[i],
										   ((char **) parameters.values)[i]))
		{
			catalog_partition_alter_properties(partition,
											   catalog_hms_properties(parameters));
			return;
		}
	}
}

/*
 * A partition for catalog_partitions_admit(), exactly as given.  Only a missing
 * storage, location or time of creation is filled in.
 */
CatalogPartition *
catalog_hms_new_partition(HmsConverter *converter, const HivePartition *given)
{
	CatalogTable *table = converter->table;
	CatalogPartition *partition = catalog_hms_partition_sought(table, given->values);
	char *location = given_location(given);
	CatalogSubject subject;

	catalog_partition_check_new(table, partition);
	catalog_subject_begin(&subject, "partition", partition->name);
	partition->descriptor_id =
		incoming(converter, given->storage, catalog_table_own_descriptor(table));
	if (location != NULL)
		catalog_partition_set_location(table, partition, location);
	else if ((location = catalog_partition_location(table, partition)) != NULL)
		catalog_location_check_length(location);
	set_parameters(partition, given->parameters);
	catalog_subject_end(&subject);

	partition->engine_fields = engine_fields_of(given);
	if (given->create_time != 0)
		partition->created_at = catalog_hms_timestamp(given->create_time);
	return partition;
}

/*
 * The edit that makes a partition what an engine gives, but for its name and its time
 * of creation.  "base" is normally the partition's descriptor.
 */
CatalogPartitionEdit
catalog_hms_partition_edit(HmsConverter *converter, const CatalogDescriptor *base,
						   const HivePartition *given)
{
	Jsonb *engine_fields = engine_fields_of(given);

	return (CatalogPartitionEdit){
		.location = given_location(given),
		.properties = catalog_hms_properties(given->parameters),
		.descriptor_id = incoming(converter, given->storage, base),
		.engine_fields = engine_fields ? engine_fields : catalog_json_empty()};
}
