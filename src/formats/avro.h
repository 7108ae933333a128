/*
 * avro.h
 *		A reader of Avro object container files.
 *
 * No server header is included, so that it can be fuzzed by itself.  Failure is
 * reported as a ByteReader's is: by a constant phrase, once and for all.
 */
#ifndef CATALOG_AVRO_H
#define CATALOG_AVRO_H

#include "base/bytes.h"

/* Never returns NULL.  The reader frees nothing: its caller frees it all at once. */
typedef void *(*CatalogAvroAllocator)(size_t size);

typedef enum CatalogAvroKind
{
	CATALOG_AVRO_NULL,
	CATALOG_AVRO_BOOLEAN,
	CATALOG_AVRO_INT,
	CATALOG_AVRO_LONG,
	CATALOG_AVRO_FLOAT,
	CATALOG_AVRO_DOUBLE,
	CATALOG_AVRO_BYTES,
	CATALOG_AVRO_STRING,
	CATALOG_AVRO_FIXED,
	CATALOG_AVRO_ENUM,
	CATALOG_AVRO_ARRAY,
	CATALOG_AVRO_MAP,
	CATALOG_AVRO_RECORD,
	CATALOG_AVRO_UNION
} CatalogAvroKind;

typedef struct CatalogAvroField
{
	int32_t id; /* its "field-id" attribute, or -1 */
	const struct CatalogAvroType *type;
} CatalogAvroField;

typedef struct CatalogAvroType
{
	CatalogAvroKind kind;
	size_t size; /* bytes of a fixed, symbols of an enum; else how many fields */

	/* A record's fields, a union's branches, or what an array or a map holds. */
	CatalogAvroField *fields;
} CatalogAvroType;

/* A value of a union has the type of its branch. */
typedef struct CatalogAvroValue
{
	const CatalogAvroType *type;
	const struct CatalogAvroValue *next; /* in the record, array or map */
	union
	{
		int64_t integer; /* boolean, int, long, enum */
		double real;	 /* float, double */
		Bytes bytes;	 /* bytes, string, fixed */

		/* Of a record, array or map.  A map's keys and values take turns. */
		const struct CatalogAvroValue *first;
	};
} CatalogAvroValue;

typedef struct CatalogAvroReader CatalogAvroReader;

/* The file must outlast the reader. */
extern CatalogAvroReader *catalog_avro_open(Bytes file, CatalogAvroAllocator allocate);

/* The next object, valid until the next call; NULL at the end, and on failure. */
extern const CatalogAvroValue *catalog_avro_next(CatalogAvroReader *reader);

extern bool catalog_avro_ends_in_partial_block(const CatalogAvroReader *reader);
extern const char *catalog_avro_error(const CatalogAvroReader *reader);
extern Bytes catalog_avro_header(const CatalogAvroReader *reader, const char *key);
extern const CatalogAvroValue *catalog_avro_field(const CatalogAvroValue *record,
												  int32_t id);

static inline bool
catalog_avro_spells(Bytes bytes, const char *word)
{
	return bytes.data != NULL && bytes.length == strlen(word) &&
		   memcmp(bytes.data, word, bytes.length) == 0;
}

#endif /* CATALOG_AVRO_H */
