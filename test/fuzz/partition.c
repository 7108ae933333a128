/*
 * partition.c
 *		Fuzzes partition names and the encoding of keys.
 *
 * An input is a partition's name.  Its lines are also a type and two values; or a
 * type and the bytes of a key in hexadecimal, as a damaged dump might hold them.
 *
 * Words: src/types/key_*.c src/types/data_type.c src/types/partition_name.h
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "catalog/pg_type_d.h"
#include "utils/builtins.h"
#include "utils/typcache.h"

#include "lib/backend.h"
#include "types/key_datum.h"
#include "types/partition_name.h"

/* What is printed is within the limit, and parses to the same keys and values. */
static void
check_name(const char *input)
{
	CatalogPartitionName name;
	CatalogPartitionName again;
	StringInfo printed = makeStringInfo();

	fuzz_allow("22P02 54000");
	catalog_partition_name_parse(input, &name);
	fuzz_allow("");

	catalog_partition_name_append(printed, &name);
	FUZZ_REQUIRE(printed->len <= CATALOG_MAX_PARTITION_NAME_BYTES);
	catalog_partition_name_parse(pstrdup(printed->data), &again);
	FUZZ_REQUIRE(name.count == again.count);
	for (int i = 0; i < name.count; i++)
	{
		fuzz_require_same(name.keys[i], again.keys[i]);
		fuzz_require_same(name.values[i], again.values[i]);
	}
}

static void
check_escapes(const char *input)
{
	StringInfo escaped = makeStringInfo();

	(void) catalog_path_unescaped(input, (int) strlen(input));
	catalog_append_path_escaped(escaped, input);
	FUZZ_REQUIRE(strpbrk(escaped->data, "/=") == NULL);
	fuzz_require_same(input,
					  catalog_path_unescaped(pstrdup(escaped->data), escaped->len));
}

/* Two keys, both of the type that the first line names. */
static CatalogKeySchema *
schema_of(const char *input)
{
	CatalogColumn column = {.name = "k", .type = fuzz_line(input, 0)};

	return catalog_key_schema(list_make2(&column, &column));
}

/* In an allocation that ends where it does. */
static CatalogKey
exact_key(const char *data, int length)
{
	return (CatalogKey){memcpy(palloc(length), data, length), length};
}

static int
server_order(Oid type, Datum a, Datum b)
{
	TypeCacheEntry *entry = lookup_type_cache(type == VARCHAROID ? TEXTOID : type,
											  TYPECACHE_CMP_PROC_FINFO);

	return fuzz_sign(DatumGetInt32(
		FunctionCall2Coll(&entry->cmp_proc_finfo, C_COLLATION_OID, a, b)));
}

/* Does the spelling mean to the server what it does to us, if both accept it? */
static bool
server_reads_alike(Oid type, const char *spelling)
{
	const char *fraction = strchr(spelling, '.');

	switch (type)
	{
		case BYTEAOID:	  /* a backslash is an escape */
		case INTERVALOID: /* a sign covers only the first field */
			return false;
		case DATEOID:
		case TIMEOID:
		case TIMESTAMPOID:
		case TIMESTAMPTZOID:
			/* It takes a sign for a zone's, and rounds nanoseconds. */
			return catalog_is_digit(*spelling) &&
				   (fraction == NULL || strspn(fraction + 1, "0123456789") <= 6);
		default:
			return true;
	}
}

/* A key gives back its spellings, and its fields order as the server's values do. */
static void
check_key(const char *input)
{
	CatalogKeySchema *schema = schema_of(input);
	char *values[] = {fuzz_line(input, 1), fuzz_line(input, 2)};
	StringInfo bytes = makeStringInfo();
	char *decoded[2];
	CatalogKey key;
	CatalogKey fields[2];
	NullableDatum datums[2];
	int32 typmod;
	Oid type = catalog_key_datum_type(schema->types[0], &typmod);
	int order;

	/* A char is padded to its length, which only takes time. */
	if (type == BPCHAROID)
		typmod = -1;

	fuzz_allow("54000");
	(void) catalog_key_encode(schema, values, bytes);
	fuzz_allow("");

	key = exact_key(bytes->data, bytes->len);
	FUZZ_REQUIRE(catalog_key_is_valid(schema, key));
	catalog_key_decode(schema, key, decoded);
	catalog_key_split(schema, key, fields);

	for (int i = 0; i < 2; i++)
	{
		Datum expected;

		fuzz_require_same(values[i],
						  decoded[i] ? decoded[i] : CATALOG_DEFAULT_PARTITION);
		datums[i] = catalog_field_to_datum(schema->codecs[i], fields[i], type, typmod);
		if (!datums[i].isnull && server_reads_alike(type, values[i]) &&
			fuzz_server_input(type, values[i], &expected))
			FUZZ_REQUIRE(server_order(type, datums[i].value, expected) == 0);
	}
	if (datums[0].isnull || datums[1].isnull)
		return;

	/* Values that the server cannot tell apart may differ in their nanoseconds. */
	order = server_order(type, datums[0].value, datums[1].value);
	if (order != 0 || schema->codecs[0]->layout != CATALOG_LAYOUT_SECONDS)
		FUZZ_REQUIRE(order == fuzz_sign(catalog_key_compare(fields[0], fields[1])));
}

/* Any bytes are either a key, whose values can be read, or are found not to be. */
static void
check_stored_bytes(const char *input)
{
	CatalogKeySchema *schema = schema_of(input);
	char *hex = fuzz_line(input, 1);
	size_t digits = strspn(hex, "0123456789abcdef") / 2 * 2;
	char *bytes = palloc(digits / 2);
	CatalogKey key = {bytes, (int) hex_decode(hex, digits, bytes)};
	CatalogKey fields[2];
	char *values[2];
	int32 typmod;
	Oid type = catalog_key_datum_type(schema->types[0], &typmod);

	if (!catalog_key_is_valid(schema, key))
		return;
	catalog_key_decode(schema, key, values);
	catalog_key_split(schema, key, fields);
	(void) catalog_field_to_datum(schema->codecs[0], fields[0], type,
								  type == BPCHAROID ? -1 : typmod);
}

const FuzzCheck fuzz_checks[] = {check_name, check_escapes, check_key,
								 check_stored_bytes, NULL};
const char *const fuzz_setup = "SET TimeZone = UTC";
