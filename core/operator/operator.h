/* The inside of an operator. Every action is M = A - H B / 2: a site-local A, the hop H, and B = 1 except for
 * domain-wall quarks, where A and B are matrices in the fifth dimension. */
#ifndef LQ_CORE_OPERATOR_H
#define LQ_CORE_OPERATOR_H

#include "core/gauge/gauge.h"
#include "core/solver/map.h"

/* For each parity. `far` is empty without long links. */
typedef struct lq_hop_links {
  lq_array near[2], far[2];
} lq_hop_links;

enum { LQ_SCRATCH_FIELDS = 3 };

struct lq_operator {
  lq_operator_options options;
  double omega[2 * LQ_MAX_LS]; /* what options.omega points to, if it is set */
  lq_gauge *gauge;
  lq_lattice *lattice;
  lq_backend *backend;
  lq_field_shape shape;
  double phase[4][2];
  double diagonal;   /* of A; of the Wilson kernel for domain-wall quarks */
  bool open;         /* the links have open boundaries in time */
  bool confined;     /* and quarks vanish on the two outer slices */
  bool clover_given; /* clover_source is the application's, and does not follow the links */
  bool links_given;  /* the same for fat and naik */

  /* Derived data, each made when first needed. */
  uint64_t version;                   /* of the links that it came from */
  lq_gauge *fat, *naik;               /* asqtad and HISQ */
  lq_hop_links links[LQ_PRECISIONS];  /* in the format that the options ask for, unless that is 64 bits and 18 reals */
  lq_hop_links exact;                 /* 64 bits and 18 reals */
  lq_array clover_source[2];          /* in 64 bits, on the gauge field's backend */
  lq_array clover[LQ_PRECISIONS][2];  /* without the diagonal; the 64-bit one may be clover_source itself */
  lq_array inverse[LQ_PRECISIONS][2]; /* see clover_invert in kernels/clover_term.h */
  int invertible;                     /* whether A is: 1, -1, or 0 if not known yet */
  double largest_inverse;             /* of the entries of a clover term's A^-1, once `invertible` is known */
  struct lq_fifth_matrix *matrices;   /* see fifth.c */
  lq_field *scratch[LQ_PRECISIONS][LQ_SCRATCH_FIELDS][2];
  uint64_t given_version; /* counts the clover terms and links that the application gave or took back */

  /* A preconditioner's set-up, which lives as long as the operator, and follows its changes on its own. */
  void *attachment;
  GDestroyNotify free_attachment;
  void *deflation; /* the same for low modes */
  GDestroyNotify free_deflation;
  int thrift;         /* above 0, `exact` is made for each hop and not kept; see lq_multigrid_economise() */
  int weighed_solves; /* the most for which the automatic method has weighed a set-up, with these links and this mass */
};

static inline bool lq_action_is_5d(lq_action action) { return action == LQ_DOMAIN_WALL || action == LQ_MOBIUS; }
static inline bool lq_action_is_staggered(lq_action action) {
  return action == LQ_STAGGERED || action == LQ_ASQTAD || action == LQ_HISQ;
}
static inline bool lq_action_has_long_links(lq_action action) { return action == LQ_ASQTAD || action == LQ_HISQ; }
static inline int lq_action_reach(lq_action action) { return lq_action_has_long_links(action) ? 3 : 1; }
static inline bool lq_action_is_wilson_type(lq_action action) { return action <= LQ_TWISTED_MASS; }
/* The boundary's improvement is a part of the clover term. */
static inline bool lq_operator_has_clover(const lq_operator *op) {
  return op->options.csw != 0 || op->clover_given || (op->confined && op->options.cf != 0);
}
static inline lq_sites lq_other_parity(lq_sites parity) {
  return parity == LQ_SITES_EVEN ? LQ_SITES_ODD : LQ_SITES_EVEN;
}

/* ---- options.c ---- */

/* "wilson", "twisted-mass" and so on. */
const char *lq_action_word(lq_action action);

/* ---- operator.c ---- */

/* About the bytes of what it has yet to derive from the links, for work in 64 bits and in @p narrow ones, or 0. */
double lq_operator_missing_bytes(const lq_operator *op, int narrow);

/* Whether it has begun to derive that. */
bool lq_operator_has_links(const lq_operator *op);

/* Forget what was derived from links that have changed since. Every public call starts with this. */
lq_status lq_operator_follow_links(lq_operator *op);

/* Take over a clover term for both parities, leaving @p term empty; or with NULL go back to the operator's own. */
void lq_operator_take_clover(lq_operator *op, lq_array term[2]);

/* Refuse a field that the operator does not act on. */
lq_status lq_operator_accepts(const lq_operator *op, const lq_field *field, const char *caller);

/* A one-parity field like @p model that the operator keeps. The last index is the hop's own. */
lq_status lq_operator_scratch(lq_operator *op, const lq_field *model, lq_sites parity, int index, lq_field **out);
void lq_operator_drop_scratch(lq_operator *op);

/* ---- boundary.c ---- */

/* Set `open` and `confined` from the links, and refuse an action that does not suit their boundaries. */
lq_status lq_operator_find_boundary(lq_operator *op);

/* Clear a field where quarks vanish. Or where that is anywhere, point *field to a cleared copy, which the caller frees.
 */
lq_status lq_operator_confine(const lq_operator *op, lq_field *field);
lq_status lq_operator_confined(const lq_operator *op, const lq_field **field, lq_field **copy);

/* ---- links.c ---- */

/* With @p exact, the links as given, which needs 64 bits. */
lq_status lq_operator_links(lq_operator *op, int precision, bool exact, const lq_hop_links **out);
void lq_hop_links_clear(lq_hop_links *links);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_hop_links, lq_hop_links_clear)

/* For a thrifty operator: fill the empty @p links with the exact ones of one parity; and the bytes of those, or 0. */
lq_status lq_operator_passing_links(lq_operator *op, lq_sites parity, lq_hop_links *links);
double lq_operator_passing_bytes(const lq_operator *op);

/* Fill the empty @p links with @p weight times those that leave a block of this extent through the @p faces, which has
 * a bit for each, at one distance; and with zero for all others. */
lq_status lq_operator_face_links(lq_operator *op, int precision, unsigned faces, int block, int distance, double weight,
                                 lq_hop_links *links);

/* links[2 mu](x) = weight[2 mu] R(U_mu(x)) and links[2 mu + 1](x) = weight[2 mu + 1] R(U_mu(x - distance mu))^+. */
typedef struct lq_link_recipe {
  double weight[8];
  lq_representation representation; /* R, in the bases of docs/conventions.md */
  int distance;                     /* 1 or 3 */
  bool staggered;                   /* also multiply by (-1)^(x_0 + ... + x_(mu-1)) */
  bool open;                        /* drop the hops from and to the first and the last time slice */
  int block;                        /* unless 0, drop those that stay within a block of this extent */
} lq_link_recipe;

/* Fill one parity of hop links. @p error gets the largest change that storing them made to any real: huge for NaN. */
lq_status lq_hop_links_fill(lq_array *out, lq_gauge *gauge, const lq_link_recipe *recipe, double *error);

/* Hop links for both parities on @p backend, with 18 reals where @p reals would not survive. */
lq_status lq_hop_links_build(lq_array out[2], lq_backend *backend, lq_gauge *gauge, const lq_link_recipe *recipe,
                             int precision, int reals);

/* ---- local.c: A for four-dimensional actions ---- */

typedef enum lq_local { LQ_UNIT, LQ_LOCAL, LQ_INVERSE } lq_local; /* 1, A, A^-1 */

lq_status lq_operator_term(lq_operator *op, lq_local which, bool dagger, lq_sites parity, int precision,
                           lq_site_term *out);

/* On one parity. @p in may be @p out. */
lq_status lq_operator_local(lq_operator *op, lq_local which, bool dagger, lq_field *out, const lq_field *in);

/* Beyond this an entry of A^-1 would cost the even-odd system half of its digits. */
#define LQ_LARGEST_INVERSE 1e8

/* Whether A, in any action, is far enough from singular for the even-odd operator. */
lq_status lq_operator_invertible(lq_operator *op, bool *invertible);
lq_status lq_operator_need_inverse(lq_operator *op);

/* ---- fifth.c ---- */

typedef enum lq_fifth_kind {
  LQ_FIFTH_A,
  LQ_FIFTH_B,
  LQ_FIFTH_A_INVERSE,
  LQ_FIFTH_G,        /* B A^-1 */
  LQ_FIFTH_SOURCE,   /* from four dimensions: (1 - c diagonal) on the walls */
  LQ_FIFTH_SOURCE_C, /* c on the walls */
  LQ_FIFTH_WALLS,    /* to four dimensions */
  LQ_FIFTH_MIDPOINT
} lq_fifth_kind;

/* out = scale (the matrix or its adjoint) in + x, on one parity. @p x may be NULL or @p out. */
lq_status lq_operator_fifth(lq_operator *op, lq_fifth_kind kind, bool dagger, double scale, lq_field *out,
                            const lq_field *in, const lq_field *x);
lq_status lq_fifth_invertible(const lq_operator *op, bool *invertible);
void lq_fifth_forget(lq_operator *op);

/* ---- hop.c ---- */

/* out = scale term (H in) + x_term x, on one parity; with `dagger`, the adjoints of H and of both terms. */
typedef struct lq_hop_request {
  lq_field *out;
  const lq_field *in;
  bool dagger, exact;
  lq_region region;
  double scale; /* 0 means 1 */
  lq_local term, x_term;
  const lq_field *x; /* NULL, or another field, or `out` */
  double x_scale;    /* unless 0, a number in place of an x_term of LQ_UNIT */
  const lq_products *products;
  const lq_hop_links *links; /* NULL for the operator's own */
} lq_hop_request;

lq_status lq_operator_run_hop(lq_operator *op, const lq_hop_request *request);
#define LQ_HOP(op, ...) lq_operator_run_hop(op, &(const lq_hop_request){ __VA_ARGS__ })

/* ---- forms.c ---- */

typedef enum lq_form {
  LQ_FORM_FULL,
  LQ_FORM_SCHUR, /* see lq_operator_apply() */
  LQ_FORM_SCALED /* see lq_operator_apply_scaled() */
} lq_form;

/* One matrix, in the precision of the fields that it is applied to. */
typedef struct lq_system {
  lq_operator *op;
  lq_form form;
  bool exact; /* links as given and full-precision halos; as a map, it is told this each time */
} lq_system;

lq_status lq_system_apply(const lq_system *system, lq_field *out, const lq_field *in, bool dagger,
                          const lq_products *products);

/* @p system must outlive the map. */
lq_map lq_system_map(lq_system *system);

/* S^+ S + shift, for the system S. With `block`, the operator is staggered and the fields have one parity, and it is
 * instead M^+ M + shift on that parity. */
typedef struct lq_square {
  lq_system system;
  bool block;
  lq_normal normal; /* has the shift */
} lq_square;

/* @p square must outlive the map. */
lq_map lq_square_map(lq_square *square);
static inline void lq_square_clear(lq_square *square) { lq_normal_clear(&square->normal); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_square, lq_square_clear)

/* M x = b becomes an even-odd system on the even sites. `reduce` overwrites the even half of @p b with its right-hand
 * side, and the odd half with what `expand` needs. `expand` then overwrites @p b with x, from that system's solution.
 */
lq_status lq_system_reduce(const lq_system *system, lq_field *b);
lq_status lq_system_expand(const lq_system *system, lq_field *b, const lq_field *solution);

#endif
