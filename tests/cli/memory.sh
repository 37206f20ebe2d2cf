#!/usr/bin/env bash
# A job that the memory cannot hold ends with status 1 and the size that it needed, never with a signal.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 1
file=run/config-000001.lime

# ---- Too large for the machine. Beginning the work would take more than its ten seconds of processor time. ----

export LATTIQ_BACKEND=cpu
# too_large LEAST_BYTES ARGUMENT...
too_large() {
  (ulimit -t 10 && refused 1 'out of memory' "${@:2}")
  [ "$(grep -oE '[0-9]+ (more )?bytes' error | sed -n '1s/ .*//p')" -ge "$1" ] || fail "too small a size in: $(cat error)"
}
too_large $((1024 ** 4 * 576)) generate --size 1024x1024x1024x1024 --beta 6 --out never
[ ! -e never ] || fail "a refused run made its folder"
too_large $((1024 ** 4 * 576)) bench --size 1024x1024x1024x1024

# The largest lattice that a rank may hold, as a sparse file. A solve on an eighth of it needs as much.
sites=$((128 ** 3 * 64))
printf 'BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE_3x3\nFLOATING_POINT = IEEE64BIG\n' >huge.nersc
printf 'DIMENSION_%s = %s\n' 1 128 2 128 3 128 4 64 >>huge.nersc
echo END_HEADER >>huge.nersc
if [ $(($(getconf _PHYS_PAGES) * $(getconf PAGE_SIZE))) -lt $((sites * 576)) ] &&
  truncate -s +$((sites * 576)) huge.nersc; then
  too_large $((sites * 576)) flow huge.nersc --time 1
  too_large $((sites * 576)) propagator huge.nersc --action wilson --mass 0
  too_large $((sites * 576)) bench propagator --size 64x64x64x64 --json
else
  echo "SKIP: this machine could hold the largest lattice of a rank, or its file system cannot"
fi

# The sanitizers reserve terabytes of addresses.
if [[ ${CFLAGS:-} = *-fsanitize=* ]] || ! (ulimit -v 4000000 && "$command" --version) >/dev/null 2>&1; then
  echo "SKIP: a limit on the address space cannot be tested under the sanitizers"
  exit 0
fi

# ---- The command's own allocations. This flow's results, their mean and its error have 20 numbers for each of a million steps. ----

refused 2 'the limit is 2147483648' flow "$file" --time 100000
long_flow=(flow "$file" --time 10000)
(ulimit -d 250000 && refused 1 'failed to allocate 480000504 bytes' "${long_flow[@]}")
if has_ranks; then
  status=0
  # shellcheck disable=SC2016 # the rank's shell expands it
  launch 60 -n 1 "$command" "${long_flow[@]}" : -n 1 bash -c 'ulimit -d 250000 && exec "$@"' - "$command" "${long_flow[@]}" \
    >out 2>err || status=$?
  [ $status = 1 ] || fail "a job with one starved rank ended with status $status: $(cat err)"
  says err 'failed to allocate 480000504 bytes'
fi

# ---- Every limit from where the program can be loaded to where a job succeeds ----

# Without libtool's wrapper, which is a shell that has needs of its own.
if [ -x "${command%/*}/.libs/lattiq" ]; then
  export LD_LIBRARY_PATH=${command%/*}/../core/.libs${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  command=${command%/*}/.libs/lattiq
fi
limited() { (ulimit -c 0 -v "$1" && exec "$command" "${@:2}") >out 2>err; }

# sweep ARGUMENT...: in steps of `stride` KiB.
sweep() {
  local floor=4000000 step limit status failures=0
  # Below this many KiB the loader or other libraries' constructors fail, before any of lattiq has run.
  for ((step = floor / 2; step >= 16; step /= 2)); do
    if limited $((floor - step)) --version "$@" 2>/dev/null; then floor=$((floor - step)); fi
  done
  for ((limit = floor + 64; limit < floor + 200000; limit += stride)); do
    status=0
    rm -rf made*
    limited $limit "$@" || status=$?
    [ $status != 0 ] || break
    [ $status = 1 ] || fail "lattiq $1 ended with status $status under ulimit -v $limit: $(cat err)"
    grep -qE '^lattiq: error: .*([0-9] (more )?bytes|failed to map|out of memory: the folder)' err ||
      fail "lattiq $1 gave no size under ulimit -v $limit: $(cat err)"
    failures=$((failures + 1))
  done
  [[ $status = 0 && $failures -gt 0 ]] || fail "lattiq $1 failed $failures times, and last with status $status"
}
stride=400
# Without --out: HDF5 may crash when one of its own small allocations fails.
sweep spectrum "$file" --action wilson --mass 200 --tol 0.1 --plot made.svg --json
# With no thread to start, a limit can also fall where the first kernel needs more stack.
stride=60 sweep propagator "$file" --action wilson --mass 200 --tol 0.1 --no-baryons --threads 1
sweep generate --size 4x4x4x4 --beta 6 --warmup 0 --updates 1 --overrelax 0 --out made
sweep flow "$file" --time 0.01
# Here the memory goes in pieces so small that GLib has none left for its message.
mapfile -t many < <(printf -- '--size=%s\n' {1..10000})
stride=100 sweep info "${many[@]}" --help
