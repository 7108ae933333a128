/*
 * server.c
 *		The methods that ask about the metastore itself.
 */
#include "postgres.h"

#include "access/xlog.h"
#include "miscadmin.h"
#include "utils/timestamp.h"

#include "api/hms/fields.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/txn.h"

/* In fb303's enumeration. */
#define STATUS_ALIVE 2

typedef struct Arguments
{
	char *key;
	char *value;
} Arguments;

typedef struct Setting
{
	const char *key; /* less "hive." and "metastore.", which Hive 3 made optional */
	const char *value;
	bool is_tuning; /* does no answer depend on it? */
} Setting;

/* The settings that Hive lets a client change for its connection. */
static const Setting settings[] = {
	{"try.direct.sql", "true", true},
	{"try.direct.sql.ddl", "true", true},
	{"client.socket.timeout", "600s", true},
	{"client.capability.check", "false", true},
	{"partition.name.whitelist.pattern", "", false},
	{"disallow.incompatible.col.type.changes", "true", false},
};

static const char *
skip_prefix(const char *key, const char *prefix)
{
	return strncmp(key, prefix, strlen(prefix)) == 0 ? key + strlen(prefix) : key;
}

static const char *
short_key(const char *key)
{
	return skip_prefix(skip_prefix(key, "hive."), "metastore.");
}

static const Setting *
find_setting(const char *key)
{
	for (size_t i = 0; i < lengthof(settings); i++)
	{
		if (strcmp(short_key(key), settings[i].key) == 0)
			return &settings[i];
	}
	return NULL;
}

static const Setting *
require_setting(const char *key)
{
	const Setting *setting = find_setting(key);

	if (setting == NULL)
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_OBJECT),
				 errmsg("invalid configuration key \"%s\"", catalog_excerpt(key))));
	return setting;
}

static void
get_meta_conf(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &require_setting(((Arguments *) arguments)->key)->value);
}

/* A connection has no state, so a setting that would change an answer is refused. */
static void
set_meta_conf(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	const Setting *setting = require_setting(args->key);

	if (!setting->is_tuning && !catalog_same_text(args->value, setting->value))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("\"%s\" can only be \"%s\"", args->key, setting->value)));
}

static void
get_config_value(HmsCall *call, void *arguments)
{
	Arguments *args = arguments;
	const Setting *setting = find_setting(args->key);
	const char *value = setting ? setting->value : args->value;

	if (strcmp(short_key(args->key), "warehouse.dir") == 0 &&
		*catalog_warehouse != '\0')
		value = catalog_warehouse;
	else if (strcmp(short_key(args->key), "catalog.default") == 0)
		value = catalog_default_catalog;
	else if (strcmp(short_key(args->key), "txn.timeout") == 0)
	{
		/* Trino sends its heartbeats at half of this. */
		value = psprintf("%lldms", (long long) (catalog_txn_deadline(0) / 1000));
	}
	if (value != NULL)
		catalog_hms_reply(call, &value);
}

/* The same on a standby and through every gateway, and another in a restored copy. */
static void
get_uuid(HmsCall *call, void *arguments)
{
	uint64 system = GetSystemIdentifier();
	char *uuid = psprintf("%08x-%04x-%04x-0000-%012x", (uint32) (system >> 32),
						  (uint16) (system >> 16), (uint16) system, MyDatabaseId);

	catalog_hms_reply(call, &uuid);
}

/* That of fb303's interface, as Hive 2 and 3 give it. */
static void
get_version(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(const char *){"3.0"});
}

static void
get_name(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(const char *){"catalog"});
}

/* Had the database not answered, the gateway would have failed the call. */
static void
get_status(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(int32){STATUS_ALIVE});
}

static void
alive_since(HmsCall *call, void *arguments)
{
	catalog_hms_reply(call, &(int64){timestamptz_to_time_t(PgStartTime)});
}

/* Every call reads what has committed, so there is nothing to flush. */
static void
flush_cache(HmsCall *call, void *arguments)
{
}

/* clang-format off */
#define KEY NEEDS(1, key, text)
#define VALUE TEXT(2, value)

static const HmsMethod methods[] = {
	{"getMetaConf", get_meta_conf, THRIFT_MEMBERS(KEY), &catalog_thrift_text, {HMS_META}},
	{"setMetaConf", set_meta_conf, THRIFT_MEMBERS(KEY, VALUE), NULL, {HMS_META}},
	{"get_config_value", get_config_value, THRIFT_MEMBERS(KEY, VALUE),
	 &catalog_thrift_text, {HMS_CONFIG_VALUE_SECURITY}},
	{"get_metastore_db_uuid", get_uuid, NULL, &catalog_thrift_text, {HMS_META}},
	{"flushCache", flush_cache},
	{"getVersion", get_version, NULL, &catalog_thrift_text},
	{"getName", get_name, NULL, &catalog_thrift_text},
	{"getStatus", get_status, NULL, &catalog_thrift_i32},
	{"aliveSince", alive_since, NULL, &catalog_thrift_i64},
	{0}
};
/* clang-format on */

const HmsFamily catalog_hms_server_methods = {sizeof(Arguments), methods};
