#!/usr/bin/env bash
# python.sh [PYTEST_ARGUMENT...]: the Python package's tests, on the library of this build tree. PYTHON chooses the
# interpreter. By default it is the first that has the modules, of the system's and the PATH's.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
skip() { echo "SKIP: $*"; exit 77; }

[[ $(nm -D core/.libs/liblattiq.so.0) != *__[at]san_init* ]] || skip "Python cannot load a library that has a sanitizer"
modules="cffi numpy pytest"
has_modules() {
  # shellcheck disable=SC2086 # a list of words
  "$1" -c 'import importlib.util, sys; sys.exit(not all(map(importlib.util.find_spec, sys.argv[1:])))' $modules
}
if [ -z "${PYTHON:-}" ]; then
  for candidate in /usr/bin/python3 python3; do
    if has_modules $candidate 2>/dev/null; then PYTHON=$candidate && break; fi
  done
fi
[ -n "${PYTHON:-}" ] || skip "no Python here has all of $modules; './quickstart test' installs them"

"$here/../../interfaces/python/building/stage.sh" "$PYTHON"
export PYTHONPATH=$PWD/python PYTHONDONTWRITEBYTECODE=1 LATTIQ_BUILD=$PWD OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
exec "$PYTHON" -m pytest --quiet "$here" "$@"
