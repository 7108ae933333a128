/*
 * fdw.h
 *		The foreign data wrapper, whose rows are a lake table's partitions.
 */
#ifndef CATALOG_FDW_H
#define CATALOG_FDW_H

#include "foreign/fdwapi.h"

#include "model/partition_revise.h"

#define CATALOG_OPTION_TABLE "table_name"
#define CATALOG_OPTION_KEY "key"
#define CATALOG_OPTION_ATTRIBUTE "attribute"

/* What a column can show, other than a key. */
typedef enum CatalogAttribute
{
	CATALOG_ATTRIBUTE_PARTITION,
	CATALOG_ATTRIBUTE_LOCATION,
	CATALOG_ATTRIBUTE_PROPERTIES,
	CATALOG_ATTRIBUTE_CREATED_AT,
	CATALOG_ATTRIBUTE_ROW_COUNT,
	CATALOG_ATTRIBUTE_TOTAL_BYTES,
	CATALOG_ATTRIBUTES
} CatalogAttribute;

extern const char *const catalog_attribute_names[CATALOG_ATTRIBUTES];

/* A foreign table, matched with its lake table for the length of a statement. */
typedef struct CatalogForeignTable
{
	CatalogTable *table;
	const CatalogKeySchema *schema;
	TupleDesc desc;
	Oid role; /* whose privileges count */
	Jsonb *no_properties;

	/* The column that shows each.  Only an attribute may have none. */
	AttrNumber keys[CATALOG_MAX_PARTITION_KEYS];
	AttrNumber attributes[CATALOG_ATTRIBUTES];
} CatalogForeignTable;

/* A place in the order of a key's values. */
typedef struct CatalogEdge
{
	int beyond; /* -1 if it is before them all, +1 if after, and otherwise 0 */
	CatalogLiteral literal;
} CatalogEdge;

/*
 * Where a value of PostgreSQL's lies among a key's.  Whatever is below "low" reads
 * as less than the value, and whatever is above "high" as greater.
 */
typedef struct CatalogBounds
{
	CatalogEdge low;
	CatalogEdge high;
	bool exact; /* does all the rest read as equal to it? */
} CatalogBounds;

/* The part of a scan's conditions that can choose partitions by their keys. */
typedef struct CatalogCondition CatalogCondition;

/* bounds.c */
extern CatalogBounds catalog_fdw_bounds(const CatalogKeyCodec *codec, Datum value,
										Oid type);
extern bool catalog_fdw_orders_as_utf8(const char *str);

/* columns.c */
extern int catalog_fdw_find_attribute(const char *name);
extern Oid catalog_fdw_attribute_type(CatalogAttribute attribute);
extern CatalogCaller catalog_fdw_act_as(Oid role);
extern CatalogForeignTable *catalog_fdw_open(Relation relation, Oid role,
											 CmdType command);
extern int catalog_fdw_key_of_column(const CatalogForeignTable *foreign,
									 AttrNumber column);
extern void catalog_fdw_form_row(const CatalogForeignTable *foreign,
								 CatalogPartition *partition, const bool *wanted,
								 Datum *values, bool *nulls);
extern void catalog_fdw_store_row(const CatalogForeignTable *foreign,
								  CatalogPartition *partition, const bool *wanted,
								  TupleTableSlot *slot);

/* condition.c */
extern CatalogCondition *catalog_condition_find(const CatalogForeignTable *foreign,
												PlannerInfo *root, Index relid,
												List *clauses);
extern bool catalog_condition_limits_first_key(const CatalogCondition *condition);
extern char *catalog_condition_describe(const CatalogCondition *condition,
										const CatalogKeySchema *schema);
extern void catalog_condition_prepare(CatalogCondition *condition, PlanState *parent);
extern CatalogFilter *catalog_condition_evaluate(const CatalogCondition *condition,
												 const CatalogKeySchema *schema,
												 ExprContext *econtext);
extern CatalogFilter *catalog_condition_estimate(const CatalogCondition *condition,
												 const CatalogKeySchema *schema,
												 PlannerInfo *root);

/* edit.c */
extern CatalogPartitionEdit catalog_fdw_edit(const CatalogForeignTable *foreign,
											 TupleTableSlot *slot,
											 CatalogPartition *before);

/* handler.c */
extern char *catalog_fdw_option(List *options, const char *name);
extern CatalogName catalog_fdw_table_name(List *options);

/* import.c */
extern List *catalog_fdw_import(ImportForeignSchemaStmt *statement, Oid server);

/* Each of modify.c, plan.c and scan.c fills in its own callbacks. */
extern void catalog_fdw_add_modifying(FdwRoutine *routine);
extern void catalog_fdw_add_planning(FdwRoutine *routine);
extern void catalog_fdw_add_scanning(FdwRoutine *routine);

/* The items of a ForeignScan's fdw_private. */
enum
{
	CATALOG_PLAN_ROLE,	 /* a List of one OID, invalid for the current user */
	CATALOG_PLAN_COLUMNS /* the numbers of the columns that are needed */
};

static inline Form_pg_attribute
catalog_fdw_column(const CatalogForeignTable *foreign, AttrNumber column)
{
	return TupleDescAttr(foreign->desc, column - 1);
}

#endif /* CATALOG_FDW_H */
