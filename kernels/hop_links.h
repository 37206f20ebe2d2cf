/* The eight links that the hop needs at each site of one parity. The index is the face. */
#ifndef LQ_KERNELS_HOP_LINKS_H
#define LQ_KERNELS_HOP_LINKS_H

#define LQ_UNFUSED /* a hop has the same links on every processor */
#include "kernels/library.h"

/* out[2 mu](x) = weight[2 mu] R(U_mu(x)) and out[2 mu + 1](x) = weight[2 mu + 1] R(U_mu(x - distance mu))^+, where R is
 * 1 or, with `represent`, the representation that has the colours of `out`. `staggered` adds the signs n_mu, and `open`
 * drops the hops from and to the two outer slices. Unless `block` is 0, only the hops that leave a block of that
 * extent are kept. `error` is the largest change that storing made to any real. */
LQ_KERNEL_ARGUMENTS(hop_links, WRITES(array, out), AROUND(links, gauge, a->distance), CONSTANT(represent),
                    VALUE(int, distance), VALUE(int, staggered), VALUE(int, open), VALUE(int, block),
                    VALUES(double, weight, 8), MAXIMA(error, 1))
LQ_KERNEL(hop_links) {
  const int mu = index / 2;
  const int backward = index % 2;
  lq_matrix u = lq_link(a->gauge, backward ? lq_step(site, mu, -a->distance) : site, mu);
  if (backward) u = lq_matrix_dagger(u);

  lq_real weight = lq_splat((lq_number)a->weight[index]);
  LQ_UNROLL
  for (int nu = 0; nu < 3; nu++)
    if (a->staggered && nu < mu) weight *= lq_minus_one_to(lq_coordinate(site, nu));
  if (a->open) {
    const lq_mask dropped =
      lq_near_time_boundary(site, 0, 0) | lq_near_time_boundary(site, mu < 3 ? 0 : 1 - 2 * backward, 0);
    weight = lq_select(dropped, lq_splat(0), weight);
  }
  if (a->block) {
    const lq_real layer = lq_to_real(lq_coordinate(site, mu) % a->block);
    const lq_real beyond = backward ? layer : (lq_number)(a->block - 1) - layer;
    weight = lq_select(lq_less(beyond, lq_splat((lq_number)a->distance)), weight, lq_splat(0));
  }

  const int colours = a->out.format->colours;
  const int n = colours == 3 ? 9 : a->out.format->pairs;
  lq_cplx link[LQ_MAX_PAIRS];
  lq_cplx stored[LQ_MAX_PAIRS];
  if (a->represent)
    lq_represent(link, colours, u);
  else
    lq_vector_copy(link, u.e, 9);
  LQ_UNROLL_FIXED
  for (int i = 0; i < n; i++) link[i] = lq_scale(weight, link[i]);

  if (colours == 3) {
    lq_link_write(link, a->out.format, lq_memory_of(a->out, site), lq_slot_in(a->out, site), index);
    lq_link_read(stored, a->out.format, lq_memory_of(a->out, site), lq_slot_in(a->out, site), index);
  } else {
    lq_store(link, n, a->out, site, index);
    lq_load(stored, n, a->out, site, index);
  }
  LQ_UNROLL_FIXED
  for (int i = 0; i < n; i++) {
    lq_maximum_add(a->error, 0, lq_abs(stored[i].re - link[i].re));
    lq_maximum_add(a->error, 0, lq_abs(stored[i].im - link[i].im));
  }
}

#endif
