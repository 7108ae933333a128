/*
 * data_type_parse.c
 *		The one parser of column types.
 *
 * It takes the union of three dialects: Spark's grammar, Hive's type strings,
 * and the names of Iceberg's types.  Where they read the same text differently,
 * Spark wins.  Text that Hive takes only by ignoring part of it is refused.
 *
 * Recursive descent, in time linear in the input.  Every function here that
 * returns false or NULL has recorded why in the scanner.
 */
#include "postgres.h"

#include "miscadmin.h"

#include "base/limits.h"
#include "base/text.h"
#include "types/data_type.h"

/* The precision of a bare "decimal". */
#define DEFAULT_DECIMAL_PRECISION 10

/* Names for a kind besides the one in catalog_type_kinds. */
static const struct
{
	const char *name;
	CatalogTypeKind kind;
} aliases[] = {
	/* Spark's */
	{"byte", CATALOG_TYPE_TINYINT},
	{"short", CATALOG_TYPE_SMALLINT},
	{"integer", CATALOG_TYPE_INT},
	{"long", CATALOG_TYPE_BIGINT},
	{"real", CATALOG_TYPE_FLOAT},
	{"dec", CATALOG_TYPE_DECIMAL},
	{"numeric", CATALOG_TYPE_DECIMAL},
	{"character", CATALOG_TYPE_CHAR},
	{"timestamp_ltz", CATALOG_TYPE_TIMESTAMP},
	/* Iceberg's */
	{"unknown", CATALOG_TYPE_VOID},
	{"timestamptz", CATALOG_TYPE_TIMESTAMP},
	{"list", CATALOG_TYPE_ARRAY},
};

/* How a geography's edges run between points.  The first is the default. */
static const char *const edge_algorithms[] = {"spherical", "vincenty", "thomas",
											  "andoyer", "karney"};

static CatalogType *parse_type(CatalogScanner *scanner, int depth);

static bool
parse_kind(CatalogScanner *scanner, CatalogType *type)
{
	for (int kind = 0; kind < CATALOG_TYPE_KINDS; kind++)
	{
		if (catalog_scan_keyword(scanner, catalog_type_kinds[kind].name))
		{
			type->kind = kind;
			return true;
		}
	}
	for (size_t i = 0; i < lengthof(aliases); i++)
	{
		if (catalog_scan_keyword(scanner, aliases[i].name))
		{
			type->kind = aliases[i].kind;
			return true;
		}
	}
	return catalog_scanner_expected(scanner, "a type name");
}

/* [(precision [, scale])] */
static bool
parse_decimal(CatalogScanner *scanner, CatalogType *type)
{
	type->precision = DEFAULT_DECIMAL_PRECISION;
	if (!catalog_scan_symbol(scanner, '('))
		return true;
	if (!catalog_require_integer(scanner, "a precision", CATALOG_MAX_DECIMAL_PRECISION,
								 &type->precision))
		return false;
	if (catalog_scan_symbol(scanner, ',') &&
		!catalog_require_integer(scanner, "a scale", type->precision, &type->scale))
		return false;
	return catalog_require_symbol(scanner, ')');
}

/* (length), or Iceberg's [length] for fixed */
static bool
parse_length(CatalogScanner *scanner, CatalogType *type)
{
	const char *brackets =
		(type->kind == CATALOG_TYPE_FIXED && *scanner->next != '(') ? "[]" : "()";

	return catalog_require_symbol(scanner, brackets[0]) &&
		   catalog_require_integer(scanner, "a length", PG_INT32_MAX, &type->length) &&
		   catalog_require_symbol(scanner, brackets[1]);
}

/* [COLLATE [SYSTEM.BUILTIN.]name] */
static bool
parse_collation(CatalogScanner *scanner, CatalogType *type)
{
	const char *start;
	char *name;
	char *canonical;

	if (!catalog_scan_keyword(scanner, "collate"))
		return true;
	if (catalog_scan_keyword(scanner, "system") &&
		!(catalog_require_symbol(scanner, '.') &&
		  catalog_require_keyword(scanner, "builtin") &&
		  catalog_require_symbol(scanner, '.')))
		return false;

	start = scanner->next;
	name = catalog_require_identifier(scanner, "a collation name");
	if (name == NULL)
		return false;
	canonical = catalog_canonical_collation(name);
	if (canonical == NULL)
		return catalog_scanner_fail(
			scanner, start,
			psprintf("Unknown collation \"%s\"", catalog_excerpt(name)));
	if (strcmp(canonical, "UTF8_BINARY") != 0)
		type->collation = canonical;
	return true;
}

/* [WITHOUT TIME ZONE], after time or timestamp */
static bool
parse_without_zone(CatalogScanner *scanner, CatalogType *type)
{
	if (!catalog_scan_keyword(scanner, "without"))
		return true;
	if (type->kind == CATALOG_TYPE_TIMESTAMP)
		type->kind = CATALOG_TYPE_TIMESTAMP_NTZ;
	return catalog_require_keyword(scanner, "time") &&
		   catalog_require_keyword(scanner, "zone");
}

/* [(precision)] [WITHOUT TIME ZONE] */
static bool
parse_time(CatalogScanner *scanner, CatalogType *type)
{
	type->precision = CATALOG_MAX_TIME_PRECISION;
	if (catalog_scan_symbol(scanner, '(') &&
		!(catalog_require_integer(scanner, "a precision", CATALOG_MAX_TIME_PRECISION,
								  &type->precision) &&
		  catalog_require_symbol(scanner, ')')))
		return false;
	return parse_without_zone(scanner, type);
}

static CatalogIntervalUnit
scan_unit(CatalogScanner *scanner, int first, int last)
{
	for (int unit = first; unit <= last; unit++)
	{
		if (catalog_scan_keyword(scanner, catalog_interval_units[unit]))
			return unit;
	}
	return CATALOG_UNIT_NONE;
}

/* [unit [TO unit]], which makes a calendar interval an ANSI one */
static bool
parse_interval(CatalogScanner *scanner, CatalogType *type)
{
	bool in_months;

	type->first_unit = scan_unit(scanner, CATALOG_UNIT_YEAR, CATALOG_UNIT_SECOND);
	type->last_unit = type->first_unit;
	if (type->first_unit == CATALOG_UNIT_NONE)
		return true;

	in_months = type->first_unit <= CATALOG_UNIT_MONTH;
	type->kind =
		in_months ? CATALOG_TYPE_INTERVAL_YEAR_MONTH : CATALOG_TYPE_INTERVAL_DAY_TIME;
	if (!catalog_scan_keyword(scanner, "to"))
		return true;

	type->last_unit = scan_unit(scanner, type->first_unit + 1,
								in_months ? CATALOG_UNIT_MONTH : CATALOG_UNIT_SECOND);
	return type->last_unit != CATALOG_UNIT_NONE ||
		   catalog_scanner_expected(scanner, "a finer unit of the same kind");
}

static bool
parse_srid(CatalogScanner *scanner, CatalogType *type)
{
	int srid;

	if (!catalog_require_integer(scanner, "an SRID", PG_INT32_MAX, &srid))
		return false;
	type->crs = psprintf("%d", srid);
	return true;
}

/* Spark's 4326 or ANY, or Iceberg's srid:4326, authority:code or projjson:key. */
static bool
parse_crs(CatalogScanner *scanner, CatalogType *type)
{
	const char *start = scanner->next;
	const char *end = start;

	if (*start >= '0' && *start <= '9')
		return parse_srid(scanner, type);
	if (catalog_scan_keyword(scanner, "srid"))
		return catalog_require_symbol(scanner, ':') && parse_srid(scanner, type);
	if (!catalog_is_word_byte(*start))
		return catalog_scanner_expected(scanner, "a coordinate reference system");

	while (catalog_is_word_byte(*end) || *end == ':' || *end == '.' || *end == '-')
		end++;
	catalog_scanner_advance(scanner, (int) (end - start));

	type->crs = pnstrdup(start, end - start);
	if (catalog_same_name(type->crs, "any"))
		type->crs = "any";
	else if (catalog_same_name(type->crs, CATALOG_DEFAULT_CRS))
		type->crs = NULL;
	return true;
}

static bool
parse_edge_algorithm(CatalogScanner *scanner, CatalogType *type)
{
	for (size_t i = 0; i < lengthof(edge_algorithms); i++)
	{
		if (catalog_scan_keyword(scanner, edge_algorithms[i]))
		{
			type->algorithm = (i == 0) ? NULL : edge_algorithms[i];
			return true;
		}
	}
	return catalog_scanner_expected(scanner, "an edge algorithm");
}

/* [(crs [, algorithm])], the algorithm being for geography only */
static bool
parse_spatial(CatalogScanner *scanner, CatalogType *type)
{
	if (!catalog_scan_symbol(scanner, '('))
		return true;
	if (!parse_crs(scanner, type))
		return false;
	if (type->kind == CATALOG_TYPE_GEOGRAPHY && catalog_scan_symbol(scanner, ',') &&
		!parse_edge_algorithm(scanner, type))
		return false;
	return catalog_require_symbol(scanner, ')');
}

/* What may follow the name of each kind that is not nested. */
static bool (*const parameter_parsers[CATALOG_TYPE_KINDS])(CatalogScanner *,
														   CatalogType *) = {
	[CATALOG_TYPE_DECIMAL] = parse_decimal,
	[CATALOG_TYPE_STRING] = parse_collation,
	[CATALOG_TYPE_CHAR] = parse_length,
	[CATALOG_TYPE_VARCHAR] = parse_length,
	[CATALOG_TYPE_FIXED] = parse_length,
	[CATALOG_TYPE_TIME] = parse_time,
	[CATALOG_TYPE_TIMESTAMP] = parse_without_zone,
	[CATALOG_TYPE_INTERVAL] = parse_interval,
	[CATALOG_TYPE_GEOMETRY] = parse_spatial,
	[CATALOG_TYPE_GEOGRAPHY] = parse_spatial,
};

static bool
parse_parameters(CatalogScanner *scanner, CatalogType *type)
{
	if (parameter_parsers[type->kind] && !parameter_parsers[type->kind](scanner, type))
		return false;

	/* Say so here, or in a column list "int(11)" would not count as a bad type. */
	if (*scanner->next == '(')
		return catalog_scanner_fail(scanner, scanner->next,
									"The type does not take the parameters");
	return true;
}

/* Can this byte be part of a field name outside backticks?  The rule is Hive's. */
bool
catalog_is_field_name_byte(char c)
{
	return catalog_is_word_byte(c) || c == '.' || c == '$';
}

/*
 * Hive has no backticks, but lets a name hold spaces; Spark lets a space stand
 * for the colon.  So "a b:int" is a field named "a b", and "a int" one named "a".
 */
static char *
parse_field_name(CatalogScanner *scanner)
{
	const char *start = scanner->next;
	const char *first_word_end = start;
	const char *end;

	while (catalog_is_field_name_byte(*first_word_end))
		first_word_end++;
	if (first_word_end == start)
		return catalog_require_identifier(scanner, "a field name");

	end = first_word_end;
	while (catalog_is_field_name_byte(*end) || *end == ' ')
		end++;
	if (*end != ':')
		end = first_word_end;
	while (end[-1] == ' ')
		end--;

	catalog_scanner_advance(scanner, (int) (end - start));
	return pnstrdup(start, end - start);
}

/* Parses a type, and adds it to its parent under the given name. */
static bool
parse_field(CatalogScanner *scanner, CatalogType *parent, const char *name, int depth)
{
	CatalogTypeField *field = palloc(sizeof(CatalogTypeField));

	field->name = name;
	field->type = parse_type(scanner, depth + 1);
	parent->fields = lappend(parent->fields, field);
	return field->type != NULL;
}

/* name [:] type [NOT NULL] [COMMENT '...']; as in Hive's form, the last two are dropped
 */
static bool
parse_struct_field(CatalogScanner *scanner, CatalogType *type, int depth)
{
	char *name = parse_field_name(scanner);
	CatalogFieldOptions options;

	if (name == NULL)
		return false;
	(void) catalog_scan_symbol(scanner, ':');
	return parse_field(scanner, type, name, depth) &&
		   catalog_scan_field_options(scanner, &options);
}

/* What stands between the angle brackets. */
static bool
parse_fields(CatalogScanner *scanner, CatalogType *type, int depth)
{
	bool ok;

	if (type->kind == CATALOG_TYPE_ARRAY)
		return parse_field(scanner, type, "element", depth);
	if (type->kind == CATALOG_TYPE_MAP)
		return parse_field(scanner, type, "key", depth) &&
			   catalog_require_symbol(scanner, ',') &&
			   parse_field(scanner, type, "value", depth);
	if (type->kind == CATALOG_TYPE_STRUCT && *scanner->next == '>')
		return true;

	do
	{
		if (type->kind == CATALOG_TYPE_STRUCT)
			ok = parse_struct_field(scanner, type, depth);
		else
			ok = parse_field(scanner, type,
							 psprintf("tag_%d", list_length(type->fields)), depth);
	} while (ok && catalog_scan_symbol(scanner, ','));
	return ok;
}

static bool
parse_nested(CatalogScanner *scanner, CatalogType *type, int depth)
{
	if (depth >= CATALOG_MAX_TYPE_DEPTH)
	{
		scanner->past_limit = true;
		return catalog_scanner_fail(
			scanner, scanner->next,
			psprintf("Nesting passes the limit of %d levels", CATALOG_MAX_TYPE_DEPTH));
	}
	return catalog_require_symbol(scanner, '<') && parse_fields(scanner, type, depth) &&
		   catalog_require_symbol(scanner, '>');
}

/* "depth" counts the nested types that enclose this one. */
static CatalogType *
parse_type(CatalogScanner *scanner, int depth)
{
	CatalogType *type = palloc0(sizeof(CatalogType));

	check_stack_depth();

	if (!parse_kind(scanner, type))
		return NULL;
	if (catalog_type_is_nested(type))
		return parse_nested(scanner, type, depth) ? type : NULL;
	return parse_parameters(scanner, type) ? type : NULL;
}

/* Reads one type wherever the scanner stands, and leaves it at what follows. */
CatalogType *
catalog_scan_type(CatalogScanner *scanner)
{
	return parse_type(scanner, 0);
}

static CatalogType *
parse_whole(CatalogScanner *scanner, const char *str)
{
	CatalogType *type;

	catalog_scanner_init(scanner, str, 0);
	type = catalog_scan_type(scanner);
	if (type != NULL && *scanner->next != '\0')
	{
		catalog_scanner_expected(scanner, "the end of the type");
		return NULL;
	}
	return type;
}

/* The type that a string names, or NULL if it is malformed or past a limit. */
CatalogType *
catalog_type_try_parse(const char *str)
{
	CatalogScanner scanner;

	return parse_whole(&scanner, str);
}

/* The type that a string names, or an error. */
CatalogType *
catalog_type_parse(const char *str)
{
	CatalogScanner scanner;
	CatalogType *type = parse_whole(&scanner, str);

	if (type == NULL)
		ereport(ERROR,
				errcode(scanner.past_limit ? ERRCODE_PROGRAM_LIMIT_EXCEEDED
										   : ERRCODE_INVALID_TEXT_REPRESENTATION),
				errmsg("invalid data type \"%s\"", catalog_excerpt(str)),
				catalog_scanner_errdetail(&scanner));
	return type;
}
