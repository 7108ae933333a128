/*
 * plans.c
 *		The routes that plan scans.
 *
 * Nothing is kept between requests.  A plan's id and its plan tasks are the client's
 * own request, with the table, snapshot and schema pinned; a plan task also says
 * where to go on.  Each is authorised afresh, so a forged one gains nothing.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "base/error.h"
#include "base/list_map.h"
#include "base/text.h"
#include "formats/iceberg_content.h"
#include "formats/iceberg_expression.h"
#include "lake/iceberg_scan.h"
#include "model/identity.h"
#include "types/key_field.h"

/* A reply ends with the first task that takes it beyond this. */
#define PAGE_BYTES (2 << 20)

/* A plan's id goes in a URL. */
#define MAX_ID_BYTES 4000

static const CatalogDocShape request_shape[] = {{"snapshot-id", CATALOG_A_LONG},
												{"start-snapshot-id", CATALOG_A_LONG},
												{"end-snapshot-id", CATALOG_A_LONG},
												{"min-rows-requested", CATALOG_A_LONG},
												{"case-sensitive", CATALOG_A_BOOL},
												{"use-snapshot-schema", CATALOG_A_BOOL},
												{"select", CATALOG_TEXTS},
												{"stats-fields", CATALOG_TEXTS},
												{0}};

typedef struct Page
{
	MemoryContext context;
	CatalogScanCursor cursor;
	List *stats_ids;
	const char *residual;
	int64 rows_wanted;
	StringInfoData tasks;
	StringInfoData deletes;
	int delete_count;
} Page;

typedef struct DeleteNote
{
	char *json;
	int index; /* among the page's delete files; -1 until a task needs it */
} DeleteNote;

static void *
note_delete(const CatalogScanTask *task, void *arg)
{
	Page *page = arg;
	DeleteNote *note = MemoryContextAlloc(page->context, sizeof(DeleteNote));
	CatalogDoc *file = catalog_entry_describe(task->file, task->spec, NIL);

	*note = (DeleteNote){
		MemoryContextStrdup(page->context, catalog_doc_to_string(file)), -1};
	return note;
}

static void
append_element(StringInfo array, const char *json)
{
	if (array->len > 0)
		appendStringInfoChar(array, ',');
	appendStringInfoString(array, json);
}

/* Clients take a task without a residual filter to need none, so each has it all. */
static void
add_task(const CatalogScanTask *task, void *arg)
{
	Page *page = arg;
	CatalogDoc *json = catalog_doc_object();
	List *references = NIL;
	ListCell *cell;

	foreach(cell, task->deletes)
	{
		DeleteNote *note = ((CatalogDeleteFile *) lfirst(cell))->note;

		if (note->index < 0)
		{
			note->index = page->delete_count++;
			append_element(&page->deletes, note->json);
		}
		references = lappend(references, catalog_doc_of_long(note->index));
	}
	(void) catalog_doc_set(
		json, "data-file",
		catalog_entry_describe(task->file, task->spec, page->stats_ids));
	if (references != NIL)
		(void) catalog_doc_set(json, "delete-file-references",
							   catalog_doc_array(references));
	(void) catalog_doc_set(json, "residual-filter",
						   catalog_doc_trusted(page->residual));
	append_element(&page->tasks, catalog_doc_to_string(json));

	page->rows_wanted -= Min(Max(task->file->record_count, 0), page->rows_wanted);
	page->cursor.is_full =
		page->rows_wanted <= 0 || page->tasks.len + page->deletes.len > PAGE_BYTES;
}

static char *
seal(const CatalogDoc *plan)
{
	char *json = catalog_doc_to_string(plan);
	char *token = palloc(strlen(json) * 2 + 1);

	token[hex_encode(json, strlen(json), token)] = '\0';
	return token;
}

typedef struct Sealed
{
	const char *token;
	CatalogDoc *plan;
	int64 table_id;
} Sealed;

static void
read_token(void *arg)
{
	Sealed *sealed = arg;
	char *json = palloc0(strlen(sealed->token) / 2 + 1);

	(void) pg_verifymbstr(
		json, (int) hex_decode(sealed->token, strlen(sealed->token), json), false);
	sealed->plan = catalog_doc_parse(json);
	catalog_doc_check(sealed->plan, request_shape);
	sealed->table_id = catalog_doc_long(sealed->plan, "table");
}

static CatalogDoc *
unseal(RestCall *call, const CatalogTable *table, const char *token)
{
	Sealed sealed = {token};

	if (catalog_try(read_token, &sealed) == NULL && sealed.table_id == table->object.id)
		return sealed.plan;
	if (call->id != NULL)
		catalog_rest_fail(call, 404, "NoSuchPlanIdException",
						  "The plan id does not exist for this table");
	catalog_rest_fail(call, 404, "NoSuchPlanTaskException",
					  "The plan task does not exist for this table");
}

static CatalogIcebergMetadata *
metadata_of(const CatalogTable *table)
{
	CatalogMetadata metadata = catalog_metadata_of(table, true);

	return catalog_iceberg_parse_metadata(
		metadata.location, catalog_string_bytes(catalog_to_utf8(metadata.document)));
}

/* NULL if the member is absent. */
static int64 *
optional_id(CatalogDoc *plan, const char *key)
{
	int64 *id = catalog_doc_get(plan, key) ? palloc(sizeof(int64)) : NULL;

	if (id != NULL)
		*id = catalog_doc_long(plan, key);
	return id;
}

static CatalogIcebergScope
scope_of(const CatalogIcebergMetadata *metadata, CatalogDoc *plan)
{
	return (CatalogIcebergScope){
		catalog_iceberg_schema(metadata, (int32) catalog_doc_long(plan, "schema-id")),
		catalog_doc_get(plan, "case-sensitive") &&
			!catalog_doc_flag(plan, "case-sensitive")};
}

static CatalogDoc *
array_of(const StringInfoData *elements)
{
	return catalog_doc_trusted(psprintf("[%s]", elements->data));
}

/* The next page of a pinned plan, which this turns into the plan task for the rest. */
static CatalogDoc *
plan_page(const CatalogIcebergMetadata *metadata, CatalogDoc *plan)
{
	CatalogIcebergScope scope = scope_of(metadata, plan);
	CatalogDoc *filter = catalog_doc_get(plan, "filter");
	CatalogDoc *reply = catalog_doc_object();
	Page page = {.context = CurrentMemoryContext,
				 .cursor = {catalog_doc_long_or(plan, "manifest", 0),
							catalog_doc_long_or(plan, "entry", 0)},
				 .residual = filter ? catalog_doc_to_string(filter) : "true",
				 .rows_wanted =
					 catalog_doc_long_or(plan, "min-rows-requested", PG_INT64_MAX)};
	CatalogIcebergScan scan = {
		.metadata = metadata,
		.role = catalog_acting_role(),
		.filter = filter ? catalog_iceberg_expression(scope, filter) : NULL,
		.snapshot_id = optional_id(plan, "snapshot-id"),
		.schema = scope.schema,
		.appended_after = optional_id(plan, "start-snapshot-id"),
		.cursor = &page.cursor,
		.note_delete = note_delete,
		.visit = add_task,
		.arg = &page};
	ListCell *cell;

	foreach(cell, catalog_doc_texts(plan, "stats-fields"))
		page.stats_ids = list_append_unique_int(
			page.stats_ids, catalog_iceberg_resolve(scope, lfirst(cell))->id);
	initStringInfo(&page.tasks);
	initStringInfo(&page.deletes);
	if (scan.snapshot_id != NULL)
		catalog_iceberg_plan(&scan);

	(void) catalog_doc_set(reply, "file-scan-tasks", array_of(&page.tasks));
	if (page.delete_count > 0)
		(void) catalog_doc_set(reply, "delete-files", array_of(&page.deletes));
	if (page.cursor.has_more)
	{
		(void) catalog_doc_remove(plan, "min-rows-requested");
		catalog_doc_set_long(plan, "manifest", page.cursor.manifest);
		catalog_doc_set_long(plan, "entry", page.cursor.entry);
		(void) catalog_doc_set(reply, "plan-tasks",
							   catalog_rest_texts(list_make1(seal(plan))));
	}
	return reply;
}

/* Turns a request into a plan.  That of a table with no snapshot names none. */
static void
pin(RestCall *call, const CatalogIcebergMetadata *metadata, CatalogDoc *request)
{
	int64 *point = optional_id(request, "snapshot-id");
	int64 *end = optional_id(request, "end-snapshot-id");
	int32 schema_id = metadata->current_schema_id;
	CatalogIcebergSnapshot *snapshot;

	if ((end != NULL) != (catalog_doc_get(request, "start-snapshot-id") != NULL) ||
		(end != NULL && point != NULL))
		catalog_rest_fail(call, 400, "IllegalArgumentException",
						  "Invalid scan: give either snapshot-id, "
						  "or both start-snapshot-id and end-snapshot-id");

	if ((snapshot = catalog_iceberg_snapshot(metadata, end ? end : point)) != NULL)
	{
		catalog_doc_set_long(request, "snapshot-id", snapshot->id);
		if (catalog_doc_flag(request, "use-snapshot-schema") &&
			snapshot->schema_id != CATALOG_ICEBERG_ABSENT)
			schema_id = snapshot->schema_id;
	}
	catalog_doc_set_long(request, "schema-id", schema_id);
	(void) catalog_doc_remove(request, "manifest");
	(void) catalog_doc_remove(request, "entry");
}

/* The columns that are selected change nothing in a plan, but they must exist. */
static void
check_selection(CatalogIcebergScope scope, CatalogDoc *request)
{
	ListCell *cell;

	foreach(cell, catalog_doc_texts(request, "select"))
	{
		const char *name = lfirst(cell);

		/* Metadata columns, such as _file, are in no schema. */
		if (*name != '_' && strcmp(name, "*") != 0)
			(void) catalog_iceberg_resolve(scope, name);
	}
	(void) catalog_doc_remove(request, "select");
}

void
catalog_rest_plan_scan(RestCall *call)
{
	CatalogDoc *plan = catalog_rest_body(call);
	CatalogTable *table = catalog_rest_readable_table(call);
	CatalogIcebergMetadata *metadata = metadata_of(table);
	CatalogDoc *reply;
	char *id;

	catalog_doc_check(plan, request_shape);
	pin(call, metadata, plan);
	check_selection(scope_of(metadata, plan), plan);
	catalog_doc_set_long(plan, "table", table->object.id);

	/* Nobody needs to fetch a result that came complete, so this id need not do. */
	if (strlen(id = seal(plan)) > MAX_ID_BYTES)
		id = seal(catalog_doc_of_parts(CATALOG_DOC_OBJECT,
									   list_make1(catalog_doc_get(plan, "table"))));

	reply = plan_page(metadata, plan);
	catalog_doc_set_text(reply, "status", "completed");
	catalog_doc_set_text(reply, "plan-id", id);
	catalog_rest_reply(call, reply);
}

void
catalog_rest_fetch_plan(RestCall *call)
{
	CatalogTable *table = catalog_rest_readable_table(call);
	CatalogDoc *plan = unseal(call, table, call->id);
	bool is_whole = catalog_doc_get(plan, "schema-id") != NULL;
	CatalogDoc *reply =
		is_whole ? plan_page(metadata_of(table), plan) : catalog_doc_object();

	catalog_doc_set_text(reply, "status", is_whole ? "completed" : "cancelled");
	catalog_rest_reply(call, reply);
}

/* There is nothing to release. */
void
catalog_rest_cancel_plan(RestCall *call)
{
	(void) unseal(call, catalog_rest_readable_table(call), call->id);
}

void
catalog_rest_fetch_tasks(RestCall *call)
{
	char *token = catalog_doc_text(catalog_rest_body(call), "plan-task", true);
	CatalogTable *table = catalog_rest_readable_table(call);

	catalog_rest_reply(call, plan_page(metadata_of(table), unseal(call, table, token)));
}
