/*
 * thrift_scan.c
 *		Finding where a message of Thrift's binary protocol ends, as it arrives.
 *
 * An unframed message does not say how long it is, so it has to be walked.  The
 * scanner takes it in pieces of any size, never goes back to an earlier one, and
 * allocates nothing.  A framed message begins with its length, which is positive,
 * where an unframed one has a version with the top bit set; it is walked as well.
 *
 * No server header is included, so that the gateway can use this.
 */
#include "formats/thrift_scan.h"

#define VERSION_MASK 0xFFFF0000U

/* A field starts with its type and its id, and then a string with its length. */
#define FIELD_HEADER_BYTES 3
#define STRING_FIELD_BYTES (FIELD_HEADER_BYTES + 4)

/* What the next bytes are. */
typedef enum Expected
{
	EXPECT_START, /* a version, or the length of a frame */
	EXPECT_VERSION,
	EXPECT_NAME_LENGTH,
	EXPECT_NAME,
	EXPECT_SEQUENCE,
	EXPECT_FIELD_TYPE,
	EXPECT_FIELD_ID, /* which follows the type into "word" */
	EXPECT_STRING_LENGTH,
	EXPECT_LIST_HEADER,
	EXPECT_MAP_HEADER,
	EXPECT_CONTENTS /* of a value, which need no look */
} Expected;

static void
expect(ThriftScanner *scanner, Expected expected, uint64_t bytes)
{
	if (bytes > scanner->left)
		scanner->error = scanner->is_framed ? "the message is longer than its frame"
											: "the message is too large";
	scanner->expected = expected;
	scanner->wanted = (size_t) bytes;
}

/* The limit does not count the header of a frame. */
void
catalog_thrift_scan_begin(ThriftScanner *scanner, size_t max_bytes)
{
	*scanner = (ThriftScanner){.left = max_bytes};
	expect(scanner, EXPECT_START, 4);
}

/* The new level is entered once an empty value has been passed. */
static void
descend(ThriftScanner *scanner, ThriftLevel level)
{
	if (scanner->depth == THRIFT_MAX_DEPTH)
		scanner->error = "values are nested too deeply";
	else
		scanner->levels[scanner->depth++] = level;
	expect(scanner, EXPECT_CONTENTS, 0);
}

static void
begin_value(ThriftScanner *scanner, ThriftWire wire)
{
	switch (wire)
	{
		case THRIFT_WIRE_STRING:
			expect(scanner, EXPECT_STRING_LENGTH, 4);
			break;
		case THRIFT_WIRE_STRUCT:
			descend(scanner, (ThriftLevel){.is_struct = true});
			break;
		case THRIFT_WIRE_MAP:
			expect(scanner, EXPECT_MAP_HEADER, 6);
			break;
		case THRIFT_WIRE_SET:
		case THRIFT_WIRE_LIST:
			expect(scanner, EXPECT_LIST_HEADER, 5);
			break;
		default:
			if (thrift_wire_width(wire) == 0)
				scanner->error = "a value has an unknown type";
			expect(scanner, EXPECT_CONTENTS, thrift_wire_width(wire));
	}
}

static void
end_value(ThriftScanner *scanner)
{
	for (; scanner->depth > 0; scanner->depth--)
	{
		ThriftLevel *level = &scanner->levels[scanner->depth - 1];

		if (level->is_struct)
		{
			expect(scanner, EXPECT_FIELD_TYPE, 1);
			return;
		}
		if (level->left > 0)
		{
			begin_value(scanner, level->wires[level->left-- % 2]);
			return;
		}
	}
	if (scanner->is_framed && scanner->left > 0)
		scanner->error = "the message is shorter than its frame";
	else
		scanner->is_complete = true;
}

/* Every value takes at least a byte, so an absurd count is refused at once. */
static bool
check_count(ThriftScanner *scanner, uint32_t count)
{
	expect(scanner, EXPECT_CONTENTS, count);
	if (count > INT32_MAX)
		scanner->error = "a length is negative";
	return scanner->error == NULL;
}

static void
check_version(ThriftScanner *scanner, uint32_t word)
{
	if ((word & VERSION_MASK) != THRIFT_VERSION_1)
		scanner->error = "the protocol is not Thrift's strict binary one";
	else
		expect(scanner, EXPECT_NAME_LENGTH, 4);
	scanner->kind = (ThriftMessageKind) (word & 0xFF);
}

static void
begin_frame(ThriftScanner *scanner, uint32_t length)
{
	if (length > scanner->left + THRIFT_FRAME_HEADER_BYTES)
	{
		scanner->error = "the frame is too large, or the protocol is not Thrift";
		return;
	}
	scanner->is_framed = true;
	scanner->left = length;
	expect(scanner, EXPECT_VERSION, 4);
}

/* Acts on what was expected, now that all of it has come. */
static void
advance(ThriftScanner *scanner)
{
	uint32_t number = (uint32_t) scanner->word;
	uint8_t element = (uint8_t) (scanner->word >> 32);
	uint8_t key = (uint8_t) (scanner->word >> 40);

	switch ((Expected) scanner->expected)
	{
		case EXPECT_START:
			if (number > INT32_MAX)
				check_version(scanner, number);
			else
				begin_frame(scanner, number);
			break;
		case EXPECT_VERSION:
			check_version(scanner, number);
			break;
		case EXPECT_NAME_LENGTH:
			expect(scanner, EXPECT_NAME, number);
			if (number > THRIFT_MAX_NAME_BYTES)
				scanner->error = "the method's name is too long";
			break;
		case EXPECT_NAME:
			expect(scanner, EXPECT_SEQUENCE, 4);
			break;
		case EXPECT_SEQUENCE:
			scanner->sequence = (int32_t) number;
			scanner->has_header = true;
			begin_value(scanner, THRIFT_WIRE_STRUCT);
			break;
		case EXPECT_FIELD_TYPE:
			if ((uint8_t) number != THRIFT_WIRE_STOP)
				expect(scanner, EXPECT_FIELD_ID, 2);
			else
			{
				scanner->depth--;
				end_value(scanner);
			}
			break;
		case EXPECT_FIELD_ID:
			begin_value(scanner, (uint8_t) (number >> 16));
			break;
		case EXPECT_STRING_LENGTH:
			(void) check_count(scanner, number);
			break;
		case EXPECT_LIST_HEADER:
			if (check_count(scanner, number))
				descend(scanner, (ThriftLevel){number, {element, element}, false});
			break;
		case EXPECT_MAP_HEADER:
			if (check_count(scanner, number))
				descend(scanner, (ThriftLevel){2 * number, {key, element}, false});
			break;
		case EXPECT_CONTENTS:
			end_value(scanner);
			break;
	}
}

static void
absorb(ThriftScanner *scanner, const uint8_t *data, size_t length)
{
	if (scanner->expected == EXPECT_NAME)
	{
		memcpy(scanner->name + scanner->name_length, data, length);
		scanner->name_length += length;
	}
	else if (scanner->expected != EXPECT_CONTENTS)
	{
		for (size_t i = 0; i < length; i++)
			scanner->word = scanner->word << 8 | data[i];
	}
	scanner->wanted -= length;
	scanner->left -= length;
}

/*
 * Between two fields, passes the strings and numbers that have come whole, which are
 * most of a message.  Anything else, or anything wrong, is left to advance().
 */
static size_t
pass_plain_fields(ThriftScanner *scanner, const uint8_t *data, size_t length)
{
	size_t room = length < scanner->left ? length : scanner->left;
	size_t used = 0;

	while (room - used > STRING_FIELD_BYTES)
	{
		const uint8_t *field = data + used;
		size_t size = FIELD_HEADER_BYTES + thrift_wire_width(field[0]);

		if (field[0] == THRIFT_WIRE_STRING)
			size = STRING_FIELD_BYTES + ((size_t) field[3] << 24 | field[4] << 16 |
										 field[5] << 8 | field[6]);

		/* At least the byte that ends the struct must follow. */
		if (size == FIELD_HEADER_BYTES || size >= room - used)
			break;
		used += size;
	}
	scanner->left -= used;
	return used;
}

/*
 * Returns how many of the bytes belong to the message.  That is all of them,
 * unless the scanner is then complete or has an error.
 */
size_t
catalog_thrift_scan(ThriftScanner *scanner, Bytes input)
{
	size_t used = 0;

	while (scanner->error == NULL && !scanner->is_complete)
	{
		size_t length;

		if (scanner->expected == EXPECT_FIELD_TYPE)
			used += pass_plain_fields(scanner, input.data + used, input.length - used);
		length = input.length - used;
		if (length > scanner->wanted)
			length = scanner->wanted;
		if (length > 0)
			absorb(scanner, input.data + used, length);
		used += length;
		if (scanner->wanted > 0)
			break;
		advance(scanner);
	}
	return used;
}
