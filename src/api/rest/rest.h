/*
 * rest.h
 *		Iceberg's REST protocol: what its routes share.
 */
#ifndef CATALOG_REST_H
#define CATALOG_REST_H

#include "base/bytes.h"
#include "lake/iceberg_document.h"

typedef struct RestCall RestCall;

/* Properties of a route. */
#define REST_OF_VIEW 0x01	 /* it is about views, not tables */
#define REST_COMMITS 0x02	 /* its clients take 409 to mean "try again" */
#define REST_NO_CATALOG 0x04 /* its path has no prefix, and it is not advertised */
#define REST_NO_ROLE 0x08	 /* it needs no identity */
#define REST_READS 0x10		 /* it changes nothing, whatever its method */

typedef struct RestRoute
{
	const char *method;
	const char *path; /* as in the specification, after /v1/{prefix}/ */
	void (*handler)(RestCall *call);
	int flags;
} RestRoute;

/* A table, a view or a namespace, as a request names it. */
typedef struct RestName
{
	List *levels;
	CatalogName name;
} RestName;

struct RestCall
{
	const char *method;
	const char *target;
	List *headers; /* names and values by turns */
	Bytes content;

	/* What the path says. */
	const RestRoute *route;
	bool is_view;
	RestName subject; /* only the catalog is always set */
	char *id;		  /* any other variable in it */

	/* The reply. */
	int status;
	List *reply_headers;
	char *reply;			/* JSON, or NULL for none */
	const char *error_type; /* set by catalog_rest_fail() */

	List *written; /* see iceberg_document.h */
};

/* routes.c */
extern void catalog_rest_route(RestCall *call);

/* request.c.  These raise an error of class 22 for what is malformed. */
extern char *catalog_rest_decode(const char *encoded, size_t length);
extern char *catalog_rest_encode(const char *text);
extern char *catalog_rest_field(const char *form, const char *name);
extern char *catalog_rest_parameter(const RestCall *call, const char *name);
extern bool catalog_rest_flag(const RestCall *call, const char *name);
extern const char *catalog_rest_header(const RestCall *call, const char *name);
extern char *catalog_rest_content(const RestCall *call);
extern CatalogDoc *catalog_rest_body(const RestCall *call);
extern List *catalog_rest_split_levels(const char *text);
extern RestName catalog_rest_name(const RestCall *call, List *levels, char *object);
extern RestName catalog_rest_identifier(const RestCall *call, CatalogDoc *holder,
										const char *key);

/* reply.c */
typedef struct RestPage
{
	char *after; /* the last name on the page before; "" for the first */
	int64 size;
} RestPage;

extern void catalog_rest_reply(RestCall *call, const CatalogDoc *body);
extern void catalog_rest_add_header(RestCall *call, const char *name,
									const char *value);
extern CatalogDoc *catalog_rest_texts(List *texts);
extern char *catalog_rest_show(RestName name);
extern RestPage catalog_rest_page(const RestCall *call);
extern void catalog_rest_reply_page(RestCall *call, const char *key, List *names,
									CatalogDoc *(*describe)(const RestCall *call,
															char *name));

/* errors.c */
pg_noreturn extern void catalog_rest_fail(RestCall *call, int status, const char *type,
										  const char *message);
pg_noreturn extern void catalog_rest_no_namespace(RestCall *call, RestName name);
pg_noreturn extern void catalog_rest_no_table(RestCall *call, RestName name);
extern void catalog_rest_reply_error(RestCall *call, const ErrorData *error);

/* oauth.c */
extern void catalog_rest_issue_token(RestCall *call);

/* namespaces.c */
extern bool catalog_rest_has_namespace(RestName name);
extern CatalogNamespace *catalog_rest_database_for(RestCall *call, RestName name,
												   CatalogAction action);
extern void catalog_rest_list_namespaces(RestCall *call);
extern void catalog_rest_create_namespace(RestCall *call);
extern void catalog_rest_load_namespace(RestCall *call);
extern void catalog_rest_namespace_exists(RestCall *call);
extern void catalog_rest_drop_namespace(RestCall *call);
extern void catalog_rest_update_properties(RestCall *call);

/* tables.c.  Those that have "table" in their names serve views too. */
extern CatalogTable *catalog_rest_find_table(RestCall *call, RestName name,
											 CatalogSight sight);
extern CatalogTable *catalog_rest_readable_table(RestCall *call);
extern void catalog_rest_reply_metadata(RestCall *call, CatalogName name,
										CatalogMetadata metadata);
extern void catalog_rest_list_tables(RestCall *call);
extern void catalog_rest_load_table(RestCall *call);
extern void catalog_rest_table_exists(RestCall *call);
extern void catalog_rest_drop_table(RestCall *call);
extern void catalog_rest_unregister_table(RestCall *call);
extern void catalog_rest_rename_table(RestCall *call);

/* commits.c */
extern void catalog_rest_create_table(RestCall *call);
extern void catalog_rest_register_table(RestCall *call);
extern void catalog_rest_commit_table(RestCall *call);
extern void catalog_rest_commit_transaction(RestCall *call);

/* metrics.c */
extern void catalog_rest_report_metrics(RestCall *call);

/* plans.c */
extern void catalog_rest_plan_scan(RestCall *call);
extern void catalog_rest_fetch_plan(RestCall *call);
extern void catalog_rest_cancel_plan(RestCall *call);
extern void catalog_rest_fetch_tasks(RestCall *call);

static inline const char *
catalog_rest_noun(bool is_view)
{
	return is_view ? "View" : "Table";
}

#endif /* CATALOG_REST_H */
