/*
 * rest_client.c
 *		Both sides of the topic "rest", with as little client as can be.
 *
 *		rest_client load   COUNT PORT PATH TOKEN
 *		rest_client commit COUNT PORT PATH TOKEN FIRST_SNAPSHOT
 *		rest_client select COUNT CONNINFO
 *		rest_client update COUNT CONNINFO DIRECTORY
 *
 * Prints the mean milliseconds, and the bytes that the last request got or wrote.
 */
#include <fcntl.h>
#include <libpq-fe.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

/* Each commit expires a snapshot, so that the metadata keeps its size. */
#define SNAPSHOTS_KEPT 10
#define COMMIT                                                                         \
	"{\"requirements\":[{\"type\":\"assert-ref-snapshot-id\",\"ref\":\"main\","        \
	"\"snapshot-id\":%ld}],\"updates\":[{\"action\":\"add-snapshot\",\"snapshot\":{"   \
	"\"snapshot-id\":%ld,\"sequence-number\":%ld,\"timestamp-ms\":%ld000,"             \
	"\"manifest-list\":\"s3://lake/bench/t/metadata/snap.avro\","                      \
	"\"summary\":{\"operation\":\"append\"}}},{\"action\":\"set-snapshot-ref\","       \
	"\"ref-name\":\"main\",\"type\":\"branch\",\"snapshot-id\":%ld},"                  \
	"{\"action\":\"remove-snapshots\",\"snapshot-ids\":[%ld]}]}"

static char **arguments;
static int server;
static PGconn *database;
static PGresult *document;

static void
require(bool holds, const char *problem)
{
	if (holds)
		return;
	fprintf(stderr, "%s\n", problem);
	exit(1);
}

static long
number(const char *text)
{
	return strtol(text, NULL, 10);
}

static long
exchange(const char *method, const char *body)
{
	static char buffer[1 << 20];
	const char *content = NULL;
	long expected = 0;
	long length =
		snprintf(buffer, sizeof(buffer),
				 "%s %s HTTP/1.1\r\nHost: bench\r\nAuthorization: Bearer %s\r\n"
				 "Content-Length: %zu\r\n\r\n%s",
				 method, arguments[1], arguments[2], strlen(body), body);

	require(write(server, buffer, length) == length, "could not send");
	for (length = 0; content == NULL || buffer + length < content + expected;)
	{
		ssize_t got = read(server, buffer + length, sizeof(buffer) - length - 1);

		require(got > 0, "could not receive");
		buffer[length += got] = '\0';
		if (content == NULL && (content = strstr(buffer, "\r\n\r\n")) != NULL)
		{
			const char *header = strstr(buffer, "Content-Length:");

			require(header != NULL, buffer);
			expected = number(strchr(header, ':') + 1);
			content += 4;
		}
	}
	require(strncmp(buffer, "HTTP/1.1 200", 12) == 0, buffer);
	return expected;
}

static long
load(long turn)
{
	return exchange("GET", "");
}

static long
commit(long turn)
{
	long id = number(arguments[3]) + turn;
	char body[1024];

	snprintf(body, sizeof(body), COMMIT, id > 1 ? id - 1 : -1, id, id,
			 (long) time(NULL), id, id - SNAPSHOTS_KEPT);
	return exchange("POST", body);
}

static PGresult *
execute(const char *statement, const char *value)
{
	PGresult *result =
		PQexecPrepared(database, statement, value != NULL, &value, NULL, NULL, 1);

	require(strcmp(PQcmdTuples(result), "1") == 0, PQerrorMessage(database));
	return result;
}

static long
select_text(long turn)
{
	PQclear(document);
	document = execute("select", NULL);
	return PQgetlength(document, 0, 0);
}

static long
write_and_update(long turn)
{
	long length = document ? PQgetlength(document, 0, 0) : select_text(turn);
	char path[4096];
	int file;

	snprintf(path, sizeof(path), "%s/%ld.metadata.json", arguments[1], turn);
	file = open(path, O_WRONLY | O_CREAT | O_EXCL, 0600);
	require(file >= 0 && write(file, PQgetvalue(document, 0, 0), length) == length &&
				fsync(file) == 0 && close(file) == 0,
			"could not write a file");
	PQclear(execute("update", path));
	return length;
}

static void
connect_to_gateway(void)
{
	struct sockaddr_in address = {.sin_family = AF_INET,
								  .sin_port = htons(number(arguments[0])),
								  .sin_addr = {htonl(INADDR_LOOPBACK)}};

	server = socket(AF_INET, SOCK_STREAM, 0);
	require(connect(server, (struct sockaddr *) &address, sizeof(address)) == 0,
			"could not connect");
}

static void
connect_to_database(void)
{
	database = PQconnectdb(arguments[0]);
	require(PQstatus(database) == CONNECTION_OK, PQerrorMessage(database));
	PQclear(PQprepare(database, "select", "SELECT body FROM documents WHERE id = 1", 0,
					  NULL));
	PQclear(PQprepare(database, "update",
					  "UPDATE pointers SET location = $1 WHERE id = 1", 0, NULL));
}

static double
milliseconds(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (double) now.tv_sec * 1e3 + (double) now.tv_nsec / 1e6;
}

static const struct
{
	const char *name;
	int arguments;
	void (*connect)(void);
	long (*work)(long turn);
} sides[] = {{"load", 3, connect_to_gateway, load},
			 {"commit", 4, connect_to_gateway, commit},
			 {"select", 1, connect_to_database, select_text},
			 {"update", 2, connect_to_database, write_and_update}};

/* The first of the requests only warms up. */
int
main(int argc, char **argv)
{
	for (size_t i = 0; i < sizeof(sides) / sizeof(*sides); i++)
	{
		long count;
		long bytes;
		double start;

		if (argc != 3 + sides[i].arguments || strcmp(argv[1], sides[i].name) != 0)
			continue;
		count = number(argv[2]);
		arguments = argv + 3;
		sides[i].connect();
		bytes = sides[i].work(0);
		start = milliseconds();
		for (long turn = 1; turn < count; turn++)
			bytes = sides[i].work(turn);
		printf("%f %ld\n", (milliseconds() - start) / (double) (count - 1), bytes);
		return 0;
	}
	require(false, "wrong arguments");
}
