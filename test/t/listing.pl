# Listing a large table: in pages, in bounded memory, and not to the end if cancelled.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog sqlstate start_psql);
use Test::More;

my $node = start_catalog('main', q{search_path = 'public, catalog'});

$node->safe_psql(
	'postgres', q{
	SELECT create_table('t', 'c int', 'n int, s string', location => '/t');
	SELECT add_partitions('t', array_agg(format('n=%s/s=%s', i / 10, i % 10)))
	FROM generate_series(0, 99999) i});

# Between pages, the partition that ended the last one is dropped.
my @listed;
my $after = 'NULL';
while (
	my @page = split /\n/,
	$node->safe_psql(
		'postgres',
		"SELECT partition_name FROM get_partitions('t', after => $after, max_rows => 9999)"))
{
	push @listed, @page;
	$after = "'$page[-1]'";
	$node->safe_psql('postgres', "SELECT drop_partition('t', $after)");
}
ok( "@listed" eq join(' ', map { sprintf 'n=%d/s=%d', $_ / 10, $_ % 10 } 0 .. 99_999),
	'the pages give each partition once, in typed order');

my $no_spilling = q{SET work_mem = '1MB'; SET temp_file_limit = 0;};
is(sqlstate($node, "$no_spilling SELECT count(*) FROM get_partitions('t')"),
	'53400', 'a whole listing goes to disk beyond work_mem');
is(sqlstate($node, "$no_spilling SELECT FROM get_partitions('t', max_rows => 1000)"),
	'', 'a page does not');

# This filter matches nothing, and would outlast the test's time limit finding that out.
my $slow = q{(SELECT string_agg(format('s LIKE ''%%%s_x%%''', i), ' OR ')
              FROM generate_series(1, 300000) i)};

for my $function (qw(get_partitions count_partitions))
{
	my $reader = start_psql($node, $function, "SELECT $function('t', $slow)");

	# The index is open once the scan has begun.
	$node->poll_query_until(
		'postgres', qq{
		SELECT pg_cancel_backend(pid) FROM pg_locks JOIN pg_stat_activity USING (pid)
		WHERE application_name = '$function'
		  AND relation = 'catalog_internal.partitions_pkey'::regclass})
	  or die "$function never began its scan";
	like(($reader->())[1], qr/canceling statement/, "$function can be cancelled");
}

done_testing();
