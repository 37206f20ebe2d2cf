/* Every action, form, precision, link format and lattice shape against the oracle. The suites are small because each
 * distinct kernel costs the cuda backend a compile, and suites can run side by side. */
#include "tests/support/problem.h"

#include <math.h>

static const int precisions[] = { 64, 32, 16 };

static void check_forms(problem *task, rig_options options, int precision) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, task, options));
  for (int form = 0; form < FORMS; form++)
    for (int dagger = 0; dagger < 2; dagger++) rig_check(&r, form, dagger, precision, naive_tolerance(precision));
}

static problem *main_problem(problem_action action) { return problem_get(action, problem_size, NAIVE_RANDOM, 1); }

static void check_action(problem_action action) {
  for (int i = 0; i < 3; i++) check_forms(main_problem(action), (rig_options){ 0 }, precisions[i]);
}

TEST(wilson, matches_the_oracle) { check_action(WILSON); }
TEST(wilson, takes_boundary_angles) { check_action(ANGLES); }
TEST(clover, matches_the_oracle) { check_action(CLOVER); }
TEST(twisted_mass, matches_the_oracle) { check_action(TWISTED_MASS); }
TEST(twisted_clover, matches_the_oracle) { check_action(TWISTED_CLOVER); }
TEST(adjoint, matches_the_oracle) { check_action(ADJOINT); }
TEST(symmetric, matches_the_oracle) { check_action(SYMMETRIC); }
TEST(antisymmetric, matches_the_oracle) { check_action(ANTISYMMETRIC); }
TEST(gparity, in_x_matches_the_oracle) { check_action(GPARITY_X); }
TEST(gparity, in_xyz_matches_the_oracle) { check_action(GPARITY_XYZ); }
TEST(shamir, matches_the_oracle) { check_action(SHAMIR); }
TEST(mobius, matches_the_oracle) { check_action(MOBIUS); }
TEST(zmobius, matches_the_oracle) { check_action(ZMOBIUS); }
TEST(mobius_gparity, matches_the_oracle) { check_action(MOBIUS_GPARITY); }
TEST(staggered, matches_the_oracle) { check_action(STAGGERED); }
TEST(asqtad, matches_the_oracle) { check_action(ASQTAD); }
TEST(hisq, matches_the_oracle) { check_action(HISQ); }

static void check_link_formats(problem_action action) {
  static const int formats[] = { 18, 12, 8 };
  for (int f = 0; f < 3; f++) {
    g_auto(rig) r = { 0 };
    MUST(rig_init(&r, main_problem(action), (rig_options){ .link_reals = formats[f] }));
    for (int i = 0; i < 3; i++) rig_check(&r, FORM_ODD, i % 2, precisions[i], naive_tolerance(precisions[i]));
    CU_ASSERT_FALSE(fixture_logged(r.log, "reals")); /* else a wider format was tested */
  }
}

TEST(link_formats, wilson) { check_link_formats(WILSON); }
TEST(link_formats, clover) { check_link_formats(CLOVER); }
TEST(link_formats_boundary, angles) { check_link_formats(ANGLES); }
TEST(link_formats_boundary, gparity) { check_link_formats(GPARITY_XYZ); }
TEST(link_formats_other, antisymmetric) { check_link_formats(ANTISYMMETRIC); }
TEST(link_formats_other, mobius) { check_link_formats(MOBIUS); }

static void check_batch(problem_action action, int batch) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(action, problem_solver_size, NAIVE_RANDOM, batch), (rig_options){ 0 }));
  for (int i = 0; i < 3; i++) rig_check(&r, FORM_EVEN, batch % 2, precisions[i], naive_tolerance(precisions[i]));
}

TEST(batches, of_5_and_12) {
  check_batch(CLOVER, 5);
  check_batch(WILSON, 12);
  check_batch(TWISTED_CLOVER, 12);
}

TEST(batches_other, of_2_and_3) {
  check_batch(ADJOINT, 2);
  check_batch(MOBIUS_GPARITY, 3);
  check_batch(ASQTAD, 3);
}

static void check_shape(const int size[4]) {
  static const problem_action actions[] = { CLOVER, GPARITY_XYZ, ZMOBIUS, STAGGERED, ASQTAD };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    g_auto(rig) r = { 0 };
    const lq_status status = rig_init(&r, problem_get(actions[i], size, NAIVE_RANDOM, 1), (rig_options){ 0 });
    if (actions[i] == ASQTAD && size[0] == 2) {
      REFUSED(status, LQ_ERR_GEOMETRY, "at least");
      continue;
    }
    if (status == LQ_ERR_GEOMETRY && (lq_context_rank_count(test_context()) > 1 || g_getenv("LATTIQ_SELF_HALO")))
      SKIP("the lattice is too small to split this way");
    MUST(status);
    for (int k = 0; k < 3; k++) rig_check(&r, FORM_FULL, i % 2, precisions[k], naive_tolerance(precisions[k]));
  }
}

/* No SIMD width divides these volumes evenly, and in an extent of 2 both neighbours are one site. */
TEST(shape_6666, matches_the_oracle) { check_shape((int[]){ 6, 6, 6, 6 }); }
TEST(shape_2222, matches_the_oracle) { check_shape((int[]){ 2, 2, 2, 2 }); }
TEST(shape_2628, matches_the_oracle) { check_shape((int[]){ 2, 6, 2, 8 }); }

static void check_instruction_set(const char *name) {
  if (strcmp(lq_context_backend(test_context()), "cpu") != 0) SKIP("it is for the cpu backend");
  g_auto(fixture_variable) isa = fixture_setenv("LATTIQ_CPU_ISA", name);
  g_autoptr(lq_context) context = NULL;
  const lq_context_options options = { sizeof options, .backend = "cpu" };
  if (lq_context_new(&options, &context) == LQ_ERR_ARGUMENT) SKIP("this processor lacks it");
  CU_ASSERT(context && strstr(lq_context_device(context), name));
  for (problem_action action = 0; action < PROBLEM_ACTIONS; action++) {
    g_auto(rig) r = { 0 };
    MUST(rig_init(&r, main_problem(action), (rig_options){ .self_halo = action % 2 ? 5 : 0 }));
    for (int i = 0; i < 3; i++) rig_check(&r, FORM_EVEN, false, precisions[i], naive_tolerance(precisions[i]));
  }
  check_link_formats(WILSON);
  check_shape((int[]){ 6, 6, 6, 6 });
  check_shape((int[]){ 2, 2, 2, 2 });
}

TEST(instruction_sets, generic) { check_instruction_set("generic"); }
TEST(instruction_sets, avx2) { check_instruction_set("avx2"); }
TEST(instruction_sets, avx512) { check_instruction_set("avx512"); }

TEST(any_ls, matches_the_oracle) {
  static const int extents[] = { 1, 35, 12, 9, 2, 96 };
  double omega[2 * 9];
  for (size_t i = 0; i < G_N_ELEMENTS(omega); i++) omega[i] = i % 2 ? 0.02 * (double)i - 0.2 : 0.9 - 0.03 * (double)i;
  for (size_t k = 0; k < G_N_ELEMENTS(extents); k++) {
    g_autofree char *name = g_strdup_printf("moebius of ls %d", extents[k]);
    lq_operator_options options = problem_options(extents[k] == 9 ? ZMOBIUS : MOBIUS);
    options.ls = extents[k];
    if (options.omega) options.omega = omega;
    g_auto(rig) r = { 0 };
    MUST(rig_init(&r, problem_with(name, options, (int[]){ 2, 2, 4, 4 }, NAIVE_RANDOM, 1), (rig_options){ 0 }));
    for (int i = 0; i < 6; i++) rig_check(&r, FORM_ODD, i / 3, precisions[i % 3], naive_tolerance(precisions[i % 3]));
  }
}

/* With this height a recurrence in s would amplify its rounding errors 4 times at each slice. */
TEST(any_ls, does_without_a_growing_recurrence) {
  lq_operator_options options = problem_options(SHAMIR);
  options.ls = 24;
  options.m5 = 4.75;
  check_forms(problem_with("shamir of a great height", options, (int[]){ 2, 2, 4, 4 }, NAIVE_RANDOM, 1),
              (rig_options){ 0 }, 64);
}

static void check_walls(problem_action action) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, main_problem(action), (rig_options){ 0 }));
  const naive_dirac *dirac = r.problem->dirac;
  g_autofree naive_field *source = naive_dirac_extract(dirac, r.problem->in, false);
  g_autofree naive_field *embedded = naive_dirac_embed(dirac, source);
  g_autofree naive_field *midpoint = naive_dirac_extract(dirac, r.problem->in, true);
  g_autoptr(lq_field) four = NULL;
  g_autoptr(lq_field) five = NULL;
  MUST(fixture_field_new(r.context, embedded, LQ_SITES_ALL, 64, &five));
  MUST(fixture_field_new(r.context, source, LQ_SITES_ALL, 64, &four));
  MUST(fixture_field_import(five, r.problem->in));
  MUST(lq_operator_extract_solution(r.op, four, five, true));
  AT_MOST(fixture_field_error(four, midpoint), 0, "%s: the midpoint", r.name);
  MUST(lq_operator_extract_solution(r.op, four, five, false));
  AT_MOST(fixture_field_error(four, source), 0, "%s: the physical solution", r.name);
  MUST(lq_operator_embed_source(r.op, five, four));
  AT_MOST(fixture_field_error(five, embedded), naive_tolerance(64), "%s: the physical source", r.name);
}

TEST(shamir, has_its_walls) { check_walls(SHAMIR); }
TEST(zmobius, has_its_walls) { check_walls(ZMOBIUS); }
TEST(mobius_gparity, has_its_walls) { check_walls(MOBIUS_GPARITY); }

TEST(operator_options, are_refused_by_name) {
  static const struct {
    lq_operator_options options;
    lq_status status;
    const char *word;
  } cases[] = {
    { { .csw = 1 }, LQ_ERR_ARGUMENT, "csw" },
    { { .mass = NAN }, LQ_ERR_ARGUMENT, "mass" },
    { { .action = LQ_CLOVER, .mu = 0.1 }, LQ_ERR_ARGUMENT, "mu" },
    { { .action = LQ_DOMAIN_WALL, .m5 = 1.8 }, LQ_ERR_ARGUMENT, "ls" },
    { { .action = LQ_MOBIUS, .m5 = 1.8, .ls = 4 }, LQ_ERR_ARGUMENT, "b = c = 0" },
    { { .action = LQ_HISQ, .u0 = 0.9 }, LQ_ERR_ARGUMENT, "u0" },
    { { .gparity = 8 }, LQ_ERR_ARGUMENT, "G-parity" },
    { { .link_reals = 9 }, LQ_ERR_ARGUMENT, "link_reals" },
    { { .halo_precision = 8 }, LQ_ERR_ARGUMENT, "halo" },
    { { .action = LQ_CLOVER, .representation = LQ_ADJOINT }, LQ_ERR_UNSUPPORTED, "representation" },
    { { .action = LQ_STAGGERED, .gparity = 1 }, LQ_ERR_UNSUPPORTED, "G-parity" },
    { { .action = LQ_HISQ, .link_reals = 12 }, LQ_ERR_UNSUPPORTED, "link_reals" },
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    lq_operator_options options = cases[i].options;
    options.struct_size = sizeof options;
    REFUSED(lq_operator_check(&options), cases[i].status, cases[i].word);
  }
}
