# Adjusts PGXS, which assumes the server's own compiler and one server per checkout.

# A server built elsewhere (conda-forge's) names a compiler that may not be here,
# a warning that only recent compilers know, and a header that only old systems have.
# It also repeats -O2 among the preprocessor's flags, where it would outrank COPT.
ifeq ($(shell command -v $(firstword $(CC))),)
CC = cc
endif
ifneq ($(findstring conda,$(host_tuple)),)
override CFLAGS := $(filter-out -Wmissing-variable-declarations,$(CFLAGS))
override CPPFLAGS := $(filter-out -O2,$(CPPFLAGS)) -idirafter $(srcdir)/tools/include
endif

-include $(OBJS:.o=.d)

# Objects compiled for one server do not load in another, so a new PG_CONFIG rebuilds.
SERVER = $(VERSION) $(includedir_server)

$(OBJS): .cache/server

.cache/server: check-server
	@mkdir -p .cache; echo '$(SERVER)' | cmp -s - $@ || echo '$(SERVER)' > $@

.PHONY: check-server
