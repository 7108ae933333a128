/*
 * statistics_value.c
 *		Converting one column's statistics between Hive's form and the model's.
 *
 * Engines send much that the model has no place for: a kind that is not the
 * column's, a bound outside its type, a padded decimal, a negative count.  So the
 * model gets what is sound, and that is converted back.  If the outcome is not
 * what was sent, byte for byte, the original is kept too, less its sketches.
 */
#include "postgres.h"

#include <math.h>

#include "miscadmin.h"
#include "utils/numeric.h"

#include "api/hms/statistics.h"
#include "base/text.h"
#include "formats/iceberg_value.h"
#include "types/key_datum.h"

/* The end of the year 9999. */
#define MAX_SECONDS INT64CONST(253402300799)

typedef struct Column
{
	char *folded_name;
	CatalogColumn *column;
	CatalogType *type;			  /* NULL until it is first needed */
	HiveStatisticsKind kind;	  /* HIVE_STATISTICS_KINDS if Hive has none for it */
	const CatalogKeyCodec *codec; /* of its bounds, if Hive has any */
} Column;

struct HmsColumnSet
{
	CatalogTable *table;
	MemoryContext context;
	Column *columns; /* by name */
	int count;
	StringInfoData fields[2];
	ThriftWriter forms[2];
};

/* Hive 2 and 3 know no timestamp statistics, and use seconds as longs. */
static const struct
{
	CatalogTypeKind first;
	CatalogTypeKind last;
	HiveStatisticsKind kind;
	bool has_bounds;
} kinds[] = {
	{CATALOG_TYPE_BOOLEAN, CATALOG_TYPE_BOOLEAN, HIVE_BOOLEAN_STATISTICS, false},
	{CATALOG_TYPE_TINYINT, CATALOG_TYPE_BIGINT, HIVE_LONG_STATISTICS, true},
	{CATALOG_TYPE_FLOAT, CATALOG_TYPE_DOUBLE, HIVE_DOUBLE_STATISTICS, true},
	{CATALOG_TYPE_DECIMAL, CATALOG_TYPE_DECIMAL, HIVE_DECIMAL_STATISTICS, true},
	{CATALOG_TYPE_STRING, CATALOG_TYPE_VARCHAR, HIVE_STRING_STATISTICS, false},
	{CATALOG_TYPE_BINARY, CATALOG_TYPE_FIXED, HIVE_BINARY_STATISTICS, false},
	{CATALOG_TYPE_DATE, CATALOG_TYPE_DATE, HIVE_DATE_STATISTICS, true},
	{CATALOG_TYPE_TIMESTAMP, CATALOG_TYPE_TIMESTAMPTZ_NS, HIVE_LONG_STATISTICS, true},
};

static int
compare_columns(const void *a, const void *b)
{
	return strcmp(((const Column *) a)->folded_name, ((const Column *) b)->folded_name);
}

/* It lives in the current memory context, and may be used in any other. */
HmsColumnSet *
catalog_hms_column_set(CatalogTable *table)
{
	List *columns = list_concat(catalog_table_columns(table), table->keys);
	HmsColumnSet *set = palloc0(sizeof(HmsColumnSet));

	set->table = table;
	set->context = CurrentMemoryContext;
	set->count = list_length(columns);
	set->columns = palloc0_array(Column, set->count);
	for (int i = 0; i < set->count; i++)
	{
		set->columns[i].column = list_nth(columns, i);
		set->columns[i].folded_name = catalog_fold(set->columns[i].column->name);
	}
	qsort(set->columns, set->count, sizeof(Column), compare_columns);
	for (int i = 0; i < 2; i++)
	{
		initStringInfo(&set->fields[i]);
		set->forms[i] = catalog_hms_writer();
		catalog_thrift_write_stop(&set->forms[i]);
	}
	return set;
}

/* NULL if there is none. */
static Column *
find_column(HmsColumnSet *set, const char *name)
{
	Column *found = bsearch(&(Column){.folded_name = catalog_fold(name)}, set->columns,
							set->count, sizeof(Column), compare_columns);
	MemoryContext previous;

	if (found == NULL || found->type != NULL)
		return found;

	previous = MemoryContextSwitchTo(set->context);
	found->type = catalog_type_try_parse(found->column->type);
	if (found->type == NULL)
		found->type = palloc0(sizeof(CatalogType));
	MemoryContextSwitchTo(previous);

	found->kind = HIVE_STATISTICS_KINDS;
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		if (found->type->kind < kinds[i].first || found->type->kind > kinds[i].last)
			continue;
		found->kind = kinds[i].kind;
		found->codec = kinds[i].has_bounds ? catalog_key_codec(found->type) : NULL;
	}
	return found;
}

static bool
is_timestamp(const Column *column)
{
	return column->codec->layout == CATALOG_LAYOUT_SECONDS;
}

/* Returns false if the text is not a value of the column's type. */
static bool
encode_bound(const Column *column, const char *text, StringInfo field)
{
	resetStringInfo(field);
	return text != NULL &&
		   column->codec->encode(column->type, text, field) == CATALOG_FIT_EXACT;
}

/* Iceberg writes the digits of a decimal as Hive does. */
static char *
spell_decimal(const HiveBoxed *decimal)
{
	CatalogType type = {.kind = CATALOG_TYPE_DECIMAL, .scale = decimal->scale};
	CatalogJson *json = catalog_json_start();
	CatalogIcebergValue value;

	if (type.scale < 0 || type.scale > CATALOG_MAX_DECIMAL_PRECISION ||
		!catalog_iceberg_decode_bound(&type, decimal->unscaled, &value))
		return NULL;
	catalog_iceberg_put_value(json, "value", &type, value);
	return catalog_json_get_text(catalog_json_finish(json), "value");
}

/* NULL if it is absent, or means nothing for this column. */
static char *
spell_bound(const Column *column, HiveStatisticsKind kind, HiveBound bound)
{
	int64 integer = bound.boxed ? bound.boxed->since_epoch : bound.plain.value;

	if (column->codec == NULL || (bound.boxed == NULL && !bound.plain.is_set))
		return NULL;
	if (is_timestamp(column))
		return (kind == HIVE_LONG_STATISTICS || kind == HIVE_TIMESTAMP_STATISTICS) &&
					   integer >= -MAX_SECONDS && integer <= MAX_SECONDS
				   ? catalog_spell_seconds(column->codec, integer, 0, 0)
				   : NULL;
	if (kind != column->kind)
		return NULL;
	if (kind == HIVE_DOUBLE_STATISTICS)
		return catalog_spell_datum(column->codec, Float8GetDatum(bound.plain.real),
								   FLOAT8OID);
	if (kind == HIVE_DECIMAL_STATISTICS)
		return bound.boxed ? spell_decimal(bound.boxed) : NULL;
	return catalog_spell_integer(column->codec, integer);
}

/* In the fewest bytes, as Java does.  The text is a value of the type. */
static HiveBoxed *
box_decimal(const CatalogType *type, const char *text)
{
	Datum number = DirectFunctionCall3(numeric_in, CStringGetDatum(text),
									   ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1));
	HiveBoxed *decimal = palloc0(sizeof(HiveBoxed));
	uint8 *end = (uint8 *) palloc(sizeof(int128)) + sizeof(int128);
	uint8 *start = end;
	int128 unscaled = 0;
	char *digits;

	decimal->scale =
		Min(DatumGetInt32(DirectFunctionCall1(numeric_scale, number)), type->scale);
	number = DirectFunctionCall2(numeric_round, number, Int32GetDatum(decimal->scale));
	digits = DatumGetCString(DirectFunctionCall1(numeric_out, number));
	for (const char *c = digits; *c != '\0'; c++)
	{
		if (catalog_is_digit(*c))
			unscaled = unscaled * 10 + (*digits == '-' ? '0' - *c : *c - '0');
	}
	do
	{
		*--start = (uint8) unscaled;
		unscaled >>= 8;
	} while (unscaled != (*start >= 0x80 ? -1 : 0));
	decimal->unscaled = (Bytes){start, end - start};
	return decimal;
}

/* Whole seconds must still enclose the values, so an upper bound is rounded up. */
static HiveBound
hive_bound(HmsColumnSet *set, const Column *column, const char *text, bool is_upper)
{
	StringInfo field = &set->fields[0];
	HiveBound bound = {0};
	int64 integer;

	if (column->codec == NULL || !encode_bound(column, text, field))
		return bound;
	if (column->kind == HIVE_DECIMAL_STATISTICS)
		return (HiveBound){.boxed = box_decimal(column->type, text)};
	if (column->kind == HIVE_DOUBLE_STATISTICS)
	{
		bound.plain.is_set = true;
		bound.plain.real = column->type->kind == CATALOG_TYPE_FLOAT
							   ? strtof(text, NULL)
							   : strtod(text, NULL);
		return bound;
	}

	integer = catalog_read_integer_field(field->data);
	if (is_upper && is_timestamp(column))
		integer += catalog_read_integer_field(
					   field->data + catalog_integer_field_length(field->data[0])) > 0;
	if (column->kind == HIVE_LONG_STATISTICS)
		return (HiveBound){.plain = THRIFT_SOME(integer)};
	bound.boxed = palloc0(sizeof(HiveBoxed));
	bound.boxed->since_epoch = integer;
	return bound;
}

/*
 * No count can be left out.  Engines take -1 for unknown nulls, trues and falses,
 * but Trino fails a query on any other negative figure, and itself writes 0.
 */
static HiveColumnStatistics
from_figures(HmsColumnSet *set, const Column *column,
			 const CatalogColumnStatistics *stored)
{
	HiveColumnStatistics result = {"", column->column->type};
	HiveFigures *figures = palloc0(sizeof(HiveFigures));

	figures->low = hive_bound(set, column, stored->min, false);
	figures->high = hive_bound(set, column, stored->max, true);
	figures->nulls = stored->counts[CATALOG_NULL_COUNT];
	figures->distinct = Max(stored->counts[CATALOG_DISTINCT_COUNT], 0);
	figures->max_length = Max(stored->counts[CATALOG_MAX_LENGTH], 0);
	figures->avg_length = Max(stored->avg_length, 0);
	figures->trues = stored->counts[CATALOG_TRUE_COUNT];
	figures->falses = stored->counts[CATALOG_FALSE_COUNT];
	if (figures->trues < 0)
		figures->falses = CATALOG_UNKNOWN_COUNT;
	if (column->kind != HIVE_STATISTICS_KINDS)
		result.figures[column->kind] = figures;
	return result;
}

/* HIVE_STATISTICS_KINDS unless exactly one is set. */
static HiveStatisticsKind
kind_of(const HiveColumnStatistics *statistics)
{
	HiveStatisticsKind found = HIVE_STATISTICS_KINDS;
	int count = 0;

	for (HiveStatisticsKind kind = 0; kind < HIVE_STATISTICS_KINDS; kind++)
	{
		if (statistics->figures[kind] != NULL && count++ == 0)
			found = kind;
	}
	return count == 1 ? found : HIVE_STATISTICS_KINDS;
}

static bytea *
to_bytea(Bytes bytes)
{
	return bytes.data
			   ? cstring_to_text_with_len((const char *) bytes.data, (int) bytes.length)
			   : NULL;
}

static Bytes
from_bytea(bytea *stored)
{
	bytea *value = stored ? pg_detoast_datum_packed(stored) : NULL;

	return value ? (Bytes){(const uint8 *) VARDATA_ANY(value), VARSIZE_ANY_EXHDR(value)}
				 : (Bytes){0};
}

static void
take_bounds(HmsColumnSet *set, const Column *column, HiveStatisticsKind kind,
			const HiveFigures *figures, CatalogColumnStatistics *result)
{
	StringInfo low = &set->fields[0];
	StringInfo high = &set->fields[1];

	result->min = spell_bound(column, kind, figures->low);
	result->max = spell_bound(column, kind, figures->high);
	if (!encode_bound(column, result->min, low))
		result->min = NULL;
	if (!encode_bound(column, result->max, high))
		result->max = NULL;
	if (result->min && result->max &&
		catalog_key_compare((CatalogKey){low->data, low->len},
							(CatalogKey){high->data, high->len}) > 0)
		result->min = result->max = NULL;
}

static void
take_counts(HiveStatisticsKind kind, const HiveFigures *figures,
			CatalogColumnStatistics *result)
{
	int64 *counts = result->counts;

	counts[CATALOG_NULL_COUNT] = figures->nulls;
	if (kind == HIVE_STRING_STATISTICS || kind == HIVE_BINARY_STATISTICS)
	{
		counts[CATALOG_MAX_LENGTH] = figures->max_length;
		if (isfinite(figures->avg_length) && figures->avg_length >= 0)
			result->avg_length = figures->avg_length;
	}

	/* Impala says that it has counted neither with 1 true and -1 false. */
	if (kind == HIVE_BOOLEAN_STATISTICS && figures->falses >= 0)
	{
		counts[CATALOG_TRUE_COUNT] = figures->trues;
		counts[CATALOG_FALSE_COUNT] = figures->falses;
	}
	if (kind != HIVE_BOOLEAN_STATISTICS && kind != HIVE_BINARY_STATISTICS)
		counts[CATALOG_DISTINCT_COUNT] = figures->distinct;
	for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		counts[i] = Max(counts[i], CATALOG_UNKNOWN_COUNT);
}

static Bytes
encode(ThriftWriter *out, HiveColumnStatistics statistics)
{
	out->length = 0;
	catalog_thrift_write_value(out, &catalog_hive_column_statistics, &statistics);
	return (Bytes){out->data, out->length};
}

/* The engine and the time are for the caller to fill in. */
CatalogColumnStatistics *
catalog_hms_model_statistics(HmsColumnSet *set, const HiveColumnStatistics *given)
{
	Column *column = find_column(set, given->column);
	HiveStatisticsKind kind = kind_of(given);
	HiveColumnStatistics bare = {"", given->type};
	CatalogColumnStatistics *result;
	HiveFigures figures;
	Bytes sent;
	Bytes made;

	if (column == NULL)
		catalog_report_no_column(set->table->object.full_name, given->column);
	if (kind == HIVE_STATISTICS_KINDS)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the statistics of column \"%s\" must be of one kind",
							   column->column->name)));

	figures = *given->figures[kind];
	result = catalog_statistics_new(column->column->name, NULL);
	take_bounds(set, column, kind, &figures, result);
	take_counts(kind, &figures, result);
	result->bit_vector = to_bytea(figures.bit_vector);
	result->histogram = to_bytea(figures.histogram);

	figures.bit_vector = figures.histogram = (Bytes){0};
	bare.figures[kind] = &figures;
	sent = encode(&set->forms[0], bare);
	made = encode(&set->forms[1], from_figures(set, column, result));
	if (sent.length != made.length || memcmp(sent.data, made.data, sent.length) != 0)
		result->engine_form = to_bytea(sent);
	return result;
}

/* Returns false if Hive has no statistics for a column of this type. */
static bool
to_hive(HmsColumnSet *set, const Column *column, const CatalogColumnStatistics *stored,
		HiveColumnStatistics *result)
{
	HiveStatisticsKind kind;

	if (stored->engine_form != NULL)
	{
		ThriftReader reader = catalog_hms_reader(from_bytea(stored->engine_form));

		catalog_hms_read(&reader, catalog_hive_column_statistics.members, result);
	}
	else
		*result = from_figures(set, column, stored);

	kind = kind_of(result);
	if (kind == HIVE_STATISTICS_KINDS)
		return false;
	result->column = column->folded_name;
	result->figures[kind]->bit_vector = from_bytea(stored->bit_vector);
	result->figures[kind]->histogram = from_bytea(stored->histogram);
	return true;
}

/*
 * Of a List of CatalogColumnStatistics, the engine's for the named columns, in the
 * order of the names.  Without names, for all, in the order of their own.
 */
ThriftList
catalog_hms_hive_statistics(HmsColumnSet *set, List *stored, const char *engine,
							const ThriftList *names)
{
	CatalogColumnStatistics **by_column =
		palloc0_array(CatalogColumnStatistics *, set->count);
	HiveColumnStatistics *results =
		palloc0_array(HiveColumnStatistics, list_length(stored));
	int count = 0;
	ListCell *cell;

	foreach(cell, stored)
	{
		CatalogColumnStatistics *statistics = lfirst(cell);
		Column *column = find_column(set, statistics->column_name);

		if (column != NULL && catalog_same_name(statistics->engine, engine))
			by_column[column - set->columns] = statistics;
	}
	for (int i = 0; i < (names ? names->count : set->count); i++)
	{
		Column *column =
			names ? find_column(set, ((char **) names->items)[i]) : &set->columns[i];

		CHECK_FOR_INTERRUPTS();
		if (column == NULL || by_column[column - set->columns] == NULL)
			continue;
		count +=
			to_hive(set, column, by_column[column - set->columns], &results[count]);
		by_column[column - set->columns] = NULL;
	}
	pfree(by_column);
	return (ThriftList){results, count};
}
