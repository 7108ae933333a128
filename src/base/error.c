/*
 * error.c
 *		Replacing one error by another.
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
