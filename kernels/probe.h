/* For the conformance suite: a kernel that writes down what it is given. */
#ifndef LQ_KERNELS_PROBE_H
#define LQ_KERNELS_PROBE_H

#include "kernels/library.h"

LQ_KERNEL_ARGUMENTS(site_probe, WRITES(array, out), CONSTANT(given), VALUE(int, whole), VALUE(long, large),
                    VALUES(double, reals, 2), INPUT(of_slice))
LQ_KERNEL(site_probe) {
  lq_cplx v[12];
  lq_vector_zero(v, 12);
  LQ_UNROLL
  for (int mu = 0; mu < 4; mu++)
    v[mu] = lq_complex(lq_to_real(lq_coordinate(site, mu)), lq_splat((lq_number)lq_lattice_extent(site, mu)));
  v[4] = lq_constant(lq_parity(site), index);
  v[5] = lq_constant(a->given, a->whole);
  v[6] = lq_constant((double)(a->large >> 40), a->reals[1]);
  v[7].re = lq_gather(a->of_slice, lq_to_offset(lq_coordinate(site, 3)));
  lq_store(v, 12, a->out, site, index);
}

#endif
