/* Conformance of the stencil table. */
#include "core/conformance/hop_cases.h"

static lq_status run_hop(lq_checker *c, const lq_hop_case *which) {
  lq_prepared_hop p;
  LQ_TRY(lq_check_prepare_hop(c, which, lq_check_lattice(c, 0), &p));
  LQ_TRY(c->plugin->stencil->hop(c->device, &p.hop));
  return lq_check_spinor_is(c, p.out, p.want, which->precision);
}

static lq_status check_one_hop(lq_checker *c, const lq_hop_case *which) {
  LQ_TRY(run_hop(c, which));
  const bool usual = !which->kind->needs && which->kind->batch == 1 && which->link_reals == 12;
  if (!usual || !lq_check_exact_kernels(c, true)) return LQ_OK;
  lq_check_detail(c, "compiled for this case");
  const lq_status status = run_hop(c, which);
  lq_check_exact_kernels(c, false);
  return status;
}

static lq_status check_hop(lq_checker *c) { return lq_check_each_hop(c, check_one_hop); }

static lq_status check_one_local(lq_checker *c, naive_shape shape, lq_term_kind kind, int precision, bool in_place) {
  static const char *const names[] = { "a diagonal", "a twisted diagonal", "a clover term", "every part of a term" };
  lq_check_case(c, "%s, %d spins, %d colours, %d flavours, ls %d, %d bits%s", names[kind], shape.spins, shape.colours,
                shape.flavours, shape.ls, precision, in_place ? ", in place" : "");
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  const naive_field *values = lq_check_field(c, shape, 1);
  lq_array *in = NULL;
  LQ_TRY(lq_check_spinor(c, lattice, values, (lq_sites)in_place, precision, &in));
  lq_array *out = in;
  if (!in_place) LQ_TRY(lq_check_spinor(c, lattice, values, in->desc.sites, precision, &out));
  lq_site_term term;
  naive_field *want = NULL;
  LQ_TRY(lq_check_term(c, in, kind, values, &term, &want));
  LQ_TRY(c->plugin->stencil->local(c->device, out->buffer, &term, in->buffer));
  return lq_check_spinor_is(c, out, want, precision);
}

static lq_status check_local(lq_checker *c) {
  for (int precision = 0; lq_check_next_precision(c, &precision);) {
    for (lq_term_kind kind = 0; kind < LQ_TERM_KINDS; kind++)
      LQ_TRY(check_one_local(c, lq_check_shapes[0].shape, kind, precision, kind % 2));
    for (const lq_check_shape *s = lq_check_shapes + 1; s->name; s++)
      if (lq_check_can(c, s->needs)) LQ_TRY(check_one_local(c, s->shape, LQ_TERM_DIAGONAL, precision, true));
  }
  return LQ_OK;
}

static lq_status check_one_fused(lq_checker *c, const lq_hop_case *which) {
  enum { NORM = 2, DOT = 1, MOST = 3 * 3 };
  const lq_hop_kind *kind = which->kind;
  const int batch = kind->batch;
  const lq_term_kind term = kind->needs              ? LQ_TERM_DIAGONAL
                            : which->link_reals == 8 ? LQ_TERM_TWIST
                            : kind->dagger           ? LQ_TERM_ALL
                                                     : LQ_TERM_CLOVER;
  lq_prepared_hop p;
  lq_epilogue epilogue;
  lq_array *y = NULL;
  LQ_TRY(lq_check_prepare_hop(c, which, lq_check_lattice(c, 0), &p));
  LQ_TRY(lq_check_add_epilogue(c, &p, term, &epilogue));
  const lq_sites parity = p.out->desc.sites;
  const size_t count = 3 * (size_t)batch;
  const naive_field *result = lq_check_keep(c, naive_field_only(p.want, parity));
  const naive_field *left = lq_check_keep(c, naive_field_sum(I, result, 1, p.before));
  LQ_TRY(lq_check_spinor(c, p.lattice, left, parity, which->precision, &y));
  double complex want[MOST] = { [MOST - 1] = 1e4 };
  double complex got[MOST] = { 0 };
  LQ_TRY(lq_check_scalars(c, count, (const double *)want, &epilogue.scalars));
  epilogue.norm_reg = NORM;
  epilogue.dot_reg = DOT;
  epilogue.y = y->buffer;
  LQ_TRY(c->plugin->stencil->hop_fused(c->device, &p.hop, &epilogue));
  LQ_TRY(lq_check_spinor_is(c, p.out, p.want, which->precision));
  for (int v = 0; v < batch; v++) {
    want[NORM * batch + v] = naive_field_dot(result, result, v);
    want[DOT * batch + v] = naive_field_dot(left, result, v);
  }
  LQ_TRY(c->plugin->field->scalars_read(c->device, epilogue.scalars, 0, count, (double *)got));
  return lq_check_values(got, want, 2 * count, which->precision, "an inner product");
}

static lq_status check_fused(lq_checker *c) { return lq_check_each_hop(c, check_one_fused); }

typedef enum fifth_form { DENSE, RECURRENCE, REVERSED } fifth_form;

/* Each column of the matrix is what the recurrence makes of a unit vector. */
static void unroll_recurrence(double complex *matrix, const double complex *recurrence, size_t ls, bool reversed) {
  for (size_t chirality = 0; chirality < 2; chirality++)
    for (size_t column = 0; column < ls; column++) {
      const double complex *slices = recurrence + chirality * ls * LQ_RECURRENCE_COEFFICIENTS;
      double complex state = slices[column * LQ_RECURRENCE_COEFFICIENTS + LQ_RECURRENCE_START];
      for (size_t k = 0; k < ls; k++) {
        const size_t s = chirality == reversed ? k : ls - 1 - k;
        const double complex *slice = slices + s * LQ_RECURRENCE_COEFFICIENTS;
        matrix[(chirality * ls + s) * ls + column] =
          (s == column ? slice[LQ_RECURRENCE_DIRECT] : 0) + slice[LQ_RECURRENCE_READ] * state;
        state = slice[LQ_RECURRENCE_KEEP] * state + (s == column ? slice[LQ_RECURRENCE_WRITE] : 0);
      }
    }
}

static double complex *random_entries(lq_checker *c, size_t count, bool real) {
  double complex *entries = (double complex *)lq_check_random(c, 2 * count, 1);
  for (size_t i = 0; i < count && real; i++) entries[i] = creal(entries[i]);
  return entries;
}

static lq_status check_one_fifth(lq_checker *c, int ls_in, int ls_out, bool real, fifth_form form, int precision) {
  static const char *const forms[] = { "matrix", "recurrence", "reversed recurrence" };
  lq_check_case(c, "a %s %s from ls %d to %d, %d bits", real ? "real" : "complex", forms[form], ls_in, ls_out,
                precision);
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  const size_t entries = 2 * (size_t)ls_in * (size_t)ls_out;
  double complex *matrix = random_entries(c, entries, real);
  lq_scalars *recurrence = NULL;
  if (form != DENSE) {
    const size_t count = 2 * (size_t)ls_in * LQ_RECURRENCE_COEFFICIENTS;
    const double complex *coefficients = random_entries(c, count, real);
    unroll_recurrence(matrix, coefficients, (size_t)ls_in, form == REVERSED);
    LQ_TRY(lq_check_scalars(c, count, (const double *)coefficients, &recurrence));
  }
  const naive_field *values = lq_check_field(c, (naive_shape){ 2, 1, ls_in, 4, 3 }, 2);
  naive_field *want = lq_check_field(c, (naive_shape){ 2, 1, ls_out, 4, 3 }, 3);
  lq_array *in = NULL;
  lq_array *out = NULL;
  lq_scalars *scalars = NULL;
  LQ_TRY(lq_check_spinor(c, lattice, values, LQ_SITES_ODD, precision, &in));
  LQ_TRY(lq_check_spinor(c, lattice, want, LQ_SITES_ODD, precision, &out));
  LQ_TRY(lq_check_scalars(c, entries, (const double *)matrix, &scalars));
  const lq_fifth fifth = { sizeof fifth, out->buffer, in->buffer, real ? NULL : out->buffer, scalars,
                           -0.5,         real,        recurrence, form == REVERSED };
  LQ_TRY(c->plugin->stencil->fifth(c->device, &fifth));
  const size_t length = naive_field_length(want);
  for (size_t i = 0; i < length; i++) {
    const size_t vector = i / 12 / (size_t)ls_out;
    const size_t row = i % 12 / 6 * (size_t)ls_out + i / 12 % (size_t)ls_out;
    want->values[i] *= fifth.x ? fifth.x_scale : 0;
    for (size_t s = 0; s < (size_t)ls_in; s++)
      want->values[i] += matrix[row * (size_t)ls_in + s] * values->values[(vector * (size_t)ls_in + s) * 12 + i % 12];
  }
  return lq_check_spinor_is(c, out, want, precision);
}

static lq_status check_fifth(lq_checker *c) {
  LQ_TRY(lq_check_that(lq_check_can(c, LQ_CAN_FIFTH_DIMENSION), "it is filled, and LQ_CAN_FIFTH_DIMENSION is not set"));
  for (int precision = 0; lq_check_next_precision(c, &precision);) {
    LQ_TRY(check_one_fifth(c, 3, 3, false, DENSE, precision));
    LQ_TRY(check_one_fifth(c, 3, 3, false, REVERSED, precision));
    LQ_TRY(check_one_fifth(c, 4, 4, true, DENSE, precision));
    LQ_TRY(check_one_fifth(c, 4, 4, true, RECURRENCE, precision));
    LQ_TRY(check_one_fifth(c, 1, 3, true, DENSE, precision));
    LQ_TRY(check_one_fifth(c, 3, 1, true, DENSE, precision));
  }
  return LQ_OK;
}

const lq_check lq_stencil_checks[] = {
  { "stencil.hop", LQ_NEEDS_BUFFERS, check_hop },
  { "stencil.local", LQ_NEEDS_BUFFERS, check_local },
  { "stencil.hop_fused", LQ_NEEDS_BUFFERS " field.scalars_write", check_fused },
  { "stencil.fifth", LQ_NEEDS_BUFFERS " field.scalars_write", check_fifth },
  { NULL, NULL, NULL },
};
