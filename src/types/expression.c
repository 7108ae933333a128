/*
 * expression.c
 *		Finding the column names in an engine's SQL expression.
 *
 * We never evaluate these, so we do not parse them either.  A column is a word,
 * bare or in backticks, outside strings and comments, that is neither called as a
 * function, nor a field after a dot, nor a type or a unit of time.  Columns are
 * often called "date" or "day", so those are told apart by what is beside them.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "miscadmin.h"
#include "parser/scansup.h"

#include "base/text.h"
#include "types/expression.h"

typedef struct Word
{
	const char *start;
	const char *end;
	char *name;
} Word;

typedef struct Scanner
{
	const char *next;
	bool column_may_follow;
} Scanner;

static bool
is_word_byte(char c)
{
	return c == '_' || IS_HIGHBIT_SET(c) || (c >= '0' && c <= '9') ||
		   ((c | 0x20) >= 'a' && (c | 0x20) <= 'z');
}

/* Returns where the string or comment at p ends; p itself if none starts there. */
static const char *
skip_inert(const char *p)
{
	const char *end = p + 1;

	if (strncmp(p, "--", 2) == 0)
		return p + strcspn(p, "\n");
	if (strncmp(p, "/*", 2) == 0)
		return (end = strstr(p + 2, "*/")) ? end + 2 : p + strlen(p);
	if (*p != '\'' && *p != '"')
		return p;

	while (*end != '\0' && *end != *p)
		end += *end == '\\' && end[1] != '\0' ? 2 : 1;
	return *end != '\0' ? end + 1 : end;
}

static Word
read_word(const char *p)
{
	const char *start = p;
	char *name;
	char *to;

	if (*p != '`')
	{
		while (is_word_byte(*p))
			p++;
		return (Word){start, p, pnstrdup(start, p - start)};
	}

	for (p++; *p != '\0' && (*p != '`' || p[1] == '`');)
		p += *p == '`' ? 2 : 1;
	name = to = palloc0(p - start);
	for (const char *from = start + 1; from < p; from += *from == '`' ? 2 : 1)
		*to++ = *from;
	return (Word){start, *p == '`' ? p + 1 : p, name};
}

static const char *
skip_space(const char *p)
{
	while (scanner_isspace(*p))
		p++;
	return p;
}

/* Is it this keyword, and not in backticks? */
static bool
is_keyword(const Word *word, const char *keyword)
{
	return *word->start != '`' && catalog_same_name(word->name, keyword);
}

/* Finds the next column name, and moves the scanner past it. */
static bool
next_column(Scanner *scanner, Word *word)
{
	while (*(scanner->next = skip_space(scanner->next)) != '\0')
	{
		const char *start = scanner->next;
		const char *end = skip_inert(start);
		bool is_column = scanner->column_may_follow;
		char following;

		CHECK_FOR_INTERRUPTS();
		if (end > start || (*start != '`' && !is_word_byte(*start)))
		{
			bool is_comment = end > start && *start != '\'' && *start != '"';

			/* No column directly follows an operand: INTERVAL '1' day. */
			if (!is_comment)
				scanner->column_may_follow = strchr(".)'\"", *start) == NULL;
			scanner->next = Max(end, start + 1);
			continue;
		}

		*word = read_word(start);
		scanner->next = skip_space(word->end);
		following = *scanner->next;
		if (start + strspn(start, "0123456789") == word->end)
		{
			scanner->column_may_follow = false;
			continue;
		}

		/* CAST(x AS date), INTERVAL '1-2' year TO month, extract(day FROM x) */
		scanner->column_may_follow = !is_keyword(word, "as") && !is_keyword(word, "to");
		if (following == '(' && is_keyword(word, "extract"))
		{
			scanner->next++;
			scanner->column_may_follow = false;
		}
		if (is_column && following != '(' && following != '\'' && following != '"')
			return true;
	}
	return false;
}

/* The words that could be columns; keywords are among them. */
List *
catalog_expression_names(const char *expression)
{
	Scanner scanner = {expression, true};
	List *names = NIL;
	Word word;

	while (next_column(&scanner, &word))
		names = lappend(names, word.name);
	return names;
}

/*
 * The map gives a new name for each old one.  That is always quoted, since we do not
 * know the engine's keywords.
 */
char *
catalog_expression_rename(const char *expression, CatalogNameMap *new_names)
{
	Scanner scanner = {expression, true};
	const char *copied = expression;
	StringInfoData result;
	Word word;

	initStringInfo(&result);
	while (next_column(&scanner, &word))
	{
		const char *new_name = catalog_name_map_get(new_names, word.name);

		if (new_name == NULL)
			continue;
		appendBinaryStringInfo(&result, copied, (int) (word.start - copied));
		appendStringInfoChar(&result, '`');
		for (const char *p = new_name; *p != '\0'; p++)
			appendBinaryStringInfo(&result, *p == '`' ? "``" : p, *p == '`' ? 2 : 1);
		appendStringInfoChar(&result, '`');
		copied = word.end;
	}
	appendStringInfoString(&result, copied);
	return result.data;
}
