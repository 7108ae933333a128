# list_files, and the cache behind it.  Each step is a connection of its own.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate start_psql make_tree);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('cache');
my $lake = PostgreSQL::Test::Utils::tempdir();
$node->safe_psql('postgres', 'ALTER DATABASE postgres SET search_path = catalog');

sub sql
{
	my ($script) = @_;

	return $node->safe_psql('postgres', $script) =~ s/\Q$lake\E\///gr;
}

# The files' own names, which are single letters.
sub names
{
	my ($source) = @_;

	return sql("SELECT string_agg(right(path, 1), '') FROM $source");
}

sub listed { return names(q{list_files('t')}); }
sub cached { return names(q{files WHERE table_name = 't'}); }

make_tree($lake, qw(t/d=1/a t/d=1/_SUCCESS t/d=1/.a.crc t/d=1/_temporary/x t/d=1/x._COPYING_
	  t/d=2/sub/b t/d=4/x other/c flat/f));
append_to_file("$lake/t/d=1/a", 'four');
utime 86400, 86400, "$lake/t/d=1/a";
sql(qq{
	SELECT create_storage('lake', '$lake');
	SELECT create_table('t', 'c int', 'd int', location => '$lake/t');
	SELECT add_partitions('t', '{d=0,d=1,d=2,d=3}', '{NULL,NULL,NULL,$lake/other}');
	SELECT create_table('flat', 'c int', location => 'file:$lake/flat');
	SELECT register_table('ice', '$lake/ice/metadata/1.json')});

# Listing.
is( sql(q{SELECT partition_name, path, size_bytes FROM list_files('t')}),
	"d=1|t/d=1/a|4\nd=2|t/d=2/sub/b|0\nd=3|other/c|0",
	'the data files of each partition, wherever it lives');
is(sql(q{SELECT extract(epoch FROM modified_at)::int FROM list_files('t', 'd = 1')}),
	86400, 'with their times');
is(sql(q{SELECT partition_name IS NULL, path FROM list_files('flat')}),
	't|file:flat/f', 'and of a table without keys');

chmod 0, "$lake/t/d=2";
is(names(q{list_files('t', 'd <> 2')}), 'ac', 'what the filter leaves out is not opened');
is(sqlstate($node, "SELECT $_('t')"), '58030', "$_ fails with the listing")
  for qw(list_files cache_table);
chmod 0700, "$lake/t/d=2";
is(sqlstate($node, "SELECT $_"), '42809', $_)
  for q{list_files('ice')}, q{cache_table('ice')}, q{list_files('flat', 'c = 1')};

# Caching and refreshing.
is(sql(q{SELECT refresh_table('t'); SELECT is_cached('t'), count(*) FROM files}),
	"\nf|0", 'nothing is cached unasked');
is(sql(q{SELECT cache_table('t'), cache_table('t'); SELECT is_cached('t')}),
	"t|f\nt", 'a table is cached once');
make_tree("$lake/t", qw(d=1/d d=2/e));
is(listed() . ' ' . cached(), 'abc abc', 'new files are not seen');
is(sql(qq{SELECT refresh_by_path('file://$lake/t/d=1/d'), refresh_by_path('$lake/t_v2')}),
	'1|0', 'refresh_by_path finds the table');
is(cached(), 'adbc', 'and lists only that directory');
sql(q{SELECT refresh_table('t')});
is(cached(), 'adebc', 'refresh_table lists all');

make_tree($lake, 'other/g');
sql(qq{SELECT execute('REFRESH "$lake/other"')});
is(cached(), 'adebcg', 'REFRESH with a path');
unlink "$lake/t/d=1/d", "$lake/t/d=2/e", "$lake/other/g";
sql(q{SELECT execute('REFRESH TABLE t')});
is(cached(), 'abc', 'REFRESH TABLE');

# Each change is rolled back, which brings back the listing too.
make_tree($lake, qw(t/d=1/n copy/d=1/m));
my @changes = (
	[ q{add_partition('t', 'd=4')}, 'abcx', 'abc' ],
	[ q{drop_partition('t', 'd=1')}, 'bc', 'bc' ],
	[ q{replace_partitions('t', 'd = 1', '{d=1}')}, 'anbc', 'bc' ],
	[ q{rename_partition('t', 'd=1', 'd=9')}, 'bcan', 'bc' ],
	[ qq{alter_partition('t', 'd=1', location => '$lake/flat')}, 'fbc', 'bc' ],
	[ q{alter_partition('t', 'd=1', properties => '{"numFiles": 2}')}, 'anbc', 'bc' ],
	[ qq{relocate('$lake/t', '$lake/copy')}, 'mc', 'c' ],
	[ q{add_partition('t', 'd=4'), cache_table('t')}, 'abcx', 'abcx' ],
	[ q{count(*) FROM recover_partitions('t')}, 'anbcx', 'anbcx' ],
	[ q{count(*) FROM recover_partitions('t', dry_run => true)}, 'abc', 'abc' ],
	[ q{uncache_table('t')}, 'anbc', '' ]);
for my $change (@changes)
{
	my ($call, $listed, $cached) = @$change;

	is( sql(qq{
			BEGIN; SELECT $call \\g /dev/null
			SELECT (SELECT string_agg(right(path, 1), '') FROM list_files('t')),
			       (SELECT string_agg(right(path, 1), '') FROM files);
			ROLLBACK}),
		"$listed|$cached", $call =~ s/\Q$lake\E//gr);
}
sql(qq{SELECT cache_table('flat'), alter_table('flat', location => '$lake/other')});
is(names(q{list_files('flat')}), 'c', 'a table without keys follows its location');

# A refresh that has yet to commit keeps no writer waiting, and hides nothing of theirs.
my $activity = q{FROM pg_stat_activity WHERE application_name = 'refresher'};
my $refresher = start_psql($node, 'refresher', 'BEGIN', q{SELECT refresh_table('t')},
	'DO $$ BEGIN PERFORM pg_sleep(600); EXCEPTION WHEN query_canceled THEN END $$', 'COMMIT');
$node->poll_query_until('postgres', "SELECT wait_event = 'PgSleep' $activity");
make_tree($lake, 't/d=2/w');
sql(qq{SELECT drop_partition('t', 'd=2'), add_partition('t', 'd=2');
	SELECT pg_cancel_backend(pid) $activity});
$refresher->();
is(listed() . ' ' . cached(), 'anbwc anc', 'a listing that a writer overtook does not count');

# Dropping and clearing.
is( sql(q{
		BEGIN; SELECT drop_partition('t', 'd=0'), cache_table('t') \g /dev/null
		SELECT count(*) FROM catalog_internal.listings WHERE location LIKE '%/t/d=0'; ROLLBACK}),
	0, 'cache_table removes the listings of dropped partitions');
sql(q{SELECT drop_table('t')});
is(cached(), '', 'a dropped table shows no files');
is(sql(q{SELECT clear_cache(), clear_cache(); SELECT is_cached('flat')}),
	"1|0\nf", 'clear_cache counts the tables');
sql(q{SELECT undrop_table('t')});
is(cached(), 'anc', 'an undropped table is still cached');
sql(q{SELECT drop_table('t', purge => true)});
sql('CALL run_maintenance()');
is(sql('SELECT count(*) FROM catalog_internal.listings'), 0, 'listings go with their table');
is( sql(q{SELECT string_agg(event_type, ' ' ORDER BY event_id) FROM read_events(0) WHERE event_type ~ 'cache'}),
	'cache_table cache_table uncache_table',
	'a refresh records no event');

is_sound($node, 'after all that');
done_testing();
