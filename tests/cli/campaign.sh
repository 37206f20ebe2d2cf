#!/usr/bin/env bash
# Runs the `sh` blocks of docs/campaign.md, with stand-ins for Slurm.
page=$(cd "$(dirname "$0")/../../docs" && pwd)/campaign.md
# shellcheck source=tests/cli/spectrum.bash
. "$(dirname "$0")/spectrum.bash"

small_ensemble 1
has_hdf5 || exit 77
mkdir bin
printf '#!/bin/sh\nexec "%s" "$@"\n' "$lattiq" >bin/lattiq
printf '#!/bin/sh\nexec "$@"\n' >bin/srun
chmod +x bin/*
PATH=$PWD/bin:$PATH

# sbatch --wait --array=0-LAST SCRIPT
sbatch() {
  local last=${2##*-} task
  for ((task = 0; task <= last; task++)); do
    SLURM_ARRAY_TASK_ID=$task SLURM_ARRAY_TASK_COUNT=$((last + 1)) bash "$3"
  done
}

# shellcheck disable=SC2016 # the backquotes are Markdown's
sed -n '/^```sh$/,/^```$/{/^```/!p}' "$page" >commands
# shellcheck source=/dev/null
. ./commands >printed
says printed 'dry run'
says kaon.svg '</svg>' '>partners/0/pion '

ends 0 analyse all.h5 --json
holds 'r["configurations"] == 20 and r["streams"] == 1 and r["files"] == sorted(r["files"])'
# shellcheck disable=SC2016 # the same
for name in $(sed -n '/^| `/s/ |.*//p' "$page" | grep -o '`[^`]*`' | tr -d '`'); do holds "'$name' in r['masses']"; done
holds '0 < r["masses"]["pion"]["value"] < r["masses"]["partners/0/pion"]["value"]'
holds 'r["masses"]["pcac_mass"]["value"] > 0'
ends 0 spectrum --input kaon.in ensemble/config-* --out all.h5 --dry-run --json
holds 'r["plan"]["resumed"] == 20 and r["plan"]["to_measure"] == r["plan"]["solves"] == 0'
