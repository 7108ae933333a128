/*
 * name.c
 *		Qualified names: [catalog.][database.]object.
 *
 * A part is quoted with backticks or double quotes, doubled inside.  Quoting
 * only protects dots and outer spaces; it has no bearing on case.
 */
#include "postgres.h"

#include "lib/stringinfo.h"
#include "parser/scansup.h"

#include "base/limits.h"
#include "base/settings.h"
#include "base/text.h"
#include "types/name.h"

static void
malformed(const char *str, const char *detail)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("invalid name \"%s\"", catalog_excerpt(str)),
					errdetail_internal("%s", detail)));
}

static const char *
skip_spaces(const char *p)
{
	while (scanner_isspace(*p))
		p++;
	return p;
}

/* Reads the part of "str" at *cursor, and leaves that at a dot or the end. */
static char *
read_part(const char *str, const char **cursor)
{
	const char *p = skip_spaces(*cursor);
	char quote = *p;
	StringInfoData part;

	if (quote != '"' && quote != '`')
	{
		size_t length = strcspn(p, ".");

		*cursor = p + length;
		while (length > 0 && scanner_isspace(p[length - 1]))
			length--;
		return pnstrdup(p, length);
	}

	initStringInfo(&part);
	for (p++; *p != quote || *++p == quote; p++)
	{
		if (*p == '\0')
			malformed(str, "A quote is not closed.");
		appendStringInfoChar(&part, *p);
	}
	*cursor = skip_spaces(p);
	if (**cursor != '.' && **cursor != '\0')
		malformed(str, "Only a dot can follow a quoted part.");
	return part.data;
}

/* Raises an error unless this can be one part of a name. */
void
catalog_name_check_part(const char *part)
{
	if (*part == '\0')
		malformed(part, "A name cannot be empty.");
	if (strlen(part) > CATALOG_MAX_NAME_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("name \"%s\" is too long", catalog_excerpt(part)),
						errdetail("One part of a name can have at most %d bytes.",
								  CATALOG_MAX_NAME_BYTES)));
}

/* Parses a name of the sibling's depth, which supplies the parts left out. */
CatalogName
catalog_name_parse_beside(const char *str, CatalogName sibling)
{
	char **slots[] = {&sibling.catalog, &sibling.database, &sibling.object};
	int depth = 1 + (sibling.database != NULL) + (sibling.object != NULL);
	char *parts[CATALOG_DEPTH_OBJECT];
	const char *cursor = str;
	int count = 0;

	do
	{
		if (count == depth)
			malformed(str, "It has too many parts; quote a part that holds a dot.");
		parts[count] = read_part(str, &cursor);
		if (*parts[count] == '\0')
			malformed(str, "No part of a name can be empty.");
		catalog_name_check_part(parts[count++]);
	} while (*cursor++ == '.');

	for (int i = 0; i < count; i++)
		*slots[depth - count + i] = parts[i];
	return sibling;
}

/* Parses a name, taking the parts left out from the settings. */
CatalogName
catalog_name_parse(const char *str, CatalogDepth depth)
{
	/* Copies, since a listener may change the settings under us. */
	CatalogName defaults = {pstrdup(catalog_default_catalog), NULL, NULL};

	if (depth >= CATALOG_DEPTH_DATABASE)
		defaults.database = pstrdup(catalog_default_database);
	if (depth == CATALOG_DEPTH_OBJECT)
		defaults.object = "";
	return catalog_name_parse_beside(str, defaults);
}

/* How many parts are written out. */
int
catalog_name_count_parts(const char *str)
{
	CatalogName name = catalog_name_parse_beside(str, (CatalogName){"", "", ""});

	return 1 + (*name.database != '\0') + (*name.catalog != '\0');
}

static void
append_part(StringInfo buf, const char *part)
{
	size_t plain =
		strspn(part, "abcdefghijklmnopqrstuvwxyz_0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");

	if (buf->len > 0)
		appendStringInfoChar(buf, '.');
	if (part[plain] == '\0')
	{
		appendStringInfoString(buf, part);
		return;
	}

	appendStringInfoChar(buf, '"');
	for (; *part; part++)
	{
		if (*part == '"')
			appendStringInfoChar(buf, '"');
		appendStringInfoChar(buf, *part);
	}
	appendStringInfoChar(buf, '"');
}

/* The full name, quoted where need be.  This form is stored. */
char *
catalog_name_to_string(CatalogName name)
{
	StringInfoData buf;

	initStringInfo(&buf);
	append_part(&buf, name.catalog);
	if (name.database)
		append_part(&buf, name.database);
	if (name.object)
		append_part(&buf, name.object);
	return buf.data;
}

/* What all the spellings of one name have in common.  This form is stored. */
char *
catalog_name_key(CatalogName name)
{
	return catalog_fold(catalog_name_to_string(name));
}
