/*
 * families.h
 *		Every family of methods, for a file that defines HMS_FAMILY() to include.
 */
HMS_FAMILY(catalog_hms_catalog_methods)
HMS_FAMILY(catalog_hms_partition_read_methods)
HMS_FAMILY(catalog_hms_partition_write_methods)
HMS_FAMILY(catalog_hms_statistics_methods)
HMS_FAMILY(catalog_hms_function_methods)
HMS_FAMILY(catalog_hms_constraint_methods)
HMS_FAMILY(catalog_hms_privilege_methods)
HMS_FAMILY(catalog_hms_role_methods)
HMS_FAMILY(catalog_hms_lock_methods)
HMS_FAMILY(catalog_hms_txn_methods)
HMS_FAMILY(catalog_hms_database_methods)
HMS_FAMILY(catalog_hms_table_read_methods)
HMS_FAMILY(catalog_hms_table_write_methods)
HMS_FAMILY(catalog_hms_server_methods)
HMS_FAMILY(catalog_hms_plan_methods)
HMS_FAMILY(catalog_hms_event_methods)
HMS_FAMILY(catalog_hms_connector_methods)
HMS_FAMILY(catalog_hms_legacy_methods)
HMS_FAMILY(catalog_hms_compaction_methods)
