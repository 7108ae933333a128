/*
 * databases.c
 *		Statements about databases.
 */
#include "postgres.h"

#include "api/ddl/statements.h"

void
catalog_ddl_create_database(CatalogDdl *ddl, CatalogDdlCreate create)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_DATABASE);
	CatalogNamespaceOptions options = {0};

	while (!catalog_ddl_at_end(ddl))
	{
		if (!options.comment && catalog_ddl_accept(ddl, "comment"))
			options.comment = catalog_ddl_string(ddl);
		else if (!options.location && catalog_ddl_accept(ddl, "location"))
			options.location = catalog_ddl_location(ddl);
		else if (!options.properties &&
				 catalog_ddl_accept(ddl, "with " CATALOG_DDL_PROPERTIES))
			options.properties = catalog_ddl_properties(ddl);
		else if (catalog_ddl_peek(ddl, "managedlocation"))
			catalog_ddl_refuse("MANAGEDLOCATION", "A database has one location.");
		else
			catalog_ddl_end(ddl);
	}
	(void) catalog_create_namespace(name, options, create.if_not_exists);
}

static void
alter(CatalogName name, CatalogNamespaceOptions changes)
{
	catalog_alter_namespace(catalog_namespace_open(name, CATALOG_ALTER_DATABASE),
							changes, CATALOG_ALTER_DATABASE);
}

void
catalog_ddl_alter_database(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_DATABASE);
	CatalogNamespaceOptions changes = {0};

	if (catalog_ddl_set_owner(ddl, CATALOG_KIND_DATABASE, name))
		return;
	if (catalog_ddl_accept(ddl, "rename to"))
	{
		CatalogName new_name = {name.catalog, catalog_ddl_identifier(ddl, "a name"),
								NULL};

		catalog_ddl_end(ddl);
		catalog_rename_database(name, new_name);
		return;
	}

	if (catalog_ddl_accept(ddl, "set " CATALOG_DDL_PROPERTIES))
		changes.properties = catalog_ddl_properties(ddl);
	else if (catalog_ddl_accept(ddl, "unset " CATALOG_DDL_PROPERTIES))
		changes.properties = catalog_ddl_unset_properties(ddl);
	else if (catalog_ddl_accept(ddl, "set location"))
		changes.location = catalog_ddl_location(ddl);
	else
		catalog_ddl_expected(ddl, "a change to the database");
	catalog_ddl_end(ddl);
	alter(name, changes);
}

void
catalog_ddl_drop_database(CatalogDdl *ddl)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_DATABASE);
	bool cascade =
		!catalog_ddl_accept(ddl, "restrict") && catalog_ddl_accept(ddl, "cascade");

	catalog_ddl_end(ddl);
	(void) catalog_drop_namespace(name, if_exists, cascade);
}

void
catalog_ddl_comment_on_database(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_DATABASE);

	alter(name, (CatalogNamespaceOptions){.comment = catalog_ddl_new_comment(ddl)});
}

void
catalog_ddl_use(CatalogDdl *ddl)
{
	CatalogDdl ahead;
	CatalogName name;

	(void) catalog_ddl_accept_before_name(ddl, CATALOG_DDL_DATABASE "|catalog");

	/* A single part may be a database or a catalog, which the model decides. */
	ahead = *ddl;
	(void) catalog_ddl_identifier(&ahead, "a name");
	name = catalog_ddl_name(ddl, catalog_ddl_peek(&ahead, ".") ? CATALOG_DEPTH_DATABASE
															   : CATALOG_DEPTH_CATALOG);
	catalog_ddl_end(ddl);
	catalog_use(catalog_name_to_string(name));
}
