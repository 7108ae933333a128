/*
 * document.h
 *		A JSON document that can be edited, and that keeps what is not edited.
 */
#ifndef CATALOG_DOCUMENT_H
#define CATALOG_DOCUMENT_H

#include "lib/stringinfo.h"
#include "nodes/pg_list.h"

typedef enum CatalogDocKind
{
	CATALOG_DOC_NULL,
	CATALOG_DOC_BOOL,
	CATALOG_DOC_NUMBER,
	CATALOG_DOC_STRING,
	CATALOG_DOC_ARRAY,
	CATALOG_DOC_OBJECT
} CatalogDocKind;

/* A value, at the top or anywhere within. */
typedef struct CatalogDoc
{
	CatalogDocKind kind;
	const char *key; /* of a member of an object */

	/* Private to document.c: its JSON, or once a container is opened, its parts. */
	const char *source;
	int length;
	List *parts;
} CatalogDoc;

/* document.c.  A document points into its text, which must last as long. */
extern CatalogDoc *catalog_doc_parse(const char *text);
extern CatalogDoc *catalog_doc_trusted(const char *text);
extern char *catalog_doc_to_string(const CatalogDoc *doc);

extern List *catalog_doc_parts(CatalogDoc *container);
extern CatalogDoc *catalog_doc_get(CatalogDoc *object, const char *key);
extern char *catalog_doc_string(const CatalogDoc *string);
extern bool catalog_doc_integer(const CatalogDoc *doc, int64 *value);
extern bool catalog_doc_equal(CatalogDoc *a, CatalogDoc *b);

extern CatalogDoc *catalog_doc_of_text(const char *value);
extern CatalogDoc *catalog_doc_of_long(int64 value);
extern CatalogDoc *catalog_doc_of_parts(CatalogDocKind kind, List *parts);
extern CatalogDoc *catalog_doc_member(const char *key, const CatalogDoc *value);
extern CatalogDoc *catalog_doc_set(CatalogDoc *object, const char *key,
								   const CatalogDoc *value);
extern bool catalog_doc_remove(CatalogDoc *object, const char *key);
extern void catalog_doc_add(CatalogDoc *array, CatalogDoc *value);
extern void catalog_doc_merge(CatalogDoc *object, List *members);

#define catalog_doc_object() catalog_doc_of_parts(CATALOG_DOC_OBJECT, NIL)
#define catalog_doc_array(parts) catalog_doc_of_parts(CATALOG_DOC_ARRAY, parts)
#define catalog_doc_set_text(object, key, value)                                       \
	((void) catalog_doc_set(object, key, catalog_doc_of_text(value)))
#define catalog_doc_set_long(object, key, value)                                       \
	((void) catalog_doc_set(object, key, catalog_doc_of_long(value)))

/* document_shape.c.  These raise 22023 for a member that is not as it should be. */
typedef enum CatalogDocType
{
	CATALOG_A_TEXT,
	CATALOG_AN_INT,
	CATALOG_A_LONG,
	CATALOG_A_BOOL,
	CATALOG_AN_OBJECT,
	CATALOG_A_TEXT_MAP,
	CATALOG_TEXTS,
	CATALOG_INTS,
	CATALOG_LONGS,
	CATALOG_OBJECTS
} CatalogDocType;

/* A row of a table that describes an object; the last row has no key. */
typedef struct CatalogDocShape
{
	const char *key;
	CatalogDocType type;
	bool required;
	const struct CatalogDocShape *nested; /* of an object, or each of several */
} CatalogDocShape;

#define CATALOG_SHAPE(...) ((const CatalogDocShape[]){__VA_ARGS__, {0}})

extern void catalog_doc_check(CatalogDoc *object, const CatalogDocShape *shape);
extern CatalogDoc *catalog_doc_typed(CatalogDoc *object, const char *key,
									 CatalogDocType type, bool required);
extern char *catalog_doc_text(CatalogDoc *object, const char *key, bool required);
extern int64 catalog_doc_long(CatalogDoc *object, const char *key);
extern int64 catalog_doc_long_or(CatalogDoc *object, const char *key, int64 otherwise);
extern bool catalog_doc_flag(CatalogDoc *object, const char *key);
extern List *catalog_doc_objects(CatalogDoc *object, const char *key);
extern List *catalog_doc_texts(CatalogDoc *object, const char *key);

#endif /* CATALOG_DOCUMENT_H */
