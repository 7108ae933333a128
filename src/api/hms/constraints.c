/*
 * constraints.c
 *		The methods for constraints.
 */
#include "postgres.h"

#include "api/hms/constraints.h"
#include "api/hms/fields.h"

typedef struct Arguments
{
	CatalogName name;
	CatalogName parent;
	char *constraint_name;
	HiveConstraints constraints;
} Arguments;

static void
add_constraints(HmsCall *call, void *arguments)
{
	catalog_hms_add_constraints(&((Arguments *) arguments)->constraints, NULL);
}

static void
drop_constraint(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;

	(void) catalog_drop_constraint(catalog_hms_name(args->name, CATALOG_DEPTH_OBJECT),
								   args->constraint_name, false);
}

static void
get_all(HmsCall *call, void *arguments)
{
	HiveConstraints all =
		catalog_hms_constraints(catalog_hms_get_table(((Arguments *) arguments)->name));

	catalog_hms_reply(call, &all);
}

/* The type of the method's result tells the kind. */
static void
get_of_kind(HmsCall *call, void *arguments)
{
	HiveConstraints all =
		catalog_hms_constraints(catalog_hms_get_table(((Arguments *) arguments)->name));

	catalog_hms_reply_items(
		call, all.of_kind[call->method->result - catalog_hive_constraint_lists]);
}

/* From a table, to a table, or between the two. */
static void
get_foreign_keys(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	CatalogName parent_name = {args->name.catalog, args->parent.database,
							   args->parent.object};
	CatalogTable *parent =
		parent_name.object ? catalog_hms_get_table(parent_name) : NULL;
	CatalogTable *child =
		args->name.object || !parent ? catalog_hms_get_table(args->name) : NULL;

	catalog_hms_reply_items(call, catalog_hms_foreign_keys(child, parent));
}

/* clang-format off */
#define CATALOG_FIRST HMS_REQUEST(FULL_NAME(1))
#define CATALOG_LAST HMS_REQUEST(OBJECT_NAME(1), CATALOG_NAME(3))
#define ADD(kind) \
	add_constraints, HMS_REQUEST(HIVE_CONSTRAINT_LIST(Arguments, 1, constraints.of_kind, kind)), \
	NULL, {HMS_NO_SUCH_OBJECT, HMS_META}
#define RETURNS(kind) \
	&catalog_hive_constraint_lists[kind], {HMS_META, HMS_NO_SUCH_OBJECT}, .wrapped_in = 1

static const HmsMethod methods[] = {
	{"add_primary_key", ADD(HIVE_PRIMARY_KEY)},
	{"add_foreign_key", ADD(HIVE_FOREIGN_KEY)},
	{"add_unique_constraint", ADD(HIVE_UNIQUE)},
	{"add_not_null_constraint", ADD(HIVE_NOT_NULL)},
	{"add_default_constraint", ADD(HIVE_DEFAULT)},
	{"add_check_constraint", ADD(HIVE_CHECK)},
	{"drop_constraint", drop_constraint,
	 HMS_REQUEST(OBJECT_NAME(1), NEEDS(3, constraint_name, text), CATALOG_NAME(4)),
	 NULL, {HMS_NO_SUCH_OBJECT, HMS_META}},

	{"get_primary_keys", get_of_kind, CATALOG_LAST, RETURNS(HIVE_PRIMARY_KEY)},
	{"get_foreign_keys", get_foreign_keys,
	 HMS_REQUEST(TEXT(1, parent.database), TEXT(2, parent.object), OBJECT_NAME(3), CATALOG_NAME(5)),
	 RETURNS(HIVE_FOREIGN_KEY)},
	{"get_unique_constraints", get_of_kind, CATALOG_FIRST, RETURNS(HIVE_UNIQUE)},
	{"get_not_null_constraints", get_of_kind, CATALOG_FIRST, RETURNS(HIVE_NOT_NULL)},
	{"get_default_constraints", get_of_kind, CATALOG_FIRST, RETURNS(HIVE_DEFAULT)},
	{"get_check_constraints", get_of_kind, CATALOG_FIRST, RETURNS(HIVE_CHECK)},
	{"get_all_table_constraints", get_all, CATALOG_LAST,
	 &catalog_hive_constraints, {HMS_META, HMS_NO_SUCH_OBJECT}, .wrapped_in = 1},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_constraint_methods = {sizeof(Arguments), methods};
