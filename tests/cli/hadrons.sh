#!/usr/bin/env bash
# The further correlators of `propagator` and `spectrum`, `loops`, --dry-run and --keep-going.
hyperons=$PWD/examples/hyperons
# shellcheck source=tests/cli/spectrum.bash
. "$(dirname "$0")/spectrum.bash"

small_ensemble 4
files=(run/config-*)
field=${files[0]}
wilson=(--action wilson --mass 0.5 --json)
staggered=(--action staggered --mass 0.5 --json)

# ---- Free heavy quarks count their charge and their spin ----

ends 0 generate --size 2x2x2x16 --beta 6 --warmup 0 --updates 0 --out unit
free=(propagator unit/config-* --action wilson --mass 3 --source wall --sink-time 4 --json)
ratio() { value "4 * r['three_point']['$1']['$2']['0,0,0'][2][$3] / r['$4'][4]"; }
ends 0 "${free[@]}" --three-point pion
near "$(ratio quark gt 0 pion)" 1 1e-6
ends 0 "${free[@]}" --three-point nucleon
near "$(ratio up gt 0 nucleon),$(ratio down gt 0 nucleon)" 2,1 1e-6
ends 0 "${free[@]}" --three-point Nucleon --projector z
near "$(ratio up gzg5 1 nucleon),$(ratio down gzg5 1 nucleon)" 1.3333333,-0.3333333 1e-6

# ---- Partners, and twists ----

ends 0 propagator "$field" "${wilson[@]}" --twist 0.5,0,1 --partner 'MASS = 0.5' --partner 'kappa=0.1, --twist=0.5, 0, 1'
near "$(value 'r["partners"][0]["mesons"]["gx"]')" "$(value 'r["mesons"]["gx"]')" 1e-9
says out '"partners":"mass=0.5 twist=0.5,0,1; mass=1 twist=0.5,0,1"'
# A twist of pi is a sign, and one of 2 pi is none.
ends 0 propagator "$field" "${staggered[@]}" --partner twist=2,0,0 --partner twist=1,0,0
near "$(value 'r["partners"][0]["pion"]')" "$(value 'r["pion"]')" 1e-9
holds 'abs(r["partners"][1]["pion"][4] / r["pion"][4] - 1) > 0.01'
refused 2 'no csw' propagator "$field" "${wilson[@]}" --partner csw=1
refused 2 'ls cannot differ' propagator "$field" "${wilson[@]}" --partner ls=4
refused 2 'give what differs' propagator "$field" "${wilson[@]}" --partner 0.4
refused 2 'not both' propagator "$field" "${wilson[@]}" --partner 'mass=1 kappa=0.1'
refused 2 twice propagator "$field" "${wilson[@]}" --partner 'mass=1, mass=2'
refused 2 'finite number' propagator "$field" "${wilson[@]}" --partner mass=heavy

# ---- Sources ----

ends 0 propagator "$field" "${wilson[@]}" --sources 2 --seed 1
scattered=$(member pion)
ends 0 propagator "$field" "${wilson[@]}" --sources 2
[ "$(member pion)" != "$scattered" ] || fail "a seed does not move the sources"
ends 0 fix "$field" fixed.lime --gauge coulomb
ends 0 propagator fixed.lime "${staggered[@]}" --source corner
fixed=$(member nucleon)
ends 0 propagator "$field" "${staggered[@]}" --source corner --fix coulomb
near "$(member nucleon)" "$fixed" 1e-6
# The links of --smear-links come from the file's, whatever the operator has.
smeared=("${wilson[@]}" --smear-source "0.5,2" --stout "0.1,1")
ends 0 propagator "$field" "${smeared[@]}"
pion=$(member pion)
ends 0 propagator "$field" "${smeared[@]}" --smear-links stout:0.1,1
near "$(member pion)" "$pion" 1e-9
ends 0 propagator "$field" "${staggered[@]}" --source z2
holds 'list(r["staggered_mesons"]) == ["ps"] and "nucleon" not in r'

refused 2 staggered propagator "$field" "${wilson[@]}" --source corner
refused 2 staggered propagator "$field" "${staggered[@]}" --three-point pion --sink-time 2
refused 2 staggered propagator "$field" "${staggered[@]}" --ca -0.1
refused 2 --sink-time propagator "$field" "${wilson[@]}" --three-point pion
refused 2 --three-point propagator "$field" "${wilson[@]}" --sink-time 2
refused 2 G-parity propagator "$field" "${wilson[@]}" --three-point nucleon --sink-time 2 --gparity x
refused 2 --fix propagator "$field" "${wilson[@]}" --fix landau --gparity x
refused 2 --smear-source propagator "$field" "${wilson[@]}" --smear-links ape3:0.5,2

# ---- The example's hyperons are nucleons if the masses are equal ----

if [ -x "$hyperons" ]; then
  ends 0 propagator "$field" "${wilson[@]}"
  "$hyperons" "$field" 0.5 0.5 >table
  for column in 3 4; do near "$(sed 1d table | cut -d' ' -f$column | paste -sd,)" "$(member nucleon)" 1e-8; done
else
  echo "SKIP: examples/hyperons is not built"
fi

# ---- Loops ----

ends 0 loops "$field" --action wilson --mass 1e8 --noise 3 --dilute spin-colour --json
near "$(value 'r["condensate"]["value"]')" "$(value '12 / (4 + 1e8)')" 1e-6
holds 'len(r["loops"]) == len(r["error"]["loops"]) == 16 and len(r["loops"]["gxgy"][7]) == 2'
ends 0 loops "$field" "${staggered[@]}" --noise 1
holds 'r["condensate"]["error"] is None and r["warnings"]'
ends 0 loops "$field" --action staggered --mass 0.5 --dilute time
says out 'condensate' '1/re'
noisy=$(grep '^condensate' out)
refused 2 --noise loops "$field" "${staggered[@]}" --dilute full --noise 2
refused 3 iterations loops "$field" "${staggered[@]}" --max-iterations 1

# ---- Dry runs solve nothing, and write nothing ----

before=$(ls -A)
ends 0 propagator "$field" "${wilson[@]}" --partner mass=1 --save never.lime --max-iterations 1 --dry-run
holds 'r["plan"]["solves"] == 24 and r["peak_bytes"] > 2 * 128 * 2304 and "pion" not in r'
ends 0 loops "$field" "${wilson[@]}" --dilute time --noise 5 --dry-run
holds 'r["plan"]["solves"] == 40'
refused 2 'sink time' propagator "$field" "${wilson[@]}" --three-point pion --sink-time 8 --dry-run
refused 1 absent/ propagator "$field" "${wilson[@]}" --save absent/never.lime --dry-run
[ "$(ls -A)" = "$before" ] || fail "a dry run wrote something"

# ---- Going on after a failure ----

head -c 5000 "${files[1]}" >damaged.lime
ends 0 spectrum "${files[@]}" "${staggered[@]}"
whole=$(statistics)
ends 2 spectrum damaged.lime "${files[@]}" absent.lime "${staggered[@]}" --keep-going
holds 'r["skipped"] == ["damaged.lime", "absent.lime"]'
[ "$(statistics)" = "$whole" ] || fail "skipping a file changed the results of the others"
refused 3 'none is left' spectrum "${files[@]}" "${staggered[@]}" --max-iterations 1 --keep-going
refused 2 'none is left' spectrum damaged.lime "${staggered[@]}" --keep-going

# ---- No mass stands under the name of another state ----

fitted=(spectrum "${files[@]:0:2}" --fit "1,3" --tol 1e-4)
ends 0 "${fitted[@]}" "${staggered[@]}" --source wall
holds 'r["masses"]["staggered_mesons/ps"] and r["masses"]["rho"] is r["masses"]["staggered_mesons/sc"] is None'
says out 'no mass for rho: a whole wall'
ends 0 "${fitted[@]}" --action twisted-mass --mass 2 --mu 0.5 --json --partner mu=-1 --partner mu=1 --twist 0,0.5,0 \
  --momentum 0,1,0 --momentum 0,0,1 --also-fit partners/0/rho
holds 'r["masses"]["partners/0/pion"] is r["masses"]["nucleon_momenta/0,1,0"] is None'
holds 'all(r["masses"][name] for name in ("partners/0/rho", "partners/1/pion", "nucleon_momenta/0,0,1"))'

if has_ranks; then
  two() { launch 60 -n 2 "$lattiq" "$@"; }
  command=two ends 0 loops "$field" --action staggered --mass 0.5 --dilute time
  says out "$noisy"
fi

has_hdf5 || exit 0
ends 0 spectrum "${files[@]:1:2}" "${staggered[@]}" --out some.h5
two_files=$(statistics)
before=$(ls -A && cksum some.h5)
ends 0 spectrum "${files[@]}" "${staggered[@]}" --out some.h5 --plot never.svg --dry-run
holds 'r["plan"]["resumed"] == r["plan"]["to_measure"] == 2 and r["plan"]["solves"] == 6'
refused 2 'mass was' spectrum "${files[@]}" "${staggered[@]}" --mass 1 --out some.h5 --dry-run
refused 2 damaged.lime spectrum "${files[@]}" damaged.lime "${staggered[@]}" --out never.h5 --dry-run
[ "$(ls -A && cksum some.h5)" = "$before" ] || fail "a dry run wrote something"
ends 3 spectrum "${files[@]}" "${staggered[@]}" --out some.h5 --max-iterations 1 --keep-going
holds "r['skipped'] == ['${files[0]}', '${files[3]}']"
[ "$(statistics)" = "$two_files" ] || fail "a solve that failed changed the results of the others"

# ---- All of it is kept, and merged ----

all=(--action clover --csw 1 --mass 1 --ca -0.05 --partner "mass=2 csw=0.5" --smear-source "0.2,1" --smear-sink "0.2,1"
  --momentum "0,0,1" --three-point pion --sink-time 3 --tol 1e-6 --json)
ends 0 spectrum "${files[@]:0:2}" "${all[@]}" --fit 2,4
whole=$(statistics)
holds 'all(r["masses"][name] for name in ("delta", "nucleon_momenta/0,0,1", "partners/0/pion", "partners/0/rho",
  "point_sink/partners/0/pion", "pcac_mass", "pion_decay_constant"))'
holds 'len(r["error"]["three_point"]["quark"]["gt"]["0,0,1"][3]) == 2'
for i in 0 1; do ends 0 spectrum "${files[i]}" "${all[@]}" --out $i.h5; done
ends 0 analyse 1.h5 0.h5 --out merged.h5
ends 0 analyse merged.h5 --fit 2,4 --json
[ "$(statistics)" = "$whole" ] || fail "merged files have other results than one job"
refused 2 'partners was' spectrum "${files[0]}" "${all[@]}" --partner mass=3 --out 0.h5

# Each configuration has a command that measures it again.
has_h5py || exit 0
line=$(with_h5py merged.h5 'print(file["lattiq/command"].asstr()[1])')
mv 1.h5 first.h5
eval "ends 0 ${line#lattiq }"
ends 0 analyse 1.h5 --json
again=$(statistics)
ends 0 analyse first.h5 --json
[ "$(statistics)" = "$again" ] || fail "the stored command gives other results: $line"
