/* Block Lanczos with thick restarts (Wu and Simon, SIAM J. Matrix Anal. Appl. 22 (2000) 602) for the largest values of
 * B = p(A). With the basis V, whose last block is V_last, and the next block W, all orthonormal:
 *
 *   B V = V H + W R E^+, where V E = V_last.
 *
 * So an eigenvector y of H gives the Ritz vector V y, with a residual of |R E^+ y|.
 *
 * A Krylov space holds no more copies of a degenerate value than the block has vectors. Where it shows that many, the
 * converged vectors are kept, and another pass starts from fresh noise, until one adds nothing. */
#include "core/eigen/eigen.h"

#include <float.h>
#include <math.h>

enum { SMALL_BLOCK = 4, LARGE_BLOCK = 8 };

/* After this many steps of a pass, a value that the filter lifts has shown itself. */
enum { STEPS_TO_EMERGE = 20 };

/* Deflation's tolerance, over the distance of the cutoff from the end. The true residuals are a hundredth of that, and
 * deflated CG took the same iterations with anything from 0.03 to 3. */
static const double rough_tolerance = 0.5;

typedef struct lanczos {
  const lq_eigenproblem *problem;
  lq_context *context;
  lq_eigen_work work; /* its block is W */
  lq_subspace *basis;
  lq_filter filter;
  double tolerance, rounding;
  int block, capacity;
  int size;                 /* of V */
  int coupled;              /* the first vector of V that B W has a share of, but for rounding */
  int steps;                /* of this pass */
  int locked;               /* the vectors that it started with */
  double complex *h;        /* capacity by capacity: the upper triangle of H */
  double complex *y;        /* size by size: its eigenvectors */
  double complex *overlaps; /* of some of V with a block */
  double *ritz;             /* the eigenvalues of H, which fall */
  double *earlier;          /* those of A that the locked vectors had */
  double complex coupling[LARGE_BLOCK * LARGE_BLOCK]; /* R^+ R */
} lanczos;

static void lanczos_clear(lanczos *s) {
  lq_eigen_work_clear(&s->work);
  g_free(s->h);
  g_free(s->y);
  g_free(s->overlaps);
  g_free(s->ritz);
  g_free(s->earlier);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lanczos, lanczos_clear)

/* A larger block shares the links among more vectors, but needs more steps. A fifth dimension shares them already. */
int lq_eigen_block(const lq_field_shape *shape, int count) {
  return shape->ls > 1 || count < 2 * LARGE_BLOCK ? SMALL_BLOCK : LARGE_BLOCK;
}

int lq_eigen_basis_size(const lq_eigenproblem *problem) {
  const int block = problem->model.shape.batch;
  const int size = problem->count + MAX(problem->count / 2, 6 * block);
  return (int)fmin(lq_subspace_room((size + block - 1) / block * block), problem->dimension);
}

int lq_eigen_kept_size(const lq_eigenproblem *problem) {
  return lq_subspace_room(MAX(problem->count, MIN(lq_eigen_basis_size(problem), LQ_PANEL)));
}

/* ---- Extending the basis ---- */

/* Take V, from its vector @p first on, out of the block. The overlaps are added to @p column of H unless that is NULL,
 * and @p removed gets the sum of their squares. */
static lq_status project(lanczos *s, int first, double complex *column, double *removed) {
  const int count = s->size - first;
  *removed = 0;
  if (count == 0) return LQ_OK;
  LQ_TRY(lq_subspace_products(s->basis, first, count, s->work.block, s->overlaps));
  for (long j = 0; j < s->block; j++)
    for (long i = 0; i < count; i++) {
      double complex *overlap = &s->overlaps[i + count * j];
      if (column) column[first + i + s->capacity * j] += *overlap;
      *removed += creal(*overlap * conj(*overlap));
      *overlap = -*overlap;
    }
  return lq_subspace_combine(s->basis, first, count, s->overlaps, s->work.block, true);
}

/* block = block U D^(-1/2), for its Gram matrix U D U^+. @p norms gets D, and @p lost the number of directions, which
 * come last, that rounding hides in it. */
static lq_status normalise(lanczos *s, double complex *gram, double *norms, int *lost) {
  lq_field *block = s->work.block;
  const lq_subspace own = lq_subspace_of(&block);
  double complex u[LARGE_BLOCK * LARGE_BLOCK];
  LQ_TRY(lq_subspace_products(&own, 0, s->block, block, u));
  if (gram) memcpy(gram, u, sizeof u);
  LQ_TRY(lq_dense_eigenvectors(s->context, s->block, u, norms));
  const double least = fmax(s->rounding * norms[0], FLT_MIN);
  *lost = 0;
  for (int j = 0; j < s->block; j++) {
    *lost += norms[j] <= least;
    for (int i = 0; i < s->block; i++) u[i + s->block * j] /= sqrt(fmax(norms[j], least));
  }
  s->work.block = s->work.other;
  s->work.other = block;
  return lq_subspace_combine(&own, 0, s->block, u, s->work.block, false);
}

/* Make the block orthonormal, and orthogonal to V. A round is the last if it lost few digits. Where the Krylov space
 * has ended, rounding errors become the new directions, and where there are none, noise. */
static lq_status orthonormalise(lanczos *s, double complex *column) {
  enum { ROUNDS_BEFORE_NOISE = 3, MOST_ROUNDS = 12, LARGEST_CONDITION = 64 };
  for (int round = 0; round < MOST_ROUNDS; round++) {
    double removed = 0;
    double norms[LARGE_BLOCK];
    int lost = 0;
    LQ_TRY(project(s, 0, round ? NULL : column, &removed));
    LQ_TRY(normalise(s, round ? NULL : s->coupling, norms, &lost));
    if (!lost && norms[s->block - 1] >= fmax(removed, norms[0] / LARGEST_CONDITION)) return LQ_OK;
    if (!lost || round < ROUNDS_BEFORE_NOISE) continue;
    LQ_TRY(lq_eigen_noise(&s->work, s->work.applied));
    LQ_TRY(lq_field_copy_vectors(s->work.block, s->block - lost, s->work.applied, 0, lost));
  }
  return lq_fail(LQ_ERR_CONVERGENCE, "the eigensolver finds no more independent vectors; ask for fewer");
}

static bool is_whole_space(const lanczos *s) { return s->size == s->problem->dimension; }

/* W joins V, and B W gives the next. The large overlaps go first, so that one pass over all of V is enough. */
static lq_status step(lanczos *s) {
  double complex *column = s->h + (long)s->capacity * s->size;
  double removed = 0;
  const int coupled = s->coupled;
  LQ_TRY(lq_subspace_put(s->basis, s->size, s->block, s->work.block, 0));
  s->coupled = s->size;
  s->size += s->block;
  s->steps++;
  LQ_TRY(lq_filter_apply(&s->filter, &s->work));
  LQ_TRY(project(s, coupled, column, &removed));
  if (!is_whole_space(s)) return orthonormalise(s, column);
  memset(s->coupling, 0, sizeof s->coupling);
  return project(s, 0, column, &removed);
}

/* ---- Ritz vectors ---- */

static lq_status find_ritz_vectors(lanczos *s) {
  for (long j = 0; j < s->size; j++) memcpy(s->y + s->size * j, s->h + s->capacity * j, (size_t)s->size * sizeof *s->y);
  return lq_dense_eigenvectors(s->context, s->size, s->y, s->ritz);
}

/* An error in the direction of another eigenvector weighs at most (far - near) / (ritz - 1) times as much for A as for
 * B. A quarter of the tolerance leaves room for rounding, and for the mixing of locked vectors. */
static bool has_converged(const lanczos *s, int k) {
  const double complex *last = s->y + (long)s->size * (k + 1) - s->block;
  double square = 0;
  for (int j = 0; j < s->block; j++)
    for (int i = 0; i < s->block; i++) square += creal(conj(last[i]) * s->coupling[i + s->block * j] * last[j]);
  const double aim = s->tolerance / 4 * (s->ritz[k] - 1) / (s->filter.far - s->filter.near);
  return s->ritz[k] > 1 && sqrt(fabs(square)) <= fmax(aim, s->rounding * s->ritz[0]);
}

static int count_converged(const lanczos *s) {
  int k = 0;
  while (k < s->size && has_converged(s, k)) k++;
  return k;
}

static double value_of(const lanczos *s, int k) { return lq_filter_invert(&s->filter, s->ritz[k]); }

/* Values closer than this may be copies. Deflation loses little by one that is missed. */
static double resolution(const lanczos *s) {
  const double least = 100 * s->rounding * (s->filter.cutoff - s->filter.near);
  return fmax(least, s->problem->tolerance > 0 ? 2 * s->tolerance : 0);
}

/* How many of the first @p count values cannot have a missing copy before them. A group may have more members if the
 * first pass has filled a block with it, or if a later one has added to it. */
static int count_complete(const lanczos *s, int count) {
  if (is_whole_space(s)) return count;
  for (int first = 0, end = 0; first < count; first = end) {
    for (end = first + 1; end < count && value_of(s, end) - value_of(s, end - 1) <= resolution(s);) end++;
    int fresh = end - first;
    for (int k = 0; k < s->locked; k++)
      fresh -=
        s->earlier[k] >= value_of(s, first) - resolution(s) && s->earlier[k] <= value_of(s, end - 1) + resolution(s);
    if (fresh >= (s->locked ? 1 : s->block)) return end;
  }
  return count;
}

/* V becomes its first Ritz vectors. */
static lq_status keep(lanczos *s, int kept) {
  if (kept) LQ_TRY(lq_subspace_rotate(s->basis, s->size, s->y, kept, s->work.other));
  memset(s->h, 0, (size_t)s->capacity * (size_t)s->capacity * sizeof *s->h);
  for (long k = 0; k < kept; k++) s->h[k + s->capacity * k] = s->ritz[k];
  s->size = kept;
  s->coupled = 0;
  return LQ_OK;
}

static lq_status start_pass(lanczos *s, int locked) {
  for (int k = 0; k < locked; k++) s->earlier[k] = value_of(s, k);
  s->locked = locked;
  s->steps = 0;
  LQ_TRY(keep(s, locked));
  LQ_TRY(lq_eigen_noise(&s->work, s->work.block));
  return orthonormalise(s, NULL);
}

/* ---- The outer loop ---- */

static bool may_go_on(const lanczos *s) { return s->work.iterations < s->problem->max_iterations; }

static lq_status fill_basis(lanczos *s, int converged) {
  do {
    LQ_TRY(step(s));
    LQ_TRY(lq_progress(s->context, "finding eigenvectors", (double)converged / s->problem->count));
  } while (s->size + s->block <= s->capacity && may_go_on(s));
  return find_ritz_vectors(s);
}

/* Whether this pass has given all that it can: one vector beyond the locked ones shows that it has reached the end of
 * what they leave. */
static bool pass_is_over(const lanczos *s, int converged) {
  if (converged >= MAX(s->problem->count, s->locked + 1)) return true;
  return s->steps >= STEPS_TO_EMERGE && converged < s->size && s->ritz[converged] <= 1;
}

static lq_status iterate(lanczos *s, int *found) {
  const int count = s->problem->count;
  const int kept = (count + (s->capacity - count) / 3 + s->block - 1) / s->block * s->block;
  int converged = 0;
  LQ_TRY(start_pass(s, 0));
  for (;;) {
    LQ_TRY(fill_basis(s, converged));
    converged = count_converged(s);
    const bool over = pass_is_over(s, converged);
    converged = MIN(converged, count);
    if (over || !s->locked) *found = count_complete(s, converged);
    lq_log(s->context, LQ_LOG_VERBOSE, "eigensolver: %d of %d values after %d iterations", converged, count,
           s->work.iterations);
    if (*found == count || !may_go_on(s) || is_whole_space(s)) return keep(s, *found);
    if (!over) {
      LQ_TRY(keep(s, kept));
    } else if (converged > s->locked || converged == count) {
      LQ_TRY(start_pass(s, converged));
    } else { /* too few values lie below the cutoff */
      lq_filter_set_cutoff(&s->filter, 2 * s->filter.cutoff - s->filter.near);
      LQ_TRY(start_pass(s, 0));
    }
  }
}

/* A backend that only compiles gets one call of each kind. */
static lq_status rehearse(lanczos *s, int *found) {
  double removed = 0;
  double norms[LARGE_BLOCK];
  int lost = 0;
  s->size = s->block;
  LQ_TRY(lq_subspace_put(s->basis, 0, s->block, s->work.block, 0));
  LQ_TRY(lq_filter_apply(&s->filter, &s->work));
  LQ_TRY(project(s, 0, NULL, &removed));
  LQ_TRY(normalise(s, NULL, norms, &lost));
  *found = s->problem->count;
  return lq_subspace_get(s->basis, 0, 1, s->work.other, 0);
}

lq_status lq_lanczos_run(const lq_eigenproblem *problem, lq_subspace *basis, int *found, int *iterations) {
  const lq_field_shape *shape = &problem->model.shape;
  g_auto(lanczos) s = { .problem = problem,
                        .context = problem->model.lattice->context,
                        .basis = basis,
                        .rounding = shape->precision == 64 ? DBL_EPSILON : FLT_EPSILON,
                        .block = shape->batch,
                        .capacity = lq_eigen_basis_size(problem) };
  const size_t capacity = (size_t)s.capacity;
  LQ_TRY(LQ_NEW(s.context, s.h, capacity * capacity));
  LQ_TRY(LQ_NEW(s.context, s.y, capacity * capacity));
  LQ_TRY(LQ_NEW(s.context, s.overlaps, capacity * (size_t)s.block));
  LQ_TRY(LQ_NEW(s.context, s.ritz, capacity));
  LQ_TRY(LQ_NEW(s.context, s.earlier, capacity));
  LQ_TRY(lq_subspace_init(basis, &problem->model, shape->precision, s.capacity));
  LQ_TRY(lq_eigen_work_init(&s.work, problem));
  LQ_TRY(lq_eigen_survey(&s.work, &s.filter));
  s.tolerance = problem->tolerance > 0 ? problem->tolerance : rough_tolerance * (s.filter.cutoff - s.filter.near);
  const double sign = problem->largest ? -1 : 1;
  lq_log(
    s.context, LQ_LOG_VERBOSE,
    "eigensolver: a polynomial of degree %d lifts the values from %.3g to %.3g over those up to %.3g; blocks of %d "
    "in a basis of %d",
    s.filter.degree, sign * s.filter.near, sign * s.filter.cutoff, sign * s.filter.far, s.block, s.capacity);
  LQ_TRY(problem->model.backend->info.rehearsal ? rehearse(&s, found) : iterate(&s, found));
  *iterations += s.work.iterations;
  return lq_subspace_shrink(basis, *found, shape->precision);
}
