/*
 * thrift.h
 *		What the readers of Thrift's two protocols share.
 */
#ifndef CATALOG_THRIFT_H
#define CATALOG_THRIFT_H

#include "base/bytes.h"

/* An array of values, each in place; "items" is NULL if the list is absent. */
typedef struct ThriftList
{
	void *items;
	int count;
} ThriftList;

/* Returns zeroed memory, which is for the caller to free; never NULL. */
typedef void *(*ThriftAllocator)(size_t size);

#endif /* CATALOG_THRIFT_H */
