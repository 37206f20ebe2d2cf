#!/usr/bin/env bash
# `lattiq generate` when it is killed, resumed and refused.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# openQCD files have no time stamp, so whole folders can be compared.
job=(generate --size 4x4x2x4 --beta 5.7 --start hot --warmup 3 --overrelax 1 --reconstruct 8 --out run --save-every 4
  --to openqcd --threads 1 --json)

mkdir run
count_files() { find run -name 'config-*' | wc -l; }
# Resume an endless run, and kill it once it has saved another configuration.
for round in 1 2 3; do
  before=$(count_files)
  "$command" "${job[@]}" --resume --updates 1000000 >log 2>&1 &
  child=$!
  while [ "$(count_files)" = "$before" ]; do kill -0 $child || fail "$(cat log)"; done
  if [ $round = 1 ]; then
    kill -STOP $child
    (refused 2 'another run' "${job[@]}" --resume) || { kill -KILL $child; exit 1; }
  fi
  kill -KILL $child
  wait $child 2>/dev/null || true
done
job+=(--updates $((4 * $(count_files) + 6)))
ends 0 "${job[@]}" --resume --threads 2
results() { sed 's/"command":\[[^]]*\]//' out; }
results >broken.json
mv run broken
ends 0 "${job[@]}"
for key in plaquette_history plaquette_mean plaquette_error tau_int files; do says out "\"$key\":"; done
diff -r run broken || fail "a resumed run has other files than an unbroken one"
results | cmp - broken.json || fail "a resumed run has other results than an unbroken one"
ends 0 "${job[@]}" --resume
results | cmp - broken.json || fail "resuming a finished run changed its results"

refused 2 --resume "${job[@]}"
refused 2 --updates "${job[@]}" --resume --updates 2
for change in beta=5.8 seed=2 overrelax=2 precision=32 reconstruct=12 size=4x4x4x4 start=cold warmup=4 save-every=5 \
  to=ildg; do
  refused 2 "${change%=*}" "${job[@]}" --resume "--$change"
done
diff -r run broken || fail "a run with nothing to do changed the files"
rm run/checkpoint
refused 2 'no checkpoint' "${job[@]}" --resume

file=broken/config-000004.openqcd
ends 0 "${job[@]}" --start $file --warmup 0 --updates 4 --out continued
says out continued/config-000004
