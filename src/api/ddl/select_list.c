/*
 * select_list.c
 *		Telling a view's columns from its query, as far as that needs no engine.
 *
 * Only the first SELECT's list and its FROM clause are looked at.  A name comes
 * from an alias or a column, and otherwise is Hive's _c0, _c1 and so on.  A type
 * comes from a column, a literal, a CAST or count(), and otherwise is void.
 * Brackets and quotes are known to be balanced, and nothing else is a mistake.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "api/ddl/statements.h"
#include "base/text.h"

/* Each level reads its subqueries again, so this keeps the work in proportion. */
#define MAX_SUBQUERY_DEPTH 16

#define AFTER_FROM                                                                     \
	"where|group|having|window|qualify|order|sort|cluster|distribute|limit|offset|"    \
	"union|intersect|except|minus"
#define NOT_AN_ALIAS                                                                   \
	AFTER_FROM "|on|using|join|inner|left|right|full|cross|natural|semi|anti|"         \
			   "lateral|pivot|unpivot|tablesample"

/* The words after which a name is an operand, and those that end an expression. */
#define OPERATOR_WORD                                                                  \
	"and|or|not|is|in|like|ilike|rlike|regexp|between|div|case|when|then|else|over|"   \
	"from|escape|collate|to"
#define CLOSING_WORD "end|null|true|false"

/* A table, subquery or common table expression that a query reads. */
typedef struct Source
{
	char *name;
	List *columns;			 /* NIL if they cannot be told */
	CatalogNameMap *by_name; /* NULL until it is needed */
} Source;

typedef struct Scope
{
	List *named_queries; /* of Source, the innermost last */
	int depth;
} Scope;

static List *query_columns(CatalogDdl *ddl, Scope scope);

static bool
at_query_end(const CatalogDdl *ddl)
{
	return catalog_ddl_at_end(ddl) || catalog_ddl_peek(ddl, ")|]");
}

static bool
at_name(const CatalogDdl *ddl)
{
	const char *p = ddl->scanner.next;

	if (*p == '`' || *p == '"')
		return p[1] != *p;
	return catalog_is_word_byte(*p) && !(*p >= '0' && *p <= '9') &&
		   !catalog_ddl_at_string(ddl);
}

/* The columns of the query in the parentheses that are next, which it passes over. */
static List *
subquery_columns(CatalogDdl *ddl, Scope scope)
{
	CatalogDdl inside = *ddl;

	(void) catalog_ddl_skip(ddl);
	catalog_ddl_expect(&inside, "(");
	return ++scope.depth > MAX_SUBQUERY_DEPTH ? NIL : query_columns(&inside, scope);
}

/* name AS (query), ...  One that renames its columns has none that we can tell. */
static List *
read_named_queries(CatalogDdl *ddl, Scope scope)
{
	scope.named_queries = list_copy(scope.named_queries);
	(void) catalog_ddl_accept(ddl, "recursive");
	while (at_name(ddl))
	{
		Source *source = palloc0(sizeof(Source));

		source->name = catalog_ddl_identifier(ddl, "a name");
		if (catalog_ddl_accept(ddl, "as") && catalog_ddl_peek(ddl, "("))
			source->columns = subquery_columns(ddl, scope);
		while (!at_query_end(ddl) && !catalog_ddl_peek(ddl, ",|select"))
			(void) catalog_ddl_skip(ddl);
		scope.named_queries = lappend(scope.named_queries, source);
		if (!catalog_ddl_accept(ddl, ","))
			break;
	}
	return scope.named_queries;
}

/* name.name..., stopping before any dot that no name follows. */
static List *
read_dotted_names(CatalogDdl *ddl)
{
	List *names = NIL;
	CatalogDdl ahead = *ddl;

	while (at_name(&ahead))
	{
		names = lappend(names, catalog_ddl_identifier(&ahead, "a name"));
		*ddl = ahead;
		if (!catalog_ddl_accept(&ahead, "."))
			break;
	}
	return names;
}

/* A table that the caller may not read is as unknown as one that is missing. */
static List *
table_columns(CatalogDdl at, List *names, Scope scope)
{
	CatalogTable *table;

	for (int i = list_length(scope.named_queries) - 1; i >= 0; i--)
	{
		Source *source = list_nth(scope.named_queries, i);

		if (list_length(names) == 1 && catalog_same_name(source->name, linitial(names)))
			return source->columns;
	}
	if (list_length(names) > CATALOG_DEPTH_OBJECT)
		return NIL;

	table = (CatalogTable *) catalog_find(CATALOG_KIND_TABLE,
										  catalog_ddl_name(&at, CATALOG_DEPTH_OBJECT),
										  CATALOG_SEE_CURRENT);
	if (table == NULL || !(table->object.privileges & CATALOG_SELECT))
		return NIL;
	return list_concat(catalog_table_columns(table), table->keys);
}

static Source *
read_source(CatalogDdl *ddl, Scope scope)
{
	Source *source = palloc0(sizeof(Source));
	CatalogDdl start = *ddl;
	List *names = read_dotted_names(ddl);

	source->name = names != NIL ? llast(names) : "";
	if (names == NIL && catalog_ddl_peek(ddl, "("))
		source->columns = subquery_columns(ddl, scope);
	else if (names != NIL && !catalog_ddl_peek(ddl, "(|."))
		source->columns = table_columns(start, names, scope);

	(void) catalog_ddl_accept(ddl, "as");
	if (at_name(ddl) && !catalog_ddl_peek(ddl, NOT_AN_ALIAS))
		source->name = catalog_ddl_identifier(ddl, "an alias");
	if (catalog_ddl_peek(ddl, "(|pivot|unpivot"))
		source->columns = NIL;
	return source;
}

/* What follows FROM.  A lateral view is one more source, whose columns we lack. */
static List *
read_sources(CatalogDdl *ddl, Scope scope)
{
	List *sources = list_make1(read_source(ddl, scope));

	while (!at_query_end(ddl) && !catalog_ddl_peek(ddl, AFTER_FROM))
	{
		if (catalog_ddl_accept(ddl, ",|join|lateral"))
			sources = lappend(sources, read_source(ddl, scope));
		else
			(void) catalog_ddl_skip(ddl);
	}
	return sources;
}

static List *
add_column(List *columns, char *name, char *type)
{
	CatalogColumn *column = palloc0(sizeof(CatalogColumn));

	if (list_length(columns) == CATALOG_MAX_COLUMNS)
		ereport(ERROR, (errcode(ERRCODE_PROGRAM_LIMIT_EXCEEDED),
						errmsg("a query cannot have more than %d columns",
							   CATALOG_MAX_COLUMNS)));
	column->name = name ? name : psprintf("_c%d", list_length(columns));
	column->type = type && catalog_type_try_parse(type) ? type : "void";
	column->nullable = true;
	return lappend(columns, column);
}

/* Adds what * or qualifier.* stands for.  Returns NIL if that cannot be told. */
static List *
expand_star(List *columns, List *sources, const char *qualifier)
{
	CatalogNameMap *added = catalog_name_map(0);
	int count = list_length(columns);
	ListCell *cell;

	foreach(cell, sources)
	{
		Source *source = lfirst(cell);

		if (qualifier != NULL && !catalog_same_name(qualifier, source->name))
			continue;
		if (source->columns == NIL)
			return NIL;
		for (int i = 0; i < list_length(source->columns); i++)
		{
			CatalogColumn *column = list_nth(source->columns, i);

			/* In a view that is valid, only JOIN ... USING can repeat a name. */
			CHECK_FOR_INTERRUPTS();
			(void) catalog_name_map_add(added, column->name, source);
			if (catalog_name_map_get(added, column->name) == source)
				columns = add_column(columns, column->name, column->type);
		}
	}
	return list_length(columns) > count ? columns : NIL;
}

static char *
column_type(List *sources, List *names)
{
	int count = list_length(names);
	ListCell *cell;

	foreach(cell, sources)
	{
		Source *source = lfirst(cell);
		CatalogColumn *column;

		if (source->by_name == NULL)
			source->by_name = catalog_column_map(source->columns);
		column = catalog_name_map_get(source->by_name, llast(names));
		if (column != NULL &&
			(count == 1 || catalog_same_name(source->name, list_nth(names, count - 2))))
			return column->type;
	}
	return NULL;
}

/* The type of the call that is next, which it passes over, if that is plain to see. */
static char *
call_type(CatalogDdl *ddl, const char *function)
{
	CatalogDdl inside = *ddl;
	CatalogType *type;

	(void) catalog_ddl_skip(ddl);
	if (catalog_same_name(function, "count"))
		return "bigint";
	if (!catalog_same_name(function, "cast") &&
		!catalog_same_name(function, "try_cast"))
		return NULL;

	catalog_ddl_expect(&inside, "(");
	while (!at_query_end(&inside) && !catalog_ddl_accept(&inside, "as"))
		(void) catalog_ddl_skip(&inside);
	type = catalog_scan_type(&inside.scanner);
	return type ? catalog_type_to_string(type) : NULL;
}

/* The type of a string, a boolean or a small integer, which it passes over. */
static char *
literal_type(CatalogDdl *ddl)
{
	const char *p = ddl->scanner.next;
	size_t digits = strspn(p, "0123456789");
	char *type = NULL;

	if (catalog_ddl_at_string(ddl))
		type = "string";
	else if (catalog_ddl_peek(ddl, "true|false"))
		type = "boolean";
	else if (digits > 0 && digits < 10 && p[digits] != '.' &&
			 !catalog_is_word_byte(p[digits]))
		type = "int";
	if (type != NULL)
		(void) catalog_ddl_skip(ddl);
	return type;
}

static bool
at_item_end(const CatalogDdl *ddl)
{
	return at_query_end(ddl) || catalog_ddl_peek(ddl, ",|from|" AFTER_FROM);
}

/*
 * Passes over the rest of an item, and returns its alias if it has one: a last
 * name that follows AS or a whole operand.  Sets *more if there was anything else.
 */
static char *
read_alias(CatalogDdl *ddl, bool after_operand, bool *more)
{
	*more = false;
	while (!at_item_end(ddl))
	{
		CatalogDdl token = *ddl;
		bool is_as = catalog_ddl_peek(ddl, "as");

		(void) catalog_ddl_skip(ddl);
		if (after_operand && at_item_end(ddl) && at_name(&token) &&
			!catalog_ddl_peek(&token, CLOSING_WORD))
			return catalog_ddl_identifier(&token, "an alias");

		*more |= !is_as;
		after_operand = !catalog_ddl_peek(&token, OPERATOR_WORD) &&
						(catalog_is_word_byte(*token.scanner.next) ||
						 strchr("([`'\"", *token.scanner.next) != NULL);
	}
	return NULL;
}

/* Adds the columns of one item of a select list.  NIL if they cannot be told. */
static List *
read_item(CatalogDdl *ddl, List *columns, List *sources)
{
	List *names = catalog_ddl_peek(ddl, OPERATOR_WORD "|" CLOSING_WORD)
					  ? NIL
					  : read_dotted_names(ddl);
	char *name = NULL;
	char *type = NULL;
	char *alias;
	bool more;

	if (catalog_ddl_accept(ddl, names != NIL ? ". *" : "*"))
		return at_item_end(ddl) && !catalog_ddl_peek(ddl, "except")
				   ? expand_star(columns, sources, names != NIL ? llast(names) : NULL)
				   : NIL;

	if (names == NIL)
		type = literal_type(ddl);
	else if (catalog_ddl_peek(ddl, "("))
		type = call_type(ddl, llast(names));
	else
	{
		name = llast(names);
		type = column_type(sources, names);
	}

	alias = read_alias(ddl, names != NIL || type != NULL, &more);
	if (more)
		name = type = NULL;
	return add_column(columns, alias ? alias : name, type);
}

static List *
query_columns(CatalogDdl *ddl, Scope scope)
{
	List *sources = NIL;
	List *columns = NIL;
	CatalogDdl from;

	if (catalog_ddl_accept(ddl, "with"))
		scope.named_queries = read_named_queries(ddl, scope);
	if (catalog_ddl_peek(ddl, "("))
		return subquery_columns(ddl, scope);
	if (!catalog_ddl_accept(ddl, "select"))
		return NIL;
	(void) catalog_ddl_accept(ddl, "distinct|all");

	from = *ddl;
	while (!at_query_end(&from) && !catalog_ddl_peek(&from, "from|" AFTER_FROM))
		(void) catalog_ddl_skip(&from);
	if (catalog_ddl_accept(&from, "from"))
		sources = read_sources(&from, scope);

	do
		columns = read_item(ddl, columns, sources);
	while (columns != NIL && catalog_ddl_accept(ddl, ","));
	return columns;
}

/* A List of CatalogColumn; NIL if not even their number can be told. */
List *
catalog_ddl_query_columns(const char *query)
{
	CatalogDdl ddl = catalog_ddl_open(query);

	return query_columns(&ddl, (Scope){0});
}
