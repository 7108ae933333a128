/*
 * data_type.c
 *		The kinds of column type, and how Hive, Iceberg and PostgreSQL write each.
 *
 * Hive's form is also what a data_type datum stores, and datums compare as
 * bytes.  So a type must have one spelling, which must never change.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "miscadmin.h"
#include "utils/builtins.h"

#include "base/text.h"
#include "types/data_type.h"

/*
 * As in Spark, timestamp is an instant and timestamp_ntz is a wall-clock time.
 * Iceberg gives the plain name to the other one.
 */
/* clang-format off */
const CatalogKindInfo catalog_type_kinds[CATALOG_TYPE_KINDS] = {
	[CATALOG_TYPE_VOID] = {"void", "unknown", "text", false},
	[CATALOG_TYPE_BOOLEAN] = {"boolean", "boolean", "boolean", true},
	[CATALOG_TYPE_TINYINT] = {"tinyint", "int", "smallint", true},
	[CATALOG_TYPE_SMALLINT] = {"smallint", "int", "smallint", true},
	[CATALOG_TYPE_INT] = {"int", "int", "integer", true},
	[CATALOG_TYPE_BIGINT] = {"bigint", "long", "bigint", true},
	[CATALOG_TYPE_FLOAT] = {"float", "float", "real", true},
	[CATALOG_TYPE_DOUBLE] = {"double", "double", "double precision", true},
	[CATALOG_TYPE_DECIMAL] = {"decimal", "decimal", "numeric", true},
	[CATALOG_TYPE_STRING] = {"string", "string", "text", true},
	[CATALOG_TYPE_CHAR] = {"char", "string", "character", true},
	[CATALOG_TYPE_VARCHAR] = {"varchar", "string", "character varying", true},
	[CATALOG_TYPE_BINARY] = {"binary", "binary", "bytea", true},
	[CATALOG_TYPE_FIXED] = {"fixed", "fixed", "bytea", true},
	[CATALOG_TYPE_UUID] = {"uuid", "uuid", "uuid", true},
	[CATALOG_TYPE_DATE] = {"date", "date", "date", true},
	[CATALOG_TYPE_TIME] = {"time", "time", "time without time zone", true},
	[CATALOG_TYPE_TIMESTAMP] =
		{"timestamp", "timestamptz", "timestamp with time zone", true},
	[CATALOG_TYPE_TIMESTAMP_NTZ] =
		{"timestamp_ntz", "timestamp", "timestamp without time zone", true},
	[CATALOG_TYPE_TIMESTAMP_NS] =
		{"timestamp_ns", "timestamp_ns", "timestamp without time zone", true},
	[CATALOG_TYPE_TIMESTAMPTZ_NS] =
		{"timestamptz_ns", "timestamptz_ns", "timestamp with time zone", true},
	[CATALOG_TYPE_INTERVAL] = {"interval", NULL, "interval", false},
	[CATALOG_TYPE_INTERVAL_YEAR_MONTH] = {"interval_year_month", NULL, "interval", true},
	[CATALOG_TYPE_INTERVAL_DAY_TIME] = {"interval_day_time", NULL, "interval", true},
	[CATALOG_TYPE_VARIANT] = {"variant", "variant", "jsonb", false},
	[CATALOG_TYPE_GEOMETRY] = {"geometry", "geometry", "bytea", false},
	[CATALOG_TYPE_GEOGRAPHY] = {"geography", "geography", "bytea", false},
	[CATALOG_TYPE_ARRAY] = {"array", "list", "jsonb", false},
	[CATALOG_TYPE_MAP] = {"map", "map", "jsonb", false},
	[CATALOG_TYPE_STRUCT] = {"struct", "struct", "jsonb", false},
	[CATALOG_TYPE_UNION] = {"uniontype", NULL, "jsonb", false},
};
/* clang-format on */

const char *const catalog_interval_units[CATALOG_UNIT_SECOND + 1] = {
	[CATALOG_UNIT_YEAR] = "year",	  [CATALOG_UNIT_MONTH] = "month",
	[CATALOG_UNIT_DAY] = "day",		  [CATALOG_UNIT_HOUR] = "hour",
	[CATALOG_UNIT_MINUTE] = "minute", [CATALOG_UNIT_SECOND] = "second",
};

typedef void (*TypePrinter)(StringInfo buf, const CatalogType *type);

/* Is it made of other types? */
bool
catalog_type_is_nested(const CatalogType *type)
{
	return type->kind == CATALOG_TYPE_ARRAY || type->kind == CATALOG_TYPE_MAP ||
		   type->kind == CATALOG_TYPE_STRUCT || type->kind == CATALOG_TYPE_UNION;
}

/* Can it be the type of a partition key? */
bool
catalog_type_is_primitive(const CatalogType *type)
{
	return catalog_type_kinds[type->kind].primitive;
}

/* Appends a field's name, in backticks if it needs them or if "quote" is set. */
void
catalog_append_field_name(StringInfo buf, const char *name, bool quote)
{
	for (const char *p = name; *p && !quote; p++)
		quote = !catalog_is_field_name_byte(*p);

	if (!quote && *name != '\0')
	{
		appendStringInfoString(buf, name);
		return;
	}

	appendStringInfoChar(buf, '`');
	for (const char *p = name; *p; p++)
	{
		if (*p == '`')
			appendStringInfoChar(buf, '`');
		appendStringInfoChar(buf, *p);
	}
	appendStringInfoChar(buf, '`');
}

/* The angle brackets of a nested type, and what is between them. */
static void
print_fields(StringInfo buf, const CatalogType *type, TypePrinter print)
{
	ListCell *cell;

	check_stack_depth();

	appendStringInfoChar(buf, '<');
	foreach(cell, type->fields)
	{
		const CatalogTypeField *field = lfirst(cell);

		CHECK_FOR_INTERRUPTS();

		if (foreach_current_index(cell) > 0)
			appendStringInfoChar(buf, ',');
		if (type->kind == CATALOG_TYPE_STRUCT)
		{
			catalog_append_field_name(buf, field->name, false);
			appendStringInfoChar(buf, ':');
		}
		print(buf, field->type);
	}
	appendStringInfoChar(buf, '>');
}

/* The parameters of a geometry or geography, unless all are the defaults. */
static void
print_spatial(StringInfo buf, const CatalogType *type, const char *srid_prefix)
{
	const char *crs = type->crs ? type->crs : CATALOG_DEFAULT_CRS;
	bool is_srid = *crs >= '0' && *crs <= '9';

	if (type->crs == NULL && type->algorithm == NULL)
		return;
	appendStringInfo(buf, "(%s%s", is_srid ? srid_prefix : "", crs);
	if (type->algorithm)
		appendStringInfo(buf, ",%s", type->algorithm);
	appendStringInfoChar(buf, ')');
}

/* An ANSI interval.  Spark and PostgreSQL write these alike. */
static void
print_ansi_interval(StringInfo buf, const CatalogType *type)
{
	appendStringInfo(buf, "interval %s", catalog_interval_units[type->first_unit]);
	if (type->last_unit != type->first_unit)
		appendStringInfo(buf, " to %s", catalog_interval_units[type->last_unit]);
}

static void
print_hive(StringInfo buf, const CatalogType *type)
{
	if (type->first_unit != CATALOG_UNIT_NONE)
		print_ansi_interval(buf, type);
	else
		appendStringInfoString(buf, catalog_type_kinds[type->kind].name);

	switch (type->kind)
	{
		case CATALOG_TYPE_DECIMAL:
			appendStringInfo(buf, "(%d,%d)", type->precision, type->scale);
			break;
		case CATALOG_TYPE_STRING:
			if (type->collation)
				appendStringInfo(buf, " collate %s", type->collation);
			break;
		case CATALOG_TYPE_CHAR:
		case CATALOG_TYPE_VARCHAR:
			appendStringInfo(buf, "(%d)", type->length);
			break;
		case CATALOG_TYPE_FIXED:
			appendStringInfo(buf, "[%d]", type->length);
			break;
		case CATALOG_TYPE_TIME:
			appendStringInfo(buf, "(%d)", type->precision);
			break;
		case CATALOG_TYPE_GEOMETRY:
		case CATALOG_TYPE_GEOGRAPHY:
			print_spatial(buf, type, "");
			break;
		default:
			if (catalog_type_is_nested(type))
				print_fields(buf, type, print_hive);
			break;
	}
}

static void
print_iceberg(StringInfo buf, const CatalogType *type)
{
	const char *name = catalog_type_kinds[type->kind].iceberg;

	/* An Iceberg column has one coordinate reference system for all its rows. */
	if (name == NULL || catalog_same_text(type->crs, "any"))
		ereport(ERROR, errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				errmsg("data type \"%s\" has no Iceberg equivalent",
					   catalog_excerpt(catalog_type_to_string(type))));
	appendStringInfoString(buf, name);

	switch (type->kind)
	{
		case CATALOG_TYPE_DECIMAL:
			appendStringInfo(buf, "(%d,%d)", Max(type->precision, 1), type->scale);
			break;
		case CATALOG_TYPE_FIXED:
			appendStringInfo(buf, "[%d]", type->length);
			break;
		case CATALOG_TYPE_GEOMETRY:
		case CATALOG_TYPE_GEOGRAPHY:
			print_spatial(buf, type, "srid:");
			break;
		default:
			if (catalog_type_is_nested(type))
				print_fields(buf, type, print_iceberg);
			break;
	}
}

/* Spelt as format_type() would, so that callers can compare the two. */
static void
print_postgres(StringInfo buf, const CatalogType *type)
{
	const char *name = catalog_type_kinds[type->kind].postgres;
	const CatalogType *element;

	switch (type->kind)
	{
		case CATALOG_TYPE_DECIMAL:
			appendStringInfo(buf, "%s(%d,%d)", name, Max(type->precision, 1),
							 type->scale);
			break;
		case CATALOG_TYPE_CHAR:
		case CATALOG_TYPE_VARCHAR:
			/* Spark allows lengths that PostgreSQL does not. */
			if (type->length >= 1 && type->length <= MaxAttrSize)
				appendStringInfo(buf, "%s(%d)", name, type->length);
			else
				appendStringInfoString(buf, "text");
			break;
		case CATALOG_TYPE_TIME:
			if (type->precision < CATALOG_MAX_TIME_PRECISION)
				appendStringInfo(buf, "time(%d) without time zone", type->precision);
			else
				appendStringInfoString(buf, name);
			break;
		case CATALOG_TYPE_ARRAY:
			/* Arrays of arrays may be ragged, which PostgreSQL's may not. */
			element = ((CatalogTypeField *) linitial(type->fields))->type;
			if (catalog_type_is_nested(element))
				appendStringInfoString(buf, name);
			else
				appendStringInfo(buf, "%s[]", catalog_type_to_postgres(element));
			break;
		default:
			if (type->first_unit != CATALOG_UNIT_NONE)
				print_ansi_interval(buf, type);
			else
				appendStringInfoString(buf, name);
			break;
	}
}

static char *
print_to_string(const CatalogType *type, TypePrinter print)
{
	StringInfoData buf;

	initStringInfo(&buf);
	print(&buf, type);
	return buf.data;
}

/* The canonical form, which parses back to the same type. */
char *
catalog_type_to_string(const CatalogType *type)
{
	return print_to_string(type, print_hive);
}

/* A value of the SQL type data_type. */
Datum
catalog_type_to_datum(const CatalogType *type)
{
	char *str = catalog_type_to_string(type);
	Datum datum = CStringGetTextDatum(str);

	pfree(str);
	return datum;
}

/* The Iceberg type that holds the same values.  An error if there is none. */
char *
catalog_type_to_iceberg(const CatalogType *type)
{
	return print_to_string(type, print_iceberg);
}

/* The nearest built-in PostgreSQL type, with its modifiers. */
char *
catalog_type_to_postgres(const CatalogType *type)
{
	return print_to_string(type, print_postgres);
}
