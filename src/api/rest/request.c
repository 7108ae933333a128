/*
 * request.c
 *		Reading a request: its path, query, headers and body.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/rest/rest.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/levels.h"

#define LEVEL_SEPARATOR "\x1F"

pg_noreturn static void
refuse(const char *message)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg_internal("%s", message)));
}

/* Takes text that ends in a NUL, and refuses any other NUL. */
static char *
from_utf8(char *text, size_t length, const char *what)
{
	if (!pg_verify_mbstr(PG_UTF8, text, (int) length, true))
		refuse(psprintf("%s is not UTF-8 text", what));
	return pg_any_to_server(text, (int) length, PG_UTF8);
}

/* Iceberg's Java client writes a space as a plus sign, in paths too. */
char *
catalog_rest_decode(const char *encoded, size_t length)
{
	const char *end = encoded + length;
	char *decoded = palloc(length + 1);
	size_t size = 0;

	while (encoded < end)
	{
		char c = *encoded++;

		if (c == '%')
		{
			if (end - encoded < 2 || !isxdigit((unsigned char) encoded[0]) ||
				!isxdigit((unsigned char) encoded[1]))
				refuse("a percent sign is not followed by two hexadecimal digits");
			(void) hex_decode(encoded, 2, &c);
			encoded += 2;
		}
		else if (c == '+')
			c = ' ';
		decoded[size++] = c;
	}
	decoded[size] = '\0';
	return from_utf8(decoded, size, "what is percent-encoded");
}

char *
catalog_rest_encode(const char *text)
{
	const char *next = pg_server_to_any(text, (int) strlen(text), PG_UTF8);
	StringInfoData encoded;

	initStringInfo(&encoded);
	for (; *next != '\0'; next++)
	{
		if ((!IS_HIGHBIT_SET(*next) && isalnum((unsigned char) *next)) ||
			strchr("-_.", *next) != NULL)
			appendStringInfoChar(&encoded, *next);
		else
			appendStringInfo(&encoded, "%%%02X", (unsigned char) *next);
	}
	return encoded.data;
}

/* The first value of this name in a query or a form; NULL if there is none. */
char *
catalog_rest_field(const char *form, const char *name)
{
	size_t name_length = strlen(name);

	for (; *form != '\0'; form += *form == '&')
	{
		size_t length = strcspn(form, "&");

		if (strcspn(form, "=&") == name_length && memcmp(form, name, name_length) == 0)
		{
			size_t skipped = Min(name_length + 1, length);

			return catalog_rest_decode(form + skipped, length - skipped);
		}
		form += length;
	}
	return NULL;
}

char *
catalog_rest_parameter(const RestCall *call, const char *name)
{
	const char *query = strchr(call->target, '?');

	return query ? catalog_rest_field(query + 1, name) : NULL;
}

/* PyIceberg writes "True". */
bool
catalog_rest_flag(const RestCall *call, const char *name)
{
	char *value = catalog_rest_parameter(call, name);

	if (value == NULL || catalog_same_name(value, "false"))
		return false;
	if (!catalog_same_name(value, "true"))
		refuse(psprintf("%s must be true or false", name));
	return true;
}

/* The name is in lower case. */
const char *
catalog_rest_header(const RestCall *call, const char *name)
{
	for (int i = 0; i + 1 < list_length(call->headers); i += 2)
	{
		if (catalog_same_text(list_nth(call->headers, i), name))
			return list_nth(call->headers, i + 1);
	}
	return NULL;
}

char *
catalog_rest_content(const RestCall *call)
{
	char *text = palloc(call->content.length + 1);

	memcpy(text, call->content.data, call->content.length);
	text[call->content.length] = '\0';
	return from_utf8(text, call->content.length, "the body");
}

/* Members that we do not know are stored too, and must not spoil the file. */
static void
check_strings(CatalogDoc *doc)
{
	ListCell *cell;

	check_stack_depth();
	if (doc->kind == CATALOG_DOC_STRING)
		pfree(catalog_doc_string(doc));
	foreach(cell, doc->kind >= CATALOG_DOC_ARRAY ? catalog_doc_parts(doc) : NIL)
		check_strings(lfirst(cell));
}

CatalogDoc *
catalog_rest_body(const RestCall *call)
{
	char *text = catalog_rest_content(call);
	CatalogDoc *body = catalog_doc_parse(text);

	if (body->kind != CATALOG_DOC_OBJECT)
		refuse("the body is not a JSON object");
	if (strstr(text, "\\u") != NULL)
		check_strings(catalog_doc_trusted(text));
	return body;
}

/* Old clients use the protocol's own separator, whatever they are told. */
static size_t
level_length(const char *text)
{
	const char separators[] = {*LEVEL_SEPARATOR, *catalog_rest_separator, '\0'};

	return strcspn(text, separators);
}

/* Split at a dot, a level still names the same database. */
static bool
survives_splitting(const char *level)
{
	if (*catalog_rest_separator == '.')
		return strstr(level, LEVEL_SEPARATOR) == NULL;
	return level[level_length(level)] == '\0';
}

/* A namespace, as a path or a query gives it. */
List *
catalog_rest_split_levels(const char *text)
{
	List *levels = NIL;

	do
	{
		size_t length = level_length(text);

		levels = lappend(levels, pnstrdup(text, length));
		text += length;
	} while (*text++ != '\0');
	return levels;
}

/* In the call's catalog.  Without an object, the name is the namespace's. */
RestName
catalog_rest_name(const RestCall *call, List *levels, char *object)
{
	RestName name = {levels,
					 {call->subject.name.catalog, catalog_levels_join(levels), object}};
	ListCell *cell;

	foreach(cell, levels)
	{
		catalog_name_check_part(lfirst(cell));
		if (!survives_splitting(lfirst(cell)))
			refuse("a level of a namespace cannot hold the separator of levels");
	}
	catalog_name_check_part(name.name.database);
	if (object != NULL)
		catalog_name_check_part(object);
	return name;
}

/* A member that is a TableIdentifier. */
RestName
catalog_rest_identifier(const RestCall *call, CatalogDoc *holder, const char *key)
{
	CatalogDoc *identifier = catalog_doc_typed(holder, key, CATALOG_AN_OBJECT, true);

	return catalog_rest_name(call, catalog_doc_texts(identifier, "namespace"),
							 catalog_doc_text(identifier, "name", true));
}
