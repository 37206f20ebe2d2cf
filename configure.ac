AC_PREREQ([2.69])
AC_INIT([lattiq], m4_esyscmd_s([awk '/^.define LQ_VERSION_(MAJOR|MINOR|PATCH) / { printf "%s%s", dot, $3; dot = "." }' \
                                include/lattiq/version.h]))
AC_SUBST([CONFIGURE_DEPENDENCIES], ['$(top_srcdir)/include/lattiq/version.h'])
AC_CONFIG_SRCDIR([include/lattiq/lattiq.h])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
# Autoconf clears away core dumps with "rm -f core ...", which fails on our folder of that name and leaves the rest.
rm() {
  for lq_name; do
    shift
    test "x$lq_name" = xcore && test -d core || set -- "$@" "$lq_name"
  done
  command rm "$@"
}

AC_CANONICAL_HOST
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int lq_test[sizeof(long) == 8 ? 1 : -1];]])], [],
                  [AC_MSG_ERROR([lattiq needs a 64-bit system])])
AM_PROG_AR
LT_INIT([disable-static])
AC_OPENMP
AS_IF([test "x$ac_cv_prog_c_openmp" = xunsupported], [AC_MSG_ERROR([the cpu plugin needs a compiler with OpenMP])])
AM_CONDITIONAL([X86_64], [test "x$host_cpu" = xx86_64])
AM_CONDITIONAL([RUNS_HERE], [test "x$cross_compiling" != xyes])

# The versions of RHEL 8. With these macros the compiler warns of any call that is newer, which --enable-werror refuses.
PKG_CHECK_MODULES([GLIB], [glib-2.0 >= 2.56])
PKG_CHECK_MODULES([JSON], [json-glib-1.0 >= 1.4 gio-2.0])
lq_glib_api="-DGLIB_VERSION_MIN_REQUIRED=GLIB_VERSION_2_56 -DGLIB_VERSION_MAX_ALLOWED=GLIB_VERSION_2_56"
GLIB_CFLAGS="$GLIB_CFLAGS $lq_glib_api"
JSON_CFLAGS="$JSON_CFLAGS $lq_glib_api -DJSON_VERSION_MIN_REQUIRED=JSON_VERSION_1_4 -DJSON_VERSION_MAX_ALLOWED=JSON_VERSION_1_4"
PKG_CHECK_MODULES([ZLIB], [zlib])
PKG_CHECK_MODULES([LAPACKE], [lapacke])
PKG_CHECK_MODULES([CUNIT], [cunit], [have_cunit=yes], [have_cunit=no])
AM_CONDITIONAL([HAVE_CUNIT], [test "x$have_cunit" = xyes])
AC_CHECK_LIB([dl], [dlopen], [AC_SUBST([DL_LIBS], [-ldl])])

AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat compiler warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wformat=2 -Wvla"
AS_IF([test "x$enable_werror" = xyes], [WARNING_CFLAGS="$WARNING_CFLAGS -Werror"])
AC_SUBST([WARNING_CFLAGS])

# GCC keeps a struct of SIMD vectors in memory, and copies it there, unless it is allowed to take it apart.
lq_saved_cflags=$CFLAGS
SIMD_CFLAGS="--param=sra-max-scalarization-size-Ospeed=2048"
CFLAGS="$CFLAGS -Werror $SIMD_CFLAGS"
AC_COMPILE_IFELSE([AC_LANG_SOURCE([[int lq_test;]])], [], [SIMD_CFLAGS=])
CFLAGS=$lq_saved_cflags
AC_SUBST([SIMD_CFLAGS])

LQ_CHECK_CUDA
LQ_CHECK_OPENCL
LQ_CHECK_MPI
LQ_CHECK_HDF5

# A program must find the library in a private prefix. Under /usr the system finds it.
AS_IF([test "x$prefix" != x/usr], [PC_RPATH=' -Wl,-rpath,${libdir}'])
AC_SUBST([PC_RPATH])

PKG_INSTALLDIR
AC_CONFIG_FILES([Makefile lattiq.pc lattiq-uninstalled.pc])
AC_CONFIG_FILES([tests/emulator/emulate], [chmod +x tests/emulator/emulate])
AC_OUTPUT

AC_MSG_NOTICE([cuda plugin: $have_cuda])
AC_MSG_NOTICE([opencl plugin: $have_opencl])
AC_MSG_NOTICE([mpi plugin: $have_mpi])
AC_MSG_NOTICE([HDF5 output: $have_hdf5])
AC_MSG_NOTICE([tests (CUnit): $have_cunit])
