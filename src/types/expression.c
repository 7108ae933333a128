/*
 * expression.c
 *		Finding the column names in an engine's SQL expression.
 *
 * We never evaluate these, so we do not parse them either.  A column is a word,
 * bare or in backticks, outside strings and comments, that is neither called as a
 * function, nor a field after a dot, nor the type of a literal.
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
	Word word = {.start = p};
	StringInfoData name;

	if (*p != '`')
	{
		while (is_word_byte(*p))
			p++;
		return (Word){word.start, p, pnstrdup(word.start, p - word.start)};
	}

	initStringInfo(&name);
	for (p++; *p != '\0' && (*p != '`' || *++p == '`'); p++)
		appendStringInfoChar(&name, *p);
	return (Word){word.start, p, name.data};
}

/* Finds the next column name at or after *cursor, and moves that past it. */
static bool
next_column(const char **cursor, Word *word)
{
	const char *p = *cursor;
	char previous = ' ';

	while (*p != '\0')
	{
		const char *end = skip_inert(p);

		CHECK_FOR_INTERRUPTS();
		if (end == p && (*p == '`' || is_word_byte(*p)))
		{
			const char *next;

			*word = read_word(p);
			for (next = end = word->end; scanner_isspace(*next);)
				next++;
			if (previous != '.' && *next != '(' && *next != '\'' &&
				strspn(p, "0123456789") < (size_t) (end - p))
			{
				*cursor = end;
				return true;
			}
		}
		if (!scanner_isspace(*p))
			previous = *p;
		p = Max(end, p + 1);
	}
	return false;
}

/* The words that could be columns; keywords are among them. */
List *
catalog_expression_names(const char *expression)
{
	List *names = NIL;
	Word word;

	while (next_column(&expression, &word))
		names = lappend(names, word.name);
	return names;
}

/* The new name is always quoted, since we do not know the engine's keywords. */
char *
catalog_expression_rename(const char *expression, const char *old_name,
						  const char *new_name)
{
	const char *copied = expression;
	StringInfoData result;
	Word word;

	initStringInfo(&result);
	while (next_column(&expression, &word))
	{
		if (!catalog_same_name(word.name, old_name))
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
