#!/usr/bin/env bash
# What launchers and batch systems put in the environment. Run in the build tree.
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/cli.bash"
export ASAN_OPTIONS=${ASAN_OPTIONS:-}:detect_leaks=0 # MPI leaks
job=(generate --size 2x2x2x2 --beta 6 --warmup 0 --updates 1 --json)

# A batch script's own commands, and a step of one task.
SLURM_NTASKS=8 SLURM_PROCID=0 ends 0 "${job[@]}"
SLURM_NTASKS=8 SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=1 ends 0 "${job[@]}"

# srun --mpi=none, and its like elsewhere.
for variable in SLURM_STEP_NUM_TASKS FLUX_JOB_SIZE JSM_NAMESPACE_SIZE PALS_LOCAL_SIZE; do (
  export "$variable=4"
  refused 2 '--comm single' "${job[@]}" --out never
  says error "4 tasks ($variable)"
  [ ! -e never ] || fail "a refused task wrote its output"
  ends 0 "${job[@]}" --comm single
); done

# Each task of a farm has its own results and its own errors.
PMI_SIZE=4 PMI_RANK=3 LATTIQ_COMM=single ends 0 "${job[@]}"
is_json
PMI_SIZE=4 PMI_RANK=3 refused 2 --seed "${job[@]}" --comm single --seed x

# A rank that cannot start its communicator says so itself.
PMI_SIZE=4 PMI_RANK=3 refused 1 'on rank 3' "${job[@]}" --comm absent

has_ranks || exit 0
# MPI makes a job of one rank where it does not know the launcher.
SLURM_STEP_NUM_TASKS=4 refused 1 'finds only one rank' "${job[@]}" --comm mpi
# Inside a batch job, mpirun starts its helpers with srun, and the ranks inherit that step's variables.
launch 60 -n 1 env SLURM_STEP_NUM_TASKS=4 "$command" "${job[@]}" >out 2>err

# Hydra's other way to connect the ranks either works or is refused, according to the plugin's MPI.
hydra=$(type -P mpiexec.hydra) || { echo "SKIP: there is no mpiexec.hydra, so -pmi-port is not tried"; exit 0; }
if timeout 60 "$hydra" -pmi-port -n 2 "$command" "${job[@]}" </dev/null >out 2>err; then
  is_json
  [ "$(member ranks)" = '[1,1,1,2]' ] || fail "the tasks ran as $(member ranks)"
else
  says err "another MPI's launcher" '--comm single'
fi
