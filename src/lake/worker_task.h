/*
 * worker_task.h
 *		What the worker does to storage for each kind of intent.
 */
#ifndef CATALOG_WORKER_TASK_H
#define CATALOG_WORKER_TASK_H

#include "model/file_work.h"
#include "storage/file.h"

/* The files that a delete has left. */
typedef struct CatalogDeletion
{
	const CatalogWork *work;
	int64 spared;
	int64 elsewhere;
} CatalogDeletion;

/* A task returns why it left files behind, or NULL if it left none. */
typedef const char *(*CatalogWorkTask)(const CatalogWork *work);

/* worker_directory.c */
extern const char *catalog_work_delete_directory(const CatalogWork *work);
extern const char *catalog_work_delete_database(const CatalogWork *work);
extern const char *catalog_work_move_directory(const CatalogWork *work);

/* worker_iceberg.c */
extern const char *catalog_work_purge_iceberg(const CatalogWork *work);
extern const char *catalog_work_delete_metadata(const CatalogWork *work);

/* worker_task.c */
extern CatalogPath catalog_work_open(const CatalogWork *work, const char *location);
extern bool catalog_deletion_spares(CatalogDeletion *deletion, const CatalogFile *file);
extern const char *catalog_deletion_report(const CatalogDeletion *deletion);
extern void catalog_work_remove_parents(const CatalogWork *work, const char *path,
										const char *base);

#endif /* CATALOG_WORKER_TASK_H */
