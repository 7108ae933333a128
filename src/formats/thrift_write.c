/*
 * thrift_write.c
 *		Writing Thrift's binary protocol from structs that tables describe.
 */
#include <assert.h>

#include "formats/thrift_binary.h"

#define FIRST_CAPACITY 4096

/* Returns where the next so many bytes go. */
static inline uint8_t *
extend(ThriftWriter *out, size_t length)
{
	size_t needed = out->length + length;

	if (needed > out->capacity || out->data == NULL)
	{
		out->capacity = needed < FIRST_CAPACITY ? FIRST_CAPACITY : needed + needed / 2;
		out->data = out->resize(out->data, out->capacity);
	}
	out->length = needed;
	return out->data + needed - length;
}

static inline void
write_int(ThriftWriter *out, size_t width, uint64_t value)
{
	uint8_t *place = extend(out, width);

	for (size_t i = width; i > 0; i--, value >>= 8)
		place[i - 1] = (uint8_t) value;
}

/* Bytes that are already in the protocol's form. */
void
catalog_thrift_write_raw(ThriftWriter *out, const void *data, size_t length)
{
	if (length > 0)
		memcpy(extend(out, length), data, length);
}

void
catalog_thrift_write_int(ThriftWriter *out, ThriftWire wire, int64_t value)
{
	write_int(out, thrift_wire_width(wire), (uint64_t) value);
}

static void
write_bytes(ThriftWriter *out, const void *data, size_t length)
{
	write_int(out, 4, length);
	catalog_thrift_write_raw(out, data, length);
}

/* The protocol has no null, so that is written as the empty string. */
void
catalog_thrift_write_text(ThriftWriter *out, const char *text)
{
	if (text != NULL && out->to_utf8 != NULL)
		text = out->to_utf8(text);
	write_bytes(out, text, text ? strlen(text) : 0);
}

/* What comes before the value of a field. */
void
catalog_thrift_write_field(ThriftWriter *out, ThriftWire wire, int id)
{
	write_int(out, 3, (uint64_t) wire << 16 | (uint16_t) id);
}

void
catalog_thrift_write_stop(ThriftWriter *out)
{
	write_int(out, 1, THRIFT_WIRE_STOP);
}

static void
write_list(ThriftWriter *out, const ThriftType *element, const ThriftList *list)
{
	write_int(out, 1, element->wire);
	write_int(out, 4, (uint64_t) list->count);
	for (size_t i = 0; i < (size_t) list->count; i++)
		catalog_thrift_write_value(out, element,
								   (const char *) list->items + i * element->size);
}

static void
write_map(ThriftWriter *out, const ThriftType *type, const ThriftMap *map)
{
	write_int(out, 1, type->key->wire);
	write_int(out, 1, type->element->wire);
	write_int(out, 4, (uint64_t) map->count);
	for (size_t i = 0; i < (size_t) map->count; i++)
	{
		catalog_thrift_write_value(out, type->key,
								   (const char *) map->keys + i * type->key->size);
		catalog_thrift_write_value(
			out, type->element, (const char *) map->values + i * type->element->size);
	}
}

/* "value" points to the value as an element of a list would hold it. */
void
catalog_thrift_write_value(ThriftWriter *out, const ThriftType *type, const void *value)
{
	const Bytes *bytes = value;
	int64_t number;

	switch (type->form)
	{
		case THRIFT_AS_BOOL:
			catalog_thrift_write_int(out, type->wire, *(const bool *) value);
			break;
		case THRIFT_AS_INT32:
			catalog_thrift_write_int(out, type->wire, *(const int32_t *) value);
			break;
		case THRIFT_AS_INT64:
		case THRIFT_AS_DOUBLE:
			memcpy(&number, value, sizeof(number));
			catalog_thrift_write_int(out, type->wire, number);
			break;
		case THRIFT_AS_OPTIONAL:
			catalog_thrift_write_int(out, type->wire,
									 ((const ThriftOptional *) value)->value);
			break;
		case THRIFT_AS_TEXT:
			catalog_thrift_write_text(out, *(const char *const *) value);
			break;
		case THRIFT_AS_BYTES:
			write_bytes(out, bytes->data, bytes->length);
			break;
		case THRIFT_AS_ENCODED:
			catalog_thrift_write_raw(out, bytes->data, bytes->length);
			break;
		case THRIFT_AS_STRUCT:
		case THRIFT_AS_INLINE:
			catalog_thrift_write_members(out, type->members, value);
			catalog_thrift_write_stop(out);
			break;
		case THRIFT_AS_LIST:
			write_list(out, type->element, value);
			break;
		case THRIFT_AS_MAP:
			write_map(out, type, value);
			break;
	}
}

static bool
is_present(const ThriftMember *member, const void *place)
{
	switch (member->type->form)
	{
		case THRIFT_AS_OPTIONAL:
			return ((const ThriftOptional *) place)->is_set;
		case THRIFT_AS_TEXT:
		case THRIFT_AS_STRUCT:
			return *(const void *const *) place != NULL;
		case THRIFT_AS_BYTES:
		case THRIFT_AS_ENCODED:
			return ((const Bytes *) place)->data != NULL;
		case THRIFT_AS_LIST:
			return member->need != THRIFT_MAY_LACK ||
				   ((const ThriftList *) place)->items != NULL;
		case THRIFT_AS_MAP:
			return member->need != THRIFT_MAY_LACK ||
				   ((const ThriftMap *) place)->keys != NULL;
		default:
			return true;
	}
}

/* Writes the fields of a struct, but not the stop after them. */
void
catalog_thrift_write_members(ThriftWriter *out, const ThriftMember *members,
							 const void *owner)
{
	for (const ThriftMember *member = members; member->type != NULL; member++)
	{
		const void *place = (const char *) owner + member->offset;
		bool is_pointer = member->type->form == THRIFT_AS_STRUCT;

		assert(member->size == (is_pointer ? sizeof(void *) : member->type->size));
		if (!is_present(member, place))
			continue;
		catalog_thrift_write_field(out, member->type->wire, member->id);
		catalog_thrift_write_value(out, member->type,
								   is_pointer ? *(const void *const *) place : place);
	}
}

void
catalog_thrift_write_message(ThriftWriter *out, const ThriftMessage *message)
{
	write_int(out, 4, THRIFT_VERSION_1 | message->kind);
	write_bytes(out, message->name.data, message->name.length);
	write_int(out, 4, (uint32_t) message->sequence);
}

/* A whole reply that clients raise as a TApplicationException. */
void
catalog_thrift_write_failure(ThriftWriter *out, const ThriftMessage *call,
							 ThriftFailure failure, const char *text)
{
	catalog_thrift_write_message(
		out, &(ThriftMessage){THRIFT_EXCEPTION, call->name, call->sequence});
	catalog_thrift_write_field(out, THRIFT_WIRE_STRING, 1);
	catalog_thrift_write_text(out, text);
	catalog_thrift_write_field(out, THRIFT_WIRE_I32, 2);
	write_int(out, 4, failure);
	catalog_thrift_write_stop(out);
}
