#!/usr/bin/env bash
# The test suite on several ranks. Run in the build tree.
set -eu
# shellcheck source=tests/support/launcher.bash
. "$(dirname "$0")/../support/launcher.bash"

# A backend's conformance and the fits involve no communicator, so each rank would only repeat them.
left_out='conformance_(field|stencil|multigrid|kernel|broken|narrow)|fits'
if [ -z "${ALL_TESTS:-}" ]; then
  slow='starve_multigrid|starve_eigen|deflation|eigen|hmc|jobs|solve_limits|loops|multigrid_critical|symmetries|tails'
  echo "SKIP: ${slow//|/, } run on 2 ranks only with ALL_TESTS=1"
  left_out+="|$slow"
fi
mapfile -t suites < <(tests/run-tests --list | grep -vxE "$left_out")
launch 1200 -n 2 tests/run-tests "${suites[@]}"
for ranks in 3 4; do launch 600 -n $ranks tests/run-tests ranks border halo layout; done
