/* Eigenvectors at one end of the spectrum of a Hermitian map. docs/eigenvectors.md describes the method. */
#ifndef LQ_CORE_EIGEN_H
#define LQ_CORE_EIGEN_H

#include "core/eigen/subspace.h"
#include "core/solver/map.h"

typedef struct lq_eigenproblem {
  lq_map matrix;
  lq_field model;   /* the lattice, backend and shape of its vectors, with no memory; its batch is the block */
  double dimension; /* a multiple of the block */
  lq_status (*confine)(void *self, lq_field *x); /* of the matrix: clears the part that is no unknown; or NULL */
  int count;
  bool largest;
  double tolerance; /* on each residual; 0 for what deflation needs */
  int max_iterations;
} lq_eigenproblem;

/* The block that suits so many vectors of this shape. */
int lq_eigen_block(const lq_field_shape *shape, int count);

/* How many vectors the basis holds while they are sought, and afterwards. */
int lq_eigen_basis_size(const lq_eigenproblem *problem);
int lq_eigen_kept_size(const lq_eigenproblem *problem);

/* ---- filter.c ---- */

/* The Chebyshev polynomial that stays within 1 from `cutoff` to `far`, and grows from there towards `near`. These are
 * values of the matrix, or of its negative if the largest are sought. */
typedef struct lq_filter {
  double near, cutoff, far;
  int degree;
} lq_filter;

/* The three blocks that the calls below work in, and a count of the matrix's uses. */
typedef struct lq_eigen_work {
  const lq_eigenproblem *problem;
  lq_field *block, *other, *applied;
  int iterations;
  long seed;
} lq_eigen_work;

lq_status lq_eigen_work_init(lq_eigen_work *work, const lq_eigenproblem *problem);
void lq_eigen_work_clear(lq_eigen_work *work);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_eigen_work, lq_eigen_work_clear)

/* Fresh noise, in the matrix's own space. */
lq_status lq_eigen_noise(lq_eigen_work *work, lq_field *block);

/* Move the cutoff, and choose the degree that suits it. */
void lq_filter_set_cutoff(lq_filter *filter, double cutoff);

/* block = p(A) block. The work's fields may change places. */
lq_status lq_filter_apply(const lq_filter *filter, lq_eigen_work *work);

/* Where the polynomial has this value, which is at least 1. */
double lq_filter_invert(const lq_filter *filter, double value);

/* ---- survey.c ---- */

/* Estimate the spectrum's ends and its density, and choose the filter from them. */
lq_status lq_eigen_survey(lq_eigen_work *work, lq_filter *filter);

/* From one such survey: about where the problem's count of values ends, and twice, four and eight times as many. */
enum { LQ_DOUBLINGS = 4 };
typedef struct lq_forecast {
  double last[LQ_DOUBLINGS], far;
} lq_forecast;
lq_status lq_eigen_forecast(const lq_eigenproblem *problem, lq_forecast *forecast);

/* ---- dense.c ---- */

/* Replace the Hermitian n by n matrix, of which the upper triangle is given, by its eigenvectors. The values fall.
 * Collective, so that all ranks have the same bits. */
lq_status lq_dense_eigenvectors(lq_context *context, int n, double complex *matrix, double *values);

/* ---- lanczos.c ---- */

/* Fill the empty @p basis, and add to the @p iterations. Running out of those is no failure, but leaves fewer vectors
 * @p found, among which none is missing. */
lq_status lq_lanczos_run(const lq_eigenproblem *problem, lq_subspace *basis, int *found, int *iterations);

/* ---- measure.c ---- */

/* In 64 bits, for the problem's count of vectors: their Rayleigh quotients, unless the values are @p given, and their
 * residuals. The values of a degenerate group are put in order. */
lq_status lq_eigen_measure(const lq_eigenproblem *problem, const lq_subspace *basis, bool given, double *values,
                           double *residuals);

#endif
