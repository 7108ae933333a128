/*
 * crawl.h
 *		Finding the tables beneath a location, and registering them.
 */
#ifndef CATALOG_CRAWL_H
#define CATALOG_CRAWL_H

#include "base/progress.h"
#include "storage/file.h"
#include "types/data_type.h"
#include "types/name.h"
#include "types/partition_name.h"

typedef enum CatalogCrawlAction
{
	CATALOG_CRAWL_PENDING, /* a table, not yet compared with the catalog */
	CATALOG_CRAWL_CREATED,
	CATALOG_CRAWL_UPDATED,
	CATALOG_CRAWL_UNCHANGED,
	CATALOG_CRAWL_CONFLICT,
	CATALOG_CRAWL_SKIPPED,
	CATALOG_CRAWL_FAILED
} CatalogCrawlAction;

/* Something that the crawler came upon, and what it did about it. */
typedef struct CatalogFinding
{
	CatalogCrawlAction action;
	char *location;
	char *name; /* of the directory, until a table is known to have another */
	const char *format;
	char *detail;

	/* Of an Iceberg table. */
	char *metadata_location;
	char *stated_location; /* if the metadata puts the table somewhere else */

	/* Of a Parquet dataset. */
	List *fields;	  /* of CatalogTypeField, less the keys */
	List *keys;		  /* of CatalogColumn */
	List *partitions; /* their directories, relative to the location */
} CatalogFinding;

typedef struct CatalogSurvey
{
	List *findings;
	MemoryContext context; /* for the findings */
	CatalogProgress progress;
} CatalogSurvey;

/* crawl.c */
extern List *catalog_crawl(const char *location, CatalogName database, bool dry_run);

/* crawl_survey.c */
extern List *catalog_survey(CatalogPath root);
extern List *catalog_survey_list(CatalogSurvey *survey, CatalogPath directory,
								 bool recursive);
extern CatalogFinding *catalog_survey_add(CatalogSurvey *survey, CatalogPath path,
										  const char *format);
extern void catalog_survey_skip(CatalogSurvey *survey, CatalogPath path,
								const char *format, const char *reason);
extern void catalog_survey_conclude(CatalogSurvey *survey, CatalogFinding *finding,
									CatalogCrawlAction action, const char *detail);

/* crawl_iceberg.c */
extern bool catalog_survey_iceberg(CatalogSurvey *survey, CatalogPath directory);

/* crawl_dataset.c */
extern void catalog_survey_dataset(CatalogSurvey *survey, CatalogPath directory);

/* crawl_schema.c */
extern CatalogType *catalog_merge_types(CatalogType *a, CatalogType *b);
extern char *catalog_merge_fields(List **fields, List *more);
extern char *catalog_directory_partition(const char *directory,
										 CatalogPartitionName *parts);
extern List *catalog_infer_keys(List *partitions);

#endif /* CATALOG_CRAWL_H */
