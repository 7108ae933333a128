/*
 * local_root.c
 *		Keeping local roots apart from the server's own files.
 *
 * A root's own path is the administrator's choice and may pass through symbolic
 * links, so it is judged by where it leads.  That is done again in every statement
 * that uses it: links change, tablespaces are added, and a dump may be restored on
 * a server that keeps its data elsewhere.
 */
#include "postgres.h"

#include "access/xact.h"
#include "access/xlog_internal.h"
#include "miscadmin.h"
#include "storage/fd.h"
#include "utils/guc.h"

#include "storage/store.h"

/* The path without links, as far as it exists.  The result ends in a slash. */
static char *
resolve(const char *path)
{
	char *existing = pstrdup(path);
	char buffer[PATH_MAX];
	char *resolved;

	while (realpath(existing, buffer) == NULL)
	{
		if (errno != ENOENT || strrchr(existing, '/') == NULL)
			catalog_storage_failed("resolve", path, strerror(errno));
		get_parent_directory(existing);
	}
	resolved = psprintf("%s/%s", buffer, path + strlen(existing));
	canonicalize_path(resolved);
	return strcmp(resolved, "/") == 0 ? resolved : psprintf("%s/", resolved);
}

static void
keep_apart(const char *path, const char *root, const char *server_path,
		   const char *noun)
{
	char *other = resolve(server_path);

	if (strncmp(root, other, Min(strlen(root), strlen(other))) == 0)
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("\"%s\" cannot be a storage root", path),
						errdetail("It holds or lies within the server's %s.", noun)));
}

static char *
resolve_and_check(const char *path)
{
	char *root = resolve(path);
	char *tablespaces = psprintf("%s/pg_tblspc", DataDir);
	DIR *directory;
	struct dirent *entry;

	keep_apart(path, root, DataDir, "data directory");
	keep_apart(path, root, psprintf("%s/" XLOGDIR, DataDir), "write-ahead log");
	keep_apart(path, root, ConfigFileName, "configuration");
	keep_apart(path, root, HbaFileName, "configuration");

	directory = AllocateDir(tablespaces);
	while ((entry = ReadDir(directory, tablespaces)) != NULL)
	{
		if (entry->d_name[0] != '.')
			keep_apart(path, root, psprintf("%s/%s", tablespaces, entry->d_name),
					   "tablespaces");
	}
	FreeDir(directory);
	return root;
}

/* Where the store's root leads, if it may be one. */
char *
catalog_local_root(const CatalogStore *store)
{
	static char last_root[PATH_MAX];
	static char last_result[PATH_MAX];
	static TimestampTz last_statement = 0;

	if (last_statement != GetCurrentStatementStartTimestamp() ||
		strcmp(last_root, store->root) != 0)
	{
		char *path = psprintf("/%s", store->root);
		char *result;

		canonicalize_path(path);
		result = resolve_and_check(path);
		if (Max(strlen(result), strlen(store->root)) >= PATH_MAX)
			catalog_storage_failed("resolve", path, strerror(ENAMETOOLONG));
		strlcpy(last_root, store->root, sizeof(last_root));
		strlcpy(last_result, result, sizeof(last_result));
		last_statement = GetCurrentStatementStartTimestamp();
	}
	return pstrdup(last_result);
}
