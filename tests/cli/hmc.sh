#!/usr/bin/env bash
# `lattiq hmc`: its results, its folder when it is killed or fails, and what it refuses.
example=$PWD/examples/own_term
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small=(hmc --size 2x2x2x4 --beta 5.5 --json)
sea='action=wilson kappa=0.14 flavours=3'
job=("${small[@]}" --sea "$sea" --length 0.3 --warmup 6 --save-every 2 --log-flow 0.2 --to openqcd --out run)
without_seconds() { cut -d' ' -f1-9 "$1/updates.log"; }

# ---- Results ----

ends 0 "${job[@]}" --updates 4 --check-reversibility --plot run/history.svg
is_json
python3 - <<'END' || fail "the keys are wrong in: $(cat out)"
import json, math
result = json.load(open("out"))
assert [len(result[key]) for key in ("plaquette_history", "delta_h", "accepted", "seconds")] == [4] * 4
assert result["acceptance"] == sum(result["accepted"]) / 4
assert abs(result["exp_minus_delta_h"]["value"] - sum(math.exp(-h) for h in result["delta_h"]) / 4) < 1e-12
assert 0 < result["reversibility"]["links"] < 1e-7 and result["reversibility"]["delta_h"] < 1e-7
plan = result["plan"]
assert plan["steps"] == plan["time_scales"][0]["steps"] and plan["time_scales"][-1]["terms"] == ["gauge"]
assert plan["integrator"] == "force-gradient" and len(plan["splitting"]) == 1
names, *rows = [line.split() for line in open("run/updates.log")]
log = {name: [float(row[i]) for row in rows] for i, name in enumerate(names[1:])}
assert log["update"] == list(range(-5, 5)) and log["accepted"][6:] == result["accepted"]
assert all(abs(a - b) < 1e-6 for a, b in zip(log["delta_h"][6:], result["delta_h"]))
assert [n for n, energy in zip(log["update"], log["energy"]) if energy > 0] == [2, 4]
END
says run/history.svg 'delta H' '</svg>'
changes=$(member delta_h)
read -r _ plaquette _ _ energy _ < <(tail -n 1 run/updates.log)
ends 0 flow run/config-000004.openqcd --time 0.2 --measure-every 20 --json
near "$(member plaquette | tr -d '[]' | cut -d, -f1)" "$plaquette" 1e-9
near "$(member energy | tr -d '[]' | cut -d, -f2)" "$energy" 1e-3
mv run unbroken

# ---- A run that is killed, and one whose solver fails, go on to the same chain ----

"$command" "${job[@]}" --updates 1000000 >log 2>&1 &
child=$!
until [ -e run/updates.log ]; do kill -0 $child || fail "$(cat log)"; done
kill -KILL $child
wait $child 2>/dev/null || true
refused 3 'has a checkpoint' "${job[@]}" --updates 4 --resume --max-iterations 4
ends 0 "${job[@]}" --updates 2 --resume
echo '3 0.5 the rest of a line that a killed ru' >>run/updates.log
ends 0 "${job[@]}" --updates 4 --resume
[ "$(member delta_h)" = "$changes" ] || fail "a resumed run has other changes of H"
cmp {run,unbroken}/config-000004.openqcd || fail "a resumed run has other links"
cmp <(without_seconds run) <(without_seconds unbroken) || fail "a resumed run has another log"

if has_ranks; then
  launch 120 -n 2 "$lattiq" "${job[@]}" --updates 5 --resume >out 2>err || fail "$(cat err)"
  split=$(member plaquette_history)
  ends 0 "${job[@]}" --updates 5 --resume --out unbroken
  near "$split" "$(member plaquette_history)" 1e-8
fi

for change in length=0.4 steps=3 integrator=leapfrog gauge-action=iwasaki warmup=7 momenta=zero beta=5.6 seed=3; do
  refused 2 "${change%=*}" "${job[@]}" --updates 5 --resume "--$change"
done
refused 2 'flavours=3' "${job[@]}" --updates 5 --resume --sea 'action=staggered mass=1'
refused 2 'lattiq hmc' generate --size 2x2x2x4 --beta 5.5 --out run --resume

cp -r "$tests/stored/run-hmc-2" stored
chmod -R u+w stored
ends 0 hmc --size 2x2x2x2 --beta 5.5 --sea "$sea" --length 0.3 --warmup 6 --updates 3 --out stored --resume --json
near "$(member plaquette_history | cut -d, -f1)" "$(awk '$1 == 1 { print $2 }' "$tests/stored/run-hmc-2/updates.log")" 1e-9

# ---- Chains that give no means ----

refused 3 'stopped accepting' "${small[@]}" --start hot --warmup 0 --updates 100 --integrator leapfrog --steps 1 --length 3 --out stuck
[ -e stuck/checkpoint ] || fail "a chain that stopped accepting left no checkpoint"
ends 0 "${small[@]}" --warmup 20 --updates 30 --no-metropolis
[ "$(member plaquette_mean)" = null ] || fail "a chain without the Metropolis test has a mean"

# ---- A given plan is the one that is used, and a dry run writes nothing ----

ends 0 "${small[@]}" --sea 'Action=Clover --kappa = 0.13 csw=1 flavors=2 hasenbusch=0.5, 2' --steps 5,1,3 \
  --integrator omelyan2,leapfrog --dry-run --out dry
says out '"splitting":[[0.5,2' '"integrator":"leapfrog","steps":1' '"integrator":"omelyan2","steps":3' '"peak_bytes":'
[ ! -e dry ] || fail "a dry run made its folder"
refused 2 'earlier run' "${job[@]}" --dry-run

refused 2 'even number' "${small[@]}" --sea 'action=twisted-mass kappa=0.15 mu=0.1 flavours=1'
refused 2 "no 'epsilon'" "${small[@]}" --sea 'action=twisted-mass kappa=0.15 mu=0.1 epsilon=0.1'
refused 2 'needs csw' "${small[@]}" --sea 'action=clover kappa=0.13'
refused 2 KEY=VALUE "${small[@]}" --sea wilson
refused 2 twice "${small[@]}" --sea 'action=wilson mass=0.1 mass=0.2'
refused 2 --u0 "${small[@]}" --gauge-action one-loop
refused 2 --c1 "${small[@]}" --gauge-action iwasaki --c1 -0.2
refused 2 'time scales' "${small[@]}" --steps 4,2

# ---- The example's force is that of its action, or it would not accept ----

if [ -x "$example" ]; then
  "$example" unbroken/config-000004.openqcd >out || fail "the example failed"
  says out accepted
else
  echo "SKIP: examples/own_term is not built"
fi
