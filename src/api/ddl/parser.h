/*
 * parser.h
 *		Reading the words, names and literals of a DDL script.
 */
#ifndef CATALOG_DDL_PARSER_H
#define CATALOG_DDL_PARSER_H

#include "nodes/execnodes.h"

#include "base/compat.h"
#include "base/json.h"
#include "types/ddl_scanner.h"
#include "types/name.h"

#define CATALOG_BYTE_ORDER_MARK "\xEF\xBB\xBF"

/* A place in the script, as an editor counts. */
typedef struct CatalogDdlPosition
{
	const char *at;
	int line;
	int column;
} CatalogDdlPosition;

/* A script that is being run. */
typedef struct CatalogDdl
{
	CatalogScanner scanner;
	CatalogDdlPosition statement; /* where the current one starts */
	ReturnSetInfo *result;
} CatalogDdl;

/* parser.c */
extern char *catalog_ddl_plain_spaces(char *script);
extern CatalogDdl catalog_ddl_open(const char *source);
extern void catalog_ddl_seek(CatalogDdlPosition *position, const char *to);

pg_noreturn extern void catalog_ddl_report(const CatalogDdl *ddl);
pg_noreturn extern void catalog_ddl_fail(CatalogDdl *ddl, const char *at,
										 const char *problem);
pg_noreturn extern void catalog_ddl_expected(CatalogDdl *ddl, const char *what);
pg_noreturn extern void catalog_ddl_refuse(const char *what, const char *reason);

/*
 * A phrase is lower-case words and symbols with spaces between them.  Each may
 * have alternatives, as in "drop database|schema".  It matches whole or not at all.
 */
extern bool catalog_ddl_accept(CatalogDdl *ddl, const char *phrase);
extern bool catalog_ddl_accept_before_name(CatalogDdl *ddl, const char *phrase);
extern bool catalog_ddl_peek(const CatalogDdl *ddl, const char *phrase);
extern void catalog_ddl_expect(CatalogDdl *ddl, const char *phrase);
extern char *catalog_ddl_phrase_name(const char *phrase);

/* Consumes the first phrase that matches in an array of structs that start with one. */
#define CATALOG_DDL_MATCH(ddl, table)                                                  \
	catalog_ddl_match(ddl, table, lengthof(table), sizeof((table)[0]))
extern const void *catalog_ddl_match(CatalogDdl *ddl, const void *table, size_t count,
									 size_t size);

extern bool catalog_ddl_at_end(const CatalogDdl *ddl);
extern bool catalog_ddl_at_string(const CatalogDdl *ddl);
extern void catalog_ddl_end(CatalogDdl *ddl);

/* terms.c */
extern char *catalog_ddl_identifier(CatalogDdl *ddl, const char *what);
extern List *catalog_ddl_identifiers(CatalogDdl *ddl);
extern CatalogName catalog_ddl_name(CatalogDdl *ddl, CatalogDepth depth);
extern char *catalog_ddl_string(CatalogDdl *ddl);
extern char *catalog_ddl_location(CatalogDdl *ddl);
extern char *catalog_ddl_constant(CatalogDdl *ddl);
extern char *catalog_ddl_type(CatalogDdl *ddl);
extern char *catalog_ddl_property_key(CatalogDdl *ddl);
extern Jsonb *catalog_ddl_properties(CatalogDdl *ddl);
extern Jsonb *catalog_ddl_unset_properties(CatalogDdl *ddl);

/* verbatim.c */
extern const char *catalog_ddl_skip(CatalogDdl *ddl);
extern char *catalog_ddl_text_until(CatalogDdl *ddl, const char *phrase,
									const char *what);
extern char *catalog_ddl_lone_query(const char *text);
extern char *catalog_ddl_parenthesized(CatalogDdl *ddl);

#endif /* CATALOG_DDL_PARSER_H */
