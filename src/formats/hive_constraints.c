/*
 * hive_constraints.c
 *		The field ids of the Hive Metastore's constraints.
 */
#include "formats/hive_constraints.h"

/* clang-format off */

#define TEXT(id, member) THRIFT_OPTIONAL(HiveConstraint, id, member, &catalog_thrift_text)
#define NUMBER(id, member) THRIFT_OPTIONAL(HiveConstraint, id, member, &catalog_thrift_i32)
#define FLAGS(id) \
	THRIFT_OPTIONAL(HiveConstraint, id, enable, &catalog_thrift_bool), \
	THRIFT_OPTIONAL(HiveConstraint, (id) + 1, validate, &catalog_thrift_bool), \
	THRIFT_OPTIONAL(HiveConstraint, (id) + 2, rely, &catalog_thrift_bool)
#define COLUMN TEXT(1, catalog), TEXT(2, database), TEXT(3, table), TEXT(4, column)

static const ThriftType primary_key_type = THRIFT_STRUCT_TYPE(
	HiveConstraint,
	TEXT(1, database), TEXT(2, table), TEXT(3, column), NUMBER(4, position), TEXT(5, name),
	FLAGS(6), TEXT(9, catalog));

static const ThriftType foreign_key_type = THRIFT_STRUCT_TYPE(
	HiveConstraint,
	TEXT(1, parent_database), TEXT(2, parent_table), TEXT(3, parent_column),
	TEXT(4, database), TEXT(5, table), TEXT(6, column), NUMBER(7, position),
	NUMBER(8, update_rule), NUMBER(9, delete_rule), TEXT(10, name), TEXT(11, parent_key),
	FLAGS(12), TEXT(15, catalog));

static const ThriftType unique_type = THRIFT_STRUCT_TYPE(
	HiveConstraint, COLUMN, NUMBER(5, position), TEXT(6, name), FLAGS(7));

static const ThriftType not_null_type = THRIFT_STRUCT_TYPE(
	HiveConstraint, COLUMN, TEXT(5, name), FLAGS(6));

static const ThriftType expression_type = THRIFT_STRUCT_TYPE(
	HiveConstraint, COLUMN, TEXT(5, expression), TEXT(6, name), FLAGS(7));

#define LIST(type) {THRIFT_WIRE_LIST, THRIFT_AS_LIST, sizeof(ThriftList), NULL, &(type)}

const ThriftType catalog_hive_constraint_lists[] = {
	[HIVE_PRIMARY_KEY] = LIST(primary_key_type),
	[HIVE_FOREIGN_KEY] = LIST(foreign_key_type),
	[HIVE_UNIQUE] = LIST(unique_type),
	[HIVE_NOT_NULL] = LIST(not_null_type),
	[HIVE_DEFAULT] = LIST(expression_type),
	[HIVE_CHECK] = LIST(expression_type),
};

const ThriftType catalog_hive_constraints = THRIFT_STRUCT_TYPE(
	HiveConstraints, HIVE_CONSTRAINT_LISTS(HiveConstraints, 1, of_kind));

/* clang-format on */
