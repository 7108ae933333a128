/*
 * recover_tree.c
 *		Reading a table's tree of directories as partitions.
 *
 * The directory at each level must be named key=value, for the table's keys in their
 * order.  Anybody may have made a directory, so no name raises an error here: what
 * is wrong with it comes back as a reason.  The walk never opens a partition's own
 * directory, which is most of what there is to open.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/progress.h"
#include "base/text.h"
#include "lake/files.h"
#include "lake/recover_tree.h"

typedef struct Walk
{
	const CatalogKeySchema *schema;
	MemoryContext context;
	CatalogProgress progress;
	List *leaves;
	List *branches; /* of CatalogLeaf: the directories that we went into */
} Walk;

/* Reads "key=value" as the next part of a name.  Returns what is wrong, or NULL. */
static const char *
read_segment(const CatalogKeySchema *schema, const char *segment, int length,
			 CatalogPartitionName *parts)
{
	const char *equals = memchr(segment, '=', length);
	int key_length = equals ? (int) (equals - segment) : 0;
	char *expected = schema->names[parts->count];
	char *key = catalog_path_unescaped(segment, key_length);
	char *value;

	if (key == NULL || !catalog_same_name(key, expected))
		return psprintf("its name does not start with \"%s=\"", expected);
	pfree(key);
	if (key_length + 1 == length)
		return psprintf("it has no value for key \"%s\"", expected);

	value = catalog_path_unescaped(equals + 1, length - key_length - 1);
	if (value == NULL)
		return "its name escapes a character that cannot be stored";
	parts->keys[parts->count] = expected;
	parts->values[parts->count++] =
		strcmp(value, CATALOG_DEFAULT_PARTITION) == 0 ? NULL : value;
	return NULL;
}

/* The same for a whole path, which may stop short of the last key. */
static const char *
read_path(const CatalogKeySchema *schema, const char *path, CatalogPartitionName *parts)
{
	parts->count = 0;
	while (parts->count < schema->count)
	{
		int length = (int) strcspn(path, "/");
		const char *problem = read_segment(schema, path, length, parts);

		if (problem != NULL || path[length] == '\0')
			return problem;
		path += length + 1;
	}
	return "it lies within a partition's directory";
}

static List *
add_leaf(Walk *walk, List *list, const char *path, const char *problem)
{
	MemoryContext previous = MemoryContextSwitchTo(walk->context);
	CatalogLeaf *leaf = palloc(sizeof(CatalogLeaf));

	*leaf = (CatalogLeaf){pstrdup(path), problem ? pstrdup(problem) : NULL, NULL};
	list = lappend(list, leaf);
	MemoryContextSwitchTo(previous);
	return list;
}

static bool
visit_directory(const CatalogFile *file, void *arg)
{
	Walk *walk = arg;
	CatalogPartitionName parts;
	const char *problem;

	if (!(file->is_directory || file->is_link) || catalog_path_is_hidden(file->name))
		return false;
	catalog_progress_advance(&walk->progress, 1);

	problem = file->is_link ? "it is a symbolic link"
							: read_path(walk->schema, file->name, &parts);
	if (problem != NULL || parts.count == walk->schema->count)
	{
		walk->leaves = add_leaf(walk, walk->leaves, file->name, problem);
		return false;
	}
	walk->branches = add_leaf(walk, walk->branches, file->name,
							  psprintf("it has no directory for key \"%s\"",
									   walk->schema->names[parts.count]));
	return true;
}

static int
compare_paths(const ListCell *a, const ListCell *b)
{
	CHECK_FOR_INTERRUPTS();
	return strcmp(((CatalogLeaf *) lfirst(a))->path, ((CatalogLeaf *) lfirst(b))->path);
}

/* In a sorted list, the first leaf whose path is not before this one, or NULL. */
static CatalogLeaf *
seek(List *leaves, const char *path)
{
	int low = 0;

	for (int high = list_length(leaves); low < high;)
	{
		int middle = low + (high - low) / 2;

		if (strcmp(((CatalogLeaf *) list_nth(leaves, middle))->path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low < list_length(leaves) ? list_nth(leaves, low) : NULL;
}

static bool
any_within(List *leaves, const char *prefix)
{
	CatalogLeaf *next = seek(leaves, prefix);

	return next != NULL && strncmp(next->path, prefix, strlen(prefix)) == 0;
}

/* The branches with no directory in them, such as those of a table with fewer keys. */
static List *
dead_ends(const Walk *walk)
{
	List *found = NIL;
	ListCell *cell;

	foreach(cell, walk->branches)
	{
		char *prefix = psprintf("%s/", ((CatalogLeaf *) lfirst(cell))->path);

		if (!any_within(walk->leaves, prefix) && !any_within(walk->branches, prefix))
			found = lappend(found, lfirst(cell));
		pfree(prefix);
	}
	return found;
}

CatalogTree
catalog_tree_walk(CatalogTable *table, CatalogPath directory)
{
	Walk walk = {.schema = catalog_table_key_schema(table),
				 .context = CurrentMemoryContext,
				 .progress = catalog_progress_start("listing", table->object.full_name,
													"directories")};
	bool exists =
		catalog_file_list(directory, &(CatalogListing){.max_depth = walk.schema->count,
													   .directories_only = true,
													   .visit = visit_directory,
													   .arg = &walk});

	list_sort(walk.leaves, compare_paths);
	list_sort(walk.branches, compare_paths);
	walk.leaves = list_concat(walk.leaves, dead_ends(&walk));
	list_sort(walk.leaves, compare_paths);
	return (CatalogTree){exists, walk.leaves};
}

CatalogLeaf *
catalog_tree_find(const CatalogTree *tree, const char *path)
{
	CatalogLeaf *leaf = seek(tree->leaves, path);

	return leaf != NULL && strcmp(leaf->path, path) == 0 ? leaf : NULL;
}

/* If there were a directory at this path, would a walk be sure to find it? */
bool
catalog_tree_covers(CatalogTable *table, const char *path)
{
	const CatalogKeySchema *schema = catalog_table_key_schema(table);
	CatalogPartitionName parts;

	return read_path(schema, path, &parts) == NULL && parts.count == schema->count &&
		   !catalog_path_passes_hidden(path);
}

static bool
is_too_long(const CatalogPartitionName *parts)
{
	StringInfoData name;

	initStringInfo(&name);
	catalog_partition_name_append(&name, parts);
	pfree(name.data);
	return name.len > CATALOG_MAX_PARTITION_NAME_BYTES;
}

/*
 * The partition that a leaf names, without a location; or NULL, with the problem
 * set.
 */
CatalogPartition *
catalog_leaf_partition(CatalogTable *table, CatalogLeaf *leaf)
{
	CatalogPartitionName parts;
	CatalogPartition *partition;
	CatalogColumn *key;
	int misfit;

	if (leaf->problem != NULL)
		return NULL;
	(void) read_path(catalog_table_key_schema(table), leaf->path, &parts);
	if (is_too_long(&parts))
	{
		leaf->problem = psprintf("its partition name would be longer than %d bytes",
								 CATALOG_MAX_PARTITION_NAME_BYTES);
		return NULL;
	}

	partition = catalog_partition_from_parts(table, &parts, &misfit);
	if (misfit < 0)
	{
		for (int i = 0; i < parts.count; i++)
		{
			if (parts.values[i] != NULL)
				pfree(parts.values[i]);
		}
		return partition;
	}
	key = list_nth(table->keys, misfit);
	leaf->problem =
		parts.values[misfit] == NULL
			? psprintf("key \"%s\" cannot be null", key->name)
			: psprintf("\"%s\" is not a value of key \"%s\", which is of type %s",
					   parts.values[misfit], key->name, key->type);
	return NULL;
}
