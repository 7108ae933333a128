/*
 * pack.c
 *		Cutting a reply into the runs of formats/thrift_pack.h, if its caller asks.
 *
 * Between these calls a run is always open, so whoever writes to "out" need not
 * know of them.
 */
#include "postgres.h"

#include "port/pg_bswap.h"

#include "api/hms/hms.h"
#include "formats/thrift_pack.h"

static void
write_header(HmsCall *call, uint32 header)
{
	header = pg_hton32(header);
	catalog_thrift_write_raw(&call->out, &header, sizeof(header));
	call->packing.saved -= THRIFT_RUN_HEADER_BYTES;
}

static void
open_run(HmsCall *call)
{
	write_header(call, 0);
	call->packing.run_start = call->out.length;
}

/* Empties "out", whose bytes have been spooled or are not wanted. */
void
catalog_hms_begin_output(HmsCall *call)
{
	call->out.length = 0;
	call->packing.kept_length = 0;
	if (call->spool.length == 0)
		call->packing.saved = 0;
	if (call->packing.is_wanted)
		open_run(call);
}

/* Comes before "out" is spooled or sent. */
void
catalog_hms_end_output(HmsCall *call)
{
	size_t start = call->packing.run_start;
	uint32 header = pg_hton32((uint32) (call->out.length - start));

	if (call->packing.is_wanted)
		memcpy(call->out.data + start - sizeof(header), &header, sizeof(header));
}

/* Writes bytes that the next item is likely to have too. */
void
catalog_hms_write_recurring(HmsCall *call, Bytes bytes)
{
	HmsPacking *packing = &call->packing;

	Assert(bytes.length > 0);
	if (!packing->is_wanted || bytes.length > THRIFT_MAX_KEPT_BYTES)
	{
		catalog_thrift_write_raw(&call->out, bytes.data, bytes.length);
		return;
	}

	catalog_hms_end_output(call);
	if (bytes.length == packing->kept_length &&
		memcmp(bytes.data, call->out.data + packing->kept_start, bytes.length) == 0)
	{
		write_header(call, THRIFT_RUN_KEPT);
		packing->saved += (int64) bytes.length;
	}
	else
	{
		write_header(call, THRIFT_RUN_KEPT | (uint32) bytes.length);
		packing->kept_start = call->out.length;
		packing->kept_length = bytes.length;
		catalog_thrift_write_raw(&call->out, bytes.data, bytes.length);
	}
	open_run(call);
}
