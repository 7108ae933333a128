/*
 * replica_apply.h
 *		What the parts of applying an export share.
 */
#ifndef CATALOG_REPLICA_APPLY_H
#define CATALOG_REPLICA_APPLY_H

#include "model/export_format.h"
#include "model/replica.h"

/* One export on its way into a database. */
struct CatalogReplica
{
	MemoryContext context; /* of all that is here */
	MemoryContext scratch; /* for one row */
	Jsonb *location_map;
	List *prefixes; /* the same, as CatalogJsonMember, the most specific first */

	Jsonb *header;
	int64 rows;
	bool has_ended;
	bool is_snapshot;
	bool is_outdated; /* the replica has all that it holds, and maybe more */
	int64 position;
	CatalogNamespace *database;

	int64 table_id;	 /* to which a row of partitions belongs; or 0 */
	List *arrived;	 /* pointers to the source's ids of a snapshot's objects */
	List *displaced; /* CatalogObject, as they were before they made way */
	List *unlinked;	 /* rows of tables that may refer to ones yet to come */
};

/* replica_object.c */
extern CatalogObject *catalog_replica_find(const CatalogReplica *replica,
										   int64 source_id);
extern CatalogObject *catalog_replica_place(CatalogReplica *replica, CatalogKind kind,
											Jsonb *row);
extern void catalog_replica_adopt(const CatalogReplica *replica, CatalogKind kind,
								  Jsonb *row);
extern void catalog_replica_drop(const CatalogObject *object);
extern void catalog_replica_apply_gone(CatalogReplica *replica, Jsonb *row);
extern void catalog_replica_apply_definition(CatalogReplica *replica, Jsonb *row);
extern void catalog_replica_settle(CatalogReplica *replica);

/* replica_table.c */
extern char *catalog_replica_location(const CatalogReplica *replica, char *location);
extern CatalogLayout catalog_replica_layout(const CatalogReplica *replica, Jsonb *row);
extern void catalog_replica_unreference(CatalogTable *table, List *kept_columns);
extern void catalog_replica_apply_table(CatalogReplica *replica, Jsonb *row);
extern void catalog_replica_link_table(CatalogReplica *replica, Jsonb *row);
extern void catalog_replica_set_staleness(CatalogReplica *replica, Jsonb *row);

/* replica_partitions.c */
extern void catalog_replica_apply_partitions(CatalogReplica *replica, Jsonb *row);
extern void catalog_replica_set_statistics(CatalogTable *table, List *levels);

/* The column statistics that a partition, or without one the table, is to have. */
typedef struct CatalogReplicaStatistics
{
	CatalogPartition *partition;
	List *columns;
} CatalogReplicaStatistics;

/* Raises an error if a listener has dropped it. */
static inline CatalogTable *
catalog_replica_open(int64 table_id, CatalogAction action)
{
	CatalogTable *table =
		(CatalogTable *) catalog_open_id(CATALOG_KIND_TABLE, table_id, action);

	if (table == NULL || table->is_dropped)
		ereport(ERROR,
				(errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
				 errmsg("a table was dropped while an export was applied to it")));
	return table;
}

#endif /* CATALOG_REPLICA_APPLY_H */
