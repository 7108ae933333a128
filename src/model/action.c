/*
 * action.c
 *		The kinds of change, and what each needs.
 */
#include "postgres.h"

#include "model/action.h"

#define ACTION(name, event_type, privilege, lock, changes_data)                        \
	[CATALOG_##                                                                        \
		name] = {event_type, CATALOG_##privilege, CATALOG_LOCK_##lock, changes_data}

const CatalogActionInfo catalog_actions[] = {
	ACTION(CREATE_CATALOG, "create_catalog", ADMINISTER, SHARE, false),
	ACTION(ALTER_CATALOG, "alter_catalog", ALTER, ROW, false),
	ACTION(DROP_CATALOG, "drop_catalog", DROP, EXCLUSIVE, false),
	ACTION(CREATE_DATABASE, "create_database", CREATE, SHARE, false),
	ACTION(ALTER_DATABASE, "alter_database", ALTER, ROW, false),
	ACTION(RENAME_DATABASE, "rename_database", DROP, EXCLUSIVE, false),
	ACTION(DROP_DATABASE, "drop_database", DROP, EXCLUSIVE, false),
	ACTION(CREATE_TABLE, "create_table", CREATE, SHARE, false),
	ACTION(ALTER_TABLE, "alter_table", ALTER, EXCLUSIVE, false),
	ACTION(RENAME_TABLE, "rename_table", DROP, EXCLUSIVE, false),
	ACTION(DROP_TABLE, "drop_table", DROP, EXCLUSIVE, false),
	ACTION(UNDROP_TABLE, "undrop_table", DROP, EXCLUSIVE, false),
	ACTION(COMMIT_TABLE, "commit_table", UPDATE, ROW, true),
	ACTION(INSERT_DATA, "insert_data", UPDATE, SHARE, true),
	ACTION(ADD_PARTITIONS, "add_partitions", UPDATE, SHARE, true),
	ACTION(ALTER_PARTITION, "alter_partition", UPDATE, SHARE, true),
	ACTION(RENAME_PARTITION, "rename_partition", UPDATE, SHARE, true),
	ACTION(DROP_PARTITIONS, "drop_partitions", UPDATE, SHARE, true),
	ACTION(UNDROP_PARTITIONS, "undrop_partitions", DROP, EXCLUSIVE, true),
	ACTION(REPLACE_PARTITIONS, "replace_partitions", UPDATE, EXCLUSIVE, true),
	ACTION(WRITE_FILES, "write_files", UPDATE, SHARE, true),
	ACTION(RELOCATE, "relocate", ADMINISTER, EXCLUSIVE, false),
	ACTION(MOVE_TABLE, "move_table", DROP, EXCLUSIVE, false),
	ACTION(SET_STATISTICS, "set_statistics", UPDATE, SHARE, false),
	ACTION(SET_COLUMN_STATISTICS, "set_column_statistics", UPDATE, SHARE, false),
	ACTION(DROP_STATISTICS, "drop_statistics", UPDATE, EXCLUSIVE, false),
	ACTION(CACHE_TABLE, "cache_table", UPDATE, SHARE, false),
	ACTION(UNCACHE_TABLE, "uncache_table", UPDATE, SHARE, false),
	ACTION(MARK_REFRESHED, "mark_refreshed", UPDATE, ROW, true),
	ACTION(ADD_CONSTRAINT, "add_constraint", ALTER, EXCLUSIVE, false),
	ACTION(ALTER_CONSTRAINT, "alter_constraint", ALTER, EXCLUSIVE, false),
	ACTION(DROP_CONSTRAINT, "drop_constraint", ALTER, EXCLUSIVE, false),
	ACTION(CREATE_FUNCTION, "create_function", CREATE, SHARE, false),
	ACTION(ALTER_FUNCTION, "alter_function", ALTER, ROW, false),
	ACTION(DROP_FUNCTION, "drop_function", DROP, EXCLUSIVE, false),
	ACTION(CREATE_PROCEDURE, "create_procedure", CREATE, SHARE, false),
	ACTION(ALTER_PROCEDURE, "alter_procedure", ALTER, ROW, false),
	ACTION(DROP_PROCEDURE, "drop_procedure", DROP, EXCLUSIVE, false),
	ACTION(CREATE_CONNECTOR, "create_connector", CREATE, SHARE, false),
	ACTION(ALTER_CONNECTOR, "alter_connector", ALTER, ROW, false),
	ACTION(DROP_CONNECTOR, "drop_connector", DROP, EXCLUSIVE, false),
	ACTION(CREATE_TYPE, "create_type", CREATE, SHARE, false),
	ACTION(ALTER_TYPE, "alter_type", ALTER, ROW, false),
	ACTION(DROP_TYPE, "drop_type", DROP, EXCLUSIVE, false),
	ACTION(CREATE_INDEX, "create_index", ALTER, EXCLUSIVE, false),
	ACTION(ALTER_INDEX, "alter_index", ALTER, EXCLUSIVE, false),
	ACTION(DROP_INDEX, "drop_index", ALTER, EXCLUSIVE, false),
	ACTION(CREATE_STORAGE, "create_storage", ADMINISTER, SHARE, false),
	ACTION(ALTER_STORAGE, "alter_storage", ADMINISTER, ROW, false),
	ACTION(DROP_STORAGE, "drop_storage", DROP, EXCLUSIVE, false),
	ACTION(GRANT_PRIVILEGE, "grant_privilege", ANY_GRANT_OPTION, ROW, false),
	ACTION(REVOKE_PRIVILEGE, "revoke_privilege", ANY_GRANT_OPTION, ROW, false),
	ACTION(SET_OWNER, "set_owner", OWN, EXCLUSIVE, false),
	ACTION(CREATE_LISTENER, "create_listener", OWN, SHARE, false),
	ACTION(DROP_LISTENER, "drop_listener", OWN, SHARE, false),
};
