/*
 * privileges.c
 *		SQL functions for privileges.
 */
#include "postgres.h"

#include "api/sql/call.h"
#include "model/access.h"
#include "model/event.h"
#include "model/grant.h"

PG_FUNCTION_INFO_V1(catalog_sql_may_select);
PG_FUNCTION_INFO_V1(catalog_sql_owns);
PG_FUNCTION_INFO_V1(catalog_sql_may_see_event);
PG_FUNCTION_INFO_V1(catalog_sql_holds_role);
PG_FUNCTION_INFO_V1(catalog_sql_grant_privilege);
PG_FUNCTION_INFO_V1(catalog_sql_revoke_privilege);
PG_FUNCTION_INFO_V1(catalog_sql_has_privilege);
PG_FUNCTION_INFO_V1(catalog_sql_set_owner);

/* The arguments (catalog_id, database_id, object_id[, owner]), any of them NULL. */
static CatalogObject
object_arguments(FunctionCallInfo fcinfo)
{
	return (CatalogObject){
		.catalog_id = PG_ARGISNULL(0) ? 0 : PG_GETARG_INT64(0),
		.database_id = PG_ARGISNULL(1) ? 0 : PG_GETARG_INT64(1),
		.id = PG_ARGISNULL(2) ? 0 : PG_GETARG_INT64(2),
		.owner = PG_NARGS() < 4 || PG_ARGISNULL(3) ? InvalidOid : PG_GETARG_OID(3)};
}

static Datum
holds(FunctionCallInfo fcinfo, int privilege)
{
	CatalogObject object = object_arguments(fcinfo);

	PG_RETURN_BOOL((catalog_privileges(catalog_acting_role(), &object) & privilege) !=
				   0);
}

/* These four are the tests that views apply to their rows. */
Datum
catalog_sql_may_select(PG_FUNCTION_ARGS)
{
	return holds(fcinfo, CATALOG_SELECT);
}

Datum
catalog_sql_owns(PG_FUNCTION_ARGS)
{
	return holds(fcinfo, CATALOG_OWN);
}

Datum
catalog_sql_may_see_event(PG_FUNCTION_ARGS)
{
	CatalogObject subject = object_arguments(fcinfo);

	PG_RETURN_BOOL(catalog_event_is_visible(&subject));
}

Datum
catalog_sql_holds_role(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_role_includes(catalog_acting_role(), PG_GETARG_OID(0)));
}

/* The arguments (privileges, object_type, name, role). */
static CatalogGrant
grant_arguments(FunctionCallInfo fcinfo)
{
	CatalogGrant grant = {
		.privileges = catalog_parse_privileges(catalog_required_text(fcinfo, 0))};

	grant.kind = catalog_kind_from_noun(catalog_required_text(fcinfo, 1));
	grant.name = catalog_kind_parse_name(grant.kind, catalog_required_text(fcinfo, 2));
	grant.role = catalog_optional_text(fcinfo, 3);
	return grant;
}

static Datum
change_grant(FunctionCallInfo fcinfo, bool (*change)(CatalogGrant))
{
	CatalogGrant grant = grant_arguments(fcinfo);

	catalog_require_argument(fcinfo, 3);
	grant.grant_option = catalog_optional_flag(fcinfo, 4);
	PG_RETURN_BOOL(change(grant));
}

Datum
catalog_sql_grant_privilege(PG_FUNCTION_ARGS)
{
	return change_grant(fcinfo, catalog_grant);
}

Datum
catalog_sql_revoke_privilege(PG_FUNCTION_ARGS)
{
	return change_grant(fcinfo, catalog_revoke);
}

Datum
catalog_sql_has_privilege(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_holds(grant_arguments(fcinfo)));
}

Datum
catalog_sql_set_owner(PG_FUNCTION_ARGS)
{
	CatalogKind kind = catalog_kind_from_noun(catalog_required_text(fcinfo, 0));
	CatalogName name = catalog_kind_parse_name(kind, catalog_required_text(fcinfo, 1));

	PG_RETURN_BOOL(catalog_set_owner(kind, name, catalog_required_text(fcinfo, 2)));
}
