#!/usr/bin/env bash
# Two ranks whose processors have vectors of different widths. Run in the build tree.
suites=$PWD/tests/run-tests
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
has_ranks || exit 77
export LATTIQ_BACKEND=cpu

sets=()
for set in generic avx2 avx512; do
  if [[ $(LATTIQ_CPU_ISA=$set "$lattiq" backends) == *'cpu (backend): usable'* ]]; then sets+=("$set"); fi
done
[ ${#sets[@]} -gt 1 ] || { echo "SKIP: this processor has vectors of only one width"; exit 77; }

# mixed FIRST SECOND COMMAND...
mixed() {
  launch 120 -n 1 env "LATTIQ_CPU_ISA=$1" "${@:3}" : -n 1 env "LATTIQ_CPU_ISA=$2" "${@:3}" >out 2>err ||
    fail "on $1 and $2: $(cat out err)"
}

# Coarse operators against the oracle, and borders.
mixed generic "${sets[-1]}" "$suites" transfer.three_levels_in_32_bits border
says out 'ok   transfer.three_levels_in_32_bits'

# A solve corrects a garbled coarse level, so it is the iterations that tell.
ends 0 generate --size 4x4x4x8 --beta 5.8 --start hot --warmup 4 --overrelax 0 --updates 1 --out run
export LATTIQ_MULTIGRID='block=2x2x2x2,1x1x1x2 vectors=6,6 rounds=1'
job=("$lattiq" propagator run/config-000001.lime --action wilson --mass -0.9 --solver multigrid --json)
mixed "${sets[-1]}" "${sets[-1]}" "${job[@]}"
pion=$(member pion) iterations=$(member iterations)
mixed "${sets[-1]}" "${sets[-2]}" "${job[@]}"
[ "$(member solver)" = '"multigrid"' ] || fail "the solver is $(member solver)"
near "$(member pion)" "$pion" 1e-7
[ "$(member iterations)" -le $((iterations + 1)) ] || fail "it takes $(member iterations) iterations, not $iterations"
