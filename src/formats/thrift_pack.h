/*
 * thrift_pack.h
 *		The packed form of a reply, between the extension and the gateway.
 *
 * Most of a partition's bytes are the same as its neighbour's, so they cross the
 * database's connection once.  A packed reply is a series of runs, each a big-endian
 * uint32 and as many bytes as that says.  If its top bit is set, the receiver also
 * keeps those bytes; and that bit with no length stands for the bytes last kept.
 */
#ifndef CATALOG_THRIFT_PACK_H
#define CATALOG_THRIFT_PACK_H

#define THRIFT_RUN_HEADER_BYTES 4
#define THRIFT_RUN_KEPT 0x80000000U

/* Bounds the receiver's memory, and the work that one piece can give it. */
#define THRIFT_MAX_KEPT_BYTES (32 << 10)

#endif /* CATALOG_THRIFT_PACK_H */
