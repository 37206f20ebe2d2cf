/* Gradients by smeared links become gradients by the links that those were made from.
 *
 * A pair of staples S_a[B] is linear in its middle B and its own adjoint, so a gradient G by it gives S_a[G] by B, and
 * the kernel staple_gradient gives the rest, by its sides. The fat link of fatten.c is taken apart from the outside in.
 * For unitary links its Lepage term is sum_a S_a[S_a[U]] - 6 U, and retraced_gradient has the rest of its change. */
#include "core/gauge/fatten.h"
#include "core/gauge/run.h"

#include "kernels/link_gradient.h"

#include <math.h>

/* out += what @p given, the gradient by S_plane[middle], gives by the sides */
static lq_status add_sides(lq_gauge *out, lq_gauge *thin, lq_gauge *given, int plane, lq_gauge *middle, double direct) {
  return LQ_ENQUEUE(staple_gradient, .out = out, .thin = thin, .middle = middle, .given = given, .plane = plane,
                    .last_plane = plane, .weight = 1, .direct = direct, .over = { LQ_EVERY_LINK(8), .threads = 128 });
}

/* out += what @p given, the gradient by direct U + weight (the sum of S[U] over some planes), gives by U */
static lq_status add_whole(lq_gauge *out, lq_gauge *thin, lq_gauge *given, double direct, double weight, int plane,
                           int last_plane) {
  return LQ_ENQUEUE(staple_gradient, .out = out, .thin = thin, .middle = thin, .given = given, .plane = plane,
                    .last_plane = last_plane, .through = true, .weight = weight, .direct = direct,
                    .over = { LQ_EVERY_LINK(12 * (last_plane - plane + 1)), .threads = 128 });
}

static lq_status add_fat(lq_gauge *out, lq_gauge *thin, const lq_fat_weights *w, lq_gauge *by_fat) {
  g_autoptr(lq_gauge) outer = NULL;
  g_autoptr(lq_gauge) inner = NULL;
  g_autoptr(lq_gauge) by_outer = NULL;
  g_autoptr(lq_gauge) by_inner = NULL;
  LQ_TRY(lq_matrices_need(thin->lattice, &outer));
  LQ_TRY(lq_matrices_need(thin->lattice, &inner));
  LQ_TRY(lq_matrices_need(thin->lattice, &by_outer));
  LQ_TRY(lq_matrices_need(thin->lattice, &by_inner));
  for (int a = 1; a < 4; a++) {
    LQ_TRY(lq_add_staples(thin, outer, w->staple3, thin, w->lepage, a, thin));
    LQ_TRY(lq_add_staples(thin, by_outer, 0, thin, 1, a, by_fat));
    LQ_TRY(add_whole(out, thin, by_outer, w->staple3, w->lepage, a, w->lepage != 0 ? a : a - 1));
    for (int turn = 0; turn < 2; turn++) {
      const int b = (a + turn) % 3 + 1;
      LQ_TRY(lq_add_staples(thin, inner, w->staple5, thin, w->staple7, a ^ b, thin));
      LQ_TRY(lq_add_staples(thin, outer, 1, outer, 1, b, inner));
      LQ_TRY(add_sides(out, thin, by_outer, b, inner, 0));
      LQ_TRY(lq_add_staples(thin, by_inner, 0, thin, 1, b, by_outer));
      LQ_TRY(add_whole(out, thin, by_inner, w->staple5, w->staple7, a ^ b, a ^ b));
    }
    LQ_TRY(add_sides(out, thin, by_fat, a, outer, a == 1 ? w->link - 6 * w->lepage : 0));
  }
  if (w->lepage == 0) return LQ_OK;
  return LQ_ENQUEUE(retraced_gradient, .out = out, .thin = thin, .given = by_fat, .weight = -w->lepage,
                    .over = { LQ_EVERY_LINK(14), .threads = 128 });
}

lq_status lq_fat_links_gradient(lq_gauge *gradient, lq_gauge *thin, const lq_fat_weights *weights, lq_gauge *by_fat,
                                lq_gauge *by_naik) {
  LQ_TRY(by_naik ? LQ_CHECK_MATRICES(3, gradient, by_fat, by_naik, thin)
                 : LQ_CHECK_MATRICES(2, gradient, by_fat, thin));
  LQ_REQUIRE(weights);
  lq_fat_weights w;
  LQ_TRY(LQ_READ_STRUCT(&w, weights));
  const uint64_t before = gradient->version;
  LQ_TRY(lq_gauge_settle(gradient, before, add_fat(gradient, thin, &w, by_fat)));
  if (!by_naik) return LQ_OK;
  return LQ_RUN(naik_gradient, .out = gradient, .thin = thin, .given = by_naik, .weight = w.naik,
                .over = { LQ_EVERY_LINK(6), .threads = 128 });
}

lq_status lq_unitary_links_filtered_gradient(lq_gauge *gradient, const lq_gauge *links, double filter) {
  LQ_TRY(LQ_CHECK_MATRICES(1, gradient, links));
  if (!(filter >= 0) || isinf(filter))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the filter is %g; give a small positive number, or 0", __func__, filter);
  return LQ_RUN(polar_gradient, .gradient = gradient, .gauge = links, .filter = filter,
                .over = { LQ_EVERY_LINK(18), .threads = 128 });
}

lq_status lq_unitary_links_gradient(lq_gauge *gradient, const lq_gauge *links) {
  LQ_TRY(LQ_CHECK_MATRICES(1, gradient, links));
  return lq_unitary_links_filtered_gradient(gradient, links, 0);
}

lq_status lq_gauge_stout_gradient(lq_gauge *gradient, lq_gauge *gauge, double rho) {
  LQ_TRY(LQ_CHECK_MATRICES(1, gradient, gauge));
  if (!(fabs(rho) <= LQ_MOST_STOUT_RHO))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: rho is %g; give at most %g", __func__, rho, LQ_MOST_STOUT_RHO);
  g_autoptr(lq_gauge) by_staples = NULL;
  LQ_TRY(lq_matrices_need(gauge->lattice, &by_staples));
  const uint64_t before = gradient->version;
  LQ_TRY(LQ_RUN(stout_gradient, .gradient = gradient, .by_staples = by_staples, .gauge = gauge, .rho = rho,
                .over = { LQ_EVERY_LINK(28), .threads = 128 }));
  return lq_gauge_settle(gradient, before, add_whole(gradient, gauge, by_staples, 0, 1, 1, 3));
}
