/*
 * location.h
 *		Paths and URIs of directories in a lake.
 */
#ifndef CATALOG_LOCATION_H
#define CATALOG_LOCATION_H

extern void catalog_location_check(const char *location);
extern void catalog_location_check_length(const char *location);
extern char *catalog_location_join(const char *parent, const char *child);
extern char *catalog_location_for_name(const char *parent, const char *name,
									   const char *suffix);
extern char *catalog_location_of_metadata(const char *metadata_location);

extern bool catalog_location_is_absolute(const char *location);
extern char *catalog_location_canonical(const char *location);
extern bool catalog_location_within(const char *location, const char *ancestor);
extern bool catalog_locations_overlap(const char *a, const char *b);
extern char *catalog_location_beneath(const char *location, const char *ancestor);
extern Datum catalog_location_ancestor_keys(const char *canonical);
extern char *catalog_location_common(const char *a, const char *b);
extern char *catalog_location_rebase(const char *location, const char *old_prefix,
									 const char *new_prefix);

/* False if either is a null pointer. */
static inline bool
catalog_location_same(const char *a, const char *b)
{
	return a != NULL && b != NULL && catalog_location_within(a, b) &&
		   catalog_location_within(b, a);
}

#endif /* CATALOG_LOCATION_H */
