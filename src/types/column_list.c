/*
 * column_list.c
 *		Spark's DDL column lists: id bigint NOT NULL COMMENT 'x', tags array<string>.
 */
#include "postgres.h"

#include "base/limits.h"
#include "base/text.h"
#include "types/data_type.h"

/* Raises the scanner's failure.  "column" is the one last named, if any. */
static void
report_syntax_error(const CatalogScanner *scanner, const char *column)
{
	ereport(ERROR, errcode(ERRCODE_SYNTAX_ERROR),
			column ? errmsg("syntax error in column list near column \"%s\"",
							catalog_excerpt(column))
				   : errmsg("syntax error in column list"),
			catalog_scanner_errdetail(scanner));
}

static char *
last_column_name(const List *columns)
{
	return columns == NIL ? NULL : ((CatalogColumn *) llast(columns))->name;
}

static char *
scan_column_name(CatalogScanner *scanner, const char *previous)
{
	const char *start = scanner->next;
	char *name = catalog_require_identifier(scanner, "a column name");

	if (name == NULL || *name == '\0')
	{
		catalog_scanner_fail(scanner, start, "A column name is empty");
		report_syntax_error(scanner, previous);
	}
	else if (strlen(name) > CATALOG_MAX_NAME_BYTES)
		ereport(ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("column name \"%s\" is too long", catalog_excerpt(name)),
				errdetail("A name can have at most %d bytes.", CATALOG_MAX_NAME_BYTES));
	return name;
}

/* The column's type, in canonical form. */
static char *
scan_column_type(CatalogScanner *scanner, const char *column)
{
	CatalogType *type;
	char *buffer;
	char *result;

	if (!catalog_is_word_byte(*scanner->next))
	{
		catalog_scanner_expected(scanner, "a type");
		report_syntax_error(scanner, column);
	}

	type = catalog_scan_type(scanner);
	if (type == NULL)
		ereport(ERROR,
				errcode(scanner->past_limit ? ERRCODE_PROGRAM_LIMIT_EXCEEDED
											: ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid data type for column \"%s\"", catalog_excerpt(column)),
				catalog_scanner_errdetail(scanner));

	/* A StringInfo's kilobyte for each "int" would add up in a wide table. */
	buffer = catalog_type_to_string(type);
	result = pstrdup(buffer);
	pfree(buffer);
	return result;
}

/* name [:] type [NOT NULL] [COMMENT '...'] */
static CatalogColumn *
scan_column(CatalogScanner *scanner, const char *previous)
{
	CatalogColumn *column = palloc0(sizeof(CatalogColumn));
	CatalogFieldOptions options;

	column->name = scan_column_name(scanner, previous);
	(void) catalog_scan_symbol(scanner, ':');
	column->type = scan_column_type(scanner, column->name);

	if (catalog_scan_field_options(scanner, &options) && options.comment)
		column->comment = catalog_scanner_string_value(scanner, options.comment);
	if (scanner->problem)
		report_syntax_error(scanner, column->name);
	column->nullable = !options.not_null;
	return column;
}

static int
compare_strings(const ListCell *a, const ListCell *b)
{
	return strcmp(lfirst(a), lfirst(b));
}

/* Sorts the names, since there can be too many to compare in pairs. */
static void
check_names_are_distinct(const List *columns)
{
	List *names = NIL;
	ListCell *cell;

	foreach(cell, columns)
		names = lappend(names, catalog_fold(((CatalogColumn *) lfirst(cell))->name));
	list_sort(names, compare_strings);

	for (int i = 1; i < list_length(names); i++)
	{
		const char *name = list_nth(names, i);

		if (strcmp(name, list_nth(names, i - 1)) == 0)
			ereport(ERROR, errcode(ERRCODE_DUPLICATE_COLUMN),
					errmsg("column \"%s\" specified more than once",
						   catalog_excerpt(name)));
	}
	list_free_deep(names);
}

/*
 * Reads one or more columns wherever the scanner stands, and leaves it at what
 * follows.  Returns a list of CatalogColumns, or raises an error.
 */
static List *
scan_columns(CatalogScanner *scanner)
{
	List *columns = NIL;

	do
	{
		CatalogColumn *column = scan_column(scanner, last_column_name(columns));

		if (list_length(columns) == CATALOG_MAX_COLUMNS)
			ereport(
				ERROR, errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
				errmsg("too many columns at column \"%s\"",
					   catalog_excerpt(column->name)),
				errdetail("A table can have at most %d columns.", CATALOG_MAX_COLUMNS));
		columns = lappend(columns, column);
	} while (catalog_scan_symbol(scanner, ','));

	check_names_are_distinct(columns);
	return columns;
}

/* The same for a string that holds nothing else.  A blank one gives NIL. */
List *
catalog_parse_columns(const char *ddl)
{
	CatalogScanner scanner;
	List *columns;

	catalog_scanner_init(&scanner, ddl, 0);
	if (*scanner.next == '\0')
		return NIL;

	columns = scan_columns(&scanner);
	if (*scanner.next != '\0')
	{
		catalog_scanner_expected(&scanner, "\",\" or the end of the list");
		report_syntax_error(&scanner, last_column_name(columns));
	}
	return columns;
}
