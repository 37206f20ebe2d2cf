#!/usr/bin/env bash
# prefix.sh FOLDER: builds lattiq for the Python package, and installs it in FOLDER/_prefix. CONFIGURE_FLAGS is passed to
# configure, and JOBS is the number of parallel compilers.
set -euo pipefail
top=$(cd "$(dirname "$0")/../../.." && pwd)
cd "$top"

# shellcheck source=build-aux/packages.sh
. build-aux/packages.sh
need_compiler_and_libraries
is_generated() { [ -x configure ] && [ -e build-aux/ltmain.sh ]; }
is_generated || need_autotools
if [ ${#missing_packages[@]} -gt 0 ]; then
  echo "lattiq needs system packages that are missing. On Debian or Ubuntu, run:"
  echo "    sudo apt-get install ${missing_packages[*]}"
  echo "Elsewhere install their equivalents, which docs/install.md lists."
  exit 1
fi >&2
is_generated || autoreconf --install

build=$(mktemp -d "$top/build-wheel.XXXXXX")
trap 'rm -rf "$build"' EXIT
cd "$build"
read -ra flags <<<"${CONFIGURE_FLAGS:-}"
# The package must use its own library, even beside another: an old-style rpath goes before LD_LIBRARY_PATH, and the
# library's calls of itself are bound here. Libtool adds no rpath for a folder that it takes for the system's.
../configure --prefix=/_prefix --libdir=/_prefix/lib --disable-dependency-tracking LT_SYS_LIBRARY_PATH=/_prefix/lib: \
  CFLAGS="${CFLAGS:--O2}" LDFLAGS="${LDFLAGS:-} -Wl,--disable-new-dtags -Wl,-Bsymbolic-functions" "${flags[@]}" |
  sed -n 's/^configure: \(.*: \(yes\|no\)\)$/\1/p'

# NVIDIA's wheels of CUDA 13 and 12, seen from site-packages/lattiq/_prefix/lib/lattiq.
nvidia="\$\$ORIGIN/../../../../nvidia"
arguments=(-s NVRTC_RPATH="-Wl,-rpath,'$nvidia/cu13/lib:$nvidia/cuda_nvrtc/lib'")
make "${arguments[@]}" -j "${JOBS:-$(nproc)}"
make "${arguments[@]}" install-strip DESTDIR="$1" >/dev/null
