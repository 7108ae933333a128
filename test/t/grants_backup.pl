# Grants, owners and listeners in another cluster, whose roles have other OIDs or are missing.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_node start_catalog contents is_sound sqlstate);
use PostgreSQL::Test::Utils;
use Test::More;

my $path = q{search_path = 'public, catalog'};
my $source = start_catalog('source', $path);

$source->safe_psql(
	'postgres', q{
	CREATE ROLE ann; CREATE ROLE bob; CREATE ROLE "Cy, ""Jr"""; CREATE ROLE dropped;
	CREATE FUNCTION hello(jsonb) RETURNS void LANGUAGE plpgsql
	AS $$ BEGIN RAISE WARNING 'heard by %', current_user; END $$;

	SELECT create_database('d', '/d'), set_owner('database', 'd', 'ann');
	SET ROLE ann;
	SELECT create_table('d.' || name, 'c int', 'k int') FROM unnest('{anns,bobs,open}'::text[]) name;
	SELECT set_owner('table', 'd.bobs', 'bob'), grant_privilege('select', 'table', 'd.open', 'public'),
	       grant_privilege('select', 'table', 'd.anns', 'bob', true),
	       grant_privilege('all', 'database', 'd', 'dropped'),
	       create_listener('anns', 'hello', 'after', '{add_partitions}', 'd');
	SET ROLE bob;
	SELECT grant_privilege('select', 'table', 'd.anns', 'Cy, "Jr"'),
	       create_listener('bobs', 'hello', 'before', '{add_partitions}', 'd.bobs');
	RESET ROLE;
	DROP ROLE dropped});

my $dump = PostgreSQL::Test::Utils::tempdir() . '/dump';
$source->command_ok([ qw(pg_dump --format=custom), "--file=$dump", 'postgres' ], 'dump');

# The first two take the OIDs that ann and bob had.
my $target = start_node('target', $path);
$target->safe_psql('postgres',
	'CREATE ROLE stranger; CREATE ROLE dropped; CREATE ROLE ann; CREATE ROLE "Cy, ""Jr"""');

sub restore
{
	my ($database) = @_;

	$target->command_ok([ qw(pg_restore --exit-on-error --jobs=4), "--dbname=$database", $dump ],
		"restore into $database");
	is_sound($target, "in $database", $database);
	return;
}

sub tables_of
{
	my ($database, $role) = @_;

	return $target->safe_psql($database,
		"SET ROLE $role; SELECT string_agg(table_name, ' ' ORDER BY table_name) FROM tables");
}

sub who_hears
{
	my ($database) = @_;
	my (undef, undef, $warnings) = $target->psql($database, q{SELECT add_partition('d.bobs', 'k=1')});

	return join ' ', $warnings =~ /(?:heard by|ERROR:) +(\w+)/g;
}

# Bob comes only after the first restore, and so is another Bob to it.
restore('postgres');
$target->safe_psql('postgres', 'CREATE ROLE bob; CREATE DATABASE whole');
restore('whole');

my @views = map { "catalog.$_" } qw(privileges listeners databases tables events);
is_deeply(
	contents($target, 'whole', @views),
	contents($source, 'postgres', @views),
	'with every role there, grants, owners and listeners are the same');
is(tables_of('whole', 'bob'), 'anns bobs open', 'a role holds what it held');
is(who_hears('whole'), 'bob ann', 'listeners run, as their creators');
$target->safe_psql('whole', q{SELECT revoke_privilege('select', 'table', 'd.anns', 'bob')});
is(tables_of('whole', '"Cy, ""Jr"""'), 'open', 'a revoke still takes what was passed on');

for my $database (qw(whole postgres))
{
	is(tables_of($database, $_), 'open', "$database: $_ gains nothing") for qw(stranger dropped);
}

is(tables_of('postgres', 'bob'), 'open', 'a role that was missing holds nothing');
is(tables_of('postgres', 'ann'), 'anns bobs open', 'the others hold what they held');
is( $target->safe_psql(
		'postgres', q{
	SELECT owner IS NULL FROM get_table('d.bobs');
	SELECT grantee, grantor FROM privileges WHERE table_name = 'anns'}),
	qq{t\nCy, "Jr"|},
	'its table belongs to nobody, and what it granted stays');
is(who_hears('postgres'), 'ann', 'its listener sleeps');
is( sqlstate(
		$target, q{
	SET ROLE ann;
	SELECT set_owner('table', 'd.bobs', 'bob'), drop_listener('bobs'),
	       revoke_privilege('select', 'table', 'd.anns', 'Cy, "Jr"');
	RESET ROLE;
	CALL run_maintenance()}),
	'',
	'the owner above can tidy up');
is(tables_of('postgres', '"Cy, ""Jr"""'), 'open', 'which takes that grant away');
is_sound($target, 'at the end');

done_testing();
