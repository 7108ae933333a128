/*
 * local.c
 *		The driver for the server's file system.
 *
 * Whoever can write to the lake can plant a symbolic link in it at any moment, so
 * no path beneath a root is ever handed to the kernel whole.  We descend from the
 * root one name at a time, refusing links, and work relative to the directory that
 * we arrive at.  fd.c has no such calls, so closing descriptors is up to us.
 */
#include "postgres.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "miscadmin.h"
#include "storage/fd.h"
#include "utils/memutils.h"
#include "utils/timestamp.h"

#include "storage/local.h"

/* Large transfers go in pieces, so that they can be cancelled. */
#define PIECE_BYTES ((size_t) 1 << 20)

typedef struct Walk
{
	CatalogPath top;
	const CatalogListing *listing;
	StringInfoData name; /* of the current entry, relative to the top */
	MemoryContext scratch;
} Walk;

/* Reports errno. */
void
catalog_local_fail(const char *verb, CatalogPath path)
{
	if (errno == ELOOP)
		ereport(ERROR,
				(errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
				 errmsg("permission denied for location \"%s\"", path.location),
				 errdetail("Symbolic links beneath a storage root are not followed.")));
	catalog_storage_failed(verb, path.location, strerror(errno));
}

/* Keeps errno. */
void
catalog_local_release(int fd)
{
	int saved_errno = errno;

	if (fd >= 0)
		close(fd);
	errno = saved_errno;
}

static bool
is_absence(int error)
{
	return error == ENOENT || error == ENOTDIR;
}

/* Sets errno to ELOOP for a link, which systems otherwise report in various ways. */
int
catalog_local_open_directory(int parent, const char *name)
{
	int fd = openat(parent, name, CATALOG_DIRECTORY_FLAGS);
	int saved_errno = errno;
	struct stat status;

	if (fd < 0)
		errno = fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
						S_ISLNK(status.st_mode)
					? ELOOP
					: saved_errno;
	return fd;
}

/*
 * The server's umask would shut engines out of what we create, so that takes the
 * permissions of the directory that it is created in.
 */
static bool
inherit_mode(int fd, int parent)
{
	struct stat status;

	return fstat(parent, &status) == 0 && fchmod(fd, status.st_mode & 0666) == 0;
}

/*
 * Makes a directory with the permissions and, where we may, the group of its
 * parent, whose status is given.  Returns false, with errno set, if it cannot.
 */
bool
catalog_local_mkdir(int parent, const struct stat *status, const char *name)
{
	mode_t previous = umask(0);
	bool made = mkdirat(parent, name, status->st_mode & (S_ISVTX | 0777)) == 0;

	umask(previous);
	if (made && !(status->st_mode & S_ISGID) && status->st_gid != getegid() &&
		fchownat(parent, name, (uid_t) -1, status->st_gid, AT_SYMLINK_NOFOLLOW) != 0)
		elog(DEBUG1, "could not give directory \"%s\" its parent's group: %m", name);
	return made;
}

static int
create_subdirectory(int parent, const char *name)
{
	struct stat status;

	if (fstat(parent, &status) != 0 ||
		(catalog_local_mkdir(parent, &status, name) ? pg_fsync(parent) != 0
													: errno != EEXIST))
		return -1;
	return catalog_local_open_directory(parent, name);
}

/* Opens the directory that holds the path.  The caller must release it. */
CatalogLocalEntry
catalog_local_descend(CatalogPath path, bool create)
{
	char *name = pstrdup(*path.key != '\0' ? path.key : ".");
	int fd = open(catalog_local_root(path.store), CATALOG_DIRECTORY_FLAGS);
	char *slash;

	while (fd >= 0 && (slash = strchr(name, '/')) != NULL)
	{
		int parent = fd;

		*slash = '\0';
		fd = catalog_local_open_directory(parent, name);
		if (fd < 0 && errno == ENOENT && create)
			fd = create_subdirectory(parent, name);
		catalog_local_release(parent);
		name = slash + 1;
	}
	if (fd < 0 && (create || !is_absence(errno)))
		catalog_local_fail("open", path);
	return (CatalogLocalEntry){fd, name};
}

static void
describe(CatalogFile *file, const struct stat *status)
{
	file->is_directory = S_ISDIR(status->st_mode);
	file->size = file->is_directory ? 0 : status->st_size;
	file->modified_at =
		time_t_to_timestamptz(status->st_mtim.tv_sec) + status->st_mtim.tv_nsec / 1000;
	file->renamed_at =
		time_t_to_timestamptz(status->st_ctim.tv_sec) + status->st_ctim.tv_nsec / 1000;
}

static void walk_directory(Walk *walk, int fd, int depth);

pg_noreturn static void
fail_walk(const Walk *walk)
{
	const char *reason = strerror(errno);

	catalog_storage_failed(
		"list", catalog_path_child(walk->top, walk->name.data).location, reason);
}

/* Returns false for what is not to be listed, or has vanished since it was read. */
static bool
examine(const Walk *walk, int parent, const struct dirent *entry, CatalogFile *file)
{
	bool directories_only = walk->listing->directories_only;
	struct stat status;

	if (directories_only && entry->d_type != DT_UNKNOWN)
	{
		file->is_directory = entry->d_type == DT_DIR;
		file->is_link = entry->d_type == DT_LNK;
		return file->is_directory || file->is_link;
	}
	if (fstatat(parent, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0)
	{
		if (errno != ENOENT)
			fail_walk(walk);
		return false;
	}
	describe(file, &status);
	file->is_link = S_ISLNK(status.st_mode);
	return file->is_directory ||
		   (directories_only ? file->is_link : S_ISREG(status.st_mode));
}

static void
walk_entry(Walk *walk, int parent, const struct dirent *entry, int depth)
{
	const CatalogListing *listing = walk->listing;
	CatalogFile file = {.name = walk->name.data};
	MemoryContext previous;
	bool look_inside;
	int fd;

	if (!examine(walk, parent, entry, &file))
		return;

	previous = MemoryContextSwitchTo(walk->scratch);
	look_inside = listing->visit(&file, listing->arg);
	MemoryContextSwitchTo(previous);
	MemoryContextReset(walk->scratch);

	if (!file.is_directory || !look_inside || depth == listing->max_depth)
		return;
	fd = catalog_local_open_directory(parent, entry->d_name);
	if (fd >= 0)
		walk_directory(walk, fd, depth + 1);
	else if (errno != ENOENT)
		fail_walk(walk);
}

static void
walk_entries(Walk *walk, DIR *directory, int depth)
{
	int length = walk->name.len;
	const struct dirent *entry;

	check_stack_depth();
	for (errno = 0; (entry = readdir(directory)) != NULL; errno = 0)
	{
		CHECK_FOR_INTERRUPTS();
		if (!catalog_key_is_plain(entry->d_name) ||
			!catalog_name_is_listable(walk->top, entry->d_name))
			continue;

		if (length > 0)
			appendStringInfoChar(&walk->name, '/');
		appendStringInfoString(&walk->name, entry->d_name);
		walk_entry(walk, dirfd(directory), entry, depth);
		walk->name.len = length;
		walk->name.data[length] = '\0';
	}
	if (errno != 0)
		fail_walk(walk);
}

/* Closes the descriptor, whatever happens. */
static void
walk_directory(Walk *walk, int fd, int depth)
{
	DIR *directory = fdopendir(fd);

	if (directory == NULL)
	{
		catalog_local_release(fd);
		fail_walk(walk);
	}
	PG_TRY();
	{
		/* The visitor may need descriptors, and fd.c must know how many are left. */
		ReserveExternalFD();
		walk_entries(walk, directory, depth);
	}
	PG_FINALLY();
	{
		closedir(directory);
		ReleaseExternalFD();
	}
	PG_END_TRY();
}

/* Takes over the result of opening the directory, and with it errno. */
bool
catalog_local_list(int fd, CatalogPath directory, const CatalogListing *listing)
{
	Walk walk = {.top = directory, .listing = listing};

	if (fd < 0 && !is_absence(errno))
		catalog_local_fail("list", directory);
	if (fd < 0)
		return false;

	initStringInfo(&walk.name);
	walk.scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog listing",
										 ALLOCSET_DEFAULT_SIZES);
	walk_directory(&walk, fd, 1);
	MemoryContextDelete(walk.scratch);
	pfree(walk.name.data);
	return true;
}

static bool
local_list(CatalogPath directory, const CatalogListing *listing)
{
	CatalogLocalEntry place = catalog_local_descend(directory, false);
	int fd = place.directory >= 0
				 ? catalog_local_open_directory(place.directory, place.name)
				 : -1;

	catalog_local_release(place.directory);
	return catalog_local_list(fd, directory, listing);
}

/* Releases the place, and tells whether what was done there found its file. */
static bool
finish(CatalogLocalEntry place, bool succeeded, const char *verb, CatalogPath path)
{
	catalog_local_release(place.directory);
	if (!succeeded && !is_absence(errno))
		catalog_local_fail(verb, path);
	return succeeded;
}

static bool
local_stat(CatalogPath path, CatalogFile *file)
{
	CatalogLocalEntry place = catalog_local_descend(path, false);
	struct stat status;

	if (place.directory < 0 ||
		!finish(place,
				fstatat(place.directory, place.name, &status, AT_SYMLINK_NOFOLLOW) == 0,
				"stat", path))
		return false;
	if (S_ISLNK(status.st_mode))
	{
		errno = ELOOP;
		catalog_local_fail("stat", path);
	}
	describe(file, &status);
	return true;
}

static size_t
read_range(CatalogPath path, int fd, int64 offset, char *buffer, size_t length)
{
	struct stat status;
	size_t done = 0;

	if (fstat(fd, &status) != 0)
		catalog_local_fail("read", path);
	if (!S_ISREG(status.st_mode))
		catalog_storage_failed("read", path.location, "not a regular file");

	while (done < length)
	{
		ssize_t count = pread(fd, buffer + done, Min(length - done, PIECE_BYTES),
							  (off_t) (offset + done));

		if (count == 0)
			break;
		if (count > 0)
			done += count;
		else if (errno != EINTR)
			catalog_local_fail("read", path);
		CHECK_FOR_INTERRUPTS();
	}
	return done;
}

static size_t
local_read(CatalogPath path, int64 offset, char *buffer, size_t length)
{
	CatalogLocalEntry place = catalog_local_descend(path, false);
	size_t done;
	int fd;

	if (place.directory < 0)
		catalog_local_fail("read", path);

	/* Without O_NONBLOCK, opening a FIFO would wait for a writer. */
	fd = openat(place.directory, place.name,
				O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC);
	catalog_local_release(place.directory);
	if (fd < 0)
		catalog_local_fail("read", path);

	PG_TRY();
	{
		done = read_range(path, fd, offset, buffer, length);
	}
	PG_FINALLY();
	{
		close(fd);
	}
	PG_END_TRY();
	return done;
}

static char *
local_read_all(CatalogPath path, size_t max_bytes, size_t *length)
{
	CatalogFile file;
	char *data;

	if (!local_stat(path, &file))
		catalog_storage_failed("read", path.location, strerror(ENOENT));
	if ((uint64) file.size > max_bytes)
		return NULL;
	data = palloc(file.size + 1);
	*length = local_read(path, 0, data, file.size);
	data[*length] = '\0';
	return data;
}

/* Returns false, with errno set, on failure and when there is a cancel to act on. */
static bool
write_fully(int fd, const char *data, size_t length)
{
	while (length > 0)
	{
		ssize_t count = write(fd, data, Min(length, PIECE_BYTES));

		if (count < 0 && errno != EINTR)
			return false;
		if ((QueryCancelPending || ProcDiePending) && INTERRUPTS_CAN_BE_PROCESSED())
		{
			errno = EINTR;
			return false;
		}
		data += Max(count, 0);
		length -= Max(count, 0);
	}
	return true;
}

/* Fails with EEXIST if the name is taken, which renameat() would not. */
static bool
rename_unless_taken(int directory, const char *from, const char *to)
{
#ifdef RENAME_NOREPLACE
	if (renameat2(directory, from, directory, to, RENAME_NOREPLACE) == 0)
		return true;

	/* Some file systems lack this, such as NFS; others lack hard links. */
	if (errno != EINVAL && errno != ENOSYS)
		return false;
#endif
	return linkat(directory, from, directory, to, 0) == 0 &&
		   unlinkat(directory, from, 0) == 0;
}

/* Readers see the file whole or not at all.  Engines ignore names with a dot first. */
static void
local_write(CatalogPath path, const char *data, size_t length)
{
	char *temporary =
		psprintf(".catalog-%d-" INT64_FORMAT ".tmp", MyProcPid, GetCurrentTimestamp());
	CatalogLocalEntry place = catalog_local_descend(path, true);
	int fd = openat(place.directory, temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
					S_IRUSR | S_IWUSR);
	bool written = fd >= 0 && inherit_mode(fd, place.directory) &&
				   write_fully(fd, data, length) && pg_fsync(fd) == 0 &&
				   rename_unless_taken(place.directory, temporary, place.name) &&
				   pg_fsync(place.directory) == 0;
	int saved_errno = errno;

	if (fd >= 0 && !written)
		(void) unlinkat(place.directory, temporary, 0);
	catalog_local_release(fd);
	catalog_local_release(place.directory);
	if (!written)
	{
		CHECK_FOR_INTERRUPTS();
		catalog_storage_failed("write", path.location, strerror(saved_errno));
	}
}

static void
rename_to(CatalogLocalEntry source, CatalogPath from, CatalogPath to)
{
	CatalogLocalEntry target = catalog_local_descend(to, true);
	bool moved =
		renameat(source.directory, source.name, target.directory, target.name) == 0 &&
		pg_fsync(target.directory) == 0 && pg_fsync(source.directory) == 0;

	catalog_local_release(target.directory);
	if (!moved)
		catalog_local_fail("move", from);
}

static void
local_move(CatalogPath from, CatalogPath to)
{
	CatalogLocalEntry source = catalog_local_descend(from, false);

	if (source.directory < 0)
		catalog_local_fail("move", from);
	PG_TRY();
	{
		rename_to(source, from, to);
	}
	PG_FINALLY();
	{
		close(source.directory);
	}
	PG_END_TRY();
}

static bool
local_remove_file(CatalogPath path)
{
	CatalogLocalEntry place = catalog_local_descend(path, false);

	return place.directory >= 0 &&
		   finish(place, unlinkat(place.directory, place.name, 0) == 0, "delete", path);
}

static bool
local_remove_directory(CatalogPath path)
{
	CatalogLocalEntry place = catalog_local_descend(path, false);
	bool gone = place.directory < 0 ||
				unlinkat(place.directory, place.name, AT_REMOVEDIR) == 0 ||
				errno == ENOENT;

	catalog_local_release(place.directory);
	if (!gone && errno != ENOTEMPTY && errno != EEXIST && errno != ENOTDIR)
		catalog_local_fail("remove", path);
	return gone;
}

static void
local_check(const CatalogStore *store)
{
	catalog_store_check_option_names(store, (const char *const[]){NULL});
	(void) catalog_local_root(store);
}

const CatalogDriver catalog_local_driver = {
	.prefix = "file:///",
	.check = local_check,
	.list = local_list,
	.stat = local_stat,
	.read = local_read,
	.read_all = local_read_all,
	.write = local_write,
	.move = local_move,
	.remove_file = local_remove_file,
	.remove_directory = local_remove_directory,
};
