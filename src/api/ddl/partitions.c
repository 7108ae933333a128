/*
 * partitions.c
 *		Partition specs, and the statements that add, drop and list partitions.
 *
 * A spec that gives every key a value names one partition, by its spelling.  Any
 * other becomes a filter, which compares by type.
 */
#include "postgres.h"

#include "common/string.h"

#include "api/ddl/statements.h"
#include "base/text.h"
#include "model/partition_scan.h"

/* One "key = value" of a spec. */
typedef struct Condition
{
	char *key;
	const char *comparison;
	char *value; /* NULL for the default partition */
} Condition;

typedef struct Listing
{
	CatalogDdl *ddl;
	int rows_left;
} Listing;

/* As written, and as filters have it.  Each comes before those that it starts with. */
static const char *const comparisons[][2] = {
	{"<>|!=", "<>"}, {"<=", "<="}, {">=", ">="}, {"<", "<"}, {">", ">"}, {"==|=", "="},
};

static Condition *
read_condition(CatalogDdl *ddl, bool may_compare)
{
	Condition *condition = palloc(sizeof(Condition));

	condition->key = catalog_ddl_identifier(ddl, "a partition key");
	if (may_compare)
	{
		const char *const *comparison = CATALOG_DDL_MATCH(ddl, comparisons);

		if (comparison == NULL)
			catalog_ddl_expected(ddl, "a comparison");
		condition->comparison = comparison[1];
	}
	else
	{
		catalog_ddl_expect(ddl, "=");
		condition->comparison = "=";
	}

	condition->value = catalog_ddl_accept(ddl, CATALOG_DEFAULT_PARTITION)
						   ? NULL
						   : catalog_ddl_constant(ddl);
	if (catalog_same_text(condition->value, "") ||
		catalog_same_text(condition->value, CATALOG_DEFAULT_PARTITION))
		condition->value = NULL;
	return condition;
}

/* (key = value, ...), as a List of Condition. */
static List *
read_spec(CatalogDdl *ddl, bool may_compare)
{
	List *spec = NIL;

	catalog_ddl_expect(ddl, "(");
	do
		spec = lappend(spec, read_condition(ddl, may_compare));
	while (catalog_ddl_accept(ddl, ","));
	catalog_ddl_expect(ddl, ")");
	return spec;
}

static char *
spec_to_name(List *spec)
{
	StringInfoData buf;
	char *name;
	ListCell *cell;

	initStringInfo(&buf);
	foreach(cell, spec)
	{
		Condition *condition = lfirst(cell);

		catalog_partition_name_append_part(&buf, foreach_current_index(cell) == 0,
										   condition->key, condition->value);
	}
	name = pstrdup(buf.data);
	pfree(buf.data);
	return name;
}

/* Text for the filter parser, in which a quote is escaped only by doubling it. */
static char *
spec_to_filter(List *spec)
{
	StringInfoData buf;
	ListCell *cell;

	initStringInfo(&buf);
	foreach(cell, spec)
	{
		Condition *condition = lfirst(cell);

		if (buf.len > 0)
			appendStringInfoString(&buf, " AND ");
		catalog_append_field_name(&buf, condition->key, true);
		if (condition->value != NULL)
		{
			appendStringInfo(&buf, " %s '", condition->comparison);
			for (const char *p = condition->value; *p != '\0'; p++)
				appendBinaryStringInfo(&buf, *p == '\'' ? "''" : p, *p == '\'' ? 2 : 1);
			appendStringInfoChar(&buf, '\'');
		}
		else if (strcmp(condition->comparison, "=") == 0)
			appendStringInfoString(&buf, " IS NULL");
		else if (strcmp(condition->comparison, "<>") == 0)
			appendStringInfoString(&buf, " IS NOT NULL");
		else
			appendStringInfo(&buf, " %s NULL", condition->comparison);
	}
	return buf.data;
}

static bool
names_one_partition(List *spec, const CatalogTable *table)
{
	ListCell *cell;

	foreach(cell, spec)
	{
		if (strcmp(((Condition *) lfirst(cell))->comparison, "=") != 0)
			return false;
	}
	return list_length(spec) >= list_length(table->keys);
}

/* (key = value, ...), as a partition's name. */
char *
catalog_ddl_partition_name(CatalogDdl *ddl)
{
	return spec_to_name(read_spec(ddl, false));
}

/* As in Hive, a location with no scheme and no root is beneath the table's. */
static void
resolve_locations(CatalogName name, List *locations)
{
	char *base = NULL;
	ListCell *cell;

	foreach(cell, locations)
	{
		char *location = lfirst(cell);

		if (location == NULL || *location == '\0' || *location == '/' ||
			location[strcspn(location, ":/=")] == ':')
			continue;
		if (base == NULL)
			base = catalog_table_own_descriptor(
					   catalog_table_open(name, CATALOG_ADD_PARTITIONS, false))
					   ->location;
		if (base != NULL)
			lfirst(cell) = psprintf("%s%s%s", base,
									pg_str_endswith(base, "/") ? "" : "/", location);
	}
}

/* [IF NOT EXISTS] PARTITION (...) [LOCATION 'path'] ... */
void
catalog_ddl_add_partitions(CatalogDdl *ddl, CatalogDdlTarget target)
{
	bool if_not_exists = catalog_ddl_accept(ddl, "if not exists");
	CatalogPartitionBatch batch = {0};

	do
	{
		catalog_ddl_expect(ddl, "partition");
		batch.names = lappend(batch.names, catalog_ddl_partition_name(ddl));
		batch.locations = lappend(batch.locations, catalog_ddl_accept(ddl, "location")
													   ? catalog_ddl_location(ddl)
													   : NULL);
	} while (catalog_ddl_accept(ddl, ",") || catalog_ddl_peek(ddl, "partition"));
	catalog_ddl_end(ddl);
	resolve_locations(target.name, batch.locations);
	(void) catalog_add_partitions(target.name, &batch, if_not_exists);
}

/* [IF EXISTS] PARTITION (...), ... [PURGE] */
void
catalog_ddl_drop_partitions(CatalogDdl *ddl, CatalogDdlTarget target)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	List *specs = NIL;
	List *names = NIL;
	List *filters = NIL;
	CatalogTable *table;
	bool purge;
	ListCell *cell;

	do
	{
		catalog_ddl_expect(ddl, "partition");
		specs = lappend(specs, read_spec(ddl, true));
	} while (catalog_ddl_accept(ddl, ",") || catalog_ddl_peek(ddl, "partition"));
	(void) catalog_ddl_accept(ddl, "ignore protection");
	purge = catalog_ddl_accept(ddl, "purge");
	catalog_ddl_end(ddl);

	table = catalog_table_open(target.name, CATALOG_DROP_PARTITIONS, false);
	foreach(cell, specs)
	{
		if (names_one_partition(lfirst(cell), table))
			names = lappend(names, spec_to_name(lfirst(cell)));
		else
			filters = lappend(filters, spec_to_filter(lfirst(cell)));
	}

	if (names != NIL)
		(void) catalog_drop_named_partitions(target.name, names, if_exists, purge);
	foreach(cell, filters)
	{
		if (catalog_drop_matching_partitions(target.name, lfirst(cell), purge) == 0 &&
			!if_exists)
			ereport(ERROR,
					(errcode(ERRCODE_UNDEFINED_OBJECT),
					 errmsg("no partition of table \"%s\" matches %s",
							table->object.full_name, catalog_excerpt(lfirst(cell)))));
	}
}

static bool
return_partition(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Listing *listing = arg;

	CATALOG_DDL_ROW(listing->ddl, catalog_partition_name(table, partition));
	return --listing->rows_left > 0;
}

/* table [PARTITION (...)] [WHERE filter] [LIMIT count] */
void
catalog_ddl_show_partitions(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	Listing listing = {ddl, PG_INT32_MAX};
	List *conditions = NIL;
	CatalogTable *table;
	CatalogFilter *filter;

	if (catalog_ddl_accept(ddl, "partition"))
		conditions =
			list_make1(catalog_filter_parse(spec_to_filter(read_spec(ddl, true))));
	if (catalog_ddl_accept(ddl, "where"))
		conditions = lappend(conditions, catalog_filter_parse(catalog_ddl_text_until(
											 ddl, "limit", "a filter")));
	if (catalog_ddl_accept(ddl, "limit") &&
		!catalog_require_integer(&ddl->scanner, "a number", PG_INT32_MAX,
								 &listing.rows_left))
		catalog_ddl_expected(ddl, "a number");
	catalog_ddl_end(ddl);

	table = catalog_table_get(name);
	filter = catalog_filter_bind(
		catalog_predicate_of_args(CATALOG_PREDICATE_AND, conditions),
		catalog_table_key_schema(table));
	if (listing.rows_left > 0)
		catalog_scan_visit(catalog_scan_begin(table, filter, NULL), return_partition,
						   &listing);
}
