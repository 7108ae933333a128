/*
 * table_checks.h
 *		What Hive demands of a table's columns.
 */
#ifndef CATALOG_HMS_TABLE_CHECKS_H
#define CATALOG_HMS_TABLE_CHECKS_H

#include "api/hms/convert.h"

extern void catalog_hms_check_columns(HmsCall *call, const HiveTable *given,
									  const HmsTableChange *change);

#endif /* CATALOG_HMS_TABLE_CHECKS_H */
