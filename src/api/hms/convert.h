/*
 * convert.h
 *		Hive's catalogs, databases and tables as the model's, and back.
 *
 * Nothing here touches a file or fills in what a metastore would, so a source's
 * objects can be stored exactly, and compared with what is stored.
 */
#ifndef CATALOG_HMS_CONVERT_H
#define CATALOG_HMS_CONVERT_H

#include "api/hms/storage.h"

#define HMS_METADATA_LOCATION "metadata_location"

/* convert_database.c */
extern CatalogNamespaceOptions catalog_hms_catalog_options(const HiveCatalog *catalog);
extern HiveDatabase *catalog_hms_database(const CatalogNamespace *database);
extern void catalog_hms_store_database(CatalogName name, const HiveDatabase *given);
extern void catalog_hms_restore_database(CatalogNamespace *database,
										 const HiveDatabase *given);

/* convert_table.c */
extern const char *catalog_hms_table_type(CatalogTableType type);
extern HiveTable *catalog_hms_table(CatalogTable *table);
extern CatalogTableDefinition *catalog_hms_definition(const HiveTable *given);

/* convert_view.c */
extern void catalog_hms_read_view(const HiveTable *given,
								  CatalogTableDefinition *definition,
								  CatalogJson *engine_fields);
extern void catalog_hms_show_view(const CatalogTableDefinition *definition,
								  HiveTable *table, CatalogJson *parameters);
extern List *catalog_hms_watch_sources(CatalogName view, const HiveCreation *creation);

/* table_store.c */
typedef struct HmsTableChange
{
	CatalogTableDefinition *before; /* as engines have been told */
	CatalogTableDefinition *after;	/* as one has sent it */
	const HiveCreation *creation;
	bool cascade;
} HmsTableChange;

extern void catalog_hms_store_table(const CatalogNamespace *database,
									const HiveTable *given,
									CatalogTableDefinition *definition);
extern HmsTableChange catalog_hms_table_change(CatalogTable *table,
											   const HiveTable *given);
extern bool catalog_hms_changes_columns(const HmsTableChange *change);
extern bool catalog_hms_changes_only_properties(const HmsTableChange *change);
extern CatalogTableDefinition *catalog_hms_changed_definition(
	CatalogTable *table, const HmsTableChange *change);
extern void catalog_hms_restore_table(CatalogTable *table, const HiveTable *given);

#endif /* CATALOG_HMS_CONVERT_H */
