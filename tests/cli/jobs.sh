#!/usr/bin/env bash
# Whole MPI jobs: an application with its own communicator, and failures of one rank alone. Run in the build tree.
build=$PWD
# shellcheck source=tests/support/launcher.bash
. "$(dirname "$0")/../support/launcher.bash"
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

mkdir good cut damaged missing plugins
ends 0 generate --size 4x4x4x6 --beta 6 --warmup 1 --updates 1 --save-every 1 --out run
cp run/config-* good/links
head -c 100000 good/links >cut/links
cp good/links damaged/links
printf 'damage' | dd of=damaged/links bs=1 seek=200002 conv=notrunc status=none

for ranks in 1 2 3; do launch 120 -n $ranks "$build/examples/host_app" good/links; done

# A propagator that was saved on one rank grid is a source on another.
solve=(propagator good/links --action wilson --mass 1 --json)
launch 120 -n 2 "$command" "${solve[@]}" --ranks 2x1x1x1 --save saved >out
ends 0 "${solve[@]}" --source saved
pion=$(member pion)
launch 120 -n 3 "$command" "${solve[@]}" --source saved >out
near "$(member pion)" "$pion" 1e-7

# fails_once STATUS WORDS ARGUMENT...: rank 1 runs under env with these arguments.
fails_once() {
  local status=0 job=("$command" propagator links --action wilson --mass 1 --backend "${LATTIQ_BACKEND:-cpu}")
  launch 60 -n 1 env -C good "${job[@]}" : -n 1 env -C good "${@:3}" "${job[@]}" >out 2>err || status=$?
  [ $status = "$1" ] || fail "the job ended with status $status, not $1: $(cat err)"
  [ "$(grep -c '^lattiq: error' err)" = 1 ] || fail "the job did not give one error: $(cat err)"
  says err "$2"
}
fails_once 1 'on rank 1: out of memory' LATTIQ_FAIL_ALLOCATION=12
fails_once 2 'on rank 1' -C missing
fails_once 2 'length differs' -C cut
fails_once 2 'checksum' -C damaged
fails_once 2 'disagree on self_halo' LATTIQ_SELF_HALO=x
fails_once 2 "on rank 1: LATTIQ_MULTIGRID is 'levels=2', and on rank 0 it is ''" LATTIQ_MULTIGRID=levels=2
fails_once 2 'on rank 1: LATTIQ_CUDA_HALO' LATTIQ_CUDA_HALO=staged

# Under another MPI's launcher each process is a job of its own, though two ranks are announced.
ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 OMPI_COMM_WORLD_SIZE=2 refused 1 "another MPI's launcher" info good/links

# The command without libtool's wrapper, and a copy of the library, which has no plugins beside it.
cp -L "$build/core/.libs/liblattiq.so.0" "$build/plugins/.libs/lattiq-mpi.so" plugins
command=$build/cli/.libs/lattiq
LD_LIBRARY_PATH=$PWD/plugins LATTIQ_PLUGIN_PATH=$build/plugins/.libs \
  fails_once 2 'on rank 1: there is no backend' LATTIQ_PLUGIN_PATH="$PWD/plugins"
