/* The optional hadron table: sources and contractions. All its slots are required. For a backend without it, the cpu
 * plugin does this work on a copy of the field.
 *
 * Every buffer is one parity of a 64-bit spinor field with an ls of 1. Sums run over the buffer's sites in each local
 * time slice, and `out` gets those of the first slice first. The places x and x0 are global coordinates. In a whole
 * propagator, the vectors of the batch are the [spin][colour] of the source, and S[i][j] has the source's spin j. */
#ifndef LATTIQ_PLUGIN_HADRON_H
#define LATTIQ_PLUGIN_HADRON_H

#include <lattiq/plugin/field.h>

LQ_BEGIN_DECLS

#define LQ_TABLE_HADRON "hadron"

enum { LQ_MAX_MOMENTA_AT_ONCE = 8 };

/** Vector v gets a value in the component `first` + v of [spin][colour] of flavour 0, at the site `at` or, with `wall`,
 *  at all sites of its time slice, and zero everywhere else. The value is 1, or with `noise` the random sign that
 *  docs/hadrons.md defines for the seed and the site. */
typedef struct lq_source_desc {
  size_t struct_size;
  uint64_t seed;
  int at[4];
  int first;
  bool wall, noise;
} lq_source_desc;

typedef struct lq_hadron_ops {
  uint32_t abi, size;
  lq_status (*source)(lq_device *device, lq_buffer *out, const lq_source_desc *desc);
  /** out[t][p] = sum cos(2 pi sum_i n_i (x_i - x0_i) / global_i) |in(x)|^2, over the whole batch. @p momenta holds
   *  @p count triples n, with 0 <= n_i < global_i, and @p count is at most LQ_MAX_MOMENTA_AT_ONCE. */
  lq_status (*norms)(lq_device *device, const lq_buffer *in, const int x0[4], const int *momenta, int count,
                     double *out);
  /** For a whole propagator with the spin blocks S, and ^ the exclusive or:
   *  out[t][k][d] = sum Re S[i ^ k][i ^ d ^ k] conj(S[i][i ^ d]), over the spins i, the sink's flavours, and the
   * colours of sink and source. Each local meson is a signed sum of four of these. */
  lq_status (*spin_products)(lq_device *device, const lq_buffer *in, double *out);
  /** out[t] = the nucleon of docs/hadrons.md, for a whole propagator of three colours and one flavour. Before its
   *  real part is taken, a site's term is multiplied by phase[mu], as re, im, for each mu with x_mu < x0_mu. */
  lq_status (*nucleon)(lq_device *device, const lq_buffer *in, const int x0[4], const double *phase, double *out);
} lq_hadron_ops;

LQ_END_DECLS
#endif
