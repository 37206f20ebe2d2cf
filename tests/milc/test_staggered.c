/* MILC's staggered hop and solves. */
#include "tests/milc/host.h"
#include "tests/support/naive_residual.h"

#include <math.h>

static const double mass = 0.2;

/* Links outside any group, with signs, and their arrays. */
typedef struct quarks {
  int precision;
  naive_gauge *links[2];
  void *fat, *naik;
} quarks;

static quarks quarks_new(int precision, unsigned seed) {
  g_autofree naive_gauge *bare = naive_gauge_new(host_size, NAIVE_SMOOTH, seed);
  naive_gauge_spoil(bare, 0.1);
  quarks q = { .precision = precision, .links = { host_signed(bare) } };
  q.links[1] = naive_long_links(q.links[0], -1.0 / 24);
  q.fat = host_links(precision, q.links[0]);
  q.naik = host_links(precision, q.links[1]);
  return q;
}

static void quarks_clear(quarks *q) {
  for (int i = 0; i < 2; i++) g_free(q->links[i]);
  g_free(q->fat);
  g_free(q->naik);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(quarks, quarks_clear)

/* Bring the arrays up to date with the links, at the same addresses. */
static void change_in_place(const quarks *q) {
  for (int i = 0; i < 2; i++) {
    g_autofree void *now = host_links(q->precision, q->links[i]);
    memcpy(i ? q->naik : q->fat, now, host_sites() * 72 * 4 * (size_t)q->precision);
  }
}

/* The members that MILC leaves unset hold nonsense. */
static QudaInvertArgs_t arguments(lq_sites parity, int mixed) {
  QudaInvertArgs_t args;
  memset(&args, 0xff, sizeof args);
  args.evenodd = parity == LQ_SITES_EVEN ? QUDA_EVEN_PARITY : QUDA_ODD_PARITY;
  args.max_iter = 1000;
  args.mixed_precision = mixed;
  return args;
}

static lq_sites parity_of(QudaInvertArgs_t args) {
  return args.evenodd == QUDA_EVEN_PARITY ? LQ_SITES_EVEN : LQ_SITES_ODD;
}

static naive_residuals residuals_of(const quarks *q, double shift, lq_sites parity, const naive_field *b,
                                    const void *x) {
  g_autofree naive_field *solution = host_vector_gather(q->precision, x, 1);
  g_autofree naive_field *once = host_hop(q->links[0], q->naik ? q->links[1] : NULL, solution);
  g_autofree naive_field *twice = host_hop(q->links[0], q->naik ? q->links[1] : NULL, once);
  g_autofree naive_field *image = naive_field_sum(shift, solution, -1, twice);
  return naive_residuals_of(image, b, solution, parity);
}

static void check_half(int precision, const void *array, lq_sites parity, const naive_field *want, double tolerance) {
  g_autofree naive_field *all = host_vector_gather(precision, array, 1);
  g_autofree naive_field *got = naive_field_only(all, parity);
  g_autofree naive_field *part = naive_field_only(want, parity);
  AT_MOST(naive_field_difference(got, part), tolerance, "the parity %d in the precision %d", parity, precision);
}

static void check_hop(const quarks *q, lq_sites parity) {
  g_autofree naive_field *in = host_random_vector(1, 5);
  g_autofree naive_field *want = host_hop(q->links[0], q->naik ? q->links[1] : NULL, in);
  g_autofree void *array = host_vector(q->precision, in);
  const int signal = 0;
  qudaDslash(q->precision, q->precision, arguments(parity, -1), q->fat, q->naik, array, array, &signal);
  check_half(q->precision, array, parity, want, naive_tolerance(32 * q->precision));
  check_half(q->precision, array, (lq_sites)!parity, in, q->precision == 1 ? 1e-7 : 0);
}

TEST(milc, the_hop_in_place) {
  HOST_JOB();
  for (int precision = 1; precision <= 2; precision++) {
    g_auto(quarks) q = quarks_new(precision, 1);
    check_hop(&q, LQ_SITES_EVEN);
    check_hop(&q, LQ_SITES_ODD);
    g_clear_pointer(&q.naik, g_free);
    check_hop(&q, LQ_SITES_ODD);
  }
  host_check_summary("qudaDslash", 6, 4);
}

/* Solve from noise, and then from that solution if it has converged. */
static naive_residuals check_solve(const quarks *q, QudaInvertArgs_t args, double tolerance, double heavy_tolerance) {
  const lq_sites parity = parity_of(args);
  g_autofree naive_field *source = host_random_vector(1, 6);
  g_autofree naive_field *guess = host_random_vector(1, 7);
  g_autofree void *b = host_vector(2, source);
  g_autofree void *x = host_vector(2, guess);
  naive_residuals told;
  int iterations = 0;
  qudaInvert(2, 2, mass, args, tolerance, heavy_tolerance, q->fat, q->naik, b, x, &told.plain, &told.heavy_quark,
             &iterations);
  const naive_residuals found = residuals_of(q, 4 * mass * mass, parity, source, x);
  AT_MOST(fabs(told.plain - found.plain), 1e-14, "the error of the residual");
  AT_MOST(fabs(told.heavy_quark - found.heavy_quark), 1e-13, "the error of the heavy-quark residual");
  CU_ASSERT(iterations > 0 && iterations <= args.max_iter);
  check_half(2, x, (lq_sites)!parity, guess, 0);
  if (iterations == args.max_iter) return found;
  qudaInvert(2, 2, mass, args, tolerance, heavy_tolerance, q->fat, q->naik, b, x, &told.plain, &told.heavy_quark,
             &iterations);
  CU_ASSERT_EQUAL(iterations, 0);
  return found;
}

TEST(milc, a_solve_meets_each_rule_that_is_on) {
  HOST_JOB();
  g_auto(quarks) q = quarks_new(2, 1);
  for (int mixed = 0; mixed < 3; mixed++)
    AT_MOST(check_solve(&q, arguments((lq_sites)(mixed % 2), mixed), 1e-12, 0).plain, 1e-12, "mixed_precision %d",
            mixed);
  AT_MOST(check_solve(&q, arguments(LQ_SITES_ODD, 1), 0, 1e-7).heavy_quark, 1e-7, "with no other rule");
  AT_MOST(check_solve(&q, arguments(LQ_SITES_EVEN, 1), 1e-3, 1e-9).heavy_quark, 1e-9, "with a looser rule");
  AT_MOST(check_solve(&q, arguments(LQ_SITES_EVEN, 1), 1e-9, 1e-3).plain, 1e-9, "with a looser heavy-quark rule");
  QudaInvertArgs_t few = arguments(LQ_SITES_EVEN, 0);
  few.max_iter = 5;
  AT_MOST(1e-3, check_solve(&q, few, 1e-9, 1e-9).plain, "five iterations");
  host_check_summary("qudaInvert", 13, 1);
}

TEST(milc, links_that_change_in_place_are_followed_and_no_others_are_rebuilt) {
  HOST_JOB();
  g_auto(quarks) light = quarks_new(2, 1);
  g_auto(quarks) charm = quarks_new(2, 2);
  const QudaInvertArgs_t args = arguments(LQ_SITES_EVEN, 1);
  for (int turn = 0; turn < 4; turn++)
    AT_MOST(check_solve(turn % 2 ? &light : &charm, args, 1e-6, 0).plain, 1e-6, "turn %d", turn);
  host_turn(light.links[0], 0, -1, cexp(0.3 * I));
  host_turn(light.links[1], 0, -1, cexp(0.9 * I));
  change_in_place(&light);
  AT_MOST(check_solve(&light, args, 1e-6, 0).plain, 1e-6, "with a twist");
  light.links[1]->links[4 * naive_volume(host_size) - 1].e[8] += 0.01; /* which only the last rank has */
  change_in_place(&light);
  AT_MOST(check_solve(&light, args, 1e-6, 0).plain, 1e-6, "with one other number");
  AT_MOST(check_solve(&charm, args, 1e-6, 0).plain, 1e-6, "with the other links again");
  host_check_summary("qudaInvert", 14, 4);
}

TEST(milc, more_sources_than_one_batch_in_floats) {
  enum { SOURCES = 18 };
  HOST_JOB();
  g_auto(quarks) q = quarks_new(1, 1);
  g_autofree naive_field *zero = naive_field_zero(host_size, (naive_shape){ 1, 1, 1, 1, 3 });
  void *b[SOURCES];
  void *x[SOURCES];
  for (unsigned i = 0; i < SOURCES; i++) {
    g_autofree naive_field *source = host_random_vector(1, i);
    b[i] = host_vector(1, source);
    x[i] = host_vector(1, zero);
  }
  naive_residuals told;
  naive_residuals worst = { 0, 0 };
  int iterations = -1;
  qudaInvertMsrc(1, 1, mass, arguments(LQ_SITES_ODD, 0), 1e-3, 0, q.fat, q.naik, b, x, &told.plain, &told.heavy_quark,
                 &iterations, SOURCES);
  for (unsigned i = 0; i < SOURCES; i++) {
    g_autofree naive_field *source = host_random_vector(1, i);
    const naive_residuals found = residuals_of(&q, 4 * mass * mass, LQ_SITES_ODD, source, x[i]);
    AT_MOST(found.plain, 1e-3, "source %u", i);
    worst = (naive_residuals){ fmax(worst.plain, found.plain), fmax(worst.heavy_quark, found.heavy_quark) };
    g_free(b[i]);
    g_free(x[i]);
  }
  AT_MOST(fabs(told.plain - worst.plain), 1e-7, "the error of the residual");
  AT_MOST(fabs(told.heavy_quark - worst.heavy_quark), 1e-7, "the error of the heavy-quark residual");
  CU_ASSERT(iterations > 0);
}

TEST(milc, a_guess_counts_beside_one_of_zeros) {
  HOST_JOB();
  g_auto(quarks) q = quarks_new(2, 1);
  const QudaInvertArgs_t args = arguments(LQ_SITES_EVEN, 1);
  g_autofree naive_field *zero = naive_field_zero(host_size, (naive_shape){ 1, 1, 1, 1, 3 });
  g_autofree naive_field *source = host_random_vector(1, 6);
  g_autofree void *no_b = host_vector(2, zero);
  g_autofree void *no_x = host_vector(2, zero);
  g_autofree void *b = host_vector(2, source);
  g_autofree void *x = host_vector(2, zero);
  for (int call = 0; call < 2; call++) {
    naive_residuals told;
    int iterations = -1;
    qudaInvertMsrc(2, 2, mass, args, 1e-4, 0, q.fat, q.naik, (void *[]){ no_b, b }, (void *[]){ no_x, x }, &told.plain,
                   &told.heavy_quark, &iterations, 2);
    CU_ASSERT(call == 0 ? iterations > 0 : iterations == 0);
  }
}

enum { MOST_SHIFTS = 18 };

/* Returns the number of iterations. */
static int check_shifts(const quarks *q, QudaInvertArgs_t args, int count, const double *shifts,
                        const double *tolerances, const double *bounds) {
  const lq_sites parity = parity_of(args);
  const int precision = q->precision;
  const double rounding = precision == 1 ? 1e-6 : 1e-14;
  g_autofree naive_field *source = host_random_vector(1, 6);
  g_autofree void *b = host_vector(precision, source);
  void *x[MOST_SHIFTS];
  double told[2][MOST_SHIFTS];
  int iterations = -1;
  for (int i = 0; i < count; i++) x[i] = host_vector(precision, source);
  qudaMultishiftInvert(precision, precision, count, shifts, args, tolerances, (const double[MOST_SHIFTS]){ 0 }, q->fat,
                       q->naik, b, x, told[0], told[1], &iterations);
  CU_ASSERT(iterations > 0);
  for (int i = 0; i < count; i++) {
    const naive_residuals found = residuals_of(q, shifts[i], parity, source, x[i]);
    AT_MOST(found.plain, bounds[i], "shift %d with mixed_precision %d", i, args.mixed_precision);
    AT_MOST(fabs(told[0][i] - found.plain), rounding, "the error of residual %d", i);
    AT_MOST(fabs(told[1][i] - found.heavy_quark), 10 * rounding, "the error of heavy-quark residual %d", i);
    check_half(precision, x[i], (lq_sites)!parity, source, precision == 1 ? 1e-7 : 0);
    g_free(x[i]);
  }
  return iterations;
}

TEST(milc, shifts_in_any_order) {
  HOST_JOB();
  g_auto(quarks) q = quarks_new(2, 1);
  const double shifts[] = { 0.05, 9, 0.5 };
  const double loose[] = { 1e-4, 1e-11, 1e-6 };
  const double tight[] = { 1e-10, 1e-5, 1e-12 };
  check_shifts(&q, arguments(LQ_SITES_EVEN, 1), 3, shifts, loose, loose);
  check_shifts(&q, arguments(LQ_SITES_ODD, 1), 3, shifts, tight, tight);
  check_shifts(&q, arguments(LQ_SITES_ODD, 0), 3, shifts, (const double[]){ 1e-5, 0, 0 },
               (const double[]){ 1e-5, 1e-13, 1e-6 });
}

TEST(milc, each_refined_shift_has_its_own_limit_of_iterations) {
  HOST_JOB();
  g_auto(quarks) q = quarks_new(2, 1);
  const double shifts[] = { 0.2, 0.25, 0.3, 0.35 };
  const double tolerances[] = { 1e-8, 1e-10, 1e-11, 1e-12 };
  QudaInvertArgs_t args = arguments(LQ_SITES_EVEN, 1);
  args.max_iter = check_shifts(&q, args, 4, shifts, tolerances, tolerances) / 2;
  CU_ASSERT(check_shifts(&q, args, 4, shifts, tolerances, tolerances) > args.max_iter);
}

TEST(milc, a_lattice_large_enough_for_16_bits_on_a_cpu) {
  const int size[] = { 16, 16, 16, 16 };
  HOST_JOB_ON(size);
  g_auto(quarks) q = quarks_new(2, 1);
  const double tolerances[] = { 1e-9, 1e-11 };
  AT_MOST(check_solve(&q, arguments(LQ_SITES_EVEN, 2), 1e-10, 0).plain, 1e-10, "one mass");
  check_shifts(&q, arguments(LQ_SITES_ODD, 1), 2, (const double[]){ 0.5, 2 }, tolerances, tolerances);
}

TEST(milc, more_shifts_than_one_batch_in_floats) {
  HOST_JOB();
  g_auto(quarks) q = quarks_new(1, 1);
  double shifts[MOST_SHIFTS];
  double tolerances[MOST_SHIFTS];
  for (int i = 0; i < MOST_SHIFTS; i++) {
    shifts[i] = 0.1 * (i + 1);
    tolerances[i] = 1e-3 * (i + 1);
  }
  check_shifts(&q, arguments(LQ_SITES_EVEN, 0), MOST_SHIFTS, shifts, tolerances, tolerances);
}
