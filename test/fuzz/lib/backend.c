/*
 * backend.c
 *		Runs libFuzzer inside a single-user backend, for parsers that need the server.
 */
#include "postgres.h"

#include <signal.h>

#include "access/xact.h"
#include "executor/spi.h"
#include "fmgr.h"
#include "mb/pg_wchar.h"
#include "miscadmin.h"
#include "utils/builtins.h"
#include "utils/lsyscache.h"
#include "utils/memutils.h"
#include "utils/resowner.h"

#include "backend.h"
#include "base/error.h"

PG_MODULE_MAGIC;

PG_FUNCTION_INFO_V1(fuzz);

extern int LLVMFuzzerRunDriver(int *argc, char ***argv,
							   int (*test)(const uint8_t *data, size_t size));

typedef struct ServerInput
{
	Oid type;
	const char *text;
	Datum value;
} ServerInput;

static const char *allowed;

void
fuzz_allow(const char *sqlstates)
{
	allowed = sqlstates;
}

void
fuzz_fail(const char *what, const char *file, int line)
{
	fprintf(stderr, "%s:%d: failed: %s\n", file, line, what);
	abort();
}

/* Either may be NULL. */
void
fuzz_require_same(const char *a, const char *b)
{
	if (a != b && (a == NULL || b == NULL || strcmp(a, b) != 0))
		fuzz_fail(psprintf("these differ:\n%s\n%s", a ? a : "NULL", b ? b : "NULL"),
				  __FILE__, __LINE__);
}

/* Counts from 0.  A line past the last is empty. */
char *
fuzz_line(const char *input, int number)
{
	for (; number > 0 && *input != '\0'; input++)
		number -= *input == '\n';
	return pnstrdup(input, strcspn(input, "\n"));
}

static void
call_input(void *arg)
{
	ServerInput *input = arg;
	Oid function;
	Oid parameter;

	getTypeInputInfo(input->type, &function, &parameter);
	input->value = OidInputFunctionCall(function, pstrdup(input->text), parameter, -1);
}

/* A second opinion: how the server reads the text, or false if it will not. */
bool
fuzz_server_input(Oid type, const char *text, Datum *value)
{
	ServerInput input = {type, text};
	bool accepted = catalog_try(call_input, &input) == NULL;

	*value = input.value;
	return accepted;
}

static void
run_check(FuzzCheck check, const char *input)
{
	MemoryContext context = CurrentMemoryContext;
	ResourceOwner owner = CurrentResourceOwner;

	BeginInternalSubTransaction(NULL);
	MemoryContextSwitchTo(context);
	fuzz_allow("");
	PG_TRY();
	{
		check(input);
	}
	PG_CATCH();
	{
		ErrorData *error;
		const char *sqlstate;

		MemoryContextSwitchTo(context);
		error = CopyErrorData();
		FlushErrorState();
		sqlstate = unpack_sql_state(error->sqlerrcode);
		if (strstr(allowed, sqlstate) == NULL)
			fuzz_fail(psprintf("%s: %s\n%s", sqlstate, error->message,
							   error->detail ? error->detail : ""),
					  error->filename, error->lineno);

		/* A message that cuts a character in two cannot be sent to a client. */
		FUZZ_REQUIRE(pg_verifymbstr(error->message, strlen(error->message), true));
		FUZZ_REQUIRE(error->detail == NULL ||
					 pg_verifymbstr(error->detail, strlen(error->detail), true));
	}
	PG_END_TRY();
	RollbackAndReleaseCurrentSubTransaction();
	MemoryContextSwitchTo(context);
	CurrentResourceOwner = owner;
}

static int
test_one_input(const uint8_t *data, size_t size)
{
	/* The server lets no other text through. */
	if (!pg_verifymbstr((const char *) data, (int) size, true))
		return 0;

	for (const FuzzCheck *check = fuzz_checks; *check != NULL; check++)
	{
		run_check(*check, pnstrdup((const char *) data, size));
		MemoryContextReset(CurrentMemoryContext);
	}
	return 0;
}

/* fuzz(arguments text), which never returns: libFuzzer ends the process. */
Datum
fuzz(PG_FUNCTION_ARGS)
{
	char *line = text_to_cstring(PG_GETARG_TEXT_PP(0));
	char **argv = palloc0((strlen(line) + 2) * sizeof(char *));
	int argc = 0;

	argv[argc++] = "fuzz";
	for (char *word = strtok(line, " "); word != NULL; word = strtok(NULL, " "))
		argv[argc++] = word;

	SPI_connect();
	if (fuzz_setup != NULL && SPI_execute(fuzz_setup, false, 0) < 0)
		elog(ERROR, "could not set up the target");
	SPI_finish();
	CommandCounterIncrement();

	/* A single-user backend has not done this, and so never checks its stack. */
	(void) set_stack_base();

	/* libFuzzer takes only the signals that nobody has. */
	(void) signal(SIGALRM, SIG_DFL);
	(void) signal(SIGINT, SIG_DFL);
	(void) signal(SIGTERM, SIG_DFL);

	MemoryContextSwitchTo(
		AllocSetContextCreate(CurrentMemoryContext, "input", ALLOCSET_DEFAULT_SIZES));
	exit(LLVMFuzzerRunDriver(&argc, &argv, test_one_input));
}
