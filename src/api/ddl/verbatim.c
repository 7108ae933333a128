/*
 * verbatim.c
 *		Finding the end of an engine's own SQL, which is kept as it was written.
 *
 * Its grammar is not ours to know, so only quotes and brackets are followed.
 */
#include "postgres.h"

#include "api/ddl/parser.h"

/* Just past the token that is next, which is not consumed; NULL if it has no end. */
static const char *
token_end(const CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	const char *p = start;
	bool raw = false;
	char quote;

	if (catalog_ddl_at_string(ddl))
		raw = catalog_is_word_byte(*p);
	else if (*p != '`')
	{
		while (catalog_is_word_byte(*p))
			p++;
		return Max(p, start + 1);
	}

	p += raw ? 1 : 0;
	for (quote = *p++; *p != quote || p[1] == quote; p++)
	{
		if (*p == '\0')
			return NULL;
		if (*p == quote || (*p == '\\' && !raw && quote != '`' && p[1] != '\0'))
			p++;
	}
	return p + 1;
}

/* Passes over a token, or all that is in brackets.  Returns where that ends. */
const char *
catalog_ddl_skip(CatalogDdl *ddl)
{
	const char *end;
	int depth = 0;

	do
	{
		char first = *ddl->scanner.next;

		if (catalog_ddl_at_end(ddl))
			catalog_ddl_expected(ddl, depth > 0 ? "\")\"" : "more");
		if (first == '(' || first == '[')
			depth++;
		else if ((first == ')' || first == ']') && --depth < 0)
			catalog_ddl_fail(ddl, ddl->scanner.next, "A bracket closes nothing");
		end = token_end(ddl);
		if (end == NULL)
			catalog_ddl_fail(ddl, ddl->scanner.next,
							 "An unterminated quotation starts");
		catalog_scanner_advance(&ddl->scanner, (int) (end - ddl->scanner.next));
	} while (depth > 0);
	return end;
}

/* An engine's SQL, as written, up to a phrase or else to the end of the statement. */
char *
catalog_ddl_text_until(CatalogDdl *ddl, const char *phrase, const char *what)
{
	const char *start = ddl->scanner.next;
	const char *end;

	if (catalog_ddl_at_end(ddl) || catalog_ddl_peek(ddl, ",|)"))
		catalog_ddl_expected(ddl, what);
	do
		end = catalog_ddl_skip(ddl);
	while (!catalog_ddl_at_end(ddl) && !(phrase && catalog_ddl_peek(ddl, phrase)));
	return pnstrdup(start, end - start);
}

/*
 * What catalog_ddl_text_until() would make of a stored query, if that were the end
 * of a statement.  NULL if it would fail, or if another statement follows.
 */
char *
catalog_ddl_lone_query(const char *text)
{
	CatalogDdl ddl = catalog_ddl_open(text);
	const char *start = ddl.scanner.next;
	const char *end = NULL;
	int depth = 0;

	while (!catalog_ddl_at_end(&ddl))
	{
		const char *token = ddl.scanner.next;

		depth += (*token == '(' || *token == '[') - (*token == ')' || *token == ']');
		end = token_end(&ddl);
		if (end == NULL || depth < 0 || strncmp(token, "/*", 2) == 0)
			return NULL;
		catalog_scanner_advance(&ddl.scanner, (int) (end - token));
	}
	while (catalog_scan_symbol(&ddl.scanner, ';'))
		;
	if (end == NULL || depth > 0 || *start == ',' || *ddl.scanner.next != '\0')
		return NULL;
	return pnstrdup(start, end - start);
}

/* An engine's SQL between parentheses, which may be nothing. */
char *
catalog_ddl_parenthesized(CatalogDdl *ddl)
{
	char *text = "";

	catalog_ddl_expect(ddl, "(");
	if (!catalog_ddl_peek(ddl, ")"))
		text = catalog_ddl_text_until(ddl, ")", "an expression");
	catalog_ddl_expect(ddl, ")");
	return text;
}
