/* The full and even-odd operators, from hops and local terms. With M = A - H B / 2 and G = B A^-1:
 *
 *   Schur   S = A - H G H B / 4
 *   scaled  A^-1 S = 1 - A^-1 H A^-1 H / 4 in four dimensions, and S A^-1 = 1 - H G H G / 4 in five. */
#include "core/operator/operator.h"

typedef struct application {
  lq_operator *op;
  bool exact, dagger;
  lq_field *out;
  const lq_field *in;
  const lq_products *products;
} application;

#define HOP(a, ...) LQ_HOP((a)->op, .exact = (a)->exact, .dagger = (a)->dagger, __VA_ARGS__)

static lq_status full_parity(const application *a, lq_sites parity) {
  lq_operator *op = a->op;
  lq_field out = lq_field_parity(a->out, parity);
  if (!op->options.ls) return HOP(a, .out = &out, .in = a->in, .scale = -0.5, .x = a->in, .x_term = LQ_LOCAL);
  lq_field *t = NULL;
  LQ_TRY(lq_operator_scratch(op, &out, a->dagger ? parity : lq_other_parity(parity), 0, &t));
  LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_A, a->dagger, 1, &out, a->in, NULL));
  if (a->dagger) {
    LQ_TRY(HOP(a, .out = t, .in = a->in));
    return lq_operator_fifth(op, LQ_FIFTH_B, true, -0.5, &out, t, &out);
  }
  LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_B, false, 1, t, a->in, NULL));
  return HOP(a, .out = &out, .in = t, .scale = -0.5, .x = &out);
}

static lq_status even_odd_4d(const application *a, lq_form form) {
  const lq_field *in = a->in;
  lq_field *t = NULL;
  LQ_TRY(lq_operator_scratch(a->op, in, lq_other_parity(in->shape.sites), 0, &t));
  const bool inverse_first = form == LQ_FORM_SCALED && a->dagger;
  if (inverse_first) LQ_TRY(lq_operator_local(a->op, LQ_INVERSE, true, a->out, in));
  LQ_TRY(HOP(a, .out = t, .in = inverse_first ? a->out : in, .term = LQ_INVERSE));
  return HOP(a, .out = a->out, .in = t, .scale = -0.25,
             .term = form == LQ_FORM_SCALED && !a->dagger ? LQ_INVERSE : LQ_UNIT, .x = in,
             .x_term = form == LQ_FORM_SCHUR ? LQ_LOCAL : LQ_UNIT, .products = a->products);
}

static lq_status even_odd_5d(const application *a, lq_form form) {
  lq_operator *op = a->op;
  const lq_sites parity = a->in->shape.sites;
  const lq_fifth_kind outer = form == LQ_FORM_SCHUR ? LQ_FIFTH_B : LQ_FIFTH_G;
  lq_field *t = NULL;
  lq_field *u = NULL;
  LQ_TRY(lq_operator_scratch(op, a->in, lq_other_parity(parity), 0, &t));
  LQ_TRY(lq_operator_scratch(op, a->in, lq_other_parity(parity), 1, &u));
  if (!a->dagger) LQ_TRY(lq_operator_fifth(op, outer, false, 1, a->out, a->in, NULL));
  LQ_TRY(HOP(a, .out = t, .in = a->dagger ? a->in : a->out));
  LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_G, a->dagger, 1, u, t, NULL));
  if (form == LQ_FORM_SCHUR) LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_A, a->dagger, 1, a->out, a->in, NULL));
  const lq_field *diagonal = form == LQ_FORM_SCHUR ? a->out : a->in;
  if (!a->dagger) return HOP(a, .out = a->out, .in = u, .scale = -0.25, .x = diagonal, .products = a->products);

  LQ_TRY(lq_operator_scratch(op, a->in, parity, 0, &t));
  LQ_TRY(HOP(a, .out = t, .in = u));
  LQ_TRY(lq_operator_fifth(op, outer, true, -0.25, a->out, t, diagonal));
  return lq_products_of(a->out, a->products);
}

lq_status lq_system_apply(const lq_system *system, lq_field *out, const lq_field *in, bool dagger,
                          const lq_products *products) {
  const application a = { system->op, system->exact, dagger, out, in, products };
  if (system->form != LQ_FORM_FULL)
    return system->op->options.ls ? even_odd_5d(&a, system->form) : even_odd_4d(&a, system->form);
  LQ_TRY(full_parity(&a, LQ_SITES_EVEN));
  LQ_TRY(full_parity(&a, LQ_SITES_ODD));
  return lq_products_of(out, products);
}

static lq_status apply_as_map(void *self, lq_field *out, const lq_field *in, unsigned how,
                              const lq_products *products) {
  lq_system system = *(const lq_system *)self;
  system.exact = how & LQ_EXACT;
  return lq_system_apply(&system, out, in, how & LQ_DAGGER, products);
}

/* A staggered hop is anti-Hermitian, so the even-odd operator is m^2 plus a square. */
lq_map lq_system_map(lq_system *system) {
  const bool positive = system->op->shape.spins == 1 && system->form != LQ_FORM_FULL;
  return (lq_map){ apply_as_map, system, .positive = positive, .has_adjoint = true, .recordable = true };
}

/* mass^2 + shift - H^2 / 4 */
static lq_status apply_block(void *self, lq_field *out, const lq_field *in, unsigned how, const lq_products *products) {
  const lq_square *square = self;
  lq_operator *op = square->system.op;
  const double diagonal = op->diagonal * op->diagonal + square->normal.shift;
  lq_field *t = NULL;
  LQ_TRY(lq_operator_scratch(op, in, lq_other_parity(in->shape.sites), 0, &t));
  LQ_TRY(LQ_HOP(op, .out = t, .in = in, .exact = how & LQ_EXACT));
  return LQ_HOP(op, .out = out, .in = t, .exact = how & LQ_EXACT, .scale = -0.25, .x = diagonal != 0 ? in : NULL,
                .x_scale = diagonal, .products = products);
}

lq_map lq_square_map(lq_square *square) {
  if (square->block) return (lq_map){ apply_block, square, .positive = true, .has_adjoint = true, .recordable = true };
  square->normal.a = lq_system_map(&square->system);
  return lq_normal_map(&square->normal);
}

lq_status lq_system_reduce(const lq_system *system, lq_field *b) {
  lq_operator *op = system->op;
  lq_field even = lq_field_parity(b, LQ_SITES_EVEN);
  lq_field odd = lq_field_parity(b, LQ_SITES_ODD);
  lq_field *t = &odd;
  if (system->form == LQ_FORM_FULL) return LQ_OK;
  if (op->options.ls) {
    LQ_TRY(lq_operator_scratch(op, b, LQ_SITES_ODD, 0, &t));
    LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_G, false, 1, t, &odd, NULL));
  } else {
    LQ_TRY(lq_operator_local(op, LQ_INVERSE, false, &odd, &odd));
  }
  const lq_local left = system->form == LQ_FORM_SCALED && !op->options.ls ? LQ_INVERSE : LQ_UNIT;
  return LQ_HOP(op, .out = &even, .in = t, .exact = system->exact, .scale = 0.5, .term = left, .x = &even,
                .x_term = left);
}

lq_status lq_system_expand(const lq_system *system, lq_field *b, const lq_field *solution) {
  lq_operator *op = system->op;
  lq_field even = lq_field_parity(b, LQ_SITES_EVEN);
  lq_field odd = lq_field_parity(b, LQ_SITES_ODD);
  if (system->form == LQ_FORM_FULL) return lq_field_copy(b, solution);
  if (!op->options.ls) {
    LQ_TRY(lq_field_copy(&even, solution));
    return LQ_HOP(op, .out = &odd, .in = &even, .exact = system->exact, .scale = 0.5, .term = LQ_INVERSE, .x = &odd);
  }
  const bool scaled = system->form == LQ_FORM_SCALED;
  lq_field *t = NULL;
  LQ_TRY(lq_operator_scratch(op, b, LQ_SITES_ODD, 0, &t));
  LQ_TRY(lq_operator_fifth(op, scaled ? LQ_FIFTH_G : LQ_FIFTH_B, false, 1, &even, solution, NULL));
  LQ_TRY(LQ_HOP(op, .out = t, .in = &even, .exact = system->exact, .scale = 0.5, .x = &odd));
  LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_A_INVERSE, false, 1, &odd, t, NULL));
  return scaled ? lq_operator_fifth(op, LQ_FIFTH_A_INVERSE, false, 1, &even, solution, NULL)
                : lq_field_copy(&even, solution);
}
