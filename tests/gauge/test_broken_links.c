/* Links that would give wrong numbers: those that a failed call left half changed, or that compression would change. */
#include "tests/support/naive_gauge.h"

#include <math.h>

static const int size[4] = { 2, 2, 2, 4 };

/* The backend's kernel table, but for one launch of the last rank, which fails. */
static const lq_kernel_ops *real_kernels;
static const char *failing_kernel;
static int launches_to_failure = -1;

static lq_status failing_run(lq_device *device, const lq_kernel_call *call, double *sums) {
  if (strcmp(call->kernel->name, failing_kernel) == 0 && launches_to_failure-- == 0)
    return lq_fail(LQ_ERR_DEVICE, "a launch failed");
  return real_kernels->run(device, call, sums);
}

static void fail_after(int launches) {
  launches_to_failure = lq_context_rank(test_context()) == lq_context_rank_count(test_context()) - 1 ? launches : -1;
}

/* A field whose kernel of this name obeys fail_after(). */
static lq_status failing_gauge(const naive_gauge *links, const char *kernel, lq_gauge **out) {
  static lq_kernel_ops failing;
  g_autoptr(lq_context) context = NULL;
  LQ_TRY(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .self_halo = 1 }, &context));
  LQ_TRY(lq_backend_need_table(&context->backend, LQ_TABLE_KERNEL, "this test", (const void **)&real_kernels));
  failing = *real_kernels;
  failing.run = failing_run;
  failing_kernel = kernel;
  context->backend.kernels = &failing;
  return fixture_gauge_new(context, links, out);
}

static void expect_refusals(lq_gauge *gauge) {
  REFUSED(lq_gauge_plaquette(gauge, NULL, NULL, NULL), LQ_ERR_ARGUMENT, "half changed");
  REFUSED(lq_gauge_det_trace(gauge, NULL, NULL), LQ_ERR_ARGUMENT, "half changed");
  REFUSED(lq_gauge_reunitarize(gauge), LQ_ERR_ARGUMENT, "half changed");
  REFUSED(lq_gauge_copy(gauge, gauge), LQ_ERR_ARGUMENT, "half changed");
  REFUSED(lq_gauge_set_border(gauge, NULL), LQ_ERR_ARGUMENT, "half changed");
  REFUSED(lq_gauge_need_border(gauge, 1), LQ_ERR_ARGUMENT, "half changed");
}

TEST(broken_links, half_an_update_is_not_continued) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 1);
  const lq_chain_options options = { sizeof options, .beta = 6, .overrelax = 1 };
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  MUST(failing_gauge(links, "overrelax", &gauge));
  fail_after(11);
  MUST(lq_chain_new(gauge, &options, &chain));
  REFUSED(lq_chain_update(chain, 2), LQ_ERR_DEVICE, "launch");
  CU_ASSERT_EQUAL(lq_chain_updates(chain), 1);
  REFUSED(lq_chain_update(chain, 1), LQ_ERR_ARGUMENT, "half changed");
  REFUSED(lq_chain_save(chain, "absent/checkpoint", NULL), LQ_ERR_ARGUMENT, "half changed");
  expect_refusals(gauge);
  MUST(fixture_gauge_import(gauge, links));
  MUST(lq_chain_update(chain, 1));
}

TEST(broken_links, half_a_flow_step_is_not_continued) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 2);
  for (int stout = 0; stout < 2; stout++) {
    g_autoptr(lq_gauge) gauge = NULL;
    g_autoptr(lq_flow) flow = NULL;
    MUST(failing_gauge(links, "flow_stage", &gauge));
    fail_after(1);
    MUST(lq_flow_new(gauge, NULL, &flow));
    REFUSED(stout ? lq_gauge_stout(gauge, 0.1, 3) : lq_flow_advance(flow, 0.1, 1), LQ_ERR_DEVICE, "launch");
    REFUSED(lq_flow_advance(flow, 0.1, 1), LQ_ERR_ARGUMENT, "half changed");
    expect_refusals(gauge);
    MUST(lq_gauge_randomize(gauge, 1));
    MUST(lq_flow_advance(flow, 0.1, 1));
  }
}

TEST(broken_links, a_border_that_failed_is_fetched_again) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_SMOOTH, 3);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_gauge) sound = NULL;
  double plaquette[2] = { 0, 1 };
  MUST(failing_gauge(links, "move_face", &gauge));
  MUST(lq_gauge_need_border(gauge, 1)); /* making the exchanges would report the failure by the way */
  MUST(lq_gauge_randomize(gauge, 1));
  fail_after(0);
  MUST(fixture_gauge_new(test_context(), links, &sound));
  MUST(lq_gauge_randomize(sound, 1));
  REFUSED(lq_gauge_plaquette(gauge, &plaquette[0], NULL, NULL), LQ_ERR_DEVICE, "launch");
  MUST(lq_gauge_plaquette(gauge, &plaquette[0], NULL, NULL));
  MUST(lq_gauge_plaquette(sound, &plaquette[1], NULL, NULL));
  CU_ASSERT_EQUAL(plaquette[0], plaquette[1]);
}

/* By each way into a compressed field or border. */
static void refuse_compression(const naive_gauge *bad, int reals, lq_status status, const char *word) {
  g_autofree naive_gauge *good = naive_gauge_new(size, NAIVE_RANDOM, 4);
  g_autoptr(lq_gauge) compressed = NULL;
  g_autoptr(lq_gauge) full = NULL;
  lq_layout layout = LQ_INIT(lq_layout);
  MUST(fixture_gauge_in_format(good, 64, reals, &compressed));
  MUST(lq_gauge_new(test_context(), size, NULL, &full));
  MUST(fixture_gauge_plant(full, bad));
  MUST(lq_gauge_layout(compressed, LQ_GAUGE_LEXICOGRAPHIC, &layout));
  g_autofree double *block = naive_gauge_block(bad, lq_gauge_geometry(full));
  REFUSED(lq_gauge_import(compressed, block), status, word);
  REFUSED(lq_gauge_import_as(compressed, &layout, block), status, word);
  REFUSED(lq_gauge_copy(compressed, full), status, word);
  AT_MOST(fixture_gauge_error(compressed, good), 1e-14, "the links from before");

  const lq_border_options options = { sizeof options, .link_reals = reals };
  REFUSED(lq_gauge_set_border(full, &options), status, word);
  MUST(fixture_gauge_import(full, good));
  MUST(lq_gauge_set_border(full, &options));
  MUST(fixture_gauge_plant(full, bad));
  REFUSED(lq_gauge_plaquette(full, NULL, NULL, NULL), status, word);
}

TEST(broken_links, compression_changes_no_link) {
  g_autofree naive_gauge *links = naive_gauge_new(size, NAIVE_RANDOM, 5);
  naive_gauge_open(links);
  refuse_compression(links, 8, LQ_ERR_ARGUMENT, "zero links");
  for (int i = 0; i < 9; i++) links->links[5].e[i] *= -1; /* a staggered sign */
  refuse_compression(links, 12, LQ_ERR_ARGUMENT, "SU(3)");
  links->links[5].e[8] = NAN; /* in the row that is not stored */
  refuse_compression(links, 12, LQ_ERR_INPUT, "finite");
}
