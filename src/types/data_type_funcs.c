/*
 * data_type_funcs.c
 *		The SQL type data_type and its functions.
 *
 * A datum is the type's canonical text.  Output, comparison and hashing are
 * therefore the server's own functions; see data_type.sql.
 */
#include "postgres.h"

#include "funcapi.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/tuplestore.h"

#include "types/binary_io.h"
#include "types/data_type.h"

PG_FUNCTION_INFO_V1(catalog_data_type_in);
PG_FUNCTION_INFO_V1(catalog_data_type_recv);
PG_FUNCTION_INFO_V1(catalog_data_type_send);
PG_FUNCTION_INFO_V1(catalog_data_type_fields);
PG_FUNCTION_INFO_V1(catalog_data_type_can_widen);
PG_FUNCTION_INFO_V1(catalog_data_type_to_iceberg);
PG_FUNCTION_INFO_V1(catalog_data_type_to_postgres);

static CatalogType *
type_argument(FunctionCallInfo fcinfo, int n)
{
	return catalog_type_parse(TextDatumGetCString(PG_GETARG_DATUM(n)));
}

Datum
catalog_data_type_in(PG_FUNCTION_ARGS)
{
	return catalog_type_to_datum(catalog_type_parse(PG_GETARG_CSTRING(0)));
}

Datum
catalog_data_type_recv(PG_FUNCTION_ARGS)
{
	char *str = catalog_receive_text((StringInfo) PG_GETARG_POINTER(0), "data_type");

	return catalog_type_to_datum(catalog_type_parse(str));
}

Datum
catalog_data_type_send(PG_FUNCTION_ARGS)
{
	PG_RETURN_BYTEA_P(catalog_send_text(PG_GETARG_TEXT_PP(0)));
}

/* One row of type_fields(). */
static void
put_field(ReturnSetInfo *result, const CatalogTypeField *field, const char *path,
		  int depth, int position)
{
	Datum path_datum = CStringGetTextDatum(path);
	Datum name_datum = CStringGetTextDatum(field->name);
	Datum type_datum = catalog_type_to_datum(field->type);
	Datum values[] = {path_datum, Int32GetDatum(depth), Int32GetDatum(position),
					  name_datum, type_datum};
	bool nulls[lengthof(values)] = {0};

	tuplestore_putvalues(result->setResult, result->setDesc, values, nulls);

	/* Rows repeat their ancestors' names, so together they can dwarf the type. */
	pfree(DatumGetPointer(path_datum));
	pfree(DatumGetPointer(name_datum));
	pfree(DatumGetPointer(type_datum));
}

/* Rows for all that lies within a type, each field before its own fields. */
static void
put_fields(ReturnSetInfo *result, const CatalogType *type, StringInfo path, int depth)
{
	int parent_length = path->len;
	ListCell *cell;

	check_stack_depth();

	foreach(cell, type->fields)
	{
		const CatalogTypeField *field = lfirst(cell);

		CHECK_FOR_INTERRUPTS();

		path->len = parent_length;
		if (depth > 1)
			appendStringInfoChar(path, '.');
		catalog_append_field_name(path, field->name, strchr(field->name, '.') != NULL);

		put_field(result, field, path->data, depth, foreach_current_index(cell) + 1);
		put_fields(result, field->type, path, depth + 1);
	}
}

/* type_fields(t) */
Datum
catalog_data_type_fields(PG_FUNCTION_ARGS)
{
	StringInfoData path;

	InitMaterializedSRF(fcinfo, 0);
	initStringInfo(&path);
	put_fields((ReturnSetInfo *) fcinfo->resultinfo, type_argument(fcinfo, 0), &path,
			   1);
	return (Datum) 0;
}

/* can_widen(from_type, to_type) */
Datum
catalog_data_type_can_widen(PG_FUNCTION_ARGS)
{
	PG_RETURN_BOOL(
		catalog_type_can_widen(type_argument(fcinfo, 0), type_argument(fcinfo, 1)));
}

/* to_iceberg(t) */
Datum
catalog_data_type_to_iceberg(PG_FUNCTION_ARGS)
{
	return CStringGetTextDatum(catalog_type_to_iceberg(type_argument(fcinfo, 0)));
}

/* to_postgres(t) */
Datum
catalog_data_type_to_postgres(PG_FUNCTION_ARGS)
{
	return CStringGetTextDatum(catalog_type_to_postgres(type_argument(fcinfo, 0)));
}
