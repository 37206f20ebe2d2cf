#!/bin/sh
# `lattiq generate` when it is stopped, killed, resumed and refused, and `lattiq flow` on its result.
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

# generate FOLDER OPTION...: the run is FOLDER/run, so that every run prints the same names. The command replaces the
# shell, to be the process that a signal reaches. openQCD files have no time stamp, so whole folders can be compared.
generate() {
  mkdir -p "$1" && cd "$1" && shift
  exec "$lattiq" generate --size 4x4x2x4 --beta 5.7 --start hot --warmup 3 --overrelax 1 \
    --reconstruct 8 --out run --save-every 4 --to openqcd --threads 1 --json --quiet "$@" >result.json 2>errors
}

# refused WORD FOLDER OPTION...
refused() {
  word=$1 && shift
  status=0
  (generate "$@") || status=$?
  [ "$status" = 2 ] || fail "$* ended with status $status"
  grep -q -e "$word" "$1/errors" || fail "$* did not mention $word: $(cat "$1/errors")"
}

count_files() { find broken/run -name 'config-*' 2>/dev/null | wc -l; }

# stop SIGNAL: resume an endless run, and signal it once it has saved another configuration.
stop() {
  before=$(count_files)
  generate broken --resume --updates 1000000 &
  child=$!
  while [ "$(count_files)" = "$before" ]; do kill -0 "$child" || fail "$(cat broken/errors)"; done
  kill "-$1" "$child"
  status=0
  wait "$child" || status=$?
  [ "$1" = KILL ] && return
  [ "$status" = 1 ] || fail "SIG$1 gave status $status"
  grep -q 'with a checkpoint' broken/errors || fail "SIG$1 saved nothing"
}

for signal in KILL TERM KILL INT KILL; do stop "$signal"; done
updates=$((4 * $(count_files) + 6))
# A full disk, as far as the command can tell: there is room for the checkpoint and not for a configuration.
(ulimit -f 100 && generate broken --resume --updates "$updates") && fail "a write beyond the limit succeeded"
(generate broken --resume --updates "$updates" --threads 2)
(generate unbroken --updates "$updates")
diff -r unbroken broken || fail "a resumed run differs from an unbroken one"
(generate broken --resume --updates "$updates")
diff -r unbroken broken || fail "resuming a finished run changed it"

refused --resume broken
refused --updates broken --resume --updates 2
for change in beta=5.8 seed=2 overrelax=2 precision=32 reconstruct=12 size=4x4x4x4 start=cold warmup=4 save-every=5 \
  to=ildg; do
  refused "${change%=*}" broken --resume "--$change"
done
diff -r unbroken/run broken/run || fail "a refused run changed the files"
rm broken/run/checkpoint
refused 'no checkpoint' broken --resume

file=$PWD/unbroken/run/config-000004.openqcd
(generate continued --start "$file" --warmup 0 --updates 4)
grep -q config-000004 continued/result.json || fail "a run from a file saved nothing"

# The last step is shorter, and the end is measured too.
"$lattiq" flow "$file" --time 0.25 --step 0.1 --measure-every 2 >flow.txt
[ "$(awk '$1 ~ /^[0-9]/ { printf "%g ", $1 }' flow.txt)" = "0 0.2 0.25 " ] || fail "flow times: $(cat flow.txt)"
"$lattiq" flow "$file" --time 0.25 --step 0.025 >>flow.txt
awk '$1 == 0.25 { p[n++] = $2 } END { exit !(n == 2 && p[0] > 0.8 && (p[0] - p[1]) ^ 2 < 1e-5) }' flow.txt ||
  fail "the flow depends on its step: $(cat flow.txt)"
