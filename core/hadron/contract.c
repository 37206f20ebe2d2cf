/* Hadron correlators of a propagator: the backend's sums over time slices, added over the ranks and named. */
#include "core/hadron/hadron.h"

typedef enum sum_kind { NORMS, SPIN_PRODUCTS, NUCLEON } sum_kind;

typedef struct slice_sum {
  sum_kind kind;
  int width; /* numbers for each time slice */
  const int *source_at;
  const int *momenta;  /* NORMS: `width` of them */
  const double *phase; /* NUCLEON */
} slice_sum;

static lq_status sum_part(const lq_hadron_work *work, const slice_sum *sum, int parity, double *out) {
  lq_device *device = work->field->backend->device;
  const lq_buffer *in = work->field->part[parity].buffer;
  if (sum->kind == NORMS) return work->ops->norms(device, in, sum->source_at, sum->momenta, sum->width, out);
  if (sum->kind == NUCLEON) return work->ops->nucleon(device, in, sum->source_at, sum->phase, out);
  return work->ops->spin_products(device, in, out);
}

/* *out, which the caller frees, gets [t][width] on every rank, with t counted from the source. */
static lq_status sum_slices(const lq_hadron_work *work, const slice_sum *sum, double **out) {
  const lq_lattice *lattice = work->field->lattice;
  const size_t width = sum->width;
  const size_t length = lattice->geometry.global[3];
  const size_t slices = lattice->geometry.local[3];
  const size_t first = length + lattice->geometry.origin[3] - sum->source_at[3];
  const lq_status allocated = LQ_NEW_LOCAL(*out, (length + slices) * width);
  LQ_TRY(lq_agree(lattice->context, allocated));
  LQ_TRY(allocated); /* this deep in the calls, the static analyser no longer sees through LQ_NEW */
  double *local = *out + length * width;
  for (int parity = 0; parity < 2; parity++) {
    LQ_TRY(lq_defer(lattice->context, sum_part(work, sum, parity, local)));
    for (size_t i = 0; i < slices * width; i++) (*out)[(first * width + i) % (length * width)] += local[i];
  }
  return lq_reduce(lattice->context, *out, length * width, LQ_REDUCE_SUM);
}

/* For a sum of one number a slice. */
static lq_status add_to_row(const lq_hadron_work *work, const slice_sum *sum, double *row) {
  g_autofree double *sums = NULL;
  LQ_TRY(sum_slices(work, sum, &sums));
  for (int t = 0; t < work->field->lattice->geometry.global[3]; t++) row[t] += sums[t];
  return LQ_OK;
}

static lq_status add_norms(const lq_hadron_work *work, const int source_at[4], double *row) {
  static const int at_rest[3];
  return add_to_row(work, &(slice_sum){ NORMS, 1, source_at, .momenta = at_rest }, row);
}

lq_status lq_add_slice_norms(const lq_field *field, const int source_at[4], double *row) {
  g_auto(lq_hadron_work) work = { 0 };
  LQ_TRY(lq_hadron_work_init(&work, field, true));
  return add_norms(&work, source_at, row);
}

static lq_status add_row(const lq_hadron_work *work, lq_correlators *out, const char *name, double **row) {
  return lq_agree_failure(work->field->lattice->context, lq_correlators_row(out, name, row));
}

/* Up to a phase, each product of gamma matrices has the entry (-1)^(bits of i & signs) in row i and column i ^ swap,
 * and a product's two codes are the exclusive or of its factors'. Here both are in one number, 4 swap + signs. */
enum { G5 = 4 * 0 + 2, GX = 4 * 3 + 2, GY = 4 * 3 + 3, GZ = 4 * 2 + 3, GT = 4 * 2 + 0 };

static const struct {
  const char *name;
  int code;
} channels[] = {
  { "mesons/1", 0 },          { "mesons/g5", G5 },        { "mesons/gx", GX },        { "mesons/gy", GY },
  { "mesons/gz", GZ },        { "mesons/gt", GT },        { "mesons/gxg5", GX ^ G5 }, { "mesons/gyg5", GY ^ G5 },
  { "mesons/gzg5", GZ ^ G5 }, { "mesons/gtg5", GT ^ G5 }, { "mesons/gxgy", GX ^ GY }, { "mesons/gxgz", GX ^ GZ },
  { "mesons/gxgt", GX ^ GT }, { "mesons/gygz", GY ^ GZ }, { "mesons/gygt", GY ^ GT }, { "mesons/gzgt", GZ ^ GT },
};

/* tr[G S G^+ g5 S^+ g5] = tr[A S A^+ S^+] with A = g5 G, in which A's signs enter as that of d = i ^ j alone. */
static lq_status add_mesons(const lq_hadron_work *work, const int source_at[4], lq_correlators *out) {
  g_autofree double *products = NULL;
  LQ_TRY(sum_slices(work, &(slice_sum){ .kind = SPIN_PRODUCTS, .width = 16, .source_at = source_at }, &products));
  for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
    const unsigned code = channels[i].code ^ G5;
    double *row = NULL;
    LQ_TRY(add_row(work, out, channels[i].name, &row));
    for (size_t t = 0; t < (size_t)lq_correlators_length(out); t++)
      for (unsigned d = 0; d < 4; d++)
        row[t] += (__builtin_parity(code & d) ? -1 : 1) * products[16 * t + (code & ~3U) + d];
  }
  return lq_correlators_set(out, "pion", lq_correlators_get(out, "mesons/g5"));
}

/* Seen from the source, a site before it lies behind the boundary, which each of the three quarks has crossed. */
static lq_status add_nucleon(const lq_hadron_work *work, const lq_operator *op, const int source_at[4], double *row) {
  double phase[8];
  for (long mu = 0; mu < 4; mu++) {
    const double complex quark = op->phase[mu][0] + I * op->phase[mu][1];
    phase[2 * mu] = creal(quark * quark * quark);
    phase[2 * mu + 1] = cimag(quark * quark * quark);
  }
  return add_to_row(work, &(slice_sum){ NUCLEON, 1, source_at, .phase = phase }, row);
}

static lq_status add_momenta(const lq_hadron_work *work, const int source_at[4], const int *momenta, int count,
                             lq_correlators *out) {
  const int *size = work->field->lattice->geometry.global;
  int reduced[3 * LQ_MAX_MOMENTA_AT_ONCE];
  for (int i = 0; i < 3 * count; i++) reduced[i] = (momenta[i] % size[i % 3] + size[i % 3]) % size[i % 3];
  g_autofree double *sums = NULL;
  LQ_TRY(sum_slices(work, &(slice_sum){ NORMS, count, source_at, .momenta = reduced }, &sums));
  for (long p = 0; p < count; p++) {
    const int *n = momenta + 3 * p;
    char name[64];
    double *row = NULL;
    g_snprintf(name, sizeof name, "pion_momenta/%d,%d,%d", n[0], n[1], n[2]);
    LQ_TRY(add_row(work, out, name, &row));
    for (long t = 0; t < size[3]; t++) row[t] = sums[t * count + p];
  }
  return LQ_OK;
}

/* Three quarks of one noise source average to nothing. */
static bool has_nucleon(const lq_operator *op, const lq_propagator_options *options) {
  return op->shape.spins == 4 && op->shape.flavours == 1 && op->options.representation == LQ_FUNDAMENTAL &&
         options->source != LQ_SOURCE_Z2;
}

static lq_status contract(const lq_operator *op, const lq_propagator_options *o, const lq_field *propagator,
                          lq_correlators *out) {
  g_auto(lq_hadron_work) work = { 0 };
  LQ_TRY(lq_hadron_work_init(&work, propagator, true));
  double *pion = NULL;
  double *row = NULL;
  LQ_TRY(add_row(&work, out, "pion", &pion));
  LQ_TRY(add_row(&work, out, "effective_mass", &row)); /* to have its place in the order */
  if (has_nucleon(op, o)) {
    LQ_TRY(add_row(&work, out, "nucleon", &row));
    LQ_TRY(add_nucleon(&work, op, o->source_at, row));
  }
  LQ_TRY(op->shape.spins == 4 ? add_mesons(&work, o->source_at, out) : add_norms(&work, o->source_at, pion));
  for (int first = 0; first < o->momentum_count; first += LQ_MAX_MOMENTA_AT_ONCE)
    LQ_TRY(add_momenta(&work, o->source_at, o->momenta + 3L * first,
                       MIN(o->momentum_count - first, LQ_MAX_MOMENTA_AT_ONCE), out));
  return lq_agree(op->lattice->context, lq_correlators_derive(out));
}

lq_status lq_propagator_contract(const lq_operator *op, const lq_propagator_options *options,
                                 const lq_field *propagator, lq_correlators **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(propagator);
  lq_propagator_options o;
  LQ_TRY(lq_propagator_options_read(op, options, &o));
  LQ_TRY(lq_propagator_accepts(op, propagator, 0, __func__));
  if (propagator->shape.batch != lq_propagator_columns(op))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the field has %d columns; give all %d", __func__, propagator->shape.batch,
                   lq_propagator_columns(op));
  g_autoptr(lq_correlators) correlators = NULL;
  LQ_TRY(lq_agree_failure(op->lattice->context, lq_correlators_new(op->lattice->geometry.global[3], &correlators)));
  LQ_TRY(contract(op, &o, propagator, correlators));
  *out = g_steal_pointer(&correlators);
  return LQ_OK;
}
