/*
 * catalog--1.0.sql
 *
 * Joined by "make" from the fragments that src/script.list names.  Edit those.
 */

\echo Use "CREATE EXTENSION catalog" to load this file. \quit

CREATE SCHEMA catalog_internal;
COMMENT ON SCHEMA catalog_internal IS 'private tables and functions of the catalog extension';

GRANT USAGE ON SCHEMA catalog TO PUBLIC;
