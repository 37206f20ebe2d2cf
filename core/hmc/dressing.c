#include "core/hmc/dressing.h"

#include "core/gauge/fatten.h"

void lq_dressing_describe(lq_dressing *dressing, const lq_sea *sea) {
  const lq_operator_options *o = sea->action;
  dressing->steps = sea->stout_steps;
  dressing->rho = sea->stout_rho;
  if (!lq_action_has_long_links(o->action)) return;
  dressing->fattening = o->action;
  dressing->weights = lq_fat_weights_of(o->action, o->u0, o->naik_epsilon);
}

/* Within one kind of fattening, the long link's weight settles the others. */
bool lq_dressings_agree(const lq_dressing *one, const lq_dressing *other) {
  return one->steps == other->steps && one->rho == other->rho && one->fattening == other->fattening &&
         one->weights.naik == other->weights.naik;
}

lq_status lq_dressing_init(lq_dressing *dressing, lq_gauge *gauge) {
  dressing->stout[0] = lq_gauge_ref(gauge);
  for (int i = 1; i <= dressing->steps; i++) LQ_TRY(lq_matrices_need(gauge->lattice, &dressing->stout[i]));
  /* These are still unit links, so that this only refuses what a measurement would refuse too. */
  return dressing->steps ? lq_gauge_stout(dressing->stout[1], dressing->rho, dressing->steps) : LQ_OK;
}

void lq_dressing_clear(lq_dressing *dressing) {
  lq_gauge *const fields[] = { dressing->smeared, dressing->projected, dressing->fat,
                               dressing->naik,    dressing->gradient,  dressing->by_naik };
  for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) lq_gauge_free(fields[i]);
  for (int i = 0; i <= dressing->steps; i++) lq_gauge_free(dressing->stout[i]);
  lq_clover_sum_clear(&dressing->clover);
}

static lq_status smear(lq_dressing *d) {
  lq_lattice *lattice = d->stout[0]->lattice;
  for (int i = 1; i <= d->steps; i++) {
    LQ_TRY(lq_gauge_copy(d->stout[i], d->stout[i - 1]));
    LQ_TRY(lq_gauge_stout(d->stout[i], d->rho, 1));
  }
  if (d->fattening == LQ_WILSON) return LQ_OK;
  if (d->fattening == LQ_HISQ) {
    LQ_TRY(lq_matrices_need(lattice, &d->smeared));
    LQ_TRY(lq_matrices_need(lattice, &d->projected));
    LQ_TRY(lq_fat_links(d->smeared, NULL, lq_dressing_links(d), &lq_fat7_weights));
    LQ_TRY(lq_gauge_copy(d->projected, d->smeared));
    LQ_TRY(lq_unitary_links(d->projected));
  }
  LQ_TRY(lq_matrices_need(lattice, &d->fat));
  LQ_TRY(lq_matrices_need(lattice, &d->naik));
  return lq_fat_links(d->fat, d->naik, d->fattening == LQ_HISQ ? d->projected : lq_dressing_links(d), &d->weights);
}

lq_status lq_dressing_follow(lq_dressing *dressing, lq_operator *op) {
  if (dressing->version != dressing->stout[0]->version) LQ_TRY(smear(dressing));
  dressing->version = dressing->stout[0]->version;
  LQ_TRY(lq_operator_follow_links(op));
  if (dressing->fat && !op->fat) {
    op->fat = lq_gauge_ref(dressing->fat);
    op->naik = lq_gauge_ref(dressing->naik);
  }
  return LQ_OK;
}

static lq_status need_zeros(lq_lattice *lattice, lq_gauge **field) {
  LQ_TRY(lq_matrices_need(lattice, field));
  return lq_gauge_zero(*field);
}

lq_status lq_dressing_begin(lq_dressing *dressing) {
  if (dressing->begun) return LQ_OK;
  LQ_TRY(need_zeros(dressing->stout[0]->lattice, &dressing->gradient));
  if (dressing->fattening != LQ_WILSON) LQ_TRY(need_zeros(dressing->stout[0]->lattice, &dressing->by_naik));
  dressing->begun = true;
  return LQ_OK;
}

/* Replace the gradient by the one before a step of fattening. */
static lq_status unfatten(lq_dressing *d, lq_gauge *thin, const lq_fat_weights *weights, lq_gauge *by_naik) {
  g_autoptr(lq_gauge) before = NULL;
  LQ_TRY(need_zeros(thin->lattice, &before));
  LQ_TRY(lq_fat_links_gradient(before, thin, weights, d->gradient, by_naik));
  lq_gauge_free(d->gradient);
  d->gradient = g_steal_pointer(&before);
  return LQ_OK;
}

lq_status lq_dressing_push(lq_dressing *dressing, lq_gauge *momenta) {
  lq_dressing *d = dressing;
  lq_gauge *links = lq_dressing_links(d);
  if (!d->begun) return LQ_OK;
  d->begun = false;
  LQ_TRY(lq_clover_sum_flush(&d->clover, d->gradient, links));
  if (d->fattening == LQ_ASQTAD) LQ_TRY(unfatten(d, links, &d->weights, d->by_naik));
  if (d->fattening == LQ_HISQ) {
    LQ_TRY(unfatten(d, d->projected, &d->weights, d->by_naik));
    LQ_TRY(lq_unitary_links_gradient(d->gradient, d->smeared));
    LQ_TRY(unfatten(d, links, &lq_fat7_weights, NULL));
  }
  for (int i = d->steps - 1; i >= 0; i--) LQ_TRY(lq_gauge_stout_gradient(d->gradient, d->stout[i], d->rho));
  return lq_momenta_push(momenta, 1, d->stout[0], d->gradient);
}
