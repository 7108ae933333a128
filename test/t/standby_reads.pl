# Every reading function, Thrift method and REST endpoint succeeds on a hot standby,
# and answers as it does on the primary.  standby.pl does the same for the views.
use strict;
use warnings FATAL => 'all';

use FindBin;
use lib "$FindBin::RealBin/lib";

use CatalogTest qw(start_catalog load manual_page);
use Clients qw(open_psql close_psql run_sql open_port call_thrift call_rest flag i32 i64);
use Gateway;
use IcebergTable qw(put_iceberg);
use JSON::PP;
use ParquetFile qw(leaf footer framed put);
use PostgreSQL::Test::Cluster;
use PostgreSQL::Test::Utils;
use Test::More;

my $primary = start_catalog('primary', q{search_path = 'public, catalog'});
my $standby = PostgreSQL::Test::Cluster->new('standby');
my $lake = PostgreSQL::Test::Utils::tempdir();
my $parquet = put("$lake/found/k=1/f", framed(footer([ leaf('optional int32 a') ], groups => [ [ 1, {} ] ])));
my $metadata = put_iceberg("$lake/berg", 1, 2);

$primary->backup('empty');
$standby->init_from_backup($primary, 'empty', has_streaming => 1);
$standby->start;

# The primary will keep a copy of the new table's metadata, but has none yet.
load($primary, 'everything.sql');
my $token = $primary->safe_psql(
	'postgres', qq{
	CREATE ROLE engine SUPERUSER;
	SELECT create_storage('lake', '$lake'), register_table('sales.berg', '$metadata'),
	       create_table('found', 'a int', 'k int', location => '$lake/found'),
	       create_table('listed', 'a int', 'k int', location => '$lake/found'),
	       add_partition('listed', 'k=1'), create_type('point', 'struct<x:int>'),
	       set_column_statistics('hours', 'line', '{"max_length": 9}', 'hour=23') \\gset
	SELECT publish_events() \\gset
	SELECT create_token('stays')});
$primary->wait_for_catchup($standby);

my @servers = map { { sql => open_psql($_->connstr('postgres')) } } $standby, $primary;
for my $server ([ $servers[0], $standby, '--read-only' ], [ $servers[1], $primary ])
{
	my ($clients, $node, @options) = @$server;

	$clients->{gateway} =
	  Gateway->start($node->connstr('postgres'), qw(--thrift 0 --rest 0 --anonymous engine), @options);
	$clients->{$_} = open_port($clients->{gateway}->port($_)) for qw(Thrift REST);
}

# The standby goes first, so that it gains nothing by what the primary may write.
sub alike
{
	my ($name, $read) = @_;
	my @answers = map { scalar eval { $read->($_) } // return fail("$name: $@") } @servers;
	local $Test::Builder::Level = $Test::Builder::Level + 1;

	is($answers[0], $answers[1], $name);
	return $answers[0];
}

#
# SQL
#
my @calls = (
	q{get_database('sales')}, q{database_exists('sales')}, q{use('default')},
	q{default_catalog()}, q{default_database()},
	q{get_table('sales.orders')}, q{table_exists('hours')},
	q{get_partitions('hours', 'hour = 7')}, q{count_partitions('hours')},
	q{partition_gaps('hours', 'hour')}, q{location_owner('/logs/hour=7/f')},
	q{get_column_statistics('hours')},
	q{get_function('sales.mask')}, q{function_exists('sales.mask')},
	q{describe('sales.orders')}, q{search('*')}, q{show_create_table('sales.orders')},
	q{execute('SHOW TABLES IN sales; SHOW PARTITIONS hours; DESCRIBE EXTENDED hours')},
	q{has_privilege('select', 'table', 'sales.kept', 'reader')},
	q{last_event_id()}, q{read_events(last_event_id() - 3)},
	q{list_files('listed')}, q{list_files('sales.cached')}, q{is_cached('sales.cached')},
	qq{parquet_schema('$parquet')}, qq{parquet_statistics('$parquet')},
	(map { "iceberg_$_('sales.berg')" } qw(metadata snapshots manifests files)),
	q{get_valid_txns()}, q{get_valid_write_ids('sales.acid')},
	q{resolve_pool('u', '{loaders}')}, q{validate_resource_plan('day')},
	q{check_integrity()},
	q{recover_partitions('found', dry_run => true)},
	qq{crawl('$lake', 'sales', dry_run => true)},
	q{relocate('/logs', '/archive', dry_run => true)},
	q{type_fields('struct<a:int>')}, q{can_widen('int', 'bigint')}, q{to_iceberg('int')},
	q{to_postgres('int')}, q{partition_spec('{k}', '{1}')});

for my $from (@calls, 'parts.orders')
{
	alike($from, sub { run_sql($_[0]{sql}, "SELECT * FROM $from") });
}

# Each export has its own id and time.
my @exports = (q{export_database('sales')}, q{export_changes('sales', last_event_id() - 3)});
for my $from (@exports)
{
	alike($from, sub { run_sql($_[0]{sql}, "SELECT line - 'export' - 'exported_at' FROM $from line") });
}

my %called = map { /^(\w+)/ => 1 } @calls, @exports;
my @reading = split /\n/, run_sql(
	$servers[0]{sql}, q{
	SELECT proname FROM pg_proc WHERE pronamespace = 'catalog'::regnamespace
	  AND (provolatile <> 'v' OR (prokind = 'f' AND 'dry_run' = ANY (proargnames)))});
is(join(' ', grep { !$called{$_} } @reading), '', 'no reading function is left out');

#
# Thrift: the arguments, and the methods that take them
#
my @hours = qw(default hours);
my %hours = (1 => 'default', 2 => 'hours');
my %hours_in_catalog = (1 => 'hive', 2 => 'default', 3 => 'hours');
my %lines = (1 => 'sales', 2 => 'lines');
my %of_table = (1 => i32(3), 2 => 'sales', 3 => 'kept');
my $recent = i64(run_sql($servers[0]{sql}, 'SELECT last_event_id() - 3'));
my @methods = (
	[ [], qw(getName getVersion getStatus get_metastore_db_uuid get_catalogs get_all_databases
		  get_all_functions get_dataconnectors get_role_names get_current_notificationEventId
		  get_open_txns get_open_txns_info get_all_materialized_view_objects_for_rewriting) ],
	[ [ {} ], qw(get_databases_req show_locks show_compact get_open_txns_req
		  get_active_resource_plan get_all_resource_plans) ],
	[ [ 'hive.metastore.warehouse.dir', 'none' ], 'get_config_value' ],
	[ ['hive.metastore.try.direct.sql'], 'getMetaConf' ],
	[ [ { 1 => 'hive' } ], qw(get_catalog get_all_stored_procedures) ],
	[ ['sales'], qw(get_database get_databases get_all_tables get_materialized_views_for_rewriting) ],
	[ [ { 1 => 'sales' } ], qw(get_database_req get_functions_req) ],
	[ [ 'sales', '*' ], qw(get_tables get_table_meta get_functions) ],
	[ [ 'sales', '*', 'MANAGED_TABLE' ], 'get_tables_by_type' ],
	[ [ { 1 => 'hive', 2 => 'sales', 3 => '*', 4 => i32(0) } ], 'get_tables_ext' ],
	[ [ 'sales', 'hive_filter_field_owner__ like ".*"' ], 'get_table_names_by_filter' ],
	[ [ 'sales', [qw(orders berg big)] ], 'get_table_objects_by_name' ],
	[ [ { 1 => 'sales', 2 => [qw(orders berg big)] } ], 'get_table_objects_by_name_req' ],
	[ [@hours], qw(get_table get_fields get_fields_with_environment_context get_schema
		  get_schema_with_environment_context get_partitions get_partitions_with_auth
		  get_partitions_pspec get_partition_names) ],
	[ [ \%hours ], qw(get_table_req get_partition_names_req) ],
	[ [ \%hours_in_catalog ], qw(get_fields_req get_schema_req get_partitions_req
		  get_partitions_with_specs fetch_partition_names_req) ],
	[ [ @hours, [7] ], qw(get_partition get_partition_with_auth get_partitions_ps
		  get_partitions_ps_with_auth get_partition_names_ps) ],
	[ [ +{ %hours_in_catalog, 4 => [7] } ],
		qw(get_partition_req get_partitions_ps_with_auth_req get_partition_names_ps_req) ],
	[ [ @hours, 'hour=7' ], qw(get_partition_by_name get_partitions_by_filter
		  get_num_partitions_by_filter get_part_specs_by_filter) ],
	[ [ +{ %hours_in_catalog, 4 => 'hour=7' } ], 'get_partitions_by_filter_req' ],
	[ [ @hours, ['hour=7'] ], 'get_partitions_by_names' ],
	[ [ +{ %hours, 3 => ['hour=7'] } ], 'get_partitions_by_names_req' ],
	[ [ +{ %hours, 3 => [ { 1 => 'hour', 2 => 'int' } ] } ], 'get_partition_values' ],
	[ ['hour=7'], qw(partition_name_to_vals partition_name_to_spec) ],
	[ [ [7], flag(0) ], 'partition_name_has_valid_characters' ],
	[ [qw(sales orders id)], 'get_table_column_statistics' ],
	[ [ { 1 => 'sales', 2 => 'orders', 3 => ['id'] } ], 'get_table_statistics_req' ],
	[ [ @hours, 'hour=23', 'line' ], 'get_partition_column_statistics' ],
	[ [ +{ %hours, 3 => ['line'], 4 => ['hour=23'] } ], qw(get_partitions_statistics_req get_aggr_stats_for) ],
	[ [ \%lines ], qw(get_primary_keys get_all_table_constraints) ],
	[ [ { 3 => 'sales', 4 => 'lines' } ], 'get_foreign_keys' ],
	[ [ { 1 => 'hive', 2 => 'sales', 3 => 'lines' } ],
		map { "get_${_}_constraints" } qw(unique not_null default check) ],
	[ [qw(sales mask)], 'get_function' ],
	[ [ { 1 => 'hive', 2 => 'sales', 3 => 'nightly' } ], 'get_stored_procedure' ],
	[ [ { 1 => 'crm' } ], 'get_dataconnector_req' ],
	[ ['point'], qw(get_type get_type_all) ],
	[ [qw(sales orders)], qw(get_indexes get_index_names) ],
	[ [qw(sales orders by_total)], 'get_index_by_name' ],
	[ [ 'reader', i32(1), \%of_table ], 'list_privileges' ],
	[ [ \%of_table, 'reader' ], 'get_privilege_set' ],
	[ [ 'reader', i32(1) ], 'list_roles' ],
	[ [ { 1 => 'reader' } ], 'get_principals_in_role' ],
	[ [ { 1 => 'reader', 2 => i32(1) } ], 'get_role_grants_for_principal' ],
	[ [ { 1 => $recent } ], 'get_next_notification' ],
	[ [ { 1 => $recent, 2 => 'default' } ], 'get_notification_events_count' ],
	[ [ { 1 => 'sales', 2 => 'acid' } ], 'get_max_allocated_table_write_id' ],
	[ [ { 1 => ['sales.acid'] } ], 'get_valid_write_ids' ],
	[ [ i64(3) ], 'get_latest_txnid_in_conflict' ],
	[ [ { 1 => 'day' } ], qw(get_resource_plan validate_resource_plan get_triggers_for_resourceplan) ]);

for my $row (@methods)
{
	my ($arguments, @names) = @$row;

	for my $method (@names)
	{
		alike($method, sub { unpack 'H*', call_thrift($_[0]{Thrift}, $method, @$arguments) });
		$called{"Thrift $method"} = 1;
	}
}

my @served = map { /`(\w+)`/g } manual_page('metastore_methods.md') =~ /^\|([^|]+)\| Served/mg;
cmp_ok(scalar @served, '>', 100, 'the manual lists the methods');
is(join(' ', grep { /^(get|list_|show_|fetch_)/ && !$called{"Thrift $_"} } @served),
	'', 'no reading method is left out');

#
# REST
#
sub rest_alike
{
	my (@request) = @_;

	return alike("@request[0, 1]", sub { call_rest($_[0]{REST}, @request) });
}

my $config = decode_json(rest_alike(GET => 'config'));
my $table = 'namespaces/sales/tables/berg';
my $plan = decode_json(rest_alike(POST => "$table/plan", { 'min-rows-requested' => 1 }));
my %values = (prefix => 'hive', namespace => 'sales', table => 'berg', view => 'copied',
	'plan-id' => $plan->{'plan-id'});

rest_alike(POST => "$table/tasks", { 'plan-task' => $plan->{'plan-tasks'}[0] });
rest_alike(DELETE => "$table/plan/$plan->{'plan-id'}");
for (@{ $config->{endpoints} })
{
	my ($method, $path) = m{^(GET|HEAD) /v1/(.*)} or next;

	# That view's file is gone, which only the primary minds.
	next if $method eq 'GET' && $path =~ /\{view\}/;
	rest_alike($method => $path =~ s/\{(.*?)\}/$values{$1}/gr);
}
is( run_sql(
		$servers[0]{sql}, qq{
	SELECT status FROM serve_rest('POST', '/v1/oauth/tokens', NULL,
	    'grant_type=client_credentials&client_secret=$token', NULL, NULL)
	UNION ALL SELECT status FROM serve_rest('GET', '/v1/namespaces', NULL, NULL, NULL, '$token')}),
	"200\n200",
	'a token can be exchanged and used');

ok(!eval { call_rest($servers[0]{REST}, DELETE => $table) }, 'a write over REST fails');
like($@, qr/gave 403 .*read-only/, 'and says why');
ok(!eval { call_thrift($servers[0]{Thrift}, drop_table => @hours, flag(0)) }, 'as does one over Thrift');
like($@, qr/read-only/, 'likewise');

close_psql($_->{sql}) for reverse @servers;
$_->{gateway}->stop for @servers;

done_testing();
