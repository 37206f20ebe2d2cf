/* The optional gauge table: holding gauge fields, and deriving from them what the stencil needs. All its slots are
 * required. For a backend without it, gauge fields live on the cpu plugin, which then does this one-off work. */
#ifndef LATTIQ_PLUGIN_GAUGE_H
#define LATTIQ_PLUGIN_GAUGE_H

#include <lattiq/plugin/stencil.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_GAUGE "gauge"

/** links[2 mu](x) = forward[mu] R(U_mu(x)) and links[2 mu + 1](x) = backward[mu] R(U_mu(x - distance mu))^+. */
typedef struct lq_link_recipe {
  size_t struct_size;
  double forward[4], backward[4];
  lq_representation representation; /**< R, in the bases of docs/conventions.md. */
  int distance;                     /**< 1 or 3. The gauge field's border is at least that deep. */
  bool staggered;                   /**< Also multiply by (-1)^(x_0 + ... + x_(mu-1)), in global coordinates. */
} lq_link_recipe;

typedef struct lq_gauge_ops {
  uint32_t abi, size;
  /** Copy the local links between gauge buffers of any formats and borders. A NULL @p from gives unit links. */
  lq_status (*copy)(lq_device *device, lq_buffer *to, const lq_buffer *from);
  /** Fill the hop links @p out. @p error gets the largest change that storing them made to any real: huge for NaN. */
  lq_status (*hop_links)(lq_device *device, lq_buffer *out, const lq_buffer *gauge, const lq_link_recipe *recipe,
                         double *error);
  /** out = -(csw / 2) sum_(mu<nu) g_mu g_nu F_mu,nu. The gauge field's border is at least 1 deep. */
  lq_status (*clover)(lq_device *device, lq_buffer *out, const lq_buffer *gauge, double csw);
  /** out = factor in + shift, between clover buffers of one parity and any precisions. */
  lq_status (*clover_copy)(lq_device *device, lq_buffer *out, const lq_buffer *in, double factor, double shift);
  /** With A = in + diagonal: out = A^-1 if twist is 0, else (A^2 + twist^2)^-1. @p largest gets the largest entry's
   *  modulus, which is huge if a block is singular. */
  lq_status (*clover_invert)(lq_device *device, lq_buffer *out, const lq_buffer *in, double diagonal, double twist,
                             double *largest);
} lq_gauge_ops;

LQ_END_DECLS
#endif
