# Nothing leads out of a local root, and a root is writable in one database only.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate);
use Cwd qw(abs_path);
use File::Path qw(make_path);
use POSIX qw(mkfifo);
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('storage', 'search_path = catalog');
my $data = abs_path($node->data_dir);
my $top = abs_path(PostgreSQL::Test::Utils::tempdir());

sub sql { my ($sql) = @_; return $node->safe_psql('postgres', $sql); }
sub make_link { my ($to, $link) = @_; symlink $to, $link or die "$link: $!"; return; }

# The files that a role finds at a location, or else the SQLSTATE.
sub files_at
{
	my ($location, $role) = @_;
	my $script = qq{
		BEGIN;
		SELECT create_table('t', 'a int', location => '$location') \\gset
		SELECT grant_privilege('select', 'table', 't', 'public') \\gset
		SET LOCAL ROLE @{[ $role // 'NONE' ]};
		SELECT string_agg(substring(path FROM '[^/]*\$'), ' ' ORDER BY path) FROM list_files('t');
		ROLLBACK;};

	return sqlstate($node, $script) || sql($script);
}

make_path(map { "$top/$_" } qw(lake/t/sub lake/odd lake_v2/t outside space later/space));
append_to_file("$top/$_", 'x') for qw(lake/t/a lake/t/sub/b lake_v2/t/c outside/secret);

# The server's own files
make_link($data, "$top/to_data");
sql("CREATE TABLESPACE space LOCATION '$top/space'");
is(sqlstate($node, "SELECT create_storage('bad', '$_->[1]')"), '42501', "no root $_->[0]")
  for (
	[ 'at the data directory', $data ],
	[ 'above it', "$data/.." ],
	[ 'within it', "$data/base" ],
	[ 'that is yet to be made within it', "$data/new/lake" ],
	[ 'that is a link to it', "$top/to_data" ],
	[ 'that passes through a link to it', "$top/to_data/new" ],
	[ 'within a tablespace', "$top/space/lake" ],
	[ 'above a tablespace', $top ]);

sql("SELECT create_storage('later', '$top/later')");
is(files_at("$top/later"), '', 'a root works');
sql("CREATE TABLESPACE later LOCATION '$top/later/space'");
is(files_at("$top/later"), '42501', 'until a tablespace is put in it');

# Ways out of a root
sql("SELECT create_storage('lake', '$top/lake')");
make_link("$top/outside", "$top/lake/t/to_directory");
make_link("$top/outside/secret", "$top/lake/t/to_file");
mkfifo("$top/lake/t/fifo", oct 600) or die "mkfifo: $!";

is(files_at($_ . "$top/lake/t"), 'a b', "links and a FIFO are not listed, as '$_/path'")
  for ('', 'file:', 'file://');
is(files_at("$top/lake/odd/..//./t/"), 'a b', 'dots may stay within a root');
is(files_at("$top/lake/missing/t"), '', 'a missing directory has no files');
is(files_at("$top/$_->[1]"), '42501', "no way out by $_->[0]")
  for (
	[ 'dots', 'lake/../outside' ],
	[ 'a name that starts as the root\'s does', 'lake_v2/t' ],
	[ 'a link at the end', 'lake/t/to_directory' ],
	[ 'a link on the way', 'lake/t/to_directory/deeper' ]);
is(files_at($_), '0A000', "$_ is a location, but cannot be listed")
  for qw(hdfs://namenode/t gs://bucket/t abfs://container@account/t);

make_link("$top/lake_v2", "$top/mount");
sql("SELECT create_storage('mount', '$top/mount')");
is(files_at("$top/mount/t"), 'c', 'a root itself may be a link');

SKIP:
{
	skip 'this file system takes only valid names', 1 unless mkdir "$top/lake/odd/\xff";
	like(files_at("$top/lake/odd"), qr/WARNING:\s+22021/,
		'a name that is not text is skipped');
}

# Who may use a root
sql('CREATE ROLE analyst');
is(files_at("$top/lake/t", 'analyst'), '42501', 'seeing a table gives no right to its files');
sql(qq{
	SELECT create_storage('inner', '$top/lake/t/sub');
	SELECT grant_privilege('select', 'storage', 'inner', 'analyst')});
is(files_at("$top/lake/t/sub", 'analyst'), 'b', 'a grant on a root does');
is(files_at("$top/lake/t", 'analyst'), '42501', 'but not to the root around it');
sql("SELECT set_owner('storage', 'lake', 'analyst')");
is(files_at("$top/lake/t", 'analyst'), 'a b', 'which its owner may read');

# An administrator who is no superuser
sql(q{CREATE DATABASE owned; CREATE ROLE keeper SUPERUSER});
$node->safe_psql('owned',
	'SET ROLE keeper; CREATE EXTENSION catalog; RESET ROLE; ALTER ROLE keeper NOSUPERUSER');
append_to_file("$top/keys", "[default]\naws_access_key_id=a\naws_secret_access_key=b\n");
like(
	($node->psql('owned',
		qq{SET ROLE keeper; SELECT create_storage('tls', 's3://lake', '{"ca_file": "$top/ca"}')}))[2],
	qr/permission denied for the option "ca_file"/,
	'a file of certificates is a server file');
for my $case (
	[ 'pg_read_server_files', qq{'keyed', 's3://lake', '{"credentials_file": "$top/keys"}'} ],
	[ 'pg_write_server_files', "'disk', '$top/lake'" ])
{
	my ($needed, $arguments) = @$case;
	my $call = "SET ROLE keeper; SELECT create_storage($arguments)";

	like(($node->psql('owned', $call))[2], qr/needs the privileges of .*$needed/,
		"refused without $needed");
	sql("GRANT $needed TO keeper");
	is($node->safe_psql('owned', $call), 't', "allowed with $needed");
}

# Copies
my $writable = q{SELECT is_writable FROM storages WHERE storage_name = 'lake'};
$node->command_ok([ 'pg_dump', "--file=$top/dump", 'postgres' ], 'dump');
sql('CREATE DATABASE restored');
$node->safe_psql('restored', slurp_file("$top/dump"));
$node->safe_psql('template1', 'CREATE DATABASE cloned TEMPLATE postgres');
is(sql($writable), 't', 'a root is writable where it was made');
for my $copy (qw(restored cloned))
{
	is($node->safe_psql($copy, $writable), 'f', "but not when $copy");
	$node->safe_psql($copy, q{SELECT alter_storage('lake', writable => true)});
	is($node->safe_psql($copy, $writable), 't', 'until an administrator says so');
	is_sound($node, "when $copy", $copy);
}

# Secrets
is(sqlstate($node, $_), '22023', 'a call with a secret in it fails')
  for (
	q{SELECT create_storage('s', 's3://lake', '{"secret_access_key": "hunter2"}')},
	q{DO $$ BEGIN PERFORM alter_storage('lake', '{"session_token": "hunter2"}'); END $$});
unlike(slurp_file($node->logfile), qr/hunter2/, 'and the log does not have it');

is_sound($node, 'at the end');
done_testing();
