/*
 * parquet_file.c
 *		Fetching a Parquet file's footer from storage.
 */
#include "postgres.h"

#include "lake/parquet.h"
#include "lake/root.h"
#include "model/access.h"

/* Enough for most footers, which then take a single request. */
#define FIRST_READ_BYTES (64 << 10)

void
catalog_parquet_report_corrupt(const char *location, const char *problem)
{
	ereport(ERROR, (errcode(ERRCODE_DATA_EXCEPTION),
					errmsg("invalid Parquet file \"%s\": %s", location, problem)));
}

static void *
allocate(size_t size)
{
	return palloc0(size);
}

static size_t
footer_length(const char *location, int64 size, const char *trailer)
{
	ByteReader reader = bytes_reader(trailer, PARQUET_TRAILER_BYTES);
	int64 length = (int64) bytes_read_le(&reader, sizeof(uint32));

	if (memcmp(reader.next, PARQUET_ENCRYPTED_MAGIC, PARQUET_MAGIC_BYTES) == 0)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("Parquet file \"%s\" has an encrypted footer", location)));
	if (memcmp(reader.next, PARQUET_MAGIC, PARQUET_MAGIC_BYTES) != 0)
		catalog_parquet_report_corrupt(location,
									   "it is truncated, or of another format");
	if (length > size - PARQUET_MAGIC_BYTES - PARQUET_TRAILER_BYTES)
		catalog_parquet_report_corrupt(location, "the footer is longer than the file");
	if (length > CATALOG_MAX_FOOTER_BYTES)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("footer of Parquet file \"%s\" is too large", location),
						errdetail("A footer can have at most %d bytes.",
								  CATALOG_MAX_FOOTER_BYTES)));
	return length;
}

/* For a caller who knows the size from a listing. */
CatalogParquetFile *
catalog_parquet_read(CatalogPath path, int64 size)
{
	CatalogParquetFile *file = palloc(sizeof(CatalogParquetFile));
	int64 fetched = Min(size, FIRST_READ_BYTES);
	const char *trailer;
	const char *footer;
	const char *problem;
	size_t length;

	if (size < PARQUET_MAGIC_BYTES + PARQUET_TRAILER_BYTES)
		catalog_parquet_report_corrupt(path.location, "it is too short");
	trailer = catalog_file_read(path, size - fetched, fetched) + fetched -
			  PARQUET_TRAILER_BYTES;
	length = footer_length(path.location, size, trailer);
	if ((int64) length <= fetched - PARQUET_TRAILER_BYTES)
		footer = trailer - length;
	else
		footer = catalog_file_read(path, size - PARQUET_TRAILER_BYTES - (int64) length,
								   length);

	file->location = path.location;
	problem = catalog_parquet_decode((Bytes){(const uint8 *) footer, length}, allocate,
									 &file->footer);
	if (problem != NULL)
		catalog_parquet_report_corrupt(path.location, problem);
	return file;
}

/* On behalf of the acting role. */
CatalogParquetFile *
catalog_parquet_open(const char *location)
{
	CatalogPath path =
		catalog_path_open(location, catalog_acting_role(), CATALOG_SELECT);
	CatalogFile file;

	if (!catalog_file_stat(path, &file))
		ereport(ERROR, (errcode(ERRCODE_IO_ERROR),
						errmsg("file \"%s\" does not exist", location)));
	if (file.is_directory)
		ereport(ERROR, (errcode(ERRCODE_IO_ERROR),
						errmsg("\"%s\" is a directory, not a file", location)));
	return catalog_parquet_read(path, file.size);
}

bool
catalog_name_is_parquet(const char *name)
{
	const char *extension = strrchr(name, '.');

	return extension != NULL && pg_strcasecmp(extension, ".parquet") == 0;
}

/* Is it meant to be one?  Hive and Trino give their files no extension. */
bool
catalog_file_is_parquet(CatalogPath path, int64 size)
{
	if (catalog_name_is_parquet(path.key))
		return true;
	return size >= PARQUET_MAGIC_BYTES &&
		   memcmp(catalog_file_read(path, 0, PARQUET_MAGIC_BYTES), PARQUET_MAGIC,
				  PARQUET_MAGIC_BYTES) == 0;
}
