/*
 * crawl_dataset.c
 *		Making out the partitions and columns of a directory of data files.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/memutils.h"

#include "base/list_map.h"
#include "base/text.h"
#include "lake/crawl.h"
#include "lake/files.h"
#include "lake/parquet.h"

/* The extensions by which we name a format that we cannot read. */
static const char *const other_formats[] = {"avro", "csv", "json", "orc"};

typedef struct Dataset
{
	CatalogSurvey *survey;
	CatalogPath directory;
	List *files;	  /* of CatalogFile: those that hold its data */
	List *partitions; /* their directories, each once */
	List *fields;
} Dataset;

/* The leading key=value directories of a relative path; "" if there are none. */
static char *
partition_of(const char *path)
{
	const char *end = path;
	const char *slash;

	while ((slash = strchr(end, '/')) != NULL && memchr(end, '=', slash - end) != NULL)
		end = slash + 1;
	return pnstrdup(path, end > path ? end - path - 1 : 0);
}

/* The keys of a partition, as in "dt/region"; NULL if the name is malformed. */
static char *
keys_of(const char *partition)
{
	CatalogPartitionName name;
	char *keys;

	if (catalog_directory_partition(partition, &name) == NULL)
		return NULL;
	keys = name.keys[0];
	for (int i = 1; i < name.count; i++)
		keys = psprintf("%s/%s", keys, name.keys[i]);
	return keys;
}

static void
skip_child(Dataset *dataset, const char *name, const char *reason)
{
	catalog_survey_skip(dataset->survey, catalog_path_child(dataset->directory, name),
						NULL, reason);
}

/* Empty files are no evidence of anything: writers leave them as markers. */
static List *
list_data_files(Dataset *dataset, bool *is_partitioned)
{
	List *files = catalog_survey_list(dataset->survey, dataset->directory, true);
	List *kept = NIL;
	ListCell *cell;

	*is_partitioned = false;
	foreach(cell, files)
	{
		CatalogFile *file = lfirst(cell);

		if (file->is_directory || file->size == 0 || catalog_path_is_hidden(file->name))
			continue;
		kept = lappend(kept, file);
		*is_partitioned = *is_partitioned || *partition_of(file->name) != '\0';
	}
	return kept;
}

/* Directories such as DT=%41 and dt=A are one partition, which has one location. */
static char *
find_twins(List *directories)
{
	CatalogListMap seen = catalog_list_map("catalog crawled partitions");
	ListCell *cell;

	foreach(cell, directories)
	{
		char *directory = lfirst(cell);
		CatalogPartitionName parts;
		Bytes name =
			catalog_string_bytes(catalog_directory_partition(directory, &parts));
		List *earlier = catalog_list_map_get(seen, name);

		CHECK_FOR_INTERRUPTS();
		if (earlier != NIL)
			return psprintf("directories \"%s\" and \"%s\" are the same partition",
							(char *) linitial(earlier), directory);
		catalog_list_map_append(seen, name, directory);
	}
	return NULL;
}

/* Sorts the files into partitions.  Returns NULL, or why there can be no table. */
static char *
find_partitions(Dataset *dataset, List *files)
{
	const char *current = "";
	char *current_keys = NULL;
	char *table_keys = NULL;
	char *stray = NULL;
	ListCell *cell;

	foreach(cell, files)
	{
		CatalogFile *file = lfirst(cell);
		char *partition = partition_of(file->name);

		if (*partition == '\0')
		{
			char *top = pnstrdup(file->name, strcspn(file->name, "/"));

			if (!catalog_same_text(stray, top))
				skip_child(dataset, top, "is in no partition");
			stray = top;
			continue;
		}

		if (strcmp(partition, current) != 0)
		{
			current = partition;
			current_keys = keys_of(partition);
			if (current_keys == NULL)
				skip_child(dataset, partition, "is not a valid partition name");
			else if (table_keys != NULL && strcmp(table_keys, current_keys) != 0)
				return psprintf("directories \"%s\" and \"%s\" have different keys",
								(char *) linitial(dataset->partitions), partition);
			else
			{
				table_keys = current_keys;
				dataset->partitions = lappend(dataset->partitions, partition);
			}
		}
		if (current_keys != NULL)
			dataset->files = lappend(dataset->files, file);
	}
	return find_twins(dataset->partitions);
}

/* Compressed files have names like part-0.csv.gz. */
static const char *
guess_format(const char *path)
{
	const char *slash = strrchr(path, '/');
	const char *name = catalog_fold(slash ? slash : path);

	for (size_t i = 0; i < lengthof(other_formats); i++)
	{
		if (strstr(name, psprintf(".%s", other_formats[i])) != NULL)
			return other_formats[i];
	}
	return NULL;
}

static CatalogType *copy_type(const CatalogType *type);

static List *
copy_fields(List *fields)
{
	List *copies = NIL;
	ListCell *cell;

	foreach(cell, fields)
	{
		const CatalogTypeField *field = lfirst(cell);
		CatalogTypeField *copy = palloc(sizeof(CatalogTypeField));

		*copy = (CatalogTypeField){pstrdup(field->name), copy_type(field->type)};
		copies = lappend(copies, copy);
	}
	return copies;
}

/* Of a file's type, which is of bounded depth and has no text but its names. */
static CatalogType *
copy_type(const CatalogType *type)
{
	CatalogType *copy = palloc(sizeof(CatalogType));

	*copy = *type;
	copy->fields = copy_fields(type->fields);
	return copy;
}

/* Merging into nothing finds the names that differ only in case. */
static char *
check_nested_names(List *fields)
{
	char *problem = NULL;

	for (int i = 0; i < list_length(fields) && problem == NULL; i++)
	{
		List *nested = ((CatalogTypeField *) list_nth(fields, i))->type->fields;
		List *merged = NIL;

		problem = catalog_merge_fields(&merged, nested);
		if (problem == NULL)
			problem = check_nested_names(nested);
	}
	return problem;
}

/* Parquet allows names that a table does not.  Returns NULL if these will do. */
static char *
check_fields(List *fields)
{
	ListCell *cell;

	foreach(cell, fields)
	{
		const char *name = ((CatalogTypeField *) lfirst(cell))->name;

		if (*name == '\0' || strlen(name) > CATALOG_MAX_NAME_BYTES)
			return psprintf("column \"%s\" has a name that is empty or too long",
							catalog_excerpt(name));
	}
	return check_nested_names(fields);
}

/* Returns NULL, or why the file does not go with those before it. */
static char *
merge_file(Dataset *dataset, const CatalogFile *file, MemoryContext scratch)
{
	MemoryContext previous = MemoryContextSwitchTo(scratch);
	CatalogPath path = catalog_path_child(dataset->directory, file->name);
	List *fields = dataset->fields;
	const char *problem = "it is not a Parquet file, as others are";

	if (catalog_file_is_parquet(path, file->size))
		problem = catalog_merge_fields(
			&fields, catalog_parquet_fields(catalog_parquet_read(path, file->size)));

	MemoryContextSwitchTo(previous);
	if (problem != NULL)
		return psprintf("in \"%s\", %s", path.location, problem);
	if (fields != dataset->fields)
		dataset->fields = copy_fields(fields);
	return NULL;
}

static char *
merge_files(Dataset *dataset)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog Parquet footer", ALLOCSET_DEFAULT_SIZES);
	char *conflict = NULL;

	for (int i = 0; i < list_length(dataset->files) && conflict == NULL; i++)
	{
		conflict = merge_file(dataset, list_nth(dataset->files, i), scratch);
		MemoryContextReset(scratch);
		catalog_progress_advance(&dataset->survey->progress, 1);
	}
	MemoryContextDelete(scratch);
	return conflict ? conflict : check_fields(dataset->fields);
}

/* Looking into every file of a large CSV table would be slow, so one must do. */
static bool
has_parquet(const Dataset *dataset, List *files)
{
	const CatalogFile *first = linitial(files);
	ListCell *cell;

	foreach(cell, files)
	{
		if (catalog_name_is_parquet(((CatalogFile *) lfirst(cell))->name))
			return true;
	}
	return catalog_file_is_parquet(catalog_path_child(dataset->directory, first->name),
								   first->size);
}

/* Some writers keep a key's column in the files as well.  The key stands for both. */
static void
describe(const Dataset *dataset, CatalogFinding *finding)
{
	MemoryContext previous = MemoryContextSwitchTo(dataset->survey->context);
	ListCell *cell;

	foreach(cell, dataset->partitions)
		finding->partitions = lappend(finding->partitions, pstrdup(lfirst(cell)));
	finding->keys = catalog_infer_keys(finding->partitions);
	finding->fields = copy_fields(dataset->fields);
	foreach(cell, finding->fields)
	{
		if (catalog_find_column(finding->keys,
								((CatalogTypeField *) lfirst(cell))->name))
			finding->fields = foreach_delete_current(finding->fields, cell);
	}
	MemoryContextSwitchTo(previous);
}

void
catalog_survey_dataset(CatalogSurvey *survey, CatalogPath directory)
{
	Dataset dataset = {.survey = survey, .directory = directory};
	bool is_partitioned;
	List *files = list_data_files(&dataset, &is_partitioned);
	const char *conflict = NULL;
	CatalogFinding *finding;

	if (is_partitioned)
		conflict = find_partitions(&dataset, files);
	else
		dataset.files = files;
	if (dataset.files == NIL)
		return;

	if (!has_parquet(&dataset, dataset.files))
	{
		catalog_survey_skip(
			survey, directory,
			guess_format(((CatalogFile *) linitial(dataset.files))->name),
			"is in a format that the crawler does not read");
		return;
	}

	finding = catalog_survey_add(survey, directory, CATALOG_PARQUET);
	if (conflict == NULL)
		conflict = merge_files(&dataset);
	if (conflict == NULL)
		describe(&dataset, finding);
	if (conflict == NULL && finding->fields == NIL)
		conflict = "the files have no columns but the partition keys";
	if (conflict == NULL &&
		list_length(finding->fields) + list_length(finding->keys) > CATALOG_MAX_COLUMNS)
		conflict = "the files have more columns between them than a table can";
	if (conflict != NULL)
		catalog_survey_conclude(survey, finding, CATALOG_CRAWL_CONFLICT, conflict);
}
