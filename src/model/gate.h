/*
 * gate.h
 *		Heavyweight locks that put Hive's transactions and locks in order.
 *
 * These have no row to lock instead: a locked name need not exist, and a table's
 * own row would make an allocation wait for unrelated changes.  A gate is held
 * until the end of the PostgreSQL transaction, unless it is left earlier.
 */
#ifndef CATALOG_GATE_H
#define CATALOG_GATE_H

#include "miscadmin.h"
#include "storage/lock.h"

/* These go in the tag's last field, clear of lock.c and of pg_advisory_lock(). */
typedef enum CatalogGate
{
	CATALOG_GATE_NAME = 0xCB00, /* by the hash of a path: joining its queue */
	CATALOG_GATE_DRAW,			/* just one: drawing a transaction's id */
	CATALOG_GATE_OPENING,		/* by that id: its row is not yet committed */
	CATALOG_GATE_WRITE_ID,		/* by table: drawing a write id */
	CATALOG_GATE_COMMIT			/* by table: committing updates or deletes */
} CatalogGate;

static inline LOCKTAG
catalog_gate_tag(CatalogGate gate, uint64 key)
{
	LOCKTAG tag;

	SET_LOCKTAG_ADVISORY(tag, MyDatabaseId, (uint32) (key >> 32), (uint32) key, gate);
	return tag;
}

static inline void
catalog_gate_enter(CatalogGate gate, uint64 key, LOCKMODE mode)
{
	LOCKTAG tag = catalog_gate_tag(gate, key);

	(void) LockAcquire(&tag, mode, false, false);
}

static inline void
catalog_gate_leave(CatalogGate gate, uint64 key, LOCKMODE mode)
{
	LOCKTAG tag = catalog_gate_tag(gate, key);

	LockRelease(&tag, mode, false);
}

/* Does another session hold it exclusively? */
static inline bool
catalog_gate_is_shut(CatalogGate gate, uint64 key)
{
	LOCKTAG tag = catalog_gate_tag(gate, key);

	if (LockAcquire(&tag, ShareLock, false, true) == LOCKACQUIRE_NOT_AVAIL)
		return true;
	LockRelease(&tag, ShareLock, false);
	return false;
}

#endif /* CATALOG_GATE_H */
