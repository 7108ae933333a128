/*
 * partition.c
 *		One partition in memory: its name, location and properties.
 *
 * A stored partition is little more than its key.  The name is derived from the
 * key, and the default location from the name and the descriptor.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/builtins.h"
#include "utils/memutils.h"

#include "base/text.h"
#include "model/partition_scan.h"
#include "types/location.h"
#include "types/properties.h"

const char *const catalog_counter_properties[] = {
	[CATALOG_ROW_COUNT] = "numRows",
	[CATALOG_FILE_COUNT] = "numFiles",
	[CATALOG_TOTAL_BYTES] = "totalSize",
	[CATALOG_RAW_BYTES] = "rawDataSize",
	[CATALOG_DDL_TIME] = "transient_lastDdlTime",
};

/* Reused for every key and name, which are then copied at their true size. */
static StringInfo
scratch_buffer(void)
{
	static StringInfo buffer = NULL;

	if (buffer == NULL)
	{
		MemoryContext previous = MemoryContextSwitchTo(TopMemoryContext);

		buffer = makeStringInfo();
		MemoryContextSwitchTo(previous);
	}
	resetStringInfo(buffer);
	return buffer;
}

static char *
copy_buffer(StringInfo buffer)
{
	return memcpy(palloc(buffer->len + 1), buffer->data, buffer->len + 1);
}

static char *
format_name(const CatalogPartitionName *parts)
{
	StringInfo buffer = scratch_buffer();

	catalog_partition_name_append(buffer, parts);
	return copy_buffer(buffer);
}

/* Parses a name, and puts its parts in the order of the table's keys. */
static void
parse_name(CatalogTable *table, const char *name, CatalogPartitionName *parts)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	CatalogPartitionName given;

	catalog_partition_name_parse(name, &given);
	parts->count = schema->count;
	memset(parts->keys, 0, schema->count * sizeof(char *));

	for (int i = 0; i < given.count; i++)
	{
		int position =
			i < schema->count && strcmp(given.keys[i], schema->names[i]) == 0 ? i : 0;

		while (position < schema->count &&
			   strcmp(given.keys[i], schema->names[position]) != 0)
			position++;
		if (position == schema->count)
			ereport(
				ERROR,
				(errcode(ERRCODE_UNDEFINED_COLUMN),
				 errmsg(
					 "\"%s\" in partition \"%s\" is not a partition key of table \"%s\"",
					 given.keys[i], name, table->object.full_name)));
		parts->keys[position] = given.keys[i];
		parts->values[position] = given.values[i];
	}

	for (int i = 0; i < schema->count; i++)
	{
		if (parts->keys[i] == NULL)
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				 errmsg("partition \"%s\" of table \"%s\" has no value for key \"%s\"",
						name, table->object.full_name, schema->names[i])));
	}
}

/* Sets *misfit to the position of the first value that is not of its type, or -1. */
static CatalogPartition *
make_partition(CatalogTable *table, const CatalogPartitionName *parts, int *misfit)
{
	CatalogPartition *partition = palloc0(sizeof(CatalogPartition));
	StringInfo buffer = scratch_buffer();

	*misfit =
		catalog_key_encode(catalog_table_key_schema(table), parts->values, buffer);
	partition->key = (CatalogKey){copy_buffer(buffer), buffer->len};
	partition->name = format_name(parts);
	partition->descriptor_id = table->descriptor_id;
	partition->created_at = GetCurrentTransactionStartTimestamp();
	for (int i = 0; i < CATALOG_COUNTERS; i++)
		partition->counters[i] = CATALOG_UNKNOWN_COUNT;
	return partition;
}

static void
report_misfit(const CatalogTable *table, const char *name,
			  const CatalogPartitionName *parts, int position)
{
	const CatalogColumn *key = list_nth(table->keys, position);

	ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("invalid value \"%s\" in partition \"%s\" of table \"%s\"",
						   parts->values[position] ? parts->values[position] : "", name,
						   table->object.full_name),
					errdetail("Key \"%s\" is of type %s%s.", key->name, key->type,
							  key->nullable ? "" : " and cannot be null")));
}

/*
 * A partition with nothing but defaults, from parts in the order of the table's
 * keys.  Sets *misfit to the position of a value that its key cannot take, or -1.
 */
CatalogPartition *
catalog_partition_from_parts(CatalogTable *table, const CatalogPartitionName *parts,
							 int *misfit)
{
	CatalogPartition *partition = make_partition(table, parts, misfit);

	for (int i = 0; i < parts->count && *misfit < 0; i++)
	{
		if (parts->values[i] == NULL &&
			!((CatalogColumn *) list_nth(table->keys, i))->nullable)
			*misfit = i;
	}
	return partition;
}

/*
 * A partition as an engine gives it, with values that need not be of their types.
 * An empty value makes the default partition's name, and so it is that partition.
 */
CatalogPartition *
catalog_partition_of_values(CatalogTable *table, char *const *values, int count)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	CatalogPartitionName parts;
	int misfit;

	if (count != schema->count)
		ereport(ERROR, (errcode(ERRCODE_DATATYPE_MISMATCH),
						errmsg("wrong number of values for a partition of table \"%s\"",
							   table->object.full_name),
						errdetail("Expected %d, but got %d.", schema->count, count)));
	parts.count = count;
	for (int i = 0; i < count; i++)
	{
		parts.keys[i] = schema->names[i];
		parts.values[i] = values[i][0] != '\0' ? values[i] : NULL;
	}
	return make_partition(table, &parts, &misfit);
}

/* Likewise, from a name. */
CatalogPartition *
catalog_partition_of_name(CatalogTable *table, const char *name)
{
	CatalogPartitionName parts;
	int misfit;

	parse_name(table, name, &parts);
	return make_partition(table, &parts, &misfit);
}

/* The rules that hold even for an engine, before one of those is stored. */
void
catalog_partition_check_new(CatalogTable *table, CatalogPartition *partition)
{
	CatalogPartitionName parts;

	/* Parsing checks the length. */
	catalog_partition_name_parse(partition->name, &parts);
	for (int i = 0; i < parts.count; i++)
	{
		if (parts.values[i] == NULL &&
			!((CatalogColumn *) list_nth(table->keys, i))->nullable)
			report_misfit(table, partition->name, &parts, i);
	}
	pfree(parts.keys[0]);
}

/* A partition to be added, with nothing but defaults. */
CatalogPartition *
catalog_partition_new(CatalogTable *table, const char *name)
{
	CatalogPartitionName parts;
	CatalogPartition *partition;
	int misfit;

	parse_name(table, name, &parts);
	partition = catalog_partition_from_parts(table, &parts, &misfit);
	if (misfit >= 0)
		report_misfit(table, name, &parts, misfit);
	return partition;
}

/*
 * The key and name of a partition to be looked for.  A value of the wrong type
 * is let through only if an engine did store such a partition.
 */
CatalogPartition *
catalog_partition_sought(CatalogTable *table, const char *name)
{
	CatalogPartitionName parts;
	CatalogPartition *partition;
	int misfit;

	parse_name(table, name, &parts);
	partition = make_partition(table, &parts, &misfit);
	if (misfit >= 0 && catalog_partition_find(table, partition) == NULL)
		report_misfit(table, name, &parts, misfit);
	return partition;
}

/* A copy of all of it, in the current memory context. */
CatalogPartition *
catalog_partition_copy(const CatalogPartition *partition)
{
	CatalogPartition *copy = palloc(sizeof(CatalogPartition));

	*copy = *partition;
	copy->key.data = memcpy(palloc(partition->key.length), partition->key.data,
							partition->key.length);
	if (partition->name != NULL)
		copy->name = pstrdup(partition->name);
	if (partition->location != NULL)
		copy->location = pstrdup(partition->location);
	if (partition->properties != NULL)
		copy->properties = DatumGetJsonbPCopy(PointerGetDatum(partition->properties));
	if (partition->engine_fields != NULL)
		copy->engine_fields =
			DatumGetJsonbPCopy(PointerGetDatum(partition->engine_fields));
	return copy;
}

/* The values, as spelt.  Since it costs little more, this makes the name too. */
void
catalog_partition_decode(CatalogTable *table, CatalogPartition *partition,
						 CatalogPartitionName *parts)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);

	parts->count = schema->count;
	memcpy(parts->keys, schema->names, schema->count * sizeof(char *));
	catalog_key_decode(schema, partition->key, parts->values);
	if (partition->name == NULL)
		partition->name = format_name(parts);
}

char *
catalog_partition_name(CatalogTable *table, CatalogPartition *partition)
{
	CatalogPartitionName parts;

	if (partition->name == NULL)
		catalog_partition_decode(table, partition, &parts);
	return partition->name;
}

static char *
default_location(CatalogTable *table, CatalogPartition *partition)
{
	char *base = catalog_table_descriptor(table, partition->descriptor_id)->location;

	return base ? catalog_location_join(base, catalog_partition_name(table, partition))
				: NULL;
}

char *
catalog_partition_location(CatalogTable *table, CatalogPartition *partition)
{
	return partition->location ? partition->location
							   : default_location(table, partition);
}

/* That of the partition or, given none, of the table.  NULL if there is none. */
char *
catalog_data_location(CatalogTable *table, CatalogPartition *partition)
{
	return partition ? catalog_partition_location(table, partition)
					 : catalog_table_own_descriptor(table)->location;
}

/* Engines spell out the default location; we do not store it. */
void
catalog_partition_set_location(CatalogTable *table, CatalogPartition *partition,
							   char *location)
{
	catalog_location_check(location);
	partition->location =
		catalog_same_text(location, default_location(table, partition)) ? NULL
																		: location;
}

bool
catalog_partition_has_counters(const CatalogPartition *partition)
{
	for (int i = 0; i < CATALOG_COUNTERS; i++)
	{
		if (partition->counters[i] != CATALOG_UNKNOWN_COUNT)
			return true;
	}
	return false;
}

/* A counter as a property's value; NULL if it is unknown. */
char *
catalog_partition_counter_text(const CatalogPartition *partition, int counter)
{
	char *digits;

	if (partition->counters[counter] == CATALOG_UNKNOWN_COUNT)
		return NULL;
	digits = palloc(MAXINT8LEN + 1);
	(void) pg_lltoa(partition->counters[counter], digits);
	return digits;
}

/* Puts all the properties, counters included, into the open object. */
void
catalog_partition_put_properties(CatalogJson *json, const CatalogPartition *partition)
{
	catalog_json_put_members(json, partition->properties);
	for (int i = 0; i < CATALOG_COUNTERS; i++)
	{
		char *digits = catalog_partition_counter_text(partition, i);

		if (digits != NULL)
			catalog_json_put_text(json, catalog_counter_properties[i], digits);
	}
}

/* The same as an object; NULL if there are none. */
Jsonb *
catalog_partition_properties(const CatalogPartition *partition)
{
	CatalogJson *json;

	if (!catalog_partition_has_counters(partition))
		return partition->properties;
	json = catalog_json_start();
	catalog_partition_put_properties(json, partition);
	return catalog_json_finish(json);
}

/*
 * Returns false if the property has no column, or would not come back from it spelt
 * the same.
 */
bool
catalog_partition_set_counter(CatalogPartition *partition, const char *key,
							  const char *value)
{
	for (int i = 0; i < CATALOG_COUNTERS; i++)
	{
		if (strcmp(key, catalog_counter_properties[i]) == 0)
			return catalog_parse_count(value, &partition->counters[i]);
	}
	return false;
}

/* Merges a user's changes into the properties. */
void
catalog_partition_alter_properties(CatalogPartition *partition, Jsonb *changes)
{
	Jsonb *all =
		catalog_properties_merge(catalog_partition_properties(partition), changes);
	List *properties = catalog_json_members(&all->root);
	CatalogJson *rest = NULL;
	ListCell *cell;

	for (int i = 0; i < CATALOG_COUNTERS; i++)
		partition->counters[i] = CATALOG_UNKNOWN_COUNT;
	foreach(cell, properties)
	{
		CatalogJsonMember *property = lfirst(cell);

		if (catalog_partition_set_counter(partition, property->key,
										  catalog_json_scalar_text(&property->value)))
			continue;
		if (rest == NULL)
			rest = catalog_json_start();
		catalog_json_put(rest, property->key, &property->value);
	}
	partition->properties = rest ? catalog_json_finish(rest) : NULL;
}

void
catalog_partition_report_missing(CatalogTable *table, CatalogPartition *partition)
{
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
					errmsg("partition \"%s\" of table \"%s\" does not exist",
						   catalog_partition_name(table, partition),
						   table->object.full_name)));
}

void
catalog_partition_report_duplicate(CatalogTable *table, CatalogPartition *partition)
{
	ereport(ERROR, (errcode(ERRCODE_DUPLICATE_OBJECT),
					errmsg("partition \"%s\" of table \"%s\" already exists",
						   catalog_partition_name(table, partition),
						   table->object.full_name)));
}
