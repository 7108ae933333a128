# A dump, restored in any of the usual ways, gives the same catalog.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_node start_catalog load relations contents is_sound);
use PostgreSQL::Test::Utils;
use Test::More;

my $source = start_catalog('source');
load($source, 'everything.sql');

is( $source->safe_psql(
		'postgres', q{
	SELECT c.oid::regclass FROM pg_class c, pg_extension e
	WHERE extname = 'catalog' AND relkind IN ('r', 'S') AND c.oid <> ALL (extconfig)
	  AND relnamespace IN ('catalog'::regnamespace, 'catalog_internal'::regnamespace)}),
	'',
	'every table and sequence is registered for dumping');

my $dumps = PostgreSQL::Test::Utils::tempdir();
$source->command_ok([ 'pg_dump', "--format=$_", "--file=$dumps/$_", 'postgres' ],
	"pg_dump --format=$_")
  for qw(plain custom);

# The dumps name this role.  Without it, the source shows what the target should.
$source->safe_psql('postgres', 'DROP ROLE leaves');

my @relations =
  (relations($source, 'catalog', 'v'), relations($source, 'catalog_internal', 'r'), relations($source, 'parts', 'f'));
my $expected = contents($source, 'postgres', @relations);
is_deeply([ grep { $expected->{$_} eq '' } @relations ],
	[], 'everything.sql leaves no view or table empty');

# The stranger takes the OID that the first role would have had.
my $target = start_node('target');
$target->safe_psql('postgres', 'CREATE ROLE stranger; CREATE ROLE stays; CREATE ROLE reader');

my %restores = (
	script => [ qw(psql -X -v ON_ERROR_STOP=1), "--file=$dumps/plain" ],
	serial => [ qw(pg_restore --exit-on-error), "$dumps/custom" ],
	parallel => [ qw(pg_restore --exit-on-error --jobs=4), "$dumps/custom" ]);

for my $way (sort keys %restores)
{
	my ($program, @arguments) = @{ $restores{$way} };

	$target->safe_psql('postgres', "CREATE DATABASE $way");
	$target->command_ok([ $program, "--dbname=$way", @arguments ], "$way: restore");
	is_deeply(contents($target, $way, @relations), $expected, "$way: the same rows");
	is_sound($target, "after the $way restore", $way);

	is( $target->safe_psql(
			$way, q{
		SELECT owner IS NULL FROM catalog.get_table('sales.abandoned');
		SET ROLE stays;
		SELECT table_name FROM catalog.tables}),
		"t\nkept",
		"$way: owners are found by name, or are nobody");

	is( $target->safe_psql(
			$way, q{
		SET search_path = catalog;
		SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/1.json',
		                    's3://lake/clicks/metadata/2.json');
		SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/2.json',
		                    's3://lake/clicks/metadata/5.json');
		SELECT add_partitions('hours', ARRAY['hour=7', 'hour=8'], if_not_exists => true);
		SELECT create_table('sales.fresh', 'c int')}),
		"2\n5\n1\nt",
		"$way: a replay is recognised, and writes go on");

	is( $target->safe_psql(
			$way, q{
		SET search_path = catalog;
		SELECT undrop_partitions('sales.orders', $$region = 'us'$$);
		SELECT location, properties ->> 'numRows' FROM get_partitions('sales.orders', $$region = 'us'$$);
		SELECT undrop_table('sales.returns');
		SELECT partition_name FROM get_partitions('sales.returns');
		SELECT undrop_table('gone.orphan', 'sales.adopted')}),
		"1\ns3://elsewhere/us|42\nt\nk=1\nt",
		"$way: what was dropped can be undropped");
	is_sound($target, "after writing to the $way restore", $way);
}

done_testing();
