#!/usr/bin/env bash
# `lattiq spectrum`: its averages, its refusals, and its file when a run fails or is killed.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 12
files=(run/config-*)
quark=(--action wilson --mass 0.5 --momentum "0,0,1")

ends 0 propagator "${files[0]}" "${quark[@]}" --json
pion=$(member pion)
ends 0 spectrum "${files[0]}" "${quark[@]}" --fit 2,4 --json
is_json
[ "$(member pion)" = "$pion" ] || fail "the mean of one configuration is not its pion"
says out '"configurations":1' '"error":{"pion":[null,' '"error":null,"chi2_per_dof":null'

ends 0 spectrum "${files[@]}" "${quark[@]}" --bin 2 --fit 1,4 --json
is_json
says out '"configurations":12' '"bins":6' '"masses":{"pion":{"value":' '"rho":{"value":' '"nucleon":{"value":'
results() { grep -o '"mean":.*"masses":.*"correlated"' out; }
unbroken=$(results)

ends 0 spectrum "${files[@]:0:3}" --action staggered --mass 0.5 --no-baryons --plot 'a <plot>.svg' --json
says out '"staggered_mesons/vt":' '"nucleon":null'
says 'a <plot>.svg' '<svg ' 'pion ' '</svg>'
if grep -qi 'nan\|inf' 'a <plot>.svg'; then fail "the plot has a number that is not finite"; fi
ends 0 spectrum "${files[0]}" "${files[0]}" "${quark[@]}"
says out chi2/dof 'effective mass against t'
says err 'same links'

ends 0 generate --size 2x2x2x8 --beta 5.8 --warmup 0 --updates 1 --out other
other=$(echo other/config-*)
head -c 5000 "${files[2]}" >damaged.ildg
refused 2 "$other" spectrum "${files[0]}" "$other" "${quark[@]}" --max-iterations 1
refused 2 damaged.ildg spectrum "${files[0]}" damaged.ildg "${files[1]}" "${quark[@]}" --max-iterations 1
refused 3 "${files[0]}" spectrum "${files[@]}" "${quark[@]}" --max-iterations 2
refused 2 bin spectrum "${files[@]}" "${quark[@]}" --bin 13
refused 2 --fit spectrum "${files[@]}" "${quark[@]}" --fit 3,3
refused 2 'time slices' spectrum "${files[@]}" "${quark[@]}" --fit 3,8 --max-iterations 1
refused 2 inputs spectrum "${files[@]}" "${quark[@]}" --plot "${files[5]}"
refused 2 --plot spectrum "${files[@]}" "${quark[@]}" --plot same --out ./same

kept=("${quark[@]}" --bin 2 --fit "1,4" --out kept.h5 --json)
has_hdf5 || exit 0
ends 0 spectrum "${files[@]:0:2}" "${kept[@]}"
refused 2 damaged.ildg spectrum "${files[@]:0:3}" damaged.ildg "${kept[@]}"
refused 3 "${files[3]}" spectrum "${files[@]}" "${kept[@]}" --max-iterations 2

# Kill a run as soon as it says that one more configuration is done.
mkfifo log
"$command" spectrum "${files[@]}" "${kept[@]}" >/dev/null 2>log &
child=$!
grep -q iterations log
kill -KILL $child 2>/dev/null || true
wait $child 2>/dev/null || true
ends 0 spectrum "${files[@]}" "${kept[@]}"
[ "$(member resumed)" -ge 4 ] || fail "only $(member resumed) configurations were kept"
[ "$(results)" = "$unbroken" ] || fail "a resumed run has other results"

cp kept.h5 before.h5
mv run moved
ends 0 spectrum moved/config-* "${kept[@]}" --max-iterations 1
[ "$(member resumed)" = 12 ] || fail "moved files were measured again"
mv moved run
ends 0 spectrum "${files[@]:4}" "${kept[@]}"
says out '"configurations":8'
refused 2 'mass was 0.5 and is now 0.6' spectrum "${files[@]}" "${kept[@]}" --mass 0.6
refused 2 stout spectrum "${files[@]}" "${kept[@]}" --stout 0.1,1
refused 2 momentum spectrum "${files[@]}" --action wilson --mass 0.5 --out kept.h5
refused 2 size spectrum "$other" "${quark[@]}" --out kept.h5
cp "${files[0]}" "${files[1]}"
refused 2 'has changed' spectrum "${files[@]}" "${kept[@]}"
cmp kept.h5 before.h5 || fail "a run with nothing new changed the file"

# A plot never takes the archive's place, even through a link that leads nowhere at first.
ln -s new.h5 link.svg
refused 2 --plot spectrum "${files[0]}" "${quark[@]}" --out new.h5 --plot link.svg --json
refused 2 --plot spectrum "${files[2]}" "${quark[@]}" --out new.h5 --plot link.svg --max-iterations 1
says new.h5 lattiq-spectrum

head -c 9000 kept.h5 >short.h5
echo notes >notes.h5
refused 2 damaged spectrum "${files[0]}" "${quark[@]}" --out short.h5
refused 2 damaged spectrum "${files[0]}" "${quark[@]}" --out notes.h5
says notes.h5 notes

# The format, as docs/spectrum.md has it: what lattiq writes, and a file of version 1 written without lattiq.
has_h5py || exit 0
ends 0 info "${files[0]}" --json
"$python" - "$pion" "$(member fingerprint)" <<'END' || fail "h5py reads something else"
import json, sys, h5py
checksum = json.loads(sys.argv[2])
parameters = {"action": "wilson", "mass": 0.5, "representation": "fundamental", "time-boundary": "antiperiodic",
              "source": "point", "source-at": "0,0,0,0", "momentum": "0,0,1", "tol": 1e-10, "size": "2x2x4x8"}
with h5py.File("kept.h5", "r") as file:
    assert file.attrs["format"] == "lattiq-spectrum" and file.attrs["format_version"] == 3 and file.attrs["lattiq_version"]
    assert set(file) == {"parameters", "correlators", "names", "files", "checksums", "versions", "residuals", "iterations",
                         "lattiq"}
    assert dict(file["parameters"].attrs) == parameters
    assert all(file["correlators"][name].shape == (12, 8) for name in file["names"])
    assert len(set(file["checksums"])) == 12 and file["checksums"].asstr()[0] == checksum
    assert list(file["correlators/pion"][0]) == json.loads(sys.argv[1])
for version in 1, 4:
    with h5py.File(f"version-{version}.h5", "w") as file:
        file.attrs.update(format="lattiq-spectrum", format_version=version, lattiq_version="0.1.0")
        file.create_group("parameters").attrs.update(parameters)
        file.update({"names": ["pion"], "files": ["old"], "checksums": [checksum], "versions": ["0.1.0"],
                     "residuals": [1e-11], "iterations": [77], "correlators/pion": [[9.0, 5, 3, 2, 1.5, 2, 3, 5]]})
END
ends 0 spectrum "${files[0]}" "${quark[@]}" --out version-1.h5 --json
near "$(member pion)" 9,5,3,2,1.5,2,3,5 0
says out '"resumed":1' '"iterations":77'
refused 2 'version 4' spectrum "${files[0]}" "${quark[@]}" --out version-4.h5
