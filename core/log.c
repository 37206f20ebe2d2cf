/* The log and progress callbacks. */
#include "core/context.h"

void lq_log_list(const lq_context *context, lq_log_level level, const char *format, va_list arguments) {
  const lq_context_options *options = &context->options;
  if (!options->log || level > options->log_level || context->ranks.rank != 0) return;
  g_autofree char *line = g_strdup_vprintf(format, arguments);
  options->log(options->user, level, line);
}

void lq_log(const lq_context *context, lq_log_level level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lq_log_list(context, level, format, arguments);
  va_end(arguments);
}

void lq_log_once(lq_context *context, lq_log_level level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  char *line = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  if (g_hash_table_add(context->said, line)) lq_log(context, level, "%s", line);
}

lq_status lq_progress(lq_context *context, const char *task, double done) {
  const lq_context_options *options = &context->options;
  const bool stop = options->progress && !options->progress(options->user, task, CLAMP(done, 0, 1));
  return lq_agree(context, stop ? lq_fail(LQ_ERR_CANCELLED, "%s was cancelled", task) : LQ_OK);
}
