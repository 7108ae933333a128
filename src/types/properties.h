/*
 * properties.h
 *		An object's properties: a flat JSON object of strings.
 */
#ifndef CATALOG_PROPERTIES_H
#define CATALOG_PROPERTIES_H

#include "utils/jsonb.h"

extern Jsonb *catalog_properties_merge(Jsonb *base, Jsonb *changes);
extern Jsonb *catalog_properties_one(const char *key, const char *value);
extern Jsonb *catalog_properties_difference(Jsonb *before, Jsonb *after);
extern bool catalog_is_true(const char *value);
extern void catalog_require_json_object(Jsonb *value, const char *what);

#endif /* CATALOG_PROPERTIES_H */
