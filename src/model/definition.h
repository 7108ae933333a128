/*
 * definition.h
 *		Functions, procedures, connectors, named types and indexes.
 */
#ifndef CATALOG_DEFINITION_H
#define CATALOG_DEFINITION_H

#include "model/table.h"

typedef enum CatalogDefinitionType
{
	CATALOG_FUNCTION,
	CATALOG_PROCEDURE,
	CATALOG_CONNECTOR,
	CATALOG_NAMED_TYPE,
	CATALOG_INDEX
} CatalogDefinitionType;

typedef struct CatalogDefinition
{
	CatalogObject object; /* of an index, only the id is set */
	CatalogDefinitionType type;
	char *name;
	Jsonb *body; /* its own fields, the comment and the properties */
	Jsonb *engine_fields;
	TimestampTz created_at;
} CatalogDefinition;

/* An index goes by its table's name and its own. */
typedef struct CatalogDefinitionName
{
	CatalogDefinitionType type;
	const char *name;
	char *index_name;
} CatalogDefinitionName;

/* definition.c */
extern CatalogObject *catalog_definition_fetch(CatalogKind kind, const char *name_key,
											   int64 id, CatalogSight sight);
extern List *catalog_definitions_in(CatalogDefinitionType type, CatalogName parent);
extern List *catalog_indexes_of(const CatalogTable *table);
extern void catalog_definition_update(const CatalogDefinition *definition);
extern void catalog_definition_write_name(const CatalogObject *object);
extern void catalog_definition_drop(CatalogDefinition *definition);
extern bool catalog_create_definition(CatalogDefinitionName name, Jsonb *fields,
									  bool or_replace, bool if_not_exists);
extern void catalog_alter_definition(CatalogDefinitionName name, Jsonb *changes);
extern bool catalog_drop_definition(CatalogDefinitionName name, bool if_exists);

/* definition_body.c */
extern Jsonb *catalog_body_merge(const CatalogDefinition *definition,
								 CatalogTable *table, Jsonb *changes);
extern Jsonb *catalog_body_shown(const CatalogDefinition *definition);
extern Jsonb *catalog_body_for_use(const CatalogDefinition *definition);

#endif /* CATALOG_DEFINITION_H */
