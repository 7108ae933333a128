# recover_partitions and MSCK REPAIR over local trees.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate start_psql make_tree);
use File::Path 'remove_tree';
use PostgreSQL::Test::Utils;
use Test::More;

my $node = start_catalog('recovery');
my $lake = PostgreSQL::Test::Utils::tempdir();
$node->safe_psql('postgres', 'ALTER DATABASE postgres SET search_path = catalog');

sub sql
{
	my ($script) = @_;

	return $node->safe_psql('postgres', $script) =~ s/\Q$lake\E\///gr;
}

# A table over a new tree.
sub table
{
	my ($name, $keys, @paths) = @_;

	make_tree("$lake/$name", @paths);
	sql("SELECT create_table('$name', 'c int', '$keys', location => '$lake/$name')");
}

sub recover
{
	my ($name, @more) = @_;

	return sql('SELECT * FROM recover_partitions(' . join(', ', "'$name'", @more) . ')');
}

sub partitions
{
	my ($name) = @_;

	return sql("SELECT string_agg(partition_name, ' ') FROM get_partitions('$name')");
}

sub events
{
	my ($name) = @_;

	return sql("SELECT count(*) FROM events WHERE table_name = '$name'");
}

sql("SELECT create_storage('lake', '$lake')");

# Adding, dropping and both.
table('t', 'd int',
	qw(d=1/f d=1/_SUCCESS _temporary/0/d=2/f .hive-staging/d=3/f _tmp.d=4/f stray));
is(recover('t', 'dry_run => true'), 'added|d=1|t/d=1|', 'a dry run reports');
is(partitions('t'), '', 'and changes nothing');
is(recover('t'), 'added|d=1|t/d=1|', 'hidden and scratch paths are ignored');
is(recover('t', q{'sync'}), '', 'a second run has nothing to do');
is(events('t'), 2, 'and records no event');

make_tree("$lake/t", qw(d=10/f d=9/));
remove_tree("$lake/t/d=1");
sql(q{SELECT alter_partition('t', 'd=1', properties => '{"source": "etl"}')});
is(sql(q{BEGIN; SELECT action, partition_name FROM recover_partitions('t'); ROLLBACK}),
	"added|d=9\nadded|d=10", 'add only adds, in key order');
is(sql(q{BEGIN; SELECT action, partition_name FROM recover_partitions('t', 'DROP'); ROLLBACK}),
	'dropped|d=1', 'drop only drops');
is(partitions('t'), 'd=1', 'both join the transaction');
is(recover('t', q{'sync'}), "dropped|d=1|t/d=1|\nadded|d=9|t/d=9|\nadded|d=10|t/d=10|",
	'sync does both');
is(events('t'), 5, 'with one event for each');
is(sql(q{SELECT undrop_partitions('t', 'd = 1')}), 1, 'a drop can be undone');
is(sql(q{SELECT properties->>'source' FROM get_partitions('t', 'd = 1')}), 'etl', 'and loses nothing');

# Whatever is in doubt stays.
table('deep', 'a int, b int', qw(a=1/b=1/f a=2/b=1/f a=3/b=1/f));
recover('deep');
remove_tree("$lake/deep/a=1");
chmod 0, "$lake/deep/a=2";
is(sqlstate($node, q{SELECT recover_partitions('deep', 'sync')}),
	'58030', 'a listing that fails is an error');
chmod 0700, "$lake/deep/a=2";

rename "$lake/deep", "$lake/away";
is(sqlstate($node, q{SELECT recover_partitions('deep', 'sync')}),
	'58030', 'so is a missing table directory');
is(recover('deep'), "skipped||deep|the table's directory does not exist", 'unless only adding');
rename "$lake/away", "$lake/deep";

symlink "$lake/deep/a=2", "$lake/deep/a=1";
is(sqlstate($node, q{SELECT recover_partitions('deep', 'sync')}),
	'42501', 'and a partition behind a symbolic link');
is(recover('deep'), 'skipped||deep/a=1|it is a symbolic link', 'which adding reports');
is(partitions('deep'), 'a=1/b=1 a=2/b=1 a=3/b=1', 'none of which drops anything');

table('spread', 'd int', qw(d=1/f d=5/f));
sql(qq{
	SELECT add_partitions('spread', '{d=1,d=2,d=3,d=5}',
		'{s3://other/d=1,$lake/spread/custom/x,$lake/spread/_hidden,NULL}');
	SELECT rename_partition('spread', 'd=5', 'd=6')});
is( recover('spread', q{'sync'}) . "\n", <<'EOF', 'partitions that live elsewhere stay');
skipped|d=3|spread/_hidden|the partition lives elsewhere
skipped|d=2|spread/custom/x|the partition lives elsewhere
skipped|d=1|spread/d=1|its partition is at "s3://other/d=1"
skipped|d=5|spread/d=5|it is the location of partition "d=6"
skipped|d=1|s3://other/d=1|the partition lives elsewhere
EOF
make_tree("$lake/moved", 'd=7/f');
sql(qq{SELECT alter_table('t', location => '$lake/moved')});
recover('t', q{'sync'});
is(partitions('t'), 'd=1 d=7 d=9 d=10', 'as do those that a moved table left behind');

# Spellings, and directories that are no partitions.
table(
	'odd', 'day int, _s string',
	qw(day=06/_s=a%2Fb/ DAY=7/_s=12:30/ day=8/_s=x=y/ day=9/_s=A/ day=9/_s=%41/
	  day=__HIVE_DEFAULT_PARTITION__/_s=100%/ day=x/_s=a/ day=1/f day=2/other=1/
	  day=3/_s=/ day=4/_s=%00/ backup/day=1/_s=a/));
is(recover('odd') . "\n", <<'EOF', 'each directory is kept as spelt, or skipped with a reason');
added|day=06/_s=a%2Fb|odd/day=06/_s=a%2Fb|
added|day=7/_s=12%3A30|odd/DAY=7/_s=12:30|
added|day=8/_s=x%3Dy|odd/day=8/_s=x=y|
added|day=9/_s=A|odd/day=9/_s=A|
added|day=__HIVE_DEFAULT_PARTITION__/_s=100%25|odd/day=__HIVE_DEFAULT_PARTITION__/_s=100%|
skipped||odd/backup|its name does not start with "day="
skipped||odd/day=1|it has no directory for key "_s"
skipped||odd/day=2/other=1|its name does not start with "_s="
skipped||odd/day=3/_s=|it has no value for key "_s"
skipped||odd/day=4/_s=%00|its name escapes a character that cannot be stored
skipped|day=9/_s=A|odd/day=9/_s=%41|its partition is at "odd/day=9/_s=A"
skipped||odd/day=x/_s=a|"x" is not a value of key "day", which is of type int
EOF
unlike(recover('odd', q{'sync'}), qr/^(added|dropped)/m, 'odd spellings are found again');
rename "$lake/odd/DAY=7", "$lake/odd/Day=7";
is( sql(q{SELECT action, location FROM recover_partitions('odd', 'sync') WHERE reason IS NULL}),
	"dropped|odd/DAY=7/_s=12:30\nadded|odd/Day=7/_s=12:30",
	'a directory that is spelt anew is followed in one run');

table('long', 'a string, b string', 'a=' . ':' x 200 . '/b=' . ':' x 200 . '/');
like(recover('long'), qr/^skipped.*longer than 1024 bytes$/, 'a name past the limit is skipped');

table('purged', 'd int', 'd=1/f');
recover('purged');
sql(q{SELECT alter_table('purged', external => false), drop_partition('purged', 'd=1', purge => true)});
is(sqlstate($node, q{SELECT recover_partitions('purged')}),
	'55000', 'files that await deletion are not recovered');
sql('CALL run_maintenance()');
is(recover('purged'), '', 'and then are gone');

# Bad requests.
sql(qq{
	SELECT create_table('flat', 'c int', location => '$lake/flat');
	SELECT create_table('outside', 'c int', 'd int', location => '/regress_outside');
	SELECT create_table('hadoop', 'c int', 'd int', location => 'hdfs://cluster/t');
	SELECT register_table('ice', '$lake/ice/metadata/1.json')});
my %errors = (
	q{'t', 'mend'} => '22023',
	q{'missing'} => '42P01',
	q{'flat'} => '42809',
	q{'ice'} => '42809',
	q{'outside'} => '42501',
	q{'hadoop'} => '0A000');
is(sqlstate($node, "SELECT recover_partitions($_)"), $errors{$_}, "recover_partitions($_)")
  for sort keys %errors;

# The statements.
table('ddl', 'd int', qw(d=1/ d=2/));
sql(q{SELECT add_partition('ddl', 'd=0')});
my %statements = (
	'MSCK REPAIR TABLE ddl' => 'd=0 d=1 d=2',
	'msck repair table default.ddl add partitions' => 'd=0 d=1 d=2',
	'MSCK REPAIR TABLE ddl DROP PARTITIONS' => '',
	'REPAIR TABLE ddl SYNC PARTITIONS' => 'd=1 d=2',
	'ALTER TABLE ddl RECOVER PARTITIONS' => 'd=0 d=1 d=2',
	'MSCK TABLE ddl' => "dropped\td=0\tddl/d=0\nadded\td=1\tddl/d=1\nadded\td=2\tddl/d=2\nd=0");
is( sql(qq{
		BEGIN; SELECT execute('$_');
		SELECT string_agg(partition_name, ' ') FROM get_partitions('ddl'); ROLLBACK}),
	$statements{$_}, $_) for sort keys %statements;
is(sqlstate($node, "SELECT execute('$_')"), '42601', $_)
  for 'MSCK ddl', 'MSCK REPAIR TABLE ddl SYNC';
like(
	($node->psql('postgres', q{SELECT execute('MSCK REPAIR TABLE odd')}))[2],
	qr/skipped 7 directories/,
	'a repair says that it skipped some');

# Runs a script after a recovery has made its plan, and before it carries that out.
# In between, the recovery asks whether the table is cached, and is held up there.
sub while_recovering
{
	my ($name, $script) = @_;
	my $activity = 'FROM pg_stat_activity WHERE application_name';
	my $gate = start_psql($node, 'gate', 'BEGIN', 'LOCK catalog_internal.cached_tables',
		'SELECT pg_sleep(600)');

	$node->poll_query_until('postgres', "SELECT wait_event = 'PgSleep' $activity = 'gate'");
	my $recovery = start_psql($node, 'recovery',
		"SELECT action, partition_name FROM recover_partitions('$name', 'sync')");
	$node->poll_query_until('postgres', "SELECT wait_event = 'relation' $activity = 'recovery'");
	sql("$script; SELECT pg_cancel_backend(pid) $activity = 'gate'");
	$gate->();
	return join '', $recovery->();
}

table('busy', 'd int', qw(d=1/ d=2/));
sql(q{SELECT add_partitions('busy', '{d=3,d=4,d=5}')});
is( while_recovering(
		'busy', q{
		SELECT alter_table('busy', comment => 'not locked', storage => '{"format": "orc"}');
		SELECT add_partitions('busy', '{d=1,d=6}');
		SELECT drop_partition('busy', 'd=3'), add_partition('busy', 'd=3');
		SELECT alter_partition('busy', 'd=4', location => 's3://other/d=4')}),
	"dropped|d=5\nadded|d=2",
	'writers go on, and what they touch is left to them');
is(partitions('busy'), 'd=1 d=2 d=3 d=4 d=6', 'so nothing of theirs is lost');
like(
	while_recovering('busy', qq{SELECT alter_table('busy', location => '$lake/moved')}),
	qr/could not serialize/,
	'a table that moves meanwhile is an error');

is_sound($node, 'after all that');
done_testing();
