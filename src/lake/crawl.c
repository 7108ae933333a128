/*
 * crawl.c
 *		Bringing a database into line with the tables found on storage.
 *
 * The crawler only adds.  It drops nothing, moves no pointer, and leaves a table
 * wholly alone if any part of what it found is at odds with it.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "lake/crawl.h"
#include "lake/parquet.h"
#include "lake/root.h"
#include "model/access.h"
#include "model/partition_scan.h"
#include "model/pointer.h"
#include "types/location.h"

/* A table in the catalog, or one that a dry run would have made. */
typedef struct Claim
{
	char *name;		 /* in full, if it is foreign */
	bool is_foreign; /* of another database */
	char *location;	 /* canonical, with a final slash; NULL for a view */
} Claim;

typedef struct Crawler
{
	CatalogName database;
	bool dry_run;
	List *claims;
} Crawler;

static void
conclude(CatalogFinding *finding, CatalogCrawlAction action, char *detail)
{
	finding->action = action;
	finding->detail = detail;
}

static void
add_claim(Crawler *crawler, char *name, bool is_foreign, const char *location)
{
	Claim *claim = palloc(sizeof(Claim));

	*claim = (Claim){name, is_foreign,
					 location ? catalog_location_canonical(location) : NULL};
	crawler->claims = lappend(crawler->claims, claim);
}

/* The database's tables, and any others that the caller can see near the location. */
static void
read_claims(Crawler *crawler, CatalogName database, const char *top)
{
	List *rows = catalog_query_as(
		catalog_acting_role(), CATALOG_SEE_CURRENT,
		"SELECT table_name, CASE WHEN catalog_name <> $1 OR database_name <> $2"
		"  THEN full_name END, location"
		" FROM catalog.tables WHERE NOT is_temporary ORDER BY full_name",
		catalog_arg_text(database.catalog), catalog_arg_text(database.database));
	ListCell *cell;

	foreach(cell, rows)
	{
		char *name = catalog_next_text(lfirst(cell));
		char *foreign_name = catalog_next_text(lfirst(cell));
		char *location = catalog_next_text(lfirst(cell));

		CHECK_FOR_INTERRUPTS();
		if (foreign_name == NULL)
			add_claim(crawler, name, false, location);
		else if (location != NULL && catalog_locations_overlap(location, top))
			add_claim(crawler, foreign_name, true, location);
	}
}

static bool
starts_with(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0;
}

/*
 * A table is known by its location, so it may have been renamed.  Returns whether
 * there is one; failing that, concludes the finding if there may not be one.
 */
static bool
identify(const Crawler *crawler, CatalogFinding *finding)
{
	char *location = catalog_location_canonical(finding->location);
	const Claim *here = NULL;
	const Claim *around = NULL;
	const Claim *inside = NULL; /* or, if foreign, in the very place */
	const Claim *namesake = NULL;
	ListCell *cell;

	foreach(cell, crawler->claims)
	{
		const Claim *claim = lfirst(cell);
		bool is_namesake =
			!claim->is_foreign && catalog_same_name(claim->name, finding->name);

		if (is_namesake)
			namesake = claim;
		if (claim->location == NULL)
			continue;
		if (!claim->is_foreign && strcmp(claim->location, location) == 0)
			here = here == NULL || is_namesake ? claim : here;
		else if (starts_with(claim->location, location))
			inside = claim;
		else if (starts_with(location, claim->location))
			around = claim;
	}

	if (here != NULL)
		finding->name = here->name;
	else if (around != NULL)
		conclude(finding, CATALOG_CRAWL_SKIPPED,
				 psprintf("\"%s\" lies within table \"%s\"", finding->location,
						  around->name));
	else if (finding->action != CATALOG_CRAWL_PENDING)
		return false;
	else if (inside != NULL)
		conclude(finding, CATALOG_CRAWL_CONFLICT,
				 psprintf("\"%s\" holds the files of table \"%s\"", finding->location,
						  inside->name));
	else if (*finding->name == '\0' || strlen(finding->name) > CATALOG_MAX_NAME_BYTES)
		conclude(finding, CATALOG_CRAWL_CONFLICT,
				 psprintf("\"%s\" has a name that no table can", finding->location));
	else if (namesake != NULL)
		conclude(finding, CATALOG_CRAWL_CONFLICT,
				 psprintf("the name belongs to a table that is not at \"%s\"",
						  finding->location));
	return here != NULL;
}

static CatalogColumn *
field_column(const CatalogTypeField *field)
{
	CatalogColumn *column = palloc(sizeof(CatalogColumn));

	*column = (CatalogColumn){.name = pstrdup(field->name),
							  .type = catalog_type_to_string(field->type),
							  .nullable = true};
	return column;
}

/* Each keeps its directory's own spelling as its location. */
static void
add_partitions(CatalogName name, const char *table_location, List *directories)
{
	for (int start = 0; start < list_length(directories);
		 start += CATALOG_PARTITIONS_PER_EVENT)
	{
		int end = Min(start + CATALOG_PARTITIONS_PER_EVENT, list_length(directories));
		CatalogPartitionBatch batch = {0};

		for (int i = start; i < end; i++)
		{
			char *directory = list_nth(directories, i);
			CatalogPartitionName parts;

			batch.names =
				lappend(batch.names, catalog_directory_partition(directory, &parts));
			batch.locations = lappend(batch.locations,
									  catalog_location_join(table_location, directory));
		}
		(void) catalog_add_partitions(name, &batch, true);
	}
}

static char *
count_of(int count, const char *noun)
{
	return psprintf("%d %s%s", count, noun, count == 1 ? "" : "s");
}

static void
create_iceberg(const Crawler *crawler, CatalogName name, CatalogFinding *finding)
{
	conclude(finding, CATALOG_CRAWL_CREATED, finding->metadata_location);
	if (finding->stated_location != NULL)
		finding->detail =
			psprintf("%s, which puts the table at \"%s\"", finding->metadata_location,
					 finding->stated_location);
	if (!crawler->dry_run)
		(void) catalog_register_table(
			name,
			catalog_pointer_definition(finding->metadata_location, CATALOG_ICEBERG,
									   NULL),
			false);
}

static void
create_parquet(const Crawler *crawler, CatalogName name, CatalogFinding *finding)
{
	CatalogTableDefinition definition = {.format = CATALOG_PARQUET,
										 .keys = finding->keys};
	ListCell *cell;

	conclude(finding, CATALOG_CRAWL_CREATED,
			 psprintf("%s, %s", count_of(list_length(finding->fields), "column"),
					  count_of(list_length(finding->partitions), "partition")));
	if (crawler->dry_run)
		return;

	foreach(cell, finding->fields)
		definition.columns = lappend(definition.columns, field_column(lfirst(cell)));
	(void) catalog_create_table(
		name, &definition, (CatalogTableOptions){.location = finding->location}, false);
	add_partitions(name, finding->location, finding->partitions);
}

/* The newest file may be from a commit that failed; only the pointer can tell. */
static void
compare_iceberg(const CatalogTable *table, CatalogFinding *finding)
{
	conclude(finding, CATALOG_CRAWL_UNCHANGED, NULL);
	if (strcmp(catalog_location_canonical(table->metadata_location),
			   catalog_location_canonical(finding->metadata_location)) != 0)
		finding->detail =
			psprintf("the pointer stays at \"%s\"; the newest file is \"%s\"",
					 table->metadata_location, finding->metadata_location);
}

static char *
key_names(List *keys)
{
	StringInfo names = makeStringInfo();
	ListCell *cell;

	foreach(cell, keys)
		appendStringInfo(names, "%s%s", names->len > 0 ? ", " : "",
						 catalog_fold(((CatalogColumn *) lfirst(cell))->name));
	return names->data;
}

/* What a dataset has that its table lacks. */
typedef struct Additions
{
	List *columns;
	List *widened; /* columns, with their new types */
	List *partitions;
} Additions;

/* These two return NULL, or what is at odds with the table. */
static char *
compare_columns(CatalogTable *table, const CatalogFinding *finding,
				Additions *additions)
{
	CatalogNameMap *columns = catalog_column_map(catalog_table_columns(table));
	ListCell *cell;

	foreach(cell, finding->fields)
	{
		CatalogTypeField *field = lfirst(cell);
		CatalogColumn *column = catalog_name_map_get(columns, field->name);
		CatalogType *type = column ? catalog_type_try_parse(column->type) : NULL;
		CatalogType *merged = type ? catalog_merge_types(type, field->type) : NULL;

		CHECK_FOR_INTERRUPTS();
		if (column == NULL)
			additions->columns = lappend(additions->columns, field_column(field));
		else if (merged == NULL)
			return psprintf("column \"%s\" is %s in the files, but %s in the table",
							column->name,
							catalog_excerpt(catalog_type_to_string(field->type)),
							catalog_excerpt(column->type));
		else if (merged != type && catalog_type_can_widen(type, merged))
			additions->widened =
				lappend(additions->widened,
						field_column(&(CatalogTypeField){column->name, merged}));
	}
	return NULL;
}

static char *
compare_partitions(CatalogTable *table, const CatalogFinding *finding,
				   Additions *additions)
{
	StringInfo key = makeStringInfo();
	ListCell *cell;

	if (strcmp(key_names(table->keys), key_names(finding->keys)) != 0)
		return psprintf("the keys are (%s) on storage, but (%s) in the table",
						key_names(finding->keys), key_names(table->keys));

	foreach(cell, finding->partitions)
	{
		char *directory = lfirst(cell);
		CatalogPartitionName parts;
		CatalogPartition sought = {0};
		bool fits;

		CHECK_FOR_INTERRUPTS();
		sought.name = catalog_directory_partition(directory, &parts);
		resetStringInfo(key);
		fits =
			catalog_key_encode(catalog_table_key_schema(table), parts.values, key) < 0;
		sought.key = (CatalogKey){key->data, key->len};

		/* An engine may have added one that does not fit. */
		if (catalog_partition_find(table, &sought) != NULL)
			continue;
		if (!fits)
			return psprintf(
				"directory \"%s\" has a value that is not of its key's type",
				directory);
		additions->partitions = lappend(additions->partitions, directory);
	}
	return NULL;
}

static void
append_count(StringInfo detail, const char *verb, List *things, const char *noun)
{
	if (things != NIL)
		appendStringInfo(detail, "%s%s %s", detail->len > 0 ? ", " : "", verb,
						 count_of(list_length(things), noun));
}

static void
update_parquet(const Crawler *crawler, CatalogTable *table, CatalogFinding *finding)
{
	CatalogName name = table->object.name;
	Additions additions = {0};
	char *conflict = compare_partitions(table, finding, &additions);
	StringInfo detail = makeStringInfo();

	if (conflict == NULL)
		conflict = compare_columns(table, finding, &additions);
	if (conflict != NULL)
	{
		conclude(finding, CATALOG_CRAWL_CONFLICT, conflict);
		return;
	}

	append_count(detail, "added", additions.columns, "column");
	append_count(detail, "widened", additions.widened, "column");
	append_count(detail, "added", additions.partitions, "partition");
	if (detail->len > 0)
		conclude(finding, CATALOG_CRAWL_UPDATED, detail->data);
	else
		conclude(finding, CATALOG_CRAWL_UNCHANGED, NULL);
	if (crawler->dry_run)
		return;

	if (additions.widened != NIL)
		catalog_widen_columns(name, additions.widened);
	if (additions.columns != NIL)
		catalog_add_columns(name, additions.columns, NIL);
	add_partitions(name, catalog_table_own_descriptor(table)->location,
				   additions.partitions);
}

static void
update_table(const Crawler *crawler, CatalogName name, CatalogFinding *finding)
{
	CatalogTable *table =
		(CatalogTable *) catalog_find_existing(CATALOG_KIND_TABLE, name);

	catalog_require(&table->object, CATALOG_SELECT);

	if (catalog_is_view(table->type) ||
		!catalog_same_text(table->format, finding->format) ||
		(table->metadata_location == NULL) != (finding->metadata_location == NULL))
		conclude(finding, CATALOG_CRAWL_CONFLICT,
				 psprintf("the location is registered as something other than %s files",
						  finding->format));
	else if (finding->metadata_location != NULL)
		compare_iceberg(table, finding);
	else
		update_parquet(crawler, table, finding);
}

static void
settle(Crawler *crawler, CatalogFinding *finding)
{
	bool exists = identify(crawler, finding);
	CatalogName name = {crawler->database.catalog, crawler->database.database,
						finding->name};

	if (finding->action != CATALOG_CRAWL_PENDING)
		return;
	if (exists)
	{
		update_table(crawler, name, finding);
		return;
	}

	if (finding->metadata_location != NULL)
		create_iceberg(crawler, name, finding);
	else
		create_parquet(crawler, name, finding);
	add_claim(crawler, finding->name, false, finding->location);
}

/* Returns a List of CatalogFinding.  All storage is read before anything is locked. */
List *
catalog_crawl(const char *location, CatalogName database, bool dry_run)
{
	Crawler crawler = {.database = database, .dry_run = dry_run};
	CatalogObject *found;
	List *findings;
	ListCell *cell;

	/* Refuse now what registering would refuse after all the reading. */
	if (!dry_run)
		catalog_prepare_to_write(CATALOG_CREATE_TABLE);
	found = catalog_find(CATALOG_KIND_DATABASE, database, CATALOG_SEE_CURRENT);
	if (found != NULL)
	{
		catalog_require(found, CATALOG_CREATE);
		catalog_require(found, CATALOG_SELECT);
	}
	else if (!catalog_name_is_stock(database))
		catalog_report_missing(CATALOG_KIND_DATABASE, database, CATALOG_SEE_CURRENT);

	findings = catalog_survey(
		catalog_path_open(location, catalog_acting_role(), CATALOG_SELECT));

	read_claims(&crawler, found ? found->name : database, location);
	foreach(cell, findings)
	{
		CatalogFinding *finding = lfirst(cell);

		CHECK_FOR_INTERRUPTS();
		if (finding->name != NULL)
			settle(&crawler, finding);
	}
	return findings;
}
