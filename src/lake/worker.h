/*
 * worker.h
 *		Carrying out file work.
 */
#ifndef CATALOG_WORKER_H
#define CATALOG_WORKER_H

#include "types/name.h"

/* "checkpoint" commits if it can.  The memory context must outlast that. */
extern void catalog_do_file_work(void (*checkpoint)(void));
extern void catalog_move_table(CatalogName name, char *location, void (*commit)(void));

#endif /* CATALOG_WORKER_H */
