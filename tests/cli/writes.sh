#!/usr/bin/env bash
# Writes that fail: unwritable paths, full disks and standard output. Each gives status 1 and keeps the older files.
# A solve of one iteration would give status 3, so with it status 1 shows that the fault was found before the solve.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
files=(run/config-*)
quark=(--action staggered --mass 0.5 --force)
chain=(generate --size 2x2x4x8 --beta 5.8 --warmup 2 --overrelax 0 --to openqcd --json)
has_hdf5 && archives=(--out) || archives=()

# early WORD PATH: every job refuses to write this path, before its work.
early() {
  refused 1 "$1" convert "${files[0]}" "$2" --to nersc --force
  refused 1 "$1" propagator "${files[0]}" "${quark[@]}" --max-iterations 1 --save "$2"
  for option in --plot "${archives[@]}"; do
    refused 1 "$1" spectrum "${files[@]}" "${quark[@]}" --max-iterations 1 "$option" "$2"
  done
}

# no_update WORD OPTION...: generate refuses before its first update.
no_update() {
  refused 1 "$1" "${chain[@]}" --verbose "${@:2}"
  if grep -q 'update.*plaquette' err; then fail "generate ${*:2} failed only after an update"; fi
}

# ---- Paths ----

echo older >older
early 'make its folder' absent/file
early 'Not a directory' older/file
early 'not a regular file' run
no_update 'Not a directory' --out older/run

ends 0 "${chain[@]}" --updates 1 --out locked
cp -r locked locked-before
chmod a-w locked
# Root writes anywhere, unless it gives up that right.
unprivileged() { setpriv --bounding-set -dac_override --inh-caps -dac_override "$lattiq" "$@"; }
if [ -w locked ]; then command=unprivileged; fi
if "$command" --version >/dev/null 2>&1 && ! { [ -w locked ] && lattiq="test" unprivileged -w locked; }; then
  early 'Permission denied' locked/file
  no_update 'Permission denied' --out locked --resume --updates 2
  ends 0 "${chain[@]}" --out locked --resume --updates 1
else
  echo "SKIP: root cannot give up its right to write anywhere, so a read-only folder is not tested"
fi
command=$lattiq
chmod u+w locked
diff -r locked locked-before || fail "a read-only folder was changed"

# ---- A limit on a file's size ----

cp "${files[0]}" own
(ulimit -f 4 && early 'ulimit -f' older && refused 1 'ulimit -f' convert own own --to nersc)
cmp own "${files[0]}" || fail "a failed conversion changed its input"
# There is room for a checkpoint of 8 reals, and not for a configuration.
(ulimit -f 50 && no_update config-000100 --reconstruct 8 --out limited)

# ---- A full disk ----

# shellcheck disable=SC2086 # it may hold several words
${CC:-cc} -D_GNU_SOURCE -shared -fPIC -o full_disk.so "$tests/cli/full_disk.c"
on_small_disk() {
  LD_PRELOAD=$PWD/full_disk.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 FULL_DISK=$(pwd -P)/disk \
    FULL_DISK_BYTES=$room "$lattiq" "$@"
}
command=on_small_disk
full='No space left'
new_disk() { rm -rf disk && mkdir disk; }

new_disk
cp older disk
room=2000
early "$full" disk/older
no_update "$full" --out disk
export FULL_DISK_LATE=1
refused 1 "$full" convert "${files[0]}" disk/older --to nersc --force
refused 1 "$full" propagator "${files[0]}" "${quark[@]}" --save disk/older
refused 1 "$full" spectrum "${files[@]}" "${quark[@]}" --plot disk/older --json
unset FULL_DISK_LATE
cmp older disk/older || fail "a full disk cost an older file"
[ "$(ls -A disk)" = older ] || fail "a full disk is left with $(ls -A disk)"

if has_hdf5; then
  new_disk
  room=99000000
  kept=("${quark[@]}" --out disk/kept.h5 --json)
  ends 0 spectrum "${files[0]}" "${kept[@]}"
  cp disk/kept.h5 before.h5
  room=$(($(wc -c <before.h5) * 3 / 2)) # too little for its next state beside it
  refused 1 "$full" spectrum "${files[@]}" "${kept[@]}" --max-iterations 1
  FULL_DISK_LATE=1 refused 1 "$full" spectrum "${files[@]}" "${kept[@]}"
  cmp before.h5 disk/kept.h5 || fail "a full disk changed the archive"
fi

results() { sed 's/,"--resume"//' out; }

# fills FILE ROOM OPTION...: in the middle of a run the disk has no room for this file. With more, the run goes on.
fills() {
  local job=("${chain[@]}" --updates 8 --save-every 2 --out disk "${@:3}")
  new_disk
  room=99000000
  ends 0 "${job[@]}"
  rm -rf unbroken && mv disk unbroken && results >unbroken.json
  room=$2
  refused 1 "disk/$1" "${job[@]}"
  says error "$full"
  cmp {disk,unbroken}/config-000004.openqcd || fail "a full disk cost a configuration"
  room=99000000
  ends 0 "${job[@]}" --resume
  says err 'resuming after'
  diff -r disk unbroken || fail "a run that met a full disk differs from an unbroken one"
  results | cmp - unbroken.json || fail "a run that met a full disk has other results"
}
# A configuration has 74 kB, and a checkpoint as many, or 33 kB with 8 reals.
fills config-000006 240000 --reconstruct 8
fills checkpoint 330000
FULL_DISK_LATE=1 fills config-000006 240000 --reconstruct 8
FULL_DISK_LATE=1 fills checkpoint 330000
command=$lattiq
[ -z "$(find . -name '*.part')" ] || fail "a failed write left its temporary file"

# ---- Standard output ----

# Descriptor 4 is a pipe that has lost its reader.
mkfifo pipe
exec 3<>pipe
exec 4>pipe 3<&-
exec 5>/dev/full
unheard() {
  local status=0
  "$command" "${@:2}" 1>&"$1" 2>err || status=$?
  [ $status = 1 ] || fail "lattiq ${*:2} >&$1 ended with status $status: $(cat err)"
  says err 'cannot write to standard output'
}
for stream in 4 5 -; do
  unheard $stream --help
  unheard $stream --version
  unheard $stream info --help
  unheard $stream info own
  unheard $stream convert own other --to milc --json
done
(ulimit -f 1 && unheard 6 propagator --help 6>help.txt)
unheard 4 propagator own "${quark[@]}"
unheard 5 propagator own "${quark[@]}" --json
unheard 5 spectrum own "${quark[@]}"
unheard 5 "${chain[@]}" --updates 1 --out heard
unheard 5 flow own --time 0.01
unheard 5 backends
unheard 4 check-plugin cpu --only device
unheard 5 bench det-trace --size 2x2x2x2
# The descriptors that MPI opens must not stand in for closed streams, and swallow the results.
if has_ranks; then ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 unheard - info own --comm mpi <&-; fi
