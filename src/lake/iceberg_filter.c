/*
 * iceberg_filter.c
 *		Binds a tree of predicates to an Iceberg table's columns.
 *
 * "May match" cannot be negated, so each NOT is carried down to the leaves, as in
 * types/filter_bind.c.  Literals are read by the codecs of partition keys, so that
 * they mean the same for either kind of table.
 */
#include "postgres.h"

#include "miscadmin.h"
#include "utils/builtins.h"

#include "base/text.h"
#include "lake/iceberg_filter.h"
#include "types/filter_like.h"
#include "types/key.h"

/* Beyond any decimal, and so beyond any ordinal. */
#define HUGE_ORDINAL ((int128) 0x50 << 120)

/* The least value of a type that is not below a literal. */
typedef struct Ceiling
{
	CatalogIcebergValue value;
	bool is_exact;
} Ceiling;

/* Besides text, the family of types that each kind of literal can be converted to. */
static const CatalogKeyFamily literal_families[] = {
	[CATALOG_LITERAL_BOOLEAN] = CATALOG_FAMILY_BOOLEAN,
	[CATALOG_LITERAL_NUMBER] = CATALOG_FAMILY_NUMBER,
	[CATALOG_LITERAL_DATE] = CATALOG_FAMILY_DATETIME,
	[CATALOG_LITERAL_TIMESTAMP] = CATALOG_FAMILY_DATETIME,
};

static CatalogCondition *
make_condition(CatalogConditionKind kind, const CatalogIcebergField *field)
{
	CatalogCondition *condition = palloc0(sizeof(CatalogCondition));

	condition->kind = kind;
	condition->field = field;
	return condition;
}

static CatalogCondition *
make_comparison(CatalogConditionKind kind, const CatalogIcebergField *field,
				CatalogIcebergValue value)
{
	CatalogCondition *condition = make_condition(kind, field);

	condition->count = 1;
	condition->values = palloc(sizeof(CatalogIcebergValue));
	*condition->values = value;
	return condition;
}

static CatalogCondition *
never(void)
{
	return make_condition(CATALOG_CONDITION_ANY, NULL);
}

/* Iceberg lets names differ in case alone, so the very spelling comes first. */
static const CatalogIcebergField *
find_field(const CatalogIcebergSchema *schema, const char *name)
{
	const CatalogIcebergField *found = NULL;
	int matches = 0;
	ListCell *cell;

	foreach(cell, schema->fields)
	{
		const CatalogIcebergField *field = lfirst(cell);

		if (strcmp(field->name, name) == 0)
			return field;
		if (catalog_same_name(field->name, name))
		{
			found = field;
			matches++;
		}
	}
	if (matches > 1)
		ereport(ERROR, (errcode(ERRCODE_AMBIGUOUS_COLUMN),
						errmsg("column \"%s\" is ambiguous", catalog_excerpt(name)),
						errhint("Write it in the same case as the schema does.")));
	if (found == NULL)
		ereport(ERROR, (errcode(ERRCODE_UNDEFINED_COLUMN),
						errmsg("column \"%s\" does not exist", catalog_excerpt(name))));
	return found;
}

static void
require_usage(bool allowed, const CatalogIcebergField *field, const char *usage)
{
	if (!allowed)
		ereport(ERROR,
				(errcode(ERRCODE_SYNTAX_ERROR),
				 errmsg("column \"%s\" of type %s cannot be used %s", field->name,
						catalog_type_to_string(field->type), usage)));
}

/* A number in units of the type's last digit, rounded up. */
static Ceiling
unscale(const CatalogType *type, const char *number)
{
	Datum exact = DirectFunctionCall2(
		numeric_mul,
		DirectFunctionCall3(numeric_in, CStringGetDatum(number),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)),
		DirectFunctionCall3(numeric_in, CStringGetDatum(psprintf("1e%d", type->scale)),
							ObjectIdGetDatum(InvalidOid), Int32GetDatum(-1)));
	Datum rounded = DirectFunctionCall1(numeric_ceil, exact);
	char *digits = DatumGetCString(DirectFunctionCall1(numeric_out, rounded));
	int sign = *digits == '-' ? -1 : 1;
	Ceiling ceiling = {0};

	digits += sign < 0;
	if (strlen(digits) > CATALOG_MAX_DECIMAL_PRECISION)
		return (Ceiling){.value.ordinal = sign * HUGE_ORDINAL};
	for (; *digits != '\0'; digits++)
		ceiling.value.ordinal = ceiling.value.ordinal * 10 + sign * (*digits - '0');
	ceiling.is_exact = DatumGetBool(DirectFunctionCall2(numeric_eq, exact, rounded));
	return ceiling;
}

static int128
ordinal_of_field(const CatalogType *type, const char *field)
{
	int64 ordinal;
	int32 bits;
	float magnitude;

	/* This is how a codec writes a number beyond the type's range. */
	if (field[0] == 0 || (uint8) field[0] == CATALOG_FIELD_NULL)
		return field[0] == 0 ? -HUGE_ORDINAL : HUGE_ORDINAL;

	ordinal = catalog_read_integer_field(field);
	if (type->kind != CATALOG_TYPE_FLOAT)
		return ordinal;
	bits = abs((int32) ordinal);
	memcpy(&magnitude, &bits, sizeof(magnitude));
	return catalog_iceberg_real_ordinal(ordinal < 0 ? -magnitude : magnitude);
}

static Ceiling
ticks_of_field(const CatalogType *type, const char *field)
{
	int64 ticks = catalog_iceberg_ticks_per_second(type);
	int64 tick_nanos = CATALOG_NANOS_PER_SECOND / ticks;
	int128 seconds = catalog_read_integer_field(field);
	int64 nanos =
		catalog_read_integer_field(field + catalog_integer_field_length(*field));

	return (Ceiling){.value.ordinal =
						 seconds * ticks + (nanos + tick_nanos - 1) / tick_nanos,
					 .is_exact = nanos % tick_nanos == 0};
}

static Ceiling
bind_literal(const CatalogIcebergField *field, const CatalogLiteral *literal)
{
	const CatalogType *type = field->type;
	const CatalogKeyCodec *codec = catalog_key_codec(type);
	const char *text = catalog_to_utf8(literal->text);
	bool is_string = literal->kind == CATALOG_LITERAL_STRING;
	CatalogFit fit = CATALOG_FIT_MALFORMED;
	StringInfoData key;
	Ceiling ceiling = {0};

	require_usage(catalog_type_is_primitive(type), field, "in a comparison");
	if (codec->family == CATALOG_FAMILY_TEXT)
		return (Ceiling){.value.bytes = {(const uint8 *) text, strlen(text)},
						 .is_exact = true};

	initStringInfo(&key);
	if (is_string || literal_families[literal->kind] == codec->family)
		fit = (is_string || codec->encode_widest == NULL
				   ? codec->encode
				   : codec->encode_widest)(type, text, &key);
	if (fit == CATALOG_FIT_MALFORMED)
		ereport(ERROR,
				(errcode(ERRCODE_INVALID_TEXT_REPRESENTATION),
				 errmsg("invalid value \"%s\" in filter for column \"%s\" of type %s",
						catalog_excerpt(literal->text), field->name,
						catalog_type_to_string(type))));

	ceiling.is_exact = fit == CATALOG_FIT_EXACT;
	if (codec->layout == CATALOG_LAYOUT_DECIMAL)
		ceiling = unscale(type, text);
	else if (codec->layout == CATALOG_LAYOUT_SECONDS)
		ceiling = ticks_of_field(type, key.data);
	else if (codec->layout == CATALOG_LAYOUT_INTEGER)
		ceiling.value.ordinal = ordinal_of_field(type, key.data);
	else
		ceiling.value.bytes = (Bytes){
			memcpy(palloc(CATALOG_UUID_BYTES), key.data + 1, CATALOG_UUID_BYTES),
			CATALOG_UUID_BYTES};
	pfree(key.data);
	return ceiling;
}

static int
compare_values(const void *a, const void *b)
{
	return catalog_iceberg_compare(*(const CatalogIcebergValue *) a,
								   *(const CatalogIcebergValue *) b);
}

static CatalogCondition *
bind_in(const CatalogIcebergField *field, const CatalogLiteral *literals, int count,
		bool negated)
{
	CatalogCondition *in = make_condition(
		negated ? CATALOG_CONDITION_NOT_IN : CATALOG_CONDITION_IN, field);
	bool lists_null = false;

	in->values = palloc(count * sizeof(CatalogIcebergValue));
	for (int i = 0; i < count; i++)
	{
		Ceiling ceiling = {0};

		CHECK_FOR_INTERRUPTS();
		if (literals[i].kind == CATALOG_LITERAL_NULL)
			lists_null = true;
		else
			ceiling = bind_literal(field, &literals[i]);

		if (catalog_iceberg_is_nan(field->type, ceiling.value))
			in->lists_nan = true;
		else if (ceiling.is_exact)
			in->values[in->count++] = ceiling.value;
	}

	/* With a NULL in the list, IN is never false. */
	if (negated && lists_null)
		return never();

	qsort(in->values, in->count, sizeof(CatalogIcebergValue), compare_values);
	in->hashes = palloc(in->count * sizeof(uint32));
	for (int i = 0; i < in->count && in->hashes != NULL; i++)
	{
		if (!catalog_iceberg_hash(field->type, in->values[i], &in->hashes[i]))
			in->hashes = NULL;
	}
	return in;
}

static CatalogCondition *
bind_inequality(const CatalogIcebergField *field, const CatalogPredicate *predicate,
				bool negated)
{
	Ceiling ceiling;

	if (predicate->literals->kind == CATALOG_LITERAL_NULL)
		return never();
	ceiling = bind_literal(field, predicate->literals);

	/* Engines disagree on where NaN sorts. */
	if (catalog_iceberg_is_nan(field->type, ceiling.value))
		return make_condition(CATALOG_CONDITION_NOT_NULL, field);

	if (predicate->kind == CATALOG_PREDICATE_GREATER && ceiling.is_exact)
		return make_comparison(negated ? CATALOG_CONDITION_AT_MOST
									   : CATALOG_CONDITION_GREATER,
							   field, ceiling.value);
	return make_comparison((predicate->kind == CATALOG_PREDICATE_LESS) != negated
							   ? CATALOG_CONDITION_LESS
							   : CATALOG_CONDITION_AT_LEAST,
						   field, ceiling.value);
}

/* Only what precedes the first wildcard can be set against a bound. */
static CatalogCondition *
bind_like(const CatalogIcebergField *field, const CatalogLiteral *pattern, bool negated)
{
	CatalogIcebergValue prefix = {0};
	CatalogLike *like;

	require_usage(field->type->kind == CATALOG_TYPE_STRING, field, "with LIKE");
	if (pattern->kind == CATALOG_LITERAL_NULL)
		return never();

	like = catalog_like_compile(pattern->text);
	prefix.bytes = (Bytes){(const uint8 *) like->pattern, like->prefix_length};
	if (like->shape == CATALOG_LIKE_CONSTANT)
		return make_comparison(
			negated ? CATALOG_CONDITION_NOT_IN : CATALOG_CONDITION_IN, field, prefix);
	if (negated && like->shape == CATALOG_LIKE_GENERAL)
		return make_condition(CATALOG_CONDITION_NOT_NULL, field);
	return make_comparison(negated ? CATALOG_CONDITION_NOT_PREFIX
								   : CATALOG_CONDITION_PREFIX,
						   field, prefix);
}

static CatalogCondition *
bind_leaf(const CatalogIcebergField *field, const CatalogPredicate *predicate,
		  bool negated)
{
	switch (predicate->kind)
	{
		case CATALOG_PREDICATE_IS_NULL:
			if (negated)
				return make_condition(CATALOG_CONDITION_NOT_NULL, field);
			return field->required ? never()
								   : make_condition(CATALOG_CONDITION_NULL, field);
		case CATALOG_PREDICATE_BOOLEAN_KEY:
			require_usage(field->type->kind == CATALOG_TYPE_BOOLEAN, field,
						  "as a condition");
			return make_comparison(CATALOG_CONDITION_IN, field,
								   (CatalogIcebergValue){.ordinal = !negated});
		case CATALOG_PREDICATE_IN:
			return bind_in(field, predicate->literals, predicate->literal_count,
						   negated);
		case CATALOG_PREDICATE_LESS:
		case CATALOG_PREDICATE_GREATER:
			return bind_inequality(field, predicate, negated);
		case CATALOG_PREDICATE_LIKE:
			return bind_like(field, predicate->literals, negated);
		default:
			elog(ERROR, "unrecognized predicate kind: %d", (int) predicate->kind);
	}
}

static CatalogCondition *
bind_predicate(const CatalogIcebergSchema *schema, const CatalogPredicate *predicate,
			   bool negated)
{
	CatalogCondition *condition;
	ListCell *cell;

	check_stack_depth();
	CHECK_FOR_INTERRUPTS();

	if (predicate->key != NULL)
		return bind_leaf(find_field(schema, predicate->key), predicate, negated);
	if (predicate->kind == CATALOG_PREDICATE_UNKNOWN)
		return never();
	if (predicate->kind == CATALOG_PREDICATE_NOT)
		return bind_predicate(schema, linitial(predicate->args), !negated);

	condition = make_condition((predicate->kind == CATALOG_PREDICATE_AND) != negated
								   ? CATALOG_CONDITION_ALL
								   : CATALOG_CONDITION_ANY,
							   NULL);
	foreach(cell, predicate->args)
		condition->args =
			lappend(condition->args, bind_predicate(schema, lfirst(cell), negated));
	return condition;
}

/* Without a predicate, TRUE.  The result points into both arguments. */
CatalogCondition *
catalog_iceberg_bind(const CatalogPredicate *predicate,
					 const CatalogIcebergSchema *schema)
{
	return predicate ? bind_predicate(schema, predicate, false)
					 : make_condition(CATALOG_CONDITION_ALL, NULL);
}
