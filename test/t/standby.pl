# All of a catalog reaches the WAL: a hot standby serves it, and a crash keeps it.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog load relations contents is_sound sqlstate);
use PostgreSQL::Test::Cluster;
use Test::More;

my $primary = start_catalog('primary');
my $standby = PostgreSQL::Test::Cluster->new('standby');

$primary->backup('empty');
$standby->init_from_backup($primary, 'empty', has_streaming => 1);
$standby->start;

load($primary, 'everything.sql');
$primary->wait_for_catchup($standby);

my @views = relations($primary, 'catalog', 'v');
my $expected = contents($primary, 'postgres', @views);

is_deeply(contents($standby, 'postgres', @views),
	$expected, 'every view has the same rows on the standby');
is_sound($standby, 'on the standby');

is( $standby->safe_psql(
		'postgres', q{
	SET search_path = catalog;
	SELECT location FROM use('sales'), get_database('sales');
	SELECT version FROM get_table('clicks');
	SELECT database_exists('gone'), table_exists('orders');
	SELECT partition_name FROM get_partitions('orders', $$region = 'eu'$$, max_rows => 1);
	SELECT count_partitions('default.hours', 'hour = 7');
	SELECT relocate('/logs', '/archive', dry_run => true)}),
	"s3://lake/sales\n4\nf|t\ndt=2026-01-01/region=eu\n2\n5",
	'the reading functions work on the standby');

is( $standby->safe_psql(
		'postgres', q{
	SELECT status, convert_from(body, 'UTF8')::jsonb #>> '{metadata,location}'
	FROM catalog.serve_rest('GET', '/v1/namespaces/sales/views/copied', NULL, NULL, current_user, NULL)}),
	'200|s3://lake/copied',
	'the standby serves its copy of a metadata file that it cannot reach');

# Locks and partitions bypass the executor, and so its check for a read-only server.
for my $write (
	q{SELECT catalog.create_catalog('c')},
	q{SELECT catalog.create_table('t', 'c int', location => '/t')},
	q{SELECT catalog.add_partition('hours', 'hour=1')},
	q{SELECT catalog.drop_partition('hours', 'hour=7')},
	q{SELECT catalog.rollback_table('sales.clicks', 1)},
	q{SELECT catalog.relocate('/logs', '/archive')},
	q{DELETE FROM catalog.iceberg_tables},
	q{CALL catalog.run_maintenance()})
{
	is(sqlstate($standby, $write), '25006', "the standby refuses $write");
}

$primary->stop('immediate');
$standby->promote;
is($standby->safe_psql('postgres', q{SELECT catalog.create_table('sales.t', 'c int')}),
	't', 'the promoted standby takes writes');
is_sound($standby, 'after promotion');

$primary->start;
is_deeply(contents($primary, 'postgres', @views),
	$expected, 'every view has the same rows after a crash');
is_sound($primary, 'after a crash');

done_testing();
