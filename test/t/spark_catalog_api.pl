# docs/spark_catalog_api.md covers Spark's Catalog API, and its SQL works.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog make_tree manual_page);
use PostgreSQL::Test::Utils;
use Test::More;

# For each method, the output of its SQL and then of any query that shows its effect.
my %expected = (
	currentCatalog => ['hive'],
	setCurrentCatalog => [ 'archive', 'SELECT default_catalog()' ],
	listCatalogs => ["archive|cold\nhive|"],
	currentDatabase => ['default'],
	setCurrentDatabase => [ "\nsales", 'SELECT default_database()' ],
	listDatabases => ["global_temp|\nsales|/sales"],
	getDatabase => ['sales|/sales'],
	databaseExists => ['t'],
	listTables => ["orders|managed|f\nscratch|view|t"],
	getTable => ['orders|managed'],
	tableExists => ['t'],
	listColumns => ["id|bigint|f\ndt|date|t"],
	createTable =>
	  [ "t\nmanaged|orc", q{SELECT table_type, format FROM get_table('sales.returns')} ],
	createExternalTable => [ "t\nexternal", q{SELECT table_type FROM get_table('sales.raw')} ],
	dropTempView => [ "t\nf", q{SELECT table_exists('sales.scratch')} ],
	dropGlobalTempView => [ "t\nf", q{SELECT table_exists('global_temp.shared')} ],
	listFunctions => ['mask|com.example.Mask'],
	getFunction => ['mask|com.example.Mask'],
	functionExists => ['t'],
	registerFunction => [ "t\nt", q{SELECT function_exists('sales.tax')} ],
	cacheTable => [ "t\nt", q{SELECT is_cached('sales.orders')} ],
	uncacheTable => ['f'],
	isCached => ['f'],
	clearCache => [ "1\nf", q{SELECT is_cached('global_temp.cached')} ],
	refreshTable => [ "\nf", q{SELECT is_cached('sales.orders')} ],
	refreshByPath => ['0'],
	recoverPartitions => ['added|dt=2026-12-24']);

my %rows = manual_page('spark_catalog_api.md') =~ /^\| `(\w+)` \| (.*) \|$/mg;
is(scalar keys %rows, 27, 'the page has 27 methods');
is_deeply([ sort keys %rows ], [ sort keys %expected ], "they are Spark's");

my $node = start_catalog('spark');
my $lake = PostgreSQL::Test::Utils::tempdir();
make_tree($lake, 'dt=2026-12-24/');
$node->safe_psql(
	'postgres', qq{
	SET search_path = catalog;
	SELECT create_storage('lake', '$lake');
	SELECT create_catalog('archive', comment => 'cold'), create_database('archive.old');
	SELECT create_database('sales', '/sales'), create_database('global_temp');
	SELECT create_table('sales.orders', 'id bigint', 'dt date', location => '$lake', external => false);
	SELECT create_table('global_temp.cached', 'id bigint', location => '$lake/cached');
	SELECT cache_table('global_temp.cached');
	SELECT create_view('global_temp.shared', 'SELECT 1', 'n int');
	SELECT create_function('sales.mask', 'com.example.Mask')});

for my $method (sort keys %expected)
{
	my ($output, @effect) = @{ $expected{$method} };
	my ($sql) = $rows{$method} =~ /^`(.*)`$/;

	is( $node->safe_psql(
			'postgres', qq{
		SET search_path = catalog;
		BEGIN;
		SELECT create_view('sales.scratch', 'SELECT 1', 'n int', temporary => true) \\gset
		$sql;
		@effect;
		ROLLBACK}),
		$output, $method);
}

done_testing();
