/*
 * storage.h
 *		Hive's StorageDescriptor as the model's descriptor, and back.
 */
#ifndef CATALOG_HMS_STORAGE_H
#define CATALOG_HMS_STORAGE_H

#include "api/hms/hms.h"
#include "model/table.h"

extern List *catalog_hms_columns(ThriftList fields);
extern ThriftList catalog_hms_fields(List *columns);
extern bool catalog_hms_same_fields(ThriftList a, ThriftList b);

extern Jsonb *catalog_hms_layout(const HiveStorage *storage, Jsonb *likely);
extern HiveStorage *catalog_hms_storage_of(List *columns, char *location,
										   Jsonb *layout);

extern HiveStorage *catalog_hms_storage(CatalogTable *table,
										const CatalogDescriptor *descriptor);
extern CatalogDescriptor catalog_hms_descriptor(CatalogTable *table,
												const HiveStorage *storage,
												const CatalogDescriptor *base);

#endif /* CATALOG_HMS_STORAGE_H */
