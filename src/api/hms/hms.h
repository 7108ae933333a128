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
#include "model/table.h"
#include "types/partition_name.h"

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
	HMS_INVALID_INPUT,
	HMS_CONFIG_VALUE_SECURITY,
	HMS_NO_SUCH_TXN,
	HMS_TXN_ABORTED,
	HMS_TXN_OPEN,
	HMS_NO_SUCH_LOCK
} HmsException;

#define HMS_MAX_EXCEPTIONS 6

#define HMS_DDL_TIME "transient_lastDdlTime"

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

typedef struct HmsPacking
{
	bool is_wanted;
	int64 saved; /* the reply's length, less that of its packed form */

	/* Positions in "out". */
	size_t run_start;
	size_t kept_start;
	size_t kept_length;
} HmsPacking;

struct HmsCall
{
	const HmsMethod *method;
	ThriftMessage message;

	/* If set, what an error becomes, in place of what its SQLSTATE suggests. */
	HmsException raises;

	/* The reply is what has been spooled, followed by what "out" holds. */
	CatalogSpool spool;
	ThriftWriter out;
	HmsPacking packing;

	/* Of a result that is a list. */
	int64 count_position; /* 0 once the list has ended */
	int32 count;
};

/* pack.c */
extern void catalog_hms_begin_output(HmsCall *call);
extern void catalog_hms_end_output(HmsCall *call);
extern void catalog_hms_write_recurring(HmsCall *call, Bytes bytes);

/* reply.c */
extern void catalog_hms_begin_reply(HmsCall *call);
extern void catalog_hms_reply(HmsCall *call, const void *value);
extern void catalog_hms_reply_finished(HmsCall *call);
extern void catalog_hms_reply_item(HmsCall *call, const void *item);
extern void catalog_hms_reply_items(HmsCall *call, ThriftList items);
extern ThriftWriter *catalog_hms_begin_item(HmsCall *call);
extern void catalog_hms_reply_beside(HmsCall *call, int id, const ThriftType *type,
									 const void *value);
extern void catalog_hms_end_reply(HmsCall *call);
extern void catalog_hms_reply_error(HmsCall *call, const ErrorData *error);
extern void catalog_hms_reply_exception(HmsCall *call, HmsException exception,
										const char *text);
extern void catalog_hms_reply_unknown(HmsCall *call);
pg_noreturn extern void catalog_hms_throw(HmsCall *call, HmsException exception,
										  const char *message);

/* methods.c */
extern const HmsMethod *catalog_hms_find_method(Bytes name, size_t *arguments_size);

/* names.c */
extern CatalogName catalog_hms_split_name(CatalogName given);
extern CatalogName catalog_hms_name(CatalogName given, CatalogDepth depth);
extern CatalogName catalog_hms_folded(CatalogName name);
extern CatalogTable *catalog_hms_get_table(CatalogName given);
extern CatalogTable *catalog_hms_open_table(CatalogName given, CatalogAction action);
extern CatalogPartitionName catalog_hms_split_partition_name(const char *name);

/* values.c */
extern ThriftReader catalog_hms_reader(Bytes input);
extern ThriftWriter catalog_hms_writer(void);
extern void catalog_hms_read(ThriftReader *reader, const ThriftMember *members,
							 void *result);
extern int32 catalog_hms_time(TimestampTz time);
extern TimestampTz catalog_hms_timestamp(int64 seconds);
extern int64 catalog_hms_now(void);
extern ThriftOptional catalog_hms_unless_zero(int64 value);
extern List *catalog_hms_texts(ThriftList list);
extern ThriftList catalog_hms_text_list(List *texts);
extern char *catalog_hms_lookup(ThriftMap map, const char *key);
extern char *catalog_hms_option(const HiveEnvironment *environment, const char *key);
extern bool catalog_hms_lacks_ddl_time(ThriftMap parameters);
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

/* A limit that is absent or negative is none. */
static inline int64
catalog_hms_most(ThriftOptional limit)
{
	return limit.is_set && limit.value >= 0 ? limit.value : PG_INT64_MAX;
}

#endif /* CATALOG_HMS_H */
