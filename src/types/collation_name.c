/*
 * collation_name.c
 *		The canonical spelling of Spark's collation names.
 *
 * A name is a base and then modifiers, joined by underscores.  The base is
 * UTF8_BINARY, UTF8_LCASE, UNICODE, or a locale such as de or sr_Cyrl_SRB.  We
 * check only the shape of a locale: which ones exist depends on the engine's
 * ICU, and type input must not.
 */
#include "postgres.h"

#include "base/text.h"
#include "types/data_type.h"

typedef struct Modifier
{
	const char *name;
	int group;		 /* a name has at most one of each group */
	bool is_default; /* and so is left out */
	bool icu_only;
} Modifier;

#define MODIFIER_GROUPS 3

static const Modifier modifiers[] = {
	{"CS", 0, true, true},	{"CI", 0, false, true},		{"AS", 1, true, true},
	{"AI", 1, false, true}, {"RTRIM", 2, false, false},
};

/* Cuts the last modifier off the name and returns it, or NULL if it has none. */
static const Modifier *
cut_modifier(char *name)
{
	char *last = strrchr(name, '_');

	for (size_t i = 0; last != NULL && i < lengthof(modifiers); i++)
	{
		if (catalog_same_name(last + 1, modifiers[i].name))
		{
			*last = '\0';
			return &modifiers[i];
		}
	}
	return NULL;
}

static void
capitalize(char *p, size_t count)
{
	for (size_t i = 0; i < count; i++)
		p[i] = (char) pg_ascii_toupper((unsigned char) p[i]);
}

static size_t
count_letters(const char *p)
{
	return strspn(p, "abcdefghijklmnopqrstuvwxyz");
}

/* Checks a lower-case language[_script][_country], and gives it its capitals. */
static bool
spell_locale(char *p)
{
	size_t language = count_letters(p);

	if (language != 2 && language != 3)
		return false;
	p += language;
	if (*p == '_' && count_letters(p + 1) == 4)
	{
		capitalize(p + 1, 1);
		p += 5;
	}
	if (*p == '_' && count_letters(p + 1) == 3)
	{
		capitalize(p + 1, 3);
		p += 4;
	}
	return *p == '\0';
}

/* The name as Spark prints it, or NULL if it cannot be that of a collation. */
char *
catalog_canonical_collation(const char *name)
{
	const Modifier *chosen[MODIFIER_GROUPS] = {0};
	char *result = catalog_fold(name);
	const Modifier *modifier;
	bool is_utf8;

	while ((modifier = cut_modifier(result)) != NULL)
	{
		if (chosen[modifier->group] != NULL)
			return NULL;
		chosen[modifier->group] = modifier;
	}

	is_utf8 = strcmp(result, "utf8_binary") == 0 || strcmp(result, "utf8_lcase") == 0;
	if (is_utf8 || strcmp(result, "unicode") == 0)
		capitalize(result, strlen(result));
	else if (!spell_locale(result))
		return NULL;

	for (int group = 0; group < MODIFIER_GROUPS; group++)
	{
		modifier = chosen[group];
		if (modifier && modifier->icu_only && is_utf8)
			return NULL;
		if (modifier && !modifier->is_default)
			result = psprintf("%s_%s", result, modifier->name);
	}
	return result;
}
