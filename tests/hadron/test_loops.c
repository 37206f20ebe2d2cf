/* Disconnected loops against the diagonal of a dense inverse. */
#include "core/hadron/hadron.h"
#include "tests/support/fixture.h"
#include "tests/support/naive_hadrons.h"

#include <math.h>

static const int size[4] = { 2, 2, 2, 4 };
enum { LENGTH = 4, SITES = 32 };

typedef struct setting {
  lq_operator *op;
  int gammas;
  double complex exact[LQ_GAMMAS][LENGTH];
} setting;

static void setting_clear(setting *s) { lq_operator_free(s->op); }
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(setting, setting_clear)

/* The oracle's operator on every unit vector, which is the transpose of its matrix; and the inverse of that. */
static double complex *transposed_inverse(const naive_dirac *dirac) {
  naive_shape shape = dirac->shape;
  const int inner = (int)naive_vector_length(shape);
  const int n = shape.batch = SITES * inner;
  g_autofree naive_field *units = naive_field_zero(size, shape);
  for (int j = 0; j < n; j++) units->values[naive_offset(units, j / inner, j) + j % inner] = 1;
  g_autofree naive_field *columns = naive_dirac_apply(dirac, units, LQ_SITES_ALL, false);
  g_autofree double complex *matrix = g_new(double complex, (size_t)n *n);
  for (int k = 0; k < n * n; k++) matrix[k] = columns->values[naive_offset(columns, k % n / inner, k / n) + k % inner];
  double complex *inverse = g_new(double complex, (size_t)n *n);
  naive_invert(n, inverse, matrix);
  return inverse;
}

static lq_status setting_init(setting *s, lq_operator_options action) {
  action.struct_size = sizeof action;
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &action);
  g_autofree double complex *inverse = transposed_inverse(dirac);
  const int spins = dirac->shape.spins;
  const long n = 3L * spins * SITES;
  s->gammas = spins * spins;
  for (int g = 0; g < s->gammas; g++) {
    const spin_matrix gamma = spin_gammas(lq_gamma_name(g));
    for (long row = 0; row < n; row++) /* G[i][j] S[j][i] */
      for (long j = 0, i = row / 3 % spins; j < spins; j++)
        s->exact[g][row * LENGTH / n] += gamma.e[4 * i + j] * inverse[row * n + row + 3 * (j - i)];
  }
  LQ_TRY(fixture_gauge_new(test_context(), links, &gauge));
  return lq_operator_new(gauge, &action, &s->op);
}

/* The largest miss, and the root mean square of the misses in units of their errors. */
static void compare(const setting *s, lq_quark_loop_options options, double *largest, double *pull,
                    double condensate[2]) {
  const lq_solve_options solve = { .struct_size = sizeof solve, .tolerance = 1e-12 };
  g_autoptr(lq_correlators) mean = NULL;
  g_autoptr(lq_correlators) error = NULL;
  options.struct_size = sizeof options;
  *largest = *pull = NAN;
  MUST(lq_quark_loops_measure(s->op, &options, &solve, &mean, &error, condensate, NULL));
  CU_ASSERT(lq_correlators_name(mean, 2 * s->gammas - 1) && !lq_correlators_name(mean, 2 * s->gammas));
  *largest = *pull = 0;
  for (int i = 0; i < 2 * s->gammas * LENGTH; i++) {
    const int t = i % LENGTH;
    const int part = i / LENGTH % 2;
    const double complex want = s->exact[i / LENGTH / 2][t];
    g_autofree char *name = g_strdup_printf("loops/%s/%s", lq_gamma_name(i / LENGTH / 2), part ? "im" : "re");
    const double miss = lq_correlators_get(mean, name)[t] - (part ? cimag(want) : creal(want));
    if (!(fabs(miss) <= *largest)) *largest = fabs(miss);
    *pull += pow(miss / lq_correlators_get(error, name)[t], 2) / (2 * s->gammas * LENGTH);
  }
  *pull = sqrt(*pull);
}

static double exact_condensate(const setting *s) {
  return creal(s->exact[0][0] + s->exact[0][1] + s->exact[0][2] + s->exact[0][3]) / SITES;
}

static void check_exact(const setting *s, int batch) {
  double largest = 0;
  double pull = 0;
  double condensate[2] = { NAN, NAN };
  compare(s, (lq_quark_loop_options){ .dilution = LQ_DILUTE_FULL, .batch = batch }, &largest, &pull, condensate);
  AT_MOST(largest, 1e-9, "the loops of %d gammas", s->gammas);
  AT_MOST(fabs(condensate[0] - exact_condensate(s)) + condensate[1], 1e-10, "the condensate");
}

TEST(loops, staggered_full_dilution_is_exact) {
  g_auto(setting) s = { 0 };
  MUST(setting_init(&s, (lq_operator_options){ .action = LQ_STAGGERED, .mass = 0.5 }));
  check_exact(&s, 7); /* whose last batch is not full */
}

TEST(loops, every_dilution_finds_the_loops_within_its_errors) {
  g_auto(setting) s = { 0 };
  MUST(setting_init(&s, (lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = 0.3, .mu = 0.4, .csw = 1.2 }));
  check_exact(&s, 0);
  double errors[3];
  for (lq_dilution dilution = LQ_DILUTE_NONE; dilution < LQ_DILUTE_FULL; dilution++) {
    double largest = 0;
    double pull = 0;
    double condensate[2] = { NAN, NAN };
    compare(&s, (lq_quark_loop_options){ .seed = 3, .noise = 25, .dilution = dilution }, &largest, &pull, condensate);
    AT_MOST(fabs(pull - 1), 0.3, "the pulls with dilution %d", dilution);
    AT_MOST(fabs(condensate[0] - exact_condensate(&s)), 4 * condensate[1], "the condensate with dilution %d", dilution);
    errors[dilution] = largest;
  }
  AT_MOST(errors[LQ_DILUTE_SPIN_COLOUR], errors[LQ_DILUTE_NONE], "what dilution gains");
}

/* With full dilution the noise's part is exact too, so any mismatch between the two parts shows. */
static void check_low_part(lq_operator_options action, int precision) {
  const lq_quark_loop_options full = { sizeof full, .dilution = LQ_DILUTE_FULL, .batch = 48 };
  const lq_solve_options solve = { sizeof solve, .tolerance = 1e-12 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_correlators) plain = NULL;
  g_autoptr(lq_correlators) split = NULL;
  g_autoptr(lq_correlators) error = NULL;
  double condensate[2][2];
  action.struct_size = sizeof action;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  MUST(lq_operator_new(gauge, &action, &op));
  MUST(lq_quark_loops_measure(op, &full, &solve, &plain, &error, condensate[0], NULL));
  g_clear_pointer(&error, lq_correlators_free);
  MUST(lq_deflation_setup(op, &(lq_deflation_options){ sizeof(lq_deflation_options), 5, precision }));
  MUST(lq_quark_loops_measure(op, &full, &solve, &split, &error, condensate[1], NULL));
  AT_MOST(fabs(condensate[1][0] - condensate[0][0]), 1e-10, "the condensate of action %d", action.action);
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(plain, i)); i++)
    for (int t = 0; t < LENGTH; t++)
      AT_MOST(fabs(lq_correlators_get(split, name)[t] - lq_correlators_get(plain, name)[t]), 1e-9, "%s of action %d",
              name, action.action);
}

TEST(loops, low_modes_add_no_bias) {
  check_low_part((lq_operator_options){ .action = LQ_STAGGERED, .mass = 0.1 }, 16);
  check_low_part((lq_operator_options){ .action = LQ_WILSON, .mass = 0.3 }, 16);
  check_low_part((lq_operator_options){ .action = LQ_TWISTED_MASS, .mass = 0.3, .mu = 0.4, .csw = 1.2 }, 32);
  check_low_part((lq_operator_options){ .action = LQ_MOBIUS, .mass = 0.3, .m5 = 1.4, .ls = 2, .b = 1.5, .c = 0.5 }, 32);
}

TEST(loops, low_modes_take_their_noise_away) {
  g_auto(setting) s = { 0 };
  const lq_quark_loop_options options = { .seed = 3, .noise = 24 };
  double largest = 0;
  double pull = 0;
  double plain[2] = { NAN, NAN };
  double split[2] = { NAN, NAN };
  MUST(setting_init(&s, (lq_operator_options){ .action = LQ_STAGGERED, .mass = 0.02 }));
  compare(&s, options, &largest, &pull, plain);
  MUST(lq_deflation_setup(s.op, &(lq_deflation_options){ sizeof(lq_deflation_options), .count = 12 }));
  compare(&s, options, &largest, &pull, split);
  AT_MOST(split[1], plain[1] / 10, "the condensate's error");
  AT_MOST(fabs(split[0] - exact_condensate(&s)), 4 * split[1], "the condensate");
}
