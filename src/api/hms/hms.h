/*
 * hms.h
 *		The Hive Metastore's protocol: what its families of methods share.
 *
 * A family is one file with one struct of arguments and one table of methods.
 * Each method says which of its fields go to which members of that struct, so
 * the Hive 2 form of a call and its Hive 4 "_req" form can share a handler.
 */
#ifndef CATALOG_HMS_H
#define CATALOG_HMS_H

#include "datatype/timestamp.h"
#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "base/compat.h"
#include "base/json.h"
#include "base/spool.h"
#include "formats/hive.h"
#include "types/name.h"

/* The exceptions that methods declare.  Each is a struct with one message. */
typedef enum HmsException
{
	HMS_NO_EXCEPTION,
	HMS_META,
	HMS_NO_SUCH_OBJECT,
	HMS_UNKNOWN_DB,
	HMS_UNKNOWN_TABLE,
	HMS_UNKNOWN_PARTITION,
	HMS_ALREADY_EXISTS,
	HMS_INVALID_OBJECT,
	HMS_INVALID_OPERATION,
	HMS_INVALID_PARTITION,
	HMS_INVALID_INPUT,
	HMS_CONFIG_VALUE_SECURITY,
	HMS_NO_SUCH_TXN,
	HMS_TXN_ABORTED,
	HMS_TXN_OPEN,
	HMS_NO_SUCH_LOCK
} HmsException;

#define HMS_MAX_EXCEPTIONS 6

typedef struct HmsCall HmsCall;

typedef struct HmsMethod
{
	const char *name;
	void (*handler)(HmsCall *call, void *arguments);
	const ThriftMember *arguments; /* NULL if there are none */
	const ThriftType *result;	   /* NULL if there is none */

	/* In the order of their field ids, which start at 1. */
	HmsException throws[HMS_MAX_EXCEPTIONS];

	/* If set, the reply is a struct, with the result (if any) in this field. */
	int wrapped_in;
} HmsMethod;

/* The arguments of a method that takes them all in one struct. */
#define HMS_REQUEST(...) THRIFT_MEMBERS(THRIFT_INLINE(1, __VA_ARGS__))

typedef struct HmsFamily
{
	size_t arguments_size;
	const HmsMethod *methods; /* the last has no name */
} HmsFamily;

struct HmsCall
{
	const HmsMethod *method;
	ThriftMessage message;

	/* If set, what an error becomes, in place of what its SQLSTATE suggests. */
	HmsException raises;

	/* The reply is what has been spooled, followed by what "out" holds. */
	CatalogSpool spool;
	ThriftWriter out;

	/* Of a result that is a list. */
	int64 count_position; /* 0 once the list has ended */
	int32 count;
};

/* reply.c */
extern void catalog_hms_begin_reply(HmsCall *call);
extern void catalog_hms_reply(HmsCall *call, const void *value);
extern void catalog_hms_reply_item(HmsCall *call, const void *item);
extern ThriftWriter *catalog_hms_begin_item(HmsCall *call);
extern void catalog_hms_end_list(HmsCall *call);
extern void catalog_hms_end_reply(HmsCall *call);
extern void catalog_hms_reply_error(HmsCall *call, const ErrorData *error);
extern void catalog_hms_reply_exception(HmsCall *call, HmsException exception,
										const char *text);
extern void catalog_hms_reply_unknown(HmsCall *call);
pg_noreturn extern void catalog_hms_throw(HmsCall *call, HmsException exception,
										  const char *message);

/* methods.c */
extern const HmsMethod *catalog_hms_find_method(Bytes name, size_t *arguments_size);

/* values.c */
extern ThriftReader catalog_hms_reader(Bytes input);
extern ThriftWriter catalog_hms_writer(void);
extern void catalog_hms_read(ThriftReader *reader, const ThriftMember *members,
							 void *result);
extern CatalogName catalog_hms_split_name(CatalogName given);
extern CatalogName catalog_hms_name(CatalogName given, CatalogDepth depth);
extern int32 catalog_hms_time(TimestampTz time);
extern TimestampTz catalog_hms_timestamp(int64 seconds);
extern List *catalog_hms_texts(ThriftList list);
extern ThriftList catalog_hms_text_list(List *texts);
extern char *catalog_hms_lookup(ThriftMap map, const char *key);
extern bool catalog_hms_wants_sizes(const HiveEnvironment *environment,
									Jsonb *properties);
extern Jsonb *catalog_hms_properties(ThriftMap map);
extern ThriftMap catalog_hms_parameters(Jsonb *properties);
extern void catalog_hms_put_text(CatalogJson *json, const char *key, const char *text);
extern void catalog_hms_put_number(CatalogJson *json, const char *key,
								   ThriftOptional number);
extern ThriftOptional catalog_hms_get_number(Jsonb *object, const char *key);
extern void catalog_hms_put_owner(CatalogJson *json, const char *owner,
								  ThriftOptional type);
extern char *catalog_hms_get_owner(Jsonb *object, Oid role, ThriftOptional *type);

#endif /* CATALOG_HMS_H */
