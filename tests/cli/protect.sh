#!/usr/bin/env bash
# What the command refuses so as to lose no file and print no wrong number, on one rank and on two.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
first=run/config-000001.lime
second=run/config-000002.lime
quark=(--action staggered --mass 2)

# variant NAME FACTOR: a NERSC file of the first configuration, with each link times a Python expression of x and mu.
ends 0 convert $first plain --to nersc
variant() {
  python3 - "$@" <<'EOF'
import re, struct, sys
head, links = open("plain", "rb").read().split(b"END_HEADER\n")
with open(sys.argv[1], "wb") as out:
    out.write(re.sub(rb"(CHECKSUM|PLAQUETTE|LINK_TRACE) = .*\n", b"", head) + b"END_HEADER\n")
    for n, link in enumerate(struct.iter_unpack(">18d", links)):
        factor = eval(sys.argv[2], {"mu": n % 4, "x": [n // 4 % 2, n // 8 % 2, n // 16 % 4, n // 64]})
        out.write(struct.pack(">18d", *(factor * real for real in link)))
EOF
}
variant signed '-1 if mu == 3 and x[3] == 7 else 1'
variant open 'mu != 3 or x[3] != 7'
variant half 'x[3] < 5'
variant phased '(-1) ** sum(x[:mu])'
variant stretched '1 if mu == 3 else 0.5'
cat $first $second >both
ends 0 info $first --json
links=$(member fingerprint)

unchanged() { cmp "$1" "$2" || fail "$1 was replaced"; }

links_outside_su3() {
  refused 2 zero propagator half "${quark[@]}"
  refused 2 zero flow half --time 0.01 --reunitarize
  refused 2 'staggered phases' propagator phased "${quark[@]}" --reunitarize
  refused 2 anisotropy generate --start stretched --beta 6
  ends 0 propagator stretched "${quark[@]}" --any-links --json
  says out 'taken as stored'
  ends 0 info half --json
  says out '"open_boundaries":false' '"in_su3":false' half-written
}

the_time_sign() {
  ends 0 convert signed unsigned --to ddalphaamg --json
  [ "$(member fingerprint)" = "$links" ] || fail "the sign went into another format"
  ends 0 convert signed unsigned --to nersc --json
  says out '"antiperiodic_sign":true'
  rm unsigned
}

outputs() {
  cp $second kept
  refused 2 'other links' convert $first kept --to nersc
  refused 2 'is a gauge file' propagator $first "${quark[@]}" --save kept
  unchanged kept $second
  ends 0 convert $second kept --to milc
  ends 0 convert $first kept --to nersc --force --json
  [ "$(member fingerprint)" = "$links" ] || fail "--force did not replace the links"
}

in_place() {
  cp both own
  refused 2 'second gauge field' convert own own --to ildg
  unchanged own both
  cp $second own
  ends 0 convert own own --to nersc --json
  says out '"sequence":2' '"beta":5.' '"label":"quenched Wilson beta 5.8 '
}

cases=(links_outside_su3 the_time_sign outputs in_place)
for case in "${cases[@]}"; do $case; done

ends 0 info half
if grep -q 'links.*(open boundaries)' out; then fail "a half-written file is called open"; fi
ends 0 info open --json
says out '"open_boundaries":true' '"in_su3":true' '"warnings":[]'
ends 0 convert phased copy --to ildg
refused 2 'staggered phases' flow copy --time 0.01
refused 2 zero convert half mended --to ildg --reunitarize
refused 2 'no effect' info stretched --reunitarize --any-links
ends 0 info both --json
says out '"fields":2' 'only the first'
ends 0 convert $second carried --to scidac --json
says out '"sequence":2' '"label":"quenched Wilson beta 5.8 '

# Only an empty file, or one of the same kind, is replaced unasked.
: >saved
ends 0 propagator $first "${quark[@]}" --save saved
ends 0 propagator $second "${quark[@]}" --save saved
refused 2 'is a propagator' convert $first saved --to ildg
refused 2 'is a checkpoint' convert $second run/checkpoint --to ildg
refused 2 'other links' convert $first both --to ildg
echo notes >notes
refused 2 'another kind' propagator $first "${quark[@]}" --save notes
ends 0 propagator $first "${quark[@]}" --save notes --force
# The rounded links would replace those that they came from.
ends 0 convert $first narrow --to milc
refused 2 'other links' convert narrow $first --to ildg

has_ranks || exit 0
on_two_ranks() { launch 60 -n 2 "$lattiq" "$@"; }
command=on_two_ranks
for case in "${cases[@]}"; do $case; done
