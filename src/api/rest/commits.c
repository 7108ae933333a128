/*
 * commits.c
 *		The routes that create, register and commit to tables and views.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "lake/iceberg_commit.h"
#include "lake/root.h"
#include "model/identity.h"

/* Whoever may create in a database sees all that is in it. */
static CatalogTable *
holder_of(RestName name)
{
	return (CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name.name,
										 CATALOG_SEE_CURRENT);
}

/* The model would refuse too, but only after a file had been written. */
static void
require_free(RestCall *call, RestName name)
{
	CatalogTable *holder = holder_of(name);
	bool is_view = holder != NULL && catalog_is_view(holder->type);

	if (holder != NULL)
		catalog_rest_fail(call, 409, "AlreadyExistsException",
						  psprintf("%s %salready exists: %s",
								   catalog_rest_noun(is_view),
								   is_view == call->is_view ? "" : "with same name ",
								   catalog_rest_show(name)));
}

static RestName
name_in_body(const RestCall *call, CatalogDoc *body)
{
	return catalog_rest_name(call, call->subject.levels,
							 catalog_doc_text(body, "name", true));
}

static void
commit_one(RestCall *call, CatalogIcebergChange *change)
{
	catalog_iceberg_commit(list_make1(change), &call->written);
	catalog_rest_reply_metadata(call, change->name, change->result);
}

/* Nothing is stored: the client sends all of it back in its first commit. */
static void
stage(RestCall *call, CatalogName name, CatalogDraft *draft, const char *location)
{
	/* It had better hear of this now than after it has written its data. */
	if (catalog_draft_property(draft, "write.metadata.path") == NULL)
		(void) catalog_path_open(location, catalog_acting_role(), CATALOG_UPDATE);

	(void) catalog_draft_finish(draft);
	catalog_rest_reply_metadata(
		call, name, (CatalogMetadata){.document = catalog_doc_to_string(draft->root)});
}

void
catalog_rest_create_table(RestCall *call)
{
	CatalogDoc *body = catalog_rest_body(call);
	RestName name = name_in_body(call, body);
	char *location = catalog_doc_text(body, "location", false);
	CatalogIcebergChange change = {.name = name.name, .is_view = call->is_view};
	CatalogNamespace *database =
		catalog_rest_database_for(call, name, CATALOG_CREATE_TABLE);

	require_free(call, name);
	if (location == NULL)
		location = catalog_table_default_location(database, name.name.object);
	change.draft = call->is_view ? catalog_draft_new_view(body, location)
								 : catalog_draft_new_table(body, location);

	if (!call->is_view && catalog_doc_flag(body, "stage-create"))
		stage(call, name.name, change.draft, location);
	else
		commit_one(call, &change);
}

void
catalog_rest_register_table(RestCall *call)
{
	CatalogDoc *body = catalog_rest_body(call);
	RestName name = name_in_body(call, body);
	char *location = catalog_doc_text(body, "metadata-location", true);
	bool overwrite = catalog_doc_flag(body, "overwrite") &&
					 catalog_is_iceberg(holder_of(name), call->is_view);

	if (!overwrite)
	{
		(void) catalog_rest_database_for(call, name, CATALOG_CREATE_TABLE);
		require_free(call, name);
	}
	catalog_rest_reply_metadata(
		call, name.name,
		catalog_iceberg_register(name.name, call->is_view, location, overwrite));
}

/* The commit that ends a staged creation. */
static CatalogDraft *
draft_from_updates(RestCall *call, RestName name, CatalogDoc *request)
{
	List *updates = catalog_doc_objects(request, "updates");
	CatalogNamespace *database =
		catalog_rest_database_for(call, name, CATALOG_CREATE_TABLE);
	CatalogDraft *draft;

	if (catalog_is_iceberg(holder_of(name), false))
		catalog_rest_fail(call, 409, "CommitFailedException",
						  "Requirement failed: table already exists");
	require_free(call, name);

	draft = catalog_draft_blank(updates);
	catalog_draft_apply(draft, updates);
	if (catalog_doc_get(draft->root, "location") == NULL)
		catalog_doc_set_text(
			draft->root, "location",
			catalog_table_default_location(database, name.name.object));
	return draft;
}

/* From a CommitTableRequest or a CommitViewRequest. */
static CatalogIcebergChange *
read_change(RestCall *call, RestName name, CatalogDoc *request)
{
	CatalogIcebergChange *change = palloc(sizeof(CatalogIcebergChange));

	*change = (CatalogIcebergChange){.name = name.name,
									 .is_view = call->is_view,
									 .request = catalog_doc_to_string(request)};
	(void) catalog_doc_typed(request, "updates", CATALOG_OBJECTS, true);
	if (!call->is_view &&
		catalog_draft_is_creation(catalog_doc_objects(request, "requirements")))
		change->draft = draft_from_updates(call, name, request);
	else
		change->table = catalog_rest_find_table(call, name, CATALOG_SEE_CURRENT);
	return change;
}

void
catalog_rest_commit_table(RestCall *call)
{
	commit_one(call, read_change(call, call->subject, catalog_rest_body(call)));
}

void
catalog_rest_commit_transaction(RestCall *call)
{
	CatalogDoc *requests = catalog_doc_typed(catalog_rest_body(call), "table-changes",
											 CATALOG_OBJECTS, true);
	List *changes = NIL;
	ListCell *cell;

	foreach(cell, catalog_doc_parts(requests))
	{
		RestName name = catalog_rest_identifier(call, lfirst(cell), "identifier");

		changes = lappend(changes, read_change(call, name, lfirst(cell)));
	}
	catalog_iceberg_commit(changes, &call->written);
}
