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

#define catalog_decode_datetime(...)                                                   \
	DecodeDateTime(__VA_ARGS__, &(DateTimeErrorExtra){0})
#else
#define catalog_function_aclcheck(function, role)                                      \
	pg_proc_aclcheck(function, role, ACL_EXECUTE)
#define catalog_insert_index_tuples(info, slot, estate)                                \
	ExecInsertIndexTuples(info, slot, estate, false, false, NULL, NIL)
#define catalog_decode_datetime(...) DecodeDateTime(__VA_ARGS__)
#endif

#if PG_VERSION_NUM >= 160000
#define catalog_can_set_role(member, role) member_can_set_role(member, role)
#else
#define catalog_can_set_role(member, role) is_member_of_role(member, role)
#endif

/* The role whose privileges the executor checked on a target relation. */
#if PG_VERSION_NUM >= 160000
#define catalog_result_rel_role(info, estate) ExecGetResultRelCheckAsUser(info, estate)
#else
#define catalog_result_rel_role(info, estate)                                          \
	exec_rt_fetch(                                                                     \
		((info)->ri_RootResultRelInfo ? (info)->ri_RootResultRelInfo : (info))         \
			->ri_RangeTableIndex,                                                      \
		estate)                                                                        \
		->checkAsUser
#endif

#if PG_VERSION_NUM >= 180000
#define catalog_foreignscan_path(root, rel, rows, startup, total, outer)               \
	create_foreignscan_path(root, rel, NULL, rows, 0, startup, total, NIL, outer,      \
							NULL, NIL, NIL)
#elif PG_VERSION_NUM >= 170000
#define catalog_foreignscan_path(root, rel, rows, startup, total, outer)               \
	create_foreignscan_path(root, rel, NULL, rows, startup, total, NIL, outer, NULL,   \
							NIL, NIL)
#else
#define catalog_foreignscan_path(root, rel, rows, startup, total, outer)               \
	create_foreignscan_path(root, rel, NULL, rows, startup, total, NIL, outer, NULL,   \
							NIL)
#endif

#if PG_VERSION_NUM >= 180000
#define catalog_collation_is_c(collation)                                              \
	(pg_newlocale_from_collation(collation)->collate_is_c)
#else
#define catalog_collation_is_c(collation) lc_collate_is_c(collation)
#endif

/* The header that declares ExplainPropertyText(). */
#if PG_VERSION_NUM >= 180000
#define CATALOG_EXPLAIN_FORMAT_H "commands/explain_format.h"
#else
#define CATALOG_EXPLAIN_FORMAT_H "commands/explain.h"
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
