/*
 * pointer.c
 *		Tables whose state is a pointer to a metadata file.
 *
 * A commit is a compare-and-swap under the lock on the table's row.  Nothing
 * here reads storage.
 */
#include "postgres.h"

#include "base/error.h"
#include "base/json.h"
#include "base/row.h"
#include "base/text.h"
#include "model/file_work.h"
#include "model/history.h"
#include "model/lock.h"
#include "model/pointer.h"
#include "types/location.h"
#include "types/properties.h"

static const char *const pointer_formats[] = {CATALOG_ICEBERG, "delta", "hudi",
											  "paimon", "lance"};

/* The pointer is opaque to us, so anything that is not empty will do. */
static void
check_metadata_location(const char *location)
{
	catalog_location_check_length(location);
	if (*location == '\0')
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("a metadata location cannot be empty")));
}

static void
require_pointer(const CatalogTable *table)
{
	if (table->metadata_location == NULL)
		ereport(
			ERROR,
			(errcode(ERRCODE_WRONG_OBJECT_TYPE),
			 errmsg("table \"%s\" has no metadata pointer", table->object.full_name),
			 errhint("Only a table made by register_table() takes commits.")));
}

bool
catalog_is_pointer_format(const char *format)
{
	for (size_t i = 0; i < lengthof(pointer_formats); i++)
	{
		if (catalog_same_name(format, pointer_formats[i]))
			return true;
	}
	return false;
}

CatalogTableDefinition *
catalog_pointer_definition(char *metadata_location, const char *format,
						   Jsonb *properties)
{
	CatalogTableDefinition *definition = palloc0(sizeof(CatalogTableDefinition));

	if (!catalog_is_pointer_format(format))
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
				 errmsg("unknown table format \"%s\"", catalog_excerpt(format)),
				 errhint("The formats are iceberg, delta, hudi, paimon and lance.")));
	check_metadata_location(metadata_location);

	definition->format = catalog_fold(format);
	definition->type = CATALOG_EXTERNAL_TABLE;
	definition->metadata_location = metadata_location;
	definition->location = catalog_location_of_metadata(metadata_location);
	definition->storage = catalog_json_empty();
	definition->properties = catalog_properties_merge(NULL, properties);
	return definition;
}

/* Returns the table's version, which is 1 unless it was there already. */
int64
catalog_register_table(CatalogName name, CatalogTableDefinition *definition,
					   bool if_not_exists)
{
	CatalogNamespace *database =
		catalog_namespace_open(catalog_name_parent(name), CATALOG_CREATE_TABLE);
	CatalogTable *existing;

	if (catalog_table_create(database, name.object, definition, if_not_exists))
		return 1;

	/* Privileges are inherited, so it can be missing only if it was just dropped. */
	existing =
		(CatalogTable *) catalog_find(CATALOG_KIND_TABLE, name, CATALOG_SEE_CURRENT);
	if (existing == NULL)
		return catalog_register_table(name, definition, if_not_exists);
	require_pointer(existing);
	return existing->version;
}

/*
 * Makes the next version.  The caller has locked the row and not yet updated it,
 * and records the event.
 */
void
catalog_pointer_write(const CatalogTable *table, const char *metadata_location,
					  const char *operation)
{
	catalog_update_row(
		"tables", &table->object.row, {"version", catalog_arg_int8(table->version + 1)},
		{"metadata_location", catalog_arg_text(metadata_location)},
		{"previous_metadata_location", catalog_arg_text(table->metadata_location)});
	catalog_history_insert(
		table->object.id,
		(CatalogVersion){.version = table->version + 1,
						 .operation = operation,
						 .metadata_location = metadata_location,
						 .previous_metadata_location = table->metadata_location});
}

/* A location that was taken from the pointer follows it to another directory. */
static void
follow_pointer(CatalogTable *table, const char *metadata_location)
{
	char *old_location = table->metadata_location
							 ? catalog_location_of_metadata(table->metadata_location)
							 : NULL;
	char *new_location = catalog_location_of_metadata(metadata_location);
	CatalogDescriptor *descriptor;

	if (catalog_same_text(old_location, new_location))
		return;
	descriptor = catalog_table_own_descriptor(table);
	if (catalog_same_text(descriptor->location, old_location))
	{
		catalog_work_require_none_at(new_location);
		descriptor->location = new_location;
		catalog_descriptor_update(descriptor);
	}
}

/* Does all but end the change. */
static CatalogChange *
swap(CatalogCommit *commit, const char *operation)
{
	CatalogTable *table = commit->table;
	CatalogJson *payload = catalog_json_start();
	Jsonb *properties = NULL;
	CatalogChange *change;
	CatalogSubject subject;

	catalog_subject_begin(&subject, "table", table->object.full_name);
	check_metadata_location(commit->metadata_location);
	commit->version = table->version + 1;
	catalog_json_put_int(payload, "version", commit->version);
	catalog_json_put_text(payload, "metadata_location", commit->metadata_location);
	catalog_json_put_text(payload, "previous_metadata_location",
						  table->metadata_location);
	if (commit->properties != NULL)
	{
		Jsonb *before = catalog_table_properties(table);

		properties = catalog_properties_merge(before, commit->properties);
		catalog_table_check_properties(table, before, properties);
		catalog_json_put_jsonb(payload, "properties", commit->properties);
	}
	catalog_subject_end(&subject);

	change = catalog_change_begin(CATALOG_COMMIT_TABLE, &table->object,
								  catalog_json_finish(payload));
	catalog_pointer_write(table, commit->metadata_location, operation);
	if (commit->mirror != NULL)
	{
		catalog_table_mirror(table, commit->mirror);
		return change;
	}
	follow_pointer(table, commit->metadata_location);
	if (properties != NULL)
		catalog_execute(
			"UPDATE catalog_internal.tables SET properties = $2 WHERE id = $1",
			catalog_arg_id(table->object.id), catalog_arg_jsonb(properties));
	return change;
}

/*
 * For a caller that has locked the table and compared the pointer itself.  A Hive
 * table that an engine has converted gets its first pointer this way.
 */
void
catalog_pointer_move(CatalogTable *table, char *metadata_location)
{
	CatalogCommit commit = {.table = table, .metadata_location = metadata_location};

	catalog_change_end(swap(&commit, "commit_table"));
}

int64
catalog_rollback_table(CatalogName name, int64 version)
{
	CatalogCommit commit = {.table =
								catalog_table_open(name, CATALOG_COMMIT_TABLE, false)};

	require_pointer(commit.table);
	commit.metadata_location = catalog_history_location(commit.table, version);
	catalog_change_end(swap(&commit, "rollback_table"));
	return commit.version;
}

static int
compare_table_ids(const ListCell *a, const ListCell *b)
{
	int64 first = ((CatalogCommit *) lfirst(a))->table->object.id;
	int64 second = ((CatalogCommit *) lfirst(b))->table->object.id;

	return (first > second) - (first < second);
}

/* Locking in the order of ids keeps overlapping commits from deadlocking. */
static List *
in_lock_order(List *commits)
{
	ListCell *cell;

	if (list_length(commits) < 2)
		return commits;

	foreach(cell, commits)
	{
		CatalogCommit *commit = lfirst(cell);

		commit->table =
			(CatalogTable *) catalog_find_existing(CATALOG_KIND_TABLE, commit->name);
	}
	commits = list_copy(commits);
	list_sort(commits, compare_table_ids);

	for (int i = 1; i < list_length(commits); i++)
	{
		if (compare_table_ids(list_nth_cell(commits, i - 1),
							  list_nth_cell(commits, i)) == 0)
			catalog_report_repeated_commit(
				((CatalogCommit *) list_nth(commits, i))->table->object.full_name);
	}
	return commits;
}

void
catalog_report_repeated_commit(const char *table_name)
{
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
					errmsg("table \"%s\" is committed more than once", table_name)));
}

static void
report_lost_race(const CatalogCommit *commit, const char *hint)
{
	ereport(ERROR,
			(errcode(ERRCODE_T_R_SERIALIZATION_FAILURE),
			 errmsg("table \"%s\" is not at the expected metadata location \"%s\"",
					commit->table->object.full_name, catalog_excerpt(commit->expected)),
			 errdetail_internal("%s", catalog_table_pointer_detail(commit->table)),
			 hint ? errhint("%s", hint) : 0));
}

/* Returns true, and sets the version, if this commit was made before. */
static bool
is_replay(CatalogCommit *commit)
{
	if (strcmp(commit->table->metadata_location, commit->expected) == 0)
		return false;

	commit->version = catalog_history_find_swap(commit->table, commit->expected,
												commit->metadata_location);
	if (commit->version == 0)
		report_lost_race(commit, NULL);
	return true;
}

/* Makes all of a List of CatalogCommit, or none, and sets their versions. */
void
catalog_commit_tables(List *commits, bool replay_is_error)
{
	List *replays = NIL;
	List *changes = NIL;
	ListCell *cell;

	commits = in_lock_order(commits);
	foreach(cell, commits)
	{
		CatalogCommit *commit = lfirst(cell);

		/* A client told 40001 may delete its file, so a replay must never get that. */
		commit->table = (CatalogTable *) catalog_open_or_peek(
			CATALOG_KIND_TABLE, commit->name, CATALOG_COMMIT_TABLE);
		require_pointer(commit->table);
		if (is_replay(commit))
			replays = lappend(replays, commit);
		else if (commit->table->object.sight == CATALOG_SEE_LATEST)
			catalog_report_conflict("table", commit->table->object.full_name,
									catalog_table_pointer_detail(commit->table));
	}

	if (replays != NIL)
	{
		CatalogCommit *replay = linitial(replays);

		if (list_length(replays) < list_length(commits))
			report_lost_race(replay,
							 "This commit was made before, but not all the others.");
		if (replay_is_error)
			ereport(ERROR,
					(errcode(ERRCODE_DUPLICATE_OBJECT),
					 errmsg("the commit of \"%s\" to table \"%s\" was already made",
							catalog_excerpt(replay->metadata_location),
							replay->table->object.full_name),
					 errdetail("It is version %lld.", (long long) replay->version)));
		return;
	}

	/* Whoever hears of one of these commits finds all of them made. */
	foreach(cell, commits)
		changes = lappend(changes, swap(lfirst(cell), "commit_table"));
	foreach(cell, changes)
		catalog_change_end(lfirst(cell));
}
