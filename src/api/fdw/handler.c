/*
 * handler.c
 *		The wrapper's entry points, and its options.
 */
#include "postgres.h"

#include "access/reloptions.h"
#include "catalog/pg_attribute.h"
#include "catalog/pg_foreign_table.h"
#include "commands/defrem.h"

#include "api/fdw/fdw.h"

PG_FUNCTION_INFO_V1(catalog_fdw_handler);
PG_FUNCTION_INFO_V1(catalog_fdw_validator);

static const struct
{
	const char *name;
	Oid context;
} known_options[] = {
	{CATALOG_OPTION_TABLE, ForeignTableRelationId},
	{CATALOG_OPTION_KEY, AttributeRelationId},
	{CATALOG_OPTION_ATTRIBUTE, AttributeRelationId},
};

Datum
catalog_fdw_handler(PG_FUNCTION_ARGS)
{
	FdwRoutine *routine = makeNode(FdwRoutine);

	catalog_fdw_add_planning(routine);
	catalog_fdw_add_scanning(routine);
	catalog_fdw_add_modifying(routine);
	routine->ImportForeignSchema = catalog_fdw_import;
	PG_RETURN_POINTER(routine);
}

/* NULL if the option is not set. */
char *
catalog_fdw_option(List *options, const char *name)
{
	ListCell *cell;

	foreach(cell, options)
	{
		if (strcmp(lfirst_node(DefElem, cell)->defname, name) == 0)
			return defGetString(lfirst(cell));
	}
	return NULL;
}

/*
 * The name must be complete.  Otherwise whoever queries a view could point it, and
 * its owner's privileges, at another table by setting catalog.default_database.
 */
CatalogName
catalog_fdw_table_name(List *options)
{
	char *name = catalog_fdw_option(options, CATALOG_OPTION_TABLE);

	if (name == NULL || catalog_name_count_parts(name) != CATALOG_DEPTH_OBJECT)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("option \"%s\" must give the full name of a lake table",
							   CATALOG_OPTION_TABLE),
						errhint("A full name is catalog.database.table.")));
	return catalog_name_parse(name, CATALOG_DEPTH_OBJECT);
}

static void
check_known(const char *name, Oid context)
{
	for (size_t i = 0; i < lengthof(known_options); i++)
	{
		if (known_options[i].context == context &&
			strcmp(known_options[i].name, name) == 0)
			return;
	}
	ereport(
		ERROR,
		(errcode(ERRCODE_FDW_INVALID_OPTION_NAME),
		 errmsg("invalid option \"%s\"", name),
		 errhint("A foreign table takes \"%s\", and a column \"%s\" or \"%s\".",
				 CATALOG_OPTION_TABLE, CATALOG_OPTION_KEY, CATALOG_OPTION_ATTRIBUTE)));
}

/* This looks nothing up, since a restore creates foreign tables before any rows. */
Datum
catalog_fdw_validator(PG_FUNCTION_ARGS)
{
	List *options = untransformRelOptions(PG_GETARG_DATUM(0));
	Oid context = PG_GETARG_OID(1);
	char *attribute = catalog_fdw_option(options, CATALOG_OPTION_ATTRIBUTE);
	ListCell *cell;

	foreach(cell, options)
		check_known(lfirst_node(DefElem, cell)->defname, context);
	if (context == ForeignTableRelationId)
		(void) catalog_fdw_table_name(options);
	if (attribute != NULL && catalog_fdw_option(options, CATALOG_OPTION_KEY) != NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a column cannot have both options \"%s\" and \"%s\"",
							   CATALOG_OPTION_KEY, CATALOG_OPTION_ATTRIBUTE)));
	if (attribute != NULL && catalog_fdw_find_attribute(attribute) < 0)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("partitions have no attribute \"%s\"", attribute),
				 errhint("The attributes are _partition, _location, _properties, "
						 "_created_at, _row_count and _total_bytes.")));
	PG_RETURN_VOID();
}
