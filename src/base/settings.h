/*
 * settings.h
 *		The catalog.* configuration parameters.
 */
#ifndef CATALOG_SETTINGS_H
#define CATALOG_SETTINGS_H

#include "datatype/timestamp.h"

/* These two come into being when a write first needs them. */
#define CATALOG_STOCK_CATALOG "hive"
#define CATALOG_STOCK_DATABASE "default"

extern char *catalog_default_catalog;
extern char *catalog_default_database;
extern char *catalog_warehouse;
extern char *catalog_undrop_retention;
extern char *catalog_history_retention;
extern char *catalog_event_retention;
extern char *catalog_txn_timeout;
extern char *catalog_txn_retention;
extern char *catalog_rest_separator;
extern char *catalog_temporary_views_json;
extern char *catalog_maintenance_databases;
extern int catalog_maintenance_interval;
extern int catalog_import_timeout; /* in milliseconds */

extern void catalog_define_settings(void);
extern void catalog_set_defaults(const char *catalog, const char *database);
extern void catalog_set_temporary_views(const char *json);
extern TimestampTz catalog_retention_end(const char *retention);
extern TimestampTz catalog_retention_start(const char *retention);

#endif /* CATALOG_SETTINGS_H */
