# One gateway, and one client's connection, outlast a restart and a promotion.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog);
use Clients qw(open_port call_thrift call_rest);
use Gateway;
use PostgreSQL::Test::Cluster;
use Test::More;

sub create_catalog
{
	my ($socket, $name) = @_;

	return call_thrift($socket, create_catalog => { 1 => { 1 => $name } });
}

my $primary = start_catalog('primary');
my $standby = PostgreSQL::Test::Cluster->new('standby');

$primary->safe_psql('postgres', 'CREATE ROLE engine SUPERUSER');
$primary->backup('empty');
$standby->init_from_backup($primary, 'empty', has_streaming => 1);
$standby->start;

my @options = qw(--thrift 0 --rest 0 --anonymous engine);
my $both = sprintf('dbname=postgres host=%s,%s port=%d,%d',
	$standby->host, $primary->host, $standby->port, $primary->port);
my $gateway = Gateway->start($both, @options);
my $client = open_port($gateway->port('Thrift'));
my $rest = open_port($gateway->port('REST'));
my $names = 'SELECT string_agg(catalog_name, $$ $$ ORDER BY catalog_name) FROM catalog.catalogs';

create_catalog($client, 'one');
is($primary->safe_psql('postgres', $names), 'one', 'of two hosts, it takes the primary');

$primary->restart;
create_catalog($client, 'two');
is($primary->safe_psql('postgres', $names), 'one two', 'a write after a restart is not lost');

$primary->wait_for_catchup($standby);
my $reader = Gateway->start($standby->connstr('postgres'), @options, '--read-only');
like(call_thrift(open_port($reader->port('Thrift')), 'get_catalogs'),
	qr/one.*two/s, 'a standby serves reads');
ok($reader->stop, 'its gateway stops cleanly');

$primary->stop('immediate');
like(eval { call_rest($rest, POST => 'namespaces', { namespace => ['late'] }) } // $@,
	qr/ gave 503 /, 'with no primary, REST says that the service is unavailable');
like(
	eval { create_catalog($client, 'never') } // $@,
	qr/the database is unavailable/,
	'and Thrift refuses a write');

$standby->promote;
create_catalog($client, 'zed');
is($standby->safe_psql('postgres', $names), 'one two zed', 'it follows a promotion');
call_rest($rest, POST => 'namespaces', { namespace => ['late'] });
is($standby->safe_psql('postgres', q{SELECT catalog.database_exists('late')}), 't', 'over REST too');

ok($gateway->stop, 'it stops cleanly');
unlike($gateway->output, qr/^(?!\d{4}-\S+Z )/m, 'each message is one line');

done_testing();
