/* The optional smear table: new links from sums of paths, for the gradient flow, stout smearing and improved staggered
 * quarks. All its slots are required. They take gauge buffers, write the local links of `out`, and read borders that
 * are as deep as their paths reach. No output is also read at another site. */
#ifndef LATTIQ_PLUGIN_SMEAR_H
#define LATTIQ_PLUGIN_SMEAR_H

#include <lattiq/plugin/field.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_SMEAR "smear"

/** out = exp(X) U, with X = -TA(U (staples S + rectangles R)) + memory X'. S sums the 6 staples, R the 18 paths that
 *  close a 1x2 rectangle, and TA takes the traceless anti-Hermitian part. */
typedef struct lq_flow_stage {
  size_t struct_size;
  double staples, rectangles, memory;
  /** Has 8 reals a link, which hold X' in any way that the backend likes. May be NULL if it is not used. */
  lq_buffer *exponent;
  bool remember;  /**< Store X as the next X'. */
  bool normalize; /**< End with Gram-Schmidt on the rows, which leaves the determinant's phase and zero links alone. */
  bool special;   /**< A hint: every link is zero, or in SU(3) to rounding. */
} lq_flow_stage;

/** out_mu(x) = base_weight base_mu(x) + weight sum_(a = +-nu) U_a(x) middle_mu(x + a) U_a(x + mu)^+, nu = mu XOR plane.
 *  Nested, these give all the staples of fat links. */
typedef struct lq_staple_sum {
  size_t struct_size;
  const lq_buffer *base; /**< May be `out`. */
  const lq_buffer *middle;
  double base_weight, weight;
  int plane; /**< 1, 2 or 3. */
} lq_staple_sum;

typedef struct lq_smear_ops {
  uint32_t abi, size;
  lq_status (*flow)(lq_device *device, lq_buffer *out, const lq_buffer *gauge, const lq_flow_stage *stage);
  lq_status (*staples)(lq_device *device, lq_buffer *out, const lq_buffer *gauge, const lq_staple_sum *sum);
  /** out = link U + lepage (the 6 paths a, a, mu, -a, -a). */
  lq_status (*lepage)(lq_device *device, lq_buffer *out, const lq_buffer *gauge, double link, double lepage);
  /** out = weight (three straight links). */
  lq_status (*naik)(lq_device *device, lq_buffer *out, const lq_buffer *gauge, double weight);
  /** Replace each V by V (V^+ V)^(-1/2). @p condition gets the largest ratio of a V's largest and smallest singular
   *  values: huge if a V is singular or not finite. */
  lq_status (*project)(lq_device *device, lq_buffer *links, double *condition);
} lq_smear_ops;

LQ_END_DECLS
#endif
