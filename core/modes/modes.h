/* The inside of a set of eigenvectors, and the eigenproblems of Dirac operators. */
#ifndef LQ_CORE_MODES_H
#define LQ_CORE_MODES_H

#include "core/eigen/eigen.h"
#include "core/operator/operator.h"
#include "core/solver/krylov.h"

/* What modes belong to. */
typedef struct lq_origin {
  char action[512]; /* the operator's parameters that they depend on; empty for an application's map */
  double links[4];  /* see lq_origin_of() */
} lq_origin;

struct lq_modes {
  int references;
  int count;
  bool largest;
  lq_sites sites;
  /* M^+ M of staggered quarks has the same values on each parity. It has two parts, the even and the odd, whose modes
   * alternate. */
  int parts;
  lq_subspace part[2];
  double *values, *residuals;
  double shift; /* the squared mass that the values of staggered quarks include */
  lq_origin origin;
};

static inline int lq_modes_in_part(int count, int parts, int part) { return (count + parts - 1 - part) / parts; }

/* ---- modes.c ---- */

/* With no vectors yet. */
lq_status lq_modes_new(lq_context *context, int count, int parts, lq_sites sites, lq_modes **out);

/* Fill in the values and the residuals, from each part's problem. */
lq_status lq_modes_measure(lq_modes *modes, const lq_eigenproblem *problem);

/* ---- matrix.c ---- */

/* The even-odd form that CG works on. The scaled one is the better conditioned, unless the site-local term is the same
 * number everywhere. CG then saves the pass that its adjoint costs. */
static inline lq_form lq_cg_form(const lq_operator *op) {
  return op->options.ls || lq_operator_has_clover(op) ? LQ_FORM_SCALED : LQ_FORM_SCHUR;
}

/* A Dirac operator's Hermitian matrix. That of staggered quarks is -D^2, without the mass. It points into itself, so it
 * is not copied. */
typedef struct lq_dirac_matrix {
  lq_system system;
  lq_field *between[LQ_PRECISIONS];
  int parts;
  lq_eigenproblem problem[2]; /* of each part */
  double shift;
} lq_dirac_matrix;

/* How many eigenvalues it has on these sites. */
double lq_dirac_dimension(const lq_operator *op, lq_sites sites);

/* For options with no defaults left. */
lq_status lq_dirac_matrix_init(lq_dirac_matrix *matrix, lq_operator *op, const lq_eigen_options *options);
void lq_dirac_matrix_clear(lq_dirac_matrix *matrix);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_dirac_matrix, lq_dirac_matrix_clear)

/* ---- find.c ---- */

/* Read and check the caller's options, and fill in the defaults. */
lq_status lq_eigen_read_options(const lq_backend *backend, const lq_eigen_options *given, lq_eigen_options *options);

/* Refuse a count above the matrix's dimension. */
lq_status lq_eigen_check_count(int count, double dimension);

/* The backend's memory that finding the modes needs at most, beyond what the operator derives from its links. */
double lq_eigen_bytes(const lq_operator *op, const lq_eigen_options *options);

/* Of one vector on the model's sites. */
double lq_vector_bytes_in(const lq_field *model, int precision);

/* ---- origin.c ---- */

void lq_origin_name_action(const lq_operator *op, lq_origin *origin);
lq_status lq_origin_of(lq_operator *op, lq_origin *origin);

/* Refuse, with this status, modes that are not the operator's. @p who has them. */
lq_status lq_origin_check(lq_operator *op, const lq_origin *origin, lq_status refusal, const char *who);

/* ---- file.c ---- */

/* As lq_modes_load(). With @p to_deflate, only the first @p count, or for 0 all, of the modes that deflation can use,
 * in 32 bits. */
lq_status lq_modes_read(lq_operator *op, const char *path, bool to_deflate, int count, lq_modes **out);

/* ---- deflation.c ---- */

/* Refuse modes that are not the lowest of the matrix that CG solves. */
lq_status lq_deflation_check(const lq_operator *op, bool largest, lq_sites sites, lq_status refusal, const char *who);

/* Whether the operator keeps modes of its present links, even if they are for another mass. */
bool lq_deflation_is_held(const lq_operator *op);

/* The even modes that suit it now. */
static inline int lq_deflation_count(const lq_operator *op) {
  const lq_modes *modes = lq_deflation_modes(op);
  return modes ? lq_modes_in_part(modes->count, modes->parts, 0) : 0;
}

/* The eigenvalue of the even mode number @p k, at the operator's present mass. */
double lq_deflation_value(const lq_operator *op, const lq_modes *modes, int k);

/* For the matrix that CG solves in lq_cg_form(). Its `add` is NULL unless the operator has modes that suit it. */
lq_deflator lq_deflator_of(lq_operator *op);

/* The backend's memory that lq_deflation_setup() would keep, and need at most. */
lq_status lq_deflation_bytes(const lq_operator *op, int count, double *kept, double *peak);

/* About the condition number that CG would be left with after @p count modes, and after each doubling of that. This
 * takes a few percent of the set-up's work. */
lq_status lq_deflation_forecast(lq_operator *op, int count, double condition[LQ_DOUBLINGS]);

/* ---- low_part.c: the part Q of the four-dimensional propagator that the operator's modes give. The fields are such
 * propagators' columns. Both calls have the same Q, however rough the modes are. ---- */

/* solution -= Q source */
lq_status lq_low_part_subtract(lq_operator *op, lq_field *solution, const lq_field *source);

/* Fill the two batches again and again, and call @p visit each time. Q is the sum of right left^+ over all of them. */
lq_status lq_low_part_visit(lq_operator *op, lq_field *left, lq_field *right, lq_status (*visit)(void *self),
                            void *self);

#endif
