/*
 * file.h
 *		Local files and S3 objects behind one interface.
 *
 * Everything here is cancellable, and reports a failure of the store as SQLSTATE
 * 58030 with the location.  Nothing here checks privileges; see lake/root.h.
 */
#ifndef CATALOG_FILE_H
#define CATALOG_FILE_H

#include "datatype/timestamp.h"
#include "lib/stringinfo.h"
#include "nodes/pg_list.h"
#include "utils/jsonb.h"

#include "base/compat.h"

/* A storage root, with all that is needed to reach it. */
typedef struct CatalogStore CatalogStore;

/* A file or directory at or beneath a root. */
typedef struct CatalogPath
{
	CatalogStore *store;
	const char *key;	  /* relative to the root; no slash at either end */
	const char *location; /* as the user spelt it */
} CatalogPath;

typedef struct CatalogFile
{
	const char *name; /* relative to the directory that is being listed */
	bool is_directory;
	bool is_link; /* a symbolic one, which only a listing of directories gives */
	int64 size;
	TimestampTz modified_at;
	TimestampTz renamed_at; /* or later; 0 where files cannot be renamed */
	bool is_implied;		/* a directory that will go with the last thing in it */
} CatalogFile;

/* Returns whether to look inside, if it is given a directory. */
typedef bool (*CatalogFileVisitor)(const CatalogFile *file, void *arg);

typedef struct CatalogListing
{
	int max_depth;		   /* 1 for the directory's own entries; 0 for no limit */
	bool directories_only; /* spares a stat() of each file */
	CatalogFileVisitor visit;
	void *arg;
} CatalogListing;

/* Stores are made from canonical locations; a scheme that we lack gives 0A000. */
extern CatalogStore *catalog_store_make(const char *canonical, Jsonb *options);
extern void catalog_store_require_scheme(const char *canonical, const char *location);
extern bool catalog_store_is_local(const CatalogStore *store);
extern void catalog_store_check(const CatalogStore *store);

extern CatalogPath catalog_path_child(CatalogPath directory, const char *name);

/*
 * Visits each directory before what it holds, in no other order; on S3, keys imply
 * their directories.  What the visitor allocates is soon freed.  Returns false if
 * there is no such directory.  Symbolic links are not followed.
 */
extern bool catalog_file_list(CatalogPath directory, const CatalogListing *listing);

/* These two return false if there is no such file. */
extern bool catalog_file_stat(CatalogPath path, CatalogFile *file);
extern bool catalog_file_delete(CatalogPath path);

/* Deletes those that exist of a List of names relative to the directory. */
extern void catalog_files_delete(CatalogPath directory, List *names);

/* A file that is missing or too short is an error, as is one over max_bytes. */
extern char *catalog_file_read(CatalogPath path, int64 offset, size_t length);
extern StringInfo catalog_file_read_all(CatalogPath path, size_t max_bytes);

/*
 * Creates a file and its missing parents, whole or not at all, and is durable when it
 * returns.  A file that is there already stays as it is, and is an error.
 */
extern void catalog_file_write(CatalogPath path, const char *data, size_t length);

/*
 * Creates missing parents, replaces a file that is in the way, and is durable when it
 * returns.  On S3 only a file can be moved, not a directory.
 */
extern void catalog_file_check_move(CatalogPath from, CatalogPath to);
extern void catalog_file_move(CatalogPath from, CatalogPath to);

/* Removes a directory if it is empty, and returns whether it is gone. */
extern bool catalog_directory_remove(CatalogPath path);

#endif /* CATALOG_FILE_H */
