/* Each term's force against the finite difference of its value. */
#include "tests/hmc/seas.h"

#include <math.h>

typedef struct one_term {
  lq_chain *chain;
  int index;
} one_term;

static lq_status value_of(void *user, double *action) {
  const one_term *term = user;
  return lq_hmc_term_value(term->chain, term->index, action);
}

/* The difference is good to 1e-7, and a force's rational function to 2e-7. Without seas the term is the gauge action.
 */
static void check_forces(const int size[4], lq_hmc_options options, const test_sea *seas) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 11);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) force = NULL;
  g_autoptr(lq_chain) chain = NULL;
  MUST(test_chain_new(test_context(), links, options, seas, &gauge, &chain));
  MUST(lq_gauge_new(test_context(), size, NULL, &force));
  MUST(lq_hmc_refresh(chain, 3));
  CU_ASSERT(lq_hmc_term_count(chain) > (seas != NULL));
  double last = 0;
  for (one_term term = { chain, seas != NULL }; term.index < lq_hmc_term_count(chain); term.index++) {
    const lq_summand *inside = lq_hmc_term_at(chain->self, (guint)term.index);
    double error = 0;
    double action = 0;
    MUST(lq_gauge_zero(force));
    MUST(lq_hmc_term_push(chain, term.index, force, 1));
    MUST(test_force_error(gauge, force, value_of, &term, &error));
    AT_MOST(error, 5e-6, "%s of action %d", inside->info.name, seas ? seas->action : -1);
    if (!inside->kind->draw) continue;
    /* A pseudofermion starts as so many complex Gaussian numbers, and each has its own. */
    const double count = lq_quarks_components(inside->quarks);
    MUST(value_of(&term, &action));
    AT_MOST(fabs(action - count), 5 * sqrt(count), "the value of %s", inside->info.name);
    if (inside->kind == &lq_determinant_kind && inside->power != 1)
      AT_MOST(fabs(action / inside->drawn_action - 1), 1e-10, "the value of %s beside its noise", inside->info.name);
    CU_ASSERT(fabs(action - last) > 1e-3);
    last = action;
  }
}

static const int size[4] = { 4, 2, 4, 4 };
static const int long_size[4] = { 4, 4, 4, 8 };
static const lq_hmc_options quarks_alone = { .beta = 0 };

TEST(forces, of_gauge_actions) {
  const int unequal[4] = { 4, 2, 6, 4 };
  check_forces(unequal, (lq_hmc_options){ .beta = 5.7 }, NULL);
  check_forces(unequal, (lq_hmc_options){ .beta = 2.1, LQ_GAUGE_IWASAKI }, NULL);
  check_forces(unequal, (lq_hmc_options){ .beta = 7, LQ_GAUGE_ONE_LOOP, .u0 = 0.5 }, NULL);
}

TEST(forces, of_wilson_quarks) {
  check_forces(size, quarks_alone, SEAS({ WILSON, 4, .stout_steps = 0 }));
  check_forces((const int[]){ 4, 4, 2, 4 }, quarks_alone, SEAS({ ANGLES, 1, 1, { 1.5 } }));
}

TEST(forces, of_clover_quarks) { check_forces(size, quarks_alone, SEAS({ CLOVER, 3, 2, { 1 } })); }

TEST(forces, of_twisted_quarks) {
  check_forces(size, quarks_alone, SEAS({ TWISTED_MASS, 2, 1, { 0 } }));
  check_forces((const int[]){ 2, 4, 4, 4 }, quarks_alone, SEAS({ TWISTED_CLOVER, 2, 0, { 0.7, 2 } }));
}

TEST(forces, of_domain_wall_quarks) {
  const int small[4] = { 2, 2, 4, 4 };
  check_forces(small, quarks_alone, SEAS({ SHAMIR, 2, 1, { 0.5 } }));
  check_forces(small, quarks_alone, SEAS({ MOBIUS, 1, .stout_steps = 0 }, { ZMOBIUS, 2, .stout_steps = 0 }));
}

TEST(forces, of_staggered_quarks) { check_forces(size, quarks_alone, SEAS({ STAGGERED, 7, 2, { 0.8 } })); }

TEST(forces, of_improved_staggered_quarks) {
  check_forces(long_size, quarks_alone, SEAS({ ASQTAD, 2, 1, { 0 } }, { HISQ, 1, .stout_steps = 0 }));
}
