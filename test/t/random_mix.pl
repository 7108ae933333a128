# A random mix of all operations leaves the catalog sound, and meets no error that
# a user should not.  Set CATALOG_SEED for another mix.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog load is_sound run_clients);
use Test::More;

my $seed = $ENV{CATALOG_SEED} // 1;

# Transactions that touch tables in random order do deadlock.
my $node = start_catalog(
	'main',
	q{search_path = 'public, catalog'},
	q{catalog.warehouse = '/lake'},
	q{deadlock_timeout = '10ms'});
load($node, 'random_mix.sql');

sub transaction
{
	my ($level, $end) = @_;
	my $operation = "\\set seed random(0, 1000000000) / 1e9\nSELECT operate(:seed);\n";

	return "BEGIN ISOLATION LEVEL $level;\n" . $operation x 3 . "$end;\n";
}

# One client's run is repeatable, so it can show that no operation merely fails.
run_clients($node, 'one client', [qw(--transactions=500 --random-seed=1)],
	transaction('READ COMMITTED', 'COMMIT'));
is( $node->safe_psql(
		'postgres', 'SELECT statement FROM operations EXCEPT TABLE successes'),
	'',
	'every operation has succeeded');
is_sound($node, 'after one client');

for my $level ('READ COMMITTED', 'REPEATABLE READ', 'SERIALIZABLE')
{
	run_clients(
		$node,
		"six clients, $level among READ COMMITTED",
		[ '--client=6', '--transactions=100', "--random-seed=$seed" ],
		transaction($level, 'COMMIT'),
		transaction($level, 'COMMIT'),
		transaction('READ COMMITTED', 'COMMIT'),
		transaction('READ COMMITTED', 'ROLLBACK'));
	is_sound($node, "after $level");
}

done_testing();
