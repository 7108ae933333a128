/*
 * document.c
 *		Fuzzes the reader of JSON documents.
 *
 * A document is taken apart and built anew from its decoded keys, strings and
 * integers.  To the server's jsonb, the result must equal the input.
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/builtins.h"

#include "base/document.h"
#include "lib/backend.h"

static CatalogDoc *
rebuild(CatalogDoc *doc)
{
	List *parts = NIL;
	ListCell *cell;
	int64 integer;

	if (doc->kind == CATALOG_DOC_STRING)
		return catalog_doc_of_text(catalog_doc_string(doc));
	if (catalog_doc_integer(doc, &integer) && integer != 0) /* -0 is spelt apart */
		return catalog_doc_of_long(integer);
	if (doc->kind != CATALOG_DOC_ARRAY && doc->kind != CATALOG_DOC_OBJECT)
		return doc;

	foreach(cell, catalog_doc_parts(doc))
	{
		CatalogDoc *part = lfirst(cell);

		parts = lappend(parts, catalog_doc_member(part->key, rebuild(part)));
	}
	return catalog_doc_of_parts(doc->kind, parts);
}

static void
check_document(const char *input)
{
	CatalogDoc *doc;
	char *rebuilt;
	Datum expected;
	Datum found;

	fuzz_allow("22P02 54000");
	doc = catalog_doc_parse(input);

	/* Text can hold neither \u0000 nor half a surrogate pair. */
	fuzz_allow(strstr(input, "\\u") ? "22P05" : "");
	rebuilt = pstrdup(catalog_doc_to_string(rebuild(doc)));
	fuzz_allow("");

	FUZZ_REQUIRE(
		catalog_doc_equal(catalog_doc_parse(input), catalog_doc_parse(rebuilt)));
	if (!fuzz_server_input(JSONBOID, input, &expected))
		return;
	FUZZ_REQUIRE(fuzz_server_input(JSONBOID, rebuilt, &found));
	FUZZ_REQUIRE(DatumGetBool(DirectFunctionCall2(jsonb_eq, expected, found)));
}

/* What jsonb takes, we take. */
static void
check_nothing_good_is_refused(const char *input)
{
	Datum ignored;

	fuzz_allow("54000");
	if (fuzz_server_input(JSONBOID, input, &ignored))
		(void) rebuild(catalog_doc_parse(input));
}

const FuzzCheck fuzz_checks[] = {check_document, check_nothing_good_is_refused, NULL};
const char *const fuzz_setup = NULL;
