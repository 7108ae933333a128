/*
 * partition_choice.c
 *		Finding the partitions that a call means: by names, by values or by a filter.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/partition_choice.h"
#include "base/text.h"
#include "model/partition_scan.h"

typedef struct Visit
{
	ThriftList values;
	int64 wanted; /* how many more */
	HmsPartitionVisitor visit;
	void *arg;
} Visit;

/* NULL unless the name has the table's keys, in order, and nothing else. */
static CatalogPartition *
partition_named(CatalogTable *table, const char *name)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	char *values[CATALOG_MAX_PARTITION_KEYS];

	if (strlen(name) > CATALOG_MAX_PARTITION_NAME_BYTES)
		return NULL;
	for (int i = 0; i < schema->count; i++)
	{
		int key_length = (int) strcspn(name, "=/");
		char *key = catalog_path_unescaped(name, key_length);
		int length;

		if (name[key_length] != '=' || key == NULL ||
			!catalog_same_name(key, schema->names[i]))
			return NULL;
		name += key_length + 1;
		length = (int) strcspn(name, "/");
		if ((values[i] = catalog_path_unescaped(name, length)) == NULL)
			return NULL;
		name += length + (name[length] == '/');
	}
	return *name == '\0' ? catalog_partition_of_values(table, values, schema->count)
						 : NULL;
}

/*
 * The keys for a list of names, sorted.  To Hive, a name that could be no partition's
 * is merely not found, so those are left out; *first_stray is one of them, or NULL.
 */
List *
catalog_hms_partitions_named(CatalogTable *table, ThriftList names, char **first_stray)
{
	List *sought = NIL;

	*first_stray = NULL;
	for (int i = 0; i < names.count; i++)
	{
		char *name = ((char **) names.items)[i];
		CatalogPartition *partition = table->keys ? partition_named(table, name) : NULL;

		CHECK_FOR_INTERRUPTS();
		if (partition != NULL)
			sought = lappend(sought, partition);
		else if (*first_stray == NULL)
			*first_stray = name;
	}
	return catalog_partitions_sort(sought, NULL);
}

/* Those of the named partitions that are stored, in key order. */
List *
catalog_hms_find_named(CatalogTable *table, ThriftList names)
{
	char *stray;

	return catalog_partitions_find(table,
								   catalog_hms_partitions_named(table, names, &stray));
}

/* The narrowest test that the key of a partition with this value passes. */
static CatalogPredicate *
value_test(const CatalogKeySchema *schema, int position, const char *value)
{
	StringInfoData field;

	initStringInfo(&field);
	if (strcmp(value, CATALOG_DEFAULT_PARTITION) == 0 ||
		schema->codecs[position]->encode(schema->types[position],
										 catalog_to_utf8(value),
										 &field) != CATALOG_FIT_EXACT)
		return catalog_predicate_of_key(CATALOG_PREDICATE_IS_NULL,
										schema->names[position], NULL);
	return catalog_predicate_of_key(CATALOG_PREDICATE_IN, schema->names[position],
									&(CatalogLiteral){CATALOG_LITERAL_STRING, value});
}

/* For values of the leading keys, among which an empty one matches anything. */
static CatalogFilter *
values_filter(CatalogTable *table, ThriftList values)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	List *tests = NIL;

	if (values.count > schema->count)
		ereport(ERROR,
				(errcode(ERRCODE_DATATYPE_MISMATCH),
				 errmsg("more values are given than table \"%s\" has partition keys",
						table->object.full_name)));
	for (int i = 0; i < values.count; i++)
	{
		char *value = ((char **) values.items)[i];

		if (*value != '\0')
			tests = lappend(tests, value_test(schema, i, value));
	}
	return catalog_filter_bind(catalog_predicate_of_args(CATALOG_PREDICATE_AND, tests),
							   schema);
}

/* NULL for all. */
static CatalogFilter *
text_filter(CatalogTable *table, const char *filter)
{
	if (filter == NULL || *filter == '\0')
		return NULL;
	return catalog_filter_compile_hive(filter, catalog_table_key_schema(table));
}

int64
catalog_hms_count_filtered(CatalogTable *table, const char *filter)
{
	return catalog_partitions_count(table, text_filter(table, filter));
}

/* Hive matches given values against names, so 7 does not find 07, as a filter does. */
static bool
is_spelt_as(CatalogTable *table, CatalogPartition *partition, ThriftList values)
{
	CatalogPartitionName parts;

	catalog_partition_decode(table, partition, &parts);
	for (int i = 0; i < values.count; i++)
	{
		char *value = ((char **) values.items)[i];

		if (*value != '\0' &&
			strcmp(value,
				   parts.values[i] ? parts.values[i] : CATALOG_DEFAULT_PARTITION) != 0)
			return false;
	}
	return true;
}

/* The stored partitions that have these values, among which an empty one is any. */
List *
catalog_hms_partitions_spelt(CatalogTable *table, ThriftList values)
{
	CatalogScan *scan = catalog_scan_begin(table, values_filter(table, values), NULL);
	CatalogPartition *partition;
	List *found = NIL;

	while ((partition = catalog_scan_next(scan)) != NULL)
	{
		if (is_spelt_as(table, partition, values))
			found = lappend(found, partition);
	}
	catalog_scan_end(scan);
	return found;
}

static bool
visit_match(CatalogTable *table, CatalogPartition *partition, void *arg)
{
	Visit *visit = arg;

	if (visit->values.count > 0 && !is_spelt_as(table, partition, visit->values))
		return true;
	visit->visit(partition, visit->arg);
	return --visit->wanted > 0;
}

/* In key order.  What the visitor allocates may be freed as soon as it returns. */
void
catalog_hms_visit_chosen(CatalogTable *table, const HmsChoice *choice,
						 HmsPartitionVisitor visit, void *arg)
{
	Visit state = {choice->values, catalog_hms_most(choice->limit), visit, arg};
	CatalogFilter *filter;

	if (choice->by_names)
	{
		List *found = catalog_hms_find_named(table, choice->names);

		for (int i = 0; i < Min(list_length(found), state.wanted); i++)
			visit(list_nth(found, i), arg);
		return;
	}

	filter = choice->values.count > 0 ? values_filter(table, choice->values)
									  : text_filter(table, choice->filter);
	if (table->keys == NIL || state.wanted == 0)
		return;
	if (choice->keys_only)
		catalog_scan_visit_keys(catalog_scan_begin(table, filter, NULL), visit_match,
								&state);
	else
		catalog_scan_visit(catalog_scan_begin(table, filter, NULL), visit_match,
						   &state);
}
