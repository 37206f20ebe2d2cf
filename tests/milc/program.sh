#!/usr/bin/env bash
# libquda.so in an MPI program: its communicators, and how it ends a job. Run in the build tree.
program=$PWD/tests/milc/program suite=$PWD/tests/run-tests
# shellcheck source=tests/cli/cli.bash
. "$(dirname "$0")/../cli/cli.bash"
has_ranks || exit 77

# job RANKS TASK: the status is in $status.
job() {
  status=0
  launch 60 -n "$1" "$program" "$2" >out 2>err || status=$?
  [ $status != 124 ] || fail "$2 hangs"
}

job 2 together
[ $status = 0 ] || fail "the job fails: $(cat err)"
[ "$(grep -c '^plaquette 1$' out)" = 2 ] || fail "the ranks have $(cat out)"
says err "4x4x4x4 sites on 1x1x1x2 ranks"
[ "$(grep -cE '^lattiq: qudaPlaquettePhased +1 ' err)" = 1 ] || fail "the summary is $(cat err)"

# A part of the world is a job of its own, and so is each rank of a serial MILC.
for task in apart serial; do
  job 2 $task
  [[ $status == 0 && $(grep plaquette out | sort | xargs) == "plaquette 1 plaquette 16" ]] || fail "$task gives $(cat out err)"
done

# stops RANKS TASK CALL CAUSE VARIABLE: no rank goes on, and one says why.
stops() {
  job "$1" "$2"
  [ $status != 0 ] || fail "$2 ends with the status 0"
  ! grep -q finished out || fail "a rank goes on after $2"
  [ "$(grep -c "^lattiq: $3 failed: .*$4.* $5=false" err)" = 1 ] || fail "$2 says $(cat err)"
}

stops 2 nan qudaPlaquettePhased "not finite" WANTQUDA
stops 2 memory qudaAllocatePinned "host memory" WANTQUDA
stops 2 thin qudaDslash "a rank has 2 sites in t" WANT_FN_CG_GPU
stops 1 signs qudaUnitarizeSU3Phased "other signs" WANT_GF_GPU
says out "plaquette 1"
stops 2 qudaShift qudaShift "does not have it" WANT_SHIFT_GPU
for case in qudaSpinTaste:SPIN_TASTE_GPU qudaContractFT:KS_CONT_GPU qudaTwoLinkGaussianSmear:GSMEAR_GPU qudaFreeTwoLink:GSMEAR_GPU \
  qudaGaugeFixingOVR:GAUGEFIX_OVR_GPU qudaMultigridCreate:MULTIGRID qudaInvertMG:MULTIGRID qudaMultigridDestroy:MULTIGRID; do
  stops 1 "${case%:*}" "${case%:*}" "does not have it" "WANT_${case#*:}"
done

# Two split directions show the order of the ranks.
[ ! -x "$suite" ] || launch 120 -n 4 "$suite" milc.the_hop_in_place milc.measurements_apart_and_together
