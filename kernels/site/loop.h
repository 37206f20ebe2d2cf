/* A portable kernel on the host: all that its body may use, and the lq_host_loop around it. */
#ifndef LQ_SITE_LOOP_H
#define LQ_SITE_LOOP_H

#include "lane_record.h"

#include "arguments.h"
#include "clover.h"
#include "paths.h"
#include "polar.h"
#include "random.h"
#include "representation.h"

#include <lattiq/plugin/kernel.h>

/* Fill the lanes with the sites of one parity at the positions from @p first on, and return the bits of the lanes that
 * have one of their own. The others repeat such a lane's work, and so write what it writes. */
LQ_SELDOM unsigned lq_lanes_fill(lq_site *site, int first, int end) {
  const lq_block *block = site->block;
  /* Fields in the backend's own order are walked in that order. */
  const int *numbers = block->order && !block->fixed->boxed ? block->order + lq_half_block(block->fixed) : NULL;
  lq_spot spot[LQ_LANES];
  unsigned own = 0;
  for (int lane = 0; lane < LQ_LANES && first + lane < end; lane++) {
    spot[lane] = lq_spot_at(block, numbers ? numbers[first + lane] : first + lane, site->parity);
    own |= (unsigned)spot[lane].inside << lane;
  }
  for (int lane = 0; lane < LQ_LANES && own; lane++)
    for (int mu = 0; mu < 4; mu++) site->x[mu][lane] = spot[own >> lane & 1 ? lane : __builtin_ctz(own)].x[mu];
  return own;
}

/* Move what the lanes have summed into their bins. */
LQ_SELDOM void lq_lanes_flush(lq_sum *lanes, const lq_site *site, unsigned own, int index, double *sums) {
  const lq_call_constants *fixed = site->block->fixed;
  for (int lane = 0; lane < LQ_LANES; lane++) {
    if (!(own >> lane & 1)) continue;
    double *bin =
      sums + ((long)(fixed->by_slice ? site->x[3][lane] : 0) * site->block->values->count + index) * fixed->sums;
    for (int k = 0; k < fixed->sums; k++) {
      const double value = lanes[k][lane]; /* NOLINT(clang-analyzer-core.uninitialized.Assign): the loop zeroes them */
      bin[k] = k >= fixed->maxima ? bin[k] + value : value > bin[k] ? value : bin[k];
    }
  }
  for (int k = 0; k < fixed->sums; k++) lanes[k] = lq_splat(0);
}

#define LQ_HOST_LOOP(function, name)                                                                                   \
  void function(const lq_kernel_call *call, int first, int end, double *sums);                                         \
  LQ_SITE_FUNCTION(name);                                                                                              \
  void function(const lq_kernel_call *call, int first, int end, double *sums) {                                        \
    const lq_block block = { &call->constants, &call->values, (const int *)call->address[0] };                         \
    lq_sum lanes[LQ_MAX_KERNEL_SUMS];                                                                                  \
    name##_arguments a;                                                                                                \
    name##_bind(&a, lq_cursor_start(block.fixed, block.values, (char *const *)call->address, lanes));                  \
    for (int k = 0; k < call->constants.sums; k++) lanes[k] = lq_splat(0);                                             \
    for (int position = first; position < end; position += LQ_LANES)                                                   \
      for (int turn = 0; turn < call->constants.parities; turn++) {                                                    \
        lq_site site = { .block = &block, .parity = call->values.first_parity + turn };                                \
        const unsigned own = lq_lanes_fill(&site, position, end);                                                      \
        for (int index = 0; index < call->values.count && own; index++) {                                              \
          name##_site(&a, site, index);                                                                                \
          if (call->constants.sums) lq_lanes_flush(lanes, &site, own, index, sums);                                    \
        }                                                                                                              \
      }                                                                                                                \
  }

#endif
