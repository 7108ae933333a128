# The targets that PGXS does not have.  Each sets up all it needs.

TASKS = test
.PHONY: $(TASKS) packages
export PG_CONFIG

packages:
	@tools/install-packages

# make test [TESTS='sql/NAME.sql test/isolation/specs/NAME.spec test/t/NAME.pl']
test: packages
	@tools/run-tests $(TESTS)
