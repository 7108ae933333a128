/*
 * crawl_schema.c
 *		One schema for many files, and types for partition keys.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/name_map.h"
#include "base/text.h"
#include "lake/crawl.h"
#include "types/key.h"

/* What a key may be taken for, the preferred first.  Any value is a string. */
static const char *const key_types[] = {"int",	  "bigint", "decimal(38,0)",
										"double", "date",	"timestamp"};

static bool
is_between(const CatalogType *type, CatalogTypeKind first, CatalogTypeKind last)
{
	return type->kind >= first && type->kind <= last;
}

static bool
both_between(const CatalogType *a, const CatalogType *b, CatalogTypeKind first,
			 CatalogTypeKind last)
{
	return is_between(a, first, last) && is_between(b, first, last);
}

static CatalogType *
merge_decimals(const CatalogType *a, const CatalogType *b)
{
	CatalogType *merged = palloc0(sizeof(CatalogType));

	merged->kind = CATALOG_TYPE_DECIMAL;
	merged->scale = Max(a->scale, b->scale);
	merged->precision =
		merged->scale + Max(a->precision - a->scale, b->precision - b->scale);
	return merged->precision <= CATALOG_MAX_DECIMAL_PRECISION ? merged : NULL;
}

/*
 * The type as which engines can read files of both types, or NULL if there is
 * none.  It is "a" itself wherever that will do.  This is stricter than widening:
 * an int can become a string, but no reader takes a file's ints for strings.
 */
CatalogType *
catalog_merge_types(CatalogType *a, CatalogType *b)
{
	check_stack_depth();

	if (a->kind == b->kind && catalog_type_is_nested(a))
	{
		CatalogType *merged = palloc(sizeof(CatalogType));

		*merged = *a;
		if (catalog_merge_fields(&merged->fields, b->fields) != NULL)
			return NULL;
		return merged->fields == a->fields ? a : merged;
	}

	/* Old writers store text as bare bytes; Hive has one type for all timestamps. */
	if (both_between(a, b, CATALOG_TYPE_STRING, CATALOG_TYPE_FIXED))
		return a->kind == CATALOG_TYPE_BINARY && b->kind == CATALOG_TYPE_STRING ? b : a;
	if (a->kind == CATALOG_TYPE_TIMESTAMP &&
		is_between(b, CATALOG_TYPE_TIMESTAMP, CATALOG_TYPE_TIMESTAMPTZ_NS))
		return a;
	if (b->kind == CATALOG_TYPE_TIMESTAMP &&
		is_between(a, CATALOG_TYPE_TIMESTAMP, CATALOG_TYPE_TIMESTAMPTZ_NS))
		return b;

	if (a->kind != b->kind &&
		!both_between(a, b, CATALOG_TYPE_TINYINT, CATALOG_TYPE_BIGINT) &&
		!both_between(a, b, CATALOG_TYPE_FLOAT, CATALOG_TYPE_DOUBLE))
		return NULL;
	if (catalog_type_can_widen(b, a))
		return a;
	if (catalog_type_can_widen(a, b))
		return b;
	return a->kind == CATALOG_TYPE_DECIMAL ? merge_decimals(a, b) : NULL;
}

/*
 * Matches fields by name, and puts new ones last.  If anything changes, *fields
 * becomes a new list.  Returns NULL, or a phrase that says why they do not merge.
 */
char *
catalog_merge_fields(List **fields, List *more)
{
	CatalogNameMap *positions = catalog_name_map(list_length(*fields));
	CatalogNameMap *seen = catalog_name_map(list_length(more));
	List *merged = list_copy(*fields);
	bool changed = false;
	ListCell *cell;

	foreach(cell, *fields)
		(void) catalog_name_map_add(positions,
									((CatalogTypeField *) lfirst(cell))->name, cell);
	foreach(cell, more)
	{
		CatalogTypeField *field = lfirst(cell);
		ListCell *position = catalog_name_map_get(positions, field->name);
		CatalogTypeField *known = position ? lfirst(position) : NULL;
		CatalogType *type =
			known ? catalog_merge_types(known->type, field->type) : NULL;

		CHECK_FOR_INTERRUPTS();
		if (!catalog_name_map_add(seen, field->name, field))
			return psprintf("column \"%s\" occurs twice", catalog_excerpt(field->name));
		if (known == NULL)
			merged = lappend(merged, field);
		else if (type == NULL)
			return psprintf("column \"%s\" is %s, not %s", catalog_excerpt(field->name),
							catalog_excerpt(catalog_type_to_string(field->type)),
							catalog_excerpt(catalog_type_to_string(known->type)));
		else if (type != known->type)
		{
			CatalogTypeField *widened = palloc(sizeof(CatalogTypeField));

			*widened = (CatalogTypeField){known->name, type};
			lfirst(list_nth_cell(merged, list_cell_number(*fields, position))) =
				widened;
		}
		changed |= known == NULL || type != known->type;
	}
	if (changed)
		*fields = merged;
	return NULL;
}

static bool
values_are_of(CatalogColumn *key, List *values)
{
	CatalogKeySchema *schema = catalog_key_schema(list_make1(key));
	StringInfo encoded = makeStringInfo();
	ListCell *cell;

	foreach(cell, values)
	{
		char *value = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		resetStringInfo(encoded);
		if (catalog_key_encode(schema, &value, encoded) >= 0)
			return false;
	}
	return true;
}

static CatalogColumn *
infer_key(const char *name, List *values)
{
	CatalogColumn *key = palloc(sizeof(CatalogColumn));

	*key = (CatalogColumn){.name = pstrdup(name), .nullable = true};
	for (size_t i = 0; i < lengthof(key_types) && values != NIL; i++)
	{
		key->type = pstrdup(key_types[i]);
		if (values_are_of(key, values))
			return key;
	}
	key->type = pstrdup("string");
	return key;
}

/* Reads "key=value" as the next part of a name, if it is that. */
static bool
read_segment(const char *segment, int length, CatalogPartitionName *parts)
{
	int key_length = (int) strcspn(segment, "=");
	char *key;
	char *value;

	if (key_length == 0 || key_length + 1 >= length ||
		parts->count == CATALOG_MAX_PARTITION_KEYS)
		return false;
	key = catalog_path_unescaped(segment, key_length);
	value = catalog_path_unescaped(segment + key_length + 1, length - key_length - 1);
	if (key == NULL || value == NULL || strlen(key) > CATALOG_MAX_NAME_BYTES)
		return false;
	for (int i = 0; i < parts->count; i++)
	{
		if (catalog_same_name(parts->keys[i], key))
			return false;
	}
	parts->keys[parts->count] = catalog_fold(key);
	parts->values[parts->count++] =
		strcmp(value, CATALOG_DEFAULT_PARTITION) == 0 ? NULL : value;
	return true;
}

/*
 * The name of the partition that a relative directory holds.  Anybody may have made
 * the directory, so if there is no such name the answer is NULL, and not an error.
 */
char *
catalog_directory_partition(const char *directory, CatalogPartitionName *parts)
{
	StringInfoData buf;
	char *name;

	parts->count = 0;
	do
	{
		int length = (int) strcspn(directory, "/");

		if (!read_segment(directory, length, parts))
			return NULL;
		directory += length;
	} while (*directory++ != '\0');

	initStringInfo(&buf);
	catalog_partition_name_append(&buf, parts);
	name = buf.len <= CATALOG_MAX_PARTITION_NAME_BYTES ? pstrdup(buf.data) : NULL;
	pfree(buf.data);
	return name;
}

/* A List of CatalogColumn, from the directories of partitions with the same keys. */
List *
catalog_infer_keys(List *partitions)
{
	List *values[CATALOG_MAX_PARTITION_KEYS] = {0};
	CatalogPartitionName name = {0};
	List *keys = NIL;
	ListCell *cell;

	foreach(cell, partitions)
	{
		(void) catalog_directory_partition(lfirst(cell), &name);
		for (int i = 0; i < name.count; i++)
		{
			if (name.values[i] != NULL)
				values[i] = lappend(values[i], name.values[i]);
		}
	}
	for (int i = 0; i < name.count; i++)
		keys = lappend(keys, infer_key(name.keys[i], values[i]));
	return keys;
}
