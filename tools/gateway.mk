# catalog-gateway, a libpq program.  The extension builds without it where its
# libraries, or Linux's epoll, are missing.

GATEWAY_SOURCES = $(sort $(wildcard src/gateway/*.c)) \
	$(addprefix src/formats/thrift_,read.c scan.c types.c write.c)
GATEWAY_OBJS = $(GATEWAY_SOURCES:src/%.c=.cache/gateway/%.o)
GATEWAY_VERSION := $(shell sed -n "s/^default_version *= *'\(.*\)'/\1/p" catalog.control)
GATEWAY_CPPFLAGS = -iquote $(srcdir)/src -isystem $(includedir) -D_GNU_SOURCE \
	-DCATALOG_VERSION='"$(GATEWAY_VERSION)"'
GATEWAY_LIBS = -L$(libdir) -lpq -lmicrohttpd -lgnutls -pthread

GATEWAY_LACKS := $(shell for header in libpq-fe.h gnutls/gnutls.h microhttpd.h sys/epoll.h; do \
	$(CC) -I$(includedir) -E -include $$header -x c /dev/null >/dev/null 2>&1 || echo $$header; done)

ifeq ($(GATEWAY_LACKS),)
all: catalog-gateway
install: install-gateway
else
all: skip-gateway
endif
uninstall: uninstall-gateway

skip-gateway:
	@echo 'catalog-gateway is not built, for want of $(GATEWAY_LACKS); see tools/install-packages' >&2

catalog-gateway: $(GATEWAY_OBJS)
	$(CC) $(CFLAGS) $^ $(LDFLAGS) $(LDFLAGS_EX) $(GATEWAY_LIBS) -o $@

.cache/gateway/%.o: src/%.c .cache/server
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(filter -D%,$(CPPFLAGS)) $(GATEWAY_CPPFLAGS) -pthread -c $< -o $@

install-gateway: catalog-gateway
	$(MKDIR_P) '$(DESTDIR)$(bindir)'
	$(INSTALL_PROGRAM) $< '$(DESTDIR)$(bindir)'

uninstall-gateway:
	rm -f '$(DESTDIR)$(bindir)/catalog-gateway'

-include $(GATEWAY_OBJS:.o=.d)

.PHONY: skip-gateway install-gateway uninstall-gateway
