#!/usr/bin/env bash
# `lattiq flow` over several files, with an adaptive step, and saving its field.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

ends 0 generate --size 4x4x2x4 --beta 3 --seed 1 --warmup 5 --overrelax 0 --updates 3 --save-every 1 --out run
files=(run/config-*)
keep() {
  ends 0 flow "${@:2}" --json
  is_json
  cp out "$1.json"
}
keep all "${files[@]}" --time 0.6 --bin 1 --measure-every 25 --plot all.svg
keep pair "${files[@]:1}" --time 0.6
keep one "${files[2]}" --time 0.6 --measure-every 25 --save flowed.lime --plot one.svg
keep adaptive "${files[@]}" --time 0.6 --adaptive 1e-5
keep alone "${files[2]}" --time 0.6 --adaptive 1e-5 --measure-every 1000
keep saved flowed.lime --time 0 --plot saved.svg
cp alone.json ranks.json
if has_ranks; then launch 60 -n 2 "$lattiq" flow "${files[2]}" --time 0.6 --adaptive 1e-5 --json >ranks.json; fi

python3 - <<'END' || fail "the results do not agree"
import json, math, xml.dom.minidom
names = "all pair one adaptive alone saved ranks".split()
every, pair, one, adaptive, alone, saved, ranks = (json.load(open(f"{name}.json")) for name in names)
each = every["each"]
assert every["configurations"] == 3 and every["flow_time"] == [0, 0.25, 0.5, 0.6]
assert all(each[2][key] == one[key] for key in ("plaquette", "energy", "charge", "t0", "w0"))
assert every["final_charges"] == [own["charge"][-1] for own in each]
for row in range(4):
    energies = [own["energy"][row] for own in each]
    mean = sum(energies) / 3
    assert math.isclose(every["energy"][row], mean, rel_tol=1e-14)
    assert math.isclose(every["error"]["energy"][row], math.sqrt(sum((e - mean) ** 2 for e in energies) / 6), rel_tol=1e-10)
    assert math.isclose(sum(every["energy_slices"][row]) / 4, mean, rel_tol=1e-14)
    assert math.isclose(sum(every["charge_slices"][row]), every["charge"][row], abs_tol=1e-14)
assert each[2]["final_charge_slices"] == one["charge_slices"][-1] and each[2]["final_energy_slices"] == one["energy_slices"][-1]

# The mean curve is 0.3 at t0, and one of the three jackknife samples is that of the pair.
times, curve = pair["flow_time"], [t * t * e for t, e in zip(pair["flow_time"], pair["energy"])]
k = next(i for i, y in enumerate(curve) if y > 0.3)
assert math.isclose(pair["t0"], times[k] - 0.01 * (curve[k] - 0.3) / (curve[k] - curve[k - 1]), rel_tol=1e-3)
for scale in ("t0", "w0"):
    own = [member[scale] for member in each]
    spread = math.sqrt(sum((x - sum(own) / 3) ** 2 for x in own) / 6)
    assert 0.5 * spread < every["error"][scale] < 2 * spread and abs(pair[scale] - every[scale]) < 1.1 * every["error"][scale]
    assert math.isclose(adaptive[scale], every[scale], rel_tol=3e-4)
    assert alone[scale] == adaptive["each"][2][scale] and math.isclose(ranks[scale], alone[scale], rel_tol=1e-12)
assert math.isclose(alone["energy"][-1], one["energy"][-1], rel_tol=1e-4) and alone["flow_time"] == [0, 0.6]
assert alone["each"][0]["steps"] < one["each"][0]["steps"] == 60
assert saved["energy"] == one["energy"][-1:]

# So small a lattice has no instanton.
assert every["topological_susceptibility"] is every["charge_tau_int"] is None and "frozen" in every["warnings"][0]
assert one["topological_susceptibility"] is one["error"]["t0"] is None and not one["warnings"]
for name in ("all", "one", "saved"):
    assert "flow time" in xml.dom.minidom.parse(f"{name}.svg").toxml() and "nan" not in open(f"{name}.svg").read()
END

ends 0 generate --size 6^4 --beta 0 --start hot --warmup 0 --overrelax 0 --updates 8 --save-every 1 --out rough
ends 0 flow rough/config-* --time 0.3 --step 0.1 --json
python3 - <<'END' || fail "the susceptibility is wrong"
import json, math
result = json.load(open("out"))
assert math.isclose(result["topological_susceptibility"], sum(q * q for q in result["final_charges"]) / 8 / 6**4)
assert result["error"]["topological_susceptibility"] > 0 and result["charge_tau_int"] >= 0.5
END

ends 0 flow "${files[@]}" --time 0.05
says out 'final charge' 'not reached' error
refused 2 'give one' flow "${files[@]}" --time 1 --save x.lime
refused 2 input flow "${files[0]}" --time 1 --save "${files[0]}" --force
ends 0 flow "${files[2]}" --time 0.6 --save flowed.lime # the same links again
refused 2 'no sign of this job' flow "${files[0]}" --time 0.6 --save flowed.lime
refused 2 'no sign of this job' flow "${files[2]}" --time 0.6 --step 0.02 --save flowed.lime
(ulimit -t 20 && refused 2 --force flow "${files[2]}" --time 1e4 --measure-every 1e6 --save "${files[0]}")
refused 2 --plot flow "${files[0]}" --time 1 --save x.svg --plot ./x.svg
refused 2 --to flow "${files[0]}" --time 1 --to milc
refused 2 --adaptive flow "${files[0]}" --time 1 --adaptive 1e-20
refused 2 limit flow "${files[@]}" --time 9e4
