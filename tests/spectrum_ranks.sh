#!/usr/bin/env bash
# The command on two ranks: one voice, and the results of one rank.
# shellcheck source=tests/cli.bash
. "$(dirname "$0")/cli.bash"

has_ranks || exit 77
small_ensemble 2
job=(spectrum run/config-* --action wilson --mass 0.5 --source z2 --seed 5 --source-at "0,1,3,6" --smear-sink "0.5,2"
  --momentum "0,0,1" --plot masses.svg --json)
ends 0 "${job[@]}"
pion=$(member pion)
moving=$(member 0,0,1)

on_two_ranks() { launch 120 -n 2 "$lattiq" "$@"; }
command=on_two_ranks

ends 0 "${job[@]}" --ranks 1x1x2x1
is_json
says out '"ranks":[1,1,2,1]'
near "$(member pion)" "$pion" 1e-7
near "$(member 0,0,1)" "$moving" 1e-5
refused 2 --mass "${job[@]}" --mass heavy
refused 2 absent.lime "${job[@]}" absent.lime
