/* The log and progress callbacks. */
#include "core/context/context.h"

static bool is_heard(const lq_context *context, lq_log_level level) {
  return context->options.log && level <= context->options.log_level && context->ranks.rank == 0;
}

void lq_log_list(const lq_context *context, lq_log_level level, const char *format, va_list arguments) {
  if (!is_heard(context, level)) return;
  char line[LQ_MESSAGE_BYTES];
  g_vsnprintf(line, sizeof line, format, arguments);
  context->options.log(context->options.user, level, line);
}

void lq_log(const lq_context *context, lq_log_level level, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  lq_log_list(context, level, format, arguments);
  va_end(arguments);
}

/* FNV-1a */
static uint64_t hash_of(const char *text) {
  uint64_t hash = 0xcbf29ce484222325U;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001b3U;
  return hash;
}

void lq_log_once(lq_context *context, lq_log_level level, const char *format, ...) {
  if (!is_heard(context, level)) return;
  char line[LQ_MESSAGE_BYTES];
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  const uint64_t hash = hash_of(line);
  for (size_t i = 0; i < MIN(context->said_count, G_N_ELEMENTS(context->said)); i++)
    if (context->said[i] == hash) return;
  context->said[context->said_count++ % G_N_ELEMENTS(context->said)] = hash;
  lq_log(context, level, "%s", line);
}

static lq_status ask_to_go_on(const lq_context *context, const char *task, double done) {
  const lq_context_options *options = &context->options;
  if (!options->progress || options->progress(options->user, task, CLAMP(done, 0, 1))) return LQ_OK;
  return lq_fail(LQ_ERR_CANCELLED, "%.*s was cancelled", (int)strcspn(task, ":"), task);
}

lq_status lq_progress(lq_context *context, const char *task, double done) {
  return lq_agree(context, ask_to_go_on(context, task, done));
}

lq_status lq_progress_before_sum(lq_context *context, const char *task, double done) {
  return lq_defer(context, ask_to_go_on(context, task, done));
}
