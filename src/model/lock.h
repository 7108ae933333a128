/*
 * lock.h
 *		Row locks on objects.
 */
#ifndef CATALOG_LOCK_H
#define CATALOG_LOCK_H

#include "storage/itemptr.h"

#include "base/compat.h"
#include "model/action.h"

extern bool catalog_lock_row(const char *relation, ItemPointer row, CatalogLock lock);
extern bool catalog_lock_object(const char *relation, ItemPointer row, int64 id,
								CatalogLock lock);
pg_noreturn extern void catalog_report_conflict(const char *noun, const char *name,
												const char *detail);

#endif /* CATALOG_LOCK_H */
