# One make for the whole tree. Each folder lists its own files in a sources.am.
ACLOCAL_AMFLAGS = -I m4
AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/include -I$(srcdir)
AM_CFLAGS = -std=c11 -fvisibility=hidden $(WARNING_CFLAGS)

plugindir = $(libdir)/lattiq
PLUGIN_CPPFLAGS = $(AM_CPPFLAGS) -I$(srcdir)/plugins $(GLIB_CFLAGS)
PLUGIN_LDFLAGS = -module -avoid-version -no-undefined -export-symbols-regex '^lq_plugin_entry$$'

bin_PROGRAMS =
noinst_LTLIBRARIES =
plugin_LTLIBRARIES =
check_PROGRAMS =
check_LTLIBRARIES =
TESTS =
BUILT_SOURCES =
CLEANFILES =
EXTRA_DIST = LICENSE README.md CHANGELOG.md docs quickstart build-aux/packages.sh build-aux/run-check.sh
pkgconfig_DATA = lattiq.pc

include include/sources.am
include kernels/sources.am
include core/sources.am
include plugins/cpu/sources.am
include plugins/cuda/sources.am
include plugins/mpi/sources.am
include plugins/opencl/sources.am
include cli/sources.am
include interfaces/fortran/sources.am
include interfaces/python/sources.am
include interfaces/milc/sources.am
include examples/sources.am
include tests/sources.am
include tests/emulator/sources.am
include tests/opencl/sources.am
include tests/plugins/sources.am
include packaging/sources.am

# The library looks for plugins in the folder "lattiq" beside it, in the build tree too.
all-local: core/liblattiq.la
	@ln -sfn ../../plugins/.libs core/.libs/lattiq
