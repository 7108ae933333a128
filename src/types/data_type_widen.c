/*
 * data_type_widen.c
 *		Which changes of a column's type keep every value that it could hold.
 *
 * These are the changes that Hive, Spark or Iceberg allows, less those that
 * round: Hive would also turn a bigint into a float.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/text.h"
#include "types/data_type.h"

#define TO(kind) (UINT64CONST(1) << CATALOG_TYPE_##kind)

/* The kinds that hold every value of a kind, whatever the parameters of either. */
static const uint64 wider_kinds[CATALOG_TYPE_KINDS] = {
	[CATALOG_TYPE_VOID] = PG_UINT64_MAX,
	[CATALOG_TYPE_BOOLEAN] = TO(STRING),
	[CATALOG_TYPE_TINYINT] =
		TO(SMALLINT) | TO(INT) | TO(BIGINT) | TO(FLOAT) | TO(DOUBLE) | TO(STRING),
	[CATALOG_TYPE_SMALLINT] =
		TO(INT) | TO(BIGINT) | TO(FLOAT) | TO(DOUBLE) | TO(STRING),
	[CATALOG_TYPE_INT] = TO(BIGINT) | TO(DOUBLE) | TO(STRING),
	[CATALOG_TYPE_BIGINT] = TO(STRING),
	[CATALOG_TYPE_FLOAT] = TO(DOUBLE) | TO(STRING),
	[CATALOG_TYPE_DOUBLE] = TO(STRING),
	[CATALOG_TYPE_DECIMAL] = TO(STRING),
	[CATALOG_TYPE_CHAR] = TO(STRING),
	[CATALOG_TYPE_VARCHAR] = TO(STRING),
	[CATALOG_TYPE_FIXED] = TO(BINARY),
	[CATALOG_TYPE_UUID] = TO(STRING),
	[CATALOG_TYPE_DATE] =
		TO(TIMESTAMP) | TO(TIMESTAMP_NTZ) | TO(TIMESTAMP_NS) | TO(STRING),
	[CATALOG_TYPE_TIME] = TO(STRING),
	[CATALOG_TYPE_TIMESTAMP] = TO(STRING),
	[CATALOG_TYPE_TIMESTAMP_NTZ] = TO(STRING),
	[CATALOG_TYPE_TIMESTAMP_NS] = TO(STRING),
	[CATALOG_TYPE_TIMESTAMPTZ_NS] = TO(STRING),
	[CATALOG_TYPE_INTERVAL] = TO(STRING),
	[CATALOG_TYPE_INTERVAL_YEAR_MONTH] = TO(STRING),
	[CATALOG_TYPE_INTERVAL_DAY_TIME] = TO(STRING),
};

/* The most digits before the point of an exact number, or -1 for another type. */
static int
whole_digits(const CatalogType *type)
{
	static const int integer_digits[CATALOG_TYPE_KINDS] = {
		[CATALOG_TYPE_TINYINT] = 3,
		[CATALOG_TYPE_SMALLINT] = 5,
		[CATALOG_TYPE_INT] = 10,
		[CATALOG_TYPE_BIGINT] = 19,
	};

	if (type->kind == CATALOG_TYPE_DECIMAL)
		return type->precision - type->scale;
	return integer_digits[type->kind] > 0 ? integer_digits[type->kind] : -1;
}

static bool
fits_varchar(const CatalogType *from, int length)
{
	int digits = whole_digits(from);

	if (from->kind == CATALOG_TYPE_CHAR || from->kind == CATALOG_TYPE_VARCHAR)
		return from->length <= length;

	/* A sign, at least one digit, and then any point and fraction. */
	return digits >= 0 &&
		   1 + Max(digits, 1) + (from->scale > 0 ? 1 + from->scale : 0) <= length;
}

/*
 * An interval's leading unit is unbounded, so only its finest unit limits the
 * values.  Hive's types have all the units of their kind.
 */
static CatalogIntervalUnit
finest_unit(const CatalogType *type)
{
	if (type->last_unit != CATALOG_UNIT_NONE)
		return type->last_unit;
	return type->kind == CATALOG_TYPE_INTERVAL_YEAR_MONTH ? CATALOG_UNIT_MONTH
														  : CATALOG_UNIT_SECOND;
}

/*
 * Some file formats find a field by name and others by position, so both must
 * stay.  That leaves adding fields at the end.
 */
static bool
fields_widen(const List *from, const List *to)
{
	ListCell *from_cell;
	ListCell *to_cell;

	check_stack_depth();

	if (list_length(from) > list_length(to))
		return false;

	forboth(from_cell, from, to_cell, to)
	{
		const CatalogTypeField *before = lfirst(from_cell);
		const CatalogTypeField *after = lfirst(to_cell);

		CHECK_FOR_INTERRUPTS();

		if (!catalog_same_name(before->name, after->name) ||
			!catalog_type_can_widen(before->type, after->type))
			return false;
	}
	return true;
}

/* Can a column of one type become one of the other?  True if they are the same. */
bool
catalog_type_can_widen(const CatalogType *from, const CatalogType *to)
{
	bool same_kind = from->kind == to->kind;

	StaticAssertStmt(CATALOG_TYPE_KINDS <= 64, "wider_kinds needs a bit for each kind");

	if (wider_kinds[from->kind] & (UINT64CONST(1) << to->kind))
		return true;

	switch (to->kind)
	{
		case CATALOG_TYPE_DECIMAL:
			return whole_digits(from) >= 0 && whole_digits(from) <= whole_digits(to) &&
				   from->scale <= to->scale;
		case CATALOG_TYPE_VARCHAR:
			return fits_varchar(from, to->length);
		case CATALOG_TYPE_CHAR:
			return same_kind && from->length <= to->length;
		case CATALOG_TYPE_FIXED:
			return same_kind && from->length == to->length;
		case CATALOG_TYPE_TIME:
			return same_kind && from->precision <= to->precision;
		case CATALOG_TYPE_INTERVAL_YEAR_MONTH:
		case CATALOG_TYPE_INTERVAL_DAY_TIME:
			return same_kind && finest_unit(from) <= finest_unit(to);
		case CATALOG_TYPE_GEOMETRY:
		case CATALOG_TYPE_GEOGRAPHY:
			return same_kind && catalog_same_text(from->algorithm, to->algorithm) &&
				   (catalog_same_text(from->crs, to->crs) ||
					catalog_same_text(to->crs, "any"));
		default:
			return same_kind && fields_widen(from->fields, to->fields);
	}
}
