/* A context's options, its log, and contexts in the threads of an application. */
#include "tests/support/fixture.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

static lq_status start_with(lq_context_options options) {
  g_autoptr(lq_context) context = NULL;
  options.struct_size = sizeof options;
  return lq_context_new(&options, &context);
}

TEST(context, bad_options_are_named) {
  REFUSED(start_with((lq_context_options){ .threads = -1 }), LQ_ERR_ARGUMENT, "threads");
  REFUSED(start_with((lq_context_options){ .self_halo = 16 }), LQ_ERR_ARGUMENT, "self_halo");
  REFUSED(start_with((lq_context_options){ .halo_depth = -1 }), LQ_ERR_ARGUMENT, "halo_depth");
  REFUSED(start_with((lq_context_options){ .log_level = LQ_LOG_VERBOSE + 1 }), LQ_ERR_ARGUMENT, "log_level");
  REFUSED(lq_plugins_survey(NULL, NULL), LQ_ERR_ARGUMENT, "visit");
}

static void count_line(void *count, G_GNUC_UNUSED lq_log_level level, G_GNUC_UNUSED const char *line) {
  ++*(int *)count;
}

TEST(context, says_some_lines_once_and_loses_none) {
  enum { LINES = 1000 };
  int count = 0;
  g_auto(lq_context) context;
  lq_context_init(&context, &(lq_context_options){ .log = count_line, .user = &count });
  for (int i = 0; i < LINES; i++) {
    lq_log_once(&context, LQ_LOG_INFO, "line %d", i);
    lq_log_once(&context, LQ_LOG_INFO, "line %d", MAX(0, i - 100));
  }
  CU_ASSERT_EQUAL(count, LINES);
}

TEST(context, releases_the_pool_of_the_cpu_plugin_beside_it) {
  g_autoptr(lq_context) context = NULL;
  g_autoptr(lq_lattice) lattice = NULL;
  lq_backend *helper = NULL;
  lq_field *field = NULL;
  MUST(lq_context_new(NULL, &context));
  MUST(lq_context_helper(context, &helper));
  MUST(lq_lattice_get(context, (int[]){ 2, 2, 2, 12 }, &lattice));
  MUST(lq_field_create(lattice, helper, &(lq_field_shape){ sizeof(lq_field_shape), LQ_SITES_ALL, 64, 1, 4, 3, 1, 1 },
                       &field));
  lq_field_free(field);
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  MUST(helper->plugin->device->memory(helper->device, false, &usage));
  CU_ASSERT(usage.pooled > 0);
  MUST(lq_context_release_memory(context));
  MUST(helper->plugin->device->memory(helper->device, false, &usage));
  CU_ASSERT_EQUAL(usage.pooled, 0);
}

/* One thread's work. CUnit cannot be called from there. */
typedef struct errand {
  const char *backend;
  int length; /* of the lattice in t */
  pthread_barrier_t *meeting;
  lq_status status;
  double plaquette, norm;
  char message[LQ_MESSAGE_BYTES];
} errand;

static lq_status generate_and_solve(errand *self, lq_context *context) {
  const int size[4] = { 4, 4, 4, self->length };
  g_autofree naive_field *source = naive_field_random(size, (naive_shape){ 1, 1, 1, 4, 3 }, 1);
  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_field) b = NULL;
  g_autoptr(lq_field) x = NULL;
  lq_chain *chain = NULL;
  lq_operator *op = NULL;
  LQ_TRY(lq_gauge_new(context, size, NULL, &gauge));
  LQ_TRY(lq_chain_new(gauge, &(lq_chain_options){ sizeof(lq_chain_options), .beta = 6, .overrelax = 1 }, &chain));
  lq_status status = lq_chain_update(chain, 2);
  lq_chain_free(chain);
  LQ_TRY(status);
  LQ_TRY(lq_gauge_plaquette(gauge, &self->plaquette, NULL, NULL));
  LQ_TRY(fixture_field_new(context, source, LQ_SITES_ALL, 64, &b));
  LQ_TRY(lq_field_new_like(b, &x));
  LQ_TRY(
    lq_operator_new(gauge, &(lq_operator_options){ sizeof(lq_operator_options), LQ_CLOVER, .mass = 1, .csw = 1 }, &op));
  status = lq_solve(op, x, b, NULL, NULL);
  lq_operator_free(op);
  return status == LQ_OK ? lq_field_norm2(x, &self->norm) : status;
}

static void *run_errand(void *data) {
  errand *self = data;
  const lq_context_options options = { sizeof options, self->backend, "single", .self_halo = 8, .no_tune = true };
  g_autoptr(lq_context) context = NULL;
  lq_geometry geometry;
  if (self->meeting) pthread_barrier_wait(self->meeting);
  self->status = lq_context_new(&options, &context);
  if (self->status == LQ_OK) self->status = generate_and_solve(self, context);
  if (self->status == LQ_OK) lq_context_geometry(context, (int[]){ 2, 2, 2, self->length + 1 }, &geometry);
  if (self->meeting) pthread_barrier_wait(self->meeting);
  g_strlcpy(self->message, lq_last_error(), sizeof self->message);
  return NULL;
}

TEST(context_threads, two_at_once_get_what_each_gets_alone) {
  pthread_barrier_t meeting;
  pthread_t thread;
  errand alone[2] = { { lq_context_backend(test_context()), .length = 4 }, { "cpu", .length = 8 } };
  errand together[2] = { alone[0], alone[1] };
  together[0].meeting = together[1].meeting = &meeting;
  CU_ASSERT_FATAL(pthread_barrier_init(&meeting, NULL, 2) == 0);
  CU_ASSERT_FATAL(pthread_create(&thread, NULL, run_errand, &together[1]) == 0);
  run_errand(&together[0]);
  pthread_join(thread, NULL);
  pthread_barrier_destroy(&meeting);
  for (int i = 0; i < 2; i++) {
    run_errand(&alone[i]);
    AT_MOST(alone[i].status + together[i].status, 0, "'%s' and '%s'", alone[i].message, together[i].message);
    CU_ASSERT(alone[i].plaquette > 0 && together[i].plaquette == alone[i].plaquette);
    CU_ASSERT(alone[i].norm > 0 && together[i].norm == alone[i].norm);
    CU_ASSERT_PTR_NOT_NULL(strstr(together[i].message, i == 0 ? "2x2x2x5" : "2x2x2x9"));
  }
}

static bool solves_on(lq_context *context, double norm) {
  errand job = { .length = 4 };
  return generate_and_solve(&job, context) == LQ_OK && job.norm == norm;
}

TEST(context_threads, a_forked_child_is_refused_the_gpu) {
  SKIP_UNLESS_ALONE();
  if (!lq_context_is_accelerated(test_context()) || strstr(lq_context_device(test_context()), "Emulated"))
    SKIP("it needs a real GPU");
  errand parent = { .length = 4 };
  MUST(generate_and_solve(&parent, test_context()));
  const pid_t child = fork();
  if (child == 0) {
    alarm(60); /* ends a hang */
    errand job = { .length = 4 };
    _exit(generate_and_solve(&job, test_context()) != LQ_OK && strstr(lq_last_error(), "forked") ? 0 : 1);
  }
  int status = -1;
  CU_ASSERT(child > 0 && waitpid(child, &status, 0) == child);
  CU_ASSERT_EQUAL(status, 0);
  CU_ASSERT(solves_on(test_context(), parent.norm));
}

TEST(context_threads, a_forked_child_can_solve) {
  SKIP_UNLESS_ALONE();
  const lq_context_options options = { sizeof options, "cpu", "single", .threads = 2 };
  g_autoptr(lq_context) inherited = NULL;
  errand parent = { .length = 4 };
  MUST(lq_context_new(&options, &inherited));
  MUST(generate_and_solve(&parent, inherited));
  const pid_t child = fork();
  if (child == 0) {
    alarm(60); /* ends a hang */
    lq_context *fresh = NULL;
    const bool good = solves_on(inherited, parent.norm) && lq_context_new(&options, &fresh) == LQ_OK &&
                      solves_on(fresh, parent.norm) && g_str_has_suffix(lq_context_device(fresh), " 1 thread");
    _exit(good ? 0 : 1);
  }
  int status = -1;
  CU_ASSERT(child > 0 && waitpid(child, &status, 0) == child);
  CU_ASSERT_EQUAL(status, 0);
  CU_ASSERT(solves_on(inherited, parent.norm));
}
