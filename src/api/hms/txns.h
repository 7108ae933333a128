/*
 * txns.h
 *		What the methods for transactions and for locks share.
 */
#ifndef CATALOG_HMS_TXNS_H
#define CATALOG_HMS_TXNS_H

#include "api/hms/hms.h"
#include "formats/hive_txn.h"
#include "model/txn.h"

/* SQL for a time as Hive gives those of transactions and locks. */
#define HMS_MILLISECONDS(column) "(extract(epoch FROM " column ") * 1000)::bigint"

/* Hive has no state for one that has expired but is yet to be aborted. */
static inline bool
catalog_hms_txn_is_aborted(const CatalogTxn *txn)
{
	return txn->state == CATALOG_TXN_ABORTED || txn->state == CATALOG_TXN_EXPIRED;
}

/* Unless the transaction is open, fails the call with Hive's own exception. */
static inline CatalogTxn *
catalog_hms_require_open(HmsCall *call, CatalogTxn *txn)
{
	call->raises = catalog_hms_txn_is_aborted(txn) ? HMS_TXN_ABORTED : HMS_NO_SUCH_TXN;
	catalog_txn_require_open(txn);
	call->raises = HMS_NO_EXCEPTION;
	return txn;
}

/* valid_ids.c */
extern HiveValidIds catalog_hms_valid_ids(char *table, CatalogValidIds valid);
extern CatalogValidIds catalog_hms_parse_valid_txns(const char *list);

#endif /* CATALOG_HMS_TXNS_H */
