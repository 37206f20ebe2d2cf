/* Hadron correlators of a propagator: the kernels' sums over time slices, counted from the source and named. */
#include "core/gauge/run.h"
#include "core/hadron/hadron.h"

#include "kernels/contract.h"

/* What a contraction works with. */
typedef struct contraction {
  const lq_field *quark;
  const int *at;
  int length;
  double *sums; /* a kernel's, for each slice of the lattice */
} contraction;

enum { MOST_SUMS = 16 }; /* of a kernel, for one slice */

static void contraction_clear(contraction *c) { g_free(c->sums); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(contraction, contraction_clear)

static lq_status contraction_init(contraction *c, const lq_field *quark, const int source_at[4]) {
  *c = (contraction){ quark, source_at, quark->lattice->geometry.global[3], NULL };
  return LQ_NEW(quark->lattice->context, c->sums, (size_t)c->length * MOST_SUMS);
}

/* The sums of the slice t after the source's, for a kernel with @p width of them. */
static const double *sums_at(const contraction *c, int t, size_t width) {
  return c->sums + (size_t)((c->at[3] + t) % c->length) * width;
}

static lq_range slices_of(const lq_field *quark, double flops_for_a_number) {
  const lq_field_shape *shape = &quark->shape;
  const int numbers = shape->batch * shape->flavours * shape->spins * shape->colours;
  return (lq_range){ .by_slice = true, .flops = flops_for_a_number * numbers };
}

static lq_status sum_norms(const contraction *c, const int momenta[3 * MOMENTA_AT_ONCE], int count) {
  return LQ_ENQUEUE(slice_norms, .quark = c->quark, .at = c->at, .count = count, .momenta = momenta, .norms = c->sums,
                    .over = slices_of(c->quark, 4));
}

static lq_status add_norms(const contraction *c, double *row) {
  LQ_TRY(sum_norms(c, NULL, 1));
  for (int t = 0; t < c->length; t++) row[t] += *sums_at(c, t, MOMENTA_AT_ONCE);
  return LQ_OK;
}

lq_status lq_add_slice_norms(const lq_field *field, const int source_at[4], double *row) {
  g_auto(contraction) c = { 0 };
  LQ_TRY(contraction_init(&c, field, source_at));
  return add_norms(&c, row);
}

static lq_status add_row(const contraction *c, lq_correlators *out, const char *name, double **row) {
  return lq_agree_failure(c->quark->lattice->context, lq_correlators_row(out, name, row));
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
static lq_status add_mesons(const contraction *c, lq_correlators *out) {
  LQ_TRY(LQ_ENQUEUE(spin_products, .quark = c->quark, .products = c->sums, .over = slices_of(c->quark, 10)));
  for (size_t i = 0; i < G_N_ELEMENTS(channels); i++) {
    const unsigned code = channels[i].code ^ G5;
    double *row = NULL;
    LQ_TRY(add_row(c, out, channels[i].name, &row));
    for (int t = 0; t < c->length; t++)
      for (unsigned d = 0; d < 4; d++)
        row[t] += (__builtin_parity(code & d) ? -1 : 1) * sums_at(c, t, 16)[(code & ~3U) + d];
  }
  return lq_correlators_set(out, "pion", lq_correlators_get(out, "mesons/g5"));
}

/* Seen from the source, a site before it lies behind the boundary, which each of the three quarks has crossed. */
static lq_status add_nucleon(const contraction *c, const lq_operator *op, const lq_field *partner, double *row) {
  double phase[8];
  for (long mu = 0; mu < 4; mu++) {
    const double complex quark = op->phase[mu][0] + I * op->phase[mu][1];
    phase[2 * mu] = creal(quark * quark * quark);
    phase[2 * mu + 1] = cimag(quark * quark * quark);
  }
  LQ_TRY(LQ_ENQUEUE(nucleon, .up = c->quark, .down = partner, .twist = op->options.mu < 0 ? -1 : 1, .at = c->at,
                    .phase = phase, .correlator = c->sums, .over = slices_of(c->quark, 58)));
  for (int t = 0; t < c->length; t++) row[t] = *sums_at(c, t, 1);
  return LQ_OK;
}

static lq_status add_momenta(const contraction *c, const int *momenta, int count, lq_correlators *out) {
  const int *size = c->quark->lattice->geometry.global;
  int reduced[3 * MOMENTA_AT_ONCE] = { 0 };
  for (int i = 0; i < 3 * count; i++) reduced[i] = (momenta[i] % size[i % 3] + size[i % 3]) % size[i % 3];
  LQ_TRY(sum_norms(c, reduced, count));
  for (long p = 0; p < count; p++) {
    const int *n = momenta + 3 * p;
    char name[64];
    double *row = NULL;
    g_snprintf(name, sizeof name, "pion_momenta/%d,%d,%d", n[0], n[1], n[2]);
    LQ_TRY(add_row(c, out, name, &row));
    for (int t = 0; t < c->length; t++) row[t] = sums_at(c, t, MOMENTA_AT_ONCE)[p];
  }
  return LQ_OK;
}

/* Local to the rank. */
static lq_status finish(const lq_operator *op, const lq_source_plan *plan, const lq_correlators *parts, double *work,
                        lq_correlators *out) {
  const int length = lq_correlators_length(out);
  const double *pion = memcpy(work, lq_correlators_get(out, "pion"), (size_t)length * sizeof *work);
  const char *name = NULL;
  for (int t = 0; t < length; t++)
    if (!isfinite(pion[t]))
      return lq_fail(LQ_ERR_ARGUMENT, "the propagator holds NaN, infinity or huge numbers; check where it came from");
  for (int i = 0; (name = lq_correlators_name(parts, i)); i++)
    LQ_TRY(lq_correlators_set(out, name, lq_correlators_get(parts, name)));
  LQ_TRY(lq_drop_faint_slices(op, plan, pion, out));
  const lq_correlator_traits traits = { .struct_size = sizeof traits,
                                        .staggered = op->shape.spins == 1,
                                        .twisted = op->options.mu != 0,
                                        .open_time = plan->open,
                                        .source_time = plan->options.source_at[3] };
  return lq_correlators_set_traits(out, &traits);
}

static lq_status add_rows(const contraction *c, const lq_operator *op, const lq_source_plan *plan,
                          const lq_field *partner, lq_correlators *out) {
  const lq_propagator_options *o = &plan->options;
  double *pion = NULL;
  double *row = NULL;
  LQ_TRY(add_row(c, out, "pion", &pion));
  LQ_TRY(add_row(c, out, "effective_mass", &row)); /* to have its place in the order */
  if (lq_source_plan_has_baryons(plan, op) && (op->options.mu == 0 || partner)) {
    LQ_TRY(add_row(c, out, "nucleon", &row));
    LQ_TRY(add_nucleon(c, op, partner, row));
  }
  LQ_TRY(op->shape.spins == 4 ? add_mesons(c, out) : add_norms(c, pion));
  for (int first = 0; first < o->momentum_count; first += MOMENTA_AT_ONCE)
    LQ_TRY(add_momenta(c, o->momenta + 3L * first, MIN(o->momentum_count - first, MOMENTA_AT_ONCE), out));
  return LQ_OK;
}

lq_status lq_contract(const lq_operator *op, const lq_source_plan *plan, const lq_field *propagator,
                      const lq_field *partner, const lq_correlators *parts, lq_correlators **out) {
  lq_context *context = op->lattice->context;
  g_auto(contraction) c = { 0 };
  g_autoptr(lq_correlators) correlators = NULL;
  LQ_TRY(contraction_init(&c, propagator, plan->options.source_at));
  LQ_TRY(lq_agree_failure(context, lq_correlators_new(c.length, &correlators)));
  LQ_TRY(add_rows(&c, op, plan, partner, correlators));
  if (!op->backend->info.rehearsal) LQ_TRY(lq_agree(context, finish(op, plan, parts, c.sums, correlators)));
  *out = g_steal_pointer(&correlators);
  return LQ_OK;
}

lq_status lq_propagator_contract(const lq_operator *op, const lq_propagator_options *options,
                                 const lq_field *propagator, lq_correlators **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(propagator);
  lq_source_plan plan;
  LQ_TRY(lq_source_plan_init(&plan, op, options));
  LQ_TRY(lq_propagator_accepts(op, propagator, 0, __func__));
  if (propagator->shape.batch != lq_propagator_columns(op))
    return lq_fail(LQ_ERR_ARGUMENT, "%s: the field has %d columns; give all %d", __func__, propagator->shape.batch,
                   lq_propagator_columns(op));
  return lq_contract(op, &plan, propagator, NULL, NULL, out);
}
