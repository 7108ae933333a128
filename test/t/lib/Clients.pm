# Clients that keep their connection: of SQL, of Thrift and of REST.
package Clients;

use strict;
use warnings FATAL => 'all';

use Carp 'croak';
use Exporter 'import';
use IO::Socket::INET;
use IPC::Open3;
use JSON::PP;
use PostgreSQL::Test::Utils;
use Symbol 'gensym';

our @EXPORT_OK = qw(patiently open_psql close_psql run_sql open_port exchange call_thrift
  call_rest thrift_request flag i32 i64 text_map);

# Neither a peer that has gone nor one that hangs may take the test with it.
sub patiently
{
	my ($exchange) = @_;
	local $SIG{PIPE} = 'IGNORE';
	local $SIG{ALRM} = sub { croak 'timed out' };

	alarm $PostgreSQL::Test::Utils::timeout_default;
	my @result = $exchange->();
	alarm 0;
	return wantarray ? @result : $result[0];
}

sub open_psql
{
	my ($conninfo) = @_;
	my $errors = gensym;
	my $pid = open3(my $in, my $out, $errors, qw(psql -XAtq -v ON_ERROR_STOP=1), $conninfo);

	return { pid => $pid, in => $in, out => $out, errors => $errors };
}

sub close_psql
{
	my ($psql) = @_;
	local $SIG{PIPE} = 'IGNORE';
	local $? = $?;

	close $psql->{in};
	waitpid $psql->{pid}, 0;
}

# Returns the script's output.  An error is raised, and ends the session.
sub run_sql
{
	my ($psql, $script) = @_;
	my $output = '';
	my $finished = patiently(
		sub {
			print { $psql->{in} } "$script;\n\\echo -- done\n";
			while (my $line = readline $psql->{out})
			{
				return 1 if $line eq "-- done\n";
				$output .= $line;
			}
			return 0;
		});

	croak 'psql has ended: ', readline $psql->{errors} unless $finished;
	chomp $output;
	return $output;
}

sub open_port
{
	my ($port) = @_;

	return IO::Socket::INET->new("127.0.0.1:$port") // croak "no reply from port $port: $!";
}

# Sends a request, and returns what the reader makes of the reply.
sub exchange
{
	my ($socket, $request, $reader) = @_;
	my @reply = patiently(sub { print {$socket} $request and $reader->() or () });

	return @reply && $reply[0] ? @{ $reply[0] } : croak 'no reply';
}

sub read_exactly
{
	my ($socket, $length) = @_;
	my $bytes = '';

	return (read($socket, $bytes, $length) // -1) == $length ? $bytes : undef;
}

# In Thrift, a scalar is a string, an array a list, and a hash a struct by field id.
sub flag { my ($on) = @_; return \[ 2, pack('C', $on) ]; }
sub i32 { my ($n) = @_; return \[ 8, pack('l>', $n) ]; }
sub i64 { my ($n) = @_; return \[ 10, pack('q>', $n) ]; }
sub text_map { my @texts = @_; return \[ 13, pack('C C N (N/a)*', 11, 11, @texts / 2, @texts) ]; }

# Returns a value's type and its bytes.
sub encode
{
	my ($value) = @_;

	return [ 11, pack('N/a', $value) ] unless ref $value;
	return $$value if ref $value eq 'REF';
	if (ref $value eq 'ARRAY')
	{
		my @items = map { encode($_) } @$value;

		return [ 15, pack('C N (a*)*', $items[0][0], scalar @items, map { $_->[1] } @items) ];
	}

	my $fields = '';
	for my $id (sort keys %$value)
	{
		my ($type, $bytes) = @{ encode($value->{$id}) };

		$fields .= pack('C n a*', $type, $id, $bytes);
	}
	return [ 12, "$fields\0" ];
}

sub thrift_request
{
	my ($method, @arguments) = @_;
	my $struct = encode({ map { $_ => $arguments[ $_ - 1 ] } 1 .. @arguments })->[1];

	return pack('N N/a N a*', 0x80010001, $method, 1, $struct);
}

# A framed call.  Returns the bytes of the result, or raises those of an exception.
sub call_thrift
{
	my ($socket, $method, @arguments) = @_;
	my ($kind, $result) = exchange(
		$socket,
		pack('N/a', thrift_request($method, @arguments)),
		sub {
			my $length = read_exactly($socket, 4) // return;
			my $reply = read_exactly($socket, unpack('N', $length)) // return;

			return [ (unpack('N N/a N a*', $reply))[ 0, 3 ] ];
		});

	# A result is field 0, or there is none.
	return $result if $kind == 0x80010002 && $result =~ /\A(\0\z|.\0\0)/s;
	croak "$method raised " . $result =~ tr/ -~//cdr;
}

# Returns the body, or raises the status and the body of an error.
sub call_rest
{
	my ($socket, $method, $path, $document) = @_;
	my $content = $document ? encode_json($document) : '';
	my ($status, $body) = exchange(
		$socket,
		"$method /v1/$path HTTP/1.1\r\nHost: localhost\r\n"
		  . 'Content-Length: ' . length($content) . "\r\n\r\n$content",
		sub {
			my $head = do { local $/ = "\r\n\r\n"; readline $socket } // return;
			my ($code) = $head =~ m{\AHTTP/1.1 (\d+).*\r\n\r\n\z}s or return;
			my ($length) = $method eq 'HEAD' ? () : $head =~ /^Content-Length: (\d+)/mi;

			return [ $code, read_exactly($socket, $length // 0) // return ];
		});

	return $body if $status < 300;
	croak "$method $path gave $status $body";
}

1;
