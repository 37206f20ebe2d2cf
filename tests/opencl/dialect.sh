#!/usr/bin/env bash
# Every portable kernel is valid OpenCL C 1.2, and gives the right numbers on PoCL. Run in the build tree.
set -euo pipefail
top=$(cd "$(dirname "$0")/../.." && pwd)

# Between them these compare each kernel with an oracle or a known result, and take little time.
tests=(kernel fix.matches_the_oracle link_smearing.matches_its_definition measure border layout clover_field hadron open_boundary adjoint
  tails.every_slice_matches_the_oracle subspace stored.eigenvectors_of_version_1
  montecarlo.{hot_start_has_the_haar_measure,weak_coupling,overrelaxation_keeps_the_action}
  smear.{adaptive_flow_keeps_its_tolerance,flow_matches_the_naive_integrator,flow_runs_in_every_format,stout_matches_its_definition}
  smear.{asqtad_links_match_the_sum_of_paths,hisq_links_match_the_sum_of_paths})

skip() { echo "SKIP: $1"; exit 77; }
pkg-config --exists OpenCL || skip "there are no OpenCL headers; install ocl-icd-opencl-dev and pocl-opencl-icd"

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
read -ra libraries < <(pkg-config --cflags --libs glib-2.0 OpenCL)
cc -std=c11 -D_GNU_SOURCE -Wall -Wextra -shared -fPIC -I"$top" -I"$top/include" -I"$top/plugins" \
  "$top/tests/opencl/pocl.c" "${libraries[@]}" -ldl -o "$scratch/lattiq-pocl.so"

export DIALECT_CPU_PLUGIN=$PWD/plugins/.libs/lattiq-cpu.so DIALECT_DEFINITIONS=$top/tests/opencl/backend.cl
export LATTIQ_BACKEND=pocl LATTIQ_PLUGIN_PATH=$scratch:$PWD/plugins/.libs
export POCL_CACHE_DIR=$scratch/cache POCL_MAX_PTHREAD_COUNT=1 OMP_NUM_THREADS=1
status=0
tests/run-tests "${tests[@]}" 2>&1 | tee "$scratch/log" || status=1
if grep -q '^cannot start: .*no CPU device of PoCL' "$scratch/log"; then skip "there is no PoCL; install pocl-opencl-icd"; fi

fail() { echo "FAIL $1"; status=1; }
for name in "${tests[@]}"; do
  grep -qE "^(ok  |FAIL) ${name}[. ]" "$scratch/log" || fail "the test $name did not run"
done
kernels=$(grep -ohP '^\s*LQ_KERNEL\(\K\w+' "$top"/kernels/*.h)
for name in $kernels; do
  grep -q "^PoCL runs $name " "$scratch/log" || fail "the kernel $name never ran; add a test of it to $0"
done
exit $status
