#!/usr/bin/env bash
# The signals of terminals and batch systems make `generate` and `hmc` save a checkpoint, from which the chain goes on
# as if it had not stopped.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# With no --save-every, only a signal writes a checkpoint. openQCD files have no time stamp, so they can be compared.
job=(generate --size 4x4x4x4 --beta 5.7 --start hot --warmup 0 --overrelax 9 --to openqcd --json)
endless=("${job[@]}" --updates 10000000 --out broken --resume --verbose)
saved=0
timed=() # files that hold seconds

# Wait for the run in the background to make an update.
await_update() {
  child=$!
  for _ in {1..1200}; do
    if grep -q 'update [0-9]*: plaquette' log; then return; fi
    kill -0 $child 2>/dev/null || break
    sleep 0.1
  done
  kill $child 2>/dev/null || true
  fail "the run did not start: $(cat log)"
}

# stop SIGNAL PROCESS: the run ends, and has a later checkpoint than before, which a refusal tells of.
stop() {
  local before=$saved
  status=0
  kill "-$1" "$2"
  wait $child || status=$?
  refused 2 'updates already' "${job[@]}" --updates "$before" --out broken --resume
  saved=$(sed 's/.*has had \([0-9]*\) updates.*/\1/' error)
}

said_so() {
  [ "$status" = 1 ] || fail "a signal gave status $status"
  says log "stopped by a signal, with a checkpoint after $saved updates"
}

same_as_unbroken() {
  ends 0 "${job[@]}" --updates $((saved + 2)) --out unbroken --resume
  local history
  history=$(member plaquette_history)
  cp -r broken finished
  ends 0 "${job[@]}" --updates $((saved + 2)) --out finished --resume
  says err "resuming after $saved updates"
  [ "$(member plaquette_history)" = "$history" ] || fail "a resumed run has another history"
  diff -r "${timed[@]/#/--exclude=}" finished unbroken || fail "a resumed run has other files"
  rm -r finished unbroken
}

for signal in TERM INT HUP USR1 USR2 XCPU; do
  : >log
  env --default-signal=HUP "$command" "${endless[@]}" >/dev/null 2>log &
  await_update
  stop $signal $child
  said_so
done
same_as_unbroken

(
  mkdir hmc && cd hmc
  job=(hmc --size 2x2x2x2 --beta 5.5 --start hot --warmup 0 --steps 4 --sea 'action=staggered mass=1 flavours=4'
    --to openqcd --json)
  saved=0
  timed=('checkpoint*' updates.log)
  for signal in USR1 XCPU HUP; do
    : >log
    env --default-signal=HUP "$command" "${job[@]}" --updates 10000000 --out broken --resume --verbose >/dev/null 2>log &
    await_update
    stop $signal $child
    said_so
  done
  same_as_unbroken
)

has_ranks || exit 0
# Open MPI kills the ranks this many seconds after it has signalled them.
export OMPI_MCA_odls_base_sigkill_timeout=2
cases=(HUP:1 USR1:0 TERM:launcher INT:launcher)
if [ "$(nice)" -gt 0 ]; then
  echo "SKIP: at a low priority the ranks may get no time before they are killed, so the launcher is not signalled"
  cases=("${cases[@]:0:2}")
fi
for case in "${cases[@]}"; do
  : >log
  # shellcheck disable=SC2016 # each rank's shell expands these
  "$MPIEXEC" -n 2 env --default-signal=HUP bash -c 'echo $$ >"rank-${OMPI_COMM_WORLD_RANK:-$PMI_RANK}" && exec "$@"' - \
    "$command" "${endless[@]}" </dev/null >/dev/null 2>log &
  await_update
  echo $child >rank-launcher
  stop "${case%:*}" "$(cat "rank-${case#*:}")"
  # A launcher that is ending has a status of its own, and may drop the ranks' last words.
  if [[ $case != *launcher ]]; then said_so; fi
done
same_as_unbroken
