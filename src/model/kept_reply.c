/*
 * kept_reply.c
 *		Replies that are kept, so that a request sent twice is carried out once.
 *
 * A reply is stored in the transaction that does the work, under a key that the
 * client chose.  Each role has keys of its own.
 */
#include "postgres.h"

#include "utils/fmgroids.h"
#include "utils/fmgrprotos.h"

#include "base/row.h"
#include "base/text.h"
#include "model/change.h"
#include "model/gate.h"
#include "model/kept_reply.h"

/* Beyond the lifetime, for requests that are slow to arrive. */
#define GRACE_MINUTES 30

/* Waits for any request that has the key now, and holds it until commit. */
CatalogKeptReply
catalog_reply_claim(const char *key, const char *request)
{
	static const char *const columns[] = {"status", "request_hash", "body", NULL};
	static const CatalogLookup by_key = {"kept_replies", "kept_replies_pkey",
										 "key_hash", F_BYTEAEQ, columns};
	CatalogKeptReply reply = {.key_hash = catalog_sha256(psprintf(
								  "%s %s", quote_identifier(catalog_actor()), key)),
							  .request_hash = catalog_sha256(request)};
	CatalogRow *row;
	uint64 lock;

	memcpy(&lock, VARDATA(DatumGetPointer(reply.key_hash)), sizeof(lock));
	catalog_gate_enter(CATALOG_GATE_REPLY, lock, ExclusiveLock);
	row = catalog_lookup_row(&by_key, reply.key_hash, CATALOG_SEE_LATEST);
	if (row != NULL)
	{
		(void) catalog_next_tid(row);
		reply.status = catalog_next_int4(row);
		reply.is_of_another_request = DatumGetBool(
			DirectFunctionCall2(byteane, catalog_next_datum(row), reply.request_hash));
		reply.body = catalog_next_text(row);
	}
	return reply;
}

/* Takes what catalog_reply_claim() gave, with the status and the body filled in. */
void
catalog_reply_keep(const CatalogKeptReply *reply)
{
	catalog_insert_row("kept_replies",
					   {"created_at", catalog_arg_time(GetCurrentTimestamp())},
					   {"status", catalog_arg_int4(reply->status)},
					   {"key_hash", catalog_arg(BYTEAOID, reply->key_hash)},
					   {"request_hash", catalog_arg(BYTEAOID, reply->request_hash)},
					   {"body", catalog_arg_text(reply->body)});
}

/* A step of maintenance. */
bool
catalog_replies_forget_old(void)
{
	catalog_query_bulk(
		CATALOG_SEE_CURRENT,
		"DELETE FROM catalog_internal.kept_replies"
		" WHERE created_at < statement_timestamp() - make_interval(mins => $1)",
		catalog_arg_int4(CATALOG_REPLY_LIFETIME_MINUTES + GRACE_MINUTES));
	return false;
}
