/*
 * error.c
 *		Replacing one error by another, and saying what an error is about.
 */
#include "postgres.h"

#include "base/error.h"

/*
 * For use in PG_CATCH: rethrows the error unless it has this SQLSTATE.  Nothing
 * has been cleaned up, so the caller must raise another error at once.
 */
ErrorData *
catalog_catch_error(MemoryContext context, int sqlerrcode)
{
	ErrorData *error;

	MemoryContextSwitchTo(context);
	error = CopyErrorData();
	if (error->sqlerrcode != sqlerrcode)
		PG_RE_THROW();
	FlushErrorState();
	return error;
}

static void
name_subject(void *arg)
{
	CatalogSubject *subject = arg;

	errcontext("%s \"%s\"", subject->noun, subject->name);
}

/* Until catalog_subject_end(), errors name this object in their CONTEXT. */
void
catalog_subject_begin(CatalogSubject *subject, const char *noun, const char *name)
{
	*subject =
		(CatalogSubject){{error_context_stack, name_subject, subject}, noun, name};
	error_context_stack = &subject->callback;
}

void
catalog_subject_end(const CatalogSubject *subject)
{
	error_context_stack = subject->callback.previous;
}
