/*
 * filter.h
 *		Predicates over partition keys, tested on the encoded bytes.
 */
#ifndef CATALOG_FILTER_H
#define CATALOG_FILTER_H

#include "types/filter_tree.h"
#include "types/key.h"

typedef struct CatalogFilter CatalogFilter;

/* Parses a filter and binds it to a table's keys.  A blank one is an error. */
extern CatalogFilter *catalog_filter_compile(const char *source,
											 const CatalogKeySchema *schema);

/* The second half of that, for a tree from elsewhere.  It keeps neither argument. */
extern CatalogFilter *catalog_filter_bind(const CatalogPredicate *predicate,
										  const CatalogKeySchema *schema);

/* catalog_filter_compile() for the Hive Metastore's dialect. */
extern CatalogFilter *catalog_filter_compile_hive(const char *source,
												  const CatalogKeySchema *schema);

/*
 * Is the filter true of this key?  Allocates nothing that outlives the call.
 *
 * Bytes that are no key of this schema are let through.  Around a change to a
 * key's type the index holds such entries, for rows that the scan cannot see.
 * If the row is visible, then decoding its key reports the corruption.
 */
extern bool catalog_filter_matches(CatalogFilter *filter, CatalogKey key);

/*
 * Where a scan in key order should start, and where it should go on after a key
 * that did not match.  Both replace the contents of "target" with bytes such
 * that no key before them (and after "key") matches, or return false if none
 * that is left can match.
 */
extern bool catalog_filter_first(CatalogFilter *filter, StringInfo target);
extern bool catalog_filter_next(CatalogFilter *filter, CatalogKey key,
								StringInfo target);

#endif /* CATALOG_FILTER_H */
