/*
 * iceberg_commit.c
 *		Creating and changing Iceberg tables and views, whose metadata we write.
 *
 * The next metadata is made and stored before the table is locked, so that a slow
 * store holds nobody else up.  If the pointer has moved meanwhile, the client's
 * requirements are tested again and its updates applied to the winner's metadata.
 * The last such attempt is made under the lock, so no commit can starve.
 */
#include "postgres.h"

#include "base/json.h"
#include "base/text.h"
#include "formats/iceberg_metadata.h"
#include "lake/iceberg_commit.h"
#include "model/access.h"
#include "model/file_work.h"
#include "model/lock.h"
#include "model/view.h"

#define UNLOCKED_RETRIES 1

static List *
columns_of(const CatalogDraft *draft, const char *file)
{
	char *schema = catalog_doc_to_string(catalog_draft_current(draft, CATALOG_SCHEMAS));
	CatalogIcebergMetadata metadata = {
		.file = file,
		.document = DatumGetJsonbP(DirectFunctionCall1(
			jsonb_in, CStringGetDatum(psprintf("{\"schema\":%s}", schema))))};

	return catalog_iceberg_schema(&metadata, CATALOG_ICEBERG_ABSENT)->columns;
}

/* NULL if the view has no representation in SQL. */
static Jsonb *
queries_of(const CatalogDraft *draft)
{
	CatalogDoc *version = catalog_draft_current(draft, CATALOG_VIEW_VERSIONS);
	CatalogJson *json = catalog_json_start();
	Jsonb *queries;
	ListCell *cell;

	foreach(cell, catalog_doc_objects(version, "representations"))
	{
		if (catalog_same_name(catalog_doc_text(lfirst(cell), "type", true), "sql"))
			catalog_json_put_text(
				json, catalog_fold(catalog_doc_text(lfirst(cell), "dialect", true)),
				catalog_doc_text(lfirst(cell), "sql", true));
	}
	queries = catalog_json_finish(json);
	return JB_ROOT_COUNT(queries) > 0 ? queries : NULL;
}

static char *
location_of(const CatalogDraft *draft)
{
	return catalog_doc_text(draft->root, "location", true);
}

static CatalogOutline
outline_of(const CatalogDraft *draft, const char *file)
{
	return (CatalogOutline){.location = location_of(draft),
							.columns = columns_of(draft, file),
							.queries = draft->is_view ? queries_of(draft) : NULL,
							.comment = catalog_draft_property(draft, "comment")};
}

static void
apply_outline(const CatalogOutline *outline, CatalogTableDefinition *definition)
{
	definition->location = outline->location;
	definition->columns = outline->columns;
	definition->queries = outline->queries;
	definition->comment = catalog_altered_text(definition->comment, outline->comment);
	definition->renamed_from = outline->renamed_from;
	definition->renamed_to = outline->renamed_to;
}

static bool
is_set(const CatalogDraft *draft, const char *property, bool otherwise)
{
	char *value = catalog_draft_property(draft, property);

	return value ? catalog_same_name(value, "true") : otherwise;
}

static void
store(CatalogIcebergChange *change, const CatalogDraft *draft, List **written)
{
	change->result = catalog_metadata_write(draft, &change->written);
	*written = list_concat(*written, change->written);
}

/* What decides whether a commit needs an outline, besides the columns. */
typedef struct Landmarks
{
	char *location;
	char *metadata_path;
	char *comment;
	CatalogDoc *schema;
} Landmarks;

static Landmarks
landmarks_of(const CatalogDraft *draft)
{
	return (Landmarks){location_of(draft),
					   catalog_draft_property(draft, "write.metadata.path"),
					   catalog_draft_property(draft, "comment"),
					   catalog_draft_current(draft, CATALOG_SCHEMAS)};
}

/* Lets constraints and statistics follow a column that has kept its place. */
static void
note_rename(CatalogOutline *outline, CatalogDoc *before, CatalogDoc *after)
{
	ListCell *old;
	ListCell *new;

	forboth(old, catalog_doc_objects(before, "fields"), new,
			catalog_doc_objects(after, "fields"))
	{
		char *from = catalog_doc_text(lfirst(old), "name", true);
		char *to = catalog_doc_text(lfirst(new), "name", true);

		if (catalog_doc_long(lfirst(old), "id") ==
				catalog_doc_long(lfirst(new), "id") &&
			strcmp(from, to) != 0)
		{
			outline->renamed_from = from;
			outline->renamed_to = to;
			return;
		}
	}
}

/* Most commits add a snapshot, and so need none. */
static CatalogOutline
next_outline(CatalogMetadata base, Landmarks before, const CatalogDraft *draft)
{
	Landmarks after = landmarks_of(draft);
	CatalogOutline outline = {0};

	if (base.is_outlined && !draft->columns_changed && !draft->is_view &&
		strcmp(before.location, after.location) == 0 &&
		catalog_same_text(before.metadata_path, after.metadata_path) &&
		catalog_same_text(before.comment, after.comment))
		return outline;

	outline = outline_of(draft, base.location);
	if (before.comment != NULL && after.comment == NULL)
		outline.comment = "";
	note_rename(&outline, before.schema, after.schema);
	return outline;
}

/* Makes and stores what follows the version that change->table is at. */
static void
prepare(CatalogIcebergChange *change, List **written)
{
	/* Applying updates alters them, so each attempt reads them afresh. */
	CatalogDoc *request = catalog_doc_trusted(change->request);
	CatalogMetadata base;
	CatalogDraft *draft;
	Landmarks before;

	catalog_require(&change->table->object, CATALOG_UPDATE);
	change->table = catalog_metadata_reach(change->table);
	change->result = base = catalog_metadata_of(change->table, false);
	draft = catalog_draft_open(base.location, catalog_doc_trusted(base.document),
							   change->is_view);
	before = landmarks_of(draft);

	catalog_draft_require(draft, catalog_doc_objects(request, "requirements"));
	catalog_draft_apply(draft, catalog_doc_objects(request, "updates"));
	if (!catalog_draft_finish(draft))
		return;

	change->outline = next_outline(base, before, draft);
	change->expired_files = NIL;
	if (is_set(draft, "write.metadata.delete-after-commit.enabled", false) &&
		is_set(draft, "gc.enabled", true))
		change->expired_files = draft->expired_files;
	store(change, draft, written);
}

/* Takes the table as it is now.  Returns false if the change had to be made again. */
static bool
catch_up(CatalogIcebergChange *change, CatalogTable *table, List **written)
{
	bool is_current;

	if (!catalog_is_iceberg(table, change->is_view))
		catalog_report_missing(CATALOG_KIND_TABLE, change->name, CATALOG_SEE_CURRENT);
	is_current =
		table->object.id == change->table->object.id &&
		strcmp(table->metadata_location, change->table->metadata_location) == 0;
	change->table = table;
	if (is_current)
		return true;

	*written = list_difference_ptr(*written, change->written);
	catalog_metadata_discard(change->written);
	change->written = NIL;
	prepare(change, written);
	return false;
}

static void
retry_unlocked(CatalogIcebergChange *change, List **written)
{
	for (int i = 0; i < UNLOCKED_RETRIES; i++)
	{
		CatalogObject *now =
			catalog_find(CATALOG_KIND_TABLE, change->name, CATALOG_SEE_CURRENT);

		if (catch_up(change, (CatalogTable *) now, written))
			return;
	}
}

static void
create(const CatalogIcebergChange *change)
{
	CatalogTableDefinition *definition =
		catalog_pointer_definition(change->result.location, CATALOG_ICEBERG, NULL);
	CatalogObject *created;

	if (change->is_view)
		definition->type = CATALOG_VIEW;
	apply_outline(&change->outline, definition);
	(void) catalog_register_table(change->name, definition, false);

	/* A listener may have renamed or dropped it. */
	created = catalog_find(CATALOG_KIND_TABLE, change->name, CATALOG_SEE_CURRENT);
	if (created != NULL)
		catalog_copy_write((CatalogTable *) created, change->result);
}

static CatalogTableDefinition *
definition_after(const CatalogIcebergChange *change)
{
	CatalogObject *table = &change->table->object;
	CatalogTableDefinition *definition = catalog_table_definition(change->table);

	/* Writers of column statistics must not name a column that is about to go. */
	if (!catalog_view_same_columns(definition->columns, change->outline.columns))
		(void) catalog_lock_object("tables", &table->row, table->id,
								   CATALOG_LOCK_EXCLUSIVE);
	apply_outline(&change->outline, definition);
	return definition;
}

/* For a table that is locked, and whose pointer has been compared. */
static CatalogCommit *
begin_swap(const CatalogIcebergChange *change)
{
	CatalogCommit *commit = palloc(sizeof(CatalogCommit));

	*commit = (CatalogCommit){.name = change->name,
							  .expected = change->table->metadata_location,
							  .metadata_location = change->result.location};
	if (change->outline.location != NULL)
		commit->mirror = definition_after(change);
	catalog_copy_write(change->table, change->result);
	if (change->expired_files != NIL)
		catalog_work_expire_metadata(
			change->table,
			commit->mirror ? commit->mirror->location
						   : catalog_table_own_descriptor(change->table)->location,
			change->expired_files);
	return commit;
}

/* New tables come first, by name, and then the others by id. */
static int
compare_changes(const ListCell *a, const ListCell *b)
{
	const CatalogIcebergChange *x = lfirst(a);
	const CatalogIcebergChange *y = lfirst(b);
	int64 first = x->table ? x->table->object.id : 0;
	int64 second = y->table ? y->table->object.id : 0;

	if (first == 0 && second == 0)
		return strcmp(catalog_name_key(x->name), catalog_name_key(y->name));
	return (first > second) - (first < second);
}

static List *
in_lock_order(List *changes)
{
	changes = list_copy(changes);
	list_sort(changes, compare_changes);
	for (int i = 1; i < list_length(changes); i++)
	{
		const CatalogIcebergChange *change = list_nth(changes, i);

		if (compare_changes(list_nth_cell(changes, i - 1), list_nth_cell(changes, i)) ==
			0)
			catalog_report_repeated_commit(catalog_name_to_string(change->name));
	}
	return changes;
}

/* Makes all of a List of CatalogIcebergChange, or none, and sets their results. */
void
catalog_iceberg_commit(List *changes, List **written)
{
	List *existing = NIL;
	List *commits = NIL;
	ListCell *cell;

	catalog_prepare_to_write(CATALOG_COMMIT_TABLE);
	changes = in_lock_order(changes);
	foreach(cell, changes)
	{
		CatalogIcebergChange *change = lfirst(cell);

		if (change->table != NULL)
		{
			prepare(change, written);
			existing = lappend(existing, change);
			continue;
		}
		(void) catalog_draft_finish(change->draft);
		change->outline = outline_of(change->draft, "the new metadata");
		store(change, change->draft, written);
	}
	foreach(cell, existing)
		retry_unlocked(lfirst(cell), written);

	/* Databases are locked before tables. */
	for (int i = 0; i < list_length(changes) - list_length(existing); i++)
		create(list_nth(changes, i));

	/* One that is only tested must stay as it is until the others have committed. */
	foreach(cell, existing)
	{
		CatalogIcebergChange *change = lfirst(cell);

		(void) catch_up(change,
						catalog_table_open(change->name, CATALOG_COMMIT_TABLE, true),
						written);
		if (change->written == NIL)
			continue;
		commits = lappend(commits, begin_swap(change));
	}
	catalog_commit_tables(commits, true);
}

/* A file may have been repaired or made anew under the same name. */
static bool
is_registered(const CatalogTable *table, CatalogMetadata metadata)
{
	CatalogMetadata copy;

	return catalog_copy_read(table, &copy) &&
		   strcmp(copy.location, metadata.location) == 0 &&
		   strcmp(copy.document, metadata.document) == 0;
}

/* With "overwrite", a table of that name is pointed to the file, as by a commit. */
CatalogMetadata
catalog_iceberg_register(CatalogName name, bool is_view, char *location, bool overwrite)
{
	CatalogIcebergChange change = {
		.name = name, .is_view = is_view, .result = catalog_metadata_read(location)};
	CatalogDoc *document = catalog_doc_trusted(change.result.document);

	change.outline =
		outline_of(catalog_draft_open(location, document, is_view), location);
	change.result.is_outlined = true;
	if (overwrite)
		change.table = catalog_table_open(name, CATALOG_COMMIT_TABLE, true);

	if (change.table == NULL || !catalog_is_iceberg(change.table, is_view))
		create(&change);
	else if (!is_registered(change.table, change.result))
		catalog_commit_tables(list_make1(begin_swap(&change)), true);
	return change.result;
}
