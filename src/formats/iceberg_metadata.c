/*
 * iceberg_metadata.c
 *		An Iceberg table's metadata file: the document and its snapshots.
 *
 * jsonb keeps numbers as numeric, so 64-bit ids come through exactly.
 */
#include "postgres.h"

#include "mb/pg_wchar.h"
#include "utils/builtins.h"

#include "base/error.h"
#include "formats/avro_codec.h"
#include "formats/iceberg_json.h"
#include "formats/iceberg_metadata.h"

#define NEWEST_FORMAT_VERSION 3

/* Told by the contents, since writers have named such files in two ways. */
static bool
is_gzipped(Bytes contents)
{
	return contents.length >= 2 && contents.data[0] == 0x1F && contents.data[1] == 0x8B;
}

/* The file's text, in the server's encoding.  It may not be JSON. */
char *
catalog_iceberg_metadata_text(const char *file, Bytes contents)
{
	char *source;

	if (is_gzipped(contents))
	{
		CatalogDecompressor state = {.allocate = palloc,
									 .limit = CATALOG_ICEBERG_MAX_FILE_BYTES};
		const char *problem = catalog_gunzip(&state, contents, &contents);

		if (problem != NULL)
			catalog_iceberg_corrupt(file, problem);
	}
	if (!pg_verify_mbstr(PG_UTF8, (const char *) contents.data, (int) contents.length,
						 true))
		catalog_iceberg_corrupt(file, "not UTF-8 text");
	source = pnstrdup((const char *) contents.data, contents.length);
	return pg_any_to_server(source, (int) contents.length, PG_UTF8);
}

static Jsonb *
parse_document(const char *file, Bytes contents)
{
	char *source = catalog_iceberg_metadata_text(file, contents);
	MemoryContext context = CurrentMemoryContext;
	Datum document;

	PG_TRY();
	{
		document = DirectFunctionCall1(jsonb_in, CStringGetDatum(source));
	}
	PG_CATCH();
	{
		(void) catalog_catch_error(context, ERRCODE_INVALID_TEXT_REPRESENTATION);
		catalog_iceberg_corrupt(file, "not valid JSON");
	}
	PG_END_TRY();
	return DatumGetJsonbP(document);
}

static CatalogIcebergObject
root_of(const CatalogIcebergMetadata *metadata)
{
	return (CatalogIcebergObject){metadata->file, &metadata->document->root};
}

/* An optional object, as a document of its own. */
static Jsonb *
copy_object(CatalogIcebergObject object, const char *key)
{
	if (catalog_iceberg_object(object, key, false).container == NULL)
		return catalog_json_empty();
	return JsonbValueToJsonb(catalog_iceberg_member(object, key, true));
}

CatalogIcebergMetadata *
catalog_iceberg_parse_metadata(const char *file, Bytes contents)
{
	CatalogIcebergMetadata *metadata = palloc(sizeof(CatalogIcebergMetadata));
	CatalogIcebergObject root;
	CatalogSubject subject;
	int32 version;

	/* For what is JSON, and yet more than jsonb or the server's encoding can hold. */
	catalog_subject_begin(&subject, "Iceberg file", file);
	metadata->file = file;
	metadata->document = parse_document(file, contents);
	catalog_subject_end(&subject);

	if (!JB_ROOT_IS_OBJECT(metadata->document))
		catalog_iceberg_corrupt(file, "not a JSON object");
	root = root_of(metadata);

	version = catalog_iceberg_int(root, "format-version", true);
	if (version < 1 || version > NEWEST_FORMAT_VERSION)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("Iceberg file \"%s\" has unsupported format version %d", file,
						version),
				 errdetail("Versions 1 to %d can be read.", NEWEST_FORMAT_VERSION)));

	metadata->uuid = catalog_iceberg_text(root, "table-uuid", false);
	metadata->location = catalog_iceberg_text(root, "location", true);
	metadata->properties = copy_object(root, "properties");
	metadata->current_schema_id = catalog_iceberg_int(root, "current-schema-id", false);
	metadata->current_snapshot_id =
		catalog_iceberg_long(root, "current-snapshot-id", false);
	return metadata;
}

static CatalogIcebergSnapshot *
parse_snapshot(CatalogIcebergObject object)
{
	CatalogIcebergSnapshot *snapshot = palloc0(sizeof(CatalogIcebergSnapshot));
	int64 sequence_number = catalog_iceberg_long(object, "sequence-number", false);

	snapshot->id = catalog_iceberg_long(object, "snapshot-id", true);
	snapshot->parent_id = catalog_iceberg_long(object, "parent-snapshot-id", false);
	snapshot->sequence_number = Max(sequence_number, 0);
	snapshot->timestamp_ms = catalog_iceberg_long(object, "timestamp-ms", true);
	snapshot->schema_id = catalog_iceberg_int(object, "schema-id", false);
	snapshot->summary = copy_object(object, "summary");
	snapshot->manifest_list = catalog_iceberg_text(object, "manifest-list", false);
	if (snapshot->manifest_list == NULL)
		snapshot->manifest_locations = catalog_iceberg_texts(object, "manifests");
	return snapshot;
}

/* A List of CatalogIcebergSnapshot, in the file's order. */
List *
catalog_iceberg_snapshots(const CatalogIcebergMetadata *metadata)
{
	List *snapshots = catalog_iceberg_objects(root_of(metadata), "snapshots", false);
	ListCell *cell;

	foreach(cell, snapshots)
		lfirst(cell) = parse_snapshot(*(CatalogIcebergObject *) lfirst(cell));
	return snapshots;
}

/* Without an id, the current snapshot, or NULL if the table has none. */
CatalogIcebergSnapshot *
catalog_iceberg_snapshot(const CatalogIcebergMetadata *metadata, const int64 *id)
{
	List *objects = catalog_iceberg_objects(root_of(metadata), "snapshots", false);
	int64 wanted = id ? *id : metadata->current_snapshot_id;
	ListCell *cell;

	foreach(cell, objects)
	{
		CatalogIcebergObject *object = lfirst(cell);

		if (catalog_iceberg_long(*object, "snapshot-id", true) == wanted)
			return parse_snapshot(*object);
	}

	if (id != NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_OBJECT),
						errmsg("snapshot %lld does not exist", (long long) *id),
						errdetail("It is not in \"%s\".", metadata->file)));
	if (wanted != CATALOG_ICEBERG_ABSENT)
		catalog_iceberg_corrupt(metadata->file, "the current snapshot is missing");
	return NULL;
}

/* The locations of the statistics files, and of earlier metadata files. */
List *
catalog_iceberg_side_files(const CatalogIcebergMetadata *metadata)
{
	static const struct
	{
		const char *array;
		const char *location;
	} members[] = {
		{"statistics", "statistics-path"},
		{"partition-statistics", "statistics-path"},
		{"metadata-log", "metadata-file"},
	};
	List *locations = NIL;

	for (size_t i = 0; i < lengthof(members); i++)
	{
		List *objects =
			catalog_iceberg_objects(root_of(metadata), members[i].array, false);
		ListCell *cell;

		foreach(cell, objects)
		{
			CatalogIcebergObject *object = lfirst(cell);

			locations = lappend(
				locations, catalog_iceberg_text(*object, members[i].location, true));
		}
	}
	return locations;
}
