/*
 * descriptor.h
 *		Storage descriptors and the column lists that they share.
 */
#ifndef CATALOG_DESCRIPTOR_H
#define CATALOG_DESCRIPTOR_H

#include "base/name_map.h"
#include "base/query.h"
#include "types/data_type.h"

typedef struct CatalogDescriptor
{
	int64 id;
	int64 columns_id; /* 0 if the columns are unknown */
	char *location;
	Jsonb *storage;
	int64 engine_columns_id; /* of the stand-ins that an engine stored, or 0 */
} CatalogDescriptor;

/* A list of CatalogColumn as it is stored: four parallel arrays. */
typedef struct CatalogColumnArrays
{
	CatalogArg names;
	CatalogArg types;
	CatalogArg nullable;
	CatalogArg comments;
} CatalogColumnArrays;

extern CatalogColumnArrays catalog_column_arrays(List *columns);
extern List *catalog_next_columns(CatalogRow *row);
extern CatalogColumn *catalog_find_column(List *columns, const char *name);
extern CatalogNameMap *catalog_column_map(List *columns);

extern List *catalog_column_list_read(int64 id, CatalogSight sight);
extern int64 catalog_column_list_insert(int64 table_id, List *columns);
extern int64 catalog_column_list_intern(int64 table_id, List *columns);
extern int64 catalog_column_list_replace(int64 table_id, int64 old_id, List *columns);
extern void catalog_column_lists_reset(int64 table_id, const CatalogDescriptor *lists);

extern CatalogDescriptor *catalog_descriptor_read(int64 id, CatalogSight sight);
extern List *catalog_descriptor_engine_columns(const CatalogDescriptor *descriptor,
											   CatalogSight sight);
extern List *catalog_descriptors_of(int64 table_id, CatalogSight sight);
extern void catalog_descriptor_insert(int64 table_id,
									  const CatalogDescriptor *descriptor);
extern void catalog_descriptor_intern(int64 table_id, CatalogDescriptor *descriptor);
extern void catalog_descriptor_update(const CatalogDescriptor *descriptor);
extern bool catalog_location_in_use(const char *location);

extern CatalogArg catalog_arg_ancestors(const char *location);

/*
 * Conditions on a column "location", given a location as $1 and its ancestors as
 * $2.  The index narrows it down; the function has the last word.
 */
#define CATALOG_LOCATION_WITHIN                                                                          \
	"(location IS NOT NULL"                                                                              \
	" AND catalog_internal.location_key(location) >= catalog_internal.location_key($1)"                  \
	" AND catalog_internal.location_key(location) < catalog_internal.location_key($1) || '\\xff'::bytea" \
	" AND catalog_internal.location_within(location, $1))"
#define CATALOG_LOCATION_HOLDS                                                         \
	"(location IS NOT NULL AND catalog_internal.location_key(location) = ANY ($2)"     \
	" AND catalog_internal.location_within($1, location))"
#define CATALOG_LOCATION_OVERLAPS                                                      \
	"(" CATALOG_LOCATION_WITHIN " OR " CATALOG_LOCATION_HOLDS ")"

/*
 * A chunk of dropped partitions is indexed by what their locations have in common.
 * These find the chunks whose common part is within, or holds, a canonical location.
 */
#define CATALOG_CHUNK_WITHIN(canonical)                                                \
	"(common_location >= " canonical " AND common_location < rtrim(" canonical         \
	", '/') || '0')"
#define CATALOG_CHUNK_HOLDS(canonical)                                                 \
	"common_location = ANY (ARRAY(SELECT left(" canonical ", n)"                       \
	" FROM generate_series(0, length(" canonical ")) n"                                \
	" WHERE n = 0 OR substr(" canonical ", n, 1) = '/'))"

#endif /* CATALOG_DESCRIPTOR_H */
