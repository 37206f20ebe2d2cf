/* Molecular dynamics of the links: momenta, the move, and the forces of gauge actions. Unless a kernel says otherwise,
 * the index is the direction. */
#ifndef LQ_KERNELS_DYNAMICS_H
#define LQ_KERNELS_DYNAMICS_H

#include "kernels/library.h"

/* The uses of random numbers that follow those of random.h. Each noise field has one, from MD_RANDOM_QUARKS on. */
enum { MD_RANDOM_MOMENTA = 255, MD_RANDOM_QUARKS };

/* P += weight TA(loops) */
LQ_SITE void md_push(lq_view momenta, lq_site site, int mu, double weight, lq_matrix loops) {
  const lq_matrix force = lq_generator_matrix(lq_generator_of(loops));
  lq_link_set(momenta, site, mu, lq_matrix_scale_add(lq_splat((lq_number)weight), force, lq_link(momenta, site, mu)));
}

LQ_KERNEL_ARGUMENTS(md_zero, WRITES(links, field))
LQ_KERNEL(md_zero) { lq_link_set(a->field, site, index, lq_matrix_diagonal(0)); }

/* P = i sum_a p_a lambda_a / 2, where each complex Gaussian number gives two of the p_a over the root of 2. */
LQ_KERNEL_ARGUMENTS(md_draw_momenta, WRITES(links, momenta), VALUE(long, seed), VALUE(long, number))
LQ_KERNEL(md_draw_momenta) {
  const lq_random stream = lq_random_at(a->seed, MD_RANDOM_MOMENTA, lq_global_number(site), a->number);
  lq_generator p;
  LQ_UNROLL_FIXED
  for (long i = 0; i < 2; i++) {
    const lq_bits bits = lq_random_draw(stream, 2 * index + (int)i);
    p.e[2 * i] = lq_scale(lq_splat((lq_number)0.70710678118654752440), lq_gaussian(bits.word[0], bits.word[1]));
    p.e[2 * i + 1] = lq_scale(lq_splat((lq_number)0.70710678118654752440), lq_gaussian(bits.word[2], bits.word[3]));
  }
  const lq_real eighth = (lq_number)0.57735026918962576451 * p.e[3].im;
  p.e[3] = lq_complex(eighth + p.e[3].re, eighth - p.e[3].re);
  lq_link_set(a->momenta, site, index, lq_generator_matrix(p));
}

/* Gaussian noise with <|z|^2> = 1, in a field whose slices have `pairs` numbers. The index is the slice. */
LQ_KERNEL_ARGUMENTS(md_draw_noise, WRITES(fermions, out), VALUE(long, seed), VALUE(long, number), VALUE(int, use))
LQ_KERNEL(md_draw_noise) {
  const lq_random stream = lq_random_at(a->seed, a->use, lq_global_number(site), a->number);
  lq_cplx v[12];
  LQ_UNROLL_FIXED
  for (int i = 0; i < a->out.format->pairs; i++) {
    const lq_bits bits = lq_random_draw(stream, 12 * index + i);
    v[i] = lq_gaussian(bits.word[0], bits.word[1]);
  }
  lq_store(v, a->out.format->pairs, a->out, site, index);
}

/* The sum of |entry|^2 over a site's four matrices, which is -tr P^2. There is no index. */
LQ_KERNEL_ARGUMENTS(md_energy, READS(links, momenta), EXACT_SUMS(energy, 1))
LQ_KERNEL(md_energy) {
  lq_real sum = lq_splat(0);
  for (int mu = 0; mu < 4; mu++) {
    const lq_matrix p = lq_link(a->momenta, site, mu);
    sum += lq_vector_norm2(p.e, 9);
  }
  lq_exact_add(a->energy, 0, sum);
}

/* The largest |entry|^2 of a difference. There is no index. */
LQ_KERNEL_ARGUMENTS(md_distance, READS(links, one), READS(links, other), MAXIMA(square, 1))
LQ_KERNEL(md_distance) {
  for (int mu = 0; mu < 4; mu++) {
    const lq_matrix d = lq_matrix_scale_add(lq_splat(-1), lq_link(a->one, site, mu), lq_link(a->other, site, mu));
    LQ_UNROLL
    for (int i = 0; i < 9; i++) lq_maximum_add(a->square, 0, lq_norm2(d.e[i]));
  }
}

/* U = exp(step P) U. With `special` the links are in SU(3), and rounding errors do not add up. */
LQ_KERNEL_ARGUMENTS(md_move, UPDATES(links, gauge), READS(links, momenta), VALUE(double, step), VALUE(int, special))
LQ_KERNEL(md_move) {
  const lq_matrix x = lq_matrix_scale(lq_splat((lq_number)a->step), lq_link(a->momenta, site, index));
  lq_matrix u = lq_matrix_mul(lq_generator_exp(lq_generator_of(x)), lq_link(a->gauge, site, index));
  if (a->special) u = lq_su3_project(u);
  lq_link_set(a->gauge, site, index, u);
}

LQ_KERNEL_ARGUMENTS(md_push_gradient, UPDATES(links, momenta), READS(links, gauge), READS(links, gradient),
                    VALUE(double, step))
LQ_KERNEL(md_push_gradient) {
  md_push(a->momenta, site, index, a->step / 2,
          lq_matrix_mul(lq_link(a->gauge, site, index), lq_matrix_dagger(lq_link(a->gradient, site, index))));
}

/* P += weight TA(U (the 6 staples)^+), for links in SU(3): what md_push_loops gives for the plaquettes, but faster. */
LQ_KERNEL_ARGUMENTS(md_push_staples, UPDATES(links, momenta), AROUND(links, gauge, 1), VALUE(double, weight))
LQ_KERNEL(md_push_staples) {
  const lq_matrix staples = lq_staples(a->gauge, site, index, 1);
  const lq_matrix u = lq_link_at(a->gauge, lq_cell_of(a->gauge, site), index, 1);
  md_push(a->momenta, site, index, a->weight, lq_matrix_mul(u, lq_matrix_dagger(staples)));
}

/* A path is a number with four bits for each step, from the lowest on: MD_STEP + MD_BACK (or 0) + the direction. */
enum { MD_BACK = 4, MD_STEP = 8, MD_PATHS = 12 };

/* The path's directions are taken XOR `turn`. */
LQ_SITE lq_matrix md_path(lq_view gauge, lq_site site, long path, int turn) {
  lq_matrix product = lq_matrix_diagonal(1);
  LQ_ROLLED
  for (long rest = path; rest; rest >>= 4) {
    const lq_matrix link = lq_walk(gauge, &site, (int)(rest & 3) ^ turn, rest & MD_BACK ? -1 : 1);
    product = rest == path ? link : lq_matrix_mul(product, link);
  }
  return product;
}

/* The index is the path. */
LQ_KERNEL_ARGUMENTS(md_trace_loops, AROUND(links, gauge, a->reach), VALUE(int, reach), VALUES(long, paths, MD_PATHS),
                    EXACT_SUMS(trace, 2))
LQ_KERNEL(md_trace_loops) {
  const lq_cplx trace = lq_matrix_trace(md_path(a->gauge, site, a->paths[index], 0));
  lq_exact_add(a->trace, 0, trace.re);
  lq_exact_add(a->trace, 1, trace.im);
}

/* P += TA(U sum weights paths) for the direction mu XOR index, where the paths are those of mu and lead from the link's
 * end back to its start. */
LQ_KERNEL_ARGUMENTS(md_push_loops, UPDATES(links, momenta), AROUND(links, gauge, a->reach), VALUE(int, reach),
                    VALUE(int, mu), VALUE(int, count), VALUES(long, paths, MD_PATHS), VALUES(double, weights, MD_PATHS))
LQ_KERNEL(md_push_loops) {
  const int mu = a->mu ^ index;
  const lq_site end = lq_step(site, mu, 1);
  lq_matrix sum = lq_matrix_diagonal(0);
  LQ_ROLLED
  for (int i = 0; i < a->count; i++)
    sum = lq_matrix_scale_add(lq_splat((lq_number)a->weights[i]), md_path(a->gauge, end, a->paths[i], index), sum);
  md_push(a->momenta, site, mu, 1, lq_matrix_mul(lq_link(a->gauge, site, mu), sum));
}

#endif
