/* The hop, a vector of sites at a time. The links are unpacked once, and serve every slice of the batch. */
#ifndef LQ_CPU_LANES_HOP_H
#define LQ_CPU_LANES_HOP_H

#include "cpu/lanes/legs.h"

enum { LINE = 64 };

/* One upper spin of the two legs of a direction. One leg takes v_upper + i^k v_lower, and the other v_upper - i^k
 * v_lower. A loop over such steps is faster than their unrolled code, which would not fit the cache of decoded
 * instructions. */
typedef struct hop_step {
  int plus, minus;   /* faces */
  long upper, lower; /* where the two spins start in a spinor, in bytes */
} hop_step;

/* What the next slice or vector will read. It is asked for a little at a time between the multiplications, because a
 * core has few requests in flight, and the hardware does not foresee so many streams. */
typedef struct hop_future {
  const char *spinor[8];
  const char *links; /* NULL once they have been asked for */
  long link_bytes;
} hop_future;

/* The four steps with k = 0, then the four with k = 1. */
static void list_steps(hop_step step[8], int colours, int dagger) {
  int count[2] = { 0, 4 };
  for (int mu = 0; mu < 4; mu++)
    for (int s = 0; s < 2; s++) {
      const int forward = lq_gamma_power(mu, s) + 2 * lq_leg_minus(2 * mu, dagger);
      const int plus = 2 * mu + forward / 2 % 2;
      const long spin = colours * (long)sizeof(lq_cplx);
      step[count[forward % 2]++] = (hop_step){ plus, plus ^ 1, s * spin, lq_gamma_column(mu, s) * spin };
    }
}

/* The sum is hidden from the compiler, which would otherwise compute an address for each component. */
LQ_SITE lq_cplx *spin_at(const lq_cplx *v, long offset) {
  char *start = (char *)v + offset;
  __asm__("" : "+r"(start));
  return (lq_cplx *)start;
}

LQ_SITE void prefetch(const char *p, long bytes) {
  LQ_UNROLL
  for (long offset = 0; offset < bytes; offset += LINE) __builtin_prefetch(p + offset);
}

/* Each entry is used twice. The compiler would read it twice, and loads are what a core runs out of first. */
LQ_SITE lq_cplx in_registers(lq_cplx z) {
#if CPU_VECTOR_BYTES > 16
  __asm__ volatile("" : "+v"(z.re), "+v"(z.im));
#endif
  return z;
}

/* w = link (upper + i^power lower), or with no `lower`, link upper. */
LQ_SITE void multiply_leg(lq_cplx *w, hop_link link, const lq_cplx *upper, const lq_cplx *lower, int power,
                          int colours) {
  LQ_UNROLL
  for (int b = 0; b < colours; b++) {
    const lq_cplx half = power < 0 ? upper[b] : lq_add(upper[b], lq_turn(power, lower[b]));
    if (colours != 3) {
      lq_column_add(w, link.rows, b, half, colours);
      continue;
    }
    LQ_UNROLL
    for (int a = 0; a < 3; a++) {
      const lq_cplx entry = in_registers(link_entry(link, 3 * a + b));
      w[a] = b ? lq_mul_add(entry, half, w[a]) : lq_mul(entry, half);
    }
  }
}

/* Taking both legs at once just fits 16 registers, and halves the traffic to the sum, which does not. */
LQ_SITE void add_step(lq_cplx *sum, const hop_legs *legs, const hop_step *step, int k, int colours) {
  lq_cplx w[2][LQ_MAX_COLOURS];
  LQ_UNROLL
  for (int leg = 0; leg < 2; leg++) {
    const int face = leg ? step->minus : step->plus;
    multiply_leg(w[leg], legs->link[face], spin_at(legs->spinor[face], step->upper),
                 spin_at(legs->spinor[face], step->lower), k + 2 * leg, colours);
  }
  lq_cplx *upper = spin_at(sum, step->upper);
  lq_cplx *lower = spin_at(sum, step->lower);
  LQ_UNROLL
  for (int a = 0; a < colours; a++) {
    upper[a] = lq_add(upper[a], lq_add(w[0][a], w[1][a]));
    lower[a] = lq_add(lower[a], lq_turn(3 * k, lq_sub(w[0][a], w[1][a])));
  }
}

LQ_SITE void add_steps(lq_cplx *sum, const hop_legs *legs, const hop_step step[8], const hop_future *future,
                       int colours) {
  const long spinor = 12 * sizeof(lq_cplx);
  LQ_UNROLL
  for (int i = 0; i < 4 * colours; i++) sum[i] = lq_complex(legs->zero, legs->zero);
  LQ_UNROLL
  for (int k = 0; k < 2; k++) {
#pragma GCC unroll 1
    for (int i = 4 * k; i < 4 * k + 4; i++) {
      if (colours == 3 && future->spinor[i]) prefetch(future->spinor[i], spinor);
      if (colours == 3 && future->links) {
        prefetch(future->links + i * future->link_bytes, spinor / 2);
        if (future->link_bytes > spinor / 2) prefetch(future->links + i * future->link_bytes + spinor / 2, spinor / 4);
      }
      add_step(sum, legs, &step[i], k, colours);
    }
  }
}

static __attribute__((noinline)) void wilson_slice(lq_cplx *sum, const hop_legs *legs, const hop_step step[8],
                                                   const hop_future *future) {
  add_steps(sum, legs, step, future, 3);
}

static __attribute__((noinline)) void coloured_slice(lq_cplx *sum, const hop_legs *legs, const hop_step step[8],
                                                     int colours) {
  if (colours == 8)
    add_steps(sum, legs, step, NULL, 8);
  else
    add_steps(sum, legs, step, NULL, 6);
}

static __attribute__((noinline)) void staggered_slice(lq_cplx *out, const hop_legs *legs) {
  lq_cplx sum[3];
  lq_vector_zero(sum, 3);
  for (int face = 0; face < legs->stencil->faces; face++) {
    lq_cplx w[3];
    multiply_leg(w, legs->link[face], legs->spinor[face], NULL, -1, 3);
    LQ_UNROLL
    for (int a = 0; a < 3; a++) sum[a] = lq_add(sum[a], w[a]);
  }
  lq_vector_copy(out, sum, 3);
}

static __attribute__((noinline)) void finish_slice(lq_cplx *sum, lq_call c, int slot, int slice, double *sums) {
  const lq_format *out = &c.fixed->field[HOP_OUT];
  lq_real norm = lq_splat(0);
  lq_cplx dot = lq_zero();
  if (out->pairs == 12)
    lq_hop_finish(sum, 12, c, slot, slice, &norm, &dot);
  else
    lq_hop_finish(sum, out->pairs, c, slot, slice, &norm, &dot);
  if (!c.fixed->sums) return;
  sums += (long)(slice / (out->flavours * out->ls)) * c.fixed->sums;
  if (c.fixed->option[HOP_NORM]) sums[0] += lane_total(norm);
  if (c.fixed->field[HOP_Y].pairs) {
    sums[c.fixed->sums - 2] += lane_total(dot.re);
    sums[c.fixed->sums - 1] += lane_total(dot.im);
  }
}

static void wilson_vector(hop_legs *legs, const hop_step step[8], lq_call c, const cpu_walk *walk, int i,
                          double *sums) {
  const lq_format *in = &c.fixed->field[HOP_IN];
  const lq_format *links = &c.fixed->field[HOP_LINKS];
  const long soon = walk->order[MIN(i + 2, walk->count - 1)];
  const cpu_neighbour *next = walk->stencil->neighbours + 8L * walk->order[MIN(i + 1, walk->count - 1)];
  hop_future future;
  future.links = c.args->field[HOP_LINKS] + 8 * soon * links->record;
  future.link_bytes = links->record;
  future.spinor[3] = future.spinor[7] = NULL;
  __builtin_prefetch(walk->stencil->neighbours + 8 * soon + 15);
  for (int slice = 0; slice < in->slices; slice++) {
    lq_cplx sum[4 * LQ_MAX_COLOURS];
    /* The neighbours along x were those along y a moment ago. */
    LQ_UNROLL
    for (int face = 2; face < 8; face++)
      future.spinor[face < 5 ? face - 2 : face - 1] = slice + 1 < in->slices
                                                        ? legs->first_slice[face] + (long)(slice + 1) * in->record
                                                        : first_slice_of(c, next[face]);
    legs_at_slice(legs, c, 8, slice);
    wilson_slice(sum, legs, step, &future);
    finish_slice(sum, c, walk->order[i] * LANES, slice, sums);
    future.links = NULL;
  }
}

static void other_vector(hop_legs *legs, const hop_step step[8], lq_call c, int vector, double *sums) {
  const lq_format *in = &c.fixed->field[HOP_IN];
  for (int slice = 0; slice < in->slices; slice++) {
    lq_cplx sum[4 * LQ_MAX_COLOURS];
    legs_at_slice(legs, c, legs->stencil->faces, slice);
    if (in->spins == 1)
      staggered_slice(sum, legs);
    else
      coloured_slice(sum, legs, step, in->colours);
    finish_slice(sum, c, vector * LANES, slice, sums);
  }
}

static void run_hop(const lq_launch *launch, const void *data, int first, int end, double *sums) {
  const cpu_walk *walk = data;
  const lq_call c = { &launch->fixed, &launch->args };
  hop_step step[8];
  hop_legs legs;
  legs.stencil = walk->stencil;
  legs.zero = lq_splat(0);
  list_steps(step, c.fixed->field[HOP_IN].colours, c.fixed->option[HOP_DAGGER]);
  for (int i = first; i < end; i++) {
    legs_at_vector(&legs, c, walk->order[i]);
    if (c.fixed->field[HOP_IN].pairs == 12)
      wilson_vector(&legs, step, c, walk, i, sums);
    else
      other_vector(&legs, step, c, walk->order[i], sums);
  }
}

#endif
