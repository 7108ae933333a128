/*
 * reply.c
 *		Building the reply to a call: its result, or the exception for an error.
 *
 * A list must start with its length, and a frame with its size, so a reply cannot
 * be sent as it is made.  A long one is spooled, and its length filled in last.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "port/pg_bswap.h"

#include "api/hms/hms.h"
#include "base/error.h"

/* How much of a reply is held in memory. */
#define SPOOL_ABOVE (4 << 20)

/* The exceptions that can stand for an error, best first. */
typedef struct Translation
{
	int sqlerrcode; /* or a whole class */
	HmsException choices[6];
} Translation;

#define FOR_MISSING(...)                                                               \
	{                                                                                  \
		HMS_NO_SUCH_OBJECT, __VA_ARGS__, HMS_INVALID_OBJECT, HMS_INVALID_OPERATION     \
	}
#define FOR_DUPLICATE                                                                  \
	{                                                                                  \
		HMS_ALREADY_EXISTS, HMS_INVALID_OPERATION, HMS_INVALID_OBJECT                  \
	}
#define FOR_INVALID                                                                    \
	{                                                                                  \
		HMS_INVALID_OBJECT, HMS_INVALID_INPUT, HMS_INVALID_OPERATION                   \
	}

static const Translation translations[] = {
	{ERRCODE_UNDEFINED_SCHEMA, FOR_MISSING(HMS_UNKNOWN_DB, HMS_UNKNOWN_TABLE)},
	{ERRCODE_UNDEFINED_TABLE, FOR_MISSING(HMS_UNKNOWN_TABLE)},
	{ERRCODE_UNDEFINED_OBJECT, FOR_MISSING(HMS_UNKNOWN_PARTITION)},
	{ERRCODE_UNDEFINED_COLUMN, FOR_INVALID},
	{ERRCODE_DUPLICATE_SCHEMA, FOR_DUPLICATE},
	{ERRCODE_DUPLICATE_TABLE, FOR_DUPLICATE},
	{ERRCODE_DUPLICATE_OBJECT, FOR_DUPLICATE},
	{ERRCODE_DUPLICATE_COLUMN, FOR_INVALID},
	{ERRCODE_DEPENDENT_OBJECTS_STILL_EXIST, {HMS_INVALID_OPERATION}},
	{ERRCODE_WRONG_OBJECT_TYPE, {HMS_INVALID_OPERATION}},
	{ERRCODE_PROGRAM_LIMIT_EXCEEDED, FOR_INVALID},
	{ERRCODE_DATA_EXCEPTION, FOR_INVALID},
};

static bool
returns_list(const HmsMethod *method)
{
	return method->result != NULL && method->result->form == THRIFT_AS_LIST;
}

static void
begin_message(HmsCall *call)
{
	catalog_thrift_write_message(
		&call->out,
		&(ThriftMessage){THRIFT_REPLY, call->message.name, call->message.sequence});
}

static void
begin_result(HmsCall *call)
{
	catalog_thrift_write_field(&call->out, call->method->result->wire,
							   call->method->wrapped_in);
}

/* Comes before the handler. */
void
catalog_hms_begin_reply(HmsCall *call)
{
	begin_message(call);
	if (call->method->wrapped_in != 0)
		catalog_thrift_write_field(&call->out, THRIFT_WIRE_STRUCT, 0);
	if (returns_list(call->method))
	{
		begin_result(call);
		catalog_thrift_write_int(&call->out, THRIFT_WIRE_BYTE,
								 call->method->result->element->wire);
		call->count_position = (int64) call->out.length;
		catalog_thrift_write_int(&call->out, THRIFT_WIRE_I32, 0);
	}
}

/*
 * Gives the result of a method that does not return a list.  One that returns
 * nothing ignores it, and so can share a handler with one that does.
 */
void
catalog_hms_reply(HmsCall *call, const void *value)
{
	Assert(!returns_list(call->method));
	if (call->method->result == NULL)
		return;
	begin_result(call);
	catalog_thrift_write_value(&call->out, call->method->result, value);
}

/*
 * The result of a drop's "_req" form.  Hive's later clients fail without one, and ask
 * again until it says "finished".  Those that declare none pass over it.
 */
void
catalog_hms_reply_finished(HmsCall *call)
{
	catalog_hms_reply(call, &(HiveProgress){"", "Done", true});
}

/* Counts one more element of a list, which the caller must then write. */
ThriftWriter *
catalog_hms_begin_item(HmsCall *call)
{
	Assert(call->count_position != 0);
	CHECK_FOR_INTERRUPTS();
	if (call->count == PG_INT32_MAX)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("the result has too many elements for Thrift")));
	if (call->out.length > SPOOL_ABOVE)
	{
		catalog_hms_end_output(call);
		catalog_spool_append(&call->spool, call->out.data, call->out.length);
		catalog_hms_begin_output(call);
	}
	call->count++;
	return &call->out;
}

void
catalog_hms_reply_item(HmsCall *call, const void *item)
{
	catalog_thrift_write_value(catalog_hms_begin_item(call),
							   call->method->result->element, item);
}

void
catalog_hms_reply_items(HmsCall *call, ThriftList items)
{
	size_t size = call->method->result->element->size;

	for (int i = 0; i < items.count; i++)
		catalog_hms_reply_item(call, (char *) items.items + i * size);
}

static void
end_list(HmsCall *call)
{
	uint32 count = pg_hton32((uint32) call->count);

	if (call->count_position == 0)
		return;
	if (call->spool.length > 0)
		catalog_spool_patch(&call->spool, call->count_position, &count, sizeof(count));
	else
		memcpy(call->out.data + call->count_position, &count, sizeof(count));
	call->count_position = 0;
}

/* Gives one more field of the struct that wraps the result, after all of that. */
void
catalog_hms_reply_beside(HmsCall *call, int id, const ThriftType *type,
						 const void *value)
{
	Assert(call->method->wrapped_in != 0);
	end_list(call);
	catalog_thrift_write_field(&call->out, type->wire, id);
	catalog_thrift_write_value(&call->out, type, value);
}

/* Comes after the handler. */
void
catalog_hms_end_reply(HmsCall *call)
{
	end_list(call);
	if (call->method->wrapped_in != 0)
		catalog_thrift_write_stop(&call->out);
	catalog_thrift_write_stop(&call->out);
}

/* Fails the call with this very exception, if the method declares it. */
void
catalog_hms_throw(HmsCall *call, HmsException exception, const char *message)
{
	call->raises = exception;
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg_internal("%s", message)));
}

/* The id of the field in which the method returns this exception, or 0. */
static int
exception_field(const HmsMethod *method, HmsException exception)
{
	for (int i = 0; i < HMS_MAX_EXCEPTIONS && exception != HMS_NO_EXCEPTION; i++)
	{
		if (method->throws[i] == exception)
			return i + 1;
	}
	return 0;
}

static int
choose_exception(const HmsCall *call, int sqlerrcode)
{
	int field = exception_field(call->method, call->raises);

	for (size_t i = 0; i < lengthof(translations) && call->raises == HMS_NO_EXCEPTION;
		 i++)
	{
		const Translation *translation = &translations[i];

		if (translation->sqlerrcode != sqlerrcode &&
			translation->sqlerrcode != ERRCODE_TO_CATEGORY(sqlerrcode))
			continue;
		for (size_t j = 0; j < lengthof(translation->choices) && field == 0; j++)
			field = exception_field(call->method, translation->choices[j]);
	}
	return field != 0 ? field : exception_field(call->method, HMS_META);
}

static void
write_exception(HmsCall *call, int field, const char *text)
{
	catalog_thrift_write_field(&call->out, THRIFT_WIRE_STRUCT, field);
	catalog_thrift_write_field(&call->out, THRIFT_WIRE_STRING, 1);
	catalog_thrift_write_text(&call->out, text);
	catalog_thrift_write_stop(&call->out);
}

/* For a method without a result that must fail, yet keep what it has changed. */
void
catalog_hms_reply_exception(HmsCall *call, HmsException exception, const char *text)
{
	Assert(call->method->result == NULL && call->method->wrapped_in == 0);
	write_exception(call, exception_field(call->method, exception), text);
}

/* Replaces whatever the handler had written. */
void
catalog_hms_reply_error(HmsCall *call, const ErrorData *error)
{
	int field = choose_exception(call, error->sqlerrcode);
	char *text = catalog_error_text(error);

	catalog_spool_discard(&call->spool);
	catalog_hms_begin_output(call);
	if (field == 0)
	{
		catalog_thrift_write_failure(&call->out, &call->message, THRIFT_INTERNAL_ERROR,
									 text);
		return;
	}
	begin_message(call);
	write_exception(call, field, text);
	catalog_thrift_write_stop(&call->out);
}

/* Clients that fall back on an older method look for these very words. */
void
catalog_hms_reply_unknown(HmsCall *call)
{
	Bytes name = call->message.name;
	char *text = pnstrdup((const char *) name.data, Min(name.length, NAMEDATALEN));

	for (char *c = text; *c != '\0'; c++)
	{
		if (IS_HIGHBIT_SET(*c))
			*c = '?';
	}
	catalog_thrift_write_failure(&call->out, &call->message, THRIFT_UNKNOWN_METHOD,
								 psprintf("Invalid method name: '%s'", text));
}
