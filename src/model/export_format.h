/*
 * export_format.h
 *		The parts of an export's rows, written and read.
 */
#ifndef CATALOG_EXPORT_FORMAT_H
#define CATALOG_EXPORT_FORMAT_H

#include "model/constraint.h"
#include "model/definition.h"
#include "model/statistics.h"

/* Goes up whenever an older reader would misread a row, or lose some of it. */
#define CATALOG_EXPORT_FORMAT 1

/* A descriptor by its contents, since its id means nothing in another catalog. */
typedef struct CatalogLayout
{
	char *location;
	Jsonb *storage;
	List *columns;
	List *engine_columns;
} CatalogLayout;

/* These raise 22023 for a member of the wrong type.  Null is the same as absent. */
extern char *catalog_export_text(Jsonb *object, const char *key, bool required);
extern int64 catalog_export_int(Jsonb *object, const char *key);
extern TimestampTz catalog_export_time(Jsonb *object, const char *key);
extern bool catalog_export_flag(Jsonb *object, const char *key);
extern Jsonb *catalog_export_object(Jsonb *object, const char *key, bool required);
extern List *catalog_export_objects(Jsonb *object, const char *key);
extern List *catalog_export_texts(Jsonb *object, const char *key);
extern List *catalog_export_columns(Jsonb *object, const char *key);
extern CatalogLayout catalog_export_layout(Jsonb *object);
extern List *catalog_export_statistics(Jsonb *object);
extern CatalogConstraint *catalog_export_constraint(Jsonb *object);

extern void catalog_export_put_time(CatalogJson *json, const char *key,
									TimestampTz time);
extern void catalog_export_put_columns(CatalogJson *json, const char *key,
									   List *columns);
extern Jsonb *catalog_layout_to_json(CatalogLayout layout);
extern CatalogLayout catalog_layout_of(CatalogTable *table, int64 descriptor_id);
extern Jsonb *catalog_statistics_to_json(List *statistics);
extern Jsonb *catalog_constraint_to_json(const CatalogConstraint *constraint);
extern Jsonb *catalog_definition_to_json(const CatalogDefinition *definition);

#endif /* CATALOG_EXPORT_FORMAT_H */
