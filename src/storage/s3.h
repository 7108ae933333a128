/*
 * s3.h
 *		What the files of the S3 driver share.
 */
#ifndef CATALOG_S3_H
#define CATALOG_S3_H

#include "storage/http.h"
#include "storage/store.h"

/* Without an access key, requests go unsigned. */
typedef struct CatalogS3Credentials
{
	char *access_key_id;
	char *secret_access_key;
	char *session_token;
} CatalogS3Credentials;

/* A root's options, checked and with their defaults. */
typedef struct CatalogS3Config
{
	char *bucket;
	char *region;
	char *endpoint; /* scheme and host, without the bucket */
	char *ca_file;	/* NULL for the system's certificates */
	bool path_style;
	int timeout;
	CatalogS3Credentials credentials;
} CatalogS3Config;

typedef struct CatalogS3Request
{
	CatalogPath path; /* whose root serves it, and which errors name */
	const char *verb; /* for errors */
	const char *key;  /* within the bucket; NULL for the bucket itself */
	List *parameters; /* each "name=value", escaped */

	/* The caller sets the method, body, max_bytes, and headers in lower case. */
	CatalogHttp http;
	List *headers;
	int attempts;
} CatalogS3Request;

/* s3_config.c */
extern CatalogS3Config catalog_s3_config(const CatalogStore *store);
extern char *catalog_s3_key(CatalogPath path);
extern char *catalog_s3_prefix(CatalogPath directory);

/* s3_credentials.c */
extern bool catalog_s3_is_key(const char *str);
extern CatalogS3Credentials catalog_s3_read_credentials(const char *path,
														const char *profile);

/* s3_sign.c */
extern char *catalog_s3_escape(const char *str, bool keep_slashes);
extern void catalog_s3_sign(CatalogS3Request *request);

/* s3_request.c */
extern CatalogS3Request *catalog_s3_request(const char *method, const char *verb,
											CatalogPath path);
extern void catalog_s3_add_parameter(CatalogS3Request *request, const char *name,
									 const char *value);
extern void catalog_s3_send_all(List *requests);
extern CatalogHttpResponse *catalog_s3_send(CatalogS3Request *request);
extern bool catalog_s3_answered(const CatalogHttpResponse *response, long status);
extern CatalogHttpResponse *catalog_s3_require_success(CatalogS3Request *request);
pg_noreturn extern void catalog_s3_malformed(const CatalogS3Request *request);

/* s3_xml.c */
extern char *catalog_xml_next(const char **cursor, const char *name);
extern char *catalog_xml_text(const char *xml, const char *name);
extern void catalog_xml_append_text(StringInfo xml, const char *str);

/* s3_delete.c */
extern void catalog_s3_remove_files(CatalogPath directory, List *names);

/* s3_list.c */
extern bool catalog_s3_list(CatalogPath directory, const CatalogListing *listing);
extern List *catalog_s3_first_keys(CatalogPath directory, int count);

#endif /* CATALOG_S3_H */
