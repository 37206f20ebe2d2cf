#include "cli/frame/plan.h"

#include "cli/frame/options.h"
#include "cli/frame/output.h"

static const cli_option dry_run_options[] = {
  { "dry-run", NULL, "Check the options, inputs and outputs, report the plan and its memory, and write nothing." },
  { NULL, NULL, NULL },
};
const cli_group cli_dry_run_group = { "Before a long job", dry_run_options };

bool cli_is_dry_run(const cli_run *cli) { return cli_given(cli, "dry-run"); }

JsonObject *cli_plan(cli_run *cli) {
  return json_object_has_member(cli->json, "plan") ? json_object_get_object_member(cli->json, "plan")
                                                   : cli_json_object(cli->json, "plan");
}

static void print_part(cli_run *cli, const char *key, const char *text) {
  g_autofree char *label = g_strdelimit(g_strdup(key), "_", ' ');
  cli_fact(cli, label, "%s", text);
}

void cli_plan_text(cli_run *cli, const char *key, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  cli_json_text(cli_plan(cli), key, text);
  print_part(cli, key, text);
}

void cli_plan_count(cli_run *cli, const char *key, int64_t count) {
  g_autofree char *text = g_strdup_printf("%jd", (intmax_t)count);
  cli_json_integer(cli_plan(cli), key, count);
  print_part(cli, key, text);
}

lq_status cli_plan_finish(cli_run *cli, double peak_bytes) {
  CLI_TRY(cli_require_memory(cli, (const int[]){ lq_context_rank_count(cli->context), 1, 1, 1 }, peak_bytes));
  cli_plan(cli);
  json_object_set_boolean_member(cli->json, "dry_run", TRUE);
  cli_json_integer(cli->json, "peak_bytes", (int64_t)peak_bytes);
  g_autofree char *size = g_format_size((guint64)peak_bytes);
  cli_fact(cli, "peak memory", "%s on each rank", size);
  cli_print(cli, "This was a dry run, and nothing was written.\n");
  return LQ_OK;
}
