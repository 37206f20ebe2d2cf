/* The PCAC mass, the decay constant and the staggered nucleon, on correlators whose answers are known. */
#include "tests/support/fixture.h"

#include <math.h>

enum { LENGTH = 32, CONFIGURATIONS = 60 };
static const double pion_mass = 0.4, decay_constant = 0.09;

typedef struct ensemble {
  lq_correlators *sets[CONFIGURATIONS];
} ensemble;

static void ensemble_clear(ensemble *e) {
  for (int i = 0; i < CONFIGURATIONS; i++) lq_correlators_free(e->sets[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(ensemble, ensemble_clear)

static double state(double mass, int t, int mirror) { return exp(-mass * t) + mirror * exp(-mass * (LENGTH - t)); }

/* The pion's field has the matrix element z, and the axial current f m, with 2 m_q z = f m sinh(m). In the twisted
 * basis only a part of that quark mass is the PCAC mass. Each smeared end multiplies the ground state by `overlap`. */
static lq_status make(ensemble *e, lq_correlator_traits traits, double pcac_mass, double noise) {
  const double overlap = traits.smeared_alike ? 0.3 : 1;
  const double z = decay_constant * pion_mass * sinh(pion_mass) / (2 * hypot(pcac_mass, traits.protected_mass));
  const double c = overlap * traits.source_sites * (traits.staggered ? 4 : 1) * z * z / (2 * pion_mass);
  const double a = c * (2 * pcac_mass - traits.ca * (2 * cosh(pion_mass) - 2)) / sinh(pion_mass);
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  traits.struct_size = sizeof traits;
  for (int i = 0; i < CONFIGURATIONS; i++) {
    double rows[3][LENGTH];
    for (int t = 0; t < LENGTH; t++) {
      const double pion = c * state(pion_mass, t, 1);
      rows[0][t] = pion * (1 + noise * g_rand_double_range(random, -1, 1));
      rows[1][t] = a * state(pion_mass, t, -1) + pion * 0.1 * noise * g_rand_double_range(random, -1, 1);
      rows[2][t] = overlap * rows[0][t];
    }
    LQ_TRY(lq_correlators_new(LENGTH, &e->sets[i]));
    LQ_TRY(lq_correlators_set(e->sets[i], "pion", rows[2]));
    if (traits.smeared_alike) LQ_TRY(lq_correlators_set(e->sets[i], "point_sink/pion", rows[0]));
    if (!traits.staggered)
      LQ_TRY(lq_correlators_set(e->sets[i], traits.smeared_alike ? "point_sink/axial_pion" : "axial_pion", rows[1]));
    LQ_TRY(lq_correlators_set_traits(e->sets[i], &traits));
  }
  return LQ_OK;
}

static void check_fit(const ensemble *e, int count, const lq_ensemble_options *options, const char *name, double want,
                      double largest_error) {
  lq_mass_fit fit = LQ_INIT(lq_mass_fit);
  MUST(lq_ensemble_fit_named((const lq_correlators *const *)e->sets, count, options, name, &fit, NULL));
  AT_MOST(fabs(fit.mass - want), count > 1 ? 3 * fit.error : largest_error, "%s: %s", name, fit.reason);
  if (count > 1) AT_MOST(fit.error, largest_error, "the error of %s", name);
  if (strcmp(name, "pcac_mass") == 0) AT_MOST(2, fit.tmin, "the first slice");
}

TEST(ward, one_state_gives_its_quark_mass_and_decay_constant) {
  const lq_ensemble_options everywhere = { sizeof everywhere, .tmin = 0, .tmax = LENGTH - 1 };
  const lq_correlator_traits kinds[] = {
    { .source_sites = 1, .ca = -0.05 },
    { .source_sites = 512, .smeared_alike = true },
    { .source_sites = 1, .twisted = true, .protected_mass = 0.02 },
    { .source_sites = 1, .staggered = true, .protected_mass = 0.02 },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
    const double pcac_mass = kinds[i].staggered ? 0 : kinds[i].twisted ? -0.004 : 0.03;
    g_auto(ensemble) exact = { 0 };
    g_auto(ensemble) noisy = { 0 };
    MUST(make(&exact, kinds[i], pcac_mass, 0));
    MUST(make(&noisy, kinds[i], pcac_mass, 0.05));
    check_fit(&exact, 1, NULL, "pion_decay_constant", decay_constant, 1e-9);
    check_fit(&noisy, CONFIGURATIONS, NULL, "pion_decay_constant", decay_constant, 0.03 * decay_constant);
    CU_ASSERT_EQUAL(lq_ensemble_has((const lq_correlators *const *)exact.sets, 1, "pcac_mass"), !kinds[i].staggered);
    if (kinds[i].staggered) continue;
    check_fit(&exact, 1, NULL, "pcac_mass", pcac_mass, 1e-12);
    check_fit(&exact, 1, &everywhere, "pcac_mass", pcac_mass, 1e-12);
    check_fit(&noisy, CONFIGURATIONS, NULL, "pcac_mass", pcac_mass, 5e-4);
  }
}

/* That is how maximal twist is tuned. */
TEST(ward, a_pcac_mass_of_zero_is_a_result) {
  g_auto(ensemble) e = { 0 };
  MUST(make(&e, (lq_correlator_traits){ .source_sites = 1, .twisted = true, .protected_mass = 0.02 }, 0, 0.05));
  check_fit(&e, CONFIGURATIONS, NULL, "pcac_mass", 0, 5e-4);
}

TEST(ward, pcac_error_is_the_jackknife_of_the_means) {
  const lq_ensemble_options bins = { sizeof bins, .bin = CONFIGURATIONS / 2 };
  g_auto(ensemble) e = { 0 };
  MUST(make(&e, (lq_correlator_traits){ .source_sites = 1, .ca = -0.05 }, 0.03, 0.05));
  const lq_correlators *const *sets = (const lq_correlators *const *)e.sets;
  double mass[3];
  double error = 0;
  for (int k = 0; k < 3; k++) { /* each half, and then the whole */
    g_autoptr(lq_correlators) mean = NULL;
    g_autoptr(lq_correlators) errors = NULL;
    MUST(lq_ensemble_average(sets + (k == 1 ? bins.bin : 0), k < 2 ? bins.bin : CONFIGURATIONS, &bins, &mean, &errors));
    mass[k] = lq_correlators_get(mean, "pcac_mass")[5];
    error = lq_correlators_get(errors, "pcac_mass")[5];
  }
  AT_MOST(fabs(error / (hypot(mass[0] - mass[2], mass[1] - mass[2]) / sqrt(2)) - 1), 1e-9, "the error");
}

/* It comes back from the other side with a sign that alternates, and so does its partner. */
TEST(ward, staggered_nucleon_is_folded_with_its_sign) {
  for (int periodic = 0; periodic < 2; periodic++) {
    const lq_correlator_traits traits = { sizeof traits, .staggered = true, .periodic_time = periodic };
    const lq_ensemble_options range = { sizeof range, .tmin = 6, .tmax = LENGTH / 2 };
    g_auto(ensemble) e = { 0 };
    double row[LENGTH];
    for (int t = 0; t < LENGTH; t++) {
      const int sign = t % 2 ? -1 : 1;
      row[t] = state(0.3, t, periodic ? sign : -sign) + 0.4 * sign * state(0.45, t, periodic ? sign : -sign);
    }
    MUST(lq_correlators_new(LENGTH, &e.sets[0]));
    MUST(lq_correlators_set(e.sets[0], "nucleon", row));
    MUST(lq_correlators_set_traits(e.sets[0], &traits));
    check_fit(&e, 1, &range, "nucleon", 0.3, 1e-6);
  }
}
