/* Describing and running one launch of a kernel. */
#ifndef LQ_CORE_DRIVER_LAUNCH_H
#define LQ_CORE_DRIVER_LAUNCH_H

#include "core/driver/buffer.h"
#include "kernels/solver/descriptor.h"

struct lq_launch {
  const lq_tuned_kernel *kernel;
  lq_grid *grid;
  int bits;            /* the arithmetic that is enough, 64 or 32: that of the widest field unless set afterwards */
  int stored_bits;     /* the precision by which logs name the launch: its model's, or 0 for `bits` */
  int threads;         /* on a GPU, threads in a block; 0 for the default */
  int blocks;          /* and how many blocks should fit a multiprocessor; 0 leaves the registers to the compiler */
  size_t shared_bytes; /* and the bytes of its `lq_shared` */
  double flops, bytes; /* for the profile */
  lq_fixed fixed;
  lq_varying args;
};

/* For a kernel in which each thread has much to do on its own: small blocks reach more multiprocessors. */
enum { LQ_FEW_THREADS = 32 };

typedef lq_status (*lq_launcher)(lq_device *device, const lq_launch *launch);

static inline lq_call lq_call_of(const lq_launch *launch) { return (lq_call){ &launch->fixed, &launch->args }; }

/* The largest divisor of @p number that is at most @p limit, or 1. */
static inline int lq_divisor_up_to(int number, long limit) {
  int divisor = (int)CLAMP(limit, 1, number);
  while (divisor > 1 && number % divisor != 0) divisor--;
  return MAX(divisor, 1);
}

/* Start a launch of @p bins times @p items on the geometry of @p model, which may be NULL. */
static inline void lq_launch_init(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_buffer *model, int bins,
                                  int items) {
  memset(launch, 0, sizeof *launch);
  launch->kernel = kernel;
  launch->bits = 32;
  launch->args.bins = bins;
  launch->args.items = items;
  if (!model) return;
  const lq_geometry *geometry = &model->desc.geometry;
  launch->grid = model->grid;
  launch->stored_bits = model->desc.precision;
  launch->fixed.depth = 1;
  launch->args.slot_of_site = model->grid->slot_of_site;
  launch->args.site_of_slot = model->grid->site_of_slot;
  for (int mu = 0; mu < 4; mu++) {
    launch->fixed.extent[mu] = geometry->local[mu];
    launch->fixed.split[mu] = geometry->split[mu];
    launch->args.size[mu] = geometry->global[mu];
    launch->args.origin[mu] = geometry->origin[mu];
  }
}

/* Make @p buffer one of the kernel's fields, such as hop.in, and count all its bytes as moved. NULL leaves a format of
 * zeros. */
#define LQ_BIND(launch, field, buffer) lq_launch_bind(launch, &(launch)->fixed.field, &(launch)->args.field, buffer)
void lq_launch_bind(lq_launch *launch, lq_format *format, lq_bound_field *field, const lq_buffer *buffer);

/* Hand the launch to the backend. */
lq_status lq_launch_plain(lq_device *device, const lq_launch *launch);

/* The same, counted in the profile. */
lq_status lq_launch_run(lq_device *device, const lq_launch *launch);

/* That through another function than lq_launch_plain(). */
lq_status lq_launch_through(lq_device *device, const lq_launch *launch, lq_launcher run);

/* Run and wait: @p out gets @p count sums for each bin, added in an order that depends on the backend and the number
 * of items alone. With launch->fixed.maximum they are maxima instead. */
lq_status lq_launch_sum(lq_device *device, lq_launch *launch, int count, double *out);

/* For a launch of the family `pack` whose formats are set: the size of each face, and filling a channel's faces. */
void lq_pack_bytes(const lq_launch *launch, size_t bytes[8]);
lq_status lq_pack_through(lq_device *device, lq_launch *launch, lq_channel *channel, lq_launcher run);

#endif
