#!/bin/sh
# run-check.sh BUILD JOBS [MAKE_ARGUMENT...]: `make check`, and then the number of single tests, where Automake counts
# only programs. A program that reports no count of its own is one test.
cd "$1" || exit 1
jobs=$2
shift 2
find . -name '*.trs' -delete
make -s --no-print-directory -j "$jobs" check VERBOSE=1 "$@"
status=$?

find . -name '*.trs' | while read -r result; do
  counts=$(sed -nE 's/^([a-z]+: )?([0-9]+) passed, ([0-9]+) failed(, ([0-9]+) skipped)?$/\2 \3 \5/p' "${result%.trs}.log" | tail -n 1)
  echo "$(sed -n 's/^:global-test-result: //p' "$result") $counts"
done | awk '
  $1 == "PASS" { passed += NF > 1 ? $2 : 1; skipped += $4; next }
  $1 == "SKIP" { skipped++; next }
  { passed += $2; failed += $3 > 0 ? $3 : 1; skipped += $4 }
  END { printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped }'
exit $status
