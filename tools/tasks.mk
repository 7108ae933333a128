# The targets that PGXS does not have.  Each sets up all it needs.

TASKS = packages demo deb dist test test-version test-sanitized test-engines test-install \
	soak lint format bench fuzz
.PHONY: $(TASKS)
export PG_CONFIG

packages:
	@tools/install-packages

demo: packages
	@tools/with-server tools/demo

deb:
	@tools/install-packages dpkg-shlibdeps:dpkg-dev
	@tools/package deb

dist:
	@tools/package pgxn

# make test [TESTS='sql/NAME.sql test/isolation/specs/NAME.spec test/t/NAME.pl']
test: packages
	@tools/run-tests $(TESTS)

# make test-version [MAJOR=16] [TESTS='sql/NAME.sql']
# make test-version TESTS=test/t/upgrade.pl [FROM=15] [MAJOR=18]
test-version: packages
	@tools/test-version $(or $(MAJOR),18) $(TESTS)

# make test-sanitized [TESTS='sql/NAME.sql test/t/NAME.pl']
test-sanitized:
	@tools/with-sanitizers tools/run-tests $(or $(TESTS),sql/*.sql)

# make test-engines [TESTS='test/engines/test_NAME.py -k PATTERN']
test-engines:
	@PATH=$$PATH:/usr/sbin tools/install-packages openssl:openssl pgbouncer:pgbouncer
	@tools/run-engine-tests $(TESTS)

# sudo make test-install [TESTS='sql/NAME.sql']
test-install:
	@tools/install-packages debootstrap:debootstrap
	@test/install/run $(TESTS)

# make soak [KILLS=50] [SEED=1]
soak: packages
	@CATALOG_KILLS=$(or $(KILLS),50) CATALOG_SEED=$(or $(SEED),1) tools/run-tests test/t/kills.pl

# make lint [CHECKS='clang_tidy shell']
lint:
	@tools/install-packages clang-tidy:clang-tidy shellcheck:shellcheck \
		perlcritic:libperl-critic-perl
	@tools/lint $(CHECKS)

format:
	@tools/lint --format

# make fuzz [TARGETS='parquet'] [SECONDS_EACH=60]
fuzz:
	@tools/run-fuzzers $(TARGETS)

# make bench [TOPICS='reads writes'] [ROLE=NAME] [ROUNDS=N] [CHART=FILE.svg]
# The data fits in shared buffers, and goes to a disk: /tmp is often memory, where
# fsync costs nothing.
bench:
	@tools/install-packages python3:python3
	@TMPDIR=$${TMPDIR:-/var/tmp} SERVER_OPTIONS='-c shared_buffers=1GB -c max_wal_size=8GB' \
		tools/with-server python3 test/bench/run.py \
		$(ROLE:%=--role=%) $(ROUNDS:%=--rounds=%) $(CHART:%=--chart=%) $(TOPICS)
