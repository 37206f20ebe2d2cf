#!/usr/bin/env bash
# The frame of the command, and `lattiq propagator`: options, exit statuses, messages and JSON.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

ends 0 --version
says out "lattiq "
ends 0 --help
mapfile -t subcommands < <(sed -n '/^Subcommands/,/^$/s/^  \([a-z-]\+\) .*/\1/p' out)
[ ${#subcommands[@]} -ge 7 ] || fail "--help lists only ${subcommands[*]}"
for subcommand in "${subcommands[@]}"; do
  ends 0 "$subcommand" --help
  says out "Usage: lattiq $subcommand" --backend --json
done
refused 2 subcommand
refused 2 propagator propogator
ends 0 backends --json
is_json
says out '"name":"cpu","usable":true,"reason":null' '"version":"' '"backend":"' '"ranks":[1,1,1,1]'

small_ensemble 1
file=$(echo run/config-*)
wilson=(propagator "$file" --action wilson --mass 0.5)

# Each line is a word of the message, and what is wrong.
while read -r word options; do
  read -ra bad <<<"$options"
  refused 2 "$word" "${wilson[@]}" "${bad[@]}"
done <<'END'
--mass --mass=nan
--mass --mass inf
--mass --mass 1e999
--mass --mass 0x1p-2
--mass --mass 0.1kg
--mass --mass=
--mass --mass
comma --mass 0,5
kappa --kappa 0.12
--masss --masss 1
--json --json=false
--save --save --json
quiet --verbose --quiet
cpu --backend cdua
--threads --threads 0
--ranks --ranks 1x1x1
--max-iterations --max-iterations 4294967297
--max-iterations --max-iterations 1.5
--inner-precision --inner-precision 8
--tol --tol -1e-8
tolerance --tol 1e-30
hisq --action wilsen
--csw --csw 1
--csw --action clover
--mu --action clover --csw 1 --mu 0.1
--naik-epsilon --action asqtad --naik-epsilon 0
--omega --action mobius --m5 1.8 --ls 2 --b 1 --c 0 --omega 1,2,3
--omega --action mobius --m5 1.8 --ls 2 --b 1 --c 0 --omega 1,2+1j
--ls --action domain-wall --m5 1.8 --ls 100000
representation --action staggered --representation adjoint
--gparity --gparity xt
--seed --seed 1
--seed --source z2 --seed -1
wall --source wal
source --source-at 0,2,0,0
--source-at --source-at 0,0,0,0,
--momentum --momentum 1,0 --momentum 1,0,0
--smear-sink --smear-sink 0.5
--stout --stout 0.1,0
many another-file
END
refused 2 --action propagator "$file" --mass 0.5
refused 2 --mass propagator "$file" --action wilson
refused 2 FILE propagator --action wilson --mass 0.5
refused 2 absent.lime propagator absent.lime --action wilson --mass 0.5
refused 3 residual "${wilson[@]}" --max-iterations 2

ends 0 "${wilson[@]}" --momentum 0,0,1 --momentum=-1,0,0 --json
is_json
for key in pion effective_mass nucleon mesons 1 gxg5 gzgt pion_momenta 0,0,1 -1,0,0 residual solver iterations \
  setup_seconds solve_seconds peak_bytes version backend ranks; do says out "\"$key\":"; done
pion=$(member pion)
[ "$(member tol)" = 1e-10 ] || fail "a number with an exponent is written as $(member tol)"
ends 0 propagator --mass=-7 --action clover --mass -0.25 --action=wilson --json -- "$file"
[ "$(member mass)" = -0.25 ] || fail "the last --mass does not count"
ends 0 propagator "$file" --action wilson --kappa 0.111111111111111111 --json
near "$(member pion)" "$pion" 1e-8
ends 0 propagator "$file" --action domain-wall --mass 0.5 --m5 1.2 --ls 2 --tol 1e-4 --json
says out '"residual_mass":['
ends 0 propagator "$file" --action staggered --mass 0.5 --json
if grep -q '"delta"\|"mesons"' out; then fail "staggered quarks have Wilson's channels"; fi
ends 0 "${wilson[@]}" --quiet
says out effective_mass gxg5 residual
[ ! -s err ] || fail "--quiet said: $(cat err)"
ends 0 "${wilson[@]}" --verbose
says err GFLOP/s GB/s

# A saved propagator is a source. For a quark this heavy, solving again only divides by 4 + mass.
ends 0 "${wilson[@]}" --batch 4 --smear-sink 0.5,1 --save saved.lime
ends 0 "${wilson[@]}" --mass 999999999996 --source saved.lime --json
near "$(member pion | LC_ALL=C awk -F, '{ print substr($1, 2) * 1e24 }')" "${pion%%,*}" 1e-5
refused 2 vectors "${wilson[@]}" --action staggered --source saved.lime
refused 2 inputs "${wilson[@]}" --save "./$file"
cp saved.lime before.lime
refused 3 residual "${wilson[@]}" --save saved.lime --max-iterations 1
cmp saved.lime before.lime || fail "a failed solve changed an older file"
