/*
 * partition_name.c
 *		Hive's partition names: dt=2026-12-24/region=eu.
 *
 * A name is also a path on storage, so it must be escaped exactly as Hive does
 * it.  Both directions run once for each partition of a batch or a listing.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "base/text.h"
#include "types/partition_name.h"

#define ESCAPE_LENGTH 3 /* %XX */

/* No longer spelling, even with every byte escaped, can be within the limit. */
#define MAX_SPELLING_BYTES (ESCAPE_LENGTH * CATALOG_MAX_PARTITION_NAME_BYTES)

/* The bytes that Hive writes as %XX.  "}" really is not among them. */
/* clang-format off */
static const bool needs_escape[256] = {
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,	/* control characters */
	1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1,
	['"'] = 1, ['#'] = 1, ['%'] = 1, ['\''] = 1, ['*'] = 1, ['/'] = 1, [':'] = 1,
	['='] = 1, ['?'] = 1, ['['] = 1, ['\\'] = 1, [']'] = 1, ['^'] = 1, ['{'] = 1,
	[0x7F] = 1,
};
/* clang-format on */

typedef struct NameParser
{
	const char *source;
	const char *in;		  /* the next byte to read */
	char *out;			  /* where the next unescaped byte goes */
	int canonical_length; /* of what has been read */
} NameParser;

static void
report_malformed(const char *str, const char *detail)
{
	ereport(ERROR, errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
			errmsg("invalid partition name \"%s\"", catalog_excerpt(str)),
			errdetail("%s", detail));
}

static void
report_too_long(const char *str)
{
	ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			errmsg("partition name \"%s\" is too long", catalog_excerpt(str)),
			errdetail("A partition name can have at most %d bytes once escaped.",
					  CATALOG_MAX_PARTITION_NAME_BYTES));
}

static inline int
hex_value(unsigned char c)
{
	if (c >= '0' && c <= '9')
		return c - '0';
	c |= 0x20;
	return (c >= 'a' && c <= 'f') ? c - 'a' + 10 : -1;
}

/* What the "%" at the start of the text introduces, or -1 if that is no escape. */
static int
escape_code(const char *str)
{
	int high = hex_value(str[1]);
	int low = high < 0 ? -1 : hex_value(str[2]);

	return low < 0 ? -1 : high * 16 + low;
}

/* Consumes a "%" and what it introduces.  One that starts no escape is itself. */
static void
read_escape(NameParser *parser)
{
	int code = escape_code(parser->in);

	parser->in += code < 0 ? 1 : ESCAPE_LENGTH;
	if (code < 0)
		code = '%';

	if (code == 0)
		report_malformed(parser->source, "A partition name cannot contain NUL.");
	else if (!IS_HIGHBIT_SET(code))
	{
		*parser->out++ = (char) code;
		parser->canonical_length += needs_escape[code] ? ESCAPE_LENGTH : 1;
	}
	else
	{
		/* To Hive this is a character, not one byte of a UTF-8 sequence. */
		char character[MAX_UNICODE_EQUIVALENT_STRING + 1];
		int length;

		catalog_unicode_to_server(code, character);
		length = (int) strlen(character);
		memcpy(parser->out, character, length);
		parser->out += length;
		parser->canonical_length += length;
	}
}

/* Unescapes a key or a value: all up to the next "=" or "/", or the end. */
static inline char *
read_part(NameParser *parser)
{
	char *part = parser->out;

	for (;;)
	{
		const char *in = parser->in;
		char *out = parser->out;

		/* This also stops at the terminator and at both separators. */
		while (!needs_escape[(unsigned char) *in])
			*out++ = *in++;
		parser->canonical_length += (int) (in - parser->in);
		parser->in = in;
		parser->out = out;

		if (*in == '\0' || *in == '=' || *in == '/')
			break;
		if (*in == '%')
			read_escape(parser);
		else
		{
			/* Hive would have escaped it, but people type 12:30:00. */
			*parser->out++ = *parser->in++;
			parser->canonical_length += ESCAPE_LENGTH;
		}
	}
	*parser->out++ = '\0';
	return part;
}

/* Reads "key=", which must differ from the keys that the name has so far. */
static char *
read_key(NameParser *parser, const CatalogPartitionName *name)
{
	char *key = read_part(parser);

	if (*parser->in != '=')
		report_malformed(parser->source, "Each part must have the form key=value.");
	if (*key == '\0')
		report_malformed(parser->source, "A key is empty.");
	parser->in++;
	parser->canonical_length++;

	for (char *p = key; *p; p++)
	{
		if (*p >= 'A' && *p <= 'Z')
			*p += 'a' - 'A';
	}
	for (int i = 0; i < name->count; i++)
	{
		if (name->keys[i][0] == key[0] && strcmp(name->keys[i], key) == 0)
			report_malformed(parser->source,
							 psprintf("Key \"%s\" is repeated.", catalog_excerpt(key)));
	}
	return key;
}

/* Reads a value, giving NULL for that of the default partition. */
static char *
read_value(NameParser *parser)
{
	char *value = read_part(parser);

	/* Hive's own functions disagree on where to split k=a=b. */
	if (*parser->in == '=')
		report_malformed(parser->source,
						 "An \"=\" within a key or value must be written as %3D.");

	if (*value == '\0')
	{
		parser->canonical_length += strlen(CATALOG_DEFAULT_PARTITION);
		return NULL;
	}
	if (*value == '_' && strcmp(value, CATALOG_DEFAULT_PARTITION) == 0)
		return NULL;
	return value;
}

/*
 * Takes a name apart, or raises an error.  The keys and values share a single
 * allocation, which starts at name->keys[0].
 */
void
catalog_partition_name_parse(const char *str, CatalogPartitionName *name)
{
	size_t length = strnlen(str, MAX_SPELLING_BYTES + 1);
	NameParser parser = {.source = str, .in = str};

	if (length > MAX_SPELLING_BYTES)
		report_too_long(str);

	/* Terminators replace separators; only an escape can grow, in rare encodings. */
	parser.out = palloc(length * MAX_MULTIBYTE_CHAR_LEN / ESCAPE_LENGTH + 1);

	name->count = 0;
	do
	{
		if (name->count == CATALOG_MAX_PARTITION_KEYS)
			ereport(
				ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("partition name \"%s\" has too many keys", catalog_excerpt(str)),
				errdetail("A partition can have at most %d keys.",
						  CATALOG_MAX_PARTITION_KEYS));

		name->keys[name->count] = read_key(&parser, name);
		name->values[name->count] = read_value(&parser);
		name->count++;

		if (*parser.in == '/')
			parser.in++;
	} while (*parser.in != '\0');

	/* Count the slashes between the parts, but not one at the end. */
	if (parser.canonical_length + name->count - 1 > CATALOG_MAX_PARTITION_NAME_BYTES)
		report_too_long(str);
}

/* Appends text escaped as Hive does for a path.  "." and ".." stay as they are. */
void
catalog_append_path_escaped(StringInfo buf, const char *str)
{
	static const char hex_digits[] = "0123456789ABCDEF";
	char *out = buf->data + buf->len;
	char *limit = buf->data + buf->maxlen - ESCAPE_LENGTH;

	for (const unsigned char *p = (const unsigned char *) str; *p; p++)
	{
		/* The texts are short, so this costs less than measuring them first. */
		if (unlikely(out >= limit))
		{
			buf->len = (int) (out - buf->data);
			enlargeStringInfo(buf, ESCAPE_LENGTH);
			out = buf->data + buf->len;
			limit = buf->data + buf->maxlen - ESCAPE_LENGTH;
		}
		if (needs_escape[*p])
		{
			*out++ = '%';
			*out++ = hex_digits[*p >> 4];
			*out++ = hex_digits[*p & 0xF];
		}
		else
			*out++ = (char) *p;
	}
	*out = '\0';
	buf->len = (int) (out - buf->data);
}

/*
 * The reverse, for a key or value found on storage, where a separator or the end
 * must follow it.  Returns NULL if it holds a character that we cannot store.
 */
char *
catalog_path_unescaped(const char *str, int length)
{
	char *result = palloc(length + 1);
	NameParser parser = {.source = str, .in = str, .out = result};
	int highest = GetDatabaseEncoding() == PG_UTF8 ? 0xFF : 0x7F;

	while (parser.in < str + length)
	{
		if (*parser.in != '%')
			*parser.out++ = *parser.in++;
		else if (escape_code(parser.in) == 0 || escape_code(parser.in) > highest)
			return NULL;
		else
			read_escape(&parser);
	}
	*parser.out = '\0';
	return result;
}

void
catalog_partition_name_append_value(StringInfo buf, const char *value)
{
	catalog_append_path_escaped(buf,
								(value && *value) ? value : CATALOG_DEFAULT_PARTITION);
}

/* Appends one key=value, after a slash unless it is the first. */
void
catalog_partition_name_append_part(StringInfo buf, bool first, const char *key,
								   const char *value)
{
	if (!first)
		appendStringInfoCharMacro(buf, '/');
	catalog_append_path_escaped(buf, key);
	appendStringInfoCharMacro(buf, '=');
	catalog_partition_name_append_value(buf, value);
}

/* Appends the canonical name, however long it is. */
void
catalog_partition_name_append(StringInfo buf, const CatalogPartitionName *name)
{
	for (int i = 0; i < name->count; i++)
		catalog_partition_name_append_part(buf, i == 0, name->keys[i], name->values[i]);
}

/* A value of the SQL type partition_spec, from a name that is already canonical. */
Datum
catalog_partition_spec_datum(const char *name, int length)
{
	return PointerGetDatum(cstring_to_text_with_len(name, length));
}
