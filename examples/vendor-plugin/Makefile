# Builds the example backend against an installed lattiq. Copy this folder anywhere, then:
#   make
#   LATTIQ_PLUGIN_PATH=$PWD lattiq check-plugin example
#   make install
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O3 -Wall -Wextra
plugindir ?= $(shell $(PKG_CONFIG) --variable=plugindir lattiq)

sources = plugin.c field.c stencil.c

# A plugin takes lattiq's headers, and not its library.
lattiq-example.so: $(sources) example.h
	$(CC) -std=c11 -fPIC -fvisibility=hidden $$($(PKG_CONFIG) --cflags lattiq) $(CPPFLAGS) $(CFLAGS) \
	  -shared -Wl,--no-undefined $(LDFLAGS) -o $@ $(sources)

install: lattiq-example.so
	install -D -m 644 lattiq-example.so "$(DESTDIR)$(plugindir)/lattiq-example.so"

clean:
	rm -f lattiq-example.so

.PHONY: install clean
