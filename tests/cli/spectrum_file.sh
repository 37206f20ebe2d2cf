#!/usr/bin/env bash
# The file of `spectrum --out` loses nothing: to a second job, to a kill, to a full disk, or to the next run.
# shellcheck source=tests/cli/spectrum.bash
. "$(dirname "$0")/spectrum.bash"

ends 0 generate --size 2x2x2x4 --beta 5.8 --warmup 10 --overrelax 0 --updates 256 --save-every 1 --out run
has_hdf5 || exit 77
files=(run/config-*)
job=(--action staggered --mass 2 --json)

# has FILE COUNT
has() {
  ends 0 analyse "$1" --json
  [ "$(member configurations)" = "$2" ] || fail "$1 has $(member configurations) configurations, not $2"
}

# ---- Writing grows like the number of configurations ----

# A shell's count of written bytes includes those of its children that have ended.
written() (
  "$command" spectrum "${files[@]:0:$1}" "${job[@]}" --quiet --out "$1.h5" >out 2>err || fail "$(cat err)"
  sed -n 's/^wchar: //p' /proc/$BASHPID/io
)
if [ -r /proc/self/io ]; then
  few=$(written 16)
  many=$(written 256)
  [ "$many" -lt $((6 * few)) ] || fail "16 configurations write $few bytes, and 256 write $many"
else
  echo "SKIP: the system does not count what a process writes"
fi
for i in {0..19}; do ends 0 spectrum "${files[i]}" "${job[@]}" --out singly.h5; done
[ "$(wc -c <singly.h5)" -le 131072 ] || fail "twenty runs have left a file of $(wc -c <singly.h5) bytes"
ends 0 spectrum "${files[@]}" "${job[@]}" --out 256.h5
unbroken=$(statistics)

# ---- Two jobs ----

ln -s shared.h5 link.h5
stop_after 5 spectrum "${files[@]:0:200}" "${job[@]}" --out shared.h5
refused 2 'another job' spectrum "${files[@]:200}" "${job[@]}" --out shared.h5
refused 2 'another job' analyse singly.h5 --out link.h5
ends 0 analyse shared.h5 --json
holds 'r["configurations"] >= 5'
go_on || fail "the first of two jobs failed: $(cat child.err)"
has shared.h5 200

# With no locks, the first job gives way.
# shellcheck disable=SC2086 # it may hold several words
${CC:-cc} -shared -fPIC -o no_locks.so "$tests/cli/no_locks.c"
stop_after 70 spectrum "${files[@]:0:200}" "${job[@]}" --out unlocked.h5
LD_PRELOAD=$PWD/no_locks.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 \
  ends 0 spectrum "${files[@]:200}" "${job[@]}" --out unlocked.h5
if go_on; then fail "two jobs wrote one file"; fi
says child.err 'another job'
ends 0 spectrum "${files[@]}" "${job[@]}" --out unlocked.h5
holds 'r["resumed"] >= 70 + 56'

# ---- A kill, in the middle of a line of the journal ----

stop_after 70 spectrum "${files[@]}" "${job[@]}" --out killed.h5
{ kill -KILL $child && go_on; } 2>/dev/null || true
head -c 200 <(tail -n 1 killed.h5.journal) >torn
cat torn >>killed.h5.journal
cp killed.h5.journal old.journal
refused 2 'mass was 2' spectrum "${files[@]}" "${job[@]}" --mass 3 --out killed.h5
ends 0 spectrum "${files[@]}" "${job[@]}" --out killed.h5
holds '70 <= r["resumed"] < 256'
[ "$(statistics)" = "$unbroken" ] || fail "a resumed run has other results"
# As if it was killed between writing the file and emptying the journal.
cp old.journal killed.h5.journal
ends 0 analyse killed.h5 --out killed.h5 --json
holds 'r["configurations"] == 256 and not any("same links" in warning for warning in r["warnings"])'
[ -z "$(find . -name '*.h5.journal')" ] || fail "a finished job has left its journal"

# ---- A signal, or a bad file, leaves all that was measured in the file itself ----

# is_complete FILE COUNT
is_complete() {
  [ ! -e "$1.journal" ] || fail "the journal of $1 is left"
  ends 0 analyse "$1" --json
  holds "$2 <= r['configurations'] < 256"
}
for signal in TERM HUP; do
  stop_after 70 spectrum "${files[@]}" "${job[@]}" --out $signal.h5
  kill -$signal $child
  status=0
  go_on || status=$?
  [ $status = $((128 + $(kill -l $signal))) ] || fail "SIG$signal gave status $status"
  is_complete $signal.h5 $((70 + $(grep -c ' iterations, ' child.err || true)))
done
head -c 3000 "${files[7]}" >cut.lime
refused 2 cut.lime spectrum "${files[@]:0:7}" cut.lime "${job[@]}" --out cut.h5
is_complete cut.h5 7

# ---- A full disk, with room for the journal and not for the file's next state ----

# shellcheck disable=SC2086
${CC:-cc} -D_GNU_SOURCE -shared -fPIC -o full_disk.so "$tests/cli/full_disk.c"
mkdir disk
LD_PRELOAD=$PWD/full_disk.so ASAN_OPTIONS=${ASAN_OPTIONS:-}:verify_asan_link_order=0 FULL_DISK=$(pwd -P)/disk \
  FULL_DISK_BYTES=$((3 * $(wc -c <cut.h5))) refused 1 'No space left' spectrum "${files[@]}" "${job[@]}" --out disk/full.h5
finished=$(grep -c ' iterations, ' err)
ends 0 spectrum "${files[@]}" "${job[@]}" --out disk/full.h5
holds "r['resumed'] >= $finished > 8"

# ---- Momenta in any order ----

ends 0 spectrum "${files[0]}" "${job[@]}" --momentum 1,0,0 --momentum 0,1,1 --out moving.h5
ends 0 spectrum "${files[@]:0:2}" "${job[@]}" --momentum 0,1,1 --momentum 1,0,0 --momentum 0,1,1 --out moving.h5
holds 'r["resumed"] == 1 and all(r["mean"]["pion_momenta"]["1,0,0"])'
refused 2 momentum spectrum "${files[0]}" "${job[@]}" --momentum 1,0,0 --out moving.h5

# ---- Inputs that are no files, and outputs that are other files ----

mkfifo pipe pipe.h5.journal
impatient() { timeout 20 "$lattiq" "$@"; }
command=impatient
refused 2 'regular file' spectrum "${files[0]}" "${job[@]}" --source pipe --out piped.h5
refused 2 'regular file' spectrum pipe "${job[@]}" --out piped.h5
refused 2 journal spectrum "${files[0]}" "${job[@]}" --out pipe.h5
cp "${files[1]}" gauge
echo notes >notes.h5.journal
refused 2 --force spectrum "${files[0]}" "${job[@]}" --plot gauge
refused 2 --force spectrum "${files[0]}" "${job[@]}" --out gauge
cp moving.h5 moving
refused 2 --force spectrum "${files[0]}" "${job[@]}" --plot moving
refused 2 .svg spectrum "${files[0]}" "${job[@]}" --plot masses.png
refused 2 journal spectrum "${files[0]}" "${job[@]}" --out notes.h5
cmp gauge "${files[1]}" || fail "a gauge file was replaced"
[ "$(cat notes.h5.journal)" = notes ] || fail "a file with the journal's name was changed"
ends 0 spectrum "${files[0]}" "${job[@]}" --out gauge --force
ends 0 spectrum "${files[1]}" "${job[@]}" --out gauge --force
has gauge 2

# ---- What the user adds ----

has_h5py || exit 0
with_h5py singly.h5 '
file.attrs["project"] = "charm"
file["parameters"].attrs["a_fm"] = 0.09
file["correlators/pion"].attrs["checked"] = ["once", "twice"]
file["correlators/folded"] = numpy.arange(3.0)
file["mine/deep/weights"] = numpy.ones(20)
file["mine"].attrs["of"] = file["correlators/pion"].ref
file["shortcut"] = h5py.SoftLink("/correlators/pion")'
ends 0 spectrum "${files[@]:0:50}" "${job[@]}" --out singly.h5
holds 'r["resumed"] == 20'
with_h5py singly.h5 '
assert file.attrs["project"] == "charm" and file["parameters"].attrs["a_fm"] == 0.09
assert list(file["correlators/pion"].attrs["checked"]) == ["once", "twice"]
assert list(file["correlators/folded"]) == [0, 1, 2] and file["mine/deep/weights"][:].sum() == 20
assert file["shortcut"][:].shape == file[file["mine"].attrs["of"]][:].shape == (50, 4)
assert list(file["lattiq/sequence"]) == list(range(1, 51)) and set(file["lattiq/beta"]) == {5.8}'
# What a program that has the file open is yet to write would be lost.
with_h5py singly.h5 'import subprocess; assert b"open for writing" in subprocess.run(sys.argv[3:], capture_output=True).stderr' \
  "$lattiq" spectrum "${files[@]}" "${job[@]}" --out singly.h5
with_h5py moving.h5 '
with h5py.File("repacked.h5", "w", libver="latest") as new:
    new.attrs.update(file.attrs)
    for name in file: file.copy(name, new)'
ends 0 spectrum "${files[@]:0:3}" "${job[@]}" --momentum 1,0,0 --momentum 0,1,1 --out repacked.h5
has repacked.h5 3
with_h5py foreign.h5 'file["data"] = [1, 2]'
refused 2 'not written by' spectrum "${files[0]}" "${job[@]}" --out foreign.h5
