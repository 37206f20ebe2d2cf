/* lattiq bench */
#include "cli/commands/bench/bench.h"

#include "cli/frame/options.h"
#include "cli/frame/output.h"

#include <math.h>

#define ROWS(name) extern const bench_row bench_##name##_rows[];
#include "cli/commands/bench/rows.h"
#undef ROWS

static const bench_row *const lists[] = {
#define ROWS(name) bench_##name##_rows,
#include "cli/commands/bench/rows.h"
#undef ROWS
};

/* For each bench_size: on an accelerator, and on a CPU. */
static const int default_sizes[][2][4] = {
  [BENCH_LARGE] = { { 32, 32, 32, 64 }, { 8, 8, 8, 16 } },
  [BENCH_HOP] = { { 32, 32, 32, 64 }, { 24, 24, 24, 48 } },
  [BENCH_DOMAIN_WALL] = { { 24, 24, 24, 24 }, { 16, 16, 16, 16 } },
  [BENCH_MOBIUS] = { { 24, 24, 24, 24 }, { 8, 8, 8, 16 } },
  [BENCH_SMALL] = { { 8, 8, 8, 16 }, { 8, 8, 8, 16 } },
  [BENCH_MEDIUM] = { { 16, 16, 16, 32 }, { 16, 16, 16, 32 } },
  [BENCH_ENSEMBLE] = { { 16, 16, 16, 32 }, { 4, 4, 4, 8 } },
};

static void bench_run_clear(bench_run *run) {
  lq_gauge_free(run->kept[0]);
  lq_gauge_free(run->kept[1]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_run, bench_run_clear)

static gboolean is_named(gconstpointer row, gconstpointer name) {
  return strcmp(((const bench_row *)row)->name, name) == 0;
}

static void choose_rows(cli_run *cli, GPtrArray *chosen) {
  g_autoptr(GString) names = g_string_new(NULL);
  for (char **name = cli->operands; *name; name++)
    for (char *letter = *name; *letter; letter++) *letter = g_ascii_tolower(*letter);
  const char *const *wanted = (const char *const *)cli->operands;
  for (size_t i = 0; i < G_N_ELEMENTS(lists); i++)
    for (const bench_row *row = lists[i]; row->name; row++) {
      g_string_append_printf(names, " %s", row->name);
      if (cli->operand_count ? g_strv_contains(wanted, row->name) : !row->optional)
        g_ptr_array_add(chosen, (void *)row);
    }
  for (int i = 0; i < cli->operand_count; i++)
    if (!g_ptr_array_find_with_equal_func(chosen, wanted[i], is_named, NULL))
      cli_fail(cli, LQ_ERR_ARGUMENT, "there is no row '%s'; choose from:%s", wanted[i], names->str);
}

static const char *format_seconds(char text[32], double seconds) {
  const int unit = seconds < 2e-3 ? 0 : seconds < 1 ? 1 : 2;
  g_snprintf(text, 32, "%.4g %s", seconds * (const double[]){ 1e6, 1e3, 1 }[unit],
             (const char *const[]){ "us", "ms", "s" }[unit]);
  return isfinite(seconds) ? text : "-";
}

static void report(const bench_run *run, double bandwidth) {
  const double limit = run->bytes > 0 ? run->bytes / bandwidth / lq_context_rank_count(run->cli->context) : NAN;
  g_autofree char *size = g_strdup_printf("%dx%dx%dx%d", run->size[0], run->size[1], run->size[2], run->size[3]);
  g_autofree char *rate = run->flops > 0 ? g_strdup_printf("%.1f", 1e-9 * run->flops / run->seconds) : g_strdup("-");
  char text[2][32];
  cli_json_integers(run->json, "size", run->size, 4);
  cli_json_number(run->json, "seconds", run->seconds);
  cli_json_number(run->json, "limit_seconds", limit);
  cli_progress_clear(run->cli);
  cli_print(run->cli, "%-16s %-12s %10s %10s %9s  %s\n", run->row->name, size, format_seconds(text[0], run->seconds),
            format_seconds(text[1], limit), rate, run->row->what);
  cli_log(run->cli, run->cli->wants_json ? LQ_LOG_INFO : LQ_LOG_VERBOSE, "%s takes %s", run->row->name, text[0]);
}

/* A row that needs what the backend lacks is left out, with the reason. */
static lq_status run_row(bench_run *run, double bandwidth, JsonObject *rows, JsonObject *skipped) {
  cli_run *cli = run->cli;
  const char *name = run->row->name;
  run->json = cli_json_object(rows, name);
  const lq_status status = run->row->run(run);
  if (status == LQ_OK) report(run, bandwidth);
  if (status != LQ_ERR_UNSUPPORTED || cli->status != LQ_OK) return status;
  json_object_remove_member(rows, name);
  cli_json_text(skipped, name, lq_last_error());
  cli_progress_clear(cli);
  cli_print(cli, "%-16s skipped: %s\n", name, lq_last_error());
  return LQ_OK;
}

static lq_status run_bench(cli_run *cli) {
  g_autoptr(GPtrArray) chosen = g_ptr_array_new();
  g_auto(bench_run) run = { .cli = cli };
  double bandwidth = NAN;
  double flops = NAN;
  const bool sized = cli_size(cli, "size", run.size);
  choose_rows(cli, chosen);
  CLI_TRY(cli_start(cli));
  if (sized) CLI_TRY(cli_require_memory(cli, run.size, BENCH_GAUGE_BYTES));
  if (sized) CLI_TRY(lq_context_geometry(cli->context, run.size, &(lq_geometry){ 0 }));
  const lq_status measured = lq_context_measure_limits(cli->context, &bandwidth, &flops);
  if (measured != LQ_ERR_UNSUPPORTED) CLI_TRY(measured);
  if (measured != LQ_OK) cli_log(cli, LQ_LOG_WARNING, "the rows have no limits, as %s", lq_last_error());
  cli_json_text(cli->json, "device", lq_context_device(cli->context));
  cli_json_number(cli->json, "bandwidth", 1e-9 * bandwidth);
  cli_json_number(cli->json, "peak_gflops", 1e-9 * flops);
  cli_print(cli, "%s", lq_context_device(cli->context));
  if (measured == LQ_OK) cli_print(cli, ": %.0f GB/s, %.0f GFLOP/s in 32 bits", 1e-9 * bandwidth, 1e-9 * flops);
  cli_print(cli, "\n\n");
  cli_print(cli, "%-16s %-12s %10s %10s %9s\n", "row", "size", "time", "limit", "GFLOP/s");

  JsonObject *rows = cli_json_object(cli->json, "rows");
  JsonObject *skipped = cli_json_object(cli->json, "skipped");
  for (guint i = 0; i < chosen->len; i++) {
    run.row = g_ptr_array_index(chosen, i);
    if (!sized)
      memcpy(run.size, default_sizes[run.row->size][!lq_context_is_accelerated(cli->context)], sizeof run.size);
    run.sites = (double)run.size[0] * run.size[1] * run.size[2] * run.size[3];
    run.seconds = run.bytes = run.flops = 0;
    CLI_TRY(run_row(&run, bandwidth, rows, skipped));
  }
  return LQ_OK;
}

static const cli_option options[] = {
  { "size", "XxYxZxT", "The lattice of every row. By default each has its own." },
  { NULL, NULL, NULL },
};
static const cli_group group = { "Benchmark", options };

const cli_command cli_bench_command = {
  .name = "bench",
  .operands = "[ROW...]",
  .max_operands = CLI_ANY_NUMBER,
  .summary = "Time the kernels and solvers on this machine",
  .description =
    "Time each ROW, or all of them, and check its result. Names read what-bits-linkreals[-xbatch]. The limit "
    "is the time that the least possible traffic takes at the bandwidth measured in this run. A row that "
    "needs what the backend lacks is skipped.",
  .example = "lattiq bench hop-32-12 hop-32-12-x12",
  .groups = { &group },
  .run = run_bench,
};
