/* The named three-point functions: for each quark a sequential solve, which then meets all currents and momenta. */
#include "core/hadron/solver.h"
#include "core/hadron/spin.h"

typedef enum flavour { PION_QUARK, UP, DOWN } flavour;
static const char *const flavour_names[] = { "quark", "up", "down" };

static lq_status make_source(lq_operator *op, const lq_source_plan *plan, flavour which, lq_solutions sink,
                             lq_field *out) {
  const lq_propagator_options *o = &plan->options;
  const lq_projection projection = lq_source_plan_projection(plan, o->sink_momentum, 1);
  const lq_line lines[3] = { { op, sink.plus }, { op, sink.minus }, { op, sink.plus } };
  const lq_meson pion = { lq_spin("g5"), lq_spin("g5") };
  const lq_baryon proton = lq_proton(op, o->projector);
  if (which == PION_QUARK) return lq_sequential_meson(lines[0], lines[0], &pion, &projection, o->sink_time, out);
  return lq_sequential_baryon(lines, which == UP ? 1 | 4 : 2, &proton, &projection, o->sink_time, out);
}

static lq_status put_currents(const lq_propagator_options *o, flavour which, const double *results,
                              lq_correlators *out) {
  for (int g = 0; g < LQ_GAMMAS; g++)
    for (long p = 0; p <= o->momentum_count; p++, results += 2L * lq_correlators_length(out)) {
      const int *n = p ? o->momenta + 3 * (p - 1) : (const int[]){ 0, 0, 0 };
      for (int part = 0; part < 2; part++)
        LQ_TRY(lq_put_row(out, results, part, LQ_ROWS_THREE_POINT "%s/%s/%d,%d,%d/%s", flavour_names[which],
                          lq_gamma_name(g), n[0], n[1], n[2], part ? "im" : "re"));
    }
  return LQ_OK;
}

/* A current has the phase exp(+i q.x), and so the projection has -q. */
static lq_status add_currents(const lq_source_plan *plan, flavour which, lq_line quark, lq_line sequential,
                              lq_correlators *out) {
  const lq_propagator_options *o = &plan->options;
  lq_lattice *lattice = quark.op->lattice;
  const int count = 1 + o->momentum_count;
  lq_meson currents[LQ_GAMMAS];
  for (int g = 0; g < LQ_GAMMAS; g++) currents[g] = (lq_meson){ lq_spin(lq_gamma_name(g)), lq_spin("1") };
  g_autofree int *momenta = NULL;
  g_autofree double *results = NULL;
  LQ_TRY(LQ_NEW(lattice->context, momenta, 3L * count));
  LQ_TRY(LQ_NEW(lattice->context, results, 2L * LQ_GAMMAS * count * lq_correlators_length(out)));
  for (long i = 0; i < 3L * o->momentum_count; i++) momenta[3 + i] = -(o->momenta[i] % lattice->geometry.global[i % 3]);
  const lq_projection projection = lq_source_plan_projection(plan, momenta, count);
  LQ_TRY(lq_contract_mesons(quark, sequential, currents, LQ_GAMMAS, &projection, results));
  return lq_agree(lattice->context, put_currents(o, which, results, out));
}

static lq_status add_flavour(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, flavour which,
                             lq_solutions local, lq_solutions sink, lq_correlators *out) {
  g_autoptr(lq_field) sequential = NULL;
  double start = lq_now();
  LQ_TRY(lq_propagator_new_field(op, 0, &sequential));
  LQ_TRY(make_source(op, plan, which, sink, sequential));
  LQ_TRY(lq_context_synchronize(op->lattice->context));
  solver->result.contraction_seconds += lq_now() - start;
  LQ_TRY(lq_quark_smear_sink(solver, op, plan, sequential));

  /* The down quark of a twisted mass is the reversed one already. */
  const bool reversed = which != DOWN || op->options.mu == 0;
  if (reversed) lq_quark_reverse(op);
  const lq_status status = lq_quark_solve(solver, op, sequential);
  if (reversed) lq_quark_reverse(op);
  LQ_TRY(status);

  start = lq_now();
  const lq_line quark = { op, which == DOWN ? local.minus : local.plus };
  LQ_TRY(add_currents(plan, which, quark, (lq_line){ op, sequential }, out));
  solver->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}

lq_status lq_add_three_point(lq_quark_solver *solver, lq_operator *op, const lq_source_plan *plan, lq_solutions local,
                             lq_solutions sink, lq_correlators *out) {
  const bool pion = plan->options.three_point == LQ_THREE_POINT_PION;
  LQ_TRY(add_flavour(solver, op, plan, pion ? PION_QUARK : UP, local, sink, out));
  if (!pion) LQ_TRY(add_flavour(solver, op, plan, DOWN, local, sink, out));
  const double start = lq_now();
  LQ_TRY(lq_drop_faint_slices(op, plan, local.plus, out));
  solver->result.contraction_seconds += lq_now() - start;
  return LQ_OK;
}
