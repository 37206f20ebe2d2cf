#include "core/solver/map.h"

/* Run @p pass, which has no inner products yet, with these. */
static lq_status run_with(lq_pass pass, const lq_field *out, const lq_products *products) {
  if (!products) return lq_pass_run(NULL, &pass);
  int count = 0;
  for (int dot = 0; dot < 2; dot++) {
    if (!(dot ? products->dot : products->norm)) continue;
    pass.dot[count].reg = dot ? products->dot : products->norm;
    pass.dot[count].left = dot ? products->y : out;
    pass.dot[count++].right = out;
  }
  return lq_pass_run(products->registers, &pass);
}

lq_status lq_products_of(const lq_field *out, const lq_products *products) {
  return products ? run_with((lq_pass){ 0 }, out, products) : LQ_OK;
}

static lq_status apply_normal(void *self, lq_field *out, const lq_field *in, unsigned how,
                              const lq_products *products) {
  lq_normal *normal = self;
  lq_field **between = &normal->between[lq_precision_index(in->shape.precision)];
  if (!*between) LQ_TRY(lq_field_new_like(in, between));
  LQ_TRY(lq_map_apply(&normal->a, *between, in, how & LQ_EXACT, NULL));
  if (normal->shift == 0) return lq_map_apply(&normal->a, out, *between, how | LQ_DAGGER, products);
  LQ_TRY(lq_map_apply(&normal->a, out, *between, how | LQ_DAGGER, NULL));
  return run_with((lq_pass){ .update = { LQ_SET(out, LQ_PLUS(out), LQ_SCALED(normal->shift, in)) } }, out, products);
}

lq_map lq_normal_map(lq_normal *normal) {
  return (lq_map){ apply_normal, normal, .positive = true, .has_adjoint = true, .recordable = normal->a.recordable };
}

void lq_normal_clear(lq_normal *normal) {
  for (int i = 0; i < LQ_PRECISIONS; i++) g_clear_pointer(&normal->between[i], lq_field_free);
}
