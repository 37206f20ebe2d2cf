# What the tests of `spectrum` and `analyse` share.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

# value EXPRESSION: print it, where `r` is the JSON in `out`.
value() { python3 -c 'import json, sys; r = json.load(open("out")); print(json.dumps(eval(sys.argv[1])))' "$1"; }

# holds EXPRESSION
holds() { [ "$(value "bool($1)")" = true ] || fail "it is not so that $1: $(head -c 600 out)"; }

statistics() { value '[r[key] for key in ("configurations", "mean", "error", "masses")]'; }

# with_h5py FILE CODE [ARGUMENT...]: run the code with the file open for writing as `file`. It needs has_h5py.
with_h5py() {
  "$python" -c "import sys, h5py, numpy
with h5py.File(sys.argv[1], 'a') as file: exec(sys.argv[2])" "$@" || fail "h5py finds something else in $1"
}

# stop_after COUNT ARGUMENT...: start the command as `child`, and stop it once it has measured that many configurations.
# Its log goes to a pipe that is all but full, so that it cannot get much further. go_on lets it, and gives its status.
stop_after() {
  local count=$1 line
  rm -f child.log
  mkfifo child.log
  exec 7<>child.log
  python3 -c 'import fcntl; fcntl.fcntl(7, 1031, 4096)' # F_SETPIPE_SZ
  env --default-signal=HUP "$lattiq" "${@:2}" >child.out 2>child.log 7>&- & # also under nohup
  child=$!
  while [ "$count" -gt 0 ]; do
    read -r -t 60 line <&7 || fail "lattiq ${*:2} has stopped measuring"
    [[ $line != *' iterations, '* ]] || count=$((count - 1))
  done
  kill -STOP $child
}

go_on() {
  local status=0
  exec 8<child.log 7>&-
  kill -CONT "$child" 2>/dev/null || true
  { cat <&8 >child.err; } 2>/dev/null # the shell would report a child that a signal ends
  exec 8<&-
  wait "$child" 2>/dev/null || status=$?
  return $status
}
