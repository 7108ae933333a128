/*
 * data_type.h
 *		Hive, Spark and Iceberg column types, and lists of columns.
 */
#ifndef CATALOG_DATA_TYPE_H
#define CATALOG_DATA_TYPE_H

#include "lib/stringinfo.h"
#include "nodes/pg_list.h"

#include "types/ddl_scanner.h"

#define CATALOG_MAX_DECIMAL_PRECISION 38
#define CATALOG_MAX_TIME_PRECISION 6

/* The coordinate reference system that Iceberg assumes. */
#define CATALOG_DEFAULT_CRS "OGC:CRS84"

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

#define CATALOG_TYPE_KINDS (CATALOG_TYPE_UNION + 1)

/* The fields of an ANSI interval, coarsest first. */
typedef enum CatalogIntervalUnit
{
	CATALOG_UNIT_NONE, /* Hive's interval types name no fields */
	CATALOG_UNIT_YEAR,
	CATALOG_UNIT_MONTH,
	CATALOG_UNIT_DAY,
	CATALOG_UNIT_HOUR,
	CATALOG_UNIT_MINUTE,
	CATALOG_UNIT_SECOND
} CatalogIntervalUnit;

/* A parsed type.  What does not apply to its kind is zero. */
typedef struct CatalogType
{
	CatalogTypeKind kind;
	int precision;					/* decimal, time */
	int scale;						/* decimal */
	int length;						/* char, varchar, fixed */
	List *fields;					/* of a nested type: CatalogTypeFields */
	CatalogIntervalUnit first_unit; /* ANSI intervals */
	CatalogIntervalUnit last_unit;
	const char *collation; /* string; NULL for UTF8_BINARY */
	const char *crs;	   /* geometry, geography; NULL for the default */
	const char *algorithm; /* geography; NULL for spherical */
} CatalogType;

/*
 * A part of a nested type.  An array has "element", a map "key" and "value",
 * and a union "tag_0", "tag_1" and so on.
 */
typedef struct CatalogTypeField
{
	const char *name;
	CatalogType *type;
} CatalogTypeField;

/* What is true of every type of a kind. */
typedef struct CatalogKindInfo
{
	const char *name;	 /* ours */
	const char *iceberg; /* NULL if Iceberg has nothing like it */
	const char *postgres;
	bool primitive; /* can be a partition key */
} CatalogKindInfo;

/* A table's column or partition key. */
typedef struct CatalogColumn
{
	char *name;
	char *type; /* as stored: our own form, or an engine's spelling */
	bool nullable;
	char *comment; /* or NULL */
} CatalogColumn;

/* data_type.c */
extern const CatalogKindInfo catalog_type_kinds[CATALOG_TYPE_KINDS];
extern const char *const catalog_interval_units[CATALOG_UNIT_SECOND + 1];

extern char *catalog_type_to_string(const CatalogType *type);
extern Datum catalog_type_to_datum(const CatalogType *type);
extern char *catalog_type_to_iceberg(const CatalogType *type);
extern char *catalog_type_to_postgres(const CatalogType *type);
extern void catalog_append_field_name(StringInfo buf, const char *name, bool quote);
extern bool catalog_type_is_nested(const CatalogType *type);
extern bool catalog_type_is_primitive(const CatalogType *type);

/* data_type_parse.c */
extern CatalogType *catalog_type_parse(const char *str);
extern CatalogType *catalog_type_try_parse(const char *str);
extern CatalogType *catalog_scan_type(CatalogScanner *scanner);
extern bool catalog_is_field_name_byte(char c);

/* data_type_widen.c */
extern bool catalog_type_can_widen(const CatalogType *from, const CatalogType *to);

/* collation_name.c */
extern char *catalog_canonical_collation(const char *name);

/* column_list.c */
extern List *catalog_parse_columns(const char *ddl);

#endif /* CATALOG_DATA_TYPE_H */
