/*
 * options.c
 *		The command line.
 */
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

#include "gateway/gateway.h"

#define HINT "; try \"catalog-gateway --help\""

GatewayOptions gateway_options = {.pool_size = 8,
								  .max_clients = 4096,
								  .timeout_seconds = 60,
								  .spool_megabytes = 8192};

static bool wants_help;
static bool wants_version;

/* Exactly one of the three places is set. */
typedef struct Flag
{
	const char *name;
	const char *argument;
	const char *help;
	const char **text;
	int *number;
	bool *is_on;
} Flag;

static const Flag flags[] = {
	{"db", "CONNINFO", "the database, as a libpq connection string or URI",
	 .text = &gateway_options.database},
	{"thrift", "[HOST:]PORT", "serve the Hive Metastore's protocol",
	 .text = &gateway_options.addresses[GATEWAY_THRIFT]},
	{"rest", "[HOST:]PORT", "serve Iceberg's REST protocol, /healthz and /metrics",
	 .text = &gateway_options.addresses[GATEWAY_REST]},
	{"anonymous", "ROLE", "the role of requests that have no token or certificate",
	 .text = &gateway_options.anonymous},
	{"read-only", NULL, "refuse every change", .is_on = &gateway_options.read_only},
	{"tls-cert", "FILE", "accept only TLS, with this PEM certificate chain",
	 .text = &gateway_options.tls_certificate},
	{"tls-key", "FILE", "its private key", .text = &gateway_options.tls_key},
	{"tls-client-ca", "FILE", "trust client certificates from this CA to name a role",
	 .text = &gateway_options.tls_client_ca},
	{"pool", "N", "most connections to the database",
	 .number = &gateway_options.pool_size},
	{"max-clients", "N", "most client connections for each protocol",
	 .number = &gateway_options.max_clients},
	{"timeout", "SECONDS", "drop a client that stalls for this long",
	 .number = &gateway_options.timeout_seconds},
	{"spool", "MB", "most temporary disk for large messages",
	 .number = &gateway_options.spool_megabytes},
	{"verbose", NULL, "log every request", .is_on = &gateway_options.verbose},
	{"version", NULL, "show the version, then exit", .is_on = &wants_version},
	{"help", NULL, "show this help, then exit", .is_on = &wants_help},
};

static void
print_help(void)
{
	puts(
		"catalog-gateway serves the catalog extension to Spark, Trino and other engines.\n"
		"\n"
		"Usage:\n"
		"  catalog-gateway --db CONNINFO [--thrift PORT] [--rest PORT] [OPTION]...\n"
		"\n"
		"Options:");
	for (const Flag *flag = flags; flag < flags + lengthof(flags); flag++)
	{
		int width =
			printf("  --%s %s", flag->name, flag->argument ? flag->argument : "");

		printf("%*s%s", 25 - width, "", flag->help);
		if (flag->number != NULL)
			printf(" (%d)", *flag->number);
		putchar('\n');
	}
	puts("\nHOST is 127.0.0.1 unless given.  Port 0 takes a free one, and logs it.");
}

static int
parse_number(const Flag *flag, const char *text)
{
	const long largest = 1000000;
	char *end;
	long number = strtol(text, &end, 10);

	if (*end != '\0' || number < 1 || number > largest)
		gateway_fatal("--%s must be a number from 1 to %ld, not \"%s\"", flag->name,
					  largest, text);
	return (int) number;
}

static void
check_options(const GatewayOptions *options)
{
	if (options->database == NULL)
		gateway_fatal("--db is required" HINT);
	if (!options->addresses[GATEWAY_THRIFT] && !options->addresses[GATEWAY_REST])
		gateway_fatal("--thrift or --rest is required" HINT);
	if ((options->tls_certificate == NULL) != (options->tls_key == NULL))
		gateway_fatal("--tls-cert and --tls-key must be given together");
	if (options->tls_client_ca && !options->tls_certificate)
		gateway_fatal("--tls-client-ca needs --tls-cert and --tls-key");
	if (options->addresses[GATEWAY_THRIFT] && !options->anonymous &&
		!options->tls_client_ca)
		gateway_fatal("--thrift needs --anonymous or --tls-client-ca, since the "
					  "protocol has no other way to name a role");
}

/* An argument that is refused is not echoed: it may be part of a connection string. */
void
gateway_parse_options(int argc, char **argv)
{
	struct option known[lengthof(flags) + 1] = {{0}};
	int found;
	int index;

	for (size_t i = 0; i < lengthof(flags); i++)
	{
		known[i].name = flags[i].name;
		known[i].has_arg = flags[i].argument ? required_argument : no_argument;
	}

	while ((found = getopt_long(argc, argv, ":", known, &index)) != -1)
	{
		const char *word = argv[optind - 1];

		if (found == ':')
			gateway_fatal("%s needs an argument" HINT, word);
		if (found != 0 && optopt != 0)
			gateway_fatal("unknown option -%c" HINT, optopt);
		if (found != 0)
			gateway_fatal("unknown option %.*s" HINT, (int) strcspn(word, "="), word);

		if (flags[index].text != NULL)
			*flags[index].text = optarg;
		else if (flags[index].number != NULL)
			*flags[index].number = parse_number(&flags[index], optarg);
		else
			*flags[index].is_on = true;

		if (wants_help)
			print_help();
		if (wants_version)
			puts("catalog-gateway " CATALOG_VERSION);
		if (wants_help || wants_version)
			exit(EXIT_SUCCESS);
	}
	if (optind < argc)
		gateway_fatal(
			"too many arguments; a connection string with spaces needs quotes");
	check_options(&gateway_options);
}
