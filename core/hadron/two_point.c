/* The named two-point correlators of docs/hadrons.md, as calls of the general contractions. */
#include "core/hadron/frame.h"
#include "core/hadron/hadron.h"
#include "core/hadron/spin.h"

enum { LONGEST_NAME = 96, CORNERS = 8 };

lq_status lq_put_row(lq_correlators *out, const double *result, int part, const char *format, ...) {
  char name[LONGEST_NAME];
  double *row = NULL;
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(name, sizeof name, format, arguments);
  va_end(arguments);
  LQ_TRY(lq_correlators_row(out, name, &row));
  for (long t = 0; t < lq_correlators_length(out); t++) row[t] = result[2 * t + part];
  return LQ_OK;
}

/* The doubles of one hadron's result at one momentum. */
static long stride(const lq_correlators *out) { return 2L * lq_correlators_length(out); }

/* ---- Mesons ---- */

static lq_status put_local_mesons(const double *results, lq_correlators *out) {
  LQ_TRY(lq_put_row(out, results + stride(out), 0, "pion"));
  LQ_TRY(lq_put_row(out, results + LQ_GAMMAS * stride(out), 0, "axial_pion"));
  for (int i = 0; i < LQ_GAMMAS; i++)
    LQ_TRY(lq_put_row(out, results + i * stride(out), 0, "mesons/%s", lq_gamma_name(i)));
  return LQ_OK;
}

static lq_status add_local_mesons(const lq_source_plan *plan, lq_line quark, lq_line antiquark, lq_correlators *out) {
  lq_context *context = quark.op->lattice->context;
  lq_meson mesons[LQ_GAMMAS + 1] = { [LQ_GAMMAS] = { lq_spin("g5gt"), lq_spin("g5") } };
  for (int i = 0; i < LQ_GAMMAS; i++) {
    const lq_spin_matrix gamma = lq_spin(lq_gamma_name(i));
    mesons[i] = (lq_meson){ gamma, lq_spin_adjoint(gamma) };
  }
  const lq_projection at_rest = lq_source_plan_projection(plan, NULL, 0);
  g_autofree double *results = NULL;
  LQ_TRY(LQ_NEW(context, results, G_N_ELEMENTS(mesons) * stride(out)));
  LQ_TRY(lq_contract_mesons(quark, antiquark, mesons, G_N_ELEMENTS(mesons), &at_rest, results));
  return lq_agree(context, put_local_mesons(results, out));
}

/* By the number of directions in which the sign alternates. The signs of a noise source's many sites would cancel. */
static lq_status put_staggered_mesons(const lq_source_plan *plan, double *results, lq_correlators *out) {
  static const char *const names[] = { "ps", "vt", "pv", "sc" };
  double *sums = results + CORNERS * stride(out);
  for (int corner = 0; corner < CORNERS; corner++)
    for (long i = 0; i < stride(out); i++)
      sums[__builtin_popcount(corner) * stride(out) + i] += results[corner * stride(out) + i];
  LQ_TRY(lq_put_row(out, sums, 0, "pion"));
  for (int i = 0; i < (plan->origin == LQ_SOURCE_Z2 ? 1 : 4); i++)
    LQ_TRY(lq_put_row(out, sums + i * stride(out), 0, "staggered_mesons/%s", names[i]));
  return LQ_OK;
}

/* The sign (-1)^x is the phase of the momentum Lx / 2. */
static lq_status add_staggered_mesons(const lq_source_plan *plan, lq_line quark, lq_line antiquark,
                                      lq_correlators *out) {
  lq_lattice *lattice = quark.op->lattice;
  int corners[3 * CORNERS];
  for (int i = 0; i < 3 * CORNERS; i++) corners[i] = (i / 3 >> i % 3 & 1) * lattice->geometry.global[i % 3] / 2;
  const lq_projection projection = lq_source_plan_projection(plan, corners, CORNERS);
  g_autofree double *results = NULL;
  LQ_TRY(LQ_NEW(lattice->context, results, (CORNERS + 4) * stride(out)));
  LQ_TRY(lq_contract_mesons(quark, antiquark, NULL, 1, &projection, results));
  return lq_agree(lattice->context, put_staggered_mesons(plan, results, out));
}

lq_status lq_add_mesons(const lq_source_plan *plan, lq_line quark, lq_line antiquark, lq_correlators *out) {
  return (quark.op->shape.spins == 1 ? add_staggered_mesons : add_local_mesons)(plan, quark, antiquark, out);
}

static lq_status put_momenta(const lq_source_plan *plan, const char *hadron, const double *results,
                             lq_correlators *out) {
  for (long p = 0; p < plan->options.momentum_count; p++) {
    const int *n = plan->options.momenta + 3 * p;
    LQ_TRY(lq_put_row(out, results + p * stride(out), 0, "%s_momenta/%d,%d,%d", hadron, n[0], n[1], n[2]));
  }
  return LQ_OK;
}

static lq_status add_moving_pions(const lq_source_plan *plan, lq_line quark, lq_correlators *out) {
  const lq_propagator_options *o = &plan->options;
  lq_context *context = quark.op->lattice->context;
  const lq_meson pion = { lq_spin("g5"), lq_spin("g5") };
  const lq_projection projection = lq_source_plan_projection(plan, o->momenta, o->momentum_count);
  g_autofree double *results = NULL;
  LQ_TRY(LQ_NEW(context, results, o->momentum_count * stride(out)));
  LQ_TRY(lq_contract_mesons(quark, quark, quark.op->shape.spins == 1 ? NULL : &pion, 1, &projection, results));
  return lq_agree(context, put_momenta(plan, "pion", results, out));
}

/* ---- Baryons ---- */

/* The lines of a twisted mass are u = T S+ T and d = T^+ S- T^+, and each T goes into the matrix that it meets. The
 * diquark's second line is d if it is @p mixed, and else u. */
static lq_baryon physical(const lq_operator *op, const char *diquark, bool mixed, const char *projector,
                          double exchange) {
  const lq_spin_matrix up = lq_spin_twist((op->options.mu > 0) - (op->options.mu < 0));
  const lq_spin_matrix second = mixed ? lq_spin_adjoint(up) : up;
  const lq_spin_matrix w = lq_spin(diquark);
  return (lq_baryon){ lq_spin_product(up, lq_spin_product(w, second)),
                      lq_spin_product(second, lq_spin_product(lq_spin_adjoint(w), up)),
                      lq_spin_between(up, lq_spin(projector)), exchange };
}

lq_baryon lq_proton(const lq_operator *op, lq_projector projector) {
  static const char *const projectors[] = { "P", "P i g5 gx", "P i g5 gy", "P i g5 gz" };
  return physical(op, "C g5", true, projectors[projector], 1);
}

/* The results are for zero, then each momentum, and then each one's opposite. The cosine is the mean of the two. */
static lq_status put_nucleons(const lq_source_plan *plan, double *results, lq_correlators *out) {
  const long moving = plan->options.momentum_count * stride(out);
  double *forward = results + stride(out);
  for (long i = 0; i < moving; i++) forward[i] = (forward[i] + forward[moving + i]) / 2;
  LQ_TRY(lq_put_row(out, results, 0, "nucleon"));
  return put_momenta(plan, "nucleon", forward, out);
}

static lq_status add_nucleons(const lq_operator *op, const lq_source_plan *plan, lq_solutions quark,
                              lq_correlators *out) {
  const lq_propagator_options *o = &plan->options;
  const long given = 3L * o->momentum_count;
  const int count = 1 + 2 * o->momentum_count;
  g_autofree int *momenta = NULL;
  g_autofree double *results = NULL;
  LQ_TRY(LQ_NEW(op->lattice->context, momenta, 3L * count));
  LQ_TRY(LQ_NEW(op->lattice->context, results, count * stride(out)));
  for (long i = 0; i < given; i++) {
    momenta[3 + i] = o->momenta[i] % op->lattice->geometry.global[i % 3];
    momenta[3 + given + i] = -momenta[3 + i];
  }
  const lq_line lines[3] = { { op, quark.plus }, { op, quark.minus }, { op, quark.plus } };
  const lq_baryon proton = lq_proton(op, LQ_UNPOLARIZED);
  const lq_projection projection = lq_source_plan_projection(plan, momenta, count);
  LQ_TRY(lq_contract_baryons(lines, op->shape.spins == 1 ? NULL : &proton, 1, &projection, results));
  return lq_agree(op->lattice->context, put_nucleons(plan, results, out));
}

static lq_status add_delta(const lq_source_plan *plan, lq_line up, lq_correlators *out) {
  lq_context *context = up.op->lattice->context;
  const lq_baryon deltas[3] = { physical(up.op, "C gx", false, "P", 2), physical(up.op, "C gy", false, "P", 2),
                                physical(up.op, "C gz", false, "P", 2) };
  const lq_projection at_rest = lq_source_plan_projection(plan, NULL, 0);
  const long n = stride(out);
  g_autofree double *results = NULL;
  LQ_TRY(LQ_NEW(context, results, 3 * n));
  LQ_TRY(lq_contract_baryons((const lq_line[]){ up, up, up }, deltas, 3, &at_rest, results));
  for (long i = 0; i < n; i++) results[i] = (results[i] + results[n + i] + results[2 * n + i]) / 3;
  return lq_agree(context, lq_put_row(out, results, 0, "delta"));
}

/* ---- All of one quark ---- */

lq_status lq_add_hadrons(const lq_operator *op, const lq_source_plan *plan, lq_solutions quark, lq_correlators *out) {
  const lq_line line = { op, quark.plus };
  const bool baryons = lq_source_plan_has_baryons(plan, op) && quark.minus;
  double *row = NULL;
  LQ_TRY(lq_agree(op->lattice->context, lq_correlators_row(out, "pion", &row))); /* these two lead the order */
  if (!plan->is_whole) LQ_TRY(lq_add_slice_norms(quark.plus, plan->options.source_at, row));
  LQ_TRY(lq_agree(op->lattice->context, lq_correlators_row(out, "effective_mass", &row)));
  if (baryons) LQ_TRY(add_nucleons(op, plan, quark, out));
  if (baryons && op->shape.spins == 4) LQ_TRY(add_delta(plan, line, out));
  if (plan->is_whole) LQ_TRY(lq_add_mesons(plan, line, line, out));
  if (plan->options.momentum_count > 0) LQ_TRY(add_moving_pions(plan, line, out));
  return lq_drop_faint_slices(op, plan, quark.plus, out);
}

/* The pion's amplitude must be that of a local field at rest, far from any boundary. */
static double source_sites(const lq_operator *op, const lq_propagator_options *o) {
  const int *size = op->lattice->geometry.global;
  const bool alike =
    o->source_smearing.steps == o->sink_smearing.steps && o->source_smearing.alpha == o->sink_smearing.alpha;
  if (op->open || op->options.gparity || (o->source_smearing.steps && !alike)) return 0;
  return o->source == LQ_SOURCE_POINT ? 1 : o->source == LQ_SOURCE_Z2 ? (double)size[0] * size[1] * size[2] : 0;
}

lq_status lq_finish_rows(const lq_operator *op, const lq_source_plan *plan, lq_correlators *out) {
  const lq_propagator_options *o = &plan->options;
  const bool staggered = op->shape.spins == 1;
  const lq_correlator_traits traits = { .struct_size = sizeof traits,
                                        .staggered = staggered,
                                        .twisted = op->options.mu != 0,
                                        .open_time = op->open,
                                        .source_time = o->source_at[3],
                                        .ca = o->ca,
                                        .protected_mass = staggered ? op->options.mass : op->options.mu,
                                        .source_sites = source_sites(op, o),
                                        .smeared_alike = o->source_smearing.steps > 0,
                                        .periodic_time = op->options.periodic_time };
  return lq_correlators_set_traits(out, &traits);
}

lq_status lq_propagator_contract(const lq_operator *op, const lq_propagator_options *options,
                                 const lq_field *propagator, lq_correlators **out) {
  LQ_REQUIRE(out);
  *out = NULL;
  LQ_REQUIRE(op);
  LQ_REQUIRE(propagator);
  lq_context *context = op->lattice->context;
  lq_field *field = (lq_field *)propagator;
  lq_source_plan plan;
  g_autoptr(lq_correlators) correlators = NULL;
  LQ_TRY(lq_source_plan_init(&plan, (lq_operator *)op, options)); /* which changes only what the operator derives */
  LQ_TRY(lq_propagator_is_whole(op, propagator, __func__));
  LQ_TRY(lq_agree_failure(context, lq_correlators_new(op->lattice->geometry.global[3], &correlators)));
  LQ_TRY(lq_add_hadrons(op, &plan, (lq_solutions){ field, op->options.mu == 0 ? field : NULL }, correlators));
  LQ_TRY(lq_agree(context, lq_finish_rows(op, &plan, correlators)));
  *out = g_steal_pointer(&correlators);
  return LQ_OK;
}
