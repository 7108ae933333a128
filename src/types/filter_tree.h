/*
 * filter_tree.h
 *		A filter as it was written: keys are only names, and literals only text.
 *
 * The tree knows no table, so it can be built by any front end and bound to any
 * list of columns.
 */
#ifndef CATALOG_FILTER_TREE_H
#define CATALOG_FILTER_TREE_H

#include "nodes/pg_list.h"

typedef enum CatalogLiteralKind
{
	CATALOG_LITERAL_NULL,
	CATALOG_LITERAL_BOOLEAN, /* "true" or "false" */
	CATALOG_LITERAL_NUMBER,
	CATALOG_LITERAL_STRING, /* a spelling of a value of any type */
	CATALOG_LITERAL_DATE,
	CATALOG_LITERAL_TIMESTAMP
} CatalogLiteralKind;

typedef struct CatalogLiteral
{
	CatalogLiteralKind kind;
	const char *text; /* without quotes, in the server's encoding */
} CatalogLiteral;

/* BETWEEN, <>, NOT IN and the like are written in terms of these. */
typedef enum CatalogPredicateKind
{
	/* Of "args".  TRUE is the AND of nothing, and FALSE the OR. */
	CATALOG_PREDICATE_AND,
	CATALOG_PREDICATE_OR,
	CATALOG_PREDICATE_NOT,

	/* Of nothing: the truth value NULL. */
	CATALOG_PREDICATE_UNKNOWN,

	/* Of "key". */
	CATALOG_PREDICATE_IS_NULL,
	CATALOG_PREDICATE_BOOLEAN_KEY,

	/* Of "key" and "literals", of which only IN may have more than one. */
	CATALOG_PREDICATE_IN,
	CATALOG_PREDICATE_LESS,
	CATALOG_PREDICATE_GREATER,
	CATALOG_PREDICATE_LIKE,
	CATALOG_PREDICATE_ILIKE /* in any ASCII case */
} CatalogPredicateKind;

typedef struct CatalogPredicate
{
	CatalogPredicateKind kind;
	int literal_count;
	CatalogLiteral *literals;
	const char *key;
	List *args;
} CatalogPredicate;

extern CatalogPredicate *catalog_predicate_of_args(CatalogPredicateKind kind,
												   List *args);
extern CatalogPredicate *catalog_predicate_of_key(CatalogPredicateKind kind,
												  const char *key,
												  const CatalogLiteral *literal);
extern CatalogPredicate *catalog_predicate_not(CatalogPredicate *arg);

/* Parses SQL's dialect.  A blank filter is an error. */
extern CatalogPredicate *catalog_filter_parse(const char *source);

/* Parses Hive's.  Its patterns and literals stay as written; see filter_hive.c. */
extern CatalogPredicate *catalog_filter_parse_hive(const char *source);
extern void catalog_translate_hive_pattern(CatalogPredicate *like);

#endif /* CATALOG_FILTER_TREE_H */
