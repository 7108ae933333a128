/*
 * hive_privileges.h
 *		The Hive Metastore's privileges and roles.
 */
#ifndef CATALOG_HIVE_PRIVILEGES_H
#define CATALOG_HIVE_PRIVILEGES_H

#include "formats/hive.h"

typedef enum HiveObjectType
{
	HIVE_GLOBAL_OBJECT = 1,
	HIVE_DATABASE_OBJECT,
	HIVE_TABLE_OBJECT,
	HIVE_PARTITION_OBJECT,
	HIVE_COLUMN_OBJECT,
	HIVE_CONNECTOR_OBJECT
} HiveObjectType;

typedef enum HiveRequestType
{
	HIVE_GRANT = 1,
	HIVE_REVOKE
} HiveRequestType;

typedef struct HiveObject
{
	int32_t type;
	char *catalog;
	char *database;
	char *name;
} HiveObject;

typedef struct HiveGrant
{
	char *privilege;
	int32_t create_time;
	char *grantor;
	ThriftOptional grantor_type;
	bool grant_option;
} HiveGrant;

typedef struct HivePrivilege
{
	HiveObject *object;
	char *principal;
	int32_t principal_type;
	HiveGrant *grant;
} HivePrivilege;

/* Each maps names to lists of HiveGrant. */
typedef struct HivePrivilegeSet
{
	ThriftMap users;
	ThriftMap groups;
	ThriftMap roles;
} HivePrivilegeSet;

typedef struct HiveRole
{
	char *name;
	int32_t create_time;
	char *owner;
} HiveRole;

typedef struct HiveMembership
{
	char *role;
	char *member;
	int32_t member_type;
	bool grant_option;
	int32_t grant_time;
	char *grantor;
	int32_t grantor_type;
} HiveMembership;

extern const ThriftType catalog_hive_object, catalog_hive_privilege,
	catalog_hive_privilege_set, catalog_hive_role, catalog_hive_membership;

#endif /* CATALOG_HIVE_PRIVILEGES_H */
