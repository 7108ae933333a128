/*
 * iceberg_filter.h
 *		Filters over an Iceberg table's columns, and the files that they rule out.
 */
#ifndef CATALOG_ICEBERG_FILTER_H
#define CATALOG_ICEBERG_FILTER_H

#include "formats/iceberg_manifest.h"
#include "formats/iceberg_value.h"
#include "types/filter_tree.h"

typedef enum CatalogConditionKind
{
	/* Of "args".  TRUE is ALL of nothing, and FALSE is ANY. */
	CATALOG_CONDITION_ALL,
	CATALOG_CONDITION_ANY,

	/* Of "field". */
	CATALOG_CONDITION_NULL,
	CATALOG_CONDITION_NOT_NULL,

	/* Of "field" and "values", of which only these two have other than one. */
	CATALOG_CONDITION_IN,
	CATALOG_CONDITION_NOT_IN,
	CATALOG_CONDITION_LESS,
	CATALOG_CONDITION_AT_MOST,
	CATALOG_CONDITION_GREATER,
	CATALOG_CONDITION_AT_LEAST,
	CATALOG_CONDITION_PREFIX,
	CATALOG_CONDITION_NOT_PREFIX
} CatalogConditionKind;

/* True of every row of which its filter is, and perhaps of more. */
typedef struct CatalogCondition
{
	CatalogConditionKind kind;
	List *args;
	const CatalogIcebergField *field;
	int count;
	CatalogIcebergValue *values; /* in order, and none is NaN */
	bool lists_nan;
	uint32 *hashes; /* of the values of an IN; NULL if the type has none */
} CatalogCondition;

/* iceberg_filter.c */
extern CatalogCondition *catalog_iceberg_bind(const CatalogPredicate *predicate,
											  const CatalogIcebergSchema *schema);

/* iceberg_prune.c */
extern bool catalog_manifest_may_match(const CatalogCondition *condition,
									   const CatalogIcebergSpec *spec,
									   const CatalogManifest *manifest);
extern bool catalog_entry_may_match(const CatalogCondition *condition,
									const CatalogIcebergSpec *spec,
									const CatalogManifestEntry *entry);

#endif /* CATALOG_ICEBERG_FILTER_H */
