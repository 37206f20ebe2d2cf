# LQ_CHECK_OPENCL: find the ICD loader and its headers. Sets have_opencl, OPENCL_CFLAGS and OPENCL_LIBS.
AC_DEFUN([LQ_CHECK_OPENCL], [
AC_ARG_WITH([opencl], [AS_HELP_STRING([--without-opencl], [leave out the opencl plugin (default: detect)])],
            [], [with_opencl=check])
have_opencl=no
AS_IF([test "x$with_opencl" != xno], [PKG_CHECK_MODULES([OPENCL], [OpenCL], [have_opencl=yes], [have_opencl=no])])
AS_IF([test "x$have_opencl" = xno && test "x$with_opencl" != xno && test "x$with_opencl" != xcheck],
      [AC_MSG_ERROR([OpenCL was asked for and not found; install ocl-icd-opencl-dev, or set OPENCL_CFLAGS and OPENCL_LIBS])])
AM_CONDITIONAL([HAVE_OPENCL], [test "x$have_opencl" = xyes])
])
