/* Dirac operators, in the mass normalisation. docs/conventions.md has the definitions. */
#ifndef LATTIQ_OPERATOR_H
#define LATTIQ_OPERATOR_H

#include <lattiq/field.h>
#include <lattiq/gauge.h>

LQ_BEGIN_DECLS

typedef struct lq_operator lq_operator;

typedef enum lq_action {
  LQ_WILSON = 0,
  LQ_CLOVER = 1,       /**< Takes csw. */
  LQ_TWISTED_MASS = 2, /**< Takes mu, and csw for twisted clover. */
  LQ_DOMAIN_WALL = 3,  /**< Shamir. Takes m5 and ls. */
  LQ_MOBIUS = 4,       /**< Takes m5, ls, b and c, and omega for zMoebius. */
  LQ_STAGGERED = 5,
  LQ_ASQTAD = 6, /**< Takes u0. */
  LQ_HISQ = 7    /**< Takes naik_epsilon. */
} lq_action;

/** A parameter that the action does not take must stay zero. */
typedef struct lq_operator_options {
  size_t struct_size;
  lq_action action;
  lq_representation representation;
  double mass; /**< 1 / (2 kappa) - 4 for Wilson quarks. */
  double csw;
  double mu;
  double m5;
  double b, c;
  const double *omega; /**< ls pairs of re, im. */
  int ls;
  unsigned gparity; /**< Bit mu gives the spatial direction mu a G-parity boundary. */
  double u0;        /**< Default 1. */
  double naik_epsilon;
  double boundary_angle[4]; /**< A further phase on crossing the boundary: psi(x + L mu) = exp(i angle) psi(x). */
  bool periodic_time;       /**< By default quarks are antiperiodic in time. */
  /** 18, 12 or 8: how the stencil stores a link. By default 18 in 64 bits and 12 below. Links that would not survive
   *  the compression get a wider format, with a log line. A solver's true residual always uses 18. */
  int link_reals;
  int halo_precision; /**< The most bits in which halos travel; never less than half of the field's. */
  /** On a field with open boundaries, wilson, clover and twisted-mass quarks vanish on the first and the last time
   *  slice, and the diagonal of the two slices next to them gains cf - 1. Default 1. */
  double cf;
} lq_operator_options;

/** Refuse a bad or unsupported combination by name, without needing links. Local to the calling rank. */
LQ_API lq_status lq_operator_check(const lq_operator_options *options);

/** Make an operator on @p gauge, which it keeps alive. What it derives from the links is rebuilt when they change. */
LQ_API lq_status lq_operator_new(lq_gauge *gauge, const lq_operator_options *options, lq_operator **out);
LQ_API void lq_operator_free(lq_operator *op);

LQ_API lq_status lq_operator_set_mass(lq_operator *op, double mass);

/** Make an asqtad or HISQ operator hop with copies of these fat and long links, in place of those that it derives. They
 *  are any matrices, with all their weights; the operator adds its staggered signs and boundary phases. The copies stay
 *  when the operator's gauge field changes. Two NULLs go back to its own. */
LQ_API lq_status lq_operator_set_links(lq_operator *op, const lq_gauge *fat, const lq_gauge *naik);

/** Make a zeroed field with the spins, colours, flavours and Ls that @p op acts on. */
LQ_API lq_status lq_operator_new_field(const lq_operator *op, lq_sites sites, int precision, int batch, lq_field **out);

/** out = M in, or its adjoint. On fields of one parity p, with q the other, M is the even-odd (Schur) operator
 *  M_pp - M_pq M_qq^-1 M_qp. The fields are distinct and of one shape and precision. */
LQ_API lq_status lq_operator_apply(lq_operator *op, lq_field *out, const lq_field *in, bool dagger);

/** out = H in, or its adjoint: the four-dimensional hop alone, where M = (local term) - H / 2 for all actions but
 *  Moebius. The fields cover all sites, or opposite parities. Sites outside @p region keep their values. */
LQ_API lq_status lq_operator_hop(lq_operator *op, lq_field *out, const lq_field *in, bool dagger, lq_region region);

/** out = M_pp^-1 H in, or with @p dagger (M_pp^+)^-1 H^+ in, where p is the parity of @p out and @p in has the other.
 */
LQ_API lq_status lq_operator_hop_inverse(lq_operator *op, lq_field *out, const lq_field *in, bool dagger);

/** The even-odd operator S scaled to a unit diagonal, as solvers use it: S M_pp^-1 for domain-wall quarks, and
 *  M_pp^-1 S for the others. */
LQ_API lq_status lq_operator_apply_scaled(lq_operator *op, lq_field *out, const lq_field *in, bool dagger);

/** Domain wall: make the five-dimensional right-hand side @p b from the physical source @p eta, whose ls is 1. */
LQ_API lq_status lq_operator_embed_source(lq_operator *op, lq_field *b, const lq_field *eta);

/** Domain wall: @p q = P- psi_0 + P+ psi_(Ls-1), or with @p midpoint P- psi_(Ls/2) + P+ psi_(Ls/2-1). */
LQ_API lq_status lq_operator_extract_solution(lq_operator *op, lq_field *q, const lq_field *psi, bool midpoint);

LQ_END_DECLS
#endif
