#include "core/solver/map.h"

lq_status lq_products_of(const lq_field *out, const lq_products *products) {
  if (!products) return LQ_OK;
  lq_pass pass = { .dot = { LQ_DOT(products->norm, products->norm ? out : NULL, out) } };
  if (products->dot) {
    pass.dot[products->norm != 0].reg = products->dot;
    pass.dot[products->norm != 0].left = products->y;
    pass.dot[products->norm != 0].right = out;
  }
  return lq_pass_run(products->registers, &pass);
}

static lq_status apply_normal(void *self, lq_field *out, const lq_field *in, unsigned how,
                              const lq_products *products) {
  lq_normal *normal = self;
  lq_field **between = &normal->between[lq_precision_index(in->shape.precision)];
  if (!*between) LQ_TRY(lq_field_new_like(in, between));
  LQ_TRY(lq_map_apply(&normal->a, *between, in, how & LQ_EXACT, NULL));
  LQ_TRY(lq_map_apply(&normal->a, out, *between, how | LQ_DAGGER, NULL));
  LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(out, LQ_PLUS(out), LQ_SCALED(normal->shift, in)) }));
  return lq_products_of(out, products);
}

lq_map lq_normal_map(lq_normal *normal) {
  return (lq_map){ apply_normal, normal, .positive = true, .has_adjoint = true, .recordable = normal->a.recordable };
}

void lq_normal_clear(lq_normal *normal) {
  for (int i = 0; i < LQ_PRECISIONS; i++) g_clear_pointer(&normal->between[i], lq_field_free);
}
