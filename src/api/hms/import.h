/*
 * import.h
 *		Copying another metastore: what the parts of import_metastore() share.
 *
 * Both sides are read through the metastore's protocol, so what is compared is
 * what an engine would see.
 */
#ifndef CATALOG_HMS_IMPORT_H
#define CATALOG_HMS_IMPORT_H

#include "api/hms/client.h"
#include "base/progress.h"
#include "formats/hive_constraints.h"
#include "formats/hive_statistics.h"
#include "model/import.h"

/* What becomes of an object.  Up to IMPORT_INEXACT, we have followed the source. */
typedef enum ImportAction
{
	IMPORT_UNCHANGED,
	IMPORT_ADOPT,  /* the two are equal, and that is news */
	IMPORT_FORGET, /* neither side has it */
	IMPORT_CREATE,
	IMPORT_UPDATE,
	IMPORT_REPLACE,
	IMPORT_DROP,
	IMPORT_INEXACT, /* its copy does not read back the same */
	IMPORT_CONFLICT,
	IMPORT_GONE, /* from the source, and we may not prune */
	IMPORT_ONLY_HERE,
	IMPORT_SKIP,
	IMPORT_FAIL,
	IMPORT_ACTIONS
} ImportAction;

typedef struct Import
{
	HmsPeer *source;
	HmsPeer *local;
	List *databases; /* of CatalogName; NIL for all */
	bool dry_run;
	bool prune;
	bool is_probe; /* a dry run that logs nothing and never commits */
	void (*checkpoint)(void);

	MemoryContext context;
	List *referrers; /* the ImportScope of each table with foreign keys */
	int64 counts[IMPORT_ACTIONS];
	CatalogProgress progress;
} Import;

/* A metastore, catalog, database or table, as the parent of other objects. */
typedef struct ImportScope
{
	Import *import;
	CatalogName name;
	int64 record_id; /* 0 if it has none */
	bool in_source;
	bool is_here;
	const HiveTable *table; /* the source's, if this is a table */
} ImportScope;

typedef struct ImportItem
{
	CatalogImportRecord record; /* has the name; must come first */
	bool in_source;
	bool is_here;

	/* These are set by catalog_import_merge(); the objects only for parents. */
	ImportAction action;
	const char *detail;
	void *source;
	void *local;
} ImportItem;

typedef void (*ImportNameVisitor)(const char *name, void *arg);

/* One type of object.  A List is of ImportItem. */
typedef struct ImportKind
{
	const char *noun;
	const ThriftType *type;
	const char *ignored_member; /* in comparisons */
	bool is_parent;
	bool is_unlisted; /* goes by the names of other objects, which may have none */

	/* Reading either side.  What is not found stays a null pointer. */
	void (*list)(HmsPeer *peer, const ImportScope *scope, ImportNameVisitor visit,
				 void *arg);
	void (*fetch)(HmsPeer *peer, const ImportScope *scope, ThriftList names,
				  void **objects);

	/* Writing ours.  Without "update", that is a drop and a create. */
	void (*lock)(const ImportScope *scope, List *items);
	void (*create)(const ImportScope *scope, List *items);
	void (*update)(const ImportScope *scope, List *items);
	void (*drop)(const ImportScope *scope, List *items);

	/* The rest are optional. */
	void (*adopt)(const ImportScope *scope, List *items);
	const char *(*objection)(const void *source);
	bool (*is_blank)(const ImportScope *scope, const ImportItem *item);
	bool (*needs_replacing)(const ImportItem *item);
	const struct ImportKind *contents[3]; /* what is dropped with it */
} ImportKind;

/* import_objects.c and import_parts.c */
extern const ImportKind catalog_import_catalogs, catalog_import_databases,
	catalog_import_functions, catalog_import_tables, catalog_import_partitions,
	catalog_import_statistics, catalog_import_constraints, catalog_import_foreign_keys;

/* import_calls.c */
typedef struct ImportGrant
{
	CatalogName name;
	ThriftList partition; /* its values */
	char *column;
	char *principal;
	int32 principal_type;
	char *privilege;
	bool is_grantable;
} ImportGrant;

/* What can be listed by name. */
typedef enum ImportListing
{
	IMPORT_LIST_CATALOGS,
	IMPORT_LIST_DATABASES,
	IMPORT_LIST_TABLES,
	IMPORT_LIST_PARTITIONS,
	IMPORT_LIST_FUNCTIONS,
	IMPORT_LIST_INDEXES,
	IMPORT_LIST_PROCEDURES,
	IMPORT_LIST_CONNECTORS,
	IMPORT_LIST_ROLES
} ImportListing;

/* What can be fetched by name, one at a time. */
typedef enum ImportLookup
{
	IMPORT_GET_CATALOG,
	IMPORT_GET_DATABASE,
	IMPORT_GET_TABLE,
	IMPORT_GET_FUNCTION
} ImportLookup;

extern bool catalog_import_list(HmsPeer *peer, ImportListing listing,
								CatalogName parent, ImportNameVisitor visit, void *arg);
extern void *catalog_import_get(HmsPeer *peer, ImportLookup lookup, CatalogName name);
extern ThriftList catalog_import_get_partitions(HmsPeer *peer, CatalogName table,
												ThriftList names);
extern ThriftList catalog_import_get_statistics(HmsPeer *peer, CatalogName table,
												ThriftList columns);
extern ThriftMap catalog_import_get_partition_statistics(HmsPeer *peer,
														 CatalogName table,
														 ThriftList columns,
														 ThriftList names);
extern ThriftList catalog_import_get_constraints(HmsPeer *peer, CatalogName table,
												 HiveConstraintKind kind);
extern void catalog_import_list_grants(HmsPeer *peer, CatalogName catalog,
									   HmsVisitor visit, void *arg);

/* import_digest.c */
extern int64 catalog_import_digest(const ImportKind *kind, const void *object);
extern char *catalog_import_differences(const ImportKind *kind, const void *a,
										const void *b);

/* import_roster.c */
typedef void (*ImportBatchVisitor)(const ImportScope *scope, const ImportKind *kind,
								   List *items);

extern void catalog_import_each(const ImportScope *scope, const ImportKind *kind,
								int batch_size, ImportBatchVisitor visit);

/* import_merge.c */
extern void catalog_import_merge(const ImportScope *scope, const ImportKind *kind,
								 List *items);
extern ErrorData *catalog_import_try(void (*work)(void *arg), void *arg);
extern void catalog_import_note(Import *import, ImportAction action,
								CatalogImportNote note);
extern void catalog_import_note_error(Import *import, CatalogImportNote note,
									  const ErrorData *error);
extern char *catalog_import_summary(const Import *import);

static inline CatalogImportGroup
catalog_import_group(const ImportScope *scope, const ImportKind *kind)
{
	return (CatalogImportGroup){scope->record_id, kind->noun};
}

/* A table's partitions and the like go by the table's name. */
static inline CatalogName
catalog_import_name(const ImportScope *scope, char *part)
{
	CatalogName name = scope->name;

	if (name.catalog == NULL)
		name.catalog = part;
	else if (name.database == NULL)
		name.database = part;
	else if (name.object == NULL)
		name.object = part;
	return name;
}

static inline ImportScope
catalog_import_scope_of(const ImportScope *parent, const ImportItem *item)
{
	return (ImportScope){parent->import, catalog_import_name(parent, item->record.name),
						 item->record.id, item->in_source, item->is_here};
}

#endif /* CATALOG_HMS_IMPORT_H */
