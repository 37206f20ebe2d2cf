#!/bin/sh
# A vendor's day: build the example backend with its own Makefile, check it, and run the main job on it. Then what
# `lattiq backends` and `lattiq check-plugin` say of faulty plugins. Run it in the build folder.
set -eu
build=$PWD
source=$(cd "$(dirname "$0")/../.." && pwd)
lattiq=$build/cli/lattiq
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cp "$source"/examples/vendor-plugin/Makefile "$source"/examples/vendor-plugin/*.[ch] "$scratch"
cd "$scratch"
export LATTIQ_PLUGIN_PATH="$scratch" LATTIQ_CONFIG=/dev/null OMP_NUM_THREADS=1
unset LATTIQ_BACKEND LATTIQ_SELF_HALO

fail() {
  echo "FAIL: $*" >&2
  cat output >&2
  exit 1
}

# expect STATUS ARGUMENT...: run lattiq, with all that it says in the file "output".
expect() {
  want=$1 && shift
  status=0
  "$lattiq" "$@" >output 2>&1 || status=$?
  [ "$status" = "$want" ] || fail "lattiq $* ended with status $status"
}

said() { grep -q -e "$1" output || fail "lattiq did not say '$1'"; }

MAKEFLAGS='' PKG_CONFIG_PATH=$build make -s CFLAGS='-O2 -Wall -Wextra -Werror'
expect 0 check-plugin example
said '^13 passed, 0 failed'
expect 0 check-plugin ./lattiq-example.so --only stencil.local --json
said '"failed" *: *0'

# The two backends agree on every number of the table that does not depend on the solver's path.
expect 0 generate --size 4x4x2x4 --beta 6 --start hot --warmup 5 --updates 1 --save-every 1 --out run --backend cpu
for backend in cpu example; do
  expect 0 propagator run/*.lime --action clover --csw 1.2 --mass 0.3 --tol 1e-12 --backend $backend --json
  tr -d ' \n' <output | sed 's/.*"pion":\[\([^]]*\)\].*/\1/' | tr , '\n' | awk '{ printf "%.8e\n", $1 }' >$backend.pion
done
said 'the cpu plugin is used'
if ! grep -q '^[1-9]' cpu.pion || ! cmp -s cpu.pion example.pion; then fail "the pions differ: $(paste ./*.pion)"; fi
expect 2 propagator run/*.lime --action staggered --mass 0.3 --backend example
said "lacks the capability 'staggered'"

# The benchmark runs what the backend has, and names the rest.
expect 0 bench --size 4x4x4x4 --backend example
said '^hop-64-18  *4x4x4x4  *[0-9]'
said "^hop-32-12  *skipped: .*capability"
said "^propagator  *skipped: .*'multigrid' table"
said '^heatbath  *4x4x4x4  *[0-9]'

for fault in abi absent wrong-hop; do cp "$build"/tests/plugins/.libs/lattiq-faulty.so lattiq-$fault.so; done
expect 0 backends
said 'ABI 2'
said 'no such accelerator'
said 'example (backend): usable'
expect 1 check-plugin wrong-hop
said '^FAILED *stencil.hop: .*dagger'
said '^12 passed, 1 failed'
expect 1 check-plugin wrong-hop --json
said '"failed" *: *1'
expect 1 check-plugin abi
said 'ABI 2'
expect 1 check-plugin absent
said 'no such accelerator'
expect 2 check-plugin unheard-of
