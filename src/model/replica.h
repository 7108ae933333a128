/*
 * replica.h
 *		Exporting a database, and applying an export in another catalog.
 */
#ifndef CATALOG_REPLICA_H
#define CATALOG_REPLICA_H

#include "model/object.h"

/* export.c.  A row is freed soon after it has been passed on. */
typedef void (*CatalogExportSink)(Jsonb *row, void *arg);

extern void catalog_export(CatalogName name, const int64 *after, CatalogExportSink sink,
						   void *arg);

/* replica.c */
typedef struct CatalogReplica CatalogReplica;

extern CatalogReplica *catalog_replica_begin(Jsonb *location_map);
extern void catalog_replica_apply(CatalogReplica *replica, Datum datum);
extern int64 catalog_replica_end(CatalogReplica *replica);
extern bool catalog_replica_finish(CatalogName name);
extern void catalog_replica_forget(int64 database_id);

#endif /* CATALOG_REPLICA_H */
