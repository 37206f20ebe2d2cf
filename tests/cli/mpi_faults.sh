#!/usr/bin/env bash
# What lattiq asks of MPI, and what it does when MPI fails on one rank. Run in the build tree.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"
has_ranks || exit 77

# shellcheck disable=SC2086 # these hold several words
${CC:-cc} $MPI_CFLAGS -shared -fPIC -o spy.so "$tests/cli/mpi_spy.c" $MPI_LIBS
spy=(env "LD_PRELOAD=$PWD/spy.so" "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0:detect_leaks=0")
small_ensemble 1
job=("$command" propagator run/config-000001.lime --action wilson --mass 0.3 --inner-precision 64)

# spied STATUS SETTING ARGUMENT...: a job of two ranks, of which rank 1 has the spy with this setting.
spied() {
  local status=0
  launch 60 -n 1 "${job[@]}" "${@:3}" : -n 1 "${spy[@]}" "$2" "${job[@]}" "${@:3}" >out 2>err || status=$?
  [ $status != 124 ] || fail "with $2 the job hangs"
  [[ $status == "$1" || ($1 == any && $status != 0) ]] || fail "with $2 the status is $status: $(cat err)"
}

# An iteration makes one collective call for each of its sums.
for case in cg:2 bicgstab:3; do
  spied 3 SPY_COUNT=few --solver "${case%:*}" --max-iterations 2
  spied 3 SPY_COUNT=more --solver "${case%:*}" --max-iterations 7
  [ $(($(cat more) - $(cat few))) = $((5 * ${case#*:})) ] ||
    fail "five iterations of ${case%:*} make $(($(cat more) - $(cat few))) collective calls"
done

# A vendor's name for an MPI does not hide its family.
spied 3 'SPY_VERSION=FUJITSU MPI Library 4.0.0' --max-iterations 1

# The launcher's status may be that of the rank which it has killed.
for case in "Allreduce:$(($(cat few) - 8))/a reduction" 'Waitall:20/a halo exchange' 'Bcast:1/a broadcast'; do
  spied any "SPY_FAIL=${case%/*}"
  says err "lattiq: error: MPI failed on rank 1 in ${case#*/}"
done
