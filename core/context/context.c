/* A context's life, and what can be asked of it. start.c makes one. */
#include "core/context/context.h"

static void G_GNUC_PRINTF(3, 4) host_log(const lq_host *host, lq_log_level level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lq_log_list((const lq_context *)host, level, format, arguments);
  va_end(arguments);
}

void lq_context_init(lq_context *context, const lq_context_options *options) {
  *context = (lq_context){
    .host = { LQ_TABLE_HEAD(lq_host), .fail = lq_fail, .log = host_log, .swap = lq_swap, .allocate = lq_allocate },
    .references = 1,
    .options = *options,
    .comm_ops = &lq_single_comm_ops,
    .ranks = { .struct_size = sizeof(lq_comm_info), .size = 1, .node_size = 1 },
  };
  context->options.backend = context->options.comm = NULL;
  if (options->log_level == LQ_LOG_DEFAULT) context->options.log_level = LQ_LOG_INFO;
}

void lq_context_clear(lq_context *context) {
  if (context->lattices) context->free_lattices(context);
  lq_backend_close(&context->helper);
  lq_backend_close(&context->backend);
  context->comm_ops->close(context->comm);
}

void lq_context_free(lq_context *context) {
  if (!context || --context->references > 0) return;
  lq_context_clear(context);
  g_free(context);
}

lq_status lq_context_worker(lq_context *context, const char *purpose, lq_backend **out) {
  *out = &context->backend;
  if (context->backend.kernels) return LQ_OK;
  lq_log_once(context, LQ_LOG_INFO,
              "the %s backend lacks the '" LQ_TABLE_KERNEL "' table, so the cpu plugin is used for %s",
              lq_context_backend(context), purpose);
  return lq_context_helper(context, out);
}

lq_status lq_context_helper(lq_context *context, lq_backend **out) {
  *out = &context->helper;
  if (context->helper.plugin) return LQ_OK;
  const lq_status status = lq_agree(context, lq_backend_open_named(context, "cpu", &context->helper));
  if (status != LQ_OK) lq_backend_close(&context->helper);
  return status;
}

const char *lq_context_backend(const lq_context *context) { return context ? context->backend.plugin->name : NULL; }
const char *lq_context_device(const lq_context *context) { return context ? context->backend.info.name : NULL; }
bool lq_context_is_accelerated(const lq_context *context) { return context && context->backend.info.accelerator; }
int lq_context_rank(const lq_context *context) { return context ? context->ranks.rank : 0; }
int lq_context_rank_count(const lq_context *context) { return context ? context->ranks.size : 0; }

lq_status lq_context_synchronize(lq_context *context) {
  LQ_REQUIRE(context);
  const lq_device_ops *ops = context->backend.plugin->device;
  return lq_agree(context, ops->synchronize ? ops->synchronize(context->backend.device) : LQ_OK);
}

static lq_status report_memory(const lq_backend *backend, bool release, lq_memory_usage *usage) {
  const lq_device_ops *ops = backend->plugin->device;
  *usage = LQ_INIT(lq_memory_usage);
  usage->available = SIZE_MAX;
  return lq_agree(backend->context, ops->memory ? ops->memory(backend->device, release, usage) : LQ_OK);
}

lq_status lq_context_memory(lq_context *context, lq_memory_usage *out) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(out);
  lq_memory_usage usage;
  LQ_TRY(report_memory(&context->backend, false, &usage));
  return LQ_WRITE_STRUCT(out, &usage);
}

lq_status lq_least_available(lq_context *context, double *bytes) {
  lq_memory_usage usage;
  LQ_TRY(report_memory(&context->backend, false, &usage));
  double negated = -(double)usage.available;
  LQ_TRY(lq_reduce(context, &negated, 1, LQ_REDUCE_MAX));
  *bytes = -negated;
  return LQ_OK;
}

lq_status lq_context_release_pools(lq_context *context) {
  lq_memory_usage usage;
  if (context->helper.plugin) LQ_TRY(report_memory(&context->helper, true, &usage));
  return report_memory(&context->backend, true, &usage);
}

lq_status lq_context_measure_limits(lq_context *context, double *bandwidth, double *flops) {
  LQ_REQUIRE(context);
  LQ_REQUIRE(bandwidth);
  LQ_REQUIRE(flops);
  const lq_device_ops *ops = context->backend.plugin->device;
  if (!ops->measure_limits)
    return lq_fail(LQ_ERR_UNSUPPORTED, "the %s backend cannot measure its limits: it lacks device.measure_limits",
                   lq_context_backend(context));
  return lq_agree(context, ops->measure_limits(context->backend.device, bandwidth, flops));
}
