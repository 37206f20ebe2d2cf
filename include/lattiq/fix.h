/* Gauge fixing. docs/observables.md has the definitions and the method. */
#ifndef LATTIQ_FIX_H
#define LATTIQ_FIX_H

#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

typedef enum lq_gauge_condition { LQ_GAUGE_UNFIXED = 0, LQ_GAUGE_LANDAU = 1, LQ_GAUGE_COULOMB = 2 } lq_gauge_condition;

typedef struct lq_fix_options {
  size_t struct_size;
  double tolerance;   /**< On theta, and in Coulomb gauge on that of each time slice. Default 1e-14, at least 1e-26. */
  int max_iterations; /**< Sweeps. Default 100000. */
} lq_fix_options;

/** All in double precision, before the links are stored. */
typedef struct lq_fix_result {
  size_t struct_size;
  double functional;  /**< The mean Re tr U / 3 of all links, or in Coulomb gauge of the spatial ones. */
  double theta;       /**< The mean of tr(Delta Delta^+) / 3, where Delta is the divergence of the gauge potential. */
  double slice_theta; /**< The largest such mean of a time slice. */
  double start_functional, start_theta;
  int iterations;
} lq_fix_result;

/** Transform the links with a periodic g(x) in SU(3), up to a local maximum of the functional. They are never
 *  projected. The result is the same on any rank grid. If the iterations run out, the status is LQ_ERR_CONVERGENCE, the
 *  links are as they were, and @p result, which may be NULL, says how far it got. LQ_GAUGE_UNFIXED does nothing. */
LQ_API lq_status lq_gauge_fix(lq_gauge *gauge, lq_gauge_condition condition, const lq_fix_options *options,
                              lq_fix_result *result);

LQ_END_DECLS
#endif
