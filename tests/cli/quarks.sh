#!/usr/bin/env bash
# Sources, noise and boundaries of `lattiq propagator`.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
field=run/config-000001.lime
wilson=(--action wilson --mass 0.5 --json)

# A source file knows where its own source was.
ends 0 propagator $field "${wilson[@]}" --source-at 1,0,2,5 --save moved.lime
ends 0 propagator $field "${wilson[@]}" --source moved.lime --source-at 1,0,2,5
told=$(member pion)
ends 0 propagator $field "${wilson[@]}" --source moved.lime
near "$(member pion)" "$told" 1e-12

# And what kind of source it had.
ends 0 propagator $field "${wilson[@]}" --source wall --save wall.lime
for source in wall z2 wall.lime; do
  refused 2 'no momentum' propagator $field "${wilson[@]}" --source $source --momentum 1,0,0
done
ends 0 propagator $field "${wilson[@]}" --source moved.lime --momentum 1,0,0

# lattiq 0.1.0 did not say which, and a file that is made from one of its files cannot either.
python3 -c 'kind, end = b", a wall", b"</description></lattiqFermions>"
open("old.lime", "wb").write(open("wall.lime", "rb").read().replace(kind + end, end + b" " * len(kind)))'
ends 0 propagator $field "${wilson[@]}" --source old.lime --momentum 0,0,0 --save next.lime
for source in old.lime next.lime; do
  refused 2 'save it again' propagator $field "${wilson[@]}" --source $source --momentum 1,0,0
done
# An application's source is its own business.
LC_ALL=C sed 's/counted from/reckoned off/' old.lime >own.lime
ends 0 propagator $field "${wilson[@]}" --source own.lime --momentum 1,0,0

# With a seed, the noise is that seed's. Without one, it is the configuration's own and the same in every run.
noise() {
  ends 0 propagator "$@" --action wilson --mass 1e6 --source z2 --save noise.lime --force
  # At this mass the solution is the source, so its signs are the noise.
  python3 -c 'import struct, sys, hashlib
data = open("noise.lime", "rb").read()
start = data.index(b"scidac-binary-data") + 128
print(hashlib.md5(bytes(x < -5e-7 for x in struct.unpack_from(">3072d", data, start))).hexdigest())'
}
other=run/config-000002.lime
[ "$(noise $field --seed 0)" = "$(noise $other --seed 0)" ] || fail "a seed does not fix the noise"
[ "$(noise $field)" = "$(noise $field)" ] || fail "the noise does not repeat"
[ "$(noise $field)" != "$(noise $other)" ] || fail "two configurations have the same noise"
ends 0 propagator $field "${wilson[@]}" --source z2
[ -z "$(member seed)" ] || fail "a seed is stated that does not give this noise"
ends 0 propagator $field "${wilson[@]}" --source z2 --seed 0
says out '"seed":"0"'

# The twisted nucleon takes a second solve, which --no-baryons saves.
twisted=(--action twisted-mass --mass 0.3 --mu 0.2 --json)
ends 0 propagator $field "${twisted[@]}"
says out '"nucleon"'
pion=$(member pion)
ends 0 propagator $field "${twisted[@]}" --no-baryons
near "$(member pion)" "$pion" 1e-12
[ -z "$(member nucleon)" ] || fail "--no-baryons gave a nucleon"

refused 2 'depend on the gauge' propagator $field "${wilson[@]}" --gparity x --stout 0.1,1
refused 2 'plus sign' propagator $field --action domain-wall --mass 0.1 --ls 4 --m5=-1.8
refused 2 'open boundaries' propagator $field "${wilson[@]}" --cf 1.1
