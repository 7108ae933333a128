# Many writers at once, and one that dies.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound run_clients start_psql);
use Test::More;

my $node = start_catalog('main', q{search_path = 'public, catalog'});

sub query
{
	my ($sql) = @_;
	return $node->safe_psql('postgres', $sql);
}

# Writers of different tables, and of different partitions of one, do not meet.
query(q{
	SELECT register_table('own' || i, '1') FROM generate_series(0, 31) i;
	SELECT create_table('hive', 'c int', 'writer int, version int', location => '/hive')});

is( run_clients(
		$node, '32 writers on 32 tables', [qw(--client=32 --transactions=20)], q{
	BEGIN;
	SELECT commit_table(full_name, metadata_location, (version + 1)::text) AS version
	FROM get_table('own' || :client_id) \gset
	SELECT add_partition('hive', 'writer=' || :client_id || '/version=' || :version);
	COMMIT;}),
	0,
	'none of them fails');
is( query(q{
	SELECT count(*), count_partitions('hive') FROM tables WHERE metadata_location = '21'}),
	'32|640',
	'all their commits and partitions are stored');

# A writer notes its commit in a later transaction, once it has been told that it won.
query(q{
	SELECT register_table('contended', 'start');
	CREATE TABLE acknowledged (base text, target text)});

my $read = q{
	SELECT metadata_location AS base, gen_random_uuid() AS target FROM get_table('contended') \gset
};
my $acknowledge = q{
	INSERT INTO acknowledged VALUES (:base, :target);
};
my $by_function = $read . q{
	SELECT commit_table('contended', :base, :target);
} . $acknowledge;
my $by_view = $read . q{
	UPDATE iceberg_tables SET metadata_location = :target, previous_metadata_location = :base
	WHERE table_name = 'contended' AND metadata_location = :base RETURNING 1 AS won \aset
	\if :won
} . $acknowledge . q{
	\endif
};

for my $level ('read committed', 'repeatable read', 'serializable')
{
	local $ENV{PGOPTIONS} = '-c default_transaction_isolation=' . $level =~ s/ /\\ /r;
	my $before = query('SELECT count(*) FROM acknowledged');

	run_clients($node, "8 writers on one table, $level",
		[qw(--client=8 --transactions=40)],
		$by_function, "\\set won 0\n$by_view");

	# One commit can beat at most one attempt of each other writer.
	cmp_ok(query('SELECT count(*) FROM acknowledged') - $before,
		'>=', 40, "$level: nobody loses unless somebody wins");
	is( query(q{
		SELECT base, target, version FROM acknowledged
		FULL JOIN (SELECT * FROM table_history WHERE table_name = 'contended' AND version > 1) h
		    ON (base, target) = (previous_metadata_location, metadata_location)
		WHERE base IS NULL OR version IS NULL}),
		'',
		"$level: the history is exactly the acknowledged commits");
}
is(query('SELECT base FROM acknowledged GROUP BY 1 HAVING count(*) > 1'),
	'', 'no two commits were made from one base');

# The victim holds a table in each way, and then stalls.
query(q{SELECT register_table('held', 'v1')});
my $victim = start_psql(
	$node, 'victim', 'BEGIN',
	q{SELECT commit_table('held', 'v1', 'lost')},
	q{SELECT drop_table('hive')},
	q{SELECT pg_sleep('infinity')});
$node->poll_query_until(
	'postgres', q{
	SELECT wait_event = 'PgSleep' FROM pg_stat_activity WHERE application_name = 'victim'})
  or die 'the victim never took its locks';

my $committer = start_psql($node, 'next', q{SELECT commit_table('held', 'v1', 'v2')});
my $adder = start_psql($node, 'next', q{SELECT add_partition('hive', 'writer=0/version=0')});
$node->poll_query_until(
	'postgres', q{
	SELECT count(*) = 2 FROM pg_stat_activity
	WHERE application_name = 'next' AND wait_event_type = 'Lock'})
  or die 'the next writers never waited';

query(q{
	SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE application_name = 'victim'});
like(($victim->())[1], qr/terminating connection/, 'the victim is killed');
is_deeply([ $committer->() ], [ 2, '' ], 'the next commit proceeds, from the same base');
is_deeply([ $adder->() ], [ 't', '' ], 'the next add proceeds');

is_sound($node, 'at the end');

done_testing();
