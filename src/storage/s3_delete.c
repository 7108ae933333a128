/*
 * s3_delete.c
 *		Deleting many S3 objects in few requests.
 *
 * DeleteObjects takes a thousand keys, but not every store has it, and its XML cannot
 * carry every key.  What it does not delete for certain gets a request of its own,
 * which either succeeds or gives an error that names the file.
 */
#include "postgres.h"

#include "common/base64.h"
#include "common/md5.h"
#include "utils/memutils.h"

#include "storage/s3.h"

#define KEYS_PER_REQUEST 1000

/* XML lacks most control characters, and a parser that trims would hit another key. */
static bool
survives_xml(const char *key)
{
	for (const char *p = key; *p != '\0'; p++)
	{
		if ((unsigned char) *p < ' ')
			return false;
	}
	return key[0] != ' ' && key[strlen(key) - 1] != ' ';
}

/* NULL where MD5 is forbidden, as under FIPS. */
static char *
checksum_header(const StringInfoData *body)
{
	uint8 digest[MD5_DIGEST_LENGTH];
	char encoded[2 * MD5_DIGEST_LENGTH] = {0};
	const char *problem;

	if (!pg_md5_binary(body->data, body->len, digest, &problem) ||
		pg_b64_encode((const void *) digest, sizeof(digest), encoded,
					  sizeof(encoded) - 1) < 0)
		return NULL;
	return psprintf("content-md5:%s", encoded);
}

/* Does in one request what a List of DELETEs would.  Returns whether all are gone. */
static bool
delete_together(CatalogPath directory, List *deletes)
{
	CatalogS3Request *request = catalog_s3_request("POST", "delete from", directory);
	CatalogHttpResponse *response;
	StringInfoData body;
	char *checksum;
	ListCell *cell;

	initStringInfo(&body);
	appendStringInfoString(&body, "<Delete><Quiet>true</Quiet>");
	foreach(cell, deletes)
	{
		appendStringInfoString(&body, "<Object><Key>");
		catalog_xml_append_text(&body, ((CatalogS3Request *) lfirst(cell))->key);
		appendStringInfoString(&body, "</Key></Object>");
	}
	appendStringInfoString(&body, "</Delete>");
	checksum = checksum_header(&body);
	if (checksum == NULL)
		return false;

	request->key = NULL;
	request->headers = list_make2(checksum, "content-type:application/xml");
	request->http.request.body = body.data;
	request->http.request.body_length = body.len;
	request->http.request.max_bytes += body.len;
	catalog_s3_add_parameter(request, "delete", "");
	response = catalog_s3_send(request);

	/* A store that does not answer would not answer a thousand requests either. */
	if (response->failure != NULL)
		catalog_storage_failed(request->verb, directory.location, response->failure);
	return response->status == 200 && strstr(response->body, "<DeleteResult") != NULL &&
		   strstr(response->body, "<Error>") == NULL;
}

/* A few at a time, so that a refusal stops the rest. */
static void
delete_singly(List *deletes)
{
	for (int done = 0; done < list_length(deletes); done += CATALOG_HTTP_CONCURRENCY)
	{
		List *round =
			list_truncate(list_copy_tail(deletes, done), CATALOG_HTTP_CONCURRENCY);
		ListCell *cell;

		catalog_s3_send_all(round);
		foreach(cell, round)
		{
			CatalogS3Request *request = lfirst(cell);

			/* Amazon does not mind if the object is gone already, but others do. */
			if (!catalog_s3_answered(&request->http.response, 404))
				(void) catalog_s3_require_success(request);
		}
	}
}

static void
delete_batch(CatalogPath directory, List *names, int start)
{
	List *together = NIL;
	List *singly = NIL;

	for (int i = start; i < Min(start + KEYS_PER_REQUEST, list_length(names)); i++)
	{
		CatalogS3Request *request = catalog_s3_request(
			"DELETE", "delete", catalog_path_child(directory, list_nth(names, i)));

		if (survives_xml(request->key))
			together = lappend(together, request);
		else
			singly = lappend(singly, request);
	}
	if (list_length(together) < 2 || !delete_together(directory, together))
		singly = list_concat(singly, together);
	delete_singly(singly);
}

void
catalog_s3_remove_files(CatalogPath directory, List *names)
{
	MemoryContext scratch = AllocSetContextCreate(
		CurrentMemoryContext, "catalog deletes", ALLOCSET_DEFAULT_SIZES);
	MemoryContext previous = MemoryContextSwitchTo(scratch);

	for (int done = 0; done < list_length(names); done += KEYS_PER_REQUEST)
	{
		delete_batch(directory, names, done);
		MemoryContextReset(scratch);
	}
	MemoryContextSwitchTo(previous);
	MemoryContextDelete(scratch);
}
