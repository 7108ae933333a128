/*
 * hive.h
 *		The Hive Metastore's catalogs, databases, tables and partitions.
 */
#ifndef CATALOG_HIVE_H
#define CATALOG_HIVE_H

#include "formats/thrift_binary.h"

typedef enum HivePrincipalType
{
	HIVE_USER = 1,
	HIVE_ROLE,
	HIVE_GROUP
} HivePrincipalType;

typedef struct HiveCatalog
{
	char *name;
	char *description;
	char *location;
	ThriftOptional create_time;
} HiveCatalog;

typedef struct HiveDatabase
{
	char *name;
	char *description;
	char *location;
	ThriftMap parameters;
	char *owner;
	ThriftOptional owner_type;
	char *catalog;
	ThriftOptional create_time;
	char *managed_location;
	ThriftOptional type;
	char *connector;
	char *remote_name;
} HiveDatabase;

typedef struct HiveField
{
	char *name;
	char *type;
	char *comment;
} HiveField;

typedef struct HiveSerde
{
	char *name;
	char *library;
	ThriftMap parameters;
	char *description;
	char *serializer;
	char *deserializer;
	ThriftOptional type;
} HiveSerde;

typedef struct HiveOrder
{
	char *column;
	int32_t ascending;
} HiveOrder;

typedef struct HiveSkew
{
	ThriftList columns;	 /* of text */
	ThriftList values;	 /* of lists of text */
	ThriftMap locations; /* from lists of text to text */
} HiveSkew;

typedef struct HiveStorage
{
	ThriftList columns; /* of HiveField */
	char *location;
	char *input_format;
	char *output_format;
	bool compressed;
	int32_t bucket_count;
	HiveSerde *serde;
	ThriftList bucket_columns; /* of text */
	ThriftList sort_columns;   /* of HiveOrder */
	ThriftMap parameters;
	HiveSkew *skew;
	ThriftOptional in_subdirectories;
} HiveStorage;

/* What a materialized view was made from. */
typedef struct HiveCreation
{
	char *catalog;
	char *database;
	char *table;
	ThriftList sources; /* of text */
	char *valid_transactions;
	ThriftOptional materialized_at;
} HiveCreation;

typedef struct HiveTable
{
	char *name;
	char *database;
	char *owner;
	int32_t create_time;
	int32_t last_access_time;
	int32_t retention;
	HiveStorage *storage;
	ThriftList keys; /* of HiveField */
	ThriftMap parameters;
	char *original_text;
	char *expanded_text;
	char *type;
	ThriftOptional temporary;
	ThriftOptional rewrite_enabled;
	HiveCreation *creation;
	char *catalog;
	ThriftOptional owner_type;
	ThriftOptional write_id;
	ThriftOptional id;
} HiveTable;

typedef struct HivePartition
{
	ThriftList values; /* of text */
	char *database;
	char *table;
	int32_t create_time;
	int32_t last_access_time;
	HiveStorage *storage;
	ThriftMap parameters;
	char *catalog;
	ThriftOptional write_id;
} HivePartition;

/* Options that a client sends along with a call. */
typedef struct HiveEnvironment
{
	ThriftMap properties;
} HiveEnvironment;

/* Hive's AsyncOperationResp: how far a drop has come. */
typedef struct HiveProgress
{
	char *id; /* by which to ask again */
	char *message;
	bool finished;
} HiveProgress;

extern const ThriftType catalog_hive_catalog, catalog_hive_database, catalog_hive_field,
	catalog_hive_storage, catalog_hive_creation, catalog_hive_table,
	catalog_hive_partition, catalog_hive_environment, catalog_hive_progress;

#endif /* CATALOG_HIVE_H */
