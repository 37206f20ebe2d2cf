/* lattiq check-plugin */
#include "cli/frame/options.h"
#include "cli/frame/output.h"

#include <stdio.h>

typedef struct tally {
  cli_run *cli;
  JsonArray *slots;
  int count[3];
} tally;

static const char *const verdicts[] = { "passed", "failed", "skipped" };

static void report_slot(void *user, const lq_slot_report *report) {
  tally *seen = user;
  seen->count[report->verdict]++;
  JsonObject *entry = cli_json_append_object(seen->slots);
  cli_json_text(entry, "slot", report->slot);
  cli_json_text(entry, "verdict", verdicts[report->verdict]);
  cli_json_text(entry, "reason", report->reason);
  cli_print(seen->cli, "%-8s %s%s%s\n", report->verdict == LQ_VERDICT_FAILED ? "FAILED" : verdicts[report->verdict],
            report->slot, report->reason ? ": " : "", report->reason ? report->reason : "");
  (void)fflush(stdout); /* a plugin under test may crash, and the last line then says how far it got */
}

static lq_status run(cli_run *cli) {
  const char *name = cli->operands[0];
  cli_forbid(cli, "backend", "with check-plugin, whose operand names the plugin");
  cli_forbid(cli, "ranks", "with check-plugin, which has its own lattice");
  tally seen = { .cli = cli, .slots = cli_json_array(cli->json, "slots") };
  lq_conformance_options options = LQ_INIT(lq_conformance_options);
  options.only = cli_text(cli, "only", NULL);
  options.report = report_slot;
  options.user = &seen;
  options.context = &cli->options;
  CLI_TRY(cli->status);
  /* The frame's context serves only to join the ranks. It takes the plugin itself only where there is no cpu plugin. */
  cli->options.backend = "cpu";
  const lq_status started = cli_start(cli);
  const bool no_cpu = started == LQ_ERR_ARGUMENT || started == LQ_ERR_PLUGIN;
  if (no_cpu) cli->options.backend = name;
  CLI_TRY(no_cpu ? cli_start(cli) : started);

  const lq_status status = lq_plugin_conformance(name, &options);
  if (status != LQ_OK && seen.count[LQ_VERDICT_FAILED] == 0) return status;
  for (int i = 0; i < 3; i++) cli_json_integer(cli->json, verdicts[i], seen.count[i]);
  cli_json_text(cli->json, "backend", name);
  cli_print(cli, "%d passed, %d failed, %d skipped\n", seen.count[0], seen.count[1], seen.count[2]);
  cli->json_on_failure = true;
  return status;
}

static const cli_group group = {
  "Checking", (const cli_option[]){ { "only", "LIST", "Only these tables or slots, as in field,stencil.hop." },
                                    { NULL, NULL, NULL } }
};

const cli_command cli_check_plugin_command = {
  .name = "check-plugin",
  .operands = "NAME_OR_PATH",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Check every slot of a plugin against a naive oracle",
  .description = "Run the conformance suite on a plugin, and name each slot that is wrong. An operand with a slash is "
                 "a path. A backend is checked on one rank; start a communicator's check under its launcher.",
  .example = "lattiq check-plugin ./lattiq-example.so",
  .groups = { &group },
  .run = run,
};
