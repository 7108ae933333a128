# Under a cap on address space, input that just fits a limit works, and input far
# beyond it is refused for that reason, and not for want of memory.
#
# sql/limits.sql tests where each limit lies, and "make bench TOPICS=limits" the time.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound);
use Clients qw(open_psql close_psql run_sql open_port call_thrift exchange);
use Gateway;
use PostgreSQL::Test::Utils;
use Test::More;

my $MB = 2**20;

# How many times the size of its input a call may take.
my $TO_ACCEPT = 24;
my $TO_REFUSE = 8;

my $node = start_catalog('main', q{search_path = 'public, catalog'}, q{catalog.warehouse = '/w'},
	'log_min_messages = fatal');

sub megabytes
{
	my ($pid) = @_;

	return int((slurp_file("/proc/$pid/status") =~ /^VmSize:\s+(\d+)/m)[0] / 1024);
}

# Lets a process grow by so many megabytes.
sub cap
{
	my ($pid, $room) = @_;

	system_or_bail('prlimit', '--as=' . (megabytes($pid) + $room) * $MB, "--pid=$pid");
}

plan skip_all => "AddressSanitizer's reservations leave no meaning to a cap"
  if megabytes((slurp_file($node->data_dir . '/postmaster.pid') =~ /^(\d+)/)[0]) > 2**20;

# Runs statements in a new session, and rolls them back.  In the first, $1 is the value
# of an expression.  The session may grow by 16 MB, and so many times that value's size.
# Returns what they print, and the SQLSTATE of the first.
sub capped
{
	my ($times, $input, $first, @others) = @_;
	my $psql = open_psql($node->connstr('postgres'));
	my ($pid, $size) = split /\|/, run_sql(
		$psql, qq{
		LOAD 'catalog';
		SELECT pg_backend_pid(), octet_length(set_config('test.input', $input, false))});

	cap($pid, 16 + int($times * $size / $MB));
	my $output = run_sql(
		$psql, join ";\n", "\\set ON_ERROR_STOP off\n\\set VERBOSITY sqlstate\nBEGIN",
		$first =~ s/\$1/current_setting('test.input')/gr,
		"\\echo :SQLSTATE\n", @others, 'ROLLBACK');

	close_psql($psql);
	return $output;
}

$node->safe_psql(
	'postgres', q{
	CREATE FUNCTION list(pattern text, count int, separator text = ',') RETURNS text
	RETURN (SELECT string_agg(format(pattern, i), separator) FROM generate_series(1, count) i);
	SELECT create_table('t', 'a int', 'k string');
	SELECT create_table('counted', 'a int', 'k int'), add_partitions('counted', '{k=0,k=1,k=2}');
	CREATE ROLE engine;
	SELECT grant_privilege('all', 'catalog', 'hive', 'engine')});

is(capped(1, q{repeat('x', 1 << 20)}, 'SELECT length(repeat($1, 18))'), '53200', 'the cap holds');

# In an input, # stands for a size: one that just fits, or one far too large.  With the
# first, the query "check" must give "result", or else that size.
for my $case (
	{
		limit => 'a name',
		input => q{repeat('x', #)},
		sizes => [ 512, 16 * $MB ],
		call => q{create_table($1, 'a int')},
		check => 'SELECT max(length(table_name)) FROM tables'
	},
	{
		limit => 'a partition name',
		input => q{'k=' || repeat('x', # - 2)},
		sizes => [ 1024, 16 * $MB ],
		call => q{add_partition('t', $1)},
		check => q{SELECT max(length(partition_name)) FROM get_partitions('t')}
	},
	{
		limit => 'a location',
		input => q{'/' || repeat('x', # - 1)},
		sizes => [ 8192, 16 * $MB ],
		call => q{alter_table('t', $1)},
		check => q{SELECT length(location) FROM get_table('t')}
	},
	{
		limit => 'partition keys',
		input => q{list('k%s int', #)},
		sizes => [ 32, 300_000 ],
		call => q{create_table('u', 'a int', $1)},
		check => q{SELECT count(*) - 1 FROM columns WHERE table_name = 'u'}
	},
	{
		limit => 'columns',
		input => q{list('c%s int', #)},
		sizes => [ 32_768, 300_000 ],
		call => q{create_table('u', $1)},
		check => q{SELECT count(*) FROM columns WHERE table_name = 'u'},
		times => 150
	},
	{
		limit => 'nesting in a type',
		input => q{'deep ' || repeat('array<', #) || 'int' || repeat('>', #)},
		sizes => [ 128, 1_000_000 ],
		call => q{add_columns('t', $1)},
		check => q{SELECT regexp_count(data_type::text, '<') FROM columns WHERE column_name = 'deep'}
	},
	{
		limit => 'a filter',
		input => q{'k IN (' || repeat('1234567,        ', #) || '1, 2)'},
		sizes => [ $MB - 1, 2 * $MB ],
		call => q{drop_partitions('counted', filter => $1)},
		check => q{SELECT partition_name FROM get_partitions('counted')},
		result => 'k=0'
	},
	{
		limit => 'nesting in a filter',
		input => q{repeat('(k = 1 OR ', #) || 'k = 2' || repeat(')', #)},
		sizes => [ 4096, 1_000_000 ],
		call => q{drop_partitions('counted', filter => $1)},
		check => q{SELECT partition_name FROM get_partitions('counted')},
		result => 'k=0'
	},
	{
		limit => 'properties',
		input => q{'{' || list('"%8s": "' || repeat('v', 1016) || '"', #) || '}'},
		sizes => [ 16_383, 32_768 ],
		call => q{alter_table('t', properties => $1::jsonb)},
		check => q{SELECT count(*) FROM get_table('t'), jsonb_object_keys(properties) k WHERE k LIKE ' %'}
	},
	{
		limit => 'a script',
		input => q{list(rpad('ALTER TABLE t ADD PARTITION (k = %s);', 65530), #, ' ')},
		sizes => [ 1024, 1100 ],
		call => 'execute($1)',
		check => q{SELECT count_partitions('t')}
	})
{
	my ($within, $beyond) = map { $case->{input} =~ s/#/$_/gr } @{ $case->{sizes} };
	my $call = "SELECT FROM $case->{call}";

	is( capped($case->{times} // $TO_ACCEPT, $within, $call, $case->{check}),
		"00000\n" . ($case->{result} // $case->{sizes}[0]),
		"$case->{limit}: within the limit");
	is(capped($TO_REFUSE, $beyond, $call), '54000', "$case->{limit}: beyond it");
}

# One statement that names many columns does not hold a copy of the table for each.
for my $case (
	[ 'ADD COLUMNS', q{'a int); ALTER TABLE u ADD COLUMNS (' || list('c%s int FIRST', 8000)}, 8001 ],
	[ 'DROP COLUMNS', q{list('c%s int', 8000) || '); ALTER TABLE u DROP COLUMNS (' || list('c%s', 7000)}, 1000 ],
	[	'REPLACE COLUMNS',
		q{list('c%s int', 4000) || ', CHECK (0 IN (' || list('`c%s`', 4000)
		  || '))); ALTER TABLE u REPLACE COLUMNS (' || list('C%s int', 4000)},
		4000
	],
	[ 'DEFAULT', q{list('c%s int DEFAULT 0', 8000)}, 8000 ])
{
	my ($what, $middle, $columns) = @$case;

	is( capped(
			600, "'CREATE TABLE u (' || $middle || ')'",
			'SELECT FROM execute($1)', q{SELECT count(*) FROM columns WHERE table_name = 'u'}),
		"00000\n$columns",
		"$what of many columns");
}

# A request.  The gateway refuses one by the size that it declares.
my $gateway = Gateway->start($node->connstr('postgres') . ' application_name=capped',
	qw(--thrift 0 --rest 0 --anonymous engine --pool 1));
my $bulk = 'x' x (256 * $MB - 100);

cap($gateway->pid, 1024);

# The gateway replaces its backend after each huge request.
sub cap_backend
{
	call_thrift(open_port($gateway->port('Thrift')), get_database => 'default');
	cap($node->safe_psql('postgres', q{
		SELECT pid FROM pg_stat_activity WHERE application_name = 'capped'
		ORDER BY backend_start DESC LIMIT 1}), 2048);
}

sub raw
{
	my ($protocol, $request) = @_;
	my $socket = open_port($gateway->port($protocol));

	return (exchange($socket, $request, sub { [ readline($socket) // 'hung up' ] }))[0];
}

my $post = "POST /v1/namespaces/default/properties HTTP/1.1\r\nHost: localhost\r\nContent-Length: ";
my $body = qq({"updates": {"a": "b"}, "unknown": "$bulk"});

cap_backend();
like(raw(REST => $post . (256 * $MB + 1) . "\r\n\r\n"), qr{^HTTP/1.1 413 }, 'a REST request: beyond the limit');
like(raw(REST => $post . length($body) . "\r\n\r\n$body"), qr{^HTTP/1.1 200 }, 'a REST request: within it');
cap_backend();
is(raw(Thrift => pack 'N', 256 * $MB + 1), 'hung up', 'a Thrift request: beyond the limit');
like($gateway->output, qr/the frame is too large/, 'which the log gives as the reason');
like(call_thrift(open_port($gateway->port('Thrift')), get_database => 'default', $bulk),
	qr/default/, 'a Thrift request: within it');
ok($gateway->stop, 'the gateway has lasted');

is_sound($node, 'at the end');

done_testing();
