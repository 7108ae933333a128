# A replica ends up equal to its source: through the manual's pipes, and under a
# random workload with interruptions.  Set CATALOG_SEED for another workload.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_node load is_sound manual_page);
use PostgreSQL::Test::Utils;
use Test::More;

my $seed = $ENV{CATALOG_SEED} // 1;
my $node = start_node('main', q{search_path = 'public, catalog'}, 'jit = off');

sub create_catalog
{
	my ($database) = @_;

	$node->safe_psql('postgres', "CREATE DATABASE $database");
	$node->safe_psql($database, 'CREATE EXTENSION catalog');
	load($node, 'replicated.sql', $database);
}

sub digest
{
	my ($database) = @_;

	return $node->safe_psql($database,
		q{SELECT count(*), md5(string_agg(r, '')) FROM replicated('hive.sales') r});
}

#
# The manual's scripts, on one of everything and on awkward text.
#
create_catalog($_) for qw(origin copy);
load($node, 'everything.sql', 'origin');

my ($first, $next) = manual_page('replication.md') =~ /^```sh\n(.*?)^```/msg;

sub follows
{
	my ($script, $target, $name) = @_;
	local $ENV{SOURCE} = $node->connstr('origin');
	local $ENV{REPLICA} = $node->connstr($target);
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	command_ok([ 'bash', '-eo', 'pipefail', '-c', $script ], "$name: runs");
	is(digest($target), digest('origin'), "$name: equal");
}

follows($first, 'copy', 'the first pipe');
$node->safe_psql(
	'origin', <<'SQL');
\set awkward 'back\\slash \\N \\. \n\\.\n\r\t\001 "double" ''single'' $$ `tick` :name 雪'
SELECT create_table('sales.`a "b"\c`', 'c int', 'k string', comment => :'awkward',
                    properties => jsonb_build_object(:'awkward', :'awkward')),
       add_partition('sales.`a "b"\c`', partition_spec('{k}', ARRAY[:'awkward'])),
       create_view('sales.awkward', :'awkward', 'c int'),
       add_constraint('sales.lines', 'early', 'check', expression => 'later > 0'),
       add_columns('sales.lines', 'later int'),
       create_table('sales.many', 'c int', 'k int');
SELECT add_partitions('sales.many', array_agg('k=' || k)) FROM generate_series(1, 3500) k;
SQL
follows($next, 'copy', 'the second pipe');

# A change that commits after a later one has been exported is not passed over.
my $slow = $node->background_psql('origin');
$slow->query_safe(q{BEGIN; SELECT add_partition('sales.many', 'k=-1')});
$node->safe_psql('origin', q{SELECT add_partition('sales.many', 'k=-2')});
follows($next, 'copy', 'beside an open transaction');
$slow->query_safe('COMMIT');
$slow->quit;
follows($next, 'copy', 'after its commit');

# The position is dumped.  The restored replica catches up by a snapshot, whose ranges
# of keys must drop partitions before, between and after those that are left.
my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
$node->safe_psql('origin', q{SELECT drop_partitions('sales.many', filter => 'k < 10 OR k BETWEEN 500 AND 1700')});
$node->safe_psql('postgres', 'CREATE DATABASE restored');
$node->command_ok([ qw(pg_dump -Fc -f), $dump, 'copy' ], 'dump');
$node->command_ok([ qw(pg_restore --exit-on-error -d restored), $dump ], 'restore');
$node->safe_psql('origin', q{SELECT drop_partitions('sales.many', filter => 'k > 3490')});
follows($next, 'restored', 'changes after a restore');
follows($first, 'copy', 'a snapshot over a replica');

#
# The random workload
#
create_catalog($_) for qw(source replica);
$node->safe_psql('postgres', q{ALTER DATABASE source SET catalog.warehouse = '/lake'});
load($node, $_, 'source') for qw(random_mix.sql replication.sql);
srand $seed;

my %sessions = map { $_ => $node->background_psql($_) } qw(source replica);
$_->query_safe('SET client_min_messages = error') for values %sessions;

sub source { return $sessions{source}->query_safe(shift); }
sub replica { return $sessions{replica}->query_safe(shift); }

sub apply
{
	my ($rows) = @_;

	return replica("SELECT apply_export(\$rows\$$rows\$rows\$)");
}

my (%names, %positions, %earlier, %kinds);
my $differences = 0;

for my $round (1 .. 60)
{
	source(join '', map { 'SELECT operate(' . rand . ');' } 0 .. rand 80);
	my %now = split /[|\n]/, source(
		q{SELECT id, full_name FROM catalog_internal.namespaces WHERE id <> catalog_id});

	# A database that is gone, or whose old name another may want, is ours to move.
	for my $id (grep { $names{$_} ne ($now{$_} // '') } sort keys %names)
	{
		my $name = delete $names{$id};

		if ($now{$id})
		{
			replica("SELECT rename_database('$name', '" . ($names{$id} = "moved_${id}_$round") . "')");
		}
		else
		{
			replica("SELECT drop_database('$name', cascade => true)");
		}
	}

	for my $id (sort keys %now)
	{
		my $name = $now{$id};
		my $after = defined $positions{$id} && rand() < 0.9 ? $positions{$id} : undef;

		$after = int rand $after if $after && rand() < 0.1;
		my $rows = source(
			'SELECT array_agg(r) FROM '
			  . (defined $after ? "export_changes('$name', $after) r" : "export_database('$name') r"));

		# Now and then it is rolled back, and perhaps not tried again for a while.
		if (rand() < 0.3)
		{
			replica('BEGIN');
			apply($rows);
			replica('ROLLBACK');
			next if $round < 60;
		}
		$positions{$id} = apply($rows);
		$names{$id} = $name;

		# Neither this export again nor an older one may change anything.
		my $events = replica('SELECT count(*) FROM events');
		apply($_) for $rows, $earlier{$id} // ();
		$earlier{$id} = $rows;

		my @expected = split /\n/, source("SELECT replicated('$name')");
		my @found = split /\n/, replica("SELECT replicated('$name')");

		$kinds{ (split ' ')[0] } = 1 for @expected;
		next if "@found" eq "@expected" && $events == replica('SELECT count(*) FROM events');
		is_deeply(\@found, \@expected, "round $round, $name") unless $differences++;
	}
}
is($differences, 0, 'after every export the replica is equal, and a repeat changes nothing');
is(source('SELECT statement FROM operations EXCEPT TABLE successes'), '', 'every operation has succeeded')
  if $seed == 1;
is( join(' ', sort keys %kinds),
	'constraint database function index location partition procedure source staleness statistics table type',
	'every kind of fact was compared');
is(replica('SELECT count(*) FROM catalog_internal.file_work'), 0, 'no file work was recorded');
$_->quit for values %sessions;
is_sound($node, "in $_", $_) for qw(copy restored replica);

done_testing();
