/*
 * spool.c
 *		Bytes of any amount that are written once and then read once.
 *
 * They are kept in a temporary file, so temp_file_limit and temp_tablespaces apply.
 */
#include "postgres.h"

#include "base/spool.h"

/* The file will outlast any subtransaction that begins after this call. */
void
catalog_spool_init(CatalogSpool *spool)
{
	*spool =
		(CatalogSpool){.context = CurrentMemoryContext, .owner = CurrentResourceOwner};
}

static void
seek(CatalogSpool *spool, int64 position)
{
	/* An offset past the end of the first segment carries over into the next. */
	if (BufFileSeek(spool->file, 0, position, SEEK_SET) != 0)
		ereport(ERROR, (errcode_for_file_access(),
						errmsg("could not seek in temporary file")));
}

void
catalog_spool_append(CatalogSpool *spool, void *data, size_t length)
{
	/* BufFile allocates again whenever it starts a segment. */
	MemoryContext context = MemoryContextSwitchTo(spool->context);

	if (spool->file == NULL)
	{
		ResourceOwner owner = CurrentResourceOwner;

		CurrentResourceOwner = spool->owner;
		spool->file = BufFileCreateTemp(false);
		CurrentResourceOwner = owner;
	}
	BufFileWrite(spool->file, data, length);
	spool->length += (int64) length;
	MemoryContextSwitchTo(context);
}

/* Overwrites bytes that were appended before. */
void
catalog_spool_patch(CatalogSpool *spool, int64 position, void *data, size_t length)
{
	seek(spool, position);
	BufFileWrite(spool->file, data, length);
	seek(spool, spool->length);
}

/* Ends writing and starts reading. */
void
catalog_spool_rewind(CatalogSpool *spool)
{
	if (spool->file != NULL)
		seek(spool, 0);
}

/* Returns how many bytes it read, which is fewer only at the end. */
size_t
catalog_spool_read(CatalogSpool *spool, void *data, size_t length)
{
	return spool->file ? BufFileRead(spool->file, data, length) : 0;
}

/* Leaves the spool empty, and fit for use. */
void
catalog_spool_discard(CatalogSpool *spool)
{
	if (spool->file != NULL)
		BufFileClose(spool->file);
	spool->file = NULL;
	spool->length = 0;
}
