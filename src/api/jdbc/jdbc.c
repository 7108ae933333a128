/*
 * jdbc.c
 *		What the triggers on the two views of Iceberg's JDBC catalog share.
 *
 * Clients take these views for plain tables, so the triggers must answer as
 * tables would: a row count of zero for a row that is no longer there, and a
 * unique violation for a duplicate.  An INSTEAD OF trigger gets no re-check after
 * a lock wait, so each one compares the old row for itself, under the lock.
 */
#include "postgres.h"

#include "access/htup_details.h"
#include "commands/trigger.h"
#include "utils/rel.h"

#include "api/jdbc/jdbc.h"
#include "base/error.h"

static CatalogJdbcRow *
read_row(HeapTuple tuple, TupleDesc desc)
{
	CatalogJdbcRow *row = palloc0(sizeof(CatalogJdbcRow));

	row->desc = desc;
	for (int i = 0; i < Min(desc->natts, CATALOG_JDBC_MAX_COLUMNS); i++)
	{
		bool isnull;
		Datum value = heap_getattr(tuple, i + 1, desc, &isnull);

		if (TupleDescAttr(desc, i)->atttypid != TEXTOID)
			elog(ERROR, "trigger fired on the wrong view");
		row->values[i] = isnull ? NULL : TextDatumGetCString(value);
	}
	return row;
}

/* Java before Iceberg 1.11 knows a duplicate only by these two words. */
void
catalog_jdbc_report_duplicate(const char *reason)
{
	ereport(ERROR, (errcode(ERRCODE_UNIQUE_VIOLATION),
					errmsg("constraint failed: %s", reason)));
}

static bool
write_row(CatalogJdbcWriter write, const CatalogJdbcRow *old_row,
		  const CatalogJdbcRow *new_row)
{
	MemoryContext context = CurrentMemoryContext;
	volatile bool written = false;

	PG_TRY();
	{
		written = write(old_row, new_row);
	}
	PG_CATCH();
	{
		catalog_jdbc_report_duplicate(
			catalog_catch_error(context, ERRCODE_DUPLICATE_TABLE)->message);
	}
	PG_END_TRY();
	return written;
}

Datum
catalog_jdbc_trigger(FunctionCallInfo fcinfo, CatalogJdbcWriter write)
{
	TriggerData *trigger = (TriggerData *) fcinfo->context;
	TupleDesc desc;
	CatalogJdbcRow *row;
	HeapTuple result;
	bool written;

	if (!CALLED_AS_TRIGGER(fcinfo) || !TRIGGER_FIRED_INSTEAD(trigger->tg_event))
		elog(ERROR, "not fired as an INSTEAD OF trigger");
	desc = RelationGetDescr(trigger->tg_relation);
	result = trigger->tg_trigtuple;
	row = read_row(result, desc);

	if (TRIGGER_FIRED_BY_INSERT(trigger->tg_event))
		written = write_row(write, NULL, row);
	else if (TRIGGER_FIRED_BY_DELETE(trigger->tg_event))
		written = write_row(write, row, NULL);
	else
	{
		result = trigger->tg_newtuple;
		written = write_row(write, row, read_row(result, desc));
	}
	return PointerGetDatum(written ? result : NULL);
}

char *
catalog_jdbc_required(const CatalogJdbcRow *row, int column)
{
	if (row->values[column] == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("column \"%s\" cannot be null",
							   NameStr(TupleDescAttr(row->desc, column)->attname))));
	return row->values[column];
}

CatalogName
catalog_jdbc_database_name(const CatalogJdbcRow *row)
{
	CatalogName name = {catalog_jdbc_required(row, 0), catalog_jdbc_required(row, 1),
						NULL};

	catalog_name_check_part(name.catalog);
	catalog_name_check_part(name.database);
	return name;
}

/*
 * Opens the database of a new row, which implies it.  Clients compare names
 * exactly, and would never find a row that we filed under another spelling.
 */
CatalogNamespace *
catalog_jdbc_open_database(const CatalogJdbcRow *row, CatalogAction action)
{
	CatalogName name = catalog_jdbc_database_name(row);
	CatalogNamespace *database = catalog_namespace_imply(name, action);

	if (strcmp(database->object.full_name, catalog_name_to_string(name)) != 0)
		catalog_jdbc_report_duplicate(
			psprintf("namespace \"%s\" differs only in case from \"%s\"",
					 catalog_name_to_string(name), database->object.full_name));
	return database;
}
