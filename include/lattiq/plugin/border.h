/* The optional border table: what a backend with the gauge and halo tables needs to hold gauge fields on more than one
 * rank. All its slots are required. */
#ifndef LATTIQ_PLUGIN_BORDER_H
#define LATTIQ_PLUGIN_BORDER_H

#include <lattiq/plugin/halo.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_BORDER "border"

/** Sites in local coordinates, which are negative or beyond the block in the border. */
typedef struct lq_box {
  int first[4], extent[4];
} lq_box;

/** The links that cross the two faces of one direction in one exchange. The four boxes have the same extents. */
typedef struct lq_border_step {
  size_t struct_size;
  int direction;
  lq_box send[2], receive[2]; /**< Through the faces 2 direction and 2 direction + 1. */
  int first_mu, mu_count;     /**< Which of a site's links. */
  lq_sites sites;
  int precision, link_reals; /**< In the channel. Where they are the buffer's, links arrive bit for bit as stored. */
} lq_border_step;

typedef struct lq_border_ops {
  uint32_t abi, size;
  /** The bytes that go through each of the two faces. The same for both parities. */
  size_t (*bytes)(lq_device *device, const lq_border_step *step);
  /** Put the step's `send` boxes in the channel, and take its `receive` boxes from it. halo.h has the order of calls.
   */
  lq_status (*pack)(lq_device *device, lq_channel *channel, const lq_buffer *gauge, const lq_border_step *step);
  lq_status (*unpack)(lq_device *device, lq_buffer *gauge, lq_channel *channel, const lq_border_step *step);
  /** As the field table's `read`, with the sites numbered within @p box, which wraps where the block is not split. */
  lq_status (*read)(lq_device *device, const lq_buffer *gauge, const lq_box *box, size_t first, size_t count,
                    double *values);
} lq_border_ops;

LQ_END_DECLS
#endif
