/*
 * hive_constraints.h
 *		The Hive Metastore's constraints.
 */
#ifndef CATALOG_HIVE_CONSTRAINTS_H
#define CATALOG_HIVE_CONSTRAINTS_H

#include "formats/thrift_binary.h"

/* In the order in which every request and reply lists them. */
typedef enum HiveConstraintKind
{
	HIVE_PRIMARY_KEY,
	HIVE_FOREIGN_KEY,
	HIVE_UNIQUE,
	HIVE_NOT_NULL,
	HIVE_DEFAULT,
	HIVE_CHECK,
	HIVE_CONSTRAINT_KINDS
} HiveConstraintKind;

/* One column's part in a constraint.  Each kind has some of these fields. */
typedef struct HiveConstraint
{
	char *catalog;
	char *database;
	char *table;
	char *column;
	char *name;
	int32_t position; /* within a key, from 1 */
	char *expression;
	bool enable;
	bool validate;
	bool rely;

	char *parent_database;
	char *parent_table;
	char *parent_column;
	char *parent_key; /* the name of its constraint */
	int32_t update_rule;
	int32_t delete_rule;
} HiveConstraint;

typedef struct HiveConstraints
{
	ThriftList of_kind[HIVE_CONSTRAINT_KINDS]; /* of HiveConstraint */
} HiveConstraints;

/* By kind, a list of HiveConstraint. */
extern const ThriftType catalog_hive_constraint_lists[HIVE_CONSTRAINT_KINDS];
extern const ThriftType catalog_hive_constraints;

/* clang-format off */

/* Rows for the six lists, as fields from this id on, of a HiveConstraints in "owner". */
/* NOLINTBEGIN(bugprone-macro-parentheses): "lists" is the path to a member */
#define HIVE_CONSTRAINT_LIST(owner, id, lists, kind) \
	THRIFT_OPTIONAL(owner, id, lists[kind], &catalog_hive_constraint_lists[kind])
#define HIVE_CONSTRAINT_LISTS(owner, id, lists) \
	HIVE_CONSTRAINT_LIST(owner, id, lists, HIVE_PRIMARY_KEY), \
	HIVE_CONSTRAINT_LIST(owner, (id) + 1, lists, HIVE_FOREIGN_KEY), \
	HIVE_CONSTRAINT_LIST(owner, (id) + 2, lists, HIVE_UNIQUE), \
	HIVE_CONSTRAINT_LIST(owner, (id) + 3, lists, HIVE_NOT_NULL), \
	HIVE_CONSTRAINT_LIST(owner, (id) + 4, lists, HIVE_DEFAULT), \
	HIVE_CONSTRAINT_LIST(owner, (id) + 5, lists, HIVE_CHECK)
/* NOLINTEND(bugprone-macro-parentheses) */

/* clang-format on */

#endif /* CATALOG_HIVE_CONSTRAINTS_H */
