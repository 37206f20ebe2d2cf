/* The stencil table: the hop and the site-local terms from which the core builds every Dirac operator. */
#ifndef LATTIQ_PLUGIN_STENCIL_H
#define LATTIQ_PLUGIN_STENCIL_H

#include <lattiq/plugin/field.h>

LQ_BEGIN_DECLS

typedef struct lq_channel lq_channel; /* see halo.h */

/** The matrix `then` (`clover` + diagonal + i twist g5), with g5 = diag(1, 1, -1, -1). A NULL `clover` is 0 and a NULL
 *  `then` is 1. Both have the parity and precision of the spinors. */
typedef struct lq_site_term {
  const lq_buffer *clover;
  double diagonal;
  double twist;
  const lq_buffer *then;
} lq_site_term;

/** With four spins, out(x) = sum_mu (1 - g_mu) links[2 mu](x) in(x + mu) + (1 + g_mu) links[2 mu + 1](x) in(x - mu),
 *  and `dagger` changes the sign of g_mu. With one spin there is no spin matrix and `dagger` is false; `long_links`, if
 *  given, adds the same sum at distance 3. `in` has the other parity, and all buffers have one precision. */
typedef struct lq_hop {
  size_t struct_size;
  lq_buffer *out;
  const lq_buffer *in;
  const lq_buffer *links, *long_links;
  /** in(x + global[mu] mu) = phase[mu] in(x), as re, im, of modulus 1. */
  double phase[4][2];
  /** Flavour 1 uses the conjugate links. Where bit mu is set, in_0(x + global[mu] mu) = phase in_1(x), in_1(x +
   *  global[mu] mu) = -phase in_0(x), and a backward hop over that boundary uses the other flavour's link. */
  unsigned gparity;
  bool dagger;
  /** The rest is for a backend with the halo table. A site's arithmetic must not depend on the region or rank grid. */
  lq_region region;
  lq_channel *ghosts;  /**< Filled by `spinor_pack` for the same hop. NULL if no direction is split. */
  int ghost_precision; /**< That of the fields, or half of it. */
} lq_hop;

/** out = scale `term` (the hop) + `x_term` x, where a NULL x is 0; x may be `out`. Then, for LQ_REGION_ALL only, the
 *  register `norm_reg` gets |out|^2 and `dot_reg` gets conj(y) out, each unless it is 0. */
typedef struct lq_epilogue {
  size_t struct_size;
  double scale;
  lq_site_term term;
  const lq_buffer *x;
  lq_site_term x_term;
  lq_scalars *scalars;
  int norm_reg, dot_reg;
  const lq_buffer *y;
} lq_epilogue;

/** The coefficients of one slice in lq_fifth's `recurrence`. */
enum {
  LQ_RECURRENCE_START,
  LQ_RECURRENCE_DIRECT,
  LQ_RECURRENCE_READ,
  LQ_RECURRENCE_KEEP,
  LQ_RECURRENCE_WRITE,
  LQ_RECURRENCE_COEFFICIENTS
};

/** out_s = sum_s' matrix[chirality][s][s'] in_s' + x_scale x_s, where a NULL x is 0. Chirality 0 is spins 0 and 1.
 *  `in` is not `out`, and may differ from it in ls; x may be `out`. */
typedef struct lq_fifth {
  size_t struct_size;
  lq_buffer *out;
  const lq_buffer *in, *x;
  const lq_scalars *matrix;
  double x_scale;
  bool real; /**< No entry or coefficient has an imaginary part. */
  /** NULL, or the same square matrix as [chirality][s][coefficient], for a backend to apply in a time linear in ls.
   *  A state starts as sum_s START_s in_s. At each s in turn, the product is DIRECT_s in_s + READ_s state, and the
   *  state then becomes KEEP_s state + WRITE_s in_s. Chirality 0 rises in s and chirality 1 falls, unless `reversed`.
   */
  const lq_scalars *recurrence;
  bool reversed;
} lq_fifth;

typedef struct lq_stencil_ops {
  uint32_t abi, size;
  /** Required. */
  lq_status (*hop)(lq_device *device, const lq_hop *hop);
  /** Required. out = term in, where @p in may be @p out. */
  lq_status (*local)(lq_device *device, lq_buffer *out, const lq_site_term *term, const lq_buffer *in);
  /** Optional: else the core composes it from `hop`, `local` and `algebra`. */
  lq_status (*hop_fused)(lq_device *device, const lq_hop *hop, const lq_epilogue *epilogue);
  /** Required with LQ_CAN_FIFTH_DIMENSION. */
  lq_status (*fifth)(lq_device *device, const lq_fifth *fifth);
} lq_stencil_ops;

LQ_END_DECLS
#endif
