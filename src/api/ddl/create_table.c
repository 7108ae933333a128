/*
 * create_table.c
 *		CREATE TABLE, in Hive's form and in Spark's.
 *
 * Both give a table that any engine can read: USING parquet is STORED AS parquet.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "api/ddl/statements.h"
#include "base/text.h"
#include "model/pointer.h"
#include "types/file_format.h"
#include "types/properties.h"

/* What the statement says, before any of it is checked against the catalog. */
typedef struct NewTable
{
	List *columns;
	List *keys;		   /* one with no type names a column */
	List *constraints; /* of CatalogConstraint */
	CatalogName like;
	char *comment;
	char *location;
	char *provider; /* after USING; in lower case, unless it is a class */
	char *handler;	/* after STORED BY */
	bool has_hive_format;
	CatalogJson *storage;
	Jsonb *options;
	Jsonb *properties;
} NewTable;

pg_noreturn static void
refuse_iceberg(void)
{
	catalog_ddl_refuse("creating an Iceberg table",
					   "An engine must write its metadata, which register_table() "
					   "then takes.");
}

static void
read_comment(CatalogDdl *ddl, NewTable *table)
{
	table->comment = catalog_ddl_string(ddl);
}

static void
read_location(CatalogDdl *ddl, NewTable *table)
{
	table->location = catalog_ddl_location(ddl);
}

static void
read_like(CatalogDdl *ddl, NewTable *table)
{
	table->like = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
}

static void
read_properties(CatalogDdl *ddl, NewTable *table)
{
	table->properties = catalog_ddl_properties(ddl);
}

static void
read_options(CatalogDdl *ddl, NewTable *table)
{
	table->options = catalog_ddl_properties(ddl);
}

static void
read_provider(CatalogDdl *ddl, NewTable *table)
{
	table->provider = catalog_ddl_property_key(ddl);
	if (strchr(table->provider, '.') == NULL)
		table->provider = catalog_fold(table->provider);
	if (strcmp(table->provider, CATALOG_ICEBERG) == 0)
		refuse_iceberg();
}

/* (name type, ...) as in Hive, or (name, ...) as in Spark. */
static void
read_keys(CatalogDdl *ddl, NewTable *table)
{
	catalog_ddl_expect(ddl, "(");
	do
	{
		CatalogDdl ahead = *ddl;
		CatalogColumn *key = palloc0(sizeof(CatalogColumn));

		key->name = catalog_ddl_identifier(&ahead, "a column name");
		if (catalog_ddl_peek(&ahead, "("))
			catalog_ddl_refuse(psprintf("partitioning by %s()", key->name),
							   "Only an Iceberg table has partition transforms.");
		if (catalog_ddl_peek(&ahead, ",|)"))
			*ddl = ahead;
		else
			key = catalog_ddl_column(ddl, &table->constraints);
		table->keys = lappend(table->keys, key);
	} while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
}

static void
read_buckets(CatalogDdl *ddl, NewTable *table)
{
	catalog_ddl_buckets(ddl, table->storage);
}

static void
read_skew(CatalogDdl *ddl, NewTable *table)
{
	catalog_ddl_skew(ddl, table->storage);
}

static void
read_row_format(CatalogDdl *ddl, NewTable *table)
{
	table->has_hive_format = true;
	if (catalog_ddl_accept(ddl, "serde"))
		catalog_ddl_serde(ddl, table->storage);
	else if (catalog_ddl_accept(ddl, "delimited"))
		catalog_ddl_delimiters(ddl, table->storage);
	else
		catalog_ddl_expected(ddl, "DELIMITED or SERDE");
}

static void
read_stored(CatalogDdl *ddl, NewTable *table)
{
	table->has_hive_format = true;
	if (!catalog_ddl_accept(ddl, "by"))
	{
		catalog_ddl_expect(ddl, "as");
		catalog_ddl_file_format(ddl, table->storage);
		return;
	}

	if (catalog_ddl_peek(ddl, "iceberg"))
		refuse_iceberg();
	table->handler = catalog_ddl_string(ddl);
	if (strstr(table->handler, "HiveIcebergStorageHandler") != NULL)
		refuse_iceberg();
	if (catalog_ddl_accept(ddl, "with serdeproperties"))
		catalog_json_put_jsonb(table->storage, "serde_properties",
							   catalog_ddl_properties(ddl));
}

typedef struct Clause
{
	const char *phrase;
	void (*read)(CatalogDdl *ddl, NewTable *table);
} Clause;

static const Clause clauses[] = {
	{"comment", read_comment},
	{"partitioned by", read_keys},
	{"clustered by", read_buckets},
	{"skewed by", read_skew},
	{"row format", read_row_format},
	{"stored", read_stored},
	{"using", read_provider},
	{"options", read_options},
	{"location", read_location},
	{"tblproperties", read_properties},
	{"like", read_like},
};

/* As in Spark, they may come in any order. */
static void
read_clauses(CatalogDdl *ddl, NewTable *table)
{
	bool seen[lengthof(clauses)] = {0};

	while (!catalog_ddl_at_end(ddl))
	{
		const char *start = ddl->scanner.next;
		const Clause *clause = CATALOG_DDL_MATCH(ddl, clauses);

		if (clause == NULL && catalog_ddl_peek(ddl, "as|select|with"))
			catalog_ddl_refuse("CREATE TABLE AS SELECT", CATALOG_NEEDS_ENGINE);
		if (clause == NULL && catalog_ddl_peek(ddl, "cluster by"))
			catalog_ddl_refuse("CLUSTER BY", CATALOG_NEEDS_ENGINE);
		if (clause == NULL && catalog_ddl_peek(ddl, "default collation"))
			catalog_ddl_refuse("DEFAULT COLLATION", "Give each column its COLLATE.");
		if (clause == NULL)
			catalog_ddl_expected(ddl, "a table clause or the end of the statement");
		if (seen[clause - clauses])
			catalog_ddl_fail(ddl, start, "A clause is repeated");
		seen[clause - clauses] = true;

		clause->read(ddl, table);
		if (table->provider != NULL && table->has_hive_format &&
			strcmp(table->provider, "hive") != 0)
			catalog_ddl_fail(ddl, start, "USING cannot go with ROW FORMAT or STORED");
		if (table->like.object != NULL && table->columns != NIL)
			catalog_ddl_fail(ddl, start, "LIKE cannot go with a list of columns");
	}
}

static void
add_property(NewTable *table, const char *key, const char *value)
{
	table->properties =
		catalog_properties_merge(catalog_properties_one(key, value), table->properties);
}

/* The format that a provider stands for, or NULL if only Spark can read it. */
const char *
catalog_ddl_provider_format(const char *provider)
{
	static const char *const formats[][2] = {
		{"parquet", "parquet"}, {"orc", "orc"},	  {"avro", "avro"},
		{"csv", "csv"},			{"json", "json"}, {"text", "textfile"},
		{"hive", "textfile"},
	};

	for (size_t i = 0; i < lengthof(formats); i++)
	{
		if (strcmp(provider, formats[i][0]) == 0)
			return formats[i][1];
	}
	return NULL;
}

/* Hive's CSV SerDe has its own names for Spark's options. */
static void
translate_csv_option(NewTable *table, CatalogJson *serde_properties, const char *key,
					 const char *value)
{
	static const char *const names[][2] = {{"sep", "separatorChar"},
										   {"delimiter", "separatorChar"},
										   {"quote", "quoteChar"},
										   {"escape", "escapeChar"}};

	for (size_t i = 0; i < lengthof(names); i++)
	{
		if (catalog_same_name(key, names[i][0]))
			catalog_json_put_text(serde_properties, names[i][1], value);
	}
	if (catalog_same_name(key, "header") && catalog_is_true(value))
		add_property(table, "skip.header.line.count", "1");
}

/* OPTIONS as changes to the storage.  Most are SerDe properties, as Spark has them. */
static Jsonb *
storage_from_options(NewTable *table)
{
	static const char *const hive_options[][2] = {{"fileformat", "format"},
												  {"inputformat", "input_format"},
												  {"outputformat", "output_format"},
												  {"serde", "serde"}};
	List *members = catalog_json_members(&table->options->root);
	CatalogJson *storage = catalog_json_start();
	CatalogJson *serde_properties = catalog_json_start();
	Jsonb *rest;
	ListCell *cell;

	foreach(cell, members)
	{
		char *key = ((CatalogJsonMember *) lfirst(cell))->key;
		char *value = catalog_json_get_text(table->options, key);
		const char *field = NULL;

		for (size_t i = 0; i < lengthof(hive_options); i++)
		{
			if (catalog_same_text(table->provider, "hive") &&
				catalog_same_name(key, hive_options[i][0]))
				field = hive_options[i][1];
		}
		if (field != NULL)
			catalog_json_put_text(storage, field, value);
		else if (catalog_same_name(key, "path") && table->location == NULL)
			table->location = value;
		else
			catalog_json_put_text(serde_properties, key, value);
		if (catalog_same_text(table->provider, "csv"))
			translate_csv_option(table, serde_properties, key, value);
	}
	rest = catalog_json_finish(serde_properties);
	if (JB_ROOT_COUNT(rest) > 0)
		catalog_json_put_jsonb(storage, "serde_properties", rest);
	return catalog_json_finish(storage);
}

/* The storage that the clauses then change.  "liked" is that of LIKE's table. */
static Jsonb *
base_storage(NewTable *table, CatalogDdlCreate create, Jsonb *liked)
{
	const char *format = NULL;

	if (table->handler != NULL)
	{
		add_property(table, "storage_handler", table->handler);
		return catalog_json_empty();
	}
	if (table->provider != NULL &&
		(format = catalog_ddl_provider_format(table->provider)) == NULL)
	{
		/* This is how Spark itself records such a table. */
		add_property(table, CATALOG_PROVIDER_PROPERTY, table->provider);
		format = "sequencefile";
	}

	if (format == NULL && liked != NULL)
		return liked;

	/* Hive's own words bring Hive's default with them. */
	if (format == NULL)
		format = table->has_hive_format || create.external ? "textfile" : "parquet";
	return catalog_format_storage(format);
}

/* The whole storage, as changes that leave nothing of the model's default. */
static Jsonb *
resolve_storage(NewTable *table, Jsonb *storage)
{
	char *carried = catalog_json_get_text(table->properties, CATALOG_CARRIED_STORAGE);
	CatalogJson *json = catalog_json_start();

	if (table->options != NULL)
		storage = catalog_format_merge(storage, storage_from_options(table));
	storage = catalog_format_merge(storage, catalog_json_finish(table->storage));
	if (carried != NULL)
		storage = catalog_format_merge(
			storage,
			DatumGetJsonbP(DirectFunctionCall1(jsonb_in, CStringGetDatum(carried))));

	catalog_json_put_text(json, "input_format", NULL);
	catalog_json_put_text(json, "output_format", NULL);
	catalog_json_put_text(json, "serde", NULL);
	catalog_json_put_members(json, storage);
	return catalog_json_finish(json);
}

/* Takes the columns and keys of LIKE's table.  Returns its storage, if it has any. */
static Jsonb *
copy_liked_table(NewTable *table)
{
	CatalogTable *source = catalog_table_get(table->like);
	CatalogTableDefinition *definition = catalog_table_definition(source);

	if (source->metadata_location != NULL)
		catalog_table_require_hive(source);
	table->columns = definition->columns;
	table->keys = list_concat(definition->keys, table->keys);
	return source->type == CATALOG_VIEW ? NULL : definition->storage;
}

/* A key that only names a column takes it out of the list of columns. */
static void
resolve_keys(NewTable *table, CatalogName name)
{
	ListCell *cell;

	foreach(cell, table->keys)
	{
		CatalogColumn *key = lfirst(cell);
		CatalogTableDefinition rest = {.columns = table->columns};

		CHECK_FOR_INTERRUPTS();
		if (key->type != NULL)
			continue;
		lfirst(cell) =
			catalog_definition_column(catalog_name_to_string(name), &rest, key->name);
		table->columns = list_delete_ptr(table->columns, lfirst(cell));
	}
}

static List *
carried_constraints(Jsonb *properties)
{
	char *text = catalog_json_get_text(properties, CATALOG_CARRIED_CONSTRAINTS);
	List *constraints = NIL;
	CatalogDdl ddl;

	if (text == NULL)
		return NIL;
	ddl = catalog_ddl_open(text);
	do
		constraints = lappend(constraints, catalog_ddl_constraint(&ddl));
	while (catalog_ddl_accept(&ddl, ","));
	catalog_ddl_end(&ddl);
	return constraints;
}

static CatalogTableOptions
resolve_options(NewTable *table, CatalogDdlCreate create, Jsonb *liked)
{
	Jsonb *storage = resolve_storage(table, base_storage(table, create, liked));
	CatalogTableOptions options = catalog_ddl_table_properties(table->properties);
	char *type = catalog_json_get_text(table->properties, "table_type");

	/* Athena's way to ask for one. */
	if (type != NULL && catalog_same_name(type, CATALOG_ICEBERG))
		refuse_iceberg();

	options.storage = storage;
	options.location = table->location;
	if (table->comment != NULL)
		options.comment = table->comment;
	if (create.external || create.managed ||
		catalog_is_true(
			catalog_json_get_text(table->properties, CATALOG_CARRIED_MANAGED)))
	{
		options.has_external = true;
		options.external = create.external;
	}
	return options;
}

void
catalog_ddl_create_table(CatalogDdl *ddl, CatalogDdlCreate create)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	NewTable table = {.storage = catalog_json_start()};
	CatalogTableDefinition definition = {.format = "parquet"};
	CatalogTableOptions options;

	if (catalog_ddl_peek(ddl, "("))
		table.columns = catalog_ddl_columns(ddl, &table.constraints);
	read_clauses(ddl, &table);
	if (create.transactional)
		add_property(&table, "transactional", "true");

	options = resolve_options(&table, create,
							  table.like.object ? copy_liked_table(&table) : NULL);
	resolve_keys(&table, name);
	definition.columns = table.columns;
	definition.keys = table.keys;

	if (create.or_replace)
		(void) catalog_drop_table(name, true, false);
	if (catalog_create_table(name, &definition, options, create.if_not_exists))
		catalog_ddl_add_constraints(
			name,
			list_concat(table.constraints, carried_constraints(table.properties)));
}
