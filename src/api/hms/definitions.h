/*
 * definitions.h
 *		Hive's functions and their kin as the model's definitions, and back.
 */
#ifndef CATALOG_HMS_DEFINITIONS_H
#define CATALOG_HMS_DEFINITIONS_H

#include "api/hms/hms.h"
#include "formats/hive_definitions.h"
#include "model/definition.h"

extern void catalog_hms_put_origin(CatalogJson *engine_fields, HiveOrigin origin);
extern HiveOrigin catalog_hms_origin(const CatalogDefinition *definition);
extern Jsonb *catalog_hms_function_fields(const HiveFunction *function);
extern HiveFunction catalog_hms_function(const CatalogDefinition *definition);

extern Jsonb *catalog_hms_finish_with_original(CatalogJson *json,
											   const ThriftType *type,
											   const void *original);
extern bool catalog_hms_read_original(const CatalogDefinition *definition,
									  const ThriftType *type, void *result);

static inline CatalogDefinitionName
catalog_hms_definition_name(CatalogDefinitionType type, CatalogName given)
{
	return (CatalogDefinitionName){
		type, catalog_name_to_string(catalog_hms_name(given, CATALOG_DEPTH_OBJECT))};
}

#endif /* CATALOG_HMS_DEFINITIONS_H */
