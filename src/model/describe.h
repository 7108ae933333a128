/*
 * describe.h
 *		All that is known of one object, as lines for people to read.
 */
#ifndef CATALOG_DESCRIBE_H
#define CATALOG_DESCRIBE_H

#include "nodes/pg_list.h"

typedef struct CatalogFact
{
	const char *section;
	const char *item;
	const char *value;
	const char *comment; /* or NULL */
} CatalogFact;

extern List *catalog_describe(const char *str, const char *object_type,
							  const char *partition);

#endif /* CATALOG_DESCRIBE_H */
