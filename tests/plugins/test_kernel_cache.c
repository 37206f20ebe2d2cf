/* The cuda plugin's cache of kernels, with the real compiler and no GPU. */
#include "core/field/field.h"
#include "tests/support/fixture.h"
#include "tests/support/scratch.h"

#include <glib/gstdio.h>

typedef struct outcome {
  lq_status status;
  bool compiled, warned;
} outcome;

/* A job of one small kernel, with the cache in this folder. */
static outcome run_job(const char *folder, const char *architecture) {
  g_auto(fixture_variable) cache = fixture_setenv("LATTIQ_CACHE", folder);
  g_autoptr(GString) log = g_string_new(NULL);
  lq_context_options options = LQ_INIT(lq_context_options);
  lq_field_shape shape = LQ_INIT(lq_field_shape);
  options.backend = "cuda";
  options.compile_for = architecture;
  options.log_level = LQ_LOG_VERBOSE;
  options.log = fixture_log;
  options.user = log;
  lq_context *context = NULL;
  lq_field *field = NULL;
  lq_status status = lq_context_new(&options, &context);
  if (status == LQ_OK) status = lq_field_new(context, (const int[]){ 4, 4, 4, 4 }, &shape, &field);
  if (status == LQ_OK) status = lq_field_zero(field);
  lq_field_free(field);
  lq_context_free(context);
  return (outcome){ status, strstr(log->str, "compiled algebra") != NULL, strstr(log->str, "other users") != NULL };
}

#define FILL_OR_SKIP(place)                                                                                            \
  do {                                                                                                                 \
    SKIP_UNLESS_ALONE();                                                                                               \
    const outcome first = run_job((place).folder, "sm_90");                                                            \
    if (first.status == LQ_ERR_ARGUMENT && strstr(lq_last_error(), "no backend")) SKIP("there is no cuda plugin");     \
    MUST(first.status);                                                                                                \
    CU_ASSERT(first.compiled);                                                                                         \
  } while (0)

static bool compiles(const scratch *place, const char *architecture) {
  const outcome result = run_job(place->folder, architecture);
  CU_ASSERT_EQUAL(result.status, LQ_OK);
  return result.compiled;
}

TEST(kernel_cache, serves_only_its_own_architecture) {
  g_auto(scratch) place = scratch_new();
  FILL_OR_SKIP(place);
  CU_ASSERT(!compiles(&place, "sm_90"));
  CU_ASSERT(compiles(&place, "sm_80"));
  CU_ASSERT_EQUAL(scratch_count(&place), 2);
  REFUSED(run_job(place.folder, "hopper").status, LQ_ERR_ARGUMENT, "sm_90");
}

TEST(kernel_cache, damage_is_a_miss_and_is_mended) {
  g_auto(scratch) place = scratch_new();
  FILL_OR_SKIP(place);
  g_autofree char *path = scratch_only_entry(&place);
  for (int damage = 0; damage < 3; damage++) {
    g_autoptr(GString) bytes = scratch_get(path);
    if (damage == 0) bytes->str[bytes->len - 9] ^= 4;
    if (damage > 0) g_string_truncate(bytes, damage == 1 ? bytes->len / 2 : 0);
    scratch_put(path, bytes);
    CU_ASSERT(compiles(&place, "sm_90"));
  }
  CU_ASSERT(!compiles(&place, "sm_90"));
}

TEST(kernel_cache, an_entry_under_another_key_is_a_miss) {
  g_auto(scratch) place = scratch_new();
  g_auto(scratch) other = scratch_new();
  FILL_OR_SKIP(place);
  CU_ASSERT(compiles(&other, "sm_80"));
  g_autofree char *path = scratch_only_entry(&place);
  g_autofree char *other_path = scratch_only_entry(&other);
  CU_ASSERT_EQUAL(g_rename(other_path, path), 0);
  CU_ASSERT(compiles(&place, "sm_90"));
}

TEST(kernel_cache, nothing_is_loaded_that_others_can_write) {
  g_auto(scratch) place = scratch_new();
  FILL_OR_SKIP(place);
  g_autofree char *path = scratch_only_entry(&place);
  CU_ASSERT_EQUAL(g_chmod(path, 0666), 0);
  CU_ASSERT(compiles(&place, "sm_90"));
  CU_ASSERT(!compiles(&place, "sm_90"));
  CU_ASSERT_EQUAL(g_chmod(place.folder, 0777), 0);
  const outcome shared = run_job(place.folder, "sm_90");
  CU_ASSERT(shared.compiled && shared.warned);
  REFUSED(shared.status, LQ_ERR_OUTPUT, "LATTIQ_CACHE"); /* filling the cache was this job's whole purpose */
}

static lq_status rehearse_solve(const lq_context_options *options) {
  const lq_operator_options quark = { .struct_size = sizeof quark, .action = LQ_STAGGERED, .mass = 1 };
  const lq_solve_options solve = { .struct_size = sizeof solve, .inner_precision = 64 };
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_operator) op = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  LQ_TRY(lq_context_new(options, &context));
  LQ_TRY(lq_gauge_new(context, (const int[]){ 4, 4, 4, 4 }, NULL, &gauge));
  LQ_TRY(lq_operator_new(gauge, &quark, &op));
  LQ_TRY(lq_operator_new_field(op, LQ_SITES_ALL, 64, 1, &b));
  LQ_TRY(lq_field_new_like(b, &x));
  return lq_solve(op, x, b, &solve, NULL);
}

TEST(kernel_cache, is_filled_by_all_threads_in_a_first_solve) {
  g_auto(scratch) place = scratch_new();
  FILL_OR_SKIP(place);
  g_auto(fixture_variable) cache = fixture_setenv("LATTIQ_CACHE", place.folder);
  g_autoptr(GString) log = g_string_new(NULL);
  const lq_context_options options = { .struct_size = sizeof options,
                                       .backend = "cuda",
                                       .compile_for = "sm_90",
                                       .threads = 3,
                                       .log_level = LQ_LOG_VERBOSE,
                                       .log = fixture_log,
                                       .user = log };
  MUST(rehearse_solve(&options));
  CU_ASSERT(strstr(log->str, "foreseen, for 3 threads") && strstr(log->str, "compiled hop/64"));
  CU_ASSERT(!strstr(log->str, "not foreseen") && !strstr(log->str, "cannot be foreseen"));
  g_string_truncate(log, 0);
  MUST(rehearse_solve(&options));
  CU_ASSERT(!strstr(log->str, "foreseen") && !strstr(log->str, "compiled"));
}
