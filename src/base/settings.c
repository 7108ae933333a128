/*
 * settings.c
 *		The catalog.* configuration parameters.
 *
 * Retention periods are strings, so that they can be written as intervals.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/datetime.h"
#include "utils/fmgrprotos.h"
#include "utils/guc.h"
#include "utils/varlena.h"

#include "base/limits.h"
#include "base/settings.h"

/* Keeps now() plus or minus a period within the range of a timestamp. */
#define MAX_RETENTION_YEARS 1000

/* As in Hive's own client. */
#define DEFAULT_IMPORT_TIMEOUT_MS 600000

#define DEFAULT_MAINTENANCE_SECONDS 300

#define TEMPORARY_VIEWS "catalog.temporary_views"

char *catalog_default_catalog;
char *catalog_default_database;
char *catalog_warehouse;
char *catalog_undrop_retention;
char *catalog_history_retention;
char *catalog_event_retention;
char *catalog_txn_timeout;
char *catalog_txn_retention;
char *catalog_rest_separator;
char *catalog_temporary_views_json;
char *catalog_maintenance_databases;
int catalog_maintenance_interval;
int catalog_import_timeout;

/* Not interval_in(), because a check hook must not raise an error. */
static bool
parse_retention(const char *str, Interval *period)
{
	char work[256];
	char *fields[MAXDATEFIELDS];
	int types[MAXDATEFIELDS];
	int count;
	int kind;
	struct pg_itm_in parts = {0};
	double years;

	if (ParseDateTime(str, work, sizeof(work), fields, types, MAXDATEFIELDS, &count) !=
			0 ||
		DecodeInterval(fields, types, count, INTERVAL_FULL_RANGE, &kind, &parts) != 0 ||
		kind != DTK_DELTA || itmin2interval(&parts, period) != 0)
		return false;

	years = (double) period->month / MONTHS_PER_YEAR +
			(period->day + (double) period->time / USECS_PER_DAY) / DAYS_PER_YEAR;
	return period->month >= 0 && period->day >= 0 && period->time >= 0 &&
		   years <= MAX_RETENTION_YEARS;
}

static bool
check_retention(char **value, void **extra, GucSource source)
{
	Interval period;

	if (parse_retention(*value, &period))
		return true;
	GUC_check_errdetail("The value must be an interval between zero and %d years.",
						MAX_RETENTION_YEARS);
	return false;
}

static bool
check_name(char **value, void **extra, GucSource source)
{
	if (**value != '\0' && strlen(*value) <= CATALOG_MAX_NAME_BYTES)
		return true;
	GUC_check_errdetail("A name must have between 1 and %d bytes.",
						CATALOG_MAX_NAME_BYTES);
	return false;
}

/* The full check of a location comes when one is made from this. */
static bool
check_warehouse(char **value, void **extra, GucSource source)
{
	if (**value == '\0' || **value == '/' || strstr(*value, ":/") != NULL)
		return true;
	GUC_check_errdetail("The value must be an absolute path or a URI.");
	return false;
}

static bool
check_list(char **value, void **extra, GucSource source)
{
	List *names;

	if (SplitGUCList(pstrdup(*value), ',', &names))
		return true;
	GUC_check_errdetail("The value must be a list of names with commas between.");
	return false;
}

static bool
check_separator(char **value, void **extra, GucSource source)
{
	if (strlen(*value) <= 1 && strspn(*value, ".,:|~") == strlen(*value))
		return true;
	GUC_check_errdetail("The value must be empty, or one of the characters \".,:|~\".");
	return false;
}

static const struct
{
	const char *name;
	const char *description;
	char **variable;
	const char *initial;
	GucContext context;
	GucStringCheckHook check;
} settings[] = {
	{"catalog.default_catalog", "Catalog of the names that give none.",
	 &catalog_default_catalog, CATALOG_STOCK_CATALOG, PGC_USERSET, check_name},
	{"catalog.default_database", "Database of the names that give none.",
	 &catalog_default_database, CATALOG_STOCK_DATABASE, PGC_USERSET, check_name},
	{"catalog.warehouse", "Location of new databases whose catalog has none.",
	 &catalog_warehouse, "", PGC_SUSET, check_warehouse},
	{"catalog.undrop_retention", "How long a drop can be undone.",
	 &catalog_undrop_retention, "7 days", PGC_SUSET, check_retention},
	{"catalog.history_retention", "How long superseded table versions are kept.",
	 &catalog_history_retention, "30 days", PGC_SUSET, check_retention},
	{"catalog.event_retention", "How long events are kept.", &catalog_event_retention,
	 "7 days", PGC_SUSET, check_retention},
	{"catalog.txn_timeout",
	 "How long a Hive transaction or lock lasts without a heartbeat.",
	 &catalog_txn_timeout, "5 minutes", PGC_SUSET, check_retention},
	{"catalog.txn_retention", "How long finished Hive transactions are kept.",
	 &catalog_txn_retention, "1 hour", PGC_SUSET, check_retention},
	{"catalog.rest_namespace_separator",
	 "What REST clients put between the levels of a namespace.",
	 &catalog_rest_separator, "", PGC_SUSET, check_separator},
	{"catalog.maintenance_databases", "Databases that the background worker maintains.",
	 &catalog_maintenance_databases, "", PGC_SIGHUP, check_list},
};

void
catalog_define_settings(void)
{
	for (size_t i = 0; i < lengthof(settings); i++)
		DefineCustomStringVariable(
			settings[i].name, settings[i].description, NULL, settings[i].variable,
			settings[i].initial, settings[i].context, 0, settings[i].check, NULL, NULL);
	DefineCustomStringVariable(TEMPORARY_VIEWS, "Holds the session's temporary views.",
							   NULL, &catalog_temporary_views_json, "{}", PGC_SUSET,
							   GUC_NO_SHOW_ALL | GUC_NOT_IN_SAMPLE |
								   GUC_DISALLOW_IN_FILE | GUC_SUPERUSER_ONLY,
							   NULL, NULL, NULL);
	DefineCustomIntVariable("catalog.import_timeout",
							"How long import_metastore() waits for one reply.", NULL,
							&catalog_import_timeout, DEFAULT_IMPORT_TIMEOUT_MS, 1,
							PG_INT32_MAX, PGC_USERSET, GUC_UNIT_MS, NULL, NULL, NULL);
	DefineCustomIntVariable(
		"catalog.maintenance_interval", "Time between rounds of the background worker.",
		NULL, &catalog_maintenance_interval, DEFAULT_MAINTENANCE_SECONDS, 1,
		PG_INT32_MAX / 1000, PGC_SIGHUP, GUC_UNIT_S, NULL, NULL, NULL);
	MarkGUCPrefixReserved("catalog");
}

/* As SET would. */
void
catalog_set_defaults(const char *catalog, const char *database)
{
	SetConfigOption("catalog.default_catalog", catalog, PGC_USERSET, PGC_S_SESSION);
	SetConfigOption("catalog.default_database", database, PGC_USERSET, PGC_S_SESSION);
}

void
catalog_set_temporary_views(const char *json)
{
	SetConfigOption(TEMPORARY_VIEWS, json, PGC_SUSET, PGC_S_SESSION);
}

static TimestampTz
shift_now(PGFunction operation, const char *retention)
{
	Interval period;

	if (!parse_retention(retention, &period))
		elog(ERROR, "invalid retention period \"%s\"", retention);
	return DatumGetTimestampTz(DirectFunctionCall2(
		operation, TimestampTzGetDatum(GetCurrentTransactionStartTimestamp()),
		IntervalPGetDatum(&period)));
}

/* When something that is kept from now on expires. */
TimestampTz
catalog_retention_end(const char *retention)
{
	return shift_now(timestamptz_pl_interval, retention);
}

/* The time before which things have expired. */
TimestampTz
catalog_retention_start(const char *retention)
{
	return shift_now(timestamptz_mi_interval, retention);
}
