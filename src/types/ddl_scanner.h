/*
 * ddl_scanner.h
 *		A cursor over text in Spark's SQL dialect.
 */
#ifndef CATALOG_DDL_SCANNER_H
#define CATALOG_DDL_SCANNER_H

typedef struct CatalogScanner
{
	const char *source; /* error positions count from here */
	const char *next;	/* the next token; never white space or a comment */

	/* The first failure, if "problem" is set. */
	const char *problem; /* a sentence without its full stop */
	const char *problem_at;
	bool past_limit; /* the text is too much, rather than malformed */
} CatalogScanner;

/* What may follow the type of a column or of a struct's field. */
typedef struct CatalogFieldOptions
{
	bool not_null;
	const char *comment; /* where its literal starts in the source, or NULL */
} CatalogFieldOptions;

extern void catalog_scanner_init(CatalogScanner *scanner, const char *source,
								 int offset);
extern void catalog_scanner_advance(CatalogScanner *scanner, int length);
extern bool catalog_scanner_fail(CatalogScanner *scanner, const char *at,
								 const char *problem);
extern bool catalog_scanner_expected(CatalogScanner *scanner, const char *what);
extern int catalog_scanner_errdetail(const CatalogScanner *scanner);

/* These consume the next token if it is the one asked for. */
extern bool catalog_scan_symbol(CatalogScanner *scanner, char symbol);
extern bool catalog_scan_keyword(CatalogScanner *scanner, const char *keyword);

/* These also record a failure if it is not. */
extern bool catalog_require_symbol(CatalogScanner *scanner, char symbol);
extern bool catalog_require_keyword(CatalogScanner *scanner, const char *keyword);
extern bool catalog_require_integer(CatalogScanner *scanner, const char *what, int max,
									int *value);
extern bool catalog_require_string(CatalogScanner *scanner);
extern char *catalog_require_identifier(CatalogScanner *scanner, const char *what);

extern bool catalog_scan_field_options(CatalogScanner *scanner,
									   CatalogFieldOptions *options);
extern char *catalog_scanner_string_value(CatalogScanner *scanner, const char *literal);

/* Can this byte be part of a keyword or an unquoted identifier? */
static inline bool
catalog_is_word_byte(char c)
{
	return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') ||
		   c == '_' || IS_HIGHBIT_SET(c);
}

#endif /* CATALOG_DDL_SCANNER_H */
