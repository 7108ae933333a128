/*
 * import.h
 *		What is remembered of an import from another metastore, and its log.
 */
#ifndef CATALOG_IMPORT_H
#define CATALOG_IMPORT_H

#include "model/object.h"

/* The objects of one type beneath one parent. */
typedef struct CatalogImportGroup
{
	int64 parent_id; /* of its record; 0 if it has none */
	const char *object_type;
} CatalogImportGroup;

/* How an object stood after it was last copied. */
typedef struct CatalogImportRecord
{
	char *name;
	int64 id;			 /* 0 if there is no record */
	int64 source_digest; /* these are 0 if only its contents have been copied */
	int64 local_digest;
} CatalogImportRecord;

/* For a local_digest that the import itself has outdated.  Real ones are odd. */
#define CATALOG_IMPORT_UNSETTLED 2

/* A row of import_log. */
typedef struct CatalogImportNote
{
	const char *action;
	const char *object_type;
	CatalogName name; /* of the object, or of the nearest parent that has one */
	const char *object_name;
	int64 count;
	const char *detail;
} CatalogImportNote;

extern void catalog_import_begin(bool across_commits);
extern void catalog_import_end(void);
extern bool catalog_import_knows(CatalogName database);

extern void catalog_import_names(CatalogImportGroup group,
								 void (*visit)(const char *name, void *arg), void *arg);
extern void catalog_import_recall(CatalogImportGroup group, List *records);
extern void catalog_import_remember(CatalogImportGroup group, List *records);
extern void catalog_import_unsettle(CatalogImportGroup group);
extern void catalog_import_forget(CatalogImportGroup group, List *records);

extern void catalog_import_clear_log(const char *source, List *databases);
extern void catalog_import_log(const char *source, bool dry_run,
							   CatalogImportNote note);

extern void catalog_import_date_table(int64 table_id, TimestampTz created_at);
extern void catalog_table_mark_imported(int64 table_id);
extern bool catalog_table_is_imported(int64 table_id);
extern int64 catalog_finish_import(List *databases);

#endif /* CATALOG_IMPORT_H */
