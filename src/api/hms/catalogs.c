/*
 * catalogs.c
 *		The methods for catalogs.
 */
#include "postgres.h"

#include "api/hms/convert.h"
#include "api/hms/fields.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"

typedef struct Arguments
{
	CatalogName name;
	HiveCatalog *catalog;
	bool if_exists;
} Arguments;

/* As in Hive, a catalog starts with a database "default" at its own location. */
static void
create_catalog(HmsCall *call, void *arguments)
{
	HiveCatalog *catalog = ((Arguments *) arguments)->catalog;

	catalog_name_check_part(catalog->name);
	(void) catalog_create_namespace((CatalogName){catalog->name},
									catalog_hms_catalog_options(catalog), false);
	(void) catalog_create_namespace(
		(CatalogName){catalog->name, CATALOG_STOCK_DATABASE},
		(CatalogNamespaceOptions){catalog->location}, false);
}

static void
alter_catalog(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	if (!catalog_same_name(args->name.catalog, args->catalog->name))
		catalog_hms_throw(call, HMS_INVALID_OPERATION, "a catalog cannot be renamed");
	catalog_alter_namespace(catalog_namespace_open(args->name, CATALOG_ALTER_CATALOG),
							catalog_hms_catalog_options(args->catalog),
							CATALOG_ALTER_CATALOG);
}

/* The stock catalog is there for engines even before the first write makes it. */
static void
get_catalog(HmsCall *call, void *arguments)
{
	CatalogName name = ((Arguments *) arguments)->name;
	CatalogNamespace *found = (CatalogNamespace *) catalog_get(
		CATALOG_KIND_CATALOG, name, catalog_name_is_stock(name));
	HiveCatalog catalog = {.name = catalog_fold(name.catalog),
						   .location = catalog_warehouse};

	if (found != NULL)
	{
		catalog.description = found->options.comment;
		if (found->options.location != NULL)
			catalog.location = found->options.location;
	}
	catalog_hms_reply(call, &catalog);
}

static void
get_catalogs(HmsCall *call, void *arguments)
{
	List *rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT,
		"SELECT lower(catalog_name) FROM catalog.catalogs UNION SELECT $1 ORDER BY 1",
		catalog_arg_text(CATALOG_STOCK_CATALOG));
	ListCell *cell;

	foreach(cell, rows)
		catalog_hms_reply_item(call, &(char *){catalog_next_text(lfirst(cell))});
}

static void
drop_catalog(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	if (catalog_name_is_stock(args->name))
		catalog_hms_throw(call, HMS_META, "the default catalog cannot be dropped");
	if (catalog_open(CATALOG_KIND_CATALOG, args->name, CATALOG_DROP_CATALOG,
					 args->if_exists) == NULL)
		return;
	(void) catalog_drop_namespace(
		(CatalogName){args->name.catalog, CATALOG_STOCK_DATABASE}, true, false);
	(void) catalog_drop_namespace(args->name, false, false);
}

/* clang-format off */
#define NAME(id) NEEDS(id, name.catalog, text)
#define CATALOG_OBJECT(id) THRIFT_REQUIRED(Arguments, id, catalog, &catalog_hive_catalog)
#define IF_EXISTS(id) FLAG(id, if_exists)

static const HmsMethod methods[] = {
	{"create_catalog", create_catalog, HMS_REQUEST(CATALOG_OBJECT(1)),
	 NULL, {HMS_ALREADY_EXISTS, HMS_INVALID_OBJECT, HMS_META}},
	{"alter_catalog", alter_catalog, HMS_REQUEST(NAME(1), CATALOG_OBJECT(2)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_INVALID_OPERATION, HMS_META}},
	{"get_catalog", get_catalog, HMS_REQUEST(NAME(1)),
	 &catalog_hive_catalog, {HMS_NO_SUCH_OBJECT, HMS_META}, .wrapped_in = 1},
	{"get_catalogs", get_catalogs, NULL, &catalog_thrift_texts, {HMS_META}, .wrapped_in = 1},
	{"drop_catalog", drop_catalog, HMS_REQUEST(NAME(1), IF_EXISTS(2)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_INVALID_OPERATION, HMS_META}},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_catalog_methods = {sizeof(Arguments), methods};
