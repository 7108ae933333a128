/*
 * table_filter.c
 *		Hive's filters on tables: by owner, time of last access, or parameters.
 *
 * One is run as a filter on partitions, with a key for each field that it names.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/hms/table_filter.h"
#include "base/text.h"
#include "types/filter.h"

#define FIELD_OWNER "hive_filter_field_owner__"
#define FIELD_LAST_ACCESS "hive_filter_field_last_access__"
#define FIELD_PARAMETER "hive_filter_field_params__"

struct HmsTableFilter
{
	List *fields; /* of CatalogColumn */
	CatalogKeySchema *schema;
	CatalogFilter *filter;
};

/* Of Hive's dialect only the patterns apply: a parameter that is absent is NULL. */
static void
collect_fields(CatalogPredicate *predicate, List **fields)
{
	const char *name = predicate->key;
	CatalogColumn *field;

	check_stack_depth();
	for (int i = 0; i < list_length(predicate->args); i++)
		collect_fields(list_nth(predicate->args, i), fields);
	if (predicate->kind == CATALOG_PREDICATE_LIKE)
		catalog_translate_hive_pattern(predicate);
	if (name == NULL || catalog_find_column(*fields, name) != NULL)
		return;

	if (strcmp(name, FIELD_OWNER) != 0 && strcmp(name, FIELD_LAST_ACCESS) != 0 &&
		strncmp(name, FIELD_PARAMETER, strlen(FIELD_PARAMETER)) != 0)
		ereport(ERROR,
				(errcode(ERRCODE_SYNTAX_ERROR),
				 errmsg("tables cannot be filtered by \"%s\"", catalog_excerpt(name))));
	if (list_length(*fields) == CATALOG_MAX_PARTITION_KEYS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a filter on tables can name at most %d fields",
							   CATALOG_MAX_PARTITION_KEYS)));
	field = palloc(sizeof(CatalogColumn));
	*field = (CatalogColumn){
		pstrdup(name), strcmp(name, FIELD_LAST_ACCESS) == 0 ? "bigint" : "string"};
	*fields = lappend(*fields, field);
}

HmsTableFilter *
catalog_hms_table_filter(const char *text)
{
	HmsTableFilter *filter = palloc0(sizeof(HmsTableFilter));
	CatalogPredicate *predicate = catalog_filter_parse_hive(text);

	collect_fields(predicate, &filter->fields);
	filter->schema = catalog_key_schema(filter->fields);
	filter->filter = catalog_filter_bind(predicate, filter->schema);
	return filter;
}

static char *
field_value(const HiveTable *table, const char *name)
{
	if (strcmp(name, FIELD_OWNER) == 0)
		return table->owner;
	if (strcmp(name, FIELD_LAST_ACCESS) == 0)
		return psprintf("%d", table->last_access_time);
	return catalog_hms_lookup(table->parameters, name + strlen(FIELD_PARAMETER));
}

bool
catalog_hms_table_matches(const HmsTableFilter *filter, const HiveTable *table)
{
	char *values[CATALOG_MAX_PARTITION_KEYS];
	StringInfoData key;

	for (int i = 0; i < list_length(filter->fields); i++)
		values[i] =
			field_value(table, ((CatalogColumn *) list_nth(filter->fields, i))->name);
	initStringInfo(&key);
	(void) catalog_key_encode(filter->schema, values, &key);
	return catalog_filter_matches(filter->filter, (CatalogKey){key.data, key.len});
}
