/*
 * s3_list.c
 *		Listing trees of S3 keys in few requests.
 *
 * A flat listing returns a thousand keys a request, whatever directories they are
 * in, but its pages come one after another.  A delimited one returns one directory's
 * entries, so that its subdirectories can be listed side by side, or not at all,
 * but at a request each.  Flat is best for small directories and delimited for large
 * ones, and which we have shows only as we go.  So a scan starts flat, and:
 *
 * - jumps over the rest of a directory that the caller does not want to look into;
 * - hands the rest of a subdirectory that fills much of a page to a scan of its own;
 * - turns delimited when that has happened several pages in a row.
 *
 * A scan of the last level that the caller wants is delimited from the start.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/datetime.h"
#include "utils/memutils.h"

#include "base/text.h"
#include "storage/s3.h"

/* A thousand keys of a kilobyte each, escaped. */
#define MAX_PAGE_BYTES (4 << 20)

/* A page is heavy if it gets through no more of the directory's entries than this. */
#define HEAVY_PAGE_ENTRIES 4
#define HEAVY_PAGES_TO_DELIMIT 3

/* U+10FFFF, the last character there is. */
#define LAST_CHARACTER "\xF4\x8F\xBF\xBF"

/* The listing of one directory.  Its strings are keys, or their starts, in full. */
typedef struct Scan
{
	char *prefix;
	int depth; /* of the directory's own entries */
	bool is_delimited;
	int heavy_pages;

	char *last;	  /* the key seen last, whose directories have been visited */
	char *passed; /* a directory whose keys are of no more interest, or NULL */
	char *after;  /* where the next page starts, unless there is a token */
	char *token;
} Scan;

typedef struct Lister
{
	CatalogPath top;
	size_t top_length; /* of its prefix */
	const CatalogListing *listing;
	bool exists;

	List *waiting;		   /* of Scan; the last is served first */
	MemoryContext lasting; /* holds those */
	MemoryContext visitor;
} Lister;

typedef struct Entry
{
	char *key;
	int64 size;
	TimestampTz modified_at;
} Entry;

typedef struct Page
{
	List *entries; /* objects, and then common prefixes */
	char *token;   /* NULL on the last page */
} Page;

static bool
starts_with(const char *str, const char *prefix)
{
	return prefix != NULL && strncmp(str, prefix, strlen(prefix)) == 0;
}

static CatalogS3Request *
list_request(CatalogPath directory, const char *prefix)
{
	CatalogS3Request *request = catalog_s3_request("GET", "list", directory);

	request->key = NULL;
	request->http.request.max_bytes = MAX_PAGE_BYTES;
	catalog_s3_add_parameter(request, "list-type", "2");
	catalog_s3_add_parameter(request, "prefix", prefix);

	/* A key may hold characters that XML cannot. */
	catalog_s3_add_parameter(request, "encoding-type", "url");
	return request;
}

/* Decodes in place.  Returns false for a bad escape, or one of a zero byte. */
static bool
unescape(char *key)
{
	char *out = key;

	for (const char *in = key; *in != '\0'; in++, out++)
	{
		if (*in != '%')
			*out = (char) (*in == '+' ? ' ' : *in);
		else if (isxdigit((unsigned char) in[1]) && isxdigit((unsigned char) in[2]))
		{
			*out = (char) strtol((char[]){in[1], in[2], '\0'}, NULL, 16);
			if (*out == '\0')
				return false;
			in += 2;
		}
		else
			return false;
	}
	*out = '\0';
	return true;
}

/* Such as 2026-01-31T23:59:59.123Z. */
static bool
parse_time(const char *str, TimestampTz *result)
{
	char buffer[MAXDATELEN + MAXDATEFIELDS];
	char *fields[MAXDATEFIELDS];
	int types[MAXDATEFIELDS];
	int count;
	int kind;
	int zone;
	struct pg_tm tm;
	fsec_t fraction;

	return ParseDateTime(str, buffer, sizeof(buffer), fields, types, MAXDATEFIELDS,
						 &count) == 0 &&
		   catalog_decode_datetime(fields, types, count, &kind, &tm, &fraction,
								   &zone) == 0 &&
		   kind == DTK_DATE && tm2timestamp(&tm, fraction, &zone, result) == 0;
}

static bool
parse_object(const char *xml, Entry *entry)
{
	char *size = catalog_xml_text(xml, "Size");
	char *modified_at = catalog_xml_text(xml, "LastModified");

	return size != NULL && catalog_parse_count(size, &entry->size) &&
		   modified_at != NULL && parse_time(modified_at, &entry->modified_at);
}

static List *
parse_entries(const CatalogS3Request *request, const char *prefix, bool objects)
{
	const char *cursor = request->http.response.body;
	bool is_escaped =
		catalog_same_text(catalog_xml_text(cursor, "EncodingType"), "url");
	List *entries = NIL;
	char *xml;

	while ((xml = catalog_xml_next(&cursor, objects ? "Contents" : "CommonPrefixes")))
	{
		Entry *entry = palloc0(sizeof(Entry));

		CHECK_FOR_INTERRUPTS();
		entry->key = catalog_xml_text(xml, objects ? "Key" : "Prefix");
		if (entry->key == NULL || (is_escaped && !unescape(entry->key)) ||
			!starts_with(entry->key, prefix) || (objects && !parse_object(xml, entry)))
			catalog_s3_malformed(request);
		entries = lappend(entries, entry);
	}
	return entries;
}

/* Strict, since what is mistaken for an empty directory gets partitions dropped. */
static Page
parse_page(CatalogS3Request *request, const char *prefix)
{
	const char *xml = catalog_s3_require_success(request)->body;
	char *truncated = catalog_xml_text(xml, "IsTruncated");
	Page page = {0};

	if (catalog_same_text(truncated, "true"))
		page.token = catalog_xml_text(xml, "NextContinuationToken");
	if (strstr(xml, "</ListBucketResult>") == NULL ||
		(page.token == NULL && !catalog_same_text(truncated, "false")))
		catalog_s3_malformed(request);
	page.entries = list_concat(parse_entries(request, prefix, true),
							   parse_entries(request, prefix, false));
	return page;
}

/* The first few keys in a directory, its own marker included. */
List *
catalog_s3_first_keys(CatalogPath directory, int count)
{
	char *prefix = catalog_s3_prefix(directory);
	List *keys = NIL;
	Page page = {0};

	/* A page can be short, or even empty, and yet not be the last. */
	do
	{
		CatalogS3Request *request = list_request(directory, prefix);
		char *token = page.token;
		ListCell *cell;

		catalog_s3_add_parameter(request, "max-keys", psprintf("%d", count));
		if (token != NULL)
			catalog_s3_add_parameter(request, "continuation-token", token);
		(void) catalog_s3_send(request);
		page = parse_page(request, prefix);
		if (token != NULL && catalog_same_text(token, page.token))
			catalog_s3_malformed(request);
		foreach(cell, page.entries)
			keys = lappend(keys, ((Entry *) lfirst(cell))->key);
	} while (page.token != NULL && list_length(keys) < count);
	return keys;
}

static char *
copy_string(const char *str)
{
	return str ? pstrdup(str) : NULL;
}

/* Queues a copy, since the original points into a page that is about to be freed. */
static void
enqueue(Lister *lister, Scan scan)
{
	MemoryContext previous = MemoryContextSwitchTo(lister->lasting);
	Scan *copy = palloc(sizeof(Scan));

	*copy = scan;
	copy->is_delimited |= scan.depth == lister->listing->max_depth;
	copy->prefix = pstrdup(scan.prefix);
	copy->last = pstrdup(scan.last);
	copy->passed = copy_string(scan.passed);
	copy->after = copy_string(scan.after);
	copy->token = copy_string(scan.token);
	lister->waiting = lappend(lister->waiting, copy);
	MemoryContextSwitchTo(previous);
}

static Scan
subdirectory_scan(const Scan *parent, char *prefix)
{
	return (Scan){.prefix = prefix, .depth = parent->depth + 1, .last = prefix};
}

/* Shows the visitor a file or directory, and returns whether to look inside. */
static bool
visit(const Lister *lister, const CatalogFile *file)
{
	MemoryContext previous;
	bool look_inside;

	if (!catalog_name_is_listable(lister->top, file->name))
		return false;
	if (!catalog_key_is_plain(file->name))
	{
		ereport(WARNING,
				(errmsg("skipping \"%s/\" in \"%s\"", file->name, lister->top.location),
				 errdetail("No location can name an empty, \".\" or \"..\" segment.")));
		return false;
	}

	previous = MemoryContextSwitchTo(lister->visitor);
	look_inside = lister->listing->visit(file, lister->listing->arg);
	MemoryContextSwitchTo(previous);
	MemoryContextReset(lister->visitor);
	return look_inside;
}

/* Visits the directories that a key is the first to imply, and then its file. */
static void
visit_entry(Lister *lister, Scan *scan, const Entry *entry)
{
	const CatalogListing *listing = lister->listing;
	const char *key = entry->key;
	const char *name = key + lister->top_length;
	const char *rest = key + strlen(scan->prefix);
	const char *slash;

	for (int depth = scan->depth; (slash = strchr(rest, '/')) != NULL; depth++)
	{
		size_t length = slash + 1 - key;

		rest = slash + 1;
		if (strncmp(key, scan->last, length) == 0)
			continue;
		if (!visit(lister, &(CatalogFile){.name = pnstrdup(name, slash - name),
										  .is_directory = true,
										  .is_implied = *rest != '\0'}) ||
			depth == listing->max_depth)
		{
			scan->passed = pnstrdup(key, length);
			return;
		}
		if (scan->is_delimited)
		{
			scan->passed = pnstrdup(key, length);
			enqueue(lister, subdirectory_scan(scan, scan->passed));
			return;
		}
	}

	/* A key that ends in a slash only marks a directory. */
	if (*rest != '\0' && !listing->directories_only)
		(void) visit(lister, &(CatalogFile){.name = name,
											.size = entry->size,
											.modified_at = entry->modified_at});
}

/* How much of the key names an entry of the scan's directory, with its slash if any. */
static size_t
entry_length(const Scan *scan, const char *key)
{
	const char *slash = strchr(key + strlen(scan->prefix), '/');

	return slash ? (size_t) (slash + 1 - key) : strlen(key);
}

/* Starts the next page after the directory that is being passed, if that is a gain. */
static void
jump(Scan *scan)
{
	char *end;

	if (!starts_with(scan->last, scan->passed))
		return;
	end = psprintf("%s" LAST_CHARACTER, scan->passed);
	if (strcmp(end, scan->last) > 0)
	{
		scan->after = end;
		scan->token = NULL;
	}
}

/* Decides how a flat scan goes on, after a page that began so many entries. */
static void
replan(Lister *lister, Scan *scan, int entries)
{
	char *current = pnstrdup(scan->last, entry_length(scan, scan->last));
	bool in_subdirectory = strchr(current + strlen(scan->prefix), '/') != NULL;

	if (entries > HEAVY_PAGE_ENTRIES || !in_subdirectory)
		scan->heavy_pages = 0;
	else
	{
		if (!catalog_same_text(scan->passed, current))
		{
			Scan rest = subdirectory_scan(scan, current);

			rest.last = rest.after = scan->last;
			rest.passed = scan->passed;
			jump(&rest);
			enqueue(lister, rest);
			scan->passed = current;
		}
		scan->heavy_pages++;
	}
	jump(scan);

	/* A token is good only for the kind of listing that gave it. */
	scan->is_delimited =
		scan->heavy_pages >= HEAVY_PAGES_TO_DELIMIT && scan->token == NULL;
}

static CatalogS3Request *
request_page(const Lister *lister, const Scan *scan)
{
	CatalogS3Request *request = list_request(lister->top, scan->prefix);

	if (scan->is_delimited)
		catalog_s3_add_parameter(request, "delimiter", "/");
	if (scan->token != NULL)
		catalog_s3_add_parameter(request, "continuation-token", scan->token);
	else if (scan->after != NULL)
		catalog_s3_add_parameter(request, "start-after", scan->after);
	return request;
}

static void
take_page(Lister *lister, Scan scan, CatalogS3Request *request)
{
	Page page = parse_page(request, scan.prefix);
	int entries = 0;
	ListCell *cell;

	if (page.token != NULL && catalog_same_text(page.token, scan.token))
		catalog_s3_malformed(request);
	lister->exists |= page.entries != NIL;

	foreach(cell, page.entries)
	{
		Entry *entry = lfirst(cell);

		/* Only the order keeps us from visiting a directory twice. */
		if (!scan.is_delimited && strcmp(entry->key, scan.last) < 0)
			catalog_storage_failed("list", lister->top.location,
								   "keys are out of order");
		if (strncmp(entry->key, scan.last, entry_length(&scan, entry->key)) != 0)
			entries++;
		if (!starts_with(entry->key, scan.passed))
			visit_entry(lister, &scan, entry);
		scan.last = entry->key;
	}

	if (page.token == NULL)
		return;
	scan.token = page.token;
	if (!scan.is_delimited && page.entries != NIL)
		replan(lister, &scan, entries);
	enqueue(lister, scan);
}

static void
free_scan(Scan *scan)
{
	char *strings[] = {scan->prefix, scan->last, scan->passed, scan->after,
					   scan->token};

	for (size_t i = 0; i < lengthof(strings); i++)
	{
		if (strings[i] != NULL)
			pfree(strings[i]);
	}
	pfree(scan);
}

/* Fetches a page for each of several scans.  Visitors run once all have arrived. */
static void
run_round(Lister *lister)
{
	List *scans = NIL;
	List *requests = NIL;
	ListCell *scan;
	ListCell *request;

	while (lister->waiting != NIL && list_length(scans) < CATALOG_HTTP_CONCURRENCY)
	{
		scans = lappend(scans, llast(lister->waiting));
		requests = lappend(requests, request_page(lister, llast(scans)));
		lister->waiting = list_delete_last(lister->waiting);
	}
	catalog_s3_send_all(requests);
	forboth(scan, scans, request, requests)
	{
		take_page(lister, *(Scan *) lfirst(scan), lfirst(request));
		free_scan(lfirst(scan));
	}
}

bool
catalog_s3_list(CatalogPath directory, const CatalogListing *listing)
{
	MemoryContext outer = CurrentMemoryContext;
	char *prefix = catalog_s3_prefix(directory);
	Lister lister = {
		.top = directory, .top_length = strlen(prefix), .listing = listing};
	MemoryContext round;

	lister.lasting =
		AllocSetContextCreate(outer, "catalog listing", ALLOCSET_DEFAULT_SIZES);
	lister.visitor = AllocSetContextCreate(lister.lasting, "catalog visitor",
										   ALLOCSET_DEFAULT_SIZES);
	round =
		AllocSetContextCreate(lister.lasting, "catalog pages", ALLOCSET_DEFAULT_SIZES);

	MemoryContextSwitchTo(round);
	enqueue(&lister, (Scan){.prefix = prefix, .depth = 1, .last = prefix});
	while (lister.waiting != NIL)
	{
		MemoryContextReset(round);
		run_round(&lister);
	}
	MemoryContextSwitchTo(outer);
	MemoryContextDelete(lister.lasting);

	/* A bucket exists even when it is empty; a missing one was an error. */
	return lister.exists || *prefix == '\0';
}
