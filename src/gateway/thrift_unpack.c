/*
 * thrift_unpack.c
 *		A reply from its packed form, which may be cut into pieces anywhere.
 */
#include <stdlib.h>

#include "formats/thrift_pack.h"
#include "gateway/thrift.h"

static Bytes
take(Bytes *piece, size_t most)
{
	Bytes taken = {piece->data, most < piece->length ? most : piece->length};

	piece->data += taken.length;
	piece->length -= taken.length;
	return taken;
}

/* Consumes some of a piece that is not empty, and returns what that yields, if any. */
Bytes
gateway_unpack(ThriftUnpacker *unpacker, Bytes *piece)
{
	Bytes run;

	while (unpacker->missing == 0)
	{
		if (piece->length == 0)
			return (Bytes){0};
		unpacker->header = unpacker->header << 8 | *take(piece, 1).data;
		if (++unpacker->header_bytes < THRIFT_RUN_HEADER_BYTES)
			continue;

		unpacker->header_bytes = 0;
		if (unpacker->header == THRIFT_RUN_KEPT)
			return (Bytes){unpacker->kept, unpacker->kept_length};
		unpacker->missing = unpacker->header & ~THRIFT_RUN_KEPT;
		if ((unpacker->header & THRIFT_RUN_KEPT) != 0)
		{
			unpacker->kept = gateway_resize(unpacker->kept, unpacker->missing);
			unpacker->kept_length = 0;
		}
	}

	run = take(piece, unpacker->missing);
	unpacker->missing -= run.length;
	if ((unpacker->header & THRIFT_RUN_KEPT) != 0)
	{
		memcpy(unpacker->kept + unpacker->kept_length, run.data, run.length);
		unpacker->kept_length += run.length;
	}
	return run;
}

void
gateway_unpacker_clear(ThriftUnpacker *unpacker)
{
	free(unpacker->kept);
	*unpacker = (ThriftUnpacker){0};
}
