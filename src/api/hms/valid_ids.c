/*
 * valid_ids.c
 *		Hive's lists of valid transactions and write ids as the model's, and back.
 */
#include "postgres.h"

#include "api/hms/txns.h"
#include "base/limits.h"
#include "base/text.h"

/* "table" is NULL for a list of transactions. */
HiveValidIds
catalog_hms_valid_ids(char *table, CatalogValidIds valid)
{
	int count = list_length(valid.invalid);
	int64 *ids = palloc_array(int64, count);
	uint8 *bits = palloc0(count / BITS_PER_BYTE + 1);
	HiveValidIds result = {
		table, valid.high_water_mark, {ids, count}, .aborted = {bits}};

	for (int i = 0; i < count; i++)
	{
		CatalogInvalidId *invalid = list_nth(valid.invalid, i);

		ids[i] = invalid->id;
		if (invalid->is_aborted)
		{
			bits[i / BITS_PER_BYTE] |= 1 << (i % BITS_PER_BYTE);
			result.aborted.length = i / BITS_PER_BYTE + 1;
		}
		else if (!result.lowest_open.is_set)
			result.lowest_open = THRIFT_SOME(invalid->id);
	}
	return result;
}

/* Cuts the text at the first separator and returns its start; NULL at the end. */
static char *
next_token(char **rest, char separator)
{
	char *token = *rest;

	*rest = token ? strchr(token, separator) : NULL;
	if (*rest != NULL)
		*(*rest)++ = '\0';
	return token;
}

static int64
parse_id(const char *token, const char *list)
{
	int64 id;

	if (token == NULL || !catalog_parse_count(token, &id))
		ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
						errmsg("malformed list of valid transactions \"%s\"",
							   catalog_excerpt(list))));
	return id;
}

/* "<mark>:<lowest open>:<open ids>:<aborted ids>".  Hive 4 shortens runs to "5-9". */
CatalogValidIds
catalog_hms_parse_valid_txns(const char *list)
{
	char *rest = pstrdup(list);
	CatalogValidIds valid = {parse_id(next_token(&rest, ':'), list)};

	(void) parse_id(next_token(&rest, ':'), list);
	for (int part = 0; part < 2; part++)
	{
		char *ids = next_token(&rest, ':');

		while (ids != NULL && *ids != '\0')
		{
			char *run = next_token(&ids, ',');
			int64 first = parse_id(next_token(&run, '-'), list);
			int64 more = (run ? parse_id(run, list) : first) - first;

			if (more < 0)
				(void) parse_id(NULL, list);
			if (more >= CATALOG_MAX_LISTED_TXNS - list_length(valid.invalid))
				ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
								errmsg("a list can name at most %d transactions",
									   CATALOG_MAX_LISTED_TXNS)));
			for (int64 i = 0; i <= more; i++)
				valid.invalid =
					catalog_invalid_ids_add(valid.invalid, first + i, part == 1);
		}
	}
	return valid;
}
