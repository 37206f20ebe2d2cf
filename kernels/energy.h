/* Observables of the clover field strength. */
#ifndef LQ_KERNELS_ENERGY_H
#define LQ_KERNELS_ENERGY_H

#include "kernels/library.h"

/* With the traceless F: -sum_(mu<nu) tr F_mu,nu^2, and -tr(F_12 F_34 - F_13 F_24 + F_14 F_23). */
LQ_KERNEL_ARGUMENTS(energy_charge, AROUND(links, gauge, 1), EXACT_SUMS(sums, 2))
LQ_KERNEL(energy_charge) {
  lq_real energy = lq_splat(0);
  lq_real charge = lq_splat(0);
  lq_generator last = lq_generator_of(lq_matrix_diagonal(0));
  /* Each plane with x, then its dual. The cyclic order of y, z and t takes care of the signs. */
  for (int plane = 0; plane < 6; plane++) {
    const int nu = plane / 2 + 1;
    const lq_generator f =
      lq_generator_of(lq_field_strength(a->gauge, site, plane % 2 ? nu % 3 + 1 : 0, plane % 2 ? (nu + 1) % 3 + 1 : nu));
    energy += lq_generator_dot(f, f);
    if (plane % 2) charge += lq_generator_dot(last, f);
    last = f;
  }
  lq_exact_add(a->sums, 0, energy);
  lq_exact_add(a->sums, 1, charge);
}

#endif
