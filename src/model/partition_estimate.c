/*
 * partition_estimate.c
 *		How many partitions a table has, for a planner that cannot wait to count.
 */
#include "postgres.h"

#include "access/table.h"
#include "catalog/pg_statistic.h"
#include "optimizer/plancat.h"
#include "utils/lsyscache.h"
#include "utils/rel.h"
#include "utils/syscache.h"

#include "model/partition_scan.h"

/*
 * The table's share of all partitions when ANALYZE last looked.  If it was not
 * among the largest then, the share that those left over is all that we know.
 */
static double
share_of_rows(Oid partitions, int64 table_id)
{
	HeapTuple statistics = SearchSysCache3(STATRELATTINH, ObjectIdGetDatum(partitions),
										   Int16GetDatum(1), BoolGetDatum(false));
	AttStatsSlot common;
	double share = 1;

	if (!HeapTupleIsValid(statistics))
		return share;
	if (get_attstatsslot(&common, statistics, STATISTIC_KIND_MCV, InvalidOid,
						 ATTSTATSSLOT_VALUES | ATTSTATSSLOT_NUMBERS))
	{
		for (int i = 0; i < common.nvalues; i++)
		{
			if (DatumGetInt64(common.values[i]) == table_id)
			{
				share = common.numbers[i];
				break;
			}
			share -= common.numbers[i];
		}
		free_attstatsslot(&common);
	}
	ReleaseSysCache(statistics);
	return share;
}

/* Exact for a small table. */
double
catalog_partitions_estimate(CatalogTable *table)
{
	int64 counted;
	Relation heap;
	BlockNumber pages;
	double rows;
	double all_visible;

	if (catalog_partitions_probe(table, NULL, &counted))
		return (double) counted;

	heap = table_open(catalog_private_relid("partitions"), AccessShareLock);
	estimate_rel_size(heap, NULL, &pages, &rows, &all_visible);
	rows *= share_of_rows(RelationGetRelid(heap), table->object.id);
	table_close(heap, NoLock);
	return Max(rows, (double) counted);
}
