/* Contexts, lattices, halo plans and the communicator's files, without memory. */
#include "core/lattice/exchange.h"
#include "tests/support/starve.h"

static const int size[4] = { 2, 2, 2, 12 };

static lq_status start_job(lq_context *context, void *user, double *result) {
  g_autoptr(lq_context) other = NULL;
  LQ_TRY(lq_context_new(user, &other));
  lq_backend *helper = NULL;
  AGAIN(lq_context_helper(other, &helper));
  CU_ASSERT_STRING_EQUAL(lq_context_backend(other), lq_context_backend(context));
  *result = lq_context_rank_count(other);
  return LQ_OK;
}

TEST(starve_context, starting) {
  lq_context_options options = LQ_INIT(lq_context_options);
  starve("starting a context", NULL, start_job, &options);
  options.backend = lq_context_backend(test_context());
  starve("starting a named backend", NULL, start_job, &options);
}

static lq_status plan_job(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  lq_geometry geometry;
  g_autoptr(lq_lattice) lattice = NULL;
  lq_exchange *exchange = NULL;
  AGAIN(lq_context_geometry(context, size, &geometry));
  AGAIN(lq_lattice_get(context, size, &lattice));
  AGAIN(lq_exchange_find(lattice, &context->backend, (size_t[8]){ [6] = 256, [7] = 256 }, &exchange));
  LQ_TRY(lq_exchange_start(exchange));
  LQ_TRY(lq_exchange_finish(exchange));
  const int rank = lq_context_rank(context);
  const int count = lq_context_rank_count(context);
  const double token = 1 + rank;
  LQ_TRY(lq_swap(&context->host, (rank + 1) % count, &token, (rank + count - 1) % count, result, sizeof token));
  *result *= geometry.local[3];
  return LQ_OK;
}

TEST(starve_context, lattices_and_plans) {
  starve("a halo plan", &(lq_context_options){ sizeof(lq_context_options), .self_halo = 8 }, plan_job, NULL);
}

static lq_status file_job(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  lq_file *file = NULL;
  uint64_t length = 0;
  LQ_TRY(context->comm_ops->file_open(context->comm, "/proc/self/exe", false, &length, &file));
  *result = (double)length;
  return context->comm_ops->file_close(context->comm, file);
}

TEST(starve_context, a_shared_file) { starve("opening a file", NULL, file_job, NULL); }

static void note_cpu(void *reason, const lq_plugin_report *report) {
  if (strcmp(report->name, "cpu") == 0) g_strlcpy(reason, report->usable ? "" : report->reason, LQ_MESSAGE_BYTES);
}

static void count_verdict(void *count, const lq_slot_report *report) {
  *(double *)count += report->verdict == LQ_VERDICT_PASSED;
}

static lq_status plugins_job(lq_context *context, G_GNUC_UNUSED void *user, double *result) {
  char reason[LQ_MESSAGE_BYTES] = "it is not listed";
  LQ_TRY(lq_plugins_survey(note_cpu, reason));
  LQ_TRY(lq_context_agree(context, *reason ? LQ_ERR_MEMORY : LQ_OK, reason));
  *result = 0;
  const lq_conformance_options options = { sizeof options, "field.scalars_read", count_verdict, result, NULL };
  return lq_agree(context, lq_plugin_conformance("cpu", &options));
}

TEST(starve_context, surveying_and_checking_plugins) { starve("trying plugins", NULL, plugins_job, NULL); }
