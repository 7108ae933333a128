/*
 * alter_table.c
 *		ALTER TABLE and DROP TABLE.
 */
#include "postgres.h"

#include "api/ddl/statements.h"
#include "model/view.h"

static void
apply(CatalogDdl *ddl, CatalogDdlTarget target, CatalogTableOptions changes)
{
	catalog_ddl_end(ddl);
	if (target.partition == NULL)
		catalog_alter_table(target.name, changes);
	else
		catalog_alter_partition(target.name, target.partition,
								(CatalogPartitionOptions){changes.location,
														  changes.properties,
														  changes.storage});
}

static void
set_location(CatalogDdl *ddl, CatalogDdlTarget target)
{
	apply(ddl, target, (CatalogTableOptions){.location = catalog_ddl_location(ddl)});
}

static void
set_properties(CatalogDdl *ddl, CatalogDdlTarget target)
{
	apply(ddl, target, catalog_ddl_table_properties(catalog_ddl_properties(ddl)));
}

static void
unset_properties(CatalogDdl *ddl, CatalogDdlTarget target)
{
	apply(ddl, target, catalog_ddl_table_properties(catalog_ddl_unset_properties(ddl)));
}

static void
rename_target(CatalogDdl *ddl, CatalogDdlTarget target)
{
	char *new_name;

	if (target.partition == NULL)
	{
		catalog_ddl_rename(ddl, target.name);
		return;
	}
	catalog_ddl_expect(ddl, "partition");
	new_name = catalog_ddl_partition_name(ddl);
	catalog_ddl_end(ddl);
	catalog_rename_partition(target.name, target.partition, new_name);
}

static void
drop_constraint(CatalogDdl *ddl, CatalogDdlTarget target)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	char *name = catalog_ddl_identifier(ddl, "the constraint's name");

	(void) catalog_ddl_accept(ddl, "restrict|cascade");
	catalog_ddl_end(ddl);
	(void) catalog_drop_constraint(target.name, name, if_exists);
}

/* ADD of a constraint or of partitions, whose first words are their own to read. */
static void
add(CatalogDdl *ddl, CatalogDdlTarget target)
{
	List *constraints;

	if (catalog_ddl_peek(ddl, "partition|if"))
	{
		catalog_ddl_add_partitions(ddl, target);
		return;
	}
	if (!catalog_ddl_peek(ddl, "constraint|primary|foreign|unique|check"))
		catalog_ddl_expected(ddl, "PARTITION, COLUMNS or CONSTRAINT");
	constraints = list_make1(catalog_ddl_constraint(ddl));
	catalog_ddl_end(ddl);
	catalog_ddl_add_constraints(target.name, constraints);
}

static void
set_serde_properties(CatalogDdl *ddl, CatalogJson *storage)
{
	catalog_json_put_jsonb(storage, "serde_properties", catalog_ddl_properties(ddl));
}

static void
unset_serde_properties(CatalogDdl *ddl, CatalogJson *storage)
{
	catalog_json_put_jsonb(storage, "serde_properties",
						   catalog_ddl_unset_properties(ddl));
}

/* An action is a function to run, a clause that changes storage, or neither. */
typedef struct Action
{
	const char *phrase;
	bool of_partition; /* can it follow PARTITION (...)? */
	void (*run)(CatalogDdl *ddl, CatalogDdlTarget target);
	void (*read_storage)(CatalogDdl *ddl, CatalogJson *storage);
	const char *cleared[4]; /* fields of the storage */
	const char *refusal;
} Action;

static const Action actions[] = {
	{"add columns|column", .run = catalog_ddl_add_columns},
	{"add", .run = add},
	{"drop columns|column", .run = catalog_ddl_drop_columns},
	{"drop constraint", .run = drop_constraint},
	{"drop", .run = catalog_ddl_drop_partitions},
	{"replace columns", .run = catalog_ddl_replace_columns},
	{"change|alter column", .run = catalog_ddl_change_column},
	{"change|alter", .run = catalog_ddl_change_column},
	{"rename column", .run = catalog_ddl_rename_column},
	{"recover partitions", .run = catalog_ddl_recover_partitions},
	{"rename to", true, .run = rename_target},
	{"set location", true, .run = set_location},
	{"set " CATALOG_DDL_PROPERTIES, .run = set_properties},
	{"unset " CATALOG_DDL_PROPERTIES, .run = unset_properties},

	{"set fileformat", true, .read_storage = catalog_ddl_file_format},
	{"set serde", true, .read_storage = catalog_ddl_serde},
	{"set serdeproperties", true, .read_storage = set_serde_properties},
	{"unset serdeproperties", true, .read_storage = unset_serde_properties},
	{"clustered by", true, .read_storage = catalog_ddl_buckets},
	{"into", true, .read_storage = catalog_ddl_bucket_count},
	{"skewed by", .read_storage = catalog_ddl_skew},
	{"not clustered", true,
	 .cleared = {"bucket_count", "bucket_columns", "sort_columns", "sort_directions"}},
	{"not sorted", true, .cleared = {"sort_columns", "sort_directions"}},
	{"not skewed", .cleared = {"skewed_columns", "skewed_values", "skewed_locations",
							   "stored_as_directories"}},
	{"not stored as directories", .cleared = {"stored_as_directories"}},

	{"exchange partition", .refusal = CATALOG_NEEDS_ENGINE},
	{"archive", .refusal = CATALOG_NEEDS_ENGINE},
	{"unarchive", .refusal = CATALOG_NEEDS_ENGINE},
	{"touch", .refusal = CATALOG_NEEDS_ENGINE},
	{"compact", .refusal = CATALOG_NEEDS_ENGINE},
	{"concatenate", .refusal = CATALOG_NEEDS_ENGINE},
};

static void
alter_storage(CatalogDdl *ddl, CatalogDdlTarget target, const Action *action)
{
	CatalogJson *storage = catalog_json_start();

	if (action->read_storage != NULL)
		action->read_storage(ddl, storage);
	for (size_t i = 0; i < lengthof(action->cleared) && action->cleared[i]; i++)
		catalog_json_put_text(storage, action->cleared[i], NULL);
	apply(ddl, target, (CatalogTableOptions){.storage = catalog_json_finish(storage)});
}

void
catalog_ddl_alter_table(CatalogDdl *ddl)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	CatalogDdlTarget target = {catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT), NULL};
	const Action *action;

	if (if_exists &&
		catalog_find(CATALOG_KIND_TABLE, target.name, CATALOG_SEE_CURRENT) == NULL)
	{
		(void) catalog_ddl_text_until(ddl, NULL, "a change to the table");
		return;
	}
	if (catalog_ddl_set_owner(ddl, CATALOG_KIND_TABLE, target.name))
		return;
	if (catalog_ddl_accept(ddl, "partition"))
		target.partition = catalog_ddl_partition_name(ddl);

	action = CATALOG_DDL_MATCH(ddl, actions);
	if (action == NULL)
		catalog_ddl_expected(ddl, "a change to the table");
	if (action->refusal != NULL)
		catalog_ddl_refuse(
			psprintf("ALTER TABLE %s", catalog_ddl_phrase_name(action->phrase)),
			action->refusal);
	if (target.partition != NULL && !action->of_partition)
		catalog_ddl_refuse(
			psprintf("%s on one partition", catalog_ddl_phrase_name(action->phrase)),
			"It applies to the whole table.");

	if (action->run != NULL)
		action->run(ddl, target);
	else
		alter_storage(ddl, target, action);
}

void
catalog_ddl_drop_table(CatalogDdl *ddl)
{
	bool if_exists = catalog_ddl_accept(ddl, "if exists");
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	bool purge = catalog_ddl_accept(ddl, "purge");

	catalog_ddl_end(ddl);
	(void) catalog_drop_table(name, if_exists, purge);
}

void
catalog_ddl_comment_on_table(CatalogDdl *ddl)
{
	CatalogName name = catalog_ddl_name(ddl, CATALOG_DEPTH_OBJECT);
	char *comment = catalog_ddl_new_comment(ddl);

	if (catalog_is_temporary_view(name))
		catalog_alter_view(name, (CatalogViewOptions){.comment = comment});
	else
		catalog_alter_table(name, (CatalogTableOptions){.comment = comment});
}
