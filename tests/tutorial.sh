#!/usr/bin/env bash
# Runs the lattiq commands in the `sh` blocks of docs/tutorial.md, and compares the masses with the first that it shows.
# A job too large for a test stands in a `console` block.
page=$(cd "$(dirname "$0")/../docs" && pwd)/tutorial.md
# shellcheck source=tests/cli.bash
. "$(dirname "$0")/cli.bash"

lattiq() { ends 0 "$@"; }
# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```sh$/,/^```$/{/^lattiq /p}' "$page" >commands
says commands generate propagator spectrum
# shellcheck source=/dev/null
. ./commands
says masses.svg '</svg>'

for hadron in pion rho nucleon; do
  read -r _ shown shown_error _ < <(grep "^$hadron  *[0-9]" "$page")
  read -r _ mass error _ < <(grep "^$hadron  *[0-9]" out)
  LC_ALL=C awk "BEGIN { exit !(($mass - $shown) ^ 2 < 4 ^ 2 * ($error ^ 2 + $shown_error ^ 2)) }" ||
    fail "the $hadron's mass is $mass +- $error, and the tutorial shows $shown +- $shown_error"
done
