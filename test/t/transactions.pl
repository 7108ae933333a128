# Hive's transactions and locks go on from where they were, after a restart or a crash.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound sqlstate);
use Test::More;

my $node = start_catalog('transactions', 'search_path = catalog', q{catalog.txn_timeout = '1 day'});

sub sql { return $node->safe_psql('postgres', shift); }

for my $mode (qw(fast immediate))
{
	my $table = "'$mode'";

	sql("SELECT create_table($table, 'c int', location => '/lake/$mode')");
	my ($aborted, $winner, $loser) = map { sql('SELECT open_txn()') } 1 .. 3;
	sql("SELECT allocate_write_id($table, $_), record_update($table, $_)")
	  for $aborted, $winner, $loser;
	sql("SELECT abort_txn($aborted), request_lock('table', $table, txn_id => $winner)");
	my $waiter = sql("SELECT lock_id FROM request_lock('table', $table)");

	# This one's id is drawn, but its row is lost with the server.
	my $session = $node->background_psql('postgres');
	my $lost = $session->query_safe('BEGIN; SELECT open_txn()');
	sql('SELECT commit_txn(open_txn())');

	$node->stop($mode);
	$session->quit;
	$node->start;

	is(sql("SELECT * FROM get_valid_write_ids($table)"),
		'3|{2,3}|{1}', "$mode: writes are still open or aborted");
	is(sql("SELECT check_lock($waiter)"), 'f', "$mode: a lock still keeps out its waiter");

	sql("SELECT heartbeat_txn($winner), commit_txn($winner)");
	is(sql("SELECT check_lock($waiter)"), 't', "$mode: until its transaction commits");
	is(sqlstate($node, "SELECT commit_txn($loser)"), '40001', "$mode: a conflict is still found");

	my $next = sql('SELECT open_txn()');
	cmp_ok($next, '>', $lost + 1, "$mode: no transaction id is used twice");
	is(sql("SELECT allocate_write_id($table, $next)"), 4, "$mode: nor is a write id");
	is(sql('SELECT open_ids FROM get_valid_txns()'),
		"{$loser,$next}", "$mode: ids without a row are not taken for open");

	sql("SELECT abort_txn($loser), commit_txn($next), release_lock($waiter)");
	is_sound($node, "after stopping in $mode mode");
}

done_testing();
