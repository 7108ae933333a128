# A credentials file gives the same keys however it was typed or saved, or says what is wrong.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog start_psql);
use Digest::SHA qw(hmac_sha256 sha256_hex);
use IO::Socket::INET;
use ParquetFile 'put';
use PostgreSQL::Test::Utils;
use Test::More;

my $secret = '#a;b/c=d:e"';
my $plain = <<"END";
[default]
aws_access_key_id = ID
aws_secret_access_key = $secret
aws_session_token = token==
# aws_access_key_id = OLD

[other]
aws_access_key_id = OTHER
END

my $store = IO::Socket::INET->new(
	LocalAddr => '127.0.0.1',
	Listen => 1,
	Timeout => $PostgreSQL::Test::Utils::timeout_default) or die $!;
my $port = $store->sockport;
my $file = put(PostgreSQL::Test::Utils::tempdir() . '/credentials', $plain);
my $node = start_catalog('credentials');

$node->safe_psql(
	'postgres', qq{
	SELECT catalog.create_storage('s3', 's3://lake',
		'{"endpoint": "http://127.0.0.1:$port", "credentials_file": "$file"}');
	SELECT catalog.create_table('t', 'c int', location => 's3://lake/t')});

# The key id and the token of a request, and whether the secret signed it.
sub keys_in
{
	my ($request) = @_;
	my %headers = map { /^([\w-]+): ?(.*)/ ? (lc $1, $2) : () } split /\r\n/, $request;
	my ($path, $query) = $request =~ /^GET (\S*?)\?(\S*)/;
	my ($id, $scope, $names, $signature) = $headers{authorization} =~
	  m{Credential=(.*?)/(\S+), ?SignedHeaders=(\S+), ?Signature=(\w+)};
	my $canonical = join "\n", 'GET', $path, $query, (map { "$_:$headers{$_}" } split /;/, $names),
	  '', $names, $headers{'x-amz-content-sha256'};
	my $key = "AWS4$secret";

	$key = hmac_sha256($_, $key)
	  for split(m{/}, $scope),
	  join("\n", 'AWS4-HMAC-SHA256', $headers{'x-amz-date'}, $scope, sha256_hex($canonical));
	return join ' ', $id, $headers{'x-amz-security-token'},
	  unpack('H*', $key) eq $signature ? 'signed' : 'missigned';
}

for my $case (
	[ 'as Amazon writes it', $plain ],
	[ 'as Windows saves it', "\xEF\xBB\xBF$plain" =~ s/\n/\r\n/gr ],
	[ 'with CR alone', $plain =~ tr/\n/\r/r ],
	[ 'with no last line end', $plain =~ s/\n# .*//sr ],
	[ 'with comments after values', $plain =~ s/(?<=.)$/  # checked/mgr ],
	[ 'in double quotes', $plain =~ s/ = (.*)/ = "$1"\t; checked/gr ],
	[ 'in single quotes', $plain =~ s/ = (.*)/='$1'/gr ],
	[ 'with colons', $plain =~ s/ = /: /gr ],
	[ 'with blanks and capitals', $plain =~ s/\[(\w+)\]/ [ $1 ] /gr =~ s/^(aws\w+)/\t\U$1/mgr ])
{
	put($file, $case->[1]);

	my $lister = start_psql($node, 'lister', q{SELECT catalog.list_files('t')});
	my $connection = $store->accept or die +($lister->())[1];
	my $request = do { local $/ = "\r\n\r\n"; <$connection> };

	print $connection "HTTP/1.1 403 Forbidden\r\nContent-Length: 0\r\n\r\n";
	close $connection;
	$lister->();
	is(keys_in($request), 'ID token== signed', $case->[0]);
}

close $store;
for my $case (
	[ 'it has no line "[default]"', '' ],
	[ 'profile "default" has no aws_access_key_id', $plain =~ s/ ID//r ],
	[ 'profile "default" has no aws_secret_access_key', $plain =~ s/^aws_secret.*//mr ],
	[
		'the key on line 2 has a space, or a character that is not printable ASCII',
		$plain =~ s/ID/ID\xC2\xA0/r =~ s/\n/\r\n/gr
	],
	[ 'line 4 is longer than 16384 bytes', $plain =~ s/token==/'t' x 20_000/er ],
	[ 'it is not UTF-8 text', "\xFF\xFE" . $plain =~ s/(.)/$1\0/sgr ])
{
	put($file, $case->[1]);
	like(
		($node->psql('postgres', q{SELECT catalog.list_files('t')}))[2],
		qr/ERROR:  could not use credentials file "\Q$file": $case->[0]\E$/, $case->[0]);
}

done_testing();
