/*
 * worker.h
 *		Carrying out file work.
 */
#ifndef CATALOG_WORKER_H
#define CATALOG_WORKER_H

#include "nodes/pg_list.h"

#include "types/name.h"

/* "checkpoint" commits if it can.  The memory context must outlast that. */
extern void catalog_do_file_work(void (*checkpoint)(void));
extern void catalog_finish_file_work(List *works, void (*checkpoint)(void));
extern void catalog_move_table(CatalogName name, char *location, void (*commit)(void));

#endif /* CATALOG_WORKER_H */
