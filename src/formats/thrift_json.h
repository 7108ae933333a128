/*
 * thrift_json.h
 *		Thrift's JSON protocol, in which Hive's event messages hold objects.
 */
#ifndef CATALOG_THRIFT_JSON_H
#define CATALOG_THRIFT_JSON_H

#include "formats/thrift_binary.h"

extern char *catalog_thrift_to_json(Bytes encoded);

#endif /* CATALOG_THRIFT_JSON_H */
