/*
 * thrift_compact.c
 *		Reading Thrift's compact protocol into structs that tables describe.
 *
 * Every value takes at least a byte, so time is linear in the input.  Memory is
 * held to a multiple of it, and recursion to a fixed depth.  No server header is
 * included, so that this can be fuzzed by itself.
 */
#include "formats/thrift_compact.h"

#define MAX_DEPTH 32

/* Real structs take several bytes each, and stay well below these. */
#define MEMORY_PER_INPUT_BYTE 48
#define MAX_MEMORY ((size_t) 512 << 20)

/* In the header of a list, this size says that the real one follows. */
#define LONG_LIST 15

typedef enum WireType
{
	WIRE_STOP,
	WIRE_TRUE,
	WIRE_FALSE,
	WIRE_I8,
	WIRE_I16,
	WIRE_I32,
	WIRE_I64,
	WIRE_DOUBLE,
	WIRE_BINARY,
	WIRE_LIST,
	WIRE_SET,
	WIRE_MAP,
	WIRE_STRUCT,
	WIRE_UUID
} WireType;

typedef struct Decoder
{
	ByteReader in;
	ThriftAllocator allocate;
	size_t memory_left;
	int depth;
} Decoder;

static void read_struct(Decoder *decoder, const ThriftStruct *type, void *result);
static void skip_value(Decoder *decoder, WireType wire);

/* The caller decrements the depth, whatever the answer. */
static bool
descend(Decoder *decoder)
{
	return ++decoder->depth <= MAX_DEPTH ||
		   bytes_fail(&decoder->in, "values are nested too deeply");
}

static size_t
checked_count(ByteReader *in, uint64_t count)
{
	if (count <= in->left)
		return (size_t) count;
	bytes_fail(in, "a collection has more elements than there are bytes");
	return 0;
}

static size_t
read_list_header(ByteReader *in, WireType *element)
{
	uint8_t header = bytes_read_byte(in);
	uint64_t count = header >> 4;

	*element = header & 0x0F;
	return checked_count(in, count == LONG_LIST ? bytes_read_varint(in) : count);
}

/* A field's header holds its boolean value, but an element takes a byte. */
static void
skip_element(Decoder *decoder, WireType wire)
{
	skip_value(decoder, wire == WIRE_TRUE || wire == WIRE_FALSE ? WIRE_I8 : wire);
}

static void
skip_list(Decoder *decoder)
{
	WireType element;
	size_t count = read_list_header(&decoder->in, &element);

	for (; count > 0 && decoder->in.error == NULL; count--)
		skip_element(decoder, element);
}

static void
skip_map(Decoder *decoder)
{
	size_t count = checked_count(&decoder->in, bytes_read_varint(&decoder->in));
	uint8_t types = count > 0 ? bytes_read_byte(&decoder->in) : 0;

	for (; count > 0 && decoder->in.error == NULL; count--)
	{
		skip_element(decoder, types >> 4);
		skip_element(decoder, types & 0x0F);
	}
}

static void
skip_value(Decoder *decoder, WireType wire)
{
	static const ThriftField no_fields[] = {{0}};
	static const ThriftStruct anything = {sizeof(ThriftPresence), 0, no_fields};
	ByteReader *in = &decoder->in;
	ThriftPresence ignored;

	switch (wire)
	{
		case WIRE_TRUE:
		case WIRE_FALSE:
			break;
		case WIRE_I8:
			bytes_take(in, 1);
			break;
		case WIRE_I16:
		case WIRE_I32:
		case WIRE_I64:
			bytes_read_varint(in);
			break;
		case WIRE_DOUBLE:
			bytes_take(in, sizeof(double));
			break;
		case WIRE_UUID:
			bytes_take(in, 16);
			break;
		case WIRE_BINARY:
			bytes_take(in, bytes_read_varint(in));
			break;
		case WIRE_LIST:
		case WIRE_SET:
		case WIRE_MAP:
			if (descend(decoder))
				(wire == WIRE_MAP ? skip_map : skip_list)(decoder);
			decoder->depth--;
			break;
		case WIRE_STRUCT:
			read_struct(decoder, &anything, &ignored);
			break;
		default:
			bytes_fail(in, "a value is of no known type");
			break;
	}
}

static int64_t
read_integer(ByteReader *in, WireType wire)
{
	return wire == WIRE_I8 ? (int8_t) bytes_read_byte(in) : bytes_read_zigzag(in);
}

static int32_t
read_i32(ByteReader *in, WireType wire)
{
	int64_t value = read_integer(in, wire);

	if (value >= INT32_MIN && value <= INT32_MAX)
		return (int32_t) value;
	bytes_fail(in, "an integer is out of range");
	return 0;
}

static ThriftList
read_list(Decoder *decoder, const ThriftStruct *type)
{
	WireType element;
	size_t count = read_list_header(&decoder->in, &element);
	char *items;

	if (count > 0 && element != WIRE_STRUCT)
		bytes_fail(&decoder->in, "a list has elements of the wrong type");
	if (count > decoder->memory_left / type->size)
		bytes_fail(&decoder->in, "a list has too many elements");
	if (count == 0 || decoder->in.error != NULL)
		return (ThriftList){0};

	decoder->memory_left -= count * type->size;
	items = decoder->allocate(count * type->size);
	for (size_t i = 0; i < count && decoder->in.error == NULL; i++)
		read_struct(decoder, type, items + i * type->size);
	return (ThriftList){items, (int) count};
}

static bool
wire_matches(WireType wire, ThriftKind kind)
{
	static const WireType ranges[][2] = {
		[THRIFT_BOOL] = {WIRE_TRUE, WIRE_FALSE},
		[THRIFT_I32] = {WIRE_I8, WIRE_I32},
		[THRIFT_I64] = {WIRE_I8, WIRE_I64},
		[THRIFT_BINARY] = {WIRE_BINARY, WIRE_BINARY},
		[THRIFT_STRUCT] = {WIRE_STRUCT, WIRE_STRUCT},
		[THRIFT_LIST] = {WIRE_LIST, WIRE_LIST},
	};

	return wire >= ranges[kind][0] && wire <= ranges[kind][1];
}

static void
read_field(Decoder *decoder, const ThriftField *field, WireType wire, void *value)
{
	ByteReader *in = &decoder->in;

	switch (field->kind)
	{
		case THRIFT_END:
			skip_value(decoder, wire);
			break;
		case THRIFT_BOOL:
			*(bool *) value = wire == WIRE_TRUE;
			break;
		case THRIFT_I32:
			*(int32_t *) value = read_i32(in, wire);
			break;
		case THRIFT_I64:
			*(int64_t *) value = read_integer(in, wire);
			break;
		case THRIFT_BINARY:
			*(Bytes *) value = bytes_take(in, bytes_read_varint(in));
			break;
		case THRIFT_STRUCT:
			read_struct(decoder, field->nested, value);
			break;
		case THRIFT_LIST:
			*(ThriftList *) value = read_list(decoder, field->nested);
			break;
	}
}

static ThriftPresence
read_fields(Decoder *decoder, const ThriftField *fields, char *result)
{
	ThriftPresence present = 0;
	int64_t id = 0;
	uint8_t header;

	/* A reader that has failed yields zeros, which end the loop. */
	while ((header = bytes_read_byte(&decoder->in)) != WIRE_STOP)
	{
		WireType wire = header & 0x0F;
		int delta = header >> 4;
		const ThriftField *field = fields;

		id = delta != 0 ? id + delta : read_i32(&decoder->in, WIRE_I16);
		while (field->kind != THRIFT_END && field->id != id)
			field++;

		/* As in generated code, a field of another type counts as absent. */
		if (field->kind != THRIFT_END && !wire_matches(wire, field->kind))
			skip_value(decoder, wire);
		else
		{
			read_field(decoder, field, wire, result + field->offset);
			present |= THRIFT_BIT(id > 0 && id < 32 ? id : 0);
		}
	}
	return present;
}

static void
read_struct(Decoder *decoder, const ThriftStruct *type, void *result)
{
	if (descend(decoder))
	{
		ThriftPresence present;

		/* Of a field that comes twice, the later wins entirely. */
		memset(result, 0, type->size);
		present = read_fields(decoder, type->fields, result);
		if ((present & type->required) != type->required)
			bytes_fail(&decoder->in, "a required field is missing");
		*(ThriftPresence *) result = present;
	}
	decoder->depth--;
}

/* Whatever follows the struct is ignored. */
const char *
catalog_thrift_read_compact(Bytes input, const ThriftStruct *type,
							ThriftAllocator allocate, void *result)
{
	Decoder decoder = {.in = bytes_reader(input.data, input.length),
					   .allocate = allocate,
					   .memory_left = MAX_MEMORY};

	if (input.length < MAX_MEMORY / MEMORY_PER_INPUT_BYTE)
		decoder.memory_left = input.length * MEMORY_PER_INPUT_BYTE;
	read_struct(&decoder, type, result);
	return decoder.in.error;
}
