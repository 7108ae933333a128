/*
 * avro.c
 *		A reader of Avro object container files.
 *
 * A file is a header, which holds the schema, and then blocks of objects, each
 * compressed by itself.  One block and one object are in memory at a time.
 *
 * No count in a file is believed: memory is taken only for values that have been
 * read.  A null or an empty record is read from no bytes at all, so the values of
 * a block are rationed by its size, which bounds the time spent on it as well.
 */
#include "formats/avro.h"

#include "formats/avro_codec.h"
#include "formats/avro_schema.h"

#define MAGIC "Obj\1"
#define SYNC_BYTES 16

#define MAX_BLOCK_BYTES (64 << 20)
#define MAX_EXPANDED_BYTES (UINT64_C(1) << 30)
#define MAX_VALUES_PER_BYTE 8

/* The least at which the common Avro libraries start another block. */
#define FULL_BLOCK_BYTES 16000

/* Values are allocated by the slab, and one object can fill only so many. */
#define SLAB_VALUES 1024
#define MAX_SLABS 1024

struct CatalogAvroReader
{
	CatalogAvroAllocator allocate;
	ByteReader file;
	ByteReader header; /* at the map of metadata */
	const CatalogAvroType *schema;
	Bytes sync;
	CatalogCodec codec;
	CatalogDecompressor decompressor;
	uint64_t expanded_bytes;

	ByteReader block;
	size_t block_bytes;
	uint64_t objects_left;
	uint64_t values_left;

	size_t values_used; /* by the current object */
	CatalogAvroValue *slabs[MAX_SLABS];
};

static const CatalogAvroType map_key_type = {.kind = CATALOG_AVRO_STRING};

static CatalogAvroValue *read_value(CatalogAvroReader *reader,
									const CatalogAvroType *type, int depth);

/* A negative length becomes one that no input can satisfy. */
static Bytes
read_bytes(ByteReader *input)
{
	return bytes_take(input, (uint64_t) bytes_read_zigzag(input));
}

/* Arrays and maps come in runs, of which the last is empty. */
static uint64_t
read_run_length(ByteReader *input)
{
	int64_t count = bytes_read_zigzag(input);

	if (count >= 0)
		return (uint64_t) count;
	(void) bytes_read_zigzag(input); /* the run's size in bytes */
	return -(uint64_t) count;
}

/* Reads the header's whole map, and returns the value of one key. */
static Bytes
scan_header(ByteReader *input, const char *key)
{
	Bytes found = {0};
	uint64_t count;

	while ((count = read_run_length(input)) > 0)
	{
		for (; count > 0 && input->error == NULL; count--)
		{
			bool wanted = catalog_avro_spells(read_bytes(input), key);
			Bytes value = read_bytes(input);

			if (wanted)
				found = value;
		}
	}
	return found;
}

CatalogAvroReader *
catalog_avro_open(Bytes file, CatalogAvroAllocator allocate)
{
	CatalogAvroReader *reader = allocate(sizeof(CatalogAvroReader));
	ByteReader *input = &reader->file;
	const char *error;
	Bytes schema;

	*reader = (CatalogAvroReader){
		.allocate = allocate,
		.file = bytes_reader(file.data, file.length),
		.decompressor = {.allocate = allocate, .limit = MAX_BLOCK_BYTES},
	};
	if (!catalog_avro_spells(bytes_take(input, strlen(MAGIC)), MAGIC))
		bytes_fail(input, "not an Avro file");
	reader->header = *input;
	schema = scan_header(input, "avro.schema");
	reader->sync = bytes_take(input, SYNC_BYTES);

	reader->codec = catalog_avro_codec(catalog_avro_header(reader, "avro.codec"));
	if (reader->codec == NULL)
		bytes_fail(input, "codec is not null, deflate, snappy or zstandard");
	reader->schema = catalog_avro_parse_schema(schema, allocate, &error);
	if (error != NULL)
		bytes_fail(input, error);
	return reader;
}

/* Its data is NULL if the header has no such key. */
Bytes
catalog_avro_header(const CatalogAvroReader *reader, const char *key)
{
	ByteReader header = reader->header;

	return scan_header(&header, key);
}

/* Once all is read: a sign that the writer ended the file, and that it was not cut. */
bool
catalog_avro_ends_in_partial_block(const CatalogAvroReader *reader)
{
	return reader->block_bytes > 0 && reader->block_bytes < FULL_BLOCK_BYTES;
}

const char *
catalog_avro_error(const CatalogAvroReader *reader)
{
	return reader->file.error != NULL ? reader->file.error : reader->block.error;
}

static CatalogAvroValue *
new_value(CatalogAvroReader *reader)
{
	size_t slab = reader->values_used / SLAB_VALUES;

	if (slab == MAX_SLABS || reader->values_left == 0)
	{
		bytes_fail(&reader->block, "object has too many values");
		return NULL;
	}
	if (reader->slabs[slab] == NULL)
		reader->slabs[slab] = reader->allocate(SLAB_VALUES * sizeof(CatalogAvroValue));
	reader->values_left--;
	return &reader->slabs[slab][reader->values_used++ % SLAB_VALUES];
}

/* Reads a value onto the end of a chain, and moves *link to the new end. */
static bool
append_value(CatalogAvroReader *reader, const CatalogAvroType *type, int depth,
			 const CatalogAvroValue ***link)
{
	CatalogAvroValue *value = read_value(reader, type, depth);

	if (value == NULL)
		return false;
	**link = value;
	*link = &value->next;
	return true;
}

/* What a record, an array or a map holds. */
static void
read_contents(CatalogAvroReader *reader, CatalogAvroValue *value, int depth)
{
	const CatalogAvroType *type = value->type;
	const CatalogAvroValue **link = &value->first;
	uint64_t count;

	*link = NULL;
	if (type->kind == CATALOG_AVRO_RECORD)
	{
		for (size_t i = 0; i < type->size; i++)
		{
			if (!append_value(reader, type->fields[i].type, depth, &link))
				return;
		}
		return;
	}

	while ((count = read_run_length(&reader->block)) > 0)
	{
		for (; count > 0; count--)
		{
			if ((type->kind == CATALOG_AVRO_MAP &&
				 !append_value(reader, &map_key_type, depth, &link)) ||
				!append_value(reader, type->fields[0].type, depth, &link))
				return;
		}
	}
}

/* Which symbol of an enum, or which branch of a union. */
static size_t
read_choice(ByteReader *input, const CatalogAvroType *type)
{
	uint64_t choice = (uint64_t) bytes_read_zigzag(input);

	if (choice >= type->size)
		bytes_fail(input, "index into a union or enum is out of range");
	return (size_t) choice;
}

/* NULL on failure. */
static CatalogAvroValue *
read_value(CatalogAvroReader *reader, const CatalogAvroType *type, int depth)
{
	ByteReader *input = &reader->block;
	CatalogAvroValue *value;

	if (depth > CATALOG_AVRO_MAX_DEPTH)
	{
		bytes_fail(input, "object is nested too deeply");
		return NULL;
	}
	if (type->kind == CATALOG_AVRO_UNION)
	{
		size_t branch = read_choice(input, type);

		return input->error ? NULL
							: read_value(reader, type->fields[branch].type, depth + 1);
	}

	if ((value = new_value(reader)) == NULL)
		return NULL;
	value->type = type;
	value->next = NULL;

	switch (type->kind)
	{
		case CATALOG_AVRO_NULL:
		case CATALOG_AVRO_UNION:
			break;
		case CATALOG_AVRO_BOOLEAN:
			value->integer = bytes_read_byte(input) != 0;
			break;
		case CATALOG_AVRO_INT:
		case CATALOG_AVRO_LONG:
			value->integer = bytes_read_zigzag(input);
			if (type->kind == CATALOG_AVRO_INT &&
				(value->integer < INT32_MIN || value->integer > INT32_MAX))
				bytes_fail(input, "int is longer than 32 bits");
			break;
		case CATALOG_AVRO_FLOAT:
			value->real = bytes_read_float(input);
			break;
		case CATALOG_AVRO_DOUBLE:
			value->real = bytes_read_double(input);
			break;
		case CATALOG_AVRO_BYTES:
		case CATALOG_AVRO_STRING:
			value->bytes = read_bytes(input);
			break;
		case CATALOG_AVRO_FIXED:
			value->bytes = bytes_take(input, type->size);
			break;
		case CATALOG_AVRO_ENUM:
			value->integer = (int64_t) read_choice(input, type);
			break;
		case CATALOG_AVRO_ARRAY:
		case CATALOG_AVRO_MAP:
		case CATALOG_AVRO_RECORD:
			read_contents(reader, value, depth + 1);
			break;
	}
	return input->error ? NULL : value;
}

/* Returns false at the end of the file, and on failure. */
static bool
start_block(CatalogAvroReader *reader)
{
	ByteReader *input = &reader->file;
	const char *error;
	Bytes data;
	Bytes sync;

	if (reader->block.left > 0)
		return bytes_fail(input, "block is longer than its objects");
	if (input->left == 0)
		return false;

	reader->objects_left = (uint64_t) bytes_read_zigzag(input);
	data = read_bytes(input);
	sync = bytes_take(input, SYNC_BYTES);
	if (input->error != NULL || memcmp(sync.data, reader->sync.data, SYNC_BYTES) != 0)
		return bytes_fail(input, "block does not end with the sync marker");

	if ((error = reader->codec(&reader->decompressor, data, &data)) != NULL)
		return bytes_fail(input, error);
	if ((reader->expanded_bytes += data.length) > MAX_EXPANDED_BYTES)
		return bytes_fail(input, "file expands to more than 1 GB");
	reader->block = bytes_reader(data.data, data.length);
	reader->block_bytes = data.length;
	reader->values_left = (data.length + 1) * MAX_VALUES_PER_BYTE;
	return true;
}

const CatalogAvroValue *
catalog_avro_next(CatalogAvroReader *reader)
{
	if (catalog_avro_error(reader) != NULL)
		return NULL;
	while (reader->objects_left == 0)
	{
		if (!start_block(reader))
			return NULL;
	}
	reader->objects_left--;
	reader->values_used = 0;
	return read_value(reader, reader->schema, 0);
}

/* NULL unless this is a record that has a field of this id, and that is not null. */
const CatalogAvroValue *
catalog_avro_field(const CatalogAvroValue *record, int32_t id)
{
	const CatalogAvroField *field = record->type->fields;

	if (record->type->kind != CATALOG_AVRO_RECORD)
		return NULL;
	for (const CatalogAvroValue *value = record->first; value; value = value->next)
	{
		if (field++->id == id)
			return value->type->kind == CATALOG_AVRO_NULL ? NULL : value;
	}
	return NULL;
}
