# shellcheck shell=bash
# For the scripts that start several ranks, perhaps as root and on fewer cores than ranks.
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1
export PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_mpi_yield_when_idle=1
export OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_odls_base_sigkill_timeout=0 OMP_NUM_THREADS=1

command -v "${MPIEXEC:=mpiexec}" >/dev/null || { echo "SKIP: there is no $MPIEXEC"; exit 77; }

# launch SECONDS ARGUMENT...: a job that hangs ends with the status 124.
launch() { timeout -k 10 "$1" "$MPIEXEC" "${@:2}" </dev/null; }
