/*
 * name.h
 *		Qualified names: [catalog.][database.]object.
 */
#ifndef CATALOG_NAME_H
#define CATALOG_NAME_H

/* How many parts a complete name has. */
typedef enum CatalogDepth
{
	CATALOG_DEPTH_CATALOG = 1,
	CATALOG_DEPTH_DATABASE,
	CATALOG_DEPTH_OBJECT
} CatalogDepth;

/* The parts are unquoted.  Those beyond the name's depth are NULL. */
typedef struct CatalogName
{
	char *catalog;
	char *database;
	char *object;
} CatalogName;

extern CatalogName catalog_name_parse(const char *str, CatalogDepth depth);
extern CatalogName catalog_name_parse_beside(const char *str, CatalogName sibling);
extern int catalog_name_count_parts(const char *str);
extern void catalog_name_check_part(const char *part);
extern char *catalog_name_to_string(CatalogName name);
extern char *catalog_name_key(CatalogName name);

static inline CatalogName
catalog_name_parent(CatalogName name)
{
	return (CatalogName){name.catalog, name.object ? name.database : NULL, NULL};
}

#endif /* CATALOG_NAME_H */
