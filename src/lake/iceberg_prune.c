/*
 * iceberg_prune.c
 *		Whether a manifest or a file may hold a row that a filter keeps.
 *
 * The specification projects the filter through each partition transform.  We go
 * the other way, and turn a partition value back into the span of column values
 * that produce it: a day into its first and last microsecond.  Summaries, partition
 * values and column metrics then all say the same kind of thing, and one test
 * serves them all.  Only buckets, which have no order, need another.
 *
 * Whatever is missing, malformed or not understood rules nothing out.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datetime.h"

#include "lake/iceberg_filter.h"
#include "types/key_field.h"

#define EPOCH_YEAR 1970

/* Months since 1970 that date2j() can take, with room to spare. */
#define FIRST_MONTH (-6000 * MONTHS_PER_YEAR)
#define LAST_MONTH (1000000 * MONTHS_PER_YEAR)

/* What a column may hold in some rows. */
typedef struct Span
{
	bool has_null;
	bool has_nan;
	bool has_value;		   /* that is neither of those */
	bool nan_is_uncounted; /* has_nan only because the metrics do not say */

	/* Of those values, inclusive. */
	bool has_lower;
	bool has_upper;
	CatalogIcebergValue lower;
	CatalogIcebergValue upper;
	bool upper_is_prefix; /* whatever starts with "upper" is within it too */
} Span;

/* The rows of one entry or, without one, of a whole manifest. */
typedef struct Rows
{
	const CatalogIcebergSpec *spec;
	const CatalogManifest *manifest;
	const CatalogManifestEntry *entry;
} Rows;

static const Span anything = {.has_null = true, .has_nan = true, .has_value = true};

/* Compares only the first so many bytes of "value". */
static int
compare_start(CatalogIcebergValue value, size_t length, CatalogIcebergValue other)
{
	value.bytes.length = Min(value.bytes.length, length);
	return catalog_iceberg_compare(value, other);
}

/* Positive if the span lies wholly above the value, zero if it starts there. */
static int
lower_against(const Span *span, CatalogIcebergValue value)
{
	return span->has_lower ? catalog_iceberg_compare(span->lower, value) : -1;
}

/* Negative if the span lies wholly below the value, zero if it ends there. */
static int
upper_against(const Span *span, CatalogIcebergValue value)
{
	if (!span->has_upper)
		return 1;
	if (span->upper_is_prefix)
		return compare_start(value, span->upper.bytes.length, span->upper) > 0 ? -1 : 1;
	return catalog_iceberg_compare(span->upper, value);
}

static bool
holds_listed_value(const Span *span, const CatalogCondition *condition)
{
	int low = 0;
	int high = condition->count;

	while (low < high)
	{
		int middle = (low + high) / 2;

		if (lower_against(span, condition->values[middle]) > 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < condition->count && upper_against(span, condition->values[low]) >= 0;
}

static bool
holds_one_value(const Span *span)
{
	return span->has_lower && upper_against(span, span->lower) == 0;
}

static bool
starts_with(CatalogIcebergValue value, CatalogIcebergValue prefix)
{
	return compare_start(value, prefix.bytes.length, prefix) == 0;
}

static bool
some_value_may_satisfy(const Span *span, const CatalogCondition *condition)
{
	const CatalogIcebergValue *value = condition->values;

	switch (condition->kind)
	{
		case CATALOG_CONDITION_IN:
			return holds_listed_value(span, condition);
		case CATALOG_CONDITION_NOT_IN:
			return !holds_one_value(span) || !holds_listed_value(span, condition);
		case CATALOG_CONDITION_LESS:
			return lower_against(span, *value) < 0;
		case CATALOG_CONDITION_AT_MOST:
			return lower_against(span, *value) <= 0;
		case CATALOG_CONDITION_GREATER:
			return upper_against(span, *value) > 0;
		case CATALOG_CONDITION_AT_LEAST:
			return upper_against(span, *value) >= 0;
		case CATALOG_CONDITION_PREFIX:
			return upper_against(span, *value) >= 0 &&
				   (lower_against(span, *value) <= 0 ||
					starts_with(span->lower, *value));
		case CATALOG_CONDITION_NOT_PREFIX:
			return !span->has_lower || !span->has_upper ||
				   !starts_with(span->lower, *value) ||
				   !starts_with(span->upper, *value);
		default:
			return condition->kind == CATALOG_CONDITION_NOT_NULL;
	}
}

/*
 * NaN is above every number.  Many writers never count NaNs, and to suspect all
 * their files would make upper bounds useless, so those are taken at their bounds,
 * as Iceberg's own planners take them.
 */
static bool
nan_satisfies(const Span *span, const CatalogCondition *condition)
{
	if (!catalog_iceberg_is_real(condition->field->type))
		return false;
	if (condition->kind == CATALOG_CONDITION_GREATER ||
		condition->kind == CATALOG_CONDITION_AT_LEAST)
		return !span->nan_is_uncounted;
	return condition->kind == CATALOG_CONDITION_NOT_NULL ||
		   condition->kind ==
			   (condition->lists_nan ? CATALOG_CONDITION_IN : CATALOG_CONDITION_NOT_IN);
}

static bool
span_may_satisfy(const Span *span, const CatalogCondition *condition)
{
	if (condition->kind == CATALOG_CONDITION_NULL)
		return span->has_null;
	return (span->has_nan && nan_satisfies(span, condition)) ||
		   (span->has_value && some_value_may_satisfy(span, condition));
}

/*
 * Old writers let a NaN into the bounds, and Java orders UUIDs as signed numbers,
 * which can leave the bounds crossed.  Such bounds say nothing.
 */
static void
set_bounds(Span *span, const CatalogType *type, Bytes lower, Bytes upper)
{
	span->has_lower = catalog_iceberg_decode_bound(type, lower, &span->lower);
	span->has_upper = catalog_iceberg_decode_bound(type, upper, &span->upper);
	if (catalog_iceberg_is_nan(type, span->lower) ||
		catalog_iceberg_is_nan(type, span->upper) ||
		(span->has_lower && upper_against(span, span->lower) < 0))
		span->has_lower = span->has_upper = false;
}

static Span
span_of_metrics(const CatalogManifestEntry *entry, const CatalogIcebergField *field)
{
	CatalogColumnMetrics metrics = catalog_entry_metrics(entry, field->id);
	bool is_counted = metrics.values != CATALOG_ICEBERG_ABSENT;
	int64 not_null = metrics.values - Max(metrics.nulls, 0);
	Span span = {
		.has_null = metrics.nulls != 0,
		.has_nan = metrics.nans != 0 && (!is_counted || not_null != 0),
		.has_value = !is_counted || not_null != Max(metrics.nans, 0),
		.nan_is_uncounted = metrics.nans == CATALOG_ICEBERG_ABSENT,
	};

	/* Rows in which a struct is null may be missing from the counts of its fields. */
	span.has_null |= is_counted && metrics.values < entry->record_count;
	set_bounds(&span, field->type, metrics.lower, metrics.upper);
	return span;
}

/* The values that one field of the spec takes. */
static Span
span_of_summary(const Rows *rows, int position)
{
	const CatalogType *type = rows->spec->fields[position].type;
	const CatalogFieldSummary *summary;
	Span span;

	if (list_length(rows->manifest->summaries) != rows->spec->count)
		return anything;
	summary = list_nth(rows->manifest->summaries, position);

	/* Bounds are left out when there are only nulls or NaNs; or else by mistake. */
	span =
		(Span){.has_null = summary->contains_null, .has_nan = summary->may_contain_nan};
	span.has_value =
		summary->lower.data != NULL || summary->upper.data != NULL ||
		!(span.has_null || (span.has_nan && catalog_iceberg_is_real(type)));
	set_bounds(&span, type, summary->lower, summary->upper);
	return span;
}

static Span
span_of_partition(const Rows *rows, int position)
{
	const CatalogType *type = rows->spec->fields[position].type;
	const CatalogAvroValue *avro = rows->entry->partition->first;
	Span span = {.has_value = true, .has_lower = true, .has_upper = true};

	if (rows->entry->partition->type->size != (size_t) rows->spec->count)
		return anything;
	for (int i = 0; i < position; i++)
		avro = avro->next;

	if (avro->type->kind == CATALOG_AVRO_NULL)
		return (Span){.has_null = true};
	if (!catalog_iceberg_decode_avro(type, avro, &span.lower))
		return anything;
	if (catalog_iceberg_is_nan(type, span.lower))
		return (Span){.has_nan = true};
	span.upper = span.lower;
	return span;
}

static bool
undo_truncate(Span *span, const CatalogType *type, int32 width)
{
	const Bytes *upper = &span->upper.bytes;

	/* What is shorter than the width has lost nothing. */
	if (upper->data != NULL)
	{
		int length = (int) upper->length;

		if (type->kind == CATALOG_TYPE_STRING)
			length = catalog_utf8_characters((const char *) upper->data, length);
		span->upper_is_prefix = length >= width;
		return true;
	}

	/* In Java, truncating the least integers wraps around, to no multiple. */
	if (span->lower.ordinal % width != 0 || span->upper.ordinal % width != 0)
		return false;
	return !__builtin_add_overflow(span->upper.ordinal, width - 1,
								   &span->upper.ordinal);
}

/* The ordinal at which a year, month, day or hour since 1970 starts. */
static bool
start_of_period(CatalogTransform transform, const CatalogType *type, int128 period,
				int128 *start)
{
	int64 ticks = catalog_iceberg_ticks_per_second(type);
	int128 days = period;

	if (transform == CATALOG_TRANSFORM_HOUR)
	{
		*start = period * SECS_PER_HOUR * ticks;
		return ticks > 0;
	}
	if (transform != CATALOG_TRANSFORM_DAY)
	{
		int128 month =
			period * (transform == CATALOG_TRANSFORM_YEAR ? MONTHS_PER_YEAR : 1);
		int since_first;

		if (month < FIRST_MONTH || month > LAST_MONTH)
			return false;
		since_first = (int) month - FIRST_MONTH;
		days = date2j(EPOCH_YEAR + FIRST_MONTH / MONTHS_PER_YEAR +
						  since_first / MONTHS_PER_YEAR,
					  since_first % MONTHS_PER_YEAR + 1, 1) -
			   UNIX_EPOCH_JDATE;
	}
	*start = ticks > 0 ? days * SECS_PER_DAY * ticks : days;
	return ticks > 0 || type->kind == CATALOG_TYPE_DATE;
}

static bool
undo_period(Span *span, const CatalogType *type, CatalogTransform transform)
{
	int128 first = span->lower.ordinal;
	int128 after = span->upper.ordinal + 1;

	/* Old Java writers rounded towards 1970, putting earlier rows a period late. */
	if (first <= 0 &&
		(transform != CATALOG_TRANSFORM_DAY || type->kind != CATALOG_TYPE_DATE))
		first--;

	if (!start_of_period(transform, type, first, &first) ||
		!start_of_period(transform, type, after, &after))
		return false;
	span->lower.ordinal = first;
	span->upper.ordinal = after - 1;
	return true;
}

static bool
buckets_may_satisfy(const Span *buckets, int32 count, const CatalogCondition *condition)
{
	for (int i = 0; i < condition->count && buckets->has_value; i++)
	{
		CatalogIcebergValue bucket = {.ordinal = condition->hashes[i] % (uint32) count};

		if (lower_against(buckets, bucket) <= 0 && upper_against(buckets, bucket) >= 0)
			return true;
	}
	return false;
}

static bool
partition_may_satisfy(const Rows *rows, int position, const CatalogCondition *condition)
{
	const CatalogPartitionField *field = &rows->spec->fields[position];
	const CatalogType *type = condition->field->type;
	Span span = rows->entry ? span_of_partition(rows, position)
							: span_of_summary(rows, position);
	bool is_bounded;

	switch (field->transform)
	{
		case CATALOG_TRANSFORM_IDENTITY:
			is_bounded = true;
			break;
		case CATALOG_TRANSFORM_BUCKET:
			if (condition->kind == CATALOG_CONDITION_IN && condition->hashes != NULL &&
				!condition->lists_nan)
				return buckets_may_satisfy(&span, field->parameter, condition);
			is_bounded = false;
			break;
		case CATALOG_TRANSFORM_TRUNCATE:
			is_bounded = undo_truncate(&span, type, field->parameter);
			break;
		default:
			is_bounded = undo_period(&span, type, field->transform);
			break;
	}
	if (!is_bounded)
		span.has_lower = span.has_upper = false;
	return span_may_satisfy(&span, condition);
}

/* A delete file's other columns say nothing of the rows that it deletes. */
static bool
metrics_apply(const CatalogManifestEntry *entry, const CatalogIcebergField *field)
{
	return entry != NULL && catalog_type_is_primitive(field->type) &&
		   (entry->content == CATALOG_CONTENT_DATA ||
			list_member_int(entry->equality_ids, field->id));
}

static bool
leaf_may_match(const Rows *rows, const CatalogCondition *condition)
{
	Span span;

	/* The transforms void and unknown have no type, and tell nothing. */
	for (int i = 0; i < rows->spec->count; i++)
	{
		const CatalogPartitionField *field = &rows->spec->fields[i];

		if (field->source_id == condition->field->id && field->type != NULL &&
			!partition_may_satisfy(rows, i, condition))
			return false;
	}

	if (!metrics_apply(rows->entry, condition->field))
		return true;
	span = span_of_metrics(rows->entry, condition->field);
	return span_may_satisfy(&span, condition);
}

static bool
may_match(const Rows *rows, const CatalogCondition *condition)
{
	bool decisive = condition->kind == CATALOG_CONDITION_ANY;
	ListCell *cell;

	if (condition->field != NULL)
		return leaf_may_match(rows, condition);

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	foreach(cell, condition->args)
	{
		if (may_match(rows, lfirst(cell)) == decisive)
			return decisive;
	}
	return !decisive;
}

bool
catalog_manifest_may_match(const CatalogCondition *condition,
						   const CatalogIcebergSpec *spec,
						   const CatalogManifest *manifest)
{
	if (manifest->files[CATALOG_ENTRY_ADDED] == 0 &&
		manifest->files[CATALOG_ENTRY_EXISTING] == 0)
		return false;
	return may_match(&(Rows){spec, manifest, NULL}, condition);
}

bool
catalog_entry_may_match(const CatalogCondition *condition,
						const CatalogIcebergSpec *spec,
						const CatalogManifestEntry *entry)
{
	return entry->status != CATALOG_ENTRY_DELETED &&
		   may_match(&(Rows){spec, entry->manifest, entry}, condition);
}
