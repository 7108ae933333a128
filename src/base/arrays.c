/*
 * arrays.c
 *		SQL arrays to and from C.
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "base/arrays.h"
#include "base/compat.h"

/* "nulls" may be a null pointer. */
ArrayType *
catalog_make_array(Datum *values, bool *nulls, int count, Oid type)
{
	int lower_bound = 1;
	int16 length;
	bool by_value;
	char alignment;

	get_typlenbyvalalign(type, &length, &by_value, &alignment);
	return construct_md_array(values, nulls, 1, &count, &lower_bound, type, length,
							  by_value, alignment);
}

/*
 * A null pointer among the strings becomes NULL.  Listings call this for every
 * row, so it lays the array out itself rather than copy each element twice.
 */
ArrayType *
catalog_make_text_array(char *const *strings, int count)
{
	bool any_null = false;
	size_t data_bytes = 0;
	size_t header_bytes;
	ArrayType *array;
	char *next;

	if (count == 0)
		return construct_empty_array(TEXTOID);
	for (int i = 0; i < count; i++)
	{
		any_null |= strings[i] == NULL;
		data_bytes += strings[i] ? INTALIGN(VARHDRSZ + strlen(strings[i])) : 0;
	}
	header_bytes =
		any_null ? ARR_OVERHEAD_WITHNULLS(1, count) : ARR_OVERHEAD_NONULLS(1);

	array = palloc0(header_bytes + data_bytes);
	SET_VARSIZE(array, header_bytes + data_bytes);
	array->ndim = 1;
	array->dataoffset = any_null ? (int32) header_bytes : 0;
	array->elemtype = TEXTOID;
	ARR_DIMS(array)[0] = count;
	ARR_LBOUND(array)[0] = 1;

	next = ARR_DATA_PTR(array);
	for (int i = 0; i < count; i++)
	{
		size_t length;

		if (strings[i] == NULL)
			continue;
		if (any_null)
			ARR_NULLBITMAP(array)[i / BITS_PER_BYTE] |= 1 << (i % BITS_PER_BYTE);
		length = strlen(strings[i]);
		SET_VARSIZE(next, VARHDRSZ + length);
		memcpy(next + VARHDRSZ, strings[i], length);
		next += INTALIGN(VARHDRSZ + length);
	}
	return array;
}

/* Returns the number of elements. */
int
catalog_array_elements(ArrayType *array, Datum **values, bool **nulls)
{
	int16 length;
	bool by_value;
	char alignment;
	int count;

	get_typlenbyvalalign(ARR_ELEMTYPE(array), &length, &by_value, &alignment);
	deconstruct_array(array, ARR_ELEMTYPE(array), length, by_value, alignment, values,
					  nulls, &count);
	return count;
}

/* A text array, if there is one, as a List of C strings and null pointers. */
List *
catalog_array_strings(ArrayType *array)
{
	Datum *values = NULL;
	bool *nulls = NULL;
	int count = array ? catalog_array_elements(array, &values, &nulls) : 0;
	List *strings = NIL;

	for (int i = 0; i < count; i++)
		strings = lappend(strings, nulls[i] ? NULL : TextDatumGetCString(values[i]));
	return strings;
}

/* The reverse. */
ArrayType *
catalog_strings_array(List *strings)
{
	char **elements = palloc(list_length(strings) * sizeof(char *));
	ListCell *cell;

	foreach(cell, strings)
		elements[foreach_current_index(cell)] = lfirst(cell);
	return catalog_make_text_array(elements, list_length(strings));
}
