/*
 * ddl.c
 *		Fuzzes execute().  An input is a script, run on a small catalog.
 *
 * Each table or view that it creates or changes is then printed, dropped, made again
 * from what was printed, and must print alike, unless it is a materialized view that
 * has lost its sources.  No storage root is registered, so no script can reach a file
 * or the network.
 *
 * Words: src/api/ddl/[a-z]*.c src/types/ddl_scanner.c src/types/data_type.c
 * Words: src/types/file_format.c
 */
#include "postgres.h"

#include "access/xact.h"
#include "catalog/pg_type_d.h"
#include "executor/spi.h"
#include "utils/builtins.h"

#include "lib/backend.h"

/* Those in the table of errors that a script can cause. */
#define SQLSTATES                                                                      \
	"3F000 42P01 42703 42704 42P06 42P07 42701 42710 2BP01 42809 22P02 42601 22023 "   \
	"42501 54000 0A000 55000"

const char *const fuzz_setup =
	"SET catalog.warehouse = '/lake';"
	"SELECT catalog.execute($$"
	"  CREATE DATABASE d;"
	"  CREATE TABLE t (a int, b struct<x:int>, c string) PARTITIONED BY (p int, q date);"
	"  ALTER TABLE t ADD PARTITION (p = 1, q = '2026-01-01');"
	"  CREATE TABLE u (a int, b string, PRIMARY KEY (a) DISABLE);"
	"  CREATE VIEW v AS SELECT a FROM t;"
	"  CREATE FUNCTION f AS 'F'$$);"
	"SELECT catalog.register_table('i', '/lake/i/metadata/1.json');"
	"CREATE TABLE before AS SELECT ctid::text AS place FROM catalog_internal.tables;"
	"CREATE FUNCTION recreate() RETURNS void LANGUAGE plpgsql AS $$"
	"DECLARE name text; kind text; printed text; again text;"
	"BEGIN"
	"  FOR name, kind IN SELECT full_name, table_type FROM catalog.tables"
	"    WHERE metadata_location IS NULL AND full_name IN (SELECT full_name"
	"      FROM catalog_internal.tables WHERE ctid::text NOT IN (TABLE before))"
	"    ORDER BY table_type NOT LIKE '%view'"
	"  LOOP"
	"    printed := catalog.show_create_table(name);"
	"    CONTINUE WHEN strpos(printed, '\"sources\": []') > 0;"
	"    BEGIN"
	"      IF kind LIKE '%view' THEN PERFORM catalog.drop_view(name);"
	"      ELSE PERFORM catalog.drop_table(name); END IF;"
	"    EXCEPTION WHEN dependent_objects_still_exist THEN CONTINUE; END;"
	"    PERFORM catalog.execute(printed);"
	"    again := catalog.show_create_table(name);"
	"    ASSERT again = printed, printed || E'\\nbecame\\n' || again;"
	"  END LOOP;"
	"END $$";

static void
run(SPIPlanPtr *plan, const char *sql, const char *argument)
{
	Datum value = CStringGetTextDatum(argument);

	if (*plan == NULL)
	{
		*plan = SPI_prepare(sql, 1, (Oid[]){TEXTOID});
		SPI_keepplan(*plan);
	}
	FUZZ_REQUIRE(SPI_execute_plan(*plan, &value, NULL, false, 0) == SPI_OK_SELECT);
}

static void
check_script(const char *input)
{
	static SPIPlanPtr execute;
	static SPIPlanPtr recreate;

	SPI_connect();
	fuzz_allow(SQLSTATES);
	run(&execute, "SELECT catalog.execute($1)", input);
	fuzz_allow("");
	if (TransactionIdIsValid(GetCurrentTransactionIdIfAny()))
		run(&recreate, "SELECT recreate()", "");
	SPI_finish();
}

const FuzzCheck fuzz_checks[] = {check_script, NULL};
