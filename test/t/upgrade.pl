# pg_upgrade keeps the whole catalog, and leaves its storage roots read-only.
#
# The new server is the one installed under NEW_INSTALL, as tools/test-version arranges,
# or else another of the same version.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog make_tree load relations contents is_sound);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $old = start_catalog('old');
my $new = PostgreSQL::Test::Cluster->new('new', install_path => $ENV{NEW_INSTALL});
my $lake = PostgreSQL::Test::Utils::tempdir();

load($old, 'everything.sql');
make_tree($lake, 'doomed/file');
$old->safe_psql(
	'postgres', qq{
	SET search_path = catalog;
	SELECT create_storage('lake', '$lake');
	SELECT create_table('doomed', 'c int', location => '$lake/doomed', external => false);
	SELECT drop_table('doomed', purge => true);

	-- A user's own table and index on the extension's types.
	CREATE TABLE public.own (spec partition_spec PRIMARY KEY, type data_type);
	INSERT INTO public.own VALUES ('k=1', 'array<int>')});

my $members = q{
	SELECT pg_describe_object(classid, objid, 0), description,
	       (SELECT relacl FROM pg_class WHERE (tableoid, oid) = (classid, objid))::text ~ '(^.|,)=r',
	       CASE classid WHEN 'pg_proc'::regclass THEN has_function_privilege('public', objid, 'EXECUTE') END
	FROM pg_depend LEFT JOIN pg_description ON (classoid, objoid, pg_description.objsubid) = (classid, objid, 0)
	WHERE refobjid = (SELECT oid FROM pg_extension WHERE extname = 'catalog') AND deptype = 'e'
	  AND classid <> 'pg_type'::regclass
	UNION ALL
	SELECT unnest(extconfig)::regclass::text, 'is dumped', NULL, NULL FROM pg_extension
	ORDER BY 1, 2};
my $writable = q{SELECT is_writable FROM catalog.storages WHERE storage_name = 'lake'};

my @relations = grep { $_ ne 'catalog.storages' } relations($old, 'catalog', 'v'),
  relations($old, 'catalog_internal', 'r'), relations($old, 'parts', 'f');
my $expected = contents($old, 'postgres', @relations);
my $expected_members = $old->safe_psql('postgres', $members);
is($old->safe_psql('postgres', $writable), 't', 'the root is writable before');

my @checksums =
    $old->safe_psql('postgres', 'SHOW data_checksums') eq 'on' ? '--data-checksums'
  : $new->pg_version >= 18 ? '--no-data-checksums'
  : ();
$old->stop;
$new->init(extra => [ qw(--no-locale -E UTF8), @checksums ]);

# It leaves scripts in its working directory.
chdir $new->basedir or die "chdir: $!";
run_log(
	[
		$new->installed_command('pg_upgrade'), '--no-sync',
		'--old-bindir' => $old->config_data('--bindir'),
		'--old-datadir' => $old->data_dir,
		'--old-port' => $old->port,
		'--new-datadir' => $new->data_dir,
		'--new-port' => $new->port,
		'--socketdir' => $new->host
	])
  or die 'pg_upgrade failed: ',
  map { substr slurp_file($_), -1500 } glob $new->data_dir . '/pg_upgrade_output.d/*/log/*_dump_*.log';
cmp_ok($new->pg_version->major, $ENV{NEW_INSTALL} ? '>' : '==', $old->pg_version->major,
	'upgraded from ' . $old->pg_version . ' to ' . $new->pg_version);
chdir $FindBin::RealBin or die "chdir: $!";
$new->start;

sub sql
{
	my ($script) = @_;

	return $new->safe_psql('postgres', $script);
}

is_deeply([ split /\n/, sql($members) ], [ split /\n/, $expected_members ],
	'the extension has the same members, comments and privileges');
is_deeply(contents($new, 'postgres', @relations), $expected, 'every view and table has the same rows');
is_sound($new, 'after the upgrade');
is(sql(q{SET enable_seqscan = off; SELECT type, spec ->> 'k' FROM own WHERE spec = 'k=1'}),
	'array<int>|1', 'the types and their operators work');

is( sql(q{
		SET search_path = catalog;
		SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/1.json',
		                    's3://lake/clicks/metadata/2.json');
		SELECT commit_table('sales.clicks', 's3://lake/clicks/metadata/2.json',
		                    's3://lake/clicks/metadata/5.json');
		SELECT add_partitions('hours', ARRAY['hour=7', 'hour=8'], if_not_exists => true);
		SELECT count_partitions('hours', 'hour BETWEEN 7 AND 8');
		SELECT undrop_partitions('sales.orders', $$region = 'us'$$);
		SELECT last_event_id() AS head \gset
		SELECT event_id - :head FROM read_events(:head, 1);
		SET ROLE stays;
		SELECT table_name FROM tables}),
	"2\n5\n1\n3\n1\n1\nkept",
	'a replay is recognised, writes and events go on, and grants hold');

is(sql($writable), 'f', 'the root is read-only after');
sql('CALL catalog.run_maintenance()');
ok(-e "$lake/doomed/file", 'so a pending purge deletes nothing');
sql(q{SELECT catalog.alter_storage('lake', writable => true); CALL catalog.run_maintenance()});
ok(!-e "$lake/doomed", 'until the root is made writable');
is_sound($new, 'at the end');

done_testing();
