/*
 * query.h
 *		The one door to SPI and to the private tables.
 */
#ifndef CATALOG_QUERY_H
#define CATALOG_QUERY_H

#include "catalog/pg_type_d.h"
#include "nodes/pg_list.h"
#include "storage/itemptr.h"
#include "utils/array.h"
#include "utils/builtins.h"
#include "utils/jsonb.h"
#include "utils/relcache.h"
#include "utils/snapshot.h"
#include "utils/timestamp.h"

#include "base/arrays.h"
#include "base/compat.h"

/* Which changes a read sees. */
typedef enum CatalogSight
{
	CATALOG_SEE_STATEMENT, /* the calling statement's snapshot: for readers */
	CATALOG_SEE_CURRENT,   /* what a new statement would see: for writers */
	CATALOG_SEE_LATEST	   /* all that has committed, at any isolation level */
} CatalogSight;

typedef struct CatalogArg
{
	Oid type;
	Datum value;
	bool isnull;
} CatalogArg;

/* A result row, whose columns are read in order by catalog_next_*(). */
typedef struct CatalogRow
{
	Datum *values;
	bool *nulls;
	int next;
} CatalogRow;

typedef struct CatalogStatement
{
	const char *sql;
	CatalogSight sight;
	bool bulk; /* reads whole tables: plan it afresh, and as the planner likes */
	int nargs;
	const CatalogArg *args;
	Oid role; /* to read a public view as; if not set, the extension's owner */
} CatalogStatement;

extern List *catalog_run(const CatalogStatement *statement);

/*
 * These return the result as a List of CatalogRow.  They compile only if the
 * SQL is a string literal, so users' text cannot be anything but a parameter.
 */
#define catalog_query(sight, sql, ...)                                                 \
	CATALOG_RUN(sight, false, InvalidOid, sql, __VA_ARGS__)
#define catalog_query_bulk(sight, sql, ...)                                            \
	CATALOG_RUN(sight, true, InvalidOid, sql, __VA_ARGS__)
#define catalog_query_as(role, sight, sql, ...)                                        \
	CATALOG_RUN(sight, false, role, sql, __VA_ARGS__)
#define catalog_execute(sql, ...) catalog_query(CATALOG_SEE_CURRENT, sql, __VA_ARGS__)
#define catalog_query_row(sight, sql, ...)                                             \
	catalog_first_row(catalog_query(sight, sql, __VA_ARGS__))

#define CATALOG_RUN(sight, bulk, role, sql, ...)                                       \
	catalog_run(&(CatalogStatement){"" sql, sight, bulk,                               \
									lengthof(((CatalogArg[]){__VA_ARGS__})),           \
									(CatalogArg[]){__VA_ARGS__}, role})

/* What a visitor allocates is freed soon after it returns. */
typedef void (*CatalogRowVisitor)(CatalogRow *row, void *arg);

extern void catalog_stream(const CatalogStatement *statement, CatalogRowVisitor visit,
						   void *arg);

/* For a reader whose result may be of any size. */
#define catalog_query_each(visit, arg, sql, ...)                                       \
	catalog_stream(&(CatalogStatement){"" sql, CATALOG_SEE_STATEMENT, false,           \
									   lengthof(((CatalogArg[]){__VA_ARGS__})),        \
									   (CatalogArg[]){__VA_ARGS__}, InvalidOid},       \
				   visit, arg)

/* C wants at least one variable argument. */
#define CATALOG_NO_ARGS catalog_arg_null(BOOLOID)

#define CATALOG_SAFE_SEARCH_PATH "pg_catalog, pg_temp"

/* What catalog_restore_caller() must restore. */
typedef struct CatalogCaller
{
	Oid user;
	int security;
	int nest_level;
} CatalogCaller;

extern CatalogCaller catalog_become(Oid role, const char *search_path);
extern CatalogCaller catalog_become_owner(void);
extern void catalog_restore_caller(CatalogCaller caller);

extern Snapshot catalog_snapshot(CatalogSight sight);
extern Oid catalog_extension_owner(void);
extern Oid catalog_private_relid(const char *name);
extern int64 catalog_next_value(const char *sequence);
extern int64 catalog_next_id(void);

static inline CatalogRow *
catalog_first_row(List *rows)
{
	return rows == NIL ? NULL : linitial(rows);
}

static inline CatalogArg
catalog_arg(Oid type, Datum value)
{
	return (CatalogArg){type, value, false};
}

static inline CatalogArg
catalog_arg_null(Oid type)
{
	return (CatalogArg){type, (Datum) 0, true};
}

/* Any type that is passed by reference; a null pointer is NULL. */
static inline CatalogArg
catalog_arg_pointer(Oid type, const void *value)
{
	return (CatalogArg){type, PointerGetDatum(value), value == NULL};
}

static inline CatalogArg
catalog_arg_text(const char *value)
{
	return catalog_arg_pointer(TEXTOID, value ? cstring_to_text(value) : NULL);
}

/* Ids start at 1; an id of 0 is NULL. */
static inline CatalogArg
catalog_arg_id(int64 id)
{
	return (CatalogArg){INT8OID, Int64GetDatum(id), id == 0};
}

/* A time of 0 is NULL. */
static inline CatalogArg
catalog_arg_known_time(TimestampTz time)
{
	return (CatalogArg){TIMESTAMPTZOID, TimestampTzGetDatum(time), time == 0};
}

static inline CatalogArg
catalog_arg_int8s(Datum *values, int count)
{
	return catalog_arg_pointer(INT8ARRAYOID,
							   catalog_make_array(values, NULL, count, INT8OID));
}

#define catalog_arg_int8(value) catalog_arg(INT8OID, Int64GetDatum(value))
#define catalog_arg_int4(value) catalog_arg(INT4OID, Int32GetDatum(value))
#define catalog_arg_bool(value) catalog_arg(BOOLOID, BoolGetDatum(value))
#define catalog_arg_oid(value) catalog_arg(OIDOID, ObjectIdGetDatum(value))
#define catalog_arg_time(value) catalog_arg(TIMESTAMPTZOID, TimestampTzGetDatum(value))
#define catalog_arg_jsonb(value) catalog_arg_pointer(JSONBOID, value)
#define catalog_arg_texts(value) catalog_arg_pointer(TEXTARRAYOID, value)

/* The next column; NULL reads as zero, false or a null pointer. */
static inline Datum
catalog_next_datum(CatalogRow *row)
{
	int column = row->next++;

	return row->nulls[column] ? (Datum) 0 : row->values[column];
}

static inline char *
catalog_next_text(CatalogRow *row)
{
	Datum value = catalog_next_datum(row);

	return value ? TextDatumGetCString(value) : NULL;
}

static inline void *
catalog_next_varlena(CatalogRow *row)
{
	Datum value = catalog_next_datum(row);

	return value ? PG_DETOAST_DATUM(value) : NULL;
}

static inline int64
catalog_next_int8(CatalogRow *row)
{
	int column = row->next++;

	return row->nulls[column] ? 0 : DatumGetInt64(row->values[column]);
}

static inline ItemPointerData
catalog_next_tid(CatalogRow *row)
{
	return *(ItemPointer) DatumGetPointer(row->values[row->next++]);
}

#define catalog_next_int4(row) DatumGetInt32(catalog_next_datum(row))
#define catalog_next_bool(row) DatumGetBool(catalog_next_datum(row))
#define catalog_next_oid(row) DatumGetObjectId(catalog_next_datum(row))

#endif /* CATALOG_QUERY_H */
