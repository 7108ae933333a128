/*
 * routes.c
 *		The routes, and the configuration that tells clients of them.
 *
 * The prefix of a path names the catalog.  Clients learn it from /v1/config; one
 * that leaves it out gets the stock catalog.
 */
#include "postgres.h"

#include "api/rest/rest.h"
#include "base/settings.h"
#include "base/text.h"
#include "model/access.h"
#include "model/kept_reply.h"

#define VERSION "/v1/"

#define NAMESPACE "namespaces/{namespace}"
#define TABLE NAMESPACE "/tables/{table}"
#define VIEW NAMESPACE "/views/{view}"

static void get_config(RestCall *call);

static const RestRoute routes[] = {
	{"GET", TABLE, catalog_rest_load_table},
	{"POST", TABLE, catalog_rest_commit_table, REST_COMMITS},
	{"HEAD", TABLE, catalog_rest_table_exists},
	{"DELETE", TABLE, catalog_rest_drop_table},
	{"POST", TABLE "/unregister", catalog_rest_unregister_table},
	{"POST", TABLE "/metrics", catalog_rest_report_metrics},
	{"GET", NAMESPACE "/tables", catalog_rest_list_tables},
	{"POST", NAMESPACE "/tables", catalog_rest_create_table},
	{"POST", NAMESPACE "/register", catalog_rest_register_table},
	{"POST", "tables/rename", catalog_rest_rename_table},
	{"POST", "transactions/commit", catalog_rest_commit_transaction, REST_COMMITS},

	{"POST", TABLE "/plan", catalog_rest_plan_scan, REST_READS},
	{"GET", TABLE "/plan/{plan-id}", catalog_rest_fetch_plan},
	{"DELETE", TABLE "/plan/{plan-id}", catalog_rest_cancel_plan, REST_READS},
	{"POST", TABLE "/tasks", catalog_rest_fetch_tasks, REST_READS},

	{"GET", VIEW, catalog_rest_load_table, REST_OF_VIEW},
	{"POST", VIEW, catalog_rest_commit_table, REST_OF_VIEW | REST_COMMITS},
	{"HEAD", VIEW, catalog_rest_table_exists, REST_OF_VIEW},
	{"DELETE", VIEW, catalog_rest_drop_table, REST_OF_VIEW},
	{"GET", NAMESPACE "/views", catalog_rest_list_tables, REST_OF_VIEW},
	{"POST", NAMESPACE "/views", catalog_rest_create_table, REST_OF_VIEW},
	{"POST", NAMESPACE "/register-view", catalog_rest_register_table, REST_OF_VIEW},
	{"POST", "views/rename", catalog_rest_rename_table, REST_OF_VIEW},

	{"GET", "namespaces", catalog_rest_list_namespaces},
	{"POST", "namespaces", catalog_rest_create_namespace},
	{"GET", NAMESPACE, catalog_rest_load_namespace},
	{"HEAD", NAMESPACE, catalog_rest_namespace_exists},
	{"DELETE", NAMESPACE, catalog_rest_drop_namespace},
	{"POST", NAMESPACE "/properties", catalog_rest_update_properties},

	{"GET", "config", get_config, REST_NO_CATALOG},
	{"POST", "oauth/tokens", catalog_rest_issue_token, REST_NO_CATALOG | REST_NO_ROLE},
};

/* In every path that has them, the variables come in this order. */
typedef enum Variable
{
	VARIABLE_NAMESPACE,
	VARIABLE_OBJECT,
	VARIABLE_ID,
	VARIABLE_COUNT
} Variable;

static size_t
segment_length(const char *path)
{
	return strcspn(path, "/?");
}

/* If the path fits the pattern, returns true and where its variables start. */
static bool
matches(const char *pattern, const char *path, const char **variables)
{
	memset(variables, 0, VARIABLE_COUNT * sizeof(char *));
	while (*pattern != '\0')
	{
		if (*pattern == '{' && segment_length(path) > 0)
		{
			*variables++ = path;
			path += segment_length(path);
			pattern += segment_length(pattern);
		}
		else if (*pattern++ != *path++)
			return false;
	}
	return *path == '\0' || *path == '?';
}

static char *
decode_segment(const char *start)
{
	return start ? catalog_rest_decode(start, segment_length(start)) : NULL;
}

static void
enter_route(RestCall *call, const RestRoute *route, const char *prefix,
			const char **variables)
{
	char *levels = decode_segment(variables[VARIABLE_NAMESPACE]);

	call->route = route;
	call->is_view = (route->flags & REST_OF_VIEW) != 0;
	call->id = decode_segment(variables[VARIABLE_ID]);
	call->subject.name.catalog =
		prefix ? decode_segment(prefix) : CATALOG_STOCK_CATALOG;
	catalog_name_check_part(call->subject.name.catalog);
	if (levels != NULL)
		call->subject = catalog_rest_name(call, catalog_rest_split_levels(levels),
										  decode_segment(variables[VARIABLE_OBJECT]));
}

/* Notes in "allowed" the other methods that the path takes. */
static bool
find_route(RestCall *call, const char *prefix, const char *path, StringInfo allowed)
{
	const char *variables[VARIABLE_COUNT];

	for (const RestRoute *route = routes; route < routes + lengthof(routes); route++)
	{
		if ((prefix != NULL && (route->flags & REST_NO_CATALOG)) ||
			!matches(route->path, path, variables))
			continue;
		if (strcmp(route->method, call->method) == 0)
		{
			enter_route(call, route, prefix, variables);
			return true;
		}
		appendStringInfo(allowed, "%s%s", allowed->len > 0 ? ", " : "", route->method);
	}
	return false;
}

/* Sets the call's route and what its path says, or fails. */
void
catalog_rest_route(RestCall *call)
{
	StringInfoData allowed;
	char *message;

	initStringInfo(&allowed);
	if (strncmp(call->target, VERSION, strlen(VERSION)) == 0)
	{
		const char *path = call->target + strlen(VERSION);
		const char *rest = path + segment_length(path);

		if ((*rest == '/' && find_route(call, path, rest + 1, &allowed)) ||
			find_route(call, NULL, path, &allowed))
			return;
	}

	message =
		psprintf("No route for request: %s %s", catalog_excerpt(call->method),
				 catalog_excerpt(pnstrdup(call->target, strcspn(call->target, "?"))));

	/* Clients would take 404 to mean that a table does not exist. */
	if (allowed.len == 0)
		catalog_rest_fail(call, 400, "BadRequestException", message);
	catalog_rest_add_header(call, "Allow", allowed.data);
	catalog_rest_fail(call, 405, "UnsupportedOperationException", message);
}

/* A role may have been granted one table, and nothing on the catalog around it. */
static bool
is_warehouse(CatalogName name)
{
	return catalog_name_is_stock(name) ||
		   catalog_find(CATALOG_KIND_CATALOG, name, CATALOG_SEE_STATEMENT) != NULL ||
		   (catalog_has_any_privilege(catalog_acting_role()) &&
			catalog_namespace_fetch(CATALOG_KIND_CATALOG, catalog_name_key(name), 0,
									CATALOG_SEE_STATEMENT) != NULL);
}

static void
get_config(RestCall *call)
{
	char *warehouse = catalog_rest_parameter(call, "warehouse");
	CatalogName name = call->subject.name;
	CatalogDoc *config = catalog_doc_object();
	CatalogDoc *overrides;
	List *endpoints = NIL;

	if (warehouse != NULL && *warehouse != '\0')
		name.catalog = warehouse;
	if (!is_warehouse(name))
		catalog_rest_fail(
			call, 404, "NoSuchWarehouseException",
			psprintf("Warehouse does not exist: %s. It must be the name of a catalog.",
					 catalog_excerpt(name.catalog)));

	for (const RestRoute *route = routes; route < routes + lengthof(routes); route++)
	{
		if (!(route->flags & REST_NO_CATALOG))
			endpoints = lappend(endpoints, psprintf("%s " VERSION "{prefix}/%s",
													route->method, route->path));
	}
	(void) catalog_doc_set(config, "defaults", catalog_doc_object());
	overrides = catalog_doc_set(config, "overrides", catalog_doc_object());
	catalog_doc_set_text(overrides, "prefix", catalog_rest_encode(name.catalog));
	if (*catalog_rest_separator != '\0')
		catalog_doc_set_text(overrides, "namespace-separator",
							 catalog_rest_encode(catalog_rest_separator));
	(void) catalog_doc_set(config, "endpoints", catalog_rest_texts(endpoints));
	catalog_doc_set_text(config, "idempotency-key-lifetime",
						 psprintf("PT%dM", CATALOG_REPLY_LIFETIME_MINUTES));
	catalog_rest_reply(call, config);
}
