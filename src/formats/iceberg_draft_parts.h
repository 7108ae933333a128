/*
 * iceberg_draft_parts.h
 *		What the files that edit a draft share.
 */
#ifndef CATALOG_ICEBERG_DRAFT_PARTS_H
#define CATALOG_ICEBERG_DRAFT_PARTS_H

#include "formats/iceberg_draft.h"

#define CATALOG_MAX_FORMAT_VERSION 3
#define CATALOG_FIRST_PARTITION_ID 1000

#define catalog_draft_refuse(...)                                                      \
	ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE), errmsg(__VA_ARGS__)))
#define catalog_draft_conflict(...)                                                    \
	ereport(ERROR, (errcode(ERRCODE_T_R_SERIALIZATION_FAILURE), errmsg(__VA_ARGS__)))

typedef struct CatalogSeriesInfo
{
	const char *array;
	const char *id;
	const char *current;
	const char *noun;
} CatalogSeriesInfo;

extern const CatalogSeriesInfo catalog_series[CATALOG_SERIES_COUNT];

/* A field of a schema at any depth, or the element, key or value of one. */
typedef struct CatalogDraftField
{
	int32 id;
	char *name;	   /* "address.city" */
	char *type;	   /* without spaces; "struct", "list" or "map" if not primitive */
	int abilities; /* the transforms that apply to it */
	bool required;
	bool always_present; /* it and all around it are required fields of structs */
	bool in_collection;
	CatalogDoc *holder; /* the object that has its id, under this key: */
	const char *id_key;
} CatalogDraftField;

#define CATALOG_CAN_IDENTITY 0x01
#define CATALOG_CAN_BUCKET 0x02
#define CATALOG_CAN_TRUNCATE 0x04
#define CATALOG_CAN_DAY 0x08
#define CATALOG_CAN_HOUR 0x10

typedef struct CatalogDraftSchema
{
	List *fields; /* in the order in which a new table numbers them */
	List *by_id;
	List *by_name;
	List *identifiers; /* sorted ids */
} CatalogDraftSchema;

/* A place in a CatalogCollection. */
typedef struct CatalogDraftEntry
{
	CatalogDoc *item; /* NULL once it has been taken out */
	bool is_new;
	List
		*refs; /* of a snapshot: entries of the branches and tags that were set to it */
} CatalogDraftEntry;

/* Snapshots and their files are found by a snapshot's id, and the others by name. */
static inline Bytes
catalog_draft_id_key(const int64 *id)
{
	return (Bytes){(const uint8 *) id, sizeof(int64)};
}

/* iceberg_draft.c */
extern CatalogDoc *catalog_draft_array(const CatalogDraft *draft, const char *key);
extern CatalogDoc *catalog_draft_find(List *objects, const char *key, int64 id);
extern int64 catalog_draft_int_property(const CatalogDraft *draft, const char *key,
										int64 otherwise);

/* iceberg_draft_index.c */
extern List *catalog_draft_entries(CatalogDraft *draft, CatalogCollection collection);
extern CatalogDraftEntry *catalog_draft_look_up(CatalogDraft *draft,
												CatalogCollection collection,
												Bytes key);
extern CatalogDraftEntry *catalog_draft_put(CatalogDraft *draft,
											CatalogCollection collection,
											CatalogDoc *item);
extern void catalog_draft_take_out(CatalogDraft *draft, CatalogCollection collection,
								   Bytes key);
extern void catalog_draft_store_indexes(CatalogDraft *draft);

/* iceberg_draft_update.c */
extern int64 catalog_draft_enter(CatalogDraft *draft, CatalogSeries series,
								 CatalogDoc *item, int64 lowest_id,
								 bool (*same)(CatalogDraft *draft, CatalogDoc *a,
											  CatalogDoc *b));
extern void catalog_draft_choose(CatalogDraft *draft, CatalogSeries series, int64 id);
extern void catalog_draft_set_location(CatalogDraft *draft, const char *location);
extern void catalog_draft_set_properties(CatalogDraft *draft, List *members);

/* iceberg_draft_schema.c */
extern CatalogDraftSchema *catalog_draft_schema(CatalogDraft *draft, CatalogDoc *schema,
												int format_version);
extern CatalogDraftField *catalog_draft_field(const CatalogDraftSchema *schema,
											  int64 id);
extern CatalogDraftField *catalog_draft_field_named(const CatalogDraftSchema *schema,
													char *name);
extern void catalog_draft_renumber(CatalogDoc *schema, CatalogDoc *spec,
								   CatalogDoc *order, int format_version);
extern void catalog_draft_add_schema(CatalogDraft *draft, CatalogDoc *update);

/* iceberg_draft_default.c */
extern void catalog_draft_check_defaults(const CatalogDraftField *field,
										 int format_version);

/* iceberg_draft_layout.c */
extern void catalog_draft_add_spec(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_add_sort_order(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_check_layout(CatalogDraft *draft);

/* iceberg_draft_snapshots.c */
extern void catalog_draft_add_snapshot(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_remove_snapshots(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_set_ref(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_remove_ref(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_set_statistics(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_remove_statistics(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_set_partition_statistics(CatalogDraft *draft,
												   CatalogDoc *update);
extern void catalog_draft_remove_partition_statistics(CatalogDraft *draft,
													  CatalogDoc *update);
extern void catalog_draft_finish_snapshot_log(CatalogDraft *draft);

/* iceberg_draft_view.c */
extern void catalog_draft_add_view_version(CatalogDraft *draft, CatalogDoc *update);
extern void catalog_draft_finish_view(CatalogDraft *draft);

#endif /* CATALOG_ICEBERG_DRAFT_PARTS_H */
