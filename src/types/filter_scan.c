/*
 * filter_scan.c
 *		Splits a filter into tokens.
 *
 * No server encoding has an ASCII byte inside a multibyte character, so it is
 * safe to work on bytes.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "parser/scansup.h"

#include "base/limits.h"
#include "base/text.h"
#include "types/filter_scan.h"
#include "types/key_field.h"

typedef struct TokenSpelling
{
	const char *text;
	CatalogFilterToken token;
} TokenSpelling;

/* Each comes before those that are its prefixes. */
static const TokenSpelling symbols[] = {
	{",", CATALOG_TOKEN_COMMA},		  {"=", CATALOG_TOKEN_EQUAL},
	{"(", CATALOG_TOKEN_OPEN},		  {")", CATALOG_TOKEN_CLOSE},
	{"<>", CATALOG_TOKEN_NOT_EQUAL},  {"!=", CATALOG_TOKEN_NOT_EQUAL},
	{"<=", CATALOG_TOKEN_LESS_EQUAL}, {">=", CATALOG_TOKEN_GREATER_EQUAL},
	{"<", CATALOG_TOKEN_LESS},		  {">", CATALOG_TOKEN_GREATER},
};

static const TokenSpelling reserved_words[] = {
	{"and", CATALOG_TOKEN_AND},		{"between", CATALOG_TOKEN_BETWEEN},
	{"false", CATALOG_TOKEN_FALSE}, {"in", CATALOG_TOKEN_IN},
	{"is", CATALOG_TOKEN_IS},		{"like", CATALOG_TOKEN_LIKE},
	{"not", CATALOG_TOKEN_NOT},		{"null", CATALOG_TOKEN_NULL},
	{"or", CATALOG_TOKEN_OR},		{"true", CATALOG_TOKEN_TRUE},
};

/* Where the current token starts, in characters from 1. */
int
catalog_filter_position(const CatalogFilterScanner *scanner)
{
	int offset = (int) (scanner->start - scanner->source);

	return pg_mbstrlen_with_len(scanner->source, offset) + 1;
}

/* Blames the current token.  "problem" is the start of a sentence. */
void
catalog_filter_syntax_error(const CatalogFilterScanner *scanner, const char *problem)
{
	char *token = pnstrdup(scanner->start, scanner->end - scanner->start);

	ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
					*token ? errmsg("syntax error in filter at or near \"%s\"",
									catalog_excerpt(token))
						   : errmsg("syntax error at end of filter"),
					errdetail("%s at position %d.", problem,
							  catalog_filter_position(scanner))));
}

/* Blames the text from the start of the current token up to "end". */
static void
report_bad_token(CatalogFilterScanner *scanner, const char *end, const char *problem)
{
	scanner->end = end;
	catalog_filter_syntax_error(scanner, problem);
}

static bool
is_word_byte(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' ||
		   catalog_is_digit(c) || IS_HIGHBIT_SET(c);
}

/* Takes one byte into the token's text. */
static inline void
take(CatalogFilterScanner *scanner)
{
	*scanner->spare++ = *scanner->end++;
}

static bool
take_digits(CatalogFilterScanner *scanner)
{
	bool any = catalog_is_digit(*scanner->end);

	while (catalog_is_digit(*scanner->end))
		take(scanner);
	return any;
}

static CatalogFilterToken
scan_word(CatalogFilterScanner *scanner)
{
	char initial = (char) pg_ascii_tolower((unsigned char) *scanner->end);

	while (is_word_byte(*scanner->end))
		take(scanner);
	*scanner->spare++ = '\0';

	for (size_t i = 0; i < lengthof(reserved_words); i++)
	{
		if (reserved_words[i].text[0] == initial &&
			catalog_same_name(reserved_words[i].text, scanner->text))
			return reserved_words[i].token;
	}
	return CATALOG_TOKEN_WORD;
}

/* The length of the text if it has this shape, in which 9 is any digit; else 0. */
static size_t
match_shape(const char *text, const char *shape)
{
	for (size_t i = 0; shape[i] != '\0'; i++)
	{
		if (shape[i] == '9' ? !catalog_is_digit(text[i]) : text[i] != shape[i])
			return 0;
	}
	return strlen(shape);
}

/* Hive needs no quotes around a date or a timestamp. */
static bool
scan_bare_time(CatalogFilterScanner *scanner)
{
	size_t length = Max(match_shape(scanner->end, "9999-99-99"),
						match_shape(scanner->end, "9999-99-99 99:99:99"));

	if (length == 0)
		return false;
	while (length-- > 0)
		take(scanner);
	if (*scanner->end == '.')
	{
		take(scanner);
		(void) take_digits(scanner);
	}
	*scanner->spare++ = '\0';
	return true;
}

/* There is no arithmetic, so a sign can only be part of a number. */
static CatalogFilterToken
scan_number(CatalogFilterScanner *scanner)
{
	bool valid;

	if (*scanner->end == '-' || *scanner->end == '+')
	{
		take(scanner);
		while (scanner_isspace(*scanner->end))
			scanner->end++;
	}
	valid = take_digits(scanner);
	if (*scanner->end == '.')
	{
		take(scanner);
		valid |= take_digits(scanner);
	}
	if (valid && (*scanner->end == 'e' || *scanner->end == 'E'))
	{
		take(scanner);
		if (*scanner->end == '-' || *scanner->end == '+')
			take(scanner);
		valid = take_digits(scanner);
	}
	for (; is_word_byte(*scanner->end); scanner->end++)
		valid = false;
	if (!valid)
		catalog_filter_syntax_error(scanner, "Malformed number");

	*scanner->spare++ = '\0';
	return CATALOG_TOKEN_NUMBER;
}

/* What a backslash and this byte stand for in E'...'. */
static char
unescape(CatalogFilterScanner *scanner, const char *p)
{
	static const char letters[] = "bfnrtv";
	const char *letter = strchr(letters, *p);

	/* Taking these for themselves would quietly differ from SQL. */
	if (strchr("01234567xuU", *p))
		report_bad_token(scanner, p + 1, "Unsupported numeric escape in the string");
	return letter ? "\b\f\n\r\t\v"[letter - letters] : *p;
}

/* Reads from an opening quote to its mate.  Doubled, a quote stands for itself. */
static void
scan_quoted(CatalogFilterScanner *scanner, bool backslashes)
{
	const char *p = scanner->end;
	char quote = *p++;

	for (; *p != quote || *++p == quote; p++)
	{
		if (*p == '\0')
			report_bad_token(scanner, p, "Unclosed quote");
		if (backslashes && *p == '\\' && p[1] != '\0')
			*scanner->spare++ = unescape(scanner, ++p);
		else
			*scanner->spare++ = *p;
	}
	*scanner->spare++ = '\0';
	scanner->end = p;
}

static CatalogFilterToken
scan_symbol(CatalogFilterScanner *scanner)
{
	const char *p = scanner->end;

	for (size_t i = 0; i < lengthof(symbols); i++)
	{
		const char *text = symbols[i].text;

		if (text[0] == p[0] && (text[1] == '\0' || text[1] == p[1]))
		{
			scanner->end += strlen(text);
			return symbols[i].token;
		}
	}
	report_bad_token(scanner, p + 1, "Unexpected character");
	pg_unreachable();
}

static CatalogFilterToken
scan_token(CatalogFilterScanner *scanner)
{
	char c = *scanner->end;

	if (c == '\0')
		return CATALOG_TOKEN_END;
	if (c == '\'' || c == '"' || c == '`')
	{
		scan_quoted(scanner, false);
		return c == '`' ? CATALOG_TOKEN_BACKTICKED : CATALOG_TOKEN_STRING;
	}
	if ((c == 'E' || c == 'e') && scanner->end[1] == '\'')
	{
		scanner->end++;
		scan_quoted(scanner, true);
		return CATALOG_TOKEN_STRING;
	}
	if (scanner->hive && scan_bare_time(scanner))
		return CATALOG_TOKEN_STRING;

	/* Hive's names may start with digits. */
	if (scanner->hive && is_word_byte(scanner->end[strspn(scanner->end, "0123456789")]))
		return scan_word(scanner);
	if (catalog_is_digit(c) || c == '-' || c == '+' || c == '.')
		return scan_number(scanner);
	return is_word_byte(c) ? scan_word(scanner) : scan_symbol(scanner);
}

void
catalog_filter_scan_next(CatalogFilterScanner *scanner)
{
	CHECK_FOR_INTERRUPTS();

	while (scanner_isspace(*scanner->end))
		scanner->end++;
	scanner->start = scanner->end;
	scanner->text = scanner->spare;
	scanner->token = scan_token(scanner);
}

/* Starts on a filter, and reads its first token. */
void
catalog_filter_scan_begin(CatalogFilterScanner *scanner, const char *source)
{
	size_t length = strlen(source);

	if (length > CATALOG_MAX_FILTER_BYTES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED), errmsg("filter is too long"),
				 errdetail("It has %zu bytes, and the limit is %d.", length,
						   CATALOG_MAX_FILTER_BYTES)));

	/* A text is no longer than its token, which has at least one byte. */
	scanner->spare = palloc(2 * length + 1);
	scanner->source = scanner->end = source;
	catalog_filter_scan_next(scanner);
}
