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
[[ ${#each[@]} = 24 && ${each[0]} = "${each[1]}" ]] || fail "these are not 12 pairs: $values"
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

# The modes serve another mass, from the file or found on the spot, and change no result.
job=(propagator "$field" --action staggered --mass 0.02 --json)
ends 0 "${job[@]}"
pion=$(member pion) plain=$(member iterations)
for modes in modes 12; do
  ends 0 "${job[@]}" --deflate $modes --partner mass=0.03
  near "$(member pion)" "$pion" 1e-7
  [[ $(member deflated) = 12 && $(member iterations) -lt $plain ]] || fail "--deflate $modes saved nothing"
done
ends 0 "${job[@]}" --deflate modes --inner-precision 16
says err '12 modes in 16 bits'
near "$(member pion)" "$pion" 1e-7
ends 0 "${job[@]}" --deflate modes --dry-run
ends 0 spectrum run/config-* "${quark[@]}" --deflate 4 --json
says out '"deflated":4'
ends 0 loops $field "${quark[@]}" --deflate modes --json
says out '"deflated":12'

refused 2 'other links' propagator run/config-000002.lime "${quark[@]}" --deflate modes
refused 2 'other links' "${job[@]}" --deflate modes --stout 0.1,1 --dry-run
refused 2 "'staggered periodic-time=1'" "${job[@]}" --deflate modes --time-boundary periodic
refused 2 'one gauge field' spectrum run/config-* "${quark[@]}" --deflate modes
refused 2 'has only 192' "${job[@]}" --deflate 193 --dry-run
refused 2 'any solver but cg' "${job[@]}" --deflate 4 --solver gcr
refused 2 'a number of modes' "${job[@]}" --deflate absent
refused 2 '--deflate' "${job[@]}" --deflate 0
refused 2 "one of this run's inputs" "${job[@]}" --deflate modes --save modes --force

if has_ranks; then
  launch 60 -n 2 "$lattiq" "${job[@]}" --deflate modes >out 2>err || fail "two ranks: $(cat err)"
  near "$(member pion)" "$pion" 1e-7
fi
