#!/usr/bin/env bash
# portable-wheel.sh FOLDER: builds a wheel there that needs only zlib and a C library as new as this machine's. It has the
# cpu, cuda and opencl plugins, the libraries that they use, and those libraries' licences as Debian or Ubuntu states
# them. MPI is left out, since that must be the cluster's own.
set -euo pipefail
[ $# -eq 1 ] || { echo "Usage: $0 FOLDER" >&2; exit 2; }
top=$(cd "$(dirname "$0")/../.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

python3 -m venv "$scratch/tools"
PATH=$scratch/tools/bin:$PATH
pip install --quiet 'auditwheel>=6' patchelf wheel
# The manylinux policy takes GLib for a part of every system, which it is not, and auditwheel has no option to differ.
python - "$scratch"/tools/lib/*/site-packages/auditwheel/policy/manylinux-policy.json <<'END'
import json, pathlib, sys
file = pathlib.Path(sys.argv[1])
policies = json.loads(file.read_text())
for policy in policies:
    policy["lib_whitelist"] = [name for name in policy["lib_whitelist"] if not name.startswith(("libglib", "libgobject"))]
file.write_text(json.dumps(policies))
END
CONFIGURE_FLAGS="--with-cuda --with-opencl --with-hdf5 --without-mpi ${CONFIGURE_FLAGS:-}" \
  pip wheel --no-deps --wheel-dir "$scratch/plain" "$top"
auditwheel repair --wheel-dir "$scratch/repaired" "$scratch"/plain/*.whl

wheel unpack --dest "$scratch/unpacked" "$scratch"/repaired/*.whl
compgen -G "$scratch/unpacked/*/lattiq.libs/libglib-*" >/dev/null || { echo "auditwheel has left GLib out" >&2; exit 1; }
licences=$(echo "$scratch"/unpacked/*/*.dist-info)/licenses/bundled
mkdir -p "$licences"
cp -rL /usr/share/common-licenses "$licences"
for library in "$scratch"/unpacked/*/lattiq.libs/*; do
  # auditwheel has put a hash into each name.
  name=$(basename "$library" | sed -E 's/-[0-9a-f]{8}\././')
  package=$(dpkg-query --search "*/lib/$(uname -m)-linux-gnu*/$name" | sed -n '1s/:.*//p')
  cp "/usr/share/doc/$package/copyright" "$licences/$(dpkg-query --show -f '${Package}_${Version}\n' "$package" | sed -n 1p)"
done
mkdir -p "$1"
wheel pack --dest-dir "$1" "$scratch"/unpacked/*
