# Discovery and retention of partitions, by run_maintenance() and by the background worker.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate make_tree start_psql);
use File::Path qw(remove_tree);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('upkeep');
my $lake = PostgreSQL::Test::Utils::tempdir();
$node->safe_psql('postgres', 'ALTER DATABASE postgres SET search_path = catalog');

sub sql
{
	my ($script) = @_;

	return $node->safe_psql('postgres', $script) =~ s/\Q$lake\E\///gr;
}

# Returns what this round logged.
sub maintain
{
	return sql(q{
		SELECT now() \gset
		CALL run_maintenance();
		SELECT concat_ws(' ', table_name, task, sqlstate, '+' || partitions_added,
			'-' || partitions_dropped) FROM maintenance_log WHERE started_at > :'now' ORDER BY 1});
}

sub partitions
{
	my ($table) = @_;

	return sql("SELECT string_agg(partition_name, ' ') FROM get_partitions('$table')");
}

sub set_property
{
	my ($table, $key, $value) = @_;

	return sql("SELECT alter_table('$table', properties => jsonb_build_object('$key', $value))");
}

make_tree($lake, qw(open/ext/d=1/f open/ext/d=2/f open/man/d=1/f open/stray/f secret/t/d=1/f));
sql(qq{
	CREATE ROLE ann; CREATE ROLE bob;
	SELECT create_storage('open', '$lake/open'), create_storage('secret', '$lake/secret');
	SELECT create_database('default'), grant_privilege('create', 'database', 'default', 'ann'),
		grant_privilege('select, update', 'storage', 'open', 'ann');
	SET ROLE ann;
	SELECT create_table(name, 'c int', 'd int', location => '$lake/' || path,
			external => name <> 'man', properties => '{"discover.partitions": "TRUE"}')
		FROM (VALUES ('denied', 'secret/t'), ('ext', 'open/ext'), ('man', 'open/man')) v (name, path);
	SELECT create_table('plain', 'c int', 'd int', location => '$lake/open/ext')});

is(maintain() . "\n", <<'EOF', 'discovery has the rights of the owner, and outlives a failure');
denied discover_partitions 42501 +0 -0
ext discover_partitions +2 -0
man discover_partitions +1 -0
EOF
is(sql(q{SELECT DISTINCT actor FROM events WHERE event_type = 'add_partitions'}),
	'ann', 'and the owner is the actor');
is(partitions('plain'), '', 'a table without the property is left alone');

sql(q{SELECT grant_privilege('select', 'storage', 'secret', 'bob')});
is(sqlstate($node, q{SET ROLE ann; SELECT set_owner('table', 'denied', 'bob')}),
	'42501', 'nobody borrows storage privileges by giving a table away');
sql(q{SELECT set_owner('table', 'denied', 'bob')});
is(maintain(), 'denied discover_partitions +1 -0', 'an administrator may give it');

# Nor by editing a table whose owner has them.  That takes several steps, in any order.
sql(qq{
	CREATE ROLE eve;
	SELECT create_table('lent', 'c int', 'd int', location => '$lake/open/lent'),
		grant_privilege('all', 'table', 'lent', 'eve'), grant_privilege('all', 'storage', 'open', 'eve')});
my %edit = (
	move => "location => '$lake/secret/t'",
	enclose => "location => '$lake'",
	manage => 'external => false',
	discover => q{properties => '{"discover.partitions": "true"}'},
	expire => q{properties => '{"partition.retention.period": "1s"}'});
for my $case (
	[ '', qw(discover expire manage) ],
	[ '', qw(move expire) ],
	[ '42501', qw(move discover) ],
	[ '42501', qw(discover move) ],
	[ '42501', qw(move expire manage) ],
	[ '42501', qw(move manage expire) ],
	[ '42501', qw(manage expire move) ],
	[ '42501', qw(manage expire enclose) ])
{
	my ($state, @steps) = @$case;
	my $script = join '', map { "SELECT alter_table('lent', $edit{$_});" } @steps;

	is(sqlstate($node, "SET ROLE eve; BEGIN; $script ROLLBACK"), $state, "another role's edits: @steps");
}
is(sqlstate($node, q{SET ROLE ann; SELECT set_owner('table', 'plain', session_user::text)}),
	'', 'a table that is not maintained can be given to anybody');

remove_tree("$lake/open/ext/d=2");
is(maintain(), 'ext discover_partitions +0 -1', 'a partition goes with its directory');
is(maintain(), '', 'a round with nothing to do logs nothing');

for my $period ('7d', '1 hour', '30min', '3600', '-1', '99999999999999999999d')
{
	set_property('ext', 'partition.retention.period', "'$period'");
	is(maintain(), '', "nothing has expired after $period");
}
set_property('ext', 'partition.retention.period', q{'soon'});
is(maintain(), "ext discover_partitions 22023 +0 -0\next expire_partitions 22023 +0 -0",
	'a period that is not one is reported');

sql(qq{SELECT add_partition('man', 'd=9', '$lake/open/stray')});
set_property($_, 'partition.retention.period', q{'1ms'}) for qw(ext man);
is(maintain(), "ext expire_partitions +0 -1\nman expire_partitions +0 -2", 'old partitions expire');
ok(!-e "$lake/open/man/d=1", 'and a managed table loses their files');
ok(-e "$lake/open/stray/f", 'but none outside its directory');
ok(-e "$lake/open/ext/d=1/f", 'an external table keeps them');

set_property('ext', 'partition.retention.period', q{'1d'});
make_tree($lake, 'open/ext/d=3/f');
maintain();
is(partitions('ext'), 'd=3', 'discovery does not bring an expired partition back');
set_property('ext', 'partition.retention.period', 'NULL');
maintain();
is(partitions('ext'), 'd=1 d=3', 'until the retention is lifted');

make_tree($lake, 'open/man/f');
sql(qq{SELECT add_partition('man', 'd=8', '$lake/open/man')});
is(maintain(), 'man expire_partitions +0 -1', "a partition at its table's location expires");
ok(-e "$lake/open/man/f", 'without taking that along');

# One round expires partitions that are still live in the scan of another.
set_property($_, 'discover.partitions', 'NULL') for qw(denied man);
set_property('ext', 'partition.retention.period', q{'1d'});
my $quick = $node->background_psql('postgres');
$quick->query_safe('BEGIN; LOCK catalog_internal.expired_partitions');
my $slow = start_psql($node, 'slow', 'CALL run_maintenance()');
$node->poll_query_until('postgres', 'SELECT count(*) > 0 FROM pg_locks WHERE NOT granted');
$quick->query_safe(q{
	SELECT alter_table('ext', properties => '{"partition.retention.period": "1ms"}');
	CALL run_maintenance();
	SELECT alter_table('ext', properties => '{"partition.retention.period": "1d"}');
	COMMIT});
$quick->quit;
$slow->();
maintain();
is(partitions('ext'), '', 'rounds that overlap bring no expired partition back');

$node->append_conf('postgresql.conf', <<'EOF');
shared_preload_libraries = catalog
catalog.maintenance_databases = 'missing, template1, postgres'
catalog.maintenance_interval = 1s
EOF
$node->restart;
for my $day (4, 5)
{
	make_tree($lake, "open/ext/d=$day/f");
	ok($node->poll_query_until('postgres', "SELECT count_partitions('ext', 'd = $day') = 1"),
		"the background worker finds d=$day, despite the databases before it");
}
like(slurp_file($node->logfile), qr/extension "catalog" does not exist/, 'which it reports');

is_sound($node, 'at the end');
done_testing();
