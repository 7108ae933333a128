/*
 * backend.h
 *		What a fuzz target that runs inside a backend provides, and may use.
 */
#ifndef FUZZ_BACKEND_H
#define FUZZ_BACKEND_H

#include "nodes/pg_list.h"

/*
 * Each check is given each input, as valid text, in a subtransaction that is then
 * rolled back.  Any error is a finding, unless fuzz_allow() has named it.
 */
typedef void (*FuzzCheck)(const char *input);

/* The target defines these: its checks, ended by NULL, and SQL to run first. */
extern const FuzzCheck fuzz_checks[];
extern const char *const fuzz_setup;

/* The SQLSTATEs with which the input may be refused from here on; "" for none. */
extern void fuzz_allow(const char *sqlstates);

extern char *fuzz_line(const char *input, int number);
extern bool fuzz_server_input(Oid type, const char *text, Datum *value);
extern void fuzz_require_same(const char *a, const char *b);

#define FUZZ_REQUIRE(condition)                                                        \
	((condition) ? (void) 0 : fuzz_fail(#condition, __FILE__, __LINE__))

extern void fuzz_fail(const char *what, const char *file, int line)
	__attribute__((noreturn));

static inline int
fuzz_sign(int order)
{
	return (order > 0) - (order < 0);
}

#endif /* FUZZ_BACKEND_H */
