/*
 * s3.c
 *		The driver for S3.
 *
 * S3 has only keys.  A directory exists while some key starts with its name and a
 * slash, if only the empty object of just that name, by which Hadoop marks one.
 */
#include "postgres.h"

#include "storage/s3.h"

/* A larger object is copied in parts: S3 requires that from 5 GB, and it is faster. */
#define PART_BYTES (INT64CONST(64) << 20)
#define MAX_PARTS 10000

static CatalogHttpResponse *
perform(CatalogS3Request *request)
{
	(void) catalog_s3_send(request);
	return catalog_s3_require_success(request);
}

static bool
stat_object(CatalogPath path, const char *verb, CatalogFile *file)
{
	CatalogS3Request *request = catalog_s3_request("HEAD", verb, path);
	CatalogHttpResponse *response = catalog_s3_send(request);

	if (catalog_s3_answered(response, 404))
		return false;
	if (catalog_s3_require_success(request)->content_length < 0)
		catalog_s3_malformed(request);
	file->size = response->content_length;
	file->modified_at = response->modified_at;
	file->renamed_at = 0;
	return true;
}

static bool
s3_stat(CatalogPath path, CatalogFile *file)
{
	if (*path.key != '\0' && stat_object(path, "stat", file))
		return true;
	file->is_directory = true;
	return catalog_s3_first_keys(path, 1) != NIL || *catalog_s3_key(path) == '\0';
}

/* A GET of a root could be one of the bucket, which would answer with a listing. */
static CatalogS3Request *
read_request(CatalogPath path, size_t max_bytes)
{
	CatalogS3Request *request = catalog_s3_request("GET", "read", path);

	if (*path.key == '\0')
		catalog_storage_failed("read", path.location, "not a regular file");
	request->http.request.max_bytes = max_bytes;
	return request;
}

static size_t
s3_read(CatalogPath path, int64 offset, char *buffer, size_t length)
{
	CatalogS3Request *request = read_request(path, length);
	CatalogHttpResponse *response;

	request->headers = list_make1(psprintf("range:bytes=" INT64_FORMAT "-" INT64_FORMAT,
										   offset, offset + (int64) length - 1));
	response = catalog_s3_send(request);
	if (catalog_s3_answered(response, 416))
		return 0;

	/* Any other status means that the server ignored the range. */
	if (catalog_s3_require_success(request)->status != 206 && offset > 0)
		catalog_s3_malformed(request);
	memcpy(buffer, response->body, response->length);
	pfree(response->body);
	return response->length;
}

static char *
s3_read_all(CatalogPath path, size_t max_bytes, size_t *length)
{
	CatalogS3Request *request = read_request(path, max_bytes);
	CatalogHttpResponse *response = catalog_s3_send(request);

	if (response->is_too_large && response->status == 200)
		return NULL;
	*length = catalog_s3_require_success(request)->length;
	return response->body;
}

static bool
holds(CatalogPath path, const char *data, size_t length)
{
	size_t found_length;
	const char *found = s3_read_all(path, length, &found_length);

	return found != NULL && found_length == length && memcmp(found, data, length) == 0;
}

static void
s3_write(CatalogPath path, const char *data, size_t length)
{
	CatalogS3Request *request = catalog_s3_request("PUT", "write", path);

	if (length > 0)
		request->http.request.body = data;
	request->http.request.body_length = length;
	request->headers = list_make1("if-none-match:*");

	/* What is in the way may be our own, from an attempt whose answer was lost. */
	if (!catalog_s3_answered(catalog_s3_send(request), 412))
		(void) catalog_s3_require_success(request);
	else if (request->attempts == 1 || !holds(path, data, length))
		catalog_storage_failed("write", path.location, strerror(EEXIST));
}

static CatalogS3Request *
copy_request(CatalogPath from, CatalogPath to)
{
	CatalogS3Request *request = catalog_s3_request("PUT", "copy to", to);
	char *source = psprintf("/%s%s", from.store->root, from.key);

	request->headers =
		list_make1(psprintf("x-amz-copy-source:%s", catalog_s3_escape(source, true)));
	return request;
}

/* An element without which the answer to a request that was sent is no success. */
static char *
required_result(CatalogS3Request *request, const char *name)
{
	const char *xml = catalog_s3_require_success(request)->body;
	char *value = catalog_xml_text(xml, name);

	if (value == NULL)
		catalog_s3_malformed(request);
	return value;
}

static CatalogS3Request *
upload_request(const char *method, CatalogPath to, const char *upload)
{
	CatalogS3Request *request = catalog_s3_request(method, "copy to", to);

	catalog_s3_add_parameter(request, upload ? "uploadId" : "uploads",
							 upload ? upload : "");
	return request;
}

static List *
part_requests(CatalogPath from, CatalogPath to, int64 size, const char *upload)
{
	int64 part_bytes = Max(PART_BYTES, size / MAX_PARTS + 1);
	List *parts = NIL;

	for (int64 left = size; left > 0; left -= part_bytes)
	{
		CatalogS3Request *part = copy_request(from, to);

		parts = lappend(parts, part);
		part->headers = lappend(
			part->headers,
			psprintf("x-amz-copy-source-range:bytes=" INT64_FORMAT "-" INT64_FORMAT,
					 size - left, size - left + Min(left, part_bytes) - 1));
		catalog_s3_add_parameter(part, "partNumber",
								 psprintf("%d", list_length(parts)));
		catalog_s3_add_parameter(part, "uploadId", upload);
	}
	return parts;
}

/* Returns the request that ends the copy, sent. */
static CatalogS3Request *
copy_in_parts(CatalogPath from, CatalogPath to, int64 size)
{
	CatalogS3Request *request = upload_request("POST", to, NULL);
	StringInfoData body;
	char *upload;
	List *parts;
	ListCell *cell;

	(void) catalog_s3_send(request);
	upload = required_result(request, "UploadId");
	parts = part_requests(from, to, size, upload);
	catalog_s3_send_all(parts);

	initStringInfo(&body);
	appendStringInfoString(&body, "<CompleteMultipartUpload>");
	foreach(cell, parts)
	{
		CatalogS3Request *part = lfirst(cell);
		const char *xml = part->http.response.body;
		char *tag = catalog_xml_next(&xml, "ETag");

		/* The parts of an unfinished upload are invisible, but are paid for. */
		if (tag == NULL || !catalog_s3_answered(&part->http.response, 200))
		{
			(void) catalog_s3_send(upload_request("DELETE", to, upload));
			(void) catalog_s3_require_success(part);
			catalog_s3_malformed(part);
		}
		appendStringInfo(&body,
						 "<Part><PartNumber>%d</PartNumber><ETag>%s</ETag></Part>",
						 foreach_current_index(cell) + 1, tag);
	}
	appendStringInfoString(&body, "</CompleteMultipartUpload>");

	request = upload_request("POST", to, upload);
	request->http.request.body = body.data;
	request->http.request.body_length = body.len;
	(void) catalog_s3_send(request);
	return request;
}

/* S3 cannot rename.  The source is deleted only once the copy is confirmed. */
static void
s3_move(CatalogPath from, CatalogPath to)
{
	CatalogS3Config source = catalog_s3_config(from.store);
	CatalogS3Config target = catalog_s3_config(to.store);
	CatalogS3Request *copy;
	CatalogFile file;

	if (strcmp(source.endpoint, target.endpoint) != 0)
		ereport(ERROR,
				(errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
				 errmsg("cannot move \"%s\" to \"%s\"", from.location, to.location),
				 errdetail("Their storage roots have different endpoints.")));
	if (!stat_object(from, "move", &file))
		catalog_storage_failed("move", from.location, "no such file");
	if (strcmp(source.bucket, target.bucket) == 0 &&
		strcmp(catalog_s3_key(from), catalog_s3_key(to)) == 0)
		return;

	if (file.size > PART_BYTES)
		copy = copy_in_parts(from, to, file.size);
	else
	{
		copy = copy_request(from, to);
		(void) catalog_s3_send(copy);
	}
	(void) required_result(copy, "ETag");
	(void) perform(catalog_s3_request("DELETE", "delete", from));
}

/* DELETE succeeds whether or not there was anything to delete, so we look first. */
static bool
s3_remove_file(CatalogPath path)
{
	CatalogFile file;

	if (!stat_object(path, "delete", &file))
		return false;
	(void) perform(catalog_s3_request("DELETE", "delete", path));
	return true;
}

static bool
s3_remove_directory(CatalogPath path)
{
	List *keys = catalog_s3_first_keys(path, 2);
	CatalogS3Request *request = catalog_s3_request("DELETE", "remove", path);

	request->key = catalog_s3_prefix(path);
	if (list_length(keys) != 1 || strcmp(linitial(keys), request->key) != 0)
		return keys == NIL;
	(void) perform(request);
	return true;
}

/* Makes no request, so that a root can be registered while its store is down. */
static void
s3_check(const CatalogStore *store)
{
	(void) catalog_s3_config(store);
}

const CatalogDriver catalog_s3_driver = {
	.prefix = "s3://",
	.check = s3_check,
	.list = catalog_s3_list,
	.stat = s3_stat,
	.read = s3_read,
	.read_all = s3_read_all,
	.write = s3_write,
	.move = s3_move,
	.remove_file = s3_remove_file,
	.remove_directory = s3_remove_directory,
	.remove_files = catalog_s3_remove_files,
};
