#!/usr/bin/env bash
# Runs the lattiq commands in the `sh` blocks of docs/tutorial.md, and compares their output with its `text` blocks.
# A job too large for a test stands in a `console` block.
page=$(cd "$(dirname "$0")/../../docs" && pwd)/tutorial.md
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

lattiq() { ends 0 "$@" && cat out >>printed; }
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```sh$/,/^```$/{/^lattiq /p}' "$page" >commands
says commands generate propagator spectrum
# shellcheck source=/dev/null
. ./commands
says masses.svg '</svg>'

# Over six seeds the mesons' masses scatter by 2% and the nucleon's by 4%. The errors of so few configurations scatter
# by far more, so they are no yardstick.
for limit in pion:0.12 rho:0.12 nucleon:0.24; do
  read -r _ shown _ < <(grep "^${limit%:*}  *[0-9]" "$page")
  read -r _ mass _ < <(grep "^${limit%:*} " out)
  # The few configurations of another chain may be too few for the nucleon, which must then be said.
  [ "$mass ${limit%:*}" != "- nucleon" ] || { says err 'no mass for nucleon' && continue; }
  near "$mass" "$shown" "${limit#*:}"
done

if grep -qF "$(grep '^plaquette  ' "$page")" printed; then
  # shellcheck disable=SC2016 # the same
  mapfile -t lines < <(sed -n '/^```text$/,/^```$/{/^```/d;/^ [0-9] /d;p}' "$page")
  says printed "${lines[@]}"
  near "$(sed -n '/^Hadrons/,+7s/^ [0-5] *\([^ ]*\).*/\1/p' printed | paste -sd,)" \
    "$(sed -n 's/^ [0-5] *\([^ ]*\).*/\1/p' "$page" | paste -sd,)" 1e-6
else
  echo "SKIP: this machine rounds otherwise and so has another chain, whose digits cannot be compared"
fi
