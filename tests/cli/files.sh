#!/usr/bin/env bash
# `lattiq convert` and `lattiq info`: round trips, refusals, and converting a file onto itself.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# links_of SUBCOMMAND ARGUMENT...: set `links` to the fingerprint that it reports.
links_of() {
  ends 0 "$@" --json
  links=$(member fingerprint)
}

ends 0 generate --size 4x2x6x8 --beta 5.7 --start hot --warmup 0 --updates 1 --out run
mv run/config-* field
links_of info field
whole=$links
for key in format size precision checksum plaquette plaquette_spatial plaquette_temporal link_trace link_det polyakov \
  unitarity; do says out "\"$key\":"; done

# In MILC's format the links keep their first 32 bits.
links_of convert field narrow --to ildg --precision 32
narrow=$links
[ "$narrow" != "$whole" ] || fail "--precision 32 kept 64 bits"
links_of convert field narrow --to milc
[ "$links" = "$narrow" ] || fail "the links change on their way to milc"
says err rounded
ends 0 convert narrow narrow --to nersc
says out 'nersc, 32 bits'

# Through the others they keep all, also when OUT is IN by some name.
ends 0 convert field own --to openqcd
ln -s own link
for step in ddalphaamg:link hirep:own openqcd:run/../own nersc:own scidac:./own "ildg:$PWD/own"; do
  ends 0 convert own "${step#*:}" --to "${step%%:*}"
  links_of info own
  [ "$links" = "$whole" ] || fail "the links change on their way to $step"
  says out "\"format\":\"${step%%:*}\""
done
[ -L link ] || fail "a symbolic link was replaced"

# Text states no size, and its links show a wrong one.
links_of convert field text --to text
[ "$links" = "$whole" ] || fail "the links change on their way to text"
ends 0 convert field text --to text
refused 2 'for 384 sites' info text
refused 2 'give --size 4x2x6x8' info text --size 8x6x2x4

# The names go along through every format that has room for them.
ends 0 convert field named --to ildg --label 'beta=5.7' --sequence 120 --lfn lfn://ldg/qcd/120
for format in scidac nersc ildg; do
  ends 0 convert named "named.$format" --to $format --json
  says out '"sequence":120' '"lfn":"lfn://ldg/qcd/120"'
  [ $format != nersc ] || says out "so it becomes 'beta:5.7'"
  mv "named.$format" named
done

ln own twin
cp own before
for name in own ./own link twin; do refused 2 'rounded to 32 bits' convert own $name --to milc; done
refused 2 'rounded to 32 bits' convert link own --to ildg --precision 32
refused 2 re-unitarised convert own own --to ildg --reunitarize
links_of convert own twin --to nersc
[ "$links" = "$whole" ] || fail "the links change on their way to a hard link"
cmp before own || fail "the input was changed"

refused 2 --to convert field other
refused 2 precision convert field other --to milc --precision 64
refused 2 'no effect' convert field other --to openqcd --label text
refused 2 ddalphaamg info field --format lime
