/*
 * iceberg_json.h
 *		Reading the members of Iceberg's JSON, and reporting a corrupt file.
 */
#ifndef CATALOG_ICEBERG_JSON_H
#define CATALOG_ICEBERG_JSON_H

#include "base/compat.h"
#include "base/json.h"

/* An object, and the file to blame if it is not as the specification says. */
typedef struct CatalogIcebergObject
{
	const char *file;
	JsonbContainer *container;
} CatalogIcebergObject;

pg_noreturn extern void catalog_iceberg_corrupt(const char *file, const char *problem);

/* A member of the wrong type is always an error; null is the same as none. */
extern JsonbValue *catalog_iceberg_member(CatalogIcebergObject object, const char *key,
										  bool required);
extern char *catalog_iceberg_text(CatalogIcebergObject object, const char *key,
								  bool required);
extern int64 catalog_iceberg_long(CatalogIcebergObject object, const char *key,
								  bool required);
extern int32 catalog_iceberg_int(CatalogIcebergObject object, const char *key,
								 bool required);
extern CatalogIcebergObject catalog_iceberg_object(CatalogIcebergObject object,
												   const char *key, bool required);
extern List *catalog_iceberg_objects(CatalogIcebergObject object, const char *key,
									 bool required);
extern List *catalog_iceberg_texts(CatalogIcebergObject object, const char *key);

#endif /* CATALOG_ICEBERG_JSON_H */
