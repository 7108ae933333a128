/*
 * iceberg_deletes.c
 *		Which delete files apply to a data file.
 *
 * A delete file is filed under the narrowest scope that it has: one data file, one
 * partition of one spec, or the whole table.
 */
#include "postgres.h"

#include <math.h>

#include "base/list_map.h"
#include "formats/iceberg_json.h"
#include "formats/iceberg_value.h"
#include "lake/iceberg_deletes.h"
#include "types/key_field.h"

/* The reserved id of the column "file_path" in a position delete file. */
#define FILE_PATH_FIELD_ID 2147483546

struct CatalogDeleteIndex
{
	MemoryContext context;
	CatalogListMap by_data_file;
	CatalogListMap by_partition;
	List *global;
	bool is_empty;
};

/* Lives in the current memory context. */
CatalogDeleteIndex *
catalog_delete_index(void)
{
	CatalogDeleteIndex *index = palloc(sizeof(CatalogDeleteIndex));

	*index = (CatalogDeleteIndex){
		.context = CurrentMemoryContext,
		.by_data_file = catalog_list_map("Iceberg deletes by data file"),
		.by_partition = catalog_list_map("Iceberg deletes by partition"),
		.is_empty = true,
	};
	return index;
}

/* Equal for equal partitions, even where a type was promoted between the two. */
static Bytes
partition_key(const CatalogIcebergSpec *spec, const CatalogManifestEntry *entry)
{
	static const CatalogType stored_types[] = {
		[CATALOG_AVRO_BOOLEAN] = {.kind = CATALOG_TYPE_BOOLEAN},
		[CATALOG_AVRO_INT] = {.kind = CATALOG_TYPE_BIGINT},
		[CATALOG_AVRO_LONG] = {.kind = CATALOG_TYPE_BIGINT},
		[CATALOG_AVRO_FLOAT] = {.kind = CATALOG_TYPE_DOUBLE},
		[CATALOG_AVRO_DOUBLE] = {.kind = CATALOG_TYPE_DOUBLE},
		[CATALOG_AVRO_BYTES] = {.kind = CATALOG_TYPE_BINARY},
		[CATALOG_AVRO_STRING] = {.kind = CATALOG_TYPE_BINARY},
		[CATALOG_AVRO_FIXED] = {.kind = CATALOG_TYPE_BINARY},
		[CATALOG_AVRO_UNION] = {.kind = CATALOG_TYPE_VOID},
	};
	const CatalogAvroValue *avro = entry->partition->first;
	StringInfoData key;

	initStringInfo(&key);
	appendStringInfo(&key, "%d", spec->id);
	for (int i = 0; i < spec->count && avro != NULL; i++, avro = avro->next)
	{
		const CatalogType *type = spec->fields[i].type;
		CatalogIcebergValue value;

		if (!catalog_iceberg_decode_avro(type ? type : &stored_types[avro->type->kind],
										 avro, &value))
		{
			appendStringInfoString(&key, "/null");
			continue;
		}

		/* The two zeros compare equal, but are different partitions. */
		if (avro->type->kind == CATALOG_AVRO_FLOAT ||
			avro->type->kind == CATALOG_AVRO_DOUBLE)
			appendStringInfoChar(&key,
								 avro->real == 0 && signbit(avro->real) ? '-' : '+');
		appendStringInfo(&key, "/%zu:", value.bytes.length);
		if (value.bytes.data != NULL)
			appendBinaryStringInfo(&key, (const char *) value.bytes.data,
								   (int) value.bytes.length);
		else
			appendBinaryStringInfo(&key, (const char *) &value.ordinal,
								   sizeof(value.ordinal));
	}
	return (Bytes){(const uint8 *) key.data, key.len};
}

/* Version 1 drops a partition field by making it void. */
static bool
is_unpartitioned(const CatalogIcebergSpec *spec)
{
	for (int i = 0; i < spec->count; i++)
	{
		if (spec->fields[i].transform != CATALOG_TRANSFORM_VOID)
			return false;
	}
	return true;
}

static int
compare_bytes(Bytes a, Bytes b)
{
	return catalog_iceberg_compare((CatalogIcebergValue){.bytes = a},
								   (CatalogIcebergValue){.bytes = b});
}

static Bytes
copy_bytes(Bytes bytes)
{
	return (Bytes){memcpy(palloc(bytes.length), bytes.data, bytes.length),
				   bytes.length};
}

/* Bounds are in UTF-8, whatever the server's encoding. */
static Bytes
location_key(const char *location)
{
	return catalog_string_bytes(catalog_to_utf8(location));
}

static CatalogDeleteFile *
copy_delete_file(const CatalogManifestEntry *entry)
{
	CatalogDeleteFile *file = palloc0(sizeof(CatalogDeleteFile));
	CatalogColumnMetrics paths = catalog_entry_metrics(entry, FILE_PATH_FIELD_ID);

	file->entry = *entry;
	file->entry.partition = file->entry.data_file = NULL;
	file->entry.location = pstrdup(entry->location);
	file->entry.format = pstrdup(entry->format);
	file->entry.equality_ids = list_copy(entry->equality_ids);
	if (entry->referenced_data_file != NULL)
		file->entry.referenced_data_file = pstrdup(entry->referenced_data_file);
	if (paths.lower.data != NULL && paths.upper.data != NULL)
	{
		file->first_location = copy_bytes(paths.lower);
		file->last_location = copy_bytes(paths.upper);
	}
	return file;
}

CatalogDeleteFile *
catalog_delete_index_add(CatalogDeleteIndex *index, const CatalogIcebergSpec *spec,
						 const CatalogManifestEntry *entry)
{
	bool by_position = entry->content == CATALOG_CONTENT_POSITION_DELETES;
	Bytes partition = partition_key(spec, entry);
	MemoryContext caller = MemoryContextSwitchTo(index->context);
	CatalogDeleteFile *file = copy_delete_file(entry);

	if (by_position && entry->referenced_data_file != NULL)
		catalog_list_map_append(index->by_data_file,
								location_key(entry->referenced_data_file), file);
	else if (catalog_is_deletion_vector(entry))
		catalog_iceberg_corrupt(entry->manifest->location,
								"a deletion vector names no data file");
	else if (file->first_location.data != NULL &&
			 compare_bytes(file->first_location, file->last_location) == 0)
		catalog_list_map_append(index->by_data_file, file->first_location, file);
	else if (!by_position && is_unpartitioned(spec))
		index->global = lappend(index->global, file);
	else
		catalog_list_map_append(index->by_partition, partition, file);

	index->is_empty = false;
	MemoryContextSwitchTo(caller);
	return file;
}

/* A commit can delete by position from its own files, but not by equality. */
static bool
applies(const CatalogDeleteFile *file, const CatalogManifestEntry *data, Bytes location)
{
	if (file->entry.content == CATALOG_CONTENT_EQUALITY_DELETES)
		return data->sequence_number < file->entry.sequence_number;
	return data->sequence_number <= file->entry.sequence_number &&
		   (file->first_location.data == NULL ||
			(compare_bytes(file->first_location, location) <= 0 &&
			 compare_bytes(file->last_location, location) >= 0));
}

/* A List of CatalogDeleteFile. */
List *
catalog_delete_index_find(const CatalogDeleteIndex *index,
						  const CatalogIcebergSpec *spec,
						  const CatalogManifestEntry *data)
{
	List *vectors = NIL;
	List *positions = NIL;
	List *equalities = NIL;
	List *candidates;
	Bytes location;
	ListCell *cell;

	if (index->is_empty)
		return NIL;

	location = location_key(data->location);
	candidates = list_concat_copy(
		catalog_list_map_get(index->by_data_file, location),
		catalog_list_map_get(index->by_partition, partition_key(spec, data)));
	candidates = list_concat(candidates, index->global);
	foreach(cell, candidates)
	{
		CatalogDeleteFile *file = lfirst(cell);

		if (!applies(file, data, location))
			continue;
		if (catalog_is_deletion_vector(&file->entry))
			vectors = lappend(vectors, file);
		else if (file->entry.content == CATALOG_CONTENT_POSITION_DELETES)
			positions = lappend(positions, file);
		else
			equalities = lappend(equalities, file);
	}

	/* A vector holds all the position deletes that came before it. */
	return list_concat(vectors != NIL ? vectors : positions, equalities);
}
