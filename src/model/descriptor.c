/*
 * descriptor.c
 *		Storage descriptors and the column lists that they share.
 *
 * Both belong to one table.  Sharing them more widely would save little, and
 * would make the writers of different tables meet.
 *
 * Writers of partitions add descriptors without excluding each other.  Whoever
 * does exclude them must therefore use the latest snapshot to reach them all.
 */
#include "postgres.h"

#include "utils/fmgroids.h"

#include "base/arrays.h"
#include "base/row.h"
#include "base/text.h"
#include "model/descriptor.h"
#include "types/location.h"

CatalogColumnArrays
catalog_column_arrays(List *columns)
{
	int count = list_length(columns);
	char **names = palloc(count * sizeof(char *));
	char **types = palloc(count * sizeof(char *));
	char **comments = palloc(count * sizeof(char *));
	Datum *nullable = palloc(count * sizeof(Datum));

	for (int i = 0; i < count; i++)
	{
		CatalogColumn *column = list_nth(columns, i);

		names[i] = column->name;
		types[i] = column->type;
		comments[i] = column->comment;
		nullable[i] = BoolGetDatum(column->nullable);
	}
	return (CatalogColumnArrays){
		catalog_arg_texts(catalog_make_text_array(names, count)),
		catalog_arg_texts(catalog_make_text_array(types, count)),
		catalog_arg_pointer(BOOLARRAYOID,
							catalog_make_array(nullable, NULL, count, BOOLOID)),
		catalog_arg_texts(catalog_make_text_array(comments, count))};
}

/* Reads the four arrays from a result row. */
List *
catalog_next_columns(CatalogRow *row)
{
	List *names = catalog_array_strings(catalog_next_varlena(row));
	List *types = catalog_array_strings(catalog_next_varlena(row));
	ArrayType *nullable = catalog_next_varlena(row);
	List *comments = catalog_array_strings(catalog_next_varlena(row));
	int count = list_length(names);
	List *columns = NIL;

	if (list_length(types) != count || list_length(comments) != count ||
		ArrayGetNItems(ARR_NDIM(nullable), ARR_DIMS(nullable)) != count ||
		ARR_HASNULL(nullable))
		ereport(ERROR,
				(errcode(ERRCODE_DATA_CORRUPTED),
				 errmsg("a stored list of columns has arrays of unequal length")));

	for (int i = 0; i < count; i++)
	{
		CatalogColumn *column = palloc(sizeof(CatalogColumn));

		column->name = list_nth(names, i);
		column->type = list_nth(types, i);
		column->nullable = ((bool *) ARR_DATA_PTR(nullable))[i];
		column->comment = list_nth(comments, i);
		columns = lappend(columns, column);
	}
	return columns;
}

/* NULL if there is none of that name. */
CatalogColumn *
catalog_find_column(List *columns, const char *name)
{
	ListCell *cell;

	foreach(cell, columns)
	{
		if (catalog_same_name(((CatalogColumn *) lfirst(cell))->name, name))
			return lfirst(cell);
	}
	return NULL;
}

/* For finding many.  Of two with one name, it holds the first. */
CatalogNameMap *
catalog_column_map(List *columns)
{
	CatalogNameMap *map = catalog_name_map(list_length(columns));
	ListCell *cell;

	foreach(cell, columns)
	{
		CatalogColumn *column = lfirst(cell);

		(void) catalog_name_map_add(map, column->name, column);
	}
	return map;
}

List *
catalog_column_list_read(int64 id, CatalogSight sight)
{
	static const char *const columns[] = {"names", "types", "nullable", "comments",
										  NULL};
	static const CatalogLookup by_id = {"column_lists", "column_lists_pkey", "id",
										F_INT8EQ, columns};
	CatalogRow *row = id ? catalog_lookup_row(&by_id, Int64GetDatum(id), sight) : NULL;

	if (row == NULL)
		return NIL;
	(void) catalog_next_tid(row);
	return catalog_next_columns(row);
}

int64
catalog_column_list_insert(int64 table_id, List *columns)
{
	CatalogColumnArrays arrays = catalog_column_arrays(columns);
	int64 id = catalog_next_id();

	catalog_execute("INSERT INTO catalog_internal.column_lists"
					" (id, table_id, names, types, nullable, comments)"
					" VALUES ($1, $2, $3, $4, $5, $6)",
					catalog_arg_id(id), catalog_arg_id(table_id), arrays.names,
					arrays.types, arrays.nullable, arrays.comments);
	return id;
}

/* The id of an equal list, which is inserted if need be; 0 for no columns. */
int64
catalog_column_list_intern(int64 table_id, List *columns)
{
	CatalogColumnArrays arrays = catalog_column_arrays(columns);
	CatalogRow *row;

	if (columns == NIL)
		return 0;
	row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT id FROM catalog_internal.column_lists WHERE table_id = $1"
		" AND (names, types, nullable, comments) = ($2, $3, $4, $5) LIMIT 1",
		catalog_arg_id(table_id), arrays.names, arrays.types, arrays.nullable,
		arrays.comments);
	return row ? catalog_next_int8(row) : catalog_column_list_insert(table_id, columns);
}

/* Partitions that had the old columns get the new ones, with no work apiece. */
int64
catalog_column_list_replace(int64 table_id, int64 old_id, List *columns)
{
	int64 id = catalog_column_list_insert(table_id, columns);

	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH gone AS (DELETE FROM catalog_internal.column_lists WHERE id = $2"
		"  AND NOT EXISTS (SELECT FROM catalog_internal.descriptors"
		"   WHERE table_id = $1 AND engine_columns_id = $2))"
		" UPDATE catalog_internal.descriptors SET columns_id = $3"
		" WHERE table_id = $1 AND columns_id IS NOT DISTINCT FROM $2",
		catalog_arg_id(table_id), catalog_arg_id(old_id), catalog_arg_id(id));
	return id;
}

/* Gives the table and all of its partitions the columns of this descriptor. */
void
catalog_column_lists_reset(int64 table_id, const CatalogDescriptor *lists)
{
	catalog_query(
		CATALOG_SEE_LATEST,
		"WITH gone AS (DELETE FROM catalog_internal.column_lists WHERE table_id = $1"
		"  AND id IS DISTINCT FROM $2 AND id IS DISTINCT FROM $3)"
		" UPDATE catalog_internal.descriptors SET columns_id = $2, engine_columns_id = $3"
		" WHERE table_id = $1",
		catalog_arg_id(table_id), catalog_arg_id(lists->columns_id),
		catalog_arg_id(lists->engine_columns_id));
}

static CatalogDescriptor *
read_descriptor(CatalogRow *row)
{
	CatalogDescriptor *descriptor = palloc(sizeof(CatalogDescriptor));

	descriptor->id = catalog_next_int8(row);
	descriptor->columns_id = catalog_next_int8(row);
	descriptor->location = catalog_next_text(row);
	descriptor->storage = catalog_next_varlena(row);
	descriptor->engine_columns_id = catalog_next_int8(row);
	return descriptor;
}

CatalogDescriptor *
catalog_descriptor_read(int64 id, CatalogSight sight)
{
	static const char *const columns[] = {"id",		 "columns_id",		  "location",
										  "storage", "engine_columns_id", NULL};
	static const CatalogLookup by_id = {"descriptors", "descriptors_pkey", "id",
										F_INT8EQ, columns};
	CatalogRow *row = catalog_lookup_row(&by_id, Int64GetDatum(id), sight);

	if (row == NULL)
		ereport(ERROR, (errcode(ERRCODE_DATA_CORRUPTED),
						errmsg("storage descriptor %lld is missing", (long long) id),
						errhint("Run catalog.check_integrity().")));
	(void) catalog_next_tid(row);
	return read_descriptor(row);
}

/* The columns as engines know them. */
List *
catalog_descriptor_engine_columns(const CatalogDescriptor *descriptor,
								  CatalogSight sight)
{
	return catalog_column_list_read(descriptor->engine_columns_id
										? descriptor->engine_columns_id
										: descriptor->columns_id,
									sight);
}

List *
catalog_descriptors_of(int64 table_id, CatalogSight sight)
{
	List *rows =
		catalog_query(sight,
					  "SELECT id, columns_id, location, storage, engine_columns_id"
					  " FROM catalog_internal.descriptors WHERE table_id = $1",
					  catalog_arg_id(table_id));
	ListCell *cell;

	foreach(cell, rows)
		lfirst(cell) = read_descriptor(lfirst(cell));
	return rows;
}

void
catalog_descriptor_insert(int64 table_id, const CatalogDescriptor *descriptor)
{
	catalog_execute("INSERT INTO catalog_internal.descriptors"
					" (id, table_id, columns_id, location, storage, engine_columns_id)"
					" VALUES ($1, $2, $3, $4, $5, $6)",
					catalog_arg_id(descriptor->id), catalog_arg_id(table_id),
					catalog_arg_id(descriptor->columns_id),
					catalog_arg_text(descriptor->location),
					catalog_arg_jsonb(descriptor->storage),
					catalog_arg_id(descriptor->engine_columns_id));
}

/*
 * Sets the id to that of an equal descriptor, inserting one if need be.  A race
 * leaves two, which does no harm.
 */
void
catalog_descriptor_intern(int64 table_id, CatalogDescriptor *descriptor)
{
	CatalogRow *row = catalog_query_row(
		CATALOG_SEE_CURRENT,
		"SELECT id FROM catalog_internal.descriptors"
		" WHERE table_id = $1 AND columns_id IS NOT DISTINCT FROM $2"
		"  AND location IS NOT DISTINCT FROM $3 AND storage = $4"
		"  AND engine_columns_id IS NOT DISTINCT FROM $5 LIMIT 1",
		catalog_arg_id(table_id), catalog_arg_id(descriptor->columns_id),
		catalog_arg_text(descriptor->location), catalog_arg_jsonb(descriptor->storage),
		catalog_arg_id(descriptor->engine_columns_id));

	if (row != NULL)
		descriptor->id = catalog_next_int8(row);
	else
	{
		descriptor->id = catalog_next_id();
		catalog_descriptor_insert(table_id, descriptor);
	}
}

/* Changes the location and storage of everything that has this descriptor. */
void
catalog_descriptor_update(const CatalogDescriptor *descriptor)
{
	catalog_query(CATALOG_SEE_LATEST,
				  "UPDATE catalog_internal.descriptors SET location = $2, storage = $3"
				  " WHERE id = $1",
				  catalog_arg_id(descriptor->id),
				  catalog_arg_text(descriptor->location),
				  catalog_arg_jsonb(descriptor->storage));
}

/* Is any database, table or partition, live or dropped, at or beneath this? */
bool
catalog_location_in_use(const char *location)
{
	return catalog_query(
			   CATALOG_SEE_LATEST,
			   "SELECT FROM catalog_internal.descriptors WHERE " CATALOG_LOCATION_WITHIN
			   " UNION ALL SELECT FROM catalog_internal.partitions WHERE " CATALOG_LOCATION_WITHIN
			   " UNION ALL SELECT FROM catalog_internal.namespaces WHERE " CATALOG_LOCATION_WITHIN
			   " UNION ALL SELECT FROM catalog_internal.dropped_partitions"
			   " WHERE " CATALOG_CHUNK_WITHIN(
				   "$2") " UNION ALL SELECT FROM catalog_internal.dropped_partitions"
						 " WHERE " CATALOG_CHUNK_HOLDS(
							 "$2") "  AND EXISTS (SELECT FROM unnest(partitions) p"
								   "   WHERE catalog_internal.location_within(p.location, $1))"
								   " LIMIT 1",
			   catalog_arg_text(location),
			   catalog_arg_text(catalog_location_canonical(location))) != NIL;
}

CatalogArg
catalog_arg_ancestors(const char *location)
{
	return catalog_arg(BYTEAARRAYOID, catalog_location_ancestor_keys(
										  catalog_location_canonical(location)));
}
