# Deleting and moving files: each rule that protects them, and a crash in the middle.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate start_psql);
use File::Basename qw(dirname);
use File::Find;
use File::Path qw(make_path);
use File::Temp;
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('main');
my $top = PostgreSQL::Test::Utils::tempdir_short();
my $lake = "$top/lake";

sub sql { return $node->safe_psql('postgres', shift); }
sub maintain { return sql('CALL run_maintenance()'); }

sub put
{
	my @names = @_;

	for my $name (@names)
	{
		make_path(dirname("$lake/$name"));
		append_to_file("$lake/$name", $name);
	}
	return;
}

# The files beneath a directory of the lake, as one string.
sub files
{
	my $directory = "$lake/" . shift;
	my @names;

	return 'no directory' unless -d $directory;
	find(sub { push @names, substr($File::Find::name, length($directory) + 1) if -f },
		$directory);
	return join ' ', sort @names;
}

sub work
{
	my $table = shift;

	return sql("SELECT state, reason FROM file_work WHERE table_name = '$table' ORDER BY id");
}

# The statement that finishes a table's work, given any more arguments.
sub finishing
{
	my ($table, @more) = @_;
	my $ids = sql("SELECT array_agg(id) FROM file_work WHERE table_name = '$table'");

	return 'CALL finish_file_work(' . join(', ', "'$ids'", @more) . ')';
}

make_path($lake);
sql(qq{
	ALTER DATABASE postgres SET search_path = catalog;
	SET search_path = catalog;
	CREATE ROLE tenant;
	SELECT create_storage('lake', '$lake'), create_database('default', '$lake');
	SELECT grant_privilege('create', 'database', 'default', 'tenant')});

note 'Files go only once a purge has committed';
sql(qq{SELECT create_table('t', 'c int', 'd int, h int'),
	add_partitions('t', '{d=1/h=1,d=2/h=1,d=2/h=2}'),
	add_partition('t', 'd=3/h=1', '$lake/outside')});
put(qw(t/d=1/h=1/f t/d=2/h=1/f t/d=2/h=2/f outside/f t_v2/f));
sql(q{BEGIN; SELECT drop_table('t', purge => true); CALL run_maintenance(); ROLLBACK});
maintain();
is(files('t'), 'd=1/h=1/f d=2/h=1/f d=2/h=2/f', 'a purge that is rolled back deletes nothing');

sql(q{SELECT drop_partitions('t', filter => 'h = 1 AND d < 3', purge => true)});
is(work('t'), "pending|\npending|", 'the work is listed');
is(sqlstate($node, q{SELECT add_partition('t', 'd=1/h=1')}),
	'55000', 'a partition cannot be added where work is pending');
is(sqlstate($node, qq{SELECT create_table('u', 'c int', location => 'file:$lake/t/')}),
	'55000', 'nor a table, however its location is spelt');
is( sqlstate(
		$node, qq{SELECT register_table('u', '$lake/u/metadata/1.json'),
		commit_table('u', '$lake/u/metadata/1.json', '$lake/t/d=1/h=1/metadata/2.json')}),
	'55000', 'nor can a commit take a table there');
maintain();
is(files('t'), 'd=2/h=2/f', 'purged partitions lose their files');
ok(!-e "$lake/t/d=1", 'and their empty parents');
is(work('t'), '', 'finished work leaves the view');

sql(q{SELECT drop_table('t', purge => true), create_table('t', 'c int')});
like(sql(q{SELECT location FROM get_table('t')}), qr{/t-\d+$}, 'a new table goes elsewhere');
maintain();
is(files('t') . '; ' . files('outside'), 'no directory; no directory',
	'a purged table loses its files, and those of its partitions elsewhere');
is(files('t_v2'), 'f', 'a neighbour with a longer name is untouched');

note 'Whose files may go';
put(qw(external/k=1/f expired/f rights/f revoked/f ../beyond/f));
sql(qq{
	SELECT create_table('external', 'c int', 'k int', location => '$lake/external'),
		add_partition('external', 'k=1'), drop_partition('external', 'k=1', purge => true),
		drop_table('external', purge => true);
	SET catalog.undrop_retention = 0;
	SELECT create_table('expired', 'c int'), drop_table('expired');
	SELECT create_table(name, 'c int', location => path, external => false),
		drop_table(name, purge => true)
	FROM (VALUES ('beyond', '$top/beyond'), ('root', '$lake'), ('climber', '$lake/../beyond'))
		AS t (name, path);
	SET ROLE tenant;
	SELECT create_table('rights', 'c int'), drop_table('rights', purge => true);
	RESET ROLE;
	SELECT grant_privilege('update', 'storage', 'lake', 'tenant');
	SET ROLE tenant;
	SELECT create_table('revoked', 'c int'), drop_table('revoked', purge => true);
	RESET ROLE;
	SELECT revoke_privilege('update', 'storage', 'lake', 'tenant')});
maintain();
is(files('external'), 'k=1/f', 'an external table keeps its files');
is(files($_), 'f', "$_ keeps its files") for qw(expired rights revoked ../beyond t_v2);
like(work($_), qr/^skipped\|It is not beneath a storage root/, "$_ is reported")
  for qw(beyond root climber rights);
like(work('revoked'), qr/^pending\|permission denied/, 'rights count when the work is done');
is(sql(q{SELECT cancel_file_work(id) FROM file_work WHERE table_name = 'revoked'}),
	't', 'pending work can be cancelled');
sql(q{SELECT grant_privilege('update', 'storage', 'lake', 'tenant')});
maintain();
is(files('revoked'), 'f', 'and is then never done');

make_path("$lake/linked");
symlink("$top/beyond", "$lake/linked/link") or BAIL_OUT("symlink: $!");
sql(q{SELECT create_table('linked', 'c int'), drop_table('linked', purge => true)});
maintain();
is(files('../beyond'), 'f', 'a symbolic link is not followed');

note 'What others claim stays';
my %claimants = (
	same => q{create_table('c_same', 'c int', location => 'file://HERE/')},
	inner => q{create_table('c_inner', 'c int', location => 'HERE/sub')},
	outer => q{create_table('c_outer', 'c int', location => 'HERE/..')},
	database => q{create_database('c_database', 'HERE/sub')},
	partition => q{add_partition('holder', 'k=1', 'HERE/sub')},
	dropped_table =>
	  q{create_table('c_dropped', 'c int', location => 'HERE'), drop_table('c_dropped')},
	dropped_partition =>
	  q{add_partition('holder', 'k=2', 'HERE/sub'), drop_partition('holder', 'k=2')});
sql(q{SELECT create_table('holder', 'c int', 'k int')});
for my $name (sort keys %claimants)
{
	my $here = "$lake/claims/$name/t";

	put("claims/$name/t/f");
	sql(qq{SELECT create_table('$name', 'c int', location => '$here', external => false)});
	sql('SELECT ' . $claimants{$name} =~ s/HERE/$here/gr);
	sql(qq{SELECT drop_table('$name', purge => true)});
	maintain();
	is(files("claims/$name/t"), 'f', "a claim protects the files: $name");
	like(work($name), qr/^skipped\|It (overlaps|holds)/, "and is reported: $name");
}

put(qw(p/k=1/f p/k=3/f p/k=4/f));
sql(qq{
	SELECT create_table('p', 'c int', 'k int'), add_partitions('p', '{k=1,k=3,k=4}');
	SELECT rename_partition('p', 'k=1', 'k=2'), add_partition('p', 'k=1');
	SELECT add_partition('p', 'k=5', '$lake/p'), drop_partition('p', 'k=3');
	SELECT drop_partitions('p', '{k=1,k=5}', purge => true)});
maintain();
is(files('p'), 'k=1/f k=3/f k=4/f', 'the same table and its other partitions have claims too');
sql(q{SELECT add_partition('p', 'k=3'), drop_partition('p', 'k=3', purge => true)});
maintain();
is(files('p'), 'k=1/f k=4/f', 'a dropped partition gives its claim up to a new one');

my @defaults = qw(a=1/b=07 a=2/b=2 a=__HIVE_DEFAULT_PARTITION__/b=3 a=x%2Fy/b=4);
put(map { "q/$_/sub/f" } @defaults);
sql(q{SELECT create_table('q', 'c int', 'a string, b int')});
sql("SELECT add_partition('q', '$_')") for @defaults;
for my $path ('a=2', 'a=2/b=2/sub', @defaults)
{
	sql(qq{SELECT add_partition('q', 'a=9/b=9', '$lake/q/$path'),
		drop_partition('q', 'a=9/b=9', purge => true)});
	sql(finishing('q'));
	like(files("q/$path"), qr/f$/, "a partition at its default location claims $path");
}

put('again/f');
sql(qq{SELECT create_table('again', 'c int'), drop_table('again');
	SELECT create_table('again', 'c int', location => '$lake/again', external => false);
	SELECT drop_table('again', purge => true)});
maintain();
is(files('again'), 'no directory', 'and so does a dropped table');

note 'Engines write first, and register later';
put(qw(late/old staged));
sql(q{SELECT create_table('late', 'c int'), drop_table('late', purge => true)});
put('late/new');
rename("$lake/staged", "$lake/late/renamed") or BAIL_OUT("rename: $!");
maintain();
is(files('late'), 'new renamed', 'a file that came after the purge is spared');
like(work('late'), qr/^skipped\|Files left: 2 newer/, 'and reported');

put(qw(bulk/old/f staging/one/deep/f staging/two/f));
sql(q{SELECT create_table(t, 'c int'), drop_table(t, purge => true) FROM unnest('{bulk,whole}'::text[]) t});
rename("$lake/staging/one", "$lake/bulk/new") or BAIL_OUT("rename: $!");
rename("$lake/staging/two", "$lake/whole") or BAIL_OUT("rename: $!");
is(sqlstate($node, qq{SELECT $_}), '55000', 'no database goes where work is pending')
  for "create_database('d', '$lake/bulk/sub')", "alter_database('c_database', '$lake/bulk')";
sql(qq{SELECT create_database('above', '$lake')});
maintain();
is(files('bulk') . '; ' . files('whole'), 'new/deep/f; f', 'so are old files in a renamed directory');
like(work($_), qr/^skipped\|Files left: 1 newer/, "and reported: $_") for qw(bulk whole);

put('raced/f');
sql(q{SELECT create_table('raced', 'c int')});
my $registrar = $node->background_psql('postgres');
$registrar->query_safe(qq{BEGIN; SELECT create_table('rival', 'c int', location => '$lake/raced')});
sql(q{SELECT drop_table('raced', purge => true)});
my $finish = start_psql($node, 'worker', 'CALL run_maintenance()');
ok( $node->poll_query_until('postgres',
		q{SELECT wait_event_type = 'Lock' FROM pg_stat_activity WHERE application_name = 'worker'}),
	'the worker waits for a registration that began before the purge');
$registrar->query_safe('COMMIT');
$registrar->quit;
$finish->();
is(files('raced'), 'f', 'whose claim then protects the files');

note 'A copy of the catalog deletes nothing until it is told that it may';
put('copied/f');
sql(q{SELECT create_table('copied', 'c int'), drop_table('copied', purge => true)});
$node->safe_psql('template1', 'CREATE DATABASE copy TEMPLATE postgres');
$node->safe_psql('copy', 'CALL catalog.run_maintenance()');
is(files('copied'), 'f', 'a copy leaves the files');
$node->safe_psql('copy', $_)
  for q{SELECT catalog.alter_storage('lake', writable => true)}, 'CALL catalog.run_maintenance()';
is(files('copied'), 'no directory', 'until its root is made writable');
maintain();
is(work('copied'), '', 'work that is done already can be done again');

note 'Finishing particular work';
put(qw(mine/k=1/f theirs/f));
sql(q{SELECT create_table('theirs', 'c int'), drop_table('theirs', purge => true);
	SET ROLE tenant; SELECT create_table('mine', 'c int'), drop_table('mine', purge => true)});
sql(q{SELECT grant_privilege('select', 'database', 'default', 'tenant')});
is(sqlstate($node, 'SET ROLE tenant; ' . finishing('theirs')), '42501', 'not that of another');
is(sqlstate($node, finishing('theirs', "'tenant'")), '42501', 'nor when acting as a role');
is(sqlstate($node, 'BEGIN READ ONLY; ' . finishing('mine')), '25006', 'nor when read-only');
chmod 0555, "$lake/mine/k=1";
sql(finishing('mine'));
like(work('mine'), qr/^pending\|could not delete/, 'a delete that fails just stays pending');
chmod 0755, "$lake/mine/k=1";
sql(finishing('mine', "'tenant'"));
is(files('mine') . '; ' . files('theirs'), 'no directory; f', 'only the work named is done');
maintain();

note 'Imported tables';
put(qw(imported/k=1/f imported/k=2/f));
sql(q{SELECT create_table('imported', 'c int', 'k int'), add_partition('imported', 'k=1');
	UPDATE catalog_internal.tables SET is_imported = true WHERE table_name = 'imported'});
is(sqlstate($node, qq{CALL move_table('imported', '$lake/x')}), '55000', 'do not move');
sql(q{SELECT drop_partition('imported', 'k=1', purge => true), drop_table('imported', purge => true)});
maintain();
like(work('imported'), qr/^(skipped\|The table was imported.*\n?){2}$/, 'nor are they purged');
sql(qq{SELECT create_table('heir', 'c int', location => '$lake/imported', external => false),
	drop_table('heir', purge => true)});
maintain();
is(files('imported'), 'k=1/f k=2/f', 'not even by way of a new table in their place');

note 'Iceberg';

# Registers a table that has only a metadata file.
sub iceberg
{
	my ($table, $text) = @_;

	make_path("$lake/$table/metadata");
	append_to_file("$lake/$table/metadata/v1.json", $text // qq({"format-version": 2,
		"table-uuid": "$table", "location": "$lake/$table", "last-sequence-number": 0,
		"last-updated-ms": 0, "last-column-id": 0, "current-schema-id": 0,
		"schemas": [{"type": "struct", "schema-id": 0, "fields": []}], "default-spec-id": 0,
		"partition-specs": [{"spec-id": 0, "fields": []}], "last-partition-id": 999}));
	return sql("SELECT register_table('$table', '$lake/$table/metadata/v1.json')");
}

iceberg('ice');
iceberg('secret', '{"format-version": ');
make_path("$lake/ice/unrelated");
chmod 0, "$lake/secret/metadata/v1.json";
sql(q{SELECT drop_table('ice', purge => true)});
maintain();
is( work('ice'),
	"pending|could not read another table's metadata, which may have the same UUID",
	'a purge waits for a table that cannot be read, without naming it');
chmod 0644, "$lake/secret/metadata/v1.json";
maintain();
is(work('ice'), '', 'but not for a corrupt one');
is(join(' ', glob "$lake/ice/*"), "$lake/ice/unrelated", 'and removes only directories of its own');

note 'Moving';
put(qw(m/k=1/f far/f taken/f));
make_path("$lake/m/empty");
symlink('nowhere', "$lake/m/link") or BAIL_OUT("symlink: $!");
sql(qq{SELECT create_table('m', 'c int', 'k int'), add_partition('m', 'k=1'),
	add_partition('m', 'k=2', '$lake/far')});
is(sqlstate($node, qq{CALL move_table('m', '$_->[0]')}), $_->[1], "no move $_->[2]")
  for [ "$lake/taken", '55000', 'onto files' ], [ "$lake/holder", '55000', 'onto a table' ],
  [ "$lake/m/sub", '55000', 'into itself' ], [ "$top/beyond/m", '42501', 'out of the root' ];
is(sqlstate($node, qq{CALL move_table('rival', '$lake/x')}), '42809', 'nor of an external table');
sql(qq{CALL move_table('m', '$lake/moved')});
is(files('m') . '; ' . files('moved'), 'no directory; k=1/f', 'the files move');
ok(-l "$lake/moved/link" && -d "$lake/moved/empty", 'with links and empty directories');
is(sql(q{SELECT location FROM get_partitions('m')}),
	"$lake/moved/k=1\n$lake/far", 'with the partitions that were beneath the table');

is(sqlstate($node, qq{CALL move_table('m', '$lake/taken/f/m')}), '58030', 'no move beneath a file');
sql(qq{BEGIN; CALL move_table('m', '$lake/last'); COMMIT});
chmod 0555, $lake;
is(sqlstate($node, finishing('m')), '58030', 'an unfinished move is an error');
chmod 0755, $lake;
maintain();
is(files('moved') . '; ' . files('last'), 'no directory; k=1/f', 'and is completed later');

is(sqlstate($node, qq{CALL move_table('m', '$lake/holder/sub')}),
	'55000', 'no move into another table');
sql(q{SELECT create_storage('bucket', 's3://bucket',
	'{"endpoint": "http://127.0.0.1:1", "access_key_id": "a", "secret_access_key": "b"}')});
is(sqlstate($node, q{CALL move_table('m', 's3://bucket/m')}),
	'0A000', 'nor to another kind of storage');

SKIP:
{
	skip 'there is no second file system', 1
	  unless -w '/dev/shm' && (stat '/dev/shm')[0] != (stat $lake)[0];
	my $other = File::Temp->newdir(DIR => '/dev/shm');

	sql(qq{SELECT create_storage('other', '$other')});
	is(sqlstate($node, qq{CALL move_table('m', '$other/m')}), '0A000', 'nor to another file system');
}

put('successor/f');
sql(q{SELECT create_table('successor', 'c int'), create_table('former', 'c int'),
	drop_table('former', purge => true)});
sql(finishing('former'));
sql(qq{CALL move_table('successor', '$lake/former')});
is(files('former'), 'f', 'a table can take the place of one that was just purged');

note 'While a move is pending';
put(qw(slow/k=1/f slow/k=1/g slow/k=2/f));
sql(qq{SELECT create_table('slow', 'c int', 'k int'), add_partitions('slow', '{k=1,k=2}');
	BEGIN; CALL move_table('slow', '$lake/arrival'); COMMIT});
put('arrival/k=1/f');
is(sqlstate($node, $_->[0]), '55000', "there is no $_->[1]")
  for [ qq{BEGIN; CALL move_table('slow', '$lake/further')}, 'second move' ],
  [ qq{SELECT relocate('$lake/arrival', '$lake/further')}, 'relocation' ],
  [ q{SELECT recover_partitions('slow', 'sync')}, 'recovery that drops' ],
  [ qq{SELECT create_table('u', 'c int', location => '$lake/arrival/k=2')}, 'table at its end' ];
sql(q{SELECT drop_partition('slow', 'k=2', purge => true)});
chmod 0555, "$lake/slow";
maintain();
chmod 0755, "$lake/slow";
maintain();
is(files('arrival'), 'k=1/f k=1/g k=2/f', 'every file arrives');
like(work('slow'), qr/^skipped\|Files left: 1 newer/m,
	'a purge waits for that, and reports what arrived after it was asked for');
is(slurp_file("$lake/arrival/k=1/f"), 'arrival/k=1/f', 'a newer file is not overwritten');
like(work('slow'), qr/^skipped\|Files left: 1 whose names/, 'and the older one is reported');

put(qw(one/f two/g));
sql(q{SELECT create_table('one', 'c int'), create_table('two', 'c int')});
my $mover = $node->background_psql('postgres');
$mover->query_safe(
	qq{SET client_min_messages = warning; BEGIN; CALL move_table('one', '$lake/both')});
sql(qq{BEGIN; CALL move_table('two', '$lake/both'); COMMIT});
$mover->query_safe('COMMIT');
$mover->quit;
maintain();
is(files('both'), 'no directory', 'moves that raced for one location do not mix their files');
sql(q{SELECT cancel_file_work(id) FROM file_work WHERE state = 'pending'});

note 'A crash in the middle';

# Kills the server once the statement has begun to empty the table's directory, and
# returns the table.  Should the work get to its end first, another round is played.
sub crash_during
{
	my ($prefix, $statement) = @_;

	for my $name (map { "$prefix$_" } 1 .. 5)
	{
		my @names = map { "$name/$_" } 1 .. 5000;

		put(@names);

		# Into a directory that is not empty, files move one by one.
		make_path("$lake/${name}_new/empty");
		sql("SELECT create_table('$name', 'c int')");
		opendir(my $directory, "$lake/$name") or BAIL_OUT("opendir: $!");
		my @watched = (grep { /\d/ } readdir $directory)[ 0, -1 ];
		closedir $directory;

		my $session = $node->background_psql('postgres', on_error_stop => 0);
		my $pid = $session->query_safe('SELECT pg_backend_pid()');
		my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

		$session->query_until(qr/go/, "\\echo go\n" . $statement =~ s/NAME/$name/gr . ";\n");
		1 while 2 == (grep { -e "$lake/$name/$_" } @watched) && time < $deadline;
		kill 'KILL', $pid;
		$node->stop('immediate', fail_ok => 1);
		$session->{run}->kill_kill;
		$node->start;
		return $name if files($name) =~ /\d/;
	}
	return BAIL_OUT('the work was never interrupted');
}

my $name = crash_during('doomed', q{SELECT drop_table('NAME', purge => true); CALL run_maintenance()});
is(work($name), 'pending|', 'an interrupted delete is still pending');
maintain();
is(files($name), 'no directory', 'and completes');

$name = crash_during('moving', qq{CALL move_table('NAME', '$lake/NAME_new')});
is(work($name), 'pending|', 'an interrupted move is still pending');
maintain();
is(files($name), 'no directory', 'and completes');
is(files("${name}_new"), join(' ', sort 1 .. 5000), 'with every file');

is_sound($node, 'after all file work');
done_testing();
