#!/usr/bin/env bash
# What `spectrum` and `analyse` make of a list of files: their order, copies, streams, and two ensembles.
# shellcheck source=tests/cli/spectrum.bash
. "$(dirname "$0")/spectrum.bash"

chain() { ends 0 generate --size 4x4x4x8 --beta "$1" --seed "$2" --warmup 20 --overrelax 0 --updates "$3" --save-every 1 --out "${@:4}"; }
chain 5.7 1 6 run
chain 5.7 2 3 second
chain 6.5 3 2 fine
files=(run/config-*)
job=(--action staggered --mass 2 --json)

# ---- The order of the chain ----

ends 0 spectrum "${files[@]}" "${job[@]}" --bin 2
in_order=$(statistics)
mkdir headers names
names=(mango zebra apple pear fig lime)
numbers=(2 9 10 11 100 101)
for i in {0..5}; do
  cp "${files[i]}" "headers/${names[i]}"
  ends 0 convert "${files[i]}" "names/config.${numbers[i]}" --to openqcd
done
for folder in headers names; do
  ends 0 spectrum $folder/* "${job[@]}" --bin 2
  [ "$(statistics)" = "$in_order" ] || fail "the files in $folder are binned out of order"
done
ends 0 spectrum second/config-* "${files[@]}" "${job[@]}"
holds 'r["streams"] == 2 and r["configurations"] == 9 and r["files"] == sorted(r["files"])'

# One chain in two folders is one stream, in the order of its updates.
twice=(generate --size 2x2x2x4 --beta 5.6 --overrelax 0 --seed 4 --updates 8 --save-every 4)
ends 0 "${twice[@]}" --warmup 25 --out a
ends 0 "${twice[@]}" --warmup 20 --out b
ends 0 spectrum a/config-* b/config-* "${job[@]}"
holds 'r["streams"] == 1 and [name[0] + name[-6] for name in r["files"]] == ["b4", "b8", "a4", "a8"]'
# Other chains with its seed are correlated with it.
for other in precision=32 start=hot overrelax=1; do
  ends 0 "${twice[@]}" --warmup 21 "--$other" --out $other
  refused 2 'one seed' spectrum b/config-* $other/config-* "${job[@]}"
done
ends 0 spectrum b/config-* start=hot/config-* "${job[@]}" --mixed
holds 'r["streams"] == 2'

# ---- Copies, and rejected trajectories ----

ends 0 convert "${files[2]}" rounded.milc --to milc
ends 0 convert "${files[3]}" run/other-format.nersc --to nersc
ends 0 spectrum rounded.milc "${files[@]}" "${files[0]}" "./${files[0]}" run/*.nersc names/config.9 "${job[@]}" --bin 2
[ "$(statistics)" = "$in_order" ] || fail "a copy was counted"
holds 'sum("same links" in warning for warning in r["warnings"]) == 5'
# A translated field has the same plaquette, and other correlators. MILC's format ends with 288 bytes for each site.
python3 -c 'data = open("rounded.milc", "rb").read()
start, cut = len(data) - 512 * 288, len(data) - 128 * 288
open("moved.milc", "wb").write(data[:start] + data[cut:] + data[start:cut])'
ends 0 spectrum rounded.milc moved.milc "${job[@]}" --ignore-checksum
holds 'r["configurations"] == 2'
cp names/config.11 names/config.12
ends 0 spectrum names/* "${job[@]}"
holds 'r["configurations"] == 7 and not any("same links" in warning for warning in r["warnings"])'

# ---- Two ensembles. One iteration solves nothing, so status 2 shows that no solve was begun. ----

ends 0 convert fine/config-000001.lime unlabelled --to milc
refused 2 'beta 5.7' spectrum "${files[@]}" fine/config-* "${job[@]}" --max-iterations 1
refused 2 plaquette spectrum names/* unlabelled "${job[@]}" --max-iterations 1
refused 2 --mixed spectrum rounded.milc unlabelled "${job[@]}" --max-iterations 1
ends 0 spectrum rounded.milc unlabelled "${job[@]}" --mixed
holds 'r["configurations"] == 2'
ends 0 generate --size 4x4x4x8 --beta 5.7 --warmup 0 --overrelax 0 --updates 6 --save-every 1 --out cold
refused 2 warm-up spectrum cold/config-* "${job[@]}" --max-iterations 1

# ---- analyse ----

has_hdf5 || {
  refused 2 'built without' analyse any.h5
  exit 0
}
ends 0 spectrum "${files[@]:3}" "${job[@]}" --out late.h5
ends 0 spectrum rounded.milc "${job[@]}" --out rounded.h5
ends 0 spectrum "${files[@]:0:4}" "${job[@]}" --out early.h5
keys=$(value 'sorted(r)')
ends 0 spectrum unlabelled "${job[@]}" --out fine.h5
ends 0 spectrum "${files[0]}" "${job[@]}" --mass 3 --out heavy.h5
ends 0 spectrum names/config.11 "${job[@]}" --out rejected.h5
ends 0 spectrum names/config.12 "${job[@]}" --out rejected.h5
rm -r run names

LATTIQ_BACKEND=absent ends 0 analyse late.h5 rounded.h5 early.h5 --bin 2 --out all.h5 --plot all.svg --json
[ "$(statistics)" = "$in_order" ] || fail "merged files have other results than one job"
[ "$(value 'sorted(r)')" = "$keys" ] || fail "analyse has other keys than spectrum"
says all.svg '</svg>'
ends 0 analyse all.h5 --bin 2 --json
[ "$(statistics)" = "$in_order" ] || fail "the merged file has other results"
ends 0 analyse early.h5 --out late.h5
says out staggered pion
ends 0 analyse late.h5 --out late.h5 --bin 2 --json
[ "$(statistics)" = "$in_order" ] || fail "merging into a file has lost what it had"
ends 0 analyse rejected.h5 --json
holds 'r["configurations"] == 2'

refused 2 'mass is 2 in all.h5, and 3 in heavy.h5' analyse all.h5 heavy.h5
refused 2 'mass was 3' analyse all.h5 --out heavy.h5
refused 2 --mixed analyse all.h5 fine.h5
ends 0 analyse all.h5 fine.h5 --mixed
mkfifo pipe
touch empty.h5
cp rounded.milc rounded
refused 2 'not a regular file' analyse pipe
refused 2 'does not exist' analyse absent.h5
refused 2 'is empty' analyse empty.h5
refused 2 'not written by' analyse rounded.milc
refused 2 --force analyse all.h5 --out rounded.milc
refused 2 --force analyse all.h5 --plot rounded
refused 2 inputs analyse all.h5 --plot all.h5 --force

# A file may hold any of the correlators.
has_h5py || exit 0
with_h5py early.h5 'file.move("correlators/pion", "correlators/own"); file["names"][0] = "own"'
ends 0 analyse early.h5 --json
holds 'r["masses"]["pion"] is None and all(r["mean"]["own"])'
ends 0 analyse early.h5 all.h5 --json
holds 'not any(r["mean"]["own"] + r["mean"]["pion"]) and all(r["mean"]["nucleon"])'
says out 'some configurations lack them: own, '
