# One gateway, and one client's connection, outlast a restart and a promotion.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog);
use Gateway;
use IO::Socket::INET;
use PostgreSQL::Test::Cluster;
use Test::More;

sub connect_to
{
	my ($gateway) = @_;

	return IO::Socket::INET->new('127.0.0.1:' . $gateway->port('Thrift'))
	  // BAIL_OUT("could not connect: $!");
}

# Makes a framed call, and returns the reply's bytes.
sub call
{
	my ($socket, $method, $arguments) = @_;

	print {$socket} pack('N/a', pack('N N/a N a* x', 0x80010001, $method, 1, $arguments // ''));
	read($socket, my $length, 4) or return 'no reply';
	read($socket, my $reply, unpack('N', $length));
	return $reply;
}

# The name is field 1 of field 1 of argument 1.
sub create_catalog
{
	my ($socket, $name) = @_;

	return call($socket, 'create_catalog', pack('Cn Cn Cn N/a xx', 12, 1, 12, 1, 11, 1, $name));
}

my $primary = start_catalog('primary');
my $standby = PostgreSQL::Test::Cluster->new('standby');

$primary->safe_psql('postgres', 'CREATE ROLE engine SUPERUSER');
$primary->backup('empty');
$standby->init_from_backup($primary, 'empty', has_streaming => 1);
$standby->start;

my @options = qw(--thrift 0 --anonymous engine);
my $both = sprintf('dbname=postgres host=%s,%s port=%d,%d',
	$standby->host, $primary->host, $standby->port, $primary->port);
my $gateway = Gateway->start($both, @options);
my $client = connect_to($gateway);
my $names = 'SELECT string_agg(catalog_name, $$ $$ ORDER BY catalog_name) FROM catalog.catalogs';

create_catalog($client, 'one');
is($primary->safe_psql('postgres', $names), 'one', 'of two hosts, it takes the primary');

$primary->restart;
create_catalog($client, 'two');
is($primary->safe_psql('postgres', $names), 'one two', 'a write after a restart is not lost');

$primary->wait_for_catchup($standby);
my $reader = Gateway->start($standby->connstr('postgres'), @options, '--read-only');
like(call(connect_to($reader), 'get_catalogs'), qr/one.*two/s, 'a standby serves reads');
ok($reader->stop, 'its gateway stops cleanly');

$primary->stop('immediate');
like(
	create_catalog($client, 'never'),
	qr/the database is unavailable/,
	'with no primary, a write is refused');

$standby->promote;
create_catalog($client, 'zed');
is($standby->safe_psql('postgres', $names), 'one two zed', 'it follows a promotion');

ok($gateway->stop, 'it stops cleanly');
unlike($gateway->output, qr/^(?!\d{4}-\S+Z )/m, 'each message is one line');

done_testing();
