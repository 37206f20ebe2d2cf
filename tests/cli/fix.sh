#!/usr/bin/env bash
# `lattiq fix`: the file that it writes, and those that it leaves alone.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
file=run/config-000002.lime
ends 0 info $file --json
plaquette=$(member plaquette)
label=$(member label)

for gauge in Landau coulomb; do
  ends 0 fix $file $gauge.lime --gauge $gauge --json
  is_json
  near "$(member plaquette)" "$plaquette" 1e-14
  functional=$(member functional)
  ends 0 fix $gauge.lime again-$gauge.lime --gauge $gauge --json
  says out '"iterations":0'
  near "$(member functional)" "$functional" 1e-14
done
ends 0 info Landau.lime --json
says out "\"label\":$label" '"sequence":2' '"precision":64' '"in_su3":true'
ends 0 fix $file Landau.lime --gauge landau # the same links again
if has_ranks; then
  launch 60 -n 2 "$lattiq" fix $file ranks.lime --gauge coulomb --json >out
  near "$(member functional)" "$functional" 1e-14
fi
ends 0 fix $file rounded.milc --gauge landau --to MILC
says err rounded
ends 0 fix $file rounded.milc --gauge landau --to milc

refused 3 iterations fix $file failed.lime --gauge landau --max-iterations 3
[ ! -e failed.lime ] || fail "a failure wrote a file"
cp Landau.lime before.lime
refused 3 'time slice' fix $file Landau.lime --gauge coulomb --max-iterations 3 --force
# Another gauge, field or tolerance is refused before the sweeps, which here would end with status 3.
refused 2 --force fix $file Landau.lime --gauge coulomb --max-iterations 1
refused 2 --force fix run/config-000001.lime Landau.lime --gauge landau --max-iterations 1
refused 2 --force fix $file Landau.lime --gauge landau --tol 1e-24 --max-iterations 1
ends 0 generate --size 2^4 --beta 6 --warmup 1 --updates 0 --out small
refused 2 --force fix $file small/config-000000.lime --gauge landau --max-iterations 1
(ulimit -f 20 && refused 1 ulimit fix $file new.lime --gauge landau --max-iterations 1)
cmp Landau.lime before.lime || fail "an older file was changed"
refused 2 input fix $file ./$file --gauge landau --force
refused 2 --gauge fix $file new.lime
refused 2 coulomb fix $file new.lime --gauge axial
refused 2 rounding fix $file new.lime --gauge landau --tol 1e-40
refused 1 absent fix $file absent/new.lime --gauge landau
