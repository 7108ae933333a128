/*
 * gate.h
 *		Heavyweight locks, for what has no row to lock or needs a fair queue.
 *
 * A name that Hive locks need not exist, and a table's own row would make the
 * drawing of a write id wait for unrelated changes.  A gate is held until the end
 * of the PostgreSQL transaction, unless it is left earlier.
 */
#ifndef CATALOG_GATE_H
#define CATALOG_GATE_H

#include "miscadmin.h"
#include "storage/lock.h"

/* These go in the tag's last field, where pg_advisory_lock() puts 1 or 2. */
typedef enum CatalogGate
{
	CATALOG_GATE_TURNSTILE = 0xCB00, /* by object: locking its row; see lock.c */
	CATALOG_GATE_PUBLISH,			 /* just one: numbering events */
	CATALOG_GATE_REPLY,	   /* by the hash of an idempotency key: answering it */
	CATALOG_GATE_NAME,	   /* by the hash of a path: joining its queue */
	CATALOG_GATE_DRAW,	   /* just one: drawing a transaction's id */
	CATALOG_GATE_OPENING,  /* by that id: its row is not yet committed */
	CATALOG_GATE_WRITE_ID, /* by table: drawing a write id */
	CATALOG_GATE_COMMIT	   /* by table: committing updates or deletes */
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

/* Returns false rather than wait. */
static inline bool
catalog_gate_try(CatalogGate gate, uint64 key, LOCKMODE mode)
{
	LOCKTAG tag = catalog_gate_tag(gate, key);

	return LockAcquire(&tag, mode, false, true) != LOCKACQUIRE_NOT_AVAIL;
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
	if (!catalog_gate_try(gate, key, ShareLock))
		return true;
	catalog_gate_leave(gate, key, ShareLock);
	return false;
}

#endif /* CATALOG_GATE_H */
