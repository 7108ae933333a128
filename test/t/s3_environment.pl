# Requests to S3 take neither a proxy nor credentials from the server's environment.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog start_psql);
use IO::Select;
use IO::Socket::INET;
use PostgreSQL::Test::Utils;
use Test::More;

my ($store, $proxy) =
  map { IO::Socket::INET->new(LocalAddr => '127.0.0.1', Listen => 1) or die $! } 1 .. 2;

local @ENV{qw(http_proxy HTTP_PROXY all_proxy ALL_PROXY)} =
  ('http://127.0.0.1:' . $proxy->sockport) x 4;
local @ENV{qw(AWS_ACCESS_KEY_ID AWS_SECRET_ACCESS_KEY)} = qw(hunter1 hunter2);
delete local @ENV{qw(no_proxy NO_PROXY)};

my $node = start_catalog('environment');
my $port = $store->sockport;
$node->safe_psql('postgres', qq{
	SELECT catalog.create_storage('s3', 's3://lake', '{"endpoint": "http://127.0.0.1:$port"}');
	SELECT catalog.create_table('t', 'c int', location => 's3://lake/t')});

my $lister = start_psql($node, 'lister', q{SELECT catalog.list_files('t')});
my ($asked) = IO::Select->new($store, $proxy)->can_read($PostgreSQL::Test::Utils::timeout_default);
my $connection = $asked->accept;
my $request = do { local $/ = "\r\n\r\n"; <$connection> };
print $connection "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n";
close $connection;

is($asked->sockport, $port, 'the request goes straight to the endpoint');
unlike($request, qr/authorization|hunter/i, 'and unsigned');
like(($lister->())[1], qr/HTTP status 403/, 'and its answer comes back');
done_testing();
