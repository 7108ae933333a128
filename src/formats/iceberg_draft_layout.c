/*
 * iceberg_draft_layout.c
 *		Checking and adding the partition specs and sort orders that clients send.
 */
#include "postgres.h"

#include "base/text.h"
#include "formats/iceberg_draft_parts.h"

/* No writer comes near this, and it bounds the search for duplicates. */
#define MAX_FIELDS 1024

static const CatalogDocShape spec_shape[] = {
	{"fields", CATALOG_OBJECTS, true,
	 CATALOG_SHAPE({"name", CATALOG_A_TEXT, true}, {"transform", CATALOG_A_TEXT, true},
				   {"source-id", CATALOG_AN_INT, true}, {"field-id", CATALOG_AN_INT})},
	{0}};

static const CatalogDocShape order_shape[] = {
	{"fields", CATALOG_OBJECTS, true,
	 CATALOG_SHAPE(
		 {"transform", CATALOG_A_TEXT, true}, {"source-id", CATALOG_AN_INT, true},
		 {"direction", CATALOG_A_TEXT, true}, {"null-order", CATALOG_A_TEXT, true})},
	{0}};

static const struct
{
	const char *name;
	int needs;
	bool has_parameter;
} transforms[] = {
	{"identity", CATALOG_CAN_IDENTITY},
	{"bucket", CATALOG_CAN_BUCKET, true},
	{"truncate", CATALOG_CAN_TRUNCATE, true},
	{"year", CATALOG_CAN_DAY},
	{"month", CATALOG_CAN_DAY},
	{"day", CATALOG_CAN_DAY},
	{"hour", CATALOG_CAN_HOUR},
};

static bool
is_parameter(const char *text)
{
	char *end;
	int64 number = *text == '[' && text[1] >= '1' && text[1] <= '9'
					   ? strtoi64(text + 1, &end, 10)
					   : 0;

	return number >= 1 && number <= PG_INT32_MAX && strcmp(end, "]") == 0;
}

/* What a transform needs of its source.  Nobody can write with an unknown one. */
static int
needs_of(const char *transform)
{
	size_t length = strcspn(transform, "[");

	for (size_t i = 0; i < lengthof(transforms); i++)
	{
		if (strlen(transforms[i].name) == length &&
			strncmp(transforms[i].name, transform, length) == 0 &&
			(transforms[i].has_parameter ? is_parameter(transform + length)
										 : transform[length] == '\0'))
			return transforms[i].needs;
	}
	catalog_draft_refuse("Unknown transform: %s", catalog_excerpt(transform));
}

/* A field of version 1 that was dropped stays as "void", and may outlast its source. */
static void
check_source(const CatalogDraftSchema *schema, CatalogDoc *field, const char *noun)
{
	char *transform = catalog_fold(catalog_doc_text(field, "transform", true));
	CatalogDraftField *source =
		catalog_draft_field(schema, catalog_doc_long(field, "source-id"));

	/* Java takes any case, and other readers only this. */
	catalog_doc_set_text(field, "transform", transform);
	if (strcmp(transform, "void") == 0 && (source != NULL || strcmp(noun, "sort") != 0))
		return;
	if (source == NULL)
		catalog_draft_refuse("Cannot find source column for %s field: %s", noun,
							 catalog_excerpt(catalog_doc_to_string(field)));
	if (source->in_collection)
		catalog_draft_refuse("Invalid %s field parent: %s is within a list or a map",
							 noun, source->name);
	if ((source->abilities & needs_of(transform)) == 0)
		catalog_draft_refuse("Invalid source type %s for transform: %s", source->type,
							 transform);
}

static List *
fields_of(CatalogDoc *holder, const CatalogDocShape *shape)
{
	List *fields;

	catalog_doc_check(holder, shape);
	fields = catalog_doc_objects(holder, "fields");
	if (list_length(fields) > MAX_FIELDS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a spec or a sort order can have at most %d fields",
							   MAX_FIELDS)));
	return fields;
}

static bool
same_member(CatalogDoc *a, CatalogDoc *b, const char *key)
{
	return catalog_doc_equal(catalog_doc_get(a, key), catalog_doc_get(b, key));
}

static void
check_namesake(const CatalogDraftSchema *schema, CatalogDoc *field)
{
	char *name = catalog_doc_text(field, "name", true);
	CatalogDraftField *namesake = catalog_draft_field_named(schema, name);
	CatalogDraftField *source = catalog_draft_field(
		schema, catalog_doc_long_or(field, "source-id", CATALOG_NO_ID));

	if (namesake != NULL && source != NULL && namesake != source)
		catalog_draft_refuse(
			"Cannot create identity partition sourced from different field in schema: %s",
			name);
}

static void
check_spec(const CatalogDraftSchema *schema, CatalogDoc *spec)
{
	List *fields = fields_of(spec, spec_shape);

	for (int i = 0; i < list_length(fields); i++)
	{
		CatalogDoc *field = list_nth(fields, i);
		char *name = catalog_doc_text(field, "name", true);

		check_source(schema, field, "partition");
		if (*name == '\0')
			catalog_draft_refuse("Cannot use empty partition name");
		check_namesake(schema, field);
		for (int j = 0; j < i; j++)
		{
			CatalogDoc *earlier = list_nth(fields, j);

			if (same_member(field, earlier, "name"))
				catalog_draft_refuse("Cannot use partition name more than once: %s",
									 name);
			if (catalog_doc_get(field, "field-id") &&
				same_member(field, earlier, "field-id"))
				catalog_draft_refuse("Cannot use the id of partition field %s twice",
									 name);
		}
	}
}

static void
check_choice(CatalogDoc *field, const char *key, const char *one, const char *other)
{
	char *given = catalog_doc_text(field, key, true);

	if (strcmp(given, one) != 0 && strcmp(given, other) != 0)
		catalog_draft_refuse("\"%s\" must be %s or %s, not %s", key, one, other,
							 catalog_excerpt(given));
}

static void
check_order(const CatalogDraftSchema *schema, CatalogDoc *order)
{
	ListCell *cell;

	foreach(cell, fields_of(order, order_shape))
	{
		check_source(schema, lfirst(cell), "sort");
		check_choice(lfirst(cell), "direction", "asc", "desc");
		check_choice(lfirst(cell), "null-order", "nulls-first", "nulls-last");
	}
}

static CatalogDraftSchema *
current_schema(CatalogDraft *draft)
{
	return catalog_draft_schema(draft, catalog_draft_current(draft, CATALOG_SCHEMAS),
								draft->format_version);
}

/*
 * The spec and the order in force must fit the schema in force.  Java binds the other
 * specs to it too, and cannot load the table if their names clash.
 */
void
catalog_draft_check_layout(CatalogDraft *draft)
{
	CatalogDraftSchema *schema = current_schema(draft);
	ListCell *spec;
	ListCell *cell;

	foreach(spec, catalog_doc_objects(draft->root, "partition-specs"))
	{
		foreach(cell, catalog_doc_objects(lfirst(spec), "fields"))
			check_namesake(schema, lfirst(cell));
	}
	check_spec(schema, catalog_draft_current(draft, CATALOG_SPECS));
	check_order(schema, catalog_draft_current(draft, CATALOG_SORT_ORDERS));
}

/* Their ids do not count. */
static bool
same_field(CatalogDoc *a, CatalogDoc *b)
{
	return same_member(a, b, "source-id") && same_member(a, b, "transform") &&
		   same_member(a, b, "name");
}

static bool
same_spec(CatalogDraft *draft, CatalogDoc *one, CatalogDoc *other)
{
	List *a = catalog_doc_objects(one, "fields");
	List *b = catalog_doc_objects(other, "fields");
	ListCell *x;
	ListCell *y;

	forboth(x, a, y, b)
	{
		if (!same_field(lfirst(x), lfirst(y)))
			return false;
	}
	return list_length(a) == list_length(b);
}

/* From version 2 on, a field keeps the id that it had in an earlier spec. */
static int64
earlier_id(const CatalogDraft *draft, CatalogDoc *field, int64 otherwise)
{
	List *specs = catalog_doc_objects(draft->root, "partition-specs");
	ListCell *cell;

	for (int i = 0; i < list_length(specs) - 1; i++)
	{
		foreach(cell, catalog_doc_objects(list_nth(specs, i), "fields"))
		{
			if (same_field(field, lfirst(cell)))
				return catalog_doc_long_or(lfirst(cell), "field-id", otherwise);
		}
	}
	return otherwise;
}

/* Gives ids to the fields that have none. */
static void
number_fields(CatalogDraft *draft, List *fields)
{
	int64 last = catalog_doc_long(draft->root, "last-partition-id");
	ListCell *cell;

	foreach(cell, fields)
		last = Max(last, catalog_doc_long_or(lfirst(cell), "field-id", last));
	foreach(cell, fields)
	{
		int64 by_position = CATALOG_FIRST_PARTITION_ID + foreach_current_index(cell);
		int64 id = by_position;

		if (catalog_doc_get(lfirst(cell), "field-id") != NULL)
			id = catalog_doc_long(lfirst(cell), "field-id");
		else if (draft->format_version > 1)
			id = earlier_id(draft, lfirst(cell), last + 1);

		if (draft->format_version == 1 && id != by_position)
			catalog_draft_refuse(
				"Spec does not use sequential IDs that are required in v1");
		if (id > PG_INT32_MAX)
			catalog_draft_refuse("there is no id left for another partition field");
		catalog_doc_set_long(lfirst(cell), "field-id", id);
		last = Max(last, id);
	}
	catalog_doc_set_long(draft->root, "last-partition-id", last);
}

void
catalog_draft_add_spec(CatalogDraft *draft, CatalogDoc *update)
{
	CatalogDoc *spec = catalog_doc_typed(update, "spec", CATALOG_AN_OBJECT, true);

	check_spec(current_schema(draft), spec);
	(void) catalog_draft_enter(draft, CATALOG_SPECS, spec, 0, same_spec);
	if (llast(catalog_doc_objects(draft->root, "partition-specs")) == spec)
	{
		number_fields(draft, catalog_doc_objects(spec, "fields"));
		check_spec(current_schema(draft), spec); /* now that each field has an id */
	}
}

static bool
same_order(CatalogDraft *draft, CatalogDoc *one, CatalogDoc *other)
{
	return same_member(one, other, "fields");
}

/* The id 0 belongs to the order with no fields, whenever that is added. */
void
catalog_draft_add_sort_order(CatalogDraft *draft, CatalogDoc *update)
{
	CatalogDoc *order =
		catalog_doc_typed(update, "sort-order", CATALOG_AN_OBJECT, true);

	check_order(current_schema(draft), order);
	if (catalog_draft_enter(draft, CATALOG_SORT_ORDERS, order, 1, same_order) != 0 &&
		catalog_doc_objects(order, "fields") == NIL)
	{
		catalog_doc_set_long(order, "order-id", 0);
		draft->last_added[CATALOG_SORT_ORDERS] = 0;
	}
}
