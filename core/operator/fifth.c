/* Domain-wall quarks' matrices in the fifth dimension, one for each chirality. With d = 4 - M5 and K as in
 * docs/conventions.md, A = (b d + 1) + (c d - 1) K and B = b + c K. They are small, so they are dense. */
#include "core/operator/operator.h"

#include <math.h>

typedef struct kept_matrix {
  lq_fifth_kind kind;
  bool dagger, real;
  double scale;
  lq_registers *entries;
} kept_matrix;

static void coefficients(const lq_operator_options *o, long s, double complex *b, double complex *c) {
  *b = o->action == LQ_MOBIUS ? o->b : 1;
  *c = o->c;
  if (!o->omega) return;
  const double complex sum = (o->b + o->c) / (o->omega[2 * s] + I * o->omega[2 * s + 1]);
  *b = (sum + (o->b - o->c)) / 2;
  *c = (sum - (o->b - o->c)) / 2;
}

static void fill_a_or_b(const lq_operator *op, lq_fifth_kind kind, int chirality, double complex *m) {
  const long ls = op->options.ls;
  for (long s = 0; s < ls; s++) {
    double complex b;
    double complex c;
    coefficients(&op->options, s, &b, &c);
    const long next = chirality == 0 ? s - 1 : s + 1;
    const double k = next < 0 || next == ls ? -op->options.mass : 1;
    m[s * ls + s] += kind == LQ_FIFTH_A ? b * op->diagonal + 1 : b;
    m[s * ls + (next + ls) % ls] += k * (kind == LQ_FIFTH_A ? c * op->diagonal - 1 : c);
  }
}

/* column j += factor times column k */
static void add_column(double complex *m, long n, long j, double complex factor, long k) {
  for (long i = 0; i < n; i++) m[i * n + j] += factor * m[i * n + k];
}

/* m = m a^-1, by the column operations that turn a into 1. */
static void divide(double complex *m, double complex *a, long n) {
  for (long k = 0; k < n; k++) {
    long pivot = k;
    for (long j = k + 1; j < n; j++)
      if (cabs(a[k * n + j]) > cabs(a[k * n + pivot])) pivot = j;
    const double complex inverse = 1 / a[k * n + pivot];
    for (long i = 0; i < 2 * n; i++) {
      double complex *row = i < n ? a + i * n : m + (i - n) * n;
      const double complex entry = row[pivot] * inverse;
      row[pivot] = row[k];
      row[k] = entry;
    }
    for (long j = 0; j < n; j++) {
      const double complex factor = -a[k * n + j];
      if (j == k || factor == 0) continue;
      add_column(a, n, j, factor, k);
      add_column(m, n, j, factor, k);
    }
  }
}

/* Into zeroed memory. */
static void fill(const lq_operator *op, lq_fifth_kind kind, int chirality, double complex *m) {
  const long ls = op->options.ls;
  const long wall = chirality == 0 ? 0 : ls - 1;
  double complex b;
  double complex c;
  coefficients(&op->options, wall, &b, &c);
  if (kind == LQ_FIFTH_SOURCE || kind == LQ_FIFTH_SOURCE_C)
    m[wall] = kind == LQ_FIFTH_SOURCE ? 1 - c * op->diagonal : c;
  if (kind == LQ_FIFTH_WALLS) m[ls - 1 - wall] = 1;
  if (kind == LQ_FIFTH_MIDPOINT) m[ls / 2 - 1 + chirality] = 1;
  if (kind == LQ_FIFTH_A || kind == LQ_FIFTH_B || kind == LQ_FIFTH_G) fill_a_or_b(op, kind, chirality, m);
  for (long s = 0; s < ls && kind == LQ_FIFTH_A_INVERSE; s++) m[s * ls + s] = 1;
  if (kind == LQ_FIFTH_A_INVERSE || kind == LQ_FIFTH_G) {
    g_autofree double complex *a = g_new0(double complex, (size_t)(ls * ls));
    fill_a_or_b(op, LQ_FIFTH_A, chirality, a);
    divide(m, a, ls);
  }
}

bool lq_fifth_invertible(const lq_operator *op) {
  const long entries = (long)op->options.ls * op->options.ls;
  g_autofree double complex *m = g_new0(double complex, 2 * (size_t)entries);
  fill(op, LQ_FIFTH_A_INVERSE, 0, m);
  fill(op, LQ_FIFTH_A_INVERSE, 1, m + entries);
  for (long i = 0; i < 2 * entries; i++)
    if (!(cabs(m[i]) < 1e8)) return false;
  return true;
}

static lq_status make_matrix(const lq_operator *op, kept_matrix *matrix, long rows, long columns) {
  const long entries = rows * columns;
  g_autoptr(lq_registers) stored = NULL;
  LQ_TRY(lq_registers_new(op->backend, 2, (int)entries, &stored));
  matrix->real = true;
  for (int chirality = 0; chirality < 2; chirality++) {
    g_autofree double complex *m = g_new0(double complex, (size_t)entries);
    fill(op, matrix->kind, chirality, m);
    for (long i = 0; i < entries; i++) {
      lq_register(stored, chirality)[i] =
        matrix->scale * (matrix->dagger ? conj(m[i % columns * rows + i / columns]) : m[i]);
      matrix->real &= cimag(m[i]) == 0;
    }
  }
  LQ_TRY(lq_registers_send(stored, 0, 1));
  matrix->entries = g_steal_pointer(&stored);
  return LQ_OK;
}

lq_status lq_operator_fifth(lq_operator *op, lq_fifth_kind kind, bool dagger, double scale, lq_field *out,
                            const lq_field *in, const lq_field *x) {
  if (!op->matrices) op->matrices = g_array_new(FALSE, FALSE, sizeof(kept_matrix));
  kept_matrix matrix = { .kind = kind, .dagger = dagger, .scale = scale };
  for (guint i = 0; i < op->matrices->len; i++) {
    const kept_matrix *kept = &g_array_index(op->matrices, kept_matrix, i);
    if (kept->kind == kind && kept->dagger == dagger && kept->scale == scale) matrix = *kept;
  }
  if (!matrix.entries) {
    LQ_TRY(make_matrix(op, &matrix, out->shape.ls, in->shape.ls));
    g_array_append_val(op->matrices, matrix);
  }
  const lq_sites parity = out->shape.sites;
  const lq_fifth fifth = { .struct_size = sizeof fifth,
                           .out = out->part[parity].buffer,
                           .in = in->part[parity].buffer,
                           .x = x ? x->part[parity].buffer : NULL,
                           .matrix = matrix.entries->scalars,
                           .x_scale = 1,
                           .real = matrix.real };
  return lq_defer(op->lattice->context, op->backend->plugin->stencil->fifth(op->backend->device, &fifth));
}

void lq_fifth_forget(lq_operator *op) {
  for (guint i = 0; op->matrices && i < op->matrices->len; i++)
    lq_registers_free(g_array_index(op->matrices, kept_matrix, i).entries);
  g_clear_pointer(&op->matrices, g_array_unref);
}
