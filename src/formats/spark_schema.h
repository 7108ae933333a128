/*
 * spark_schema.h
 *		The JSON in which Spark writes down a schema.
 */
#ifndef CATALOG_SPARK_SCHEMA_H
#define CATALOG_SPARK_SCHEMA_H

#include "nodes/pg_list.h"

extern List *catalog_spark_columns(const char *json);

#endif /* CATALOG_SPARK_SCHEMA_H */
