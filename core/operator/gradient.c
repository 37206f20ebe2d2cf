/* The gradients of an operator's parts by the links. */
#include "core/operator/gradient.h"

#include "core/field/border.h"
#include "core/gauge/dynamics.h"
#include "core/gauge/run.h"

#include "kernels/quark_gradient.h"

static lq_status add_staggered(const lq_operator *op, lq_gauge *gradient, int distance, double weight, lq_field *left,
                               lq_field *right) {
  return LQ_RUN(staggered_gradient, .gradient = gradient, .left = left, .right = right, .distance = distance,
                .weight = weight, .phase = &op->phase[0][0], .over = { LQ_EVERY_LINK(1) });
}

lq_status lq_operator_hop_gradient(lq_operator *op, lq_gauge *gradient, lq_gauge *by_naik, double weight,
                                   const lq_field *left, const lq_field *right) {
  LQ_REQUIRE(op);
  LQ_REQUIRE(left);
  LQ_REQUIRE(right);
  const bool improved = lq_action_has_long_links(op->options.action);
  if (improved != (by_naik != NULL))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: give by_naik for asqtad and HISQ, and NULL for other actions", __func__);
  LQ_TRY(improved ? LQ_CHECK_MATRICES(2, gradient, by_naik, op->gauge) : LQ_CHECK_MATRICES(1, gradient, op->gauge));
  LQ_TRY(lq_operator_accepts(op, left, __func__));
  LQ_TRY(lq_fields_match(left, right, LQ_ANY_PRECISION, __func__));
  LQ_TRY(lq_operator_follow_links(op));
  if (left->shape.sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields have one parity; give all sites", __func__);
  if (op->options.representation != LQ_FUNDAMENTAL || op->options.gparity || op->confined)
    return lq_fail(LQ_ERR_UNSUPPORTED, "%s: it is for fundamental quarks, without G-parity or open boundaries",
                   __func__);
  if (op->shape.spins == 4)
    return LQ_RUN(wilson_gradient, .gradient = gradient, .left = (lq_field *)left, .right = (lq_field *)right,
                  .weight = weight, .phase = &op->phase[0][0],
                  .over = { LQ_EVERY_LINK(2 * left->shape.ls), .threads = 128 });
  LQ_TRY(add_staggered(op, gradient, 1, weight, (lq_field *)left, (lq_field *)right));
  return improved ? add_staggered(op, by_naik, 3, weight, (lq_field *)left, (lq_field *)right) : LQ_OK;
}

/* An array of the core's with these counts at a site, and a border of this depth. */
static lq_status new_array(const lq_gauge *gauge, int slices, int pairs, int depth, lq_array *array) {
  lq_buffer_desc desc = lq_array_describe(gauge->lattice, LQ_BUFFER_SPINOR, LQ_SITES_ALL, 64);
  desc.batch = slices;
  desc.spins = pairs / desc.colours;
  for (int mu = 0; mu < 4; mu++) desc.border[mu] = depth * desc.geometry.split[mu];
  return lq_array_init(array, gauge->links.backend, &desc);
}

/* *fresh says that the blocks hold nothing yet. */
static lq_status begin(lq_clover_sum *sum, const lq_operator *op, bool *fresh) {
  if (!sum->blocks.placement.memory) LQ_TRY(new_array(op->gauge, 2, LQ_CLOVER_PAIRS, 0, &sum->blocks));
  *fresh = !sum->begun;
  sum->begun = true;
  return LQ_OK;
}

lq_status lq_clover_sum_add_product(lq_clover_sum *sum, const lq_operator *op, double weight, const lq_field *left,
                                    const lq_field *right) {
  bool fresh = false;
  LQ_TRY(begin(sum, op, &fresh));
  return LQ_ENQUEUE(clover_outer, .blocks = &sum->blocks, .left = left, .right = right,
                    .weight = -weight * op->options.csw / 2, .fresh = fresh, .over = { .count = 2, .threads = 128 });
}

lq_status lq_operator_log_det(lq_operator *op, double *value) {
  double chiral[2];
  LQ_TRY(lq_operator_need_inverse(op));
  LQ_TRY(LQ_ENQUEUE(clover_log_det, .term = &op->clover_source[LQ_SITES_ODD], .diagonal = op->diagonal,
                    .twist = op->options.mu, .sum = chiral, .over.count = 2));
  *value = chiral[0] + chiral[1];
  return LQ_OK;
}

lq_status lq_clover_sum_add_log_det(lq_clover_sum *sum, lq_operator *op, double weight) {
  bool fresh = false;
  LQ_TRY(lq_operator_need_inverse(op));
  LQ_TRY(begin(sum, op, &fresh));
  if (fresh)
    LQ_TRY(LQ_ENQUEUE(clover_trace, .blocks = &sum->blocks, .fresh = true,
                      .over = { .count = 2, .one_parity = true, .parity = LQ_SITES_EVEN }));
  return LQ_ENQUEUE(clover_trace, .blocks = &sum->blocks, .term = &op->clover_source[LQ_SITES_ODD],
                    .inverse = &op->inverse[lq_precision_index(64)][LQ_SITES_ODD], .twisted = op->options.mu != 0,
                    .diagonal = op->diagonal, .weight = -weight * op->options.csw / 2, .fresh = fresh,
                    .over = { .count = 2, .threads = 128 });
}

lq_status lq_clover_sum_flush(lq_clover_sum *sum, lq_gauge *gradient, lq_gauge *gauge) {
  enum { PLANES = 6 };
  if (!sum->begun) return LQ_OK;
  sum->begun = false;
  g_auto(lq_array) insertions = { 0 };
  LQ_TRY(new_array(gauge, PLANES, 9, 1, &insertions));
  LQ_TRY(LQ_ENQUEUE(clover_insertions, .insertions = &insertions, .blocks = &sum->blocks, .over.threads = 128));
  LQ_TRY(
    lq_array_fetch_border(gauge->lattice, &insertions, &(lq_border_part){ .slices = PLANES, .sites = LQ_SITES_ALL }));
  return LQ_ENQUEUE(clover_gradient, .gradient = gradient, .gauge = gauge, .insertions = &insertions,
                    .over = { LQ_EVERY_LINK(48), .threads = 128 });
}
