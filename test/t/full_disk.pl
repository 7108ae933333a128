# With no room under the warehouse, a write fails with a clear error and loses nothing,
# reads and purges go on, and once there is room the same write succeeds.
use strict;
use warnings FATAL => 'all';

use File::Temp ();

my $lake;

# An ordinary user can mount a small file system in namespaces of its own, and must
# then stop looking like root, whom the server refuses.  The mount ends with the test.
BEGIN
{
	$lake = $ENV{SMALL_DISK};
	if (!$lake)
	{
		my $point = File::Temp->newdir;
		my @mounted = (
			qw(unshare --map-root-user --mount sh -c),
			'mount -t tmpfs -o size=20m,nr_inodes=400 lake "$SMALL_DISK" && exec "$@"', 'sh',
			'unshare', "--map-user=$>", '--map-group=' . int $));
		local $ENV{SMALL_DISK} = "$point";

		if (system(@mounted, 'true') == 0)
		{
			my $status = system(@mounted, $^X, (map { "-I$_" } @INC), $0);

			undef $point;
			exit($status == 0 ? 0 : 1);
		}
	}
}

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog is_sound);
use Clients qw(open_psql close_psql run_sql open_port);
use File::Find;
use File::Path 'remove_tree';
use Gateway;
use PostgreSQL::Test::Utils;
use Story;
use Test::More;

my $is_small = defined $lake;
$lake //= PostgreSQL::Test::Utils::tempdir();

my $node = start_catalog('main', q{search_path = 'public, catalog'}, "catalog.warehouse = '$lake'");
my $conninfo = $node->connstr('postgres');

Story::prepare($node, $lake);
my $gateway = Gateway->start($conninfo, qw(--thrift 0 --rest 0 --anonymous engine));
my $teller = {
	lake => $lake,
	sql => open_psql($conninfo),
	thrift => open_port($gateway->port('Thrift')),
	rest => open_port($gateway->port('REST'))
};
my @steps = Story::step_names();
my @expected = Story::rehearse($teller);

# Takes every block, and if asked every inode too.
sub fill
{
	my ($inodes) = @_;

	mkdir "$lake/filler" or die "mkdir: $!";
	open my $file, '>', "$lake/filler/blocks" or die "open: $!";
	1 while syswrite $file, 'x' x 2**20;
	close $file;
	for (my $n = 0; $inodes && mkdir "$lake/filler/$n"; $n++) { }
}

sub files
{
	my @files;

	find(sub { push @files, $File::Find::name if -f }, $lake);
	return [ sort grep { !m{/filler/} } @files ];
}

my @for_blocks =
  ('REST: create a table', 'REST: create another', 'REST: commit to three tables', 'REST: commit, and expire a file');
my %refused = (
	blocks => \@for_blocks,
	inodes => [ 'Thrift: create a database', 'Thrift: create a table', 'Thrift: add partitions', @for_blocks ]);

SKIP:
{
	diag 'SKIPPED a full file system: none can be mounted here' unless $is_small;
	skip 'no file system can be mounted', 1 unless $is_small;

	for my $lacking (sort keys %refused)
	{
		my $db = "story_$lacking";
		my @failed;

		for my $step (1 .. @steps)
		{
			my $name = "without $lacking, $steps[$step - 1]";
			my $before = files();

			# That step is an engine's own.
			fill($lacking eq 'inodes') unless $name =~ /write their files/;
			if (!eval { Story::take_step($teller, $db, $step); 1 })
			{
				push @failed, $steps[ $step - 1 ];
				like($@, qr/(gave 503|raised) .*\Q$lake\E.*No space left on device/, "$name: says why");
				is(Story::observe($teller)->{$db} // '', $expected[ $step - 1 ], 'and changes nothing');
				is_deeply(files(), $before, 'and leaves no file');
				remove_tree("$lake/filler");
				Story::take_step($teller, $db, $step);
			}
			is(Story::observe($teller)->{$db}, $expected[$step], "$name: is done in the end");
			remove_tree("$lake/filler");
		}
		is_deeply(\@failed, $refused{$lacking}, "only the steps that need $lacking fail");
	}
}

# A limit on a file's size stops a write part of the way.  It must allow a WAL
# segment, and so can stand in for a full disk only with a large file.
my $commit = q{
	SELECT status, convert_from(body, 'UTF8')::jsonb #>> '{error,message}'
	FROM serve_rest('POST', '/v1/namespaces/shared/tables/iceberg', NULL, convert_to(format(
	    '{"requirements": [], "updates": [{"action": "set-properties", "updates": {"k": "%s"}}]}',
	    repeat('x', :size)), 'UTF8'), 'engine', NULL)};
my $before = files();

system_or_bail('prlimit', '--fsize=' . 2**24, '--pid=' . run_sql($teller->{sql}, 'SELECT pg_backend_pid()'));
like(run_sql($teller->{sql}, "\\set size 17000000\n$commit"), qr/^503\|.*File too large/, 'a write is cut short');
is_deeply(files(), $before, 'and leaves no part of a file');
is(run_sql($teller->{sql}, "\\set size 17\n$commit"), '200|', 'the next commit succeeds');

is(run_sql($teller->{sql}, 'CALL run_maintenance(); TABLE file_work'), '', 'no file work is left');
is_sound($node, 'at the end');
close_psql($teller->{sql});
$gateway->stop;

done_testing();
