#!/usr/bin/env bash
# Spectrum files of every version. In version 1, what a correction has changed is measured again or left out.
# shellcheck source=tests/cli/spectrum.bash
. "$(dirname "$0")/spectrum.bash"

small_ensemble 2
has_hdf5 || exit 77
files=(run/config-*)

# ---- stored/spectrum-1 is what lattiq 0.1.0 wrote for this job, on unit links ----

heavy=(--action wilson --mass 0.8 --source wall --json)
cp "$tests/stored/spectrum-1" heavy.h5
chmod u+w heavy.h5
ends 0 analyse heavy.h5 --json
says out 'too far below the peak'
holds 'r["mean"]["pion"][24] is r["mean"]["nucleon"][24] is r["mean"]["mesons"]["gx"][24] is None'
# For t > 0 the pion is a cosh with the mass 2 ln(1 + m), and what is kept is right.
exact='r["mean"]["pion"][1] * (1.8 ** (2 - 2 * t) + 1.8 ** (2 * t - 94))'
holds "all(abs(r['mean']['pion'][t] / ($exact) - 1) < 1e-6 for t in range(1, 48) if t < 20 or r['mean']['pion'][t])"
stored=$(statistics)
ends 0 analyse heavy.h5 --out migrated.h5
ends 0 analyse migrated.h5 --json
[ "$(statistics)" = "$stored" ] || fail "the present version has other results than the version 1 that it was made from"

ends 0 generate --size 2x2x2x48 --beta 6 --warmup 0 --updates 0 --out unit
refused 3 unit/ spectrum unit/config-* "${heavy[@]}" --out heavy.h5 --max-iterations 1
cmp heavy.h5 "$tests/stored/spectrum-1" || fail "an old value was dropped before it had a replacement"
ends 0 spectrum unit/config-* "${heavy[@]}" --out heavy.h5
holds 'r["resumed"] == 0'
holds "all(abs(r['mean']['pion'][t] / ($exact) - 1) < 1e-6 for t in range(1, 48))"
measured=$(statistics)
ends 0 spectrum unit/config-* "${heavy[@]}" --out heavy.h5 --max-iterations 1
ends 0 analyse migrated.h5 heavy.h5 --out migrated.h5 --json
[ "$(statistics)" = "$measured" ] || fail "a stale value stands for a configuration that has a right one"
ends 0 analyse migrated.h5 --json
[ "$(statistics)" = "$measured" ] || fail "merging kept a stale value"

# ---- stored/spectrum-2 and spectrum-3 have two configurations of one chain, with staggered quarks ----

for version in 2 3; do
  cp "$tests/stored/spectrum-$version" $version.h5
  chmod u+w $version.h5
  ends 0 analyse $version.h5 --json
  near "$(value 'r["mean"]["pion"][:2] + r["error"]["pion"][:1]')" 2.07372664147,0.517580703822,0.207760686674 1e-9
done
holds 'len(r["mean"]["partners"][0]["staggered_mesons"]) == 4'
# A job that was killed has left a third in the journal.
cp "$tests/stored/spectrum-journal-2" 3.h5.journal
ends 0 analyse 3.h5 --json
near "$(value '[r["configurations"]] + r["mean"]["pion"][:2]')" 3,2.16223850887,0.536154094903 1e-9
# Version 2 goes on with a third, which alone has a nucleon.
ends 0 generate --size 2x2x2x8 --beta 5.8 --seed 2 --warmup 10 --updates 1 --out third
ends 0 spectrum third/config-* --action staggered --mass 0.5 --out 2.h5
ends 0 analyse 2.h5 --json
holds 'r["configurations"] == 3 and all(r["mean"]["pion"]) and not any(r["mean"]["nucleon"])'
says out 'some configurations lack them: nucleon'

# ---- Each other cause, in files with made-up numbers ----

has_h5py || exit 0

# old PARAMETER=VALUE...: old.h5 has the configurations in `files`, with 9, 5, 3 and so on in every row.
old() {
  local file checksums=()
  for file in "${files[@]}"; do
    ends 0 info "$file" --json
    checksums+=("$(member fingerprint | tr -d '"')")
  done
  rm -f old.h5
  with_h5py old.h5 '
names, checksums = sys.argv[3].split(), sys.argv[4].split()
parameters = {"action": "wilson", "mass": 0.5, "representation": "fundamental", "time-boundary": "antiperiodic",
              "source": "point", "source-at": "0,0,0,0", "tol": 1e-10, "size": "2x2x4x8"}
parameters.update((k, float(v) if k in ("mu", "m5", "reunitarize") else v) for k, v in (pair.split("=") for pair in sys.argv[5:]))
rows = ["pion", "nucleon"] + ["pion_momenta/" + n for n in parameters.get("momentum", "").split()]
file.attrs.update(format="lattiq-spectrum", format_version=1, lattiq_version="0.1.0")
file.create_group("parameters").attrs.update(parameters)
file.update({"names": rows, "files": names, "checksums": checksums, "versions": ["0.1.0"] * len(names),
             "residuals": [1e-11] * len(names), "iterations": [77] * len(names)})
file.update({"correlators/" + row: [[9.0, 5, 3, 2, 1.5, 2, 3, 5]] * len(names) for row in rows})' \
    "${files[*]}" "${checksums[*]}" "$@"
}

# is_kept OPTION...
is_kept() {
  cp old.h5 before.h5
  ends 0 spectrum "${files[@]}" --action wilson --mass 0.5 "$@" --out old.h5 --json
  holds 'r["resumed"] == r["configurations"] and r["mean"]["pion"][0] == 9'
}

# is_mended WORD ROW OPTION...: the row has no mean until it has been measured again.
is_mended() {
  local word=$1 row=$2 job=(spectrum "${files[@]}" --action wilson --mass 0.5 "${@:3}" --json)
  ends 0 analyse old.h5 --json
  says out "$word"
  holds "not any(r['mean']['$row']) and ('$row' == 'pion' or r['mean']['pion'][0] == 9)"
  ends 0 "${job[@]}"
  local right
  right=$(value "r['mean']['$row']")
  ends 0 "${job[@]}" --out old.h5
  holds "r['resumed'] == 0 and r['mean']['$row'] == $right"
  ends 0 "${job[@]}" --out old.h5
  holds "r['resumed'] == r['configurations'] and r['mean']['$row'] == $right"
}

old action=staggered source=wall source-at=0,0,1,3
is_kept --action staggered --source wall --source-at 0,0,1,3
cmp before.h5 old.h5 || fail "a file with nothing to correct was written"
old smear-sink=0.5,2
is_kept --smear-sink 0.5,2
old action=twisted-mass mu=0.1
is_mended twisted nucleon --action twisted-mass --mu 0.1
old action=staggered smear-sink=0.5,2
is_mended tastes pion --action staggered --smear-sink 0.5,2
old action=staggered smear-source=0.5,2
is_mended tastes pion --action staggered --smear-source 0.5,2
old action=staggered source=wall source-at=0,1,0,0
is_mended 'odd x or y' pion --action staggered --source wall --source-at 0,1,0,0

# is_left_out WORD...: of a job that is now refused, nothing has a mean, and the file keeps all.
is_left_out() {
  ends 0 analyse old.h5 --out old.h5 --json
  says out "$@"
  holds 'not any(r["mean"]["pion"] + r["mean"]["nucleon"]) and r["masses"]["pion"] is None'
  with_h5py old.h5 'assert file["correlators/pion"][0, 0] == 9'
}

# has_means: old.h5 has nothing stale.
has_means() {
  ends 0 analyse old.h5 --json
  holds 'r["mean"]["pion"][0] == 9 and not any("0.1.0" in warning for warning in r["warnings"])'
}

old gparity=x stout=0.1,1
is_left_out G-parity 'without --stout'
old action=domain-wall m5=-1.8
is_left_out 'positive --m5'
old action=domain-wall m5=1.8
has_means
old stout=0.3,3
is_left_out 'unstable stout'
old stout=0.3,2
has_means

# A configuration that is not named stays as it is, and so does all that the user added.
old action=staggered smear-sink=0.5,2
with_h5py old.h5 'file["correlators/pion"].attrs["notes"] = ["a", "b"]; file["plaquettes"] = [1, 2]; file["lattiq"] = 3'
ends 0 spectrum "${files[0]}" --action staggered --mass 0.5 --smear-sink 0.5,2 --out old.h5
with_h5py old.h5 '
assert file.attrs["format_version"] == 3 and list(file["correlators/pion"].attrs["notes"]) == ["a", "b"]
assert list(file["plaquettes"]) == [1, 2] and file["lattiq-user"][()] == 3
assert file["correlators/pion"][0, 0] != 9 and file["correlators/pion"][1, 0] == 9
assert file["lattiq/stale/pion"][:].tolist() == [[0] * 8, [1] * 8]'
ends 0 analyse old.h5 --json
says out 'on 1 of 2 configurations'
holds 'r["mean"]["pion"][0] < 1 and r["error"]["pion"][0] is None' # of the mended one alone

# A wall's momenta can no longer be asked for, so they stay stale.
old source=wall momentum=0,0,1
is_kept --source wall
holds 'not any(r["mean"]["pion_momenta"]["0,0,1"]) and any("noise" in warning for warning in r["warnings"])'

# The place of a source file.
ends 0 propagator "${files[0]}" --action wilson --mass 0.5 --source-at 0,0,0,3 --save source.lime
from_file=(source=source.lime "source-sha256=$(sha256sum source.lime | cut -d' ' -f1)")
old "${from_file[@]}" source-at=0,0,0,3
is_kept --source ./source.lime --source-at 0,0,0,3
old "${from_file[@]}"
is_mended 'source file' pion --source source.lime --source-at 0,0,0,3

# Shared noise matters only in a fixed gauge, as that of unit links is.
old source=z2 seed=5
is_kept --source z2 --seed 5
ends 0 generate --size 2x2x4x8 --beta 6 --warmup 0 --updates 0 --to milc --out fixed
files=(fixed/config-*)
old source=z2 seed=5
is_mended 'Z2 noise' pion --source z2 --seed 5

# Open boundaries, which only the gauge file shows. MILC's format ends with the last slice, and has 72 bytes a link.
python3 - "${files[0]}" <<'END'
import sys
data = bytearray(open(sys.argv[1], "rb").read())
for end in range(len(data), len(data) - 16 * 288, -288):
    data[end - 72:end] = bytes(72)
open("open.milc", "wb").write(data)
data[-16 * 288:] = bytes(16 * 288)
open("half.milc", "wb").write(data)
data = bytearray(open(sys.argv[1], "rb").read())
data[-72:] = data[-72:].replace(b"\x3f", b"\x3e")  # a quarter of a unit link
open("scaled.milc", "wb").write(data)
END
ends 0 convert open.milc open.lime --to ildg --ignore-checksum
files=(open.lime)
old action=staggered source-at=0,0,0,2
is_kept --action staggered --source-at 0,0,0,2
with_h5py old.h5 'assert list(file["lattiq/open_time"]) == [1] and list(file["lattiq/source_time"]) == [2]'
near "$(value 'r["mean"]["effective_mass"][0]')" 0.5877866649 1e-9 # ln(9 / 5), and no cosh
old source-at=0,0,0,2
is_mended 'open boundaries' pion --source-at 0,0,0,2
# The old default lies on the boundary, and the file follows the source to its new place.
old
is_mended 'open boundaries' pion --source-at 0,0,0,1

# Links outside SU(3), which only each gauge file shows of itself.
for name in half scaled; do ends 0 convert $name.milc $name.lime --to ildg --ignore-checksum; done
files=(run/config-* half.lime)
old
with_h5py old.h5 'file["correlators/pion"][2, 0] = 99'
ends 0 analyse old.h5 --json
says out 'on 1 of 3 configurations' 'outside SU(3)'
holds 'r["mean"]["pion"][0] == 9'
files=(half.lime)
old reunitarize=1
is_left_out 'outside SU(3)'
files=(scaled.lime)
old reunitarize=1
has_means
old
is_kept --any-links
old
is_left_out 'outside SU(3)'
