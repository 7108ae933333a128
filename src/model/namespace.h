/*
 * namespace.h
 *		Catalogs and databases.
 */
#ifndef CATALOG_NAMESPACE_H
#define CATALOG_NAMESPACE_H

#include "model/object.h"

/* In a request to alter, a null pointer leaves the attribute as it is. */
typedef struct CatalogNamespaceOptions
{
	char *location;
	char *comment;
	Jsonb *properties;
	Jsonb *engine_fields;	/* changed as properties are */
	TimestampTz created_at; /* cannot be altered; 0 for now */
} CatalogNamespaceOptions;

typedef struct CatalogNamespace
{
	CatalogObject object;
	CatalogNamespaceOptions options;
	bool is_implied;
} CatalogNamespace;

extern CatalogObject *catalog_namespace_fetch(CatalogKind kind, const char *name_key,
											  int64 id, CatalogSight sight);
extern bool catalog_name_is_stock(CatalogName name);
extern char *catalog_default_database_location(const CatalogNamespace *catalog,
											   const char *name);
extern CatalogNamespace *catalog_namespace_open(CatalogName name, CatalogAction action);
extern CatalogNamespace *catalog_namespace_imply(CatalogName name,
												 CatalogAction action);
extern void catalog_namespace_declare(CatalogNamespace *space);

extern bool catalog_create_namespace(CatalogName name, CatalogNamespaceOptions options,
									 bool if_not_exists);
extern void catalog_alter_namespace(CatalogNamespace *space,
									CatalogNamespaceOptions changes,
									CatalogAction action);
extern void catalog_use(const char *name);

/* namespace_list.c */
extern bool catalog_database_has_format(const CatalogNamespace *database,
										const char *format);
extern bool catalog_database_shows_name(const CatalogObject *database);
extern List *catalog_known_databases(const char *catalog_name);
extern List *catalog_readable_tables(CatalogName database_name);

/* namespace_contents.c */
extern void catalog_rename_database(CatalogName name, CatalogName new_name);
extern bool catalog_drop_namespace(CatalogName name, bool if_exists, bool cascade);
extern void catalog_purge_database(CatalogName name, bool cascade);

static inline CatalogKind
catalog_namespace_kind(CatalogName name)
{
	return name.database ? CATALOG_KIND_DATABASE : CATALOG_KIND_CATALOG;
}

#endif /* CATALOG_NAMESPACE_H */
