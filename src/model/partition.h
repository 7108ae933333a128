/*
 * partition.h
 *		The partitions of Hive tables.
 */
#ifndef CATALOG_PARTITION_H
#define CATALOG_PARTITION_H

#include "base/json.h"
#include "model/table.h"
#include "types/filter.h"
#include "types/partition_name.h"

/* Hive keeps these among a partition's properties; we keep them as columns. */
typedef enum CatalogCounter
{
	CATALOG_ROW_COUNT,
	CATALOG_FILE_COUNT,
	CATALOG_TOTAL_BYTES,
	CATALOG_RAW_BYTES,
	CATALOG_DDL_TIME,
	CATALOG_COUNTERS
} CatalogCounter;

#define CATALOG_UNKNOWN_COUNT (-1)

extern const char *const catalog_counter_properties[CATALOG_COUNTERS];

typedef struct CatalogPartition
{
	CatalogKey key;
	int64 descriptor_id;
	TimestampTz created_at;
	char *location;	   /* NULL for the default */
	Jsonb *properties; /* less the counters; NULL for none */
	Jsonb *engine_fields;
	int64 counters[CATALOG_COUNTERS];

	ItemPointerData row;
	int position; /* in its list, while that is being sorted */
	char *name;	  /* made on demand; use catalog_partition_name() */
} CatalogPartition;

/* Partitions as a user gives them.  The lists are parallel, or empty. */
typedef struct CatalogPartitionBatch
{
	List *names;
	List *locations;
	List *properties;
	Jsonb *storage;
} CatalogPartitionBatch;

/* The optional arguments of alter_partition. */
typedef struct CatalogPartitionOptions
{
	char *location;
	Jsonb *properties;
	Jsonb *storage;
} CatalogPartitionOptions;

/*
 * A drop or an undrop by filter may reach any number of partitions.  It holds
 * this many in memory at a time, and writes an event for each such batch.
 */
#define CATALOG_PARTITIONS_PER_EVENT 100000

/* partition.c */
extern CatalogPartition *catalog_partition_from_parts(CatalogTable *table,
													  const CatalogPartitionName *parts,
													  int *misfit);
extern CatalogPartition *catalog_partition_of_values(CatalogTable *table,
													 char *const *values, int count);
extern CatalogPartition *catalog_partition_of_name(CatalogTable *table,
												   const char *name);
extern void catalog_partition_check_new(CatalogTable *table,
										CatalogPartition *partition);
extern CatalogPartition *catalog_partition_new(CatalogTable *table, const char *name);
extern CatalogPartition *catalog_partition_sought(CatalogTable *table,
												  const char *name);
extern CatalogPartition *catalog_partition_copy(const CatalogPartition *partition);
extern void catalog_partition_decode(CatalogTable *table, CatalogPartition *partition,
									 CatalogPartitionName *parts);
extern char *catalog_partition_name(CatalogTable *table, CatalogPartition *partition);
extern char *catalog_partition_location(CatalogTable *table,
										CatalogPartition *partition);
extern char *catalog_data_location(CatalogTable *table, CatalogPartition *partition);
extern void catalog_partition_set_location(CatalogTable *table,
										   CatalogPartition *partition, char *location);
extern bool catalog_partition_has_counters(const CatalogPartition *partition);
extern char *catalog_partition_counter_text(const CatalogPartition *partition,
											int counter);
extern void catalog_partition_put_properties(CatalogJson *json,
											 const CatalogPartition *partition);
extern Jsonb *catalog_partition_properties(const CatalogPartition *partition);
extern bool catalog_partition_set_counter(CatalogPartition *partition, const char *key,
										  const char *value);
extern void catalog_partition_alter_properties(CatalogPartition *partition,
											   Jsonb *changes);
pg_noreturn extern void catalog_partition_report_missing(CatalogTable *table,
														 CatalogPartition *partition);
pg_noreturn extern void catalog_partition_report_duplicate(CatalogTable *table,
														   CatalogPartition *partition);

/* partition_batch.c */
extern List *catalog_partitions_sort(List *partitions, CatalogPartition **repeat);
extern CatalogArg catalog_arg_keys(List *partitions);
extern List *catalog_partitions_slice(List *partitions, int start);
extern void catalog_partitions_put_names(CatalogJson *json, const char *key,
										 CatalogTable *table, List *partitions);
extern CatalogJson *catalog_partitions_payload(CatalogTable *table, List *partitions);

/* partition_add.c */
extern List *catalog_partitions_admit(CatalogTable *table, List *partitions,
									  bool allow_repeats);
extern List *catalog_partitions_prepare(CatalogTable *table,
										const CatalogPartitionBatch *batch,
										bool allow_repeats);
extern CatalogDescriptor catalog_altered_descriptor(CatalogTable *table, int64 base_id,
													Jsonb *changes);
extern List *catalog_partitions_add(CatalogTable *table, List *partitions,
									Jsonb *storage_changes, bool if_not_exists);
extern int64 catalog_add_partitions(CatalogName name,
									const CatalogPartitionBatch *batch,
									bool if_not_exists);

/* partition_alter.c */
extern CatalogPartition *catalog_partition_open(CatalogTable *table, const char *name);
extern CatalogPartition *catalog_partition_lock(CatalogTable *table,
												CatalogPartition *sought);
extern void catalog_alter_partition(CatalogName name, const char *partition_name,
									CatalogPartitionOptions options);
extern void catalog_rename_partition(CatalogName name, const char *old_name,
									 const char *new_name);

extern bool catalog_table_has_partitions(CatalogTable *table);
extern void catalog_partitions_require_current(const CatalogTable *table);

/* partition_drop.c */
extern List *catalog_partitions_drop(CatalogTable *table, List *sought, bool if_exists,
									 bool purge);
extern int64 catalog_drop_named_partitions(CatalogName name, List *names,
										   bool if_exists, bool purge);
extern void catalog_drop_claimed_partitions(CatalogTable *table, List *partitions);
extern int64 catalog_drop_matching_partitions(CatalogName name, const char *filter,
											  bool purge);
extern List *catalog_partitions_drop_unchanged(CatalogTable *table, List *partitions);
extern int64 catalog_replace_partitions(CatalogName name, const char *source,
										const CatalogPartitionBatch *batch);

/* partition_rekey.c */
extern void catalog_rekey_partitions(CatalogTable *table, CatalogKeySchema *schema);

/* partition_undrop.c */
extern int64 catalog_undrop_partitions(CatalogName name, const char *filter);

/* Could it be anywhere but under its name in the table's present location? */
static inline bool
catalog_partition_lies_elsewhere(const CatalogTable *table,
								 const CatalogPartition *partition)
{
	return partition->location != NULL ||
		   partition->descriptor_id != table->descriptor_id;
}

static inline CatalogKey
catalog_key_from_bytea(const bytea *value)
{
	return (CatalogKey){VARDATA_ANY(value), (int) VARSIZE_ANY_EXHDR(value)};
}

static inline CatalogArg
catalog_arg_count(int64 count)
{
	return (CatalogArg){INT8OID, Int64GetDatum(count), count == CATALOG_UNKNOWN_COUNT};
}

static inline CatalogArg
catalog_arg_key(CatalogKey key)
{
	return catalog_arg_pointer(BYTEAOID,
							   cstring_to_text_with_len(key.data, key.length));
}

#endif /* CATALOG_PARTITION_H */
