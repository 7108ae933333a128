/*
 * import_calls.c
 *		The questions that an import asks, in the forms of Hive 2, 3 and 4.
 */
#include "postgres.h"

#include "api/hms/fields.h"
#include "api/hms/import.h"
#include "formats/hive_definitions.h"
#include "model/statistics.h"

/* Hive 3 hides such tables from a client that does not claim to know them. */
#define KNOWS_INSERT_ONLY_TABLES 2

typedef struct Arguments
{
	CatalogName name; /* without a catalog, for Hive 2 */
	char *prefixed;	  /* the database, where no field takes its catalog */
	char *pattern;
	char *engine;
	int32 limit;
	bool names_only;
	ThriftList capabilities;
	ThriftList partitions;
	ThriftList columns;
} Arguments;

typedef struct Named
{
	char *name;
} Named;

/* clang-format off */
#define TEXTS(id, member) THRIFT_FILLED(Arguments, id, member, &catalog_thrift_texts)
#define NO_LIMIT(id) TAKES(id, limit, i16)
#define PREFIXED_OBJECT TEXT(1, prefixed), TEXT(2, name.object)
#define FORMS(...) ((const HmsMethod[]){__VA_ARGS__, {0}})

/* Whole objects, of which only the names are read, and laid out as texts are. */
static const ThriftType named_type = THRIFT_STRUCT_TYPE(
	Named, THRIFT_REQUIRED(Named, 1, name, &catalog_thrift_text));

static const struct
{
	const HmsMethod *forms;
	bool is_optional;
} listings[] = {
	[IMPORT_LIST_CATALOGS] = {FORMS(
		{"get_catalogs", NULL, NULL, &catalog_thrift_texts, .wrapped_in = 1}), true},
	[IMPORT_LIST_DATABASES] = {FORMS(
		{"get_databases", NULL, THRIFT_MEMBERS(TEXT(1, prefixed)), &catalog_thrift_texts},
		{"get_databases_req", NULL, HMS_REQUEST(CATALOG_NAME(1), TEXT(2, pattern)),
		 THRIFT_LIST_OF(&named_type), .wrapped_in = 1})},
	[IMPORT_LIST_TABLES] = {FORMS(
		{"get_all_tables", NULL, THRIFT_MEMBERS(TEXT(1, prefixed)), &catalog_thrift_texts})},
	[IMPORT_LIST_PARTITIONS] = {FORMS(
		{"get_partition_names", NULL, THRIFT_MEMBERS(PREFIXED_OBJECT, NO_LIMIT(3)),
		 &catalog_thrift_texts},
		{"fetch_partition_names_req", NULL,
		 HMS_REQUEST(FULL_NAME(1), NO_LIMIT(4)), &catalog_thrift_texts})},
	[IMPORT_LIST_FUNCTIONS] = {FORMS(
		{"get_functions", NULL, THRIFT_MEMBERS(TEXT(1, prefixed), TEXT(2, pattern)),
		 &catalog_thrift_texts},
		{"get_functions_req", NULL,
		 HMS_REQUEST(DATABASE_NAME(1), CATALOG_NAME(2), TEXT(3, pattern),
					 FLAG(4, names_only)),
		 &catalog_thrift_texts, .wrapped_in = 1})},
	[IMPORT_LIST_INDEXES] = {FORMS(
		{"get_index_names", NULL, THRIFT_MEMBERS(PREFIXED_OBJECT, NO_LIMIT(3)),
		 &catalog_thrift_texts}), true},
	[IMPORT_LIST_PROCEDURES] = {FORMS(
		{"get_all_stored_procedures", NULL,
		 HMS_REQUEST(CATALOG_NAME(1), DATABASE_NAME(2)), &catalog_thrift_texts}), true},
	[IMPORT_LIST_CONNECTORS] = {FORMS(
		{"get_dataconnectors", NULL, NULL, &catalog_thrift_texts}), true},
	[IMPORT_LIST_ROLES] = {FORMS(
		{"get_role_names", NULL, NULL, &catalog_thrift_texts}), true},
};

static const HmsMethod *const lookups[] = {
	[IMPORT_GET_CATALOG] = FORMS(
		{"get_catalog", NULL, HMS_REQUEST(CATALOG_NAME(1)),
		 &catalog_hive_catalog, .wrapped_in = 1}),
	[IMPORT_GET_DATABASE] = FORMS(
		{"get_database", NULL, THRIFT_MEMBERS(TEXT(1, prefixed)), &catalog_hive_database},
		{"get_database_req", NULL, HMS_REQUEST(DATABASE_NAME(1), CATALOG_NAME(2)),
		 &catalog_hive_database}),
	[IMPORT_GET_TABLE] = FORMS(
		{"get_table_req", NULL,
		 HMS_REQUEST(OBJECT_NAME(1),
					 THRIFT_INLINE(3, THRIFT_FILLED(Arguments, 1, capabilities,
													THRIFT_LIST_OF(&catalog_thrift_i32))),
					 CATALOG_NAME(4)),
		 &catalog_hive_table, .wrapped_in = 1},
		{"get_table", NULL, THRIFT_MEMBERS(PREFIXED_OBJECT), &catalog_hive_table}),
	[IMPORT_GET_FUNCTION] = FORMS(
		{"get_function", NULL, THRIFT_MEMBERS(PREFIXED_OBJECT), &catalog_hive_function}),
};

static const HmsMethod partition_forms[] = {
	{"get_partitions_by_names", NULL, THRIFT_MEMBERS(PREFIXED_OBJECT, TEXTS(3, partitions)),
	 THRIFT_LIST_OF(&catalog_hive_partition)},
	{"get_partitions_by_names_req", NULL, HMS_REQUEST(PREFIXED_OBJECT, TEXTS(3, partitions)),
	 THRIFT_LIST_OF(&catalog_hive_partition), .wrapped_in = 1},
	{0}
};

static const HmsMethod table_statistics_forms[] = {
	{"get_table_statistics_req", NULL,
	 HMS_REQUEST(OBJECT_NAME(1), TEXTS(3, columns), CATALOG_NAME(4), TEXT(6, engine)),
	 THRIFT_LIST_OF(&catalog_hive_column_statistics), .wrapped_in = 1},
	{0}
};

static const HmsMethod partition_statistics_forms[] = {
	{"get_partitions_statistics_req", NULL,
	 HMS_REQUEST(OBJECT_NAME(1), TEXTS(3, columns), TEXTS(4, partitions), CATALOG_NAME(5),
				 TEXT(7, engine)),
	 THRIFT_MAP_OF(&catalog_thrift_text, THRIFT_LIST_OF(&catalog_hive_column_statistics)),
	 .wrapped_in = 1},
	{0}
};

#define CONSTRAINTS(kind, method, ...) \
	[kind] = FORMS({method, NULL, HMS_REQUEST(__VA_ARGS__), \
					&catalog_hive_constraint_lists[kind], .wrapped_in = 1})

static const HmsMethod *const constraint_forms[] = {
	CONSTRAINTS(HIVE_PRIMARY_KEY, "get_primary_keys", OBJECT_NAME(1), CATALOG_NAME(3)),
	CONSTRAINTS(HIVE_FOREIGN_KEY, "get_foreign_keys", OBJECT_NAME(3), CATALOG_NAME(5)),
	CONSTRAINTS(HIVE_UNIQUE, "get_unique_constraints", FULL_NAME(1)),
	CONSTRAINTS(HIVE_NOT_NULL, "get_not_null_constraints", FULL_NAME(1)),
	CONSTRAINTS(HIVE_DEFAULT, "get_default_constraints", FULL_NAME(1)),
	CONSTRAINTS(HIVE_CHECK, "get_check_constraints", FULL_NAME(1)),
};

#define GRANT(id, member, type) THRIFT_OPTIONAL(ImportGrant, id, member, &catalog_thrift_##type)

static const ThriftType grant_type = THRIFT_STRUCT_TYPE(
	ImportGrant,
	THRIFT_INLINE(1, GRANT(2, name.database, text), GRANT(3, name.object, text),
				  GRANT(4, partition, texts), GRANT(5, column, text)),
	THRIFT_REQUIRED(ImportGrant, 2, principal, &catalog_thrift_text),
	GRANT(3, principal_type, i32),
	THRIFT_INLINE(4, THRIFT_REQUIRED(ImportGrant, 1, privilege, &catalog_thrift_text),
				  GRANT(5, is_grantable, bool)));

/* With no principal and no type of object, this lists every grant. */
static const HmsMethod grant_forms[] = {
	{"list_privileges", NULL, THRIFT_MEMBERS(THRIFT_INLINE(3, CATALOG_NAME(6))),
	 THRIFT_LIST_OF(&grant_type)},
	{0}
};
/* clang-format on */

static Arguments *
arguments_for(const HmsPeer *peer, CatalogName name)
{
	static int32 capability = KNOWS_INSERT_ONLY_TABLES;
	Arguments *args = palloc(sizeof(Arguments));
	char *database = name.database ? name.database : "*";

	if (!peer->has_catalogs)
		name.catalog = NULL;
	*args = (Arguments){.name = name,
						.prefixed = name.catalog
										? psprintf("@%s#%s", name.catalog, database)
										: database,
						.pattern = "*",
						.engine = CATALOG_DEFAULT_ENGINE,
						.limit = -1,
						.names_only = true,
						.capabilities = {&capability, 1}};
	return args;
}

typedef struct NameSink
{
	ImportNameVisitor visit;
	void *arg;
} NameSink;

static void
pass_name(void *element, void *arg)
{
	NameSink *sink = arg;

	sink->visit(*(char **) element, sink->arg);
}

/* Returns false if the peer has no such things. */
bool
catalog_import_list(HmsPeer *peer, ImportListing listing, CatalogName parent,
					ImportNameVisitor visit, void *arg)
{
	return catalog_hms_ask(
		peer, (HmsQuestion){listings[listing].forms, arguments_for(peer, parent),
							.visit = pass_name, .arg = &(NameSink){visit, arg},
							.is_optional = listings[listing].is_optional});
}

void *
catalog_import_get(HmsPeer *peer, ImportLookup lookup, CatalogName name)
{
	void *object = NULL;

	(void) catalog_hms_ask(
		peer,
		(HmsQuestion){lookups[lookup], arguments_for(peer, name), (void *) &object});
	return object;
}

/* Of HivePartition, in any order. */
ThriftList
catalog_import_get_partitions(HmsPeer *peer, CatalogName table, ThriftList names)
{
	Arguments *args = arguments_for(peer, table);
	ThriftList found = {0};

	args->partitions = names;
	(void) catalog_hms_ask(peer, (HmsQuestion){partition_forms, args, &found});
	return found;
}

/* Of HiveColumnStatistics. */
ThriftList
catalog_import_get_statistics(HmsPeer *peer, CatalogName table, ThriftList columns)
{
	Arguments *args = arguments_for(peer, table);
	ThriftList found = {0};

	args->columns = columns;
	(void) catalog_hms_ask(peer, (HmsQuestion){table_statistics_forms, args, &found});
	return found;
}

/* From partition names to such lists. */
ThriftMap
catalog_import_get_partition_statistics(HmsPeer *peer, CatalogName table,
										ThriftList columns, ThriftList names)
{
	Arguments *args = arguments_for(peer, table);
	ThriftMap found = {0};

	args->columns = columns;
	args->partitions = names;
	(void) catalog_hms_ask(peer,
						   (HmsQuestion){partition_statistics_forms, args, &found});
	return found;
}

/* Of HiveConstraint. */
ThriftList
catalog_import_get_constraints(HmsPeer *peer, CatalogName table,
							   HiveConstraintKind kind)
{
	ThriftList found = {0};

	(void) catalog_hms_ask(peer, (HmsQuestion){constraint_forms[kind],
											   arguments_for(peer, table), &found,
											   .is_optional = true});
	return found;
}

/* Visits each ImportGrant in a catalog. */
void
catalog_import_list_grants(HmsPeer *peer, CatalogName catalog, HmsVisitor visit,
						   void *arg)
{
	(void) catalog_hms_ask(
		peer, (HmsQuestion){grant_forms, arguments_for(peer, catalog), .visit = visit,
							.arg = arg, .is_optional = true});
}
