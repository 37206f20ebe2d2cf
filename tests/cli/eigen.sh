#!/usr/bin/env bash
# lattiq eigen, and --deflate.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
field=run/config-000001.lime
quark=(--action staggered --mass 0.01)

ends 0 eigen $field "${quark[@]}" --count 24 --save modes --json
is_json
values=$(member eigenvalues)
IFS=, read -ra each <<<"${values//[][]/}"
[ ${#each[@]} = 24 ] && [ "${each[0]}" = "${each[1]}" ] || fail "these are not 12 pairs: $values"
ends 0 eigen $field "${quark[@]}" --count 2 --even-odd --precision 32 --json
near "$(member eigenvalues)" "${each[0]},${each[2]}" 1e-4
ends 0 eigen $field "${quark[@]}" --count 1 --largest
says out eigenvalue residual 'staggered, mass 0.01'

# Too few converge: they are reported, and nothing is saved.
ends 3 eigen $field "${quark[@]}" --count 24 --max-iterations 20 --save few --json
says err 'of the 24 eigenvalues' 'allow more iterations'
says out '"eigenvalues":[' '"residuals":['
[ ! -e few ] || fail "an incomplete set was saved"

ends 0 eigen $field "${quark[@]}" --count 24 --save planned --dry-run --json
says out '"dry_run":true' '"basis":' '"peak_bytes":'
[ ! -e planned ] || fail "a dry run wrote its output"

refused 2 '--count' eigen $field "${quark[@]}"
refused 2 'has only 384' eigen $field "${quark[@]}" --count 385 --dry-run
refused 2 'is a gauge file' eigen $field "${quark[@]}" --count 2 --save run/config-000002.lime
refused 2 'is a file of eigenvectors' propagator $field "${quark[@]}" --save modes
