/*
 * text.h
 *		Small helpers for users' text.
 */
#ifndef CATALOG_TEXT_H
#define CATALOG_TEXT_H

#include "mb/pg_wchar.h"
#include "nodes/pg_list.h"

extern char *catalog_fold(const char *str);
extern bool catalog_same_name(const char *a, const char *b);
extern int catalog_compare_names(const char *a, const char *b);
extern ListCell *catalog_find_name(List *names, const char *name);
extern bool catalog_same_text(const char *a, const char *b);
extern char *catalog_altered_text(char *current, char *change);
extern bool catalog_parse_count(const char *str, int64 *count);
extern const char *catalog_excerpt(const char *str);
extern void catalog_unicode_to_server(pg_wchar code, char *character);
extern char *catalog_random_uuid(void);
extern Datum catalog_sha256(const char *str);

#endif /* CATALOG_TEXT_H */
