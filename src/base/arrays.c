/*
 * arrays.c
 *		SQL arrays to and from C.
 */
#include "postgres.h"

#include "catalog/pg_type_d.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"

#include "base/arrays.h"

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

/* A null pointer among the strings becomes NULL. */
ArrayType *
catalog_make_text_array(char *const *strings, int count)
{
	Datum *values = palloc(count * sizeof(Datum));
	bool *nulls = palloc(count * sizeof(bool));
	int lower_bound = 1;

	for (int i = 0; i < count; i++)
	{
		nulls[i] = strings[i] == NULL;
		values[i] = nulls[i] ? (Datum) 0 : CStringGetTextDatum(strings[i]);
	}
	return construct_md_array(values, nulls, 1, &count, &lower_bound, TEXTOID, -1,
							  false, TYPALIGN_INT);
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
