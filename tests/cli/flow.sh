#!/usr/bin/env bash
# `lattiq flow`: its schedule, and scales that are right or null whatever is printed and however long the steps are.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

ends 0 generate --size 4x4x2x4 --beta 3 --seed 1 --warmup 5 --updates 0 --out run
job=(flow run/config-000000.lime --json)

# The last step is shorter, and the end is measured too.
ends 0 "${job[@]}" --time 0.25 --step 0.1 --measure-every 2
near "$(member flow_time)" 0,0.2,0.25 1e-15
says out '"energy":[' '"charge":['
coarse=$(member plaquette)
ends 0 "${job[@]}" --time 0.25 --step 0.025 --measure-every 8
near "$(member plaquette)" "$coarse" 4e-3
awk -F '[][,]' '{ exit !($2 < $3 && $3 < $4) }' <<<"$coarse" || fail "the flow did not raise the plaquette"

scales() { echo "$(member t0),$(member w0)"; }
ends 0 "${job[@]}" --time 0.6
says out '"warnings":[]'
fine=$(scales)
ends 0 "${job[@]}" --time 0.6 --measure-every 40
near "$(member flow_time)" 0,0.4,0.6 1e-15
[ "$(scales)" = "$fine" ] || fail "printing less moved the scales from $fine to $(scales)"
if has_ranks; then
  launch 60 -n 2 "$lattiq" "${job[@]}" --time 0.6 --measure-every 200 >out
  near "$(scales)" "$fine" 1e-12
fi

ends 0 "${job[@]}" --time 0.6 --step 0.04
near "$(scales)" "$fine" 1e-3
ends 0 "${job[@]}" --time 0.6 --step 0.157
near "$(member flow_time)" 0,0.157,0.314,0.471,0.6 1e-15
says out '"t0":null' '"w0":null' 't0 is null: the flow times near' 'w0 is null: the flow times near'
for time in 0 0.1; do
  ends 0 "${job[@]}" --time $time
  says out '"t0":null' '"w0":null' 't0 is null: t^2 E has not reached' 'w0 is null: t d(t^2 E)/dt has not reached'
done

refused 2 'at most 0.157' "${job[@]}" --time 2 --step 0.1571
refused 2 'at most 0.0942' "${job[@]}" --time 2 --step 0.0943 --flow-action symanzik
ends 0 "${job[@]}" --time 1.1 --step 0.0942 --flow-action symanzik
ends 0 "${job[@]}" --time 1 --step 0.1 --flow-action symanzik
# On a smooth field those steps would leave a hundred times the action.
ends 0 generate --size 4x4x2x4 --beta 30 --warmup 5 --updates 0 --out smooth
refused 2 'at most 0.0942' flow smooth/config-* --time 1 --step 0.1 --flow-action symanzik
