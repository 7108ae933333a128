/*
 * repair.c
 *		The statements that read storage: MSCK REPAIR, RECOVER PARTITIONS and REFRESH.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "lake/cache.h"
#include "lake/recover.h"
#include "model/view.h"

/* [ADD | DROP | SYNC PARTITIONS], which ends the statement */
static CatalogRecoveryMode
read_mode(CatalogDdl *ddl, CatalogRecoveryMode mode)
{
	if (catalog_ddl_peek(ddl, "add|drop|sync"))
	{
		mode = catalog_recovery_mode(catalog_ddl_identifier(ddl, "a mode"));
		catalog_ddl_expect(ddl, "partitions");
	}
	catalog_ddl_end(ddl);
	return mode;
}

/* As in Spark, a repair gives no rows; but it does say what it has left out. */
static void
repair(CatalogName name, CatalogRecoveryMode mode)
{
	CatalogRecovery recovery = catalog_recover_partitions(name, mode, false);
	CatalogSkipped *first;

	if (recovery.skipped == NIL)
		return;
	first = linitial(recovery.skipped);
	ereport(
		NOTICE,
		(errmsg_plural("skipped %d directory of table \"%s\"",
					   "skipped %d directories of table \"%s\"",
					   list_length(recovery.skipped), list_length(recovery.skipped),
					   recovery.table->object.full_name),
		 first->location ? errdetail("\"%s\": %s.", first->location, first->reason) : 0,
		 errhint("recover_partitions() lists each, with its reason.")));
}

void
catalog_ddl_repair_table(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);

	repair(name, read_mode(ddl, CATALOG_RECOVER_ADD));
}

void
catalog_ddl_recover_partitions(CatalogDdl *ddl, CatalogDdlTarget target)
{
	catalog_ddl_end(ddl);
	repair(target.name, CATALOG_RECOVER_ADD);
}

static void
return_partitions(CatalogDdl *ddl, const char *action, CatalogTable *table,
				  List *partitions)
{
	ListCell *cell;

	foreach(cell, partitions)
		CATALOG_DDL_ROW(ddl, action, catalog_partition_name(table, lfirst(cell)),
						catalog_partition_location(table, lfirst(cell)));
}

/* Hive's MSCK without REPAIR only reports, and does so in both directions. */
void
catalog_ddl_check_table(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	CatalogRecovery recovery =
		catalog_recover_partitions(name, read_mode(ddl, CATALOG_RECOVER_SYNC), true);
	ListCell *cell;

	return_partitions(ddl, "dropped", recovery.table, recovery.dropped);
	return_partitions(ddl, "added", recovery.table, recovery.added);
	foreach(cell, recovery.skipped)
	{
		CatalogSkipped *skipped = lfirst(cell);

		CATALOG_DDL_ROW(ddl, "skipped", skipped->partition_name, skipped->location,
						skipped->reason);
	}
}

/* [TABLE] name | 'path' */
void
catalog_ddl_refresh(CatalogDdl *ddl)
{
	if (catalog_ddl_accept_before_name(ddl, "table") || !catalog_ddl_at_string(ddl))
	{
		CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);

		catalog_ddl_end(ddl);
		if (!catalog_is_temporary_view(name))
			catalog_refresh_table(name);
	}
	else
	{
		char *path = catalog_ddl_location(ddl);

		catalog_ddl_end(ddl);
		(void) catalog_refresh_by_path(path);
	}
}
