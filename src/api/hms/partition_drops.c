/*
 * partition_drops.c
 *		The methods that drop partitions.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "api/hms/partition_choice.h"
#include "lake/managed.h"

typedef struct Arguments
{
	CatalogName name;
	char *partition_name;
	ThriftList values;
	ThriftList names;
	ThriftList expressions; /* read only to be refused */
	ThriftOptional if_exists;
	bool delete_data;
	ThriftOptional need_result;
} Arguments;

/* An external table keeps its files, so its partitions can be undropped. */
static List *
drop(CatalogTable *table, const Arguments *args, List *sought, bool if_exists)
{
	bool purge = args->delete_data && table->type == CATALOG_MANAGED_TABLE;
	List *dropped = catalog_partitions_drop(table, sought, if_exists, purge);

	if (purge)
		catalog_require_partitions_purgeable(table, dropped);
	return dropped;
}

static void
drop_partition(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_DROP_PARTITIONS);

	(void) drop(table, args,
				list_make1(catalog_hms_partition_meant(table, args->values,
													   args->partition_name)),
				false);
	catalog_hms_reply(call, &(bool){true});
}

static void
drop_partitions_req(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogTable *table = catalog_hms_open_table(args->name, CATALOG_DROP_PARTITIONS);
	bool if_exists = thrift_value_or(args->if_exists, true);
	char *stray;
	List *sought = catalog_hms_partitions_named(table, args->names, &stray);
	List *dropped;

	if (args->expressions.count > 0)
		catalog_hms_throw(
			call, HMS_META,
			"partitions cannot be dropped by an expression, only by name");
	if (stray != NULL && !if_exists)
		catalog_partition_report_missing(table, &(CatalogPartition){.name = stray});
	dropped = drop(table, args, sought, if_exists);
	if (thrift_value_or(args->need_result, true))
		catalog_hms_reply_partitions(call, catalog_hms_converter(table), dropped);
}

/* clang-format off */
#define NAME(id) TEXT(id, partition_name)
#define VALUES(id) TAKES(id, values, texts)
#define DROP_THROWS {HMS_NO_SUCH_OBJECT, HMS_META}

static const HmsMethod methods[] = {
	{"drop_partition", drop_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), FLAG(4, delete_data)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_with_environment_context", drop_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), VALUES(3), FLAG(4, delete_data)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_by_name", drop_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), NAME(3), FLAG(4, delete_data)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_by_name_with_environment_context", drop_partition,
	 THRIFT_MEMBERS(OBJECT_NAME(1), NAME(3), FLAG(4, delete_data)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partition_req", drop_partition,
	 HMS_REQUEST(FULL_NAME(1), NAME(4), VALUES(5), FLAG(6, delete_data)),
	 &catalog_thrift_bool, DROP_THROWS},
	{"drop_partitions_req", drop_partitions_req,
	 HMS_REQUEST(OBJECT_NAME(1),
				 THRIFT_INLINE(3, TAKES(1, names, texts),
							   THRIFT_OPTIONAL(Arguments, 2, expressions,
											   THRIFT_LIST_OF(&catalog_thrift_encoded_struct))),
				 FLAG(4, delete_data), TAKES(5, if_exists, optional_bool),
				 TAKES(8, need_result, optional_bool), CATALOG_NAME(9)),
	 THRIFT_LIST_OF(&catalog_hive_partition), DROP_THROWS, .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_partition_drop_methods = {sizeof(Arguments), methods};
