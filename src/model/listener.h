/*
 * listener.h
 *		Users' functions that run before and after changes.
 */
#ifndef CATALOG_LISTENER_H
#define CATALOG_LISTENER_H

#include "model/change.h"

typedef struct CatalogListenerRequest
{
	char *name;
	char *handler;
	char *timing;
	List *event_types; /* NIL for all */
	char *scope;	   /* NULL for everything */
	char *scope_type;  /* NULL to go by the name */
} CatalogListenerRequest;

/* listener.c */
extern void catalog_create_listener(const CatalogListenerRequest *request);
extern bool catalog_drop_listener(const char *name, bool if_exists);
extern void catalog_listeners_forget(int64 scope_id);

/* listener_call.c */
extern void catalog_listeners_changed(void);
extern void catalog_listeners_call(CatalogChange *change, bool before);
extern void catalog_forbid_write_in_listener(void);
extern void catalog_notify(Jsonb *event);

#endif /* CATALOG_LISTENER_H */
