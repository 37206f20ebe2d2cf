#!/bin/sh
# `lattiq convert` and `lattiq info`: round trips, refusals, and faults while writing.
# Run it in the build folder, or name the command in LATTIQ.
set -eu
lattiq=${LATTIQ:-$PWD/cli/lattiq}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=1

fail() {
  echo "FAIL: $*" >&2
  exit 1
}

# fact LABEL SUBCOMMAND ARGUMENT...: the first word of that line of the report.
fact() {
  label=$1 && shift
  "$lattiq" "$@" --quiet >report 2>errors || fail "$*: $(cat errors)"
  sed -n "s/^$label  *\([^ ,]*\).*/\1/p" report | grep . || fail "$* gave no $label"
}

# refused STATUS WORD SUBCOMMAND ARGUMENT...
refused() {
  want=$1 word=$2 && shift 2
  status=0
  "$lattiq" "$@" >report 2>errors || status=$?
  [ "$status" = "$want" ] || fail "$* ended with status $status"
  grep -q -e "$word" errors || fail "$* did not mention $word: $(cat errors)"
}

"$lattiq" generate --size 4x2x6x8 --beta 5.7 --start hot --warmup 0 --updates 1 --out run --quiet >/dev/null
own="a \"field\"'s é"
mv run/config-* "$own"

# Through every format the links keep their bits; through MILC's, the first 32 of them.
whole=$(fact fingerprint info "$own")
narrow=$(fact fingerprint convert "$own" narrow --to ildg --precision 32)
[ "$narrow" != "$whole" ] || fail "--precision 32 kept 64 bits"
[ "$(fact fingerprint convert "$own" narrow --to milc)" = "$narrow" ] || fail "the links change on their way to milc"
cp "$own" other
for format in nersc scidac openqcd ddalphaamg ildg; do
  [ "$(fact fingerprint convert other other --to $format)" = "$whole" ] || fail "the links change on their way to $format"
done

fact format convert narrow other --to nersc >/dev/null
grep -q 'nersc, 32 bits' report || fail "the precision was not kept"
"$lattiq" info "$own" --json | grep -qF '"a \"field\"'"'s é" || fail "the name is not a JSON string"
refused 2 '--to' convert "$own" other
refused 2 'precision' convert "$own" other --to milc --precision 64
refused 2 'no effect' convert "$own" other --to openqcd --label text
refused 2 'ddalphaamg' info "$own" --format lime
refused 1 'folder' convert "$own" absent/other --to milc

cp "$own" before
(ulimit -f 16 && refused 1 'ulimit' convert "$own" "$own" --to nersc)
cmp -s before "$own" || fail "a failed conversion changed its input"
[ -z "$(find . -name '*.part')" ] || fail "a failed conversion left its temporary file"
