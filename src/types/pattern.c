/*
 * pattern.c
 *		Hive's patterns for names, as in "sales_*|tmp.".
 *
 * A * or a % stands for any text, a dot for any character and a | for "or".  Case
 * makes no difference, and a null pointer matches every name.
 */
#include "postgres.h"

#include "lib/stringinfo.h"

#include "base/text.h"
#include "types/filter_like.h"
#include "types/key_field.h"
#include "types/pattern.h"

struct CatalogPattern
{
	List *choices; /* of CatalogLike */
};

/* For "lower(name) LIKE ANY (...)". */
List *
catalog_pattern_to_like(const char *pattern)
{
	List *patterns = NIL;
	StringInfoData buf;

	initStringInfo(&buf);
	for (const char *p = catalog_fold(pattern ? pattern : "*");; p++)
	{
		if (*p == '|' || *p == '\0')
		{
			patterns = lappend(patterns, pstrdup(buf.data));
			resetStringInfo(&buf);
			if (*p == '\0')
				return patterns;
		}
		else if (*p == '*')
			appendStringInfoChar(&buf, '%');
		else if (*p == '.')
			appendStringInfoChar(&buf, p[1] == '*' ? '%' : '_');
		else if (*p == '\\' && p[1] != '\0')
			appendStringInfo(&buf, "\\%c", *++p);
		else if (*p == '_' || *p == '\\')
			appendStringInfo(&buf, "\\%c", *p);
		else
			appendStringInfoChar(&buf, *p);
	}
}

CatalogPattern *
catalog_pattern_compile(const char *pattern)
{
	CatalogPattern *compiled = palloc(sizeof(CatalogPattern));
	ListCell *cell;

	compiled->choices = catalog_pattern_to_like(pattern);
	foreach(cell, compiled->choices)
		lfirst(cell) = catalog_like_compile(lfirst(cell));
	return compiled;
}

bool
catalog_pattern_matches(const CatalogPattern *pattern, const char *name)
{
	const char *folded = catalog_to_utf8(catalog_fold(name));
	ListCell *cell;

	foreach(cell, pattern->choices)
	{
		if (catalog_like_accepts(lfirst(cell), folded, (int) strlen(folded)))
			return true;
	}
	return false;
}
