/*
 * import_digest.c
 *		Telling whether two of Hive's objects are the same, and where not.
 *
 * A digest stands for what an object says, however that is sent: a map has no
 * order, and a field that is absent is like one that is zero or has no elements.
 * Digests are stored until finish_import(); if they changed before then, an import
 * would report conflicts where it should update, and so lose nothing.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "api/hms/import.h"
#include "base/text.h"

#define MAX_DIFFERENCES 8

/* What one metastore or version says of an object, and another need not. */
static const char *const incidental_members[] = {"catalog", "id", "write_id"};

static uint64 digest_value(const ThriftType *type, const void *value);

static uint64
mix(uint64 a, uint64 b)
{
	return hash_bytes_extended((const unsigned char *) (uint64[]){a, b},
							   2 * sizeof(uint64), 0);
}

static uint64
digest_bytes(const void *data, size_t length)
{
	return hash_bytes_extended(data, (int) length, 0);
}

static bool
is_ignored(const ThriftMember *member, const char *ignored)
{
	for (size_t i = 0; i < lengthof(incidental_members); i++)
	{
		if (strcmp(member->name, incidental_members[i]) == 0)
			return true;
	}
	return catalog_same_text(member->name, ignored);
}

/* As an element of a list would hold it; NULL for an absent struct. */
static const void *
value_of(const ThriftMember *member, const void *owner)
{
	const void *place = (const char *) owner + member->offset;

	return member->type->form == THRIFT_AS_STRUCT ? *(const void *const *) place
												  : place;
}

static uint64
digest_members(const ThriftMember *members, const void *owner, const char *ignored)
{
	uint64 sum = 0;

	for (const ThriftMember *member = members; member->type != NULL; member++)
	{
		uint64 digest = digest_value(member->type, value_of(member, owner));

		if (digest != 0 && !is_ignored(member, ignored))
			sum += mix(member->id, digest);
	}
	return sum;
}

static uint64
digest_collection(const ThriftType *type, const char *keys, const char *values,
				  int count)
{
	uint64 sum = 0;

	for (size_t i = 0; i < (size_t) count; i++)
	{
		uint64 place = type->wire == THRIFT_WIRE_LIST ? i : 0;

		if (keys != NULL)
			place = digest_value(type->key, keys + i * type->key->size);
		sum +=
			mix(place, digest_value(type->element, values + i * type->element->size));
	}
	return sum;
}

/* 0 for what says nothing. */
static uint64
digest_value(const ThriftType *type, const void *value)
{
	const ThriftList *list = value;
	const ThriftMap *map = value;
	const Bytes *bytes = value;
	const char *text;
	uint64 number;

	if (value == NULL)
		return 0;
	switch (type->form)
	{
		case THRIFT_AS_BOOL:
			return *(const bool *) value;
		case THRIFT_AS_INT32:
			return *(const uint32 *) value;
		case THRIFT_AS_INT64:
		case THRIFT_AS_DOUBLE:
			memcpy(&number, value, sizeof(number));
			return number;
		case THRIFT_AS_OPTIONAL:
			return thrift_value_or(*(const ThriftOptional *) value, 0);
		case THRIFT_AS_TEXT:
			text = *(const char *const *) value;
			return text ? digest_bytes(text, strlen(text)) : 0;
		case THRIFT_AS_BYTES:
		case THRIFT_AS_ENCODED:
			return bytes->length > 0 ? digest_bytes(bytes->data, bytes->length) : 0;
		case THRIFT_AS_STRUCT:
		case THRIFT_AS_INLINE:
			return digest_members(type->members, value, NULL);
		case THRIFT_AS_LIST:
			return digest_collection(type, NULL, list->items, list->count);
		case THRIFT_AS_MAP:
			return digest_collection(type, map->keys, map->values, map->count);
	}
	pg_unreachable();
}

/* 0 for a null pointer, and only then. */
int64
catalog_import_digest(const ImportKind *kind, const void *object)
{
	if (object == NULL)
		return 0;
	return (int64) (digest_members(kind->type->members, object, kind->ignored_member) |
					1);
}

static List *
add_differing_keys(List *paths, const char *path, const ThriftMap *maps[2])
{
	for (int side = 0; side < 2; side++)
	{
		for (int i = 0; i < maps[side]->count && list_length(paths) <= MAX_DIFFERENCES;
			 i++)
		{
			char *key = ((char **) maps[side]->keys)[i];
			char *other = catalog_hms_lookup(*maps[1 - side], key);

			if (other == NULL ||
				(side == 0 && strcmp(other, ((char **) maps[0]->values)[i]) != 0))
				paths = lappend(paths, psprintf("%s[%s]", path, catalog_excerpt(key)));
		}
	}
	return paths;
}

static List *
add_differences(List *paths, const char *prefix, const ThriftMember *members,
				const void *owners[2], const char *ignored)
{
	for (const ThriftMember *member = members; member->type != NULL; member++)
	{
		const ThriftType *type = member->type;
		const void *values[] = {value_of(member, owners[0]),
								value_of(member, owners[1])};
		char *path = psprintf("%s%s", prefix, member->name);

		if (is_ignored(member, ignored) ||
			digest_value(type, values[0]) == digest_value(type, values[1]))
			continue;
		if (type->form == THRIFT_AS_STRUCT && values[0] != NULL && values[1] != NULL)
			paths = add_differences(paths, psprintf("%s.", path), type->members, values,
									NULL);
		else if (type == &catalog_thrift_text_map)
			paths = add_differing_keys(paths, path,
									   (const ThriftMap *[]){values[0], values[1]});
		else
			paths = lappend(paths, path);
	}
	return paths;
}

/* A sentence that names the fields, but not their values, which may be secrets. */
char *
catalog_import_differences(const ImportKind *kind, const void *a, const void *b)
{
	List *paths = add_differences(NIL, "", kind->type->members, (const void *[]){a, b},
								  kind->ignored_member);
	StringInfoData text;

	initStringInfo(&text);
	appendStringInfoString(&text, "The two differ");
	for (int i = 0; i < Min(list_length(paths), MAX_DIFFERENCES); i++)
		appendStringInfo(&text, "%s %s", i > 0 ? "," : " in",
						 (char *) list_nth(paths, i));
	appendStringInfoString(&text,
						   list_length(paths) > MAX_DIFFERENCES ? " and more." : ".");
	return text.data;
}
