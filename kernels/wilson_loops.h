/* Rectangular Wilson loops. */
#ifndef LQ_KERNELS_WILSON_LOOPS_H
#define LQ_KERNELS_WILSON_LOOPS_H

#include "kernels/library.h"

enum { RECTANGLE_LENGTH = 6 };

/* Re tr of the closed `path`, along the direction that is the index and each of the other three. */
LQ_KERNEL_ARGUMENTS(rectangles, AROUND(links, gauge, 2), VALUES(int, path, RECTANGLE_LENGTH), EXACT_SUMS(trace, 1))
LQ_KERNEL(rectangles) {
  lq_real trace = lq_splat(0);
  LQ_ROLLED
  for (int plane = 1; plane < 4; plane++)
    trace += lq_matrix_trace(lq_path(a->gauge, site, index, index ^ plane, +1, a->path, RECTANGLE_LENGTH)).re;
  lq_exact_add(a->trace, 0, trace);
}

/* From the width R - 1 to R, for the spatial direction i that is the index. `line` is the product of R links from x
 * along i, and `post` the time link at its end. With `first`, R is 1 and the inputs are the links. */
LQ_KERNEL_ARGUMENTS(widen_loops, WRITES(links, line), WRITES(links, post), AROUND(links, shorter, 1),
                    AROUND(links, nearer, 1), READS(links, gauge), VALUE(int, first))
LQ_KERNEL(widen_loops) {
  const lq_site next = lq_step(site, index, 1);
  const lq_matrix u = lq_link(a->gauge, site, index);
  lq_link_set(a->line, site, index, a->first ? u : lq_matrix_mul(u, lq_link(a->shorter, next, index)));
  lq_link_set(a->post, site, index, lq_link(a->nearer, next, a->first ? 3 : index));
}

/* From the height T - 1 to T. `arch` goes from x up T steps, along the line there, and down; the line closes it. */
LQ_KERNEL_ARGUMENTS(raise_loops, WRITES(links, arch), AROUND(links, lower, 1), READS(links, line), READS(links, post),
                    READS(links, gauge), EXACT_SUMS(trace, 1))
LQ_KERNEL(raise_loops) {
  const lq_matrix up = lq_matrix_mul(lq_link(a->gauge, site, 3), lq_link(a->lower, lq_step(site, 3, 1), index));
  const lq_matrix arch = lq_matrix_mul(up, lq_matrix_dagger(lq_link(a->post, site, index)));
  const lq_matrix line = lq_link(a->line, site, index);
  lq_link_set(a->arch, site, index, arch);
  lq_exact_add(a->trace, 0, lq_vector_dot(line.e, arch.e, 9).re);
}

#endif
