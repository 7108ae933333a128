/*
 * error.c
 *		Surviving an error, replacing one by another, and saying what an
 *		error is about.
 */
#include "postgres.h"

#include "access/xact.h"
#include "utils/resowner.h"

#include "base/error.h"

/*
 * Does the work in a subtransaction.  Returns NULL, or the error that undid it.
 * A request to cancel is not the work's fault, and is passed on.  The work runs
 * in the caller's memory context, so what it allocates is there either way.
 */
ErrorData *
catalog_try(void (*work)(void *arg), void *arg)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;
	ErrorData *volatile error = NULL;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	PG_TRY();
	{
		work(arg);
		ReleaseCurrentSubTransaction();
	}
	PG_CATCH();
	{
		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		RollbackAndReleaseCurrentSubTransaction();
	}
	PG_END_TRY();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;

	if (error != NULL && error->sqlerrcode == ERRCODE_QUERY_CANCELED)
		ReThrowError(error);
	return error;
}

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

/* The message, detail and hint together, for a protocol that has room for one text. */
char *
catalog_error_text(const ErrorData *error)
{
	if (error->detail == NULL && error->hint == NULL)
		return error->message;
	return psprintf("%s. %s%s%s", error->message, error->detail ? error->detail : "",
					error->detail && error->hint ? " " : "",
					error->hint ? error->hint : "");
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
