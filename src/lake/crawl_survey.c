/*
 * crawl_survey.c
 *		Walking down from a location to the directories that are tables.
 *
 * Only storage is consulted here, so no lock is held while it is read.  The walk
 * goes a level at a time, and thus never lists an Iceberg table's data files.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/error.h"
#include "lake/crawl.h"
#include "lake/files.h"

/* Directories that give away a table whose files alone would be read wrongly. */
static const struct
{
	const char *directory;
	const char *beside; /* another that must be there too */
	const char *format;
} foreign_tables[] = {
	{"_delta_log", NULL, "delta"},
	{".hoodie", NULL, "hudi"},
	{"snapshot", "schema", "paimon"},
	{"_versions", "data", "lance"},
};

typedef struct Lister
{
	CatalogSurvey *survey;
	MemoryContext context;
	List *files;
} Lister;

static bool
keep_file(const CatalogFile *file, void *arg)
{
	Lister *lister = arg;
	MemoryContext previous = MemoryContextSwitchTo(lister->context);
	CatalogFile *copy = palloc(sizeof(CatalogFile));

	*copy = *file;
	copy->name = pstrdup(file->name);
	lister->files = lappend(lister->files, copy);
	MemoryContextSwitchTo(previous);

	catalog_progress_advance(&lister->survey->progress, 1);
	return !catalog_path_is_hidden(file->name);
}

static int
compare_files(const ListCell *a, const ListCell *b)
{
	CHECK_FOR_INTERRUPTS();
	return strcmp(((CatalogFile *) lfirst(a))->name, ((CatalogFile *) lfirst(b))->name);
}

/* A List of CatalogFile by name, with hidden entries but not what those hold. */
List *
catalog_survey_list(CatalogSurvey *survey, CatalogPath directory, bool recursive)
{
	Lister lister = {survey, CurrentMemoryContext, NIL};
	CatalogListing listing = {
		.max_depth = recursive ? 0 : 1, .visit = keep_file, .arg = &lister};

	if (!catalog_file_list(directory, &listing))
		ereport(ERROR, (errcode(ERRCODE_IO_ERROR),
						errmsg("directory \"%s\" does not exist", directory.location)));
	list_sort(lister.files, compare_files);
	return lister.files;
}

/* What the caller adds to the finding must be in the survey's context. */
CatalogFinding *
catalog_survey_add(CatalogSurvey *survey, CatalogPath path, const char *format)
{
	MemoryContext previous = MemoryContextSwitchTo(survey->context);
	CatalogFinding *finding = palloc0(sizeof(CatalogFinding));
	char *location = pstrdup(path.location);
	size_t length = strlen(location);
	char *slash;

	while (length > 1 && location[length - 1] == '/')
		location[--length] = '\0';
	slash = strrchr(location, '/');

	finding->location = location;
	finding->name = slash ? slash + 1 : location;
	finding->format = format ? pstrdup(format) : NULL;
	survey->findings = lappend(survey->findings, finding);
	MemoryContextSwitchTo(previous);
	return finding;
}

void
catalog_survey_conclude(CatalogSurvey *survey, CatalogFinding *finding,
						CatalogCrawlAction action, const char *detail)
{
	finding->action = action;
	finding->detail = MemoryContextStrdup(survey->context, detail);
}

void
catalog_survey_skip(CatalogSurvey *survey, CatalogPath path, const char *format,
					const char *reason)
{
	CatalogFinding *finding = catalog_survey_add(survey, path, format);

	finding->name = NULL;
	catalog_survey_conclude(survey, finding, CATALOG_CRAWL_SKIPPED,
							psprintf("\"%s\" %s", finding->location, reason));
}

static bool
has_directory(List *entries, const char *name)
{
	ListCell *cell;

	foreach(cell, entries)
	{
		const CatalogFile *entry = lfirst(cell);

		if (entry->is_directory && strcmp(entry->name, name) == 0)
			return true;
	}
	return false;
}

/* Returns whether the directory is a table that has metadata files of its own. */
static bool
survey_table_format(CatalogSurvey *survey, CatalogPath directory, List *entries)
{
	if (has_directory(entries, "metadata") && catalog_survey_iceberg(survey, directory))
		return true;

	for (size_t i = 0; i < lengthof(foreign_tables); i++)
	{
		if (has_directory(entries, foreign_tables[i].directory) &&
			(foreign_tables[i].beside == NULL ||
			 has_directory(entries, foreign_tables[i].beside)))
		{
			catalog_survey_skip(survey, directory, foreign_tables[i].format,
								"is in a format that the crawler does not read");
			return true;
		}
	}
	return false;
}

/* Returns the names of the directories that remain to be looked into. */
static List *
survey_entries(CatalogSurvey *survey, CatalogPath directory)
{
	List *entries = catalog_survey_list(survey, directory, false);
	List *children = NIL;
	bool has_files = false;
	bool has_partitions = false;
	ListCell *cell;

	if (survey_table_format(survey, directory, entries))
		return NIL;

	foreach(cell, entries)
	{
		CatalogFile *entry = lfirst(cell);

		if (catalog_path_is_hidden(entry->name))
			continue;
		if (!entry->is_directory)
			has_files = true;
		else if (strchr(entry->name, '=') != NULL)
			has_partitions = true;
		else
			children = lappend(children, unconstify(char *, entry->name));
	}

	if (has_partitions || (has_files && children == NIL))
	{
		catalog_survey_dataset(survey, directory);
		return NIL;
	}
	if (has_files)
		catalog_survey_skip(survey, directory, NULL,
							"has files beside its directories, which are in no table");
	return children;
}

typedef struct Visit
{
	CatalogSurvey *survey;
	CatalogPath directory;
	List *children;
} Visit;

static void
visit_directory(void *arg)
{
	Visit *visit = arg;

	visit->children = survey_entries(visit->survey, visit->directory);
}

/* As opposed to the server's own troubles, such as a lack of memory. */
static bool
is_fault_of_files(const ErrorData *error)
{
	int category = ERRCODE_TO_CATEGORY(error->sqlerrcode);

	return category == ERRCODE_DATA_EXCEPTION ||
		   category == ERRCODE_PROGRAM_LIMIT_EXCEEDED ||
		   category == ERRCODE_FEATURE_NOT_SUPPORTED ||
		   category == ERRCODE_SYSTEM_ERROR ||
		   error->sqlerrcode == ERRCODE_INSUFFICIENT_PRIVILEGE;
}

/*
 * What cannot be read fails its own table, or directory, and no other.  Only if
 * the top cannot be listed is there nothing to report but the error.
 */
static List *
try_entries(CatalogSurvey *survey, CatalogPath directory, bool is_top)
{
	Visit visit = {survey, directory, NIL};
	int earlier = list_length(survey->findings);
	ErrorData *error = catalog_try(visit_directory, &visit);
	CatalogFinding *table = NULL;

	if (error == NULL)
		return visit.children;

	if (list_length(survey->findings) > earlier &&
		((CatalogFinding *) llast(survey->findings))->action == CATALOG_CRAWL_PENDING)
		table = llast(survey->findings);
	if (!is_fault_of_files(error) || (is_top && table == NULL))
		ReThrowError(error);
	if (table == NULL)
	{
		table = catalog_survey_add(survey, directory, NULL);
		table->name = NULL;
	}

	/* Some errors name the file only in their context. */
	catalog_survey_conclude(
		survey, table, CATALOG_CRAWL_FAILED,
		strstr(error->message, table->location)
			? error->message
			: psprintf("in \"%s\", %s", table->location, error->message));
	return NIL;
}

static void
survey_directory(CatalogSurvey *survey, CatalogPath directory, bool is_top)
{
	MemoryContext scratch = AllocSetContextCreate(CurrentMemoryContext, "catalog crawl",
												  ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	List *children = try_entries(survey, directory, is_top);
	ListCell *cell;

	check_stack_depth();
	foreach(cell, children)
		survey_directory(survey, catalog_path_child(directory, lfirst(cell)), false);
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}

/* A List of CatalogFinding, in the order of their locations. */
List *
catalog_survey(CatalogPath root)
{
	CatalogSurvey survey = {
		.context = CurrentMemoryContext,
		.progress = catalog_progress_start("crawling", root.location, "paths")};

	survey_directory(&survey, root, true);
	return survey.findings;
}
