/*
 * table_checks.c
 *		What Hive demands of a table's columns.
 *
 * This is far less than SQL does, and engines count on both what it lets through
 * and what it stops.
 */
#include "postgres.h"

#include "api/hms/table_checks.h"
#include "base/text.h"
#include "model/engine.h"

#define KIND(name) (UINT64CONST(1) << CATALOG_TYPE_##name)
#define TEXTS (KIND(STRING) | KIND(CHAR) | KIND(VARCHAR))
#define FRACTIONS (KIND(DECIMAL) | KIND(FLOAT) | KIND(DOUBLE))

/* What Hive lets a column become, besides what holds all its values. */
static const uint64 conversions[CATALOG_TYPE_KINDS] = {
	[CATALOG_TYPE_TINYINT] = TEXTS | FRACTIONS,
	[CATALOG_TYPE_SMALLINT] = TEXTS | FRACTIONS,
	[CATALOG_TYPE_INT] = TEXTS | FRACTIONS,
	[CATALOG_TYPE_BIGINT] = TEXTS | FRACTIONS,
	[CATALOG_TYPE_DECIMAL] = TEXTS | FRACTIONS,
	[CATALOG_TYPE_FLOAT] = TEXTS,
	[CATALOG_TYPE_DOUBLE] = TEXTS,
	[CATALOG_TYPE_DATE] = TEXTS,
	[CATALOG_TYPE_TIMESTAMP] = TEXTS,
	[CATALOG_TYPE_STRING] = TEXTS | KIND(DECIMAL) | KIND(DOUBLE),
	[CATALOG_TYPE_CHAR] = TEXTS | KIND(DECIMAL) | KIND(DOUBLE),
	[CATALOG_TYPE_VARCHAR] = TEXTS | KIND(DECIMAL) | KIND(DOUBLE),
};

/* Hive looks only at the first word, so engines store types that nobody can parse. */
static bool
is_type(const char *type)
{
	size_t length = 0;

	if (catalog_type_try_parse(type) != NULL ||
		strcmp(type, "<derived from deserializer>") == 0)
		return true;
	while (catalog_is_word_byte(type[length]))
		length++;
	for (int kind = 0; kind < CATALOG_TYPE_KINDS; kind++)
	{
		if (catalog_same_name(pnstrdup(type, length), catalog_type_kinds[kind].name))
			return true;
	}
	return false;
}

static void
check_fields(HmsCall *call, const HiveTable *given, ThriftList fields)
{
	List *columns = catalog_hms_columns(fields);
	ListCell *cell;

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);

		catalog_name_check_part(column->name);
		if (!is_type(column->type))
			ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
							errmsg("invalid data type \"%s\" for column \"%s\"",
								   catalog_excerpt(column->type), column->name)));
	}
	call->raises = HMS_META;
	catalog_check_distinct_columns(catalog_excerpt(given->name), columns);
	call->raises = HMS_NO_EXCEPTION;
}

static bool
can_become(const char *old_type, const char *new_type)
{
	CatalogType *from = catalog_type_try_parse(old_type);
	CatalogType *to = catalog_type_try_parse(new_type);

	return from == NULL || to == NULL || catalog_type_can_widen(from, to) ||
		   (conversions[from->kind] & (UINT64CONST(1) << to->kind)) != 0;
}

/* By position, as files are read.  Iceberg and Spark have rules of their own. */
static void
check_conversions(const HmsTableChange *change)
{
	ListCell *old_cell;
	ListCell *new_cell;

	if (catalog_is_view(change->before->type) || catalog_is_view(change->after->type) ||
		change->after->metadata_location != NULL ||
		catalog_spark_owns_schema(change->after->properties))
		return;
	forboth(old_cell, change->before->columns, new_cell, change->after->columns)
	{
		CatalogColumn *old = lfirst(old_cell);
		CatalogColumn *column = lfirst(new_cell);

		if (strcmp(old->type, column->type) != 0 &&
			!can_become(old->type, column->type))
			ereport(
				ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg(
					 "column \"%s\" of type %s is incompatible with the existing column in its position",
					 column->name, catalog_excerpt(column->type)),
				 errdetail("That is \"%s\" of type %s.", old->name,
						   catalog_excerpt(old->type))));
	}
}

/* The change is NULL for a new table.  What it leaves as it was is not checked. */
void
catalog_hms_check_columns(HmsCall *call, const HiveTable *given,
						  const HmsTableChange *change)
{
	if (change == NULL ||
		!catalog_hms_same_fields(given->keys, catalog_hms_fields(change->before->keys)))
		check_fields(call, given, given->keys);
	if (change != NULL && !catalog_hms_changes_columns(change))
		return;
	check_fields(call, given, given->storage->columns);
	if (change != NULL)
		check_conversions(change);
}
