# Parquet footers that current writers do not produce: legacy forms, statistics that
# must not be trusted, and damage.  test/engines has the files that they do produce.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate);
use ParquetFile qw(i32 i64 bytes flag struct leaf group footer framed put);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('parquet', 'search_path = catalog');
my $lake = PostgreSQL::Test::Utils::tempdir();

sub query { my ($sql) = @_; return $node->safe_psql('postgres', $sql); }

query("SELECT create_storage('lake', '$lake')");

sub type_of
{
	my ($column) = @_;

	put("$lake/f", framed(footer([$column])));
	return query("SELECT data_type FROM parquet_schema('$lake/f')");
}

my $int = leaf('required int32 n');
my $text = leaf('optional binary s UTF8');

for (
	[ 'array<int>', leaf('repeated int32 n') ],
	[ 'array<struct<n:int>>', group('repeated g', $int) ],
	[ 'array<int>', group('optional l LIST', leaf('repeated int32 n')) ],
	[ 'array<int>', group('optional l LIST', group('repeated bag', $int)) ],
	[ 'array<struct<n:int,s:string>>', group('optional l LIST', group('repeated e', $int, $text)) ],
	[ 'array<struct<n:int>>', group('optional l LIST', group('repeated array', $int)) ],
	[ 'array<struct<n:int>>', group('optional l LIST', group('repeated l_tuple', $int)) ],
	[ 'array<array<int>>', group('optional l LIST', group('repeated array LIST', leaf('repeated int32 array'))) ],
	[ 'map<int,string>', group('optional m MAP', group('repeated map MAP_KEY_VALUE', $int, $text)) ],
	[ 'map<int,string>', group('optional m MAP_KEY_VALUE', group('repeated map', $int, $text)) ],
	[ 'array<int>', group('optional m MAP', group('repeated key_value', $int)) ],
	[ 'timestamp', leaf('optional int64 t TIMESTAMP_MILLIS') ],
	[ 'bigint', leaf('optional int32 u UINT_32') ],
	[ 'double', leaf('optional double misfit DATE') ],
	[ 'binary', leaf('optional binary new', 10 => struct(99 => struct())) ])
{
	is(type_of($_->[1]), $_->[0], "a column of type $_->[0]");
}

# Statistics: with the bounds in their current fields, or in the legacy ones.
sub current { my ($min, $max, %more) = @_; return { 6 => bytes($min), 5 => bytes($max), %more }; }
sub legacy { my ($min, $max) = @_; return { 2 => bytes($min), 1 => bytes($max) }; }
sub ints { my ($min, $max, @more) = @_; return current(pack('l<', $min), pack('l<', $max), @more); }

my $decimal = leaf('optional binary d DECIMAL', 7 => i32(2), 8 => i32(5));
my @small = map { pack 'l<', $_ } 1, 2;

for (
	[ 'legacy bounds of an integer', '1|2|0', $int, legacy(@small) ],
	[ 'legacy bounds of a string', '||', $text, legacy('a', 'b') ],
	[ 'legacy bounds of an unsigned integer', '||', leaf('optional int32 u UINT_32'), legacy(@small) ],
	[ 'bounds in no stated order', '||', $text, current('a', 'b'), unordered => 1 ],
	[ 'bounds the wrong way round', '||0', $int, ints(2, 1) ],
	[ 'bounds of the wrong width', '||0', $int, current('a', 'b') ],
	[ 'a bound that is not UTF-8', 'a||', $text, current('a', "\xFF") ],
	[ 'a NaN', '||', leaf('optional double x'), current(pack('d<', 1), "\xFF" x 8) ],
	[ 'INT96', '||', leaf('optional int96 t'), current("\0" x 12, "\0" x 12) ],
	[ 'a date past the calendar', '1970-01-01||', leaf('optional int32 d DATE'), ints(0, 2**31 - 1) ],
	[ 'a decimal', '-0.01|2.56|', $decimal, current("\xFF", "\1\0") ],
	[ 'a decimal from an old Arrow', '||', $decimal, current("\1", "\2"), created_by => 'parquet-cpp version 1.5.1' ],
	[ 'more nulls than values', '||', $text, { 3 => i64(11) } ])
{
	my ($name, $expected, $column, $statistics, @options) = @$_;

	put("$lake/f", framed(footer([$column], groups => [ [ 10, $statistics ] ], @options)));
	is(query("SELECT min, max, null_count FROM parquet_statistics('$lake/f')"), $expected, $name);
}

# What analyze_table makes of row groups and files that know more or less.
sub partition_file
{
	my ($path, $columns, @groups) = @_;

	return put("$lake/t/$path", framed(footer($columns, groups => \@groups)));
}

my @no_nulls = (3 => i64(0));
my @cut_short = (@no_nulls, 7 => flag(0), 8 => flag(0));

partition_file('k=1/a', [ $int, $text ],
	[ 10, ints(9, 10), current('a', 'm', @no_nulls) ],
	[ 10, ints(-5, 100), current('b', 'z', @cut_short) ]);
partition_file('k=2/a', [$int], [ 5, ints(1, 200, 4 => i64(3)) ]);
put("$lake/t/k=2/$_", '') for 'empty_bucket', '_SUCCESS';
partition_file('k=3/a', [ $text, $int ], [ 1, {}, {} ]);
query("SELECT create_table('t', 'N bigint, s string, l array<int>', 'k int', location => '$lake/t'),
	add_partitions('t', '{k=1,k=2,k=4}')");

my $statistics = q{SELECT partition_name, column_name, min, max, null_count, distinct_count
	FROM column_statistics ORDER BY 1, 2};

is(query("SELECT row_count, file_count FROM analyze_table('t')"), '25|3', 'the totals');
is(query($statistics) . "\n", <<'END', 'a bound is kept only if it is exact');
k=1|N|-5|100|0|
k=1|s|a||0|
k=2|N|1|200|0|3
k=2|s|||5|0
k=4|N|||0|0
k=4|s|||0|0
|N|-5|200|0|
|s|a||5|
END
is(query("SELECT event_type FROM read_events(0) WHERE event_type LIKE '%statistics'"),
	"set_statistics\nset_column_statistics", 'there are two events for them all');

query("SELECT add_partition('t', 'k=3'), analyze_table('t', 'k = 3')");
is(query('SELECT partition_name, row_count FROM table_statistics ORDER BY 1'),
	"k=1|20\nk=2|5\nk=3|1\nk=4|0\n|25", "a filter leaves the table's own counts alone");
query("SELECT analyze_table('t')");
like(query($statistics), qr/^\|N\|\|\|0\|\n\|s\|\|\|\|\z/m,
	"one file without statistics makes the table's unknown");

my $estimates = '{"min": "0", "distinct_count": 7, "avg_length": 1.5, "max_length": 2, "bit_vector": "\\\\xff"}';

query("SELECT set_column_statistics('t', 's', '$estimates', p) FROM unnest('{k=1,k=4}'::text[]) p");
query("SELECT analyze_table('t')");
is( query(
		"SELECT min, distinct_count, avg_length, max_length, bit_vector FROM column_statistics
		WHERE column_name = 's' AND partition_name::text IN ('k=1', 'k=4') ORDER BY partition_name"),
	"a|7|1.5|2|\\xff\n|0|||",
	"an engine's estimates stay, unless there are no values left");

query("SELECT create_table('o', 'a int', format => 'orc', location => '$lake/o'), register_table('i', 'v1')");
is(sqlstate($node, "SELECT analyze_table('o')"), '0A000', 'only Parquet is analyzed');
is(sqlstate($node, "SELECT analyze_table('i')"), '42809', 'and only in Hive tables');

# Damage.
sub fails
{
	my ($name, $state, $sql, $path) = @_;
	my (undef, undef, $errors) = $node->psql('postgres', "\\set VERBOSITY verbose\n$sql");

	return like($errors, qr/ERROR:  $state: .*"\Q$path\E"/, "$name gives $state, with the file's name");
}

my $good = footer([$int], groups => [ [ 1, {} ] ]);
my $deep = $int;
$deep = group('optional g', $deep) for 1 .. 90;
my $too_deep = $int;
$too_deep = group('repeated g', $too_deep) for 1 .. 65;

like(type_of($deep), qr/^(struct<g:){89}struct<n:int>/, 'deep nesting');

for (
	[ 'an empty file', '22000', '' ],
	[ 'a text file', '22000', "id,name\n1,somebody\n" ],
	[ 'a truncated file', '22000', substr(framed($good), 0, -3) ],
	[ 'a truncated footer', '22000', framed(substr($good, 0, -3)) ],
	[ 'a footer longer than its file', '22000', "PAR1$good\xFF\xFF\xFF\xFFPAR1" ],
	[ 'a list of two billion', '22000', framed("\x29\xFC\xFF\xFF\xFF\xFF\x07") ],
	[ 'endless nesting', '22000', framed("\xFC" x 100_000) ],
	[ 'a missing chunk', '22000', framed(footer([ $int, $text ], groups => [ [ 1, {} ] ])) ],
	[ 'a negative row count', '22000', framed(footer([$int], groups => [ [ -1, {} ] ])) ],
	[ 'a name with a NUL', '22000', framed(footer([ leaf("optional int32 a\0b") ])) ],
	[ 'a list of two fields', '22000', framed(footer([ group('optional l LIST', $int, $text) ])) ],
	[ 'a type of 130 levels', '54000', framed(footer([$too_deep])) ],
	[ 'a footer of 65 MB', '54000', framed("\0" x (65 << 20)) ],
	[ 'an encrypted footer', '0A000', "PARE$good\0\0\0\0PARE" ],
	[ 'a decimal of 39 digits', '0A000', framed(footer([ leaf('optional binary d DECIMAL', 8 => i32(39)) ])) ])
{
	fails($_->[0], $_->[1], "SELECT parquet_schema('$lake/f')", put("$lake/f", $_->[2]));
}
fails('a missing file', '58030', "SELECT parquet_statistics('$lake/none')", "$lake/none");
fails('a directory', '58030', "SELECT parquet_statistics('$lake/t')", "$lake/t");
fails('analyzing a bad file', '22000', "SELECT analyze_table('t')", put("$lake/t/k=2/bad", 'PAR1'));

is(type_of(leaf('optional int32 ' . 'n' x 70_000)), 'int', 'a footer that takes a second read');
is_sound($node, 'at the end');

done_testing();
