#!/usr/bin/env bash
# Users' paths and labels stay text in all that the command writes, and the locale changes nothing.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

small_ensemble 2
files=(run/config-*)
quark=(--action staggered --mass 0.5)
ends 0 propagator "${files[0]}" "${quark[@]}" --json
pion=$(member pion)

# holds EXPRESSION TEXT: this part of the JSON `result` is the text, with U+FFFD for bytes that are not UTF-8.
holds() {
  python3 - "$@" <<'END' || fail "$1 is not '$2' in: $(head -c 600 out)"
import json, os, sys
result = json.loads(open("out", "rb").read().decode())
sys.exit(eval(sys.argv[1]) != os.fsencode(sys.argv[2]).decode(errors="replace"))
END
}

odd=$'it\'s "a" <café> & 100%s \\ \xe9\x1f\n1e5.0:'
for name in "$odd" -dash; do
  cp -- "${files[0]}" "$name"
  ends 0 propagator "${quark[@]}" --save="$name.lime" --json -- "$name"
  [ "$(member pion)" = "$pion" ] || fail "the name '$name' changed the pion"
done
ends 0 convert "$odd" "$odd.milc" --to milc --json
holds 'result["file"]' "$odd.milc"
ends 0 generate --start "$odd" --beta 6 --warmup 0 --updates 1 --out "$odd run" --json
holds 'result["files"][0]' "$odd run/config-000001.lime"
ends 0 generate --start "$odd" --beta 6 --warmup 0 --updates 2 --out "$odd run" --resume
says err 'resuming after 1'

# A label can end neither an element nor a header.
label=$'</info>&\xe9"\nEND_HEADER\nPLAQUETTE = 2'
for format in nersc ildg scidac; do ends 0 convert "$odd" "labelled.$format" --to $format --label "$label"; done
[ "$(grep -ac '^END_HEADER\|^PLAQUETTE' labelled.nersc)" = 2 ] || fail "a label added lines to a header"
says labelled.scidac '&lt;/info&gt;&amp;'

# These two names differ only in a byte that is not UTF-8.
cp "${files[0]}" "$odd"$'\xe8'
cp "${files[1]}" "$odd"$'\xe9'
job=(spectrum "$odd"$'\xe8' "$odd"$'\xe9' "${quark[@]}" --source "$odd.lime" --plot "$odd.svg" --json)
if has_hdf5; then job+=(--out "$odd.h5"); fi
ends 0 "${job[@]}"
holds 'result["parameters"]["source"]' "$odd.lime"
python3 -c 'import xml.dom.minidom as m, sys; m.parse(sys.stdin.buffer)' <"$odd.svg" || fail "the plot is not XML"
if has_hdf5; then
  ends 0 "${job[@]}"
  [ "$(member resumed)" = 2 ] || fail "odd names were measured again"
  if has_h5py; then
    "$python" - "$odd" <<'END' || fail "the archive has other names"
import h5py, os, sys
name = os.fsencode(sys.argv[1]).decode(errors="replace")
with h5py.File(open(sys.argv[1] + ".h5", "rb"), "r") as file:
    assert file["files"].asstr()[0] == name + "\ufffd" and file["parameters"].attrs["source"] == name + ".lime"
END
  fi
fi

# results FOLDER: numbers in options, tables, JSON, a label, a checkpoint and a plot.
results() (
  mkdir "$1" && cd "$1"
  "$command" generate --size 2x2x2x4 --beta 5.5 --warmup 1 --updates 2 --save-every 1 --out run --to nersc
  "$command" flow run/config-000001.nersc --time 0.02
  "$command" info run/config-000002.nersc --json
  "$command" spectrum run/config-* "${quark[@]}" --plot plot.svg --quiet | grep -v '^seconds'
  grep -a 'LABEL\|PLAQUETTE' run/config-000001.nersc
  cat plot.svg run/checkpoint
)
mkdir locales
printf 'LC_NUMERIC\ndecimal_point ","\nthousands_sep "."\ngrouping 3;3\nEND LC_NUMERIC\n' >comma.txt
localedef --force --quiet -i ./comma.txt locales/comma 2>/dev/null || true
if [ "$(env LOCPATH="$PWD/locales" LC_ALL=comma locale decimal_point 2>/dev/null)" = , ]; then
  with_comma() { env LOCPATH="$scratch/locales" LC_ALL=comma "$lattiq" "$@"; }
  results point >point.txt
  command=with_comma results comma >comma.txt
  cmp point.txt comma.txt || fail "a decimal comma changed the results"
else
  echo "SKIP: localedef cannot make a locale with a decimal comma; install the package locales"
fi
