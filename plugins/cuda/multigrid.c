/* The shape of the coarse hop. A thread's tile divides the counts that it covers, so the kernel checks no bounds. */
#include "cuda/gpu.h"

/* As measured on an H100. */
enum {
  COARSE_TILE = 12, /* a thread's vectors of the batch, in 32 bits */
  COARSE_THREADS = 256,
  COARSE_RESIDENTS = 576 /* threads on a multiprocessor, which limits their registers */
};

lq_status cuda_coarse_hop(lq_device *device, const lq_launch *launch) {
  static const lq_tuned_kernel kernel = { "coarse_hop", "coarse", "cuda/kernel/coarse_hop.cuh", NULL };
  lq_launch own = *launch;
  own.kernel = &kernel;
  lq_fixed_coarse *shape = &own.fixed.coarse;
  const int colours = shape->out.colours;
  shape->vectors = lq_divisor_up_to(own.args.bins, COARSE_TILE * 32 / own.bits);
  shape->groups = lq_divisor_up_to(MAX(1, shape->faces), COARSE_THREADS / colours);
  shape->matrices.streaming = LQ_READ_ONLY;
  own.threads = cuda_whole_warps(shape->groups * colours);
  if (own.bits == 32 && shape->groups > 1) own.blocks = COARSE_RESIDENTS / own.threads;
  own.shared_bytes = (size_t)(shape->vectors * shape->groups * (colours | 1) * own.bits / 2);
  own.args.items = own.args.items / colours * own.threads;
  own.args.bins /= shape->vectors;
  return cuda_launch(device, &own);
}
