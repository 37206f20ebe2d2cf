/* A GPU walks a large batch in its own order, with the links in shared memory, and spreads a small hop over more
 * threads. Neither must change a bit. */
#include "core/operator/operator.h"
#include "tests/support/problem.h"

enum { BATCH = 12 };

static void check_against_singles(lq_gauge *gauge, problem_action action, int precision) {
  const lq_operator_options options = problem_options(action);
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) in = NULL;
  g_autoptr(lq_field) out = NULL;
  g_autoptr(lq_field) one = NULL;
  g_autoptr(lq_field) want = NULL;
  MUST(lq_operator_new(gauge, &options, &op));
  const lq_field_shape *shape = &op->shape;
  g_autofree naive_field *values =
    naive_field_random(lq_gauge_geometry(gauge)->global,
                       (naive_shape){ BATCH, shape->flavours, shape->ls, shape->spins, shape->colours }, 1);
  MUST(fixture_field_new(test_context(), values, LQ_SITES_EVEN, precision, &in));
  MUST(lq_operator_new_field(op, LQ_SITES_EVEN, precision, 1, &one));
  MUST(lq_field_new_like(in, &out));
  MUST(lq_field_new_like(one, &want));
  MUST(lq_operator_apply_scaled(op, out, in, false));
  for (int v = 1; v < BATCH; v += 5) {
    double norm = 0;
    double difference = 1;
    MUST(lq_field_copy_vectors(one, 0, in, v, 1));
    MUST(lq_operator_apply_scaled(op, want, one, false));
    MUST(lq_field_norm2(want, &norm));
    MUST(lq_field_copy_vectors(one, 0, out, v, 1));
    MUST(lq_field_axpby(one, (const double[]){ -1, 0 }, want, (const double[]){ 1, 0 }));
    MUST(lq_field_norm2(one, &difference));
    CU_ASSERT(norm > 0);
    /* Copying a vector of 16 bits rounds it again. */
    AT_MOST(sqrt(difference / norm), precision == 16 ? 1e-4 : 0, "action %d, %d bits, vector %d", action, precision, v);
  }
}

TEST(large_batch, equals_its_vectors_one_by_one) {
  static const problem_action actions[] = { WILSON, CLOVER, TWISTED_CLOVER, HISQ };
  if (!test_context()->backend.info.accelerator) SKIP("only a GPU has another way for a large batch");
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), (const int[]){ 16, 16, 16, 18 * lq_context_rank_count(test_context()) }, NULL,
                    &gauge));
  MUST(lq_gauge_randomize(gauge, 1));
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
    for (int precision = 16; precision <= 64; precision *= 2) check_against_singles(gauge, actions[i], precision);
}

/* Here one vector is spread, and the batch is not. */
TEST(large_batch, equals_small_vectors_one_by_one) {
  static const problem_action actions[] = { TWISTED_CLOVER, ASQTAD, MOBIUS_GPARITY };
  if (!test_context()->backend.info.accelerator) SKIP("only a GPU has another way for a small hop");
  g_autoptr(lq_gauge) gauge = NULL;
  MUST(lq_gauge_new(test_context(), (const int[]){ 4, 6, 6, 6 * lq_context_rank_count(test_context()) }, NULL, &gauge));
  MUST(lq_gauge_randomize(gauge, 1));
  for (size_t i = 0; i < G_N_ELEMENTS(actions); i++)
    for (int precision = 16; precision <= 64; precision *= 2) check_against_singles(gauge, actions[i], precision);
}
