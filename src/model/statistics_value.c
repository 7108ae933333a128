/*
 * statistics_value.c
 *		Reading a column's statistics from JSON, and ordering their bounds.
 *
 * A bound is kept as text, and checked and compared by the codec that partition
 * keys of its type use.  So no value ever passes through a double.
 */
#include "postgres.h"

#include <math.h>

#include "access/xact.h"
#include "utils/float.h"

#include "base/text.h"
#include "model/statistics.h"
#include "types/properties.h"

struct CatalogBoundOrder
{
	CatalogKeySchema *schema; /* NULL if the text itself is in order */
	StringInfoData keys[2];
};

CatalogColumnStatistics *
catalog_statistics_new(char *column_name, char *engine)
{
	CatalogColumnStatistics *statistics = palloc0(sizeof(CatalogColumnStatistics));

	statistics->column_name = column_name;
	statistics->engine = engine;
	statistics->analyzed_at = GetCurrentTransactionStartTimestamp();
	statistics->avg_length = CATALOG_UNKNOWN_COUNT;
	for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		statistics->counts[i] = CATALOG_UNKNOWN_COUNT;
	return statistics;
}

/* An engine's type that we cannot parse is treated as a string. */
static CatalogTypeKind
kind_of(const CatalogColumn *column)
{
	CatalogType *type = catalog_type_try_parse(column->type);

	return type ? type->kind : CATALOG_TYPE_STRING;
}

static bool
is_binary(CatalogTypeKind kind)
{
	return kind == CATALOG_TYPE_BINARY || kind == CATALOG_TYPE_FIXED;
}

/* Strings, and binary values in hex, may be empty or longer than any key. */
CatalogBoundOrder *
catalog_bound_order(const CatalogColumn *column)
{
	CatalogBoundOrder *order = palloc0(sizeof(CatalogBoundOrder));
	CatalogTypeKind kind = kind_of(column);

	if (kind != CATALOG_TYPE_STRING && kind != CATALOG_TYPE_VARCHAR &&
		kind != CATALOG_TYPE_CHAR && !is_binary(kind))
		order->schema =
			catalog_key_schema(list_make1(unconstify(CatalogColumn *, column)));
	initStringInfo(&order->keys[0]);
	initStringInfo(&order->keys[1]);
	return order;
}

/* Returns false if the value is not of the type. */
static bool
encode_bound(CatalogBoundOrder *order, char *value, StringInfo key)
{
	resetStringInfo(key);
	return *value != '\0' && strcmp(value, CATALOG_DEFAULT_PARTITION) != 0 &&
		   catalog_key_encode(order->schema, &value, key) < 0;
}

int
catalog_compare_bounds(CatalogBoundOrder *order, char *a, char *b)
{
	StringInfo keys = order->keys;

	if (order->schema == NULL)
		return strcmp(a, b);
	(void) encode_bound(order, a, &keys[0]);
	(void) encode_bound(order, b, &keys[1]);
	return catalog_key_compare(
		catalog_key_without_spellings(order->schema,
									  (CatalogKey){keys[0].data, keys[0].len}),
		catalog_key_without_spellings(order->schema,
									  (CatalogKey){keys[1].data, keys[1].len}));
}

pg_noreturn static void
report_invalid(const CatalogColumn *column, CatalogJsonMember *member, int sqlerrcode,
			   const char *detail)
{
	ereport(ERROR, (errcode(sqlerrcode),
					errmsg("invalid statistic \"%s\" for column \"%s\": %s",
						   catalog_excerpt(member->key), column->name,
						   catalog_json_excerpt(&member->value)),
					errdetail_internal("%s", detail)));
}

/* Returns the text in lower case, in which it orders as the bytes do. */
static char *
checked_hex(const CatalogColumn *column, CatalogJsonMember *member)
{
	char *hex = member->value.type == jbvString
					? catalog_fold(catalog_json_scalar_text(&member->value))
					: "";
	size_t length = strlen(hex);

	if (strncmp(hex, "\\x", 2) != 0 || length % 2 != 0 ||
		strspn(hex + 2, "0123456789abcdef") != length - 2)
		report_invalid(column, member, ERRCODE_INVALID_TEXT_REPRESENTATION,
					   "Bytes are written as \\x and hex digits, as bytea is.");
	return hex;
}

static bytea *
parse_bytes(const CatalogColumn *column, CatalogJsonMember *member)
{
	return DatumGetByteaP(
		DirectFunctionCall1(byteain, CStringGetDatum(checked_hex(column, member))));
}

static char *
parse_bound(const CatalogColumn *column, CatalogJsonMember *member,
			CatalogBoundOrder *order)
{
	CatalogType *type = catalog_type_try_parse(column->type);
	char *value = catalog_json_scalar_text(&member->value);

	if (type != NULL && !catalog_type_is_primitive(type))
		report_invalid(column, member, ERRCODE_INVALID_PARAMETER_VALUE,
					   "The column's type has no order.");
	if (is_binary(kind_of(column)))
		return checked_hex(column, member);
	if (value == NULL ||
		(order->schema && !encode_bound(order, value, &order->keys[0])))
		report_invalid(
			column, member, ERRCODE_INVALID_TEXT_REPRESENTATION,
			psprintf("The column is of type %s.", catalog_excerpt(column->type)));
	return value;
}

static double
parse_length(const CatalogColumn *column, CatalogJsonMember *member)
{
	double length = -1;

	if (member->value.type == jbvNumeric)
		length = DatumGetFloat8(DirectFunctionCall1(
			numeric_float8_no_overflow, NumericGetDatum(member->value.val.numeric)));
	if (length < 0 || isinf(length))
		report_invalid(column, member, ERRCODE_INVALID_PARAMETER_VALUE,
					   "It must be a number, and not negative.");
	return length;
}

static void
parse_count(CatalogColumnStatistics *statistics, const CatalogColumn *column,
			CatalogJsonMember *member)
{
	int i = 0;

	while (i < CATALOG_COLUMN_COUNTS &&
		   strcmp(member->key, catalog_column_count_names[i]) != 0)
		i++;
	if (i == CATALOG_COLUMN_COUNTS)
		report_invalid(
			column, member, ERRCODE_INVALID_PARAMETER_VALUE,
			"The statistics are min, max, null_count, distinct_count, avg_length, "
			"max_length, true_count, false_count, bit_vector and histogram.");
	if ((i == CATALOG_TRUE_COUNT || i == CATALOG_FALSE_COUNT) &&
		kind_of(column) != CATALOG_TYPE_BOOLEAN)
		report_invalid(column, member, ERRCODE_INVALID_PARAMETER_VALUE,
					   "The column is not of type boolean.");
	if (!catalog_parse_count(catalog_json_scalar_text(&member->value),
							 &statistics->counts[i]))
		report_invalid(column, member, ERRCODE_INVALID_PARAMETER_VALUE,
					   "It must be a bigint, and not negative.");
}

/* A JSON null is the same as leaving the statistic out. */
void
catalog_statistics_parse(CatalogColumnStatistics *statistics,
						 const CatalogColumn *column, Jsonb *source)
{
	CatalogBoundOrder *order = catalog_bound_order(column);
	List *members;
	ListCell *cell;

	catalog_require_json_object(source, "statistics");
	members = catalog_json_members(&source->root);
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		if (member->value.type == jbvNull)
			continue;
		if (strcmp(member->key, "min") == 0)
			statistics->min = parse_bound(column, member, order);
		else if (strcmp(member->key, "max") == 0)
			statistics->max = parse_bound(column, member, order);
		else if (strcmp(member->key, "avg_length") == 0)
			statistics->avg_length = parse_length(column, member);
		else if (strcmp(member->key, "bit_vector") == 0)
			statistics->bit_vector = parse_bytes(column, member);
		else if (strcmp(member->key, "histogram") == 0)
			statistics->histogram = parse_bytes(column, member);
		else
			parse_count(statistics, column, member);
	}

	if (statistics->min && statistics->max &&
		catalog_compare_bounds(order, statistics->min, statistics->max) > 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("min \"%s\" of column \"%s\" is greater than its max \"%s\"",
						catalog_excerpt(statistics->min), column->name,
						catalog_excerpt(statistics->max))));
}
