/*
 * hive_privileges.c
 *		The field ids of the Hive Metastore's privileges and roles.
 */
#include "formats/hive_privileges.h"

/* clang-format off */

const ThriftType catalog_hive_object = THRIFT_STRUCT_TYPE(
	HiveObject,
	THRIFT_OPTIONAL(HiveObject, 1, type, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveObject, 2, database, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveObject, 3, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveObject, 6, catalog, &catalog_thrift_text));

static const ThriftType grant_type = THRIFT_STRUCT_TYPE(
	HiveGrant,
	THRIFT_REQUIRED(HiveGrant, 1, privilege, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveGrant, 2, create_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveGrant, 3, grantor, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveGrant, 4, grantor_type, &catalog_thrift_optional_i32),
	THRIFT_OPTIONAL(HiveGrant, 5, grant_option, &catalog_thrift_bool));

const ThriftType catalog_hive_privilege = THRIFT_STRUCT_TYPE(
	HivePrivilege,
	THRIFT_REQUIRED(HivePrivilege, 1, object, &catalog_hive_object),
	THRIFT_REQUIRED(HivePrivilege, 2, principal, &catalog_thrift_text),
	THRIFT_OPTIONAL(HivePrivilege, 3, principal_type, &catalog_thrift_i32),
	THRIFT_REQUIRED(HivePrivilege, 4, grant, &grant_type));

#define GRANTS THRIFT_MAP_OF(&catalog_thrift_text, THRIFT_LIST_OF(&grant_type))

const ThriftType catalog_hive_privilege_set = THRIFT_STRUCT_TYPE(
	HivePrivilegeSet,
	THRIFT_FILLED(HivePrivilegeSet, 1, users, GRANTS),
	THRIFT_FILLED(HivePrivilegeSet, 2, groups, GRANTS),
	THRIFT_FILLED(HivePrivilegeSet, 3, roles, GRANTS));

const ThriftType catalog_hive_role = THRIFT_STRUCT_TYPE(
	HiveRole,
	THRIFT_REQUIRED(HiveRole, 1, name, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveRole, 2, create_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveRole, 3, owner, &catalog_thrift_text));

const ThriftType catalog_hive_membership = THRIFT_STRUCT_TYPE(
	HiveMembership,
	THRIFT_REQUIRED(HiveMembership, 1, role, &catalog_thrift_text),
	THRIFT_REQUIRED(HiveMembership, 2, member, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveMembership, 3, member_type, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveMembership, 4, grant_option, &catalog_thrift_bool),
	THRIFT_OPTIONAL(HiveMembership, 5, grant_time, &catalog_thrift_i32),
	THRIFT_OPTIONAL(HiveMembership, 6, grantor, &catalog_thrift_text),
	THRIFT_OPTIONAL(HiveMembership, 7, grantor_type, &catalog_thrift_i32));

/* clang-format on */
