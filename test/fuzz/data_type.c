/*
 * data_type.c
 *		Fuzzes data types and lists of columns.  An input is tried as each.
 *
 * Words: src/types/data_type*.c src/types/collation_name.c src/types/ddl_scanner.c
 */
#include "postgres.h"

#include "parser/parse_type.h"

#include "api/ddl/statements.h"
#include "lib/backend.h"
#include "types/data_type.h"

static void
require_same_type(const CatalogType *a, const CatalogType *b)
{
	FUZZ_REQUIRE(a->kind == b->kind && a->precision == b->precision &&
				 a->scale == b->scale && a->length == b->length &&
				 a->first_unit == b->first_unit && a->last_unit == b->last_unit);
	fuzz_require_same(a->collation, b->collation);
	fuzz_require_same(a->crs, b->crs);
	fuzz_require_same(a->algorithm, b->algorithm);

	FUZZ_REQUIRE(list_length(a->fields) == list_length(b->fields));
	for (int i = 0; i < list_length(a->fields); i++)
	{
		const CatalogTypeField *x = list_nth(a->fields, i);
		const CatalogTypeField *y = list_nth(b->fields, i);

		fuzz_require_same(x->name, y->name);
		require_same_type(x->type, y->type);
	}
}

/* What is printed parses to the same type, and the server knows its counterpart. */
static void
check_type(const char *input)
{
	CatalogType *type = catalog_type_try_parse(input);
	CatalogType *again;
	Oid postgres_type;
	int32 typmod;

	fuzz_allow(type == NULL ? "22P02 54000" : "");
	again = catalog_type_parse(input);
	FUZZ_REQUIRE(type != NULL);
	require_same_type(type, again);

	again = catalog_type_parse(catalog_type_to_string(type));
	require_same_type(type, again);
	FUZZ_REQUIRE(catalog_type_can_widen(type, again));
	parseTypeString(catalog_type_to_postgres(type), &postgres_type, &typmod, false);

	fuzz_allow("0A000");
	(void) catalog_type_to_iceberg(type);
}

static void
check_columns(const char *input)
{
	List *columns;
	List *again;

	fuzz_allow("22P02 42601 42701 54000");
	columns = catalog_parse_columns(input);
	fuzz_allow("");

	again = catalog_parse_columns(catalog_ddl_print_columns(columns));
	FUZZ_REQUIRE(list_length(columns) == list_length(again));
	for (int i = 0; i < list_length(columns); i++)
	{
		const CatalogColumn *a = list_nth(columns, i);
		const CatalogColumn *b = list_nth(again, i);

		fuzz_require_same(a->name, b->name);
		fuzz_require_same(a->type, b->type);
		fuzz_require_same(a->comment, b->comment);
		FUZZ_REQUIRE(a->nullable == b->nullable);
	}
}

const FuzzCheck fuzz_checks[] = {check_type, check_columns, NULL};
const char *const fuzz_setup = NULL;
