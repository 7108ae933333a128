/*
 * search.c
 *		Finding objects by their names, columns, comments and properties.
 *
 * No index helps to find a word within a text, so this reads every object, one at
 * a time.  It reads no partition.  Of a definition it reads only the body that the
 * views show: a match on a secret would give the secret away, letter by letter.
 */
#include "postgres.h"

#include "catalog/pg_collation_d.h"
#include "miscadmin.h"
#include "utils/fmgrprotos.h"

#include "base/json.h"
#include "base/text.h"
#include "model/access.h"
#include "model/search.h"
#include "model/view.h"

typedef struct Search
{
	Datum pattern;			 /* for ILIKE */
	const char *object_type; /* NULL for all */
	CatalogObject *scope;	 /* NULL for everywhere */
	CatalogMatchVisitor visit;
	void *arg;
	CatalogMatch match; /* names the current object */
} Search;

static const char *const object_types[] = {
	"catalog",	 "database",  "table", "view",	  "materialized_view", "function",
	"procedure", "connector", "type",  "storage", "resource_plan",	   "listener"};

/* Names are full of underscores, so unlike in LIKE they stand for themselves. */
static Datum
like_pattern(const char *pattern)
{
	StringInfo like = makeStringInfo();
	bool has_wildcard = false;

	for (const char *p = pattern; *p; p++)
	{
		if (*p == '*' || *p == '%')
		{
			has_wildcard = true;
			appendStringInfoChar(like, '%');
			continue;
		}
		if (*p == '\\' && p[1] != '\0' && strchr("*%_\\", p[1]) != NULL)
			p++;
		if (strchr("%_\\", *p) != NULL)
			appendStringInfoChar(like, '\\');
		appendStringInfoChar(like, *p);
	}
	return CStringGetTextDatum(has_wildcard ? like->data
											: psprintf("%%%s%%", like->data));
}

static bool
matches(const Search *search, const char *str)
{
	CHECK_FOR_INTERRUPTS();
	return str != NULL && DatumGetBool(DirectFunctionCall2Coll(
							  texticlike, DEFAULT_COLLATION_OID,
							  CStringGetTextDatum(str), search->pattern));
}

static void
report(Search *search, const char *matched, const char *item, const char *value)
{
	search->match.matched = matched;
	search->match.item = item;
	search->match.value = value;
	search->visit(&search->match, search->arg);
}

static bool
wants_type(const Search *search, const char *object_type)
{
	return search->object_type == NULL ||
		   catalog_same_text(search->object_type, object_type);
}

/* Reads the columns with which each query here starts.  False to pass it over. */
static bool
enter_object(Search *search, CatalogRow *row)
{
	CatalogObject object = {0};

	catalog_object_read(&object, row);
	search->match = (CatalogMatch){.object_type = catalog_next_text(row),
								   .name = object.name,
								   .full_name = object.full_name};
	return wants_type(search, search->match.object_type) &&
		   (search->scope == NULL ||
			catalog_object_within(&object, search->scope->id)) &&
		   (catalog_privileges(catalog_acting_role(), &object) & CATALOG_SELECT);
}

/* Those of the object itself, or of one of its indexes. */
static void
search_properties(Search *search, const char *index_name, Jsonb *properties)
{
	List *members = properties ? catalog_json_members(&properties->root) : NIL;
	ListCell *cell;

	foreach(cell, members)
	{
		CatalogJsonMember *property = lfirst(cell);
		char *value = catalog_json_scalar_text(&property->value);

		if (!matches(search, property->key) && !matches(search, value))
			continue;
		if (index_name != NULL)
			report(search, "index property",
				   psprintf("%s.%s", index_name, property->key), value);
		else
			report(search, "property", property->key, value);
	}
}

/* What every kind of object has. */
static void
search_basics(Search *search, const char *comment, Jsonb *properties)
{
	CatalogName name = search->match.name;
	char *own_name = name.database ? name.database : name.catalog;

	if (name.object != NULL)
		own_name = name.object;
	if (matches(search, own_name))
		report(search, "name", NULL, own_name);
	if (matches(search, comment))
		report(search, "comment", NULL, comment);
	search_properties(search, NULL, properties);
}

/* The depth of recursion is bounded by that of types.  A named type has no path. */
static void
search_fields(Search *search, const char *path, const CatalogType *type)
{
	ListCell *cell;

	foreach(cell, type->fields)
	{
		CatalogTypeField *field = lfirst(cell);
		const char *inner = path ? psprintf("%s.%s", path, field->name) : field->name;

		if (type->kind == CATALOG_TYPE_STRUCT && matches(search, field->name))
			report(search, "field", inner, catalog_type_to_string(field->type));
		search_fields(search, inner, field->type);
	}
}

/* Only a struct has fields with names of their own, and few types are worth parsing. */
static void
search_type(Search *search, const char *path, const char *spelling)
{
	CatalogType *type =
		spelling && strchr(spelling, '<') ? catalog_type_try_parse(spelling) : NULL;

	if (type != NULL)
		search_fields(search, path, type);
}

static void
search_columns(Search *search, List *columns)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);

		if (matches(search, column->name))
			report(search, "column", column->name, column->type);
		if (matches(search, column->comment))
			report(search, "column comment", column->name, column->comment);
		search_type(search, column->name, column->type);
	}
}

static void
search_namespace(CatalogRow *row, void *search)
{
	if (enter_object(search, row))
	{
		char *comment = catalog_next_text(row);

		search_basics(search, comment, catalog_next_varlena(row));
	}
}

static void
search_table(CatalogRow *row, void *search)
{
	if (enter_object(search, row))
	{
		char *comment = catalog_next_text(row);
		List *keys;

		search_basics(search, comment, catalog_next_varlena(row));
		keys = catalog_next_columns(row);
		search_columns(search, list_concat(catalog_next_columns(row), keys));
	}
}

/* A constraint or an index, which is reported as a part of its table. */
static void
search_table_part(CatalogRow *row, void *search)
{
	if (enter_object(search, row))
	{
		char *noun = catalog_next_text(row);
		char *name = catalog_next_text(row);
		char *remark = catalog_next_text(row);

		if (matches(search, name) || matches(search, remark))
			report(search, noun, name, remark);
		search_properties(search, name, catalog_next_varlena(row));
	}
}

static void
search_definition(CatalogRow *row, void *search)
{
	if (enter_object(search, row))
	{
		Jsonb *body = catalog_next_varlena(row);

		search_basics(search, catalog_json_get_text(body, "comment"),
					  catalog_json_get_jsonb(body, "properties"));
		search_type(search, NULL, catalog_json_get_text(body, "data_type"));
	}
}

static void
search_temporary_views(Search *search)
{
	List *views = wants_type(search, "view") ? catalog_temporary_views() : NIL;
	const CatalogName *scope = search->scope ? &search->scope->name : NULL;
	ListCell *cell;

	foreach(cell, views)
	{
		Jsonb *view = lfirst(cell);
		CatalogName name = {catalog_json_get_text(view, "catalog_name"),
							catalog_json_get_text(view, "database_name"),
							catalog_json_get_text(view, "table_name")};

		if (scope != NULL && !(catalog_same_name(scope->catalog, name.catalog) &&
							   (scope->database == NULL ||
								catalog_same_name(scope->database, name.database))))
			continue;
		search->match =
			(CatalogMatch){.object_type = "view",
						   .name = name,
						   .full_name = catalog_json_get_text(view, "full_name")};
		search_basics(search, catalog_json_get_text(view, "comment"),
					  catalog_json_get_jsonb(view, "properties"));
		search_columns(search,
					   catalog_parse_columns(catalog_json_get_text(view, "columns")));
	}
}

/* These lie in no catalog and have only a name.  Their views know who may see them. */
static void
search_storages_and_listeners(Search *search)
{
	List *rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_STATEMENT,
		"SELECT 'storage', storage_name, full_name FROM catalog.storages"
		" UNION ALL SELECT 'listener', listener_name, listener_name FROM catalog.listeners"
		" ORDER BY 1, 2",
		CATALOG_NO_ARGS);
	ListCell *cell;

	foreach(cell, rows)
	{
		search->match = (CatalogMatch){.object_type = catalog_next_text(lfirst(cell))};
		search->match.name.object = catalog_next_text(lfirst(cell));
		search->match.full_name = catalog_next_text(lfirst(cell));
		if (wants_type(search, search->match.object_type))
			search_basics(search, NULL, NULL);
	}
}

static const char *
parse_object_type(const char *name)
{
	for (size_t i = 0; i < lengthof(object_types); i++)
	{
		if (catalog_same_name(name, object_types[i]))
			return object_types[i];
	}
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("unknown object type \"%s\"", catalog_excerpt(name)),
			 errhint("The types are catalog, database, table, view, materialized_view, "
					 "function, procedure, connector, type, storage, "
					 "resource_plan and listener.")));
}

/* As for use(), a name is that of a database or else of a catalog. */
static CatalogObject *
find_scope(const char *str)
{
	CatalogName name = catalog_name_parse(str, CATALOG_DEPTH_DATABASE);
	CatalogObject *scope =
		catalog_find(CATALOG_KIND_DATABASE, name, CATALOG_SEE_STATEMENT);

	if (scope == NULL && catalog_name_count_parts(str) == 1)
		scope =
			catalog_find(CATALOG_KIND_CATALOG, (CatalogName){.catalog = name.database},
						 CATALOG_SEE_STATEMENT);
	if (scope == NULL)
		catalog_report_missing(CATALOG_KIND_DATABASE, name, CATALOG_SEE_STATEMENT);
	return scope;
}

#define SELECT_TABLE                                                                   \
	"SELECT t.ctid, t.id, t.catalog_id, t.database_id, t.owner, t.catalog_name,"       \
	"  t.database_name, t.table_name, t.full_name,"                                    \
	"  CASE WHEN table_type IN ('managed', 'external') THEN 'table' ELSE table_type END,"

/* The type and the scope are optional. */
void
catalog_search(const char *pattern, const char *object_type, const char *scope,
			   CatalogMatchVisitor visit, void *arg)
{
	Search search = {.pattern = like_pattern(pattern), .visit = visit, .arg = arg};

	search.object_type = object_type ? parse_object_type(object_type) : NULL;
	search.scope = scope ? find_scope(scope) : NULL;

	catalog_query_each(
		search_namespace, &search,
		"SELECT ctid, id, catalog_id, nullif(id, catalog_id), owner, catalog_name,"
		"  database_name, NULL::text, full_name,"
		"  CASE id WHEN catalog_id THEN 'catalog' ELSE 'database' END, comment, properties"
		" FROM catalog_internal.namespaces ORDER BY name_key",
		CATALOG_NO_ARGS);
	catalog_query_each(
		search_table, &search,
		SELECT_TABLE
		" comment, properties, key_names, key_types, key_nullable, key_comments,"
		"  coalesce(names, '{}'), coalesce(types, '{}'), coalesce(nullable, '{}'),"
		"  coalesce(comments, '{}')"
		" FROM catalog_internal.tables t LEFT JOIN LATERAL ("
		"  SELECT c.* FROM catalog_internal.descriptors d"
		"  JOIN catalog_internal.column_lists c ON c.id = columns_id"
		"  WHERE d.id = descriptor_id OFFSET 0) c ON true"
		" WHERE name_key IS NOT NULL ORDER BY name_key",
		CATALOG_NO_ARGS);
	search_temporary_views(&search);
	catalog_query_each(
		search_table_part, &search,
		SELECT_TABLE
		" noun, name, remark, p.properties FROM ("
		"  SELECT table_id, 'constraint', constraint_name, expression, NULL"
		"  FROM catalog_internal.constraints"
		"  UNION ALL SELECT table_id, 'index', object_name, shown_body ->> 'comment',"
		"   nullif(shown_body -> 'properties', 'null')"
		"  FROM catalog_internal.definitions WHERE table_id IS NOT NULL"
		" ) p (table_id, noun, name, remark, properties)"
		" JOIN catalog_internal.tables t ON t.id = table_id"
		" WHERE name_key IS NOT NULL ORDER BY name_key, noun, name",
		CATALOG_NO_ARGS);
	catalog_query_each(
		search_definition, &search,
		"SELECT ctid, id, catalog_id, database_id, owner, catalog_name, database_name,"
		"  object_name, full_name, object_type, shown_body"
		" FROM catalog_internal.definitions WHERE table_id IS NULL"
		" ORDER BY name_key, object_type",
		CATALOG_NO_ARGS);
	if (search.scope == NULL)
		search_storages_and_listeners(&search);
}
