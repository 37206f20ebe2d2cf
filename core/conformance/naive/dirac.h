/* The naive oracle's Dirac operators. Each is M = L - (1/2) H B, with H the four-dimensional hop and L, B site-local.
 */
#ifndef LQ_NAIVE_DIRAC_H
#define LQ_NAIVE_DIRAC_H

#include "core/conformance/naive/local.h"

#include <lattiq/operator.h>

/* The matrices that carry a quark from x + distance mu to x. */
typedef struct naive_reach {
  int distance;
  double complex *links; /* [site][mu][row][column], or NULL */
} naive_reach;

typedef struct naive_dirac {
  int size[4];
  naive_shape shape; /* of one vector */
  unsigned gparity;
  double complex phase[4]; /* psi(x + size[mu] mu) = phase[mu] psi(x) */
  naive_reach reach[2];
  naive_local *local, *local_inverse; /* L */
  naive_local *before_hop;            /* B, or NULL for 1 */
  double m5;
  double complex c[LQ_MAX_LS];
} naive_dirac;

/* The options are valid ones. Those about storage are ignored. */
naive_dirac *naive_dirac_new(const naive_gauge *gauge, const lq_operator_options *options);
void naive_dirac_free(naive_dirac *dirac);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(naive_dirac, naive_dirac_free)

/* A random field that @p dirac acts on. It and the results below are new fields, which g_free() frees. */
naive_field *naive_dirac_random(const naive_dirac *dirac, int batch, unsigned seed);

/* H in, or its adjoint. */
naive_field *naive_dirac_hop(const naive_dirac *dirac, const naive_field *in, bool dagger);

/* M in, or its adjoint; for one parity, the even-odd operator on that part of @p in. */
naive_field *naive_dirac_apply(const naive_dirac *dirac, const naive_field *in, lq_sites sites, bool dagger);

/* Domain wall: the five-dimensional right-hand side of a physical source, and the physical or midpoint solution. */
naive_field *naive_dirac_embed(const naive_dirac *dirac, const naive_field *eta);
naive_field *naive_dirac_extract(const naive_dirac *dirac, const naive_field *psi, bool midpoint);

/* The matrix in H that multiplies flavour 0's neighbour through a face, before any boundary condition. Face 2 mu looks
 * toward +mu, and face 2 mu + 1 toward -mu. */
void naive_dirac_link(const naive_dirac *dirac, const naive_reach *reach, naive_point point, int face,
                      double complex *out);

#endif
