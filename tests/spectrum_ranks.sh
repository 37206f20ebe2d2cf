#!/usr/bin/env bash
# The command on two ranks: one voice, and the results of one rank.
# shellcheck source=tests/cli.bash
. "$(dirname "$0")/cli.bash"

ends 0 backends
if ! grep -q '^mpi .*usable' out || ! type -P mpirun >/dev/null; then
  echo "SKIP: there is no mpi plugin or no mpirun"
  exit 77
fi
small_ensemble 2
job=(spectrum run/config-* --action wilson --mass 0.5 --source z2 --seed 5 --source-at "0,1,3,6" --smear-sink "0.5,2"
  --momentum "0,0,1" --plot masses.svg --json)
ends 0 "${job[@]}"
pion=$(member pion)
moving=$(member 0,0,1)

export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_odls_base_sigkill_timeout=0
alone=$command
on_two_ranks() { timeout 120 mpirun -n 2 "$alone" "$@"; }
command=on_two_ranks

ends 0 "${job[@]}" --ranks 1x1x2x1
is_json
says out '"ranks":[1,1,2,1]'
near "$(member pion)" "$pion" 1e-7
near "$(member 0,0,1)" "$moving" 1e-5
refused 2 --mass "${job[@]}" --mass heavy
refused 2 absent.lime "${job[@]}" absent.lime
