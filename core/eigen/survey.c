/* Where the spectrum ends, and where the wanted values do. Plain Lanczos steps on a noise vector give a Gauss
 * quadrature of the spectral density (Lin, Saad and Yang, SIAM Review 58 (2016) 34), and the weights of the nodes below
 * one are a lower bound of the share of the eigenvalues that lie there. The steps go on until the estimates settle. */
#include "core/eigen/eigen.h"

#include <float.h>
#include <lapacke.h>
#include <math.h>

enum { ALPHA = 1, NORM, BETA, SCALE, REGISTERS };
enum { FIRST_LOOK = 16, MOST_STEPS = 8192, NODES = 48 };

typedef struct survey {
  lq_eigen_work *work;
  lq_registers *registers;
  int steps;
  struct estimates {
    lq_filter filter;
    lq_forecast forecast;
  } found;
  struct tridiagonal {
    double alpha[MOST_STEPS], beta[MOST_STEPS];
    int size; /* fewer than the steps if the vector's Krylov space has ended */
  } * matrix; /* of each vector */
  struct quadrature {
    double diagonal[MOST_STEPS], beside[MOST_STEPS], node[MOST_STEPS], vector[NODES * MOST_STEPS];
    double work[5 * MOST_STEPS];
    lapack_int integer_work[5 * MOST_STEPS], failed[MOST_STEPS];
  } * rule;
} survey;

static void survey_clear(survey *s) {
  lq_registers_free(s->registers);
  g_free(s->matrix);
  g_free(s->rule);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(survey, survey_clear)

/* The next vector is `applied`, normalised. */
static lq_status advance(survey *s) {
  lq_eigen_work *w = s->work;
  lq_field *next = w->other;
  for (int v = 0; v < s->registers->batch; v++) {
    const double norm = sqrt(creal(lq_register(s->registers, NORM)[v]));
    lq_register(s->registers, BETA)[v] = s->steps ? norm : 0;
    lq_register(s->registers, SCALE)[v] = norm > 0 ? 1 / norm : 0;
  }
  LQ_TRY(lq_registers_send(s->registers, BETA, SCALE));
  w->other = w->block;
  w->block = next;
  return LQ_PASS(s->registers, .update = { LQ_SET(next, LQ_TIMES(SCALE, w->applied)) });
}

static lq_status step(survey *s) {
  lq_eigen_work *w = s->work;
  lq_registers *r = s->registers;
  const double least = 100 * (w->block->shape.precision == 64 ? DBL_EPSILON : FLT_EPSILON);
  LQ_TRY(advance(s));
  LQ_TRY(lq_map_apply(&w->problem->matrix, w->applied, w->block, 0, NULL));
  LQ_TRY(LQ_PASS(r, .dot = { LQ_DOT(ALPHA, w->block, w->applied) }));
  LQ_TRY(LQ_PASS(r,
                 .update = { LQ_SET(w->applied, LQ_PLUS(w->applied), LQ_MINUS_TIMES(ALPHA, w->block),
                                    LQ_MINUS_TIMES(BETA, w->other)) },
                 .dot = { LQ_DOT(NORM, w->applied, w->applied) }));
  LQ_TRY(lq_registers_fetch(r, ALPHA, NORM));
  for (int v = 0; v < r->batch; v++) {
    struct tridiagonal *t = &s->matrix[v];
    if (!isfinite(creal(lq_register(r, NORM)[v])))
      return lq_fail(LQ_ERR_CONVERGENCE, "the matrix gives NaN or infinity; check the operator's parameters");
    if (t->size > 0 && !(t->beta[t->size - 1] > least * (fabs(t->alpha[0]) + t->beta[0]))) continue;
    t->alpha[t->size] = (w->problem->largest ? -1 : 1) * creal(lq_register(r, ALPHA)[v]);
    t->beta[t->size++] = sqrt(creal(lq_register(r, NORM)[v]));
  }
  s->steps++;
  w->iterations++;
  return LQ_OK;
}

/* So many nodes, from the number @p first on, with their eigenvectors. */
static void find_nodes(struct quadrature *q, const struct tridiagonal *t, int first, int count) {
  lapack_int found = 0;
  memcpy(q->diagonal, t->alpha, (size_t)t->size * sizeof *t->alpha);
  memcpy(q->beside, t->beta, (size_t)t->size * sizeof *t->beta);
  LAPACKE_dstevx_work(LAPACK_COL_MAJOR, 'V', 'I', t->size, q->diagonal, q->beside, 0, 0, first + 1, first + count, 0,
                      &found, q->node, q->vector, t->size, q->work, q->integer_work, q->failed);
}

/* The value below which at least this share of the spectrum lies, between the lowest nodes. */
static double quantile(const struct quadrature *q, int size, int nodes, double share) {
  for (long j = 0; j + 1 < nodes; j++) {
    const double weight = q->vector[j * size] * q->vector[j * size];
    if (weight > share) return q->node[j] + share / weight * (q->node[j + 1] - q->node[j]);
    share -= weight;
  }
  return q->node[nodes - 1];
}

/* Twice as many values as are wanted lie below the cutoff, so that the last of those is still lifted well. */
static struct estimates estimate(const survey *s) {
  const lq_eigenproblem *problem = s->work->problem;
  const int batch = s->registers->batch;
  struct quadrature *q = s->rule;
  lq_filter filter = { .near = INFINITY, .far = -INFINITY };
  lq_forecast forecast = { 0 };
  for (const struct tridiagonal *t = s->matrix; t < s->matrix + batch; t++) {
    const int nodes = MIN(t->size, NODES);
    find_nodes(q, t, t->size - 1, 1);
    forecast.far = filter.far = fmax(filter.far, q->node[0] + fabs(t->beta[t->size - 1] * q->vector[t->size - 1]));
    find_nodes(q, t, 0, nodes);
    filter.near = fmin(filter.near, q->node[0]);
    filter.cutoff += quantile(q, t->size, nodes, (2.0 * problem->count + 16) / problem->dimension) / batch;
    for (int k = 0; k < LQ_DOUBLINGS; k++)
      forecast.last[k] += quantile(q, t->size, nodes, (problem->count << k) / problem->dimension) / batch;
  }
  return (struct estimates){ filter, forecast };
}

static lq_status run(survey *s) {
  lq_eigen_work *work = s->work;
  lq_context *context = work->block->lattice->context;
  const lq_filter *filter = &s->found.filter;
  LQ_TRY(LQ_NEW(context, s->matrix, (size_t)work->block->shape.batch));
  LQ_TRY(LQ_NEW(context, s->rule, 1));
  LQ_TRY(lq_registers_new(work->block->backend, REGISTERS, work->block->shape.batch, &s->registers));
  LQ_TRY(lq_eigen_noise(work, work->applied));
  LQ_TRY(LQ_PASS(s->registers, .dot = { LQ_DOT(NORM, work->applied, work->applied) }));
  LQ_TRY(lq_registers_fetch(s->registers, NORM, NORM));
  double before = INFINITY;
  for (int look = FIRST_LOOK; look <= MOST_STEPS; look += look / 2) {
    while (s->steps < look) LQ_TRY(step(s));
    s->found = estimate(s);
    LQ_TRY(lq_broadcast(context, &s->found, sizeof s->found, 0));
    LQ_TRY(lq_progress(context, "finding eigenvectors", 0));
    const bool settled = fabs(filter->cutoff - before) <= 0.15 * (filter->cutoff - filter->near);
    if (settled || work->iterations >= work->problem->max_iterations) break;
    before = filter->cutoff;
  }
  return LQ_OK;
}

/* One vector is enough for this: its weight on n eigenvectors scatters by 1 / sqrt(n). */
lq_status lq_eigen_forecast(const lq_eigenproblem *problem, lq_forecast *forecast) {
  lq_eigenproblem single = *problem;
  g_auto(lq_eigen_work) work = { 0 };
  g_auto(survey) s = { .work = &work };
  single.model.shape.batch = 1;
  LQ_TRY(lq_eigen_work_init(&work, &single));
  LQ_TRY(run(&s));
  *forecast = s.found.forecast;
  return LQ_OK;
}

lq_status lq_eigen_survey(lq_eigen_work *work, lq_filter *filter) {
  g_auto(survey) s = { .work = work };
  LQ_TRY(run(&s));
  *filter = s.found.filter;
  /* The margins keep a degenerate value off the cutoff, and the width above zero for a multiple of 1. */
  const double size = fmax(fabs(filter->near), fabs(filter->far));
  const double width = fmax(filter->far - filter->near, size > 0 ? 1e-3 * size : 1);
  const double margin = fmax(0.1 * (filter->cutoff - filter->near), width / s.steps / s.steps);
  filter->far = filter->near + 1.02 * width;
  const bool holds_all = lq_eigen_basis_size(work->problem) == work->problem->dimension;
  lq_filter_set_cutoff(filter, holds_all ? filter->far : filter->cutoff + margin);
  return LQ_OK;
}
