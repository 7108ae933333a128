/*
 * store.h
 *		What each kind of store provides.  Private to this folder.
 */
#ifndef CATALOG_STORE_H
#define CATALOG_STORE_H

#include "storage/file.h"

/* As in file.h, where no comment says otherwise.  Every key has been checked. */
typedef struct CatalogDriver
{
	const char *prefix; /* of the canonical locations that it serves */
	void (*check)(const CatalogStore *store);
	bool (*list)(CatalogPath directory, const CatalogListing *listing);
	bool (*stat)(CatalogPath path, CatalogFile *file);

	/* Returns how much it read, which is less only at the end of the file. */
	size_t (*read)(CatalogPath path, int64 offset, char *buffer, size_t length);

	/* Returns NULL if the file is too large. */
	char *(*read_all)(CatalogPath path, size_t max_bytes, size_t *length);
	void (*write)(CatalogPath path, const char *data, size_t length);
	void (*move)(CatalogPath from, CatalogPath to);
	bool (*remove_file)(CatalogPath path);
	bool (*remove_directory)(CatalogPath path);

	/* NULL where one at a time is as fast. */
	void (*remove_files)(CatalogPath directory, List *names);
} CatalogDriver;

struct CatalogStore
{
	const CatalogDriver *driver;
	char *root; /* the canonical location less the prefix; ends in a slash */
	Jsonb *options;
};

extern const CatalogDriver catalog_local_driver;
extern const CatalogDriver catalog_s3_driver;

/* file.c */
extern bool catalog_key_is_plain(const char *key);
extern bool catalog_name_is_listable(CatalogPath directory, const char *name);
extern void catalog_store_check_option_names(const CatalogStore *store,
											 const char *const *known);
pg_noreturn extern void catalog_storage_failed(const char *verb, const char *location,
											   const char *reason);

/* local_root.c */
extern char *catalog_local_root(const CatalogStore *store);

#endif /* CATALOG_STORE_H */
