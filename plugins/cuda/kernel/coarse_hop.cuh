/* The coarse hop. A thread block takes one site and VECTORS vectors, with a group of threads for each face. A thread
 * owns the two rows of one colour: it reads each matrix entry once, and the inputs from shared memory. */
#ifndef LQ_CUDA_COARSE_HOP_CUH
#define LQ_CUDA_COARSE_HOP_CUH

#include "kernels/solver/coarse.h"

constexpr int COLOURS = lq_constants.coarse.out.colours;
constexpr int TERMS = lq_constants.coarse.faces ? lq_constants.coarse.faces : 1;
constexpr int VECTORS = lq_constants.coarse.vectors;
constexpr int GROUPS = lq_constants.coarse.groups;
constexpr int AHEAD = COLOURS % 2 ? 1 : 2; /* colours whose columns are fetched before they are needed */

struct __align__(16) spin_pair {
  lq_cplx spin[2];
};

/* An odd stride keeps two groups in one warp on different banks. */
LQ_SITE spin_pair &staged(int vector, int group, int colour) {
  return ((spin_pair *)lq_shared)[(vector * GROUPS + group) * (COLOURS | 1) + colour];
}

LQ_SITE void load_columns(lq_cplx column[AHEAD][2][2], lq_call c, int slot, int face, int first) {
  LQ_UNROLL
  for (int i = 0; i < 2 * AHEAD; i++)
    LQ_LOAD(column[i / 2][i % 2], 2, c, coarse.matrices, slot, (2 * face + i % 2) * COLOURS + first + i / 2);
}

LQ_SITE void add_face(spin_pair sum[VECTORS], lq_call c, int slot, int face, int group) {
  lq_cplx next[AHEAD][2][2];
  load_columns(next, c, slot, face, 0);
#pragma unroll 1
  for (int first = 0; first < COLOURS; first += AHEAD) {
    lq_cplx column[AHEAD][2][2];
    LQ_UNROLL
    for (int i = 0; i < 2 * AHEAD; i++) lq_vector_copy(column[i / 2][i % 2], next[i / 2][i % 2], 2);
    load_columns(next, c, slot, face, min(first + AHEAD, COLOURS - AHEAD));
    LQ_UNROLL
    for (int i = 0; i < AHEAD * VECTORS; i++) {
      const spin_pair in = staged(i % VECTORS, group, first + i / VECTORS);
      lq_cplx *to = sum[i % VECTORS].spin;
      LQ_UNROLL
      for (int k = 0; k < 4; k++) to[k % 2] = lq_mul_add(column[i / VECTORS][k / 2][k % 2], in.spin[k / 2], to[k % 2]);
    }
  }
}

LQ_TUNED_KERNEL(coarse_hop, coarse) {
  const int site = item / LQ_THREADS;
  const int group = threadIdx.x / COLOURS;
  const int colour = threadIdx.x % COLOURS;
  const bool works = group < GROUPS;
  spin_pair sum[VECTORS];
  LQ_UNROLL
  for (int v = 0; v < VECTORS; v++) lq_vector_zero(sum[v].spin, 2);
#pragma unroll 1
  for (int term = 0; term < TERMS; term += GROUPS) {
    const int face = c.args->coarse.first_face + term + group;
    if (works) {
      const lq_coarse_source source = lq_coarse_input(c, site, face);
      spin_pair in[VECTORS];
      LQ_UNROLL
      for (int v = 0; v < VECTORS; v++)
        lq_record_load(in[v].spin, 2, &c.fixed->coarse.in, source.base, source.first_slot + colour, bin * VECTORS + v);
      LQ_UNROLL
      for (int v = 0; v < VECTORS; v++) staged(v, group, colour) = in[v];
    }
    __syncthreads();
    if (works) add_face(sum, c, site * COLOURS + colour, face, group);
    __syncthreads();
  }
  LQ_UNROLL
  for (int v = 0; v < VECTORS; v++)
    if (works) staged(v, group, colour) = sum[v];
  __syncthreads();
  for (int v = group; works && v < VECTORS; v += GROUPS) {
    spin_pair total = staged(v, 0, colour);
    LQ_UNROLL
    for (int other = 1; other < GROUPS; other++) {
      const spin_pair share = staged(v, other, colour);
      total.spin[0] = lq_add(total.spin[0], share.spin[0]);
      total.spin[1] = lq_add(total.spin[1], share.spin[1]);
    }
    lq_coarse_finish(total.spin, c, site * COLOURS + colour, bin * VECTORS + v);
  }
}

#endif
