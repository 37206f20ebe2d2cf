/* The links that the hop uses: all eight of a site together, in each precision, compressed where that loses nothing. */
#include "core/gauge/fatten.h"
#include "core/gauge/run.h"
#include "core/operator/operator.h"

#include "kernels/hop_links.h"

#include <math.h>

/* A few roundings of the format, which is what rebuilding a row of a unitary matrix costs. */
static double compression_tolerance(int precision) {
  return precision == 64 ? 0x1p-47 : precision == 32 ? 0x1p-19 : 0x1p-11;
}

lq_status lq_hop_links_fill(lq_array *out, lq_gauge *gauge, const lq_link_recipe *recipe, double *error) {
  double of_face[8];
  LQ_TRY(LQ_ENQUEUE(hop_links, .out = out, .gauge = gauge, .represent = recipe->representation != LQ_FUNDAMENTAL,
                    .distance = recipe->distance, .staggered = recipe->staggered, .open = recipe->open,
                    .block = recipe->block, .weight = recipe->weight, .error = of_face, .over.count = 8));
  *error = 0;
  for (int face = 0; face < 8; face++) *error = MAX(*error, of_face[face]);
  return LQ_OK;
}

static lq_status build_parity(lq_array *out, lq_gauge *gauge, const lq_link_recipe *recipe, lq_sites parity,
                              int precision, int reals, double *error) {
  lq_buffer_desc desc = lq_array_describe(gauge->lattice, LQ_BUFFER_HOP_LINKS, parity, precision);
  desc.colours = recipe->representation == LQ_ADJOINT ? 8 : recipe->representation == LQ_SYMMETRIC ? 6 : 3;
  desc.link_reals = reals;
  lq_array_clear(out);
  LQ_TRY(lq_array_init(out, gauge->links.backend, &desc));
  return lq_hop_links_fill(out, gauge, recipe, error);
}

static lq_status build_format(lq_array out[2], lq_gauge *gauge, const lq_link_recipe *recipe, int precision, int reals,
                              double *error) {
  double errors[2] = { 0, 0 };
  for (int parity = 0; parity < 2; parity++)
    LQ_TRY(build_parity(&out[parity], gauge, recipe, (lq_sites)parity, precision, reals, &errors[parity]));
  *error = MAX(errors[0], errors[1]);
  return LQ_OK;
}

static lq_status build_narrowest(lq_array out[2], lq_backend *backend, lq_gauge *gauge, const lq_link_recipe *recipe,
                                 int precision, int reals) {
  double error = 0;
  LQ_TRY(build_format(out, gauge, recipe, precision, reals, &error));
  while (reals != 18 && error > compression_tolerance(precision)) {
    const int wider = reals == 8 && backend->info.capabilities & LQ_CAN_12_REALS ? 12 : 18;
    lq_log_once(
      backend->context, LQ_LOG_INFO,
      "the links are not in SU(3) to %d bits: storing %d reals would change an entry by %.1e, so %d reals are used",
      precision, reals, error, wider);
    reals = wider;
    LQ_TRY(build_format(out, gauge, recipe, precision, reals, &error));
  }
  if (error > 1e30)
    return lq_fail(LQ_ERR_INPUT, "the gauge field has NaN, infinite or huge links; check where it came from");
  LQ_TRY(lq_array_move(&out[0], backend));
  return lq_array_move(&out[1], backend);
}

lq_status lq_hop_links_build(lq_array out[2], lq_backend *backend, lq_gauge *gauge, const lq_link_recipe *recipe,
                             int precision, int reals) {
  const lq_status status = build_narrowest(out, backend, gauge, recipe, precision, reals);
  for (int parity = 0; parity < 2 && status != LQ_OK; parity++) lq_array_clear(&out[parity]);
  return status;
}

void lq_hop_links_clear(lq_hop_links *links) {
  for (int parity = 0; parity < 2; parity++) {
    lq_array_clear(&links->near[parity]);
    lq_array_clear(&links->far[parity]);
  }
}

static int wanted_reals(const lq_operator *op, int precision) {
  if (op->options.link_reals) return op->options.link_reals;
  const bool su3 = op->shape.spins == 4 && op->shape.colours == 3;
  return su3 && precision < 64 && op->backend->info.capabilities & LQ_CAN_12_REALS ? 12 : 18;
}

/* The links of one distance, with @p weight for the faces whose bits are set and zero for the others. */
static lq_link_recipe recipe_for(const lq_operator *op, int distance, unsigned faces, double weight) {
  const lq_operator_options *o = &op->options;
  lq_link_recipe recipe = {
    .representation = o->representation, .distance = distance, .staggered = op->shape.spins == 1, .open = op->confined
  };
  /* The forward links of staggered quarks change sign, so that they too have M = A - H / 2. */
  for (int face = 0; face < 8; face++)
    if (faces >> face & 1) recipe.weight[face] = recipe.staggered && face % 2 == 0 ? -weight : weight;
  return recipe;
}

static lq_status build_distance(lq_operator *op, lq_hop_links *links, int precision, int reals, lq_link_recipe recipe) {
  const lq_operator_options *o = &op->options;
  lq_array *out = recipe.distance == 1 ? links->near : links->far;
  if (!lq_action_has_long_links(o->action))
    return lq_hop_links_build(out, op->backend, op->gauge, &recipe, precision, reals);
  if (!op->fat) LQ_TRY(lq_gauge_fatten(op->gauge, o->action, o->u0, o->naik_epsilon, &op->fat, &op->naik));
  return lq_hop_links_build(out, op->backend, recipe.distance == 1 ? op->fat : op->naik, &recipe, precision, reals);
}

static lq_status build_links(lq_operator *op, lq_hop_links *links, int precision, int reals) {
  for (int distance = 1; distance <= lq_action_reach(op->options.action); distance += 2)
    LQ_TRY(build_distance(op, links, precision, reals, recipe_for(op, distance, 0xff, 1)));
  return LQ_OK;
}

lq_status lq_operator_face_links(lq_operator *op, int precision, unsigned faces, int block, int distance, double weight,
                                 lq_hop_links *links) {
  for (int nearer = 1; nearer <= distance; nearer += 2) {
    lq_link_recipe recipe = recipe_for(op, nearer, nearer == distance ? faces : 0, weight);
    recipe.block = block;
    LQ_TRY(build_distance(op, links, precision, 18, recipe));
  }
  return LQ_OK;
}

lq_status lq_operator_passing_links(lq_operator *op, lq_sites parity, lq_hop_links *links) {
  const lq_link_recipe recipe = recipe_for(op, 1, 0xff, 1);
  double error = 0;
  LQ_TRY(build_parity(&links->near[parity], op->gauge, &recipe, parity, 64, 18, &error));
  return lq_array_move(&links->near[parity], op->backend);
}

double lq_operator_passing_bytes(const lq_operator *op) {
  const double sites = op->thrift ? (double)lq_local_volume(&op->lattice->geometry) / 2 : 0;
  return sites * 8 * op->shape.colours * op->shape.colours * 2 * sizeof(double);
}

lq_status lq_operator_links(lq_operator *op, int precision, bool exact, const lq_hop_links **out) {
  const int reals = exact ? 18 : wanted_reals(op, precision);
  lq_hop_links *links = precision == 64 && reals == 18 ? &op->exact : &op->links[lq_precision_index(precision)];
  *out = links;
  if (links->near[0].buffer) return LQ_OK;
  const lq_status status = build_links(op, links, precision, reals);
  if (status != LQ_OK) lq_hop_links_clear(links);
  return status;
}
