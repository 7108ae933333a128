# A long call that is cancelled raises 57014, through any interface, and
# leaves its session fit for use.
#
# Many calls catch errors, to skip a file or to make a reply of them, and none may
# catch this one.  Each would take many times its time-out.  listing.pl, recovery.pl
# and the S3 tests cancel calls that would otherwise never end.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog make_tree is_sound);
use Clients qw(patiently open_psql close_psql run_sql thrift_request);
use IcebergTable qw(put_iceberg);
use IO::Socket::INET;
use ParquetFile qw(leaf footer framed put);
use PostgreSQL::Test::Utils;
use Test::More;

my $partitions = 100_000;
my $files = 3_000;

my $lake = PostgreSQL::Test::Utils::tempdir();
my $node = start_catalog('main', q{search_path = 'public, catalog'}, 'autovacuum = off');
my $psql = open_psql($node->connstr('postgres'));
my $backend = run_sql($psql, 'SELECT pg_backend_pid()');
my $metadata = put_iceberg("$lake/berg", 1000, 1000);
my $parquet = put("$lake/parquet", framed(footer([ leaf('optional int32 a') ], groups => [ [ 1, {} ] ])));

for my $k (1 .. $files)
{
	make_tree($lake, "tree/k=$k/");
	link $parquet, "$lake/tree/k=$k/f" or die "link: $!";
}
make_tree($lake, map { "wide/k=$_/" } 1 .. 10 * $files);

# Arguments are made beforehand, so that the time runs out within the call.
run_sql(
	$psql, qq{
	CREATE TABLE given AS SELECT
	    ARRAY(SELECT 'k=' || generate_series(1, $partitions)) AS names,
	    (SELECT string_agg(format('CREATE TABLE t%s (a int) LOCATION "/t%1\$s";', i), '')
	     FROM generate_series(1, 10000) i) AS script,
	    (SELECT json_build_object('requirements', '[]'::json, 'updates', json_agg(json_build_object(
	        'action', 'set-properties', 'updates', json_build_object(i, 'v'))))::text::bytea
	     FROM generate_series(1, 30000) i) AS updates;
	SELECT create_storage('lake', '$lake'), register_table('berg', '$metadata');
	SELECT create_table(name, 'a int', 'k int', location => '/big/' || name)
	FROM unnest('{empty,big,dropped}'::text[]) name;
	SELECT add_partitions('big', names), add_partitions('dropped', names),
	       drop_partitions('dropped', names) FROM given;
	SELECT create_table('unrecovered', 'a int', 'k int', location => '$lake/wide'),
	       create_table('tree', 'a int', 'k int', location => '$lake/tree');
	SELECT add_partitions('tree', names[:$files]) FROM given;
	SELECT create_database('sent'), create_table('sent.t', 'a int', 'k int', location => '/sent');
	SELECT add_partitions('sent.t', names) FROM given;
	CREATE TABLE exported AS SELECT array_agg(line) AS lines FROM export_database('sent') line;
	SELECT drop_database('sent', cascade => true);
	IMPORT FOREIGN SCHEMA "default" FROM SERVER catalog INTO public;
	\\set VERBOSITY sqlstate
	\\set ON_ERROR_STOP off
	SELECT});

sub thrift
{
	my @call = @_;

	return sprintf q{SELECT serve_thrift('\x%s', current_user)}, unpack 'H*', thrift_request(@call);
}

sub rest
{
	my ($path, $body) = @_;

	return "SELECT serve_rest('POST', '/v1/namespaces/default/$path', NULL, $body, current_user, NULL) FROM given";
}

sub is_cancelled
{
	my ($statement) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	is( run_sql(
			$psql, "BEGIN; SET LOCAL statement_timeout = '5ms';\n$statement;\n\\echo :SQLSTATE\n"
			  . q{COMMIT; SELECT count_partitions('big', 'k = 1')}),
		"57014\n1",
		substr($statement, 0, 90));
}

# For a statement that has been sent, and waits.
sub is_cancelled_waiting
{
	my ($name) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	$node->safe_psql('postgres', "SELECT pg_cancel_backend($backend)");
	is(run_sql($psql, "\\echo :SQLSTATE\nSELECT count_partitions('big', 'k = 1')"), "57014\n1", $name);
}

is_cancelled($_)
  for (
	q{SELECT add_partitions('empty', names) FROM given},
	q{SELECT drop_partitions('big', names) FROM given},
	q{SELECT drop_partitions('big', filter => 'k > 0', purge => true)},
	q{SELECT undrop_partitions('dropped', 'k > 0')},
	q{SELECT replace_partitions('big', 'k > 0', names) FROM given},
	q{SELECT count(*) FROM get_partitions('big')},
	q{SELECT count(*) FROM partitions},
	q{SELECT count(*) FROM dropped_partitions},
	q{SELECT alter_column('big', 'k', data_type => 'string')},
	q{SELECT count(*) FROM export_changes('default', 0)},
	q{INSERT INTO empty (k) SELECT generate_series(1, 100000)},
	q{UPDATE big SET _location = '/elsewhere/' || k},
	q{DELETE FROM big},
	q{SELECT execute(script) FROM given},
	q{SELECT execute('SHOW PARTITIONS big')},
	q{SELECT check_integrity()},
	q{SELECT count(*) FROM export_database('default')},
	q{SELECT apply_export(lines) FROM exported},
	q{DECLARE lines CURSOR FOR SELECT unnest(lines) FROM exported \; SELECT apply_export_from('lines')},
	q{SELECT recover_partitions('unrecovered')},
	q{SELECT list_files('tree')},
	q{SELECT cache_table('tree')},
	q{SELECT analyze_table('tree')},
	qq{SELECT crawl('$lake/tree', 'default', dry_run => true)},
	q{SELECT iceberg_files('berg')},
	thrift(get_partitions => 'default', 'big'),
	thrift(add_partitions => [ map { { 1 => [$_], 2 => 'default', 3 => 'empty' } } 1 .. 10_000 ]),
	rest('tables/berg/plan', q{'{"filter": {"type": "eq", "term": "a", "value": 1}}'}),
	rest('tables/berg', 'updates'));
is(run_sql($psql, q{SELECT count(*) FROM databases WHERE database_name = 'sent'}),
	0, 'the export has left no database');
run_sql($psql, 'SELECT apply_export(lines) FROM exported');
is(run_sql($psql, q{SELECT count_partitions('sent.t')}), $partitions, 'which can still be applied');

# A commit writes its file before it locks the table, so it can be held between the two.
my $holder = open_psql($node->connstr('postgres'));

run_sql($holder, q{BEGIN; SELECT alter_table('berg', comment => 'held')});
printf { $psql->{in} } "%s;\n", rest('tables/berg', 'updates');
$node->poll_query_until('postgres', "SELECT pg_blocking_pids($backend) <> '{}'") or die 'no wait';
is(scalar(() = glob "$lake/berg/metadata/*.json"), 2, 'a commit that waits has written its file');
is_cancelled_waiting('is cancelled');
is_deeply([ glob "$lake/berg/metadata/*.json" ], [$metadata], 'and removes the file');
close_psql($holder);

# A metastore that takes a call and never answers.  The second import shows that the
# first has let go of its lock.
my $silent = IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 1,
	Timeout => $PostgreSQL::Test::Utils::timeout_default) or die "listen: $!";

for my $import (qw(first second))
{
	printf { $psql->{in} } "CALL import_metastore('thrift://127.0.0.1:%d');\n", $silent->sockport;
	my $peer = $silent->accept or die "accept: $!";

	sysread $peer, my $request, 1000 or die "no call: $!";
	is_cancelled_waiting("the $import import is cancelled as it waits");
	is(patiently(sub { sysread $peer, $request, 1000 }), 0, 'and hangs up');
}

# File work cannot be undone, so it stays pending, and is not counted as having failed.
run_sql(
	$psql, q{
	SELECT alter_table('tree', external => false), drop_table('tree', purge => true)});
is_cancelled('CALL run_maintenance()');
is_cancelled(sprintf q{CALL finish_file_work('{%d}')}, run_sql($psql, 'SELECT id FROM file_work'));
is(run_sql($psql, 'SELECT state, attempts FROM file_work'), 'pending|0', 'the purge is still to be done');
run_sql($psql, 'CALL run_maintenance()');
ok(!-e "$lake/tree", 'and then is');

is_sound($node, 'at the end');
close_psql($psql);

done_testing();
