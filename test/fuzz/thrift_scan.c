/*
 * thrift_scan.c
 *		Fuzzes the gateway's scanner.  It must not care how an input is cut up, and
 *		the extension's reader must find a message's end where it does.
 *
 * Link: src/formats/thrift_scan.c src/formats/thrift_read.c src/formats/thrift_types.c
 */
#include <assert.h>

#include "formats/thrift_scan.h"
#include "lib/program.h"

#define MAX_BYTES 3000

static size_t
scan_in_pieces(ThriftScanner *scanner, Bytes input, size_t piece)
{
	size_t used = 0;

	catalog_thrift_scan_begin(scanner, MAX_BYTES);
	while (used < input.length && scanner->error == NULL && !scanner->is_complete)
	{
		size_t left = input.length - used;

		used += catalog_thrift_scan(
			scanner, (Bytes){input.data + used, left < piece ? left : piece});
	}
	return used;
}

static void
check_with_reader(const ThriftScanner *scanner, Bytes message)
{
	static const ThriftMember no_members[] = {{0}};
	ThriftReader reader = catalog_thrift_reader(message, NULL, NULL);
	ThriftMessage header;

	assert(catalog_thrift_read_message(&reader, &header));
	assert(header.sequence == scanner->sequence);
	assert(header.name.length == scanner->name_length);
	assert(memcmp(header.name.data, scanner->name, header.name.length) == 0);
	assert(catalog_thrift_read_members(&reader, no_members, NULL));
	assert(reader.in.left == 0);
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	Bytes input = {data, size};
	ThriftScanner whole;
	ThriftScanner cut;
	size_t used = scan_in_pieces(&whole, input, size);
	size_t frame = whole.is_framed ? THRIFT_FRAME_HEADER_BYTES : 0;

	assert(scan_in_pieces(&cut, input, 1 + size % 7) == used);
	assert(cut.error == whole.error && cut.is_complete == whole.is_complete);
	assert(used <= MAX_BYTES + frame);
	if (whole.is_complete)
		check_with_reader(&whole, (Bytes){data + frame, used - frame});
	return 0;
}
