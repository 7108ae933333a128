/*
 * key.h
 *		The order-preserving binary form of a partition's values.
 */
#ifndef CATALOG_KEY_H
#define CATALOG_KEY_H

#include "lib/stringinfo.h"

#include "base/limits.h"
#include "types/key_field.h"

/* Stored with each table; a change to the encoding needs a new number. */
#define CATALOG_KEY_VERSION 1

/* A btree entry holds a key of this length beside a table's id. */
#define CATALOG_MAX_KEY_BYTES 2600

/* Encoded bytes.  They order as bytea does. */
typedef struct CatalogKey
{
	const char *data;
	int length;
} CatalogKey;

/* A table's partition keys, prepared for encoding and decoding. */
typedef struct CatalogKeySchema
{
	int count;
	char *names[CATALOG_MAX_PARTITION_KEYS]; /* in lower case */
	CatalogType *types[CATALOG_MAX_PARTITION_KEYS];
	const CatalogKeyCodec *codecs[CATALOG_MAX_PARTITION_KEYS];
} CatalogKeySchema;

extern const CatalogKeyCodec *catalog_key_codec(const CatalogType *type);
extern CatalogKeySchema *catalog_key_schema(List *columns);

/*
 * Does every list of values get the same key under both?  Not after a widening,
 * although that changes only the keys of values that the old type could not hold.
 */
extern bool catalog_key_schemas_encode_alike(const CatalogKeySchema *a,
											 const CatalogKeySchema *b);

/*
 * Appends the key for one value per partition key, NULL being the default
 * partition.  A value that is not of its type is kept, and compares like NULL.
 * Returns the position of the first such value, or -1.  An empty value is kept
 * and compares like NULL too, but is of every type.
 */
extern int catalog_key_encode(const CatalogKeySchema *schema, char *const *values,
							  StringInfo key);

/* The values as they were spelt, in the current memory context. */
extern void catalog_key_decode(const CatalogKeySchema *schema, CatalogKey key,
							   char **values);

/* The start of a key, which orders it by its values alone. */
extern CatalogKey catalog_key_without_spellings(const CatalogKeySchema *schema,
												CatalogKey key);

/* Is this what catalog_key_encode() makes of some values?  Never raises. */
extern bool catalog_key_is_valid(const CatalogKeySchema *schema, CatalogKey key);

extern void catalog_report_corrupt_key(CatalogKey key);

static inline int
catalog_key_compare(CatalogKey a, CatalogKey b)
{
	int order = memcmp(a.data, b.data, Min(a.length, b.length));

	return order != 0 ? order : a.length - b.length;
}

#endif /* CATALOG_KEY_H */
