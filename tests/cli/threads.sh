#!/usr/bin/env bash
# OpenMP's variables, as job scripts set them. Run in the build tree.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"
unset "${!OMP_@}" "${!GOMP_@}"
job=(generate --backend cpu --size 4x4x4x4 --beta 6 --warmup 0 --updates 1 --verbose)

threads() {
  ends 0 "${job[@]}"
  sed -n 's/.*backend cpu: .*, \([0-9]*\) threads\?$/\1/p' err
}

all=$(threads)
[ "$all" -gt 1 ] || echo "SKIP: with one processor, binding cannot lose any"
for setting in OMP_PROC_BIND=true OMP_PROC_BIND=spread OMP_PLACES=threads OMP_PLACES=cores OMP_PLACES=sockets; do
  # shellcheck disable=SC2163 # it is a whole assignment
  [ "$(export "$setting" && threads)" = "$all" ] || fail "$setting does not leave $all threads: $(cat err)"
done
[ "$(OMP_PLACES='threads(1)' threads)" = 1 ] || fail "one place has several threads"
[ "$(OMP_NUM_THREADS=3 OMP_THREAD_LIMIT=2 threads)" = 2 ] || fail "the limit on threads is not heeded"

export OMP_NUM_THREADS=2
for size in 1000000000G ' 1000000000000 m ' 1000000000000000; do
  OMP_STACKSIZE=$size refused 1 'that OMP_STACKSIZE asks for' "${job[@]}"
done
GOMP_STACKSIZE=1000000000G refused 1 GOMP_STACKSIZE "${job[@]}"
OMP_STACKSIZE=32K refused 2 'OMP_STACKSIZE gives a thread 32768 bytes' "${job[@]}"
OMP_STACKSIZE=1000000000G ends 0 "${job[@]}" --threads 1
OMP_STACKSIZE=64M ends 0 "${job[@]}"
