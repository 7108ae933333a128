/*
 * names.c
 *		Names as calls give them, and as engines expect them back.
 */
#include "postgres.h"

#include "api/hms/hms.h"
#include "base/settings.h"
#include "base/text.h"

/*
 * Settles the catalog.  Where a call has no field for one, Hive 3 puts it before
 * the database: "@cat#db", with nothing after it for null and "!" for "".
 */
CatalogName
catalog_hms_split_name(CatalogName given)
{
	char *end =
		given.database && given.database[0] == '@' ? strchr(given.database, '#') : NULL;

	if (end != NULL)
	{
		given.catalog = pnstrdup(given.database + 1, end - given.database - 1);
		given.database = end[1] == '\0' ? NULL : strcmp(end, "#!") == 0 ? "" : end + 1;
	}
	if (given.catalog == NULL || given.catalog[0] == '\0')
		given.catalog = pstrdup(catalog_default_catalog);
	return given;
}

/* The name that a call gives, which must have this many parts. */
CatalogName
catalog_hms_name(CatalogName given, CatalogDepth depth)
{
	CatalogName name = catalog_hms_split_name(given);

	if (depth < CATALOG_DEPTH_OBJECT)
		name.object = NULL;
	if (depth < CATALOG_DEPTH_DATABASE)
		name.database = NULL;
	if ((depth >= CATALOG_DEPTH_DATABASE && name.database == NULL) ||
		(depth >= CATALOG_DEPTH_OBJECT && name.object == NULL))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the name of the %s is missing",
							   name.database ? "object" : "database")));
	return name;
}

/* Hive keeps every name in lower case. */
CatalogName
catalog_hms_folded(CatalogName name)
{
	return (CatalogName){catalog_fold(name.catalog),
						 name.database ? catalog_fold(name.database) : NULL,
						 name.object ? catalog_fold(name.object) : NULL};
}

CatalogTable *
catalog_hms_get_table(CatalogName given)
{
	return catalog_table_get(catalog_hms_name(given, CATALOG_DEPTH_OBJECT));
}

CatalogTable *
catalog_hms_open_table(CatalogName given, CatalogAction action)
{
	return catalog_table_open(catalog_hms_name(given, CATALOG_DEPTH_OBJECT), action,
							  false);
}

/* No value is NULL: the default partition's is its marker.  No name has no parts. */
CatalogPartitionName
catalog_hms_split_partition_name(const char *name)
{
	CatalogPartitionName parts = {0};

	if (name != NULL && *name != '\0')
		catalog_partition_name_parse(name, &parts);
	for (int i = 0; i < parts.count; i++)
	{
		if (parts.values[i] == NULL)
			parts.values[i] = CATALOG_DEFAULT_PARTITION;
	}
	return parts;
}
