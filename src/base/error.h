/*
 * error.h
 *		Replacing one error by another.
 */
#ifndef CATALOG_ERROR_H
#define CATALOG_ERROR_H

extern ErrorData *catalog_catch_error(MemoryContext context, int sqlerrcode);

#endif /* CATALOG_ERROR_H */
