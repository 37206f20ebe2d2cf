/* Eigenvalues and eigenvectors at one end of a spectrum, and deflating the solver with them. docs/eigenvectors.md is
 * the guide. */
#ifndef LATTIQ_EIGEN_H
#define LATTIQ_EIGEN_H

#include <lattiq/solver.h>

LQ_BEGIN_DECLS

/** Orthonormal eigenvectors with their values, from the end of the spectrum inward. They stay on the backend. */
typedef struct lq_modes lq_modes;

enum { LQ_MAX_MODES = 4096 };

typedef struct lq_eigen_options {
  size_t struct_size;
  int count;    /**< Required. A degenerate value counts as often as it occurs. */
  bool largest; /**< By default the lowest. */
  /** In place of M^+ M, the operator that CG solves on the even sites: m^2 - D^2 for staggered quarks, and else S S^+,
   *  where S is the even-odd operator, scaled to a unit diagonal if there is a clover term or a fifth dimension. */
  bool even_odd;
  int precision;      /**< Of the vectors: 64 (default), or 32, which is enough for deflation. */
  double tolerance;   /**< On each |A v - lambda v|. Default 1e-8, or in 32 bits what deflation needs. */
  int max_iterations; /**< No step starts after so many uses of the matrix on a block. Default 1,000,000. */
} lq_eigen_options;

typedef struct lq_eigen_result {
  size_t struct_size;
  int iterations;   /**< Uses of the matrix, each on one block of vectors. */
  int block;        /**< The vectors of a block. */
  int basis;        /**< And how many were held at once. */
  double tolerance; /**< That all the residuals meet. */
  double solve_seconds;
  uint64_t file_bytes; /**< About what lq_modes_save() writes for the whole count. */
} lq_eigen_result;

/** Find eigenvectors of M^+ M. A count that cannot fit the memory is refused before the work, with the largest that
 *  would. If too few converge, the status is LQ_ERR_CONVERGENCE, and *out still gets those that did, or NULL for none.
 *  @p result may be NULL. */
LQ_API lq_status lq_eigen_solve(lq_operator *op, const lq_eigen_options *options, lq_modes **out,
                                lq_eigen_result *result);

/** Refuse what lq_eigen_solve() would, without its work. Give about how many @p bytes of backend memory it needs beyond
 *  what is held now, and the `block`, `basis` and `file_bytes` of the result. Either pointer may be NULL. */
LQ_API lq_status lq_eigen_plan(lq_operator *op, const lq_eigen_options *options, size_t *bytes,
                               lq_eigen_result *result);

/** As lq_eigen_solve(), for an application's Hermitian map, which need not be positive, on fields with the sites and
 *  the shape of @p model. Only `apply` is called, with a batch of the solver's choice, in the options' precision and in
 *  64 bits. */
LQ_API lq_status lq_eigen_solve_map(const lq_linear_map *map, const lq_field *model, const lq_eigen_options *options,
                                    lq_modes **out, lq_eigen_result *result);

LQ_API void lq_modes_free(lq_modes *modes);

/** 0 for NULL. */
LQ_API int lq_modes_count(const lq_modes *modes);

/** One number for each mode, measured in 64 bits. The arrays last as long as the modes. */
LQ_API const double *lq_modes_values(const lq_modes *modes);
LQ_API const double *lq_modes_residuals(const lq_modes *modes);

/** Fill the batch of @p field, in any precision, with the vectors from the number @p first on. It covers their sites,
 *  and is zero on any others. */
LQ_API lq_status lq_modes_get(const lq_modes *modes, int first, lq_field *field);

/** Write the modes of a Dirac operator, with a fingerprint of its links and its parameters. */
LQ_API lq_status lq_modes_save(const lq_modes *modes, const char *path);

/** Read them on any rank grid and backend, and measure their values and residuals again. Modes of other links or of
 *  another operator are refused, but those of staggered quarks suit any mass. */
LQ_API lq_status lq_modes_load(lq_operator *op, const char *path, lq_modes **out);

/* ---- Deflation. An operator keeps one set of low modes, and lq_solve() then takes them out of CG's work. They are
 * not used while they do not suit it: after a change of its links, or of its mass unless it is staggered. ---- */

typedef struct lq_deflation_options {
  size_t struct_size;
  int count;     /**< Modes of the even-odd operator. For a file, 0 is all that it has. */
  int precision; /**< In which they are held: 32 or 16. By default 16 on a GPU, unless the quark is too light for it. */
} lq_deflation_options;

/** Find the modes, or read those that lq_modes_save() wrote, and have the operator keep them. */
LQ_API lq_status lq_deflation_setup(lq_operator *op, const lq_deflation_options *options);
LQ_API lq_status lq_deflation_load(lq_operator *op, const char *path, const lq_deflation_options *options);

/** Have it keep these, as they are, or with NULL none. They are the lowest of the even-odd operator, or of staggered
 *  quarks either way. Several operators can share them, and the caller may free its own handle. */
LQ_API lq_status lq_deflation_use(lq_operator *op, lq_modes *modes);

/** The modes that the operator keeps, if they suit it now; else NULL. They are not the caller's to free. */
LQ_API lq_modes *lq_deflation_modes(const lq_operator *op);

LQ_END_DECLS
#endif
