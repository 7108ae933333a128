/*
 * import.c
 *		import_metastore() and finish_import(): the walk over a source's objects.
 */
#include "postgres.h"

#include "access/xact.h"
#include "fmgr.h"

#include "api/hms/import.h"
#include "base/arguments.h"
#include "base/procedure.h"
#include "base/settings.h"
#include "base/text.h"

PG_FUNCTION_INFO_V1(catalog_sql_import_metastore);
PG_FUNCTION_INFO_V1(catalog_sql_finish_import);

/* Each partition comes with its columns, so a wide table's batches are short. */
#define MAX_PARTITIONS_PER_BATCH 1000
#define MAX_COLUMNS_PER_BATCH 30000

#define CONSTRAINTS_PER_BATCH 100

/* What is not carried, but only listed. */
typedef struct Leftovers
{
	const ImportScope *scope;
	const char *noun;
	ImportListing listing;
	bool of_grants;
} Leftovers;

/* Is this a database that was asked for, or the catalog of one? */
static bool
is_wanted(const Import *import, CatalogName name)
{
	ListCell *cell;

	foreach(cell, import->databases)
	{
		CatalogName *wanted = lfirst(cell);

		if (catalog_same_name(wanted->catalog, name.catalog) &&
			(name.database == NULL ||
			 catalog_same_name(wanted->database, name.database)))
			return true;
	}
	return import->databases == NIL;
}

static void
note_leftover(const char *name, void *arg)
{
	Leftovers *leftovers = arg;

	/* Every Hive Metastore has these two. */
	if (leftovers->listing == IMPORT_LIST_ROLES &&
		(strcmp(name, "admin") == 0 || strcmp(name, "public") == 0))
		return;
	catalog_import_note(
		leftovers->scope->import, IMPORT_SKIP,
		(CatalogImportNote){.object_type = leftovers->noun,
							.name = leftovers->scope->name,
							.object_name = name,
							.detail = "Objects of this type are not imported."});
}

static void
note_grant(void *element, void *arg)
{
	ImportGrant *grant = element;
	const ImportScope *scope = ((Leftovers *) arg)->scope;
	const char *principal_type = grant->principal_type == HIVE_ROLE	   ? "role"
								 : grant->principal_type == HIVE_GROUP ? "group"
																	   : "user";
	StringInfoData text;

	grant->name.catalog = scope->name.catalog;
	if (grant->name.database == NULL)
		grant->name.object = NULL;
	if (!is_wanted(scope->import, grant->name))
		return;

	initStringInfo(&text);
	appendStringInfoString(&text, grant->privilege);
	if (grant->column != NULL)
		appendStringInfo(&text, " (%s)", grant->column);
	for (int i = 0; i < grant->partition.count; i++)
		appendStringInfo(&text, "%s%s", i > 0 ? "/" : " on partition ",
						 ((char **) grant->partition.items)[i]);
	appendStringInfo(&text, " to %s %s%s", principal_type, grant->principal,
					 grant->is_grantable ? " with grant option" : "");
	catalog_import_note(scope->import, IMPORT_SKIP,
						(CatalogImportNote){.object_type = "grant",
											.name = grant->name,
											.object_name = text.data,
											.detail =
												"Privileges go to PostgreSQL's roles; "
												"see grant_privilege()."});
}

static void
list_leftovers(void *arg)
{
	Leftovers *leftovers = arg;
	const ImportScope *scope = leftovers->scope;

	if (leftovers->of_grants)
		catalog_import_list_grants(scope->import->source, scope->name, note_grant, arg);
	else
		(void) catalog_import_list(scope->import->source, leftovers->listing,
								   scope->name, note_leftover, arg);
}

static void
note_leftovers(Leftovers leftovers)
{
	const ImportScope *scope = leftovers.scope;
	int64 skipped = scope->import->counts[IMPORT_SKIP];
	ErrorData *error = catalog_import_try(list_leftovers, &leftovers);

	if (error == NULL)
		return;
	scope->import->counts[IMPORT_SKIP] = skipped;
	catalog_import_note_error(
		scope->import,
		(CatalogImportNote){.object_type = leftovers.noun, .name = scope->name}, error);
}

/* The statistics of those partitions that are settled, or (named "") of the table. */
static void
merge_statistics(const ImportScope *scope, List *subjects)
{
	const ImportKind *kind = &catalog_import_statistics;
	List *items = NIL;
	ListCell *cell;

	foreach(cell, subjects)
	{
		ImportItem *subject = lfirst(cell);
		ImportItem *item;

		if (subject->action > IMPORT_INEXACT ||
			(subject->action == IMPORT_DROP && scope->import->dry_run))
			continue;
		item = palloc(sizeof(ImportItem));
		*item = (ImportItem){{subject->record.name},
							 subject->in_source,
							 subject->is_here && subject->in_source};
		items = lappend(items, item);
	}
	if (items == NIL)
		return;
	if (scope->record_id != 0)
		catalog_import_recall(catalog_import_group(scope, kind), items);
	catalog_import_merge(scope, kind, items);
}

static void
merge_partitions(const ImportScope *scope, const ImportKind *kind, List *items)
{
	catalog_import_merge(scope, kind, items);
	merge_statistics(scope, items);
}

/* A foreign key must wait until every table that it might refer to is here. */
static void
defer_foreign_keys(const ImportScope *scope, const ImportKind *kind, List *items)
{
	Import *import = scope->import;
	MemoryContext previous = MemoryContextSwitchTo(import->context);
	ImportScope *kept = palloc(sizeof(ImportScope));

	*kept = *scope;
	kept->name =
		(CatalogName){pstrdup(scope->name.catalog), pstrdup(scope->name.database),
					  pstrdup(scope->name.object)};
	kept->table = NULL;
	import->referrers = lappend(import->referrers, kept);
	MemoryContextSwitchTo(previous);
}

/* Gives a record to a parent that was not itself copied, for those of its contents. */
static void
anchor(const Import *import, CatalogImportGroup group, CatalogImportRecord *record)
{
	if (record->id == 0 && !import->dry_run)
		catalog_import_remember(group, list_make1(record));
}

/* A table that has changed here still gets its partitions, unless it is another. */
static bool
is_same_table(const ImportKind *kind, const ImportItem *item)
{
	const HiveTable *theirs = item->source;
	const HiveTable *ours = item->local;

	if (item->action != IMPORT_CONFLICT)
		return theirs != NULL && item->action <= IMPORT_INEXACT;
	return item->record.id != 0 && theirs != NULL && theirs->storage != NULL &&
		   ours != NULL && theirs->create_time == ours->create_time &&
		   !kind->needs_replacing(item);
}

static void
merge_table(const ImportScope *database, const ImportKind *kind, List *items)
{
	ImportItem *item = linitial(items);
	ImportScope scope;

	catalog_import_merge(database, kind, items);
	if (!is_same_table(kind, item))
		return;
	if (item->action == IMPORT_REPLACE && database->import->dry_run)
		*item = (ImportItem){
			{item->record.name}, .in_source = true, .source = item->source};
	scope = catalog_import_scope_of(database, item);
	scope.table = item->source;

	if (scope.table->keys.count > 0)
	{
		int width = scope.table->storage ? scope.table->storage->columns.count : 0;

		catalog_import_each(
			&scope, &catalog_import_partitions,
			Min(MAX_COLUMNS_PER_BATCH / (width + 1) + 1, MAX_PARTITIONS_PER_BATCH),
			merge_partitions);
	}
	merge_statistics(&scope, list_make1((&(ImportItem){{""}, true, scope.is_here})));
	catalog_import_each(&scope, &catalog_import_constraints, CONSTRAINTS_PER_BATCH,
						catalog_import_merge);
	catalog_import_each(&scope, &catalog_import_foreign_keys, PG_INT32_MAX,
						defer_foreign_keys);
	note_leftovers((Leftovers){&scope, "index", IMPORT_LIST_INDEXES});
}

/*
 * Merges a catalog or a database, and visits its contents even if it is in conflict
 * itself.  If the source has dropped it, they come first.
 */
static void
merge_namespace(const ImportScope *parent, const ImportKind *kind, List *items,
				void (*merge_contents)(const ImportScope *scope))
{
	ImportItem *item = linitial(items);
	ImportScope scope = catalog_import_scope_of(parent, item);

	if (!is_wanted(parent->import, scope.name))
		return;
	if (!item->in_source && item->record.id != 0)
		merge_contents(&scope);
	if (item->in_source || scope.name.database || parent->import->databases == NIL)
		catalog_import_merge(parent, kind, items);
	if (!item->in_source || item->action == IMPORT_SKIP ||
		(!item->is_here && item->action != IMPORT_CREATE))
		return;

	anchor(parent->import, catalog_import_group(parent, kind), &item->record);
	scope = catalog_import_scope_of(parent, item);
	merge_contents(&scope);
}

static void
merge_database_contents(const ImportScope *scope)
{
	catalog_import_each(scope, &catalog_import_tables, 1, merge_table);
	catalog_import_each(scope, &catalog_import_functions, 1, catalog_import_merge);
	if (scope->in_source)
		note_leftovers((Leftovers){scope, "procedure", IMPORT_LIST_PROCEDURES});
}

static void
merge_database(const ImportScope *catalog, const ImportKind *kind, List *items)
{
	merge_namespace(catalog, kind, items, merge_database_contents);
}

static void
merge_catalog_contents(const ImportScope *scope)
{
	catalog_import_each(scope, &catalog_import_databases, 1, merge_database);
	if (scope->in_source)
		note_leftovers((Leftovers){scope, "grant", .of_grants = true});
}

static void
merge_catalog(const ImportScope *metastore, const ImportKind *kind, List *items)
{
	merge_namespace(metastore, kind, items, merge_catalog_contents);
}

/* The id of the record of a parent that is no object of the source's. */
static int64
anchor_named(const Import *import, CatalogImportGroup group, char *name)
{
	CatalogImportRecord record = {name};

	catalog_import_recall(group, list_make1(&record));
	anchor(import, group, &record);
	return record.id;
}

/* All that Hive 2 has goes into the default catalog. */
static void
merge_sole_catalog(const ImportScope *metastore)
{
	ImportScope scope = {metastore->import, {catalog_fold(catalog_default_catalog)}};

	scope.record_id = anchor_named(
		scope.import, catalog_import_group(metastore, &catalog_import_catalogs),
		scope.name.catalog);
	scope.in_source = true;
	scope.is_here =
		catalog_find(CATALOG_KIND_CATALOG, scope.name, CATALOG_SEE_CURRENT) != NULL;
	merge_catalog_contents(&scope);
}

typedef struct Search
{
	const char *wanted;
	bool is_found;
} Search;

static void
look_for(const char *name, void *arg)
{
	Search *search = arg;

	search->is_found |= catalog_same_name(name, search->wanted);
}

/* A database that the source has dropped can still be named, to prune it. */
static void
require_database(const Import *import, CatalogName name)
{
	Search catalog = {name.catalog};
	Search database = {name.database};

	if (!catalog_import_list(import->source, IMPORT_LIST_CATALOGS, name, look_for,
							 &catalog))
		look_for(catalog_default_catalog, &catalog);
	if (catalog.is_found)
		(void) catalog_import_list(import->source, IMPORT_LIST_DATABASES,
								   catalog_name_parent(name), look_for, &database);
	if (!database.is_found && !catalog_import_knows(name))
		ereport(ERROR,
				(errcode(ERRCODE_UNDEFINED_SCHEMA),
				 errmsg("metastore \"%s\" has no database \"%s\"",
						import->source->socket->uri, catalog_name_to_string(name))));
}

static void
log_milestone(Import *import, const char *action, const char *detail)
{
	catalog_import_log(
		import->source->socket->uri, import->dry_run,
		(CatalogImportNote){action, "metastore", .count = 1, .detail = detail});
	import->checkpoint();
}

static void
merge_metastore(Import *import)
{
	char *uri = import->source->socket->uri;
	ImportScope scope = {import, .in_source = true, .is_here = true};
	ListCell *cell;

	import->source->has_catalogs = catalog_import_list(
		import->source, IMPORT_LIST_CATALOGS, scope.name, look_for, &(Search){""});
	foreach(cell, import->databases)
		require_database(import, *(CatalogName *) lfirst(cell));

	catalog_import_clear_log(uri, import->databases);
	scope.record_id = anchor_named(import, (CatalogImportGroup){0, "metastore"}, uri);
	log_milestone(import, "started", NULL);

	if (import->source->has_catalogs)
		catalog_import_each(&scope, &catalog_import_catalogs, 1, merge_catalog);
	else
		merge_sole_catalog(&scope);
	foreach(cell, import->referrers)
		catalog_import_each(lfirst(cell), &catalog_import_foreign_keys,
							CONSTRAINTS_PER_BATCH, catalog_import_merge);
	note_leftovers((Leftovers){&scope, "connector", IMPORT_LIST_CONNECTORS});
	note_leftovers((Leftovers){&scope, "role", IMPORT_LIST_ROLES});
	log_milestone(import, "finished", catalog_import_summary(import));
}

static void
announce(const Import *import)
{
	bool needs_attention = import->counts[IMPORT_FAIL] +
							   import->counts[IMPORT_CONFLICT] +
							   import->counts[IMPORT_INEXACT] >
						   0;

	ereport(needs_attention ? WARNING : NOTICE,
			(errmsg(import->dry_run ? "compared with metastore \"%s\": %s"
									: "imported metastore \"%s\": %s",
					import->source->socket->uri, catalog_import_summary(import)),
			 errhint("The view catalog.import_log has the details."),
			 errhidestmt(true)));
}

/* A List of CatalogName.  NIL stands for all, which an empty array must not. */
static List *
databases_argument(FunctionCallInfo fcinfo, int n)
{
	List *names = catalog_optional_texts(fcinfo, n);
	ListCell *cell;

	if (!PG_ARGISNULL(n) && names == NIL)
		ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
						errmsg("the list of databases cannot be empty"),
						errhint("Leave it out to mean all of them.")));
	foreach(cell, names)
	{
		CatalogName *name = palloc(sizeof(CatalogName));

		*name = catalog_name_parse(lfirst(cell), CATALOG_DEPTH_DATABASE);
		lfirst(cell) = name;
	}
	return names;
}

/* Commits as it goes, unless it is called inside a transaction block. */
Datum
catalog_sql_import_metastore(PG_FUNCTION_ARGS)
{
	bool may_commit = catalog_procedure_begin(fcinfo);
	Import *import = palloc(sizeof(Import));
	HmsSocket *socket;

	catalog_import_begin(may_commit);
	socket = catalog_hms_socket(catalog_required_text(fcinfo, 0));
	*import = (Import){.source = catalog_hms_peer(socket),
					   .local = catalog_hms_peer(NULL),
					   .databases = databases_argument(fcinfo, 1),
					   .dry_run = catalog_optional_flag(fcinfo, 2),
					   .prune = catalog_optional_flag(fcinfo, 3),
					   .checkpoint = may_commit ? catalog_procedure_commit
												: CommandCounterIncrement,
					   .context = CurrentMemoryContext};
	import->progress = catalog_progress_start(
		import->dry_run ? "comparing" : "importing", socket->uri, "objects");

	PG_TRY();
	{
		merge_metastore(import);
	}
	PG_FINALLY();
	{
		catalog_hms_disconnect(socket);
	}
	PG_END_TRY();

	if (may_commit)
		catalog_import_end();
	announce(import);
	catalog_procedure_end();
	PG_RETURN_VOID();
}

Datum
catalog_sql_finish_import(PG_FUNCTION_ARGS)
{
	PG_RETURN_INT64(catalog_finish_import(databases_argument(fcinfo, 0)));
}
