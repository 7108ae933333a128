/*
 * compat.h
 *		Every difference between the supported PostgreSQL versions.
 */
#ifndef CATALOG_COMPAT_H
#define CATALOG_COMPAT_H

#if PG_VERSION_NUM < 150001
#error "catalog needs PostgreSQL 15.1 or later"
#endif

#if PG_VERSION_NUM >= 160000
#include "varatt.h"

#define catalog_function_aclcheck(function, role)                                      \
	object_aclcheck(ProcedureRelationId, function, role, ACL_EXECUTE)

#define catalog_insert_index_tuples(info, slot, estate)                                \
	ExecInsertIndexTuples(info, slot, estate, false, false, NULL, NIL, false)
#else
#define catalog_function_aclcheck(function, role)                                      \
	pg_proc_aclcheck(function, role, ACL_EXECUTE)
#define catalog_insert_index_tuples(info, slot, estate)                                \
	ExecInsertIndexTuples(info, slot, estate, false, false, NULL, NIL)
#endif

#if PG_VERSION_NUM < 180000
#define pg_noreturn pg_attribute_noreturn()
#endif

#if PG_VERSION_NUM >= 170000
#define catalog_bt_search(index, key, buffer)                                          \
	_bt_search(index, NULL, key, buffer, BT_READ)
#elif PG_VERSION_NUM >= 160000
#define catalog_bt_search(index, key, buffer)                                          \
	_bt_search(index, NULL, key, buffer, BT_READ, NULL)
#else
#define catalog_bt_search(index, key, buffer)                                          \
	_bt_search(index, key, buffer, BT_READ, NULL)
#endif

#endif /* CATALOG_COMPAT_H */
