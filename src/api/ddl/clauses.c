/*
 * clauses.c
 *		The clauses that statements about several kinds of object share.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "model/grant.h"
#include "types/properties.h"

/* IS 'text' | IS NULL, to the end of the statement.  The model clears with ''. */
char *
catalog_ddl_new_comment(CatalogDdl *ddl)
{
	char *comment;

	catalog_ddl_expect(ddl, "is");
	comment = catalog_ddl_accept(ddl, "null") ? "" : catalog_ddl_string(ddl);
	catalog_ddl_end(ddl);
	return comment;
}

/* SET OWNER USER name | [SET] OWNER TO name.  Returns false if neither is next. */
bool
catalog_ddl_set_owner(CatalogDdl *ddl, CatalogKind kind, CatalogName name)
{
	char *role;

	if (!catalog_ddl_accept(ddl, "set owner user|role|group|to") &&
		!catalog_ddl_accept(ddl, "owner to"))
		return false;
	role = catalog_ddl_identifier(ddl, "a role");
	catalog_ddl_end(ddl);
	(void) catalog_set_owner(kind, name, role);
	return true;
}

/* As in Hive and Spark, a bare new name stays in the table's own database. */
void
catalog_ddl_rename(CatalogDdl *ddl, CatalogName name)
{
	CatalogDdl ahead = *ddl;
	CatalogName new_name = name;

	new_name.object = catalog_ddl_identifier(&ahead, "a name");
	if (catalog_ddl_peek(&ahead, ".") || strchr(new_name.object, '.') != NULL)
		new_name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	else
		*ddl = ahead;
	catalog_ddl_end(ddl);
	catalog_rename_table(name, new_name);
}

/*
 * Hive keeps a table's comment and its being external among its properties, and
 * scripts set them there.  Picks those out, and drops the carried ones.
 */
CatalogTableOptions
catalog_ddl_table_properties(Jsonb *properties)
{
	static const char *const carried[] = {
		CATALOG_CARRIED_MANAGED,	 CATALOG_CARRIED_STORAGE,
		CATALOG_CARRIED_CONSTRAINTS, CATALOG_CARRIED_COLUMNS,
		CATALOG_CARRIED_DIALECT,	 CATALOG_CARRIED_QUERIES,
		CATALOG_CARRIED_MATERIALIZED};
	const size_t prefix = strlen(CATALOG_CARRIED_PROPERTY);
	List *members = properties ? catalog_json_members(&properties->root) : NIL;
	CatalogJson *json = catalog_json_start();
	CatalogTableOptions options = {0};
	ListCell *cell;

	foreach(cell, members)
	{
		char *key = ((CatalogJsonMember *) lfirst(cell))->key;
		char *value = catalog_json_get_text(properties, key);
		bool is_carried = false;

		for (size_t i = 0; i < lengthof(carried); i++)
			is_carried |= strcmp(key, carried[i]) == 0;

		if (strcmp(key, "comment") == 0)
			options.comment = value ? value : "";
		else if (strcmp(key, CATALOG_EXTERNAL_PROPERTY) == 0)
		{
			options.has_external = true;
			options.external = catalog_is_true(value);
		}
		else if (strncmp(key, CATALOG_CARRIED_PROPERTY, prefix) == 0)
			catalog_json_put_text(json, key + prefix, value);
		else if (!is_carried)
			catalog_json_put_text(json, key, value);
	}
	options.properties = catalog_json_finish(json);
	return options;
}
