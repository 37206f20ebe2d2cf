#!/usr/bin/env bash
# Whole MPI jobs: an application that owns its communicator, and failures that one rank meets alone. Run in the build tree.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
# shellcheck source=tests/launcher.bash
. "$(dirname "$0")/launcher.bash"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
lattiq=$PWD/cli/lattiq

mkdir "$scratch/good" "$scratch/cut" "$scratch/damaged" "$scratch/missing" "$scratch/plugins"
"$lattiq" generate --size 4x4x4x6 --beta 6 --warmup 1 --updates 1 --out "$scratch/run" --save-every 1 --quiet --json |
  grep -o "$scratch/run/[^\"]*" | tail -n 1 | xargs -I{} cp {} "$scratch/good/links"
head -c 100000 "$scratch/good/links" >"$scratch/cut/links"
cp "$scratch/good/links" "$scratch/damaged/links"
printf 'damage' | dd of="$scratch/damaged/links" bs=1 seek=200002 conv=notrunc status=none
ln -s "$PWD/plugins/.libs/lattiq-mpi.so" "$scratch/plugins"

for ranks in 1 2 3; do launch 120 -n $ranks examples/host_app "$scratch/good/links"; done

# A propagator that was saved on one rank grid is a source on another.
solve=(propagator "$scratch/good/links" --action wilson --mass 1 --quiet)
launch 120 -n 2 "$lattiq" "${solve[@]}" --ranks 2x1x1x1 --save "$scratch/saved" >/dev/null
launch 120 -n 3 "$lattiq" "${solve[@]}" --source "$scratch/saved" --json >"$scratch/three"
"$lattiq" "${solve[@]}" --source "$scratch/saved" --json >"$scratch/one"
python3 - "$scratch/one" "$scratch/three" <<'END'
import json, math, sys
one, three = (json.load(open(path))["pion"] for path in sys.argv[1:])
assert len(one) == len(three) == 6 and all(math.isclose(a, b, rel_tol=1e-7) for a, b in zip(one, three)), (one, three)
END

# fails_once STATUS WORDS ARGUMENT...: rank 1 runs under env with these arguments.
fails_once() {
  local status=0 command=("$lattiq" propagator links --action wilson --mass 1 --quiet --backend "${LATTIQ_BACKEND:-cpu}")
  launch 60 -n 1 env -C "$scratch/good" "${command[@]}" : -n 1 env -C "$scratch/good" "${@:3}" "${command[@]}" \
    >"$scratch/output" 2>&1 || status=$?
  if [ $status != "$1" ] || [ "$(grep -c '^lattiq: ' "$scratch/output")" != 1 ] || ! grep -q "$2" "$scratch/output"; then
    cat "$scratch/output"
    echo "expected the status $1, not $status, and one message with '$2'"
    return 1
  fi
}
fails_once 1 'on rank 1: out of memory' LATTIQ_FAIL_ALLOCATION=12
fails_once 2 'No such file.* on rank 1' -C "$scratch/missing"
fails_once 2 'length differs' -C "$scratch/cut"
fails_once 2 'checksum' -C "$scratch/damaged"
fails_once 2 'on rank 1: .*LATTIQ_SELF_HALO' LATTIQ_SELF_HALO=q
# A copy of the library, which has no plugins beside it.
cp -L core/.libs/liblattiq.so.0 "$scratch/plugins"
lattiq=$PWD/cli/.libs/lattiq
LD_LIBRARY_PATH=$scratch/plugins LATTIQ_PLUGIN_PATH=$PWD/plugins/.libs \
  fails_once 2 'on rank 1: there is no backend' LATTIQ_PLUGIN_PATH="$scratch/plugins"

# A launcher of another MPI leaves each process a job of its own, though it announces two ranks.
if OMPI_COMM_WORLD_SIZE=2 timeout 60 cli/lattiq info "$scratch/good/links" >"$scratch/output" 2>&1; then exit 1; fi
grep -q "another MPI's launcher" "$scratch/output"
