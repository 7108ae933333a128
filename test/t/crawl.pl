# The crawler, over a lake of Parquet datasets, Iceberg tables and clutter.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate);
use JSON::PP qw(encode_json);
use ParquetFile qw(leaf group footer framed put);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('crawl', 'search_path = catalog');
my $lake = PostgreSQL::Test::Utils::tempdir();

sub query
{
	my ($sql) = @_;

	return $node->safe_psql('postgres', $sql) =~ s/\Q$lake\E//gr . "\n";
}

sub parquet
{
	my ($path, @columns) = @_;

	return put("$lake/$path", framed(footer([ map { ref $_ ? $_ : leaf("optional $_") } @columns ])));
}

sub iceberg
{
	my ($path, %more) = @_;
	my %document = (
		'format-version' => 1,
		location => "$lake/$path" =~ s{/metadata/.*}{}r,
		schema => { fields => [] },
		%more);

	return put("$lake/$path", encode_json(\%document));
}

sub crawl
{
	my ($path, $dry_run) = @_;

	return query("SELECT * FROM crawl('$lake/$path', 'd', " . ($dry_run ? 'true' : 'false') . ')');
}

sub columns
{
	my ($table) = @_;

	return query("SELECT string_agg(column_name || ' ' || data_type, ', ' ORDER BY ordinal_position)
		FROM columns WHERE table_name = '$table'");
}

query("SELECT create_storage('lake', '$lake'), create_database('d')");

parquet('a/orders/DT=2026-01-01/hour=07/0.parquet', 'int32 id', group('optional s', leaf('optional int32 x')));
parquet('a/orders/DT=2026-01-02/hour=__HIVE_DEFAULT_PARTITION__/000000_0',
	group('optional s', leaf('optional float y')), 'int64 ID', 'int32 hour', 'binary note UTF8');
put("$lake/a/orders/$_", 'not Parquet')
  for '_SUCCESS', '_temporary/0/DT=2026-01-03/hour=1/f', '.hive-staging/f',
  'DT=2026-01-01/hour=07/.0.parquet.crc', 'README', 'DT=/hour=1/f';
parquet('a/nested/flat/0.parquet', 'double x');
parquet('a/other/flat/0.parquet', 'double x');
parquet('a/_scratch/0.parquet', 'double x');
parquet('a/clash/0.parquet', 'int32 x');
parquet('a/clash/1.parquet', 'binary x UTF8');
parquet("a/keys/$_/0.parquet", 'int32 x') for 'a=1', 'b=1';
parquet('a/mixed/0.parquet', 'int32 x');
put("$lake/a/$_", 'text') for 'mixed/1.csv', 'logs/d=1/0.csv.gz', 'delta/_delta_log/0.json';
parquet($_, 'int32 x') for 'a/delta/0.parquet', 'a/ice/data/0.parquet';
iceberg("a/ice/metadata/$_") for 'v9.metadata.json', 'v10.gz.metadata.json', 'v11.metadata.json.tmp';

my $first = <<'END';
conflict|clash|parquet|in "/a/clash/1.parquet", column "x" is string, not int
skipped||delta|"/a/delta" is in a format that the crawler does not read
created|ice|iceberg|/a/ice/metadata/v10.gz.metadata.json
conflict|keys|parquet|directories "a=1" and "b=1" have different keys
skipped||csv|"/a/logs" is in a format that the crawler does not read
conflict|mixed|parquet|in "/a/mixed/1.csv", it is not a Parquet file, as others are
created|flat|parquet|1 column, 0 partitions
skipped|||"/a/orders/DT=/hour=1" is not a valid partition name
skipped|||"/a/orders/README" is in no partition
created|orders|parquet|3 columns, 2 partitions
conflict|flat|parquet|the name belongs to a table that is not at "/a/other/flat"
END

is(crawl('a', 'dry run'), $first, 'a dry run tells all');
is(query('SELECT count(*) FROM tables'), "0\n", 'and does nothing');
is(crawl('a'), $first, 'a real run does what it told');
is(columns('orders'), "id bigint, s struct<x:int,y:float>, note string, dt date, hour int\n",
	'schemas are merged, and the types of keys inferred');
is(query("SELECT partition_name, location FROM get_partitions('d.orders', 'hour = 7')"),
	"dt=2026-01-01/hour=07|/a/orders/DT=2026-01-01/hour=07\n", 'a directory keeps its spelling');

my $events = 'SELECT count(*) FROM read_events(0)';
my $before = query($events);

unlike(crawl('a/'), qr/^(created|updated)/m, 'a second run finds nothing new');
is(query($events), $before, 'and changes nothing');

iceberg('a/ice/metadata/v12.metadata.json');
like(crawl('a/ice'), qr/^unchanged\|ice\|.*v12/, 'a newer metadata file is reported');
is(query("SELECT metadata_location FROM get_table('d.ice')"),
	"/a/ice/metadata/v10.gz.metadata.json\n", 'but the pointer stays');
like(crawl('a/ice/data'), qr/^skipped.*lies within table "ice"/, "a table's own directories are no tables");

query("SELECT rename_table('d.orders', 'sales')");
parquet('a/orders/DT=2026-01-03/hour=1/0.parquet', 'boolean paid', group('optional s', leaf('optional double y')));
my $update = qr/^updated\|sales\|parquet\|added 1 column, widened 1 column, added 1 partition$/m;

like(crawl('a/orders', 'dry run'), $update, 'a renamed table is known by its location');
like(crawl('a/orders'), $update, 'and gains what is new');
is(columns('sales'), "id bigint, s struct<x:int,y:double>, note string, paid boolean, dt date, hour int\n",
	'new columns come last');

parquet('a/orders/DT=2026-01-04/hour=noon/0.parquet', 'int32 extra');
$before = query($events);
like(crawl('a/orders'), qr/^conflict.*hour=noon" has a value that is not/m, 'a value of another type');
is(query($events), $before, 'leaves the whole table alone');

query("SELECT create_table('d.typed', 'x date', location => '$lake/typed'),
	create_table('d.keyed', 'x int', 'k int', location => '$lake/keyed'),
	create_table('d.orc', 'x int', format => 'orc', location => '$lake/orc')");
parquet("$_/0.parquet", 'int32 x') for qw(typed keyed orc);
like(crawl('typed'), qr/^conflict.*is int in the files, but date in the table/, 'a column of another type');
like(crawl('keyed'), qr/^conflict.*keys are \(\) on storage, but \(k\)/, 'other keys');
like(crawl('orc'), qr/^conflict.*other than parquet/, 'another format');

parquet("kinds/$_/0.parquet", 'int32 x')
  for 'a=1/b=1/c=1/d=2026-01-01/e=1/f=__HIVE_DEFAULT_PARTITION__',
  'a=3000000000/b=100000000000000000000/c=1.5/d=2026-01-01 10%3A00%3A00/e=a%2Fb/f=__HIVE_DEFAULT_PARTITION__';
crawl('kinds');
is(columns('kinds'), "x int, a bigint, b decimal(38,0), c double, d timestamp, e string, f string\n",
	'a key takes the first type that holds all its values');

put("$lake/b/broken/0.parquet", 'PAR1');
parquet('b/cased/0.parquet', group('optional s', leaf('optional int32 x'), leaf('optional int32 X')));
iceberg('b/copied/metadata/v1.metadata.json', location => '/elsewhere');
iceberg('b/cut/metadata/v1.metadata.json');
put("$lake/b/cut/metadata/v2.metadata.json", '{"format-');
iceberg('b/headless/metadata/v1.metadata.json', 'current-snapshot-id' => 1);
utime 0, 0, iceberg('b/reborn/metadata/00007-a.metadata.json', 'table-uuid' => 'old');
iceberg('b/reborn/metadata/00000-b.metadata.json', 'table-uuid' => 'new');
parquet("b/$_/0.parquet", 'int32 x') for 'sound', 'twins/K=%41', 'twins/k=A';
iceberg('b/view/metadata/v1.metadata.json', 'view-uuid' => 'v');
is(crawl('b'), <<'END', 'what is wrong with one table spares the others');
failed|broken|parquet|invalid Parquet file "/b/broken/0.parquet": it is too short
conflict|cased|parquet|column "X" occurs twice
created|copied|iceberg|/b/copied/metadata/v1.metadata.json, which puts the table at "/elsewhere"
failed|cut|iceberg|Iceberg file "/b/cut/metadata/v2.metadata.json" is corrupt: not valid JSON
failed|headless|iceberg|Iceberg file "/b/headless/metadata/v1.metadata.json" is corrupt: the current snapshot is missing
conflict|reborn|iceberg|"/b/reborn/metadata/00007-a.metadata.json" and "/b/reborn/metadata/00000-b.metadata.json" are of different tables
created|sound|parquet|1 column, 0 partitions
conflict|twins|parquet|directories "K=%41" and "k=A" are the same partition
skipped||iceberg|"/b/view" is a view
END
is(query("SELECT table_name FROM tables WHERE location LIKE '$lake/b/%' ORDER BY 1"),
	"copied\nsound\n", 'and only those are registered');
like(crawl('b/broken'), qr/^failed\|broken/, 'also when the table is the location itself');

query("SELECT create_database('e'), create_table('e.same', 'x int', location => 'file://$lake/c/same/'),
	create_table('e.outer', 'x int', location => '$lake/c/outer'),
	create_table('e.part', 'x int', location => '$lake/c/whole/k=1'),
	create_table('e.free', 'x int', location => '$lake/c/fr')");
parquet("c/$_/0.parquet", 'int32 x') for 'free', 'outer/inner', 'same', 'whole/k=1';
is(crawl('c'), <<'END', "another database's files are left to it, but not its names");
created|free|parquet|1 column, 0 partitions
skipped|inner|parquet|"/c/outer/inner" lies within table "hive.e.outer"
conflict|same|parquet|"/c/same" holds the files of table "hive.e.same"
conflict|whole|parquet|"/c/whole" holds the files of table "hive.e.part"
END

is(sqlstate($node, "SELECT crawl('$lake/none', 'd')"), '58030', 'a missing directory');
is(sqlstate($node, "SELECT crawl('$lake/a', 'none')"), '3F000', 'a missing database');
is_sound($node, 'at the end');

done_testing();
