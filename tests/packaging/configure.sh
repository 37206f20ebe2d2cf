#!/usr/bin/env bash
# configure's search for MPI and HDF5, as clusters install them. Its macros run alone. Run in the build tree.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
type -P aclocal autoconf >/dev/null || { echo "SKIP: there is no Autoconf"; exit 77; }
unset "${!MPI@}" "${!HDF5_@}"

cat >configure.ac <<'END'
AC_INIT([probe], [1])
AC_PROG_CC
LQ_CHECK_MPI
LQ_CHECK_HDF5
echo "mpi $have_mpi: $MPI_CFLAGS: $MPI_LIBS: $MPIEXEC"
echo "hdf5 $have_hdf5: $HDF5_CFLAGS: $HDF5_LIBS"
AC_OUTPUT
END
aclocal -I "$tests/../m4" && autoconf
command=./configure

# stand_in PREFIX LIBRARY HEADER_TEXT SOURCE_TEXT
stand_in() {
  mkdir -p "$1"/{bin,include,lib}
  printf '%s\n' "$3" >"$1/include/$2.h"
  ${CC:-cc} -shared -fPIC -o "$1/lib/lib$2.so" -x c - <<<"$4"
}
stand_in vendor mpi 'typedef int MPI_Request; enum { MPI_COMM_WORLD }; int MPI_Ibarrier(int, int *);' \
  'int MPI_Ibarrier(int c, int *r) { return c + *r; }'
hdf5_header() { printf '%s\n' "#define H5_VERSION_GE(a, b, c) (b <= $1)" 'int H5open(void);' "${2:-}"; }
for name in new old parallel; do stand_in $name hdf5 "$(hdf5_header 14)" 'int H5open(void) { return 0; }'; done
hdf5_header 8 >old/include/hdf5.h
hdf5_header 14 '#include <mpi.h>' >parallel/include/hdf5.h
mpi=$PWD/vendor

# wrapper NAME QUESTION ANSWER
wrapper() {
  printf '#!/bin/sh\n[ "$*" = %s ] || exit 1\ncat <<END\n%s\nEND\n' "$2" "$3" >"vendor/bin/$1"
  chmod +x "vendor/bin/$1"
}
wrapper mpiicx -show "icx -I\"$mpi/include\" -L'$mpi/lib' -Xlinker -rpath -Xlinker \"$mpi/lib\" -lmpi -Wl,-rpath,\$:\$/.."
wrapper mpifcc --showme "fcc -I$mpi/include -Kfast -L$mpi/lib -lmpi"

ends 0 MPICC="$mpi/bin/mpiicx" --with-hdf5=new
says out "mpi yes:  -isystem $mpi/include:  -L$mpi/lib -Wl,-rpath,$mpi/lib -lmpi: $mpi/bin/mpiexec" \
  "hdf5 yes: -I$PWD/new/include: -L$PWD/new/lib -Wl,-rpath,$PWD/new/lib -lhdf5"
HDF5_ROOT=$PWD/parallel ends 0 MPICC="$mpi/bin/mpifcc"
says out 'mpi yes' "hdf5 yes: -I$PWD/parallel/include  -isystem $mpi/include"
PATH=$PWD/new/bin:$PATH
ln -s /bin/true new/bin/h5cc
PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$PWD/vendor ends 0 --without-mpi
says out "hdf5 yes: -I$PWD/new/include"
# A folder that was named is never passed over for another.
ends 1 --without-mpi --with-hdf5=old
says err 'old has no HDF5 1.10.2'
