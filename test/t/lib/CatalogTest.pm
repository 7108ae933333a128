# What the TAP tests share.
package CatalogTest;

use strict;
use warnings FATAL => 'all';

use Exporter 'import';
use File::Basename 'dirname';
use File::Path 'make_path';
use FindBin;
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

our @EXPORT_OK = qw(start_node start_catalog make_tree load relations contents
  is_sound sqlstate run_clients start_psql manual_page);

# A running server, with any further lines for its postgresql.conf.
sub start_node
{
	my ($name, @settings) = @_;
	my $node = PostgreSQL::Test::Cluster->new($name);

	$node->init(allows_streaming => 1, extra => [qw(--no-locale -E UTF8)]);
	$node->append_conf('postgresql.conf', $_)
	  for ('max_connections = 50', 'shared_buffers = 32MB',
		'log_statement = none', @settings);
	$node->start;
	return $node;
}

# The same, with an empty catalog in the database "postgres".
sub start_catalog
{
	my @arguments = @_;
	my $node = start_node(@arguments);

	$node->safe_psql('postgres', 'CREATE EXTENSION catalog');
	return $node;
}

# Runs a script from data/.
sub load
{
	my ($node, $file, $database) = @_;

	$node->safe_psql($database // 'postgres',
		slurp_file("$FindBin::RealBin/data/$file"));
}

# The text of a page in docs/, which tools/run-tests copies to beside t/.
sub manual_page
{
	my ($name) = @_;
	my ($path) = grep { -f } map { "$FindBin::RealBin/$_/docs/$name" } '..', '../..';

	return slurp_file($path);
}

# Makes empty files beneath a directory, and directories for paths that end in a slash.
sub make_tree
{
	my ($top, @paths) = @_;

	for my $path (map { "$top/$_" } @paths)
	{
		make_path($path =~ m{/$} ? $path : dirname($path));
		append_to_file($path, '') unless -d $path;
	}
}

# The names of a schema's relations of one kind, as pg_class.relkind gives it.
sub relations
{
	my ($node, $schema, $kind) = @_;

	return split /\n/, $node->safe_psql(
		'postgres', qq{
		SELECT oid::regclass::text FROM pg_class
		WHERE relnamespace = '$schema'::regnamespace AND relkind = '$kind' ORDER BY 1});
}

# A hash from each relation's name to its sorted rows.
sub contents
{
	my ($node, $database, @relations) = @_;
	my $script = '';
	my %rows;

	for my $relation (@relations)
	{
		# An age depends on when it is read.
		my $row =
		  $relation =~ /_summary$/ ? "to_jsonb(r) - 'newest_partition_age'" : 'r::text';

		$script .= "SELECT $row FROM $relation r ORDER BY 1;\n\\echo -- end\n";
	}
	@rows{@relations} = $node->safe_psql($database, $script) =~ /(.*?)\n?^-- end\n?/gms;
	return \%rows;
}

sub is_sound
{
	my ($node, $when, $database) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	is( $node->safe_psql(
			$database // 'postgres', 'SELECT * FROM catalog.check_integrity()'),
		'', "the catalog is sound $when");
}

# The SQLSTATE with which a script fails, or '' if it does not.
sub sqlstate
{
	my ($node, $sql) = @_;
	my (undef, undef, $errors) =
	  $node->psql('postgres', "\\set VERBOSITY sqlstate\n$sql");

	return $errors =~ /ERROR:\s+(\w{5})/ ? $1 : $errors;
}

# Runs pgbench scripts, and returns how many transactions failed to serialize or
# deadlocked.  Any other error fails the test.
sub run_clients
{
	my ($node, $name, $options, @scripts) = @_;
	my @command = ('pgbench', '--no-vacuum', '--protocol=prepared', @$options);
	my ($report, $errors);
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	for my $script (@scripts)
	{
		my $file = PostgreSQL::Test::Utils::tempdir() . '/script.sql';

		append_to_file($file, $script);
		push @command, "--file=$file";
	}
	ok( IPC::Run::run(
			[ @command, $node->connstr('postgres') ],
			'>', \$report, '2>', \$errors),
		"$name: every client finishes") or diag $errors;
	note $report;
	return $report =~ /^number of failed transactions: (\d+)/m ? $1 : undef;
}

# Starts a script in the background, under an application_name.  The result is a
# function that waits for the script's end, and returns its output and its errors.
sub start_psql
{
	my ($node, $name, @statements) = @_;
	my ($output, $errors) = ('', '');
	my $psql = IPC::Run::start(
		[
			qw(psql -XAtq -v ON_ERROR_STOP=1),
			$node->connstr('postgres') . " application_name=$name",
			map { ('-c', $_) } @statements
		],
		'<', \undef, '>', \$output, '2>', \$errors,
		IPC::Run::timeout($PostgreSQL::Test::Utils::timeout_default));

	return sub {
		$psql->finish;
		chomp $output;
		return ($output, $errors);
	};
}

1;
