/*
 * reply.c
 *		Making a reply, and cutting a list into pages.
 *
 * A page token is the last name on the page before, so paging keeps no state, and
 * a name that exists throughout is listed exactly once.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "base/text.h"

/* For a client that takes pages, and has not said how large. */
#define DEFAULT_PAGE_SIZE 10000

void
catalog_rest_reply(RestCall *call, const CatalogDoc *body)
{
	call->status = 200;
	call->reply = catalog_doc_to_string(body);
}

void
catalog_rest_add_header(RestCall *call, const char *name, const char *value)
{
	call->reply_headers =
		lappend(lappend(call->reply_headers, pstrdup(name)), pstrdup(value));
}

/* An array, from a List of C strings. */
CatalogDoc *
catalog_rest_texts(List *texts)
{
	List *parts = NIL;
	ListCell *cell;

	foreach(cell, texts)
		parts = lappend(parts, catalog_doc_of_text(lfirst(cell)));
	return catalog_doc_array(parts);
}

/* As Iceberg writes a name in messages. */
char *
catalog_rest_show(RestName name)
{
	if (name.name.object == NULL)
		return name.name.database;
	return psprintf("%s.%s", name.name.database, name.name.object);
}

/* Only a client that sends a token, which at first is empty, asks for pages. */
RestPage
catalog_rest_page(const RestCall *call)
{
	char *token = catalog_rest_parameter(call, "pageToken");
	char *size = catalog_rest_parameter(call, "pageSize");
	RestPage page = {"", DEFAULT_PAGE_SIZE};

	if (size != NULL && (!catalog_parse_count(size, &page.size) || page.size < 1))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("pageSize must be a positive integer")));
	if (token != NULL)
		page.after = catalog_rest_decode(token, strlen(token));
	if (token == NULL || page.size > PG_INT32_MAX)
		page.size = PG_INT32_MAX;
	return page;
}

/* Takes the names that follow the page before: all, or more than will fit. */
void
catalog_rest_reply_page(RestCall *call, const char *key, List *names,
						CatalogDoc *(*describe)(const RestCall *call, char *name))
{
	int count = (int) Min(list_length(names), catalog_rest_page(call).size);
	CatalogDoc *body = catalog_doc_object();
	CatalogDoc *items = catalog_doc_set(body, key, catalog_doc_array(NIL));

	for (int i = 0; i < count; i++)
		catalog_doc_add(items, describe(call, list_nth(names, i)));
	catalog_doc_set_text(body, "next-page-token",
						 count < list_length(names)
							 ? catalog_rest_encode(list_nth(names, count - 1))
							 : NULL);
	catalog_rest_reply(call, body);
}
