#!/usr/bin/env bash
# Every file of portable kernels is valid OpenCL C 1.2. A compiler checks all of a file for one of its kernels.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
# shellcheck source=tests/opencl/pocl.bash
. "$tests/opencl/pocl.bash"

# Making machine code for the cache would take most of the time.
build_disguise
while IFS=: read -r file name; do
  DISGUISE=no-binaries LD_PRELOAD=$scratch/disguise.so \
    "${lattiq%/cli/lattiq}/tests/compile-kernels" "$name" "$file" opencl >out 2>err || fail "$file: $(cat err)"
  says out "compiled $name/"
done < <(grep -m 1 -oP '^LQ_KERNEL\(\K\w+' "$tests"/../kernels/*.h)
[ -s out ] || fail "no kernel was found"
