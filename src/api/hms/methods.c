/*
 * methods.c
 *		Finding a method by its name.
 */
#include "postgres.h"

#include "utils/hsearch.h"

#include "api/hms/hms.h"

/* The longest name in the protocol has 49 bytes. */
#define NAME_SIZE 64

#define HMS_FAMILY(name) extern const HmsFamily name;
#include "api/hms/families.h"
#undef HMS_FAMILY

static const HmsFamily *const families[] = {
#define HMS_FAMILY(name) &(name),
#include "api/hms/families.h"
#undef HMS_FAMILY
};

typedef struct MethodEntry
{
	char name[NAME_SIZE];
	const HmsMethod *method;
	size_t arguments_size;
} MethodEntry;

static HTAB *
index_methods(void)
{
	HASHCTL control = {.keysize = NAME_SIZE, .entrysize = sizeof(MethodEntry)};
	HTAB *index =
		hash_create("catalog methods", 256, &control, HASH_ELEM | HASH_STRINGS);

	for (size_t i = 0; i < lengthof(families); i++)
	{
		for (const HmsMethod *method = families[i]->methods; method->name; method++)
		{
			bool found;
			MethodEntry *entry = hash_search(index, method->name, HASH_ENTER, &found);

			if (found)
				elog(ERROR, "method \"%s\" is defined twice", method->name);
			entry->method = method;
			entry->arguments_size = families[i]->arguments_size;
		}
	}
	return index;
}

/* NULL if there is none. */
const HmsMethod *
catalog_hms_find_method(Bytes name, size_t *arguments_size)
{
	static HTAB *index;
	char key[NAME_SIZE] = {0};
	MethodEntry *entry;

	if (name.length >= NAME_SIZE || memchr(name.data, '\0', name.length) != NULL)
		return NULL;
	if (index == NULL)
		index = index_methods();

	memcpy(key, name.data, name.length);
	entry = hash_search(index, key, HASH_FIND, NULL);
	if (entry == NULL)
		return NULL;
	*arguments_size = entry->arguments_size;
	return entry->method;
}
