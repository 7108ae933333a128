/*
 * event_message.h
 *		Our events as Hive's notifications.
 */
#ifndef CATALOG_HMS_EVENT_MESSAGE_H
#define CATALOG_HMS_EVENT_MESSAGE_H

#include "api/hms/hms.h"

typedef struct HmsEvent
{
	int64 id;
	int64 object_id;
	TimestampTz time;
	char *type;		  /* ours */
	CatalogName name; /* in lower case; its object is a table, or NULL */
	Jsonb *payload;
} HmsEvent;

extern char *catalog_hms_event_type(const HmsEvent *event);
extern char *catalog_hms_event_message(const HmsEvent *event);

#endif /* CATALOG_HMS_EVENT_MESSAGE_H */
