/*
 * namespace_property.c
 *		A database's properties as Iceberg's clients see them.
 *
 * They know no other place for its location and its comment, so those two keys stand
 * for the attributes, and hide any stored property of the same name.
 */
#include "postgres.h"

#include "base/json.h"
#include "model/namespace_property.h"

/* NULL if it has no such property. */
const char *
catalog_namespace_property(const CatalogNamespace *database, const char *key)
{
	if (strcmp(key, "location") == 0)
		return database->options.location;
	if (strcmp(key, "comment") == 0)
		return database->options.comment;
	return catalog_json_get_text(database->options.properties, key);
}

/*
 * If the key stands for an attribute, notes the change to that and returns true.
 * A null pointer for the value removes it.
 */
bool
catalog_namespace_take_property(CatalogNamespaceOptions *changes, const char *key,
								char *value)
{
	if (strcmp(key, "location") == 0)
		changes->location = value ? value : "";
	else if (strcmp(key, "comment") == 0)
		changes->comment = value ? value : "";
	else
		return false;
	return true;
}
