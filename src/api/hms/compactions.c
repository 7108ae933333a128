/*
 * compactions.c
 *		The methods that ask for compactions and show them, on the queue of jobs.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "api/hms/txns.h"
#include "model/access.h"
#include "model/job.h"

#define HIVE_MINOR 1
#define HIVE_MAJOR 2

typedef struct Arguments
{
	CatalogName name;
	char *partition_name;
	int32 type;
	ThriftMap properties;
	int64 id;
	int64 limit;
} Arguments;

typedef struct Acceptance
{
	int64 id;
	char *state;
	bool accepted;
} Acceptance;

typedef struct Compaction
{
	char *database;
	char *table;
	char *partition_name;
	int32 type;
	char *state;
	char *worker;
	char *run_as;
	char *error;
	int64 id;
	ThriftOptional requested_at;
	ThriftOptional started_at;
	ThriftOptional finished_at;
} Compaction;

static void
compact(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogJob job = {.task = args->type == HIVE_MAJOR ? CATALOG_MAJOR_COMPACTION
													   : CATALOG_MINOR_COMPACTION,
					  .partition_name = args->partition_name,
					  .properties = catalog_hms_properties(args->properties)};
	bool accepted;

	if (args->type != HIVE_MINOR && args->type != HIVE_MAJOR)
		catalog_hms_throw(call, HMS_META, "a compaction must be minor or major");
	accepted =
		catalog_job_request(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT), &job);
	catalog_hms_reply(
		call, &(Acceptance){job.lease.job_id,
							job.lease.attempt > 0 ? "working" : "initiated", accepted});
}

/* clang-format off */
#define SELECT_COMPACTIONS \
	"SELECT lower(database_name), lower(table_name), partition_name::text, task = $2," \
	"  CASE state WHEN 'waiting' THEN 'initiated' WHEN 'running' THEN 'working'" \
	"   WHEN 'cancelled' THEN 'aborted' ELSE state END, worker, requested_by, error, job_id," \
	HMS_MILLISECONDS("requested_at") "," HMS_MILLISECONDS("claimed_at") "," \
	HMS_MILLISECONDS("finished_at") \
	" FROM catalog.maintenance_queue" \
	" WHERE task IN ($1, $2) AND lower(catalog_name) = lower($3 COLLATE \"C\")" \
	"  AND (coalesce($4, '') = '' OR lower(database_name) = lower($4 COLLATE \"C\"))" \
	"  AND (coalesce($5, '') = '' OR lower(table_name) = lower($5 COLLATE \"C\"))" \
	"  AND (coalesce($6, '') = '' OR partition_name::text = $6)" \
	"  AND ($7 = 0 OR $7 = CASE task WHEN $1 THEN 1 ELSE 2 END) AND ($8 <= 0 OR job_id = $8)" \
	" ORDER BY job_id LIMIT CASE WHEN $9 > 0 THEN $9 END"
/* clang-format on */

/* These methods know of no catalog but the default one. */
static void
show_compact(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName name = catalog_hms_split_name(args->name);
	ListCell *cell;

	foreach(cell,
			catalog_query_as(
				catalog_acting_role(), CATALOG_SEE_STATEMENT, SELECT_COMPACTIONS,
				catalog_arg_text(CATALOG_MINOR_COMPACTION),
				catalog_arg_text(CATALOG_MAJOR_COMPACTION),
				catalog_arg_text(name.catalog), catalog_arg_text(name.database),
				catalog_arg_text(name.object), catalog_arg_text(args->partition_name),
				catalog_arg_int4(args->type), catalog_arg_int8(args->id),
				catalog_arg_int8(args->limit)))
	{
		CatalogRow *row = lfirst(cell);
		Compaction item;

		item.database = catalog_next_text(row);
		item.table = catalog_next_text(row);
		item.partition_name = catalog_next_text(row);
		item.type = catalog_next_bool(row) ? HIVE_MAJOR : HIVE_MINOR;
		item.state = catalog_next_text(row);
		item.worker = catalog_next_text(row);
		item.run_as = catalog_next_text(row);
		item.error = catalog_next_text(row);
		item.id = catalog_next_int8(row);
		item.requested_at = catalog_hms_unless_zero(catalog_next_int8(row));
		item.started_at = catalog_hms_unless_zero(catalog_next_int8(row));
		item.finished_at = catalog_hms_unless_zero(catalog_next_int8(row));
		catalog_hms_reply_item(call, &item);
	}
}

/* clang-format off */
static const ThriftType acceptance_type = THRIFT_STRUCT_TYPE(
	Acceptance,
	THRIFT_REQUIRED(Acceptance, 1, id, &catalog_thrift_i64),
	THRIFT_REQUIRED(Acceptance, 2, state, &catalog_thrift_text),
	THRIFT_REQUIRED(Acceptance, 3, accepted, &catalog_thrift_bool));

static const ThriftType compaction_type = THRIFT_STRUCT_TYPE(
	Compaction,
	THRIFT_REQUIRED(Compaction, 1, database, &catalog_thrift_text),
	THRIFT_REQUIRED(Compaction, 2, table, &catalog_thrift_text),
	THRIFT_OPTIONAL(Compaction, 3, partition_name, &catalog_thrift_text),
	THRIFT_REQUIRED(Compaction, 4, type, &catalog_thrift_i32),
	THRIFT_REQUIRED(Compaction, 5, state, &catalog_thrift_text),
	THRIFT_OPTIONAL(Compaction, 6, worker, &catalog_thrift_text),
	THRIFT_OPTIONAL(Compaction, 7, started_at, &catalog_thrift_optional_i64),
	THRIFT_OPTIONAL(Compaction, 8, run_as, &catalog_thrift_text),
	THRIFT_OPTIONAL(Compaction, 11, finished_at, &catalog_thrift_optional_i64),
	THRIFT_OPTIONAL(Compaction, 13, id, &catalog_thrift_i64),
	THRIFT_OPTIONAL(Compaction, 14, error, &catalog_thrift_text),
	THRIFT_OPTIONAL(Compaction, 15, requested_at, &catalog_thrift_optional_i64));

#define REQUEST HMS_REQUEST( \
	NEEDS_OBJECT_NAME(1), \
	TEXT(3, partition_name), \
	NEEDS(4, type, i32), \
	TAKES(6, properties, text_map))

#define SELECTION HMS_REQUEST( \
	TAKES(1, id, i64), \
	OBJECT_NAME(3), \
	TEXT(5, partition_name), \
	TAKES(6, type, i32), \
	TAKES(8, limit, i64))

static const HmsMethod methods[] = {
	{"compact", compact, REQUEST},
	{"compact2", compact, REQUEST, &acceptance_type},
	{"show_compact", show_compact, SELECTION, THRIFT_LIST_OF(&compaction_type), .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_compaction_methods = {sizeof(Arguments), methods};
