/*
 * tables.c
 *		The routes that list, load, rename and drop tables and views.
 *
 * Only Iceberg's tables and views are seen here, though the others take up names.
 */
#include "postgres.h"

#include "common/hashfn.h"
#include "utils/json.h"

#include "api/rest/rest.h"
#include "base/text.h"
#include "model/access.h"

/* Takes no lock, and requires no particular privilege. */
CatalogTable *
catalog_rest_find_table(RestCall *call, RestName name, CatalogSight sight)
{
	CatalogTable *table =
		(CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name.name, sight);

	if (!catalog_is_iceberg(table, call->is_view))
		catalog_rest_no_table(call, name);
	return table;
}

static CatalogTable *
open_table(RestCall *call, RestName name, CatalogAction action)
{
	CatalogTable *table = catalog_table_open(name.name, action, true);

	if (!catalog_is_iceberg(table, call->is_view))
		catalog_rest_no_table(call, name);
	return table;
}

static CatalogDoc *
describe_table(const RestCall *call, char *name)
{
	CatalogDoc *identifier = catalog_doc_object();

	(void) catalog_doc_set(identifier, "namespace",
						   catalog_rest_texts(call->subject.levels));
	catalog_doc_set_text(identifier, "name", name);
	return identifier;
}

/* A role can be allowed to read a table, and not the database around it. */
void
catalog_rest_list_tables(RestCall *call)
{
	RestPage page = catalog_rest_page(call);
	CatalogObject *database = catalog_namespace_fetch(
		CATALOG_KIND_DATABASE, catalog_name_key(call->subject.name), 0,
		CATALOG_SEE_STATEMENT);
	List *names = NIL;
	ListCell *cell;

	if (database != NULL)
		names = catalog_query_as(
			catalog_acting_role(), CATALOG_SEE_STATEMENT,
			"SELECT table_name FROM catalog.iceberg_tables"
			" WHERE catalog_name = $1 AND table_namespace = $2 AND iceberg_type = $3"
			"  AND table_name > $4 ORDER BY table_name LIMIT $5",
			catalog_arg_text(database->name.catalog),
			catalog_arg_text(database->name.database),
			catalog_arg_text(call->is_view ? "VIEW" : "TABLE"),
			catalog_arg_text(page.after), catalog_arg_int8(page.size + 1));
	if (names == NIL && !catalog_rest_has_namespace(call->subject))
		catalog_rest_no_namespace(call, call->subject);

	foreach(cell, names)
		lfirst(cell) = catalog_next_text(lfirst(cell));
	catalog_rest_reply_page(call, "identifiers", names, describe_table);
}

/*
 * The location alone would not do: a table that is made anew, as by Hadoop's
 * catalog, can have the very same file names.
 */
static char *
add_etag(RestCall *call, const CatalogTable *table, bool only_refs)
{
	char *state = psprintf("%lld %lld %s", (long long) table->object.id,
						   (long long) table->version, table->metadata_location);
	char *etag = psprintf("\"%016llx\"", (unsigned long long) hash_bytes_extended(
											 (const unsigned char *) state,
											 (int) strlen(state), only_refs));

	catalog_rest_add_header(call, "ETag", etag);
	return etag;
}

static void
reply_document(RestCall *call, CatalogMetadata metadata)
{
	StringInfoData body;

	initStringInfo(&body);
	appendStringInfoChar(&body, '{');
	if (metadata.location != NULL)
	{
		appendStringInfoString(&body, "\"metadata-location\":");
		escape_json(&body, metadata.location);
		appendStringInfoChar(&body, ',');
	}
	appendStringInfoString(&body, "\"metadata\":");
	appendStringInfoString(&body, metadata.document);
	appendStringInfoChar(&body, '}');
	call->status = 200;
	call->reply = body.data;
}

/* After a change.  A staged table has no location, and a listener may move another. */
void
catalog_rest_reply_metadata(RestCall *call, CatalogName name, CatalogMetadata metadata)
{
	CatalogTable *table =
		(CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);

	if (catalog_is_iceberg(table, call->is_view) &&
		catalog_same_text(table->metadata_location, metadata.location))
		(void) add_etag(call, table, false);
	reply_document(call, metadata);
}

static bool
wants_only_refs(RestCall *call)
{
	char *snapshots = call->is_view ? NULL : catalog_rest_parameter(call, "snapshots");

	if (snapshots == NULL || catalog_same_name(snapshots, "all"))
		return false;
	if (!catalog_same_name(snapshots, "refs"))
		catalog_rest_fail(call, 400, "IllegalArgumentException",
						  "snapshots must be all or refs");
	return true;
}

CatalogTable *
catalog_rest_readable_table(RestCall *call)
{
	CatalogTable *table =
		catalog_rest_find_table(call, call->subject, CATALOG_SEE_STATEMENT);

	catalog_require(&table->object, CATALOG_SELECT);
	return catalog_metadata_reach(table);
}

void
catalog_rest_load_table(RestCall *call)
{
	bool only_refs = wants_only_refs(call);
	const char *known = catalog_rest_header(call, "if-none-match");
	CatalogTable *table = catalog_rest_readable_table(call);
	char *etag = add_etag(call, table, only_refs);
	CatalogMetadata metadata;

	/* The header is a list, whose tags a proxy may have marked as weak. */
	if (known != NULL && (strstr(known, etag) != NULL || strcmp(known, "*") == 0))
	{
		call->status = 304;
		return;
	}

	metadata = catalog_metadata_of(table, true);
	if (only_refs)
	{
		CatalogDoc *document = catalog_doc_trusted(metadata.document);

		catalog_draft_keep_referenced_snapshots(document);
		metadata.document = catalog_doc_to_string(document);
	}
	reply_document(call, metadata);
}

void
catalog_rest_table_exists(RestCall *call)
{
	(void) catalog_rest_find_table(call, call->subject, CATALOG_SEE_STATEMENT);
}

void
catalog_rest_drop_table(RestCall *call)
{
	bool purge = !call->is_view && catalog_rest_flag(call, "purgeRequested");
	CatalogTable *table = open_table(call, call->subject, CATALOG_DROP_TABLE);

	catalog_table_drop(table, purge, table->object.id);
}

/* Storage is read before the table is locked, and again only after a commit. */
void
catalog_rest_unregister_table(RestCall *call)
{
	CatalogMetadata metadata =
		catalog_metadata_of(catalog_rest_readable_table(call), false);
	CatalogTable *table = open_table(call, call->subject, CATALOG_DROP_TABLE);

	catalog_require(&table->object, CATALOG_SELECT);
	if (strcmp(table->metadata_location, metadata.location) != 0)
		metadata = catalog_metadata_of(catalog_metadata_reach(table), false);
	catalog_table_drop(table, false, table->object.id);
	reply_document(call, metadata);
}

void
catalog_rest_rename_table(RestCall *call)
{
	CatalogDoc *body = catalog_rest_body(call);
	RestName from = catalog_rest_identifier(call, body, "source");
	RestName to = catalog_rest_identifier(call, body, "destination");
	CatalogNamespace *database;
	CatalogTable *table;
	CatalogTable *holder;

	/* Parents are locked first, but a missing source is the clearer complaint. */
	(void) catalog_rest_find_table(call, from, CATALOG_SEE_CURRENT);
	(void) catalog_rest_database_for(call, to, CATALOG_CREATE_TABLE);
	database =
		catalog_namespace_open(catalog_name_parent(to.name), CATALOG_CREATE_TABLE);
	table = open_table(call, from, CATALOG_RENAME_TABLE);

	holder =
		(CatalogTable *) catalog_find(CATALOG_KIND_TABLE, to.name, CATALOG_SEE_CURRENT);
	if (holder != NULL && holder->object.id != table->object.id)
		catalog_rest_fail(call, 409, "AlreadyExistsException",
						  psprintf("Cannot rename %s to %s. %s already exists",
								   catalog_rest_show(from), catalog_rest_show(to),
								   catalog_rest_noun(catalog_is_view(holder->type))));
	catalog_table_rename(table, database, to.name.object);
}
