/*
 * avro_schema.h
 *		Avro schemas, from their JSON.
 */
#ifndef CATALOG_AVRO_SCHEMA_H
#define CATALOG_AVRO_SCHEMA_H

#include "formats/avro.h"

/* Of a schema's JSON, and of a value, whose type may be recursive. */
#define CATALOG_AVRO_MAX_DEPTH 64

/* On failure, sets *error and returns NULL. */
extern const CatalogAvroType *catalog_avro_parse_schema(Bytes json,
														CatalogAvroAllocator allocate,
														const char **error);

#endif /* CATALOG_AVRO_SCHEMA_H */
