/* Saving and loading eigenvectors. */
#include "core/modes/modes.h"
#include "tests/support/problem.h"
#include "tests/support/scratch.h"

#include <math.h>

static const int size[4] = { 2, 2, 4, 4 };

static naive_field *vectors_of(const rig *r, const lq_modes *modes) {
  g_autoptr(lq_field) field = NULL;
  CU_ASSERT_FATAL(lq_operator_new_field(r->op, LQ_SITES_ALL, 64, lq_modes_count(modes), &field) == LQ_OK);
  CU_ASSERT(lq_modes_get(modes, 0, field) == LQ_OK);
  return fixture_field_gather(field);
}

/* Each rank loads, on its own, what all ranks saved together. */
static void expect_round_trip(problem_action action, lq_eigen_options options, int deflated) {
  g_auto(rig) r = { 0 };
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_modes) saved = NULL;
  g_autoptr(lq_modes) loaded = NULL;
  lq_file_kind kind = LQ_KIND_NONE;
  options.struct_size = sizeof options;
  MUST(rig_init(&r, problem_get(action, size, NAIVE_RANDOM, 1), (rig_options){ 0 }));
  MUST(lq_eigen_solve(r.op, &options, &saved, NULL));
  MUST(lq_modes_save(saved, place.path));
  MUST(lq_file_identify(r.context, place.path, &kind));
  CU_ASSERT_EQUAL(kind, LQ_KIND_MODES);

  g_auto(rig) lone = { 0 };
  MUST(lq_context_new(&(lq_context_options){ sizeof(lq_context_options), .comm = "single", .no_tune = true },
                      &lone.context));
  MUST(fixture_gauge_new(lone.context, r.problem->links, &lone.gauge));
  MUST(lq_operator_new(lone.gauge, &r.problem->options, &lone.op));
  MUST(lq_modes_load(lone.op, place.path, &loaded));
  CU_ASSERT_EQUAL_FATAL(lq_modes_count(loaded), options.count);
  g_autofree naive_field *want = vectors_of(&r, saved);
  g_autofree naive_field *got = vectors_of(&lone, loaded);
  CU_ASSERT(memcmp(got->values, want->values, naive_field_length(want) * sizeof *want->values) == 0);
  for (int k = 0; k < options.count; k++)
    AT_MOST(fabs(lq_modes_values(loaded)[k] / lq_modes_values(saved)[k] - 1), 1e-12, "%s: value %d", r.name, k);

  const lq_status status = lq_deflation_load(lone.op, place.path, NULL);
  REFUSED(status, deflated ? LQ_OK : LQ_ERR_INPUT, deflated ? NULL : "deflation needs");
  CU_ASSERT_EQUAL(lq_modes_count(lq_deflation_modes(lone.op)), deflated);
  for (int k = 0; k < deflated; k++)
    AT_MOST(fabs(lq_modes_values(lq_deflation_modes(lone.op))[k] / lq_modes_values(saved)[k * saved->parts] - 1), 1e-6,
            "%s: deflated value %d", r.name, k);
  MUST(lq_context_synchronize(r.context));
}

TEST(modes_file, round_trip) {
  expect_round_trip(STAGGERED, (lq_eigen_options){ .count = 21 }, 11);
  expect_round_trip(ZMOBIUS, (lq_eigen_options){ .count = 3, .even_odd = true, .precision = 32 }, 3);
  expect_round_trip(CLOVER, (lq_eigen_options){ .count = 2, .largest = true, .precision = 32 }, 0);
}

static void expect_refusal(const rig *r, const char *path, const char *description, const char *word) {
  g_autoptr(lq_field) zero = NULL;
  lq_modes *modes = NULL;
  MUST(lq_operator_new_field(r->op, LQ_SITES_EVEN, 32, 1, &zero));
  MUST(lq_field_write(zero, path,
                      &(lq_field_write_options){ sizeof(lq_field_write_options), .description = description }));
  REFUSED(lq_modes_load(r->op, path, &modes), LQ_ERR_INPUT, word);
}

TEST(modes_file, refuses_other_links_operators_and_files) {
  g_auto(rig) r = { 0 };
  g_auto(scratch) place = scratch_new();
  g_autoptr(lq_gauge) rounded = NULL;
  lq_field_file_info info = LQ_INIT(lq_field_file_info);
  MUST(rig_init(&r, problem_get(WILSON, size, NAIVE_RANDOM, 1), (rig_options){ 0 }));
  MUST(lq_deflation_setup(r.op, &(lq_deflation_options){ sizeof(lq_deflation_options), 2, 16 }));
  MUST(lq_modes_save(lq_deflation_modes(r.op), place.path));
  REFUSED(lq_deflation_load(r.op, place.path, &(lq_deflation_options){ sizeof(lq_deflation_options), .count = 3 }),
          LQ_ERR_INPUT, "holds 2");
  MUST(lq_operator_set_mass(r.op, 0.11));
  REFUSED(lq_deflation_load(r.op, place.path, NULL), LQ_ERR_INPUT,
          "'wilson mass=0.1', and this one is 'wilson mass=0.11'");
  MUST(lq_operator_set_mass(r.op, 0.1));

  g_autofree naive_gauge *links = naive_gauge_copy(r.problem->links);
  links->links[77] = links->links[78];
  MUST(fixture_gauge_import(r.gauge, links));
  REFUSED(lq_deflation_load(r.op, place.path, NULL), LQ_ERR_INPUT, "other links");
  MUST(lq_gauge_new(r.context, size, &(lq_gauge_options){ sizeof(lq_gauge_options), .precision = 32 }, &rounded));
  MUST(fixture_gauge_import(rounded, r.problem->links));
  MUST(lq_gauge_copy(r.gauge, rounded));
  MUST(lq_deflation_load(r.op, place.path, NULL));

  MUST(lq_field_probe(r.context, place.path, &info));
  expect_refusal(&r, place.path, info.description, "no eigenvector;");
  expect_refusal(&r, place.path, "a propagator", "no eigenvectors");
  expect_refusal(&r, place.path, "lattiq eigenvectors, version 10; end: lowest", "newer");
  expect_refusal(&r, place.path, "lattiq eigenvectors, version 1; end: lowest; links: 1 2", "damaged");
}
