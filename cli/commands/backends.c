/* lattiq backends */
#include "cli/frame/options.h"
#include "cli/frame/output.h"

typedef struct listing {
  cli_run *cli;
  JsonArray *plugins;
} listing;

static void list_plugin(void *user, const lq_plugin_report *report) {
  const listing *list = user;
  cli_run *cli = list->cli;
  JsonObject *entry = cli_json_append_object(list->plugins);
  cli_json_text(entry, "name", report->name);
  json_object_set_boolean_member(entry, "usable", report->usable);
  cli_json_text(entry, "reason", report->reason);
  cli_json_text(entry, "kind", report->kind);
  cli_json_text(entry, "path", report->path);
  cli_json_text(entry, "device", report->device);
  cli_json_text(entry, "capabilities", report->capabilities);

  cli_print(cli, "%s (%s): %s\n", report->name, report->kind, report->usable ? "usable" : "cannot run");
  cli_fact(cli, "  path", "%s", report->path);
  if (report->reason) cli_fact(cli, "  reason", "%s", report->reason);
  if (report->device) cli_fact(cli, "  device", "%s", report->device);
  if (report->capabilities) cli_fact(cli, "  capabilities", "%s", report->capabilities);
  cli_print(cli, "\n");
}

static lq_status run(cli_run *cli) {
  /* The list is most needed when nothing starts, so that is a failure only for a backend named on this line. */
  const lq_status status = cli_start(cli);
  g_autofree char *reason = g_strdup(lq_last_error());
  listing list = { cli, cli_json_array(cli->json, "plugins") };
  const lq_status surveyed = lq_plugins_survey(list_plugin, &list);
  if (surveyed != LQ_OK) return surveyed;
  if (status == LQ_OK)
    cli_print(cli, "A job here would use %s.\n", lq_context_backend(cli->context));
  else if (cli_given(cli, "backend") || cli_given(cli, "comm"))
    return cli_fail(cli, status, "%s", reason);
  else
    cli_log(cli, LQ_LOG_WARNING, "a job would fail here: %s", reason);
  return LQ_OK;
}

const cli_command cli_backends_command = {
  .name = "backends",
  .operands = "",
  .summary = "List the plugins, and say which can run here",
  .description = "List each plugin with its path, capabilities and device, or why it cannot run. Plugins are looked "
                 "for in LATTIQ_PLUGIN_PATH, then beside the installed library.",
  .run = run,
};
