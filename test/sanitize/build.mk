# The sanitized build.  tools/with-sanitizers makes this the GNUmakefile of its copy.

include Makefile

# One build serves the tests and the fuzzers, so it counts coverage too.  The server's
# -fwrapv is left out, because it turns off the checks of signed overflow and shifts.
SANITIZERS = -fsanitize=address,undefined,fuzzer-no-link
override CC = clang
override CFLAGS = -gline-tables-only -O1 -fPIC -fno-omit-frame-pointer -fno-strict-aliasing \
	-Wno-ignored-attributes -MMD -MP $(SANITIZERS)

$(OBJS) $(GATEWAY_OBJS) test/sanitize/allocator.o: GNUmakefile

test/sanitize/allocator.o: SANITIZERS =
$(shlib): test/sanitize/allocator.o
SHLIB_LINK += test/sanitize/allocator.o

runtime = $(shell clang -print-file-name=libclang_rt.$(1)-$(shell uname -m).$(2))

# The server is not ours to link, so in tools/with-server's copy of it a script loads
# the runtime first, after any libraries that EARLY_LIBRARIES names.  A server frees
# nothing at exit, so only the gateway is checked for leaks.
install install-lib install-gateway: wrap-server
wrap-server: first.so
	$(if $(DESTDIR),,$(error the sanitized build is only for a copy of the server))
	cp first.so '$(DESTDIR)$(bindir)'
	mv '$(DESTDIR)$(bindir)/postgres' '$(DESTDIR)$(bindir)/postgres.real'
	printf '%s\n' '#!/bin/sh' 'ulimit -s 65536' \
		'export ASAN_OPTIONS="$$ASAN_OPTIONS:detect_leaks=0:verify_asan_link_order=0"' \
		'LD_PRELOAD="$$EARLY_LIBRARIES $(call runtime,asan,so) $${0%/*}/first.so" exec "$$0.real" "$$@"' \
		> '$(DESTDIR)$(bindir)/postgres'
	chmod 755 '$(DESTDIR)$(bindir)/postgres'

# An empty library, whose constructor starts the runtime before any other can.  p11-kit's
# calls malloc while it holds libc's lock on locales, and starting from there hangs.
first.so:
	clang -fsanitize=address -fPIC -shared -Wl,-z,initfirst -o $@ -x c /dev/null

# For test/fuzz/lib/run.
libfuzzer.so:
	clang++ -shared -o $@ -Wl,--whole-archive $(call runtime,fuzzer_no_main,a) -Wl,--no-whole-archive

test/fuzz/%.so: test/fuzz/%.c test/fuzz/lib/backend.c test/fuzz/lib/backend.h $(shlib)
	$(CC) $(CFLAGS) $(CPPFLAGS) -shared -o $@ $(filter %.c,$^)

.PHONY: wrap-server
