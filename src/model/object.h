/*
 * object.h
 *		What all objects share: finding them by name, and opening them to write.
 */
#ifndef CATALOG_OBJECT_H
#define CATALOG_OBJECT_H

#include "storage/itemptr.h"

#include "base/query.h"
#include "model/action.h"
#include "types/name.h"

typedef enum CatalogKind
{
	CATALOG_KIND_CATALOG,
	CATALOG_KIND_DATABASE,
	CATALOG_KIND_TABLE,
	CATALOG_KIND_FUNCTION,
	CATALOG_KIND_PROCEDURE,
	CATALOG_KIND_CONNECTOR, /* lies directly in a catalog */
	CATALOG_KIND_TYPE,
	CATALOG_KIND_STORAGE,	   /* lies in nothing */
	CATALOG_KIND_RESOURCE_PLAN /* likewise */
} CatalogKind;

/* The first member of each kind's own struct. */
typedef struct CatalogObject
{
	CatalogKind kind;
	int64 id;
	int64 catalog_id;  /* its own id, if it is a catalog */
	int64 database_id; /* likewise; 0 for a catalog */
	Oid owner;
	CatalogName name; /* as it was spelt when created */
	char *full_name;

	int privileges;		 /* the caller's */
	ItemPointerData row; /* the row version that was read */
	CatalogSight sight;	 /* how it was read, and how to read what belongs to it */
} CatalogObject;

extern const char *catalog_kind_noun(CatalogKind kind);
extern CatalogDepth catalog_kind_depth(CatalogKind kind);
extern CatalogKind catalog_kind_from_noun(const char *noun);
extern CatalogName catalog_kind_parse_name(CatalogKind kind, const char *str);

extern CatalogObject *catalog_find(CatalogKind kind, CatalogName name,
								   CatalogSight sight);
extern CatalogObject *catalog_find_id(CatalogKind kind, int64 id, CatalogSight sight);
extern CatalogObject *catalog_get(CatalogKind kind, CatalogName name, bool missing_ok);
extern CatalogObject *catalog_find_existing(CatalogKind kind, CatalogName name);
extern CatalogObject *catalog_open(CatalogKind kind, CatalogName name,
								   CatalogAction action, bool missing_ok);
extern CatalogObject *catalog_open_id(CatalogKind kind, int64 id, CatalogAction action);

extern CatalogObject *catalog_open_or_peek(CatalogKind kind, CatalogName name,
										   CatalogAction action);

extern void catalog_object_read(CatalogObject *object, CatalogRow *row);
extern void catalog_object_init(CatalogObject *object, CatalogKind kind,
								const CatalogObject *parent, char *name);
extern void catalog_object_place(CatalogObject *object, const CatalogObject *parent,
								 char *name);

pg_noreturn extern void catalog_report_missing(CatalogKind kind, CatalogName name,
											   CatalogSight sight);
pg_noreturn extern void catalog_report_duplicate(const CatalogObject *object);
extern void catalog_claim_name(const CatalogObject *object,
							   void (*write)(const CatalogObject *object));
extern void catalog_object_forget(int64 id, Oid owner);

/*
 * NULL if there is none, or it is not the caller's to see.  It may be a dropped
 * table.
 */
static inline CatalogObject *
catalog_get_id(CatalogKind kind, int64 id)
{
	CatalogObject *object = catalog_find_id(kind, id, CATALOG_SEE_STATEMENT);

	return object && (object->privileges & CATALOG_SELECT) ? object : NULL;
}

/* Is the object the one with this id, or beneath it? */
static inline bool
catalog_object_within(const CatalogObject *object, int64 id)
{
	return id == object->id || id == object->database_id || id == object->catalog_id;
}

#endif /* CATALOG_OBJECT_H */
