/*
 * parser.c
 *		Reading the words, names and literals of a DDL script.
 *
 * No word is reserved, since Hive, Spark and Athena disagree about which are.
 * Unlike the scanner beneath them, these functions raise an error at a mistake.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "api/ddl/parser.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/object.h"
#include "types/data_type.h"

#define NO_BREAK_SPACE "\xC2\xA0"
#define NAME_BYTES "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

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
pg_noreturn static void
report_failure(const CatalogDdl *ddl)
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
	report_failure(ddl);
}

void
catalog_ddl_expected(CatalogDdl *ddl, const char *what)
{
	if (strncmp(ddl->scanner.next, "/*", 2) == 0)
		catalog_ddl_fail(ddl, ddl->scanner.next, "An unterminated comment starts");
	(void) catalog_scanner_expected(&ddl->scanner, what);
	report_failure(ddl);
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

static char *
read_literal(CatalogDdl *ddl)
{
	const char *literal = ddl->scanner.next;
	char *buffer = NULL;
	char *value;

	if (catalog_require_string(&ddl->scanner))
		buffer = catalog_scanner_string_value(&ddl->scanner, literal);
	if (buffer == NULL)
		report_failure(ddl);

	/* A StringInfo's kilobyte for each would add up in a long statement. */
	value = pstrdup(buffer);
	pfree(buffer);
	return value;
}

/* A word, or anything in backticks or, as Athena writes, in double quotes. */
char *
catalog_ddl_identifier(CatalogDdl *ddl, const char *what)
{
	const char *start = ddl->scanner.next;
	char *name = *start == '"' ? read_literal(ddl)
							   : catalog_require_identifier(&ddl->scanner, what);

	if (name == NULL)
		report_failure(ddl);
	if (*name == '\0')
		catalog_ddl_fail(ddl, start, "A name is empty");
	catalog_name_check_part(name);
	return name;
}

/* (column, ...) */
List *
catalog_ddl_identifiers(CatalogDdl *ddl)
{
	List *names = NIL;

	catalog_ddl_expect(ddl, "(");
	do
		names = lappend(names, catalog_ddl_identifier(ddl, "a column name"));
	while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return names;
}

/* Engines have their own names for the catalog that they are connected to. */
static bool
means_default_catalog(char *name)
{
	return (catalog_same_name(name, "spark_catalog") ||
			catalog_same_name(name, "awsdatacatalog")) &&
		   catalog_find(CATALOG_KIND_CATALOG, (CatalogName){name, NULL, NULL},
						CATALOG_SEE_CURRENT) == NULL;
}

/* The parts that are left out come from the settings. */
CatalogName
catalog_ddl_name(CatalogDdl *ddl, CatalogDepth depth)
{
	CatalogName name = {pstrdup(catalog_default_catalog), NULL, NULL};
	char **slots[] = {&name.catalog, &name.database, &name.object};
	char *parts[CATALOG_DEPTH_OBJECT];
	int count = 0;
	char *dot;

	do
	{
		if (count == (int) depth)
			catalog_ddl_fail(ddl, ddl->scanner.next, "A name has too many parts");
		parts[count++] = catalog_ddl_identifier(ddl, "a name");
	} while (catalog_ddl_accept(ddl, "."));

	/* Hive and Athena print `database.table` in one pair of quotes. */
	dot = strchr(parts[0], '.');
	if (depth == CATALOG_DEPTH_OBJECT && count == 1 && dot != NULL && dot != parts[0] &&
		dot[1] != '\0')
	{
		*dot = '\0';
		parts[count++] = dot + 1;
	}

	if (depth >= CATALOG_DEPTH_DATABASE)
		name.database = pstrdup(catalog_default_database);
	for (int i = 0; i < count; i++)
		*slots[depth - count + i] = parts[i];
	if (count == (int) depth && means_default_catalog(name.catalog))
		name.catalog = pstrdup(catalog_default_catalog);
	return name;
}

/* Literals that follow one another make one string. */
char *
catalog_ddl_string(CatalogDdl *ddl)
{
	char *first = read_literal(ddl);
	StringInfoData buf;

	if (!catalog_ddl_at_string(ddl))
		return first;
	initStringInfo(&buf);
	appendStringInfoString(&buf, first);
	while (catalog_ddl_at_string(ddl))
	{
		char *next = read_literal(ddl);

		appendStringInfoString(&buf, next);
		pfree(next);
	}
	return buf.data;
}

/* An engine's client would have put a value for ${name}; to keep it would mislead. */
char *
catalog_ddl_location(CatalogDdl *ddl)
{
	const char *literal = ddl->scanner.next;
	char *location = catalog_ddl_string(ddl);

	if (strstr(location, "${") != NULL &&
		strstr(pnstrdup(literal, ddl->scanner.next - literal), "${") != NULL)
		catalog_ddl_refuse(
			psprintf("the variable in location \"%s\"", catalog_excerpt(location)),
			"Variables must be replaced before the script is run.");
	return location;
}

/* The text of a string, a typed string, a number or a boolean; NULL for NULL. */
char *
catalog_ddl_constant(CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	size_t sign = (*start == '-' || *start == '+') ? 1 : 0;
	size_t length = sign + strspn(start + sign, "0123456789.");

	if (catalog_ddl_accept(ddl, "date|timestamp|timestamp_ntz") ||
		catalog_ddl_at_string(ddl))
		return catalog_ddl_string(ddl);
	if (catalog_ddl_accept(ddl, "true|false"))
		return pstrdup(*start == 't' || *start == 'T' ? "true" : "false");
	if (catalog_ddl_accept(ddl, "null"))
		return NULL;

	if (length == sign)
		catalog_ddl_expected(ddl, "a value");
	catalog_scanner_advance(&ddl->scanner, (int) length);

	/* A suffix gives the number's type, which is no part of its value. */
	if (ddl->scanner.next == start + length)
		(void) catalog_ddl_accept(ddl, "y|s|l|f|d|bd");
	return pnstrdup(start, length);
}

/* In canonical form. */
char *
catalog_ddl_type(CatalogDdl *ddl)
{
	CatalogType *type = catalog_scan_type(&ddl->scanner);
	char *buffer;
	char *result;

	if (type == NULL)
		report_failure(ddl);

	/* Hive's DDL has longer names for two types than its type strings have. */
	if (type->kind == CATALOG_TYPE_DOUBLE)
		(void) catalog_ddl_accept(ddl, "precision");
	else if (type->kind == CATALOG_TYPE_TIMESTAMP)
		(void) catalog_ddl_accept(ddl, "with local time zone");
	buffer = catalog_type_to_string(type);
	result = pstrdup(buffer);
	pfree(buffer);
	return result;
}

/* Words with dots between them, or one literal: its value may follow with no "=". */
char *
catalog_ddl_property_key(CatalogDdl *ddl)
{
	const char *start = ddl->scanner.next;
	size_t length = strspn(start, NAME_BYTES ".");

	if (catalog_ddl_at_string(ddl))
		return read_literal(ddl);
	if (length == 0)
		return catalog_ddl_identifier(ddl, "a property's name");
	catalog_scanner_advance(&ddl->scanner, (int) length);
	return pnstrdup(start, length);
}

/* (key [=] value, ...) */
Jsonb *
catalog_ddl_properties(CatalogDdl *ddl)
{
	CatalogJson *json = catalog_json_start();

	catalog_ddl_expect(ddl, "(");
	if (catalog_ddl_accept(ddl, ")"))
		return catalog_json_finish(json);
	do
	{
		char *key = catalog_ddl_property_key(ddl);

		(void) catalog_ddl_accept(ddl, "=");
		catalog_json_put_text(json, key, catalog_ddl_constant(ddl));
	} while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return catalog_json_finish(json);
}

/* [IF EXISTS] (key, ...), as the changes that remove those keys. */
Jsonb *
catalog_ddl_unset_properties(CatalogDdl *ddl)
{
	CatalogJson *json = catalog_json_start();

	(void) catalog_ddl_accept(ddl, "if exists");
	catalog_ddl_expect(ddl, "(");
	do
		catalog_json_put_text(json, catalog_ddl_property_key(ddl), NULL);
	while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return catalog_json_finish(json);
}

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
