/*
 * file.c
 *		Local files and S3 objects behind one interface.
 *
 * This chooses the driver, and does what would be the same in each of them.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/json.h"
#include "base/text.h"
#include "storage/store.h"

#define MAX_READ_BYTES (MaxAllocSize - 1)

static const CatalogDriver *const drivers[] = {&catalog_local_driver,
											   &catalog_s3_driver};

static const CatalogDriver *
find_driver(const char *canonical, const char *location)
{
	for (size_t i = 0; i < lengthof(drivers); i++)
	{
		if (strncmp(canonical, drivers[i]->prefix, strlen(drivers[i]->prefix)) == 0)
			return drivers[i];
	}
	ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
					errmsg("cannot reach location \"%s\"", location),
					errdetail("Only local files and S3 are supported.")));
}

void
catalog_store_require_scheme(const char *canonical, const char *location)
{
	(void) find_driver(canonical, location);
}

CatalogStore *
catalog_store_make(const char *canonical, Jsonb *options)
{
	CatalogStore *store = palloc(sizeof(CatalogStore));

	store->driver = find_driver(canonical, canonical);
	store->root = pstrdup(canonical + strlen(store->driver->prefix));
	store->options = DatumGetJsonbPCopy(PointerGetDatum(options));
	return store;
}

bool
catalog_store_is_local(const CatalogStore *store)
{
	return store->driver == &catalog_local_driver;
}

void
catalog_store_check(const CatalogStore *store)
{
	store->driver->check(store);
}

/* The list of known names ends with NULL. */
void
catalog_store_check_option_names(const CatalogStore *store, const char *const *known)
{
	List *options = catalog_json_members(&store->options->root);
	ListCell *cell;

	foreach(cell, options)
	{
		const char *name = ((CatalogJsonMember *) lfirst(cell))->key;
		const char *const *match = known;

		while (*match != NULL && strcmp(*match, name) != 0)
			match++;
		if (*match == NULL)
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("unknown option \"%s\" for %s storage",
								   catalog_excerpt(name),
								   catalog_store_is_local(store) ? "local" : "S3")));
	}
}

void
catalog_storage_failed(const char *verb, const char *location, const char *reason)
{
	ereport(ERROR, (errcode(ERRCODE_IO_ERROR),
					errmsg("could not %s \"%s\": %s", verb, location, reason)));
}

/* Is no segment empty, "." or ".."? */
bool
catalog_key_is_plain(const char *key)
{
	for (;;)
	{
		size_t length = strcspn(key, "/");

		if (length <= 2 && strspn(key, ".") == length)
			return false;
		if (key[length] == '\0')
			return true;
		key += length + 1;
	}
}

/* A name that is no valid text must not get into a row, nor even into a message. */
bool
catalog_name_is_listable(CatalogPath directory, const char *name)
{
	if (pg_verifymbstr(name, (int) strlen(name), true))
		return true;
	ereport(WARNING,
			(errcode(ERRCODE_CHARACTER_NOT_IN_REPERTOIRE),
			 errmsg("skipping a name in \"%s\" that is not valid in encoding %s",
					directory.location, GetDatabaseEncodingName())));
	return false;
}

/* Every operation starts here, so that no way of making a path can leave a root. */
static const CatalogDriver *
driver_of(CatalogPath path)
{
	CHECK_FOR_INTERRUPTS();
	if (*path.key != '\0' && !catalog_key_is_plain(path.key))
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for location \"%s\"", path.location),
						errdetail("It has an empty, \".\" or \"..\" segment.")));
	return path.store->driver;
}

static const CatalogDriver *
driver_to_change(CatalogPath path)
{
	if (*path.key == '\0')
		ereport(ERROR, (errcode(ERRCODE_INSUFFICIENT_PRIVILEGE),
						errmsg("permission denied for location \"%s\"", path.location),
						errdetail("It is a storage root itself.")));
	return driver_of(path);
}

static char *
join(const char *parent, const char *name)
{
	size_t length = strlen(parent);

	return psprintf(length == 0 || parent[length - 1] == '/' ? "%s%s" : "%s/%s", parent,
					name);
}

CatalogPath
catalog_path_child(CatalogPath directory, const char *name)
{
	if (*name == '\0')
		return directory;
	return (CatalogPath){directory.store, join(directory.key, name),
						 join(directory.location, name)};
}

bool
catalog_file_list(CatalogPath directory, const CatalogListing *listing)
{
	return driver_of(directory)->list(directory, listing);
}

bool
catalog_file_stat(CatalogPath path, CatalogFile *file)
{
	const char *slash = strrchr(path.key, '/');

	*file = (CatalogFile){.name = slash ? slash + 1 : path.key};
	return driver_of(path)->stat(path, file);
}

pg_noreturn static void
report_too_large(CatalogPath path, size_t max_bytes)
{
	ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
					errmsg("file \"%s\" is too large", path.location),
					errdetail("At most %zu bytes can be read.", max_bytes)));
}

/* The result is followed by a zero byte. */
char *
catalog_file_read(CatalogPath path, int64 offset, size_t length)
{
	const CatalogDriver *driver = driver_of(path);
	char *data;

	if (length > MAX_READ_BYTES)
		report_too_large(path, MAX_READ_BYTES);
	if (offset < 0 || offset > PG_INT64_MAX - (int64) length)
		catalog_storage_failed("read", path.location, "offset is out of range");
	data = palloc(length + 1);
	if (length > 0 && driver->read(path, offset, data, length) < length)
		catalog_storage_failed("read", path.location, "file is too short");
	data[length] = '\0';
	return data;
}

StringInfo
catalog_file_read_all(CatalogPath path, size_t max_bytes)
{
	StringInfo contents = palloc0(sizeof(StringInfoData));
	size_t length;

	max_bytes = Min(max_bytes, MAX_READ_BYTES);
	contents->data = driver_of(path)->read_all(path, max_bytes, &length);
	if (contents->data == NULL)
		report_too_large(path, max_bytes);
	contents->len = (int) length;
	contents->maxlen = contents->len + 1;
	return contents;
}

void
catalog_file_write(CatalogPath path, const char *data, size_t length)
{
	driver_to_change(path)->write(path, data, length);
}

void
catalog_file_check_move(CatalogPath from, CatalogPath to)
{
	if (driver_to_change(from) != driver_to_change(to))
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot move \"%s\" to \"%s\"", from.location, to.location),
				 errdetail("They are in different kinds of storage.")));
}

void
catalog_file_move(CatalogPath from, CatalogPath to)
{
	catalog_file_check_move(from, to);
	from.store->driver->move(from, to);
}

bool
catalog_file_delete(CatalogPath path)
{
	return driver_to_change(path)->remove_file(path);
}

void
catalog_files_delete(CatalogPath directory, List *names)
{
	const CatalogDriver *driver = driver_of(directory);
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog paths",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	ListCell *cell;

	foreach(cell, names)
	{
		CatalogPath path = catalog_path_child(directory, lfirst(cell));

		(void) driver_to_change(path);
		if (driver->remove_files == NULL)
			(void) driver->remove_file(path);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
	if (driver->remove_files != NULL)
		driver->remove_files(directory, names);
}

/* A root stays, even when it is empty. */
bool
catalog_directory_remove(CatalogPath path)
{
	return *path.key != '\0' && driver_of(path)->remove_directory(path);
}
