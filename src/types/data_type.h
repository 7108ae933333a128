/*
 * data_type.h
 *		Hive, Spark and Iceberg column types, and lists of columns.
 */
#ifndef CATALOG_DATA_TYPE_H
#define CATALOG_DATA_TYPE_H

#include "nodes/pg_list.h"

typedef enum CatalogTypeKind
{
	CATALOG_TYPE_VOID,
	CATALOG_TYPE_BOOLEAN,
	CATALOG_TYPE_TINYINT,
	CATALOG_TYPE_SMALLINT,
	CATALOG_TYPE_INT,
	CATALOG_TYPE_BIGINT,
	CATALOG_TYPE_FLOAT,
	CATALOG_TYPE_DOUBLE,
	CATALOG_TYPE_DECIMAL,
	CATALOG_TYPE_STRING,
	CATALOG_TYPE_CHAR,
	CATALOG_TYPE_VARCHAR,
	CATALOG_TYPE_BINARY,
	CATALOG_TYPE_FIXED,
	CATALOG_TYPE_UUID,
	CATALOG_TYPE_DATE,
	CATALOG_TYPE_TIME,
	CATALOG_TYPE_TIMESTAMP,
	CATALOG_TYPE_TIMESTAMP_NTZ,
	CATALOG_TYPE_TIMESTAMP_NS,
	CATALOG_TYPE_TIMESTAMPTZ_NS,
	CATALOG_TYPE_INTERVAL, /* Spark's calendar interval */
	CATALOG_TYPE_INTERVAL_YEAR_MONTH,
	CATALOG_TYPE_INTERVAL_DAY_TIME,
	CATALOG_TYPE_VARIANT,
	CATALOG_TYPE_GEOMETRY,
	CATALOG_TYPE_GEOGRAPHY,
	CATALOG_TYPE_ARRAY,
	CATALOG_TYPE_MAP,
	CATALOG_TYPE_STRUCT,
	CATALOG_TYPE_UNION
} CatalogTypeKind;

typedef struct CatalogType
{
	CatalogTypeKind kind;
	int precision; /* decimal, time */
	int scale;	   /* decimal */
	int length;	   /* char, varchar, fixed */
	List *fields;  /* of a nested type */
} CatalogType;

/* A table's column or partition key. */
typedef struct CatalogColumn
{
	char *name;
	char *type; /* as stored: our own form, or an engine's spelling */
	bool nullable;
	char *comment; /* or NULL */
} CatalogColumn;

extern CatalogType *catalog_type_parse(const char *str);
extern CatalogType *catalog_type_try_parse(const char *str);
extern char *catalog_type_to_string(const CatalogType *type);
extern Datum catalog_type_to_datum(const CatalogType *type);
extern bool catalog_type_is_primitive(const CatalogType *type);
extern bool catalog_type_can_widen(const CatalogType *from, const CatalogType *to);

extern List *catalog_parse_columns(const char *ddl);

#endif /* CATALOG_DATA_TYPE_H */
