/*
 * s3_xml.c
 *		Picking values out of S3's answers, and putting them into requests.
 *
 * Those use little of XML: the elements that we want have no attributes, none holds
 * another of its own name, and "<" in text is always escaped.  Searching for tags
 * is therefore enough.
 */
#include "postgres.h"

#include "storage/s3.h"

static const struct
{
	const char *reference;
	char character;
} entities[] = {
	{"&amp;", '&'}, {"&lt;", '<'}, {"&gt;", '>'}, {"&quot;", '"'}, {"&apos;", '\''}};

/* The raw contents of the next such element, which the cursor then passes; or NULL. */
char *
catalog_xml_next(const char **cursor, const char *name)
{
	char tag[NAMEDATALEN];
	const char *start;
	const char *end;

	snprintf(tag, sizeof(tag), "<%s>", name);
	start = strstr(*cursor, tag);
	if (start == NULL)
		return NULL;
	start += strlen(tag);

	snprintf(tag, sizeof(tag), "</%s>", name);
	end = strstr(start, tag);
	if (end == NULL)
		return NULL;
	*cursor = end + strlen(tag);
	return pnstrdup(start, end - start);
}

/* Reads one byte of text, or a reference to an ASCII character. */
static char
next_character(char **cursor)
{
	char *p = *cursor;

	if (p[0] == '&' && p[1] == '#')
	{
		char *end;
		long code = p[2] == 'x' ? strtol(p + 3, &end, 16) : strtol(p + 2, &end, 10);

		if (*end == ';' && code > 0 && code < 128)
		{
			*cursor = end + 1;
			return (char) code;
		}
	}
	for (size_t i = 0; *p == '&' && i < lengthof(entities); i++)
	{
		if (strncmp(p, entities[i].reference, strlen(entities[i].reference)) == 0)
		{
			*cursor += strlen(entities[i].reference);
			return entities[i].character;
		}
	}
	return *(*cursor)++;
}

/* The text of the first such element, or NULL. */
char *
catalog_xml_text(const char *xml, const char *name)
{
	char *contents = catalog_xml_next(&xml, name);
	char *in = contents;
	char *out = contents;

	if (contents == NULL)
		return NULL;
	while (*in != '\0')
		*out++ = next_character(&in);
	*out = '\0';
	return contents;
}

void
catalog_xml_append_text(StringInfo xml, const char *str)
{
	for (; *str != '\0'; str++)
	{
		size_t i = 0;

		while (i < lengthof(entities) && entities[i].character != *str)
			i++;
		if (i < lengthof(entities))
			appendStringInfoString(xml, entities[i].reference);
		else
			appendStringInfoChar(xml, *str);
	}
}
