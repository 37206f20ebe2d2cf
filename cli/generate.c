/* lattiq generate */
#include "gauge_file.h"
#include "options.h"
#include "output.h"
#include "run_folder.h"

#include <signal.h>
#include <stdatomic.h>

enum { MOST_UPDATES = 10000000, CHECKPOINT_SECONDS = 600, RELIABLE_TIMES = 50, SITE_REALS = 4 * 18 };

typedef struct job {
  lq_read_options reading; /* has the size */
  lq_gauge_options field;
  lq_chain_options chain;
  const char *start;
  bool from_file;
  int updates;
} job;

static const cli_option chain_options[] = {
  { "size", "XxYxZxT", "The lattice. A file to start from may give it instead." },
  { "beta", "B", "The coupling of the Wilson action." },
  { "start", "FROM", "cold (default), hot, or a gauge file." },
  { "seed", "N", "Of the random numbers. Default 1." },
  { "warmup", "N", "Updates before the first that counts. Default 100." },
  { "updates", "N", "Updates after the warm-up. Default 100." },
  { "overrelax", "N", "Overrelaxation sweeps after each heatbath sweep. Default 4." },
  { "precision", "BITS", "64 (default) or 32." },
  { "reconstruct", "REALS", "How many reals store a link: 18 (default), 12 or 8." },
  { NULL, NULL, NULL },
};
static const cli_option saving_options[] = {
  { "out", "DIR", "The folder for the configurations and the checkpoint. Without it nothing is written." },
  { "save-every", "N", "Save a configuration every N updates after the warm-up. By default only the last." },
  { "to", "FORMAT", "ildg (default), milc, nersc, scidac, openqcd or ddalphaamg." },
  { "resume", NULL, "Continue the run in DIR, if there is one. Ranks and threads may change, and --updates may grow." },
  { NULL, NULL, NULL },
};
static const cli_group chain_group = { "The chain", chain_options };
static const cli_group saving_group = { "Saving", saving_options };

static atomic_int stop_requested;

static void request_stop(G_GNUC_UNUSED int signal_number) { stop_requested = 1; }

/* A batch system may send its signal more than once, so the handler stays. */
static void catch_signals(void) {
  const struct sigaction action = { .sa_handler = request_stop, .sa_flags = SA_RESTART };
  (void)sigaction(SIGTERM, &action, NULL);
  (void)sigaction(SIGINT, &action, NULL);
}

static void forbid_all(cli_run *cli, const cli_group *group, const char *why) {
  for (const cli_option *option = group->options; option->name; option++) cli_forbid(cli, option->name, why);
}

static job read_job(cli_run *cli) {
  job work = { .reading = cli_gauge_file_options(cli),
               .field = LQ_INIT(lq_gauge_options),
               .chain = LQ_INIT(lq_chain_options),
               .start = cli_text(cli, "start", "cold") };
  work.from_file = !g_strv_contains(CLI_WORDS("cold", "hot"), work.start);
  if (!work.from_file) {
    cli_require(cli, "size", "generate");
    forbid_all(cli, &cli_gauge_file_group_without_size, "unless --start names a file");
  }
  cli_require(cli, "beta", "generate");
  work.chain.beta = cli_number(cli, "beta", 0);
  if (work.chain.beta < 0) cli_bad_value(cli, "beta", "0 or more");
  work.chain.seed = cli_seed(cli, "seed", 1);
  work.chain.overrelax = cli_integer(cli, "overrelax", 4, 0, 1000);
  work.updates = cli_integer(cli, "updates", 100, 0, MOST_UPDATES);
  work.field.precision = cli_choice_number(cli, "precision", 64, CLI_WORDS("64", "32"));
  work.field.link_reals = cli_choice_number(cli, "reconstruct", 18, CLI_WORDS("18", "12", "8"));
  return work;
}

static void read_folder(cli_run *cli, cli_folder *folder) {
  folder->path = cli_text(cli, "out", NULL);
  if (!folder->path) forbid_all(cli, &saving_group, "without --out");
  folder->warmup = cli_integer(cli, "warmup", 100, 0, MOST_UPDATES);
  folder->save_every = cli_integer(cli, "save-every", 0, 1, G_MAXINT);
  folder->writing.format = cli_format(cli, "to", LQ_FORMAT_ILDG);
}

static lq_status make_field(cli_run *cli, const job *work, cli_folder *folder, lq_gauge **out) {
  if (!work->from_file) {
    g_strlcpy(folder->start, work->start, sizeof folder->start);
    CLI_TRY(cli_require_memory(cli, work->reading.size, 4.0 * work->field.link_reals * work->field.precision / 8));
    CLI_TRY(lq_gauge_new(cli->context, work->reading.size, &work->field, out));
    cli_set_geometry(cli, lq_gauge_geometry(*out));
    return strcmp(work->start, "hot") == 0 ? lq_gauge_randomize(*out, work->chain.seed) : LQ_OK;
  }
  lq_file_info info = LQ_INIT(lq_file_info);
  g_autoptr(lq_gauge) file = NULL;
  CLI_TRY(cli_gauge_read(cli, work->start, &work->reading, &file, &info));
  if (info.zero_links > 0) /* before compression can hide them */
    return cli_fail(cli, LQ_ERR_UNSUPPORTED,
                    "%s has zero links (open boundaries), and generate is for periodic fields; choose another --start",
                    work->start);
  g_snprintf(folder->start, sizeof folder->start, "links %016jx", (uintmax_t)info.fingerprint);
  if (work->field.link_reals < 18) CLI_TRY(lq_gauge_reunitarize(file));
  CLI_TRY(lq_gauge_new(cli->context, info.size, &work->field, out));
  return lq_gauge_copy(*out, file);
}

/* After each update: save what is due, and stop if a signal has reached any rank. */
static lq_status keep(cli_run *cli, cli_folder *folder, const lq_gauge *gauge, const lq_chain *chain,
                      gint64 *last_saved) {
  const int number = (int)lq_chain_updates(chain) - folder->warmup;
  const bool due = folder->save_every && number > 0 && number % folder->save_every == 0;
  bool pause = stop_requested || g_get_monotonic_time() - *last_saved > (gint64)CHECKPOINT_SECONDS * G_USEC_PER_SEC;
  CLI_TRY(cli_any_rank(cli, &pause));
  if (!due && !pause) return LQ_OK;
  CLI_TRY(due ? cli_folder_add(cli, folder, gauge, chain, number) : cli_folder_checkpoint(folder, chain));
  *last_saved = g_get_monotonic_time();
  bool stop = stop_requested;
  CLI_TRY(cli_any_rank(cli, &stop));
  if (!stop) return LQ_OK;
  return cli_fail(cli, LQ_ERR_CANCELLED,
                  "stopped by a signal, with a checkpoint after %d updates in %s; add --resume to continue",
                  number + folder->warmup, folder->path);
}

/* A folder that cannot take a configuration would otherwise show that only after the warm-up, or at the very end. */
static lq_status check_room(cli_run *cli, const cli_folder *folder, const lq_gauge *gauge, int bits, int number) {
  const int *size = lq_gauge_geometry(gauge)->global;
  if (!lq_file_format_has_precision(folder->writing.format, bits)) bits = bits == 64 ? 32 : 64;
  g_autofree char *path = cli_folder_file(folder, number);
  return lq_file_check_writable(cli->context, path,
                                (uint64_t)size[0] * size[1] * size[2] * size[3] * SITE_REALS * (bits / 8));
}

static lq_status evolve(cli_run *cli, int updates, cli_folder *folder, lq_gauge *gauge, lq_chain *chain) {
  const int total = folder->warmup + updates;
  const int first = (int)lq_chain_updates(chain);
  if (first > total)
    return cli_fail(cli, LQ_ERR_ARGUMENT, "the run in %s has had %d updates already; give at least that as --updates",
                    folder->path, first - folder->warmup);
  gint64 last_saved = g_get_monotonic_time();
  for (int done = first; done < total; done++) {
    double plaquette = 0;
    CLI_TRY(lq_chain_update(chain, 1));
    CLI_TRY(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    g_array_append_val(folder->plaquettes, plaquette);
    cli_log(cli, LQ_LOG_VERBOSE, "update %d: plaquette %.10f", done + 1 - folder->warmup, plaquette);
    if (folder->path) CLI_TRY(keep(cli, folder, gauge, chain, &last_saved));
    cli_progress(cli, "Monte Carlo", (done + 1.0) / total);
  }
  if (!folder->path) return LQ_OK;
  if (!folder->save_every) return cli_folder_add(cli, folder, gauge, chain, updates);
  const bool just_saved = updates > 0 && updates % folder->save_every == 0;
  return first == total || just_saved ? LQ_OK : cli_folder_checkpoint(folder, chain);
}

static void report_files(cli_run *cli, const cli_folder *folder) {
  JsonArray *files = cli_json_array(cli->json, "files");
  for (guint i = 0; i < folder->saved->len; i++) {
    g_autofree char *path = cli_folder_file(folder, g_array_index(folder->saved, int, i));
    cli_json_append_text(files, path);
    cli_fact(cli, i ? "" : "files", "%s", path);
  }
}

static lq_status report(cli_run *cli, int updates, const cli_folder *folder) {
  const double *all = (const double *)(const void *)folder->plaquettes->data;
  const double *history = updates ? all + folder->warmup : NULL;
  lq_series_summary summary = LQ_INIT(lq_series_summary);
  CLI_TRY(lq_series_summarize(history, (size_t)updates, &summary));
  cli_json_numbers(cli->json, "warmup_history", all, (size_t)folder->warmup);
  cli_json_numbers(cli->json, "plaquette_history", history, (size_t)updates);
  cli_json_number(cli->json, "plaquette_mean", summary.mean);
  cli_json_number(cli->json, "plaquette_error", summary.error);
  cli_json_number(cli->json, "tau_int", summary.tau_int);

  cli_fact(cli, "updates", "%d, after a warm-up of %d", updates, folder->warmup);
  if (updates == 1) cli_fact(cli, "plaquette", "%.8f", summary.mean);
  if (updates > 1) {
    cli_fact(cli, "plaquette", "%.8f +- %.8f", summary.mean, summary.error);
    cli_fact(cli, "tau_int", "%.2f updates%s", summary.tau_int,
             updates < RELIABLE_TIMES * summary.tau_int ? " (a short run: this and the error are rough)" : "");
  }
  report_files(cli, folder);
  return LQ_OK;
}

static lq_status run(cli_run *cli) {
  g_auto(cli_folder) folder;
  cli_folder_init(&folder);
  const job work = read_job(cli);
  read_folder(cli, &folder);
  CLI_TRY(cli_start(cli));
  if (folder.save_every > work.updates)
    cli_log(cli, LQ_LOG_WARNING, "--save-every exceeds --updates, so no configuration will be saved");

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  CLI_TRY(make_field(cli, &work, &folder, &gauge));
  CLI_TRY(lq_chain_new(gauge, &work.chain, &chain));
  g_autofree char *label =
    g_strdup_printf("quenched Wilson beta %.15g seed %ju", work.chain.beta, (uintmax_t)work.chain.seed);
  folder.writing.label = label;
  if (folder.path) {
    catch_signals();
    CLI_TRY(cli_folder_open(cli, &folder, chain, cli_given(cli, "resume")));
    if (lq_chain_updates(chain) < (uint64_t)folder.warmup + work.updates)
      CLI_TRY(check_room(cli, &folder, gauge, work.field.precision, work.updates));
  }
  CLI_TRY(evolve(cli, work.updates, &folder, gauge, chain));
  return report(cli, work.updates, &folder);
}

const cli_command cli_generate_command = {
  .name = "generate",
  .operands = "",
  .summary = "Make quenched gauge fields by Monte Carlo",
  .description =
    "Run a pure-gauge chain for the Wilson action, and print the mean plaquette with its error. One update "
    "is a heatbath sweep and its overrelaxation sweeps.\n"
    "With --out, a checkpoint is written with each configuration, every ten minutes, at the end, and on "
    "SIGTERM or SIGINT. --resume then gives the same links and history as an unbroken run.",
  .example = "lattiq generate --size 8x8x8x16 --beta 6 --updates 200 --out run --save-every 20",
  .groups = { &chain_group, &saving_group, &cli_gauge_file_group_without_size },
  .run = run,
};
