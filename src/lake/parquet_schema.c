/*
 * parquet_schema.c
 *		A Parquet file's schema as column types.
 *
 * Wherever Spark reads a type, we give the one that it gives.  A field whose
 * annotation we do not know is of its physical type.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"

#include "lake/parquet.h"

/* The digits of the greatest unsigned 64-bit integer. */
#define UINT64_DIGITS 20

static const CatalogTypeKind physical_kinds[] = {
	[PARQUET_BOOLEAN] = CATALOG_TYPE_BOOLEAN,
	[PARQUET_INT32] = CATALOG_TYPE_INT,
	[PARQUET_INT64] = CATALOG_TYPE_BIGINT,
	[PARQUET_INT96] = CATALOG_TYPE_TIMESTAMP,
	[PARQUET_FLOAT] = CATALOG_TYPE_FLOAT,
	[PARQUET_DOUBLE] = CATALOG_TYPE_DOUBLE,
	[PARQUET_BYTE_ARRAY] = CATALOG_TYPE_BINARY,
	[PARQUET_FIXED_LEN_BYTE_ARRAY] = CATALOG_TYPE_BINARY,
};

/* The annotations that decide a type by themselves. */
static const CatalogTypeKind logical_kinds[PARQUET_UNRECOGNIZED + 1] = {
	[PARQUET_STRING] = CATALOG_TYPE_STRING,		[PARQUET_ENUM] = CATALOG_TYPE_STRING,
	[PARQUET_JSON] = CATALOG_TYPE_STRING,		[PARQUET_DATE] = CATALOG_TYPE_DATE,
	[PARQUET_UUID] = CATALOG_TYPE_UUID,			[PARQUET_FLOAT16] = CATALOG_TYPE_FLOAT,
	[PARQUET_INTERVAL] = CATALOG_TYPE_INTERVAL,
};

static CatalogType *field_type(const CatalogParquetFile *file, const ParquetNode *node,
							   int depth);

/* The field's own name, in the server's encoding. */
char *
catalog_parquet_name(const CatalogParquetFile *file, const ParquetNode *node)
{
	const char *name = (const char *) node->name.data;
	int length = (int) node->name.length;

	if (!pg_verify_mbstr(PG_UTF8, name, length, true))
		catalog_parquet_report_corrupt(file->location, "a field's name is not UTF-8");
	return pg_any_to_server(pnstrdup(name, length), length, PG_UTF8);
}

/* The names from the column down, as the file has them, with dots between. */
char *
catalog_parquet_path(const CatalogParquetFile *file, const ParquetNode *node)
{
	char *name = catalog_parquet_name(file, node);

	check_stack_depth();
	if (node->parent == parquet_root(&file->footer))
		return name;
	return psprintf("%s.%s", catalog_parquet_path(file, node->parent), name);
}

/* An unsigned integer needs the next wider type. */
static CatalogType
integer_type(const ParquetAnnotation *annotation)
{
	switch (annotation->bits * (annotation->is_unsigned ? 2 : 1))
	{
		case 8:
			return (CatalogType){.kind = CATALOG_TYPE_TINYINT};
		case 16:
			return (CatalogType){.kind = CATALOG_TYPE_SMALLINT};
		case 32:
			return (CatalogType){.kind = CATALOG_TYPE_INT};
		case 64:
			return (CatalogType){.kind = CATALOG_TYPE_BIGINT};
		default:
			return (CatalogType){.kind = CATALOG_TYPE_DECIMAL,
								 .precision = UINT64_DIGITS};
	}
}

static CatalogTypeKind
timestamp_kind(const ParquetAnnotation *annotation)
{
	if (annotation->precision > CATALOG_MAX_TIME_PRECISION)
		return annotation->is_utc ? CATALOG_TYPE_TIMESTAMPTZ_NS
								  : CATALOG_TYPE_TIMESTAMP_NS;
	return annotation->is_utc ? CATALOG_TYPE_TIMESTAMP : CATALOG_TYPE_TIMESTAMP_NTZ;
}

/* The type of a leaf's values, or NULL for a decimal with more digits than ours. */
CatalogType *
catalog_parquet_leaf_type(const ParquetNode *leaf)
{
	const ParquetAnnotation *annotation = &leaf->annotation;
	CatalogType *type = palloc0(sizeof(CatalogType));

	type->kind = physical_kinds[leaf->physical];
	switch (annotation->kind)
	{
		case PARQUET_INTEGER:
			*type = integer_type(annotation);
			break;
		case PARQUET_DECIMAL:
			if (annotation->precision > CATALOG_MAX_DECIMAL_PRECISION)
				return NULL;
			*type = (CatalogType){.kind = CATALOG_TYPE_DECIMAL,
								  .precision = annotation->precision,
								  .scale = annotation->scale};
			break;
		case PARQUET_TIME:
			if (annotation->precision <= CATALOG_MAX_TIME_PRECISION)
				*type = (CatalogType){.kind = CATALOG_TYPE_TIME,
									  .precision = annotation->precision};
			break;
		case PARQUET_TIMESTAMP:
			type->kind = timestamp_kind(annotation);
			break;
		case PARQUET_GEOMETRY:
		case PARQUET_GEOGRAPHY:
			/* A reference system may be any text, which our types cannot carry. */
			if (leaf->logical_type.arguments.present == 0)
				type->kind = annotation->kind == PARQUET_GEOMETRY
								 ? CATALOG_TYPE_GEOMETRY
								 : CATALOG_TYPE_GEOGRAPHY;
			break;
		default:
			if (logical_kinds[annotation->kind] != CATALOG_TYPE_VOID)
				type->kind = logical_kinds[annotation->kind];
			break;
	}
	return type;
}

static CatalogTypeField *
make_field(const char *name, CatalogType *type)
{
	CatalogTypeField *field = palloc(sizeof(CatalogTypeField));

	*field = (CatalogTypeField){name, type};
	return field;
}

static CatalogType *
make_type(CatalogTypeKind kind, List *fields)
{
	CatalogType *type = palloc(sizeof(CatalogType));

	*type = (CatalogType){.kind = kind, .fields = fields};
	return type;
}

static CatalogType *
array_of(CatalogType *element)
{
	return make_type(CATALOG_TYPE_ARRAY, list_make1(make_field("element", element)));
}

static List *
group_fields(const CatalogParquetFile *file, const ParquetNode *group, int depth)
{
	List *fields = NIL;

	parquet_foreach_child(child, group)
		fields = lappend(fields, make_field(catalog_parquet_name(file, child),
											field_type(file, child, depth)));
	return fields;
}

/* The one repeated field that a list or a map must consist of. */
static const ParquetNode *
repeated_child(const CatalogParquetFile *file, const ParquetNode *group)
{
	if (group->child_count != 1 || group[1].repetition != PARQUET_REPEATED)
		catalog_parquet_report_corrupt(
			file->location, "a list or map does not consist of one repeated field");
	return &group[1];
}

/* Is a list's repeated field the element itself, as it was before three levels? */
static bool
is_legacy_element(const CatalogParquetFile *file, const ParquetNode *repeated)
{
	const char *name = catalog_parquet_name(file, repeated);

	return repeated->child_count != 1 || repeated[1].repetition == PARQUET_REPEATED ||
		   strcmp(name, "array") == 0 ||
		   strcmp(name, psprintf("%s_tuple",
								 catalog_parquet_name(file, repeated->parent))) == 0;
}

static CatalogType *
list_type(const CatalogParquetFile *file, const ParquetNode *group, int depth)
{
	const ParquetNode *repeated = repeated_child(file, group);

	if (is_legacy_element(file, repeated))
		return field_type(file, repeated, depth);
	return array_of(field_type(file, &repeated[1], depth + 1));
}

/* Key and value are known by position.  A map without values is a set of keys. */
static CatalogType *
map_type(const CatalogParquetFile *file, const ParquetNode *group, int depth)
{
	const ParquetNode *entry = repeated_child(file, group);
	CatalogType *key;

	if (entry->child_count != 1 && entry->child_count != 2)
		catalog_parquet_report_corrupt(file->location,
									   "a map's entry is not a key and a value");
	key = field_type(file, &entry[1], depth + 1);
	if (entry->child_count == 1)
		return array_of(key);
	return make_type(
		CATALOG_TYPE_MAP,
		list_make2(make_field("key", key),
				   make_field("value", field_type(file, entry[1].after, depth + 1))));
}

/* The type of one occurrence of a field, which lies within "depth" others. */
static CatalogType *
value_type(const CatalogParquetFile *file, const ParquetNode *node, int depth)
{
	CatalogType *type;

	if (depth > CATALOG_MAX_TYPE_DEPTH)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("schema of Parquet file \"%s\" is nested too deeply",
							   file->location),
						errdetail("A type can have at most %d levels.",
								  CATALOG_MAX_TYPE_DEPTH)));

	if (node->annotation.kind == PARQUET_LIST)
		return list_type(file, node, depth);
	if (node->annotation.kind == PARQUET_MAP)
		return map_type(file, node, depth);
	if (node->annotation.kind == PARQUET_VARIANT)
		return make_type(CATALOG_TYPE_VARIANT, NIL);
	if (node->physical == PARQUET_GROUP)
		return make_type(CATALOG_TYPE_STRUCT, group_fields(file, node, depth + 1));

	type = catalog_parquet_leaf_type(node);
	if (type == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("field \"%s\" of Parquet file \"%s\" has too many digits",
						catalog_parquet_path(file, node), file->location),
				 errdetail("A decimal can have at most %d.",
						   CATALOG_MAX_DECIMAL_PRECISION)));
	return type;
}

static CatalogType *
field_type(const CatalogParquetFile *file, const ParquetNode *node, int depth)
{
	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (node->repetition == PARQUET_REPEATED)
		return array_of(value_type(file, node, depth + 1));
	return value_type(file, node, depth);
}

/* The file's columns, as a List of CatalogTypeField. */
List *
catalog_parquet_fields(const CatalogParquetFile *file)
{
	const ParquetNode *root = parquet_root(&file->footer);

	if (root->child_count > CATALOG_MAX_COLUMNS)
		ereport(
			ERROR,
			(errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
			 errmsg("Parquet file \"%s\" has too many columns", file->location),
			 errdetail("A table can have at most %d columns.", CATALOG_MAX_COLUMNS)));
	return group_fields(file, root, 0);
}
