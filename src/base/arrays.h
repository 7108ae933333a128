/*
 * arrays.h
 *		SQL arrays to and from C.
 */
#ifndef CATALOG_ARRAYS_H
#define CATALOG_ARRAYS_H

#include "nodes/pg_list.h"
#include "utils/array.h"

extern ArrayType *catalog_make_array(Datum *values, bool *nulls, int count, Oid type);
extern ArrayType *catalog_make_text_array(char *const *strings, int count);
extern int catalog_array_elements(ArrayType *array, Datum **values, bool **nulls);
extern List *catalog_array_strings(ArrayType *array);
extern ArrayType *catalog_strings_array(List *strings);

#endif /* CATALOG_ARRAYS_H */
