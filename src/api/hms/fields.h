/*
 * fields.h
 *		Shorthand for the tables of methods.
 *
 * Each macro says which member of the including file's struct Arguments holds a field
 * of a call.  A type is named as in thrift_binary.h, less the prefix.
 */
#ifndef CATALOG_HMS_FIELDS_H
#define CATALOG_HMS_FIELDS_H

#include "api/hms/hms.h"

/* clang-format off */

#define TAKES(id, member, type) THRIFT_OPTIONAL(Arguments, id, member, &catalog_thrift_##type)
#define NEEDS(id, member, type) THRIFT_REQUIRED(Arguments, id, member, &catalog_thrift_##type)
#define TEXT(id, member) TAKES(id, member, text)
#define FLAG(id, member) TAKES(id, member, bool)

/* For a member "name" that is a CatalogName.  Its parts have successive ids. */
#define CATALOG_NAME(id) TEXT(id, name.catalog)
#define DATABASE_NAME(id) TEXT(id, name.database)
#define OBJECT_NAME(id) DATABASE_NAME(id), TEXT((id) + 1, name.object)
#define FULL_NAME(id) CATALOG_NAME(id), OBJECT_NAME((id) + 1)
#define NEEDS_OBJECT_NAME(id) NEEDS(id, name.database, text), NEEDS((id) + 1, name.object, text)

/* clang-format on */

#endif /* CATALOG_HMS_FIELDS_H */
