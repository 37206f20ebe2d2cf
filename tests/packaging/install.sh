#!/usr/bin/env bash
# Installs under DESTDIR, moves the prefix and uses it there, then uninstalls. Run in the build tree.
set -euo pipefail
trap 'echo "failed at line $LINENO: $BASH_COMMAND" >&2' ERR
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
unset LATTIQ_PLUGIN_PATH LATTIQ_BACKEND LATTIQ_COMM MAKEFLAGS MFLAGS
stage=$scratch/stage

staged() { "${MAKE:-make}" -s "$1" DESTDIR="$stage" >"$scratch/log" 2>&1 || { cat "$scratch/log"; return 1; }; }
find_installed() { find "$scratch/moved here" -path "$1" | grep .; }

staged install
mv "$stage" "$scratch/moved here"
lattiq=$(find_installed '*/bin/lattiq')
library=$(find_installed '*/liblattiq.so')

# Under /usr the command carries no search path of its own.
if [ "$lattiq" = "$scratch/moved here/usr/bin/lattiq" ]; then export LD_LIBRARY_PATH=${library%/*}; fi
(cd / && "$lattiq" generate --backend cpu --size 4x4x4x4 --beta 6 --warmup 0 --updates 1 --quiet >/dev/null)
[[ $("$lattiq" backends) == *"moved here"*/lattiq/lattiq-cpu.so* ]]
[[ ! $(ldd "$library" | cut -d = -f 1) =~ cuda|nvrtc|mpi ]]

# pkg-config's flags build a program, and name the folder of the plugins.
ln -s "$scratch/moved here" "$scratch/root"
package=$(find_installed '*/lattiq.pc')
flags=$(PKG_CONFIG_PATH=${package%/*} PKG_CONFIG_SYSROOT_DIR=$scratch/root pkg-config --cflags --libs lattiq)
printf '#include <lattiq/lattiq.h>\n#include <lattiq/plugin.h>\n#include <stdio.h>\n%s\n' \
  'int main(void) { printf("lattiq %s\n", lq_version()); }' >"$scratch/version.c"
# shellcheck disable=SC2086 # these hold several words
${CC:-cc} ${CFLAGS:-} -std=c11 -Wall -Wextra -Werror -o "$scratch/version" "$scratch/version.c" $flags
[ "$(LD_LIBRARY_PATH=${library%/*} "$scratch/version")" = "$("$lattiq" --version)" ]
[ -f "$scratch/root$(PKG_CONFIG_PATH=${package%/*} pkg-config --variable=plugindir lattiq)/lattiq-cpu.so" ]

# The same program is also C++, and the installed example solves.
# shellcheck disable=SC2086
if command -v "${CXX:-c++}" >/dev/null; then
  echo 'lq_layout layout = LQ_INIT(lq_layout);' | cat "$scratch/version.c" - >"$scratch/version.cc"
  ${CXX:-c++} ${CFLAGS:-} -std=c++11 -Wall -Wextra -pedantic -Werror -o "$scratch/version" "$scratch/version.cc" $flags
else
  echo "SKIP: the headers as C++, as there is no compiler"
fi
# shellcheck disable=SC2086
${CC:-cc} ${CFLAGS:-} -std=c11 -Wall -Wextra -pedantic -Werror -o "$scratch/solve" "$(find_installed '*/examples/solve.c')" $flags
links=$("$lattiq" generate --size 4x4x4x4 --beta 6 --warmup 0 --updates 1 --out "$scratch/run" --save-every 1 --quiet --json |
  grep -o "$scratch/run/[^\"]*" | tail -n 1)
[[ $(LD_LIBRARY_PATH=${library%/*} "$scratch/solve" "$links") =~ iterations,\ residual\ [0-9.]+e-1[0-9] ]]


# So does the example with a kernel of its own, which gives a line for each time slice.
# shellcheck disable=SC2086
${CC:-cc} ${CFLAGS:-} -O1 -std=c11 -Wall -Wextra -Werror -o "$scratch/observable" "$(find_installed '*/examples/observable.c')" $flags -lm
[ "$(LD_LIBRARY_PATH=${library%/*} "$scratch/observable" "$links" | grep -cE '^[0-3] 0\.[0-9]+$')" = 4 ]

# The flags give a program the library's folder, here that of the moved prefix, and the headers know their version.
if [ "$lattiq" != "$scratch/moved here/usr/bin/lattiq" ]; then
  moved=$scratch/root${library#*moved here}
  libs=$(PKG_CONFIG_PATH=${package%/*} pkg-config --define-variable=libdir="${moved%/*}" --libs lattiq)
  # shellcheck disable=SC2086
  ${CC:-cc} ${CFLAGS:-} -o "$scratch/version" "$scratch/version.c" ${flags%%-L*} $libs
  [ "$("$scratch/version")" = "$("$lattiq" --version)" ]
fi
IFS=' .' read -r _ major minor patch < <("$lattiq" --version)
# shellcheck disable=SC2086
${CC:-cc} -fsyntax-only ${flags%%-L*} -x c - <<END
#include <lattiq/lattiq.h>
#if !LQ_VERSION_AT_LEAST($major, $minor, $patch) || LQ_VERSION_AT_LEAST($major, $minor, $patch + 1)
#error the headers have another version
#endif
END

# MILC's flags build a C99 program from its folder, which is on no search path and finds the moved library.
home=$(find_installed '*/lattiq-milc')
[ "$(find_installed '*/libquda.so')" = "$home/lib/libquda.so" ]
cat >"$scratch/milc.c" <<END
#include <quda.h>
int main(void) {
  qudaInit((QudaInitArgs_t){ QUDA_SUMMARIZE, { (int[]){ 4, 4, 4, 4 }, (int[]){ 1, 1, 1, 1 }, 0 } });
  qudaFinalize();
}
END
# shellcheck disable=SC2086
${CC:-cc} ${CFLAGS:-} -std=c99 -Wall -Wextra -pedantic -Werror -I"$home/include" -o "$scratch/milc" "$scratch/milc.c" \
  -Wl,-rpath "$home/lib" -L"$home/lib" -lquda
[[ $(ldd "$scratch/milc") == *"moved here"*/liblattiq.so* && $("$scratch/milc" 2>&1) == *"4x4x4x4 sites"* ]]

# CMake finds the moved prefix, and refuses it to whoever needs a later version.
if command -v cmake >/dev/null; then
  cat >"$scratch/CMakeLists.txt" <<END
cmake_minimum_required(VERSION 3.10)
project(version C)
find_package(lattiq $major.$((minor + 1)) QUIET)
if(lattiq_FOUND)
  message(FATAL_ERROR "too old a version was taken")
endif()
find_package(lattiq $major.$minor REQUIRED)
if(NOT EXISTS "\${lattiq_PLUGIN_DIR}/lattiq-cpu.so" OR NOT EXISTS "\${lattiq_FORTRAN_MODULE}")
  message(FATAL_ERROR "a path is wrong")
endif()
add_executable(version version.c)
target_link_libraries(version lattiq::lattiq)
END
  cmake -S "$scratch" -B "$scratch/cmake" -DCMAKE_PREFIX_PATH="${lattiq%/bin/lattiq}" >/dev/null
  cmake --build "$scratch/cmake" >/dev/null
  [ "$(env -u LD_LIBRARY_PATH "$scratch/cmake/version")" = "$("$lattiq" --version)" ]
else
  echo "SKIP: find_package(), as there is no CMake"
fi

# The opencl plugin is short, builds outside the tree from the installed headers, and needs no cpu plugin.
sources=$(dirname "$0")/../../plugins/opencl
[ "$(cat "$sources"/* | wc -l)" -le 1500 ]
if pkg-config --exists OpenCL && compgen -G '/etc/OpenCL/vendors/pocl*.icd' >/dev/null; then
  (
    cp -r "$sources" "$scratch/vendor"
    chmod -R u+w "$scratch/vendor"
    PKG_CONFIG_PATH=${package%/*} PKG_CONFIG_SYSROOT_DIR=$scratch/root \
      "${MAKE:-make}" -s -C "$scratch/vendor" -f standalone.mk CFLAGS='-O1 -Wall -Wextra -Werror'
    # shellcheck source=tests/opencl/pocl.bash
    . "$(dirname "$0")/../opencl/pocl.bash"
    cpu=$(find_installed '*/lattiq-cpu.so')
    mv "$cpu" "$cpu.away"
    "$lattiq" check-plugin "$scratch/vendor/lattiq-opencl.so" --only field.scalars_run >/dev/null
    mv "$cpu.away" "$cpu"
  )
else
  echo "SKIP: the opencl plugin outside the tree, as there is no OpenCL with PoCL"
fi

# The whole manual is there.
readme=$(find_installed '*/README.md')
diff -r -x __pycache__ "$(dirname "$0")/../../docs" "${readme%/*}/docs"

# shellcheck source=packaging/completion.bash
. "$(find_installed '*/completions/lattiq')"
completions() {
  COMP_WORDS=("$lattiq" "$@") COMP_CWORD=$#
  _lattiq
  echo "${COMPREPLY[*]}"
}
[ "$(completions prop)" = propagator ]
[ "$(completions propagator --ka)" = --kappa ]
[ "$(completions propagator --action cl)" = clover ]
[ "$(completions propagator --time-boundary = '')" = "antiperiodic periodic" ]
[ "$(completions propagator --mass '')" = "" ]

# Each option of each subcommand is an entry of its man page.
for command in $(completions ''); do
  [[ $command != --* ]] || continue
  page=$(sed 's/\\-/-/g' "$(find_installed "*/man1/lattiq-$command.1")")
  for option in $(completions "$command" --); do [[ $page == *".TP"?"\\fB$option"* ]]; done
  grep -q "^.BR lattiq.-${command//-/.-} " "$(find_installed '*/man1/lattiq.1')"
done

mv "$scratch/moved here" "$stage"
staged uninstall
[ -z "$(find "$stage" ! -type d -print | tee /dev/stderr)" ]
