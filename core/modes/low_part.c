/* The part of the four-dimensional propagator that the deflated modes V give, as an explicit matrix:
 *
 *   Q = X V W V^+ Z^+, with a diagonal W.
 *
 * Z^+ takes a source to the right-hand side of the even-odd system S, W has the inverse eigenvalues of S S^+, and X is
 * S^+ followed by the way back to a solution.
 *
 * For staggered quarks that would leave 1 / m on the odd sites. Their M^-1 is M^+ (m^2 - D^2)^-1, and each even mode v
 * has the odd partner H^+ v / 2s. So they have two such terms, where Z is 1 and H^+, and X = M^+ Z. */
#include "core/modes/modes.h"

#include <math.h>

/* Below this s^2, rounding hides the direction of an odd partner. */
static const double least_square = 1e-8;

typedef struct term {
  lq_operator *op;
  const lq_modes *modes;
  lq_system system;
  bool staggered, partners;
  int count;
  double *weights;
  lq_field *whole; /* of the operator, on all sites */
  lq_field *even, *other;
} term;

static void term_clear(term *t) {
  g_free(t->weights);
  lq_field_free(t->whole);
  lq_field_free(t->even);
  lq_field_free(t->other);
  if (t->op) lq_operator_drop_scratch(t->op);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(term, term_clear)

static int terms_of(const lq_operator *op) { return lq_action_is_staggered(op->options.action) ? 2 : 1; }

static lq_status term_init(term *t, lq_operator *op, int index, int batch) {
  const lq_modes *modes = lq_deflation_modes(op);
  LQ_REQUIRE(modes);
  *t = (term){ op,
               modes,
               { op, lq_cg_form(op), .exact = true },
               .staggered = terms_of(op) == 2,
               .partners = index == 1,
               .count = lq_deflation_count(op) };
  LQ_TRY(LQ_NEW(op->lattice->context, t->weights, (size_t)t->count));
  for (int k = 0; k < t->count; k++) {
    const double value = lq_deflation_value(op, modes, k);
    const double square = fmax(value - op->options.mass * op->options.mass, least_square);
    t->weights[k] = value > 0 ? 1 / value / (t->partners ? 4 * square : 1) : 0;
  }
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, batch, &t->whole));
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_EVEN, 64, batch, &t->even));
  return lq_field_new_like(t->even, &t->other);
}

/* other = Z^+ source */
static lq_status reduce(const term *t, const lq_field *source) {
  if (t->partners) return LQ_HOP(t->op, .out = t->other, .in = source, .exact = true);
  if (t->staggered) return lq_field_copy(t->other, source);
  LQ_TRY(t->op->options.ls ? lq_operator_embed_source(t->op, t->whole, source) : lq_field_copy(t->whole, source));
  LQ_TRY(lq_system_reduce(&t->system, t->whole));
  return lq_field_copy(t->other, t->whole);
}

/* The adjoint of lq_operator_embed_source(), from `whole`. */
static lq_status gather_walls(const term *t, lq_field *out) {
  for (int parity = 0; parity < 2; parity++) {
    lq_field half = lq_field_parity(out, (lq_sites)parity);
    lq_field *hopped = NULL;
    LQ_TRY(lq_operator_scratch(t->op, t->whole, (lq_sites)parity, 0, &hopped));
    LQ_TRY(LQ_HOP(t->op, .out = hopped, .in = t->whole, .dagger = true, .exact = true, .scale = 0.5));
    LQ_TRY(lq_operator_fifth(t->op, LQ_FIFTH_SOURCE, true, 1, &half, t->whole, NULL));
    LQ_TRY(lq_operator_fifth(t->op, LQ_FIFTH_SOURCE_C, true, 1, &half, hopped, &half));
  }
  return LQ_OK;
}

/* out = Z even */
static lq_status spread(const term *t, lq_field *out) {
  lq_operator *op = t->op;
  lq_field *whole = op->options.ls ? t->whole : out;
  lq_field even = lq_field_parity(whole, LQ_SITES_EVEN);
  lq_field odd = lq_field_parity(whole, LQ_SITES_ODD);
  LQ_TRY(lq_field_zero(whole));
  if (t->partners) return LQ_HOP(op, .out = &odd, .in = t->even, .dagger = true, .exact = true);
  LQ_TRY(lq_field_copy(&even, t->even));
  if (t->staggered) return LQ_OK;
  if (!op->options.ls) {
    if (t->system.form == LQ_FORM_SCALED) LQ_TRY(lq_operator_local(op, LQ_INVERSE, true, &even, &even));
    return LQ_HOP(op, .out = &odd, .in = &even, .dagger = true, .exact = true, .scale = 0.5, .term = LQ_INVERSE);
  }
  lq_field *hopped = NULL;
  LQ_TRY(lq_operator_scratch(op, whole, LQ_SITES_ODD, 0, &hopped));
  LQ_TRY(LQ_HOP(op, .out = hopped, .in = &even, .dagger = true, .exact = true, .scale = 0.5));
  LQ_TRY(lq_operator_fifth(op, LQ_FIFTH_G, true, 1, &odd, hopped, NULL));
  return gather_walls(t, out);
}

/* out = X even */
static lq_status expand(const term *t, lq_field *out) {
  lq_operator *op = t->op;
  if (t->staggered) {
    LQ_TRY(spread(t, t->whole));
    return lq_system_apply(&(lq_system){ op, LQ_FORM_FULL, .exact = true }, out, t->whole, true, NULL);
  }
  lq_field *whole = op->options.ls ? t->whole : out;
  LQ_TRY(lq_system_apply(&t->system, t->other, t->even, true, NULL));
  LQ_TRY(lq_field_zero(whole));
  LQ_TRY(lq_system_expand(&t->system, whole, t->other));
  return op->options.ls ? lq_operator_extract_solution(op, out, whole, false) : LQ_OK;
}

lq_status lq_low_part_subtract(lq_operator *op, lq_field *solution, const lq_field *source) {
  g_autoptr(lq_field) low = NULL;
  LQ_TRY(lq_field_new_like(solution, &low));
  for (int index = 0; index < terms_of(op); index++) {
    g_auto(term) t = { 0 };
    LQ_TRY(term_init(&t, op, index, source->shape.batch));
    LQ_TRY(reduce(&t, source));
    LQ_TRY(lq_subspace_weigh(&t.modes->part[0], t.count, t.weights, t.even, t.other));
    LQ_TRY(expand(&t, low));
    LQ_TRY(LQ_PASS(NULL, .update = { LQ_SET(solution, LQ_PLUS(solution), LQ_MINUS(low)) }));
  }
  return LQ_OK;
}

/* even = the modes from @p first on, with or without their weights, and zero past the last. */
static lq_status take_modes(const term *t, int first, bool weighted) {
  const int batch = t->even->shape.batch;
  const int count = MIN(batch, t->count - first);
  g_autofree double complex *diagonal = NULL;
  LQ_TRY(LQ_NEW(t->op->lattice->context, diagonal, (size_t)count * (size_t)batch));
  for (long j = 0; j < count; j++) diagonal[j + count * j] = weighted ? t->weights[first + j] : 1;
  return lq_subspace_combine(&t->modes->part[0], first, count, diagonal, t->even, false);
}

lq_status lq_low_part_visit(lq_operator *op, lq_field *left, lq_field *right, lq_status (*visit)(void *self),
                            void *self) {
  const int batch = left->shape.batch;
  for (int index = 0; index < terms_of(op); index++) {
    g_auto(term) t = { 0 };
    LQ_TRY(term_init(&t, op, index, batch));
    for (int first = 0; first < t.count; first += batch) {
      LQ_TRY(take_modes(&t, first, false));
      LQ_TRY(spread(&t, left));
      LQ_TRY(take_modes(&t, first, true));
      LQ_TRY(expand(&t, right));
      LQ_TRY(visit(self));
    }
  }
  return LQ_OK;
}
