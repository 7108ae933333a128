/*
 * local_directory.c
 *		What only a file system can do with whole directories: make, list and move them.
 *
 * As in local.c, paths are walked one name at a time, and links are refused.
 */
#include "postgres.h"

#include <dirent.h>
#include <unistd.h>

#include "access/xact.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "utils/memutils.h"

#include "storage/local.h"
#include "storage/local_directory.h"

/* A directory that this transaction made. */
typedef struct Made
{
	SubTransactionId subtransaction;
	char *root;
	char *key;
} Made;

/* The paths of a batch mostly share their parent, so it is kept open. */
typedef struct Maker
{
	char *root;
	char *parent_key; /* empty, or ends in a slash */
	int parent;
	struct stat status;
} Maker;

/* Oldest first, in TopTransactionContext. */
static List *made = NIL;

/* The other operations have this check from file.c. */
static void
require_beneath_root(CatalogPath path)
{
	if (!catalog_store_is_local(path.store) || !catalog_key_is_plain(path.key))
		elog(ERROR, "\"%s\" is not beneath a local root", path.location);
}

/*
 * Opens the deepest directory on the way that it can, and returns the part of the
 * key that lies beneath it.  Raises no error, and cuts the key up.
 */
static CatalogLocalEntry
approach(const char *root, char *key)
{
	int fd = open(root, CATALOG_DIRECTORY_FLAGS);
	char *slash;

	while (fd >= 0 && (slash = strchr(key, '/')) != NULL)
	{
		int child;

		*slash = '\0';
		child = catalog_local_open_directory(fd, key);
		if (child < 0)
		{
			*slash = '/';
			break;
		}
		close(fd);
		fd = child;
		key = slash + 1;
	}
	return (CatalogLocalEntry){fd, key};
}

/* Subtransactions are numbered as they begin, so the later ones are its children. */
static void
unmake_since(SubTransactionId subtransaction)
{
	while (made != NIL && ((Made *) llast(made))->subtransaction >= subtransaction)
	{
		Made *directory = llast(made);
		CatalogLocalEntry entry = approach(directory->root, directory->key);

		if (entry.directory >= 0 && strchr(entry.name, '/') == NULL)
			(void) unlinkat(entry.directory, entry.name, AT_REMOVEDIR);
		catalog_local_release(entry.directory);
		made = list_delete_last(made);
	}
}

static void
at_transaction_end(XactEvent event, void *arg)
{
	if (event == XACT_EVENT_ABORT)
		unmake_since(TopSubTransactionId);
	else if (event == XACT_EVENT_COMMIT || event == XACT_EVENT_PREPARE)
		made = NIL;
}

static void
at_subtransaction_end(SubXactEvent event, SubTransactionId subtransaction,
					  SubTransactionId parent, void *arg)
{
	if (event == SUBXACT_EVENT_ABORT_SUB)
		unmake_since(subtransaction);
}

static void
remember(char *root, const char *key, size_t length)
{
	static bool registered = false;
	MemoryContext previous = MemoryContextSwitchTo(TopTransactionContext);
	Made *directory = palloc(sizeof(Made));

	if (!registered)
	{
		RegisterXactCallback(at_transaction_end, NULL);
		RegisterSubXactCallback(at_subtransaction_end, NULL);
		registered = true;
	}
	*directory = (Made){GetCurrentSubTransactionId(), root, pnstrdup(key, length)};
	made = lappend(made, directory);
	MemoryContextSwitchTo(previous);
}

/* Takes over the descriptor, of the directory that the key's first bytes name. */
static void
enter(Maker *maker, int fd, CatalogPath path, size_t length)
{
	catalog_local_release(maker->parent);
	maker->parent = fd;
	if (fd < 0 || fstat(fd, &maker->status) != 0)
		catalog_local_fail("create", path);
	maker->parent_key = pnstrdup(path.key, length);
}

/* There is no fsync: an engine that misses an empty directory makes it itself. */
static void
make_directory(Maker *maker, CatalogPath path)
{
	char *root = catalog_local_root(path.store);

	if (maker->root == NULL || strcmp(root, maker->root) != 0)
	{
		maker->root = MemoryContextStrdup(TopTransactionContext, root);
		maker->parent_key = NULL;
	}
	if (maker->parent_key == NULL ||
		strncmp(path.key, maker->parent_key, strlen(maker->parent_key)) != 0)
		enter(maker, open(root, CATALOG_DIRECTORY_FLAGS), path, 0);

	for (;;)
	{
		size_t start = strlen(maker->parent_key);
		size_t end = start + strcspn(path.key + start, "/");
		char *name = pnstrdup(path.key + start, end - start);
		bool is_last = path.key[end] == '\0';
		struct stat status;
		bool is_new;
		int fd;

		/* Engines mostly write the files first, and then one call is enough. */
		if (is_last &&
			fstatat(maker->parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
			S_ISDIR(status.st_mode))
			return;

		is_new = catalog_local_mkdir(maker->parent, &maker->status, name);
		if (is_new)
			remember(maker->root, path.key, end);
		else if (errno != EEXIST)
			catalog_local_fail("create", path);
		if (is_new && is_last)
			return;

		fd = catalog_local_open_directory(maker->parent, name);
		if (fd >= 0 && is_last)
		{
			close(fd);
			return;
		}
		enter(maker, fd, path, end + 1);
	}
}

void
catalog_local_make_directories(const CatalogPath *paths, int count)
{
	Maker *maker = palloc0(sizeof(Maker));

	maker->parent = -1;
	PG_TRY();
	{
		for (int i = 0; i < count; i++)
		{
			CHECK_FOR_INTERRUPTS();
			require_beneath_root(paths[i]);
			make_directory(maker, paths[i]);
		}
	}
	PG_FINALLY();
	{
		catalog_local_release(maker->parent);
	}
	PG_END_TRY();
}

/* The start of a key, as far as its last slash. */
static size_t
parent_length(const char *key)
{
	const char *slash = strrchr(key, '/');

	return slash ? slash + 1 - key : 0;
}

static pg_noinline void
list_all(List *requests, volatile int *parent)
{
	char *root = NULL;
	const char *sibling = NULL;
	ListCell *cell;

	foreach(cell, requests)
	{
		CatalogListRequest *request = lfirst(cell);
		CatalogPath path = request->directory;
		size_t length = parent_length(path.key);

		CHECK_FOR_INTERRUPTS();
		require_beneath_root(path);
		if (sibling == NULL || parent_length(sibling) != length ||
			strncmp(sibling, path.key, length) != 0 ||
			strcmp(root, catalog_local_root(path.store)) != 0)
		{
			catalog_local_release(*parent);
			*parent = -1;
			*parent = catalog_local_descend(path, false).directory;
			root = pstrdup(catalog_local_root(path.store));
			sibling = path.key;
		}
		request->found =
			*parent >= 0 &&
			catalog_local_list(catalog_local_open_directory(*parent, path.key + length),
							   path, &request->listing);
	}
}

void
catalog_local_list_all(List *requests)
{
	volatile int parent = -1;

	PG_TRY();
	{
		list_all(requests, &parent);
	}
	PG_CATCH();
	{
		catalog_local_release(parent);
		PG_RE_THROW();
	}
	PG_END_TRY();
	catalog_local_release(parent);
}

/* Is the name that of a directory, or not in use?  Sets errno if not. */
static bool
is_directory_or_absent(CatalogLocalEntry entry, bool *exists)
{
	int fd;

	*exists = false;

	/* approach() has stopped short, and left the reason in errno. */
	if (entry.directory < 0 || strchr(entry.name, '/') != NULL)
		return errno == ENOENT;
	fd = catalog_local_open_directory(entry.directory, entry.name);
	*exists = fd >= 0;
	catalog_local_release(fd);
	return *exists || errno == ENOENT;
}

/* Sets errno to EXDEV if no rename can lead from one to the other. */
static bool
on_one_mount(CatalogLocalEntry source, int target)
{
	struct stat from;
	struct stat to;

	if (fstatat(source.directory, source.name, &from, AT_SYMLINK_NOFOLLOW) != 0 ||
		fstat(target, &to) != 0)
		return false;
	errno = EXDEV;

	/* Renaming "." always fails, but Linux first objects to crossing a bind mount. */
	return from.st_dev == to.st_dev &&
		   (renameat(source.directory, ".", target, ".") == 0 || errno != EXDEV);
}

void
catalog_local_check_move(CatalogPath from, CatalogPath to)
{
	char *from_root = catalog_local_root(from.store);
	char *to_root = catalog_local_root(to.store);
	char *from_key = pstrdup(from.key);
	char *to_key = pstrdup(to.key);
	CatalogLocalEntry source;
	CatalogLocalEntry target;
	bool exists;
	bool possible;

	require_beneath_root(from);
	require_beneath_root(to);
	source = approach(from_root, from_key);
	if (!is_directory_or_absent(source, &exists))
	{
		catalog_local_release(source.directory);
		catalog_local_fail("move", from);
	}

	target = approach(to_root, to_key);
	possible = is_directory_or_absent(target, &(bool){false}) &&
			   (!exists || (on_one_mount(source, target.directory) &&
							faccessat(source.directory, ".", W_OK, 0) == 0 &&
							faccessat(target.directory, ".", W_OK, 0) == 0));
	catalog_local_release(source.directory);
	catalog_local_release(target.directory);

	if (!possible && errno == EXDEV)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot move \"%s\" to \"%s\"", from.location, to.location),
				 errdetail("They are on different file systems.")));
	if (!possible)
		catalog_local_fail("move a directory to", to);
}

static int64 merge_directories(CatalogPath path, CatalogLocalEntry source,
							   CatalogLocalEntry target);

/* One rename will do, unless something is in the way.  The path is for errors. */
static int64
move_entry(CatalogPath path, CatalogLocalEntry source, CatalogLocalEntry target)
{
	struct stat from;
	struct stat to;
	bool is_taken;

	if (fstatat(source.directory, source.name, &from, AT_SYMLINK_NOFOLLOW) != 0)
	{
		if (errno != ENOENT)
			catalog_local_fail("move", path);
		return 0;
	}
	is_taken = fstatat(target.directory, target.name, &to, AT_SYMLINK_NOFOLLOW) == 0;
	if (!is_taken && errno != ENOENT)
		catalog_local_fail("move", path);
	if (is_taken && !(S_ISDIR(from.st_mode) && S_ISDIR(to.st_mode)))
		return 1;

	if (renameat(source.directory, source.name, target.directory, target.name) == 0)
		return 0;
	if (errno != ENOTEMPTY && errno != EEXIST)
		catalog_local_fail("move", path);
	return merge_directories(path, source, target);
}

static int64
move_entries(CatalogPath path, DIR *source, int target)
{
	const struct dirent *entry;
	int64 left = 0;

	check_stack_depth();
	for (errno = 0; (entry = readdir(source)) != NULL; errno = 0)
	{
		CHECK_FOR_INTERRUPTS();
		if (catalog_key_is_plain(entry->d_name))
			left += move_entry(path, (CatalogLocalEntry){dirfd(source), entry->d_name},
							   (CatalogLocalEntry){target, entry->d_name});
	}
	if (errno != 0 || pg_fsync(target) != 0 || pg_fsync(dirfd(source)) != 0)
		catalog_local_fail("move", path);
	return left;
}

static int64
merge_directories(CatalogPath path, CatalogLocalEntry source, CatalogLocalEntry target)
{
	int to = catalog_local_open_directory(target.directory, target.name);
	int from =
		to >= 0 ? catalog_local_open_directory(source.directory, source.name) : -1;
	DIR *entries = from >= 0 ? fdopendir(from) : NULL;
	volatile int64 left = 0;

	if (entries == NULL)
	{
		catalog_local_release(from);
		catalog_local_release(to);
		catalog_local_fail("move", path);
	}
	PG_TRY();
	{
		left = move_entries(path, entries, to);
	}
	PG_FINALLY();
	{
		closedir(entries);
		close(to);
	}
	PG_END_TRY();

	if (left == 0 && unlinkat(source.directory, source.name, AT_REMOVEDIR) != 0)
		catalog_local_fail("move", path);
	return left;
}

int64
catalog_local_move_directory(CatalogPath from, CatalogPath to)
{
	CatalogLocalEntry source;
	volatile int target_directory = -1;
	CatalogFile file;
	volatile int64 left = 0;

	require_beneath_root(from);
	require_beneath_root(to);
	if (!catalog_file_stat(from, &file))
		return 0;

	source = catalog_local_descend(from, false);
	PG_TRY();
	{
		CatalogLocalEntry target = catalog_local_descend(to, true);

		target_directory = target.directory;
		left = move_entry(from, source, target);
		if (pg_fsync(target.directory) != 0 || pg_fsync(source.directory) != 0)
			catalog_local_fail("move", from);
	}
	PG_FINALLY();
	{
		catalog_local_release(source.directory);
		catalog_local_release(target_directory);
	}
	PG_END_TRY();
	return left;
}
