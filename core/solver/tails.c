#include "core/solver/tails.h"

#include "core/gauge/run.h"

#include "kernels/slices.h"

#include <math.h>

/* Below this share of the source, squares come near the end of the range of doubles. */
static const double faintest = 1e-125;

/* What is kept in the residual, and what a round aims for, as a share of what is enough. Rounds then add up to less. */
static const double margin = 0.1;

/* A round asks no more of the solver than its default tolerance does. */
static const double deepest_aim = 1e-10;

lq_status lq_tails_init(lq_tails *tails, const lq_field *model, const double *scale, const double *source) {
  tails->batch = model->shape.batch;
  tails->length = model->lattice->geometry.global[3];
  tails->sites = lq_global_volume(&model->lattice->geometry) / (model->shape.sites == LQ_SITES_ALL ? 1 : 2);
  tails->scale = scale;
  tails->source = source;
  const size_t slices = (size_t)tails->batch * (size_t)tails->length;
  LQ_TRY(LQ_NEW(model->lattice->context, tails->sums, (SLICE_SUMS + 1) * slices));
  tails->weight = tails->sums + SLICE_SUMS * slices;
  return LQ_OK;
}

void lq_tails_clear(lq_tails *tails) { g_clear_pointer(&tails->sums, g_free); }

static double sum_at(const lq_tails *tails, int t, int vector, int which) {
  if (!tails->periodic && (t < 0 || t == tails->length)) return 0;
  return tails->sums[((long)((t + tails->length) % tails->length) * tails->batch + vector) * SLICE_SUMS + which];
}

static double norm_at(const lq_tails *tails, int t, int vector, int which) {
  return sqrt(sum_at(tails, t, vector, which));
}

/* The residual of a slice that is @p share of the tolerance; or that which rounding leaves, if that is more, as where
 * the solution is zero by a symmetry. */
static double enough(const lq_tails *tails, int t, int vector, double share) {
  const double own = tails->diagonal * norm_at(tails, t, vector, SLICE_SOLUTION);
  const double beside =
    fmax(norm_at(tails, t - 1, vector, SLICE_SOLUTION), norm_at(tails, t + 1, vector, SLICE_SOLUTION));
  return fmax(share * tails->slice_tolerance * fmax(own, faintest * sqrt(tails->source[vector])),
              tails->rounding * fmax(own, beside));
}

static double slice_residual(const lq_tails *tails, int vector) {
  double worst = 0;
  for (int t = 0; t < tails->length && tails->slice_tolerance > 0; t++) {
    const double residual = norm_at(tails, t, vector, SLICE_RESIDUAL);
    if (residual > 0) worst = fmax(worst, tails->slice_tolerance * (residual / enough(tails, t, vector, 1)));
  }
  return worst;
}

static double heavy_quark_residual(const lq_tails *tails, int vector) {
  double sum = 0;
  for (int t = 0; t < tails->length && tails->heavy_quark_tolerance > 0; t++)
    sum += sum_at(tails, t, vector, SLICE_RATIO);
  return sqrt(sum / tails->sites);
}

lq_status lq_tails_measure(lq_tails *tails, const lq_field *r, const lq_field *x) {
  LQ_TRY(LQ_ENQUEUE(slice_residuals, .r = r, .x = x, .scale = { tails->scale, (size_t)tails->batch },
                    .sums = tails->sums, .over = { .count = tails->batch, .by_slice = true }));
  tails->slice_residual = tails->heavy_quark_residual = 0;
  for (int v = 0; v < tails->batch; v++) {
    tails->slice_residual = fmax(tails->slice_residual, slice_residual(tails, v));
    tails->heavy_quark_residual = fmax(tails->heavy_quark_residual, heavy_quark_residual(tails, v));
  }
  tails->met =
    tails->slice_residual <= tails->slice_tolerance && tails->heavy_quark_residual <= tails->heavy_quark_tolerance;
  return LQ_OK;
}

lq_status lq_heavy_quark_residual(const lq_field *r, const lq_field *x, double *out) {
  LQ_REQUIRE(r);
  LQ_REQUIRE(x);
  LQ_REQUIRE(out);
  LQ_TRY(lq_fields_match(r, x, LQ_ANY_PRECISION, __func__));
  double ones[LQ_MAX_BATCH];
  for (int v = 0; v < r->shape.batch; v++) ones[v] = 1;
  g_auto(lq_tails) tails = { .heavy_quark_tolerance = 1 };
  LQ_TRY(lq_tails_init(&tails, r, ones, ones));
  LQ_TRY(lq_tails_measure(&tails, r, x));
  for (int v = 0; v < tails.batch; v++) out[v] = heavy_quark_residual(&tails, v);
  return LQ_OK;
}

/* Keep the slices that are not well within the tolerance. Where the solution is still only the solver's error, the
 * depth that is needed is not known, and this asks for the tolerance's digits again. */
static double choose_slices(const lq_tails *tails, int vector, double *weight) {
  const bool done = slice_residual(tails, vector) <= tails->slice_tolerance;
  double left = 0;
  double wanted = INFINITY;
  for (int t = 0; t < tails->length; t++) {
    weight[t] = !done && norm_at(tails, t, vector, SLICE_RESIDUAL) > enough(tails, t, vector, margin);
    left += weight[t] * sum_at(tails, t, vector, SLICE_RESIDUAL);
    if (weight[t] > 0) wanted = fmin(wanted, enough(tails, t, vector, margin));
  }
  return done ? 1 : wanted / sqrt(left);
}

/* The kernel then keeps the single sites that are not well within the tolerance. */
static double choose_sites(const lq_tails *tails, int vector, double *weight) {
  const double residual = heavy_quark_residual(tails, vector);
  for (int t = 0; t < tails->length; t++) weight[t] = residual > tails->heavy_quark_tolerance;
  return residual > 0 ? margin * tails->heavy_quark_tolerance / residual : 1;
}

lq_status lq_tails_focus(lq_tails *tails, lq_field *r, const lq_field *x, double *aim) {
  const bool slices = tails->slice_residual > tails->slice_tolerance;
  const double ratio = slices ? 0 : margin * tails->heavy_quark_tolerance;
  for (int v = 0; v < tails->batch; v++)
    aim[v] =
      fmax(deepest_aim, (slices ? choose_slices : choose_sites)(tails, v, tails->weight + (long)v * tails->length));
  return LQ_ENQUEUE(weigh_residual, .r = r, .x = x, .scale = { tails->scale, (size_t)tails->batch },
                    .weight = { tails->weight, (size_t)tails->batch * (size_t)tails->length }, .ratio = ratio * ratio,
                    .over.count = tails->batch);
}
