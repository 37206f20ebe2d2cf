# What the tests of the command share. Run one in the build folder, or name the command in LATTIQ.
set -euo pipefail
command=${LATTIQ:-$PWD/cli/lattiq}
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
  if type -P python3 >/dev/null; then
    python3 -c 'import json, sys; json.loads(sys.stdin.buffer.read().decode(), parse_constant=int).keys()' <out ||
      fail "this is not JSON: $(head -c 600 out)"
  else
    echo "SKIP: python3 is not installed, so JSON is not parsed strictly"
  fi
}

# small_ensemble COUNT: the files run/config-*.
small_ensemble() {
  ends 0 generate --size 2x2x4x8 --beta 5.8 --start hot --warmup 4 --overrelax 0 --updates "$1" --save-every 1 --out run
}
