/*
 * partition_name.h
 *		Hive's partition names: dt=2026-12-24/region=eu.
 */
#ifndef CATALOG_PARTITION_NAME_H
#define CATALOG_PARTITION_NAME_H

#include "lib/stringinfo.h"

#include "base/limits.h"

#define CATALOG_DEFAULT_PARTITION "__HIVE_DEFAULT_PARTITION__"

/* A partition name taken apart, in the order in which it was written. */
typedef struct CatalogPartitionName
{
	int count;
	char *keys[CATALOG_MAX_PARTITION_KEYS];	  /* unescaped, in lower case */
	char *values[CATALOG_MAX_PARTITION_KEYS]; /* unescaped; NULL for the default */
} CatalogPartitionName;

extern void catalog_partition_name_parse(const char *str, CatalogPartitionName *name);
extern void catalog_partition_name_append(StringInfo buf,
										  const CatalogPartitionName *name);
extern void catalog_partition_name_append_value(StringInfo buf, const char *value);
extern void catalog_partition_name_append_part(StringInfo buf, bool first,
											   const char *key, const char *value);
extern void catalog_append_path_escaped(StringInfo buf, const char *str);
extern char *catalog_path_unescaped(const char *str, int length);
extern Datum catalog_partition_spec_datum(const char *name, int length);

#endif /* CATALOG_PARTITION_NAME_H */
