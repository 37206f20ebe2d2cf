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
  read -r _ shown _ < <(grep -m 1 "^${limit%:*}  *[0-9]" "$page")
  read -r _ mass _ < <(grep "^${limit%:*} " out)
  # The few configurations of another chain may be too few for the nucleon, which must then be said.
  [ "$mass ${limit%:*}" != "- nucleon" ] || { says err 'no mass for nucleon' && continue; }
  near "$mass" "$shown" "${limit#*:}"
done

if grep -qF "$(grep -m 1 '^plaquette  ' "$page")" printed; then
  # shellcheck disable=SC2016 # the same
  mapfile -t lines < <(sed -n '/^```text$/,/^```$/{/^```/d;/^ [0-9] /d;p}' "$page")
  says printed "${lines[@]}"
  near "$(sed -n '/^Hadrons/,+7s/^ [0-5] *\([^ ]*\).*/\1/p' printed | paste -sd,)" \
    "$(sed -n 's/^ [0-5] *\([^ ]*\).*/\1/p' "$page" | paste -sd,)" 1e-6
else
  echo "SKIP: this machine rounds otherwise and so has another chain, whose digits cannot be compared"
fi

# The job with sea quarks is cut short. Its few fields then give the plaquette to about 2%, and the pion to 5%.
mapfile -t lines < <(sed -n '/^## 5/,/^## 6/s/^\$ //p' "$page")
eval "${lines[0]} --warmup 12 --updates 4 --save-every 1 --log-flow 0 --json"
says out '"solver":"bicgstab"'
near "$(member plaquette_history | tr -d '[]' | cut -d, -f4)" "$(awk '/^plaquette .*\+-/ { print $2 }' "$page")" 0.06
eval "${lines[1]} --fit 3,8 --no-baryons"
read -r _ mass _ < <(grep '^pion ' out)
near "$mass" "$(awk '/^pion  *[0-9]/ { mass = $2 } END { print mass }' "$page")" 0.15
