/*
 * recover.h
 *		Making a table's partitions agree with its directories: MSCK REPAIR.
 */
#ifndef CATALOG_RECOVER_H
#define CATALOG_RECOVER_H

#include "model/partition.h"

typedef enum CatalogRecoveryMode
{
	CATALOG_RECOVER_ADD = 0x01,
	CATALOG_RECOVER_DROP = 0x02,
	CATALOG_RECOVER_SYNC = CATALOG_RECOVER_ADD | CATALOG_RECOVER_DROP,
	CATALOG_RECOVER_UNEXPIRED = 0x04, /* adds nothing that retention has dropped */
	CATALOG_RECOVER_DISCOVER = CATALOG_RECOVER_SYNC | CATALOG_RECOVER_UNEXPIRED
} CatalogRecoveryMode;

/* A directory or a partition that recovery left alone. */
typedef struct CatalogSkipped
{
	const char *partition_name; /* NULL if the directory names none */
	const char *location;
	const char *reason;
} CatalogSkipped;

typedef struct CatalogRecovery
{
	CatalogTable *table;
	List *dropped; /* of CatalogPartition, in key order */
	List *added;   /* likewise */
	List *skipped; /* of CatalogSkipped, in order of location */
} CatalogRecovery;

extern CatalogRecoveryMode catalog_recovery_mode(const char *name);
extern CatalogRecovery catalog_recover_partitions(CatalogName name,
												  CatalogRecoveryMode mode,
												  bool dry_run);

#endif /* CATALOG_RECOVER_H */
