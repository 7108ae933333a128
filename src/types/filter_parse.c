/*
 * filter_parse.c
 *		Parses a filter into a tree of predicates.
 *
 *	filter		conjunction {OR conjunction}
 *	conjunction	negation {AND negation}
 *	negation	{NOT} condition
 *	condition	term [comparator term
 *					  | IS [NOT] NULL
 *					  | [NOT] IN ( term {, term} )
 *					  | [NOT] BETWEEN term AND term
 *					  | [NOT] LIKE term]
 *	term		key | literal | ( filter )
 *
 * Hive's dialect has one more condition:
 *
 *	STRUCT ( key {, key} ) [NOT] IN ( row {, row} )
 *	row			CONST STRUCT ( literal {, literal} )
 *
 * Engines write "((dt) in (...) or ...)", so what a parenthesis opens is not
 * known until it closes.  Every rule therefore yields a Term, and whoever uses
 * one checks that it is of the right sort.
 *
 * Chains of AND and OR are read in loops and stay flat.  Only parentheses
 * recurse, and their depth is limited.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/limits.h"
#include "base/text.h"
#include "types/filter_scan.h"
#include "types/filter_tree.h"

typedef struct Parser
{
	CatalogFilterScanner scanner;
	int depth;
} Parser;

/* A predicate, or else a key, or else several, or else a literal. */
typedef struct Term
{
	CatalogPredicate *predicate;
	const char *key;
	List *keys;
	CatalogLiteral literal;
	const char *start; /* its first token, for error messages */
	const char *end;
} Term;

typedef struct Comparator
{
	CatalogFilterToken token;
	CatalogPredicateKind key_first;
	CatalogPredicateKind literal_first;
	bool negated;
} Comparator;

static const Comparator comparators[] = {
	{CATALOG_TOKEN_EQUAL, CATALOG_PREDICATE_IN, CATALOG_PREDICATE_IN, false},
	{CATALOG_TOKEN_NOT_EQUAL, CATALOG_PREDICATE_IN, CATALOG_PREDICATE_IN, true},
	{CATALOG_TOKEN_LESS, CATALOG_PREDICATE_LESS, CATALOG_PREDICATE_GREATER, false},
	{CATALOG_TOKEN_GREATER, CATALOG_PREDICATE_GREATER, CATALOG_PREDICATE_LESS, false},
	{CATALOG_TOKEN_LESS_EQUAL, CATALOG_PREDICATE_GREATER, CATALOG_PREDICATE_LESS, true},
	{CATALOG_TOKEN_GREATER_EQUAL, CATALOG_PREDICATE_LESS, CATALOG_PREDICATE_GREATER,
	 true},
};

static void parse_chain(Parser *parser, CatalogPredicateKind kind, Term *term);
static void parse_term(Parser *parser, Term *term);

CatalogPredicate *
catalog_predicate_of_args(CatalogPredicateKind kind, List *args)
{
	CatalogPredicate *predicate = palloc(sizeof(CatalogPredicate));

	*predicate = (CatalogPredicate){.kind = kind, .args = args};
	return predicate;
}

/* "literal" is copied, and is NULL for the kinds that take none. */
CatalogPredicate *
catalog_predicate_of_key(CatalogPredicateKind kind, const char *key,
						 const CatalogLiteral *literal)
{
	CatalogPredicate *predicate = catalog_predicate_of_args(kind, NIL);

	predicate->key = key;
	if (literal)
	{
		predicate->literals = palloc(sizeof(CatalogLiteral));
		predicate->literals[predicate->literal_count++] = *literal;
	}
	return predicate;
}

CatalogPredicate *
catalog_predicate_not(CatalogPredicate *arg)
{
	if (arg->kind == CATALOG_PREDICATE_NOT)
		return linitial(arg->args);
	return catalog_predicate_of_args(CATALOG_PREDICATE_NOT, list_make1(arg));
}

static bool
accept_token(Parser *parser, CatalogFilterToken token)
{
	if (parser->scanner.token != token)
		return false;
	catalog_filter_scan_next(&parser->scanner);
	return true;
}

static void
require_token(Parser *parser, CatalogFilterToken token, const char *problem)
{
	if (!accept_token(parser, token))
		catalog_filter_syntax_error(&parser->scanner, problem);
}

static void
report_bad_term(Parser *parser, const Term *term, const char *problem)
{
	parser->scanner.start = term->start;
	parser->scanner.end = term->end;
	catalog_filter_syntax_error(&parser->scanner, problem);
}

static void
check_nesting(Parser *parser, int depth)
{
	if (depth > CATALOG_MAX_FILTER_DEPTH)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("filter is nested too deeply"),
						errdetail("The limit of %d levels is passed at position %d.",
								  CATALOG_MAX_FILTER_DEPTH,
								  catalog_filter_position(&parser->scanner))));
	check_stack_depth();
}

static const char *
as_key(Parser *parser, const Term *term)
{
	if (term->predicate || !term->key)
		report_bad_term(parser, term,
						"Expected a partition key, bare or in backticks,");
	return term->key;
}

static const CatalogLiteral *
as_literal(Parser *parser, const Term *term)
{
	if (term->predicate || term->key || term->keys)
		report_bad_term(parser, term, "Expected a literal");
	return &term->literal;
}

static CatalogPredicate *
as_predicate(Parser *parser, const Term *term)
{
	if (term->predicate)
		return term->predicate;
	if (term->key)
		return catalog_predicate_of_key(CATALOG_PREDICATE_BOOLEAN_KEY, term->key, NULL);
	if (term->literal.kind == CATALOG_LITERAL_NULL && !term->keys)
		return catalog_predicate_of_args(CATALOG_PREDICATE_UNKNOWN, NIL);
	if (term->literal.kind != CATALOG_LITERAL_BOOLEAN)
		report_bad_term(parser, term, "Expected a condition");
	return catalog_predicate_of_args(strcmp(term->literal.text, "true") == 0
										 ? CATALOG_PREDICATE_AND
										 : CATALOG_PREDICATE_OR,
									 NIL);
}

/* What follows "STRUCT (". */
static List *
parse_struct_keys(Parser *parser)
{
	List *keys = NIL;

	check_nesting(parser, ++parser->depth);
	do
	{
		Term term;

		parse_term(parser, &term);
		keys = lappend(keys, unconstify(char *, as_key(parser, &term)));
	} while (accept_token(parser, CATALOG_TOKEN_COMMA));
	require_token(parser, CATALOG_TOKEN_CLOSE, "Expected \",\" or \")\"");
	parser->depth--;
	return keys;
}

/* DATE and TIMESTAMP are common names for keys, so only a string makes them more. */
static void
parse_word(Parser *parser, Term *term)
{
	CatalogFilterScanner *scanner = &parser->scanner;
	const char *word = scanner->text;

	catalog_filter_scan_next(scanner);
	if (scanner->token == CATALOG_TOKEN_STRING && catalog_same_name(word, "date"))
		term->literal = (CatalogLiteral){CATALOG_LITERAL_DATE, scanner->text};
	else if (scanner->token == CATALOG_TOKEN_STRING &&
			 catalog_same_name(word, "timestamp"))
		term->literal = (CatalogLiteral){CATALOG_LITERAL_TIMESTAMP, scanner->text};
	else
	{
		if (scanner->hive && catalog_same_name(word, "struct") &&
			accept_token(parser, CATALOG_TOKEN_OPEN))
			term->keys = parse_struct_keys(parser);
		else
			term->key = word;
		return;
	}
	catalog_filter_scan_next(scanner);
}

static void
parse_term(Parser *parser, Term *term)
{
	CatalogFilterScanner *scanner = &parser->scanner;

	*term = (Term){.start = scanner->start, .end = scanner->end};
	switch (scanner->token)
	{
		case CATALOG_TOKEN_OPEN:
			check_nesting(parser, ++parser->depth);
			catalog_filter_scan_next(scanner);
			parse_chain(parser, CATALOG_PREDICATE_OR, term);
			require_token(parser, CATALOG_TOKEN_CLOSE, "Expected AND, OR or \")\"");
			parser->depth--;
			return;
		case CATALOG_TOKEN_WORD:
			parse_word(parser, term);
			return;
		case CATALOG_TOKEN_BACKTICKED:
			term->key = scanner->text;
			break;
		case CATALOG_TOKEN_STRING:
			term->literal = (CatalogLiteral){CATALOG_LITERAL_STRING, scanner->text};
			break;
		case CATALOG_TOKEN_NUMBER:
			term->literal = (CatalogLiteral){CATALOG_LITERAL_NUMBER, scanner->text};
			break;
		case CATALOG_TOKEN_TRUE:
			term->literal = (CatalogLiteral){CATALOG_LITERAL_BOOLEAN, "true"};
			break;
		case CATALOG_TOKEN_FALSE:
			term->literal = (CatalogLiteral){CATALOG_LITERAL_BOOLEAN, "false"};
			break;
		case CATALOG_TOKEN_NULL:
			term->literal = (CatalogLiteral){CATALOG_LITERAL_NULL, NULL};
			break;
		default:
			catalog_filter_syntax_error(scanner,
										"Expected a partition key or a literal");
	}
	catalog_filter_scan_next(scanner);
}

/* Reads a literal, and makes a predicate of it and a key. */
static CatalogPredicate *
parse_operand(Parser *parser, CatalogPredicateKind kind, const char *key)
{
	Term term;

	parse_term(parser, &term);
	return catalog_predicate_of_key(kind, key, as_literal(parser, &term));
}

static CatalogPredicate *
parse_comparison(Parser *parser, const Comparator *comparator, const Term *left)
{
	Term right;

	if (left->predicate || left->key || left->keys)
		return parse_operand(parser, comparator->key_first, as_key(parser, left));

	/* With no key at all, the likeliest cause is "dt" = ..., so blame the left. */
	parse_term(parser, &right);
	return catalog_predicate_of_key(
		comparator->literal_first,
		as_key(parser, right.key || right.predicate ? &right : left), &left->literal);
}

static CatalogPredicate *
parse_in_list(Parser *parser, const char *key)
{
	CatalogPredicate *in;
	int capacity = 1;

	require_token(parser, CATALOG_TOKEN_OPEN, "Expected \"(\"");
	in = parse_operand(parser, CATALOG_PREDICATE_IN, key);
	while (accept_token(parser, CATALOG_TOKEN_COMMA))
	{
		Term term;

		if (in->literal_count == capacity)
		{
			capacity *= 2;
			in->literals = repalloc(in->literals, capacity * sizeof(CatalogLiteral));
		}
		parse_term(parser, &term);
		in->literals[in->literal_count++] = *as_literal(parser, &term);
	}
	require_token(parser, CATALOG_TOKEN_CLOSE, "Expected \",\" or \")\"");
	return in;
}

static void
require_word(Parser *parser, const char *word, const char *problem)
{
	if (parser->scanner.token != CATALOG_TOKEN_WORD ||
		!catalog_same_name(parser->scanner.text, word))
		catalog_filter_syntax_error(&parser->scanner, problem);
	catalog_filter_scan_next(&parser->scanner);
}

static CatalogPredicate *
parse_row_list(Parser *parser, List *keys)
{
	List *rows = NIL;

	require_token(parser, CATALOG_TOKEN_OPEN, "Expected \"(\"");
	do
	{
		List *equalities = NIL;
		ListCell *cell;

		require_word(parser, "const", "Expected CONST STRUCT");
		require_word(parser, "struct", "Expected STRUCT");
		foreach(cell, keys)
		{
			require_token(parser, equalities ? CATALOG_TOKEN_COMMA : CATALOG_TOKEN_OPEN,
						  "Expected a value for each key");
			equalities = lappend(
				equalities, parse_operand(parser, CATALOG_PREDICATE_IN, lfirst(cell)));
		}
		require_token(parser, CATALOG_TOKEN_CLOSE, "Expected \")\"");
		rows =
			lappend(rows, catalog_predicate_of_args(CATALOG_PREDICATE_AND, equalities));
	} while (accept_token(parser, CATALOG_TOKEN_COMMA));
	require_token(parser, CATALOG_TOKEN_CLOSE, "Expected \",\" or \")\"");
	return catalog_predicate_of_args(CATALOG_PREDICATE_OR, rows);
}

static CatalogPredicate *
parse_between(Parser *parser, const char *key)
{
	CatalogPredicate *below = parse_operand(parser, CATALOG_PREDICATE_LESS, key);
	CatalogPredicate *above;

	require_token(parser, CATALOG_TOKEN_AND, "Expected AND");
	above = parse_operand(parser, CATALOG_PREDICATE_GREATER, key);
	return catalog_predicate_not(
		catalog_predicate_of_args(CATALOG_PREDICATE_OR, list_make2(below, above)));
}

/* What follows a condition's first term, or NULL if nothing does. */
static CatalogPredicate *
parse_test(Parser *parser, const Term *left, bool *negated)
{
	for (size_t i = 0; i < lengthof(comparators); i++)
	{
		if (accept_token(parser, comparators[i].token))
		{
			*negated = comparators[i].negated;
			return parse_comparison(parser, &comparators[i], left);
		}
	}

	if (accept_token(parser, CATALOG_TOKEN_IS))
	{
		*negated = accept_token(parser, CATALOG_TOKEN_NOT);
		require_token(parser, CATALOG_TOKEN_NULL, "Expected NULL");
		return catalog_predicate_of_key(CATALOG_PREDICATE_IS_NULL, as_key(parser, left),
										NULL);
	}

	*negated = accept_token(parser, CATALOG_TOKEN_NOT);
	if (accept_token(parser, CATALOG_TOKEN_IN))
		return left->keys && !left->predicate
				   ? parse_row_list(parser, left->keys)
				   : parse_in_list(parser, as_key(parser, left));
	if (accept_token(parser, CATALOG_TOKEN_BETWEEN))
		return parse_between(parser, as_key(parser, left));
	if (accept_token(parser, CATALOG_TOKEN_LIKE))
		return parse_operand(parser, CATALOG_PREDICATE_LIKE, as_key(parser, left));
	if (*negated)
		catalog_filter_syntax_error(&parser->scanner, "Expected IN, BETWEEN or LIKE");
	return NULL;
}

static void
parse_negation(Parser *parser, Term *term)
{
	CatalogPredicate *test;
	bool negated;
	int nots = 0;

	while (accept_token(parser, CATALOG_TOKEN_NOT))
		check_nesting(parser, parser->depth + ++nots);

	parse_term(parser, term);
	test = parse_test(parser, term, &negated);
	if (test)
		term->predicate = negated ? catalog_predicate_not(test) : test;

	if (nots > 0)
		term->predicate = as_predicate(parser, term);
	if (nots % 2 == 1)
		term->predicate = catalog_predicate_not(term->predicate);
}

/* A filter if "kind" is OR, and a conjunction if it is AND. */
static void
parse_chain(Parser *parser, CatalogPredicateKind kind, Term *term)
{
	bool is_or = kind == CATALOG_PREDICATE_OR;
	List *args = NIL;

	for (;;)
	{
		if (is_or)
			parse_chain(parser, CATALOG_PREDICATE_AND, term);
		else
			parse_negation(parser, term);
		if (!accept_token(parser, is_or ? CATALOG_TOKEN_OR : CATALOG_TOKEN_AND))
			break;
		args = lappend(args, as_predicate(parser, term));
	}

	if (args != NIL)
		term->predicate =
			catalog_predicate_of_args(kind, lappend(args, as_predicate(parser, term)));
}

static CatalogPredicate *
parse(const char *source, bool hive)
{
	Parser parser = {.scanner.hive = hive};
	Term term;

	catalog_filter_scan_begin(&parser.scanner, source);
	parse_chain(&parser, CATALOG_PREDICATE_OR, &term);
	require_token(&parser, CATALOG_TOKEN_END, "Expected AND, OR or the end");
	return as_predicate(&parser, &term);
}

CatalogPredicate *
catalog_filter_parse(const char *source)
{
	return parse(source, false);
}

CatalogPredicate *
catalog_filter_parse_hive(const char *source)
{
	return parse(source, true);
}
