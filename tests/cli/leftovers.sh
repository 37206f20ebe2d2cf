#!/usr/bin/env bash
# A job that a signal ends in the middle of a file leaves nothing of it, and no input makes a job wait.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 1
file=run/config-000001.lime
quark=(--action staggered --mass 2)

# ---- Inputs that are no files ----

# Descriptor 3 is a writer that never writes.
mkfifo pipe
exec 3<>pipe
in_time() { timeout 20 "$lattiq" "$@"; }
command=in_time
for input in pipe /dev/zero run; do
  refused 2 "read $input" info $input
  refused 2 "read $input" generate --start $input --beta 6
  refused 2 "read $input" propagator $file "${quark[@]}" --source $input
  LATTIQ_CONFIG=$input refused 2 "cannot read the configuration file $input" info $file
done
command=$lattiq

# ---- Signals ----

# shellcheck disable=SC2086 # it may hold several words
${CC:-cc} -D_GNU_SOURCE -shared -fPIC -o full_disk.so "$tests/cli/full_disk.c"
mkdir disk
here=$(pwd -P)
# A process that is started like this gets the signal FULL_DISK_SIGNAL when it first writes to the folder `disk`.
signalled=(env --default-signal "LD_PRELOAD=$here/full_disk.so" "ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0"
  "FULL_DISK=$here/disk")
job=("$lattiq" convert "$file" disk/out --to nersc)
left() { ls -A disk; }

# dies STATUS COMMAND...: STATUS is a pattern.
dies() {
  local status=0
  { "${@:2}"; } >out 2>err || status=$?
  # shellcheck disable=SC2053
  [[ $status == $1 ]] || fail "${*:2} ended with status $status: $(cat err)"
}

for signal in TERM INT HUP KILL; do
  number=$(kill -l $signal)
  dies $((128 + number)) "${signalled[@]}" "FULL_DISK_SIGNAL=$number" "${job[@]}"
  # Not every file system has files without a name.
  [ $signal != KILL ] || python3 -c 'import os; os.open("disk", os.O_TMPFILE | os.O_RDWR)' 2>/dev/null ||
    "$lattiq" convert $file disk/next --to nersc >out
  rm -f disk/next
  [ -z "$(left)" ] || fail "SIG$signal left $(left)"
done
dies 0 "${signalled[@]}" FULL_DISK_SIGNAL=1 nohup "${job[@]}"
rm disk/out

has_ranks || exit 0
# on_rank RANK SIGNAL: of two, only this one gets it.
on_rank() {
  local rank=("${job[@]}") other=("${job[@]}")
  if [ "$1" = 0 ]; then rank=("${signalled[@]}" "FULL_DISK_SIGNAL=$2" "${job[@]}"); fi
  if [ "$1" = 1 ]; then other=("${signalled[@]}" "FULL_DISK_SIGNAL=$2" "${job[@]}"); fi
  dies '[1-9]*' launch 60 -n 1 "${rank[@]}" : -n 1 "${other[@]}"
}
for case in 0:TERM 1:TERM 1:HUP; do
  on_rank "${case%:*}" "$(kill -l "${case#*:}")"
  [ -z "$(left)" ] || fail "SIG${case#*:} on rank ${case%:*} left $(left)"
done
on_rank 0 9
ends 0 convert $file disk/next --to nersc
[ "$(left)" = next ] || fail "the next write did not remove what SIGKILL left: $(left)"
