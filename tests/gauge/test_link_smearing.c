/* APE, stout and HYP smearing, against their definitions. */
#include "tests/support/naive_gauge.h"

static const int size[4] = { 2, 4, 2, 4 };

static naive_matrix project(naive_matrix x) {
  if (naive_trace(naive_product(x, naive_dagger(x))) == 0) return x;
  /* Newton's iteration for the unitary factor. */
  for (int i = 0; i < 20; i++) {
    naive_matrix inverse;
    naive_invert(3, inverse.e, x.e);
    x = naive_sum(0.5, x, 0.5, naive_dagger(inverse));
  }
  return naive_sum(cexp(-I * carg(naive_det(x)) / 3), x, 0, x);
}

/* The two staples of the link mu, with the links along nu from one field and that along mu from another. */
static naive_matrix staples(const naive_gauge *sides, int nu, const naive_gauge *middle, int mu, naive_point x) {
  const naive_point below = naive_step(x, nu, -1);
  const naive_matrix up = naive_product(naive_link(sides, x, nu), naive_link(middle, naive_step(x, nu, 1), mu));
  const naive_matrix down = naive_product(naive_dagger(naive_link(sides, below, nu)), naive_link(middle, below, mu));
  return naive_sum(1, naive_product(up, naive_dagger(naive_link(sides, naive_step(x, mu, 1), nu))), 1,
                   naive_product(down, naive_link(sides, naive_step(below, mu, 1), nu)));
}

/* decorated[m] holds links whose staples avoid the directions in the bits of m. */
static naive_gauge *hyp_level(const naive_gauge *u, naive_gauge *const *decorated, int avoided, double alpha) {
  naive_gauge *out = naive_gauge_copy(u);
  const int sides = 3 - __builtin_popcount((unsigned)avoided);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) {
    const int mu = (int)(i % 4);
    if (avoided >> mu & 1) continue;
    naive_matrix sum = naive_sum(1 - alpha, u->links[i], 0, u->links[i]);
    for (int nu = 0; nu < 4; nu++) {
      if (nu == mu || avoided >> nu & 1) continue;
      const naive_matrix pair = staples(sides == 1 ? u : decorated[avoided | 1 << mu], nu,
                                        sides == 1 ? u : decorated[avoided | 1 << nu], mu, naive_point_of(size, i / 4));
      sum = naive_sum(1, sum, alpha / (2 * sides), pair);
    }
    out->links[i] = project(sum);
  }
  return out;
}

static naive_gauge *hyp_step(const naive_gauge *u, const double alpha[3]) {
  naive_gauge *decorated[16] = { NULL };
  for (int level = 2; level >= 0; level--)
    for (int avoided = 0; avoided < 16; avoided++)
      if (__builtin_popcount((unsigned)avoided) == level)
        decorated[avoided] = hyp_level(u, decorated, avoided, alpha[level]);
  for (int avoided = 1; avoided < 16; avoided++) g_free(decorated[avoided]);
  return decorated[0];
}

static naive_gauge *smearing_step(const naive_gauge *u, const lq_link_smearing *smearing) {
  if (smearing->kind == LQ_SMEAR_HYP) return hyp_step(u, smearing->weight);
  const int directions = smearing->kind == LQ_SMEAR_APE3 || smearing->kind == LQ_SMEAR_STOUT3 ? 3 : 4;
  const double w = smearing->weight[0];
  naive_gauge *out = naive_gauge_copy(u);
  for (size_t i = 0; i < 4 * naive_volume(size); i++) {
    const int mu = (int)(i % 4);
    if (mu >= directions) continue;
    naive_matrix sum = { { 0 } };
    for (int nu = 0; nu < directions; nu++)
      if (nu != mu) sum = naive_sum(1, sum, 1, staples(u, nu, u, mu, naive_point_of(size, i / 4)));
    const naive_matrix x = naive_traceless(naive_product(u->links[i], naive_dagger(sum)));
    out->links[i] = smearing->kind == LQ_SMEAR_APE || smearing->kind == LQ_SMEAR_APE3
                      ? project(naive_sum(1 - w, u->links[i], w / (2 * (directions - 1)), sum))
                      : naive_product(naive_exponential(naive_sum(-w, x, 0, x)), u->links[i]);
  }
  return out;
}

static const lq_link_smearing smearings[] = {
  { sizeof(lq_link_smearing), LQ_SMEAR_APE, 2, { 0.7 } },
  { sizeof(lq_link_smearing), LQ_SMEAR_APE3, 2, { 0.6 } },
  { sizeof(lq_link_smearing), LQ_SMEAR_STOUT, 2, { 0.1 } },
  { sizeof(lq_link_smearing), LQ_SMEAR_STOUT3, 2, { 0.15 } },
  { sizeof(lq_link_smearing), LQ_SMEAR_HYP, 2, { 0.75, 0.6, 0.3 } },
};

/* Random links give the determinant every phase. The second case is open, outside SU(3), and all in the halo path. */
TEST(link_smearing, matches_its_definition) {
  g_autoptr(lq_context) lone = NULL;
  MUST(fixture_lone_context(15, 0, &lone));
  for (size_t i = 0; i < 2 * G_N_ELEMENTS(smearings); i++) {
    const lq_link_smearing *smearing = &smearings[i / 2];
    g_autofree naive_gauge *links = naive_gauge_new(size, i % 2 ? NAIVE_SMOOTH : NAIVE_RANDOM, 5);
    if (i % 2) naive_gauge_spoil(links, 1e-3);
    if (i % 2) naive_gauge_open(links);
    g_autofree naive_gauge *once = smearing_step(links, smearing);
    g_autofree naive_gauge *twice = smearing_step(once, smearing);
    g_autoptr(lq_gauge) gauge = NULL;
    MUST(fixture_gauge_new(i % 2 ? lone : test_context(), links, &gauge));
    MUST(lq_gauge_smear(gauge, smearing));
    /* The projection amplifies rounding by its condition number, which for random links reaches hundreds. */
    AT_MOST(fixture_gauge_error(gauge, twice), i % 2 ? 1e-14 : 1e-11, "case %zu", i);
  }
}

TEST(link_smearing, runs_in_every_format) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 6);
  g_autofree naive_gauge *once = smearing_step(links, &smearings[0]);
  g_autofree naive_gauge *twice = smearing_step(once, &smearings[0]);
  for (int i = 0; i < 3; i++) {
    g_autoptr(lq_gauge) gauge = NULL;
    MUST(fixture_gauge_in_format(links, i ? 64 : 32, (const int[]){ 18, 12, 8 }[i], &gauge));
    MUST(lq_gauge_smear(gauge, &smearings[0]));
    AT_MOST(fixture_gauge_error(gauge, twice), i ? 1e-12 : 3e-7, "format %d", i);
  }
}

TEST(link_smearing, refuses_what_it_cannot_do) {
  REFUSED(lq_link_smearing_check(&(lq_link_smearing){ sizeof(lq_link_smearing), LQ_SMEAR_APE, 1, { 2.5 } }),
          LQ_ERR_ARGUMENT, "from 0 to 1");
  REFUSED(lq_link_smearing_check(&(lq_link_smearing){ sizeof(lq_link_smearing), LQ_SMEAR_STOUT3, 20, { 0.2 } }),
          LQ_ERR_ARGUMENT, "0.167");
  REFUSED(lq_link_smearing_check(&(lq_link_smearing){ sizeof(lq_link_smearing), LQ_SMEAR_NONE, 1, { 0.5 } }),
          LQ_ERR_ARGUMENT, "another kind");
  /* Among unit links, half of diag(1, -1, -1) and half of its mean staple are singular. */
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_UNIT, 0);
  links->links[0].e[4] = links->links[0].e[8] = -1;
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  REFUSED(lq_gauge_smear(gauge, &(lq_link_smearing){ sizeof(lq_link_smearing), LQ_SMEAR_APE3, 1, { 0.5 } }),
          LQ_ERR_UNSUPPORTED, "singular");
  AT_MOST(fixture_gauge_error(gauge, links), 0, "the links after a failure");
}
