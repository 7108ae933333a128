/*
 * key_namer.c
 *		Naming many partitions, one after another.
 *
 * In key order, most partitions differ from the one before in their last value alone.
 * Then only that is decoded, and the rest of the name is kept.
 */
#include "postgres.h"

#include "types/key_namer.h"
#include "types/partition_name.h"

struct CatalogNamer
{
	const CatalogKeySchema *schema;
	CatalogKeySchema last; /* of the last key alone */
	StringInfoData name;
	StringInfoData leading; /* the fields that the name's stem spells */
	int stem;				/* its length, up to the last value; 0 if there is none */
};

/* It lives in the current memory context, and may be used in any other. */
CatalogNamer *
catalog_namer(const CatalogKeySchema *schema)
{
	CatalogNamer *namer = palloc0(sizeof(CatalogNamer));

	namer->schema = schema;
	namer->last.count = 1;
	namer->last.codecs[0] = schema->codecs[schema->count - 1];
	initStringInfo(&namer->name);
	initStringInfo(&namer->leading);
	return namer;
}

/* Is the key the leading fields and one more, with no spelling of its own? */
static bool
has_stem(const CatalogNamer *namer, CatalogKey key)
{
	int skipped = namer->leading.len;

	return key.length > skipped &&
		   memcmp(key.data, namer->leading.data, skipped) == 0 &&
		   catalog_field_length(namer->last.codecs[0]->layout, key.data + skipped,
								key.length - skipped) == key.length - skipped;
}

static void
name_afresh(CatalogNamer *namer, CatalogKey key)
{
	const CatalogKeySchema *schema = namer->schema;
	CatalogPartitionName parts;
	int length = 0;

	parts.count = schema->count;
	memcpy(parts.keys, schema->names, schema->count * sizeof(char *));
	catalog_key_decode(schema, key, parts.values);
	resetStringInfo(&namer->name);
	catalog_partition_name_append(&namer->name, &parts);

	for (int i = 0; i < schema->count - 1; i++)
		length += catalog_field_length(schema->codecs[i]->layout, key.data + length,
									   key.length - length);
	resetStringInfo(&namer->leading);
	appendBinaryStringInfo(&namer->leading, key.data, length);

	/* A value's own "=" is escaped. */
	namer->stem = has_stem(namer, key)
					  ? (int) (strrchr(namer->name.data, '=') + 1 - namer->name.data)
					  : 0;
}

/* The result lasts until the next call. */
const char *
catalog_namer_name(CatalogNamer *namer, CatalogKey key)
{
	int skipped = namer->leading.len;
	char *value;

	if (namer->stem > 0 && has_stem(namer, key))
	{
		catalog_key_decode(&namer->last,
						   (CatalogKey){key.data + skipped, key.length - skipped},
						   &value);
		namer->name.len = namer->stem;
		catalog_partition_name_append_value(&namer->name, value);
	}
	else
		name_afresh(namer, key);
	return namer->name.data;
}
