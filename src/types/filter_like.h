/*
 * filter_like.h
 *		LIKE patterns, matched against UTF-8.
 */
#ifndef CATALOG_FILTER_LIKE_H
#define CATALOG_FILTER_LIKE_H

typedef enum CatalogLikeShape
{
	CATALOG_LIKE_CONSTANT, /* abc */
	CATALOG_LIKE_PREFIX,   /* abc% */
	CATALOG_LIKE_GENERAL
} CatalogLikeShape;

typedef struct CatalogLike
{
	CatalogLikeShape shape;
	char *pattern; /* unescaped and terminated; wildcards are not UTF-8 */
	int length;
	int prefix_length; /* before the first wildcard */
	bool any_case;	   /* if so, the pattern is in lower case */

	/* For the caller to set. */
	int pad_to; /* text counts as padded with spaces to this many characters */
	bool negated;
} CatalogLike;

extern CatalogLike *catalog_like_compile(const char *source);
extern CatalogLike *catalog_like_compile_any_case(const char *source);
extern bool catalog_like_accepts(const CatalogLike *like, const char *str, int length);

#endif /* CATALOG_FILTER_LIKE_H */
