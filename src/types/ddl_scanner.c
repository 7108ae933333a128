/*
 * ddl_scanner.c
 *		A cursor over text in Spark's SQL dialect.
 *
 * There is no token stream: the parser asks for what it can use next.  Types
 * need that, since ">>" closes two of them and a field name may hold bytes that
 * are punctuation elsewhere.
 *
 * Bad input is recorded in the scanner, not raised.  That lets a caller try a
 * type without a subtransaction, and word the error to suit what it was reading.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "base/text.h"
#include "types/ddl_scanner.h"

/* Just past the comment that opens at p, or NULL if it never closes.  They nest. */
static const char *
block_comment_end(const char *p)
{
	int depth = 0;

	while (*p)
	{
		if (p[0] == '/' && p[1] == '*')
		{
			depth++;
			p += 2;
		}
		else if (p[0] == '*' && p[1] == '/')
		{
			p += 2;
			if (--depth == 0)
				return p;
		}
		else
			p++;
	}
	return NULL;
}

/* Starts reading "offset" bytes into the source, which must outlive the scanner. */
void
catalog_scanner_init(CatalogScanner *scanner, const char *source, int offset)
{
	*scanner = (CatalogScanner){.source = source, .next = source};
	catalog_scanner_advance(scanner, offset);
}

/* Consumes some bytes, and the white space and comments after them. */
void
catalog_scanner_advance(CatalogScanner *scanner, int length)
{
	const char *p = scanner->next + length;

	for (;;)
	{
		const char *end;

		CHECK_FOR_INTERRUPTS();

		p += strspn(p, " \t\n\r\f\v");
		if (p[0] == '-' && p[1] == '-')
			p += strcspn(p, "\n\r");
		else if (p[0] == '/' && p[1] == '*' && (end = block_comment_end(p)) != NULL)
			p = end;
		else
			break;
	}
	scanner->next = p;
}

/* Records a failure, unless there is one already.  Always returns false. */
bool
catalog_scanner_fail(CatalogScanner *scanner, const char *at, const char *problem)
{
	if (scanner->problem == NULL)
	{
		scanner->problem = problem;
		scanner->problem_at = at;
	}
	return false;
}

static int
word_length(const char *p)
{
	int length = 0;

	while (catalog_is_word_byte(p[length]))
		length++;
	return length;
}

/* Records that the next token is not what the grammar needs.  Returns false. */
bool
catalog_scanner_expected(CatalogScanner *scanner, const char *what)
{
	const char *at = scanner->next;
	const char *found = "the end of the input";

	if (*at)
		found =
			psprintf("\"%s\"", catalog_excerpt(pnstrdup(at, Max(word_length(at), 1))));
	return catalog_scanner_fail(scanner, at,
								psprintf("Expected %s but found %s", what, found));
}

/* For use within ereport(): the failure, and its position in characters. */
int
catalog_scanner_errdetail(const CatalogScanner *scanner)
{
	int offset = (int) (scanner->problem_at - scanner->source);

	return errdetail("%s at position %d.", scanner->problem,
					 pg_mbstrlen_with_len(scanner->source, offset) + 1);
}

bool
catalog_scan_symbol(CatalogScanner *scanner, char symbol)
{
	if (*scanner->next != symbol)
		return false;
	catalog_scanner_advance(scanner, 1);
	return true;
}

/* The keyword is given in lower case, and matches any. */
bool
catalog_scan_keyword(CatalogScanner *scanner, const char *keyword)
{
	int length;

	for (length = 0; keyword[length]; length++)
	{
		if ((char) pg_ascii_tolower((unsigned char) scanner->next[length]) !=
			keyword[length])
			return false;
	}
	if (catalog_is_word_byte(scanner->next[length]))
		return false;
	catalog_scanner_advance(scanner, length);
	return true;
}

bool
catalog_require_symbol(CatalogScanner *scanner, char symbol)
{
	return catalog_scan_symbol(scanner, symbol) ||
		   catalog_scanner_expected(scanner, psprintf("\"%c\"", symbol));
}

bool
catalog_require_keyword(CatalogScanner *scanner, const char *keyword)
{
	return catalog_scan_keyword(scanner, keyword) ||
		   catalog_scanner_expected(scanner, psprintf("\"%s\"", keyword));
}

/* An integer from 0 to "max".  "what" names it, with its article. */
bool
catalog_require_integer(CatalogScanner *scanner, const char *what, int max, int *value)
{
	int digits = (int) strspn(scanner->next, "0123456789");
	int64 number = 0;

	if (digits == 0 || catalog_is_word_byte(scanner->next[digits]))
		return catalog_scanner_expected(scanner, what);

	for (int i = 0; i < digits; i++)
	{
		number = number * 10 + (scanner->next[i] - '0');
		if (number > max)
			return catalog_scanner_expected(scanner,
											psprintf("%s of at most %d", what, max));
	}
	*value = (int) number;
	catalog_scanner_advance(scanner, digits);
	return true;
}

/* Just past the closing quote of the token that opens at p, or NULL if none. */
static const char *
quoted_end(const char *p, bool backslash_escapes)
{
	char quote = *p++;

	for (; *p; p++)
	{
		if (*p == quote && p[1] != quote)
			return p + 1;
		if (*p == quote || (backslash_escapes && *p == '\\' && p[1]))
			p++;
	}
	return NULL;
}

/* A word, or anything in backticks.  NULL on failure. */
char *
catalog_require_identifier(CatalogScanner *scanner, const char *what)
{
	const char *start = scanner->next;
	const char *end;
	char *name;

	if (*start == '`')
	{
		int length = 0;

		end = quoted_end(start, false);
		if (end == NULL)
		{
			catalog_scanner_fail(scanner, start, "An unterminated quoted name starts");
			return NULL;
		}
		name = palloc(end - start);
		for (const char *p = start + 1; p < end - 1; p += (*p == '`') ? 2 : 1)
			name[length++] = *p;
		name[length] = '\0';
	}
	else
	{
		end = start + word_length(start);
		if (end == start)
		{
			catalog_scanner_expected(scanner, what);
			return NULL;
		}
		name = pnstrdup(start, end - start);
	}
	catalog_scanner_advance(scanner, (int) (end - start));
	return name;
}

/* In a raw string, R'...', a backslash is an ordinary character. */
static bool
has_raw_prefix(const char *literal)
{
	return *literal == 'r' || *literal == 'R';
}

/* Consumes a string literal without working out its value. */
bool
catalog_require_string(CatalogScanner *scanner)
{
	const char *start = scanner->next;
	bool raw = has_raw_prefix(start);
	const char *quote = raw ? start + 1 : start;
	const char *end;

	if (*quote != '\'' && *quote != '"')
		return catalog_scanner_expected(scanner, "a string");
	end = quoted_end(quote, !raw);
	if (end == NULL)
		return catalog_scanner_fail(scanner, start, "An unterminated string starts");
	catalog_scanner_advance(scanner, (int) (end - start));
	return true;
}

/* NOT NULL and COMMENT '...', each at most once, in either order. */
bool
catalog_scan_field_options(CatalogScanner *scanner, CatalogFieldOptions *options)
{
	*options = (CatalogFieldOptions){0};

	for (;;)
	{
		if (!options->not_null && catalog_scan_keyword(scanner, "not"))
		{
			options->not_null = true;
			if (!catalog_require_keyword(scanner, "null"))
				return false;
		}
		else if (!options->comment && catalog_scan_keyword(scanner, "comment"))
		{
			options->comment = scanner->next;
			if (!catalog_require_string(scanner))
				return false;
		}
		else
			return true;
	}
}

/* Reads exactly "count" digits, in base 8 or 16, if they are there. */
static bool
read_digits(const char *p, size_t count, int base, pg_wchar *value)
{
	char digits[9] = {0};

	memcpy(digits, p, strnlen(p, count));
	if (strspn(digits, base == 8 ? "01234567" : "0123456789abcdefABCDEF") != count)
		return false;
	*value = (pg_wchar) strtoul(digits, NULL, base);
	return true;
}

/* The length of the escape at p if it gives a character by number, else 0. */
static int
numeric_escape(const char *p, pg_wchar *code)
{
	pg_wchar second;

	if (p[1] == 'U' && read_digits(p + 2, 8, 16, code))
		return 10;
	if (p[1] == 'u' && read_digits(p + 2, 4, 16, code))
	{
		if (is_utf16_surrogate_first(*code) && p[6] == '\\' && p[7] == 'u' &&
			read_digits(p + 8, 4, 16, &second) && is_utf16_surrogate_second(second))
		{
			*code = surrogate_pair_to_codepoint(*code, second);
			return 12;
		}
		return 6;
	}
	if ((p[1] == '0' || p[1] == '1') && read_digits(p + 1, 3, 8, code))
		return 4;
	*code = 0;
	return p[1] == '0' ? 2 : 0;
}

/* Appends what the escape at p means.  Returns its length, or 0 if it is bad. */
static int
append_escape(StringInfo buf, const char *p)
{
	/* \% and \_ keep their backslash, for the sake of LIKE patterns. */
	static const char *const meanings[256] = {
		['b'] = "\b",	['n'] = "\n",  ['r'] = "\r",  ['t'] = "\t",
		['Z'] = "\032", ['%'] = "\\%", ['_'] = "\\_",
	};
	const char *meaning = meanings[(unsigned char) p[1]];
	pg_wchar code;
	int length = numeric_escape(p, &code);

	if (length > 0)
	{
		char character[MAX_UNICODE_EQUIVALENT_STRING + 1];

		if (!is_valid_unicode_codepoint(code) || is_utf16_surrogate_first(code) ||
			is_utf16_surrogate_second(code))
			return 0;
		catalog_unicode_to_server(code, character);
		appendStringInfoString(buf, character);
		return length;
	}

	if (meaning)
		appendStringInfoString(buf, meaning);
	else
		appendStringInfoChar(buf, p[1]);
	return 2;
}

/*
 * The value of a string literal that the scanner has already consumed, or NULL
 * on failure.  This alone can raise: the database's encoding may lack a
 * character that an escape asks for.
 */
char *
catalog_scanner_string_value(CatalogScanner *scanner, const char *literal)
{
	bool raw = has_raw_prefix(literal);
	const char *quote = raw ? literal + 1 : literal;
	const char *last = quoted_end(quote, !raw) - 1;
	StringInfoData buf;
	int length;

	initStringInfo(&buf);
	for (const char *p = quote + 1; p < last; p += length)
	{
		CHECK_FOR_INTERRUPTS();

		if (*p != '\\' || raw)
		{
			appendStringInfoChar(&buf, *p);
			length = (*p == *quote) ? 2 : 1;
		}
		else if ((length = append_escape(&buf, p)) == 0)
		{
			catalog_scanner_fail(scanner, p,
								 "An escape gives NUL or an invalid character");
			return NULL;
		}
	}
	return buf.data;
}
