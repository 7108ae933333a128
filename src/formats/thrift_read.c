/*
 * thrift_read.c
 *		Reading Thrift's binary protocol into structs that tables describe.
 *
 * Every value takes at least a byte, so time is linear in the input.  Memory is
 * held to a multiple of it, and recursion to a fixed depth.  No server header is
 * included, so that this can be fuzzed by itself.
 */
#include <assert.h>

#include "formats/thrift_binary.h"

/* Real messages need about five times their size; a list of empty structs, 200. */
#define MEMORY_PER_INPUT_BYTE 16
#define MIN_MEMORY ((size_t) 1 << 20)
#define MAX_MEMORY ((size_t) 1000 << 20)
#define ALLOCATION_OVERHEAD 16

static void read_value(ThriftReader *reader, const ThriftType *type, void *result);
static void skip_value(ThriftReader *reader, ThriftWire wire);

ThriftReader
catalog_thrift_reader(Bytes input, ThriftAllocator allocate,
					  char *(*to_text)(Bytes utf8))
{
	size_t memory = MAX_MEMORY;

	if (input.length < (MAX_MEMORY - MIN_MEMORY) / MEMORY_PER_INPUT_BYTE)
		memory = MIN_MEMORY + input.length * MEMORY_PER_INPUT_BYTE;
	return (ThriftReader){.in = bytes_reader(input.data, input.length),
						  .allocate = allocate,
						  .to_text = to_text,
						  .memory_left = memory};
}

/* Inline, since the loop unrolls wherever the wire type is a constant. */
static inline int64_t
read_int(ByteReader *in, ThriftWire wire)
{
	Bytes taken = bytes_take(in, thrift_wire_width(wire));
	uint64_t value = taken.length > 0 && (taken.data[0] & 0x80) ? UINT64_MAX : 0;

	for (size_t i = 0; i < taken.length; i++)
		value = (value << 8) | taken.data[i];
	return (int64_t) value;
}

/* A signed big-endian integer of the wire type's width. */
int64_t
catalog_thrift_read_int(ByteReader *in, ThriftWire wire)
{
	return read_int(in, wire);
}

/* Of the bytes in a string, or the elements in a collection. */
static int
read_count(ByteReader *in)
{
	int64_t count = read_int(in, THRIFT_WIRE_I32);

	if (count >= 0 && (uint64_t) count <= in->left)
		return (int) count;
	bytes_fail(in, "a length is negative, or longer than the message");
	return 0;
}

static Bytes
read_bytes(ByteReader *in)
{
	return bytes_take(in, (uint64_t) read_count(in));
}

static bool
spend(ThriftReader *reader, size_t size)
{
	if (size + ALLOCATION_OVERHEAD > reader->memory_left)
		return bytes_fail(&reader->in, "the values would take too much memory");
	reader->memory_left -= size + ALLOCATION_OVERHEAD;
	return reader->in.error == NULL;
}

/* NULL on failure, and only then. */
static void *
allocate(ThriftReader *reader, const ThriftType *type, int count)
{
	size_t size = type->size * (size_t) count;

	return spend(reader, size) ? reader->allocate(size > 0 ? size : 1) : NULL;
}

/* The caller decrements the depth, whatever the answer. */
static bool
descend(ThriftReader *reader)
{
	return ++reader->depth <= THRIFT_MAX_DEPTH ||
		   bytes_fail(&reader->in, "values are nested too deeply");
}

/* Returns false after the last field, or on failure. */
static bool
next_field(ByteReader *in, ThriftWire *wire, int *id)
{
	*wire = bytes_read_byte(in);
	if (*wire == THRIFT_WIRE_STOP)
		return false;
	*id = (int) read_int(in, THRIFT_WIRE_I16);
	return in->error == NULL;
}

static void
skip_container(ThriftReader *reader, ThriftWire wire)
{
	ByteReader *in = &reader->in;
	ThriftWire key;
	ThriftWire element;
	int id;

	if (wire == THRIFT_WIRE_STRUCT)
	{
		while (next_field(in, &element, &id))
			skip_value(reader, element);
		return;
	}
	key = wire == THRIFT_WIRE_MAP ? bytes_read_byte(in) : THRIFT_WIRE_STOP;
	element = bytes_read_byte(in);
	for (int left = read_count(in); left > 0 && in->error == NULL; left--)
	{
		if (wire == THRIFT_WIRE_MAP)
			skip_value(reader, key);
		skip_value(reader, element);
	}
}

static void
skip_value(ThriftReader *reader, ThriftWire wire)
{
	if (thrift_wire_width(wire) > 0)
		(void) bytes_take(&reader->in, thrift_wire_width(wire));
	else if (wire == THRIFT_WIRE_STRING)
		(void) read_bytes(&reader->in);
	else if (wire < THRIFT_WIRE_STRUCT || wire > THRIFT_WIRE_LIST)
		bytes_fail(&reader->in, "a value has an unknown type");
	else
	{
		if (descend(reader))
			skip_container(reader, wire);
		reader->depth--;
	}
}

static void
read_collection(ThriftReader *reader, const ThriftType *type, void *result)
{
	ByteReader *in = &reader->in;
	bool matches = type->key == NULL || bytes_read_byte(in) == type->key->wire;
	char *keys = NULL;
	char *values;
	int count;

	matches &= bytes_read_byte(in) == type->element->wire;
	count = read_count(in);
	if (count > 0 && !matches)
		bytes_fail(in, "a collection has elements of the wrong type");
	if (type->key != NULL)
		keys = allocate(reader, type->key, count);
	values = allocate(reader, type->element, count);

	for (size_t i = 0; i < (size_t) count && in->error == NULL; i++)
	{
		if (type->key != NULL)
			read_value(reader, type->key, keys + i * type->key->size);
		read_value(reader, type->element, values + i * type->element->size);
	}
	if (type->key != NULL)
		*(ThriftMap *) result = (ThriftMap){keys, values, count};
	else
		*(ThriftList *) result = (ThriftList){values, count};
}

/* An encoding tells where it ends, so input that starts with it is the same list. */
static void
read_shared_list(ThriftReader *reader, const ThriftType *type, ThriftList *result)
{
	ByteReader *in = &reader->in;
	const uint8_t *start = in->next;
	Bytes last = reader->shared_bytes;

	if (reader->shared_type == type && last.length <= in->left &&
		memcmp(start, last.data, last.length) == 0)
	{
		(void) bytes_take(in, last.length);
		*result = reader->shared_list;
		return;
	}
	read_collection(reader, type, result);
	reader->shared_type = in->error == NULL ? type : NULL;
	reader->shared_bytes = (Bytes){start, (size_t) (in->next - start)};
	reader->shared_list = *result;
}

static void
read_value(ThriftReader *reader, const ThriftType *type, void *result)
{
	ByteReader *in = &reader->in;
	const uint8_t *start = in->next;
	int64_t number = read_int(in, type->wire);
	Bytes bytes;

	if (type->wire == THRIFT_WIRE_BOOL)
		number = number != 0;

	switch (type->form)
	{
		case THRIFT_AS_BOOL:
			*(bool *) result = number;
			break;
		case THRIFT_AS_INT32:
			*(int32_t *) result = (int32_t) number;
			break;
		case THRIFT_AS_INT64:
		case THRIFT_AS_DOUBLE:
			memcpy(result, &number, sizeof(number));
			break;
		case THRIFT_AS_OPTIONAL:
			*(ThriftOptional *) result = THRIFT_SOME(number);
			break;
		case THRIFT_AS_TEXT:
			bytes = read_bytes(in);
			if (spend(reader, bytes.length))
				*(char **) result = reader->to_text(bytes);
			break;
		case THRIFT_AS_BYTES:
			*(Bytes *) result = read_bytes(in);
			break;
		case THRIFT_AS_ENCODED:
			skip_value(reader, type->wire);
			*(Bytes *) result = (Bytes){start, (size_t) (in->next - start)};
			break;
		case THRIFT_AS_STRUCT:
		case THRIFT_AS_INLINE:
			(void) catalog_thrift_read_members(reader, type->members, result);
			break;
		case THRIFT_AS_LIST:
		case THRIFT_AS_MAP:
			if (descend(reader))
			{
				if (type->is_shared)
					read_shared_list(reader, type, result);
				else
					read_collection(reader, type, result);
			}
			reader->depth--;
			break;
	}
}

static void
read_member(ThriftReader *reader, const ThriftMember *member, char *owner)
{
	void *place = owner + member->offset;

	if (member->type->form == THRIFT_AS_STRUCT)
	{
		assert(member->size == sizeof(void *));
		place = *(void **) place = allocate(reader, member->type, 1);
	}
	else
		assert(member->size == member->type->size);
	if (place != NULL)
		read_value(reader, member->type, place);
}

/* Reads a struct's fields into "result", which must be zeroed. */
bool
catalog_thrift_read_members(ThriftReader *reader, const ThriftMember *members,
							void *result)
{
	uint64_t met = 0; /* by position in the table */
	ThriftWire wire;
	int id;

	for (bool ok = descend(reader); ok && next_field(&reader->in, &wire, &id);)
	{
		const ThriftMember *member = members;

		while (member->type != NULL && (member->id != id || member->type->wire != wire))
			member++;
		if (member->type == NULL)
			skip_value(reader, wire);
		else
		{
			read_member(reader, member, result);
			met |= (uint64_t) 1 << (member - members);
		}
	}
	reader->depth--;

	for (int i = 0; members[i].type != NULL && reader->in.error == NULL; i++)
	{
		if (members[i].need == THRIFT_MUST_HAVE && (met & ((uint64_t) 1 << i)) == 0)
		{
			reader->missing = members[i].name;
			bytes_fail(&reader->in, "a required field is missing");
		}
	}
	return reader->in.error == NULL;
}

/* Reads a value into zeroed memory, as an element of a list would hold it. */
bool
catalog_thrift_read_value(ThriftReader *reader, const ThriftType *type, void *result)
{
	read_value(reader, type, result);
	return reader->in.error == NULL;
}

/* Reads what comes before the struct of arguments or results. */
bool
catalog_thrift_read_message(ThriftReader *reader, ThriftMessage *message)
{
	ByteReader *in = &reader->in;
	uint32_t word = (uint32_t) read_int(in, THRIFT_WIRE_I32);

	if ((word & 0xFFFF0000U) != THRIFT_VERSION_1)
		return bytes_fail(in, "this is not Thrift's strict binary protocol");
	message->kind = word & 0xFF;
	message->name = read_bytes(in);
	message->sequence = (int32_t) read_int(in, THRIFT_WIRE_I32);
	return in->error == NULL;
}
