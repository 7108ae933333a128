/*
 * import_merge.c
 *		Deciding what becomes of each object, doing it, and saying so.
 *
 * This is a three-way merge.  A record holds the digests that an object had on each
 * side when it was last copied, so a difference can be traced to the side that has
 * changed since.  A batch commits together with its records and its log, which is
 * all that resuming needs.  The source is read before anything is locked.
 */
#include "postgres.h"

#include "utils/memutils.h"
#include "utils/snapmgr.h"

#include "api/hms/import.h"
#include "base/error.h"

/* More of a batch's objects than this are logged as one row, if all went well. */
#define MAX_ROUTINE_NOTES 20

#define PROBE_BATCH_SIZE 500

/* As in import_log; what has no name is not logged. */
static const char *const action_names[IMPORT_ACTIONS] = {
	[IMPORT_CREATE] = "created",		[IMPORT_UPDATE] = "updated",
	[IMPORT_REPLACE] = "replaced",		[IMPORT_DROP] = "dropped",
	[IMPORT_INEXACT] = "inexact",		[IMPORT_CONFLICT] = "conflict",
	[IMPORT_GONE] = "gone_from_source", [IMPORT_ONLY_HERE] = "only_here",
	[IMPORT_SKIP] = "skipped",			[IMPORT_FAIL] = "failed",
};

/* One try at a batch.  It works on copies, so a failure leaves no trace. */
typedef struct Attempt
{
	Import import;
	ImportScope scope;
	const ImportKind *kind;
	List *items;
} Attempt;

/* Like catalog_try(), but passes on an error that the next object would meet too. */
ErrorData *
catalog_import_try(void (*work)(void *arg), void *arg)
{
	ErrorData *error = catalog_try(work, arg);
	int category = error ? ERRCODE_TO_CATEGORY(error->sqlerrcode) : 0;

	if (category == ERRCODE_CONNECTION_EXCEPTION ||
		category == ERRCODE_INSUFFICIENT_RESOURCES)
		ReThrowError(error);
	return error;
}

/* Counts so many objects, by default one, and logs them. */
void
catalog_import_note(Import *import, ImportAction action, CatalogImportNote note)
{
	note.action = action_names[action];
	note.count = Max(note.count, 1);
	import->counts[action] += note.count;
	if (note.action != NULL && !import->is_probe)
		catalog_import_log(import->source->socket->uri, import->dry_run, note);
}

void
catalog_import_note_error(Import *import, CatalogImportNote note,
						  const ErrorData *error)
{
	note.detail = error->detail ? psprintf("%s. %s", error->message, error->detail)
								: error->message;
	catalog_import_note(import, IMPORT_FAIL, note);
}

/* "3 unchanged, 2 created, 1 conflict" */
char *
catalog_import_summary(const Import *import)
{
	StringInfoData text;

	initStringInfo(&text);
	appendStringInfo(&text, "%lld unchanged",
					 (long long) import->counts[IMPORT_UNCHANGED] +
						 import->counts[IMPORT_ADOPT]);
	for (int action = 0; action < IMPORT_ACTIONS; action++)
	{
		if (action_names[action] != NULL && import->counts[action] > 0)
			appendStringInfo(&text, ", %lld %s", (long long) import->counts[action],
							 action_names[action]);
	}
	return text.data;
}

static CatalogImportNote
note_of(const ImportScope *scope, const ImportKind *kind, const ImportItem *item)
{
	char *name = item->record.name;

	return (CatalogImportNote){.object_type = kind->noun,
							   .name = catalog_import_name(scope, name),
							   .object_name = scope->name.object && *name ? name : NULL,
							   .detail = item->detail};
}

#define ONLY(action) (1 << (action))

static List *
items_to(List *items, int actions)
{
	List *chosen = NIL;
	ListCell *cell;

	foreach(cell, items)
	{
		if (ONLY(((ImportItem *) lfirst(cell))->action) & actions)
			chosen = lappend(chosen, lfirst(cell));
	}
	return chosen;
}

/* Reads one side's objects, for the items that it is known to have. */
static void
fetch(const Attempt *attempt, List *items, bool of_source)
{
	char **names = palloc_array(char *, list_length(items));
	void **objects = palloc0_array(void *, list_length(items));
	List *present = NIL;
	ListCell *cell;

	foreach(cell, items)
	{
		ImportItem *item = lfirst(cell);

		if (of_source ? item->in_source : item->is_here)
		{
			names[list_length(present)] = item->record.name;
			present = lappend(present, item);
		}
	}
	if (present == NIL)
		return;
	attempt->kind->fetch(of_source ? attempt->import.source : attempt->import.local,
						 &attempt->scope, (ThriftList){names, list_length(present)},
						 objects);
	foreach(cell, present)
	{
		ImportItem *item = lfirst(cell);

		*(of_source ? &item->source : &item->local) =
			objects[foreach_current_index(cell)];
	}
}

/* Would dropping the object take along something that was made or changed here? */
static bool
holds_changes(const Attempt *attempt, const ImportItem *item)
{
	const ImportKind *kind = attempt->kind;
	ImportScope inside = catalog_import_scope_of(&attempt->scope, item);
	Import probe = attempt->import;

	probe.is_probe = probe.dry_run = true;
	memset(probe.counts, 0, sizeof(probe.counts));
	inside.import = &probe;
	inside.in_source = false;
	for (size_t i = 0; i < lengthof(kind->contents) && kind->contents[i]; i++)
		catalog_import_each(&inside, kind->contents[i],
							kind->contents[i]->is_parent ? 1 : PROBE_BATCH_SIZE,
							catalog_import_merge);
	return probe.counts[IMPORT_CONFLICT] + probe.counts[IMPORT_ONLY_HERE] +
			   probe.counts[IMPORT_FAIL] >
		   0;
}

static ImportAction
because(ImportItem *item, ImportAction action, const char *detail)
{
	item->detail = detail;
	return action;
}

static ImportAction
differing(const Attempt *attempt, ImportItem *item, ImportAction action,
		  const char *lead)
{
	char *fields = catalog_import_differences(attempt->kind, item->source, item->local);

	return because(item, action, lead ? psprintf("%s %s", lead, fields) : fields);
}

/* For an object that is as we left it, but that the source has dropped. */
static ImportAction
decide_to_prune(const Attempt *attempt, ImportItem *item)
{
	if (!attempt->import.prune)
		return because(item, IMPORT_GONE,
					   item->source ? "The source has another object by this name; "
									  "prune would replace ours."
									: "prune would drop it.");
	if (holds_changes(attempt, item))
		return because(
			item, IMPORT_CONFLICT,
			"The source has dropped it, but its contents have changed here.");
	return item->source ? IMPORT_REPLACE : IMPORT_DROP;
}

#define INEXACT_COPY "The copy does not read back as the source's does."

static ImportAction
decide(const Attempt *attempt, ImportItem *item)
{
	const ImportKind *kind = attempt->kind;
	int64 theirs = catalog_import_digest(kind, item->source);
	int64 ours = catalog_import_digest(kind, item->local);
	bool is_settled = item->record.local_digest != CATALOG_IMPORT_UNSETTLED;
	bool was_copied = (is_settled ? item->record.local_digest : ours) != 0;
	bool theirs_changed = !is_settled || theirs != item->record.source_digest;
	bool ours_changed = is_settled && ours != item->record.local_digest;

	item->detail =
		theirs != 0 && kind->objection ? kind->objection(item->source) : NULL;
	if (item->detail != NULL)
		return IMPORT_SKIP;
	if (theirs == 0 && item->in_source && !kind->is_unlisted)
		return because(item, IMPORT_FAIL,
					   "The source lists it, but does not return it.");

	if (theirs == 0 && ours == 0)
		return IMPORT_FORGET;
	if (theirs == ours)
		return theirs_changed || ours_changed ? IMPORT_ADOPT : IMPORT_UNCHANGED;
	if (ours == 0)
		return was_copied ? because(item, IMPORT_CONFLICT,
									"It has been dropped or renamed here.")
						  : IMPORT_CREATE;
	if (theirs == 0 && !was_copied)
		return IMPORT_ONLY_HERE;
	if (theirs == 0)
		return ours_changed
				   ? because(item, IMPORT_CONFLICT,
							 "The source has dropped it, but it has changed here.")
				   : decide_to_prune(attempt, item);

	if (!was_copied && kind->is_blank && kind->is_blank(&attempt->scope, item))
		return differing(attempt, item, IMPORT_UPDATE, NULL);
	if (ours_changed)
		return differing(attempt, item, IMPORT_CONFLICT,
						 was_copied ? "It has changed here."
									: "It already exists here.");
	if (!theirs_changed)
		return differing(attempt, item, IMPORT_INEXACT, INEXACT_COPY);
	if (kind->needs_replacing && kind->needs_replacing(item))
		return decide_to_prune(attempt, item);
	return differing(attempt, item, IMPORT_UPDATE, NULL);
}

static void
compare(const Attempt *attempt, List *items)
{
	ListCell *cell;

	fetch(attempt, items, false);
	foreach(cell, items)
		((ImportItem *) lfirst(cell))->action = decide(attempt, lfirst(cell));
}

/* The model's look-ups must see what the steps before have done. */
static void
write_items(const Attempt *attempt, void (*write)(const ImportScope *, List *),
			int actions)
{
	List *items = items_to(attempt->items, actions);

	if (items == NIL || write == NULL)
		return;
	PushActiveSnapshot(catalog_snapshot(CATALOG_SEE_CURRENT));
	write(&attempt->scope, items);
	PopActiveSnapshot();
}

#define OVERWRITES (ONLY(IMPORT_UPDATE) | ONLY(IMPORT_REPLACE) | ONLY(IMPORT_DROP))
#define COPIES (ONLY(IMPORT_CREATE) | ONLY(IMPORT_UPDATE) | ONLY(IMPORT_REPLACE))

/* Returns the items that it has copied. */
static List *
apply(const Attempt *attempt)
{
	const ImportKind *kind = attempt->kind;
	CatalogImportGroup group = catalog_import_group(&attempt->scope, kind);
	int anew = ONLY(IMPORT_REPLACE) | (kind->update ? 0 : ONLY(IMPORT_UPDATE));
	List *copied;
	List *agreed;
	ListCell *cell;

	/* Look again, since whoever held a lock may have changed the object. */
	write_items(attempt, kind->lock, OVERWRITES);
	compare(attempt, items_to(attempt->items, OVERWRITES));

	write_items(attempt, kind->drop, ONLY(IMPORT_DROP) | anew);
	write_items(attempt, kind->update, ONLY(IMPORT_UPDATE));
	write_items(attempt, kind->create, ONLY(IMPORT_CREATE) | anew);
	write_items(attempt, kind->adopt, COPIES | ONLY(IMPORT_ADOPT));

	copied = items_to(attempt->items, COPIES);
	foreach(cell, copied)
		((ImportItem *) lfirst(cell))->is_here = true;
	fetch(attempt, copied, false);

	catalog_import_forget(group, items_to(attempt->items, ONLY(IMPORT_FORGET) |
															  ONLY(IMPORT_DROP) |
															  ONLY(IMPORT_REPLACE)));
	agreed = items_to(attempt->items, COPIES | ONLY(IMPORT_ADOPT));
	foreach(cell, agreed)
	{
		ImportItem *item = lfirst(cell);

		if (item->local == NULL)
			ereport(ERROR, (errcode(ERRCODE_OBJECT_NOT_IN_PREREQUISITE_STATE),
							errmsg("the copy cannot be read back")));
		item->record.source_digest = catalog_import_digest(kind, item->source);
		item->record.local_digest = catalog_import_digest(kind, item->local);
	}
	catalog_import_remember(group, agreed);
	return copied;
}

static void
report(Attempt *attempt, ImportAction action)
{
	List *items = items_to(attempt->items, ONLY(action));
	ListCell *cell;

	if (action <= IMPORT_DROP && list_length(items) > MAX_ROUTINE_NOTES)
	{
		CatalogImportNote note =
			note_of(&attempt->scope, attempt->kind, linitial(items));

		note.count = list_length(items);
		note.detail =
			psprintf("The last is %s.", ((ImportItem *) llast(items))->record.name);
		catalog_import_note(&attempt->import, action, note);
		return;
	}
	foreach(cell, items)
		catalog_import_note(&attempt->import, action,
							note_of(&attempt->scope, attempt->kind, lfirst(cell)));
}

static void
run_attempt(void *arg)
{
	Attempt *attempt = arg;
	List *copied;
	ListCell *cell;

	fetch(attempt, attempt->items, true);
	compare(attempt, attempt->items);
	copied = attempt->import.dry_run ? NIL : apply(attempt);

	for (int action = 0; action < IMPORT_ACTIONS; action++)
		report(attempt, action);
	foreach(cell, copied)
	{
		ImportItem *item = lfirst(cell);

		if (item->record.source_digest == item->record.local_digest)
			continue;
		(void) differing(attempt, item, IMPORT_INEXACT, INEXACT_COPY);
		catalog_import_note(&attempt->import, IMPORT_INEXACT,
							note_of(&attempt->scope, attempt->kind, item));
	}
}

static Attempt *
begin_attempt(const ImportScope *scope, const ImportKind *kind, List *items)
{
	Attempt *attempt = palloc(sizeof(Attempt));
	ListCell *cell;

	*attempt = (Attempt){*scope->import, *scope, kind};
	attempt->scope.import = &attempt->import;
	foreach(cell, items)
		attempt->items =
			lappend(attempt->items, memcpy(palloc(sizeof(ImportItem)), lfirst(cell),
										   sizeof(ImportItem)));
	return attempt;
}

/*
 * Brings a batch into line with the source, and commits.  If that fails it tries
 * each half, until the objects that are to blame stand alone.
 */
void
catalog_import_merge(const ImportScope *scope, const ImportKind *kind, List *items)
{
	Import *import = scope->import;
	int count = list_length(items);
	MemoryContext context = AllocSetContextCreate(
		CurrentMemoryContext, "catalog import attempt", ALLOCSET_DEFAULT_SIZES);
	MemoryContext outer = MemoryContextSwitchTo(context);
	Attempt *attempt = begin_attempt(scope, kind, items);
	ErrorData *error = catalog_import_try(run_attempt, attempt);

	if (error == NULL)
	{
		memcpy(import->counts, attempt->import.counts, sizeof(import->counts));
		for (int i = 0; i < count; i++)
			*(ImportItem *) list_nth(items, i) =
				*(ImportItem *) list_nth(attempt->items, i);
	}
	else if (count == 1)
	{
		((ImportItem *) linitial(items))->action = IMPORT_FAIL;
		catalog_import_note_error(import, note_of(scope, kind, linitial(items)), error);
	}
	MemoryContextSwitchTo(outer);
	if (!kind->is_parent)
		MemoryContextDelete(context);

	if (error != NULL && count > 1)
	{
		catalog_import_merge(scope, kind, list_truncate(list_copy(items), count / 2));
		catalog_import_merge(scope, kind, list_copy_tail(items, count / 2));
	}
	else if (!import->is_probe)
	{
		import->checkpoint();
		catalog_progress_advance(&import->progress, kind->is_unlisted ? 0 : count);
	}
}
