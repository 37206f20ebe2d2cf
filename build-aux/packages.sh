# shellcheck shell=bash
# Installs Debian or Ubuntu packages. A package is asked for only when what it provides is missing, so a cluster's own
# compiler or MPI is left alone.

missing_packages=()

# need_command COMMAND PACKAGE...
need_command() { command -v "$1" >/dev/null || missing_packages+=("${@:2}"); }

# need_library PKG_CONFIG_NAME PACKAGE...
need_library() { pkg-config --exists "$1" 2>/dev/null || missing_packages+=("${@:2}"); }

# need_file PATTERN PACKAGE...
need_file() { compgen -G "$1" >/dev/null || missing_packages+=("${@:2}"); }

# need_package PACKAGE...
need_package() {
  local package
  for package; do
    dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing_packages+=("$package")
  done
}

# What every build needs.
need_compiler_and_libraries() {
  local compiler=${CC:-gcc}
  need_command "${compiler%% *}" gcc libc6-dev
  need_command make make
  need_command pkg-config pkg-config
  need_library glib-2.0 libglib2.0-dev
  need_library json-glib-1.0 libjson-glib-dev
  need_library zlib zlib1g-dev
  need_library lapacke liblapacke-dev
}

# What a build from git needs too.
need_autotools() {
  need_command autoreconf autoconf
  need_command automake automake
  need_command libtoolize libtool
}

install_missing_packages() {
  local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120 -o Acquire::Retries=3)
  [ ${#missing_packages[@]} -gt 0 ] || return 0
  echo "Installing the missing packages: ${missing_packages[*]}"
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt-get here. Install this system's equivalents (docs/install.md lists them)." >&2
    return 1
  fi
  if [ "$(id -u)" -ne 0 ]; then
    if ! command -v sudo >/dev/null; then
      echo "That needs root, and there is no sudo here. As root, run: apt-get install ${missing_packages[*]}" >&2
      return 1
    fi
    apt=(sudo "${apt[@]}")
  fi
  # One unreachable repository fails the update, yet the others may have all that we need.
  "${apt[@]}" update || true
  "${apt[@]}" install -y --no-install-recommends "${missing_packages[@]}" >/dev/null && missing_packages=()
}
