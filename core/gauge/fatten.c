/* Fat links from nested staples. With S_a the pair of staples in a plane, and a, b, c the three planes in any order,
 *
 *   X = c1 U + Lepage + sum_a S_a[ c3 U + sum_b S_b[ c5 U + c7 S_c[U] ] ],
 *
 * which takes 60 matrix products a link for the paths that would take 396 one by one. */
#include "core/gauge/fatten.h"

/* The projection's error is the rounding of V times its condition number. */
static const double largest_condition = 1e12;

typedef struct weights {
  double link, staple3, staple5, staple7, lepage;
} weights;

typedef struct fattener {
  const lq_smear_ops *ops;
  lq_context *context;
  lq_device *device;
  lq_gauge *thin;
} fattener;

static lq_status add_staples(const fattener *f, lq_gauge *out, double base_weight, const lq_gauge *base, double weight,
                             int plane, lq_gauge *middle) {
  LQ_TRY(lq_gauge_need_border(middle, 1));
  const lq_staple_sum sum = { .struct_size = sizeof sum,
                              .base = base->links.buffer,
                              .middle = middle->links.buffer,
                              .base_weight = base_weight,
                              .weight = weight,
                              .plane = plane };
  lq_gauge_changed(out);
  return lq_defer(f->context, f->ops->staples(f->device, out->links.buffer, f->thin->links.buffer, &sum));
}

static lq_status smear(const fattener *f, weights w, lq_gauge **out) {
  lq_gauge *thin = f->thin;
  g_autoptr(lq_gauge) outer = NULL;
  g_autoptr(lq_gauge) inner = NULL;
  LQ_TRY(lq_gauge_need_border(thin, w.lepage != 0 ? 2 : 1));
  LQ_TRY(lq_gauge_create(thin->lattice, 64, 18, out));
  LQ_TRY(lq_gauge_create(thin->lattice, 64, 18, &outer));
  LQ_TRY(lq_gauge_create(thin->lattice, 64, 18, &inner));
  LQ_TRY(lq_defer(f->context, f->ops->lepage(f->device, (*out)->links.buffer, thin->links.buffer, w.link, w.lepage)));
  for (int a = 1; a < 4; a++) {
    for (int turn = 0; turn < 2; turn++) {
      const int b = (a + turn) % 3 + 1;
      LQ_TRY(add_staples(f, inner, w.staple5, thin, w.staple7, a ^ b, thin));
      LQ_TRY(add_staples(f, outer, turn ? 1 : w.staple3, turn ? outer : thin, 1, b, inner));
    }
    LQ_TRY(add_staples(f, *out, 1, *out, 1, a, outer));
  }
  return LQ_OK;
}

/* HISQ's W */
static lq_status smear_and_project(fattener f, lq_gauge **out) {
  LQ_TRY(smear(&f, (weights){ 1.0 / 8, 1.0 / 16, 1.0 / 64, 1.0 / 384, 0 }, out));
  double condition = 0;
  lq_gauge_changed(*out);
  LQ_TRY(lq_defer(f.context, f.ops->project(f.device, (*out)->links.buffer, &condition)));
  LQ_TRY(lq_reduce(f.context, &condition, 1, LQ_REDUCE_MAX));
  if (condition <= largest_condition) return LQ_OK;
  return lq_fail(LQ_ERR_UNSUPPORTED,
                 "HISQ cannot project a smeared link on U(3): it is singular or not finite, as with the zero links of "
                 "open boundaries; use asqtad, or another field");
}

lq_status lq_gauge_fatten(lq_gauge *thin, lq_action action, double u0, double naik_epsilon, lq_gauge **fat,
                          lq_gauge **naik) {
  *fat = *naik = NULL;
  lq_backend *backend = thin->links.backend;
  fattener f = { .context = backend->context, .device = backend->device, .thin = thin };
  LQ_TRY(lq_backend_need_table(backend, LQ_TABLE_SMEAR, "building fat links", (const void **)&f.ops));

  /* A path of n links is divided by u0^(n - 1). */
  const double t = action == LQ_ASQTAD && u0 != 0 ? 1 / (u0 * u0) : 1;
  weights w = { 5.0 / 8, t / 16, t * t / 64, t * t * t / 384, -t * t / 16 };
  double straight = -t / 24;
  g_autoptr(lq_gauge) projected = NULL;
  if (action == LQ_HISQ) {
    LQ_TRY(smear_and_project(f, &projected));
    f.thin = projected;
    w.link = 1 + naik_epsilon / 8;
    w.lepage = -1.0 / 8;
    straight *= 1 + naik_epsilon;
  }
  g_autoptr(lq_gauge) x = NULL;
  g_autoptr(lq_gauge) l = NULL;
  LQ_TRY(smear(&f, w, &x));
  LQ_TRY(lq_gauge_create(thin->lattice, 64, 18, &l));
  LQ_TRY(lq_agree(f.context, f.ops->naik(f.device, l->links.buffer, f.thin->links.buffer, straight)));
  *fat = g_steal_pointer(&x);
  *naik = g_steal_pointer(&l);
  return LQ_OK;
}
