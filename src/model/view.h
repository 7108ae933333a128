/*
 * view.h
 *		Views, materialized views and temporary views.
 */
#ifndef CATALOG_VIEW_H
#define CATALOG_VIEW_H

#include "model/table.h"

#define CATALOG_DEFAULT_DIALECT "hive"

/* In a request to alter, a null pointer leaves the attribute as it is. */
typedef struct CatalogViewOptions
{
	char *query;
	char *dialect;
	char *columns; /* as DDL */
	char *comment;
	Jsonb *properties;

	/* Of a materialized view. */
	List *sources;	   /* of names */
	bool sets_sources; /* for an alteration, since NIL may be an empty list */
	char *format;
	char *location;
} CatalogViewOptions;

/* view.c */
extern void catalog_view_apply(const char *view_name,
							   CatalogTableDefinition *definition,
							   CatalogViewOptions options);
extern bool catalog_view_same_columns(List *a, List *b);
extern bool catalog_create_view(CatalogName name, CatalogTableType type,
								CatalogViewOptions options, bool or_replace,
								bool if_not_exists);
extern void catalog_alter_view(CatalogName name, CatalogViewOptions options);
extern bool catalog_drop_view(CatalogName name, bool if_exists, bool purge);

/* view_staleness.c */
extern List *catalog_view_watch(CatalogName view, List *source_names);
extern void catalog_view_write_sources(int64 view_id, List *sources);
extern List *catalog_view_sources(const CatalogTable *view);
extern void catalog_note_redefinition(const CatalogTable *table,
									  const CatalogTableDefinition *before,
									  const CatalogTableDefinition *after);
extern void catalog_note_data_change(const CatalogTable *table);
extern void catalog_mark_refreshed(CatalogName name);
extern bool catalog_fold_stale_marks(void);

/* view_temporary.c */
extern bool catalog_create_temporary_view(CatalogName name, CatalogViewOptions options,
										  bool or_replace, bool if_not_exists);
extern bool catalog_is_temporary_view(CatalogName name);
extern char *catalog_temporary_view_name(CatalogName name);
extern CatalogTableDefinition *catalog_temporary_view_definition(CatalogName name);
extern void catalog_alter_temporary_view(CatalogName name, CatalogViewOptions options);
extern void catalog_drop_temporary_view(CatalogName name);
extern List *catalog_temporary_views(void);

#endif /* CATALOG_VIEW_H */
