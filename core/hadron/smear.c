/* Gaussian smearing of sources and sinks. */
#include "core/gauge/run.h"
#include "core/hadron/hadron.h"

#include "kernels/source.h"

/* With time links of zero, the hop plus its adjoint is twice the covariant sum over the six spatial neighbours, because
 * the gamma matrices cancel. So every representation and boundary is served by the hop's tuned kernels. */
static lq_status step_by_hops(lq_operator *op, const lq_hop_links *links, double alpha, lq_field *field,
                              lq_field *sum) {
  for (int parity = 0; parity < 2; parity++) {
    lq_field out = lq_field_parity(sum, (lq_sites)parity);
    for (int hop = 0; hop < 2; hop++)
      LQ_TRY(
        LQ_HOP(op, .out = &out, .in = field, .links = links, .exact = true, .dagger = hop, .x = hop ? &out : NULL));
  }
  const double norm = 1 / (1 + 6 * alpha);
  return LQ_PASS(NULL, .update = { LQ_SET(field, LQ_SCALED(norm, field), LQ_SCALED(norm * alpha / 2, sum)) });
}

static lq_status report(const lq_operator *op, lq_smearing smearing, int step) {
  return lq_progress(op->lattice->context, "smearing", (step + 1.0) / smearing.steps);
}

static lq_status smear_four_spins(lq_operator *op, lq_gauge *gauge, lq_smearing smearing, lq_field *field,
                                  lq_field *spare) {
  const lq_link_recipe recipe = { .weight = { 1, 1, 1, 1, 1, 1 },
                                  .representation = op->options.representation,
                                  .distance = 1 };
  g_auto(lq_hop_links) links = { 0 };
  LQ_TRY(lq_hop_links_build(links.near, op->backend, gauge, &recipe, 64, 18));
  for (int step = 0; step < smearing.steps; step++) {
    LQ_TRY(step_by_hops(op, &links, smearing.alpha, field, spare));
    LQ_TRY(report(op, smearing, step));
  }
  return LQ_OK;
}

static lq_status smear_staggered(const lq_operator *op, lq_gauge *gauge, lq_smearing smearing, lq_field *field,
                                 lq_field *spare) {
  for (int step = 0; step < smearing.steps; step++) {
    LQ_TRY(LQ_ENQUEUE(smear_two_links, .out = step % 2 ? field : spare, .in = step % 2 ? spare : field, .gauge = gauge,
                      .alpha = smearing.alpha, .phase = &op->phase[0][0], .over.count = field->shape.batch));
    LQ_TRY(report(op, smearing, step));
  }
  return smearing.steps % 2 ? lq_field_copy(field, spare) : LQ_OK;
}

lq_status lq_smearing_links_check(const lq_operator *op, const lq_gauge *links) {
  if (!links) return LQ_OK;
  if (links->lattice != op->lattice)
    return lq_fail(LQ_ERR_ARGUMENT,
                   "the smearing links have another size or context than the operator; make them alike");
  if (op->options.gparity && links->smoothed_version == links->version)
    return lq_fail(LQ_ERR_UNSUPPORTED, "the links for the source and the sink were smeared as periodic ones, so with "
                                       "G-parity the quarks would depend on the gauge; leave one of the two out");
  return LQ_OK;
}

lq_status lq_propagator_smear_with(lq_operator *op, lq_gauge *links, lq_smearing smearing, lq_field *field) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(field);
  LQ_TRY(lq_smearing_check(smearing));
  LQ_TRY(lq_propagator_accepts(op, field, 0, __func__));
  LQ_TRY(lq_smearing_links_check(op, links));
  if (smearing.steps == 0) return lq_agree(op->lattice->context, LQ_OK);
  g_autoptr(lq_field) spare = NULL;
  LQ_TRY(lq_operator_follow_links(op));
  LQ_TRY(lq_field_new_like(field, &spare));
  lq_gauge *gauge = links ? links : op->gauge;
  const lq_status status = op->shape.spins == 1 ? smear_staggered(op, gauge, smearing, field, spare)
                                                : smear_four_spins(op, gauge, smearing, field, spare);
  lq_operator_drop_scratch(op);
  return lq_agree(op->lattice->context, status);
}

lq_status lq_propagator_smear(lq_operator *op, lq_smearing smearing, lq_field *field) {
  return lq_propagator_smear_with(op, NULL, smearing, field);
}
