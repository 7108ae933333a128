/*
 * worker_task.c
 *		The rules that every task follows: what it may touch, and what it must spare.
 */
#include "postgres.h"

#include "lake/root.h"
#include "lake/worker_task.h"
#include "model/storage.h"
#include "types/location.h"

/* The root itself is never ours to remove, so a path must be strictly beneath it. */
CatalogPath
catalog_work_open(const CatalogWork *work, const char *location)
{
	CatalogPath path = catalog_path_open(location, work->actor, CATALOG_UPDATE);

	if (!catalog_may_write_beneath_root(location, work->actor))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("\"%s\" is or holds a storage root", location)));
	return path;
}

/* Counts the file if it is newer than the request. */
bool
catalog_deletion_spares(CatalogDeletion *deletion, const CatalogFile *file)
{
	/* Engines write a file elsewhere, and rename it into place when they commit. */
	TimestampTz modified_at = Max(file->modified_at, file->renamed_at);

	/* Amazon gives whole seconds, rounded down. */
	if (modified_at % USECS_PER_SEC == 0)
		modified_at += USECS_PER_SEC;

	if (modified_at < deletion->work->requested_at)
		return false;
	deletion->spared++;
	return true;
}

const char *
catalog_deletion_report(const CatalogDeletion *deletion)
{
	if (deletion->spared == 0 && deletion->elsewhere == 0)
		return NULL;
	return psprintf(
		"Files left: %lld newer than the request, %lld outside the location.",
		(long long) deletion->spared, (long long) deletion->elsewhere);
}

/* Removes the empty directories above a path, as far as they lie beneath the base. */
void
catalog_work_remove_parents(const CatalogWork *work, const char *path, const char *base)
{
	char *parent = pstrdup(path);
	char *slash;

	while ((slash = strrchr(parent, '/')) != NULL)
	{
		bool was_trailing = slash[1] == '\0';

		*slash = '\0';
		if (was_trailing)
			continue;
		if (!catalog_location_within(parent, base) ||
			catalog_location_within(base, parent) ||
			!catalog_may_write_beneath_root(parent, work->actor) ||
			!catalog_directory_remove(catalog_work_open(work, parent)))
			return;
	}
}
