/*
 * key_number.c
 *		Key fields for booleans, integers, decimals and floating-point numbers.
 *
 * What is accepted and what is canonical here is a stored format; see key.c.
 * The server's input functions will not do, because they are slow, raise
 * errors, and accept more with each major version.
 */
#include "postgres.h"

#include <limits.h>

#include "common/shortest_dec.h"
#include "utils/builtins.h"

#include "base/text.h"
#include "types/key_field.h"

#define DECIMAL_MAX_DIGITS 38
#define DECIMAL_EXPONENT_BIAS 62

/* An exponent stops growing here, far beyond the length of any input. */
#define EXPONENT_CEILING 100000000

/* Java writes 0.DDD * 10^e without an exponent from 0.001 up to 10^7. */
#define JAVA_MIN_PLAIN_EXPONENT (-2)
#define JAVA_MAX_PLAIN_EXPONENT 7

#define FLOAT_INFINITY_BITS INT64CONST(0x7F800000)
#define FLOAT_NAN_BITS INT64CONST(0x7FC00000)
#define DOUBLE_INFINITY_BITS INT64CONST(0x7FF0000000000000)
#define DOUBLE_NAN_BITS INT64CONST(0x7FF8000000000000)

/* The number 0.DDD * 10^exponent, its digits left where they were found. */
typedef struct Number
{
	bool negative;
	const char *digits; /* from the first that is not zero */
	int count;			/* through the last that is not zero; 0 for zero */
	int point;			/* a decimal point precedes this digit; or INT_MAX */
	int exponent;
} Number;

/* A digit's value, counting from 0.  Zeros go on for ever on either side. */
static int
digit_at(const Number *number, int i)
{
	if (i < 0 || i >= number->count)
		return 0;
	return number->digits[i + (i >= number->point)] - '0';
}

/* Steps over an optional sign, and tells whether it was a minus. */
static bool
scan_sign(const char **str)
{
	if (**str != '-' && **str != '+')
		return false;
	return *(*str)++ == '-';
}

/* Reads a whole string such as 7, -1.50, .5 or 1.0E10. */
static bool
scan_number(const char *str, Number *number)
{
	bool seen_digit = false;
	bool seen_point = false;
	int significant = 0;

	*number = (Number){.negative = scan_sign(&str), .point = INT_MAX};

	for (; catalog_is_digit(*str) || (*str == '.' && !seen_point); str++)
	{
		if (*str == '.')
		{
			seen_point = true;
			if (significant > 0)
				number->point = significant;
			continue;
		}
		seen_digit = true;
		if (significant == 0 && *str == '0')
		{
			number->exponent -= seen_point;
			continue;
		}
		if (significant++ == 0)
			number->digits = str;
		if (*str != '0')
			number->count = significant;
		number->exponent += !seen_point;
	}

	if (*str == 'e' || *str == 'E')
	{
		bool negative;
		int exponent = 0;

		str++;
		negative = scan_sign(&str);
		if (!catalog_is_digit(*str))
			return false;
		for (; catalog_is_digit(*str); str++)
			exponent = Min(exponent * 10 + (*str - '0'), EXPONENT_CEILING);
		number->exponent += negative ? -exponent : exponent;
	}

	if (number->count == 0)
		number->exponent = 0;
	return seen_digit && *str == '\0';
}

/* Writes a number without an exponent, and with at least "min_scale" decimals. */
static char *
write_plain(const Number *number, int min_scale, char *out)
{
	int end = Max(number->count, number->exponent + min_scale);

	if (number->negative)
		*out++ = '-';
	for (int i = Min(0, number->exponent - 1); i < end; i++)
	{
		if (i == number->exponent)
			*out++ = '.';
		*out++ = (char) ('0' + digit_at(number, i));
	}
	return out;
}

static char *
write_word(const char *word, char *out)
{
	return out + strlcpy(out, word, CATALOG_SPELLING_BYTES);
}

/* "t" and "f" are how PostgreSQL's format() writes a boolean. */
static CatalogFit
encode_boolean(const CatalogType *type, const char *str, StringInfo field)
{
	bool value = catalog_same_name(str, "true") || catalog_same_name(str, "t");

	if (!value && !catalog_same_name(str, "false") && !catalog_same_name(str, "f"))
		return CATALOG_FIT_MALFORMED;
	catalog_append_integer_field(field, value);
	return CATALOG_FIT_EXACT;
}

static char *
spell_boolean(const char *field, char *out)
{
	int64 value = catalog_read_integer_field(field);

	if (value != 0 && value != 1)
		return NULL;
	return write_word(value ? "true" : "false", out);
}

/* One more digit of a magnitude, which sticks once it is beyond any bigint. */
static uint64
push_digit(uint64 magnitude, int digit)
{
	return magnitude > PG_INT64_MAX / 10 ? PG_UINT64_MAX : magnitude * 10 + digit;
}

/* Appends the least integer not below a number, given its whole part. */
static CatalogFit
append_integer(const CatalogType *type, bool negative, uint64 whole, bool has_fraction,
			   StringInfo field)
{
	static const uint64 greatest[] = {
		[CATALOG_TYPE_TINYINT] = PG_INT8_MAX,
		[CATALOG_TYPE_SMALLINT] = PG_INT16_MAX,
		[CATALOG_TYPE_INT] = PG_INT32_MAX,
		[CATALOG_TYPE_BIGINT] = PG_INT64_MAX,
	};
	uint64 limit = greatest[type->kind] + negative;
	bool round_up = has_fraction && !negative;

	if (whole > limit - round_up)
	{
		/* No integer field starts with either of these bytes. */
		appendStringInfoChar(field, (char) (negative ? 0 : CATALOG_FIELD_NULL));
		return CATALOG_FIT_BETWEEN;
	}
	catalog_append_integer_field(field, (int64) (negative ? -whole : whole + round_up));
	return has_fraction ? CATALOG_FIT_BETWEEN : CATALOG_FIT_EXACT;
}

static CatalogFit
encode_integer(const CatalogType *type, const char *str, StringInfo field)
{
	bool negative = scan_sign(&str);
	uint64 magnitude = 0;

	do
	{
		if (!catalog_is_digit(*str))
			return CATALOG_FIT_MALFORMED;
		magnitude = push_digit(magnitude, *str - '0');
	} while (*++str != '\0');

	return append_integer(type, negative, magnitude, false, field);
}

static CatalogFit
encode_number_as_integer(const CatalogType *type, const char *str, StringInfo field)
{
	Number number;
	uint64 whole = 0;

	if (!scan_number(str, &number))
		return CATALOG_FIT_MALFORMED;
	for (int i = 0; i < number.exponent && whole != PG_UINT64_MAX; i++)
		whole = push_digit(whole, digit_at(&number, i));

	return append_integer(type, number.negative, whole, number.count > number.exponent,
						  field);
}

static char *
spell_integer(const char *field, char *out)
{
	if (catalog_integer_field_length(field[0]) > 1 + (int) sizeof(int64))
		return NULL;
	return out + pg_lltoa(catalog_read_integer_field(field), out);
}

static CatalogFit
encode_decimal(const CatalogType *type, const char *str, StringInfo field)
{
	Number number;
	int flip;
	int offset;

	if (!scan_number(str, &number))
		return CATALOG_FIT_MALFORMED;
	if (number.count == 0)
	{
		appendStringInfoChar(field, (char) CATALOG_FIELD_ZERO);
		return CATALOG_FIT_EXACT;
	}

	/* A clamped exponent is still beyond that of any decimal. */
	offset = DECIMAL_EXPONENT_BIAS +
			 Max(-DECIMAL_MAX_DIGITS, Min(number.exponent, DECIMAL_MAX_DIGITS + 1));
	flip = number.negative ? 0xFF : 0;

	appendStringInfoChar(
		field, (char) (CATALOG_FIELD_ZERO + (number.negative ? -offset : offset)));
	for (int i = 0; i < number.count; i += 2)
	{
		int pair = digit_at(&number, i) * 10 + digit_at(&number, i + 1);

		appendStringInfoCharMacro(field, (char) ((1 + pair) ^ flip));
	}
	appendStringInfoChar(field, (char) flip);

	if (number.exponent > type->precision - type->scale ||
		number.count - number.exponent > type->scale)
		return CATALOG_FIT_BETWEEN;
	return CATALOG_FIT_EXACT;
}

/* As Hive writes it, with no trailing zeros, whatever the scale. */
static char *
spell_decimal(const char *field, char *out)
{
	char digits[DECIMAL_MAX_DIGITS];
	int offset = (uint8) *field++ - CATALOG_FIELD_ZERO;
	int flip = offset < 0 ? 0xFF : 0;
	Number number = {.negative = offset < 0,
					 .digits = digits,
					 .point = INT_MAX,
					 .exponent = abs(offset) - DECIMAL_EXPONENT_BIAS};

	if (offset == 0)
		return write_word("0", out);

	for (; (uint8) *field != flip; field++)
	{
		int pair = ((uint8) *field ^ flip) - 1;

		if (pair > 99 || number.count == DECIMAL_MAX_DIGITS)
			return NULL;
		digits[number.count++] = (char) ('0' + pair / 10);
		digits[number.count++] = (char) ('0' + pair % 10);
	}
	if (number.count == 0 || abs(number.exponent) > DECIMAL_MAX_DIGITS)
		return NULL;
	if (digits[number.count - 1] == '0')
		number.count--;
	return write_plain(&number, 0, out);
}

/* The IEEE bits of the float or double nearest to an unsigned number. */
static int64
magnitude_bits(const char *str, bool single)
{
	if (single)
	{
		float4 value = strtof(str, NULL);
		int32 bits;

		memcpy(&bits, &value, sizeof(bits));
		return bits;
	}
	else
	{
		float8 value = strtod(str, NULL);
		int64 bits;

		memcpy(&bits, &value, sizeof(bits));
		return bits;
	}
}

static CatalogFit
encode_floating(const CatalogType *type, const char *str, StringInfo field)
{
	bool single = type->kind == CATALOG_TYPE_FLOAT;
	int64 infinity = single ? FLOAT_INFINITY_BITS : DOUBLE_INFINITY_BITS;
	const char *magnitude = str;
	bool negative = scan_sign(&magnitude);
	Number number;
	int64 bits;

	if (scan_number(str, &number))
	{
		bits = magnitude_bits(magnitude, single);
		if (bits == infinity || (bits == 0 && number.count > 0))
		{
			/* It lies between this magnitude and the next. */
			int64 below = bits == 0 ? 0 : infinity - 1;

			catalog_append_integer_field(field, negative ? -below : below + 1);
			return CATALOG_FIT_BETWEEN;
		}
	}
	else if (catalog_same_name(magnitude, "infinity") ||
			 catalog_same_name(magnitude, "inf"))
		bits = infinity;
	else if (catalog_same_name(str, "nan"))
		bits = single ? FLOAT_NAN_BITS : DOUBLE_NAN_BITS;
	else
		return CATALOG_FIT_MALFORMED;

	catalog_append_integer_field(field, negative ? -bits : bits);
	return CATALOG_FIT_EXACT;
}

/* Lays out a magnitude's shortest digits as Java does: 100.0, 0.001, 1.0E10. */
static char *
write_as_java(bool negative, const char *shortest, char *out)
{
	Number number;
	int exponent;

	if (!scan_number(shortest, &number))
	{
		if (negative)
			*out++ = '-';
		return write_word(shortest, out); /* Infinity or NaN */
	}

	number.negative = negative;
	exponent = number.exponent;
	if (exponent >= JAVA_MIN_PLAIN_EXPONENT && exponent <= JAVA_MAX_PLAIN_EXPONENT)
		return write_plain(&number, 1, out);

	number.exponent = 1;
	out = write_plain(&number, 1, out);
	*out++ = 'E';
	return out + pg_ltoa(exponent - 1, out);
}

static char *
spell_float(const char *field, char *out)
{
	int64 ordinal = catalog_read_integer_field(field);
	char shortest[FLOAT_SHORTEST_DECIMAL_LEN];
	int32 bits;
	float4 value;

	if (ordinal < -FLOAT_INFINITY_BITS || ordinal > FLOAT_NAN_BITS)
		return NULL;
	bits = (int32) (ordinal < 0 ? -ordinal : ordinal);
	memcpy(&value, &bits, sizeof(value));
	float_to_shortest_decimal_buf(value, shortest);
	return write_as_java(ordinal < 0, shortest, out);
}

static char *
spell_double(const char *field, char *out)
{
	int64 ordinal = catalog_read_integer_field(field);
	char shortest[DOUBLE_SHORTEST_DECIMAL_LEN];
	int64 bits;
	float8 value;

	if (ordinal < -DOUBLE_INFINITY_BITS || ordinal > DOUBLE_NAN_BITS)
		return NULL;
	bits = ordinal < 0 ? -ordinal : ordinal;
	memcpy(&value, &bits, sizeof(value));
	double_to_shortest_decimal_buf(value, shortest);
	return write_as_java(ordinal < 0, shortest, out);
}

const CatalogKeyCodec catalog_boolean_codec = {
	.layout = CATALOG_LAYOUT_INTEGER,
	.family = CATALOG_FAMILY_BOOLEAN,
	.encode = encode_boolean,
	.spell = spell_boolean,
};

const CatalogKeyCodec catalog_integer_codec = {
	.layout = CATALOG_LAYOUT_INTEGER,
	.family = CATALOG_FAMILY_NUMBER,
	.encode = encode_integer,
	.encode_widest = encode_number_as_integer,
	.spell = spell_integer,
};

const CatalogKeyCodec catalog_decimal_codec = {
	.layout = CATALOG_LAYOUT_DECIMAL,
	.family = CATALOG_FAMILY_NUMBER,
	.encode = encode_decimal,
	.spell = spell_decimal,
};

const CatalogKeyCodec catalog_float_codec = {
	.layout = CATALOG_LAYOUT_INTEGER,
	.family = CATALOG_FAMILY_NUMBER,
	.encode = encode_floating,
	.spell = spell_float,
};

const CatalogKeyCodec catalog_double_codec = {
	.layout = CATALOG_LAYOUT_INTEGER,
	.family = CATALOG_FAMILY_NUMBER,
	.encode = encode_floating,
	.spell = spell_double,
};
