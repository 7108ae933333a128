/*
 * layout.c
 *		The clauses that say how files are laid out, in CREATE TABLE and ALTER TABLE.
 *
 * Each is read from after its opening words, into fields of the model's "storage".
 */
#include "postgres.h"

#include "api/ddl/statements.h"

#define MAX_BUCKETS 999999999

typedef struct FormatWord
{
	const char *phrase;
	const char *format;
} FormatWord;

static const FormatWord format_words[] = {
	{"parquet|parquetfile", "parquet"}, {"orc|orcfile", "orc"},
	{"avro|avrofile", "avro"},			{"textfile", "textfile"},
	{"jsonfile|json", "json"},			{"csv", "csv"},
	{"sequencefile", "sequencefile"},	{"rcfile", "rcfile"},
};

typedef struct Delimiter
{
	const char *phrase;
	const char *property;
	const char *second_property;
} Delimiter;

/* Hive 2, and so Spark, misspell one of these; later versions do not. */
static const Delimiter delimiters[] = {
	{"fields terminated by", "field.delim", "serialization.format"},
	{"escaped by", "escape.delim", NULL},
	{"collection items terminated by", "collection.delim", "colelction.delim"},
	{"map keys terminated by", "mapkey.delim", NULL},
	{"lines terminated by", "line.delim", NULL},
	{"null defined as", "serialization.null.format", NULL},
};

/* name | INPUTFORMAT 'class' OUTPUTFORMAT 'class' [SERDE 'class'] */
void
catalog_ddl_file_format(CatalogDdl *ddl, CatalogJson *storage)
{
	const FormatWord *word = CATALOG_DDL_MATCH(ddl, format_words);

	if (word != NULL)
	{
		catalog_json_put_text(storage, "format", word->format);
		return;
	}
	if (!catalog_ddl_accept(ddl, "inputformat"))
		catalog_ddl_expected(ddl, "a file format");
	catalog_json_put_text(storage, "input_format", catalog_ddl_string(ddl));
	catalog_ddl_expect(ddl, "outputformat");
	catalog_json_put_text(storage, "output_format", catalog_ddl_string(ddl));
	if (catalog_ddl_accept(ddl, "serde"))
		catalog_json_put_text(storage, "serde", catalog_ddl_string(ddl));
}

/* 'class' [WITH SERDEPROPERTIES (...)] */
void
catalog_ddl_serde(CatalogDdl *ddl, CatalogJson *storage)
{
	catalog_json_put_text(storage, "serde", catalog_ddl_string(ddl));
	if (catalog_ddl_accept(ddl, "with serdeproperties"))
		catalog_json_put_jsonb(storage, "serde_properties",
							   catalog_ddl_properties(ddl));
}

/* What follows ROW FORMAT DELIMITED.  Hive prints SerDe properties after it, too. */
void
catalog_ddl_delimiters(CatalogDdl *ddl, CatalogJson *storage)
{
	const Delimiter *delimiter;

	catalog_json_begin_object(storage, "serde_properties");
	while ((delimiter = CATALOG_DDL_MATCH(ddl, delimiters)) != NULL)
	{
		char *value = catalog_ddl_string(ddl);

		catalog_json_put_text(storage, delimiter->property, value);
		if (delimiter->second_property != NULL)
			catalog_json_put_text(storage, delimiter->second_property, value);
	}
	if (catalog_ddl_accept(ddl, "with serdeproperties"))
		catalog_json_put_members(storage, catalog_ddl_properties(ddl));
	catalog_json_end_object(storage);
}

/* (column [ASC | DESC], ...).  Directions are stored only if one is written. */
static void
read_sort_order(CatalogDdl *ddl, CatalogJson *storage)
{
	List *columns = NIL;
	List *directions = NIL;
	bool written = false;

	catalog_ddl_expect(ddl, "(");
	do
	{
		columns = lappend(columns, catalog_ddl_identifier(ddl, "a column name"));
		directions =
			lappend(directions, catalog_ddl_peek(ddl, "desc") ? "desc" : "asc");
		written |= catalog_ddl_accept(ddl, "asc|desc");
	} while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");

	catalog_json_put_strings(storage, "sort_columns", columns);
	if (written)
		catalog_json_put_strings(storage, "sort_directions", directions);
}

/* count BUCKETS */
void
catalog_ddl_bucket_count(CatalogDdl *ddl, CatalogJson *storage)
{
	int count;

	if (!catalog_require_integer(&ddl->scanner, "a number", MAX_BUCKETS, &count))
		catalog_ddl_expected(ddl, "a number");
	catalog_ddl_expect(ddl, "buckets");
	catalog_json_put_int(storage, "bucket_count", count);
}

/* (column, ...) [SORTED BY (...)] INTO count BUCKETS */
void
catalog_ddl_buckets(CatalogDdl *ddl, CatalogJson *storage)
{
	catalog_json_put_strings(storage, "bucket_columns", catalog_ddl_identifiers(ddl));
	catalog_json_put_text(storage, "sort_columns", NULL);
	catalog_json_put_text(storage, "sort_directions", NULL);
	if (catalog_ddl_accept(ddl, "sorted by"))
		read_sort_order(ddl, storage);
	catalog_ddl_expect(ddl, "into");
	catalog_ddl_bucket_count(ddl, storage);
}

/* value | (value, ...) */
static List *
read_skewed_value(CatalogDdl *ddl)
{
	List *values = NIL;

	if (!catalog_ddl_accept(ddl, "("))
		return list_make1(catalog_ddl_constant(ddl));
	do
		values = lappend(values, catalog_ddl_constant(ddl));
	while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return values;
}

/* (column, ...) ON (value, ...) [STORED AS DIRECTORIES] */
void
catalog_ddl_skew(CatalogDdl *ddl, CatalogJson *storage)
{
	catalog_json_put_strings(storage, "skewed_columns", catalog_ddl_identifiers(ddl));
	catalog_ddl_expect(ddl, "on (");
	catalog_json_begin_array(storage, "skewed_values");
	do
		catalog_json_put_strings(storage, NULL, read_skewed_value(ddl));
	while (catalog_ddl_accept(ddl, ","));
	catalog_json_end_array(storage);
	catalog_ddl_expect(ddl, ")");

	catalog_json_put_text(storage, "skewed_locations", NULL);
	catalog_json_put_text(storage, "stored_as_directories", NULL);
	if (catalog_ddl_accept(ddl, "stored as directories"))
		catalog_json_put_bool(storage, "stored_as_directories", true);
}
