/*
 * iceberg_document.c
 *		The metadata of an Iceberg table or view, as the text that clients are given.
 *
 * The copy in the database spares a read, and grants nothing: whoever is given it
 * could have read the file.
 */
#include "postgres.h"

#include <unistd.h>
#include <zlib.h>

#include "access/xlog.h"

#include "base/error.h"
#include "base/list_map.h"
#include "base/text.h"
#include "formats/iceberg_json.h"
#include "formats/iceberg_metadata.h"
#include "lake/iceberg_document.h"
#include "lake/root.h"
#include "model/identity.h"
#include "model/pointer.h"
#include "types/location.h"

#define CODEC_PROPERTY "write.metadata.compression-codec"

/* What zlib adds to its window's size to be asked for gzip's header and trailer. */
#define GZIP_WRAPPER 16

/* The longest name of a local file, and the longest key of an S3 object. */
#define MAX_SEGMENT_BYTES 255
#define MAX_KEY_BYTES 1024

static bool
is_too_long(CatalogPath path)
{
	if (!catalog_store_is_local(path.store))
		return strlen(path.key) > MAX_KEY_BYTES;
	for (const char *next = path.key; *next != '\0'; next += *next == '/')
	{
		size_t length = strcspn(next, "/");

		if (length > MAX_SEGMENT_BYTES)
			return true;
		next += length;
	}
	return false;
}

/* The store would refuse a long path too, but that would look like its own fault. */
static CatalogPath
open_path(const char *location, int privilege)
{
	CatalogPath path = catalog_path_open(location, catalog_acting_role(), privilege);

	if (is_too_long(path))
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("location \"%s\" is too long for its storage",
							   catalog_excerpt(location))));
	return path;
}

static bool
is_file(CatalogPath path)
{
	CatalogFile file;

	return catalog_file_stat(path, &file) && !file.is_directory;
}

/*
 * Walking down from the root with care would double the cost of a load.  Nothing is
 * read on the strength of this answer, so one system call will do when it is yes.
 */
static bool
seems_present(CatalogPath local)
{
	char *name = catalog_location_canonical(local.location) + strlen("file://");

	name[strlen(name) - 1] = '\0';
	return access(name, F_OK) == 0 || is_file(local);
}

/* In the words of Iceberg's own library. */
pg_noreturn static void
report_missing(const char *location)
{
	ereport(ERROR, (errcode(ERRCODE_UNDEFINED_FILE),
					errmsg("Failed to open input stream for file: %s", location)));
}

/*
 * Requires that the caller could read the table's metadata file.  Where it costs
 * next to nothing, also looks whether the file is there; a standby may not have the
 * primary's disks.  If later commits have deleted it, returns the table as it is now.
 */
CatalogTable *
catalog_metadata_reach(CatalogTable *table)
{
	for (;;)
	{
		CatalogPath path = open_path(table->metadata_location, CATALOG_SELECT);
		CatalogTable *latest;

		if (!catalog_store_is_local(path.store) || RecoveryInProgress() ||
			seems_present(path))
			return table;

		latest = (CatalogTable *) catalog_find_id(CATALOG_KIND_TABLE, table->object.id,
												  CATALOG_SEE_LATEST);
		if (latest == NULL || latest->version == table->version)
			report_missing(table->metadata_location);
		table = latest;
	}
}

/* Raises 22000 unless the file holds a JSON object. */
CatalogMetadata
catalog_metadata_read(char *location)
{
	CatalogPath path = open_path(location, CATALOG_SELECT);
	MemoryContext context = CurrentMemoryContext;
	StringInfo contents;
	char *document;

	if (!is_file(path))
		report_missing(location);
	contents = catalog_file_read_all(path, CATALOG_ICEBERG_MAX_FILE_BYTES);
	document = catalog_iceberg_metadata_text(
		location, (Bytes){(const uint8 *) contents->data, contents->len});

	PG_TRY();
	{
		if (catalog_doc_parse(document)->kind != CATALOG_DOC_OBJECT)
			catalog_iceberg_corrupt(location, "not a JSON object");
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_INVALID_TEXT_REPRESENTATION);
		catalog_iceberg_corrupt(location, "not valid JSON");
	}
	PG_END_TRY();
	return (CatalogMetadata){.location = location, .document = document};
}

/* Of a table that catalog_metadata_reach() has returned. */
CatalogMetadata
catalog_metadata_of(const CatalogTable *table, bool keep_copy)
{
	CatalogMetadata metadata;

	if (catalog_copy_read(table, &metadata))
		return metadata;

	metadata = catalog_metadata_read(table->metadata_location);
	(void) catalog_draft_open(metadata.location, catalog_doc_trusted(metadata.document),
							  catalog_is_view(table->type));
	if (keep_copy)
		catalog_copy_offer(table, metadata);
	return metadata;
}

static bool
wants_gzip(const CatalogDraft *draft)
{
	char *codec = catalog_draft_property(draft, CODEC_PROPERTY);

	if (codec == NULL || catalog_same_name(codec, "none"))
		return false;
	if (!catalog_same_name(codec, "gzip"))
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("Invalid codec name: %s", catalog_excerpt(codec)),
						errhint("%s can be none or gzip.", CODEC_PROPERTY)));
	return true;
}

static Bytes
gzip(Bytes plain)
{
	/* A bound for zlib's own wrapper, which is shorter than gzip's. */
	size_t room = compressBound(plain.length) + 32;
	uint8 *packed = palloc(room);
	z_stream stream = {.next_in = unconstify(uint8 *, plain.data),
					   .avail_in = plain.length,
					   .next_out = packed,
					   .avail_out = room};
	int result = deflateInit2(&stream, Z_DEFAULT_COMPRESSION, Z_DEFLATED,
							  MAX_WBITS + GZIP_WRAPPER, 8, Z_DEFAULT_STRATEGY);

	if (result == Z_OK)
	{
		result = deflate(&stream, Z_FINISH);
		deflateEnd(&stream);
	}
	if (result != Z_STREAM_END)
		elog(ERROR, "could not compress metadata: %s", zError(result));
	return (Bytes){packed, stream.total_out};
}

/* Files are named <number>-<UUID>, and the count starts again after any other name. */
static int
next_file_number(const char *base_file)
{
	const char *slash = base_file ? strrchr(base_file, '/') : NULL;
	size_t digits = slash ? strspn(slash + 1, "0123456789") : 0;

	if (digits == 0 || digits > 9 || slash[1 + digits] != '-')
		return 0;
	return (int) strtol(slash + 1, NULL, 10) + 1;
}

static char *
next_location(const CatalogDraft *draft, bool is_gzipped)
{
	char *directory = catalog_draft_property(draft, "write.metadata.path");

	if (directory == NULL)
		directory = catalog_location_join(
			catalog_doc_text(draft->root, "location", true), "metadata");
	catalog_location_check(directory);
	return catalog_location_join(directory, psprintf("%05d-%s%s.metadata.json",
													 next_file_number(draft->base_file),
													 catalog_random_uuid(),
													 is_gzipped ? ".gz" : ""));
}

/* Stores a finished draft durably, under a new name. */
CatalogMetadata
catalog_metadata_write(const CatalogDraft *draft, List **written)
{
	bool is_gzipped = wants_gzip(draft);
	CatalogMetadata metadata = {next_location(draft, is_gzipped),
								catalog_doc_to_string(draft->root), true};
	Bytes contents = catalog_string_bytes(
		pg_server_to_any(metadata.document, (int) strlen(metadata.document), PG_UTF8));
	CatalogPath *path = palloc(sizeof(CatalogPath));

	if (contents.length > CATALOG_ICEBERG_MAX_FILE_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("the metadata would be larger than %d bytes",
							   CATALOG_ICEBERG_MAX_FILE_BYTES)));
	if (is_gzipped)
		contents = gzip(contents);

	*path = open_path(metadata.location, CATALOG_UPDATE);
	catalog_file_write(*path, (const char *) contents.data, contents.length);
	*written = lappend(*written, path);
	return metadata;
}

static void
delete_file(void *path)
{
	(void) catalog_file_delete(*(CatalogPath *) path);
}

/* For files to which nothing has ever pointed.  One that stays does no harm. */
void
catalog_metadata_discard(List *written)
{
	ListCell *cell;

	foreach(cell, written)
	{
		ErrorData *error = catalog_try(delete_file, lfirst(cell));

		if (error != NULL)
			ereport(LOG, (errmsg("an unused metadata file stays: %s", error->message)));
	}
}
