/*
 * engine.h
 *		What engines keep among a table's properties.
 */
#ifndef CATALOG_ENGINE_H
#define CATALOG_ENGINE_H

#include "model/table.h"

#define CATALOG_EXTERNAL_PROPERTY "EXTERNAL"
#define CATALOG_PROVIDER_PROPERTY "spark.sql.sources.provider"
#define CATALOG_SPARK_SCHEMA_PROPERTY "spark.sql.sources.schema"
#define CATALOG_TRINO_VIEW_PROPERTY "presto_view"

extern bool catalog_spark_owns_schema(Jsonb *properties);
extern void catalog_require_own_schema(CatalogTable *table);
extern void catalog_view_forget_engine(CatalogTableDefinition *definition);

extern bool catalog_owns_files(CatalogTableType type, Jsonb *properties);
extern bool catalog_table_owns_files(CatalogTable *table);

extern bool catalog_are_statistics(Jsonb *changes);
extern void catalog_set_engine_statistics(CatalogTable *table, Jsonb *changes);

#endif /* CATALOG_ENGINE_H */
