/* Fat links from nested staples. With S_a the pair of staples in a plane, and a, b, c the three planes in any order,
 *
 *   X = c1 U + Lepage + sum_a S_a[ c3 U + sum_b S_b[ c5 U + c7 S_c[U] ] ],
 *
 * which takes 60 matrix products a link for the paths that would take 396 one by one. */
#include "core/gauge/fatten.h"

#include "core/gauge/run.h"

#include "kernels/fatten.h"

/* The projection's error is the rounding of V times its condition number. */
static const double largest_condition = 1e12;

static const int lepage_path[LEPAGE_LENGTH] = { +LQ_SIDE, +LQ_SIDE, +LQ_MU, -LQ_SIDE, -LQ_SIDE };

const lq_fat_weights lq_fat7_weights = { sizeof(lq_fat_weights), 1.0 / 8, 1.0 / 16, 1.0 / 64, 1.0 / 384, 0, 0 };

lq_fat_weights lq_fat_weights_of(lq_action action, double u0, double naik_epsilon) {
  /* A path of n links is divided by u0^(n - 1). */
  const double t = action == LQ_ASQTAD && u0 != 0 ? 1 / (u0 * u0) : 1;
  lq_fat_weights w = { sizeof w, 5.0 / 8, t / 16, t * t / 64, t * t * t / 384, -t * t / 16, -t / 24 };
  if (action == LQ_HISQ) {
    w.link = 1 + naik_epsilon / 8;
    w.lepage = -1.0 / 8;
    w.naik *= 1 + naik_epsilon;
  }
  return w;
}

lq_status lq_add_staples(lq_gauge *thin, lq_gauge *out, double base_weight, const lq_gauge *base, double weight,
                         int plane, lq_gauge *middle) {
  return LQ_ENQUEUE(add_staples, .out = out, .thin = thin, .middle = middle, .base = base, .plane = plane,
                    .base_weight = base_weight, .weight = weight, .over = { LQ_EVERY_LINK(4) });
}

static lq_status smear(lq_gauge *out, lq_gauge *thin, const lq_fat_weights *w) {
  g_autoptr(lq_gauge) outer = NULL;
  g_autoptr(lq_gauge) inner = NULL;
  LQ_TRY(lq_gauge_need_border(thin, w->lepage != 0 ? 2 : 1));
  LQ_TRY(lq_matrices_need(thin->lattice, &outer));
  LQ_TRY(lq_matrices_need(thin->lattice, &inner));
  LQ_TRY(LQ_ENQUEUE(lepage_links, .out = out, .thin = thin, .link_weight = w->link, .weight = w->lepage,
                    .path = lepage_path, .over = { LQ_EVERY_LINK(w->lepage != 0 ? 24 : 0) }));
  for (int a = 1; a < 4 && (w->staple3 != 0 || w->staple5 != 0 || w->staple7 != 0); a++) {
    for (int turn = 0; turn < 2; turn++) {
      const int b = (a + turn) % 3 + 1;
      LQ_TRY(lq_add_staples(thin, inner, w->staple5, thin, w->staple7, a ^ b, thin));
      LQ_TRY(lq_add_staples(thin, outer, turn ? 1 : w->staple3, turn ? outer : thin, 1, b, inner));
    }
    LQ_TRY(lq_add_staples(thin, out, 1, out, 1, a, outer));
  }
  return LQ_OK;
}

lq_status lq_fat_links(lq_gauge *fat, lq_gauge *naik, lq_gauge *thin, const lq_fat_weights *weights) {
  LQ_TRY(naik ? LQ_CHECK_MATRICES(2, fat, naik, thin) : LQ_CHECK_MATRICES(1, fat, thin));
  LQ_REQUIRE(weights);
  lq_fat_weights w;
  LQ_TRY(LQ_READ_STRUCT(&w, weights));
  const uint64_t before = fat->version;
  LQ_TRY(lq_gauge_settle(fat, before, smear(fat, thin, &w)));
  return naik ? LQ_RUN(naik_links, .out = naik, .thin = thin, .weight = w.naik, .over = { LQ_EVERY_LINK(2) }) : LQ_OK;
}

lq_status lq_unitary_links(lq_gauge *links) {
  LQ_TRY(LQ_CHECK_MATRICES(1, links));
  double condition[4];
  const uint64_t before = links->version;
  LQ_TRY(LQ_RUN(project_links, .gauge = links, .condition = condition, .over = { LQ_EVERY_LINK(14) }));
  if (MAX(MAX(condition[0], condition[1]), MAX(condition[2], condition[3])) <= largest_condition) return LQ_OK;
  lq_gauge_tear(links, before);
  return lq_fail(
    LQ_ERR_UNSUPPORTED,
    "HISQ cannot project a smeared link on U(3): it is singular or not finite; use asqtad, or another field");
}

lq_status lq_gauge_fatten(lq_gauge *thin, lq_action action, double u0, double naik_epsilon, lq_gauge **fat,
                          lq_gauge **naik) {
  *fat = *naik = NULL;
  const lq_fat_weights w = lq_fat_weights_of(action, u0, naik_epsilon);
  g_autoptr(lq_gauge) projected = NULL;
  if (action == LQ_HISQ) {
    LQ_TRY(lq_matrices_need(thin->lattice, &projected));
    LQ_TRY(lq_fat_links(projected, NULL, thin, &lq_fat7_weights));
    LQ_TRY(lq_unitary_links(projected));
    thin = projected;
  }
  g_autoptr(lq_gauge) x = NULL;
  g_autoptr(lq_gauge) l = NULL;
  LQ_TRY(lq_matrices_need(thin->lattice, &x));
  LQ_TRY(lq_matrices_need(thin->lattice, &l));
  LQ_TRY(lq_fat_links(x, l, thin, &w));
  *fat = g_steal_pointer(&x);
  *naik = g_steal_pointer(&l);
  return LQ_OK;
}
