/*
 * table.h
 *		Tables and views.
 */
#ifndef CATALOG_TABLE_H
#define CATALOG_TABLE_H

#include "utils/hsearch.h"

#include "model/descriptor.h"
#include "model/namespace.h"
#include "types/filter.h"
#include "types/key.h"

typedef enum CatalogTableType
{
	CATALOG_MANAGED_TABLE,
	CATALOG_EXTERNAL_TABLE,
	CATALOG_VIEW,
	CATALOG_MATERIALIZED_VIEW
} CatalogTableType;

/* A table's row.  What is large or kept elsewhere is read on demand. */
typedef struct CatalogTable
{
	CatalogObject object;
	bool is_dropped;
	bool is_watched; /* has it been the source of a materialized view? */
	CatalogTableType type;
	int64 version;
	int64 descriptor_id;
	TimestampTz created_at;
	char *format;
	char *metadata_location; /* NULL for a Hive table */
	char *previous_metadata_location;
	List *keys; /* of CatalogColumn */

	/* Private to table.c. */
	MemoryContext context;
	Datum comment;
	Datum properties;
	Datum queries;
	Datum engine_fields;
	CatalogKeySchema *key_schema;
	CatalogDescriptor *descriptor;
	HTAB *other_descriptors;
} CatalogTable;

/* Which of a table's existing partitions get its new columns. */
typedef enum CatalogColumnReach
{
	CATALOG_REACH_ALIKE, /* those that had its old ones */
	CATALOG_REACH_NONE,
	CATALOG_REACH_ALL
} CatalogColumnReach;

/* All that creating a table sets, and that altering it can change. */
typedef struct CatalogTableDefinition
{
	CatalogTableType type;
	char *format;
	char *location;
	List *columns;
	List *keys;
	Jsonb *storage;
	char *comment;
	Jsonb *properties;
	char *metadata_location;
	char *previous_metadata_location; /* of a table that is registered */
	Jsonb *queries;					  /* of a view, by dialect */
	List *sources;					  /* of a materialized view: CatalogObject, by id */

	/* What an engine stored and must get back; NIL and NULL if none did. */
	List *engine_columns; /* stand-ins for the real columns */
	Jsonb *engine_fields;

	TimestampTz created_at;	  /* of a new table; 0 for now */
	CatalogColumnReach reach; /* of a change */

	/* Set if the change renames a column, so that references can follow it. */
	const char *renamed_from;
	const char *renamed_to;
} CatalogTableDefinition;

/* The optional arguments of create_table and alter_table. */
typedef struct CatalogTableOptions
{
	char *location;
	char *comment;
	Jsonb *properties;
	Jsonb *storage;
	bool has_external;
	bool external;
} CatalogTableOptions;

/* table.c */
extern CatalogObject *catalog_table_fetch(CatalogKind kind, const char *name_key,
										  int64 id, CatalogSight sight);
extern const char *catalog_table_type_name(CatalogTableType type);
extern CatalogTableType catalog_table_type_from_name(const char *name);
extern Jsonb *catalog_table_properties(CatalogTable *table);
extern CatalogKeySchema *catalog_table_key_schema(CatalogTable *table);
extern int catalog_table_key_position(CatalogTable *table, const char *name);
extern CatalogFilter *catalog_table_filter(CatalogTable *table, const char *source);
extern CatalogDescriptor *catalog_table_descriptor(CatalogTable *table, int64 id);
extern List *catalog_table_columns(CatalogTable *table);
extern CatalogTableDefinition *catalog_table_definition(CatalogTable *table);
extern char *catalog_table_pointer_detail(const CatalogTable *table);
extern void catalog_table_require_hive(const CatalogTable *table);
extern void catalog_table_touch(const CatalogTable *table);
extern void catalog_table_require_unchanged(const CatalogTable *table);

/* table_define.c */
extern char *catalog_table_default_location(const CatalogNamespace *database,
											char *name);
extern bool catalog_table_create(const CatalogNamespace *database, char *name,
								 CatalogTableDefinition *definition,
								 bool if_not_exists);
extern bool catalog_table_redefine(CatalogTable *table,
								   const CatalogTableDefinition *definition);
extern void catalog_table_mirror(CatalogTable *table,
								 const CatalogTableDefinition *definition);
extern void catalog_table_check_properties(const CatalogTable *table, Jsonb *before,
										   Jsonb *after);

/* table_alter.c */
extern Jsonb *catalog_altered_storage(const char *table_name, List *columns,
									  Jsonb *storage, Jsonb *changes);
extern bool catalog_create_table(CatalogName name, CatalogTableDefinition *definition,
								 CatalogTableOptions options, bool if_not_exists);
extern void catalog_alter_table(CatalogName name, CatalogTableOptions options);

/* table_columns.c */
typedef struct CatalogColumnMove
{
	const char *name;
	const char *after; /* NULL for first */
} CatalogColumnMove;

extern void catalog_check_distinct_columns(const char *table_name, List *columns);
extern void catalog_check_columns(const char *table_name,
								  const CatalogTableDefinition *definition);
extern CatalogColumn *catalog_definition_column(
	const char *table_name, const CatalogTableDefinition *definition, const char *name);
extern CatalogNameMap *catalog_definition_map(const CatalogTableDefinition *definition);
extern CatalogColumn *catalog_mapped_column(const char *table_name,
											CatalogNameMap *columns, const char *name);
pg_noreturn extern void catalog_report_no_column(const char *table_name,
												 const char *name);
pg_noreturn extern void catalog_report_column_in_use(const CatalogTable *table,
													 const char *column_name,
													 const char *detail);
extern void catalog_add_columns(CatalogName name, List *columns, List *moves);
extern void catalog_drop_columns(CatalogName name, List *column_names, bool if_exists);
extern void catalog_alter_column(CatalogName name, const char *column_name,
								 CatalogColumn changes);
extern void catalog_widen_columns(CatalogName name, List *columns);
extern void catalog_set_column_nullable(CatalogName name, const char *column_name,
										bool nullable);
extern void catalog_move_column(CatalogName name, CatalogColumnMove *move);
extern void catalog_replace_columns(CatalogName name, List *columns);

/* table_name.c */
extern void catalog_table_write_name(const CatalogObject *table);
extern void catalog_table_rename(CatalogTable *table, const CatalogNamespace *database,
								 char *name);
extern void catalog_table_drop(CatalogTable *table, bool purge, int64 dropping_id);
extern void catalog_rename_table(CatalogName name, CatalogName new_name);
extern bool catalog_drop_table(CatalogName name, bool if_exists, bool purge);
extern void catalog_undrop_table(CatalogName name, const CatalogName *new_name);

static inline CatalogTable *
catalog_table_get(CatalogName name)
{
	return (CatalogTable *) catalog_get(CATALOG_KIND_TABLE, name, false);
}

static inline CatalogTable *
catalog_table_open(CatalogName name, CatalogAction action, bool missing_ok)
{
	return (CatalogTable *) catalog_open(CATALOG_KIND_TABLE, name, action, missing_ok);
}

static inline CatalogDescriptor *
catalog_table_own_descriptor(CatalogTable *table)
{
	return catalog_table_descriptor(table, table->descriptor_id);
}

static inline bool
catalog_is_view(CatalogTableType type)
{
	return type == CATALOG_VIEW || type == CATALOG_MATERIALIZED_VIEW;
}

#endif /* CATALOG_TABLE_H */
