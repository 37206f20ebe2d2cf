/* lattiq generate */
#include "cli/commands/generate/folder.h"
#include "cli/commands/generate/seed.h"
#include "cli/commands/generate/summary.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/process.h"

enum { CHECKPOINT_SECONDS = 600 };

typedef struct job {
  lq_read_options reading; /* has the size */
  lq_gauge_options field;
  lq_chain_options chain;
  cli_run_seed seed;
  const char *start;
  bool from_file;
  int updates;
} job;

static const cli_option chain_options[] = {
  { "size", "XxYxZxT", "The lattice. A file to start from may give it instead." },
  { "beta", "B", "The coupling of the Wilson action." },
  { "start", "FROM", "cold (default), hot, or a gauge file." },
  { "seed", "N", "Of the random numbers. By default it follows from the start, the size and the couplings." },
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
  { "to", "FORMAT", "ildg (default), milc, nersc, scidac, openqcd, ddalphaamg, hirep or text." },
  { "resume", NULL, "Continue the run in DIR, if there is one. Ranks and threads may change, and --updates may grow." },
  { NULL, NULL, NULL },
};
static const cli_group chain_group = { "The chain", chain_options };
static const cli_group saving_group = { "Saving", saving_options };

static void forbid_all(cli_run *cli, const cli_group *group, const char *why) {
  for (const cli_option *option = group->options; option->name; option++) cli_forbid(cli, option->name, why);
}

static job read_job(cli_run *cli) {
  job work = { .reading = cli_gauge_file_options(cli),
               .field = LQ_INIT(lq_gauge_options),
               .chain = LQ_INIT(lq_chain_options),
               .start = cli_word_or_text(cli, "start", "cold", CLI_WORDS("cold", "hot")) };
  work.from_file = !g_strv_contains(CLI_WORDS("cold", "hot"), work.start);
  if (!work.from_file) {
    cli_require(cli, "size", "generate");
    forbid_all(cli, &cli_gauge_file_group_without_size, "unless --start names a file");
  }
  cli_require(cli, "beta", "generate");
  work.chain.beta = cli_number(cli, "beta", 0) + 0.0; /* not -0 */
  if (work.chain.beta < 0) cli_bad_value(cli, "beta", "0 or more");
  work.seed = cli_run_seed_read(cli);
  work.chain.overrelax = cli_integer(cli, "overrelax", 4, 0, 1000);
  work.updates = cli_integer(cli, "updates", 100, 0, CLI_MOST_UPDATES);
  work.field.precision = cli_choice_number(cli, "precision", 64, CLI_WORDS("64", "32"));
  work.field.link_reals = cli_choice_number(cli, "reconstruct", 18, CLI_WORDS("18", "12", "8"));
  return work;
}

static void read_folder(cli_run *cli, cli_folder *folder) {
  folder->path = cli_text(cli, "out", NULL);
  if (!folder->path) forbid_all(cli, &saving_group, "without --out");
  folder->warmup = cli_integer(cli, "warmup", 100, 0, CLI_MOST_UPDATES);
  folder->save_every = cli_integer(cli, "save-every", 0, 1, G_MAXINT);
  folder->writing.format = cli_format(cli, "to", LQ_FORMAT_ILDG);
}

static lq_status make_field(cli_run *cli, const job *work, cli_folder *folder, lq_gauge **out) {
  if (!work->from_file) {
    g_strlcpy(folder->start, work->start, sizeof folder->start);
    CLI_TRY(cli_require_memory(cli, work->reading.size, 4.0 * work->field.link_reals * work->field.precision / 8));
    CLI_TRY(lq_gauge_new(cli->context, work->reading.size, &work->field, out));
    cli_set_geometry(cli, lq_gauge_geometry(*out));
    return LQ_OK;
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

static lq_status start_chain(job *work, const cli_folder *folder, lq_gauge *gauge, lq_chain **chain) {
  const int *size = lq_gauge_geometry(gauge)->global;
  g_autofree char *ensemble = g_strdup_printf("size %dx%dx%dx%d beta %.17g overrelax %d", size[0], size[1], size[2],
                                              size[3], work->chain.beta, work->chain.overrelax);
  cli_run_seed_choose(&work->seed, folder->start, work->from_file, ensemble);
  work->chain.seed = work->seed.used;
  if (strcmp(folder->start, "hot") == 0) CLI_TRY(lq_gauge_randomize(gauge, work->chain.seed));
  return lq_chain_new(gauge, &work->chain, chain);
}

/* The seed is compared last: it follows from other parameters, and a refusal should name the one that was changed. */
static lq_status resume_chain(cli_run *cli, job *work, cli_folder *folder, const char *checkpoint, lq_gauge *gauge,
                              lq_chain **chain) {
  lq_chain_options stored = LQ_INIT(lq_chain_options);
  CLI_TRY(lq_chain_probe(cli->context, checkpoint, &stored));
  work->chain.seed = stored.seed;
  g_clear_pointer(chain, lq_chain_free);
  CLI_TRY(lq_chain_new(gauge, &work->chain, chain));
  CLI_TRY(cli_folder_restore(cli, folder, *chain, checkpoint));
  CLI_TRY(cli_run_seed_check(cli, &work->seed, stored.seed, folder->path));
  const int done = (int)lq_chain_updates(*chain);
  if (done - folder->warmup > work->updates)
    return cli_fail(cli, LQ_ERR_ARGUMENT, "the run in %s has had %d updates already; give at least that as --updates",
                    folder->path, done - folder->warmup);
  cli_log(cli, LQ_LOG_INFO, "resuming after %d updates, the warm-up included", done);
  return LQ_OK;
}

/* The configuration that is to be saved after the chain's last update. */
static int due_number(const job *work, const cli_folder *folder, const lq_chain *chain) {
  const int number = (int)lq_chain_updates(chain) - folder->warmup;
  const bool due = folder->save_every ? number > 0 && number % folder->save_every == 0 : number == work->updates;
  return due ? number : CLI_NO_CONFIGURATION;
}

/* Bring the folder to where it would be if the chain had just got this far. A folder that cannot take a configuration
 * is refused now, and not after the warm-up or at the very end. */
static lq_status prepare_folder(cli_run *cli, const job *work, cli_folder *folder, bool resumed, const lq_gauge *gauge,
                                const lq_chain *chain) {
  const int number = due_number(work, folder, chain);
  if (!resumed || (number != CLI_NO_CONFIGURATION && number != folder->due))
    CLI_TRY(cli_folder_save(cli, folder, gauge, chain, number));
  else
    CLI_TRY(cli_folder_complete(cli, folder, gauge));
  if ((int)lq_chain_updates(chain) == folder->warmup + work->updates) return LQ_OK;
  return cli_folder_check_room(cli, folder, gauge, work->field.precision, work->updates);
}

/* After each update: save what is due, and stop if a signal has reached any rank. */
static lq_status keep(cli_run *cli, const job *work, cli_folder *folder, const lq_gauge *gauge, const lq_chain *chain,
                      gint64 *last_saved) {
  const int done = (int)lq_chain_updates(chain);
  const int number = due_number(work, folder, chain);
  bool save = number != CLI_NO_CONFIGURATION || done == folder->warmup + work->updates ||
              cli_process_is_asked_to_stop() ||
              g_get_monotonic_time() - *last_saved > (gint64)CHECKPOINT_SECONDS * G_USEC_PER_SEC;
  CLI_TRY(cli_any_rank(cli, &save));
  if (!save) return LQ_OK;
  CLI_TRY(cli_folder_save(cli, folder, gauge, chain, number));
  *last_saved = g_get_monotonic_time();
  bool stop = cli_process_is_asked_to_stop();
  CLI_TRY(cli_any_rank(cli, &stop));
  if (!stop) return LQ_OK;
  return cli_fail(cli, LQ_ERR_CANCELLED,
                  "stopped by a signal, with a checkpoint after %d updates in %s; add --resume to continue", done,
                  folder->path);
}

static lq_status evolve(cli_run *cli, const job *work, cli_folder *folder, lq_gauge *gauge, lq_chain *chain) {
  const int total = folder->warmup + work->updates;
  gint64 last_saved = g_get_monotonic_time();
  for (int done = (int)lq_chain_updates(chain); done < total; done++) {
    double plaquette = 0;
    CLI_TRY(lq_chain_update(chain, 1));
    CLI_TRY(lq_gauge_plaquette(gauge, &plaquette, NULL, NULL));
    cli_history_add_update(&folder->history, plaquette);
    cli_log(cli, LQ_LOG_VERBOSE, "update %d: plaquette %.10f", done + 1 - folder->warmup, plaquette);
    if (folder->path) CLI_TRY(keep(cli, work, folder, gauge, chain, &last_saved));
    cli_progress(cli, "Monte Carlo", (done + 1.0) / total);
  }
  return LQ_OK;
}

static lq_status run(cli_run *cli) {
  g_auto(cli_folder) folder;
  cli_folder_init(&folder);
  job work = read_job(cli);
  read_folder(cli, &folder);
  CLI_TRY(cli_start(cli));
  if (folder.save_every > work.updates)
    cli_log(cli, LQ_LOG_WARNING, "--save-every exceeds --updates, so no configuration will be saved");

  g_autoptr(lq_gauge) gauge = NULL;
  g_autoptr(lq_chain) chain = NULL;
  g_autofree char *checkpoint = NULL;
  CLI_TRY(make_field(cli, &work, &folder, &gauge));
  CLI_TRY(start_chain(&work, &folder, gauge, &chain));
  if (folder.path) {
    cli_process_postpone_signals();
    CLI_TRY(cli_folder_claim(cli, &folder, cli_given(cli, "resume"), &checkpoint));
  }
  if (checkpoint) CLI_TRY(resume_chain(cli, &work, &folder, checkpoint, gauge, &chain));
  /* Readers take the coupling from this form. All that stands before the warm-up decides the chain. */
  g_autofree char *label =
    g_strdup_printf("quenched Wilson beta %.15g seed %ju start %s overrelax %d precision %d reconstruct %d warmup %d",
                    work.chain.beta, (uintmax_t)work.chain.seed, folder.start, work.chain.overrelax,
                    work.field.precision, work.field.link_reals, folder.warmup);
  folder.writing.label = label;
  if (folder.path) CLI_TRY(prepare_folder(cli, &work, &folder, checkpoint != NULL, gauge, chain));
  CLI_TRY(evolve(cli, &work, &folder, gauge, chain));

  cli_run_seed_report(cli, work.chain.seed);
  CLI_TRY(cli_run_summary_report(cli, (const double *)(const void *)folder.history.plaquettes->data, folder.warmup,
                                 work.updates));
  cli_folder_report(cli, &folder);
  return LQ_OK;
}

const cli_command cli_generate_command = {
  .name = "generate",
  .operands = "",
  .summary = "Make quenched gauge fields by Monte Carlo",
  .description =
    "Run a pure-gauge chain for the Wilson action, and print the mean plaquette with its error. One update "
    "is a heatbath sweep and its overrelaxation sweeps.\n"
    "With --out, a checkpoint is written with each configuration, every ten minutes, at the end, and on "
    "a signal such as SIGTERM or SIGUSR1. --resume then gives the same links and history as an unbroken run.",
  .example = "lattiq generate --size 8x8x8x16 --beta 6 --updates 200 --out run --save-every 20",
  .groups = { &chain_group, &saving_group, &cli_gauge_file_group_without_size },
  .run = run,
};
