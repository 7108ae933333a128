/*
 * statements.h
 *		The statements of a DDL script, and the pieces of grammar that they share.
 *
 * A statement's function is called after its opening words.  It reads the rest,
 * and then calls the model.
 */
#ifndef CATALOG_DDL_STATEMENTS_H
#define CATALOG_DDL_STATEMENTS_H

#include "api/ddl/parser.h"
#include "model/constraint.h"
#include "model/engine.h"
#include "model/partition.h"

#define CATALOG_DDL_DATABASE "database|schema|namespace"
#define CATALOG_DDL_PROPERTIES "tblproperties|dbproperties|properties"

#define CATALOG_NEEDS_ENGINE "It needs a query engine, such as Spark or Trino."

/*
 * What Spark has no words for, or refuses, show_create_table() puts in properties
 * with these names.  Spark keeps them, and execute() takes them out again.
 */
#define CATALOG_CARRIED "catalog."
#define CATALOG_CARRIED_MANAGED CATALOG_CARRIED "managed"
#define CATALOG_CARRIED_STORAGE CATALOG_CARRIED "storage"
#define CATALOG_CARRIED_CONSTRAINTS CATALOG_CARRIED "constraints"
#define CATALOG_CARRIED_COLUMNS CATALOG_CARRIED "columns"
#define CATALOG_CARRIED_DIALECT CATALOG_CARRIED "dialect"
#define CATALOG_CARRIED_QUERIES CATALOG_CARRIED "queries"
#define CATALOG_CARRIED_MATERIALIZED CATALOG_CARRIED "materialized"
#define CATALOG_CARRIED_PROPERTY CATALOG_CARRIED "property." /* and then its name */

/* The words between CREATE and the object's name. */
typedef struct CatalogDdlCreate
{
	bool or_replace;
	bool temporary;
	bool external;
	bool managed;
	bool transactional;
	bool if_not_exists;
} CatalogDdlCreate;

/* What ALTER TABLE is about. */
typedef struct CatalogDdlTarget
{
	CatalogName name;
	char *partition; /* NULL for the table itself */
} CatalogDdlTarget;

/* A row of the result; with several fields, tabs are put between them. */
#define CATALOG_DDL_ROW(ddl, ...)                                                      \
	catalog_ddl_return(ddl, (const char *[]){__VA_ARGS__},                             \
					   lengthof(((const char *[]){__VA_ARGS__})))

/* execute.c */
extern void catalog_ddl_return(CatalogDdl *ddl, const char *const *fields, int count);

/* alter_columns.c */
extern void catalog_ddl_add_columns(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_replace_columns(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_change_column(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_rename_column(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_drop_columns(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_comment_on_column(CatalogDdl *ddl);

/* alter_table.c */
extern void catalog_ddl_alter_table(CatalogDdl *ddl);
extern void catalog_ddl_drop_table(CatalogDdl *ddl);
extern void catalog_ddl_comment_on_table(CatalogDdl *ddl);

/* clauses.c */
extern char *catalog_ddl_new_comment(CatalogDdl *ddl);
extern bool catalog_ddl_set_owner(CatalogDdl *ddl, CatalogKind kind, CatalogName name);
extern void catalog_ddl_rename(CatalogDdl *ddl, CatalogName name);
extern CatalogTableOptions catalog_ddl_table_properties(Jsonb *properties);

/* columns.c */
extern CatalogColumn *catalog_ddl_column(CatalogDdl *ddl, List **constraints);
extern List *catalog_ddl_columns(CatalogDdl *ddl, List **constraints);
extern CatalogConstraint *catalog_ddl_accept_constraint(CatalogDdl *ddl, char *column);
extern CatalogConstraint *catalog_ddl_constraint(CatalogDdl *ddl);
extern void catalog_ddl_add_constraints(CatalogName name, List *constraints);

/* create_table.c */
extern void catalog_ddl_create_table(CatalogDdl *ddl, CatalogDdlCreate create);
extern const char *catalog_ddl_provider_format(const char *provider);

/* databases.c */
extern void catalog_ddl_create_database(CatalogDdl *ddl, CatalogDdlCreate create);
extern void catalog_ddl_alter_database(CatalogDdl *ddl);
extern void catalog_ddl_drop_database(CatalogDdl *ddl);
extern void catalog_ddl_comment_on_database(CatalogDdl *ddl);
extern void catalog_ddl_use(CatalogDdl *ddl);

/* functions.c */
extern void catalog_ddl_create_function(CatalogDdl *ddl, CatalogDdlCreate create);
extern void catalog_ddl_alter_function(CatalogDdl *ddl);
extern void catalog_ddl_drop_function(CatalogDdl *ddl);

/* layout.c: these put fields of a "storage" argument */
extern void catalog_ddl_file_format(CatalogDdl *ddl, CatalogJson *storage);
extern void catalog_ddl_serde(CatalogDdl *ddl, CatalogJson *storage);
extern void catalog_ddl_delimiters(CatalogDdl *ddl, CatalogJson *storage);
extern void catalog_ddl_buckets(CatalogDdl *ddl, CatalogJson *storage);
extern void catalog_ddl_bucket_count(CatalogDdl *ddl, CatalogJson *storage);
extern void catalog_ddl_skew(CatalogDdl *ddl, CatalogJson *storage);

/* partitions.c */
extern char *catalog_ddl_partition_name(CatalogDdl *ddl);
extern void catalog_ddl_add_partitions(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_drop_partitions(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_show_partitions(CatalogDdl *ddl);

/* repair.c */
extern void catalog_ddl_repair_table(CatalogDdl *ddl);
extern void catalog_ddl_recover_partitions(CatalogDdl *ddl, CatalogDdlTarget target);
extern void catalog_ddl_check_table(CatalogDdl *ddl);
extern void catalog_ddl_refresh(CatalogDdl *ddl);

/* select_list.c */
extern List *catalog_ddl_query_columns(const char *query);

/* show.c */
extern void catalog_ddl_show_catalogs(CatalogDdl *ddl);
extern void catalog_ddl_show_databases(CatalogDdl *ddl);
extern void catalog_ddl_show_tables(CatalogDdl *ddl);
extern void catalog_ddl_show_views(CatalogDdl *ddl);
extern void catalog_ddl_show_functions(CatalogDdl *ddl);
extern void catalog_ddl_show_table_extended(CatalogDdl *ddl);
extern void catalog_ddl_show_columns(CatalogDdl *ddl);
extern void catalog_ddl_show_properties(CatalogDdl *ddl);
extern void catalog_ddl_show_create_table(CatalogDdl *ddl);
extern void catalog_ddl_describe_database(CatalogDdl *ddl);
extern void catalog_ddl_describe_function(CatalogDdl *ddl);
extern void catalog_ddl_describe_table(CatalogDdl *ddl);

/* show_create.c */
extern char *catalog_ddl_print_table(CatalogName name);
extern char *catalog_ddl_print_columns(List *columns);

/* views.c */
extern void catalog_ddl_create_view(CatalogDdl *ddl, CatalogDdlCreate create);
extern void catalog_ddl_alter_view(CatalogDdl *ddl);
extern void catalog_ddl_drop_view(CatalogDdl *ddl);

#endif /* CATALOG_DDL_STATEMENTS_H */
