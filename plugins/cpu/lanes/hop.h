/* The hop, a vector of sites at a time. The links are unpacked once, and serve every slice of the batch. */
#ifndef LQ_CPU_LANES_HOP_H
#define LQ_CPU_LANES_HOP_H

#include "cpu/lanes/legs.h"

enum { LINE = 64, PREFETCH_VECTORS = 3 }; /* bytes of a cache line; how far ahead in the walk memory is asked for */

/* One upper spin of the two legs of a direction. One leg takes v_upper + i^k v_lower, and the other v_upper - i^k
 * v_lower. A loop over such steps is faster than their unrolled code, which would not fit the cache of decoded
 * instructions. */
typedef struct hop_step {
  int plus, minus;   /* faces */
  long upper, lower; /* where the two spins start in a spinor, in bytes */
} hop_step;

/* The memory traffic of the neighbouring slices or vectors: what the next will read, and what the last has left to
 * store. It is done a little at a time between the multiplications, because a core has few requests in flight, and the
 * hardware does not foresee so many streams. */
typedef struct hop_traffic {
  const char *spinor[8];
  const char *links; /* NULL once they have been asked for */
  long link_bytes;
  const lq_cplx *result;
  lq_cplx *destination; /* NULL if there is nothing to store */
} hop_traffic;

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

/* What one step asks for: a spinor and a link. A core stalls when it has too many requests in flight, so they are
 * spread over the step's products. Asking in bursts made the 64-bit hop 3 to 6% slower on a Zen 3. */
typedef struct step_requests {
  const char *spinor, *link;
  long link_bytes; /* a constant */
} step_requests;

enum { STEP_PRODUCTS = 18 }; /* the entries of two links */

/* The lines that start in one product's share of @p bytes. */
LQ_SITE void prefetch_share(const char *p, long bytes, int product) {
#pragma GCC unroll 24
  for (long offset = 0; offset < bytes; offset += LINE)
    if (offset * STEP_PRODUCTS / bytes == product) __builtin_prefetch(p + offset);
}

/* Each entry is used twice. The compiler would read it twice, and loads are what a core runs out of first. */
LQ_SITE lq_cplx in_registers(lq_cplx z) {
#if CPU_VECTOR_BYTES > 16
  __asm__ volatile("" : "+v"(z.re), "+v"(z.im));
#endif
  return z;
}

/* w = link (upper + i^power lower), or with no `lower`, link upper. Any @p requests are those of a step, of which
 * this is the first or second @p leg. */
LQ_SITE void multiply_leg(lq_cplx *w, hop_link link, const lq_cplx *upper, const lq_cplx *lower, int power, int colours,
                          const step_requests *requests, int leg) {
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
      if (!requests) continue;
      prefetch_share(requests->spinor, 12 * sizeof(lq_cplx), 9 * leg + 3 * b + a);
      prefetch_share(requests->link, requests->link_bytes, 9 * leg + 3 * b + a);
    }
  }
}

/* For lines that another core may hold, and must first give up. */
LQ_SITE void prefetch_to_write(const char *p, long bytes) {
  for (long offset = 0; offset < bytes; offset += LINE) __builtin_prefetch(p + offset, 1);
}

/* One of six parts of the result, past the caches. */
LQ_SITE void stream_part(const hop_traffic *traffic, long part) {
  const lq_real *from = &traffic->result[2 * part].re;
  lq_real *to = &traffic->destination[2 * part].re;
  LQ_UNROLL
  for (int i = 0; i < 4; i++) lane_stream(to + i, from[i]);
}

/* Taking both legs at once just fits 16 registers, and halves the traffic to the sum, which does not. */
LQ_SITE void add_step(lq_cplx *sum, const hop_legs *legs, const hop_step *step, int k, bool first, int colours,
                      const step_requests *requests) {
  lq_cplx w[2][LQ_MAX_COLOURS];
  LQ_UNROLL
  for (int leg = 0; leg < 2; leg++) {
    const int face = leg ? step->minus : step->plus;
    multiply_leg(w[leg], legs->link[face], spin_at(legs->spinor[face], step->upper),
                 spin_at(legs->spinor[face], step->lower), k + 2 * leg, colours, requests, leg);
  }
  lq_cplx *upper = spin_at(sum, step->upper);
  lq_cplx *lower = spin_at(sum, step->lower);
  LQ_UNROLL
  for (int a = 0; a < colours; a++) {
    const lq_cplx both = lq_add(w[0][a], w[1][a]);
    const lq_cplx difference = lq_turn(3 * k, lq_sub(w[0][a], w[1][a]));
    upper[a] = first ? both : lq_add(upper[a], both);
    lower[a] = first ? difference : lq_add(lower[a], difference);
  }
}

/* The first two steps are one direction's, and so reach all four spins. Each step asks for @p link_pairs of a link. */
LQ_SITE void add_steps(lq_cplx *sum, const hop_legs *legs, const hop_step step[8], const hop_traffic *traffic,
                       int colours, long link_pairs) {
  static const long start[] = { 0, 2, 4, 8 };
  LQ_UNROLL
  for (int group = 0; group < 3; group++) {
#pragma GCC unroll 1
    for (long i = start[group]; i < start[group + 1]; i++) {
      const step_requests requests = { colours == 3 ? traffic->spinor[7 - i] : NULL,
                                       link_pairs ? traffic->links + i * traffic->link_bytes : NULL,
                                       link_pairs * (long)sizeof(lq_cplx) };
      if (colours == 3 && traffic->destination && i < 6) stream_part(traffic, i);
      add_step(sum, legs, &step[i], group / 2, group == 0, colours, colours == 3 ? &requests : NULL);
    }
  }
}

static __attribute__((noinline)) void wilson_slice(lq_cplx *sum, const hop_legs *legs, const hop_step step[8],
                                                   const hop_traffic *traffic) {
  if (!traffic->links)
    add_steps(sum, legs, step, traffic, 3, 0);
  else if (traffic->link_bytes > 6 * (long)sizeof(lq_cplx))
    add_steps(sum, legs, step, traffic, 3, 9);
  else
    add_steps(sum, legs, step, traffic, 3, 6);
}

static __attribute__((noinline)) void coloured_slice(lq_cplx *sum, const hop_legs *legs, const hop_step step[8],
                                                     int colours) {
  if (colours == 8)
    add_steps(sum, legs, step, NULL, 8, 0);
  else
    add_steps(sum, legs, step, NULL, 6, 0);
}

/* Nearly all that a staggered hop reads is links. Unless they are NULL, those @p ahead are asked for, one at each leg.
 */
static __attribute__((noinline)) void staggered_slice(lq_cplx *out, const hop_legs *legs, const char *const ahead[2],
                                                      long link_bytes) {
  lq_cplx sum[3];
  lq_vector_zero(sum, 3);
  for (int face = 0; face < legs->stencil->faces; face++) {
    lq_cplx w[3];
    for (long offset = 0; ahead && offset < link_bytes; offset += LINE)
      __builtin_prefetch(ahead[face / 8] + face % 8 * link_bytes + offset, 0, 2);
    multiply_leg(w, legs->link[face], legs->spinor[face], NULL, -1, 3, NULL, 0);
    LQ_UNROLL
    for (int a = 0; a < 3; a++) sum[a] = lq_add(sum[a], w[a]);
  }
  lq_vector_copy(out, sum, 3);
}

static __attribute__((noinline)) void apply_epilogue(lq_cplx *sum, lq_call c, int slot, int slice, double *sums) {
  const lq_format *out = &c.fixed->hop.out;
  lq_real norm = lq_splat(0);
  lq_cplx dot = lq_zero();
  if (out->pairs == 12)
    lq_hop_epilogue(sum, 12, c, slot, slice, &norm, &dot);
  else if (out->pairs == 3)
    lq_hop_epilogue(sum, 3, c, slot, slice, &norm, &dot);
  else
    lq_hop_epilogue(sum, out->pairs, c, slot, slice, &norm, &dot);
  if (!c.fixed->sums) return;
  sums += (long)(slice / (out->flavours * out->ls)) * c.fixed->sums;
  if (c.fixed->hop.norm) sums[0] += lane_total(norm);
  if (c.fixed->hop.y.pairs) {
    sums[c.fixed->sums - 2] += lane_total(dot.re);
    sums[c.fixed->sums - 1] += lane_total(dot.im);
  }
}

/* A stretch of the walk. */
typedef struct hop_run {
  hop_legs legs;
  hop_step step[8];
  hop_traffic traffic;
  lq_cplx sum[2][4 * LQ_MAX_COLOURS]; /* this slice's and the last one's */
  int turn;
} hop_run;

static void wilson_vector(hop_run *run, lq_call c, const cpu_walk *walk, int i, double *sums) {
  const lq_format *out = &c.fixed->hop.out;
  const int slot = walk->order[i] * LANES;
  const long next = walk->order[MIN(i + 1, walk->count - 1)];
  const long record = out->record;
  hop_traffic *traffic = &run->traffic;
  traffic->link_bytes = c.fixed->hop.links.record;
  traffic->links = c.args->hop.links.data + 8 * next * traffic->link_bytes;
  __builtin_prefetch(walk->stencil->neighbours + 8L * walk->order[MIN(i + PREFETCH_VECTORS, walk->count - 1)] + 7);
  for (int slice = 0; slice < out->slices; slice++) {
    lq_cplx *sum = run->sum[run->turn ^= 1];
    if (slice + 1 < out->slices) {
      LQ_UNROLL
      for (int face = 0; face < 8; face++) traffic->spinor[face] = run->legs.first_slice[face] + (slice + 1) * record;
    } else {
      LQ_UNROLL
      for (int face = 0; face < 8; face++)
        traffic->spinor[face] = first_slice_of(c, walk->stencil->neighbours[8 * next + face]);
    }
    legs_at_slice(&run->legs, c, 8, slice);
    wilson_slice(sum, &run->legs, run->step, traffic);
    if (!c.fixed->hop.plain) apply_epilogue(sum, c, slot, slice, sums);
    traffic->links = NULL;
    traffic->result = sum;
    if (out->streaming && out->precision == CPU_BITS)
      traffic->destination = (lq_cplx *)(c.args->hop.out.data + record_offset(out, slot, slice));
    else
      LQ_STORE(sum, 12, c, hop.out, slot, slice);
  }
}

static void other_vector(hop_run *run, lq_call c, const cpu_walk *walk, int i, double *sums) {
  const lq_format *out = &c.fixed->hop.out;
  const int slot = walk->order[i] * LANES;
  const long link_bytes = c.fixed->hop.links.record;
  const long next = 8 * link_bytes * walk->order[MIN(i + 1, walk->count - 1)];
  const char *far = c.args->hop.long_links.data;
  const char *const ahead[2] = { c.args->hop.links.data + next, far ? far + next : NULL };
  lq_cplx *sum = run->sum[0];
  for (int slice = 0; slice < out->slices; slice++) {
    legs_at_slice(&run->legs, c, run->legs.stencil->faces, slice);
    if (out->spins == 1)
      staggered_slice(sum, &run->legs, slice == 0 ? ahead : NULL, link_bytes);
    else
      coloured_slice(sum, &run->legs, run->step, out->colours);
    if (!c.fixed->hop.plain) apply_epilogue(sum, c, slot, slice, sums);
    LQ_STORE(sum, out->pairs, c, hop.out, slot, slice);
  }
}

/* A staggered vector that is in no batch uses each link once, so 16-bit links are widened on their way to the
 * multiplication, and not into a copy. The arithmetic is that of staggered_slice(), bit for bit. */
static bool is_lone_staggered(lq_call c) {
  const lq_fixed_hop *hop = &c.fixed->hop;
  return hop->in.spins == 1 && hop->in.slices == 1 && hop->links.pairs == 9 &&
         (c.fixed->depth == 1 || hop->long_links.pairs == 9);
}

LQ_SITE void add_lone_leg(lq_cplx *sum, hop_legs *legs, lq_call c, int face, const lq_format *format, const char *link,
                          bool shorts) {
  const cpu_neighbour entry = legs->neighbours[face];
  const lq_cplx *v = (const lq_cplx *)first_slice_of(c, entry);
  lq_cplx widened[3];
  if (needs_collecting(c, entry, face)) {
    legs->spinor[face] = v;
    collect(legs, c, face, 0);
    v = legs->spinor[face];
  } else if (shorts) {
    load_shorts(widened, 3, &c.fixed->hop.in, v, 0);
    v = widened;
  }
  const short_record narrow = shorts ? short_record_at(link, 9, format, 0) : (short_record){ NULL };
  lq_cplx w[3];
  LQ_UNROLL
  for (int b = 0; b < 3; b++) {
    LQ_UNROLL
    for (int a = 0; a < 3; a++) {
      const lq_cplx u = in_registers(shorts ? short_entry(narrow, 3 * a + b) : ((const lq_cplx *)link)[3 * a + b]);
      w[a] = b ? lq_mul_add(u, v[b], w[a]) : lq_mul(u, v[b]);
    }
  }
  LQ_UNROLL
  for (int a = 0; a < 3; a++) sum[a] = lq_add(sum[a], w[a]);
}

/* Each leg asks for its link of the next vector. Threads divide the time slices among them, so the neighbours in time
 * and the place of the result are often in another core's cache, and are asked for too. */
LQ_SITE void lone_staggered_vector(hop_legs *legs, lq_call c, const cpu_walk *walk, int i, double *sums, bool shorts) {
  const int slot = walk->order[i] * LANES;
  const int next = walk->order[MIN(i + 1, walk->count - 1)] * LANES;
  const long link_bytes = shorts ? 18 * sizeof(lane_shorts) + sizeof(lane_floats) : 9 * sizeof(lq_cplx);
  const long vector_bytes = shorts ? 6 * sizeof(lane_shorts) + sizeof(lane_floats) : 3 * sizeof(lq_cplx);
  const cpu_neighbour *next_neighbours = walk->stencil->neighbours + (long)next / LANES * walk->stencil->faces;
  prefetch_to_write(c.args->hop.out.data + record_offset(&c.fixed->hop.out, next, 0), vector_bytes);
  lq_cplx sum[3];
  lq_vector_zero(sum, 3);
  legs->neighbours = walk->stencil->neighbours + (long)walk->order[i] * walk->stencil->faces;
  for (int first = 0; first < walk->stencil->faces; first += 8) {
    const lq_format *format = first ? &c.fixed->hop.long_links : &c.fixed->hop.links;
    const char *links = first ? c.args->hop.long_links.data : c.args->hop.links.data;
    const char *link = links + record_offset(format, slot, 0);
    const char *ahead = links + record_offset(format, next, 0);
    for (int face = first; face < first + 8; face++, link += format->record, ahead += format->record) {
      LQ_UNROLL
      for (long line = 0; line < link_bytes; line += LINE) __builtin_prefetch(ahead + line, 0, 2);
      if (face % 8 / 2 == 3) prefetch(first_slice_of(c, next_neighbours[face]), vector_bytes);
      add_lone_leg(sum, legs, c, face, format, link, shorts);
    }
  }
  if (!c.fixed->hop.plain) apply_epilogue(sum, c, slot, 0, sums);
  LQ_STORE(sum, 3, c, hop.out, slot, 0);
}

static __attribute__((noinline)) void run_lone_staggered(hop_legs *legs, lq_call c, const cpu_walk *walk, int first,
                                                         int end, double *sums) {
  if (CPU_BITS == 32 && c.fixed->hop.in.precision == 16)
    for (int i = first; i < end; i++) lone_staggered_vector(legs, c, walk, i, sums, true);
  else
    for (int i = first; i < end; i++) lone_staggered_vector(legs, c, walk, i, sums, false);
}

static void run_hop(const lq_launch *launch, const void *data, int first, int end, double *sums) {
  const cpu_walk *walk = data;
  const lq_call c = lq_call_of(launch);
  hop_run run;
  run.legs.stencil = walk->stencil;
  if (is_lone_staggered(c)) {
    run_lone_staggered(&run.legs, c, walk, first, end, sums);
    return;
  }
  run.traffic.destination = NULL;
  run.turn = 0;
  list_steps(run.step, c.fixed->hop.in.colours, c.fixed->hop.dagger);
  for (int i = first; i < end; i++) {
    legs_at_vector(&run.legs, c, walk->order[i]);
    if (c.fixed->hop.in.pairs == 12)
      wilson_vector(&run, c, walk, i, sums);
    else
      other_vector(&run, c, walk, i, sums);
  }
  for (int part = 0; part < 6 && run.traffic.destination; part++) stream_part(&run.traffic, part);
}

#endif
