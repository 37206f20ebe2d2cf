/* Solving M x = b for a batch of sources. Success is decided by the true residual in double precision. */
#ifndef LATTIQ_SOLVER_H
#define LATTIQ_SOLVER_H

#include <lattiq/operator.h>

LQ_BEGIN_DECLS

typedef enum lq_method {
  LQ_METHOD_AUTO = 0, /**< Also recovers from a breakdown by changing precision or method, with a log line. */
  LQ_METHOD_CG = 1,
  LQ_METHOD_BICGSTAB = 2,
  LQ_METHOD_GCR = 3,
  LQ_METHOD_MULTIGRID = 4
} lq_method;

#define LQ_DEFAULT_TOLERANCE 1e-10

typedef struct lq_solve_options {
  size_t struct_size;
  lq_method method;
  int inner_precision; /**< 64, 32 or 16. Chosen by default. */
  double tolerance;    /**< On |b - M x| / |b| of the full system, for each source. Default 1e-10. */
  int max_iterations;  /**< One source's Krylov steps, in all precisions together. Default 100,000. */
  bool use_guess;      /**< Start from what x holds, not from zero. */
  /** Two more rules, for heavy quarks, whose far tails the tolerance says nothing about. With r = b - M x, each must
   *  hold too unless it is 0. The first bounds |r| / |x| on every time slice, as far as rounding allows; for a mass
   *  above 1, r is divided by the mass. The second bounds the heavy-quark residual: the root of the mean over the sites
   *  of |r|^2 / |x|^2. */
  double slice_tolerance, heavy_quark_tolerance;
  /** How many sources the whole job solves for with this operator, from which the automatic method decides whether
   *  multigrid or deflation pays. By default those of the batch. */
  int solves;
  /** Solve by CG with at least so many low modes deflated, which the operator finds unless it has them. */
  int deflate;
} lq_solve_options;

/** Why a solve ended. */
typedef enum lq_stop {
  LQ_STOP_CONVERGED = 0,
  LQ_STOP_LIMIT = 1,     /**< The iterations ran out. */
  LQ_STOP_STALL = 2,     /**< The residual stopped falling, in every way that the options allow. */
  LQ_STOP_NOT_FINITE = 3 /**< The residual is NaN or infinite. */
} lq_stop;

/* NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a public struct grows only at its end */
typedef struct lq_solve_result {
  size_t struct_size;
  double residual;     /**< The worst source's true relative residual. */
  int iterations;      /**< The most that any source took. */
  lq_method method;    /**< The method that finished the solve. */
  int inner_precision; /**< And its precision. */
  double setup_seconds;
  double solve_seconds;
  double slice_residual, heavy_quark_residual; /**< The worst source's, for each rule that was given; else 0. */
  lq_stop stop;
  int deflated; /**< The low modes that CG had. */
} lq_solve_result;

/** "auto", "cg", "bicgstab", "gcr" or "multigrid"; NULL for any other value. */
LQ_API const char *lq_method_name(lq_method method);

/** Solve for every vector of the batch. @p x and @p b are distinct 64-bit fields. On one parity, M is the even-odd
 *  operator of lq_operator_apply(), for which there is no multigrid or deflation.
 *  Where quarks vanish, at an open boundary, @p b is ignored and @p x is 0.
 *  On LQ_ERR_CONVERGENCE, @p x and @p result hold how far it got. @p result may be NULL. */
LQ_API lq_status lq_solve(lq_operator *op, lq_field *x, const lq_field *b, const lq_solve_options *options,
                          lq_solve_result *result);

/** The heavy-quark residual of each vector of the batch: the root of the mean of |r|^2 / |x|^2 over the fields' sites.
 *  A site where only @p x is zero counts 1, and one where both are counts 0. */
LQ_API lq_status lq_heavy_quark_residual(const lq_field *r, const lq_field *x, double *out);

/** About how many bytes of backend memory, beyond x, b and what is held now, lq_solve() needs for such a batch. */
LQ_API lq_status lq_solve_bytes(lq_operator *op, const lq_solve_options *options, int batch, size_t *bytes);

/** out = some map of in, for each vector of the batch. Both are shaped like the source, in 64 bits or in the inner
 *  precision, and belong to the solver. It is called on all ranks together, and may call the library. */
typedef lq_status (*lq_map_fn)(void *user, lq_field *out, const lq_field *in);

/** An application's own matrix A. */
typedef struct lq_linear_map {
  size_t struct_size;
  lq_map_fn apply;         /**< out = A in */
  lq_map_fn apply_adjoint; /**< Optional: out = A^+ in, with which CG solves for any A. */
  lq_map_fn precondition;  /**< Optional: out = about A^-1 in, for GCR. It need not be linear. */
  void *user;
  bool positive; /**< A is Hermitian and positive definite, so that CG needs no adjoint. */
} lq_linear_map;

/** As lq_solve(), for A x = b, on all sites or on one parity. The inner precision is 64 unless the options give
 *  another. The automatic method is GCR with a preconditioner, else CG for a positive map, else BiCGStab. */
LQ_API lq_status lq_solve_map(const lq_linear_map *map, lq_field *x, const lq_field *b, const lq_solve_options *options,
                              lq_solve_result *result);

enum { LQ_MAX_SHIFTS = 256 };

/** Multi-shift CG: solve (M^+ M + shifts[i]) x[i] = b for @p count shifts, none negative, in one Krylov space.
 *  The fields are 64-bit, on all sites or on one parity, where M is the even-odd operator. Each shift's true residual
 *  is checked and refined; @p residuals, if not NULL, gets the worst source's for each shift. The shared space has 64
 *  bits, or 32 if the options give a lower inner precision. */
LQ_API lq_status lq_solve_shifted(lq_operator *op, lq_field *const *x, const double *shifts, int count,
                                  const lq_field *b, const lq_solve_options *options, double *residuals,
                                  lq_solve_result *result);

/** The same for staggered, asqtad or HISQ quarks on one parity, where M^+ M is mass^2 - H^2 / 4 and connects no two
 *  parities: solve (mass^2 - H^2 / 4 + shifts[i]) x[i] = b. The mass may be 0. Unless @p tolerances is NULL,
 *  each replaces that of the options for its shift; a 0 keeps it, and lets the shift go on improving until the others
 *  are done. With `use_guess`, each shift is solved on its own. */
LQ_API lq_status lq_solve_staggered_shifted(lq_operator *op, lq_field *const *x, const double *shifts,
                                            const double *tolerances, int count, const lq_field *b,
                                            const lq_solve_options *options, double *residuals,
                                            lq_solve_result *result);

LQ_END_DECLS
#endif
