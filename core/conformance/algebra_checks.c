/* Conformance of the field table's arithmetic. */
#include "core/conformance/checker.h"

#include <math.h>

enum { BATCH = 3, REGISTERS = 6, SCALARS = BATCH * REGISTERS, SCALAR_DOUBLES = 2 * SCALARS };
enum { FACTOR = 1, FIRST_DOT = 3, SECOND_DOT = 5 };

/* x = a x + 2 FACTOR y, then y = x - y + a z, then z = 0, and the products (x, y) and (y, y). */
static lq_algebra describe_pass(lq_array *const field[3], lq_scalars *scalars, bool accumulate) {
  lq_buffer *x = field[0]->buffer;
  lq_buffer *y = field[1]->buffer;
  lq_buffer *z = field[2]->buffer;
  return (lq_algebra){ .struct_size = sizeof(lq_algebra),
                       .updates = 3,
                       .dots = 2,
                       .update = { { x, 2, { { x, 0.5, -0.25, 0 }, { y, 2, 0, FACTOR } } },
                                   { y, 3, { { x, 1, 0, 0 }, { y, -1, 0, 0 }, { z, 0.5, -0.25, 0 } } },
                                   { .out = z } },
                       .dot = { { x, y, FIRST_DOT }, { y, y, SECOND_DOT } },
                       .scalars = scalars,
                       .accumulate = accumulate };
}

static void naive_pass(naive_field *const field[3], double complex *scalars, bool accumulate) {
  const double complex a = CMPLX(0.5, -0.25);
  const size_t length = naive_field_length(field[0]);
  for (size_t i = 0; i < length; i++) {
    const size_t vector = i / naive_vector_length(field[0]->shape) % BATCH;
    field[0]->values[i] = a * field[0]->values[i] + 2 * scalars[(size_t)FACTOR * BATCH + vector] * field[1]->values[i];
    field[1]->values[i] = field[0]->values[i] - field[1]->values[i] + a * field[2]->values[i];
    field[2]->values[i] = 0;
  }
  for (int v = 0; v < BATCH; v++) {
    double complex *first = &scalars[FIRST_DOT * BATCH + v];
    double complex *second = &scalars[SECOND_DOT * BATCH + v];
    *first = (accumulate ? *first : 0) + naive_field_dot(field[0], field[1], v);
    *second = (accumulate ? *second : 0) + naive_field_dot(field[1], field[1], v);
  }
}

/* @p got gets the registers. The field x has @p x_bits, and the others @p precision. */
static lq_status check_pass(lq_checker *c, const lq_check_shape *of, int x_bits, int precision, bool accumulate,
                            double *got) {
  const naive_shape shape = of->shape;
  lq_check_case(c, "three updates and two inner products%s, on %s in %d and %d bits",
                accumulate ? " that accumulate" : "", of->name, x_bits, precision);
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  double complex *want = (double complex *)lq_check_random(c, SCALAR_DOUBLES, 4);
  for (int i = FIRST_DOT * BATCH; i < SCALARS; i++) want[i] *= 1e4; /* as large as the sums */
  naive_field *values[3];
  lq_array *fields[3];
  lq_scalars *scalars = NULL;
  for (unsigned i = 0; i < 3; i++) {
    values[i] = lq_check_keep(c, naive_field_only(lq_check_field(c, shape, i + 1), LQ_SITES_ODD));
    LQ_TRY(lq_check_spinor(c, lattice, values[i], LQ_SITES_ODD, i ? precision : x_bits, &fields[i]));
  }
  LQ_TRY(lq_check_scalars(c, SCALARS, (const double *)want, &scalars));
  const lq_algebra pass = describe_pass(fields, scalars, accumulate);
  LQ_TRY(c->plugin->field->algebra(c->device, &pass));
  naive_pass(values, want, accumulate);
  for (int i = 0; i < 3; i++) LQ_TRY(lq_check_spinor_is(c, fields[i], values[i], precision));
  LQ_TRY(c->plugin->field->scalars_read(c->device, scalars, 0, SCALARS, got));
  return lq_check_values(got, want, SCALAR_DOUBLES, precision, "a register");
}

/* What `out` held must not matter unless a term reads it. */
static lq_status check_overwriting(lq_checker *c) {
  lq_check_case(c, "overwriting NaN, with no scalars");
  const naive_shape shape = { BATCH, 1, 1, 4, 3 };
  const lq_lattice *lattice = lq_check_lattice(c, 0);
  const naive_field *values = lq_check_field(c, shape, 1);
  lq_array *in = NULL;
  lq_array *out = NULL;
  LQ_TRY(lq_check_spinor(c, lattice, values, LQ_SITES_EVEN, 64, &in));
  LQ_TRY(
    lq_check_spinor(c, lattice, lq_check_keep(c, naive_field_sum(NAN, values, 0, values)), LQ_SITES_EVEN, 64, &out));
  const lq_algebra pass = { sizeof pass, .updates = 1, .update = { { out->buffer, 1, { { in->buffer, .re = 1 } } } } };
  LQ_TRY(c->plugin->field->algebra(c->device, &pass));
  return lq_check_spinor_is(c, out, values, 64);
}

static lq_status check_algebra(lq_checker *c) {
  static const lq_check_shape coarse = { "coarse vectors", 0, { BATCH, 1, 1, 2, 5 } };
  double first[SCALAR_DOUBLES] = { 0 };
  double again[SCALAR_DOUBLES] = { 0 };
  for (int precision = 0; lq_check_next_precision(c, &precision);) {
    LQ_TRY(check_pass(c, lq_check_shapes, precision, precision, false, first));
    LQ_TRY(check_pass(c, lq_check_shapes, precision, precision, false, again));
    LQ_TRY(lq_check_that(naive_difference(first, again, SCALAR_DOUBLES) == 0, "the same call gave other bits"));
    for (int wider = 0; lq_check_next_precision(c, &wider) && wider >= precision;)
      LQ_TRY(check_pass(c, lq_check_shapes, wider, precision, true, again));
    for (const lq_check_shape *s = lq_check_shapes + 1; s->name; s++)
      if (lq_check_can(c, s->needs)) LQ_TRY(check_pass(c, s, precision, precision, false, again));
    if (precision > 16 && lq_backend_table(c->backend, LQ_TABLE_MULTIGRID))
      LQ_TRY(check_pass(c, &coarse, precision, precision, false, again));
  }
  return check_overwriting(c);
}

static lq_status check_scalars_run(lq_checker *c) {
  enum { A = 1, B, ZERO, BAD, RESULTS };
  static const lq_instruction program[] = {
    { LQ_OP_COPY, RESULTS, A, B },          { LQ_OP_ADD, RESULTS + 1, A, B },
    { LQ_OP_SUBTRACT, RESULTS + 2, A, B },  { LQ_OP_MULTIPLY, RESULTS + 3, A, B },
    { LQ_OP_DIVIDE, RESULTS + 4, A, B },    { LQ_OP_DIVIDE, RESULTS + 5, A, ZERO },
    { LQ_OP_CONJUGATE, RESULTS + 6, A, B }, { LQ_OP_GREATER, RESULTS + 7, A, B },
    { LQ_OP_GREATER, RESULTS + 8, BAD, B }, { LQ_OP_IF, RESULTS + 9, A, RESULTS + 7 },
    { LQ_OP_IF, BAD, BAD, ZERO },           { LQ_OP_MULTIPLY, A, A, A },
  };
  enum { COUNT = (RESULTS + 10) * BATCH, DOUBLES = 2 * COUNT };
  double complex(*want)[BATCH] = (void *)lq_check_random(c, DOUBLES, 1);
  for (int v = 0; v < BATCH; v++) {
    want[B][v] = creal(want[A][v]) + (v % 2 ? -1 : 1) + I;
    want[ZERO][v] = 0;
    want[BAD][v] = NAN;
  }
  lq_scalars *scalars = NULL;
  double got[DOUBLES] = { 0 };
  LQ_TRY(lq_check_scalars(c, COUNT, (const double *)want, &scalars));
  LQ_TRY(c->plugin->field->scalars_run(c->device, scalars, BATCH, program, G_N_ELEMENTS(program)));
  LQ_TRY(c->plugin->field->scalars_read(c->device, scalars, 0, COUNT, got));
  for (int v = 0; v < BATCH; v++) {
    const double complex a = want[A][v];
    const double complex b = want[B][v];
    const double complex results[10] = { a, a + b, a - b, a * b, a / b, 0, conj(a), v % 2, 0, v % 2 ? a : 0 };
    for (int i = 0; i < 10; i++) want[RESULTS + i][v] = results[i];
    want[BAD][v] = 0;
    want[A][v] = a * a;
  }
  return lq_check_values(got, want, DOUBLES, 64, "a register");
}

const lq_check lq_algebra_checks[] = {
  { "field.algebra", LQ_NEEDS_BUFFERS " field.scalars_write", check_algebra },
  { "field.scalars_run", "field.scalars_write", check_scalars_run },
  { NULL, NULL, NULL },
};
