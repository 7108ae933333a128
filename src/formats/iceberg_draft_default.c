/*
 * iceberg_draft_default.c
 *		Checking the default values in the schemas that clients send.
 *
 * Readers parse every default of every schema when they load a table, and strictly.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datetime.h"

#include "base/text.h"
#include "formats/iceberg_draft_parts.h"

#define DIGITS "0123456789"
#define HEX_DIGITS DIGITS "abcdefABCDEF"

/* Steps past text of this form, in which 9 is any digit, and f any in hexadecimal. */
static bool
take(const char **next, const char *form)
{
	const char *text = *next;

	for (; *form != '\0'; form++, text++)
	{
		if (*text == '\0' || (*form == '9'	 ? strchr(DIGITS, *text) == NULL
							  : *form == 'f' ? strchr(HEX_DIGITS, *text) == NULL
											 : *form != *text))
			return false;
	}
	*next = text;
	return true;
}

static int
number_at(const char *digits)
{
	return (int) strtol(digits, NULL, 10);
}

static bool
take_date(const char **next)
{
	const char *date = *next;
	int month;
	int day;

	if (!take(next, "9999-99-99"))
		return false;
	month = number_at(date + 5);
	day = number_at(date + 8);
	return month >= 1 && month <= MONTHS_PER_YEAR && day >= 1 &&
		   day <= day_tab[isleap(number_at(date))][month - 1];
}

static bool
take_time(const char **next)
{
	const char *time = *next;
	size_t fraction;

	if (!take(next, "99:99") || number_at(time) >= HOURS_PER_DAY ||
		number_at(time + 3) >= MINS_PER_HOUR)
		return false;
	if (!take(next, ":99"))
		return true;
	fraction = take(next, ".9") ? strspn(*next, DIGITS) : 0;
	*next += fraction;
	return fraction < 9 && number_at(time + 6) < SECS_PER_MINUTE;
}

/* Its scale must be the type's.  Java writes a small one with an exponent. */
static bool
take_decimal(const char **next, int scale)
{
	size_t whole;
	size_t fraction;
	long exponent = 0;
	char *end;

	(void) take(next, "-");
	*next += whole = strspn(*next, DIGITS);
	*next += fraction = take(next, ".") ? strspn(*next, DIGITS) : 0;
	if (take(next, "E-9") || take(next, "E+9"))
	{
		exponent = strtol(*next - 2, &end, 10);
		*next = end;
	}
	return whole > 0 && exponent == (long) fraction - scale;
}

static bool
has_prefix(const char *text, const char *prefix)
{
	return take(&text, prefix);
}

/* For the types whose values are strings in JSON. */
static bool
is_spelling(const char *type, const char *text)
{
	size_t length = strlen(text);
	bool is_hex = length % 2 == 0 && strspn(text, HEX_DIGITS) == length;
	bool fits = false;

	if (strcmp(type, "string") == 0)
		return true;
	if (strcmp(type, "binary") == 0)
		return is_hex;
	if (strncmp(type, "fixed[", 6) == 0)
		return is_hex && length / 2 == (size_t) number_at(type + 6);

	if (strcmp(type, "uuid") == 0)
		fits = take(&text, "ffffffff-ffff-ffff-ffff-ffffffffffff");
	else if (strcmp(type, "date") == 0)
		fits = take_date(&text);
	else if (strcmp(type, "time") == 0)
		fits = take_time(&text);
	else if (has_prefix(type, "timestamp"))
		fits = take_date(&text) && take(&text, "T") && take_time(&text) &&
			   (!has_prefix(type, "timestamptz") || take(&text, "+00:00") ||
				take(&text, "Z"));
	else if (has_prefix(type, "decimal"))
		fits = take_decimal(&text, number_at(strchr(type, ',') + 1));
	return fits && *text == '\0';
}

/* Some clients' JSON cannot tell 1.0 from 1, which Java refuses: add the point. */
static bool
is_primitive_value(const char *type, CatalogDoc *value)
{
	int64 number;

	if (value->kind == CATALOG_DOC_STRING)
		return is_spelling(type, catalog_doc_string(value));
	if (strcmp(type, "boolean") == 0)
		return value->kind == CATALOG_DOC_BOOL;
	if (strcmp(type, "int") == 0 || strcmp(type, "long") == 0)
		return catalog_doc_integer(value, &number) &&
			   (*type == 'l' || number == (int32) number);
	if (value->kind != CATALOG_DOC_NUMBER ||
		(strcmp(type, "float") != 0 && strcmp(type, "double") != 0))
		return false;
	if (strpbrk(catalog_doc_to_string(value), ".eE") == NULL)
		*value = *catalog_doc_member(
			value->key,
			catalog_doc_trusted(psprintf("%s.0", catalog_doc_to_string(value))));
	return true;
}

static bool is_value(CatalogDoc *type, CatalogDoc *value);

static bool
are_values(CatalogDoc *type, CatalogDoc *array)
{
	ListCell *cell;

	if (array == NULL || array->kind != CATALOG_DOC_ARRAY)
		return false;
	foreach(cell, catalog_doc_parts(array))
	{
		if (!is_value(type, lfirst(cell)))
			return false;
	}
	return true;
}

static bool
is_value(CatalogDoc *type, CatalogDoc *value)
{
	ListCell *cell;

	check_stack_depth();
	if (value == NULL || value->kind == CATALOG_DOC_NULL)
		return true;
	if (type->kind == CATALOG_DOC_STRING)
		return is_primitive_value(catalog_doc_string(type), value);
	if (strcmp(catalog_doc_text(type, "type", true), "list") == 0)
		return are_values(catalog_doc_get(type, "element"), value);
	if (value->kind != CATALOG_DOC_OBJECT)
		return false;
	if (strcmp(catalog_doc_text(type, "type", true), "map") == 0)
	{
		CatalogDoc *keys = catalog_doc_get(value, "keys");
		CatalogDoc *values = catalog_doc_get(value, "values");

		return are_values(catalog_doc_get(type, "key"), keys) &&
			   are_values(catalog_doc_get(type, "value"), values) &&
			   list_length(catalog_doc_parts(keys)) ==
				   list_length(catalog_doc_parts(values));
	}
	foreach(cell, catalog_doc_objects(type, "fields"))
	{
		char *id = psprintf("%d", (int) catalog_doc_long(lfirst(cell), "id"));

		if (!is_value(catalog_doc_get(lfirst(cell), "type"),
					  catalog_doc_get(value, id)))
			return false;
	}
	return true;
}

/* For a field of a struct, whose type has been checked. */
void
catalog_draft_check_defaults(const CatalogDraftField *field, int format_version)
{
	CatalogDoc *values[] = {catalog_doc_get(field->holder, "initial-default"),
							catalog_doc_get(field->holder, "write-default")};

	if (format_version < 3 && values[0] != NULL)
		catalog_draft_refuse(
			"Invalid schema for v%d:\n- Invalid initial default for %s: "
			"non-null default (%s) is not supported until v3",
			format_version, field->name,
			catalog_excerpt(catalog_doc_to_string(values[0])));
	for (size_t i = 0; i < lengthof(values); i++)
	{
		if (!is_value(catalog_doc_get(field->holder, "type"), values[i]))
			catalog_draft_refuse("Cannot parse default as a %s value: %s", field->type,
								 catalog_excerpt(catalog_doc_to_string(values[i])));
	}
}
