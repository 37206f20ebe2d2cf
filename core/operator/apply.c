/* The public calls that apply an operator. */
#include "core/operator/operator.h"

static lq_status prepare(lq_operator *op, const lq_field *out, const lq_field *in, unsigned may_differ,
                         const char *caller) {
  if (!op || !out || !in) {
    lq_fail(LQ_ERR_ARGUMENT, "%s: the operator or a field is NULL", caller);
    return LQ_ERR_ARGUMENT;
  }
  if (out == in) return lq_fail(LQ_ERR_ARGUMENT, "%s: the result is also the input; give another field", caller);
  LQ_TRY(lq_operator_accepts(op, may_differ & LQ_ANY_LS && in->shape.ls > out->shape.ls ? in : out, caller));
  LQ_TRY(lq_operator_follow_links(op));
  return lq_fields_match(out, in, may_differ, caller);
}

static lq_status apply_form(lq_operator *op, lq_form form, lq_field *out, const lq_field *in, bool dagger) {
  if (form != LQ_FORM_FULL) LQ_TRY(lq_operator_need_inverse(op));
  LQ_TRY(lq_system_apply(&(lq_system){ .op = op, .form = form }, out, in, dagger, NULL));
  return lq_operator_confine(op, out);
}

lq_status lq_operator_apply(lq_operator *op, lq_field *out, const lq_field *in, bool dagger) {
  LQ_TRY(prepare(op, out, in, 0, __func__));
  return apply_form(op, in->shape.sites == LQ_SITES_ALL ? LQ_FORM_FULL : LQ_FORM_SCHUR, out, in, dagger);
}

lq_status lq_operator_apply_scaled(lq_operator *op, lq_field *out, const lq_field *in, bool dagger) {
  LQ_TRY(prepare(op, out, in, 0, __func__));
  if (in->shape.sites == LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields cover all sites; give one parity", __func__);
  return apply_form(op, LQ_FORM_SCALED, out, in, dagger);
}

static bool opposite(const lq_field *a, const lq_field *b) { return a->shape.sites + b->shape.sites == LQ_SITES_ODD; }

lq_status lq_operator_hop(lq_operator *op, lq_field *out, const lq_field *in, bool dagger, lq_region region) {
  LQ_TRY(prepare(op, out, in, LQ_ANY_SITES, __func__));
  if (!opposite(out, in) && (out->shape.sites != LQ_SITES_ALL || in->shape.sites != LQ_SITES_ALL))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields must both cover all sites, or opposite parities", __func__);
  if ((unsigned)region > LQ_REGION_BOUNDARY)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the region is %d; give an lq_region", __func__, region);
  for (int parity = 0; parity < 2; parity++) {
    lq_field half = lq_field_parity(out, (lq_sites)parity);
    if (half.part[parity].buffer) LQ_TRY(LQ_HOP(op, .out = &half, .in = in, .dagger = dagger, .region = region));
  }
  return LQ_OK;
}

lq_status lq_operator_hop_inverse(lq_operator *op, lq_field *out, const lq_field *in, bool dagger) {
  LQ_TRY(prepare(op, out, in, LQ_ANY_SITES, __func__));
  if (!opposite(out, in)) return lq_fail(LQ_ERR_ARGUMENT, "%s: the fields must have opposite parities", __func__);
  LQ_TRY(lq_operator_need_inverse(op));
  if (!op->options.ls) return LQ_HOP(op, .out = out, .in = in, .dagger = dagger, .term = LQ_INVERSE);
  lq_field *t = NULL;
  LQ_TRY(lq_operator_scratch(op, out, out->shape.sites, 0, &t));
  LQ_TRY(LQ_HOP(op, .out = t, .in = in, .dagger = dagger));
  return lq_operator_fifth(op, LQ_FIFTH_A_INVERSE, dagger, 1, out, t, NULL);
}

static lq_status check_physical(const lq_operator *op, const lq_field *four, const lq_field *five, const char *caller) {
  if (!op->options.ls) return lq_fail(LQ_ERR_ARGUMENT, "%s: the action has no fifth dimension", caller);
  if (four->shape.ls != 1 || four->shape.sites != LQ_SITES_ALL)
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the physical field must cover all sites and have an ls of 1", caller);
  return lq_operator_accepts(op, five, caller);
}

/* b = (1 - c W) h with W = d - H / 2, where h is eta on the walls. */
lq_status lq_operator_embed_source(lq_operator *op, lq_field *b, const lq_field *eta) {
  LQ_TRY(prepare(op, b, eta, LQ_ANY_LS, __func__));
  LQ_TRY(check_physical(op, eta, b, __func__));
  for (int parity = 0; parity < 2; parity++) {
    lq_field half = lq_field_parity(b, (lq_sites)parity);
    lq_field *t = NULL;
    LQ_TRY(lq_operator_scratch(op, b, lq_other_parity((lq_sites)parity), 0, &t));
    LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_SOURCE, false, 1, &half, eta, NULL));
    LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_SOURCE_C, false, 1, t, eta, NULL));
    LQ_TRY(LQ_HOP(op, .out = &half, .in = t, .exact = b->shape.precision == 64, .scale = 0.5, .x = &half));
  }
  lq_operator_drop_scratch(op);
  return LQ_OK;
}

lq_status lq_operator_extract_solution(lq_operator *op, lq_field *q, const lq_field *psi, bool midpoint) {
  LQ_TRY(prepare(op, q, psi, LQ_ANY_LS, __func__));
  LQ_TRY(check_physical(op, q, psi, __func__));
  if (midpoint && op->options.ls < 2) return lq_fail(LQ_ERR_ARGUMENT, "%s: an ls of 1 has no midpoint", __func__);
  for (int parity = 0; parity < 2; parity++) {
    lq_field half = lq_field_parity(q, (lq_sites)parity);
    LQ_TRY(lq_operator_fifth(op, midpoint ? LQ_FIFTH_MIDPOINT : LQ_FIFTH_WALLS, false, 1, &half, psi, NULL));
  }
  return LQ_OK;
}
