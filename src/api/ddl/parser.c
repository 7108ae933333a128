/*
 * parser.c
 *		Reading the words of a DDL script, and saying where a mistake is.
 *
 * No word is reserved, since Hive, Spark and Athena disagree about which are.
 * Unlike the scanner beneath them, these functions raise an error at a mistake.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"

#include "api/ddl/parser.h"

#define NO_BREAK_SPACE "\xC2\xA0"

/*
 * Text from a web page or a chat has no-break spaces, which would pass for parts of
 * names.  Makes those between tokens plain, in place; what is quoted is left alone.
 */
char *
catalog_ddl_plain_spaces(char *script)
{
	const char *copied = script;
	char *out = script;
	CatalogDdl ddl = catalog_ddl_open(script);

	if (GetDatabaseEncoding() != PG_UTF8 || strstr(script, NO_BREAK_SPACE) == NULL)
		return script;

	while (*ddl.scanner.next != '\0' && ddl.scanner.problem == NULL)
	{
		const char *p = ddl.scanner.next;

		if (catalog_ddl_at_string(&ddl))
			(void) catalog_require_string(&ddl.scanner);
		else if (*p == '`')
			(void) catalog_require_identifier(&ddl.scanner, "a name");
		else if (strncmp(p, NO_BREAK_SPACE, 2) != 0)
			catalog_scanner_advance(&ddl.scanner, 1);
		else
		{
			memmove(out, copied, p - copied);
			out += p - copied;
			*out++ = ' ';
			copied = p + 2;
			catalog_scanner_advance(&ddl.scanner, 2);
		}
	}
	memmove(out, copied, strlen(copied) + 1);
	return script;
}

CatalogDdl
catalog_ddl_open(const char *source)
{
	CatalogDdl ddl = {.statement = {source, 1, 1}};

	catalog_scanner_init(&ddl.scanner, source, 0);
	return ddl;
}

/* Only moves forward, so that numbering every statement reads the script once. */
void
catalog_ddl_seek(CatalogDdlPosition *position, const char *to)
{
	for (const char *p = position->at; p < to; p += pg_mblen(p))
	{
		if (*p == '\n' || (*p == '\r' && p[1] != '\n'))
		{
			position->line++;
			position->column = 1;
		}
		else if (strncmp(p, CATALOG_BYTE_ORDER_MARK, 3) != 0)
			position->column++;
	}
	position->at = to;
}

/* Raises the failure that the scanner has recorded. */
void
catalog_ddl_report(const CatalogDdl *ddl)
{
	CatalogDdlPosition position = ddl->statement;

	catalog_ddl_seek(&position, ddl->scanner.problem_at);
	if (ddl->scanner.past_limit)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("data type at line %d, column %d is past a limit",
							   position.line, position.column),
						errdetail("%s.", ddl->scanner.problem)));
	ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
					errmsg("syntax error at line %d, column %d", position.line,
						   position.column),
					errdetail("%s.", ddl->scanner.problem)));
}

void
catalog_ddl_fail(CatalogDdl *ddl, const char *at, const char *problem)
{
	(void) catalog_scanner_fail(&ddl->scanner, at, problem);
	catalog_ddl_report(ddl);
}

void
catalog_ddl_expected(CatalogDdl *ddl, const char *what)
{
	if (strncmp(ddl->scanner.next, "/*", 2) == 0)
		catalog_ddl_fail(ddl, ddl->scanner.next, "An unterminated comment starts");
	(void) catalog_scanner_expected(&ddl->scanner, what);
	catalog_ddl_report(ddl);
}

/* For what an engine would take, and so is no mistake. */
void
catalog_ddl_refuse(const char *what, const char *reason)
{
	ereport(ERROR,
			(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
			 errmsg("%s is not supported", what), errdetail_internal("%s", reason)));
}

/* Consumes one of the alternatives with which the phrase starts. */
static bool
scan_alternative(CatalogScanner *scanner, const char *phrase)
{
	for (;;)
	{
		size_t length = strcspn(phrase, "| ");

		if (pg_strncasecmp(scanner->next, phrase, length) == 0 &&
			!(catalog_is_word_byte(*phrase) &&
			  catalog_is_word_byte(scanner->next[length])))
		{
			catalog_scanner_advance(scanner, (int) length);
			return true;
		}
		if (phrase[length] != '|')
			return false;
		phrase += length + 1;
	}
}

/* Consumes as much as matches.  Returns the rest of the phrase, if there is any. */
static const char *
scan_phrase(CatalogScanner *scanner, const char *phrase)
{
	while (scan_alternative(scanner, phrase))
	{
		phrase = strchr(phrase, ' ');
		if (phrase == NULL)
			break;
		phrase++;
	}
	return phrase;
}

bool
catalog_ddl_accept(CatalogDdl *ddl, const char *phrase)
{
	const char *start = ddl->scanner.next;

	if (scan_phrase(&ddl->scanner, phrase) == NULL)
		return true;
	ddl->scanner.next = start;
	return false;
}

bool
catalog_ddl_peek(const CatalogDdl *ddl, const char *phrase)
{
	CatalogScanner ahead = ddl->scanner;

	return scan_phrase(&ahead, phrase) == NULL;
}

/* A phrase as messages give it: the first of each set of alternatives, in capitals. */
char *
catalog_ddl_phrase_name(const char *phrase)
{
	char *name = palloc0(strlen(phrase) + 1);

	for (char *out = name; *phrase != '\0';)
	{
		if (*phrase == '|')
			phrase += strcspn(phrase, " ");
		else
			*out++ = (char) pg_ascii_toupper((unsigned char) *phrase++);
	}
	return name;
}

void
catalog_ddl_expect(CatalogDdl *ddl, const char *phrase)
{
	const char *missing = scan_phrase(&ddl->scanner, phrase);

	if (missing != NULL)
		catalog_ddl_expected(ddl, psprintf("\"%s\"", catalog_ddl_phrase_name(missing)));
}

const void *
catalog_ddl_match(CatalogDdl *ddl, const void *table, size_t count, size_t size)
{
	for (size_t i = 0; i < count; i++)
	{
		const void *entry = (const char *) table + i * size;

		if (catalog_ddl_accept(ddl, *(const char *const *) entry))
			return entry;
	}
	return NULL;
}

bool
catalog_ddl_at_end(const CatalogDdl *ddl)
{
	return *ddl->scanner.next == ';' || *ddl->scanner.next == '\0';
}

bool
catalog_ddl_at_string(const CatalogDdl *ddl)
{
	const char *p = ddl->scanner.next;

	if (*p == 'r' || *p == 'R')
		p++;
	return *p == '\'' || *p == '"';
}

/* Consumes a word that may come before a name, unless it is the name. */
bool
catalog_ddl_accept_before_name(CatalogDdl *ddl, const char *phrase)
{
	CatalogDdl ahead = *ddl;

	return catalog_ddl_accept(&ahead, phrase) && !catalog_ddl_at_end(&ahead) &&
		   !catalog_ddl_peek(&ahead, ".") && catalog_ddl_accept(ddl, phrase);
}

/* A statement calls this before it acts, so that a mistake is reported as one. */
void
catalog_ddl_end(CatalogDdl *ddl)
{
	if (!catalog_ddl_at_end(ddl))
		catalog_ddl_expected(ddl, "the end of the statement");
}
