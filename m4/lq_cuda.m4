# LQ_CHECK_CUDA: find the CUDA Toolkit. The plugin needs only its headers to build, and opens the driver and NVRTC at
# run time. Sets have_cuda, CUDA_CPPFLAGS and CUDA_ROOT.
AC_DEFUN([LQ_CHECK_CUDA], [
AC_ARG_WITH([cuda], [AS_HELP_STRING([--with-cuda@<:@=DIR@:>@], [build the cuda plugin (default: if the toolkit is found)])],
            [], [with_cuda=check])
have_cuda=no
AS_IF([test "x$with_cuda" != xno], [
  AC_PATH_PROG([NVCC], [nvcc])
  AS_CASE([$with_cuda],
          [yes|check], [lq_roots="$CUDA_HOME $CUDA_PATH ${NVCC%/bin/nvcc} /usr/local/cuda /opt/cuda /usr"],
          [lq_roots=$with_cuda])
  AC_MSG_CHECKING([for cuda.h and nvrtc.h])
  for CUDA_ROOT in $lq_roots; do
    AS_IF([test -f "$CUDA_ROOT/include/cuda.h" && test -f "$CUDA_ROOT/include/nvrtc.h"], [have_cuda=yes; break])
  done
  AC_MSG_RESULT([$have_cuda])
  AS_IF([test "x$have_cuda" = xno && test "x$with_cuda" != xcheck],
        [AC_MSG_ERROR([no CUDA Toolkit was found; give its folder with --with-cuda=DIR])])
  AS_IF([test "x$CUDA_ROOT" != x/usr], [CUDA_CPPFLAGS="-isystem $CUDA_ROOT/include"])
])
AC_SUBST([CUDA_CPPFLAGS])
AC_SUBST([CUDA_ROOT])
AM_CONDITIONAL([HAVE_CUDA], [test "x$have_cuda" = xyes])
])
