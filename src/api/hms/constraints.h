/*
 * constraints.h
 *		Hive's constraints as the model's, and back.
 */
#ifndef CATALOG_HMS_CONSTRAINTS_H
#define CATALOG_HMS_CONSTRAINTS_H

#include "api/hms/hms.h"
#include "formats/hive_constraints.h"
#include "model/constraint.h"

extern void catalog_hms_add_constraints(const HiveConstraints *constraints,
										const CatalogName *table);
extern HiveConstraints catalog_hms_constraints(CatalogTable *table);
extern ThriftList catalog_hms_foreign_keys(CatalogTable *child, CatalogTable *parent);

#endif /* CATALOG_HMS_CONSTRAINTS_H */
