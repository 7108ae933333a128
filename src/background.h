/*
 * background.h
 *		The optional background worker that runs maintenance.
 */
#ifndef CATALOG_BACKGROUND_H
#define CATALOG_BACKGROUND_H

extern void catalog_register_background_worker(void);

#endif /* CATALOG_BACKGROUND_H */
