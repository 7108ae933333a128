# catalog: a data-lake catalog inside PostgreSQL.  Plain PGXS, plus the tasks
# in tools/tasks.mk; see docs/development.md.

EXTENSION = catalog
MODULE_big = catalog
PGFILEDESC = "catalog - data-lake catalog"
DATA = catalog--1.0.sql

SOURCES = $(sort $(filter-out src/gateway/%,$(wildcard src/*.c src/*/*.c src/api/*/*.c)))
OBJS = $(SOURCES:.c=.o)

# -MMD, because packaged PGXS builds do not track header dependencies.
PG_CPPFLAGS = -iquote $(srcdir)/src
PG_CFLAGS = -MMD -MP
SHLIB_LINK += -lsnappy -lz -lzstd
SHLIB_LINK += -lcurl
EXTRA_CLEAN = $(OBJS:.o=.d) .cache catalog-gateway output_iso log

# Nothing here gains from JIT inlining, and bitcode would need the server's clang.
override with_llvm = no

REGRESS = $(sort $(basename $(notdir $(wildcard sql/*.sql))))
REGRESS_OPTS = --encoding=UTF8 --no-locale

PG_CONFIG ?= pg_config

include tools/tasks.mk

# The tasks install PGXS when it is missing, so they must start without it.
ifneq ($(filter-out $(TASKS),$(or $(MAKECMDGOALS),all)),)
PGXS := $(shell $(PG_CONFIG) --pgxs)
ifeq ($(wildcard $(PGXS)),)
$(error PostgreSQL's server headers are missing: run tools/install-packages, or set PG_CONFIG)
endif
include $(PGXS)
include tools/compiler.mk
include tools/gateway.mk
endif

# The install script is joined from the fragments that src/script.list names.
FRAGMENTS = $(addprefix src/,$(shell grep -v '^\#' src/script.list))

.DEFAULT_GOAL = all
all: catalog--1.0.sql

catalog--1.0.sql: src/script.list $(FRAGMENTS)
	awk 'FNR == 1 && NR > 1 { print "" } { print }' $(FRAGMENTS) > $@
