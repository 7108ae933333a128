/*
 * thrift_scan.h
 *		Finding where a message of Thrift's binary protocol ends, as it arrives.
 */
#ifndef CATALOG_THRIFT_SCAN_H
#define CATALOG_THRIFT_SCAN_H

#include "formats/thrift_binary.h"

#define THRIFT_FRAME_HEADER_BYTES 4
#define THRIFT_MAX_NAME_BYTES 255

/* A struct or a collection that has begun. */
typedef struct ThriftLevel
{
	uint32_t left;	  /* values still to come; a map has two to an entry */
	uint8_t wires[2]; /* of the next value, by whether "left" is odd */
	bool is_struct;
} ThriftLevel;

typedef struct ThriftScanner
{
	/* What has been found so far. */
	const char *error; /* a constant phrase, or NULL */
	bool is_complete;
	bool is_framed;
	bool has_header; /* the next three are known */
	ThriftMessageKind kind;
	int32_t sequence;
	char name[THRIFT_MAX_NAME_BYTES + 1];

	/* Where the scan stands. */
	size_t left; /* bytes until the frame's end, or else the limit */
	int expected;
	size_t wanted; /* bytes of it that are still to come */
	uint64_t word; /* those that have come, if it is short */
	size_t name_length;
	int depth;
	ThriftLevel levels[THRIFT_MAX_DEPTH];
} ThriftScanner;

extern void catalog_thrift_scan_begin(ThriftScanner *scanner, size_t max_bytes);
extern size_t catalog_thrift_scan(ThriftScanner *scanner, Bytes input);

#endif /* CATALOG_THRIFT_SCAN_H */
