/*
 * avro_schema.c
 *		Avro schemas, from their JSON.
 *
 * The server's JSON parser cannot be used here, and little of one is needed.  The
 * text is split into a tree whose leaves point into it.  Escapes are left as they
 * are, since the only strings that matter are names, which need none.
 */
#include "formats/avro_schema.h"

#define MAX_SCHEMA_BYTES (1 << 20)
#define MAX_NAMED_TYPES 1024

typedef enum JsonKind
{
	JSON_WORD, /* a number, true, false or null */
	JSON_STRING,
	JSON_ARRAY,
	JSON_OBJECT
} JsonKind;

typedef struct Json
{
	JsonKind kind;
	Bytes key;
	Bytes text;
	size_t count;
	struct Json *first;
	struct Json *next;
} Json;

typedef struct FullName
{
	Bytes space;
	Bytes name;
} FullName;

typedef struct NamedType
{
	FullName name;
	const CatalogAvroType *type;
	struct NamedType *next;
} NamedType;

typedef struct Parser
{
	ByteReader input;
	CatalogAvroAllocator allocate;
	NamedType *named;
	int named_count;
} Parser;

static const char *const kind_names[] = {
	[CATALOG_AVRO_NULL] = "null",	  [CATALOG_AVRO_BOOLEAN] = "boolean",
	[CATALOG_AVRO_INT] = "int",		  [CATALOG_AVRO_LONG] = "long",
	[CATALOG_AVRO_FLOAT] = "float",	  [CATALOG_AVRO_DOUBLE] = "double",
	[CATALOG_AVRO_BYTES] = "bytes",	  [CATALOG_AVRO_STRING] = "string",
	[CATALOG_AVRO_FIXED] = "fixed",	  [CATALOG_AVRO_ENUM] = "enum",
	[CATALOG_AVRO_ARRAY] = "array",	  [CATALOG_AVRO_MAP] = "map",
	[CATALOG_AVRO_RECORD] = "record",
};

static const char not_json[] = "schema is not valid JSON";
static const char not_avro[] = "schema is not a valid Avro schema";

static const CatalogAvroType *build_type(Parser *parser, const Json *json, Bytes space);

static void *
allocate_zeros(Parser *parser, size_t size)
{
	return memset(parser->allocate(size), 0, size);
}

static bool
next_is_among(const ByteReader *input, const char *characters)
{
	return input->left > 0 && *input->next != '\0' &&
		   strchr(characters, *input->next) != NULL;
}

static void
skip_space(ByteReader *input)
{
	while (next_is_among(input, " \t\r\n"))
		bytes_take(input, 1);
}

static bool
accept_symbol(ByteReader *input, char symbol)
{
	skip_space(input);
	if (input->left == 0 || *input->next != (uint8_t) symbol)
		return false;
	bytes_take(input, 1);
	return true;
}

static void
expect_symbol(ByteReader *input, char symbol)
{
	if (!accept_symbol(input, symbol))
		bytes_fail(input, not_json);
}

/* What follows an opening quote. */
static Bytes
scan_string(ByteReader *input)
{
	Bytes text = {input->next, 0};

	while (input->left > 0 && *input->next != '"')
		text.length += bytes_take(input, *input->next == '\\' ? 2 : 1).length;
	expect_symbol(input, '"');
	return text;
}

static Bytes
scan_word(ByteReader *input)
{
	Bytes text = {input->next, 0};

	while (input->left > 0 && !next_is_among(input, " \t\r\n,:\"[]{}"))
		text.length += bytes_take(input, 1).length;
	if (text.length == 0)
		bytes_fail(input, not_json);
	return text;
}

static Json *
parse_json(Parser *parser, int depth)
{
	ByteReader *input = &parser->input;
	Json *json = allocate_zeros(parser, sizeof(Json));
	Json **link = &json->first;
	char closer;

	if (depth > CATALOG_AVRO_MAX_DEPTH)
		bytes_fail(input, "schema is nested too deeply");

	if (accept_symbol(input, '{'))
		json->kind = JSON_OBJECT;
	else if (accept_symbol(input, '['))
		json->kind = JSON_ARRAY;
	else
	{
		json->kind = accept_symbol(input, '"') ? JSON_STRING : JSON_WORD;
		json->text = json->kind == JSON_STRING ? scan_string(input) : scan_word(input);
		return json;
	}

	closer = json->kind == JSON_OBJECT ? '}' : ']';
	if (accept_symbol(input, closer))
		return json;
	do
	{
		Bytes key = {0};

		if (json->kind == JSON_OBJECT)
		{
			expect_symbol(input, '"');
			key = scan_string(input);
			expect_symbol(input, ':');
		}
		*link = parse_json(parser, depth + 1);
		(*link)->key = key;
		link = &(*link)->next;
		json->count++;
	} while (accept_symbol(input, ','));
	expect_symbol(input, closer);
	return json;
}

/* If there is no such member, a word with no text, which nothing accepts. */
static const Json *
member(const Json *object, const char *key)
{
	static const Json absent = {.kind = JSON_WORD};

	for (const Json *json = object->first; json != NULL; json = json->next)
	{
		if (catalog_avro_spells(json->key, key))
			return json;
	}
	return &absent;
}

/* -1 for anything but a whole number from 0 to INT32_MAX. */
static int32_t
natural_number(const Json *json)
{
	int64_t number = 0;

	for (size_t i = 0; i < json->text.length; i++)
	{
		int digit = json->text.data[i] - '0';

		number = number * 10 + digit;
		if (digit < 0 || digit > 9 || number > INT32_MAX)
			return -1;
	}
	return json->text.length > 0 ? (int32_t) number : -1;
}

static bool
same_bytes(Bytes a, Bytes b)
{
	return a.length == b.length &&
		   (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* A name with a dot in it brings its own namespace. */
static FullName
qualify(Bytes name, Bytes space)
{
	for (size_t i = name.length; i > 0; i--)
	{
		if (name.data[i - 1] == '.')
			return (FullName){{name.data, i - 1}, {name.data + i, name.length - i}};
	}
	return (FullName){space, name};
}

/* Returns the namespace of what is inside the type. */
static Bytes
define_name(Parser *parser, const Json *json, Bytes space, const CatalogAvroType *type)
{
	NamedType *named = parser->allocate(sizeof(NamedType));
	const Json *own_space = member(json, "namespace");

	if (++parser->named_count > MAX_NAMED_TYPES)
		bytes_fail(&parser->input, "schema has too many named types");
	if (own_space->kind == JSON_STRING)
		space = own_space->text;
	*named =
		(NamedType){qualify(member(json, "name")->text, space), type, parser->named};
	parser->named = named;
	return named->name.space;
}

static const CatalogAvroType *
find_named_type(Parser *parser, FullName name)
{
	for (NamedType *named = parser->named; named != NULL; named = named->next)
	{
		if (same_bytes(named->name.name, name.name) &&
			same_bytes(named->name.space, name.space))
			return named->type;
	}
	bytes_fail(&parser->input, "schema refers to an unknown type");
	return NULL;
}

/* A record's fields or a union's branches. */
static void
build_fields(Parser *parser, CatalogAvroType *type, const Json *array, Bytes space)
{
	if (array->kind != JSON_ARRAY)
		bytes_fail(&parser->input, not_avro);
	type->fields = parser->allocate(array->count * sizeof(CatalogAvroField));

	for (const Json *json = array->first; json && !parser->input.error;
		 json = json->next)
	{
		CatalogAvroField *field = &type->fields[type->size++];

		field->id = natural_number(member(json, "field-id"));
		field->type = build_type(
			parser, type->kind == CATALOG_AVRO_UNION ? json : member(json, "type"),
			space);
	}
}

static void
build_element(Parser *parser, CatalogAvroType *type, const Json *json, Bytes space)
{
	type->size = 1;
	type->fields = parser->allocate(sizeof(CatalogAvroField));
	*type->fields = (CatalogAvroField){-1, build_type(parser, json, space)};
}

/* The depth of the JSON bounds this recursion. */
static const CatalogAvroType *
build_type(Parser *parser, const Json *json, Bytes space)
{
	CatalogAvroType *type = allocate_zeros(parser, sizeof(CatalogAvroType));
	const Json *name = json->kind == JSON_OBJECT ? member(json, "type") : json;

	if (json->kind == JSON_ARRAY)
	{
		type->kind = CATALOG_AVRO_UNION;
		build_fields(parser, type, json, space);
		return type;
	}
	if (name->kind != JSON_STRING)
	{
		bytes_fail(&parser->input, not_avro);
		return NULL;
	}

	while (type->kind < CATALOG_AVRO_UNION &&
		   !catalog_avro_spells(name->text, kind_names[type->kind]))
		type->kind++;

	switch (type->kind)
	{
		case CATALOG_AVRO_FIXED:
			define_name(parser, json, space, type);
			if (natural_number(member(json, "size")) < 0)
				bytes_fail(&parser->input, not_avro);
			type->size = (size_t) natural_number(member(json, "size"));
			break;
		case CATALOG_AVRO_ENUM:
			define_name(parser, json, space, type);
			type->size = member(json, "symbols")->count;
			break;
		case CATALOG_AVRO_ARRAY:
			build_element(parser, type, member(json, "items"), space);
			break;
		case CATALOG_AVRO_MAP:
			build_element(parser, type, member(json, "values"), space);
			break;
		case CATALOG_AVRO_RECORD:
			space = define_name(parser, json, space, type);
			build_fields(parser, type, member(json, "fields"), space);
			break;
		case CATALOG_AVRO_UNION: /* no kind has this name */
			return find_named_type(parser, qualify(name->text, space));
		default:
			break;
	}
	return type;
}

const CatalogAvroType *
catalog_avro_parse_schema(Bytes json, CatalogAvroAllocator allocate, const char **error)
{
	Parser parser = {.input = bytes_reader(json.data, json.length),
					 .allocate = allocate};
	const CatalogAvroType *type = NULL;
	const Json *tree;

	if (json.length > MAX_SCHEMA_BYTES)
		bytes_fail(&parser.input, "schema is larger than 1 MB");
	tree = parse_json(&parser, 0);
	skip_space(&parser.input);
	if (parser.input.left > 0)
		bytes_fail(&parser.input, not_json);
	if (parser.input.error == NULL)
		type = build_type(&parser, tree, (Bytes){0});

	*error = parser.input.error;
	return *error == NULL ? type : NULL;
}
