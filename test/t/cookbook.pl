# Each recipe of docs/cookbook.md, run as it stands on the page, does what it says.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound manual_page);
use PostgreSQL::Test::Utils;
use Test::More;

# The text under each heading.
my (undef, %sections) = split /^## (.*)\n/m, manual_page('cookbook.md');

my $node = start_catalog('cookbook');
my $directory = PostgreSQL::Test::Utils::tempdir();

sub query
{
	my ($sql) = @_;

	return $node->safe_psql('postgres', "SET search_path = catalog; $sql");
}

sub write_file
{
	my ($name, $text) = @_;

	unlink "$directory/$name";
	append_to_file("$directory/$name", $text);
}

# Starts the catalog afresh, and returns the code blocks under a heading.
sub recipe
{
	my ($heading) = @_;
	my $section = delete $sections{$heading} // die "no recipe \"$heading\"";

	is_sound($node, "before \"$heading\"");
	query(
		q{
		DROP EXTENSION catalog CASCADE;
		CREATE EXTENSION catalog;
		SELECT create_database('sales', 's3://lake/sales');
		SELECT create_table('sales.orders', 'id bigint', 'dt date, region string');
		SELECT register_table('sales.clicks', 's3://lake/sales/clicks/metadata/1.json');
		SELECT register_table('sales.users', 's3://lake/sales/users/metadata/1.json')});
	return $section =~ /^```\w[^\n]*\n(.*?)^```$/msg;
}

# Runs a script as the page says to.  Returns its output, or "failed" and its errors.
sub run_script
{
	my ($script, $name) = @_;
	my ($output, $errors);

	write_file($name //= 'recipe.sql', $script);
	IPC::Run::run(
		[ qw(psql -XAtq -v ON_ERROR_STOP=1 -f), $name, $node->connstr('postgres') ],
		'>', \$output, '2>', \$errors,
		init => sub { chdir $directory or die $! })
	  or return "failed: $errors";
	chomp $output;
	return $output;
}

sub partitions
{
	return query(q{SELECT partition_name, location FROM get_partitions('sales.orders')});
}

sub versions
{
	return query(
		q{SELECT string_agg(version::text, ' ' ORDER BY table_name) FROM tables
		  WHERE format = 'iceberg'});
}

subtest 'Load partitions from a CSV file' => sub {
	my ($csv, $load) = recipe('Load partitions from a CSV file');

	write_file('partitions.csv', "${csv}24/12/2026,eu,\n");
	like(run_script($load), qr{^failed.*invalid value "24/12/2026"}s, 'a bad row is named');
	is(partitions(), '', 'and none is loaded');

	write_file('partitions.csv', $csv);
	is(run_script($load), 3, 'three are added');
	is( partitions(), join("\n",
			'dt=2026-12-23/region=eu|s3://lake/sales/orders/dt=2026-12-23/region=eu',
			'dt=2026-12-24/region=eu|s3://lake/sales/orders/dt=2026-12-24/region=eu',
			'dt=2026-12-24/region=us%2Feast|s3://landing/orders/2026-12-24-use'),
		'escaped, and at their locations');

	write_file('partitions.csv', "\xEF\xBB\xBF$csv,,\n" =~ s/\n/\r\n/gr =~ s/,/, /gr);
	is(run_script($load), 0, 'the same, as a spreadsheet saves it, adds nothing');

	my ($source) = manual_page('cookbook.md') =~ /`(FROM PROGRAM .*?)`/;

	write_file('partitions.csv', "$csv \n2026-12-25,eu,\n\n");
	is(run_script($load =~ s/FROM 'partitions.csv'/$source/r), 1, 'blank lines can be skipped');
};

subtest 'Load a CSV file through a foreign table' => sub {
	my ($load) = recipe('Load a CSV file through a foreign table');

	write_file('partitions.csv', manual_page('cookbook.md') =~ /^```csv \S+\n(.*?)^```$/ms);
	is(run_script($load), "eu|2\nus/east|1", 'three are added');
	like(partitions(), qr{region=us%2Feast\|s3://landing/orders/2026-12-24-use$},
		'escaped, and at their locations');
};

subtest 'Keep only recent partitions' => sub {
	my ($mark, $daily) = recipe('Keep only recent partitions');

	query(
		q{
		SELECT create_table('sales.forever', 'id bigint', 'dt date, region string');
		SELECT add_partition(name, format('dt=%s/region=%s', current_date - age, age))
		FROM unnest('{sales.orders,sales.forever}'::text[]) name, unnest('{0,88,92,400}'::int[]) age});
	is(run_script($mark . $daily), "\nhive.sales.orders|2", 'two are dropped');
	is( query(
			q{SELECT table_name, array_agg(partition_name ->> 'region') FROM partitions
			  GROUP BY 1 ORDER BY 1}),
		"forever|{400,92,88,0}\norders|{88,0}",
		'the old ones, of the marked table only');
};

subtest 'Publish several tables at once' => sub {
	my ($publish) = recipe('Publish several tables at once');
	my $users = 's3://lake/sales/users/metadata';

	query(
		qq{
		SELECT add_partition('sales.orders', 'dt=2026-12-24/region=uk', '/old');
		SELECT commit_table('sales.users', '$users/1.json', '$users/rival.json')});
	like(run_script($publish), qr/^failed.*"hive.sales.users"/s, 'a moved pointer stops it');
	is(partitions() . ' ' . versions(), 'dt=2026-12-24/region=uk|/old 1 2', 'nothing changed');

	query(q{SELECT rollback_table('sales.users', 1)});
	unlike(run_script($publish), qr/^failed/, 'otherwise it succeeds');
	is( partitions(), join("\n",
			'dt=2026-12-24/region=eu|s3://lake/sales/orders/run-42/eu',
			'dt=2026-12-24/region=us|s3://lake/sales/orders/run-42/us'),
		'the day is replaced');
	is(versions(), '2 4', 'and both pointers have moved');
};

subtest 'Commit with retry' => sub {
	my ($commit) = recipe('Commit with retry');
	my $connection = $node->connstr('postgres');

	# While the metadata is being written, a rival commits, up to a version.
	my $race = sub {
		my ($last_rival) = @_;

		write_file(
			'write-metadata', qq{#!/bin/sh
			psql -Xq -o /dev/null "$connection" -c "
				SELECT catalog.commit_table(full_name, metadata_location, 'rival' || version)
				FROM catalog.get_table('sales.clicks') WHERE version < $last_rival"
			echo "\$1+mine"});
		chmod 0755, "$directory/write-metadata";
		return run_script($commit, 'commit.sql');
	};

	is($race->(3), 'committed version 4', 'it wins after losing twice');
	is(query(q{SELECT metadata_location FROM get_table('sales.clicks')}),
		'rival2+mine', 'with metadata built on the last winner');
	like($race->(100), qr/^failed.*could not commit/s, 'it gives up');
	is(versions(), '9 1', 'after five attempts');

	unlink "$directory/write-metadata";
	like(run_script($commit, 'commit.sql'), qr/^failed.*could not commit/s,
		'it fails if no metadata was written');
	is(versions(), '9 1', 'and commits nothing');
};

subtest 'Move a lake to a new bucket' => sub {
	my ($move) = recipe('Move a lake to a new bucket');

	query(
		q{SELECT add_partitions('sales.orders',
			'{dt=2026-01-01/region=a,dt=2026-01-01/region=b,dt=2026-01-01/region=c}',
			'{NULL,s3a://lake/b,s3://lake-archive/c}')});
	is( run_script($move),
		"6\n6\nhive.sales.orders|dt=2026-01-01/region=c|s3://lake-archive/c",
		'it counts what moves, and lists what does not');
	is( query(q{SELECT metadata_location FROM get_table('sales.clicks')}),
		's3://new-lake/sales/clicks/metadata/1.json',
		'pointers move too');
};

subtest 'Undo a mistaken drop' => sub {
	my ($table, $partitions) = recipe('Undo a mistaken drop');

	query(q{SELECT add_partition('sales.orders', 'dt=2026-12-24/region=eu', '/own')});
	my $before = partitions();

	query(q{SELECT drop_table('sales.orders')});
	like(run_script($table), qr/^hive.sales.orders\|.*\nt$/, 'the table is listed');
	is(partitions(), $before, 'and is back with its partitions');

	query(q{SELECT drop_partitions('sales.orders', filter => 'true')});
	like(run_script($partitions), qr{^dt=2026-12-24/region=eu\|.*\n1$}, 'the partition is listed');
	is(partitions(), $before, 'and is back at its location');
};

subtest 'Run a .hql file' => sub {
	my ($hql, $run) = recipe('Run a .hql file');

	like(run_script($run), qr/^failed.*cannot be null/s, 'a missing file is an error');
	write_file('tables.hql', "$hql\0CREATE TABLE (;\n");
	like(run_script($run), qr/^failed.*line 9/s, 'a mistake is found, even past a NUL');
	is(query(q{SELECT table_exists('sales.hits')}), 'f', 'and undoes the rest');

	write_file('tables.hql', "\xEF\xBB\xBF$hql" =~ s/\n/\r\n/gr);
	is(run_script($run), 'dt=2026-12-24', 'it runs as Windows saves it');
	is( query(
			q{SELECT location, serde_properties ->> 'field.delim' = E'\t' FROM storage_descriptors
			  WHERE table_name = 'hits';
			  SELECT comment FROM columns WHERE column_name = 'url'}),
		"s3://logs/hits|t\nwhat's asked for",
		'with its variable, escape and quotes');
};

is_sound($node, 'at the end');
is_deeply([ keys %sections ], [], 'every recipe was run');

done_testing();
