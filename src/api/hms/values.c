/*
 * values.c
 *		Converting the protocol's plain values to the model's, and back.
 */
#include "postgres.h"

#include "access/xact.h"
#include "mb/pg_wchar.h"
#include "utils/timestamp.h"

#include "api/hms/hms.h"
#include "base/json.h"
#include "base/text.h"
#include "types/properties.h"
#include "types/role.h"

static void *
allocate(size_t size)
{
	return palloc0(size);
}

/* Refuses a NUL, and bytes that are not UTF-8. */
static char *
to_text(Bytes utf8)
{
	const char *given = (const char *) utf8.data;
	char *text = pg_any_to_server(given, (int) utf8.length, PG_UTF8);

	return text == given ? pnstrdup(given, utf8.length) : text;
}

ThriftReader
catalog_hms_reader(Bytes input)
{
	return catalog_thrift_reader(input, allocate, to_text);
}

static void *
resize(void *data, size_t size)
{
	return data ? repalloc(data, size) : palloc(size);
}

static const char *
to_utf8(const char *text)
{
	return pg_server_to_any(text, (int) strlen(text), PG_UTF8);
}

/* Its buffer stays in the memory context that is current at the first write. */
ThriftWriter
catalog_hms_writer(void)
{
	return (ThriftWriter){.resize = resize,
						  .to_utf8 = GetDatabaseEncoding() == PG_UTF8 ? NULL : to_utf8};
}

/* Reads a struct into "result", which must be zeroed. */
void
catalog_hms_read(ThriftReader *reader, const ThriftMember *members, void *result)
{
	if (catalog_thrift_read_members(reader, members, result))
		return;
	if (reader->missing != NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("required field \"%s\" is missing", reader->missing)));
	ereport(ERROR, (errcode(ERRCODE_INVALID_BINARY_REPRESENTATION),
					errmsg("malformed Thrift message: %s", reader->in.error)));
}

/* Hive counts seconds since 1970, in 32 bits. */
int32
catalog_hms_time(TimestampTz time)
{
	return (int32) timestamptz_to_time_t(time);
}

/* Its 0 means unknown, as does ours. */
TimestampTz
catalog_hms_timestamp(int64 seconds)
{
	return seconds != 0 ? time_t_to_timestamptz(seconds) : 0;
}

/* In seconds, as of the start of the transaction. */
int64
catalog_hms_now(void)
{
	return timestamptz_to_time_t(GetCurrentTransactionStartTimestamp());
}

ThriftOptional
catalog_hms_unless_zero(int64 value)
{
	return (ThriftOptional){.is_set = value != 0, .value = value};
}

List *
catalog_hms_texts(ThriftList list)
{
	List *texts = NIL;

	for (int i = 0; i < list.count; i++)
		texts = lappend(texts, ((char **) list.items)[i]);
	return texts;
}

ThriftList
catalog_hms_text_list(List *texts)
{
	char **items = palloc_array(char *, list_length(texts));

	for (int i = 0; i < list_length(texts); i++)
		items[i] = list_nth(texts, i);
	return (ThriftList){items, list_length(texts)};
}

/* In a map of texts.  As in Java, the last of equal keys counts. */
char *
catalog_hms_lookup(ThriftMap map, const char *key)
{
	for (int i = map.count - 1; i >= 0; i--)
	{
		if (strcmp(((char **) map.keys)[i], key) == 0)
			return ((char **) map.values)[i];
	}
	return NULL;
}

/* NULL if the call has no such option, or no environment. */
char *
catalog_hms_option(const HiveEnvironment *environment, const char *key)
{
	return environment ? catalog_hms_lookup(environment->properties, key) : NULL;
}

/* Hive takes a time of 0 for none. */
bool
catalog_hms_lacks_ddl_time(ThriftMap parameters)
{
	char *time = catalog_hms_lookup(parameters, HMS_DDL_TIME);

	return time == NULL || strcmp(time, "0") == 0;
}

/* Should the metastore count a table's files?  The call or the table can say not to. */
bool
catalog_hms_wants_sizes(const HiveEnvironment *environment, Jsonb *properties)
{
	const char *key = "DO_NOT_UPDATE_STATS";

	return !catalog_is_true(catalog_hms_option(environment, key)) &&
		   !catalog_is_true(catalog_json_get_text(properties, key));
}

Jsonb *
catalog_hms_properties(ThriftMap map)
{
	CatalogJson *json = catalog_json_start();

	for (int i = 0; i < map.count; i++)
		catalog_json_put_text(json, ((char **) map.keys)[i], ((char **) map.values)[i]);
	return catalog_json_finish(json);
}

/* A null pointer gives an empty map. */
ThriftMap
catalog_hms_parameters(Jsonb *properties)
{
	List *members = properties ? catalog_json_members(&properties->root) : NIL;
	int count = list_length(members);
	char **keys = palloc_array(char *, count);
	char **values = palloc_array(char *, count);

	for (int i = 0; i < count; i++)
	{
		CatalogJsonMember *member = list_nth(members, i);

		keys[i] = member->key;
		values[i] = catalog_json_scalar_text(&member->value);
	}
	return (ThriftMap){keys, values, count};
}

/* These two leave out what is absent. */
void
catalog_hms_put_text(CatalogJson *json, const char *key, const char *text)
{
	if (text != NULL)
		catalog_json_put_text(json, key, text);
}

/* As text, so that the object can be merged as properties are. */
void
catalog_hms_put_number(CatalogJson *json, const char *key, ThriftOptional number)
{
	if (number.is_set)
		catalog_json_put_text(json, key, psprintf("%lld", (long long) number.value));
}

/* A boolean counts as 0 or 1. */
ThriftOptional
catalog_hms_get_number(Jsonb *object, const char *key)
{
	JsonbValue *value = catalog_json_get(object, key);
	char *digits;

	if (value != NULL && value->type == jbvBool)
		return THRIFT_SOME(value->val.boolean);
	digits = value ? catalog_json_scalar_text(value) : NULL;
	return digits ? THRIFT_SOME(strtoll(digits, NULL, 10)) : (ThriftOptional){0};
}

/* Hive's owner is only text to us.  An empty one stands for none. */
void
catalog_hms_put_owner(CatalogJson *json, const char *owner, ThriftOptional type)
{
	catalog_json_put_text(json, "owner", owner ? owner : "");
	catalog_hms_put_number(json, "owner_type", type);
}

/* Where no engine has stored one, it is the role that owns the object. */
char *
catalog_hms_get_owner(Jsonb *object, Oid role, ThriftOptional *type)
{
	char *owner = catalog_json_get_text(object, "owner");

	*type = catalog_hms_get_number(object, "owner_type");
	if (!type->is_set && !catalog_same_text(owner, ""))
		*type = THRIFT_SOME(HIVE_USER);
	return owner ? catalog_altered_text(NULL, owner) : catalog_role_name(role);
}
