/*
 * filter_scan.h
 *		The tokens of a filter.
 */
#ifndef CATALOG_FILTER_SCAN_H
#define CATALOG_FILTER_SCAN_H

typedef enum CatalogFilterToken
{
	CATALOG_TOKEN_END,

	/* These have a text. */
	CATALOG_TOKEN_WORD,
	CATALOG_TOKEN_BACKTICKED,
	CATALOG_TOKEN_STRING,
	CATALOG_TOKEN_NUMBER,

	CATALOG_TOKEN_OPEN,
	CATALOG_TOKEN_CLOSE,
	CATALOG_TOKEN_COMMA,
	CATALOG_TOKEN_EQUAL,
	CATALOG_TOKEN_NOT_EQUAL,
	CATALOG_TOKEN_LESS,
	CATALOG_TOKEN_LESS_EQUAL,
	CATALOG_TOKEN_GREATER,
	CATALOG_TOKEN_GREATER_EQUAL,

	/* Reserved words. */
	CATALOG_TOKEN_AND,
	CATALOG_TOKEN_BETWEEN,
	CATALOG_TOKEN_FALSE,
	CATALOG_TOKEN_IN,
	CATALOG_TOKEN_IS,
	CATALOG_TOKEN_LIKE,
	CATALOG_TOKEN_NOT,
	CATALOG_TOKEN_NULL,
	CATALOG_TOKEN_OR,
	CATALOG_TOKEN_TRUE
} CatalogFilterToken;

typedef struct CatalogFilterScanner
{
	const char *source;
	bool hive;	 /* read Hive's dialect; for the caller to set */
	char *spare; /* where the next text goes */

	/* The current token. */
	CatalogFilterToken token;
	const char *start;
	const char *end;
	const char *text; /* unquoted; outlives the scanner */
} CatalogFilterScanner;

extern void catalog_filter_scan_begin(CatalogFilterScanner *scanner,
									  const char *source);
extern void catalog_filter_scan_next(CatalogFilterScanner *scanner);
extern void catalog_filter_syntax_error(const CatalogFilterScanner *scanner,
										const char *problem);
extern int catalog_filter_position(const CatalogFilterScanner *scanner);

#endif /* CATALOG_FILTER_SCAN_H */
