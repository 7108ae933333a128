/*
 * summary.c
 *		A table's totals, and its outermost partitions.
 *
 * No totals are stored, since the writers of different partitions would then
 * meet on them.  They take one pass over the table's partitions.
 */
#include "postgres.h"

#include "model/partition_scan.h"
#include "model/summary.h"

/* What is kept of a partition after the scan has moved on. */
typedef struct Bookmark
{
	StringInfoData key; /* empty if there is none yet */
	TimestampTz created_at;
} Bookmark;

typedef struct Tally
{
	CatalogSummary summary;
	Bookmark first;
	Bookmark last;
	Bookmark newest;

	/* Of the partitions that have both counts, which alone give a true average. */
	int64 sized_files;
	int64 sized_bytes;
} Tally;

/* Returns whether any of the counts is known. */
static bool
add_counts(Tally *tally, const int64 *counts)
{
	bool known = false;

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
	{
		catalog_add_count(&tally->summary.counts[i], counts[i]);
		known |= counts[i] != CATALOG_UNKNOWN_COUNT;
	}
	if (counts[CATALOG_FILE_COUNT] != CATALOG_UNKNOWN_COUNT &&
		counts[CATALOG_TOTAL_BYTES] != CATALOG_UNKNOWN_COUNT)
	{
		catalog_add_count(&tally->sized_files, counts[CATALOG_FILE_COUNT]);
		catalog_add_count(&tally->sized_bytes, counts[CATALOG_TOTAL_BYTES]);
	}
	return known;
}

static void
set_bookmark(Bookmark *bookmark, const CatalogPartition *partition)
{
	resetStringInfo(&bookmark->key);
	appendBinaryStringInfo(&bookmark->key, partition->key.data, partition->key.length);
	bookmark->created_at = partition->created_at;
}

static CatalogPartition *
bookmarked(const Bookmark *bookmark)
{
	CatalogPartition *partition;

	if (bookmark->key.len == 0)
		return NULL;
	partition = palloc0(sizeof(CatalogPartition));
	partition->key = (CatalogKey){bookmark->key.data, bookmark->key.len};
	partition->created_at = bookmark->created_at;
	return partition;
}

static bool
has_null_value(const CatalogKeySchema *schema, CatalogKey key)
{
	int offset = 0;

	for (int i = 0; i < schema->count && offset < key.length; i++)
	{
		if ((uint8) key.data[offset] == CATALOG_FIELD_NULL)
			return true;
		offset += catalog_field_length(schema->codecs[i]->layout, key.data + offset,
									   key.length - offset);
	}
	return false;
}

static bool
add_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Tally *tally = arg;

	/* NULL sorts last, but nobody means the default partition by "the last". */
	bool complete = !has_null_value(catalog_table_key_schema(table), partition->key);

	tally->summary.partitions++;
	if (add_counts(tally, partition->counters))
		tally->summary.partitions_with_statistics++;

	if (complete && tally->first.key.len == 0)
		set_bookmark(&tally->first, partition);
	if (complete)
		set_bookmark(&tally->last, partition);
	if (partition->created_at > tally->newest.created_at ||
		(partition->created_at == tally->newest.created_at && complete))
		set_bookmark(&tally->newest, partition);
	return true;
}

CatalogSummary
catalog_summarize(CatalogTable *table)
{
	Tally tally = {.newest.created_at = DT_NOBEGIN};
	CatalogSummary *summary = &tally.summary;

	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
		summary->counts[i] = CATALOG_UNKNOWN_COUNT;

	if (table->keys == NIL)
		summary->partitions = summary->partitions_with_statistics =
			CATALOG_UNKNOWN_COUNT;
	else
	{
		initStringInfo(&tally.first.key);
		initStringInfo(&tally.last.key);
		initStringInfo(&tally.newest.key);
		catalog_scan_visit(catalog_scan_begin(table, NULL, NULL), add_partition,
						   &tally);
		summary->first = bookmarked(&tally.first);
		summary->last = bookmarked(&tally.last);
		summary->newest = bookmarked(&tally.newest);
	}

	/* Spark analyzes a partitioned table as a whole unless told otherwise. */
	if (summary->partitions_with_statistics <= 0)
	{
		int64 counts[CATALOG_BASIC_COUNTS];

		catalog_table_counts(table, counts);
		(void) add_counts(&tally, counts);
	}

	summary->average_file_bytes = tally.sized_files > 0
									  ? tally.sized_bytes / tally.sized_files
									  : CATALOG_UNKNOWN_COUNT;
	return *summary;
}
