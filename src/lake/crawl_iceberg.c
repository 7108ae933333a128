/*
 * crawl_iceberg.c
 *		Choosing the metadata file at which to register an Iceberg table.
 *
 * If the newest file is unsound, no older one is taken instead: the table would
 * lose its last commit without a word.
 */
#include "postgres.h"

#include "base/text.h"
#include "formats/iceberg_json.h"
#include "lake/crawl.h"
#include "lake/iceberg_read.h"
#include "model/access.h"
#include "model/pointer.h"
#include "types/location.h"

/* The number in 00012-<uuid>.metadata.json or v12.metadata.json; else -1. */
static int64
metadata_version(const CatalogFile *file)
{
	const char *digits = file->name + (file->name[0] == 'v');
	const char *suffix = strstr(digits, ".metadata.json");

	if (file->is_directory || !catalog_is_digit(*digits) || suffix == NULL ||
		(strcmp(suffix, ".metadata.json") != 0 &&
		 strcmp(suffix, ".metadata.json.gz") != 0))
		return -1;
	return strtoi64(digits, NULL, 10);
}

/* Two files have one number when a commit lost a race, and was not cleaned up. */
static const CatalogFile *
highest_numbered(List *files)
{
	const CatalogFile *found = NULL;
	int64 highest = -1;
	ListCell *cell;

	foreach(cell, files)
	{
		const CatalogFile *file = lfirst(cell);
		int64 version = metadata_version(file);

		if (version > highest ||
			(found && version == highest && file->modified_at >= found->modified_at))
		{
			found = file;
			highest = version;
		}
	}
	return found;
}

static const CatalogFile *
last_modified(List *files, const CatalogFile *found)
{
	ListCell *cell;

	foreach(cell, files)
	{
		const CatalogFile *file = lfirst(cell);

		if (metadata_version(file) >= 0 && file->modified_at > found->modified_at)
			found = file;
	}
	return found;
}

static CatalogIcebergMetadata *
read_metadata(CatalogPath directory, const CatalogFile *file)
{
	return catalog_iceberg_read_metadata(
		catalog_path_child(directory, file->name).location, catalog_acting_role());
}

static bool
is_view(const CatalogIcebergMetadata *metadata)
{
	CatalogIcebergObject root = {metadata->file, &metadata->document->root};

	return catalog_iceberg_member(root, "view-uuid", false) != NULL;
}

/* Returns whether the directory's "metadata" holds any of Iceberg's metadata files. */
bool
catalog_survey_iceberg(CatalogSurvey *survey, CatalogPath directory)
{
	CatalogPath folder = catalog_path_child(directory, "metadata");
	List *files = catalog_survey_list(survey, folder, false);
	const CatalogFile *newest = highest_numbered(files);
	const CatalogFile *latest;
	CatalogIcebergMetadata *metadata;
	CatalogFinding *finding;

	if (newest == NULL)
		return false;

	finding = catalog_survey_add(survey, directory, CATALOG_ICEBERG);
	metadata = read_metadata(folder, newest);
	if (is_view(metadata))
	{
		finding->name = NULL;
		catalog_survey_conclude(survey, finding, CATALOG_CRAWL_SKIPPED,
								psprintf("\"%s\" is a view", finding->location));
		return true;
	}

	/* These raise an error if the file lacks what every reader needs. */
	(void) catalog_iceberg_schema(metadata, CATALOG_ICEBERG_ABSENT);
	(void) catalog_iceberg_snapshot(metadata, NULL);

	/* A table made where another was dropped starts its numbers afresh. */
	latest = last_modified(files, newest);
	if (latest != newest &&
		!catalog_same_text(read_metadata(folder, latest)->uuid, metadata->uuid))
		catalog_survey_conclude(
			survey, finding, CATALOG_CRAWL_CONFLICT,
			psprintf("\"%s\" and \"%s\" are of different tables", metadata->file,
					 catalog_path_child(folder, latest->name).location));

	finding->metadata_location = MemoryContextStrdup(survey->context, metadata->file);
	if (!catalog_location_within(metadata->file, metadata->location))
		finding->stated_location =
			MemoryContextStrdup(survey->context, metadata->location);
	return true;
}
