/* The links that quarks see, and the way back from a gradient by those to a force. Seas that smear alike share one, so
 * that the smearing and its chain rule are paid for once. */
#ifndef LQ_CORE_DRESSING_H
#define LQ_CORE_DRESSING_H

#include "core/gauge/dynamics.h"
#include "core/operator/gradient.h"

enum { LQ_MOST_STOUT_STEPS = 32 };

typedef struct lq_dressing {
  int steps;
  double rho;
  lq_action fattening; /* LQ_ASQTAD, LQ_HISQ, or LQ_WILSON for none */
  lq_fat_weights weights;

  uint64_t version;                         /* of the chain's links that the fields below come from */
  lq_gauge *stout[LQ_MOST_STOUT_STEPS + 1]; /* after each step; the first is the chain's own field */
  lq_gauge *smeared, *projected;            /* HISQ's V and W */
  lq_gauge *fat, *naik;

  bool begun;                   /* the next three hold something */
  lq_gauge *gradient, *by_naik; /* by the links of the hop */
  lq_clover_sum clover;
} lq_dressing;

/* Set the parameters of a zeroed dressing; and whether two have the same. */
void lq_dressing_describe(lq_dressing *dressing, const lq_sea *sea);
bool lq_dressings_agree(const lq_dressing *one, const lq_dressing *other);

/* Make the fields that operators are made on. */
lq_status lq_dressing_init(lq_dressing *dressing, lq_gauge *gauge);
void lq_dressing_clear(lq_dressing *dressing);

/* The field for operators: smeared, and not fattened. */
static inline lq_gauge *lq_dressing_links(const lq_dressing *dressing) { return dressing->stout[dressing->steps]; }

/* Bring the links and @p op, which is on them, up to date. */
lq_status lq_dressing_follow(lq_dressing *dressing, lq_operator *op);

/* Call this before adding to the gradients. */
lq_status lq_dressing_begin(lq_dressing *dressing);

/* Add the force of all that they hold to the momenta, and empty them. Or just empty them, after a failure. */
lq_status lq_dressing_push(lq_dressing *dressing, lq_gauge *momenta);
static inline void lq_dressing_drop(lq_dressing *dressing) { dressing->begun = dressing->clover.begun = false; }

#endif
