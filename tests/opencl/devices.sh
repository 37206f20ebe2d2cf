#!/usr/bin/env bash
# Which device the opencl plugin takes, what it refuses, and one job as on a GPU. .ci/opencl has the longer checks.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
# shellcheck source=tests/opencl/pocl.bash
. "$tests/opencl/pocl.bash"

build_disguise
disguised() { LD_PRELOAD=$scratch/disguise.so "$lattiq" "$@"; }
command=disguised
small_ensemble 1
job=(info run/config-000001.lime --json)

ends 0 backends
says out 'opencl (backend): usable' 'through OpenCL'
ends 0 "${job[@]}"
[ "$(member backend)" = '"cpu"' ] || fail "PoCL has won over cpu"
plaquette=$(member plaquette)
ends 0 "${job[@]}" --device 0
refused 2 'the GPU 1 is asked for' "${job[@]}" --device 1
refused 2 'no OpenCL device 3; choose from: 0 (' "${job[@]}" --backend opencl --device 3
LATTIQ_DEVICE=3 refused 2 'no OpenCL device 3' "${job[@]}" --backend opencl
LATTIQ_DEVICE=first refused 2 LATTIQ_DEVICE "${job[@]}"
OCL_ICD_VENDORS=$scratch/run refused 1 'OpenCL has no device' "${job[@]}" --backend opencl

DISGUISE=no-doubles refused 1 'has no 64-bit arithmetic' "${job[@]}" --backend opencl
grep -qE 'the OpenCL device (pthread|cpu)' error || fail "the device is not named in: $(cat error)"
DISGUISE=gpu,no-doubles ends 0 "${job[@]}"
[ "$(member backend)" = '"cpu"' ] || fail "a GPU without 64 bits was chosen"
DISGUISE=mistake ends 1 "${job[@]}" --backend opencl
says err 'cannot compile the kernel' an_unknown_name

# A GPU that cuda cannot use is chosen. The second run finds its kernels in the cache.
for compiles in true false; do
  DISGUISE=gpu ends 0 "${job[@]}" --verbose
  [ "$(member backend)" = '"opencl"' ] || fail "the GPU was not chosen"
  near "$(member plaquette)" "$plaquette" 1e-14
  if grep -q 'compiled ' err; then $compiles || fail "it compiled again"; else ! $compiles || fail "nothing was compiled"; fi
done
