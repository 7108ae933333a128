/*
 * maintain.h
 *		One round of all maintenance.
 */
#ifndef CATALOG_MAINTAIN_H
#define CATALOG_MAINTAIN_H

/* "checkpoint" commits if it can.  The memory context must outlast that. */
extern void catalog_maintain(void (*checkpoint)(void));

#endif /* CATALOG_MAINTAIN_H */
