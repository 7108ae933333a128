/*
 * action.h
 *		The kinds of change, and what each needs.
 */
#ifndef CATALOG_ACTION_H
#define CATALOG_ACTION_H

/* Privileges, as bits.  The first five are stored. */
#define CATALOG_SELECT 0x01
#define CATALOG_UPDATE 0x02
#define CATALOG_ALTER 0x04
#define CATALOG_DROP 0x08
#define CATALOG_CREATE 0x10
#define CATALOG_ALL_PRIVILEGES 0x1F
#define CATALOG_OWN 0x4000
#define CATALOG_ADMINISTER 0x8000

/* How an object's row is locked. */
typedef enum CatalogLock
{
	CATALOG_LOCK_SHARE,	   /* to change what is beneath it, beside other writers */
	CATALOG_LOCK_ROW,	   /* to update it in a way that those need not know of */
	CATALOG_LOCK_EXCLUSIVE /* to keep them out; the row must then be updated */
} CatalogLock;

typedef enum CatalogAction
{
	CATALOG_CREATE_CATALOG,
	CATALOG_ALTER_CATALOG,
	CATALOG_DROP_CATALOG,
	CATALOG_CREATE_DATABASE,
	CATALOG_ALTER_DATABASE,
	CATALOG_RENAME_DATABASE,
	CATALOG_DROP_DATABASE,
	CATALOG_CREATE_TABLE,
	CATALOG_ALTER_TABLE,
	CATALOG_RENAME_TABLE,
	CATALOG_DROP_TABLE,
	CATALOG_UNDROP_TABLE,
	CATALOG_COMMIT_TABLE,
	CATALOG_ADD_PARTITIONS,
	CATALOG_ALTER_PARTITION,
	CATALOG_RENAME_PARTITION,
	CATALOG_DROP_PARTITIONS,
	CATALOG_UNDROP_PARTITIONS,
	CATALOG_REPLACE_PARTITIONS,
	CATALOG_RELOCATE,
	CATALOG_ACTION_COUNT
} CatalogAction;

/* An action that creates an object takes its privilege and lock on the parent. */
typedef struct CatalogActionInfo
{
	const char *event_type;
	int privilege;
	CatalogLock lock;
} CatalogActionInfo;

extern const CatalogActionInfo catalog_actions[CATALOG_ACTION_COUNT];

#endif /* CATALOG_ACTION_H */
