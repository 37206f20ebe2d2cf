/* Kernels that an application writes, against the naive oracle. */
#include "tests/support/fixture.h"

#include <lattiq/kernel.h>

static const int size[4] = { 4, 2, 6, 4 };
enum { BATCH = 2 };

/* clang-format off */
LQ_KERNELS(
  /* out = weight[t] U_mu(x) U_mu(x + mu) in(x + 2 mu) + in(x - mu), for one spin */
  LQ_KERNEL_ARGUMENTS(transport, WRITES(fermions, out), AROUND(fermions, in, 2), AROUND(links, gauge, 1),
                      CONSTANT(mu), INPUT(weight))
  LQ_KERNEL(transport) {
    const lq_matrix u = lq_matrix_mul(lq_link(a->gauge, site, a->mu), lq_link(a->gauge, lq_step(site, a->mu, 1), a->mu));
    const lq_real weight = lq_gather(a->weight, lq_to_offset(lq_coordinate(site, 3)));
    lq_cplx far[3];
    lq_cplx moved[3];
    lq_cplx back[3];
    lq_load(far, 3, a->in, lq_step(site, a->mu, 2), index);
    lq_load(back, 3, a->in, lq_step(site, a->mu, -1), index);
    lq_matrix_apply(moved, u, far);
    for (int i = 0; i < 3; i++) moved[i] = lq_scale_add(weight, moved[i], back[i]);
    lq_store(moved, 3, a->out, site, index);
  }

  LQ_KERNEL_ARGUMENTS(survey, READS(links, gauge), SUMS(sites, 2), MAXIMA(farthest, 1), EXACT_SUMS(trace, 1),
                      VALUES(double, factor, 2), VALUE(long, offset))
  LQ_KERNEL(survey) {
    lq_sum_add(a->sites, 0, lq_splat(a->factor[index]));
    lq_sum_add(a->sites, 1, lq_splat(lq_parity(site) + (double)a->offset));
    lq_maximum_add(a->farthest, 0, lq_to_real(lq_coordinate(site, 2) + 10 * lq_coordinate(site, 3) + index));
    lq_exact_add(a->trace, 0, lq_matrix_trace(lq_link(a->gauge, site, index)).im);
  }

  LQ_KERNEL_ARGUMENTS(conjugate, UPDATES(links, gauge))
  LQ_KERNEL(conjugate) { lq_link_set(a->gauge, site, index, lq_matrix_dagger(lq_link(a->gauge, site, index))); }

  LQ_KERNEL_ARGUMENTS(greedy, UPDATES(links, gauge), VALUE(int, sums), VALUE(int, values), EXACT_SUMS(all, a->sums),
                      VALUES(double, each, a->values))
  LQ_KERNEL(greedy) { lq_exact_add(a->all, 0, lq_to_real(lq_coordinate(site, 0))); }

  /* out(x) = in(x + steps mu) */
  LQ_KERNEL_ARGUMENTS(shift, WRITES(fermions, out), AROUND(fermions, in, abs(a->steps)), VALUE(int, mu), VALUE(int, steps))
  LQ_KERNEL(shift) {
    lq_cplx v[3];
    lq_load(v, 3, a->in, lq_step(site, a->mu, a->steps), index);
    lq_store(v, 3, a->out, site, index);
  }

  LQ_KERNEL_ARGUMENTS(mark, READS(links, gauge), OUTPUT(marks))
  LQ_KERNEL(mark) { lq_scatter(a->marks, lq_global_number(site), lq_splat(1)); }
)
/* clang-format on */

static naive_field *transported(const naive_gauge *links, const naive_field *in, int mu, const double *weight) {
  naive_field *out = naive_field_zero(size, in->shape);
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point x = naive_point_of(size, site);
    const naive_matrix u = naive_path(links, x, (const int[]){ mu + 1, mu + 1, 0 });
    for (int i = 0; i < 3 * BATCH; i++) {
      const double complex *far = in->values + naive_offset(in, naive_site(size, naive_step(x, mu, 2)), i / 3);
      double complex *to = out->values + naive_offset(out, site, i / 3) + i % 3;
      *to = in->values[naive_offset(in, naive_site(size, naive_step(x, mu, -1)), i / 3) + i % 3];
      for (int k = 0; k < 3; k++) *to += weight[x.x[3]] * u.e[3 * (i % 3) + k] * far[k];
    }
  }
  return out;
}

static void check_transport(unsigned self_halo, int mu, lq_sites sites, int precision) {
  const double weight[4] = { 1, -2, 3, 0.5 };
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  g_autofree naive_field *values = naive_field_random(size, (naive_shape){ BATCH, 1, 1, 1, 3 }, 2);
  g_autofree naive_field *want = transported(links, values, mu, weight);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .self_halo = self_halo }, &context));
  MUST(fixture_gauge_new(context, links, &gauge));
  MUST(fixture_field_new(context, values, LQ_SITES_ALL, precision, &in));
  MUST(fixture_field_new(context, values, sites, precision, &out));
  MUST(LQ_RUN(transport, .out = out, .in = in, .gauge = gauge, .mu = mu, .weight = { weight, 4 }, .over.count = BATCH));
  AT_MOST(fixture_field_error(out, want), naive_tolerance(precision), "mu %d, sites %d, halos %u", mu, sites,
          self_halo);
}

TEST(kernel, reaches_links_and_fermions_of_other_sites) {
  check_transport(0, 0, LQ_SITES_ALL, 64);
  check_transport(15, 1, LQ_SITES_ALL, 64);
  check_transport(12, 3, LQ_SITES_ODD, 32);
  check_transport(4, 2, LQ_SITES_EVEN, 16);
}

static void check_shift(lq_context *context, int mu, int steps, lq_sites from) {
  g_autofree naive_field *values = naive_field_random(size, (naive_shape){ 1, 1, 1, 1, 3 }, 5);
  g_autofree naive_field *want = naive_field_zero(size, values->shape);
  for (size_t site = 0; site < naive_volume(size); site++) {
    const naive_point x = naive_step(naive_point_of(size, site), mu, steps);
    memcpy(want->values + 3 * site, values->values + 3 * naive_site(size, x), 3 * sizeof *want->values);
  }
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  MUST(fixture_field_new(context, values, from, 64, &in));
  MUST(fixture_field_new(context, values, from == LQ_SITES_ALL ? from : (lq_sites)(from ^ (steps & 1)), 64, &out));
  MUST(LQ_RUN(shift, .out = out, .in = in, .mu = mu, .steps = steps));
  AT_MOST(fixture_field_error(out, want), 0, "%d steps along %d, from the sites %d", steps, mu, from);
}

TEST(kernel, reaches_beyond_the_next_block) {
  g_autoptr(lq_context) context = NULL;
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .self_halo = 10 }, &context));
  for (int mu = 0; mu < 4; mu++) {
    check_shift(context, mu, 7, LQ_SITES_ALL);
    check_shift(context, mu, -5, LQ_SITES_ODD);
  }
}

TEST(kernel, an_output_keeps_what_is_not_written) {
  enum { SITES = 192 };
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  double marks[SITES];
  double total = 0;
  for (int i = 0; i < SITES; i++) marks[i] = 2;
  MUST(LQ_RUN(mark, .gauge = gauge, .marks = { marks, SITES }, .over.one_parity = true));
  for (int i = 0; i < SITES; i++) total += marks[i];
  CU_ASSERT_EQUAL((int)total, 2 * SITES - SITES / 2 / lq_context_rank_count(test_context()));
}

TEST(kernel, sums_by_slice_and_index) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 3);
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(fixture_gauge_new(test_context(), links, &gauge));
  double sites[4][2][2];
  double farthest[4][2];
  double trace[4][2];
  MUST(LQ_RUN(survey, .gauge = gauge, .sites = &sites[0][0][0], .farthest = &farthest[0][0], .trace = &trace[0][0],
              .factor = (const double[]){ 1, 3 }, .offset = 1L << 40, .over = { .count = 2, .by_slice = true }));
  for (int i = 0; i < 8; i++) {
    const int t = i / 2;
    const int mu = i % 2;
    double want = 0;
    for (size_t site = 0; site < 48; site++) want += cimag(naive_trace(links->links[4 * (48 * (size_t)t + site) + mu]));
    CU_ASSERT_EQUAL(sites[t][mu][0], mu ? 3 * 48 : 48);
    CU_ASSERT_EQUAL(sites[t][mu][1], 24 + 48 * 0x1p40);
    CU_ASSERT_EQUAL(farthest[t][mu], 5 + 10 * t + mu);
    AT_MOST(fabs(trace[t][mu] - want), 1e-13, "the trace on slice %d", t);
  }
}

TEST(kernel, runs_over_a_parity_or_a_box) {
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  const double one[2] = { 1, 1 };
  double sites[2];
  MUST(LQ_RUN(survey, .gauge = gauge, .sites = sites, .factor = one,
              .over = { .one_parity = true, .parity = LQ_SITES_ODD }));
  CU_ASSERT(sites[0] == 96 && sites[1] == 96);
  const lq_box box = { .first = { 1, 0, 0, 0 }, .extent = { 1, 1, 1, 1 } };
  MUST(LQ_RUN(survey, .gauge = gauge, .sites = sites, .factor = one, .over.box = &box));
  CU_ASSERT_EQUAL(sites[0], lq_context_rank_count(test_context()));
  MUST(LQ_RUN(survey, .gauge = gauge, .sites = sites, .factor = one, .over = { .first_site = 3, .sites = 11 }));
  CU_ASSERT_EQUAL(sites[0], 11 * lq_context_rank_count(test_context()));
}

TEST(kernel, written_links_are_followed) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 4);
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) other = NULL;
  double plaquette[2] = { 0, 1 };
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .self_halo = 15 }, &context));
  MUST(fixture_gauge_new(context, links, &gauge));
  MUST(lq_gauge_plaquette(gauge, &plaquette[0], NULL, NULL)); /* which fills the border */
  MUST(LQ_RUN(conjugate, .gauge = gauge, .over.count = 4));
  MUST(lq_gauge_plaquette(gauge, &plaquette[0], NULL, NULL));
  for (size_t i = 0; i < 4 * naive_volume(size); i++) links->links[i] = naive_dagger(links->links[i]);
  MUST(fixture_gauge_new(context, links, &other));
  MUST(lq_gauge_plaquette(other, &plaquette[1], NULL, NULL));
  CU_ASSERT_EQUAL(plaquette[0], plaquette[1]);
}

TEST(kernel, bad_calls_are_refused) {
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_field) field = NULL;
  g_autoptr(lq_field) longer = NULL;
  const lq_field_shape shape = { sizeof shape, LQ_SITES_EVEN, .spins = 1 };
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_field_new(test_context(), size, &shape, &field));
  MUST(lq_field_new(test_context(), (const int[]){ 4, 2, 6, 8 }, &shape, &longer));
  REFUSED(LQ_RUN(survey, .gauge = NULL), LQ_ERR_ARGUMENT, "NULL");
  REFUSED(LQ_RUN(survey, .gauge = gauge, .over.count = -1), LQ_ERR_ARGUMENT, "count");
  REFUSED(LQ_RUN(survey, .gauge = gauge, .over.box = &(const lq_box){ .extent = { 5, 1, 1, 1 } }), LQ_ERR_ARGUMENT,
          "box");
  REFUSED(LQ_RUN(survey, .gauge = gauge, .over.sites = 193), LQ_ERR_ARGUMENT, "sites");
  REFUSED(LQ_RUN(survey, .gauge = gauge, .over.parity = LQ_SITES_ODD), LQ_ERR_ARGUMENT, "one_parity");
  REFUSED(LQ_RUN(transport, .out = longer, .in = field, .gauge = gauge), LQ_ERR_ARGUMENT, "size");
  REFUSED(LQ_RUN(transport, .out = field, .in = field, .gauge = gauge,
                 .over = { .one_parity = true, .parity = LQ_SITES_ODD }),
          LQ_ERR_ARGUMENT, "parity");
}

TEST(kernel, too_many_numbers_are_refused_and_the_links_stay_usable) {
  g_autoptr(lq_gauge) gauge = NULL;
  double plaquette = 0;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  REFUSED(LQ_RUN(greedy, .gauge = gauge, .sums = 1, .values = 41), LQ_ERR_ARGUMENT, "'each'");
  MUST(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
  REFUSED(LQ_RUN(greedy, .gauge = gauge, .sums = 50), LQ_ERR_ARGUMENT, "150 sums");
  REFUSED(LQ_RUN(greedy, .gauge = gauge, .sums = -1), LQ_ERR_ARGUMENT, "'all'");
}

TEST(kernel, forgotten_arguments_are_refused) {
  const double weight[4] = { 0 };
  const lq_field_shape shape = { sizeof shape, LQ_SITES_ALL, .spins = 1 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  MUST(lq_field_new(test_context(), size, &shape, &in));
  MUST(lq_field_new(test_context(), size, &shape, &out));
  REFUSED(LQ_RUN(transport, .out = out, .in = in, .weight = { weight, 4 }), LQ_ERR_ARGUMENT, "'gauge' is NULL");
  REFUSED(LQ_RUN(transport, .out = out, .in = in, .gauge = gauge), LQ_ERR_ARGUMENT, "'weight' is NULL");
  REFUSED(LQ_RUN(transport, .out = out, .in = in, .gauge = gauge, .weight.values = weight), LQ_ERR_ARGUMENT, "count");
  REFUSED(LQ_RUN(mark, .gauge = gauge), LQ_ERR_ARGUMENT, "'marks' is NULL");
}

TEST(kernel, neighbours_that_change_or_are_absent_are_refused) {
  g_autoptr(lq_field) whole = NULL;
  g_autoptr(lq_field) even = NULL;
  MUST(
    lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ALL, .spins = 1 }, &whole));
  MUST(
    lq_field_new(test_context(), size, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_EVEN, .spins = 1 }, &even));
  REFUSED(LQ_RUN(shift, .out = whole, .in = whole, .steps = 1), LQ_ERR_ARGUMENT, "another field");
  REFUSED(LQ_RUN(shift, .out = even, .in = even, .steps = 2), LQ_ERR_ARGUMENT, "another field");
  REFUSED(LQ_RUN(shift, .out = whole, .in = even, .steps = 1), LQ_ERR_ARGUMENT, "one_parity");
  MUST(LQ_RUN(shift, .out = whole, .in = whole, .steps = 0));
  MUST(LQ_RUN(shift, .out = whole, .in = whole, .steps = 1, .over.one_parity = true));
}

TEST(kernel, what_one_rank_refuses_all_refuse) {
  const bool last = lq_context_rank(test_context()) == lq_context_rank_count(test_context()) - 1;
  const lq_box box = { .extent = { 1, 1, 1, last ? 0 : 1 } };
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), size, NULL, &gauge));
  REFUSED(LQ_RUN(survey, .gauge = gauge, .over.box = &box), LQ_ERR_ARGUMENT, "box");
}
