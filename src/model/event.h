/*
 * event.h
 *		The log of changes.
 */
#ifndef CATALOG_EVENT_H
#define CATALOG_EVENT_H

#include "model/change.h"
#include "model/partition.h"

/* Given the columns of read_events.  What it allocates is soon freed. */
typedef void (*CatalogEventVisitor)(CatalogRow *event, int64 object_id, void *arg);

extern void catalog_event_insert(const CatalogChange *change);
extern void catalog_note_insert(CatalogTable *table, CatalogPartition *sought,
								List *files, bool replace);
extern bool catalog_event_is_visible(CatalogObject *subject);
extern int64 catalog_publish_events(void);
extern int64 catalog_last_event_id(void);
extern void catalog_read_events(int64 after, int64 max_rows, CatalogEventVisitor visit,
								void *arg);
extern int64 catalog_trim_events(TimestampTz before);

#endif /* CATALOG_EVENT_H */
