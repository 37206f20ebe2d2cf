/* A dense matrix in the fifth dimension. A thread block takes one block of sites, and unpacks their slices and the
 * matrix once. Each warp then computes a few rows. */
#ifndef LQ_CUDA_FIFTH_CUH
#define LQ_CUDA_FIFTH_CUH

#include "cuda/kernel/staged.cuh"
#include "kernels/solver/local.h"

constexpr int LS = lq_constants.fifth.out.ls;
constexpr int ROWS = lq_constants.fifth.rows;
constexpr int PARTS = lq_constants.fifth.real ? 1 : 2;

/* What the rows of one warp need of a column. */
struct __align__(ROWS % 2 ? 8 : 16) column_part {
  lq_real entry[ROWS][2][PARTS]; /* for each chirality */
};

LQ_TUNED_KERNEL(fifth_staged, fifth) {
  const lq_format staged = staged_format(FIFTH_PAIRS, LS);
  column_part *matrix = (column_part *)(lq_shared + LS * staged.record);
  const int lane = threadIdx.x % CUDA_WARP;
  const int warp = threadIdx.x / CUDA_WARP;
  const int slot = item / LQ_THREADS * CUDA_WARP + lane;
  const int first = bin * LS + warp * ROWS;
  lq_cplx sum[ROWS][FIFTH_PAIRS];
  LQ_UNROLL
  for (int r = 0; r < ROWS; r++) LQ_LOAD(sum[r], FIFTH_PAIRS, c, fifth.in, slot, first + r);
  for (int i = threadIdx.x; i < 2 * LS * LS; i += LQ_THREADS) {
    const int row = i / LS % LS;
    LQ_UNROLL
    for (int k = 0; k < PARTS; k++)
      matrix[row / ROWS * LS + i % LS].entry[row % ROWS][i / (LS * LS)][k] =
        (lq_real)__ldg(c.args->fifth.matrix + 2 * i + k);
  }
  LQ_UNROLL
  for (int r = 0; r < ROWS; r++) {
    lq_record_store(sum[r], FIFTH_PAIRS, &staged, lq_shared, lane, warp * ROWS + r);
    lq_fifth_begin(sum[r], c, slot, first + r);
  }
  __syncthreads();
#pragma unroll 2
  for (int column = 0; column < LS; column++) {
    const column_part part = matrix[warp * LS + column];
    lq_cplx v[FIFTH_PAIRS];
    lq_record_load(v, FIFTH_PAIRS, &staged, lq_shared, lane, column);
    LQ_UNROLL
    for (int r = 0; r < ROWS; r++)
      lq_fifth_add(sum[r], c, lq_complex(part.entry[r][0][0], part.entry[r][0][PARTS - 1]),
                   lq_complex(part.entry[r][1][0], part.entry[r][1][PARTS - 1]), v);
  }
  LQ_UNROLL
  for (int r = 0; r < ROWS; r++) LQ_STORE(sum[r], FIFTH_PAIRS, c, fifth.out, slot, first + r);
}

#endif
