# Writes the metadata of an Iceberg table of any size, whose data files do not exist.
package IcebergTable;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use JSON::PP;
use ParquetFile qw(i64 put);

our @EXPORT_OK = qw(put_iceberg);

my $sync = 'sixteen bytes...';

# Avro writes numbers and strings as Thrift's compact protocol writes signed ones.
sub long { my ($n) = @_; return i64($n)->[1]; }
sub string { my ($text) = @_; return long(length $text) . $text; }

# Each field is an id and a type.
sub record_type
{
	my ($name, @fields) = @_;

	return {
		type => 'record',
		name => $name,
		fields => [ map { { 'field-id' => $_->[0], name => "f$_->[0]", type => $_->[1] } } @fields ]
	};
}

sub manifest
{
	my (@paths) = @_;
	my $file = record_type(
		'file',
		[ 100, 'string' ], [ 101, 'string' ], [ 102, record_type('partition') ],
		[ 103, 'long' ], [ 104, 'long' ]);
	my $schema = encode_json(record_type('entry', [ 2, $file ]));
	my $entries = join '', map { string($_) . string('parquet') . long(1) . long(1) } @paths;

	return "Obj\1" . long(1) . string('avro.schema') . string($schema) . long(0) . $sync
	  . long(scalar @paths) . string($entries) . $sync;
}

# Its one snapshot names one manifest many times.  Returns the metadata file's path.
sub put_iceberg
{
	my ($location, $manifests, $files_each) = @_;
	my $manifest =
	  put("$location/metadata/m.avro", manifest(map { "$location/data/$_" } 1 .. $files_each));

	return put(
		"$location/metadata/v1.metadata.json",
		encode_json({
			'format-version' => 1,
			'table-uuid' => '11111111-2222-3333-4444-555555555555',
			location => $location,
			'last-updated-ms' => 0,
			'last-column-id' => 1,
			schema => {
				type => 'struct',
				fields => [ { id => 1, name => 'a', type => 'int', required => JSON::PP::false } ]
			},
			'partition-spec' => [],
			'current-snapshot-id' => 1,
			snapshots =>
			  [ { 'snapshot-id' => 1, 'timestamp-ms' => 0, manifests => [ ($manifest) x $manifests ] } ]
		}));
}

1;
