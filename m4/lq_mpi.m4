# LQ_CHECK_MPI: find the flags of one MPI from its compiler wrapper. Only the mpi plugin and what tests it use them.
# Sets have_mpi, MPI_CFLAGS, MPI_LIBS and MPIEXEC.
AC_DEFUN([LQ_CHECK_MPI], [
AC_ARG_WITH([mpi], [AS_HELP_STRING([--with-mpi], [build the mpi plugin (default: if MPI is found)])], [], [with_mpi=check])
AC_ARG_VAR([MPICC], [MPI compiler wrapper, which is asked for its flags])
AC_ARG_VAR([MPI_CFLAGS], [C compiler flags for MPI, overriding MPICC])
AC_ARG_VAR([MPI_LIBS], [linker flags for MPI, overriding MPICC])
AC_ARG_VAR([MPIEXEC], [the launcher of the same MPI, for the tests])
have_mpi=no
AS_CASE([$with_mpi], [yes|no|check], [], [AC_MSG_ERROR([--with-mpi takes no folder; give MPICC=$with_mpi/bin/mpicc])])
AS_IF([test "x$with_mpi" != xno], [
  AC_CHECK_PROGS([MPICC], [mpicc mpiicx mpiicc mpifcc])
  AS_IF([test -z "$MPIEXEC" && test -n "$MPICC"],
        [MPIEXEC=`echo "$MPICC" | sed -E 's,mpi(cc|gcc|icc|icx|fccpx|fcc)(@<:@^/@:>@*)$,mpiexec\2,'`])
  AS_IF([test -z "$MPI_CFLAGS$MPI_LIBS" && test -n "$MPICC"], [
    # Fujitsu's wrapper knows only the second question. Intel's quotes its folders, and gives its rpath by -Xlinker.
    # Of its rpaths with a dollar sign, make would leave folders that depend on where the job is started.
    lq_shown=`$MPICC -show 2>/dev/null` || lq_shown=`$MPICC --showme 2>/dev/null`
    for lq_flag in `echo "$lq_shown" | tr -d '\042\047' | sed 's/-Xlinker  */-Wl,/g; s/-Wl,-rpath  *-Wl,/-Wl,-rpath,/g'`; do
      AS_CASE([$lq_flag],
              [-I/usr/include|*\@S|@*], [],
              [-I*], [MPI_CFLAGS="$MPI_CFLAGS -isystem $(echo "$lq_flag" | cut -c3-)"],
              [-D*], [MPI_CFLAGS="$MPI_CFLAGS $lq_flag"],
              [-L*|-l*|-Wl,*|-pthread|/*.so], [MPI_LIBS="$MPI_LIBS $lq_flag"])
    done
  ])
  lq_cppflags=$CPPFLAGS lq_libs=$LIBS
  CPPFLAGS="$CPPFLAGS $MPI_CFLAGS" LIBS="$MPI_LIBS $LIBS"
  AC_MSG_CHECKING([for MPI 3])
  AC_LINK_IFELSE([AC_LANG_PROGRAM([[#include <mpi.h>]], [[MPI_Request r; return MPI_Ibarrier(MPI_COMM_WORLD, &r);]])],
                 [have_mpi=yes])
  AC_MSG_RESULT([$have_mpi])
  CPPFLAGS=$lq_cppflags LIBS=$lq_libs
  AS_IF([test "x$have_mpi$with_mpi" = xnoyes], [AC_MSG_ERROR([no MPI was found; give MPICC, or MPI_CFLAGS and MPI_LIBS])])
])
AM_CONDITIONAL([HAVE_MPI], [test "x$have_mpi" = xyes])
])
