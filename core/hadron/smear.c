/* Gaussian smearing. With time links of zero, the hop plus its adjoint is twice the covariant sum over the six spatial
 * neighbours, because the gamma matrices cancel. So it needs no kernel of its own, and runs on any backend. */
#include "core/hadron/hadron.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(lq_hop_links, lq_hop_links_clear)

static lq_status smear_once(lq_operator *op, const lq_hop_links *links, double alpha, lq_field *field, lq_field *sum) {
  const int hops = op->shape.spins == 4 ? 2 : 1;
  for (int parity = 0; parity < 2; parity++) {
    lq_field out = lq_field_parity(sum, (lq_sites)parity);
    for (int hop = 0; hop < hops; hop++)
      LQ_TRY(
        LQ_HOP(op, .out = &out, .in = field, .links = links, .exact = true, .dagger = hop, .x = hop ? &out : NULL));
  }
  const double norm = 1 / (1 + 6 * alpha);
  return LQ_PASS(NULL, .update = { LQ_SET(field, LQ_SCALED(norm, field), LQ_SCALED(norm * alpha / hops, sum)) });
}

lq_status lq_propagator_smear(lq_operator *op, lq_smearing smearing, lq_field *field) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(field);
  LQ_TRY(lq_smearing_check(smearing));
  LQ_TRY(lq_propagator_accepts(op, field, 0, __func__));
  if (smearing.steps == 0) return lq_agree(op->lattice->context, LQ_OK);
  const lq_link_recipe recipe = { .weight = { 1, 1, 1, 1, 1, 1 },
                                  .representation = op->options.representation,
                                  .distance = 1 };
  g_auto(lq_hop_links) links = { 0 };
  g_autoptr(lq_field) sum = NULL;
  LQ_TRY(lq_hop_links_build(links.near, op->backend, op->gauge, &recipe, 64, 18));
  LQ_TRY(lq_field_new_like(field, &sum));
  lq_status status = LQ_OK;
  for (int step = 0; step < smearing.steps && status == LQ_OK; step++)
    status = smear_once(op, &links, smearing.alpha, field, sum);
  lq_operator_drop_scratch(op);
  return lq_agree(op->lattice->context, status);
}
