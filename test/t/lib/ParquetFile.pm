# Writes Parquet files that have a footer and no data, including footers that no
# current writer would produce.
package ParquetFile;

use strict;
use warnings FATAL => 'all', NONFATAL => 'recursion';

use Exporter 'import';
use File::Basename;
use File::Path qw(make_path);

our @EXPORT_OK = qw(i32 i64 bytes flag struct list leaf group footer framed put);

my %physical = (
	boolean => 0, int32 => 1, int64 => 2, int96 => 3,
	float => 4, double => 5, binary => 6, fixed => 7);
my %repetition = (required => 0, optional => 1, repeated => 2);
my %converted = (
	UTF8 => 0, MAP => 1, MAP_KEY_VALUE => 2, LIST => 3, DECIMAL => 5, DATE => 6,
	TIMESTAMP_MILLIS => 9, UINT_32 => 13);

sub varint
{
	my ($n) = @_;

	return $n < 128 ? chr($n) : chr(128 | $n & 127) . varint($n >> 7);
}

# A Thrift value is its type in the compact protocol, and its bytes.
sub i64 { my ($n) = @_; return [ 6, varint($n < 0 ? -2 * $n - 1 : 2 * $n) ]; }
sub i32 { my ($n) = @_; return [ 5, i64($n)->[1] ]; }
sub bytes { my ($s) = @_; return [ 8, varint(length $s) . $s ]; }
sub flag { my ($on) = @_; return [ $on ? 1 : 2, '' ]; }

sub struct
{
	my %fields = @_;
	my @encoded = map { chr($fields{$_}[0]) . i32($_)->[1] . $fields{$_}[1] }
	  sort { $a <=> $b } keys %fields;

	return [ 12, join('', @encoded) . "\0" ];
}

sub list
{
	my @structs = @_;

	return [ 9, "\xFC" . varint(scalar @structs) . join '', map { $_->[1] } @structs ];
}

# These two take a declaration such as "optional binary name UTF8", and return nodes.
sub leaf
{
	my ($declaration, %more) = @_;
	my ($repeats, $type, $name, $annotation) = split ' ', $declaration;

	return {
		1 => i32($physical{$type}),
		3 => i32($repetition{$repeats}),
		4 => bytes($name),
		$annotation ? (6 => i32($converted{$annotation})) : (), %more
	};
}

sub group
{
	my ($declaration, @children) = @_;
	my ($repeats, $name, $annotation) = split ' ', $declaration;

	return {
		3 => i32($repetition{$repeats}),
		4 => bytes($name),
		5 => i32(scalar @children),
		$annotation ? (6 => i32($converted{$annotation})) : (),
		children => \@children
	};
}

sub flatten
{
	my ($node) = @_;
	my %fields = %$node;
	my $children = delete $fields{children} // [];
	my @nodes = (\%fields);

	push @nodes, flatten($_) for @$children;
	return @nodes;
}

# Options: "groups", each a row count and then the fields of each leaf's Statistics;
# "unordered", to leave out the column orders; and "created_by".
sub footer
{
	my ($columns, %options) = @_;
	my @nodes = flatten(group('required root', @$columns));
	my @leaves = grep { $_->{1} } @nodes;
	my @groups;

	for my $group (@{ $options{groups} // [] })
	{
		my ($rows, @statistics) = @$group;
		my @chunks = map {
			struct(
				3 => struct(
					1 => $leaves[$_]{1}, 5 => i64($rows), 6 => i64(0), 7 => i64(0),
					12 => struct(%{ $statistics[$_] })))
		} keys @statistics;

		push @groups, struct(1 => list(@chunks), 3 => i64($rows));
	}
	return struct(
		2 => list(map { struct(%$_) } @nodes),
		4 => list(@groups),
		6 => bytes($options{created_by} // 'test'),
		$options{unordered} ? () : (7 => list(map { struct(1 => struct()) } @leaves))
	)->[1];
}

sub framed
{
	my ($footer) = @_;

	return 'PAR1' . $footer . pack('V', length $footer) . 'PAR1';
}

# Writes any file, and the directories above it.
sub put
{
	my ($path, $contents) = @_;

	make_path(dirname($path));
	open my $file, '>:raw', $path or die "could not create $path: $!";
	print {$file} $contents;
	close $file or die "could not write $path: $!";
	return $path;
}

1;
