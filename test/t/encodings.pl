# A client that speaks UTF-8 gets the same answers in any server encoding.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_node is_sound);
use Test::More;

my $node = start_node('main', q{search_path = 'public, catalog'});

for my $encoding (qw(UTF8 LATIN1 SQL_ASCII))
{
	$node->safe_psql('postgres',
		qq{CREATE DATABASE "$encoding" TEMPLATE template0 ENCODING '$encoding'});

	my $query = sub {
		return $node->safe_psql($encoding, "SET client_encoding = UTF8; $_[0]");
	};

	$query->(
		q{
		CREATE EXTENSION catalog;
		SELECT create_table('tâche', $$c int COMMENT 'caf\u00e9'$$, 'k varchar(2)', location => '/t');
		SELECT add_partitions('tâche', '{k=ÿ,k=%E9,k=éé,k=z}')});

	is($query->(q{SELECT comment FROM columns WHERE column_name = 'c'}),
		'café', "$encoding: an escape in a comment");
	is( $query->(q{SELECT string_agg(location, ' ') FROM get_partitions('tâche')}),
		'/t/k=z /t/k=é /t/k=éé /t/k=ÿ',
		"$encoding: partitions, escaped or not, in order");
	is($query->(q{SELECT count_partitions('tâche', $$k > 'z' AND k LIKE '_'$$)}),
		2, "$encoding: a filter counts characters");
	is_sound($node, "in $encoding", $encoding);
}

done_testing();
