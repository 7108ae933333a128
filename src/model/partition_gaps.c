/*
 * partition_gaps.c
 *		Finding the days, hours or numbers for which a table has no partition.
 *
 * Each partition is a point on an axis (see key_axis.c), which a step divides into
 * slots.  A gap is a run of slots that hold no point.  Key order is of no use
 * here, since the key need not be the first and hour=10 sorts before hour=9 as a
 * string; so the points go through a sort, which spills if it must.
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "catalog/pg_operator_d.h"
#include "executor/tuptable.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"
#include "utils/memutils.h"
#include "utils/tuplesort.h"
#include "utils/varlena.h"

#include "base/text.h"
#include "model/partition_gaps.h"
#include "model/partition_scan.h"
#include "types/key_axis.h"

/* The columns that are sorted. */
enum
{
	COLUMN_SERIES,
	COLUMN_POINT,
	COLUMN_COUNT
};

/* The two ways to read a key, and how many partitions each fits. */
typedef struct Poll
{
	bool may_be_time;
	bool may_be_number;
	CatalogAxis as_time;
	CatalogAxis as_number;
	int64 times;
	int64 numbers;
} Poll;

typedef struct GapSearch
{
	CatalogTable *table;
	const CatalogGapRequest *request;
	CatalogGapVisitor visit;
	void *arg;

	CatalogAxis axis;
	List *per; /* positions of keys */

	/* What the scan found. */
	Tuplesortstate *points;
	TupleTableSlot *input;
	int64 least; /* above "greatest" if there are no points */
	int64 greatest;
	int64 grain; /* the largest part of a day that divides every point */
	int64 misfits;
	StringInfoData first_misfit;

	/* Slot 0 starts at the origin. */
	int64 origin;
	int64 step;
	bool step_is_months;
	int64 first_slot;
	int64 last_slot;
} GapSearch;

static int64
floor_divide(int64 a, int64 b)
{
	return a / b - (a % b < 0);
}

static int64
common_divisor(int64 a, int64 b)
{
	while (b != 0)
	{
		int64 rest = a % b;

		a = b;
		b = rest;
	}
	return a < 0 ? -a : a;
}

static List *
key_positions(CatalogTable *table, List *names)
{
	List *positions = NIL;
	ListCell *cell;

	foreach(cell, names)
		positions = list_append_unique_int(
			positions, catalog_table_key_position(table, lfirst(cell)));
	return positions;
}

static void
resolve_keys(GapSearch *search)
{
	char *key = search->request->key;
	List *names;
	List *positions;

	if (catalog_find_column(search->table->keys, key) != NULL ||
		!SplitGUCList(pstrdup(key), ',', &names) || names == NIL)
		names = list_make1(key);
	positions = key_positions(search->table, names);

	search->axis.schema = catalog_table_key_schema(search->table);
	search->axis.count = list_length(positions);
	for (int i = 0; i < search->axis.count; i++)
		search->axis.keys[i] = list_nth_int(positions, i);
	search->per = key_positions(search->table, search->request->per);
}

static void
poll_values(Poll *poll, char *const *values)
{
	int64 point;

	if (poll->may_be_time)
		poll->times += poll->as_time.is_time
						   ? catalog_axis_read(&poll->as_time, values, &point)
						   : catalog_axis_learn_time(&poll->as_time, values);
	if (poll->may_be_number)
		poll->numbers += catalog_axis_read(&poll->as_number, values, &point);
}

/* Goes on only while the outcome is open. */
static bool
poll_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Poll *poll = arg;
	char *values[CATALOG_MAX_PARTITION_KEYS];

	catalog_key_decode(catalog_table_key_schema(table), partition->key, values);
	poll_values(poll, values);
	return (poll->may_be_time && poll->may_be_number) ||
		   poll->times + poll->numbers == 0;
}

/*
 * Decides whether the key is a time or a number.  A step settles it; otherwise the
 * partitions vote, so that neither a stray dt=0 nor a batch=202601 can mislead.
 * Returns false if the table is empty, and no range was asked about.
 */
static bool
learn_axis(GapSearch *search)
{
	const CatalogGapRequest *request = search->request;
	CatalogTable *table = search->table;
	Poll poll = {.as_time = search->axis, .as_number = search->axis};
	char *values[CATALOG_MAX_PARTITION_KEYS] = {0};
	int64 step;

	poll.may_be_time =
		request->step == NULL || !catalog_parse_axis_number(request->step, &step);
	poll.may_be_number =
		search->axis.count == 1 && (request->step == NULL || !poll.may_be_time);

	catalog_scan_visit(catalog_scan_begin(table, request->filter, NULL), poll_partition,
					   &poll);
	if (poll.times + poll.numbers == 0 && request->filter != NULL)
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), poll_partition,
						   &poll);
	if (poll.times + poll.numbers == 0 && catalog_partitions_count(table, NULL) == 0)
	{
		if (request->since == NULL || request->until == NULL)
			return false;
		values[search->axis.keys[0]] = request->since;
		poll_values(&poll, values);
	}

	/* 20261224 has voted for both. */
	search->axis = poll.times * 2 >= poll.numbers ? poll.as_time : poll.as_number;
	if (poll.times + poll.numbers > 0)
		return true;
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("cannot look for gaps in \"%s\" of table \"%s\"",
					catalog_excerpt(request->key), search->table->object.full_name),
			 request->step
				 ? errdetail("No partition has a value that can advance by \"%s\".",
							 catalog_excerpt(request->step))
				 : errdetail("No partition has a date, a time or an integer there.")));
}

static char *
series_name(const GapSearch *search, char *const *values)
{
	StringInfoData name;
	ListCell *cell;

	initStringInfo(&name);
	foreach(cell, search->per)
		catalog_partition_name_append_part(&name, name.len == 0,
										   search->axis.schema->names[lfirst_int(cell)],
										   values[lfirst_int(cell)]);
	return name.data;
}

/* The default partition has no point either, but that surprises nobody. */
static void
note_misfit(GapSearch *search, CatalogPartition *partition, char *const *values)
{
	for (int i = 0; i < search->axis.count; i++)
	{
		if (values[search->axis.keys[i]] == NULL)
			return;
	}
	if (search->misfits++ == 0)
		appendStringInfoString(&search->first_misfit,
							   catalog_partition_name(search->table, partition));
}

static bool
add_point(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	GapSearch *search = arg;
	TupleTableSlot *slot = search->input;
	char *values[CATALOG_MAX_PARTITION_KEYS];
	int64 point;

	catalog_key_decode(search->axis.schema, partition->key, values);
	if (!catalog_axis_read(&search->axis, values, &point))
	{
		note_misfit(search, partition, values);
		return true;
	}
	search->least = Min(search->least, point);
	search->greatest = Max(search->greatest, point);
	search->grain = common_divisor(point, search->grain);

	ExecClearTuple(slot);
	slot->tts_values[COLUMN_SERIES] = CStringGetTextDatum(series_name(search, values));
	slot->tts_values[COLUMN_POINT] = Int64GetDatum(point);
	memset(slot->tts_isnull, 0, COLUMN_COUNT * sizeof(bool));
	tuplesort_puttupleslot(search->points, ExecStoreVirtualTuple(slot));
	return true;
}

static void
sort_points(GapSearch *search)
{
	TupleDesc desc = CreateTemplateTupleDesc(COLUMN_COUNT);
	AttrNumber columns[] = {COLUMN_SERIES + 1, COLUMN_POINT + 1};

	TupleDescInitEntry(desc, columns[COLUMN_SERIES], NULL, TEXTOID, -1, 0);
	TupleDescInitEntry(desc, columns[COLUMN_POINT], NULL, INT8OID, -1, 0);
	search->input = MakeSingleTupleTableSlot(desc, &TTSOpsVirtual);
	search->points = tuplesort_begin_heap(
		desc, COLUMN_COUNT, columns, (Oid[]){TextLessOperator, Int8LessOperator},
		(Oid[]){C_COLLATION_OID, InvalidOid}, (bool[]){false, false}, work_mem, NULL,
		TUPLESORT_NONE);

	search->least = PG_INT64_MAX;
	search->greatest = PG_INT64_MIN;
	search->grain = SECS_PER_DAY;
	initStringInfo(&search->first_misfit);
	catalog_scan_visit(catalog_scan_begin(search->table, search->request->filter, NULL),
					   add_point, search);
	tuplesort_performsort(search->points);

	if (search->misfits > 0)
		ereport(
			NOTICE,
			(errmsg_plural(
				 "skipped %lld partition of table \"%s\" that is not like the others",
				 "skipped %lld partitions of table \"%s\" that are not like the others",
				 search->misfits, (long long) search->misfits,
				 search->table->object.full_name),
			 errdetail("The first is \"%s\".", search->first_misfit.data)));
}

/* The finest unit that is spelt, unless the points show that it is not all used. */
static void
choose_step(GapSearch *search)
{
	CatalogTimeUnit finest = search->axis.finest;

	search->step_is_months = search->axis.is_time && finest == CATALOG_MONTHS;
	if (!search->axis.is_time || search->step_is_months)
		search->step = 1;
	else if (finest == CATALOG_DAYS ||
			 (finest == CATALOG_SECONDS && search->grain == SECS_PER_DAY))
		search->step = SECS_PER_DAY;
	else if (finest == CATALOG_MINUTES)
		search->step = common_divisor(search->grain, SECS_PER_HOUR);
	else
		search->step = SECS_PER_HOUR;
}

/* A step must be a whole number of the finest unit that the keys can spell. */
static bool
parse_step(GapSearch *search, const char *str)
{
	static const int unit_seconds[] = {[CATALOG_DAYS] = SECS_PER_DAY,
									   [CATALOG_HOURS] = SECS_PER_HOUR,
									   [CATALOG_MINUTES] = SECS_PER_MINUTE,
									   [CATALOG_SECONDS] = 1};
	Interval *interval;

	if (!search->axis.is_time)
		return catalog_parse_axis_number(str, &search->step) && search->step > 0;

	interval = DatumGetIntervalP(DirectFunctionCall3(interval_in, CStringGetDatum(str),
													 ObjectIdGetDatum(InvalidOid),
													 Int32GetDatum(-1)));
	search->step_is_months = interval->month != 0;
	if (search->step_is_months)
	{
		search->step = interval->month;
		return search->step > 0 && interval->day == 0 && interval->time == 0;
	}
	search->step =
		(int64) interval->day * SECS_PER_DAY + interval->time / USECS_PER_SEC;
	return search->step > 0 && interval->time % USECS_PER_SEC == 0 &&
		   search->axis.finest >= CATALOG_DAYS &&
		   search->step % unit_seconds[search->axis.finest] == 0;
}

/* A bound such as 2026-12-24 takes in the whole of its period. */
static int64
parse_bound(const GapSearch *search, const char *str, bool is_upper)
{
	bool is_time = search->axis.is_time;
	int64 first;
	int64 last;

	if (is_time ? !catalog_parse_period(str, &first, &last)
				: !catalog_parse_axis_number(str, &first))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("invalid bound \"%s\" for gaps in \"%s\"", catalog_excerpt(str),
					search->request->key),
			 is_time
				 ? errhint(
					   "Give a date or a time, such as 2026-12-24 or 2026-12-24 07:00.")
				 : errhint("Give an integer.")));
	return is_time && is_upper ? last : first;
}

static int64
slot_of(const GapSearch *search, int64 point)
{
	return floor_divide(search->step_is_months
							? catalog_month_of(point) - catalog_month_of(search->origin)
							: point - search->origin,
						search->step);
}

static int64
start_of(const GapSearch *search, int64 slot)
{
	if (search->step_is_months)
		return catalog_move_to_month(search->origin, catalog_month_of(search->origin) +
														 slot * search->step);
	return search->origin + slot * search->step;
}

/* Months are compared first, since a long step can leave the calendar's range. */
static bool
starts_before(const GapSearch *search, int64 slot, int64 point)
{
	if (search->step_is_months &&
		catalog_month_of(search->origin) + slot * search->step <
			catalog_month_of(point))
		return true;
	return start_of(search, slot) < point;
}

/* Decides on the slots that should be filled.  Returns false if there are none. */
static bool
lay_out_slots(GapSearch *search)
{
	const CatalogGapRequest *request = search->request;
	int64 since =
		request->since ? parse_bound(search, request->since, false) : search->least;
	int64 until =
		request->until ? parse_bound(search, request->until, true) : search->greatest;

	if (request->step == NULL)
		choose_step(search);
	else if (!parse_step(search, request->step))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("invalid step \"%s\" for gaps in \"%s\"",
					catalog_excerpt(request->step), request->key),
			 errdetail(
				 "A step must be positive, and a whole number of the key's finest unit.")));
	if (since > until)
		return false;

	/* The points set the phase, so that weekly partitions keep their weekday. */
	search->origin = search->least <= search->greatest ? search->least : since;
	if (search->axis.is_time && search->axis.finest == CATALOG_SECONDS &&
		!search->step_is_months && SECS_PER_DAY % search->step == 0)
		search->origin = floor_divide(search->origin, search->step) * search->step;

	/* A slot is due only if it starts within the bounds. */
	search->first_slot = slot_of(search, since);
	search->last_slot = slot_of(search, until);
	if (request->since != NULL && starts_before(search, search->first_slot, since))
		search->first_slot++;
	if (request->until != NULL && !starts_before(search, search->last_slot, until + 1))
		search->last_slot--;
	return true;
}

/* Reports those of these slots that are due, if any. */
static void
report_gap(const GapSearch *search, const char *series, int64 first, int64 last)
{
	CatalogGap gap = {.series = series[0] != '\0' ? series : NULL,
					  .is_time = search->axis.is_time};

	first = Max(first, search->first_slot);
	last = Min(last, search->last_slot);
	if (first > last)
		return;

	gap.count = last - first + 1;
	gap.first = catalog_axis_spell(&search->axis, start_of(search, first));
	gap.last = catalog_axis_spell(&search->axis, start_of(search, last));
	if (gap.is_time)
	{
		gap.first_time = start_of(search, first) * USECS_PER_SEC;
		gap.last_time = start_of(search, last) * USECS_PER_SEC;
	}
	search->visit(&gap, search->arg);
}

static void
walk_points(GapSearch *search)
{
	TupleTableSlot *row = MakeSingleTupleTableSlot(search->input->tts_tupleDescriptor,
												   &TTSOpsMinimalTuple);
	StringInfo series = makeStringInfo(); /* empty at first, and always without "per" */
	int64 next = search->first_slot;
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog gaps",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);

	while (tuplesort_gettupleslot(search->points, true, false, row, NULL))
	{
		char *name;
		int64 slot;

		CHECK_FOR_INTERRUPTS();
		slot_getallattrs(row);
		name = TextDatumGetCString(row->tts_values[COLUMN_SERIES]);
		slot = slot_of(search, DatumGetInt64(row->tts_values[COLUMN_POINT]));
		if (strcmp(name, series->data) != 0)
		{
			if (series->len > 0)
				report_gap(search, series->data, next, search->last_slot);
			resetStringInfo(series);
			appendStringInfoString(series, name);
			next = search->first_slot;
		}
		report_gap(search, name, next, slot - 1);
		next = slot + 1;
		MemoryContextReset(scratch);
	}
	report_gap(search, series->data, next, search->last_slot);

	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	ExecDropSingleTupleTableSlot(row);
}

/* Visits the gaps of each series in turn, in order. */
void
catalog_visit_gaps(CatalogTable *table, const CatalogGapRequest *request,
				   CatalogGapVisitor visit, void *arg)
{
	GapSearch search = {.table = table, .request = request, .visit = visit, .arg = arg};

	resolve_keys(&search);
	if (!learn_axis(&search))
		return;
	sort_points(&search);
	if (lay_out_slots(&search))
		walk_points(&search);
	tuplesort_end(search.points);
	ExecDropSingleTupleTableSlot(search.input);
}
