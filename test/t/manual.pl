# The manual is true and whole: its SQL runs and gives what it shows, it describes
# everything public, and its links lead somewhere.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest 'start_node';
use File::Basename 'basename';
use Gateway;
use IcebergTable 'put_iceberg';
use Manual qw(parts prose play);
use ParquetFile qw(leaf footer framed put);
use PostgreSQL::Test::Utils;
use Test::More;

my ($docs) = grep { -d } map { "$FindBin::RealBin/$_/docs" } '..', '../..';
my %pages = map { basename($_) => slurp_file($_) } glob "$docs/*.md";

my $node = start_node('manual');
$node->safe_psql('template1', 'CREATE EXTENSION catalog');

sub rows
{
	my ($sql) = @_;

	return map { [ split /\|/, $_, -1 ] } split /\n/, $node->safe_psql('template1', $sql);
}

sub none
{
	my ($name, @problems) = @_;
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	ok(!@problems, $name) or diag join "\n", @problems;
}

#
# Examples
#

# Another catalog's gateway stands in for the metastore that is imported.
$node->safe_psql(
	'postgres', q{
	CREATE EXTENSION catalog;
	CREATE ROLE old_metastore;
	SELECT catalog.create_database('sales', 's3://lake/sales');
	SELECT catalog.create_table('sales.orders', 'id bigint', 'dt date');
	SELECT catalog.grant_privilege('select', 'catalog', 'hive', 'old_metastore')});
my $gateway = Gateway->start($node->connstr('postgres'), qw(--thrift 0 --anonymous old_metastore));
my $loopback = '127.0.0.1:' . $gateway->port('Thrift');

my %fixtures;
my (undef, @sections) = split /^-- (\w+\.md\b.*)\n/m, slurp_file("$FindBin::RealBin/data/manual.sql");
while (my ($keys, $sql) = splice @sections, 0, 2)
{
	$fixtures{$_} .= $sql for split ' ', $keys;
}

# Makes the files that the examples name, and points the examples at them.
sub localize
{
	my ($script, $directory) = @_;
	my $hundred_rows = framed(footer([ leaf('optional int64 id') ], groups => [ [ 100, {} ] ]));

	put("$directory/lake/orders/dt=2026-12-24/region=$_/0.parquet", $hundred_rows) for qw(eu us);
	put_iceberg("$directory/lake/visits", 1, 2);
	put("$directory/credentials", "[default]\naws_access_key_id = a\naws_secret_access_key = b\n");

	$script =~ s{/srv(?=/lake)|/etc/catalog}{$directory}g;
	$script =~ s{old-metastore:9083}{$loopback}g;

	# No example asks S3 for anything.  One that did must not reach Amazon.
	$script =~ s{(?="credentials_file")}{"endpoint": "http://$loopback", }g;
	return $script;
}

# Plays a page's blocks in a new database, each fixture at its heading.
sub play_page
{
	my ($name, $page) = @_;
	my $directory = PostgreSQL::Test::Utils::tempdir();
	my $script = delete $fixtures{$name} // '';

	for my $part (parts($page))
	{
		if ($part->{anchor}) { $script .= delete $fixtures{"$name#$part->{anchor}"} // ''; }
		elsif ($part->{language} eq 'sql') { $script .= $part->{text}; }
		elsif ($part->{file}) { put("$directory/$part->{file}", $part->{text}); }
	}
	$script .= "\\connect lake\nSELECT * FROM catalog.check_integrity();\n--> (0 rows)\n";

	$node->safe_psql(
		'postgres', q{
		DROP DATABASE IF EXISTS lake WITH (FORCE);
		SELECT format('DROP ROLE %I', rolname) FROM pg_roles
		WHERE oid >= 16384 AND rolname <> 'old_metastore' \gexec
		CREATE DATABASE lake});
	return play($node->connstr('lake'), $directory, localize($script, $directory));
}

# Whether a gateway runs with these options, on ports that are free.
sub starts
{
	my ($options) = @_;

	return Gateway->start($node->connstr('lake') . ' user=gateway',
		split ' ', $options =~ s/\b\d+\b/0/gr)->stop;
}

for my $name (sort grep { $pages{$_} =~ /^ *```sql/m } keys %pages)
{
	none("the examples of $name", play_page($name, $pages{$name}));
	next unless $name eq 'engines.md';

	ok(starts($pages{$name} =~ /catalog-gateway --db '.*?' \\\n(.*)/), 'its gateway starts');
	ok(starts(slurp_file("$docs/../packaging/catalog-gateway.default") =~ /^OPTIONS="(.*)"/m),
		'and so does the service, with the options that it is shipped with');
}
none('every fixture has its page and heading', keys %fixtures);
none('no SQL hides in a block that is not run',
	grep { /^\s*(SELECT|CALL|EXPLAIN|INSERT|CREATE|ALTER) /m }
	map { $_->{text} } grep { $_->{text} && $_->{language} !~ /^(sql|hql|sh)$/ }
	map { parts($_) } values %pages);

my @faulty = (
	"SELECT 1;\n--> 2",
	"VALUES (1), (2);\n--> 1",
	"SELECT 3;\n--> (0 rows)",
	"SELECT 4;\n--> ERROR:  division by zero",
	'SELECT 5 / 0;', 'COMMIT;', '\copy pg_class TO /missing/file');
is_deeply(
	[ map { /(.*)/ } play_page('', join '', map { "```sql\n$_\n```\n" } @faulty, '\quit') ],
	[ (map { /(.*)/ } @faulty), 'psql ended at: \quit' ],
	'faulty examples are caught');

#
# The reference
#

# For each function and view, the page to which the index sends the reader.
my %index;
my ($index) = $pages{'reference.md'} =~ /^## Index\n(.*?)^## /ms;
for my $row ($index =~ /^\| \[.*/mg)
{
	my (undef, $links, $functions, $views) = split /\|/, $row, -1;
	my ($page) = $links =~ /\((\w+\.md)/;

	$index{"function $_"} = $page for $functions =~ /`(\w+)`/g;
	$index{"view $_"} = $page for $views =~ /`(\w+)`/g;
}

# Whether a signature on the page has just these arguments, in this order.
sub has_signature
{
	my ($page, $function, $arguments) = @_;

	return grep { join(' ', /(?:^|,)[\s\[]*(\w+)/g) eq $arguments } $page =~ /\b$function\((.*?)\)/sg;
}

my @undocumented;
for my $object (
	rows(
		q{
		SELECT 'function', proname,
		       array_to_string(proargnames[:pronargs], ' '), array_to_string(proargnames[pronargs + 1:], ' ')
		FROM pg_proc WHERE pronamespace = 'catalog'::regnamespace
		UNION ALL
		SELECT 'view', table_name, '', string_agg(column_name, ' ')
		FROM information_schema.columns WHERE table_schema = 'catalog' GROUP BY table_name}))
{
	my ($kind, $name, $arguments, $columns) = @$object;
	my $home = delete $index{"$kind $name"};

	if (!$home)
	{
		push @undocumented, "$kind $name is not in the index";
		next;
	}

	my $page = prose($pages{$home});
	push @undocumented, "$home lacks $name($arguments)"
	  if $kind eq 'function' ? !has_signature($page, $name, $arguments) : $page !~ /`$name`/;

	# The conventions cover the columns that name a row.
	push @undocumented, map { "$home lacks the column $_ of $name" }
	  grep { !/^(catalog|database|table|full)_name$/ && $page !~ /\b$_\b/ } split ' ', $columns;
}
none('every function and view is described, with its arguments and columns', @undocumented);
none('the index names nothing else', keys %index);

my @settings = rows(
	q{
	LOAD 'catalog';
	SELECT name, current_setting(name),
	       CASE context WHEN 'user' THEN 'anyone' WHEN 'sighup' THEN 'reload' ELSE context END
	FROM pg_settings WHERE name LIKE 'catalog.%'});
is_deeply(
	[ sort map { tr/`//dr =~ s/ *\| */|/gr }
		  $pages{'settings.md'} =~ s/ †//gr =~ /^\| (`[^|]*\|[^|]*\| \w+) \|/mg ],
	[ sort map { join '|', @$_ } @settings ],
	'settings.md has every setting, with its default and who may set it');

my ($help) = run_command([qw(catalog-gateway --help)]);
is_deeply(
	[ sort map { /`(--[\w-]+)/g } $pages{'gateway.md'} =~ /^\| (`--.*?) \|/mg ],
	[ sort $help =~ /^  (--[\w-]+)/mg ],
	'gateway.md has every option');

#
# Links
#

my %files = (
	'README.md' => slurp_file("$docs/../README.md"),
	map { ("docs/$_" => $pages{$_}) } keys %pages);
my (@broken, %linked);
for my $name (sort keys %files)
{
	for my $link (grep { !/^https?:/ } prose($files{$name}) =~ /\]\((\S+?)\)/g)
	{
		my ($file, $anchor) = split /#/, $link;
		my $target = $file eq '' ? $name : $name =~ s{[^/]+$}{$file}r =~ s{^docs/\.\./}{}r;

		$linked{$target} = 1 if $name =~ /^(README|docs\/reference)\.md$/;
		push @broken, "$name: $link"
		  if !-f "$docs/../$target"
		  || $anchor && !grep { ($_->{anchor} // '') eq $anchor } parts($files{$target});
	}
}
none('every link leads to a page and a heading', @broken);
none('the README or the reference leads to every page', grep { !$linked{"docs/$_"} } keys %pages);

done_testing();
