/*
 * partition_exchange.h
 *		Handing partitions from one table to another.
 */
#ifndef CATALOG_PARTITION_EXCHANGE_H
#define CATALOG_PARTITION_EXCHANGE_H

#include "model/partition.h"

extern void catalog_exchange_open(CatalogName source_name, CatalogName target_name,
								  CatalogTable **source, CatalogTable **target);
extern void catalog_partitions_exchange(CatalogTable *source, List *leaving,
										CatalogTable *target, List *arriving);

#endif /* CATALOG_PARTITION_EXCHANGE_H */
