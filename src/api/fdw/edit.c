/*
 * edit.c
 *		What a row given to INSERT or UPDATE says of its partition.
 *
 * Only the columns that differ from the old row count, and for INSERT those that
 * are not NULL.  So a key that is left alone keeps its spelling, and whatever its
 * column cannot show, such as nanoseconds.
 */
#include "postgres.h"

#include "utils/datum.h"
#include "utils/lsyscache.h"

#include "api/fdw/fdw.h"
#include "base/text.h"
#include "types/key_datum.h"

typedef struct Row
{
	const CatalogForeignTable *foreign;
	TupleTableSlot *slot;
	CatalogPartition *before; /* NULL for INSERT, as are the next two */
	Datum *old_values;
	bool *old_nulls;
} Row;

static bool
is_given(const Row *row, AttrNumber column)
{
	int index = column - 1;
	Form_pg_attribute attribute;

	if (column == InvalidAttrNumber)
		return false;
	if (row->before == NULL || row->old_nulls[index])
		return !row->slot->tts_isnull[index];

	attribute = catalog_fdw_column(row->foreign, column);
	return row->slot->tts_isnull[index] ||
		   !datum_image_eq(row->old_values[index], row->slot->tts_values[index],
						   attribute->attbyval, attribute->attlen);
}

/* Did the statement give this attribute?  If so, sets *datum. */
static bool
given_attribute(const Row *row, CatalogAttribute attribute, NullableDatum *datum)
{
	AttrNumber column = row->foreign->attributes[attribute];

	if (!is_given(row, column))
		return false;
	datum->value = slot_getattr(row->slot, column, &datum->isnull);
	return true;
}

/* The spelling of a key's new value, or a null pointer for NULL. */
static char *
spell_key(const Row *row, int key)
{
	const CatalogKeySchema *schema = row->foreign->schema;
	Form_pg_attribute column =
		catalog_fdw_column(row->foreign, row->foreign->keys[key]);
	bool isnull;
	Datum value = slot_getattr(row->slot, column->attnum, &isnull);
	char *spelling;
	Oid output;
	bool is_varlena;

	if (isnull)
		return NULL;
	spelling = catalog_spell_datum(schema->codecs[key], value, column->atttypid);
	if (spelling != NULL)
		return spelling;

	getTypeOutputInfo(column->atttypid, &output, &is_varlena);
	ereport(ERROR, (errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
					errmsg("invalid value \"%s\" for a partition of table \"%s\"",
						   catalog_excerpt(OidOutputFunctionCall(output, value)),
						   row->foreign->table->object.full_name),
					errdetail("Key \"%s\" is of type %s.", schema->names[key],
							  catalog_type_to_string(schema->types[key]))));
}

/* The name that the key columns make, or NULL if an UPDATE left them alone. */
static char *
name_from_keys(const Row *row)
{
	const CatalogKeySchema *schema = row->foreign->schema;
	CatalogPartitionName old;
	StringInfoData name;
	bool any_given = false;

	if (row->before != NULL)
		catalog_partition_decode(row->foreign->table, row->before, &old);
	initStringInfo(&name);
	for (int i = 0; i < schema->count; i++)
	{
		bool given = row->before == NULL || is_given(row, row->foreign->keys[i]);

		catalog_partition_name_append_part(&name, i == 0, schema->names[i],
										   given ? spell_key(row, i) : old.values[i]);
		any_given |= given;
	}
	return any_given ? name.data : NULL;
}

/* A name can choose a spelling, such as hour=07, but not contradict a key's column. */
static void
check_keys_agree(const Row *row, const char *name)
{
	const CatalogForeignTable *foreign = row->foreign;
	CatalogKey fields[CATALOG_MAX_PARTITION_KEYS];

	catalog_key_split(foreign->schema, catalog_partition_new(foreign->table, name)->key,
					  fields);
	for (int i = 0; i < foreign->schema->count; i++)
	{
		const CatalogKeyCodec *codec = foreign->schema->codecs[i];
		Form_pg_attribute column = catalog_fdw_column(foreign, foreign->keys[i]);
		NullableDatum named;

		if (!is_given(row, column->attnum))
			continue;
		named = catalog_field_to_datum(codec, fields[i], column->atttypid, -1);
		if (!catalog_same_text(spell_key(row, i),
							   named.isnull ? NULL
											: catalog_spell_datum(codec, named.value,
																  column->atttypid)))
			ereport(ERROR, (errcode(ERRCODE_INVALID_PARAMETER_VALUE),
							errmsg("partition \"%s\" does not agree with column \"%s\"",
								   name, NameStr(column->attname))));
	}
}

static char *
edited_name(const Row *row)
{
	NullableDatum given;
	char *name;

	if (!given_attribute(row, CATALOG_ATTRIBUTE_PARTITION, &given) || given.isnull)
		return name_from_keys(row);
	name = TextDatumGetCString(given.value);
	check_keys_agree(row, name);
	return name;
}

/* The counters are properties too, and their own columns have the last word. */
static Jsonb *
edited_properties(const Row *row)
{
	static const struct
	{
		CatalogAttribute attribute;
		CatalogCounter counter;
	} counters[] = {
		{CATALOG_ATTRIBUTE_ROW_COUNT, CATALOG_ROW_COUNT},
		{CATALOG_ATTRIBUTE_TOTAL_BYTES, CATALOG_TOTAL_BYTES},
	};
	Jsonb *properties = NULL;
	NullableDatum given;

	if (given_attribute(row, CATALOG_ATTRIBUTE_PROPERTIES, &given))
		properties = given.isnull ? catalog_json_empty() : DatumGetJsonbP(given.value);

	for (size_t i = 0; i < lengthof(counters); i++)
	{
		int64 count;

		if (!given_attribute(row, counters[i].attribute, &given))
			continue;
		if (properties == NULL && row->before != NULL)
			properties = catalog_partition_properties(row->before);
		count = given.isnull ? 0 : DatumGetInt64(given.value);
		properties = catalog_properties_with_counter(properties, counters[i].counter,
													 given.isnull ? NULL : &count);
	}
	return properties;
}

/* For INSERT there is no partition before, and the result always has a name. */
CatalogPartitionEdit
catalog_fdw_edit(const CatalogForeignTable *foreign, TupleTableSlot *slot,
				 CatalogPartition *before)
{
	Row row = {.foreign = foreign, .slot = slot, .before = before};
	CatalogPartitionEdit edit = {0};
	NullableDatum given;

	slot_getallattrs(slot);
	if (before != NULL)
	{
		row.old_values = palloc(foreign->desc->natts * sizeof(Datum));
		row.old_nulls = palloc(foreign->desc->natts * sizeof(bool));
		catalog_fdw_form_row(foreign, before, NULL, row.old_values, row.old_nulls);

		/* INSERT ignores it instead, so that whole rows can be copied. */
		if (given_attribute(&row, CATALOG_ATTRIBUTE_CREATED_AT, &given))
			ereport(ERROR, (errcode(ERRCODE_FEATURE_NOT_SUPPORTED),
							errmsg("cannot change when a partition was created")));
	}

	edit.name = edited_name(&row);
	edit.properties = edited_properties(&row);
	if (given_attribute(&row, CATALOG_ATTRIBUTE_LOCATION, &given))
	{
		edit.default_location = given.isnull;
		edit.location = given.isnull ? NULL : TextDatumGetCString(given.value);
	}
	return edit;
}
