#!/usr/bin/env bash
# The Fortran module: it has the whole API with C's layouts, and its example agrees with C's. Run in the build tree.
build=$PWD
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
module=$build/interfaces/fortran/lattiq.f90
top=$tests/..
link=(-L"$build/core/.libs" "-Wl,-rpath,$build/core/.libs" -llattiq)

! grep 'Left out' "$module" || fail "bindings.awk cannot translate these"
type -P gfortran >/dev/null || { echo "SKIP: there is no gfortran"; exit 77; }
! grep -q 'lib[at]san' <(ldd "$build/core/.libs/liblattiq.so") || { echo "SKIP: the library needs a sanitizer"; exit 77; }
fortran=(gfortran -std=f2018 -Wall -Wextra -Werror)
"${fortran[@]}" -c "$module"

# Each compiler prints the offsets, sizes and constants that the module has. Fortran's structs know their own size.
awk 'function both(c, f) { printf "printf(\"%%ld\\n\", (long)%s);\n", c >"c"; printf "print 1, &\n%s\n", f >"f" }
  $1 == "type," { name = $4; printf "type(%s), target :: v%d\n", name, ++n >"variables"
                  both("sizeof(" name ")", "c_sizeof(v" n ")"); next }
  $1 == "end" { name = "" }
  name { member = $3; sub(/\(.*/, "", member)
         both("offsetof(" name ", " member ")", "loc(v" n "%" member ") - loc(v" n ")")
         if (member == "struct_size") both("sizeof(" name ")", "v" n "%struct_size") }
  $2 == "parameter" { both($4, $4) }' "$module"
printf '%s\n' '#include <lattiq/lattiq.h>' '#include <stdio.h>' 'int main(void) {' "$(cat c)" '}' >layouts.c
printf '%s\n' 'use lattiq' 'implicit none' "$(cat variables f)" '1 format (i0)' end >layouts.f90
${CC:-cc} -I"$top/include" -o from-c layouts.c
gfortran -o from-fortran layouts.f90
./from-c >want
[ "$(wc -l <want)" -gt 300 ] || fail "the module has too few members"
./from-fortran | diff want - || fail "the two languages disagree"

"${fortran[@]}" -o solve lattiq.o "$top/examples/solve.f90" "${link[@]}"
${CC:-cc} -I"$top/include" -o solve-c "$top/examples/solve.c" "${link[@]}"
small_ensemble 1
norm() { sed -n 's/.*|x|^2 = \([0-9.]*\).*/\1/p'; }
want=$(./solve-c run/config-000001.lime | norm)
near "$(./solve run/config-000001.lime | norm)" "$want" 1e-6
command=./solve ends 1 absent.lime
says err 'solve: ' absent.lime

has_ranks || exit 0
near "$(launch 60 -n 2 ./solve run/config-000001.lime | norm)" "$want" 1e-6
wrapper=${MPIEXEC/mpiexec/mpifort}
if [ "$wrapper" = "$MPIEXEC" ] || ! type -P "$wrapper" >/dev/null || ! grep -q 'GNU Fortran' <("$wrapper" --version); then
  echo "SKIP: there is no mpifort for gfortran, so no communicator is handed over"
  exit 0
fi
"$wrapper" -o ranks lattiq.o "$tests/fortran/ranks.f90" "${link[@]}"
launch 60 -n 3 ./ranks
