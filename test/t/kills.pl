# Backends, the postmaster and the gateway are killed while writers use every
# interface.  CATALOG_KILLS says how often, and CATALOG_SEED in what order and when.
#
# Each writer tells the story in lib/Story.pm over and over, of a new database each
# time, and abandons a telling at its first failure.  An undisturbed telling shows
# what each step leaves behind: objects, history, events and files.  In the end every
# database must be just as it should be after the last step that was acknowledged,
# or after the next if the writer could not know; and its story must be able to go on.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use Carp 'croak';
use CatalogTest qw(start_catalog make_tree is_sound);
use Clients qw(open_psql close_psql run_sql open_port call_thrift);
use Gateway;
use List::Util qw(first shuffle);
use POSIX ();
use PostgreSQL::Test::Utils;
use Story;
use Test::More;
use Time::HiRes qw(sleep time);

my $kills = $ENV{CATALOG_KILLS} // 6;
my @writers = map { "story$_" } 1 .. 4;
my @steps = Story::step_names();

my $lake = PostgreSQL::Test::Utils::tempdir();
my $notes = PostgreSQL::Test::Utils::tempdir();

# Checkpoints come often, so that some kills fall within one.
my $node = start_catalog(
	'main',
	q{search_path = 'public, catalog'},
	"catalog.warehouse = '$lake'",
	'restart_after_crash = on',
	'client_min_messages = error',
	'max_wal_size = 32MB',
	'min_wal_size = 32MB',
	'jit = off');
my $conninfo = $node->connstr('postgres');
my $gateway;

Story::prepare($node, $lake);

sub wait_until
{
	my ($what, $condition) = @_;
	my $deadline = time + $PostgreSQL::Test::Utils::timeout_default;

	until ($condition->())
	{
		croak "timed out waiting until $what: $@" if time > $deadline;
		sleep 0.01;
	}
}

# The writers find it through a link, which exists only while the ports are its own.
sub start_gateway
{
	$gateway = Gateway->start($conninfo, qw(--thrift 0 --rest 0 --anonymous engine));
	symlink join(' ', map { $gateway->port($_) } qw(Thrift REST)), "$notes/ports"
	  or croak "symlink: $!";
}

# Gives a teller new connections, as soon as everything is up.
sub reconnect
{
	my ($teller) = @_;

	wait_until(
		'the servers are back',
		sub {
			my @ports = split ' ', readlink("$notes/ports") // return;

			close_psql($teller->{sql}) if $teller->{sql};
			$teller->{sql} = open_psql($conninfo);
			return eval {
				@$teller{qw(thrift rest)} = map { open_port($_) } @ports;
				call_thrift($teller->{thrift}, 'get_catalogs');
				run_sql($teller->{sql}, 'SELECT 1');
			};
		});
	return $teller;
}

#
# What each step leaves behind when nothing goes wrong
#
start_gateway();
my $teller = reconnect({ lake => $lake });
my @expected = Story::rehearse($teller);

note "In the end:\n$expected[-1]";
is(scalar keys %{ { map { $_ => 1 } @expected } }, @steps + 1, 'every step leaves a mark');
is_deeply(
	[ $expected[-1] =~ /^file (.*)/mg ],
	[ map { "a/metadata/0000$_-UUID.metadata.json" } 1, 2 ],
	'the story deletes all its files but two');
close_psql(delete $teller->{sql});

#
# The same under fire
#

# Runs work in a child until it is told to stop.  Each run is given connections, a
# name, and a function that adds a line to the child's journal.
sub start_child
{
	my ($name, $work) = @_;
	my $parent = $$;
	my $journal = sub { append_to_file("$notes/$name", join('|', @_) =~ tr/\n/ /r . "\n") };

	make_tree($notes, $name);
	my $pid = fork // croak "fork: $!";
	return $pid if $pid;

	my $finished = eval {
		my $own = reconnect({ lake => $lake });

		for (my $run = 1; getppid == $parent && !-e "$notes/stop"; $run++)
		{
			next if eval { $work->($own, "${name}_$run", $journal); 1 };
			$journal->("${name}_$run", 'failed', $@);
			reconnect($own);
		}
		close_psql($own->{sql});
		1;
	};
	print STDERR "$name: $@" unless $finished;

	# The servers and the directories are the parent's to clean up.
	POSIX::_exit($finished ? 0 : 1);
}

sub journal
{
	my ($name) = @_;

	return map { [ split /\|/, $_, 3 ] } split /\n/, slurp_file("$notes/$name");
}

sub write_story
{
	my ($own, $db, $journal) = @_;

	for my $step (1 .. @steps)
	{
		Story::take_step($own, $db, $step);
		$journal->($db, 'done', $step);
	}
}

my $event = q{concat_ws(' ', event_id, transaction_id, event_type, database_name, table_name)};

sub maintain_and_consume
{
	my ($own, $run, $journal) = @_;
	my $after = $own->{cursor} // 0;

	run_sql($own->{sql}, 'CALL run_maintenance()');
	for (split /\n/, run_sql($own->{sql}, "SELECT $event FROM read_events($after, 100000)"))
	{
		($own->{cursor}) = /^(\d+)/;
		$journal->($run, 'read', $_);
	}
	sleep 0.1;
}

my %kill = (
	backend => sub {
		my $offset = -s $node->logfile;

		# The postmaster then ends all the others, wherever they are.
		wait_until(
			'a backend is killed',
			sub {
				kill 'KILL', split ' ', $node->safe_psql(
					'postgres', q{
					SELECT pid FROM pg_stat_activity
					WHERE backend_type = 'client backend' AND pid <> pg_backend_pid()
					ORDER BY state_change DESC NULLS LAST LIMIT 1});
			});
		$node->wait_for_log(qr/ready to accept connections/, $offset);
	},
	postmaster => sub {
		$node->kill9;

		# A zombie would seem to hold these.  Shared memory still keeps a new server
		# from starting while any backend of the old one is left.
		unlink $node->data_dir . '/postmaster.pid',
		  $node->host . '/.s.PGSQL.' . $node->port . '.lock';
		wait_until('the server starts', sub { $node->start(fail_ok => 1) });
	},
	gateway => sub {
		unlink "$notes/ports";
		$gateway->kill9;
		start_gateway();
	});

srand($ENV{CATALOG_SEED} // 1);
my @victims = (map { shuffle sort keys %kill } 1 .. $kills)[ 0 .. $kills - 1 ];
my @cues = map { [ $writers[ rand @writers ], 1 + int rand @steps, rand 0.02 ] } @victims;
my @children = (
	start_child('consumer', \&maintain_and_consume),
	map { start_child($_, \&write_story) } @writers);

# Moments are chosen by the steps, so that the last are hit however slow the machine is.
sub wait_for_step
{
	my ($writer, $step) = @_;
	my $size = -s "$notes/$writer" || 0;

	wait_until("$writer has taken step $step",
		sub { slurp_file("$notes/$writer", $size) =~ /\|done\|$step$/m });
}

for my $victim (@victims)
{
	my ($writer, $step, $pause) = @{ shift @cues };

	wait_for_step($writer, $step);
	sleep $pause;
	$kill{$victim}->();
}
make_tree($notes, 'stop');
is_deeply([ map { waitpid($_, 0) && $? } @children ], [ (0) x @children ],
	'the writers outlast every kill');

#
# The reckoning
#

# What a failure says of its step: how many more steps than were acknowledged may
# have been taken.  No other failure may be seen.
my @failures = (
	[ qr/the database is unavailable/ => 0 ],
	[ qr/the change was made, but/ => 1 ],
	[ qr/it is unknown whether|CommitStateUnknownException|^no reply/ => 0, 1 ],
	[ qr/^psql has ended: (?!.*ERROR).*connection to server was lost/ => 0, 1 ]);

my (%allowed, @surprises);
for my $entry ([ 'story0', 'done', scalar @steps ], map { journal($_) } @writers, 'consumer')
{
	my ($db, $kind, $detail) = @$entry;

	$allowed{$db} = [$detail] if $kind eq 'done';
	next if $kind ne 'failed';

	my (undef, @more) = @{ (first { $detail =~ $_->[0] } @failures) // [] };
	push @surprises, "$db: $detail" unless @more;
	$allowed{$db} = [ map { ($allowed{$db}[0] // 0) + $_ } @more ] if $db =~ /^story/;
}
is_deeply(\@surprises, [], 'the only failures are those of a lost server') or diag explain \@surprises;

# Returns a hash from each database to the step that it is at; to undef if it is at
# none that is allowed.
sub positions
{
	my $states = Story::observe($teller);
	my %positions;

	for my $db (keys %allowed, keys %$states)
	{
		$positions{$db} = first { $expected[$_] eq ($states->{$db} // '') } @{ $allowed{$db} // [] };
	}
	return (\%positions, $states);
}

sub all_in_place
{
	my ($name) = @_;
	my ($positions, $states) = positions();
	my @wrong = grep { !defined $positions->{$_} } sort keys %$positions;

	is("@wrong", '', $name);
	for my $db (@wrong)
	{
		my $step = $allowed{$db}[0] // 0;
		my %lines;

		$lines{$_} += 1 for split /\n/, $states->{$db} // '';
		$lines{$_} -= 1 for split /\n/, $expected[$step];
		diag "$db differs from step $step:";
		diag $lines{$_} > 0 ? "+ $_" : "- $_" for grep { $lines{$_} } sort keys %lines;
	}
	is(run_sql($teller->{sql}, 'TABLE file_work'), '', 'no file work is left');
	is_sound($node, 'then');
	return $positions;
}

reconnect($teller);
my $positions = all_in_place('what was acknowledged is there, and nothing is half done');
my @cut_short = grep { ($positions->{$_} // @steps) < @steps } sort keys %allowed;

cmp_ok(scalar @cut_short, '>=', $kills, 'the kills did interrupt stories');
note "$_ may be at step @{ $allowed{$_} }, and is at $positions->{$_}" for @cut_short;
note scalar(keys %allowed) . " stories, $kills kills";

my @consumed = map { $_->[2] } grep { $_->[1] eq 'read' } journal('consumer');
ok(@consumed, 'the consumer has read events');
is_deeply(
	\@consumed,
	[ split /\n/, run_sql($teller->{sql}, "SELECT $event FROM read_events(0, " . @consumed . ')') ],
	'it got each once, under the id that it still has');

for my $db (@cut_short)
{
	Story::take_step($teller, $db, $_) for $positions->{$db} + 1 .. @steps;
	$allowed{$db} = [ scalar @steps ];
}
all_in_place('every story can be told to its end');

is( run_sql(
		$teller->{sql}, q{
	SELECT version - 1, (SELECT count(*) FROM events WHERE table_name = 'iceberg' AND event_type = 'commit_table')
	FROM get_table('shared.iceberg')}),
	join('|', (scalar keys %allowed) x 2),
	'the shared table has one version and one event for each story');
is( join(' ', slurp_file($node->logfile) =~ /terminated by signal (\d+)/g),
	join(' ', map { 9 } grep { $_ eq 'backend' } @victims),
	'no backend died but by our hand');

#
# The check can fail: these stories stop after step 8, in doubt of step 9, and are damaged.
#
my %damage = (
	story_sound => 'SELECT 1',
	story_lost_change => 'SELECT 1',
	story_half_done => q{SELECT commit_table('DB.p', '/DB/p/1', '/DB/p/2')},
	story_lost_event =>
	  q{UPDATE catalog_internal.events SET database_name = 'other' WHERE database_name = 'DB' AND table_name = 'q'},
	story_lost_file => "\\! rm '$lake/DB.db/old/k=1/a'\n",
	story_left_file => "\\! touch '$lake/DB.db/left'\n");

for my $db (sort keys %damage)
{
	Story::take_step($teller, $db, $_) for 1 .. ($db =~ /lost_change/ ? 7 : 8);
	run_sql($teller->{sql}, 'SELECT publish_events();' . $damage{$db} =~ s/\bDB\b/$db/gr);
	$allowed{$db} = [ 8, 9 ];
}
($positions) = positions();
is_deeply([ grep { defined $positions->{$_} } sort keys %damage ],
	['story_sound'], 'each kind of damage is noticed');

close_psql($teller->{sql});
ok($gateway->stop, 'the gateway stops cleanly');

done_testing();
