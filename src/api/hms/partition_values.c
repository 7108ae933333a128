/*
 * partition_values.c
 *		The methods that give the values of partition keys, of a table or in a name.
 */
#include "postgres.h"

#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"
#include "utils/typcache.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "base/text.h"

typedef struct Arguments
{
	CatalogName name;
	HmsChoice choice;
	ThriftList keys; /* of HiveField */
	ThriftOptional distinct;
	ThriftOptional ascending;
	ThriftOptional limit; /* on the sorted rows, and so not the choice's */
	char *partition_name;
} Arguments;

typedef struct ValuesRow
{
	ThriftList values;
} ValuesRow;

typedef struct Listing
{
	HmsCall *call;
	CatalogTable *table;
	CatalogKeySchema projection;
	int positions[CATALOG_MAX_PARTITION_KEYS]; /* of its keys among the table's */
	Tuplesortstate *sort;
	TupleTableSlot *slot;
	MemoryContext context; /* for one row of the reply */
} Listing;

static void
project(Listing *listing, ThriftList keys)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(listing->table);
	CatalogKeySchema *projection = &listing->projection;

	if (keys.count == 0 || keys.count > CATALOG_MAX_PARTITION_KEYS)
		catalog_hms_throw(listing->call, HMS_META, "wrong number of partition keys");
	for (; projection->count < keys.count; projection->count++)
	{
		char *name = ((HiveField *) keys.items)[projection->count].name;
		int position = catalog_table_key_position(listing->table, name);

		listing->positions[projection->count] = position;
		projection->types[projection->count] = schema->types[position];
		projection->codecs[projection->count] = schema->codecs[position];
	}
}

/* Gathers the chosen values as a key of their own, by which they can be sorted. */
static void
gather_values(CatalogPartition *partition, void *arg)
{
	Listing *listing = arg;
	char *values[CATALOG_MAX_PARTITION_KEYS];
	CatalogPartitionName parts;
	StringInfoData key;
	TupleTableSlot *slot = ExecClearTuple(listing->slot);

	catalog_partition_decode(listing->table, partition, &parts);
	for (int i = 0; i < listing->projection.count; i++)
		values[i] = parts.values[listing->positions[i]];
	initStringInfo(&key);
	(void) catalog_key_encode(&listing->projection, values, &key);

	slot->tts_values[0] = PointerGetDatum(cstring_to_text_with_len(key.data, key.len));
	slot->tts_isnull[0] = false;
	tuplesort_puttupleslot(listing->sort, ExecStoreVirtualTuple(slot));
}

static void
begin_sort(Listing *listing, bool ascending)
{
	TupleDesc columns = CreateTemplateTupleDesc(1);
	TypeCacheEntry *type =
		lookup_type_cache(BYTEAOID, TYPECACHE_LT_OPR | TYPECACHE_GT_OPR);

	TupleDescInitEntry(columns, 1, NULL, BYTEAOID, -1, 0);
	listing->slot = MakeSingleTupleTableSlot(columns, &TTSOpsMinimalTuple);
	listing->sort = tuplesort_begin_heap(
		columns, 1, &(AttrNumber){1}, ascending ? &type->lt_opr : &type->gt_opr,
		&(Oid){InvalidOid}, &(bool){false}, work_mem, NULL, TUPLESORT_NONE);
}

static void
reply_values(Listing *listing, CatalogKey key)
{
	MemoryContext previous = MemoryContextSwitchTo(listing->context);
	int count = listing->projection.count;
	char *values[CATALOG_MAX_PARTITION_KEYS];

	catalog_key_decode(&listing->projection, key, values);
	for (int i = 0; i < count; i++)
		values[i] = values[i] ? values[i] : CATALOG_DEFAULT_PARTITION;
	catalog_hms_reply_item(listing->call, &(ValuesRow){{values, count}});
	MemoryContextSwitchTo(previous);
	MemoryContextReset(listing->context);
}

static void
get_partition_values(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	Listing listing = {call, catalog_hms_get_table(args->name)};
	StringInfo last = makeStringInfo();

	project(&listing, args->keys);
	begin_sort(&listing, thrift_value_or(args->ascending, true));
	args->choice.keys_only = true;
	catalog_hms_visit_chosen(listing.table, &args->choice, gather_values, &listing);
	tuplesort_performsort(listing.sort);

	listing.context = AllocSetContextCreate(CurrentMemoryContext, "catalog values",
											ALLOCSET_DEFAULT_SIZES);
	while (call->count < catalog_hms_most(args->limit) &&
		   tuplesort_gettupleslot(listing.sort, true, false, listing.slot, NULL))
	{
		bool is_null;
		CatalogKey key = catalog_key_from_bytea(
			DatumGetByteaPP(slot_getattr(listing.slot, 1, &is_null)));

		CHECK_FOR_INTERRUPTS();
		if (call->count > 0 && thrift_value_or(args->distinct, true) &&
			catalog_key_compare((CatalogKey){last->data, last->len}, key) == 0)
			continue;
		resetStringInfo(last);
		appendBinaryStringInfo(last, key.data, key.length);
		reply_values(&listing, key);
	}
	tuplesort_end(listing.sort);
}

static void
name_to_values(HmsCall *call, void *arguments)
{
	CatalogPartitionName parts =
		catalog_hms_split_partition_name(((Arguments *) arguments)->partition_name);

	catalog_hms_reply_items(call, (ThriftList){parts.values, parts.count});
}

static void
name_to_spec(HmsCall *call, void *arguments)
{
	CatalogPartitionName parts =
		catalog_hms_split_partition_name(((Arguments *) arguments)->partition_name);

	catalog_hms_reply(call, &(ThriftMap){parts.keys, parts.values, parts.count});
}

/* Hive forbids only what an administrator's pattern does, and we have none. */
static void
has_valid_characters(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(bool){true});
}

/* clang-format off */
static const ThriftType values_row_type = THRIFT_STRUCT_TYPE(
	ValuesRow, THRIFT_REQUIRED(ValuesRow, 1, values, &catalog_thrift_texts));

static const HmsMethod methods[] = {
	{"get_partition_values", get_partition_values,
	 HMS_REQUEST(OBJECT_NAME(1),
				 THRIFT_REQUIRED(Arguments, 3, keys, THRIFT_LIST_OF(&catalog_hive_field)),
				 TAKES(4, distinct, optional_bool), TEXT(5, choice.filter),
				 TAKES(7, ascending, optional_bool), TAKES(8, limit, optional_i64),
				 CATALOG_NAME(9)),
	 THRIFT_LIST_OF(&values_row_type), {HMS_META, HMS_NO_SUCH_OBJECT}, .wrapped_in = 1},

	{"partition_name_to_vals", name_to_values, THRIFT_MEMBERS(NEEDS(1, partition_name, text)),
	 &catalog_thrift_texts, {HMS_META}},
	{"partition_name_to_spec", name_to_spec, THRIFT_MEMBERS(NEEDS(1, partition_name, text)),
	 &catalog_thrift_text_map, {HMS_META}},
	{"partition_name_has_valid_characters", has_valid_characters,
	 THRIFT_MEMBERS(TAKES(1, choice.values, texts)),
	 &catalog_thrift_bool, {HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_value_methods = {sizeof(Arguments), methods};
