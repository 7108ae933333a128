/*
 * maintenance.h
 *		Removing what has expired, and verifying what remains.
 */
#ifndef CATALOG_MAINTENANCE_H
#define CATALOG_MAINTENANCE_H

#include "nodes/pg_list.h"

/* One row of check_integrity(). */
typedef struct CatalogProblem
{
	const char *problem;
	const char *object_name;
	const char *detail;
} CatalogProblem;

/* integrity.c */
extern List *catalog_check_integrity(void);

/* maintenance.c */
extern void catalog_run_maintenance(void (*checkpoint)(void));

#endif /* CATALOG_MAINTENANCE_H */
