/*
 * s3_config.c
 *		The options of an S3 root, and its credentials.
 *
 * Credentials come from the options or from the file that they name, never from the
 * environment or a metadata service: those are the server's, and may open far more
 * than an administrator meant to.  No error here quotes an option's value, since a
 * secret may have been put in the wrong one.
 */
#include "postgres.h"

#include "utils/builtins.h"

#include "base/json.h"
#include "base/text.h"
#include "storage/s3.h"

#define DEFAULT_TIMEOUT 30
#define MAX_TIMEOUT 3600

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789.-_"

static const char *const option_names[] = {"endpoint",
										   "region",
										   "path_style",
										   "timeout",
										   "access_key_id",
										   "secret_access_key",
										   "session_token",
										   "credentials_file",
										   "profile",
										   "ca_file",
										   NULL};

pg_noreturn static void
invalid_option(const char *name, const char *detail)
{
	ereport(ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("invalid option \"%s\"", name), errdetail_internal("%s", detail)));
}

static bool
consists_of(const char *str, const char *characters)
{
	return *str != '\0' && str[strspn(str, characters)] == '\0';
}

static bool
are_complete(CatalogS3Credentials credentials)
{
	return credentials.access_key_id != NULL && credentials.secret_access_key != NULL &&
		   catalog_s3_is_key(credentials.access_key_id) &&
		   catalog_s3_is_key(credentials.secret_access_key) &&
		   (credentials.session_token == NULL ||
			catalog_s3_is_key(credentials.session_token));
}

static CatalogS3Credentials
credentials_option(Jsonb *options)
{
	CatalogS3Credentials given = {catalog_json_get_text(options, "access_key_id"),
								  catalog_json_get_text(options, "secret_access_key"),
								  catalog_json_get_text(options, "session_token")};
	bool any_given =
		given.access_key_id || given.secret_access_key || given.session_token;
	char *file = catalog_json_get_text(options, "credentials_file");
	char *profile = catalog_json_get_text(options, "profile");

	if (file == NULL)
	{
		if (profile != NULL)
			invalid_option("profile", "It needs \"credentials_file\".");
		if (any_given && !are_complete(given))
			invalid_option("access_key_id",
						   "It goes together with \"secret_access_key\", and keys are "
						   "printable ASCII without spaces.");
		return given;
	}
	if (any_given)
		invalid_option("credentials_file", "It cannot be combined with keys.");
	if (!is_absolute_path(file))
		invalid_option("credentials_file", "It must be an absolute path.");
	return catalog_s3_read_credentials(file, profile ? profile : "default");
}

static char *
checked_endpoint(const char *option)
{
	char *endpoint = catalog_fold(option);
	size_t length = strlen(endpoint);

	if (length > 0 && endpoint[length - 1] == '/')
		endpoint[length - 1] = '\0';
	if ((strncmp(endpoint, "http://", 7) != 0 &&
		 strncmp(endpoint, "https://", 8) != 0) ||
		!consists_of(strchr(endpoint, '/') + 2, NAME_CHARACTERS ":[]"))
		invalid_option("endpoint",
					   "It must be http:// or https://, a host, and at most a port.");
	return endpoint;
}

static bool
is_address(const char *endpoint)
{
	const char *host = strchr(endpoint, '/') + 2;

	return *host == '[' || consists_of(host, "0123456789.:");
}

CatalogS3Config
catalog_s3_config(const CatalogStore *store)
{
	char *region = catalog_json_get_text(store->options, "region");
	char *endpoint = catalog_json_get_text(store->options, "endpoint");
	char *path_style = catalog_json_get_text(store->options, "path_style");
	char *timeout = catalog_json_get_text(store->options, "timeout");
	int64 seconds = DEFAULT_TIMEOUT;
	CatalogS3Config config = {.bucket =
								  pnstrdup(store->root, strcspn(store->root, "/")),
							  .region = region ? region : "us-east-1"};

	catalog_store_check_option_names(store, option_names);

	/* Old Hadoop put keys in the authority. */
	if (!consists_of(config.bucket, NAME_CHARACTERS))
		ereport(
			ERROR,
			(errcode(ERRCODE_INVALID_PARAMETER_VALUE),
			 errmsg("invalid bucket name in the location of a storage root"),
			 errdetail("It can hold letters, digits, dots, hyphens and underscores.")));
	if (!consists_of(config.region, NAME_CHARACTERS))
		invalid_option("region", "It must be a name such as us-east-1.");
	config.endpoint = endpoint ? checked_endpoint(endpoint)
							   : psprintf("https://s3.%s.amazonaws.com", config.region);

	/* Amazon's certificates do not cover a host made of a bucket with dots. */
	config.path_style = endpoint != NULL || strpbrk(config.bucket, "._") != NULL;
	if (path_style != NULL && !parse_bool(path_style, &config.path_style))
		invalid_option("path_style", "It must be true or false.");
	if (!config.path_style && is_address(config.endpoint))
		invalid_option("path_style",
					   "It must be true if the endpoint is an IP address.");

	config.ca_file = catalog_json_get_text(store->options, "ca_file");
	if (config.ca_file != NULL && !is_absolute_path(config.ca_file))
		invalid_option("ca_file", "It must be an absolute path.");

	if (timeout != NULL && (!catalog_parse_count(timeout, &seconds) || seconds < 1 ||
							seconds > MAX_TIMEOUT))
		invalid_option("timeout",
					   "It must be from 1 to " CppAsString2(MAX_TIMEOUT) " seconds.");
	config.timeout = (int) seconds;
	config.credentials = credentials_option(store->options);
	return config;
}

/* The path's key within its bucket.  That of a root is empty or ends in a slash. */
char *
catalog_s3_key(CatalogPath path)
{
	return psprintf("%s%s", strchr(path.store->root, '/') + 1, path.key);
}

/* What the keys of everything in a directory start with. */
char *
catalog_s3_prefix(CatalogPath directory)
{
	return psprintf("%s%s", catalog_s3_key(directory),
					*directory.key != '\0' ? "/" : "");
}
