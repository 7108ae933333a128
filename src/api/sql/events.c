/*
 * events.c
 *		SQL functions for events and listeners.
 */
#include "postgres.h"

#include "utils/fmgrprotos.h"
#include "utils/tuplestore.h"

#include "api/sql/call.h"
#include "model/event.h"
#include "model/listener.h"

#define DEFAULT_MAX_EVENTS 1000
#define PAYLOAD_COLUMN 8

PG_FUNCTION_INFO_V1(catalog_sql_read_events);
PG_FUNCTION_INFO_V1(catalog_sql_publish_events);
PG_FUNCTION_INFO_V1(catalog_sql_last_event_id);
PG_FUNCTION_INFO_V1(catalog_sql_trim_events);
PG_FUNCTION_INFO_V1(catalog_sql_create_listener);
PG_FUNCTION_INFO_V1(catalog_sql_drop_listener);
PG_FUNCTION_INFO_V1(catalog_sql_notify_listener);

/* The payload is fetched now, since a trim may follow before the row is read. */
static void
return_event(CatalogRow *event, int64 object_id, void *arg)
{
	ReturnSetInfo *result = arg;
	Datum *payload = &event->values[event->next + PAYLOAD_COLUMN];

	*payload = JsonbPGetDatum(DatumGetJsonbP(*payload));
	tuplestore_putvalues(result->setResult, result->setDesc,
						 event->values + event->next, event->nulls + event->next);
}

Datum
catalog_sql_read_events(PG_FUNCTION_ARGS)
{
	catalog_require_argument(fcinfo, 0);
	InitMaterializedSRF(fcinfo, 0);
	catalog_read_events(PG_GETARG_INT64(0),
						PG_ARGISNULL(1) ? DEFAULT_MAX_EVENTS : PG_GETARG_INT64(1),
						return_event, fcinfo->resultinfo);
	return (Datum) 0;
}

Datum
catalog_sql_publish_events(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(catalog_publish_events());
}

Datum
catalog_sql_last_event_id(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(catalog_last_event_id());
}

Datum
catalog_sql_trim_events(PG_FUNCTION_ARGS)
{
	TimestampTz now = GetCurrentTimestamp();
	TimestampTz before;

	catalog_require_argument(fcinfo, 0);
	before = DatumGetTimestampTz(DirectFunctionCall2(
		timestamptz_mi_interval, TimestampTzGetDatum(now), PG_GETARG_DATUM(0)));
	if (before > now)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("older_than cannot be negative: \"%s\"",
							   DatumGetCString(DirectFunctionCall1(
								   interval_out, PG_GETARG_DATUM(0))))));
	PG_RETURN_INT64(catalog_trim_events(before));
}

Datum
catalog_sql_create_listener(PG_FUNCTION_ARGS)
{
	CatalogListenerRequest request = {.name = catalog_required_text(fcinfo, 0)};

	request.handler = catalog_required_text(fcinfo, 1);
	request.timing = catalog_required_text(fcinfo, 2);
	request.event_types = catalog_optional_texts(fcinfo, 3);
	request.scope = catalog_optional_text(fcinfo, 4);
	request.scope_type = catalog_optional_text(fcinfo, 5);
	if (!PG_ARGISNULL(3) && request.event_types == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("listener \"%s\" has an empty list of event types",
							   request.name),
						errhint("Leave the list out to hear every type.")));
	catalog_create_listener(&request);
	PG_RETURN_BOOL(true);
}

Datum
catalog_sql_drop_listener(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(catalog_drop_listener(catalog_required_text(fcinfo, 0),
										 catalog_optional_flag(fcinfo, 1)));
}

Datum
catalog_sql_notify_listener(PG_FUNCTION_ARGS)
{
	catalog_notify(catalog_required_jsonb(fcinfo, 0));
	PG_RETURN_VOID();
}
