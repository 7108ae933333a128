/*
 * constraint.h
 *		Constraints, which we record and engines may enforce or rely on.
 */
#ifndef CATALOG_CONSTRAINT_H
#define CATALOG_CONSTRAINT_H

#include "base/json.h"
#include "model/table.h"

typedef enum CatalogConstraintType
{
	CATALOG_PRIMARY_KEY,
	CATALOG_UNIQUE,
	CATALOG_FOREIGN_KEY,
	CATALOG_NOT_NULL,
	CATALOG_DEFAULT,
	CATALOG_CHECK
} CatalogConstraintType;

typedef struct CatalogConstraint
{
	int64 id;
	int64 table_id;
	char *name; /* in a request, NULL to have one made up */
	CatalogConstraintType type;
	List *columns; /* of names */
	int64 referenced_id;
	CatalogName referenced; /* stands for that in a request; else all NULL */
	List *referenced_columns;
	char *expression;
	bool enable;
	bool validate;
	bool rely;
	Jsonb *engine_fields;
} CatalogConstraint;

/* For alter_constraint: a null pointer leaves that attribute as it is. */
typedef struct CatalogConstraintChanges
{
	char *name;
	const bool *enable;
	const bool *validate;
	const bool *rely;
} CatalogConstraintChanges;

/* constraint.c */
extern CatalogConstraintType catalog_constraint_type(const char *name);
extern const char *catalog_constraint_type_name(CatalogConstraintType type);
extern List *catalog_constraints_of(const CatalogTable *table, CatalogSight sight);
extern List *catalog_constraints_referring_to(const CatalogTable *table);
extern void catalog_constraint_insert(const CatalogConstraint *constraint);
extern void catalog_constraint_update(const CatalogConstraint *constraint);
extern void catalog_constraint_update_reference(const CatalogConstraint *constraint);
extern void catalog_constraint_delete(const CatalogConstraint *constraint);
extern CatalogJson *catalog_constraint_describe(const CatalogConstraint *constraint);
pg_noreturn extern void catalog_report_duplicate_constraint(const CatalogTable *table,
															const char *name);
extern void catalog_alter_constraint(CatalogName name, const char *constraint_name,
									 CatalogConstraintChanges changes);
extern bool catalog_drop_constraint(CatalogName name, const char *constraint_name,
									bool if_exists);

/* constraint_add.c */
extern List *catalog_add_constraints(CatalogName name, List *constraints,
									 bool if_not_exists);

/* dependents.c */
extern void catalog_require_known_columns(CatalogTable *table);
extern List *catalog_resolve_columns(const CatalogTable *table, CatalogNameMap *known,
									 List *names);
extern void catalog_apply_not_null(const CatalogTable *table,
								   CatalogTableDefinition *definition);
extern void catalog_dependents_follow_columns(const CatalogTable *table,
											  const CatalogTableDefinition *before,
											  const CatalogTableDefinition *after);
extern void catalog_require_unreferenced(const CatalogTable *table, int64 dropping_id);
extern void catalog_warn_of_dropped_references(const CatalogTable *table);

#endif /* CATALOG_CONSTRAINT_H */
