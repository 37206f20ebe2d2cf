/* The small eigenproblems, on the host. */
#include "core/eigen/eigen.h"

#include <lapacke.h>
#include <math.h>

static lq_status diagonalise(int n, double complex *matrix, double *values) {
  const long entries = (long)n * n;
  const lapack_int complexes = (lapack_int)entries + 66 * n; /* beyond the least, for blocked reflections */
  const lapack_int reals = 1 + 5 * n + 2 * (lapack_int)entries;
  const lapack_int integers = 3 + 5 * n;
  g_autofree double complex *complex_work = NULL;
  g_autofree double *real_work = NULL;
  g_autofree lapack_int *integer_work = NULL;
  LQ_TRY(LQ_NEW_LOCAL(complex_work, (size_t)complexes));
  LQ_TRY(LQ_NEW_LOCAL(real_work, (size_t)reals));
  LQ_TRY(LQ_NEW_LOCAL(integer_work, (size_t)integers));
  bool finite = true;
  for (long i = 0; i < entries; i++) {
    finite &= isfinite(creal(matrix[i]) + cimag(matrix[i]));
    matrix[i] = -matrix[i]; /* LAPACK's values rise */
  }
  if (!finite || LAPACKE_zheevd_work(LAPACK_COL_MAJOR, 'V', 'U', n, matrix, n, values, complex_work, complexes,
                                     real_work, reals, integer_work, integers) != 0)
    return lq_fail(LQ_ERR_CONVERGENCE,
                   "the eigensolver's vectors hold NaN or infinity; check that the matrix is Hermitian and finite");
  for (int i = 0; i < n; i++) values[i] = -values[i];
  return LQ_OK;
}

lq_status lq_dense_eigenvectors(lq_context *context, int n, double complex *matrix, double *values) {
  LQ_TRY(lq_agree(context, context->ranks.rank == 0 ? diagonalise(n, matrix, values) : LQ_OK));
  LQ_TRY(lq_broadcast(context, matrix, (size_t)n * (size_t)n * sizeof *matrix, 0));
  return lq_broadcast(context, values, (size_t)n * sizeof *values, 0);
}
