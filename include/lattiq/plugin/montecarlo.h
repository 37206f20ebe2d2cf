/* The optional montecarlo table: local updates for the Wilson gauge action. All its slots are required.
 * A link's random numbers depend on the seed, the update, its direction and its global site, and on nothing else. */
#ifndef LATTIQ_PLUGIN_MONTECARLO_H
#define LATTIQ_PLUGIN_MONTECARLO_H

#include <lattiq/plugin/field.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_MONTECARLO "montecarlo"

/** The links of one direction and parity, which share no plaquette. */
typedef struct lq_link_update {
  size_t struct_size;
  int direction;
  lq_sites parity;
  double beta; /**< These three are for the heatbath. */
  uint64_t seed, update;
} lq_link_update;

/** `heatbath` and `overrelax` get links that are in SU(3) to rounding, with a border at least 1 deep, and leave them
 *  so: rounding errors must not add up over the sweeps. */
typedef struct lq_montecarlo_ops {
  uint32_t abi, size;
  /** Draw the local links from the Haar measure. */
  lq_status (*randomize)(lq_device *device, lq_buffer *gauge, uint64_t seed);
  lq_status (*heatbath)(lq_device *device, lq_buffer *gauge, const lq_link_update *update);
  lq_status (*overrelax)(lq_device *device, lq_buffer *gauge, const lq_link_update *update);
  /** As the field table's `write` and `read`, but of each link's 18, 12 or 8 reals as they are stored. A checkpoint
   *  needs them, because compressing an expanded link would round it again. */
  lq_status (*write_stored)(lq_device *device, lq_buffer *gauge, size_t first, size_t count, const double *values);
  lq_status (*read_stored)(lq_device *device, const lq_buffer *gauge, size_t first, size_t count, double *values);
} lq_montecarlo_ops;

LQ_END_DECLS
#endif
