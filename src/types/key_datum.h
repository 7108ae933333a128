/*
 * key_datum.h
 *		Partition values as values of PostgreSQL's own types.
 */
#ifndef CATALOG_KEY_DATUM_H
#define CATALOG_KEY_DATUM_H

#include "datatype/timestamp.h"

#include "types/key.h"

/* Keys count from 1970, and PostgreSQL from 2000. */
#define CATALOG_EPOCH_DAYS ((int64) POSTGRES_EPOCH_JDATE - UNIX_EPOCH_JDATE)
#define CATALOG_EPOCH_SECONDS (CATALOG_EPOCH_DAYS * SECS_PER_DAY)

#define CATALOG_NANOS_PER_USEC 1000

extern Oid catalog_key_datum_type(const CatalogType *type, int32 *typmod);
extern void catalog_key_split(const CatalogKeySchema *schema, CatalogKey key,
							  CatalogKey *fields);
extern NullableDatum catalog_field_to_datum(const CatalogKeyCodec *codec,
											CatalogKey field, Oid type, int32 typmod);
extern char *catalog_spell_datum(const CatalogKeyCodec *codec, Datum value, Oid type);
extern char *catalog_spell_integer(const CatalogKeyCodec *codec, int64 value);
extern char *catalog_spell_seconds(const CatalogKeyCodec *codec, int64 seconds,
								   int64 usecs, int nanos);

static inline int64
catalog_floor_divide(int64 dividend, int64 divisor)
{
	return dividend / divisor - (dividend % divisor < 0);
}

#endif /* CATALOG_KEY_DATUM_H */
