/*
 * error.h
 *		Surviving an error, replacing one by another, and saying what an
 *		error is about.
 */
#ifndef CATALOG_ERROR_H
#define CATALOG_ERROR_H

/* The object that errors are about, for checks that see only a value. */
typedef struct CatalogSubject
{
	ErrorContextCallback callback;
	const char *noun;
	const char *name;
} CatalogSubject;

extern void catalog_subject_begin(CatalogSubject *subject, const char *noun,
								  const char *name);
extern void catalog_subject_end(const CatalogSubject *subject);

extern ErrorData *catalog_try(void (*work)(void *arg), void *arg);
extern ErrorData *catalog_catch_error(MemoryContext context, int sqlerrcode);
extern char *catalog_error_text(const ErrorData *error);

#endif /* CATALOG_ERROR_H */
