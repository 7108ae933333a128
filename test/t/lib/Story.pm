# The life of one database, told in steps that use every interface.
#
# Each step is one request or one transaction, so however it is interrupted, the
# database must be as it was before the step or as it is after it.  Any number of
# stories can run at once.  They meet in the two tables of the database "shared".
package Story;

use strict;
use warnings FATAL => 'all';

use Carp 'croak';
use CatalogTest qw(make_tree);
use Clients qw(run_sql call_thrift call_rest flag text_map);
use File::Find;
use JSON::PP;

my $schema = {
	type => 'struct',
	fields => [ { id => 1, name => 'c', type => 'int', required => JSON::PP::false } ]
};
my $storage = { 1 => [ { 1 => 'c', 2 => 'int' } ], 7 => {} };

# Left to the server, this would differ from story to story.
my $parameters = text_map(transient_lastDdlTime => 1);

# A teller has the path of the "lake", and connections for "sql", "thrift" and "rest".
sub sql { my ($teller, @rest) = @_; return run_sql($teller->{sql}, @rest); }
sub thrift { my ($teller, @rest) = @_; return call_thrift($teller->{thrift}, @rest); }
sub rest { my ($teller, @rest) = @_; return call_rest($teller->{rest}, @rest); }

sub hive_table
{
	my ($db, $name) = @_;

	return {
		1 => $name,
		2 => $db,
		7 => $storage,
		8 => [ { 1 => 'k', 2 => 'int' } ],
		9 => $parameters,
		12 => 'MANAGED_TABLE'
	};
}

sub partition
{
	my ($db, $table, $value) = @_;

	return { 1 => [$value], 2 => $db, 3 => $table, 6 => $storage, 7 => $parameters };
}

# Every commit after the first expires a metadata file.
sub create_iceberg
{
	my ($teller, $db, $name) = @_;
	my %properties = (
		'write.metadata.previous-versions-max' => '1',
		'write.metadata.delete-after-commit.enabled' => 'true');

	rest($teller, POST => "namespaces/$db/tables",
		{ name => $name, schema => $schema, properties => \%properties });
}

sub set_property
{
	my ($db, $table, $key, $value) = @_;

	return {
		identifier => { namespace => [$db], name => $table },
		requirements => [],
		updates => [ { action => 'set-properties', updates => { $key => $value } } ]
	};
}

# Whoever has been told that files are gone must find them gone.
sub require_gone
{
	my ($teller, $path) = @_;

	croak "$path outlasted the reply" if -e "$teller->{lake}/$path";
}

# Each has a name, and a function of a teller and the database's name.
my @steps = (
	[ 'Thrift: create a database' => sub {
		my ($t, $db) = @_;
		thrift($t, create_database => { 1 => $db });
	} ],
	[ 'Thrift: create a table' => sub {
		my ($t, $db) = @_;
		thrift($t, create_table => hive_table($db, 'old'));
	} ],
	[ 'Thrift: add partitions' => sub {
		my ($t, $db) = @_;
		thrift($t, add_partitions => [ map { partition($db, 'old', $_) } 1 .. 4 ]);
	} ],
	[ 'write their files' => sub {
		my ($t, $db) = @_;
		make_tree("$t->{lake}/$db.db/old/k=$_", 'a' .. 'z') for 1 .. 4;
	} ],
	[ 'REST: create a table' => sub { create_iceberg(@_, 'a') } ],
	[ 'REST: create another' => sub { create_iceberg(@_, 'b') } ],
	[ 'REST: commit to three tables' => sub {
		my ($t, $db) = @_;
		my @changes = map { set_property(@$_, $db, 'first') } [ $db, 'a' ], [ $db, 'b' ],
		  [qw(shared iceberg)];
		rest($t, POST => 'transactions/commit', { 'table-changes' => \@changes });
	} ],
	[ 'SQL: register two tables' => sub {
		my ($t, $db) = @_;
		sql($t, qq{BEGIN;
			SELECT register_table('$db.p', '/$db/p/1');
			SELECT register_table('$db.q', '/$db/q/1');
			COMMIT});
	} ],
	[ 'SQL: write to three tables and to one of its own' => sub {
		my ($t, $db) = @_;
		sql($t, qq{BEGIN;
			SELECT commit_tables('[
			    {"name": "$db.p", "expected": "/$db/p/1", "metadata_location": "/$db/p/2"},
			    {"name": "$db.q", "expected": "/$db/q/1", "metadata_location": "/$db/q/2"}]');
			SELECT add_partition('shared.hive', 'db=$db/k=0');
			INSERT INTO jobs VALUES ('$db');
			COMMIT});
	} ],
	[ 'JDBC: create a table' => sub {
		my ($t, $db) = @_;
		sql($t, "INSERT INTO iceberg_tables VALUES ('hive', '$db', 'r', '/$db/r/2')");
	} ],
	[ 'JDBC: commit to three tables' => sub {
		my ($t, $db) = @_;
		sql($t, qq{
			UPDATE iceberg_tables SET metadata_location = replace(metadata_location, '/2', '/3')
			WHERE catalog_name = 'hive' AND table_namespace = '$db' AND table_name IN ('p', 'q', 'r')});
	} ],
	[ 'foreign table: insert' => sub {
		my ($t, $db) = @_;
		sql($t, "INSERT INTO public.hive (db, k) SELECT '$db', generate_series(1, 5)");
	} ],
	[ 'foreign table: update and delete' => sub {
		my ($t, $db) = @_;
		sql($t, qq{BEGIN;
			UPDATE public.hive SET _location = '/$db/' || k WHERE db = '$db' AND k < 3;
			DELETE FROM public.hive WHERE db = '$db' AND k > 3;
			COMMIT});
	} ],
	[ 'Thrift: rename the table' => sub {
		my ($t, $db) = @_;
		thrift($t, alter_table => $db, 'old', hive_table($db, 'new'));
		require_gone($t, "$db.db/old");
	} ],
	[ 'Thrift: rename a partition' => sub {
		my ($t, $db) = @_;
		thrift($t, rename_partition => $db, 'new', [1], partition($db, 'new', 5));
		require_gone($t, "$db.db/new/k=1");
	} ],
	[ 'Thrift: purge a partition' => sub {
		my ($t, $db) = @_;
		thrift($t, drop_partition => $db, 'new', [2], flag(1));
		require_gone($t, "$db.db/new/k=2");
	} ],
	[ 'SQL: move the table' => sub {
		my ($t, $db) = @_;
		sql($t, "CALL move_table('$db.new', '$t->{lake}/$db.db/moved')");
		require_gone($t, "$db.db/new");
	} ],
	[ 'REST: commit, and expire a file' => sub {
		my ($t, $db) = @_;
		rest($t, POST => "namespaces/$db/tables/a", set_property($db, 'a', $db, 'second'));
	} ],
	[ 'REST: purge a table' => sub {
		my ($t, $db) = @_;
		rest($t, DELETE => "namespaces/$db/tables/b?purgeRequested=true");
	} ],
	[ 'SQL: purge a partition, and leave its files to maintenance' => sub {
		my ($t, $db) = @_;
		sql($t, "SELECT drop_partition('$db.new', 'k=3', purge => true)");
	} ],
	[ 'Thrift: purge the table' => sub {
		my ($t, $db) = @_;
		thrift($t, drop_table => $db, 'new', flag(1));
	} ]);

sub step_names
{
	return map { $_->[0] } @steps;
}

# Steps count from 1.
sub take_step
{
	my ($teller, $db, $step) = @_;

	$steps[ $step - 1 ][1]->($teller, $db);
}

# Makes what the stories share, and the role "engine" for a gateway to act as.
sub prepare
{
	my ($node, $lake) = @_;

	$node->safe_psql(
		'postgres', qq{
		CREATE ROLE engine;
		SELECT create_database('shared'), create_table('shared.hive', 'c int', 'db string, k int'),
		       create_storage('lake', '$lake');
		SELECT grant_privilege('all', 'catalog', 'hive', 'engine'),
		       grant_privilege('select, update', 'storage', 'lake', 'engine');
		IMPORT FOREIGN SCHEMA shared FROM SERVER catalog INTO public;
		CREATE TABLE jobs (db text)});
}

my $facts = q{
	SELECT database_name, 'database' FROM databases
	UNION ALL
	SELECT database_name, concat_ws(' ', 'table', table_name, version, location, metadata_location)
	FROM tables
	UNION ALL
	SELECT database_name, concat_ws(' ', 'history', table_name, version, metadata_location)
	FROM table_history
	UNION ALL
	SELECT coalesce(partition_name ->> 'db', database_name),
	       concat_ws(' ', 'partition', table_name, partition_name, location)
	FROM partitions
	UNION ALL
	SELECT key, concat_ws(' ', 'metadata file', table_name, value)
	FROM tables, jsonb_each_text(iceberg_metadata(full_name) -> 'properties')
	WHERE table_name IN ('a', 'b', 'iceberg')
	UNION ALL
	SELECT key, concat_ws(' ', 'metadata served', table_name, value)
	FROM tables,
	     serve_rest('GET', format('/v1/namespaces/%s/tables/%s', database_name, table_name),
	                NULL, NULL, current_user, NULL),
	     jsonb_each_text(convert_from(body, 'UTF8')::jsonb #> '{metadata,properties}')
	WHERE table_name IN ('a', 'b', 'iceberg')
	UNION ALL
	SELECT db, 'job' FROM jobs
	UNION ALL
	SELECT db, concat_ws(' ', 'event', row_number() OVER (PARTITION BY db, table_name ORDER BY event_id),
	                     event_type, table_name, payload)
	FROM events, coalesce(substring(payload #>> '{partitions,0}' FROM '^db=(\w+)'), database_name) db
};

# Does the pending file work, and returns a hash from the name of each story's
# database to all that is known of it, in words that are the same for every story.
sub observe
{
	my ($teller) = @_;
	my $rows = sql($teller, "CALL run_maintenance(); $facts");
	my %committed = map { $_ => 1 } $rows =~ m{([^/]+\.metadata\.json)}g;
	my (%facts, %states);

	for my $row (split /\n/, $rows)
	{
		my ($db, $fact) = $row =~ /^(.*?)\|(.*)/ or croak "not a fact: $row";

		push @{ $facts{$db} }, $fact;
	}

	# A crash may leave a metadata file, or a part of one, to which nothing has pointed.
	find(
		sub {
			my ($db, $path) = $File::Find::name =~ m{(\w+)\.db/(.*)} or return;

			push @{ $facts{$db} }, "file $path"
			  if -f && ($committed{$_} || $path !~ m{/metadata/});
		},
		$teller->{lake});

	for my $db (grep { /^story/ } keys %facts)
	{
		$states{$db} = join "\n",
		  sort map { s/$db/DB/gr =~ s/\w{8}(-\w{4}){3}-\w{12}/UUID/gr } @{ $facts{$db} };
	}
	return \%states;
}

# Tells the first story, undisturbed.  Returns its state before and after each step.
sub rehearse
{
	my ($teller) = @_;
	my @states = ('');

	create_iceberg($teller, 'shared', 'iceberg');
	for my $step (1 .. @steps)
	{
		take_step($teller, 'story0', $step);
		push @states, observe($teller)->{story0};
	}
	return @states;
}

1;
