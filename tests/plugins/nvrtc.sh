#!/usr/bin/env bash
# The real NVRTC, in a toolkit that only CUDA_HOME leads to. Run in the build tree.
compiler=$PWD/tests/compile-kernels
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
export LATTIQ_CACHE=$PWD/cache CUDA_HOME=$PWD/toolkit
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # NVRTC leaks
unset LD_LIBRARY_PATH
mkdir -p toolkit/lib64 driver

# The loader's own reason is passed on.
: >driver/libcuda.so.1
LD_LIBRARY_PATH=$PWD/driver ends 0 backends
says out "$PWD/driver/libcuda.so.1: "

mapfile -t libraries < <(compgen -G "${CUDA_ROOT:-/usr/local/cuda}/lib*/libnvrtc.so.*")
[ ${#libraries[@]} -gt 0 ] || { echo "SKIP: the toolkit has no NVRTC in a folder of its own"; exit 77; }
folder=${libraries[0]%/*}
# Without its cache, the loader knows only the system's folders.
command=$(readelf -l "$compiler" | sed -n 's/.*interpreter: \(.*\)]/\1/p')
"$command" --inhibit-cache --list "$compiler" >/dev/null || { echo "SKIP: our libraries need the loader's cache"; exit 77; }

# NVRTC opens its builtins before it reads the source, and stopping there saves seconds.
echo '#error the source was read' >kernel.h
ln -s "$folder"/libnvrtc.so.* toolkit/lib64
ends 1 --inhibit-cache "$compiler" stop kernel.h
! grep -q 'the source was read' err || { echo "SKIP: this NVRTC finds its builtins with no help"; exit 77; }
says err libnvrtc-builtins
ln -s "$folder"/libnvrtc-builtins.so.* toolkit/lib64
ends 1 --inhibit-cache "$compiler" stop kernel.h
says err 'the source was read'
