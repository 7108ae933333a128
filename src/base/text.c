/*
 * text.c
 *		Small helpers for users' text.
 *
 * Names match regardless of ASCII case and of nothing else, so that a name
 * means the same under every locale.  That rules out pg_strcasecmp(), which
 * asks the locale about high-bit bytes.
 */
#include "postgres.h"

#include "common/int.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "base/text.h"

#define EXCERPT_BYTES 200

/* A copy with ASCII letters in lower case. */
char *
catalog_fold(const char *str)
{
	char *folded = pstrdup(str);

	for (char *p = folded; *p; p++)
		*p = (char) pg_ascii_tolower((unsigned char) *p);
	return folded;
}

/* Equal but for ASCII case? */
bool
catalog_same_name(const char *a, const char *b)
{
	for (; *a && *b; a++, b++)
	{
		if (*a != *b && pg_ascii_tolower((unsigned char) *a) !=
							pg_ascii_tolower((unsigned char) *b))
			return false;
	}
	return *a == *b;
}

/* The order of the names once folded. */
int
catalog_compare_names(const char *a, const char *b)
{
	for (;; a++, b++)
	{
		int order =
			pg_ascii_tolower((unsigned char) *a) - pg_ascii_tolower((unsigned char) *b);

		if (order != 0 || *a == '\0')
			return order;
	}
}

/* The first of the strings that is the same name; NULL if none is. */
ListCell *
catalog_find_name(List *names, const char *name)
{
	ListCell *cell;

	CHECK_FOR_INTERRUPTS();
	foreach(cell, names)
	{
		if (catalog_same_name(lfirst(cell), name))
			return cell;
	}
	return NULL;
}

/* Equal byte for byte, or both NULL? */
bool
catalog_same_text(const char *a, const char *b)
{
	return (a && b) ? strcmp(a, b) == 0 : a == b;
}

/* Applies an argument of alter_*: NULL leaves the text, and "" clears it. */
char *
catalog_altered_text(char *current, char *change)
{
	if (change == NULL)
		return current;
	return *change != '\0' ? change : NULL;
}

/* Accepts only a non-negative bigint, spelt as we would print it. */
bool
catalog_parse_count(const char *str, int64 *count)
{
	int64 value = 0;

	if (str == NULL || *str == '\0' || (*str == '0' && str[1] != '\0'))
		return false;
	for (; *str; str++)
	{
		if (*str < '0' || *str > '9' || pg_mul_s64_overflow(value, 10, &value) ||
			pg_add_s64_overflow(value, *str - '0', &value))
			return false;
	}
	*count = value;
	return true;
}

/* The text, cut short if need be, for quoting in a message. */
const char *
catalog_excerpt(const char *str)
{
	int length = (int) strnlen(str, EXCERPT_BYTES + MAX_MULTIBYTE_CHAR_LEN);

	if (length <= EXCERPT_BYTES)
		return str;
	return psprintf("%.*s...", pg_mbcliplen(str, length, EXCERPT_BYTES), str);
}

/*
 * Like pg_unicode_to_server(), which refuses SQL_ASCII.  We take the text of such
 * a database to be UTF-8, as partition keys do.
 */
void
catalog_unicode_to_server(pg_wchar code, char *character)
{
	unsigned char *bytes = (unsigned char *) character;

	if (GetDatabaseEncoding() == PG_SQL_ASCII)
	{
		(void) unicode_to_utf8(code, bytes);
		bytes[pg_utf_mblen(bytes)] = '\0';
	}
	else
		pg_unicode_to_server(code, bytes);
}

char *
catalog_random_uuid(void)
{
	LOCAL_FCINFO(no_arguments, 0);

	InitFunctionCallInfoData(*no_arguments, NULL, 0, InvalidOid, NULL, NULL);
	return DatumGetCString(
		DirectFunctionCall1(uuid_out, gen_random_uuid(no_arguments)));
}

/* A bytea. */
Datum
catalog_sha256(const char *str)
{
	return DirectFunctionCall1(sha256_bytea, CStringGetTextDatum(str));
}
