# HDF5 is optional, and only the command uses it. The serial build is preferred: an MPI one would link MPI into it.
AC_DEFUN([LQ_CHECK_HDF5], [
AC_ARG_WITH([hdf5], [AS_HELP_STRING([--without-hdf5], [leave out `lattiq spectrum --out' (default: detect)])],
            [], [with_hdf5=check])
have_hdf5=no
AS_IF([test "x$with_hdf5" != xno], [
  PKG_CHECK_EXISTS([hdf5-serial], [lq_hdf5=hdf5-serial], [lq_hdf5=hdf5])
  PKG_CHECK_MODULES([HDF5], [$lq_hdf5 >= 1.10.2], [have_hdf5=yes], [have_hdf5=no])])
AS_IF([test "x$with_hdf5$have_hdf5" = xyesno], [AC_MSG_ERROR([HDF5 was asked for and not found; install libhdf5-dev])])
AM_CONDITIONAL([HAVE_HDF5], [test "x$have_hdf5" = xyes])
])
