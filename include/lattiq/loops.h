/* Disconnected quark loops: the trace of a propagator that returns to its site. docs/loops.md has the definitions.
 * Loops of links are in measure.h and dynamics.h. */
#ifndef LATTIQ_LOOPS_H
#define LATTIQ_LOOPS_H

#include <lattiq/propagator.h>

LQ_BEGIN_DECLS

/** Each noise vector is cut into pieces, which are solved for one by one and then add no noise to each other. */
typedef enum lq_dilution {
  LQ_DILUTE_NONE = 0,
  LQ_DILUTE_SPIN_COLOUR = 1,
  LQ_DILUTE_TIME = 2,
  LQ_DILUTE_FULL = 3 /**< Every site, spin and colour, which is exact. */
} lq_dilution;

enum { LQ_DEFAULT_NOISE = 12, LQ_MAX_NOISE = 1 << 20, LQ_MAX_EXACT_LOOP_SITES = 1 << 16 };

typedef struct lq_quark_loop_options {
  size_t struct_size;
  uint64_t seed; /**< Give each configuration its own, such as the `fingerprint` in lq_file_info. */
  int noise;     /**< The number of noise vectors, by default LQ_DEFAULT_NOISE. LQ_DILUTE_FULL takes none. */
  lq_dilution dilution;
  int batch; /**< The most sources to solve for at once. */
} lq_quark_loop_options;

/** The rows of @p mean and @p error are "loops/G/re" and "loops/G/im" for each name G of lq_gamma_name(), or "1" alone
 *  for staggered quarks, by the lattice's own time. @p condensate gets a value and its error. Errors are those of the
 *  mean over the noise vectors: NaN for one, and 0 with full dilution. If the operator has low modes, or @p solve asks
 *  for them, their part is exact. @p result may be NULL. */
LQ_API lq_status lq_quark_loops_measure(lq_operator *op, const lq_quark_loop_options *options,
                                        const lq_solve_options *solve, lq_correlators **mean, lq_correlators **error,
                                        double condensate[2], lq_propagator_result *result);

/** Check the same job, and say what it would take. */
LQ_API lq_status lq_quark_loops_estimate(lq_operator *op, const lq_quark_loop_options *options,
                                         const lq_solve_options *solve, lq_job_estimate *estimate);

LQ_END_DECLS
#endif
