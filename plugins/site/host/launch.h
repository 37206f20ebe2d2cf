/* Describing and running one launch of a kernel. */
#ifndef LQ_SITE_LAUNCH_H
#define LQ_SITE_LAUNCH_H

#include "site/host/buffer.h"

typedef struct lq_tuned_kernel {
  const char *name;
  const char *file; /* the header that defines it */
  /* One site at a time on the host. NULL for a kernel that the cpu plugin compiles for SIMD lanes. */
  void (*loop)(lq_call c, int bin, int first, int end, double *sums);
} lq_tuned_kernel;

struct lq_launch {
  const lq_tuned_kernel *kernel;
  lq_grid *grid;
  int bits;            /* the arithmetic that is enough, 64 or 32: that of the widest field unless set afterwards */
  int threads;         /* on a GPU, threads in a block; 0 for the default */
  int blocks;          /* and how many blocks should fit a multiprocessor; 0 leaves the registers to the compiler */
  size_t shared_bytes; /* and the bytes of its `lq_shared` */
  double flops, bytes; /* for the profile */
  lq_fixed fixed;
  lq_varying args;
};

/* The largest divisor of @p number that is at most @p limit, or 1. */
int lq_divisor_up_to(int number, long limit);

/* Start a launch of @p bins times @p items on the geometry of @p model, which may be NULL. */
void lq_launch_init(lq_launch *launch, const lq_tuned_kernel *kernel, const lq_buffer *model, int bins, int items);

/* Make @p buffer the kernel's field[index], and count all its bytes as moved. NULL leaves a format of zeros. */
void lq_launch_bind(lq_launch *launch, int index, const lq_buffer *buffer);

lq_status lq_launch_run(lq_device *device, const lq_launch *launch);

/* The same through another function than lq_backend_launch(). */
lq_status lq_launch_through(lq_device *device, const lq_launch *launch,
                            lq_status (*run)(lq_device *, const lq_launch *));

/* Run and wait: @p out gets @p count sums for each bin, added in an order that depends on the backend and the number
 * of items alone. With launch->fixed.maximum they are maxima instead. */
lq_status lq_launch_sum(lq_device *device, lq_launch *launch, int count, double *out);

#endif
