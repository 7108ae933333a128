/*
 * name.c
 *		Fuzzes qualified names and locations.
 *
 * An input is a name.  Its lines are also a location, an old prefix and a new one.
 */
#include "postgres.h"

#include "base/text.h"
#include "lib/backend.h"
#include "types/location.h"
#include "types/name.h"

/* What is printed parses to the same parts, and case has no bearing on the key. */
static void
check_name(const char *input)
{
	CatalogName name;
	CatalogName again;

	fuzz_allow("22P02 54000");
	name = catalog_name_parse(input, CATALOG_DEPTH_OBJECT);
	fuzz_allow("");

	again = catalog_name_parse(catalog_name_to_string(name), CATALOG_DEPTH_OBJECT);
	fuzz_require_same(name.catalog, again.catalog);
	fuzz_require_same(name.database, again.database);
	fuzz_require_same(name.object, again.object);

	again = catalog_name_parse(catalog_fold(input), CATALOG_DEPTH_OBJECT);
	fuzz_require_same(catalog_name_key(name), catalog_name_key(again));

	/* It fits the least depth that has room for its parts. */
	again = catalog_name_parse(input, catalog_name_count_parts(input));
	fuzz_require_same(name.object, again.object		? again.object
								   : again.database ? again.database
													: again.catalog);
}

/* Engines store any text as a location, so this one is not checked first. */
static void
check_canonical_form(const char *input)
{
	char *canonical = catalog_location_canonical(input);
	char *directory = catalog_location_of_metadata(input);

	fuzz_require_same(canonical, catalog_location_canonical(canonical));
	FUZZ_REQUIRE(canonical[strlen(canonical) - 1] == '/');
	(void) catalog_location_ancestor_keys(canonical);
	FUZZ_REQUIRE(directory == NULL ||
				 strncmp(input, directory, strlen(directory)) == 0);
}

/* Whatever its name, a table's directory is a child of its database's. */
static void
check_default_location(const char *input)
{
	char *parent = fuzz_line(input, 0);
	char *name = fuzz_line(input, 1);
	char *child;
	char *rest;

	fuzz_allow("22023 22P02 54000");
	catalog_location_check(parent);
	catalog_name_check_part(name);
	fuzz_allow("54000");
	child = catalog_location_for_name(parent, name, "");
	fuzz_allow("");

	FUZZ_REQUIRE(catalog_location_within(child, parent));
	rest =
		catalog_location_canonical(child) + strlen(catalog_location_canonical(parent));
	FUZZ_REQUIRE(*rest != '\0' && strchr(rest, '/')[1] == '\0');
}

/* A location lies beneath the new prefix as it did beneath the old. */
static void
check_rebase(const char *input)
{
	char *location = fuzz_line(input, 0);
	char *old_prefix = fuzz_line(input, 1);
	char *new_prefix = fuzz_line(input, 2);
	char *moved;

	fuzz_allow("22023 54000");
	catalog_location_check(old_prefix);
	catalog_location_check(new_prefix);
	fuzz_allow("54000");
	moved = catalog_location_rebase(location, old_prefix, new_prefix);
	fuzz_allow("");

	if (moved != NULL)
		fuzz_require_same(catalog_location_canonical(moved),
						  psprintf("%s%s", catalog_location_canonical(new_prefix),
								   catalog_location_canonical(location) +
									   strlen(catalog_location_canonical(old_prefix))));
}

const FuzzCheck fuzz_checks[] = {check_name, check_canonical_form,
								 check_default_location, check_rebase, NULL};
const char *const fuzz_setup = NULL;
