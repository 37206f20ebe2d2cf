#!/usr/bin/env bash
# `lattiq measure`: its means and errors from each file's own values, its ensemble, and its plot.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

ends 0 generate --size 4^4 --beta 5.6 --warmup 10 --overrelax 1 --updates 6 --save-every 1 --out run
files=(run/config-*)
ends 0 info "${files[0]}" --json
cp out info.json
ends 0 measure "${files[0]}" --json
is_json
cp out plain.json
job=(measure --loops '3,2' --smear-links 'APE3: 0.5, 2' --json)
ends 0 "${job[@]}" "${files[@]}" --bin 2 --plot plot.svg
cp out binned.json
ends 0 "${job[@]}" "${files[@]}"
cp out ordered.json
cp "${files[1]}" copy.lime
ends 0 "${job[@]}" "${files[@]:3}" "${files[@]:0:3}" copy.lime
says err 'count once'
cp out shuffled.json

python3 - <<'END' || fail "the results do not follow from each file's"
import json, math, xml.dom.minidom
info, plain, binned, ordered, shuffled = (json.load(open(f"{name}.json")) for name in "info plain binned ordered shuffled".split())
assert plain["plaquette"] == info["plaquette"] and plain["polyakov"] == info["polyakov"] and not plain["warnings"]
assert plain["wilson_loops"] is plain["potential"] is plain["r0"] is plain["error"]["plaquette"] is None
each = binned["each"]
assert each[0]["polyakov"] == plain["polyakov"] and each[0]["plaquette"] > plain["plaquette"] + 0.1
assert binned["smear_links"] == "ape3:0.5,2" and binned["configurations"] == 6

def mean(values):
    values = list(values)
    return sum(values) / len(values)

def check(pick, function):
    samples = [function(each[:k] + each[k + 2:]) for k in (0, 2, 4)]
    error = math.sqrt(2 * mean((y - mean(samples)) ** 2 for y in samples))
    assert math.isclose(pick(binned), function(each), rel_tol=1e-10)
    assert math.isclose(pick(binned["error"]), error, rel_tol=1e-9)

for pick in (lambda r: r["rectangle"], lambda r: r["polyakov"][1], lambda r: r["charge"], lambda r: r["wilson_loops"][2][1]):
    check(pick, lambda some: mean(map(pick, some)))
check(lambda r: r["potential"][1],
      lambda some: math.log(mean(r["wilson_loops"][1][0] for r in some) / mean(r["wilson_loops"][1][1] for r in some)))
check(lambda r: r["polyakov_susceptibility"],
      lambda some: 64 * (mean(math.hypot(*r["polyakov"]) ** 2 for r in some) - mean(math.hypot(*r["polyakov"]) for r in some) ** 2))
assert all(shuffled[key] == ordered[key] for key in ("configurations", "potential", "error")) and len(shuffled["each"]) == 7
assert [own["file"] for own in shuffled["each"]][0].endswith("4.lime") and shuffled["files"][0].endswith("1.lime")
assert "static potential" in xml.dom.minidom.parse("plot.svg").toxml() and "nan" not in open("plot.svg").read()
END

# Two phases, with the odds 1:4 at one beta and 9:1 at another. The susceptibility peaks where the odds are even.
python3 - <<'END'
import json, math
result = json.load(open("plain.json"))
for beta, phases in ((5.6, [0, 0, 1, 0, 0]), (5.8, [0] + 9 * [1])):
    each = [dict(result["each"][0], file=str(i), plaquette=0.5 + hot * math.log(36) / 0.2 / (6 * 4**4), polyakov_modulus=hot)
            for i, hot in enumerate(10 * phases)]
    json.dump(dict(result, each=each, files=[own["file"] for own in each], configurations=len(each)), open(f"{beta}.json", "w"))
END
python3 "$tests/../docs/observables/peak.py" 5.6.json 5.8.json >peak
says peak 'beta = 5.67737 +- 0.00000' # 5.6 + 0.2 ln 4 / ln 36

if has_ranks; then
  launch 60 -n 2 "$lattiq" "${job[@]}" "${files[@]}" --plot ranks.svg >out
  ranks=$(member potential)
  cp ordered.json out
  near "$ranks" "$(member potential)" 1e-14
fi
ends 0 measure "${files[@]}" --loops 2,2 --smear-links hyp:0.75,0.6,0.3,1
says out 'W(R,2)' '+-' "${files[5]}"
says err 'r0 is null'
ends 0 measure "${files[0]}" --loops 3,1 --json --plot one.svg
says out '"potential":[null,null,null]' 'TMAX above 1'

for kind in ape ape:0.5 ape:0.5,0 ape:0.5,1.5 ape:2.5,1 hyp:0.75,1 stout:0.3,9 wuppertal:1,1 :1,1; do
  refused 2 --smear-links measure "${files[0]}" --smear-links $kind
done
refused 2 'at most 4,4' measure "${files[0]}" --loops 5,2
refused 2 --loops measure "${files[0]}" --loops 0,2
refused 2 --bin measure "${files[@]}" --bin 7
refused 2 'bin of 2' measure "${files[1]}" copy.lime --bin 2
refused 2 absent.lime "${job[@]}" "${files[@]}" absent.lime
refused 2 inputs measure "${files[@]}" --plot "${files[2]}" --force
ends 0 generate --size 4^4 --beta 7 --warmup 2 --updates 0 --out other
refused 2 --mixed measure "${files[@]}" other/config-*
ends 0 measure "${files[@]}" other/config-* --mixed
ends 0 generate --size 2^4 --beta 5.6 --warmup 2 --updates 0 --out small
refused 2 size measure "${files[@]}" small/config-* --mixed
