/* Domain-wall quarks' matrices in the fifth dimension, one for each chirality. With d = 4 - M5 and K as in
 * docs/conventions.md, A = (b d + 1) + (c d - 1) K and B = b + c K. A backend gets each as a dense matrix,
 * and most of them as a recurrence in s too. */
#include "core/operator/operator.h"

#include <lapacke.h>
#include <math.h>

typedef struct lq_fifth_matrix {
  struct lq_fifth_matrix *next;
  lq_fifth_kind kind;
  bool dagger, real;
  double scale;
  lq_registers *entries;
  lq_registers *recurrence; /* may be NULL */
} lq_fifth_matrix;

static void coefficients(const lq_operator_options *o, long s, double complex *b, double complex *c) {
  *b = o->action == LQ_MOBIUS ? o->b : 1;
  *c = o->c;
  if (!o->omega) return;
  const double complex sum = (o->b + o->c) / (o->omega[2 * s] + I * o->omega[2 * s + 1]);
  *b = (sum + (o->b - o->c)) / 2;
  *c = (sum - (o->b - o->c)) / 2;
}

/* A row of A or B has two entries: for its own slice, and for the one below or above it, by chirality. */
typedef struct row {
  double complex own, beside;
} row;

static row row_of(const lq_operator *op, lq_fifth_kind kind, int chirality, long s) {
  double complex b;
  double complex c;
  coefficients(&op->options, s, &b, &c);
  const double k = s == (chirality == 0 ? 0 : op->options.ls - 1) ? -op->options.mass : 1;
  return kind == LQ_FIFTH_A ? (row){ b * op->diagonal + 1, k * (c * op->diagonal - 1) } : (row){ b, k * c };
}

static void fill_a_or_b(const lq_operator *op, lq_fifth_kind kind, int chirality, double complex *m) {
  const long ls = op->options.ls;
  for (long s = 0; s < ls; s++) {
    const row entries = row_of(op, kind, chirality, s);
    m[s * ls + s] += entries.own;
    m[s * ls + (s + ls + (chirality == 0 ? -1 : 1)) % ls] += entries.beside;
  }
}

/* m = m a^-1, or NaN if a is singular. LAPACK reads rows as columns, and so solves a^T m^T = m^T. */
static void divide(double complex *m, double complex *a, lapack_int n) {
  lapack_int pivots[LQ_MAX_LS];
  if (LAPACKE_zgesv_work(LAPACK_COL_MAJOR, n, n, a, n, pivots, m, n) == 0) return;
  for (int i = 0; i < n * n; i++) m[i] = NAN;
}

/* Room for a matrix and for the work of making it. */
static size_t work_length(const lq_operator *op) { return 2 * (size_t)op->options.ls * (size_t)op->options.ls; }

static void fill(const lq_operator *op, lq_fifth_kind kind, int chirality, double complex *m) {
  const long ls = op->options.ls;
  memset(m, 0, work_length(op) * sizeof *m);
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
    double complex *a = m + ls * ls;
    fill_a_or_b(op, LQ_FIFTH_A, chirality, a);
    divide(m, a, op->options.ls);
  }
}

lq_status lq_fifth_invertible(const lq_operator *op, bool *invertible) {
  g_autofree double complex *m = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, m, work_length(op)));
  *invertible = true;
  for (int chirality = 0; chirality < 2; chirality++) {
    fill(op, LQ_FIFTH_A_INVERSE, chirality, m);
    for (int i = 0; i < op->options.ls * op->options.ls; i++) *invertible &= cabs(m[i]) < LQ_LARGEST_INVERSE;
  }
  return LQ_OK;
}

/* The matrix is N D^-1, where N and D are A, B or 1, and the state is the last slice of D^-1 in. The adjoint runs the
 * other way, and trades reading for writing. It is false if the state can grow, since rounding errors then would. */
static bool fill_recurrence(const lq_operator *op, const lq_fifth_matrix *matrix, int chirality, double complex *to) {
  const long ls = op->options.ls;
  const lq_fifth_kind kind = matrix->kind;
  const row one = { 1, 0 };
  double complex kept = 1; /* of what a slice writes, by the end of the turn */
  for (long k = 0; k < ls; k++) {
    const long s = chirality == matrix->dagger ? ls - 1 - k : k;
    const row n = kind == LQ_FIFTH_A_INVERSE ? one : row_of(op, kind == LQ_FIFTH_G ? LQ_FIFTH_B : kind, chirality, s);
    const row d = kind == LQ_FIFTH_A || kind == LQ_FIFTH_B ? one : row_of(op, LQ_FIFTH_A, chirality, s);
    if (!(cabs(d.beside) < cabs(d.own))) return false;
    const double complex keep = -d.beside / d.own;
    const double complex read = n.own * keep + n.beside;
    double complex *slice = to + s * LQ_RECURRENCE_COEFFICIENTS;
    slice[LQ_RECURRENCE_DIRECT] = matrix->scale * (matrix->dagger ? conj(n.own / d.own) : n.own / d.own);
    slice[LQ_RECURRENCE_READ] = matrix->scale * (matrix->dagger ? conj(1 / d.own) : read);
    slice[LQ_RECURRENCE_KEEP] = matrix->dagger ? conj(keep) : keep;
    slice[LQ_RECURRENCE_WRITE] = matrix->dagger ? conj(read) : 1 / d.own;
    slice[LQ_RECURRENCE_START] = kept * slice[LQ_RECURRENCE_WRITE];
    kept *= slice[LQ_RECURRENCE_KEEP];
  }
  for (long s = 0; s < ls; s++) to[s * LQ_RECURRENCE_COEFFICIENTS + LQ_RECURRENCE_START] /= 1 - kept;
  return true;
}

static lq_status make_recurrence(const lq_operator *op, const lq_fifth_matrix *matrix, lq_registers **out) {
  const lq_fifth_kind kind = matrix->kind;
  const int length = op->options.ls * LQ_RECURRENCE_COEFFICIENTS;
  g_autoptr(lq_registers) stored = NULL;
  if (kind != LQ_FIFTH_A && kind != LQ_FIFTH_B && kind != LQ_FIFTH_A_INVERSE && kind != LQ_FIFTH_G) return LQ_OK;
  LQ_TRY(lq_registers_new(op->backend, 2, length, &stored));
  for (int chirality = 0; chirality < 2; chirality++) {
    if (!fill_recurrence(op, matrix, chirality, lq_register(stored, chirality))) return LQ_OK;
    for (int i = 0; i < length && matrix->real; i++)
      if (cimag(lq_register(stored, chirality)[i]) != 0) return LQ_OK;
  }
  LQ_TRY(lq_agree(op->lattice->context, lq_registers_send(stored, 0, 1)));
  *out = g_steal_pointer(&stored);
  return LQ_OK;
}

static lq_status make_entries(const lq_operator *op, lq_fifth_matrix *matrix, long rows, long columns) {
  const long entries = rows * columns;
  g_autofree double complex *m = NULL;
  g_autoptr(lq_registers) stored = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, m, work_length(op)));
  LQ_TRY(lq_registers_new(op->backend, 2, (int)entries, &stored));
  matrix->real = true;
  for (int chirality = 0; chirality < 2; chirality++) {
    fill(op, matrix->kind, chirality, m);
    for (long i = 0; i < entries; i++) {
      lq_register(stored, chirality)[i] =
        matrix->scale * (matrix->dagger ? conj(m[i % columns * rows + i / columns]) : m[i]);
      matrix->real &= cimag(m[i]) == 0;
    }
  }
  LQ_TRY(lq_agree(op->lattice->context, lq_registers_send(stored, 0, 1))); /* since the entries are kept */
  LQ_TRY(make_recurrence(op, matrix, &matrix->recurrence));
  matrix->entries = g_steal_pointer(&stored);
  return LQ_OK;
}

lq_status lq_operator_fifth(lq_operator *op, lq_fifth_kind kind, bool dagger, double scale, lq_field *out,
                            const lq_field *in, const lq_field *x) {
  const lq_fifth_matrix *matrix = op->matrices;
  while (matrix && (matrix->kind != kind || matrix->dagger != dagger || matrix->scale != scale)) matrix = matrix->next;
  if (!matrix) {
    g_autofree lq_fifth_matrix *made = NULL;
    LQ_TRY(LQ_NEW(op->lattice->context, made, 1));
    *made = (lq_fifth_matrix){ .next = op->matrices, .kind = kind, .dagger = dagger, .scale = scale };
    LQ_TRY(make_entries(op, made, out->shape.ls, in->shape.ls));
    matrix = op->matrices = g_steal_pointer(&made);
  }
  const lq_sites parity = out->shape.sites;
  const lq_fifth fifth = { .struct_size = sizeof fifth,
                           .out = out->part[parity].buffer,
                           .in = in->part[parity].buffer,
                           .x = x ? x->part[parity].buffer : NULL,
                           .matrix = matrix->entries->scalars,
                           .x_scale = 1,
                           .real = matrix->real,
                           .recurrence = matrix->recurrence ? matrix->recurrence->scalars : NULL,
                           .reversed = dagger };
  return lq_defer(op->lattice->context, op->backend->plugin->stencil->fifth(op->backend->device, &fifth));
}

void lq_fifth_forget(lq_operator *op) {
  while (op->matrices) {
    g_autofree lq_fifth_matrix *matrix = op->matrices;
    op->matrices = matrix->next;
    lq_registers_free(matrix->entries);
    lq_registers_free(matrix->recurrence);
  }
}
