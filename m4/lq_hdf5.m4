# LQ_TRY_HDF5(CFLAGS, LIBS): unless HDF5 has been found, take these flags if they work.
AC_DEFUN([LQ_TRY_HDF5], [
AS_IF([test "x$have_hdf5" = xno], [
  lq_cppflags=$CPPFLAGS lq_libs=$LIBS
  CPPFLAGS="$1 $CPPFLAGS" LIBS="$2 $LIBS"
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <hdf5.h>
#if !H5_VERSION_GE(1, 10, 2)
#error it is too old
#endif]], [[return H5open();]])], [have_hdf5=yes HDF5_CFLAGS="$1" HDF5_LIBS="$2"])
  CPPFLAGS=$lq_cppflags LIBS=$lq_libs
])])

# LQ_TRY_HDF5_IN(FOLDERS): the same for the first of these prefixes that has it. A parallel build needs MPI's flags.
AC_DEFUN([LQ_TRY_HDF5_IN], [
for lq_root in $1; do
  for lq_folder in "$lq_root/lib64" "$lq_root/lib"; do
    test -f "$lq_root/include/hdf5.h" && { test -f "$lq_folder/libhdf5.so" || test -f "$lq_folder/libhdf5.a"; } || continue
    lq_hdf5_cflags="-I$lq_root/include" lq_hdf5_libs="-L$lq_folder -Wl,-rpath,$lq_folder -lhdf5"
    AS_IF([test "x$lq_root" = x/usr], [lq_hdf5_cflags= lq_hdf5_libs=-lhdf5])
    test -f "$lq_folder/libhdf5.so" || lq_hdf5_libs="$lq_hdf5_libs $ZLIB_LIBS $DL_LIBS -lm"
    LQ_TRY_HDF5([$lq_hdf5_cflags], [$lq_hdf5_libs])
    LQ_TRY_HDF5([$lq_hdf5_cflags $MPI_CFLAGS], [$lq_hdf5_libs $MPI_LIBS])
  done
done])

# LQ_CHECK_HDF5: it is optional, and only the command uses it. Sets have_hdf5, HDF5_CFLAGS and HDF5_LIBS.
AC_DEFUN([LQ_CHECK_HDF5], [
AC_REQUIRE([PKG_PROG_PKG_CONFIG])
AC_ARG_WITH([hdf5], [AS_HELP_STRING([--with-hdf5@<:@=DIR@:>@], [build `lattiq spectrum --out' (default: if HDF5 is found)])],
            [], [with_hdf5=check])
AC_ARG_VAR([HDF5_CFLAGS], [C compiler flags for HDF5, in place of the search])
AC_ARG_VAR([HDF5_LIBS], [linker flags for HDF5, in place of the search])
have_hdf5=no
AC_PATH_PROGS([H5CC], [h5cc h5pcc])
AC_MSG_CHECKING([for HDF5 1.10.2])
AS_IF([test "x$with_hdf5" = xno], [],
      [test -n "$HDF5_CFLAGS$HDF5_LIBS"], [LQ_TRY_HDF5([$HDF5_CFLAGS], [$HDF5_LIBS])],
      [test "x$with_hdf5" != xyes && test "x$with_hdf5" != xcheck], [LQ_TRY_HDF5_IN([`cd "$with_hdf5" 2>/dev/null && pwd`])], [
  # First what an environment module has named. Then a serial build: a parallel one links MPI into the command.
  LQ_TRY_HDF5_IN([$HDF5_ROOT $HDF5_DIR $HDF5_HOME])
  for lq_name in hdf5-serial hdf5; do
    $PKG_CONFIG --exists $lq_name || continue
    lq_hdf5_cflags=`$PKG_CONFIG --cflags $lq_name` lq_hdf5_libs=`$PKG_CONFIG --libs $lq_name`
    LQ_TRY_HDF5([$lq_hdf5_cflags], [$lq_hdf5_libs])
  done
  LQ_TRY_HDF5_IN([${H5CC%/bin/*}])
  LQ_TRY_HDF5([], [-lhdf5])
])
AC_MSG_RESULT([$have_hdf5])
AS_IF([test "x$have_hdf5" = xno], [
  HDF5_CFLAGS= HDF5_LIBS=
  AS_CASE([$with_hdf5], [no|check], [],
          [yes], [AC_MSG_ERROR([HDF5 was asked for and not found; install libhdf5-dev, or give --with-hdf5=DIR])],
          [AC_MSG_ERROR([$with_hdf5 has no HDF5 1.10.2 that links; give the folder that holds its include and lib])])
])
AM_CONDITIONAL([HAVE_HDF5], [test "x$have_hdf5" = xyes])
])
