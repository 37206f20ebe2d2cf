#!/usr/bin/env bash
# The test suite on several ranks. Run in the build tree.
set -eu
# shellcheck source=tests/support/launcher.bash
. "$(dirname "$0")/../support/launcher.bash"

launch 1200 -n 2 tests/run-tests
for ranks in 3 4; do launch 600 -n $ranks tests/run-tests ranks border halo layout; done
