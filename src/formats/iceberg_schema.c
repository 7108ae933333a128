/*
 * iceberg_schema.c
 *		The schemas and partition specs in an Iceberg table's metadata.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/limits.h"
#include "base/text.h"
#include "formats/iceberg_json.h"
#include "formats/iceberg_metadata.h"

/* Where in a schema a type is. */
typedef struct Place
{
	CatalogIcebergSchema *schema; /* NULL within a list or a map */
	const char *name;			  /* NULL for the schema's own struct */
	bool required;
	int depth;
} Place;

static const char *const transform_names[] = {
	[CATALOG_TRANSFORM_IDENTITY] = "identity", [CATALOG_TRANSFORM_BUCKET] = "bucket",
	[CATALOG_TRANSFORM_TRUNCATE] = "truncate", [CATALOG_TRANSFORM_YEAR] = "year",
	[CATALOG_TRANSFORM_MONTH] = "month",	   [CATALOG_TRANSFORM_DAY] = "day",
	[CATALOG_TRANSFORM_HOUR] = "hour",		   [CATALOG_TRANSFORM_VOID] = "void",
};

static const CatalogType int_type = {.kind = CATALOG_TYPE_INT};
static const CatalogType date_type = {.kind = CATALOG_TYPE_DATE};

static CatalogType *parse_type(CatalogIcebergObject parent, const char *key,
							   Place place);

/* Iceberg's names differ from ours, but their parameters are written alike. */
static CatalogType *
parse_primitive(const char *file, const char *spelling)
{
	size_t length = strcspn(spelling, "([ ");
	char *name = pnstrdup(spelling, length);
	CatalogType *type = NULL;

	/* Backwards, since of the kinds that Iceberg calls int, ours is the last. */
	for (int kind = CATALOG_TYPE_GEOGRAPHY; kind >= 0 && type == NULL; kind--)
	{
		const CatalogKindInfo *info = &catalog_type_kinds[kind];

		if (info->iceberg != NULL && catalog_same_name(info->iceberg, name))
			type =
				catalog_type_try_parse(psprintf("%s%s", info->name, spelling + length));
	}
	if (type == NULL)
		catalog_iceberg_corrupt(
			file, psprintf("type \"%s\" is unknown", catalog_excerpt(spelling)));
	return type;
}

static CatalogType *
add_part(CatalogType *whole, const char *name, CatalogType *type)
{
	CatalogTypeField *part = palloc(sizeof(CatalogTypeField));

	*part = (CatalogTypeField){name, type};
	whole->fields = lappend(whole->fields, part);
	return type;
}

static void
parse_struct_field(CatalogIcebergObject object, CatalogType *whole, Place outer)
{
	JsonbValue *required = catalog_iceberg_member(object, "required", true);
	char *name = catalog_iceberg_text(object, "name", true);
	CatalogIcebergField *field = palloc(sizeof(CatalogIcebergField));

	field->id = catalog_iceberg_int(object, "id", true);
	field->name = outer.name ? psprintf("%s.%s", outer.name, name) : name;
	field->required =
		outer.required && required->type == jbvBool && required->val.boolean;
	field->type = add_part(whole, name,
						   parse_type(object, "type",
									  (Place){outer.schema, field->name,
											  field->required, outer.depth + 1}));

	if (outer.schema == NULL)
		return;
	outer.schema->fields = lappend(outer.schema->fields, field);
	if (outer.name == NULL)
	{
		CatalogColumn *column = palloc(sizeof(CatalogColumn));

		*column =
			(CatalogColumn){name, catalog_type_to_string(field->type), !field->required,
							catalog_iceberg_text(object, "doc", false)};
		outer.schema->columns = lappend(outer.schema->columns, column);
	}
}

static CatalogType *
parse_struct(CatalogIcebergObject object, Place place)
{
	List *fields = catalog_iceberg_objects(object, "fields", true);
	CatalogType *type = palloc0(sizeof(CatalogType));
	ListCell *cell;

	type->kind = CATALOG_TYPE_STRUCT;
	foreach(cell, fields)
		parse_struct_field(*(CatalogIcebergObject *) lfirst(cell), type, place);
	return type;
}

static CatalogType *
parse_type(CatalogIcebergObject parent, const char *key, Place place)
{
	Place inside = {.depth = place.depth + 1};
	CatalogIcebergObject object;
	CatalogType *type;
	char *kind;

	CHECK_FOR_INTERRUPTS();
	if (place.depth > CATALOG_MAX_TYPE_DEPTH)
		catalog_iceberg_corrupt(parent.file, "a type is nested too deeply");
	if (catalog_iceberg_member(parent, key, true)->type == jbvString)
		return parse_primitive(parent.file, catalog_iceberg_text(parent, key, true));

	object = catalog_iceberg_object(parent, key, true);
	kind = catalog_iceberg_text(object, "type", true);
	if (strcmp(kind, "struct") == 0)
		return parse_struct(object, place);

	type = palloc0(sizeof(CatalogType));
	if (strcmp(kind, "list") == 0)
	{
		type->kind = CATALOG_TYPE_ARRAY;
		add_part(type, "element", parse_type(object, "element", inside));
	}
	else if (strcmp(kind, "map") == 0)
	{
		type->kind = CATALOG_TYPE_MAP;
		add_part(type, "key", parse_type(object, "key", inside));
		add_part(type, "value", parse_type(object, "value", inside));
	}
	else
		catalog_iceberg_corrupt(
			parent.file, psprintf("type \"%s\" is unknown", catalog_excerpt(kind)));
	return type;
}

static int
compare_field_ids(const ListCell *a, const ListCell *b)
{
	int32 x = ((CatalogIcebergField *) lfirst(a))->id;
	int32 y = ((CatalogIcebergField *) lfirst(b))->id;

	return (x > y) - (x < y);
}

static CatalogIcebergSchema *
parse_schema(CatalogIcebergObject object)
{
	CatalogIcebergSchema *schema = palloc0(sizeof(CatalogIcebergSchema));

	parse_struct(object, (Place){.schema = schema, .required = true});
	list_sort(schema->fields, compare_field_ids);
	return schema;
}

/* The element of an array that has this id, or NULL. */
static CatalogIcebergObject *
find_by_id(List *objects, const char *key, int32 id)
{
	ListCell *cell;

	foreach(cell, objects)
	{
		if (catalog_iceberg_int(*(CatalogIcebergObject *) lfirst(cell), key, false) ==
			id)
			return lfirst(cell);
	}
	return NULL;
}

/* With CATALOG_ICEBERG_ABSENT, the current one.  Version 1 may have no other. */
CatalogIcebergSchema *
catalog_iceberg_schema(const CatalogIcebergMetadata *metadata, int32 id)
{
	CatalogIcebergObject root = {metadata->file, &metadata->document->root};
	List *schemas = catalog_iceberg_objects(root, "schemas", false);
	CatalogIcebergObject *found;

	if (id == CATALOG_ICEBERG_ABSENT)
		id = metadata->current_schema_id;
	if (schemas == NIL || id == CATALOG_ICEBERG_ABSENT)
		return parse_schema(catalog_iceberg_object(root, "schema", true));

	if ((found = find_by_id(schemas, "schema-id", id)) == NULL)
		catalog_iceberg_corrupt(metadata->file, psprintf("schema %d is missing", id));
	return parse_schema(*found);
}

/* NULL if the schema has no such field. */
const CatalogIcebergField *
catalog_iceberg_field(const CatalogIcebergSchema *schema, int64 id)
{
	int low = 0;
	int high = list_length(schema->fields);

	while (low < high)
	{
		int middle = (low + high) / 2;
		const CatalogIcebergField *field = list_nth(schema->fields, middle);

		if (field->id == id)
			return field;
		if (field->id < id)
			low = middle + 1;
		else
			high = middle;
	}
	return NULL;
}

/* An old spec may partition by a column that has since been dropped. */
static const CatalogType *
source_type(CatalogIcebergObject root, const CatalogIcebergSchema *schema, int32 id)
{
	const CatalogIcebergField *field = catalog_iceberg_field(schema, id);
	List *schemas = field ? NIL : catalog_iceberg_objects(root, "schemas", false);

	for (int i = list_length(schemas) - 1; i >= 0 && field == NULL; i--)
		field = catalog_iceberg_field(
			parse_schema(*(CatalogIcebergObject *) list_nth(schemas, i)), id);
	return field ? field->type : NULL;
}

/* A transform that we do not know is no error: it only cannot prune. */
static CatalogTransform
parse_transform(char *spelling, int32 *parameter)
{
	char *name = pnstrdup(spelling, strcspn(spelling, "["));
	char *rest = spelling + strlen(name);
	CatalogTransform transform = CATALOG_TRANSFORM_IDENTITY;
	int64 number;

	while (transform < CATALOG_TRANSFORM_UNKNOWN &&
		   !catalog_same_name(transform_names[transform], name))
		transform++;
	if (transform != CATALOG_TRANSFORM_BUCKET &&
		transform != CATALOG_TRANSFORM_TRUNCATE)
		return *rest == '\0' ? transform : CATALOG_TRANSFORM_UNKNOWN;

	number = *rest == '[' ? strtoi64(rest + 1, &rest, 10) : 0;
	if (number < 1 || number > PG_INT32_MAX || strcmp(rest, "]") != 0)
		return CATALOG_TRANSFORM_UNKNOWN;
	*parameter = (int32) number;
	return transform;
}

/* Version 1 may have only "partition-spec", which lists the fields of spec 0. */
static List *
spec_fields(CatalogIcebergObject root, int32 id)
{
	List *specs = catalog_iceberg_objects(root, "partition-specs", false);
	CatalogIcebergObject *found = find_by_id(specs, "spec-id", id);

	if (specs == NIL && id == 0)
		return catalog_iceberg_objects(root, "partition-spec", true);
	if (found == NULL)
		catalog_iceberg_corrupt(root.file,
								psprintf("partition spec %d is missing", id));
	return catalog_iceberg_objects(*found, "fields", true);
}

CatalogIcebergSpec *
catalog_iceberg_spec(const CatalogIcebergMetadata *metadata,
					 const CatalogIcebergSchema *schema, int32 id)
{
	CatalogIcebergObject root = {metadata->file, &metadata->document->root};
	List *objects = spec_fields(root, id);
	CatalogIcebergSpec *spec = palloc(sizeof(CatalogIcebergSpec));

	spec->id = id;
	spec->count = list_length(objects);
	spec->fields = palloc0(spec->count * sizeof(CatalogPartitionField));
	for (int i = 0; i < spec->count; i++)
	{
		CatalogIcebergObject object = *(CatalogIcebergObject *) list_nth(objects, i);
		CatalogPartitionField *field = &spec->fields[i];

		/* A transform of several columns has "source-ids" instead. */
		field->source_id = catalog_iceberg_int(object, "source-id", false);
		field->name = catalog_iceberg_text(object, "name", true);
		field->transform = parse_transform(
			catalog_iceberg_text(object, "transform", true), &field->parameter);

		if (field->transform == CATALOG_TRANSFORM_IDENTITY ||
			field->transform == CATALOG_TRANSFORM_TRUNCATE)
			field->type = source_type(root, schema, field->source_id);
		else if (field->transform == CATALOG_TRANSFORM_DAY)
			field->type = &date_type;
		else if (field->transform < CATALOG_TRANSFORM_VOID)
			field->type = &int_type;
	}
	return spec;
}
