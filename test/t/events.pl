# Readers get every committed event once and in order, whatever the writers do.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound run_clients start_psql);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('main', q{search_path = 'public, catalog'});

sub query
{
	my ($sql, $database) = @_;
	return $node->safe_psql($database // 'postgres', $sql);
}

# A writer notes each change in "made", so that holds just the committed ones.
query(q{
	SELECT create_table('hive', 'c int', 'k string', location => '/hive');
	SELECT register_table('ice' || i, 'start') FROM generate_series(1, 3) i;
	CREATE TABLE made (mark text);
	CREATE TABLE received (reader text, arrival serial, event_id bigint, table_name text, payload jsonb);
	CREATE INDEX ON received (reader, event_id);
	CREATE TABLE finished ();

	CREATE FUNCTION change(n int) RETURNS void LANGUAGE plpgsql AS $$
	DECLARE
		mark text := gen_random_uuid();
	BEGIN
		IF n = 0 THEN
			PERFORM add_partition('hive', 'k=' || mark);
		ELSE
			PERFORM commit_table(full_name, metadata_location, mark) FROM get_table('ice' || n);
		END IF;
		INSERT INTO made VALUES (mark);
	EXCEPTION WHEN serialization_failure THEN
		NULL;
	END $$;

	CREATE FUNCTION poll(who text) RETURNS bigint LANGUAGE sql AS $$
		WITH new AS (INSERT INTO received (reader, event_id, table_name, payload)
			SELECT who, event_id, table_name, payload FROM read_events(
				(SELECT coalesce(max(event_id), 0) FROM received WHERE reader = who), 20)
			RETURNING 1)
		SELECT count(*) FROM new
	$$;

	-- One poll in five is rolled back, with whatever it published.
	CREATE PROCEDURE follow(who text) LANGUAGE plpgsql AS $$
	BEGIN
		WHILE NOT EXISTS (TABLE finished) LOOP
			PERFORM poll(who), pg_sleep(random() * 0.005);
			IF random() < 0.2 THEN ROLLBACK; ELSE COMMIT; END IF;
		END LOOP;
	END $$;

	-- This one cannot publish, and keeps what it gets in memory until the end.
	CREATE PROCEDURE follow_read_only(who text) LANGUAGE plpgsql AS $$
	DECLARE
		got received[] := '{}';
	BEGIN
		WHILE NOT EXISTS (TABLE finished) LOOP
			SET LOCAL transaction_read_only = on;
			got := got || ARRAY(SELECT (who, 0, event_id, table_name, payload)::received
				FROM read_events(coalesce((got[cardinality(got)]).event_id, 0)));
			PERFORM pg_sleep(0.01);
			COMMIT;
		END LOOP;
		INSERT INTO received (reader, event_id, table_name, payload)
		SELECT reader, event_id, table_name, payload FROM unnest(got);
	END $$});

my %readers = (
	committed => [q{CALL follow('committed')}],
	repeatable => [
		q{SET default_transaction_isolation = 'repeatable read'}, q{CALL follow('repeatable')}
	],
	read_only => [q{CALL follow_read_only('read_only')}]);
my %running = map { $_ => start_psql($node, 'reader', @{ $readers{$_} }) } keys %readers;

$node->poll_query_until('postgres',
	q{SELECT count(*) = 3 FROM pg_stat_activity WHERE query LIKE 'CALL follow%'})
  or die 'the readers never started';
run_clients(
	$node, '8 writers', [qw(--client=8 --transactions=60)], q{
	\set table random(1, 3)
	\set first random(0, 10)
	\set second random(0, 10)
	\set fate random(1, 4)
	BEGIN;
	SELECT change(0);
	\sleep :first ms
	SELECT change(:table);
	\sleep :second ms
	\if :fate = 1
		ROLLBACK;
	\else
		COMMIT;
	\endif});
query('INSERT INTO finished DEFAULT VALUES');
is_deeply([ $running{$_}->() ], [ '', '' ], "$_: the reader meets no error")
  for sort keys %running;

sub check_reader
{
	my ($who, $database) = @_;
	my $own = "(SELECT * FROM received WHERE reader = '$who') r";

	1 while query("SELECT sum(poll('$who')) FROM generate_series(1, 50)", $database) > 0;
	is( query(
			qq{
		SELECT event_id FROM (SELECT event_id, row_number() OVER (ORDER BY arrival) AS n FROM $own) s
		WHERE event_id <> n}, $database),
		'',
		"$database, $who: ids come in order, without gaps or repeats");
	is( query(
			qq{
		SELECT coalesce(payload ->> 'metadata_location', substr(payload #>> '{partitions,0}', 3))
		FROM $own WHERE event_id > 6 ORDER BY 1}, $database),
		query('SELECT mark FROM made ORDER BY 1', $database),
		"$database, $who: the events are exactly the committed changes");
	is( query(
			qq{
		SELECT * FROM (SELECT payload ->> 'previous_metadata_location' AS base,
				lag(payload ->> 'metadata_location') OVER (PARTITION BY table_name ORDER BY event_id)
			FROM $own WHERE table_name LIKE 'ice%') s
		WHERE base IS DISTINCT FROM lag}, $database),
		'',
		"$database, $who: each commit follows the one that it built on");
	return;
}

cmp_ok(query("SELECT count(*) FROM received WHERE reader = '$_'"),
	'>', 100, "$_: it read while the writers wrote")
  for sort keys %readers;
check_reader($_, 'postgres') for sort keys %readers;
is( query(q{
	SELECT count(*) > 0 FROM (SELECT write_order < lag(write_order) OVER (ORDER BY event_id) AS late
		FROM catalog_internal.events) s WHERE late}),
	't',
	'some events were written early and committed late');

# The dump holds published events that a reader has not had, and unpublished ones.
my $changes = 'SELECT change(i % 4) FROM generate_series(1, 12) i';
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';

query("SELECT trim_events('0'); $changes; SELECT publish_events(); $changes");
$node->command_ok([ qw(pg_dump --format=custom), "--file=$dump", 'postgres' ], 'dump');
query('CREATE DATABASE restored');
$node->command_ok([ qw(pg_restore --exit-on-error --jobs=4 --dbname=restored), $dump ],
	'restore');
query($changes, 'restored');
check_reader('committed', 'restored');
like(
	($node->psql('restored', 'SELECT read_events(0)'))[2],
	qr/have been trimmed/,
	'the restored catalog remembers what was trimmed');

# Only a commit notifies, and the notification leaves the payload out.
my $heard = query(q{
	SELECT create_listener('n', 'notify_listener', 'after');
	LISTEN catalog;
	BEGIN;
	SELECT drop_table('ice1');
	ROLLBACK;
	BEGIN;
	SELECT add_partition('hive', 'k=kept');
	SAVEPOINT s;
	SELECT drop_table('ice2');
	ROLLBACK TO s;
	SELECT 'committing';
	COMMIT});
is_deeply([ $heard =~ /(committing|(?<="event_type": ")\w+)/g ],
	[qw(committing add_partitions)], 'one notification, after the commit');
unlike($heard, qr/k=kept/, 'it does not hold the payload');

is_sound($node, 'at the end');
is_sound($node, 'after the restore', 'restored');

done_testing();
