#include "tests/support/starve.h"

#include "core/driver/device.h"

#include <math.h>
#include <unistd.h>

static long host_allocations_to_failure = -1;

static bool may_allocate(void) { return host_allocations_to_failure < 0 || host_allocations_to_failure-- > 0; }

/* These take the place of GLib's, for the plugins too. They are the only allocators that return a failure. */
__attribute__((visibility("default"))) gpointer g_try_malloc(gsize n_bytes) {
  return n_bytes > 0 && may_allocate() ? malloc(n_bytes) : NULL;
}

__attribute__((visibility("default"))) gpointer g_try_malloc0_n(gsize n_blocks, gsize n_block_bytes) {
  return n_blocks > 0 && n_block_bytes > 0 && may_allocate() ? calloc(n_blocks, n_block_bytes) : NULL;
}

bool starved_together(lq_status status) {
  return status == LQ_ERR_MEMORY && REFUSED(status, LQ_ERR_MEMORY, "bytes") &&
         lq_context_agree(test_context(), LQ_OK, NULL) == LQ_OK;
}

bool limit_address_space(rlim_t room, struct rlimit *before) {
  g_autofree char *pages = NULL;
  if (!g_file_get_contents("/proc/self/statm", &pages, NULL, NULL) || getrlimit(RLIMIT_AS, before) != 0) return false;
  const rlim_t limit = g_ascii_strtoull(pages, NULL, 10) * (rlim_t)getpagesize() + room;
  CU_ASSERT_EQUAL(setrlimit(RLIMIT_AS, &(struct rlimit){ MIN(limit, before->rlim_cur), before->rlim_max }), 0);
  return true;
}

int open_files(void) {
  int count = 0;
  g_autoptr(GDir) descriptors = g_dir_open("/proc/self/fd", 0, NULL);
  while (descriptors && g_dir_read_name(descriptors)) count++;
  return count;
}

static size_t held_bytes(lq_context *context) {
  lq_memory_usage usage = LQ_INIT(lq_memory_usage);
  CU_ASSERT(lq_context_release_memory(context) == LQ_OK && lq_context_memory(context, &usage) == LQ_OK);
  return usage.used;
}

typedef struct famine {
  const char *name;
  lq_context *context;
  starved_job job;
  void *user;
  double result; /* these three are an undisturbed run's */
  size_t held;
  int files;
} famine;

/* Fail allocation number @p n. Says whether the job got that far. */
static bool run_starved(const famine *self, long *countdown, long n, const char *kind) {
  lq_context *context = self->context;
  const bool starved = lq_context_rank(context) == lq_context_rank_count(context) - 1;
  double result = NAN;
  *countdown = starved ? n : -1;
  lq_status status = self->job(context, self->user, &result);
  if (status == LQ_OK) status = lq_context_synchronize(context);
  double reached = starved && *countdown < 0;
  *countdown = -1;
  g_autofree char *what = g_strdup_printf("%s without %s allocation %ld", self->name, kind, n);
  if (status == LQ_OK)
    AT_MOST(fabs(result - self->result), 1e-9 * fabs(self->result), "%s: the result's error", what);
  else
    test_status(status, LQ_ERR_MEMORY, "bytes", what, __FILE__, __LINE__);
  CU_ASSERT(lq_reduce(context, &reached, 1, LQ_REDUCE_MAX) == LQ_OK && (reached > 0 || status == LQ_OK));
  AT_MOST((double)held_bytes(context), (double)self->held, "%s: the bytes left on the backend", what);
  AT_MOST(open_files(), self->files, "%s: the open files", what);
  return reached > 0;
}

void starve(const char *name, const lq_context_options *options, starved_job job, void *user) {
  g_autoptr(lq_context) context = NULL;
  lq_context_options start = options ? *options : LQ_INIT(lq_context_options);
  start.no_tune = true;
  MUST(lq_context_new(&start, &context));
  famine self = { .name = name, .context = context, .job = job, .user = user };
  MUST(job(context, user, &self.result));
  CU_ASSERT(isfinite(self.result) && self.result != 0);
  self.held = held_bytes(context);
  self.files = open_files();

  long n = 0;
  while (run_starved(&self, &host_allocations_to_failure, n, "host")) n++;
  CU_ASSERT(n > 0);
  if (!lq_backend_table(&context->backend, LQ_TABLE_DRIVER)) return; /* only the core's pool has this counter */
  for (n = 0; run_starved(&self, &context->backend.device->allocations_to_failure, n, "backend");) n++;
}
