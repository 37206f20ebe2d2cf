/* The optional measure table: observables of a gauge buffer, in double precision. All its slots are required. */
#ifndef LATTIQ_PLUGIN_MEASURE_H
#define LATTIQ_PLUGIN_MEASURE_H

#include <lattiq/plugin/field.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_MEASURE "measure"

enum { LQ_LIMBS = 3 };

/** A sum that does not depend on its order. Each site's term is split into the nearest multiple of 2^-10, that of 2^-31
 *  of the rest, and that of 2^-52 of the rest. Up to 2^33 of each then add without rounding. */
typedef struct lq_exact_sum {
  double limb[LQ_LIMBS];
} lq_exact_sum;

/** The largest over the local links; huge for NaN. */
typedef struct lq_link_defects {
  double unitarity; /**< |entry| of U U^+ - 1 */
  double special;   /**< The same and |det U - 1|, leaving out zero links. */
  double zero;      /**< 1 for a zero link, else 0. */
} lq_link_defects;

typedef struct lq_measure_ops {
  uint32_t abi, size;
  /** Re tr of the spatial plaquettes, and of the temporal ones. The border is at least 1 deep. */
  lq_status (*plaquette)(lq_device *device, const lq_buffer *gauge, lq_exact_sum sums[2]);
  /** Re det, Im det, Re tr and Im tr of the links. */
  lq_status (*det_trace)(lq_device *device, const lq_buffer *gauge, lq_exact_sum sums[4]);
  /** Multiply the matrices of @p lines, [z][y][x][row][column][re, im] on the host, by the block's time links from the
   *  right, one at a time, and sum Re tr and Im tr of the results. A NULL @p lines stands for unit matrices. */
  lq_status (*polyakov)(lq_device *device, const lq_buffer *gauge, double *lines, lq_exact_sum sums[2]);
  lq_status (*defects)(lq_device *device, const lq_buffer *gauge, lq_link_defects *defects);
  /** With the traceless clover F: -sum_(mu<nu) tr F_mu,nu^2, and -tr(F_12 F_34 - F_13 F_24 + F_14 F_23).
   *  The border is at least 1 deep. */
  lq_status (*energy_charge)(lq_device *device, const lq_buffer *gauge, lq_exact_sum sums[2]);
  /** As lq_gauge_reunitarize(), on the local links. */
  lq_status (*reunitarize)(lq_device *device, lq_buffer *gauge);
} lq_measure_ops;

LQ_END_DECLS
#endif
