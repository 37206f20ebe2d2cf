/* The coarse hop, a site at a time. The lanes hold rows of a matrix, and the input's numbers are broadcast. */
#ifndef LQ_CPU_LANES_COARSE_HOP_H
#define LQ_CPU_LANES_COARSE_HOP_H

#include "cpu/lanes/record.h"

#include "kernels/solver/coarse.h"

/* Vectors of the batch whose sums fit the registers. */
enum { COARSE_TILE = CPU_VECTOR_BYTES == 64 ? 6 : 2, COARSE_GROUPS = LQ_MAX_NULL_VECTORS / LANES };

/* One site's numbers, as [group of colours][vector][spin]. */
typedef lq_cplx coarse_tile[COARSE_GROUPS][COARSE_TILE][2];

LQ_SITE void add_columns(lq_cplx sum[COARSE_TILE][2], coarse_tile in, lq_call c, int slot, int first_column) {
  const int colours = c.fixed->coarse.out.colours;
  lq_cplx held[COARSE_TILE][2];
  LQ_UNROLL
  for (int v = 0; v < COARSE_TILE; v++) lq_vector_copy(held[v], sum[v], 2);
  const lq_format *format = &c.fixed->coarse.matrices;
  const lq_cplx(*stored)[2] = (const void *)(c.args->coarse.matrices.data + record_offset(format, slot, first_column));
  lq_cplx widened[LANES][2];
  for (int spin = 0; spin < 2; spin++)
    for (int group = 0; group * LANES < colours; group++) {
      const int count = MIN(LANES, colours - group * LANES);
      const int first = spin * colours + group * LANES;
      for (int j = 0; j < count && format->precision != CPU_BITS; j++)
        LQ_LOAD(widened[j], 2, c, coarse.matrices, slot, first_column + first + j);
      const lq_cplx *column = format->precision == CPU_BITS ? stored[first] : widened[0];
      for (int j = 0; j < count; j++, column += 2) {
        LQ_UNROLL
        for (int v = 0; v < COARSE_TILE; v++) {
          const lq_number *number = (const lq_number *)&in[group][v][spin] + j;
          const lq_cplx factor = lq_complex(lq_splat(number[0]), lq_splat(number[LANES]));
          held[v][0] = lq_mul_add(column[0], factor, held[v][0]);
          held[v][1] = lq_mul_add(column[1], factor, held[v][1]);
        }
      }
    }
  LQ_UNROLL
  for (int v = 0; v < COARSE_TILE; v++) lq_vector_copy(sum[v], held[v], 2);
}

/* A ghost zone has its colours one after another, whatever the width of this rank's vectors. */
static void load_ghost(lq_cplx v[2], lq_call c, lq_coarse_source source, int group, int vector) {
  const lq_format *format = &c.fixed->coarse.ghost;
  lq_vector_zero(v, 2);
  for (int lane = 0; lane < LANES && group * LANES + lane < format->site_slots; lane++) {
    const long slot = source.first_slot + group * LANES + lane;
    const lq_number *reals = (const void *)(source.base + (slot * format->slices + vector) * format->record);
    for (long i = 0; i < 4; i++) ((lq_number *)v)[i * LANES + lane] = reals[i];
  }
}

static void coarse_hop_site(lq_call c, int site, int first, int count) {
  const lq_format *format = &c.fixed->coarse.in;
  const int groups = (format->colours + LANES - 1) / LANES;
  coarse_tile in;
  coarse_tile sum;
  memset(in, 0, sizeof in[0] * (size_t)groups);
  memset(sum, 0, sizeof sum[0] * (size_t)groups);
  for (int term = 0; term < MAX(1, c.fixed->coarse.faces); term++) {
    const int face = c.args->coarse.first_face + term;
    const lq_coarse_source source = lq_coarse_input(c, site, face);
    for (int group = 0; group < groups; group++)
      for (int v = 0; v < count; v++)
        if (source.ghost)
          load_ghost(in[group][v], c, source, group, first + v);
        else
          lq_record_load(in[group][v], 2, format, source.base, source.first_slot + group * LANES, first + v);
    for (int group = 0; group < groups; group++)
      add_columns(sum[group], in, c, site * format->site_slots + group * LANES, 2 * format->colours * face);
  }
  for (int group = 0; group < groups; group++)
    for (int v = 0; v < count; v++)
      lq_coarse_finish(sum[group][v], c, site * format->site_slots + group * LANES, first + v);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the type is cpu_range */
static void run_coarse_hop(const lq_launch *launch, G_GNUC_UNUSED const void *data, int first, int end,
                           G_GNUC_UNUSED double *sums) {
  const int batch = launch->args.bins;
  for (int site = first; site < end; site++)
    for (int vector = 0; vector < batch; vector += COARSE_TILE)
      coarse_hop_site(lq_call_of(launch), site, vector, MIN(COARSE_TILE, batch - vector));
}

#endif
