/*
 * location.c
 *		Paths and URIs of directories in a lake.
 *
 * A location is stored as it was spelt and compared in canonical form:
 *
 *		scheme://authority/segment/.../
 *
 * with scheme and authority in lower case, s3a and s3n as s3, a bare path as
 * file, and no empty, "." or ".." segment.  Since that ends in a slash, one
 * location lies within another exactly when the other is a prefix of it.
 * Indexes hold this form, so changing it takes an upgrade script.
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/builtins.h"

#include "base/arrays.h"
#include "base/compat.h"
#include "base/limits.h"
#include "base/text.h"
#include "types/location.h"
#include "types/partition_name.h"

/* A location may be longer than a btree entry, so indexes hold only its start. */
#define LOCATION_KEY_BYTES 1024

PG_FUNCTION_INFO_V1(catalog_sql_location_key);
PG_FUNCTION_INFO_V1(catalog_sql_location_within);

static inline bool
is_letter(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* Zero unless the location starts with "scheme:/". */
static size_t
scheme_length(const char *location)
{
	const char *p = location;

	if (!is_letter(*p))
		return 0;
	while (is_letter(*p) || (*p >= '0' && *p <= '9') || *p == '+' || *p == '-' ||
		   *p == '.')
		p++;
	return strncmp(p, ":/", 2) == 0 ? p - location : 0;
}

bool
catalog_location_is_absolute(const char *location)
{
	return location[0] == '/' || scheme_length(location) > 0;
}

/* Where the scheme and the authority end. */
static const char *
path_start(const char *location)
{
	size_t length = scheme_length(location);
	const char *rest = length > 0 ? location + length + 1 : location;

	if (length > 0 && rest[1] == '/')
		return rest + 2 + strcspn(rest + 2, "/");
	return rest;
}

void
catalog_location_check_length(const char *location)
{
	if (strlen(location) > CATALOG_MAX_LOCATION_BYTES)
		ereport(ERROR,
				(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				 errmsg("location \"%s\" is too long", catalog_excerpt(location)),
				 errdetail("A location can have at most %d bytes.",
						   CATALOG_MAX_LOCATION_BYTES)));
}

/* A relative path would mean something else to every engine. */
void
catalog_location_check(const char *location)
{
	catalog_location_check_length(location);
	if (!catalog_location_is_absolute(location))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("invalid location \"%s\"", catalog_excerpt(location)),
				 errhint("Give an absolute path, or a URI such as s3://bucket/path.")));
}

char *
catalog_location_join(const char *parent, const char *child)
{
	size_t parent_length = strlen(parent);
	size_t child_length = strlen(child);
	char *joined = palloc(parent_length + child_length + 2);
	char *end = joined + parent_length;

	/* After "file://" or "file:/", the child must not come to be read as a host. */
	memcpy(joined, parent, parent_length + 1);
	if (parent_length == 0 || end[-1] != '/' || path_start(joined) == end)
		*end++ = '/';
	else if (parent_length == scheme_length(parent) + strlen(":/"))
		child += strspn(child, "/");
	memcpy(end, child, strlen(child) + 1);
	return joined;
}

/* The default directory of a database or table, which cannot leave its parent. */
char *
catalog_location_for_name(const char *parent, const char *name, const char *suffix)
{
	StringInfoData segment;
	char *location;

	initStringInfo(&segment);
	if (strcmp(name, ".") == 0 || strcmp(name, "..") == 0)
		appendStringInfoString(&segment, name[1] ? "%2E%2E" : "%2E");
	else
		catalog_append_path_escaped(&segment, catalog_fold(name));
	appendStringInfoString(&segment, suffix);

	location = catalog_location_join(parent, segment.data);
	catalog_location_check(location);
	return location;
}

/*
 * The directory of a table, going by the path of its metadata file alone: the
 * file's directory, less the "metadata" that Iceberg adds.  NULL if unknown.
 */
char *
catalog_location_of_metadata(const char *metadata_location)
{
	char *location = pstrdup(metadata_location);
	const char *path = path_start(location);
	char *slash = strrchr(path, '/');

	if (!catalog_location_is_absolute(location) || slash == NULL || slash == path)
		return NULL;
	*slash = '\0';

	slash = strrchr(path, '/');
	if (slash > path && strcmp(slash, "/metadata") == 0)
		*slash = '\0';
	return location;
}

static void
append_canonical_root(StringInfo buf, const char *location)
{
	size_t length = scheme_length(location);
	const char *scheme = length > 0 ? catalog_fold(pnstrdup(location, length)) : "file";
	const char *path = path_start(location);
	const char *authority = "";

	if (length > 0 && path > location + length + 1)
		authority =
			catalog_fold(pnstrdup(location + length + 3, path - location - length - 3));

	if (strcmp(scheme, "s3a") == 0 || strcmp(scheme, "s3n") == 0)
		scheme = "s3";
	if (strcmp(scheme, "file") == 0 && strcmp(authority, "localhost") == 0)
		authority = "";
	appendStringInfoString(buf, scheme);
	appendStringInfoString(buf, "://");
	appendStringInfoString(buf, authority);
	appendStringInfoChar(buf, '/');
}

char *
catalog_location_canonical(const char *location)
{
	const char *segment = path_start(location);
	int size = (int) (strlen(location) + sizeof("file:////"));
	StringInfoData buf = {.data = palloc(size), .maxlen = size};
	int root_length;

	append_canonical_root(&buf, location);
	root_length = buf.len;

	while (*(segment += strspn(segment, "/")) != '\0')
	{
		int length = (int) strcspn(segment, "/");

		if (length == 2 && strncmp(segment, "..", 2) == 0)
		{
			if (buf.len > root_length)
				buf.len--;
			while (buf.data[buf.len - 1] != '/')
				buf.len--;
			buf.data[buf.len] = '\0';
		}
		else if (length != 1 || *segment != '.')
		{
			appendBinaryStringInfo(&buf, segment, length);
			appendStringInfoChar(&buf, '/');
		}
		segment += length;
	}
	return buf.data;
}

/* Is the location the same as the ancestor, or beneath it? */
bool
catalog_location_within(const char *location, const char *ancestor)
{
	char *prefix = catalog_location_canonical(ancestor);

	return catalog_location_is_absolute(location) &&
		   strncmp(catalog_location_canonical(location), prefix, strlen(prefix)) == 0;
}

/* Is either the same as the other, or beneath it? */
bool
catalog_locations_overlap(const char *a, const char *b)
{
	return catalog_location_within(a, b) || catalog_location_within(b, a);
}

/* The path from an ancestor down to a location; NULL unless it is strictly beneath. */
char *
catalog_location_beneath(const char *location, const char *ancestor)
{
	char *path = catalog_location_canonical(location);
	char *prefix = catalog_location_canonical(ancestor);
	size_t length = strlen(prefix);

	if (strncmp(path, prefix, length) != 0 || path[length] == '\0')
		return NULL;
	path[strlen(path) - 1] = '\0';
	return path + length;
}

/*
 * Of two canonical locations, the longest common prefix that ends in a slash.
 * It is shorter than a root, or empty, if they are in different stores.
 */
char *
catalog_location_common(const char *a, const char *b)
{
	size_t length = 0;

	for (size_t i = 0; a[i] != '\0' && a[i] == b[i]; i++)
	{
		if (a[i] == '/')
			length = i + 1;
	}
	return pnstrdup(a, length);
}

/*
 * The location with one prefix replaced by another and the rest spelt as it
 * was; NULL if there is no location, or this would not change it.
 */
char *
catalog_location_rebase(const char *location, const char *old_prefix,
						const char *new_prefix)
{
	char *prefix = catalog_location_canonical(old_prefix);
	const char *rest;
	char *moved;

	if (location == NULL || !catalog_location_within(location, old_prefix))
		return NULL;

	/* Resolving the location passes through the prefix at some slash. */
	rest = path_start(location);
	while (strcmp(catalog_location_canonical(
					  psprintf("%.*s/", (int) (rest - location), location)),
				  prefix) != 0 &&
		   *rest != '\0')
		rest += 1 + strcspn(rest + 1, "/");

	/* A ".." may leave the old prefix and come back, but would only leave the new. */
	if (strstr(psprintf("%s/", rest), "/../") != NULL)
	{
		char *path = catalog_location_beneath(location, old_prefix);

		rest = path != NULL ? psprintf("/%s", path) : "";
	}

	if (*rest != '\0')
		moved = catalog_location_join(new_prefix, rest + 1);
	else
	{
		size_t length = strlen(new_prefix);
		const char *path = path_start(new_prefix);

		while (new_prefix + length > path + 1 && new_prefix[length - 1] == '/')
			length--;
		moved = pnstrdup(new_prefix, length);
	}
	catalog_location_check_length(moved);
	return strcmp(moved, location) != 0 ? moved : NULL;
}

/* The index keys of a canonical location and of its ancestors, as a bytea[]. */
Datum
catalog_location_ancestor_keys(const char *canonical)
{
	Datum *keys = palloc(strlen(canonical) * sizeof(Datum));
	int count = 0;

	for (const char *slash = path_start(canonical); slash != NULL;
		 slash = strchr(slash + 1, '/'))
	{
		int length = (int) Min(slash + 1 - canonical, LOCATION_KEY_BYTES);

		keys[count++] = PointerGetDatum(cstring_to_text_with_len(canonical, length));
		if (length == LOCATION_KEY_BYTES)
			break;
	}
	return PointerGetDatum(catalog_make_array(keys, NULL, count, BYTEAOID));
}

/* What indexes on locations hold.  A match must be checked on the whole text. */
Datum
catalog_sql_location_key(PG_FUNCTION_ARGS)
{
	char *canonical = catalog_location_canonical(text_to_cstring(PG_GETARG_TEXT_PP(0)));

	PG_RETURN_BYTEA_P(cstring_to_text_with_len(
		canonical, (int) strnlen(canonical, LOCATION_KEY_BYTES)));
}

Datum
catalog_sql_location_within(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_location_within(text_to_cstring(PG_GETARG_TEXT_PP(0)),
										   text_to_cstring(PG_GETARG_TEXT_PP(1))));
}
