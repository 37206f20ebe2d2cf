# What the tests of the command share. Run one in the build folder, or name the command in LATTIQ.
set -euo pipefail
tests=$(cd "$(dirname "$0")/.." && pwd)
lattiq=${LATTIQ:-$PWD/cli/lattiq}
command=$lattiq # what the functions below run; a test may name a function that wraps it
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export OMP_NUM_THREADS=1

fail() {
  echo "FAIL at line ${BASH_LINENO[-2]}: $*" >&2
  exit 1
}

# ends STATUS ARGUMENT...: run the command, with its two streams in the files `out` and `err`.
ends() {
  local want=$1 status=0
  shift
  "$command" "$@" >out 2>err || status=$?
  [ "$status" = "$want" ] || fail "lattiq $* ended with status $status, not $want: $(cat err)"
}

# says FILE TEXT...
says() {
  local file=$1 text
  shift
  for text; do grep -qaF -e "$text" "$file" || fail "'$text' is not in: $(head -c 600 "$file")"; done
}

# refused STATUS WORD ARGUMENT...: one error that names the word, and no results.
refused() {
  local status=$1 word=$2
  shift 2
  ends "$status" "$@"
  grep -a '^lattiq: error: ' err >error || true
  [ "$(wc -l <error)" = 1 ] || fail "lattiq $* did not give one error: $(cat err)"
  says error "$word"
  [ ! -s out ] || fail "lattiq $* printed results"
}

# member KEY: the first number, text or list of numbers with this key in the JSON of `out`.
member() { grep -oaE "\"$1\":(\[[^]]*\]|[^,{}]+)" out | sed -n '1s/^[^:]*://p'; }

# near A B TOLERANCE: two numbers, or two lists of them, agree relatively.
near() {
  LC_ALL=C awk -v a="${1//[][]/}" -v b="${2//[][]/}" -v tolerance="$3" 'BEGIN {
    n = split(a, x, ",")
    if (n == 0 || n != split(b, y, ",")) exit 1
    for (i = 1; i <= n; i++) if (x[i] !~ /[0-9]/ || (x[i] - y[i]) ^ 2 > (tolerance * y[i]) ^ 2) exit 1
  }' || fail "$1 is not $2"
}

# `out` is one JSON object to a strict parser.
is_json() {
  python3 -c 'import json, sys; json.loads(sys.stdin.buffer.read().decode(), parse_constant=int).keys()' <out ||
    fail "this is not JSON: $(head -c 600 out)"
}

# small_ensemble COUNT: the files run/config-*.
small_ensemble() {
  ends 0 generate --size 2x2x4x8 --beta 5.8 --start hot --warmup 4 --overrelax 0 --updates "$1" --save-every 1 --out run
}

# These three say so if the answer is no. The first needs small_ensemble.
has_hdf5() {
  [ -e hdf5.txt ] || "$lattiq" spectrum run/config-000001.lime --action staggered --mass 9 --out hdf5.h5 >hdf5.txt 2>&1 ||
    says hdf5.txt 'built without'
  ! grep -q 'built without' hdf5.txt || { echo "SKIP: lattiq was built without HDF5, so --out is not tested"; false; }
}

# It sets `python`.
has_h5py() {
  for python in python3 /usr/bin/python3; do
    if "$python" -c 'import h5py' 2>/dev/null; then return; fi
  done
  echo "SKIP: h5py is not installed, so nothing but lattiq reads the archive"
  false
}

# It brings in launcher.bash.
has_ranks() {
  if [[ $("$lattiq" backends) != *'mpi (communicator): usable'* ]] || ! type -P "${MPIEXEC:-mpiexec}" >/dev/null; then
    echo "SKIP: there is no mpi plugin or no launcher, so nothing runs on two ranks"
    return 1
  fi
  # shellcheck source=tests/support/launcher.bash
  . "$tests/support/launcher.bash"
}
