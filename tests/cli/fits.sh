#!/usr/bin/env bash
# The masses that `lattiq spectrum` gives, on free quarks and on a short chain.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# fitted NAME KEY: from the JSON in `out`; "None" for a null mass.
fitted() { python3 -c 'import json, sys; fit = json.load(open("out"))["masses"][sys.argv[1]]; print(fit and fit[sys.argv[2]])' "$@"; }

# At this coupling an update leaves the unit links as they are, to 1e-8.
ends 0 generate --size 2x2x2x96 --beta 1e18 --start cold --warmup 0 --overrelax 0 --updates 1 --out free
free=(spectrum free/config-* --action wilson --mass 0.05 --source wall --json)

# Each free quark has the energy ln(1 + m). The nucleon's backward state reaches far into the first half.
ends 0 "${free[@]}"
near "$(fitted pion value)" 0.09758032834 1e-4
near "$(fitted nucleon value)" 0.1463704925 0.002
ends 0 "${free[@]}" --fit 24,48
near "$(fitted nucleon value)" 0.1463704925 1e-4

ends 0 generate --size 2x2x4x16 --beta 5.8 --start hot --seed 3 --warmup 10 --overrelax 1 --updates 10 --save-every 1 --out run
files=(run/config-*)
quark=(--action wilson --mass 0.5 --momentum "0,0,1")

ends 0 spectrum "${files[0]}" "${quark[@]}" --json
says out '"masses":{"pion":null' '"no mass for pion: the effective mass has no plateau'

ends 0 spectrum "${files[@]}" "${quark[@]}" --also-fit MESONS/G5 --also-fit pion --plot fits.svg --json
is_json
[ "$(fitted mesons/g5 value)" != None ] || fail "there is no mass: $(member warnings)"
near "$(fitted mesons/g5 value)" "$(fitted pion value)" 1e-6
for key in value error p_value states tau_int; do
  [[ $(fitted pion_momenta/0,0,1 $key) == [0-9]* ]] || fail "the moving pion has no $key"
done
says fits.svg 'first time slice of the fit' '>weight<' '>mesons/g5 ' '>two states<'
python3 -c 'import xml.dom.minidom as xml; xml.parse("fits.svg")' || fail "the plot is no XML"

# A poor fit in a given range has its mass, and says that it is poor.
ends 0 spectrum "${files[@]}" "${quark[@]}" --fit 0,8 --json
[ "$(fitted pion range) $(fitted pion states)" = "[0, 8] 1" ] || fail "another fit was made"
python3 -c "assert $(fitted pion p_value) < 1e-3" || fail "the fit passes for a good one"
ends 0 spectrum "${files[@]}" "${quark[@]}" --fit 1,8 --states 2 --json
[ "$(fitted pion states)" = 2 ] || fail "--states has no effect"

ends 0 spectrum "${files[@]:0:5}" --action domain-wall --mass 0.6 --m5 1.2 --ls 2 --tol 1e-6 --fit 4,8
grep -qE '^residual_mass +0\.[0-9]+ +[0-9]' out || fail "the residual mass has no value with an error: $(tail -n 20 out)"

refused 2 'mesons/gxg5' spectrum "${files[0]}" "${quark[@]}" --also-fit mesons/g6
refused 2 effective_mass spectrum "${files[0]}" "${quark[@]}" --also-fit effective_mass
refused 2 --states spectrum "${files[0]}" "${quark[@]}" --states 3
refused 2 'two states' spectrum "${files[0]}" "${quark[@]}" --states 2 --fit 3,5

# A name is checked as soon as one configuration shows what there is.
refused 2 --also-fit spectrum "${files[@]}" "${quark[@]}" --also-fit delta/1
[ "$(grep -c iterations err)" = 1 ] || fail "the whole ensemble was measured first"
