#!/usr/bin/env bash
# The command on two ranks: one voice, and the results of one rank.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"

has_ranks || exit 77
small_ensemble 2
job=(spectrum run/config-* --action wilson --mass 0.5 --source z2 --seed 5 --source-at "0,1,3,6" --smear-sink "0.5,2"
  --plot masses.svg --json)
point=(spectrum run/config-* --action wilson --mass 0.5 --source-at "0,1,3,6" --momentum "0,0,1" --json)
ends 0 "${job[@]}"
pion=$(member pion)
ends 0 "${point[@]}"
moving=$(member 0,0,1)

on_two_ranks() { launch 120 -n 2 "$lattiq" "$@"; }
command=on_two_ranks

ends 0 "${job[@]}" --ranks 1x1x2x1
is_json
says out '"ranks":[1,1,2,1]'
near "$(member pion)" "$pion" 1e-7
ends 0 "${point[@]}" --ranks 1x1x2x1
near "$(member 0,0,1)" "$moving" 1e-5
refused 2 --mass "${job[@]}" --mass heavy
refused 2 absent.lime "${job[@]}" absent.lime

# Only rank 0 has the spectrum file, and the other has to follow what that finds in it.
has_hdf5 || exit 0
files=(run/config-*)
job=(--action wilson --mass 0.5 --json)
ends 0 spectrum "${files[1]}" "${files[1]}" "${job[@]}" --out kept.h5
says out '"configurations":1'
ends 0 spectrum "${files[@]}" "${job[@]}" --out kept.h5
says out '"resumed":1'
pion=$(member pion)
ends 0 analyse kept.h5 --out merged.h5 --plot merged.svg --json
near "$(member pion)" "$pion" 0
refused 2 'unlike parameters' analyse merged.h5 "$tests/stored/spectrum-1"
exec 9>>kept.h5.journal
flock 9
refused 2 'another job' spectrum "${files[@]}" "${job[@]}" --out kept.h5

cp "$tests/stored/spectrum-1" old.h5
chmod u+w old.h5
"$lattiq" generate --size 2x2x2x48 --beta 6 --warmup 0 --updates 0 --out unit >out 2>err
ends 0 analyse old.h5 --json
says out 'too far below the peak'
ends 0 spectrum unit/config-* --action wilson --mass 0.8 --source wall --out old.h5 --json
says out '"resumed":0'
