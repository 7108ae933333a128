/*
 * change.h
 *		The one place that authorises a write and records its event.
 */
#ifndef CATALOG_CHANGE_H
#define CATALOG_CHANGE_H

#include "model/object.h"

typedef struct CatalogChange
{
	CatalogAction action;
	const CatalogObject *object;
	Jsonb *payload;				  /* may be corrected before the change ends */
	const CatalogObject *renamed; /* what a rename makes of the object */
	List *listeners;
} CatalogChange;

extern void catalog_prepare_to_run(const char *command);
extern void catalog_prepare_to_write(CatalogAction action);
extern CatalogChange *catalog_change_begin(CatalogAction action,
										   const CatalogObject *object, Jsonb *payload);
extern void catalog_change_end(CatalogChange *change);
extern void catalog_changes_end(List *changes);
extern char *catalog_actor(void);
extern CatalogChange *catalog_change_begin_rename(CatalogAction action,
												  const CatalogObject *object,
												  const CatalogObject *renamed);

#endif /* CATALOG_CHANGE_H */
