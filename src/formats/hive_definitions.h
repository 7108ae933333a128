/*
 * hive_definitions.h
 *		The Hive Metastore's functions, procedures, connectors, types and indexes.
 */
#ifndef CATALOG_HIVE_DEFINITIONS_H
#define CATALOG_HIVE_DEFINITIONS_H

#include "formats/hive.h"

#define HIVE_JAVA_FUNCTION 1

/* Who made an object and when, as the engine tells it. */
typedef struct HiveOrigin
{
	char *owner;
	ThriftOptional owner_type;
	ThriftOptional create_time;
} HiveOrigin;

typedef struct HiveResource
{
	int32_t type; /* 1 to 3: jar, file, archive */
	char *uri;
} HiveResource;

typedef struct HiveFunction
{
	char *catalog;
	char *database;
	char *name;
	char *class_name;
	HiveOrigin origin;
	ThriftOptional type;
	ThriftList resources; /* of HiveResource */
} HiveFunction;

typedef struct HiveProcedure
{
	char *catalog;
	char *database;
	char *name;
	HiveOrigin origin;
	char *source;
} HiveProcedure;

typedef struct HiveConnector
{
	char *name;
	char *type;
	char *url;
	char *description;
	ThriftMap parameters;
	HiveOrigin origin;
} HiveConnector;

typedef struct HiveType
{
	char *name;
	char *first;	   /* a list's element, or a map's key */
	char *second;	   /* a map's value */
	ThriftList fields; /* of HiveField */
} HiveType;

typedef struct HiveIndex
{
	char *name;
	char *handler;
	char *database;
	char *table;
	int32_t create_time;
	int32_t last_access_time;
	char *index_table;
	HiveStorage *storage;
	ThriftMap parameters;
	bool deferred_rebuild;
} HiveIndex;

extern const ThriftType catalog_hive_function, catalog_hive_procedure,
	catalog_hive_connector, catalog_hive_type, catalog_hive_index;

#endif /* CATALOG_HIVE_DEFINITIONS_H */
