/*
 * tokens.c
 *		SQL functions for bearer tokens.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/fmgrprotos.h"

#include "api/sql/call.h"
#include "model/token.h"

#define DEFAULT_LIFE_DAYS 90

PG_FUNCTION_INFO_V1(catalog_sql_may_manage_tokens);
PG_FUNCTION_INFO_V1(catalog_sql_create_token);
PG_FUNCTION_INFO_V1(catalog_sql_revoke_token);

Datum
catalog_sql_may_manage_tokens(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_may_manage_tokens(PG_GETARG_OID(0)));
}

Datum
catalog_sql_create_token(PG_FUNCTION_ARGS)
{
	char *role = catalog_required_text(fcinfo, 0);
	Interval default_life = {.day = DEFAULT_LIFE_DAYS};
	TimestampTz now = GetCurrentStatementStartTimestamp();
	TimestampTz expires_at = DatumGetTimestampTz(DirectFunctionCall2(
		timestamptz_pl_interval, TimestampTzGetDatum(now),
		PG_ARGISNULL(1) ? IntervalPGetDatum(&default_life) : PG_GETARG_DATUM(1)));

	if (expires_at <= now || TIMESTAMP_NOT_FINITE(expires_at))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("expires_in must be positive and finite")));
	PG_RETURN_TEXT_P(cstring_to_text(
		catalog_token_create(role, expires_at, catalog_optional_text(fcinfo, 2))));
}

Datum
catalog_sql_revoke_token(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_token_revoke(catalog_required_text(fcinfo, 0),
										catalog_optional_flag(fcinfo, 1)));
}
