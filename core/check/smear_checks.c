/* Conformance of the smear table. */
#include "core/check/checker.h"
#include "core/check/naive/observables.h"

#include <math.h>

static const lq_smear_ops *smear_ops(const lq_checker *c) { return lq_backend_table(c->backend, LQ_TABLE_SMEAR); }

/* Links out of the group, so that a dagger cannot pass for an inverse, with a border of 2. */
static lq_status spoiled_gauge(lq_checker *c, unsigned seed, naive_gauge **links, lq_gauge **gauge) {
  *links = lq_check_links(c, NAIVE_RANDOM, seed);
  naive_gauge_spoil(*links, 0.05);
  return lq_check_gauge(c, *links, 64, 18, 2, gauge);
}

/* The second stage reads the exponent that the first has stored. */
static lq_status check_flow(lq_checker *c) {
  naive_gauge *links[2] = { lq_check_links(c, NAIVE_RANDOM, 1), NULL };
  lq_gauge *gauge[2] = { NULL, NULL };
  lq_gauge *out = NULL;
  lq_array *exponent = NULL;
  LQ_TRY(lq_check_gauge(c, links[0], 64, 18, 2, &gauge[0]));
  LQ_TRY(spoiled_gauge(c, 2, &links[1], &gauge[1]));
  LQ_TRY(lq_check_gauge(c, NULL, 64, 18, 2, &out));
  lq_buffer_desc desc = lq_array_describe(out->lattice, LQ_BUFFER_GAUGE, LQ_SITES_ALL, 64);
  desc.link_reals = 8;
  LQ_TRY(lq_check_array(c, &desc, NULL, &exponent));
  const lq_flow_stage stages[2] = {
    { sizeof(lq_flow_stage), .staples = 0.1, .exponent = exponent->buffer, .remember = true, .special = true },
    { sizeof(lq_flow_stage), .staples = 0.15, .rectangles = -0.02, .memory = -0.5, .exponent = exponent->buffer,
      .normalize = true },
  };
  const naive_gauge *last = NULL;
  for (int k = 0; k < 2; k++) {
    const lq_flow_stage *stage = &stages[k];
    LQ_TRY(smear_ops(c)->flow(c->device, out->links.buffer, gauge[k]->links.buffer, stage));
    const naive_gauge *z = lq_check_keep(c, naive_flow_generators(links[k], stage->staples, stage->rectangles));
    for (size_t i = 0; i < lq_check_link_count(); i++) {
      const naive_matrix x = last ? naive_sum(1, z->links[i], stage->memory, last->links[i]) : z->links[i];
      const naive_matrix moved = naive_product(naive_exponential(x), links[k]->links[i]);
      links[k]->links[i] = stage->normalize ? naive_orthonormal(moved) : moved;
    }
    g_strlcpy(c->label, k ? "rectangles, memory and normalisation" : "staples", sizeof c->label);
    LQ_TRY(lq_check_gauge_is(c, out, links[k], 64));
    last = z;
  }
  return LQ_OK;
}

static lq_status check_one_plane(lq_checker *c, int plane) {
  lq_check_case(c, "plane %d", plane);
  naive_gauge *links[3];
  lq_gauge *gauge[3];
  for (unsigned i = 0; i < 3; i++) LQ_TRY(spoiled_gauge(c, i + 1, &links[i], &gauge[i]));
  lq_buffer *out = gauge[2]->links.buffer;
  const lq_staple_sum sum = { sizeof sum, out, gauge[1]->links.buffer, 0.5, -0.25, plane };
  LQ_TRY(smear_ops(c)->staples(c->device, out, gauge[0]->links.buffer, &sum));
  for (size_t i = 0; i < lq_check_link_count(); i++) {
    const naive_point x = naive_point_of(lq_check_size, i / 4);
    const int mu = (int)(i % 4);
    const int nu = mu ^ plane;
    naive_matrix *want = &links[2]->links[i];
    *want = naive_sum(sum.base_weight, *want, 0, *want);
    for (int sign = -1; sign <= 1; sign += 2) {
      const int side[] = { sign * (nu + 1), 0 };
      const naive_matrix up =
        naive_product(naive_path(links[0], x, side), naive_link(links[1], naive_step(x, nu, sign), mu));
      const naive_matrix down = naive_dagger(naive_path(links[0], naive_step(x, mu, 1), side));
      *want = naive_sum(1, *want, sum.weight, naive_product(up, down));
    }
  }
  return lq_check_gauge_is(c, gauge[2], links[2], 64);
}

static lq_status check_staples(lq_checker *c) {
  for (int plane = 1; plane <= 3; plane++) LQ_TRY(check_one_plane(c, plane));
  return LQ_OK;
}

static lq_status check_paths(lq_checker *c, bool naik) {
  naive_gauge *links = NULL;
  lq_gauge *gauge = NULL;
  lq_gauge *out = NULL;
  LQ_TRY(spoiled_gauge(c, 1, &links, &gauge));
  LQ_TRY(lq_check_gauge(c, NULL, 64, 18, 2, &out));
  LQ_TRY(naik ? smear_ops(c)->naik(c->device, out->links.buffer, gauge->links.buffer, -0.3)
              : smear_ops(c)->lepage(c->device, out->links.buffer, gauge->links.buffer, 0.7, -0.3));
  naive_gauge *want = naik ? naive_long_links(links, -0.3) : naive_fat_links(links, (double[]){ 0.7, 0, 0, 0, -0.3 });
  return lq_check_gauge_is(c, out, lq_check_keep(c, want), 64);
}

static lq_status check_lepage(lq_checker *c) { return check_paths(c, false); }
static lq_status check_naik(lq_checker *c) { return check_paths(c, true); }

/* One link has the singular values 1, 1 and @p smallest, and the others are closer to unitary. */
static lq_status check_one_projection(lq_checker *c, double smallest) {
  lq_check_case(c, "a smallest singular value of %g", smallest);
  naive_gauge *links = lq_check_links(c, NAIVE_RANDOM, 1);
  const naive_matrix odd = naive_product((naive_matrix){ { 1, 0, 0, 0, smallest, 0, 0, 0, 1 } }, links->links[4321]);
  naive_gauge_spoil(links, 0.05);
  links->links[4321] = odd;
  lq_gauge *gauge = NULL;
  double condition = NAN;
  LQ_TRY(lq_check_gauge(c, links, 64, 18, 2, &gauge));
  LQ_TRY(smear_ops(c)->project(c->device, gauge->links.buffer, &condition));
  if (smallest == 0) return lq_check_that(condition > 1e14, "`condition` is not huge");
  naive_project_u3(links);
  LQ_TRY(lq_check_gauge_is(c, gauge, links, 64));
  return lq_check_that(fabs(condition * smallest - 1) < 1e-6, "`condition` is not the largest ratio");
}

static lq_status check_project(lq_checker *c) {
  LQ_TRY(check_one_projection(c, 0.1));
  return check_one_projection(c, 0);
}

const lq_check lq_smear_checks[] = {
  { "smear.flow", LQ_NEEDS_GAUGE, check_flow },       { "smear.staples", LQ_NEEDS_GAUGE, check_staples },
  { "smear.lepage", LQ_NEEDS_GAUGE, check_lepage },   { "smear.naik", LQ_NEEDS_GAUGE, check_naik },
  { "smear.project", LQ_NEEDS_GAUGE, check_project }, { NULL, NULL, NULL },
};
