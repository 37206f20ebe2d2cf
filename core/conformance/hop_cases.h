/* The hops that the checks of the stencil and halo tables run. */
#ifndef LQ_CORE_HOP_CASES_H
#define LQ_CORE_HOP_CASES_H

#include "core/conformance/checker.h"

typedef struct lq_hop_kind {
  const char *name;
  uint64_t needs;
  lq_operator_options options;
  int batch;
  bool dagger, long_links;
} lq_hop_kind;

/* One kind of hop in one format, with the oracle's side of it. The output starts as `before`, which is the input too.
 */
typedef struct lq_hop_case {
  const lq_hop_kind *kind;
  int precision, link_reals;
  lq_sites parity; /* of the output */
  const naive_dirac *dirac;
  const naive_field *before, *want;
} lq_hop_case;

/* Call @p check for every kind, precision and link format that the backend claims. */
lq_status lq_check_each_hop(lq_checker *c, lq_status (*check)(lq_checker *c, const lq_hop_case *which));

/* A hop that is ready to run on one block. */
typedef struct lq_prepared_hop {
  lq_hop hop;
  lq_lattice *lattice;
  lq_array *out;
  const naive_field *before, *want;
} lq_prepared_hop;

lq_status lq_check_prepare_hop(lq_checker *c, const lq_hop_case *which, lq_lattice *lattice, lq_prepared_hop *p);

/* A site term with what the backend can do of: a diagonal, that with a twist or with a clover term, or everything. */
typedef enum lq_term_kind { LQ_TERM_DIAGONAL, LQ_TERM_TWIST, LQ_TERM_CLOVER, LQ_TERM_ALL, LQ_TERM_KINDS } lq_term_kind;

/* For fields like @p model. @p want gets the term times @p in. */
lq_status lq_check_term(lq_checker *c, const lq_array *model, lq_term_kind kind, const naive_field *in,
                        lq_site_term *term, naive_field **want);

/* Give the hop an epilogue with x = out, and make `want` its result. */
lq_status lq_check_add_epilogue(lq_checker *c, lq_prepared_hop *p, lq_term_kind kind, lq_epilogue *epilogue);

#endif
