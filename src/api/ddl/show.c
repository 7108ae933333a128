/*
 * show.c
 *		SHOW and DESCRIBE.
 *
 * These read the public views as the caller, so they show no more than those do.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "base/arrays.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"
#include "model/partition_scan.h"
#include "model/view.h"
#include "types/pattern.h"

#define READ_VIEW(sql, ...)                                                            \
	catalog_query_as(catalog_acting_role(), CATALOG_SEE_STATEMENT, sql, __VA_ARGS__)

/* The arguments are a catalog's name, a database's, and patterns. */
#define IN_DATABASE(column)                                                            \
	" WHERE catalog_name = $1 AND database_name = $2"                                  \
	"  AND lower(" column " COLLATE \"C\") LIKE ANY ($3)"                              \
	" ORDER BY " column " COLLATE \"C\""

/* A row's columns as rows of (name, value), in order and less the empty ones. */
#define AS_DETAILS(query)                                                              \
	"SELECT key, value FROM (" query ") r,"                                            \
	"  json_each_text(row_to_json(r)) WITH ORDINALITY"                                 \
	" WHERE value NOT IN ('{}', '[]') ORDER BY ordinality"

/* What SHOW TABLES and its like are asked for. */
typedef struct Selection
{
	CatalogName parent; /* as it was spelt when created */
	CatalogArg patterns;
} Selection;

/* A table or a view of any kind, as the public views know it. */
typedef struct TableKey
{
	CatalogArg full_name;
	CatalogArg is_temporary;
} TableKey;

/* [[LIKE] 'pattern'], to the end of the statement. */
static CatalogArg
read_patterns(CatalogDdl *ddl)
{
	const char *pattern = "*";

	if (catalog_ddl_accept(ddl, "like") || catalog_ddl_at_string(ddl))
		pattern = catalog_ddl_string(ddl);
	catalog_ddl_end(ddl);
	return catalog_arg_texts(catalog_strings_array(catalog_pattern_to_like(pattern)));
}

/* [IN parent] [[LIKE] 'pattern'] */
static Selection
read_selection(CatalogDdl *ddl, CatalogDepth depth)
{
	Selection selection = {
		.parent = {catalog_default_catalog,
				   depth == CATALOG_DEPTH_DATABASE ? catalog_default_database : NULL,
				   NULL}};
	CatalogKind kind = catalog_namespace_kind(selection.parent);
	CatalogObject *parent;

	if (catalog_ddl_accept(ddl, "in|from"))
		selection.parent = catalog_ddl_name(ddl, depth);
	selection.patterns = read_patterns(ddl);

	/* The stock catalog and database are there for users before they are stored. */
	parent = catalog_find(kind, selection.parent, CATALOG_SEE_STATEMENT);
	if (parent != NULL)
		selection.parent = parent->name;
	else if (!catalog_name_is_stock(selection.parent))
		catalog_report_missing(kind, selection.parent, CATALOG_SEE_STATEMENT);
	return selection;
}

/* Returns rows of up to three text columns. */
static void
return_rows(CatalogDdl *ddl, List *rows, int columns)
{
	ListCell *cell;

	foreach(cell, rows)
	{
		const char *fields[3];

		for (int i = 0; i < columns; i++)
			fields[i] = catalog_next_text(lfirst(cell));
		catalog_ddl_return(ddl, fields, columns);
	}
}

void
catalog_ddl_show_catalogs(CatalogDdl *ddl)
{
	CatalogArg patterns = read_patterns(ddl);

	return_rows(ddl,
				READ_VIEW("SELECT catalog_name FROM catalog.catalogs"
						  " WHERE lower(catalog_name) LIKE ANY ($1) ORDER BY 1",
						  patterns),
				1);
}

void
catalog_ddl_show_databases(CatalogDdl *ddl)
{
	Selection selection = read_selection(ddl, CATALOG_DEPTH_CATALOG);

	return_rows(
		ddl,
		READ_VIEW("SELECT database_name FROM catalog.databases"
				  " WHERE catalog_name = $1 AND lower(database_name) LIKE ANY ($2)"
				  " ORDER BY 1",
				  catalog_arg_text(selection.parent.catalog), selection.patterns),
		1);
}

/* Rows of a name, a full name and whether it is temporary. */
static List *
selected_tables(CatalogDdl *ddl, bool only_views)
{
	Selection selection = read_selection(ddl, CATALOG_DEPTH_DATABASE);

	return READ_VIEW(
		"SELECT table_name, full_name, is_temporary FROM (SELECT * FROM catalog.tables"
		"  WHERE table_type = 'view' OR NOT $4) t" IN_DATABASE("table_name"),
		catalog_arg_text(selection.parent.catalog),
		catalog_arg_text(selection.parent.database), selection.patterns,
		catalog_arg_bool(only_views));
}

void
catalog_ddl_show_tables(CatalogDdl *ddl)
{
	return_rows(ddl, selected_tables(ddl, false), 1);
}

void
catalog_ddl_show_views(CatalogDdl *ddl)
{
	return_rows(ddl, selected_tables(ddl, true), 1);
}

void
catalog_ddl_show_functions(CatalogDdl *ddl)
{
	Selection selection = read_selection(ddl, CATALOG_DEPTH_DATABASE);

	return_rows(
		ddl,
		READ_VIEW(
			"SELECT function_name FROM catalog.functions" IN_DATABASE("function_name"),
			catalog_arg_text(selection.parent.catalog),
			catalog_arg_text(selection.parent.database), selection.patterns),
		1);
}

/* Raises an error unless the caller may read it. */
static TableKey
find_table(CatalogName name)
{
	char *temporary = catalog_temporary_view_name(name);

	return (TableKey){catalog_arg_text(temporary
										   ? temporary
										   : catalog_table_get(name)->object.full_name),
					  catalog_arg_bool(temporary != NULL)};
}

/* Rows of a name, a type and a comment. */
static List *
column_rows(TableKey table, bool only_keys)
{
	return READ_VIEW("SELECT column_name, data_type::text, comment FROM catalog.columns"
					 " WHERE full_name = $1 AND (is_partition_key OR NOT $2)"
					 " ORDER BY ordinal_position",
					 table.full_name, catalog_arg_bool(only_keys));
}

/* IN table [IN database] */
void
catalog_ddl_show_columns(CatalogDdl *ddl)
{
	CatalogName name;

	catalog_ddl_expect(ddl, "in|from");
	name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	if (catalog_ddl_accept(ddl, "in|from"))
	{
		char *table = name.object;

		name = catalog_ddl_name(ddl, CATALOG_DEPTH_DATABASE);
		name.object = table;
	}
	catalog_ddl_end(ddl);
	return_rows(ddl, column_rows(find_table(name), false), 1);
}

/* table [(key)].  Asked for one property, it gives just the value, as Hive does. */
void
catalog_ddl_show_properties(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	char *key = NULL;
	TableKey table;

	if (catalog_ddl_accept(ddl, "("))
	{
		key = catalog_ddl_property_key(ddl);
		catalog_ddl_expect(ddl, ")");
	}
	catalog_ddl_end(ddl);

	table = find_table(name);
	return_rows(
		ddl,
		READ_VIEW(
			"SELECT CASE WHEN $3 IS NULL THEN key || E'\\t' || value ELSE value END"
			" FROM catalog.tables, jsonb_each_text(properties)"
			" WHERE full_name = $1 AND is_temporary = $2 AND key = coalesce($3, key)"
			" ORDER BY key COLLATE \"C\"",
			table.full_name, table.is_temporary, catalog_arg_text(key)),
		1);
}

void
catalog_ddl_show_create_table(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);

	(void) catalog_ddl_accept(ddl, "as serde");
	catalog_ddl_end(ddl);
	CATALOG_DDL_ROW(ddl, catalog_ddl_print_table(name));
}

static void
return_table_details(CatalogDdl *ddl, TableKey table)
{
	return_rows(
		ddl,
		READ_VIEW(AS_DETAILS("SELECT full_name AS \"Name\", table_type AS \"Type\","
							 "  format AS \"Format\", owner AS \"Owner\","
							 "  comment AS \"Comment\", location AS \"Location\","
							 "  metadata_location AS \"Metadata Location\","
							 "  properties AS \"Table Properties\""
							 " FROM catalog.tables"
							 " WHERE full_name = $1 AND is_temporary = $2"),
				  table.full_name, table.is_temporary),
		2);
	return_rows(
		ddl,
		READ_VIEW("SELECT 'View Text (' || dialect || ')', query FROM catalog.views"
				  " WHERE full_name = $1 AND is_temporary = $2 AND query IS NOT NULL"
				  " ORDER BY dialect COLLATE \"C\"",
				  table.full_name, table.is_temporary),
		2);
}

/* Read from the model: the view would look at every partition's storage, too. */
static void
return_storage_details(CatalogDdl *ddl, const CatalogDescriptor *descriptor)
{
	static const char *const labels[][2] = {
		{"serde", "Serde Library"},
		{"input_format", "InputFormat"},
		{"output_format", "OutputFormat"},
		{"serde_properties", "Storage Properties"},
		{"bucket_count", "Num Buckets"},
		{"bucket_columns", "Bucket Columns"},
		{"sort_columns", "Sort Columns"},
		{"sort_directions", "Sort Directions"},
		{"skewed_columns", "Skewed Columns"},
		{"skewed_values", "Skewed Values"},
	};

	for (size_t i = 0; i < lengthof(labels); i++)
	{
		JsonbValue *value = catalog_json_get(descriptor->storage, labels[i][0]);

		if (value != NULL)
			CATALOG_DDL_ROW(ddl, labels[i][1],
							value->type == jbvBinary
								? JsonbToCString(NULL, value->val.binary.data,
												 value->val.binary.len)
								: catalog_json_scalar_text(value));
	}
}

static void
return_partition_details(CatalogDdl *ddl, CatalogTable *table, const char *name)
{
	CatalogPartition *sought = catalog_partition_sought(table, name);
	CatalogPartition *partition = catalog_partition_find(table, sought);
	Jsonb *properties;

	if (partition == NULL)
		catalog_partition_report_missing(table, sought);
	properties = catalog_partition_properties(partition);

	CATALOG_DDL_ROW(ddl, "# Detailed Partition Information");
	CATALOG_DDL_ROW(ddl, "Partition", catalog_partition_name(table, partition));
	CATALOG_DDL_ROW(ddl, "Location", catalog_partition_location(table, partition));
	if (properties != NULL)
		CATALOG_DDL_ROW(
			ddl, "Partition Properties",
			JsonbToCString(NULL, &properties->root, (int) VARSIZE(properties)));
	return_storage_details(ddl,
						   catalog_table_descriptor(table, partition->descriptor_id));
}

void
catalog_ddl_show_table_extended(CatalogDdl *ddl)
{
	List *rows = selected_tables(ddl, false);
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow *row = lfirst(cell);
		TableKey table;

		CATALOG_DDL_ROW(ddl, psprintf("# %s", catalog_next_text(row)));
		table.full_name = catalog_arg_text(catalog_next_text(row));
		table.is_temporary = catalog_arg_bool(catalog_next_bool(row));
		return_table_details(ddl, table);
	}
}

static void
describe_column(CatalogDdl *ddl, TableKey table, const char *name)
{
	List *rows = column_rows(table, false);
	ListCell *cell;

	foreach(cell, rows)
	{
		CatalogRow row = *(CatalogRow *) lfirst(cell);

		if (catalog_same_name(catalog_next_text(&row), name))
		{
			return_rows(ddl, list_make1(lfirst(cell)), 3);
			return;
		}
	}
	catalog_report_no_column(TextDatumGetCString(table.full_name.value), name);
}

/* [TABLE] [EXTENDED | FORMATTED] table [PARTITION (...)] [column] */
void
catalog_ddl_describe_table(CatalogDdl *ddl)
{
	char *partition = NULL;
	char *column = NULL;
	bool extended;
	CatalogName name;
	TableKey table;
	List *keys;

	(void) catalog_ddl_accept_before_name(ddl, "table|view");
	extended = catalog_ddl_accept_before_name(ddl, "extended|formatted");
	name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	if (catalog_ddl_accept(ddl, "partition"))
		partition = catalog_ddl_partition_name(ddl);
	if (!catalog_ddl_at_end(ddl))
		column = catalog_ddl_identifier(ddl, "a column name");
	catalog_ddl_end(ddl);

	table = find_table(name);
	if (column != NULL)
	{
		describe_column(ddl, table, column);
		return;
	}
	return_rows(ddl, column_rows(table, false), 3);
	keys = column_rows(table, true);
	if (keys != NIL)
		CATALOG_DDL_ROW(ddl, "# Partition Information");
	return_rows(ddl, keys, 3);

	if (partition != NULL)
		return_partition_details(ddl, catalog_table_get(name), partition);
	else if (extended)
	{
		CATALOG_DDL_ROW(ddl, "# Detailed Table Information");
		return_table_details(ddl, table);
		if (!catalog_is_temporary_view(name))
			return_storage_details(
				ddl, catalog_table_own_descriptor(catalog_table_get(name)));
	}
}

/* [EXTENDED] name, to the end of the statement.  Returns the full name. */
static CatalogArg
read_described(CatalogDdl *ddl, CatalogKind kind)
{
	CatalogName name;

	(void) catalog_ddl_accept_before_name(ddl, "extended");
	name = catalog_ddl_name(ddl, catalog_kind_depth(kind));
	catalog_ddl_end(ddl);
	return catalog_arg_text(catalog_get(kind, name, false)->full_name);
}

void
catalog_ddl_describe_database(CatalogDdl *ddl)
{
	CatalogArg name = read_described(ddl, CATALOG_KIND_DATABASE);

	return_rows(
		ddl,
		READ_VIEW(AS_DETAILS("SELECT full_name AS \"Name\", owner AS \"Owner\","
							 "  comment AS \"Comment\", location AS \"Location\","
							 "  properties AS \"Properties\""
							 " FROM catalog.databases WHERE full_name = $1"),
				  name),
		2);
}

void
catalog_ddl_describe_function(CatalogDdl *ddl)
{
	CatalogArg name = read_described(ddl, CATALOG_KIND_FUNCTION);

	return_rows(
		ddl,
		READ_VIEW(AS_DETAILS("SELECT full_name AS \"Name\", class_name AS \"Class\","
							 "  resources AS \"Resources\", parameters AS \"Input\","
							 "  return_type AS \"Returns\", body AS \"Body\","
							 "  comment AS \"Comment\", properties AS \"Properties\""
							 " FROM catalog.functions WHERE full_name = $1"),
				  name),
		2);
}
