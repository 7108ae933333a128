/*
 * iceberg_value.h
 *		Single values of Iceberg's primitive types: bounds and partition values.
 */
#ifndef CATALOG_ICEBERG_VALUE_H
#define CATALOG_ICEBERG_VALUE_H

#include "base/json.h"
#include "formats/avro.h"
#include "types/data_type.h"

#define CATALOG_NANOS_PER_SECOND INT64CONST(1000000000)

/* Above the ordinal of infinity. */
#define CATALOG_ICEBERG_NAN INT64CONST(0x7FF8000000000000)

/*
 * A string, binary, fixed or uuid is bytes.  Any other value is an ordinal, which
 * orders as the values do: an integer, a count of days or of ticks, an unscaled
 * decimal, or the bits of a double's magnitude with its sign.
 */
typedef struct CatalogIcebergValue
{
	int128 ordinal;
	Bytes bytes; /* data is NULL for an ordinal */
} CatalogIcebergValue;

/* These two return false for what is not a value of the type. */
extern bool catalog_iceberg_decode_bound(const CatalogType *type, Bytes bound,
										 CatalogIcebergValue *value);
extern bool catalog_iceberg_decode_avro(const CatalogType *type,
										const CatalogAvroValue *avro,
										CatalogIcebergValue *value);

extern int64 catalog_iceberg_real_ordinal(double real);
extern int64 catalog_iceberg_ticks_per_second(const CatalogType *type);
extern bool catalog_iceberg_hash(const CatalogType *type, CatalogIcebergValue value,
								 uint32 *hash);
extern void catalog_iceberg_put_value(CatalogJson *json, const char *key,
									  const CatalogType *type,
									  CatalogIcebergValue value);

static inline bool
catalog_iceberg_is_real(const CatalogType *type)
{
	return type->kind == CATALOG_TYPE_FLOAT || type->kind == CATALOG_TYPE_DOUBLE;
}

static inline bool
catalog_iceberg_is_nan(const CatalogType *type, CatalogIcebergValue value)
{
	return catalog_iceberg_is_real(type) && value.ordinal == CATALOG_ICEBERG_NAN;
}

/* Both must be of one type. */
static inline int
catalog_iceberg_compare(CatalogIcebergValue a, CatalogIcebergValue b)
{
	int order;

	if (a.bytes.data == NULL || b.bytes.data == NULL)
		return (a.ordinal > b.ordinal) - (a.ordinal < b.ordinal);
	order = memcmp(a.bytes.data, b.bytes.data, Min(a.bytes.length, b.bytes.length));
	if (order != 0)
		return order;
	return (a.bytes.length > b.bytes.length) - (a.bytes.length < b.bytes.length);
}

#endif /* CATALOG_ICEBERG_VALUE_H */
