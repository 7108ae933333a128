/*
 * partition_exchange.c
 *		The methods that move partitions from one table to another.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "base/text.h"
#include "lake/directory.h"
#include "model/partition_exchange.h"

typedef struct Arguments
{
	CatalogName name;
	CatalogName target;
	ThriftMap spec; /* from keys to values */
} Arguments;

/* Hive passes over what is no key, and so a misspelt one would choose everything. */
static ThriftList
values_of_spec(HmsCall *call, const CatalogTable *table, ThriftMap spec)
{
	int count = list_length(table->keys);
	const char **values = palloc_array(const char *, count);
	int used = 0;

	for (int i = 0; i < count; i++)
	{
		CatalogColumn *key = list_nth(table->keys, i);

		values[i] = "";
		for (int j = 0; j < spec.count; j++)
		{
			if (catalog_same_name(((char **) spec.keys)[j], key->name))
				values[i] = ((char **) spec.values)[j];
		}
		used += *values[i] != '\0';
	}
	if (used == 0 || used != spec.count)
		catalog_hms_throw(
			call, HMS_META,
			psprintf(
				"the request must give values to partition keys of table \"%s\", and to nothing else",
				table->object.full_name));
	return (ThriftList){(void *) values, count};
}

/* Returns the partitions in their new table, as a List of HivePartition. */
static List *
exchange(HmsCall *call, const Arguments *args)
{
	CatalogTable *source;
	CatalogTable *target;
	HmsConverter *from;
	HmsConverter *to;
	List *leaving;
	List *arriving = NIL;
	ListCell *cell;

	catalog_exchange_open(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT),
						  catalog_hms_name(args->target, CATALOG_DEPTH_OBJECT), &source,
						  &target);
	from = catalog_hms_converter(source);
	to = catalog_hms_converter(target);

	call->raises = HMS_META;
	leaving =
		catalog_hms_partitions_spelt(source, values_of_spec(call, source, args->spec));
	if (leaving == NIL)
		catalog_hms_throw(call, HMS_META,
						  psprintf("table \"%s\" has no partition with these values",
								   source->object.full_name));
	foreach(cell, leaving)
	{
		HivePartition partition;

		CHECK_FOR_INTERRUPTS();
		(void) catalog_partition_name(source, lfirst(cell));
		lfirst(cell) = catalog_partition_lock(source, lfirst(cell));
		partition = catalog_hms_partition(from, lfirst(cell));
		partition.storage->location = NULL;
		arriving = lappend(arriving, catalog_hms_new_partition(to, &partition));
	}
	catalog_exchange_partitions(source, leaving, target, arriving);

	foreach(cell, arriving)
	{
		HivePartition *partition = palloc(sizeof(HivePartition));

		*partition = catalog_hms_partition(to, lfirst(cell));
		lfirst(cell) = partition;
	}
	return arriving;
}

static void
exchange_partition(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, linitial(exchange(call, arguments)));
}

static void
exchange_partitions(HmsCall *call, void *arguments)
{
	List *moved = exchange(call, arguments);
	ListCell *cell;

	foreach(cell, moved)
		catalog_hms_reply_item(call, lfirst(cell));
}

/* clang-format off */
#define EXCHANGE THRIFT_MEMBERS( \
	NEEDS(1, spec, text_map), OBJECT_NAME(2), TEXT(4, target.database), TEXT(5, target.object))

static const HmsMethod methods[] = {
	/* Hive declares two more exceptions, but raises neither. */
	{"exchange_partition", exchange_partition, EXCHANGE,
	 &catalog_hive_partition, {HMS_META, HMS_NO_SUCH_OBJECT}},
	{"exchange_partitions", exchange_partitions, EXCHANGE,
	 THRIFT_LIST_OF(&catalog_hive_partition), {HMS_META, HMS_NO_SUCH_OBJECT}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_exchange_methods = {sizeof(Arguments), methods};
