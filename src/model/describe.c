/*
 * describe.c
 *		All that is known of one object, as lines for people to read.
 *
 * An object's details are its row of a public view, read as the caller.  So they
 * go by the names that users query, and a secret is masked here as it is there.
 */
#include "postgres.h"

#include "utils/json.h"

#include "model/access.h"
#include "model/constraint.h"
#include "model/definition.h"
#include "model/describe.h"
#include "model/partition_scan.h"
#include "model/summary.h"
#include "model/view.h"
#include "types/file_format.h"

/* The columns of a view's row for the object $1, as (name, value), less its names. */
#define DETAILS(view, condition)                                                       \
	"SELECT key, value::jsonb FROM (SELECT * FROM catalog." view                       \
	" WHERE full_name = $1" condition " LIMIT 1) v, json_each(to_json(v))"             \
	" WHERE key !~ '^(catalog|database|table|function|procedure|connector|type|storage|plan)_name$'"

static const char *const details_of_kind[] = {
	[CATALOG_KIND_CATALOG] = DETAILS("catalogs", ""),
	[CATALOG_KIND_DATABASE] = DETAILS("databases", "") " AND key <> 'levels'",
	[CATALOG_KIND_TABLE] = DETAILS(
		"tables",
		" ORDER BY is_temporary DESC") " AND key <> 'partition_keys' AND value::text <> 'false'",
	[CATALOG_KIND_FUNCTION] = DETAILS("functions", ""),
	[CATALOG_KIND_PROCEDURE] = DETAILS("procedures", ""),
	[CATALOG_KIND_CONNECTOR] = DETAILS("connectors", ""),
	[CATALOG_KIND_TYPE] = DETAILS("types", ""),
	[CATALOG_KIND_STORAGE] = DETAILS("storages", ""),
	[CATALOG_KIND_RESOURCE_PLAN] = DETAILS("resource_plans", ""),
};

/* What has no value is left out. */
static void
add_fact(List **facts, CatalogFact fact)
{
	if (fact.value != NULL)
		*facts = lappend(*facts, memcpy(palloc(sizeof(fact)), &fact, sizeof(fact)));
}

static void
add(List **facts, const char *section, const char *item, const char *value)
{
	add_fact(facts, (CatalogFact){section, item, value, NULL});
}

static char *
count_text(int64 count)
{
	return count == CATALOG_UNKNOWN_COUNT ? NULL : psprintf("%lld", (long long) count);
}

/* A scalar as it is, and the rest as JSON; NULL for null and for what is empty. */
static char *
json_text(JsonbValue *value)
{
	if (value->type == jbvNull)
		return NULL;
	if (value->type != jbvBinary)
		return catalog_json_scalar_text(value);
	if (JsonContainerSize(value->val.binary.data) == 0)
		return NULL;
	return JsonbToCString(NULL, value->val.binary.data, value->val.binary.len);
}

static int
compare_keys(const ListCell *a, const ListCell *b)
{
	return strcmp(((CatalogJsonMember *) lfirst(a))->key,
				  ((CatalogJsonMember *) lfirst(b))->key);
}

static void
add_members(List **facts, const char *section, Jsonb *object)
{
	List *members = object ? catalog_json_members(&object->root) : NIL;
	ListCell *cell;

	list_sort(members, compare_keys);
	foreach(cell, members)
	{
		CatalogJsonMember *member = lfirst(cell);

		add(facts, section, member->key, json_text(&member->value));
	}
}

/* Adds the rows of a DETAILS() query, and the properties after the rest. */
static void
add_details(List **facts, const char *sql, const char *full_name)
{
	List *rows = catalog_run(
		&(CatalogStatement){.sql = sql,
							.sight = CATALOG_SEE_STATEMENT,
							.nargs = 1,
							.args = (CatalogArg[]){catalog_arg_text(full_name)},
							.role = catalog_acting_role()});
	Jsonb *properties = NULL;
	ListCell *cell;

	foreach(cell, rows)
	{
		char *key = catalog_next_text(lfirst(cell));
		Jsonb *json = catalog_next_varlena(lfirst(cell));
		JsonbValue value;

		if (!JsonbExtractScalar(&json->root, &value))
			JsonbToJsonbValue(json, &value);
		if (strcmp(key, "properties") == 0 && catalog_json_is_object(&value))
			properties = json;
		else
			add(facts, "detail", key, json_text(&value));
	}
	add_members(facts, "property", properties);
}

static void
add_columns(List **facts, const char *section, List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);
		char *type =
			column->nullable ? column->type : psprintf("%s not null", column->type);

		add_fact(facts, (CatalogFact){section, column->name, type, column->comment});
	}
}

static void
append_names(StringInfo buf, List *names)
{
	ListCell *cell;

	foreach(cell, names)
		appendStringInfo(buf, "%s%s", foreach_current_index(cell) == 0 ? " (" : ", ",
						 (char *) lfirst(cell));
	if (names != NIL)
		appendStringInfoChar(buf, ')');
}

/* As in the view, a foreign key does not tell of a table that may not be seen. */
static void
append_reference(StringInfo buf, const CatalogConstraint *constraint)
{
	CatalogTable *table = (CatalogTable *) catalog_find_id(
		CATALOG_KIND_TABLE, constraint->referenced_id, CATALOG_SEE_STATEMENT);

	if (table == NULL || table->is_dropped ||
		!(table->object.privileges & CATALOG_SELECT))
		return;
	appendStringInfo(buf, " references %s", table->object.full_name);
	append_names(buf, constraint->referenced_columns);
}

static void
add_constraints(List **facts, const CatalogTable *table)
{
	List *constraints = catalog_constraints_of(table, table->object.sight);
	ListCell *cell;

	foreach(cell, constraints)
	{
		CatalogConstraint *constraint = lfirst(cell);
		StringInfo buf = makeStringInfo();

		appendStringInfoString(buf, catalog_constraint_type_name(constraint->type));
		append_names(buf, constraint->columns);
		if (constraint->type == CATALOG_FOREIGN_KEY)
			append_reference(buf, constraint);
		if (constraint->expression != NULL)
			appendStringInfo(buf, ": %s", constraint->expression);
		appendStringInfo(buf, "%s%s%s", constraint->enable ? ", enable" : "",
						 constraint->validate ? ", validate" : "",
						 constraint->rely ? ", rely" : "");
		add(facts, "constraint", constraint->name, buf->data);
	}
}

static void
add_indexes(List **facts, const CatalogTable *table)
{
	List *indexes = catalog_indexes_of(table);
	ListCell *cell;

	foreach(cell, indexes)
	{
		CatalogDefinition *index = lfirst(cell);
		StringInfo buf = makeStringInfo();

		appendStringInfoString(buf, "on");
		append_names(buf, catalog_json_get_strings(index->body, "columns"));
		add_fact(facts, (CatalogFact){"index", index->name, buf->data,
									  catalog_json_get_text(index->body, "comment")});
	}
}

static void
add_counts(List **facts, const int64 *counts)
{
	for (int i = 0; i < CATALOG_BASIC_COUNTS; i++)
		add(facts, "statistic", catalog_basic_count_names[i], count_text(counts[i]));
}

static void
append_statistic(StringInfo buf, const char *name, const char *value)
{
	if (value != NULL)
		appendStringInfo(buf, "%s%s %s", buf->len > 0 ? ", " : "", name, value);
}

static void
add_column_statistics(List **facts, const CatalogColumnStatistics *statistics)
{
	StringInfo buf = makeStringInfo();

	append_statistic(buf, "min", statistics->min);
	append_statistic(buf, "max", statistics->max);
	for (int i = 0; i < CATALOG_COLUMN_COUNTS; i++)
		append_statistic(buf, catalog_column_count_names[i],
						 count_text(statistics->counts[i]));
	if (statistics->avg_length >= 0)
		append_statistic(buf, "avg_length", psprintf("%g", statistics->avg_length));
	add_fact(facts,
			 (CatalogFact){"column statistic", statistics->column_name, buf->data,
						   psprintf("engine %s", statistics->engine)});
}

static void
add_statistics(List **facts, CatalogTable *table)
{
	CatalogSummary summary = catalog_summarize(table);
	List *columns =
		table->metadata_location ? NIL : catalog_merge_statistics(table, NULL);
	ListCell *cell;

	add(facts, "statistic", "partition_count", count_text(summary.partitions));
	if (summary.first != NULL)
	{
		add(facts, "statistic", "first_partition",
			catalog_partition_name(table, summary.first));
		add(facts, "statistic", "last_partition",
			catalog_partition_name(table, summary.last));
	}
	add_counts(facts, summary.counts);
	foreach(cell, columns)
		add_column_statistics(facts,
							  &((CatalogMergedStatistics *) lfirst(cell))->merged);
}

static List *
describe_table(CatalogTable *table)
{
	CatalogTableDefinition *definition = catalog_table_definition(table);
	List *facts = NIL;

	catalog_apply_not_null(table, definition);
	add_columns(&facts, "column", definition->columns);
	add_columns(&facts, "partition key", definition->keys);
	add_details(&facts, details_of_kind[CATALOG_KIND_TABLE], table->object.full_name);
	if (table->type == CATALOG_MATERIALIZED_VIEW)
		add_details(&facts,
					DETAILS("materialized_views",
							"") " AND key IN ('sources', 'is_stale', 'refreshed_at')",
					table->object.full_name);
	add_members(&facts, "query", definition->queries);
	if (table->type == CATALOG_VIEW)
		return facts;

	add_members(&facts, "storage", definition->storage);
	add_constraints(&facts, table);
	add_indexes(&facts, table);
	add_statistics(&facts, table);
	return facts;
}

static List *
describe_temporary_view(CatalogName name)
{
	CatalogTableDefinition *definition = catalog_temporary_view_definition(name);
	List *facts = NIL;

	add_columns(&facts, "column", definition->columns);
	add_details(&facts, details_of_kind[CATALOG_KIND_TABLE],
				catalog_temporary_view_name(name));
	add_members(&facts, "query", definition->queries);
	return facts;
}

static List *
describe_partition(CatalogTable *table, const char *name)
{
	CatalogPartition *sought = catalog_partition_sought(table, name);
	CatalogPartition *partition = catalog_partition_find(table, sought);
	CatalogDescriptor *descriptor;
	List *statistics;
	List *facts = NIL;
	ListCell *cell;

	if (partition == NULL)
		catalog_partition_report_missing(table, sought);
	descriptor = catalog_table_descriptor(table, partition->descriptor_id);

	add_columns(&facts, "column",
				catalog_column_list_read(descriptor->columns_id, table->object.sight));
	add_columns(&facts, "partition key", table->keys);
	add(&facts, "detail", "full_name", table->object.full_name);
	add(&facts, "detail", "partition_name", catalog_partition_name(table, partition));
	add(&facts, "detail", "format", catalog_format_name(descriptor->storage));
	add(&facts, "detail", "location", catalog_partition_location(table, partition));
	add(&facts, "detail", "created_at",
		JsonEncodeDateTime(NULL, TimestampTzGetDatum(partition->created_at),
						   TIMESTAMPTZOID, NULL));
	add_members(&facts, "property", partition->properties);
	add_members(&facts, "storage", descriptor->storage);
	add_counts(&facts, partition->counters);
	statistics = catalog_statistics_read(table, partition->key);
	foreach(cell, statistics)
		add_column_statistics(&facts, lfirst(cell));
	return facts;
}

/* A table comes before a database, and that before a catalog. */
static CatalogKind
guess_kind(const char *str)
{
	static const CatalogKind kinds[] = {CATALOG_KIND_TABLE, CATALOG_KIND_DATABASE,
										CATALOG_KIND_CATALOG};

	if (catalog_is_temporary_view(catalog_name_parse(str, CATALOG_DEPTH_OBJECT)))
		return CATALOG_KIND_TABLE;
	for (size_t i = 0; i < lengthof(kinds); i++)
	{
		if (catalog_name_count_parts(str) <= (int) catalog_kind_depth(kinds[i]) &&
			catalog_find(kinds[i], catalog_kind_parse_name(kinds[i], str),
						 CATALOG_SEE_STATEMENT) != NULL)
			return kinds[i];
	}
	return CATALOG_KIND_TABLE;
}

/* Returns a List of CatalogFact.  The type and the partition are optional. */
List *
catalog_describe(const char *str, const char *object_type, const char *partition)
{
	CatalogKind kind =
		object_type ? catalog_kind_from_noun(object_type) : guess_kind(str);
	CatalogName name = catalog_kind_parse_name(kind, str);
	CatalogObject *object;
	List *facts = NIL;

	if (partition != NULL &&
		(kind != CATALOG_KIND_TABLE || catalog_is_temporary_view(name)))
		ereport(ERROR, (errcode(ERRCODE_WRONG_OBJECT_TYPE),
						errmsg("\"%s\" is not a table", catalog_name_to_string(name))));
	if (kind == CATALOG_KIND_TABLE && catalog_is_temporary_view(name))
		return describe_temporary_view(name);

	object = catalog_get(kind, name, false);
	if (partition != NULL)
		return describe_partition((CatalogTable *) object, partition);
	if (kind == CATALOG_KIND_TABLE)
		return describe_table((CatalogTable *) object);
	if ((size_t) kind >= lengthof(details_of_kind))
		elog(ERROR, "no view is known to describe a %s", catalog_kind_noun(kind));
	add_details(&facts, details_of_kind[kind], object->full_name);
	return facts;
}
