/* One stage of the gradient flow, or one step of stout smearing. The index is the direction. */
#ifndef LQ_KERNELS_FLOW_H
#define LQ_KERNELS_FLOW_H

#include "kernels/library.h"

enum { FLOW_RECTANGLES = 3, FLOW_PATH_LENGTH = 5 };

/* out = exp(X) U, with X = -TA(U (staples S + rectangles R)) + memory X'. S sums the 6 staples, R the `paths` for all
 * six sides, and TA takes the traceless anti-Hermitian part. `exponent` holds X' as four numbers a link, from its slice
 * `recall` on, and with `remember` gets X from the slice `keep` on. `normalize` ends with Gram-Schmidt on the rows,
 * which leaves the determinant's phase and zero links alone. With `special`, every link is zero or in SU(3) to
 * rounding, and without rectangles only its rows 0 and 1 are read. `two_rows` writes just those, for such a stage. */
LQ_KERNEL_ARGUMENTS(flow_stage, WRITES(array, out), AROUND(links, gauge, 1 + a->with_rectangles),
                    UPDATES(array, exponent), CONSTANT(special), CONSTANT(with_rectangles), VALUE(double, staples),
                    VALUE(double, rectangles), VALUE(double, memory), VALUE(int, remember), VALUE(int, recall),
                    VALUE(int, keep), VALUE(int, normalize), VALUE(int, two_rows),
                    VALUES(int, paths, FLOW_RECTANGLES *FLOW_PATH_LENGTH))
LQ_KERNEL(flow_stage) {
  const int mu = index;
  const lq_real weight = lq_splat((lq_number)(a->with_rectangles ? -a->rectangles : -a->staples));
  lq_matrix paths = a->special ? lq_staples(a->gauge, site, mu, 1) : lq_staples(a->gauge, site, mu, 0);
  if (a->with_rectangles) {
    paths = lq_matrix_scale(lq_splat((lq_number)(a->staples / a->rectangles)), paths);
    LQ_ROLLED
    for (long shape = 0; shape < FLOW_RECTANGLES; shape++)
      paths = lq_paths_add(a->gauge, site, mu, a->paths + shape * FLOW_PATH_LENGTH, FLOW_PATH_LENGTH, paths);
  }
  lq_matrix u = lq_link_at(a->gauge, lq_cell_of(a->gauge, site), mu, a->special);
  lq_generator x = lq_generator_of(lq_matrix_mul(u, lq_matrix_dagger(paths)));
  LQ_UNROLL
  for (int i = 0; i < 4; i++) x.e[i] = lq_scale(weight, x.e[i]);

  if (lq_present(a->exponent) && a->memory != 0) {
    lq_generator before;
    lq_load(before.e, 4, a->exponent, site, a->recall + mu);
    LQ_UNROLL
    for (int i = 0; i < 4; i++) x.e[i] = lq_scale_add(lq_splat((lq_number)a->memory), before.e[i], x.e[i]);
  }
  if (lq_present(a->exponent) && a->remember) lq_store(x.e, 4, a->exponent, site, a->keep + mu);

  const lq_matrix rotation = lq_generator_exp(x);
  if (a->special) {
    u = lq_two_rows_mul(rotation, u);
    if (a->two_rows) {
      lq_store(u.e, 6, a->out, site, mu);
      return;
    }
    u = lq_su3_project(u);
  } else {
    u = lq_matrix_mul(rotation, u);
    LQ_UNROLL
    for (int row = 0; row < 3; row++)
      if (a->normalize) lq_orthonormalize_row(u.e, row);
  }
  lq_link_set(a->out, site, mu, u);
}

/* The largest norm squared of a link's weighted sum of the three stages' exponents. */
LQ_KERNEL_ARGUMENTS(flow_error, READS(array, exponents), VALUES(double, weights, 3), MAXIMA(largest, 1))
LQ_KERNEL(flow_error) {
  for (int mu = 0; mu < 4; mu++) {
    lq_generator sum;
    lq_vector_zero(sum.e, 4);
    LQ_UNROLL
    for (int stage = 0; stage < 3; stage++) {
      lq_generator x;
      lq_load(x.e, 4, a->exponents, site, 4 * stage + mu);
      LQ_UNROLL
      for (int i = 0; i < 4; i++) sum.e[i] = lq_scale_add(lq_splat((lq_number)a->weights[stage]), x.e[i], sum.e[i]);
    }
    lq_maximum_add(a->largest, 0, lq_generator_dot(sum, sum));
  }
}

#endif
