/*
 * iceberg_draft_schema.c
 *		Checking, numbering, comparing and adding the schemas that clients send.
 */
#include "postgres.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/iceberg_draft_parts.h"

#define MAX_PRECISION 38

#define SIMPLE (CATALOG_CAN_IDENTITY | CATALOG_CAN_BUCKET)
#define CUTTABLE (SIMPLE | CATALOG_CAN_TRUNCATE)
#define INSTANT (SIMPLE | CATALOG_CAN_DAY | CATALOG_CAN_HOUR)

typedef struct Primitive
{
	const char *name;
	int abilities;
	int since_version;
} Primitive;

static const Primitive primitives[] = {
	{"long", CUTTABLE, 1},
	{"string", CUTTABLE, 1},
	{"int", CUTTABLE, 1},
	{"boolean", CATALOG_CAN_IDENTITY, 1},
	{"float", CATALOG_CAN_IDENTITY, 1},
	{"double", CATALOG_CAN_IDENTITY, 1},
	{"decimal", CUTTABLE, 1},
	{"date", SIMPLE | CATALOG_CAN_DAY, 1},
	{"time", SIMPLE, 1},
	{"timestamp", INSTANT, 1},
	{"timestamptz", INSTANT, 1},
	{"uuid", SIMPLE, 1},
	{"fixed", SIMPLE, 1},
	{"binary", CUTTABLE, 1},
	{"timestamp_ns", INSTANT, 3},
	{"timestamptz_ns", INSTANT, 3},
	{"unknown", CATALOG_CAN_IDENTITY, 3},
	{"variant", 0, 3},
	{"geometry", 0, 3},
	{"geography", 0, 3},
};

/* The keys under which a type that is not primitive describes one of its parts. */
typedef struct PartKeys
{
	const char *type;
	const char *id;
	const char *required; /* NULL if it always is */
} PartKeys;

static const PartKeys field_keys = {"type", "id", "required"};
static const PartKeys element_keys = {"element", "element-id", "element-required"};
static const PartKeys key_keys = {"key", "key-id"};
static const PartKeys value_keys = {"value", "value-id", "value-required"};

static const CatalogDocShape schema_shape[] = {
	{"schema-id", CATALOG_AN_INT}, {"identifier-field-ids", CATALOG_INTS}, {0}};
static const CatalogDocShape field_shape[] = {
	{"name", CATALOG_A_TEXT, true}, {"doc", CATALOG_A_TEXT}, {0}};

typedef struct Walk
{
	CatalogDraftSchema *schema;
	int format_version;
	int depth;
} Walk;

static void read_nested(Walk *walk, CatalogDoc *type, CatalogDraftField *whole);

/* Steps past a number and the character that must follow it, or returns -1. */
static int64
take_parameter(const char **next, char closer)
{
	size_t digits = strspn(*next, "0123456789");
	int64 value = strtoi64(*next, NULL, 10);

	if (digits == 0 || digits > 9 || (*next)[digits] != closer)
		return -1;
	*next += digits + 1;
	return value;
}

/* A reference system, and for a geography perhaps the algorithm for its edges. */
static bool
has_right_geography(const char *name, const char *rest)
{
	static const char *const endings[] = {",spherical)", ",vincenty)", ",thomas)",
										  ",andoyer)", ",karney)"};
	const char *end = rest + strcspn(rest, ",)");

	for (size_t i = 0; i < lengthof(endings); i++)
	{
		if (end > rest && strcmp(name, "geography") == 0 &&
			catalog_same_name(end, endings[i]))
			return true;
	}
	return end > rest && strcmp(end, ")") == 0;
}

static bool
has_right_parameters(const char *name, const char *rest)
{
	if (strcmp(name, "decimal") == 0)
	{
		int64 precision = *rest++ == '(' ? take_parameter(&rest, ',') : -1;
		int64 scale = precision >= 1 ? take_parameter(&rest, ')') : -1;

		return precision <= MAX_PRECISION && scale >= 0 && scale <= precision &&
			   *rest == '\0';
	}
	if (strcmp(name, "fixed") == 0)
		return *rest++ == '[' && take_parameter(&rest, ']') >= 0 && *rest == '\0';
	if (strncmp(name, "geo", 3) == 0 && *rest == '(')
		return has_right_geography(name, rest + 1);
	return *rest == '\0';
}

/* Readers agree on one place for a space: after a comma. */
static void
read_primitive(const Walk *walk, CatalogDraftField *field, const char *spelling)
{
	size_t length = strcspn(spelling, "([");
	char *next = field->type = pstrdup(spelling);

	for (size_t i = 0; spelling[i] != '\0'; i++)
	{
		if (i == 0 || spelling[i] != ' ' || spelling[i - 1] != ',')
			*next++ = spelling[i];
	}
	*next = '\0';

	for (const Primitive *known = primitives; known < primitives + lengthof(primitives);
		 known++)
	{
		if (strlen(known->name) != length ||
			strncmp(known->name, spelling, length) != 0 ||
			!has_right_parameters(known->name, field->type + length))
			continue;
		if (walk->format_version < known->since_version)
			catalog_draft_refuse("Invalid schema for v%d:\n"
								 "- Invalid type for %s: %s is not supported until v%d",
								 walk->format_version, field->name, spelling,
								 known->since_version);
		field->abilities = known->abilities;
		return;
	}
	catalog_draft_refuse("Cannot parse type string to primitive: %s",
						 catalog_excerpt(spelling));
}

static CatalogDraftField *
add_part(Walk *walk, const CatalogDraftField *whole, CatalogDoc *holder,
		 const PartKeys *keys)
{
	CatalogDraftField *field = palloc0(sizeof(CatalogDraftField));
	const char *name = keys->type;

	if (keys == &field_keys)
	{
		catalog_doc_check(holder, field_shape);
		name = catalog_doc_text(holder, "name", true);
	}
	(void) catalog_doc_typed(holder, keys->id, CATALOG_AN_INT, true);
	field->id = (int32) catalog_doc_long(holder, keys->id);
	field->name = whole->name ? psprintf("%s.%s", whole->name, name) : pstrdup(name);
	field->required =
		keys->required == NULL ||
		(catalog_doc_typed(holder, keys->required, CATALOG_A_BOOL, true) &&
		 catalog_doc_flag(holder, keys->required));
	field->in_collection = whole->in_collection || keys != &field_keys;
	field->always_present =
		whole->always_present && field->required && !field->in_collection;
	field->holder = holder;
	field->id_key = keys->id;
	walk->schema->fields = lappend(walk->schema->fields, field);
	return field;
}

static void
read_type(Walk *walk, CatalogDraftField *field, const PartKeys *keys)
{
	CatalogDoc *type = catalog_doc_get(field->holder, keys->type);

	if (type != NULL && type->kind == CATALOG_DOC_OBJECT)
		read_nested(walk, type, field);
	else
		read_primitive(walk, field, catalog_doc_text(field->holder, keys->type, true));
	if (field->required && strcmp(field->type, "unknown") == 0)
		catalog_draft_refuse("Cannot create required field with unknown type: %s",
							 field->name);
	if (keys == &field_keys)
		catalog_draft_check_defaults(field, walk->format_version);
}

/* All parts of one type come before those of the types within it. */
static void
read_nested(Walk *walk, CatalogDoc *type, CatalogDraftField *whole)
{
	if (++walk->depth > CATALOG_MAX_TYPE_DEPTH)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a type is nested more than %d levels deep",
							   CATALOG_MAX_TYPE_DEPTH)));

	whole->type = catalog_doc_text(type, "type", true);
	if (strcmp(whole->type, "struct") == 0)
	{
		List *given =
			catalog_doc_parts(catalog_doc_typed(type, "fields", CATALOG_OBJECTS, true));
		List *fields = NIL;
		ListCell *cell;

		if (walk->depth == 0 && list_length(given) > CATALOG_MAX_COLUMNS)
			ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
							errmsg("a schema cannot have more than %d columns",
								   CATALOG_MAX_COLUMNS)));
		foreach(cell, given)
			fields = lappend(fields, add_part(walk, whole, lfirst(cell), &field_keys));
		foreach(cell, fields)
			read_type(walk, lfirst(cell), &field_keys);
	}
	else if (strcmp(whole->type, "list") == 0)
		read_type(walk, add_part(walk, whole, type, &element_keys), &element_keys);
	else if (strcmp(whole->type, "map") == 0)
	{
		CatalogDraftField *key = add_part(walk, whole, type, &key_keys);
		CatalogDraftField *value = add_part(walk, whole, type, &value_keys);

		read_type(walk, key, &key_keys);
		read_type(walk, value, &value_keys);
	}
	else
		catalog_draft_refuse("Cannot parse type from json: %s",
							 catalog_excerpt(whole->type));
	walk->depth--;
}

static int
compare_ids(const ListCell *a, const ListCell *b)
{
	int32 x = ((CatalogDraftField *) lfirst(a))->id;
	int32 y = ((CatalogDraftField *) lfirst(b))->id;

	return (x > y) - (x < y);
}

static int
compare_names(const ListCell *a, const ListCell *b)
{
	return strcmp(((CatalogDraftField *) lfirst(a))->name,
				  ((CatalogDraftField *) lfirst(b))->name);
}

/* Refuses two fields that compare as equal. */
static List *
index_fields(List *fields, list_sort_comparator compare)
{
	List *sorted = list_copy(fields);

	list_sort(sorted, compare);
	for (int i = 1; i < list_length(sorted); i++)
	{
		CatalogDraftField *a = list_nth(sorted, i - 1);
		CatalogDraftField *b = list_nth(sorted, i);

		if (compare(list_nth_cell(sorted, i - 1), list_nth_cell(sorted, i)) != 0)
			continue;
		if (a->id == b->id)
			catalog_draft_refuse("Invalid schema: multiple fields for id %d: %s and %s",
								 a->id, a->name, b->name);
		catalog_draft_refuse("Invalid schema: multiple fields for name %s: %d and %d",
							 a->name, Min(a->id, b->id), Max(a->id, b->id));
	}
	return sorted;
}

static CatalogDraftField *
search_fields(List *sorted, list_sort_comparator compare, CatalogDraftField *wanted)
{
	ListCell key = list_make_ptr_cell(wanted);
	ListCell *found = NULL;

	if (sorted != NIL)
		found = bsearch(&key, sorted->elements, sorted->length, sizeof(ListCell),
						(int (*)(const void *, const void *)) compare);
	return found ? lfirst(found) : NULL;
}

CatalogDraftField *
catalog_draft_field(const CatalogDraftSchema *schema, int64 id)
{
	if (id != (int32) id)
		return NULL;
	return search_fields(schema->by_id, compare_ids, &(CatalogDraftField){(int32) id});
}

CatalogDraftField *
catalog_draft_field_named(const CatalogDraftSchema *schema, char *name)
{
	return search_fields(schema->by_name, compare_names,
						 &(CatalogDraftField){.name = name});
}

static int
check_identifier(const CatalogDraftSchema *schema, const CatalogDoc *given)
{
	CatalogDraftField *field;
	int64 id = 0;

	(void) catalog_doc_integer(given, &id);
	if ((field = catalog_draft_field(schema, id)) == NULL)
		catalog_draft_refuse(
			"Cannot add fieldId %d as an identifier field: field does not exist",
			(int) id);
	if (!field->always_present)
		catalog_draft_refuse("Cannot add field %s as an identifier field: "
							 "not a required field, within required structs",
							 field->name);
	if ((field->abilities & CATALOG_CAN_BUCKET) == 0 &&
		strcmp(field->type, "boolean") != 0)
		catalog_draft_refuse(
			"Cannot add field %s as an identifier field: must not be %s", field->name,
			field->type);
	return field->id;
}

/* Refuses a schema that this version of the format does not allow. */
static CatalogDraftSchema *
read_schema(CatalogDoc *schema, int format_version)
{
	Walk walk = {palloc0(sizeof(CatalogDraftSchema)), format_version, -1};
	CatalogDraftField top = {.always_present = true};
	ListCell *cell;

	catalog_doc_check(schema, schema_shape);
	read_nested(&walk, schema, &top);
	if (strcmp(top.type, "struct") != 0)
		catalog_draft_refuse("Cannot create schema, not a struct type: %s", top.type);

	walk.schema->by_id = index_fields(walk.schema->fields, compare_ids);
	walk.schema->by_name = index_fields(walk.schema->fields, compare_names);
	foreach(cell, catalog_doc_parts(catalog_doc_get(schema, "identifier-field-ids")))
		walk.schema->identifiers = lappend_int(
			walk.schema->identifiers, check_identifier(walk.schema, lfirst(cell)));
	list_sort(walk.schema->identifiers, list_int_cmp);
	return walk.schema;
}

/* The same, but once in a draft, however many updates need it. */
CatalogDraftSchema *
catalog_draft_schema(CatalogDraft *draft, CatalogDoc *schema, int format_version)
{
	uintptr_t parts[] = {(uintptr_t) schema, format_version};
	Bytes key = {(const uint8 *) parts, sizeof(parts)};

	if (draft->read_schemas.table == NULL)
		draft->read_schemas = catalog_list_map("Iceberg schemas");
	if (catalog_list_map_get(draft->read_schemas, key) == NIL)
		catalog_list_map_append(draft->read_schemas, key,
								read_schema(schema, format_version));
	return linitial(catalog_list_map_get(draft->read_schemas, key));
}

/* Of the field that had this id before the schema was renumbered. */
static CatalogDoc *
new_id(const CatalogDraftSchema *schema, int64 old_id)
{
	CatalogDraftField *field = catalog_draft_field(schema, old_id);

	if (field == NULL)
		catalog_draft_refuse("Cannot find source column: %lld", (long long) old_id);
	return catalog_doc_get(field->holder, field->id_key);
}

/* A new table numbers its fields from 1 and its partition fields from 1000. */
void
catalog_draft_renumber(CatalogDoc *schema, CatalogDoc *spec, CatalogDoc *order,
					   int format_version)
{
	CatalogDraftSchema *old = read_schema(schema, format_version);
	List *identifiers = NIL;
	ListCell *cell;

	foreach(cell, old->fields)
	{
		CatalogDraftField *field = lfirst(cell);

		catalog_doc_set_long(field->holder, field->id_key,
							 foreach_current_index(cell) + 1);
	}
	foreach(cell, old->identifiers)
		identifiers = lappend(identifiers, new_id(old, lfirst_int(cell)));
	if (identifiers != NIL)
		(void) catalog_doc_set(schema, "identifier-field-ids",
							   catalog_doc_array(identifiers));

	foreach(cell, catalog_doc_objects(spec, "fields"))
		(void) catalog_doc_remove(lfirst(cell), "field-id");
	foreach(cell, list_concat_copy(catalog_doc_objects(spec, "fields"),
								   catalog_doc_objects(order, "fields")))
		(void) catalog_doc_set(
			lfirst(cell), "source-id",
			new_id(old, catalog_doc_long(lfirst(cell), "source-id")));
}

static bool
same_field(const CatalogDraftField *a, const CatalogDraftField *b)
{
	static const char *const keys[] = {"doc", "initial-default", "write-default"};

	if (a->id != b->id || a->required != b->required || strcmp(a->name, b->name) != 0 ||
		strcmp(a->type, b->type) != 0)
		return false;
	for (size_t i = 0; i < lengthof(keys); i++)
	{
		if (!catalog_doc_equal(catalog_doc_get(a->holder, keys[i]),
							   catalog_doc_get(b->holder, keys[i])))
			return false;
	}
	return true;
}

static bool
same_schema(CatalogDraft *draft, CatalogDoc *one, CatalogDoc *other)
{
	CatalogDraftSchema *a;
	CatalogDraftSchema *b;
	ListCell *x;
	ListCell *y;

	if (list_length(catalog_doc_objects(one, "fields")) !=
		list_length(catalog_doc_objects(other, "fields")))
		return false;

	a = catalog_draft_schema(draft, one, CATALOG_MAX_FORMAT_VERSION);
	b = catalog_draft_schema(draft, other, CATALOG_MAX_FORMAT_VERSION);
	if (list_length(a->fields) != list_length(b->fields) ||
		!equal(a->identifiers, b->identifiers))
		return false;
	forboth(x, a->fields, y, b->fields)
	{
		if (!same_field(lfirst(x), lfirst(y)))
			return false;
	}
	return true;
}

/* A view's format says nothing of types, so it may have them all. */
void
catalog_draft_add_schema(CatalogDraft *draft, CatalogDoc *update)
{
	CatalogDoc *schema = catalog_doc_typed(update, "schema", CATALOG_AN_OBJECT, true);
	List *by_id = catalog_draft_schema(draft, schema,
									   draft->is_view ? CATALOG_MAX_FORMAT_VERSION
													  : draft->format_version)
					  ->by_id;

	(void) catalog_draft_enter(draft, CATALOG_SCHEMAS, schema, 0, same_schema);
	if (!draft->is_view && by_id != NIL)
		catalog_doc_set_long(draft->root, "last-column-id",
							 Max(catalog_doc_long(draft->root, "last-column-id"),
								 ((CatalogDraftField *) llast(by_id))->id));
}
