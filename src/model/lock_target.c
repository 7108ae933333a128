/*
 * lock_target.c
 *		What a Hive lock is on, and who may take it.
 *
 * A lock is on a name, since Iceberg's clients lock a table before they create it.
 * Each name has a path, such as hive.sales/orders/dt=1/, which starts with the paths
 * of all that hold it.  As in Hive, a read lock on a database only keeps the database
 * itself in place; it therefore gets a path beside those of the tables.
 */
#include "postgres.h"

#include "common/hashfn.h"

#include "base/limits.h"
#include "base/text.h"
#include "model/access.h"
#include "model/gate.h"
#include "model/lock_queue.h"
#include "model/partition.h"

#define MAY_WRITE (CATALOG_UPDATE | CATALOG_ALTER | CATALOG_DROP)

static const char *const mode_names[] = {
	[CATALOG_SHARED_READ] = "shared_read",
	[CATALOG_SHARED_WRITE] = "shared_write",
	[CATALOG_EXCLUSIVE_WRITE] = "exclusive_write",
	[CATALOG_EXCLUSIVE] = "exclusive",
};

typedef struct Passage
{
	uint64 key;
	LOCKMODE mode;
} Passage;

CatalogLockMode
catalog_lock_mode_from_name(const char *name)
{
	for (int mode = CATALOG_SHARED_READ; mode <= CATALOG_EXCLUSIVE; mode++)
	{
		if (catalog_same_name(name, mode_names[mode]))
			return (CatalogLockMode) mode;
	}
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("unknown lock mode \"%s\"", catalog_excerpt(name)),
					errhint("The modes are shared_read, shared_write, exclusive_write "
							"and exclusive.")));
}

static CatalogKind
kind_of(CatalogName name)
{
	return name.object ? CATALOG_KIND_TABLE : catalog_namespace_kind(name);
}

/* The object with this name or, failing that, the nearest above it. */
static CatalogObject *
find_nearest(CatalogName name)
{
	CatalogObject *object = catalog_find(kind_of(name), name, CATALOG_SEE_LATEST);

	if (object != NULL || name.database == NULL)
		return object;
	return find_nearest(catalog_name_parent(name));
}

/*
 * A name that is free may be locked by whoever could take it.  One that merely
 * looks free never passes, since a privilege above it would have revealed it.
 */
static void
authorise(const CatalogLockTarget *target)
{
	CatalogKind kind = kind_of(target->name);
	bool reads = target->mode == CATALOG_SHARED_READ;

	if (target->nearest == NULL)
	{
		if (!catalog_is_administrator(catalog_acting_role()))
			catalog_report_missing(kind, target->name, CATALOG_SEE_LATEST);
	}
	else if (target->nearest->kind != kind)
		catalog_require(target->nearest, CATALOG_CREATE | (reads ? CATALOG_SELECT : 0));
	else if (reads && kind == CATALOG_KIND_DATABASE)
		catalog_require(target->nearest, CATALOG_ALL_PRIVILEGES);
	else
		catalog_require(target->nearest, MAY_WRITE | (reads ? CATALOG_SELECT : 0));
}

/*
 * The partition's name with its keys in order.  NULL, for the whole table, if there
 * is no table to give the order, or if the name has only the leading keys.
 */
static char *
settle_partition(const CatalogLockTarget *target)
{
	CatalogTable *table = (CatalogTable *) target->nearest;
	CatalogPartitionName given;
	bool is_prefix;

	if (target->name.object == NULL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a database has no partitions to lock")));
	catalog_partition_name_parse(target->partition_name, &given);
	if (table == NULL || table->object.kind != CATALOG_KIND_TABLE)
		return NULL;

	is_prefix = given.count < list_length(table->keys);
	for (int i = 0; is_prefix && i < given.count; i++)
		is_prefix = catalog_same_name(
			given.keys[i], ((CatalogColumn *) list_nth(table->keys, i))->name);
	if (is_prefix)
		return NULL;
	return catalog_partition_name(
		table, catalog_partition_sought(table, target->partition_name));
}

static void
make_paths(CatalogLockTarget *target)
{
	CatalogName name = target->name;

	target->database_path =
		psprintf("%s/", catalog_name_key((CatalogName){name.catalog, name.database}));
	if (name.object == NULL)
	{
		target->path = target->mode == CATALOG_SHARED_READ
						   ? psprintf("%s/", target->database_path)
						   : target->database_path;
		return;
	}
	target->table_path = psprintf("%s%s/", target->database_path,
								  catalog_name_key((CatalogName){name.object}));
	target->path = target->partition_name
					   ? psprintf("%s%s/", target->table_path, target->partition_name)
					   : target->table_path;
}

static bool
same_object(CatalogName a, CatalogName b)
{
	return catalog_same_text(a.catalog, b.catalog) &&
		   catalog_same_text(a.database, b.database) &&
		   catalog_same_text(a.object, b.object);
}

/* Checks and authorises each target, and fills in the rest of it. */
void
catalog_lock_targets_resolve(List *targets)
{
	CatalogLockTarget *previous = NULL;
	ListCell *cell;

	if (targets == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the request names nothing to lock")));
	foreach(cell, targets)
	{
		CatalogLockTarget *target = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		catalog_name_check_part(target->name.catalog);
		catalog_name_check_part(target->name.database);
		if (target->name.object != NULL)
			catalog_name_check_part(target->name.object);

		/* A query's partitions come one table after another. */
		target->nearest = previous && same_object(previous->name, target->name)
							  ? previous->nearest
							  : find_nearest(target->name);
		authorise(target);
		if (target->partition_name != NULL)
			target->partition_name = settle_partition(target);
		make_paths(target);
		previous = target;
	}
}

static Passage
passage(const char *path, bool is_exclusive)
{
	return (Passage){
		hash_bytes_extended((const unsigned char *) path, (int) strlen(path), 0),
		is_exclusive ? ExclusiveLock : ShareLock};
}

/* By key, and the stronger mode first. */
static int
compare_passages(const void *a, const void *b)
{
	const Passage *first = a;
	const Passage *second = b;

	if (first->key != second->key)
		return first->key < second->key ? -1 : 1;
	return second->mode - first->mode;
}

/*
 * Waits until every request that could conflict with these targets has committed,
 * and holds later ones back.  Requests for different tables pass side by side, as
 * do those for shared modes.
 */
void
catalog_lock_targets_enter(List *targets)
{
	Passage *passages = palloc_array(Passage, 2 * (size_t) list_length(targets));
	int count = 0;
	int distinct = 0;
	ListCell *cell;

	foreach(cell, targets)
	{
		CatalogLockTarget *target = lfirst(cell);

		passages[count++] =
			passage(target->database_path, target->path == target->database_path);
		if (target->table_path != NULL)
			passages[count++] =
				passage(target->table_path, target->mode >= CATALOG_EXCLUSIVE_WRITE);
	}

	qsort(passages, count, sizeof(Passage), compare_passages);
	for (int i = 0; i < count; i++)
	{
		if (i == 0 || passages[i].key != passages[distinct - 1].key)
			passages[distinct++] = passages[i];
	}
	if (distinct > CATALOG_MAX_LOCKED_NAMES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("the request has too much to lock"),
						errdetail("A request can name at most %d databases and tables.",
								  CATALOG_MAX_LOCKED_NAMES)));
	for (int i = 0; i < distinct; i++)
		catalog_gate_enter(CATALOG_GATE_NAME, passages[i].key, passages[i].mode);
}
