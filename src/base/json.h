/*
 * json.h
 *		Building and reading jsonb.
 */
#ifndef CATALOG_JSON_H
#define CATALOG_JSON_H

#include "nodes/pg_list.h"
#include "utils/jsonb.h"

/*
 * A document under construction.  Within an array, pass NULL for the key.  A
 * null pointer as a value becomes JSON's null.  Nothing is copied, so values
 * must last until catalog_json_finish().
 */
typedef struct CatalogJson
{
	JsonbParseState *state;
} CatalogJson;

extern CatalogJson *catalog_json_start(void);
extern Jsonb *catalog_json_finish(CatalogJson *json);

extern void catalog_json_begin_object(CatalogJson *json, const char *key);
extern void catalog_json_end_object(CatalogJson *json);
extern void catalog_json_begin_array(CatalogJson *json, const char *key);
extern void catalog_json_end_array(CatalogJson *json);

extern void catalog_json_put(CatalogJson *json, const char *key, JsonbValue *value);
extern void catalog_json_put_text(CatalogJson *json, const char *key,
								  const char *value);
extern void catalog_json_put_int(CatalogJson *json, const char *key, int64 value);
extern void catalog_json_put_bool(CatalogJson *json, const char *key, bool value);
extern void catalog_json_put_jsonb(CatalogJson *json, const char *key, Jsonb *value);
extern void catalog_json_put_strings(CatalogJson *json, const char *key, List *strings);
extern void catalog_json_put_members(CatalogJson *json, Jsonb *object);

/* A member of an object, or an element of an array, whose key is NULL. */
typedef struct CatalogJsonMember
{
	char *key;
	JsonbValue value;
} CatalogJsonMember;

extern List *catalog_json_members(JsonbContainer *container);
extern JsonbValue *catalog_json_get(Jsonb *object, const char *key);
extern char *catalog_json_get_text(Jsonb *object, const char *key);
extern Jsonb *catalog_json_get_jsonb(Jsonb *object, const char *key);
extern List *catalog_json_get_strings(Jsonb *object, const char *key);
extern List *catalog_json_strings(JsonbValue *array);
extern char *catalog_json_scalar_text(const JsonbValue *value);
extern const char *catalog_json_excerpt(JsonbValue *value);

extern Jsonb *catalog_json_try_parse(const char *text);
extern Jsonb *catalog_json_empty(void);
extern bool catalog_json_equal(Jsonb *a, Jsonb *b);
extern Jsonb *catalog_json_difference(Jsonb *before, Jsonb *after);

static inline bool
catalog_json_is_object(const JsonbValue *value)
{
	return value->type == jbvBinary && JsonContainerIsObject(value->val.binary.data);
}

static inline bool
catalog_json_is_array(const JsonbValue *value)
{
	return value->type == jbvBinary && JsonContainerIsArray(value->val.binary.data);
}

#endif /* CATALOG_JSON_H */
