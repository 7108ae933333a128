/*
 * trino_view.c
 *		How Trino packs a view into the text of a Hive view.
 *
 * The text is one SQL comment, which holds a JSON document in base64.  The columns
 * in that have Trino's own types, such as row(a integer, "b c" array(varchar)).
 */
#include "postgres.h"

#include "common/base64.h"
#include "miscadmin.h"

#include "base/json.h"
#include "base/limits.h"
#include "base/text.h"
#include "formats/trino_view.h"
#include "types/data_type.h"

#define VIEW_START "/* Presto View: "
#define MATERIALIZED_VIEW_START "/* Presto Materialized View: "
#define VIEW_END " */"

/* The types that Trino spells otherwise than we do.  The first match counts. */
static const struct
{
	CatalogTypeKind kind;
	const char *trino;
} spellings[] = {
	{CATALOG_TYPE_VOID, "unknown"},
	{CATALOG_TYPE_INT, "integer"},
	{CATALOG_TYPE_FLOAT, "real"},
	{CATALOG_TYPE_STRING, "varchar"},
	{CATALOG_TYPE_STRING, "json"},
	{CATALOG_TYPE_BINARY, "varbinary"},
	{CATALOG_TYPE_FIXED, "varbinary"},
	{CATALOG_TYPE_TIMESTAMP, "timestamp(3)"},
	{CATALOG_TYPE_TIMESTAMP_NTZ, "timestamp(6)"},
	{CATALOG_TYPE_TIMESTAMP_NS, "timestamp(9)"},
	{CATALOG_TYPE_TIMESTAMPTZ_NS, "timestamp(9) with time zone"},
	{CATALOG_TYPE_ARRAY, "array"},
	{CATALOG_TYPE_MAP, "map"},
	{CATALOG_TYPE_STRUCT, "row"},
};

static bool read_type(const char **p, StringInfo buf, int depth);

/* A field need not have a name, and is then known by its position. */
static void
read_field_name(const char **p, StringInfo buf, int position)
{
	size_t length = strcspn(*p, " (,)");
	StringInfoData name;

	initStringInfo(&name);
	if (**p == '"')
	{
		for ((*p)++; **p != '\0' && (**p != '"' || *++*p == '"'); (*p)++)
			appendStringInfoChar(&name, **p);
	}
	else if ((*p)[length] == ' ')
	{
		appendBinaryStringInfo(&name, *p, (int) length);
		*p += length;
	}
	else
		appendStringInfo(&name, "field%d", position);
	catalog_append_field_name(buf, name.data, false);
	appendStringInfoChar(buf, ':');
	pfree(name.data);
}

/* From the opening parenthesis to just past the closing one. */
static bool
read_parts(const char **p, StringInfo buf, bool are_named, int depth)
{
	for (int i = 0; i == 0 || **p == ','; i++)
	{
		appendStringInfoChar(buf, i == 0 ? '<' : ',');
		*p += 1 + strspn(*p + 1, " ");
		if (are_named)
			read_field_name(p, buf, i);
		if (!read_type(p, buf, depth))
			return false;
	}
	appendStringInfoChar(buf, '>');
	return *(*p)++ == ')';
}

/* Writes the type in a form that our parser takes, if it is one that we have. */
static bool
read_type(const char **p, StringInfo buf, int depth)
{
	const char *start = *p += strspn(*p, " ");
	char *word = pnstrdup(start, strcspn(start, "(,)"));
	bool is_row = strcmp(word, "row") == 0;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();
	*p += strlen(word);
	if (**p == '(' &&
		(is_row || strcmp(word, "array") == 0 || strcmp(word, "map") == 0))
	{
		appendStringInfoString(buf, is_row ? "struct" : word);
		return depth < CATALOG_MAX_TYPE_DEPTH && read_parts(p, buf, is_row, depth + 1);
	}
	if (**p == '(')
	{
		if ((*p = strchr(*p, ')')) == NULL)
			return false;
		*p += 1 + strcspn(*p + 1, ",)");
		word = pnstrdup(start, *p - start);
	}

	for (size_t i = 0; i < lengthof(spellings); i++)
	{
		if (strcmp(word, spellings[i].trino) == 0)
		{
			appendStringInfoString(buf, catalog_type_kinds[spellings[i].kind].name);
			return true;
		}
	}
	appendStringInfoString(buf,
						   strncmp(word, "timestamp", 9) == 0 ? "timestamp" : word);
	return true;
}

/* A type that we lack keeps Trino's spelling. */
static char *
type_from_trino(char *spelling)
{
	const char *p = spelling;
	CatalogType *type = NULL;
	StringInfoData buf;

	initStringInfo(&buf);
	if (read_type(&p, &buf, 0) && *p == '\0')
		type = catalog_type_try_parse(buf.data);
	pfree(buf.data);
	return type ? catalog_type_to_string(type) : spelling;
}

static void
append_trino_type(StringInfo buf, const CatalogType *type)
{
	const char *spelling = NULL;
	ListCell *cell;

	check_stack_depth();
	for (size_t i = 0; i < lengthof(spellings) && spelling == NULL; i++)
		spelling = spellings[i].kind == type->kind ? spellings[i].trino : NULL;
	appendStringInfoString(buf, spelling ? spelling : catalog_type_to_string(type));
	if (spelling == NULL || type->fields == NIL)
		return;

	foreach(cell, type->fields)
	{
		CatalogTypeField *field = lfirst(cell);

		appendStringInfoChar(buf, foreach_current_index(cell) == 0 ? '(' : ',');
		if (type->kind == CATALOG_TYPE_STRUCT)
		{
			appendStringInfoChar(buf, '"');
			for (const char *c = field->name; *c != '\0'; c++)
				appendBinaryStringInfo(buf, *c == '"' ? "\"\"" : c, *c == '"' ? 2 : 1);
			appendStringInfoString(buf, "\" ");
		}
		append_trino_type(buf, field->type);
	}
	appendStringInfoChar(buf, ')');
}

static char *
type_to_trino(char *spelling)
{
	CatalogType *type = catalog_type_try_parse(spelling);
	StringInfoData buf;

	if (type == NULL)
		return spelling;
	initStringInfo(&buf);
	append_trino_type(&buf, type);
	return buf.data;
}

/* NULL if the text is not one of Trino's. */
static Jsonb *
unpack(const char *text)
{
	const char *start = strchr(text, ':');
	char *json;
	int length;

	if (strncmp(text, VIEW_START, strlen(VIEW_START)) != 0 &&
		strncmp(text, MATERIALIZED_VIEW_START, strlen(MATERIALIZED_VIEW_START)) != 0)
		return NULL;
	start += 2;
	length = (int) strcspn(start, " ");
	json = palloc0(pg_b64_dec_len(length) + 1);
	length = pg_b64_decode(start, length, (void *) json, pg_b64_dec_len(length));
	if (length < 0 || !pg_verify_mbstr(PG_UTF8, json, length, true))
		return NULL;
	return catalog_json_try_parse(pg_any_to_server(json, length, PG_UTF8));
}

/* Returns false if the text is not one of Trino's, or is malformed. */
bool
catalog_trino_view_decode(const char *text, CatalogTrinoView *view)
{
	Jsonb *document = unpack(text);
	JsonbValue *columns = catalog_json_get(document, "columns");
	ListCell *cell;

	*view = (CatalogTrinoView){catalog_json_get_text(document, "originalSql"),
							   catalog_json_get_text(document, "comment")};
	if (view->query == NULL || columns == NULL || !catalog_json_is_array(columns))
		return false;

	view->columns = catalog_json_members(columns->val.binary.data);
	foreach(cell, view->columns)
	{
		JsonbValue *value = &((CatalogJsonMember *) lfirst(cell))->value;
		Jsonb *fields = catalog_json_is_object(value) ? JsonbValueToJsonb(value) : NULL;
		CatalogColumn *column = lfirst(cell) = palloc(sizeof(CatalogColumn));

		*column = (CatalogColumn){catalog_json_get_text(fields, "name"),
								  catalog_json_get_text(fields, "type"), true,
								  catalog_json_get_text(fields, "comment")};
		if (column->name == NULL || column->type == NULL)
			return false;
		column->type = type_from_trino(column->type);
	}
	return true;
}

/*
 * The view runs as whoever queries it.  We do not know what a Trino cluster calls
 * this catalog, so the query must name its tables in full.
 */
char *
catalog_trino_view_encode(const CatalogTrinoView *view)
{
	CatalogJson *json = catalog_json_start();
	Jsonb *document;
	char *text;
	char *packed;
	int length;
	ListCell *cell;

	catalog_json_put_text(json, "originalSql", view->query);
	catalog_json_put_text(json, "comment", view->comment);
	catalog_json_put_bool(json, "runAsInvoker", true);
	catalog_json_begin_array(json, "columns");
	foreach(cell, view->columns)
	{
		CatalogColumn *column = lfirst(cell);

		catalog_json_begin_object(json, NULL);
		catalog_json_put_text(json, "name", catalog_fold(column->name));
		catalog_json_put_text(json, "type", type_to_trino(column->type));
		catalog_json_put_text(json, "comment", column->comment);
		catalog_json_end_object(json);
	}
	catalog_json_end_array(json);
	document = catalog_json_finish(json);

	text = JsonbToCString(NULL, &document->root, (int) VARSIZE(document));
	text = pg_server_to_any(text, (int) strlen(text), PG_UTF8);
	length = (int) strlen(text);
	packed = palloc0(pg_b64_enc_len(length) + 1);
	if (pg_b64_encode((void *) text, length, packed, pg_b64_enc_len(length)) < 0)
		elog(ERROR, "could not encode a view in base64");
	return psprintf(VIEW_START "%s" VIEW_END, packed);
}
