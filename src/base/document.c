/*
 * document.c
 *		A JSON document that can be edited, and that keeps what is not edited.
 *
 * Iceberg's metadata is rewritten at every commit, and jsonb would not give it
 * back: it turns 1.0E10 into an integer, which Java refuses as the default of a
 * double.  It would also convert every snapshot, to add one.  Here a value stays
 * the text that it was until somebody looks inside it.
 *
 * The server's parser checks the syntax, once.  All that follows relies on that.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/json.h"

#include "base/document.h"
#include "base/text.h"

/* Room for a type at its deepest, which takes three levels for each of its own. */
#define MAX_DEPTH 512

#define WHITE_SPACE " \t\r\n"

/* Given the opening quote, returns what follows the closing one. */
static const char *
skip_string(const char *next)
{
	for (next++; *(next += strcspn(next, "\"\\")) == '\\';)
		next += 2;
	return next + 1;
}

static const char *
skip_container(const char *next)
{
	int depth = 0;

	do
	{
		if (*next == '"')
		{
			next = skip_string(next);
			continue;
		}
		if (*next == ']' || *next == '}')
			depth--;
		else if ((*next == '[' || *next == '{') && ++depth > MAX_DEPTH)
			ereport(ERROR,
					(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					 errmsg("JSON is nested more than %d levels deep", MAX_DEPTH)));
		next++;
	} while (depth > 0);
	return next;
}

/* Reads the value at *next, and steps past it and the space after it. */
static CatalogDoc *
take_value(const char **next)
{
	CatalogDoc *doc = palloc0(sizeof(CatalogDoc));
	const char *start = *next + strspn(*next, WHITE_SPACE);
	const char *end;

	if (*start == '{' || *start == '[')
	{
		doc->kind = *start == '{' ? CATALOG_DOC_OBJECT : CATALOG_DOC_ARRAY;
		end = skip_container(start);
	}
	else if (*start == '"')
	{
		doc->kind = CATALOG_DOC_STRING;
		end = skip_string(start);
	}
	else
	{
		if (*start != 'n')
			doc->kind = strchr("tf", *start) ? CATALOG_DOC_BOOL : CATALOG_DOC_NUMBER;
		end = start + strcspn(start, WHITE_SPACE ",]}");
	}
	doc->source = start;
	doc->length = (int) (end - start);
	*next = end + strspn(end, WHITE_SPACE);
	return doc;
}

/* For text that we wrote ourselves, or that has been parsed before. */
CatalogDoc *
catalog_doc_trusted(const char *text)
{
	return take_value(&text);
}

/* Raises 22P02 if the text, which is in the server's encoding, is not JSON. */
CatalogDoc *
catalog_doc_parse(const char *text)
{
	pfree(DatumGetPointer(DirectFunctionCall1(json_in, CStringGetDatum(text))));
	return catalog_doc_trusted(text);
}

/* The elements of an array or the members of an object.  NULL has none. */
List *
catalog_doc_parts(CatalogDoc *container)
{
	const char *next;
	List *parts = NIL;

	if (container == NULL || container->source == NULL)
		return container ? container->parts : NIL;
	Assert(container->kind >= CATALOG_DOC_ARRAY);

	next = container->source + 1;
	next += strspn(next, WHITE_SPACE);
	while (*next != ']' && *next != '}')
	{
		CatalogDoc *part = take_value(&next);

		CHECK_FOR_INTERRUPTS();
		if (*next == ':')
		{
			const char *key = catalog_doc_string(part);

			pfree(part);
			next++;
			part = take_value(&next);
			part->key = key;
		}
		parts = lappend(parts, part);
		next += *next == ',';
	}
	container->source = NULL;
	return container->parts = parts;
}

/* NULL if the member is absent or null.  Of equal keys, the last counts. */
CatalogDoc *
catalog_doc_get(CatalogDoc *object, const char *key)
{
	List *members = catalog_doc_parts(object);

	CHECK_FOR_INTERRUPTS();
	for (int i = list_length(members) - 1; i >= 0; i--)
	{
		CatalogDoc *member = list_nth(members, i);

		if (strcmp(member->key, key) == 0)
			return member->kind != CATALOG_DOC_NULL ? member : NULL;
	}
	return NULL;
}

static pg_wchar
take_code_unit(const char **next)
{
	char digits[5] = {0};

	memcpy(digits, *next + 2, 4);
	*next += 6;
	return (pg_wchar) strtoul(digits, NULL, 16);
}

/* Given \uXXXX, which may be the first of a pair. */
static void
take_code_point(const char **next, StringInfo out)
{
	pg_wchar code = take_code_unit(next);
	char character[MAX_UNICODE_EQUIVALENT_STRING + 1];

	if (is_utf16_surrogate_first(code) && strncmp(*next, "\\u", 2) == 0)
	{
		pg_wchar second = take_code_unit(next);

		if (is_utf16_surrogate_second(second))
			code = surrogate_pair_to_codepoint(code, second);
	}
	if (code == 0 || is_utf16_surrogate_first(code) || is_utf16_surrogate_second(code))
		ereport(ERROR,
				(errcode(ERRCODE_UNTRANSLATABLE_CHARACTER),
				 errmsg("\\u%04x in a JSON string cannot be converted to text", code)));
	catalog_unicode_to_server(code, character);
	appendStringInfoString(out, character);
}

char *
catalog_doc_string(const CatalogDoc *string)
{
	static const char escapes[] = "b\bf\fn\nr\rt\t";
	const char *next = string->source + 1;
	StringInfoData out;

	Assert(string->kind == CATALOG_DOC_STRING);
	if (memchr(next, '\\', string->length - 2) == NULL)
		return pnstrdup(next, string->length - 2);

	initStringInfo(&out);
	while (*next != '"')
	{
		if (*next != '\\')
			appendStringInfoCharMacro(&out, *next++);
		else if (next[1] == 'u')
			take_code_point(&next, &out);
		else
		{
			const char *known = strchr(escapes, next[1]);

			appendStringInfoChar(&out, *((known ? known : next) + 1));
			next += 2;
		}
	}
	return out.data;
}

/* Returns false unless the value is a whole number that fits. */
bool
catalog_doc_integer(const CatalogDoc *doc, int64 *value)
{
	char *end;

	if (doc->kind != CATALOG_DOC_NUMBER)
		return false;
	errno = 0;
	*value = strtoi64(doc->source, &end, 10);
	return errno == 0 && end == doc->source + doc->length;
}

/* Either may be NULL.  Numbers are equal only if they are spelt alike. */
bool
catalog_doc_equal(CatalogDoc *a, CatalogDoc *b)
{
	ListCell *x;
	ListCell *y;

	if (a == NULL || b == NULL || a->kind != b->kind)
		return a == b;
	if (a->source != NULL && b->source != NULL && a->length == b->length &&
		memcmp(a->source, b->source, a->length) == 0)
		return true;
	if (a->kind == CATALOG_DOC_STRING)
		return strcmp(catalog_doc_string(a), catalog_doc_string(b)) == 0;
	if (a->kind < CATALOG_DOC_ARRAY)
		return false;

	if (a->kind == CATALOG_DOC_OBJECT)
	{
		/* Merging sorts the members, and drops those that are null. */
		a = catalog_doc_member(NULL, a);
		b = catalog_doc_member(NULL, b);
		catalog_doc_merge(a, NIL);
		catalog_doc_merge(b, NIL);
	}
	if (list_length(catalog_doc_parts(a)) != list_length(catalog_doc_parts(b)))
		return false;
	forboth(x, a->parts, y, b->parts)
	{
		if (!catalog_same_text(((CatalogDoc *) lfirst(x))->key,
							   ((CatalogDoc *) lfirst(y))->key) ||
			!catalog_doc_equal(lfirst(x), lfirst(y)))
			return false;
	}
	return true;
}

static void
append_doc(StringInfo out, const CatalogDoc *doc)
{
	bool is_object = doc->kind == CATALOG_DOC_OBJECT;
	ListCell *cell;

	if (doc->source != NULL)
	{
		appendBinaryStringInfo(out, doc->source, doc->length);
		return;
	}
	appendStringInfoChar(out, is_object ? '{' : '[');
	foreach(cell, doc->parts)
	{
		if (foreach_current_index(cell) > 0)
			appendStringInfoChar(out, ',');
		if (is_object)
		{
			escape_json(out, ((CatalogDoc *) lfirst(cell))->key);
			appendStringInfoChar(out, ':');
		}
		append_doc(out, lfirst(cell));
	}
	appendStringInfoChar(out, is_object ? '}' : ']');
}

char *
catalog_doc_to_string(const CatalogDoc *doc)
{
	StringInfoData out;

	initStringInfo(&out);
	append_doc(&out, doc);
	return out.data;
}

/* A null pointer gives null. */
CatalogDoc *
catalog_doc_of_text(const char *value)
{
	StringInfoData out;
	CatalogDoc *doc;

	if (value == NULL)
		return catalog_doc_trusted("null");
	initStringInfo(&out);
	escape_json(&out, value);
	doc = catalog_doc_trusted(pstrdup(out.data));
	pfree(out.data);
	return doc;
}

CatalogDoc *
catalog_doc_of_long(int64 value)
{
	char *digits = palloc(MAXINT8LEN + 1);

	(void) pg_lltoa(value, digits);
	return catalog_doc_trusted(digits);
}

CatalogDoc *
catalog_doc_of_parts(CatalogDocKind kind, List *parts)
{
	CatalogDoc *doc = palloc(sizeof(CatalogDoc));

	*doc = (CatalogDoc){.kind = kind, .parts = parts};
	return doc;
}

/* A copy of the value under this key.  The two share what lies within. */
CatalogDoc *
catalog_doc_member(const char *key, const CatalogDoc *value)
{
	CatalogDoc *member = palloc(sizeof(CatalogDoc));

	*member = *value;
	member->key = key;
	member->parts = list_copy(value->parts);
	return member;
}

/* Returns the new member, which takes the place of an old one. */
CatalogDoc *
catalog_doc_set(CatalogDoc *object, const char *key, const CatalogDoc *value)
{
	CatalogDoc *member = catalog_doc_member(key, value);
	bool replaced = false;
	ListCell *cell;

	foreach(cell, catalog_doc_parts(object))
	{
		if (strcmp(((CatalogDoc *) lfirst(cell))->key, key) != 0)
			continue;
		if (replaced)
			object->parts = foreach_delete_current(object->parts, cell);
		else
			lfirst(cell) = member;
		replaced = true;
	}
	if (!replaced)
		object->parts = lappend(object->parts, member);
	return member;
}

/* Returns whether it was there. */
bool
catalog_doc_remove(CatalogDoc *object, const char *key)
{
	int before = list_length(catalog_doc_parts(object));
	ListCell *cell;

	foreach(cell, object->parts)
	{
		if (strcmp(((CatalogDoc *) lfirst(cell))->key, key) == 0)
			object->parts = foreach_delete_current(object->parts, cell);
	}
	return list_length(object->parts) < before;
}

void
catalog_doc_add(CatalogDoc *array, CatalogDoc *value)
{
	array->parts = lappend(catalog_doc_parts(array), value);
}

typedef struct RankedMember
{
	CatalogDoc *member;
	int rank;
} RankedMember;

static int
compare_members(const void *a, const void *b)
{
	const RankedMember *x = a;
	const RankedMember *y = b;
	int order = strcmp(x->member->key, y->member->key);

	return order != 0 ? order : x->rank - y->rank;
}

/* Sets many members at once; null removes one.  Leaves them sorted by key. */
void
catalog_doc_merge(CatalogDoc *object, List *members)
{
	List *all = list_concat_copy(catalog_doc_parts(object), members);
	int count = list_length(all);
	RankedMember *ranked = palloc_array(RankedMember, count);

	for (int i = 0; i < count; i++)
		ranked[i] = (RankedMember){list_nth(all, i), i};
	qsort(ranked, count, sizeof(RankedMember), compare_members);

	object->parts = NIL;
	for (int i = 0; i < count; i++)
	{
		CatalogDoc *member = ranked[i].member;

		if (member->kind != CATALOG_DOC_NULL &&
			(i + 1 == count || strcmp(member->key, ranked[i + 1].member->key) != 0))
			object->parts = lappend(object->parts, member);
	}
	pfree(ranked);
}
