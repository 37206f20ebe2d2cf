/* The links and momenta in MILC's site structs: molecular dynamics and measurements. MILC changes both without a call,
 * so nothing of them is kept. */
#include "arrays.h"

#include <math.h>

/* Rounding moves the mean determinant by far less than this, and one time slice of other signs by more. */
static const double sign_check = 1e-4;

/* A field, and the place in the structs that it came from. */
typedef struct member {
  lq_gauge *field;
  lq_layout layout;
  void *structs;
} member;

static member load(lq_layout layout, const QudaMILCSiteArg_t *sites, size_t offset) {
  if (sites->link || sites->mom)
    milc_fail("the links or momenta are apart from the site structs; leave those two NULL");
  layout.reorder = LQ_ON_HOST; /* the rest of the structs need not travel */
  milc_must(lq_layout_in_structs(&layout, sites->size, offset));
  return (member){ milc_gauge_from(&layout, sites->site), layout, sites->site };
}

static member load_links(int precision, const QudaMILCSiteArg_t *sites, int signed_links) {
  lq_layout layout = milc_layout(milc.links, precision);
  layout.staggered_phases = signed_links ? LQ_PHASES_MILC : LQ_PHASES_NONE;
  layout.time_sign = signed_links;
  return load(layout, sites, sites->link_offset);
}

static member load_momenta(int precision, const QudaMILCSiteArg_t *sites) {
  if (sites->mom_offset == 0) milc_fail("this program's site structs have no momenta");
  return load(milc_layout(milc.momenta, precision), sites, sites->mom_offset);
}

static void store_and_free(const member *m) {
  milc_must(lq_gauge_export_as(m->field, &m->layout, m->structs));
  lq_gauge_free(m->field);
}

/* A MILC that is built for other boundaries has other signs, which closed loops do not notice. */
static void check_signs(const member *links) {
  double det[2];
  milc_must(lq_gauge_det_trace(links->field, det, NULL));
  if (hypot(det[0] - 1, det[1]) > sign_check)
    milc_fail("the links' mean determinant is %.5f%+.5fi, so they are not in SU(3) or have other signs than those of "
              "antiperiodic staggered quarks",
              det[0], det[1]);
}

/* ---- Molecular dynamics ---- */

void qudaGaugeForcePhased(int precision, int kinds, const double *weights, double step, const QudaMILCSiteArg_t *sites,
                          int signed_links) {
  MILC_BEGIN("WANT_GF_GPU");
  if (kinds < 1 || kinds > 3) milc_fail("the gauge action has %d kinds of loops, and 1 to 3 are known", kinds);
  double three[3] = { 0, 0, 0 };
  lq_loop loops[LQ_MAX_ACTION_LOOPS];
  for (int kind = 0; kind < kinds; kind++) three[kind] = weights[kind];
  const member links = load_links(precision, sites, signed_links);
  const member momenta = load_momenta(precision, sites);
  /* The force of these loops is -TA(U staples) / 6. */
  milc_must(lq_loops_push(momenta.field, 6 * step, links.field, loops, lq_action_loops(three, loops)));
  store_and_free(&momenta);
  lq_gauge_free(links.field);
  milc_end();
}

void qudaUpdateUPhasedPipeline(int precision, double step, const QudaMILCSiteArg_t *sites, int signed_links,
                               __attribute__((unused)) int keep) {
  MILC_BEGIN("WANT_GF_GPU");
  const member links = load_links(precision, sites, signed_links);
  const member momenta = load_momenta(precision, sites);
  milc_must(lq_gauge_move(links.field, step, momenta.field));
  store_and_free(&links);
  lq_gauge_free(momenta.field);
  milc_end();
}

void qudaUnitarizeSU3Phased(int precision, double tolerance, const QudaMILCSiteArg_t *sites, int signed_links) {
  MILC_BEGIN("WANT_GF_GPU");
  const member links = load_links(precision, sites, signed_links);
  double error = 0;
  milc_must(lq_gauge_unitarity(links.field, &error));
  if (!(error <= tolerance)) milc_fail("a link is %.1e away from being unitary, and %.1e is allowed", error, tolerance);
  check_signs(&links);
  milc_must(lq_gauge_reunitarize(links.field));
  store_and_free(&links);
  milc_end();
}

void qudaMomLoad(__attribute__((unused)) int precision, __attribute__((unused)) const QudaMILCSiteArg_t *sites) {
  MILC_BEGIN("WANT_GF_GPU");
  milc_end();
}

double qudaMomAction(int precision, const QudaMILCSiteArg_t *sites) {
  MILC_BEGIN("WANTQUDA");
  const member momenta = load_momenta(precision, sites);
  double energy = 0;
  milc_must(lq_momenta_energy(momenta.field, &energy));
  lq_gauge_free(momenta.field);
  milc_end();
  return energy / 2 - 4.0 * 4 * (double)milc.sites * lq_context_rank_count(milc.context);
}

/* ---- Measurements ---- */

static void measure_plaquettes(const member *links, double plaquettes[3]) {
  milc_must(lq_gauge_plaquette(links->field, &plaquettes[0], &plaquettes[1], &plaquettes[2]));
}

static void measure_polyakov(const member *links, double loop[2], int direction) {
  if (direction != 3) milc_fail("the Polyakov loop is to go in the direction %d, and only 3 is known", direction);
  if (links->layout.time_sign) check_signs(links);
  milc_must(lq_gauge_polyakov(links->field, loop));
  for (int i = 0; i < 2; i++) loop[i] *= 3;
}

static lq_loop loop_of(const int *path, int length) {
  if (length > LQ_MAX_LOOP_LENGTH) milc_fail("a loop has %d links, and %d are the most", length, LQ_MAX_LOOP_LENGTH);
  lq_loop loop = { .length = length };
  for (int k = 0; k < length; k++)
    loop.steps[k] = path[k] < 0 || path[k] > 7 ? 0 : path[k] < 4 ? path[k] + 1 : path[k] - 8;
  return loop;
}

static void measure_loops(const member *links, double *traces, int *const *paths, const int *lengths,
                          const double *weights, int count, double factor) {
  for (long i = 0; i < count; i++) {
    const lq_loop loop = loop_of(paths[i], lengths[i]);
    milc_must(lq_loops_trace(links->field, &loop, 1, traces + 2 * i));
    for (long part = 2 * i; part < 2 * i + 2; part++) traces[part] *= factor * weights[i];
  }
}

void qudaPlaquettePhased(int precision, double plaquettes[3], const QudaMILCSiteArg_t *sites, int signed_links) {
  MILC_BEGIN("WANTQUDA");
  const member links = load_links(precision, sites, signed_links);
  measure_plaquettes(&links, plaquettes);
  lq_gauge_free(links.field);
  milc_end();
}

void qudaPolyakovLoopPhased(int precision, double loop[2], int direction, const QudaMILCSiteArg_t *sites,
                            int signed_links) {
  MILC_BEGIN("WANTQUDA");
  const member links = load_links(precision, sites, signed_links);
  measure_polyakov(&links, loop, direction);
  lq_gauge_free(links.field);
  milc_end();
}

void qudaGaugeLoopTracePhased(int precision, double *traces, int *const *paths, const int *lengths,
                              const double *weights, int count, __attribute__((unused)) int longest, double factor,
                              const QudaMILCSiteArg_t *sites, int signed_links) {
  MILC_BEGIN("WANT_GA_GPU");
  const member links = load_links(precision, sites, signed_links);
  measure_loops(&links, traces, paths, lengths, weights, count, factor);
  lq_gauge_free(links.field);
  milc_end();
}

void qudaGaugeMeasurementsPhased(int precision, double plaquettes[3], double loop[2], int direction, double *traces,
                                 int *const *paths, const int *lengths, const double *weights, int count,
                                 __attribute__((unused)) int longest, double factor, const QudaMILCSiteArg_t *sites,
                                 int signed_links) {
  MILC_BEGIN("WANT_GA_GPU");
  const member links = load_links(precision, sites, signed_links);
  measure_plaquettes(&links, plaquettes);
  measure_polyakov(&links, loop, direction);
  measure_loops(&links, traces, paths, lengths, weights, count, factor);
  lq_gauge_free(links.field);
  milc_end();
}
