/* The border table. */
#include "site/kernel/border.h"
#include "site/host/tables.h"

static int box_sites(const lq_box *box) { return box->extent[0] * box->extent[1] * box->extent[2] * box->extent[3]; }

static int link_sets(const lq_border_step *step) { return step->mu_count * (step->sites == LQ_SITES_ALL ? 2 : 1); }

/* One link direction and parity at one face. */
static lq_format wire_format(const lq_device *device, const lq_border_step *step) {
  return lq_format_new(device, device->gauge_lanes, step->precision, step->link_reals / 2, false, 1,
                       (box_sites(&step->send[0]) + 1) / 2);
}

static size_t face_bytes(lq_device *device, const lq_border_step *step) {
  const lq_format format = wire_format(device, step);
  return lq_format_bytes(&format) * (size_t)link_sets(step);
}

static void describe_boxes(lq_launch *launch, const lq_buffer *gauge, const lq_box *boxes, long count) {
  lq_launch_bind(launch, 0, gauge);
  launch->bits = 64;
  memcpy(launch->args.word + BORDER_EXTENT, boxes->extent, sizeof boxes->extent);
  for (long i = 0; i < count; i++)
    memcpy(launch->args.word + BORDER_FIRST + 4 * i, boxes[i].first, sizeof boxes->first);
}

static lq_status move_links(lq_device *device, const lq_buffer *gauge, const lq_channel *channel,
                            const lq_border_step *step, bool unpack) {
  const int sites = box_sites(&step->send[0]);
  lq_launch launch;
  lq_launch_init(&launch, &border_move_kernel, gauge, 2 * link_sets(step), (sites + 1) / 2);
  describe_boxes(&launch, gauge, unpack ? step->receive : step->send, 2);
  launch.fixed.field[1] = wire_format(device, step);
  int *word = launch.args.word;
  word[BORDER_SITES] = sites;
  word[BORDER_SLOTS] = launch.fixed.field[1].half;
  word[BORDER_FIRST_MU] = step->first_mu;
  word[BORDER_MU_COUNT] = step->mu_count;
  word[BORDER_PARITY] = lq_local_parity(&gauge->desc.geometry, step->sites);
  word[BORDER_UNPACK] = unpack;
  launch.fixed.field[1].half = 0; /* or each box would be compiled for */
  for (int side = 0; side < 2; side++)
    launch.args.pointer[side] = (unpack ? channel->receive : channel->send)[2 * step->direction + side];
  launch.bytes = 4.0 * (double)face_bytes(device, step);
  return lq_launch_run(device, &launch);
}

static lq_status pack_links(lq_device *device, lq_channel *channel, const lq_buffer *gauge,
                            const lq_border_step *step) {
  lq_backend_pack_begin(device, channel);
  LQ_TRY(move_links(device, gauge, channel, step, false));
  return lq_backend_pack_end(device, channel);
}

static lq_status unpack_links(lq_device *device, lq_buffer *gauge, lq_channel *channel, const lq_border_step *step) {
  return move_links(device, gauge, channel, step, true);
}

static lq_status read_box(lq_device *device, const lq_buffer *gauge, const lq_box *box, size_t first, size_t count,
                          double *values) {
  const size_t bytes = count * lq_buffer_site_length(&gauge->desc) * sizeof *values;
  LQ_TRY(lq_memory_reserve(device, &device->staging, bytes));
  lq_launch launch;
  lq_launch_init(&launch, &border_read_kernel, gauge, 1, 4 * (int)count);
  describe_boxes(&launch, gauge, box, 1);
  launch.args.word[BORDER_SKIP] = (int)first;
  launch.args.pointer[0] = device->staging.data;
  launch.bytes = 2.0 * (double)bytes;
  LQ_TRY(lq_launch_run(device, &launch));
  return lq_backend_download(device, values, device->staging.data, bytes);
}

const lq_border_ops lq_site_border_ops = {
  LQ_TABLE_HEAD(lq_border_ops), .bytes = face_bytes, .pack = pack_links, .unpack = unpack_links, .read = read_box,
};
