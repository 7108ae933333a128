/*
 * thrift_json.c
 *		Rewriting a struct from Thrift's binary protocol in its JSON protocol.
 *
 * The input is our own.  It must hold no double, no binary value and no map keyed
 * by numbers, which databases, tables, partitions and functions never do.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/json.h"

#include "formats/thrift_json.h"

static const char *const tags[THRIFT_WIRE_UUID + 1] = {
	[THRIFT_WIRE_BOOL] = "tf",	  [THRIFT_WIRE_BYTE] = "i8",
	[THRIFT_WIRE_I16] = "i16",	  [THRIFT_WIRE_I32] = "i32",
	[THRIFT_WIRE_I64] = "i64",	  [THRIFT_WIRE_STRING] = "str",
	[THRIFT_WIRE_STRUCT] = "rec", [THRIFT_WIRE_MAP] = "map",
	[THRIFT_WIRE_SET] = "set",	  [THRIFT_WIRE_LIST] = "lst",
};

static void append_value(StringInfo out, ByteReader *in, ThriftWire wire);

static const char *
tag_of(ThriftWire wire)
{
	if ((size_t) wire >= lengthof(tags) || tags[wire] == NULL)
		elog(ERROR, "cannot write Thrift type %d as JSON", (int) wire);
	return tags[wire];
}

static void
append_struct(StringInfo out, ByteReader *in)
{
	const char *separator = "";
	ThriftWire wire;

	appendStringInfoChar(out, '{');
	while ((wire = bytes_read_byte(in)) != THRIFT_WIRE_STOP)
	{
		appendStringInfo(out, "%s\"%d\":{\"%s\":", separator,
						 (int) catalog_thrift_read_int(in, THRIFT_WIRE_I16),
						 tag_of(wire));
		append_value(out, in, wire);
		appendStringInfoChar(out, '}');
		separator = ",";
	}
	appendStringInfoChar(out, '}');
}

static void
append_list(StringInfo out, ByteReader *in)
{
	ThriftWire element = bytes_read_byte(in);
	int count = (int) catalog_thrift_read_int(in, THRIFT_WIRE_I32);

	appendStringInfo(out, "[\"%s\",%d", tag_of(element), count);
	for (int i = 0; i < count; i++)
	{
		appendStringInfoChar(out, ',');
		append_value(out, in, element);
	}
	appendStringInfoChar(out, ']');
}

static void
append_map(StringInfo out, ByteReader *in)
{
	ThriftWire key = bytes_read_byte(in);
	ThriftWire value = bytes_read_byte(in);
	int count = (int) catalog_thrift_read_int(in, THRIFT_WIRE_I32);

	appendStringInfo(out, "[\"%s\",\"%s\",%d,{", tag_of(key), tag_of(value), count);
	for (int i = 0; i < count; i++)
	{
		if (i > 0)
			appendStringInfoChar(out, ',');
		append_value(out, in, key);
		appendStringInfoChar(out, ':');
		append_value(out, in, value);
	}
	appendStringInfoString(out, "}]");
}

static void
append_value(StringInfo out, ByteReader *in, ThriftWire wire)
{
	check_stack_depth();
	if (wire == THRIFT_WIRE_STRUCT)
		append_struct(out, in);
	else if (wire == THRIFT_WIRE_LIST || wire == THRIFT_WIRE_SET)
		append_list(out, in);
	else if (wire == THRIFT_WIRE_MAP)
		append_map(out, in);
	else if (wire == THRIFT_WIRE_STRING)
	{
		Bytes bytes = bytes_take(in, catalog_thrift_read_int(in, THRIFT_WIRE_I32));

		escape_json(out, pnstrdup((const char *) bytes.data, bytes.length));
	}
	else
		appendStringInfo(out, "%lld", (long long) catalog_thrift_read_int(in, wire));
}

/* Text stays in the encoding that it has. */
char *
catalog_thrift_to_json(Bytes encoded)
{
	ByteReader in = bytes_reader(encoded.data, encoded.length);
	StringInfoData out;

	initStringInfo(&out);
	append_struct(&out, &in);
	return out.data;
}
