/*
 * iceberg_draft.h
 *		The next metadata of an Iceberg table or view, made from a client's changes.
 *
 * A failed requirement raises 40001, and any other mistake of the client's an
 * error of class 22.  The messages are those that Iceberg's clients look for.
 */
#ifndef CATALOG_ICEBERG_DRAFT_H
#define CATALOG_ICEBERG_DRAFT_H

#include "base/compat.h"
#include "base/document.h"
#include "base/list_map.h"

/* An id that stands for whatever was added last, and one that stands for none. */
#define CATALOG_LAST_ADDED (-1)
#define CATALOG_NO_ID (-1)

/* What a document has several of, one of them in force. */
typedef enum CatalogSeries
{
	CATALOG_SCHEMAS,
	CATALOG_SPECS,
	CATALOG_SORT_ORDERS,
	CATALOG_VIEW_VERSIONS,
	CATALOG_SERIES_COUNT
} CatalogSeries;

/* What a table can have very many of, each under a key. */
typedef enum CatalogCollection
{
	CATALOG_SNAPSHOTS,
	CATALOG_REFS,
	CATALOG_STATISTICS_FILES,
	CATALOG_PARTITION_STATISTICS_FILES,
	CATALOG_ENCRYPTION_KEYS,
	CATALOG_COLLECTION_COUNT
} CatalogCollection;

typedef struct CatalogDraftIndex CatalogDraftIndex;

typedef struct CatalogDraft
{
	CatalogDoc *root;
	bool is_view;
	int format_version;
	const char *base_file; /* NULL if the table or view is new */

	bool changed;
	bool columns_changed;
	List *expired_files; /* that finishing took out of the metadata log */

	/* The rest is private to iceberg_draft*.c. */
	int64 now_ms;
	int64 last_added[CATALOG_SERIES_COUNT];
	bool layout_changed; /* the schema, spec or order in force */
	int series_updates;
	CatalogListMap read_schemas;
	CatalogDraftIndex *indexes[CATALOG_COLLECTION_COUNT];
	CatalogDoc *snapshot_log; /* once "main" has moved */
	List *led;				  /* the new snapshots that "main" has pointed to */
	bool removed_snapshots;
	List *property_changes;	  /* that are yet to be merged */
	CatalogDoc *base_version; /* of a view */
	List *added_versions;
} CatalogDraft;

/* iceberg_draft.c */
extern CatalogDraft *catalog_draft_open(const char *file, CatalogDoc *metadata,
										bool is_view);
extern CatalogDraft *catalog_draft_blank(List *updates);
extern CatalogDraft *catalog_draft_new_table(CatalogDoc *request, const char *location);
extern CatalogDraft *catalog_draft_new_view(CatalogDoc *request, const char *location);
extern bool catalog_draft_finish(CatalogDraft *draft);
extern CatalogDoc *catalog_draft_current(const CatalogDraft *draft,
										 CatalogSeries series);
extern char *catalog_draft_property(const CatalogDraft *draft, const char *key);

/* iceberg_draft_require.c */
extern bool catalog_draft_is_creation(List *requirements);
extern void catalog_draft_require(CatalogDraft *draft, List *requirements);

/* iceberg_draft_update.c */
extern void catalog_draft_apply(CatalogDraft *draft, List *updates);

/* iceberg_draft_snapshots.c */
extern void catalog_draft_keep_referenced_snapshots(CatalogDoc *metadata);

#endif /* CATALOG_ICEBERG_DRAFT_H */
