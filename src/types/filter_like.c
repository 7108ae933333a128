/*
 * filter_like.c
 *		LIKE patterns, matched against UTF-8.
 *
 * The server's own matcher expects the server's encoding, which keys are not in.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "types/filter_like.h"
#include "types/key_field.h"

/* Bytes that never occur in UTF-8. */
#define ANY_CHARACTER ((char) 0xFE)
#define ANY_STRING ((char) 0xFF)

/* Prepares a pattern that is in the server's encoding. */
CatalogLike *
catalog_like_compile(const char *source)
{
	const char *p = catalog_to_utf8(source);
	CatalogLike *like = palloc0(sizeof(CatalogLike));
	char *pattern = palloc(strlen(p) + 1);
	int length = 0;
	int prefix = 0;

	for (; *p; p++)
	{
		if (*p == '\\' && p[1] == '\0')
			ereport(ERROR, (errcode(ERRCODE_SYNTAX_ERROR),
							errmsg("LIKE pattern \"%s\" ends with an escape character",
								   catalog_excerpt(source))));
		if (*p == '\\')
			pattern[length++] = *++p;
		else if (*p == '_')
			pattern[length++] = ANY_CHARACTER;
		else if (*p != '%')
			pattern[length++] = *p;
		else if (length == 0 || pattern[length - 1] != ANY_STRING)
			pattern[length++] = ANY_STRING;
	}
	pattern[length] = '\0';

	while (prefix < length && pattern[prefix] != ANY_CHARACTER &&
		   pattern[prefix] != ANY_STRING)
		prefix++;

	if (prefix == length)
		like->shape = CATALOG_LIKE_CONSTANT;
	else if (prefix == length - 1 && pattern[prefix] == ANY_STRING)
		like->shape = CATALOG_LIKE_PREFIX;
	else
		like->shape = CATALOG_LIKE_GENERAL;
	like->pattern = pattern;
	like->length = length;
	like->prefix_length = prefix;
	return like;
}

/* Likewise, for one that matches in any ASCII case, and so gives no range. */
CatalogLike *
catalog_like_compile_any_case(const char *source)
{
	CatalogLike *like = catalog_like_compile(catalog_fold(source));

	like->any_case = true;
	like->shape = CATALOG_LIKE_GENERAL;
	like->prefix_length = 0;
	return like;
}

static inline char
folded(char c, bool any_case)
{
	return any_case && c >= 'A' && c <= 'Z' ? (char) (c + 'a' - 'A') : c;
}

/*
 * Matches "length" bytes followed by "padding" spaces.
 *
 * On a mismatch only the latest % takes more of the text: whatever an earlier
 * one could gain by that, the latest can gain as well.  So the time is at worst
 * the product of the two lengths.  It does no harm that % may stop inside a
 * character, since only _ can go on from there, and to the same end.
 */
static bool
pattern_matches(const CatalogLike *like, const char *str, int length, int padding)
{
	const char *p = like->pattern;
	const char *retry_pattern = NULL;
	int retry_position = 0;
	int position = 0;

	while (position < length + padding)
	{
		if (*p == ANY_STRING)
		{
			retry_pattern = ++p;
			retry_position = position;
			if (*p == '\0')
				return true;
		}
		else if (*p == ANY_CHARACTER)
		{
			p++;
			do
				position++;
			while (position < length && (str[position] & 0xC0) == 0x80);
		}
		else if (*p != '\0' &&
				 *p ==
					 (position < length ? folded(str[position], like->any_case) : ' '))
		{
			p++;
			position++;
		}
		else if (retry_pattern)
		{
			CHECK_FOR_INTERRUPTS();
			p = retry_pattern;
			position = ++retry_position;
		}
		else
			return false;
	}
	return p[*p == ANY_STRING] == '\0';
}

bool
catalog_like_accepts(const CatalogLike *like, const char *str, int length)
{
	int padding = 0;

	if (like->pad_to > 0)
	{
		/* Spaces that outnumber the pattern's bytes can only go to a %. */
		padding = like->pad_to - catalog_utf8_characters(str, length);
		padding = Max(0, Min(padding, like->length + 1));
	}
	return pattern_matches(like, str, length, padding) != like->negated;
}
