/* What the launches over a gauge buffer's links have in common. */
#ifndef LQ_SITE_HOST_LINKS_H
#define LQ_SITE_HOST_LINKS_H

#include "site/kernel/staple.h"

enum { LQ_MATRIX_FLOPS = 198 }; /* a product of two */

/* Items are the sites of one parity, and @p gauge is field[0]. */
static inline void lq_links_launch(lq_launch *launch, const lq_kernel *kernel, const lq_buffer *gauge, int bins) {
  lq_launch_init(launch, kernel, gauge, bins, (int)(lq_buffer_site_count(&gauge->desc) / 2));
  lq_launch_bind(launch, 0, gauge);
}

/* Set the options of lq_tiled_number(): @p depth pieces of planes, of about @p piece sites each. A CPU's threads each
 * take a long run of sites, and keep the plain order. */
static inline void lq_links_tile(const lq_device *device, lq_launch *launch, int piece, int depth) {
  enum { COLUMN_SITES = 8192 }; /* in a time slice: 5 MB of links */
  if (device->on_host) return;
  const int *local = launch->fixed.local;
  int *option = launch->fixed.option;
  option[TILE_Y] = lq_divisor_up_to(local[1], 2 * piece / local[0]);
  option[TILE_COLUMN] = lq_divisor_up_to(local[2], MAX(4, COLUMN_SITES / (local[0] * local[1])));
  option[TILE_Z] = lq_divisor_up_to(option[TILE_COLUMN], depth);
}

#endif
