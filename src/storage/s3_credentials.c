/*
 * s3_credentials.c
 *		Reading a credentials file.
 *
 * Amazon's tools differ over comments, quotes and colons, and one file often serves
 * several of them, so all those forms are read.  No error here quotes the file.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "storage/fd.h"

#include "base/text.h"
#include "storage/s3.h"

#define MAX_LINE_BYTES 16384
#define BYTE_ORDER_MARK "\xEF\xBB\xBF"
#define BLANKS " \t"

#define ACCESS_KEY_ID "aws_access_key_id"
#define SECRET_ACCESS_KEY "aws_secret_access_key"
#define SESSION_TOKEN "aws_session_token"

typedef struct Reader
{
	const char *path;
	FILE *file;
	int line_number;
	char line[MAX_LINE_BYTES + 1];
} Reader;

/* Is it fit for an HTTP header? */
bool
catalog_s3_is_key(const char *str)
{
	for (const char *p = str; *p != '\0'; p++)
	{
		if (*p <= ' ' || *p > '~')
			return false;
	}
	return *str != '\0';
}

pg_noreturn static void
refuse(const Reader *reader, const char *problem)
{
	catalog_storage_failed("use credentials file", reader->path, problem);
}

/* A line ends at LF, CR or both. */
static bool
read_line(Reader *reader)
{
	int length = 0;
	int c;

	CHECK_FOR_INTERRUPTS();
	reader->line_number++;
	while ((c = getc(reader->file)) != EOF && c != '\n' && c != '\r')
	{
		if (c == '\0')
			refuse(reader, "it is not UTF-8 text");
		if (length == MAX_LINE_BYTES)
			refuse(reader, psprintf("line %d is longer than %d bytes",
									reader->line_number, MAX_LINE_BYTES));
		reader->line[length++] = (char) c;
	}
	if (c == '\r' && (c = getc(reader->file)) != '\n')
		(void) ungetc(c, reader->file);
	if (ferror(reader->file))
		catalog_storage_failed("read credentials file", reader->path, strerror(errno));

	reader->line[length] = '\0';
	return c != EOF || length > 0;
}

static char *
trim(char *str)
{
	size_t length = strlen(str);

	while (length > 0 && strchr(BLANKS, str[length - 1]) != NULL)
		str[--length] = '\0';
	return str + strspn(str, BLANKS);
}

/* A key can hold "#" and ";" but no blank, so a comment starts only after one. */
static char *
bare_value(char *value)
{
	size_t length;

	for (char *p = trim(value); *p != '\0'; p++)
	{
		if (strchr(BLANKS, *p) != NULL && (p[1] == '#' || p[1] == ';'))
		{
			*p = '\0';
			break;
		}
	}
	value = trim(value);
	length = strlen(value);
	if (length < 2 || strchr("\"'", *value) == NULL || value[length - 1] != *value)
		return value;
	value[length - 1] = '\0';
	return value + 1;
}

static char **
place_of(CatalogS3Credentials *credentials, const char *name)
{
	if (catalog_same_name(name, ACCESS_KEY_ID))
		return &credentials->access_key_id;
	if (catalog_same_name(name, SECRET_ACCESS_KEY))
		return &credentials->secret_access_key;
	return catalog_same_name(name, SESSION_TOKEN) ? &credentials->session_token : NULL;
}

/* Passes over a comment, and whatever else sets none of the three. */
static void
read_setting(const Reader *reader, char *line, CatalogS3Credentials *credentials)
{
	char *separator = strpbrk(line, "=:");
	char **place;
	char *value;

	if (separator == NULL)
		return;
	*separator = '\0';
	place = place_of(credentials, trim(line));
	value = bare_value(separator + 1);
	if (place == NULL || *value == '\0')
		return;
	if (!catalog_s3_is_key(value))
		refuse(reader, psprintf("the key on line %d has a space, or a character that "
								"is not printable ASCII",
								reader->line_number));
	*place = pstrdup(value);
}

static bool
is_heading_of(char *heading, const char *profile)
{
	heading[strcspn(heading, "]")] = '\0';
	return strcmp(trim(heading + 1), profile) == 0;
}

/* Called for every request, which costs far more, so that new keys count at once. */
CatalogS3Credentials
catalog_s3_read_credentials(const char *path, const char *profile)
{
	CatalogS3Credentials credentials = {0};
	Reader reader = {.path = path, .file = AllocateFile(path, "r")};
	bool in_profile = false;
	bool found = false;

	if (reader.file == NULL)
		catalog_storage_failed("open credentials file", path, strerror(errno));
	while (read_line(&reader))
	{
		char *line = reader.line;

		if (strncmp(line, BYTE_ORDER_MARK, strlen(BYTE_ORDER_MARK)) == 0)
			line += strlen(BYTE_ORDER_MARK);
		line = trim(line);
		if (*line == '[')
			in_profile = is_heading_of(line, profile);
		else if (in_profile)
			read_setting(&reader, line, &credentials);
		found |= in_profile;
	}
	FreeFile(reader.file);

	if (!found)
		refuse(&reader, psprintf("it has no line \"[%s]\"", profile));
	if (credentials.access_key_id == NULL || credentials.secret_access_key == NULL)
		refuse(&reader,
			   psprintf("profile \"%s\" has no %s", profile,
						credentials.access_key_id ? SECRET_ACCESS_KEY : ACCESS_KEY_ID));
	return credentials;
}
