# Builds this plugin against an installed lattiq. Copy the folder anywhere, then:
#   make -f standalone.mk
#   LATTIQ_PLUGIN_PATH=$PWD lattiq check-plugin opencl
#   make -f standalone.mk install
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -Wall -Wextra
plugindir ?= $(shell $(PKG_CONFIG) --variable=plugindir lattiq)

sources = choose.c memory.c plugin.c program.c

# A plugin takes lattiq's headers, and not its library.
lattiq-opencl.so: $(sources) opencl.h definitions.inc entry.inc
	$(CC) -std=c11 -fPIC -fvisibility=hidden $$($(PKG_CONFIG) --cflags lattiq OpenCL) $(CPPFLAGS) $(CFLAGS) \
	  -shared -Wl,--no-undefined $(LDFLAGS) -o $@ $(sources) $$($(PKG_CONFIG) --libs OpenCL)

%.inc: %.cl
	sed -f quote.sed $< >$@

install: lattiq-opencl.so
	install -D -m 644 lattiq-opencl.so "$(DESTDIR)$(plugindir)/lattiq-opencl.so"

clean:
	rm -f lattiq-opencl.so *.inc

.PHONY: install clean
