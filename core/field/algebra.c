#include "core/field/algebra.h"

static void describe_part(lq_algebra *algebra, const lq_pass *pass, int part) {
  for (int u = 0; u < LQ_MAX_UPDATES && pass->update[u].out; u++) {
    lq_update *update = &algebra->update[algebra->updates++];
    update->out = pass->update[u].out->part[part].buffer;
    for (const lq_addend *term = pass->update[u].term; update->terms < LQ_MAX_TERMS && term->x; term++)
      update->term[update->terms++] =
        (lq_term){ term->x->part[part].buffer, creal(term->factor), cimag(term->factor), term->reg };
  }
  for (int d = 0; d < LQ_MAX_DOTS && pass->dot[d].left; d++)
    algebra->dot[algebra->dots++] =
      (lq_dot){ pass->dot[d].left->part[part].buffer, pass->dot[d].right->part[part].buffer, pass->dot[d].reg };
}

lq_status lq_pass_run(lq_registers *registers, const lq_pass *pass) {
  const lq_field *model = pass->update[0].out ? pass->update[0].out : pass->dot[0].left;
  lq_backend *backend = model->backend;
  for (int part = 0; part < 2; part++) {
    if (!model->part[part].buffer) continue;
    lq_algebra algebra = LQ_INIT(lq_algebra);
    algebra.scalars = registers ? registers->scalars : NULL;
    algebra.accumulate = part == 1 && model->part[0].buffer;
    describe_part(&algebra, pass, part);
    LQ_TRY(lq_defer(backend->context, backend->plugin->field->algebra(backend->device, &algebra)));
  }
  int summed[LQ_MAX_DOTS];
  int count = 0;
  for (; count < LQ_MAX_DOTS && pass->dot[count].left; count++) summed[count] = pass->dot[count].reg;
  return count && registers ? lq_registers_reduce(registers, summed, count) : LQ_OK;
}

lq_status lq_field_zero(lq_field *field) {
  LQ_REQUIRE(field);
  return LQ_PASS(NULL, .update = { { .out = field } });
}

lq_status lq_field_axpby(lq_field *y, const double a[2], const lq_field *x, const double b[2]) {
  LQ_REQUIRE(y);
  LQ_REQUIRE(a);
  LQ_REQUIRE(x);
  LQ_REQUIRE(b);
  LQ_TRY(lq_fields_match(y, x, LQ_ANY_PRECISION, __func__));
  const lq_field *kept = b[0] != 0 || b[1] != 0 ? y : NULL;
  return LQ_PASS(NULL, .update = { LQ_SET(y, LQ_SCALED(a[0] + I * a[1], x), LQ_SCALED(b[0] + I * b[1], kept)) });
}

static lq_status inner_product(const lq_field *x, const lq_field *y, double *out, size_t parts) {
  g_autoptr(lq_registers) registers = NULL;
  LQ_TRY(lq_registers_new(x->backend, 2, x->shape.batch, &registers));
  LQ_TRY(LQ_PASS(registers, .dot = { LQ_DOT(1, x, y) }));
  LQ_TRY(lq_registers_fetch(registers, 1, 1));
  for (int v = 0; v < x->shape.batch; v++)
    memcpy(out + parts * (size_t)v, lq_register(registers, 1) + v, parts * sizeof *out);
  return LQ_OK;
}

lq_status lq_field_norm2(const lq_field *x, double *out) {
  LQ_REQUIRE(x);
  LQ_REQUIRE(out);
  return inner_product(x, x, out, 1);
}

lq_status lq_field_dot(const lq_field *x, const lq_field *y, double *out) {
  LQ_REQUIRE(x);
  LQ_REQUIRE(y);
  LQ_REQUIRE(out);
  LQ_TRY(lq_fields_match(x, y, LQ_ANY_PRECISION, __func__));
  return inner_product(x, y, out, 2);
}
