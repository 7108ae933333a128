/*
 * document_shape.c
 *		Reading the members of a document that nobody vouches for.
 *
 * A member that is null counts as absent.
 */
#include "postgres.h"

#include "base/document.h"
#include "base/text.h"

static const struct
{
	const char *noun;
	CatalogDocKind kind;
	bool has_parts;
	CatalogDocType part;
} types[] = {
	[CATALOG_A_TEXT] = {"a string", CATALOG_DOC_STRING},
	[CATALOG_AN_INT] = {"a 32-bit integer", CATALOG_DOC_NUMBER},
	[CATALOG_A_LONG] = {"a 64-bit integer", CATALOG_DOC_NUMBER},
	[CATALOG_A_BOOL] = {"a boolean", CATALOG_DOC_BOOL},
	[CATALOG_AN_OBJECT] = {"an object", CATALOG_DOC_OBJECT},
	[CATALOG_A_TEXT_MAP] = {"an object of strings", CATALOG_DOC_OBJECT, true,
							CATALOG_A_TEXT},
	[CATALOG_TEXTS] = {"an array of strings", CATALOG_DOC_ARRAY, true, CATALOG_A_TEXT},
	[CATALOG_INTS] = {"an array of 32-bit integers", CATALOG_DOC_ARRAY, true,
					  CATALOG_AN_INT},
	[CATALOG_LONGS] = {"an array of 64-bit integers", CATALOG_DOC_ARRAY, true,
					   CATALOG_A_LONG},
	[CATALOG_OBJECTS] = {"an array of objects", CATALOG_DOC_ARRAY, true,
						 CATALOG_AN_OBJECT},
};

static bool
has_type(CatalogDoc *doc, CatalogDocType type)
{
	int64 number;
	ListCell *cell;

	if (doc->kind != types[type].kind)
		return false;
	if (doc->kind == CATALOG_DOC_NUMBER)
		return catalog_doc_integer(doc, &number) &&
			   (type == CATALOG_A_LONG || number == (int32) number);

	/* Whoever reads the document as jsonb later must be able to convert it. */
	if (doc->kind == CATALOG_DOC_STRING && memchr(doc->source, '\\', doc->length))
		pfree(catalog_doc_string(doc));

	foreach(cell, types[type].has_parts ? catalog_doc_parts(doc) : NIL)
	{
		if (!has_type(lfirst(cell), types[type].part))
			return false;
	}
	return true;
}

/* The object may be NULL, and then has no members. */
CatalogDoc *
catalog_doc_typed(CatalogDoc *object, const char *key, CatalogDocType type,
				  bool required)
{
	CatalogDoc *member;

	if (object != NULL && object->kind != CATALOG_DOC_OBJECT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("expected a JSON object, not %s",
							   catalog_excerpt(catalog_doc_to_string(object)))));

	member = catalog_doc_get(object, key);
	if (member == NULL && required)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" is missing", key)));
	if (member != NULL && !has_type(member, type))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("\"%s\" must be %s, not %s", catalog_excerpt(key),
							   types[type].noun,
							   catalog_excerpt(catalog_doc_to_string(member)))));
	return member;
}

/*
 * Members that the shape does not name may be anything.  Those that it names are
 * removed if they are null, since not every reader takes that for absence.
 */
void
catalog_doc_check(CatalogDoc *object, const CatalogDocShape *shape)
{
	for (; shape->key != NULL; shape++)
	{
		CatalogDoc *member =
			catalog_doc_typed(object, shape->key, shape->type, shape->required);
		ListCell *cell;

		if (member == NULL)
			(void) catalog_doc_remove(object, shape->key);
		else if (shape->nested != NULL && shape->type == CATALOG_AN_OBJECT)
			catalog_doc_check(member, shape->nested);
		else if (shape->nested != NULL)
		{
			foreach(cell, catalog_doc_parts(member))
				catalog_doc_check(lfirst(cell), shape->nested);
		}
	}
}

char *
catalog_doc_text(CatalogDoc *object, const char *key, bool required)
{
	CatalogDoc *member = catalog_doc_typed(object, key, CATALOG_A_TEXT, required);

	return member ? catalog_doc_string(member) : NULL;
}

int64
catalog_doc_long_or(CatalogDoc *object, const char *key, int64 otherwise)
{
	CatalogDoc *member = catalog_doc_typed(object, key, CATALOG_A_LONG, false);
	int64 value;

	return member && catalog_doc_integer(member, &value) ? value : otherwise;
}

int64
catalog_doc_long(CatalogDoc *object, const char *key)
{
	int64 value = 0;

	(void) catalog_doc_integer(catalog_doc_typed(object, key, CATALOG_A_LONG, true),
							   &value);
	return value;
}

bool
catalog_doc_flag(CatalogDoc *object, const char *key)
{
	CatalogDoc *member = catalog_doc_typed(object, key, CATALOG_A_BOOL, false);

	return member != NULL && member->source[0] == 't';
}

/* The array's own List of CatalogDoc; NIL if there is none. */
List *
catalog_doc_objects(CatalogDoc *object, const char *key)
{
	return catalog_doc_parts(catalog_doc_typed(object, key, CATALOG_OBJECTS, false));
}

/* A List of C strings; NIL if there is none. */
List *
catalog_doc_texts(CatalogDoc *object, const char *key)
{
	List *texts = NIL;
	ListCell *cell;

	foreach(cell,
			catalog_doc_parts(catalog_doc_typed(object, key, CATALOG_TEXTS, false)))
		texts = lappend(texts, catalog_doc_string(lfirst(cell)));
	return texts;
}
