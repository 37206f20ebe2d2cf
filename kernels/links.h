/* Copying links: between fields, and to and from doubles in the canonical order. The index is the direction. */
#ifndef LQ_KERNELS_LINKS_H
#define LQ_KERNELS_LINKS_H

#define LQ_UNFUSED /* compressed links are stored alike on every processor */
#include "kernels/library.h"

/* With no `in`, unit links. */
LQ_KERNEL_ARGUMENTS(copy_links, WRITES(array, out), READS(array, in))
LQ_KERNEL(copy_links) {
  if (!lq_present(a->in)) {
    lq_link_set(a->out, site, index, lq_matrix_diagonal(1));
  } else if (a->in.format->pairs == a->out.format->pairs) { /* as stored: compressing again would round again */
    lq_cplx u[9];
    lq_load(u, a->in.format->pairs, a->in, site, index);
    lq_store(u, a->in.format->pairs, a->out, site, index);
  } else {
    lq_link_set(a->out, site, index, lq_link(a->in, site, index));
  }
}

/* The doubles are whole matrices, or with `stored` the 18, 12 or 8 reals that the field keeps. */
LQ_KERNEL_ARGUMENTS(write_links, WRITES(array, gauge), INPUT(values), CONSTANT(stored))
LQ_KERNEL(write_links) {
  const int n = a->stored ? a->gauge.format->pairs : 9;
  const lq_offset first = (4 * lq_to_offset(lq_range_number(site)) + index) * 2 * n;
  lq_matrix u = lq_matrix_diagonal(0);
  LQ_UNROLL
  for (long i = 0; i < 9; i++)
    if (i < n) u.e[i] = lq_complex(lq_gather(a->values + 2 * i, first), lq_gather(a->values + 2 * i + 1, first));
  if (a->stored)
    lq_store(u.e, n, a->gauge, site, index);
  else
    lq_link_set(a->gauge, site, index, u);
}

/* The range may reach around the block where that is not split. */
LQ_KERNEL_ARGUMENTS(read_links, READS(array, gauge), OUTPUT(values), CONSTANT(stored))
LQ_KERNEL(read_links) {
  const int n = a->stored ? a->gauge.format->pairs : 9;
  const lq_offset first = (4 * lq_to_offset(lq_range_number(site)) + index) * 2 * n;
  const lq_site inside = lq_wrapped(site);
  lq_matrix u = lq_matrix_diagonal(0);
  if (a->stored)
    lq_load(u.e, n, a->gauge, inside, index);
  else
    u = lq_link(a->gauge, inside, index);
  LQ_UNROLL
  for (long i = 0; i < 9; i++) {
    if (i >= n) continue;
    lq_scatter(a->values + 2 * i, first, u.e[i].re);
    lq_scatter(a->values + 2 * i + 1, first, u.e[i].im);
  }
}

#endif
