/* lattiq propagator */
#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"
#include "cli/frame/output.h"
#include "cli/quark/quark.h"

static const cli_option own_options[] = {
  { "save", "PATH", "Write the propagator, before any smearing of the sink, as a SciDAC LIME file." },
  { NULL, NULL, NULL },
};
static const cli_group own_group = { "Output", own_options };

/* Print the rows whose names start with @p prefix and have no further slash, a few to a table. */
static void print_rows(cli_run *cli, const lq_correlators *correlators, const char *title, const char *prefix,
                       guint per_table, int digits) {
  g_autoptr(GPtrArray) names = g_ptr_array_new();
  const char *name = NULL;
  for (int i = 0; (name = lq_correlators_name(correlators, i)); i++)
    if (g_str_has_prefix(name, prefix) && !strchr(name + strlen(prefix), '/')) g_ptr_array_add(names, (void *)name);
  for (guint first = 0; first < names->len; first += per_table) {
    const guint end = MIN(first + per_table, names->len);
    cli_table *table = cli_table_new((int)(end - first) + 1);
    cli_table_cell(table, "t");
    for (guint i = first; i < end; i++) cli_table_cell(table, "%s", (const char *)names->pdata[i] + strlen(prefix));
    for (int t = 0; t < lq_correlators_length(correlators); t++) {
      cli_table_cell(table, "%d", t);
      for (guint i = first; i < end; i++)
        cli_table_number(table, lq_correlators_get(correlators, names->pdata[i])[t], digits);
    }
    if (first == 0) cli_print(cli, "%s\n", title);
    cli_table_print(cli, table);
    cli_print(cli, "\n");
  }
}

static lq_status run(cli_run *cli) {
  g_auto(cli_quark) quark = { 0 };
  cli_quark_options(cli, &quark);
  quark.same_noise = cli_given(cli, "seed");
  if (!quark.same_noise) json_object_remove_member(quark.parameters, "seed"); /* --seed 0 gives other signs */
  quark.propagator.save_path = cli_quark_output(cli, &quark, "save");
  CLI_TRY(cli_start(cli));
  CLI_TRY(cli_protect(cli, quark.propagator.save_path, LQ_KIND_PROPAGATOR));

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_correlators) correlators = NULL;
  lq_propagator_result result = LQ_INIT(lq_propagator_result);
  lq_file_info info = LQ_INIT(lq_file_info);
  CLI_TRY(cli_gauge_read(cli, cli->operands[0], &quark.read, &gauge, &info));
  CLI_TRY(cli_quark_locate(cli, &quark, gauge));
  CLI_TRY(cli_quark_measure(&quark, gauge, info.fingerprint, &correlators, &result));

  const int *size = lq_gauge_geometry(gauge)->global;
  cli_json_integers(cli->json, "size", size, 4);
  cli_correlators_json(cli->json, correlators);
  print_rows(cli, correlators, "Mesons", "mesons/", 8, 5);
  print_rows(cli, correlators, "The pion with momentum", "pion_momenta/", 6, 8);
  print_rows(cli, correlators, "Hadrons", "", 6, 10);
  cli_plot_print(cli, &(cli_plot){ .title = "The pion's effective mass against t",
                                   .count = size[3],
                                   .y = lq_correlators_get(correlators, "effective_mass") });
  return cli_quark_report(cli, &quark, &result);
}

const cli_command cli_propagator_command = {
  .name = "propagator",
  .operands = "FILE",
  .min_operands = 1,
  .max_operands = 1,
  .summary = "Solve for a quark propagator on a gauge file, and print hadron correlators",
  .description = "Solve for every spin and colour of a source on the gauge field in FILE. Print the 16 local mesons, "
                 "the pion's effective mass, the nucleon and the residual mass, each where the action has it.",
  .example = "lattiq propagator config.lime --action clover --mass -0.1 --csw 1.2",
  .groups = { &cli_action_group, &cli_source_group, &cli_solver_group, &own_group, &cli_gauge_file_group },
  .run = run,
};
