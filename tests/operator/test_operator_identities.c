/* Identities that an operator must obey whatever the oracle says, and links that it must not be misled by. */
#include "tests/support/problem.h"

/* M in, or its adjoint, by the library. */
static naive_field *applied(rig *r, const naive_field *in, bool dagger, int precision) {
  g_autoptr(lq_field) x = NULL;
  g_autoptr(lq_field) y = NULL;
  lq_status status = fixture_field_new(r->context, in, LQ_SITES_ALL, precision, &x);
  if (status == LQ_OK) status = lq_field_new_like(x, &y);
  if (status == LQ_OK) status = lq_operator_apply(r->op, y, x, dagger);
  test_status(status, LQ_OK, NULL, r->name, __FILE__, __LINE__);
  return status == LQ_OK ? fixture_field_gather(y) : naive_field_zero(in->size, in->shape);
}

/* R(g(x)) psi(x), with the conjugate for flavour 1. g(x) is the x link of @p g. */
static naive_field *rotated(const naive_field *field, const naive_gauge *g, lq_representation representation) {
  naive_field *out = naive_field_zero(field->size, field->shape);
  const size_t n = (size_t)field->shape.colours;
  const size_t length = naive_vector_length(field->shape);
  for (size_t site = 0; site < naive_volume(field->size); site++) {
    double complex matrix[64];
    naive_represent(representation, g->links[4 * site], matrix);
    for (size_t i = 0; i < length; i++)
      for (size_t b = 0; b < n; b++) {
        const double complex entry = matrix[i % n * n + b];
        const bool second = field->shape.flavours == 2 && i >= length / 2;
        out->values[site * length + i] += (second ? conj(entry) : entry) * field->values[site * length + i / n * n + b];
      }
  }
  return out;
}

static naive_gauge *transformed(const naive_gauge *links, const naive_gauge *g, unsigned gparity) {
  naive_gauge *out = naive_gauge_copy(links);
  for (size_t i = 0; i < 4 * naive_volume(links->size); i++) {
    const int mu = (int)(i % 4);
    const naive_point x = naive_point_of(links->size, i / 4);
    naive_matrix next = naive_link(g, naive_step(x, mu, 1), 0);
    for (int k = 0; k < 9 && gparity >> mu & 1 && x.x[mu] == links->size[mu] - 1; k++) next.e[k] = conj(next.e[k]);
    out->links[i] = naive_product(naive_product(naive_link(g, x, 0), links->links[i]), naive_dagger(next));
  }
  return out;
}

/* This also shows that an operator follows a change of its links. */
static void check_covariance(problem_action action, int link_reals, int precision) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(action, problem_size, NAIVE_RANDOM, 1), (rig_options){ .link_reals = link_reals }));
  const lq_operator_options *options = &r.problem->options;
  g_autofree naive_gauge *g = naive_gauge_new(problem_size, NAIVE_RANDOM, 5);
  g_autofree naive_gauge *links = transformed(r.problem->links, g, options->gparity);
  g_autofree naive_field *in = rotated(r.problem->in, g, options->representation);
  g_autofree naive_field *before = applied(&r, r.problem->in, false, precision);
  MUST(fixture_gauge_import(r.gauge, links));
  g_autofree naive_field *after = applied(&r, in, false, precision);
  g_autofree naive_field *want = rotated(before, g, options->representation);
  AT_MOST(naive_field_difference(after, want), 2 * naive_tolerance(precision), "%s in %d bits", r.name, precision);
}

/* g5, and with it the reflection of s for domain walls; (-1)^(x + y + z + t) for staggered quarks. */
static naive_field *chiral(const naive_field *field) {
  naive_field *out = naive_field_zero(field->size, field->shape);
  const size_t spinor = (size_t)field->shape.spins * (size_t)field->shape.colours;
  const size_t ls = (size_t)field->shape.ls;
  for (size_t i = 0; i < naive_field_length(field); i++) {
    const size_t s = i / spinor % ls;
    const bool negative = field->shape.spins == 4 ? i % spinor >= spinor / 2
                                                  : naive_covers(LQ_SITES_ODD, naive_point_of(field->size, i / spinor));
    out->values[i - s * spinor + (ls - 1 - s) * spinor] = negative ? -field->values[i] : field->values[i];
  }
  return out;
}

/* M^+ = g5 M g5, with the twisted mass reversed. */
static void check_hermiticity(problem_action action, int link_reals, int precision) {
  problem *task = problem_get(action, problem_size, NAIVE_RANDOM, 1);
  problem reversed = *task;
  reversed.options.mu = -task->options.mu;
  g_auto(rig) r = { 0 };
  g_auto(rig) other = { 0 };
  MUST(rig_init(&r, task, (rig_options){ .link_reals = link_reals }));
  MUST(rig_init(&other, &reversed, (rig_options){ .link_reals = link_reals }));
  g_autofree naive_field *in = chiral(task->in);
  g_autofree naive_field *plain = applied(&other, in, false, precision);
  g_autofree naive_field *dagger = applied(&r, task->in, true, precision);
  g_autofree naive_field *want = chiral(plain);
  AT_MOST(naive_field_difference(dagger, want), 2 * naive_tolerance(precision), "%s in %d bits", r.name, precision);
}

TEST(identities, gauge_covariance) {
  for (problem_action action = 0; action < PROBLEM_ACTIONS; action++) check_covariance(action, 0, 64);
}

/* Moebius has no such symmetry in this form. */
TEST(identities, gamma5_hermiticity) {
  for (problem_action action = 0; action < PROBLEM_ACTIONS; action++)
    if (problem_options(action).action != LQ_MOBIUS) check_hermiticity(action, 0, 64);
}

TEST(identities_formats, hold_in_every_format) {
  for (int precision = 64; precision >= 16; precision /= 2)
    for (int i = 0; i < 3; i++) {
      check_covariance(CLOVER, (int[]){ 18, 12, 8 }[i], precision);
      check_hermiticity(CLOVER, (int[]){ 18, 12, 8 }[i], precision);
    }
}

/* The pair (i, j) of the antisymmetric basis is the colour 3 - i - j of U*, up to the sign of epsilon. A correlator
 * cannot tell that from U. */
TEST(antisymmetric, is_the_conjugate_element_by_element) {
  problem *task = problem_get(ANTISYMMETRIC, problem_size, NAIVE_RANDOM, 1);
  g_autofree naive_gauge *links = naive_gauge_copy(task->links);
  for (size_t i = 0; i < 4 * naive_volume(problem_size); i++)
    for (int k = 0; k < 9; k++) links->links[i].e[k] = (k % 2 ? -1 : 1) * conj(task->links->links[i].e[8 - k]);
  const lq_operator_options fundamental = problem_options(WILSON);
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, &fundamental);
  g_autofree naive_field *want = naive_dirac_apply(dirac, task->in, LQ_SITES_ALL, false);
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, task, (rig_options){ 0 }));
  g_autofree naive_field *got = applied(&r, task->in, false, 64);
  AT_MOST(naive_field_difference(got, want), naive_tolerance(64), "against Wilson on U*");
}

static void check_against_links(rig *r, const naive_gauge *links, const lq_operator_options *options, int precision) {
  g_autoptr(naive_dirac) dirac = naive_dirac_new(links, options);
  g_autofree naive_field *want = naive_dirac_apply(dirac, r->problem->in, LQ_SITES_ALL, false);
  g_autofree naive_field *got = applied(r, r->problem->in, false, precision);
  AT_MOST(naive_field_difference(got, want), naive_tolerance(precision), "%s in %d bits", r->name, precision);
}

TEST(new_mass, reaches_every_derived_term) {
  static const problem_action actions[] = { WILSON, CLOVER, TWISTED_CLOVER, MOBIUS, STAGGERED };
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++) {
    problem *task = problem_get(actions[i], problem_size, NAIVE_RANDOM, 1);
    problem heavier = *task;
    heavier.options.mass += 0.5;
    g_auto(rig) r = { 0 };
    MUST(rig_init(&r, &heavier, (rig_options){ 0 }));
    for (int precision = 64; precision >= 32; precision /= 2) {
      g_autoptr(lq_field) in = NULL;
      g_autoptr(lq_field) out = NULL;
      MUST(fixture_field_new(r.context, task->in, LQ_SITES_EVEN, precision, &in));
      MUST(lq_field_new_like(in, &out));
      MUST(lq_operator_apply(r.op, out, in, false));
    }
    MUST(lq_operator_set_mass(r.op, task->options.mass));
    r.problem = task;
    for (int precision = 64; precision >= 32; precision /= 2)
      rig_check(&r, FORM_EVEN, false, precision, naive_tolerance(precision));
  }
}

/* One link, on the last rank, becomes @p factor times itself. */
static void check_fallback(double complex factor, int link_reals, int precision) {
  g_auto(rig) r = { 0 };
  MUST(rig_init(&r, problem_get(WILSON, problem_size, NAIVE_RANDOM, 1), (rig_options){ .link_reals = link_reals }));
  g_autofree naive_gauge *links = naive_gauge_copy(r.problem->links);
  naive_matrix *last = &links->links[4 * naive_volume(problem_size) - 1];
  *last = naive_sum(factor, *last, 0, *last);
  MUST(fixture_gauge_import(r.gauge, links));
  check_against_links(&r, links, &r.problem->options, precision);
  /* Two zero rows give a zero third one, so 12 reals hold a zero link. */
  if (factor != 0 || link_reals == 8) CU_ASSERT(fixture_logged(r.log, "reals"));
}

TEST(compression, falls_back_where_links_would_not_survive) {
  for (int link_reals = 8; link_reals <= 12; link_reals += 4) {
    for (int precision = 64; precision >= 16; precision /= 2) {
      check_fallback(0, link_reals, precision);
      check_fallback(-1, link_reals, precision);
      check_fallback(0.9, link_reals, precision);
    }
    check_fallback(1 + 5e-7, link_reals, 64);
  }
}

TEST(compression, holds_unit_and_diagonal_links_in_8_reals) {
  for (naive_links kind = NAIVE_UNIT; kind <= NAIVE_SMOOTH; kind++) {
    g_auto(rig) r = { 0 };
    MUST(rig_init(&r, problem_get(WILSON, problem_size, kind, 1), (rig_options){ .link_reals = 8 }));
    for (int precision = 64; precision >= 16; precision /= 2)
      rig_check(&r, FORM_FULL, false, precision, naive_tolerance(precision));
    CU_ASSERT_FALSE(fixture_logged(r.log, "reals"));
  }
}
