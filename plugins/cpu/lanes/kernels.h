/* All the SIMD code for one instruction set (CPU_ISA) and one precision (CPU_BITS). */
#ifndef LQ_CPU_LANES_KERNELS_H
#define LQ_CPU_LANES_KERNELS_H

#include "cpu/lanes/hop.h"
#include "cpu/lanes/pack.h"

#include "cpu/lanes/aggregate.h"
#include "cpu/lanes/coarse_hop.h"
#include "cpu/lanes/fifth.h"
#include "kernels/solver/algebra.h"

#define CPU_LANE_LOOP(kernel)                                                                                          \
  static void run_##kernel(const lq_launch *launch, G_GNUC_UNUSED const void *data, int first, int end,                \
                           double *sums) {                                                                             \
    const int count = launch->fixed.sums;                                                                              \
    for (int vector = first; vector < end; vector++)                                                                   \
      for (int bin = 0; bin < launch->args.bins; bin++) {                                                              \
        lq_sum lanes[LQ_CALL_SUMS];                                                                                    \
        for (int k = 0; k < count; k++) lanes[k] = lq_splat(0);                                                        \
        kernel(lq_call_of(launch), bin, vector *LANES, lanes);                                                         \
        for (int k = 0; k < count; k++) sums[bin * count + k] += lane_total(lanes[k]);                                 \
      }                                                                                                                \
  }

CPU_LANE_LOOP(algebra)
CPU_LANE_LOOP(local_term)
CPU_LANE_LOOP(fifth_term)
CPU_LANE_LOOP(fifth_recurrence)

static double spin(long turns) {
  enum { CHAINS = 12 };
  lq_real chain[CHAINS];
  lq_real factor = lq_splat((lq_number)0.5);
  __asm__ volatile("" : "+m"(factor));
  for (int i = 0; i < CHAINS; i++) chain[i] = factor * (lq_number)i;
  for (long turn = 0; turn < turns; turn++) {
    LQ_UNROLL
    for (int i = 0; i < CHAINS; i++) chain[i] = lq_fma(chain[i], factor, factor);
  }
  lq_real total = lq_splat(0);
  LQ_UNROLL
  for (int i = 0; i < CHAINS; i++) total += chain[i];
  __asm__ volatile("" : : "m"(total));
  return 2.0 * CHAINS * LANES * (double)turns;
}

static const cpu_lane_kernel lane_kernels[] = {
  { "algebra", run_algebra },          { "local_term", run_local_term },
  { "fifth_term", run_fifth_term },    { "fifth_recurrence", run_fifth_recurrence },
  { "restrict_blocks", run_restrict }, { "prolong_blocks", run_prolong },
  { "coarse_hop", run_coarse_hop },    { NULL, NULL },
};

const cpu_lanes CPU_JOIN(CPU_JOIN(cpu_lanes_, CPU_ISA, _), CPU_BITS, ) = { lane_kernels, run_hop, run_pack, spin };

#endif
