#!/usr/bin/env bash
# The folder of `lattiq generate`: a run writes over nothing that is another's, lists only what is its own, writes a
# linear number of bytes, and takes up what version 0.1.0 left.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# openQCD files have no time stamp, so whole folders can be compared.
job=(generate --size 2x2x2x4 --beta 5.7 --warmup 1 --overrelax 0 --save-every 2 --to openqcd --json)
on_two_ranks() { launch 60 -n 2 "$lattiq" "$@"; }
ways=("$lattiq")
if has_ranks; then ways+=(on_two_ranks); fi
listed() { member files | grep -o 'config-[0-9]*' | sed 's/config-0*//' | paste -sd,; }
lists() { [ "$(listed)" = "$1" ] || fail "the run lists the configurations $(listed), not $1"; }
fresh() { rm -rf run && cp -r "$1" run && chmod -R u+w run; }

ends 0 "${job[@]}" --updates 8 --out other --seed 9
ends 0 "${job[@]}" --updates 9 --out short
ends 0 "${job[@]}" --updates 12 --out whole
history=$(member plaquette_history)

# ---- The folder is taken from a run ----

# freeze RANKS: start an endless run, and stop it wherever it is once it has saved something.
freeze() {
  rm -rf run moved ./rank-*
  # shellcheck disable=SC2016 # each rank's shell expands these
  local start=(bash -c 'echo $$ >"rank-$$" && exec "$@"' - "$lattiq" "${job[@]}" --updates 1000000 --out run)
  if [ "$1" = 1 ]; then timeout 60 "${start[@]}" >log 2>&1 & else launch 60 -n "$1" "${start[@]}" >log 2>&1 & fi
  child=$!
  until [ -e run/config-000004.openqcd ]; do kill -0 $child || fail "$(cat log)"; done
  mapfile -t ranks < <(cat ./rank-*)
  kill -STOP "${ranks[@]}"
  trap 'kill -KILL "${ranks[@]}"; rm -rf "$scratch"' EXIT
}

# thaw: it goes on to its next save, and ends there.
thaw() {
  kill -TERM "${ranks[@]}"
  kill -CONT "${ranks[@]}"
  trap 'rm -rf "$scratch"' EXIT
  wait $child && fail "an endless run ended well"
  true
}

# finishes FOLDER: the run there goes on as an unbroken one.
finishes() {
  refused 2 'updates already' "${job[@]}" --updates 1 --out "$1" --resume
  local more=$(($(sed 's/.*has had \([0-9]*\) updates.*/\1/' error) + 2))
  ends 0 "${job[@]}" --updates $more --out "$1" --resume
  ends 0 "${job[@]}" --updates $more --out unbroken
  diff -r "$1" unbroken || fail "the run in $1 differs from an unbroken one"
  rm -r unbroken
}

for count in $(seq ${#ways[@]}); do
  for removal in 'mv run moved' 'rm -r run'; do
    freeze "$count"
    $removal
    ends 0 "${job[@]}" --updates 8 --out run --seed 9
    thaw
    diff -r run other || fail "after '$removal' a run on $count ranks wrote into another's folder"
    # A run that was frozen just after a save ends by the signal.
    grep -qE 'error: (the folder run was moved|stopped by a signal)' log || fail "no clear error: $(cat log)"
    if [ -e moved ]; then finishes moved; fi
  done
done

# Its files alone are deleted: the folder is still this run's, and what it saves next can be resumed.
freeze 1
rm run/checkpoint*
refused 2 'another run' "${job[@]}" --updates 8 --out run --seed 9
last=$(find run -name 'config-*' | wc -l)
kill -CONT "${ranks[@]}"
until [ "$(find run -name 'config-*' | wc -l)" -gt $((last + 2)) ]; do kill -0 $child || fail "$(cat log)"; done
thaw
finishes run

# ---- Files that are not the run's own ----

for command in "${ways[@]}"; do
  fresh short
  cp other/config-000008.openqcd run/config-000010.openqcd
  refused 2 'run/config-000010.openqcd is damaged, or not' "${job[@]}" --updates 12 --out run --resume
  cmp other/config-000008.openqcd run/config-000010.openqcd || fail "a foreign configuration was overwritten"

  rm run/config-0000{02,10}.openqcd
  truncate -s 5000 run/config-000004.openqcd
  cp other/config-000006.openqcd run
  cp whole/config-000012.openqcd run # its own, from beyond the checkpoint
  ends 0 "${job[@]}" --updates 12 --out run --resume
  lists 8,10,12
  says out 'missing in run' 'files: config-000002.openqcd"' 'files: config-000004.openqcd, config-000006.openqcd"'
  [ "$(member plaquette_history)" = "$history" ] || fail "a resumed run has another history"
  cmp {whole,run}/config-000010.openqcd || fail "the checkpoint gave another configuration"
  cmp {other,run}/config-000006.openqcd || fail "a replaced configuration was overwritten"
done
command=$lattiq

fresh whole
truncate -s 5000 run/config-000012.openqcd
refused 2 config-000012 "${job[@]}" --updates 12 --out run --resume

# ---- The history ----

# Killed after the history had grown, and before the checkpoint had its name.
fresh short
cp whole/checkpoint.history run
printf 'upda' >>run/checkpoint.history
touch run/.checkpoint.lattiq-0123abcd-Ab12Cd.part run/.config-000010.openqcd.Ab12Cd.part && mkdir run/.running-0
ends 0 "${job[@]}" --updates 12 --out run --resume
diff -r run whole || fail "what a killed run left has changed the folder"

for damage in 'truncate -s 100' 'sed -i 2s/0\./1./' 'cp other/checkpoint.history'; do
  fresh short
  $damage run/checkpoint.history
  refused 2 'checkpoint.history is cut, damaged' "${job[@]}" --updates 12 --out run --resume
done
rm run/checkpoint.history
for _ in 1 2; do
  ends 0 "${job[@]}" --updates 12 --out run --resume
  says out '"warmup_history":[null]' "null,${history#*,*,*,*,*,*,*,*,*,}" '"plaquette_mean":null'
done
cmp {whole,run}/config-000012.openqcd || fail "a checkpoint without its history gave another chain"

# written UPDATES: the bytes that such a run writes, which the system adds to its parent's.
written() {
  rm -rf run
  bash -c '"$@" >/dev/null 2>&1 && sed -n "s/^wchar: //p" /proc/$$/io' - "$lattiq" "${job[@]}" --size 2x2x2x2 \
    --precision 32 --to milc --save-every 1 --updates "$1" --out run
}
if [ -r /proc/self/io ]; then
  near "$(written 200)" $((4 * $(written 50))) 0.03
else
  echo "SKIP: the system does not count the bytes that a process writes"
fi

# ---- Runs that version 0.1.0 began, with its default seed. The numbers are those of its unbroken runs. ----

old=(generate --size 2x2x2x2 --beta 5.7 --warmup 1 --overrelax 1 --save-every 2 --to milc --out run --resume --json)
fresh "$tests/stored/run-1-hot"
ends 0 "${old[@]}" --start hot --updates 5
diff -r run "$tests/stored/run-1-hot" || fail "a run with nothing to do changed the files"
refused 2 seed "${old[@]}" --start hot --updates 5 --seed 2
for updates in 6 7; do ends 0 "${old[@]}" --start hot --updates $updates; done
says out '"seed":1,' '"warmup_history":[0.33355334640203527],"plaquette_history":[0.43490193675360467,'
near "$(member plaquette_history | cut -d, -f5-)" 0.58494468878826666,0.55336167374417178,0.58027624396833566 1e-10
lists 2,4,6
says run/checkpoint version=2

fresh "$tests/stored/run-1-file"
for updates in 3 4; do ends 0 "${old[@]}" --start "$tests/stored/run-1-hot/config-000002.milc" --updates $updates; done
near "$(member plaquette_history)" 0.53594090874771372,0.5608688993729013,0.58403844801141425,0.50706438161523948 1e-10
lists 2,4

fresh "$tests/stored/run-1-hot"
cp "$tests/stored/run-1-file/config-000002.milc" run
ends 0 "${old[@]}" --start hot --updates 6
lists 4,6

# A note of a later version, under a good checksum.
python3 - run/checkpoint <<'END'
import struct, sys, zlib
data = open(sys.argv[1], "rb").read().replace(b"version=2", b"version=3")
note = data[136:136 + struct.unpack(">Q", data[112:120])[0]]
open(sys.argv[1], "wb").write(data[:128] + struct.pack(">Q", zlib.crc32(data[:128] + note)) + data[136:])
END
refused 2 'this version' "${old[@]}" --start hot --updates 6
