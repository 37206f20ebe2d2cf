/* Trying every plugin, for `lattiq backends`. */
#include "core/context/context.h"

typedef struct survey {
  lq_context *context;
  void (*visit)(void *user, const lq_plugin_report *report);
  void *user;
} survey;

static void survey_file(void *data, const char *name, const char *path) {
  const survey *self = data;
  lq_plugin_report report = { .name = name, .path = path, .kind = "unknown" };
  const lq_plugin *plugin = NULL;
  lq_backend backend = { 0 };
  char words[LQ_MESSAGE_BYTES];
  lq_status status = lq_plugin_load(path, &plugin);
  if (status == LQ_OK) report.kind = plugin->device ? "backend" : "communicator";
  if (status == LQ_OK && plugin->device) status = lq_backend_open(self->context, plugin, &backend);
  report.usable = status == LQ_OK;
  if (!report.usable) {
    g_strlcpy(words, lq_last_error(), sizeof words);
    report.reason = words;
  } else if (backend.plugin) {
    lq_backend_describe(&backend, words, sizeof words);
    report.capabilities = words;
    report.device = backend.info.name;
  }
  self->visit(self->user, &report);
  lq_backend_close(&backend);
}

lq_status lq_plugins_survey(void (*visit)(void *user, const lq_plugin_report *report), void *user) {
  LQ_REQUIRE(visit);
  g_auto(lq_context) context;
  lq_context_init(&context, &LQ_INIT(lq_context_options));
  return lq_plugin_visit_files(survey_file, &(survey){ &context, visit, user });
}
