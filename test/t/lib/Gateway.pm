# Running catalog-gateway on loopback.
package Gateway;

use strict;
use warnings FATAL => 'all';

use Carp 'croak';
use IPC::Run;
use PostgreSQL::Test::Utils;
use Time::HiRes 'usleep';

# Gateway->start($node->connstr('postgres'), qw(--thrift 0 --anonymous alice))
# returns once it is ready.  It is killed when the object goes.
sub start
{
	my ($class, $conninfo, @options) = @_;
	my $self = bless { log => PostgreSQL::Test::Utils::tempdir() . '/log' }, $class;

	$self->{process} = IPC::Run::start([ 'catalog-gateway', '--db', $conninfo, @options ],
		'<', \undef, '2>', $self->{log});
	croak $self->output if $self->wait_for_log(qr/Z ready$|: error: /m) =~ /: error: /;
	return $self;
}

sub pid
{
	my ($self) = @_;

	return $self->{process}{KIDS}[0]{PID};
}

# What it has logged.
sub output
{
	my ($self) = @_;

	return slurp_file($self->{log});
}

sub wait_for_log
{
	my ($self, $pattern) = @_;

	for (1 .. 100 * $PostgreSQL::Test::Utils::timeout_default)
	{
		my $output = $self->output;

		return $output if $output =~ $pattern;
		usleep(10_000);
	}
	croak "the gateway never logged $pattern";
}

# Of 'Thrift' or 'REST'.
sub port
{
	my ($self, $protocol) = @_;
	my ($port) = $self->output =~ /listening for $protocol on \S+:(\d+)/;

	return $port;
}

# Returns whether it stopped cleanly.
sub stop
{
	my ($self) = @_;
	my $process = delete $self->{process};

	$process->signal('TERM');
	return $process->finish;
}

sub kill9
{
	my ($self) = @_;
	my $process = delete $self->{process};

	$process->signal('KILL');
	$process->finish;
}

sub DESTROY
{
	my ($self) = @_;
	local $? = $?;

	$self->{process}->kill_kill(grace => 1) if $self->{process};
	return;
}

1;
