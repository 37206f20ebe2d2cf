/* Trying every plugin, for `lattiq backends`. */
#include "core/context.h"

static void survey_file(lq_context *context, const lq_plugin_file *file,
                        void (*visit)(void *, const lq_plugin_report *), void *user) {
  lq_plugin_report report = { .name = file->name, .path = file->path, .kind = "unknown" };
  const lq_plugin *plugin = NULL;
  lq_backend backend = { 0 };
  g_autofree char *capabilities = NULL;
  lq_status status = lq_plugin_load(file->path, &plugin);
  if (status == LQ_OK) report.kind = plugin->device ? "backend" : "communicator";
  if (status == LQ_OK && plugin->device) status = lq_backend_open(context, plugin, &backend);
  if (backend.plugin) {
    report.device = backend.info.name;
    capabilities = lq_backend_describe(&backend);
    report.capabilities = capabilities;
  }
  g_autofree char *reason = status == LQ_OK ? NULL : g_strdup(lq_last_error());
  report.usable = status == LQ_OK;
  report.reason = reason;
  visit(user, &report);
  lq_backend_close(&backend);
}

void lq_plugins_survey(void (*visit)(void *user, const lq_plugin_report *report), void *user) {
  g_autoptr(lq_context) context = lq_context_new_bare(&LQ_INIT(lq_context_options));
  g_autoptr(GPtrArray) files = lq_plugin_files();
  for (guint i = 0; i < files->len && visit; i++) survey_file(context, g_ptr_array_index(files, i), visit, user);
}
