/*
 * file_format.h
 *		How a Hive table's files are laid out: the "storage" argument.
 */
#ifndef CATALOG_FILE_FORMAT_H
#define CATALOG_FILE_FORMAT_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

/* The field for what an engine must get back, but what means nothing to us. */
#define CATALOG_ENGINE_FIELDS "engine_fields"

extern Jsonb *catalog_format_storage(const char *format);
extern void catalog_format_check(Jsonb *storage);
extern Jsonb *catalog_format_merge(Jsonb *base, Jsonb *changes);
extern char *catalog_format_name(Jsonb *storage);
extern List *catalog_format_columns(Jsonb *storage);
extern Jsonb *catalog_format_rename_column(Jsonb *storage, const char *old_name,
										   const char *new_name);

#endif /* CATALOG_FILE_FORMAT_H */
