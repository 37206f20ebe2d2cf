#include "cli/commands/generate/job.h"

#include "cli/commands/generate/log.h"
#include "cli/commands/generate/summary.h"
#include "cli/files/gauge_file.h"
#include "cli/files/protect.h"
#include "cli/frame/options.h"
#include "cli/frame/plan.h"
#include "cli/frame/process.h"

#include <math.h>

enum { CHECKPOINT_SECONDS = 600, MOST_LOG_FLOW = 1000 };

static const cli_option chain_options[] = {
  { "size", "XxYxZxT", "The lattice. A file to start from may give it instead." },
  { "beta", "B", "The gauge coupling." },
  { "start", "FROM", "cold (default), hot, or a gauge file." },
  { "seed", "N", "Of the random numbers. By default it follows from the start, the size and the couplings." },
  { "warmup", "N", "Updates before the first that counts. Default 100." },
  { "updates", "N", "Updates after the warm-up. Default 100." },
  { "plot", "FILE.svg", "Draw the history." },
  { NULL, NULL, NULL },
};
static const cli_option saving_options[] = {
  { "out", "DIR", "The folder for the configurations, the checkpoint and the log. Without it nothing is written." },
  { "save-every", "N", "Save a configuration every N updates after the warm-up. By default only the last." },
  { "to", "FORMAT", "ildg (default), milc, nersc, scidac, openqcd, ddalphaamg, hirep or text." },
  { "log-flow", "T",
    "Log the energy and the charge of each saved configuration at this flow time, or with 0 not at all. Default 2 for "
    "hmc, and 0 for generate." },
  { "resume", NULL, "Continue the run in DIR, if there is one. Ranks and threads may change, and --updates may grow." },
  { NULL, NULL, NULL },
};
const cli_group cli_chain_group = { "The chain", chain_options };
const cli_group cli_saving_group = { "Saving", saving_options };

static void forbid_all(cli_run *cli, const cli_group *group, const char *why) {
  for (const cli_option *option = group->options; option->name; option++) cli_forbid(cli, option->name, why);
}

void cli_job_init(cli_run *cli, cli_job *job, const cli_method *method, const void *own) {
  *job = (cli_job){ .method = method,
                    .own = own,
                    .reading = cli_gauge_file_options(cli),
                    .field = { sizeof(lq_gauge_options), 64, 18 },
                    .start = cli_word_or_text(cli, "start", "cold", CLI_WORDS("cold", "hot")),
                    .plot = cli_text(cli, "plot", NULL) };
  job->from_file = !g_strv_contains(CLI_WORDS("cold", "hot"), job->start);
  if (!job->from_file) {
    cli_require(cli, "size", cli->command->name);
    forbid_all(cli, &cli_gauge_file_group_without_size, "unless --start names a file");
  }
  cli_require(cli, "beta", cli->command->name);
  job->beta = cli_number(cli, "beta", 0) + 0.0; /* not -0 */
  if (job->beta < 0) cli_bad_value(cli, "beta", "0 or more");
  job->seed = cli_run_seed_read(cli);
  job->updates = cli_integer(cli, "updates", 100, 0, CLI_MOST_UPDATES);

  cli_folder *folder = &job->folder;
  cli_folder_init(folder);
  folder->path = cli_text(cli, "out", NULL);
  if (!folder->path) forbid_all(cli, &cli_saving_group, "without --out");
  folder->warmup = cli_integer(cli, "warmup", 100, 0, CLI_MOST_UPDATES);
  folder->save_every = cli_integer(cli, "save-every", 0, 1, G_MAXINT);
  folder->writing.format = cli_format(cli, "to", LQ_FORMAT_ILDG);
  job->log_flow = cli_number(cli, "log-flow", method->log_flow);
  if (job->log_flow < 0 || job->log_flow > MOST_LOG_FLOW) cli_bad_value(cli, "log-flow", "a flow time from 0 to 1000");
}

void cli_job_clear(cli_job *job) {
  lq_chain_free(job->chain);
  lq_gauge_free(job->gauge);
  g_free(job->label);
  cli_folder_clear(&job->folder);
}

static int done_of(const cli_job *job) { return (int)lq_chain_updates(job->chain); }
static int total_of(const cli_job *job) { return job->folder.warmup + job->updates; }

static lq_status make_field(cli_run *cli, cli_job *job) {
  cli_folder *folder = &job->folder;
  if (!job->from_file) {
    g_strlcpy(folder->start, job->start, sizeof folder->start);
    CLI_TRY(cli_require_memory(cli, job->reading.size, 4.0 * job->field.link_reals * job->field.precision / 8));
    CLI_TRY(lq_gauge_new(cli->context, job->reading.size, &job->field, &job->gauge));
    cli_set_geometry(cli, lq_gauge_geometry(job->gauge));
    return LQ_OK;
  }
  lq_file_info info = LQ_INIT(lq_file_info);
  g_autoptr(lq_gauge) file = NULL;
  CLI_TRY(cli_gauge_read(cli, job->start, &job->reading, &file, &info));
  if (info.zero_links > 0) /* before compression can hide them */
    return cli_fail(cli, LQ_ERR_UNSUPPORTED,
                    "%s has zero links (open boundaries), and %s is for periodic fields; choose another --start",
                    job->start, cli->command->name);
  g_snprintf(folder->start, sizeof folder->start, "links %016jx", (uintmax_t)info.fingerprint);
  if (job->field.link_reals < 18) CLI_TRY(lq_gauge_reunitarize(file));
  CLI_TRY(lq_gauge_new(cli->context, info.size, &job->field, &job->gauge));
  return lq_gauge_copy(job->gauge, file);
}

static lq_status start_chain(cli_job *job) {
  const int *size = lq_gauge_geometry(job->gauge)->global;
  g_autofree char *rest = job->method->ensemble(job);
  g_autofree char *ensemble =
    g_strdup_printf("size %dx%dx%dx%d beta %.17g %s", size[0], size[1], size[2], size[3], job->beta, rest);
  cli_run_seed_choose(&job->seed, job->folder.start, job->from_file, ensemble);
  if (strcmp(job->folder.start, "hot") == 0) CLI_TRY(lq_gauge_randomize(job->gauge, job->seed.used));
  return job->method->make(job, job->seed.used, &job->chain);
}

/* The seed is compared last: it follows from other parameters, and a refusal should name the one that was changed. */
static lq_status resume_chain(cli_run *cli, cli_job *job, const char *checkpoint) {
  cli_folder *folder = &job->folder;
  lq_chain_options stored = LQ_INIT(lq_chain_options);
  CLI_TRY(lq_chain_probe(cli->context, checkpoint, &stored));
  g_clear_pointer(&job->chain, lq_chain_free);
  CLI_TRY(job->method->make(job, stored.seed, &job->chain));
  CLI_TRY(cli_folder_restore(cli, folder, job->chain, checkpoint));
  CLI_TRY(cli_run_seed_check(cli, &job->seed, stored.seed, folder->path));
  job->seed.used = stored.seed;
  if (done_of(job) > total_of(job))
    return cli_fail(cli, LQ_ERR_ARGUMENT, "the run in %s has had %d updates already; give at least that as --updates",
                    folder->path, done_of(job) - folder->warmup);
  cli_log(cli, LQ_LOG_INFO, "resuming after %d updates, the warm-up included", done_of(job));
  return LQ_OK;
}

/* The configuration that is to be saved after the chain's last update. */
static int due_number(const cli_job *job) {
  const int every = job->folder.save_every;
  const int number = done_of(job) - job->folder.warmup;
  return (every ? number > 0 && number % every == 0 : number == job->updates) ? number : CLI_NO_CONFIGURATION;
}

static lq_status save(cli_run *cli, cli_job *job, int number) {
  CLI_TRY(cli_folder_save(cli, &job->folder, job->gauge, job->chain, number));
  job->saved_updates = done_of(job);
  job->saved_time = g_get_monotonic_time();
  return LQ_OK;
}

/* Bring the folder to where it would be if the chain had just got this far. A folder that cannot take a configuration
 * is refused now, and not after the warm-up or at the very end. */
static lq_status prepare_folder(cli_run *cli, cli_job *job, bool resumed) {
  cli_folder *folder = &job->folder;
  const int number = due_number(job);
  job->saved_updates = done_of(job);
  job->saved_time = g_get_monotonic_time();
  if (!resumed || (number != CLI_NO_CONFIGURATION && number != folder->due))
    CLI_TRY(save(cli, job, number));
  else
    CLI_TRY(cli_folder_complete(cli, folder, job->gauge));
  if (done_of(job) == total_of(job)) return LQ_OK;
  CLI_TRY(cli_folder_check_room(cli, folder, job->gauge, job->field.precision, job->updates));
  return cli_run_log_rewind(cli, folder, done_of(job) - folder->warmup);
}

/* After each update: log it, save what is due, and stop if a signal has reached any rank. */
static lq_status keep(cli_run *cli, cli_job *job, double plaquette, const lq_trajectory *trajectory) {
  const int number = due_number(job);
  const cli_run_line line = { done_of(job) - job->folder.warmup, plaquette, trajectory,
                              number == CLI_NO_CONFIGURATION ? 0 : job->log_flow };
  CLI_TRY(cli_run_log_append(cli, &job->folder, job->gauge, &line));
  bool due = number != CLI_NO_CONFIGURATION || done_of(job) == total_of(job) || cli_process_is_asked_to_stop() ||
             g_get_monotonic_time() - job->saved_time > (gint64)CHECKPOINT_SECONDS * G_USEC_PER_SEC;
  CLI_TRY(cli_any_rank(cli, &due));
  if (!due) return LQ_OK;
  CLI_TRY(save(cli, job, number));
  bool stop = cli_process_is_asked_to_stop();
  CLI_TRY(cli_any_rank(cli, &stop));
  if (!stop) return LQ_OK;
  return cli_fail(cli, LQ_ERR_CANCELLED,
                  "stopped by a signal, with a checkpoint after %d updates in %s; add --resume to continue",
                  done_of(job), job->folder.path);
}

static lq_status update(cli_run *cli, cli_job *job) {
  const cli_method *method = job->method;
  lq_trajectory trajectory = LQ_INIT(lq_trajectory);
  double plaquette = 0;
  CLI_TRY(method->trajectory ? method->trajectory(job->chain, &trajectory) : lq_chain_update(job->chain, 1));
  CLI_TRY(lq_gauge_plaquette(job->gauge, &plaquette, NULL, NULL));
  cli_history_add_update(&job->folder.history, plaquette);
  const int number = done_of(job) - job->folder.warmup;
  if (method->trajectory) {
    cli_history_add_trajectory(&job->folder.history, &trajectory);
    cli_log(cli, LQ_LOG_VERBOSE, "update %d: plaquette %.10f, delta H %.4g, %s", number, plaquette, trajectory.delta_h,
            trajectory.accepted ? "accepted" : "rejected");
  } else {
    cli_log(cli, LQ_LOG_VERBOSE, "update %d: plaquette %.10f", number, plaquette);
  }
  if (job->folder.path) CLI_TRY(keep(cli, job, plaquette, method->trajectory ? &trajectory : NULL));
  return method->judge ? method->judge(cli, job, done_of(job) - 1) : LQ_OK;
}

/* A chain that fails to converge is whole, and so is kept. */
static lq_status give_up(cli_run *cli, cli_job *job) {
  g_autofree char *cause = cli->message ? g_steal_pointer(&cli->message) : g_strdup(lq_last_error());
  cli->status = LQ_OK;
  if (!job->folder.path) return cli_fail(cli, LQ_ERR_CONVERGENCE, "%s", cause);
  if (job->saved_updates != done_of(job)) CLI_TRY(save(cli, job, CLI_NO_CONFIGURATION));
  return cli_fail(cli, LQ_ERR_CONVERGENCE, "%s (%s has a checkpoint after %d updates, the warm-up included)", cause,
                  job->folder.path, done_of(job));
}

static lq_status evolve(cli_run *cli, cli_job *job) {
  lq_status status = job->method->judge ? job->method->judge(cli, job, 0) : LQ_OK;
  while (status == LQ_OK && done_of(job) < total_of(job)) {
    cli_progress_part(cli, "Monte Carlo", done_of(job), total_of(job));
    cli_progress(cli, "", 0);
    status = update(cli, job);
  }
  cli_progress_part(cli, NULL, 0, 0);
  cli_progress_clear(cli);
  return status == LQ_ERR_CONVERGENCE ? give_up(cli, job) : status;
}

static lq_status rehearse(cli_run *cli, cli_job *job) {
  const lq_geometry *geometry = lq_gauge_geometry(job->gauge);
  const int *size = geometry->global;
  const cli_folder *folder = &job->folder;
  const int done = MAX(0, done_of(job) - folder->warmup);
  lq_memory_usage memory = LQ_INIT(lq_memory_usage);
  size_t bytes = 0;
  CLI_TRY(lq_gauge_plaquette(job->gauge, NULL, NULL, NULL)); /* which gives the links their border */
  CLI_TRY(lq_context_memory(cli->context, &memory));
  cli_run_seed_report(cli, job->seed.used);
  cli_plan_text(cli, "size", "%dx%dx%dx%d", size[0], size[1], size[2], size[3]);
  cli_plan_count(cli, "updates", total_of(job) - done_of(job));
  const int every = folder->save_every;
  cli_plan_count(cli, "configurations", !folder->path ? 0 : every ? job->updates / every - done / every : 1);
  if (job->method->plan) CLI_TRY(job->method->plan(cli, job, &bytes));
  const double flow = folder->path && job->log_flow > 0 ? cli_run_log_bytes(geometry) : 0;
  return cli_plan_finish(cli, fmax((double)memory.peak, (double)(memory.used + bytes) + flow));
}

static lq_status report(cli_run *cli, const cli_job *job) {
  const cli_method *method = job->method;
  const cli_folder *folder = &job->folder;
  cli_run_seed_report(cli, job->seed.used);
  CLI_TRY(cli_run_summary_report(cli, (const double *)(const void *)folder->history.plaquettes->data, folder->warmup,
                                 job->updates, method->doubt ? method->doubt(job) : NULL));
  if (method->report) CLI_TRY(method->report(cli, job));
  cli_folder_report(cli, folder);
  if (!job->plot) return LQ_OK;
  g_autofree char *svg = cli_history_svg(&folder->history, folder->warmup, job->label);
  return lq_file_replace(cli->context, job->plot, svg, strlen(svg));
}

lq_status cli_job_run(cli_run *cli, cli_job *job) {
  cli_folder *folder = &job->folder;
  const bool dry = cli_is_dry_run(cli);
  CLI_TRY(cli_start(cli));
  if (folder->save_every > job->updates)
    cli_log(cli, LQ_LOG_WARNING, "--save-every exceeds --updates, so no configuration will be saved");
  g_autofree char *checkpoint = NULL;
  CLI_TRY(make_field(cli, job));
  CLI_TRY(start_chain(job));
  g_autofree char *plot_folder = job->plot ? g_path_get_dirname(job->plot) : NULL;
  const bool plot_waits = job->plot && folder->path && !g_file_test(plot_folder, G_FILE_TEST_EXISTS) &&
                          g_str_has_prefix(job->plot, folder->path); /* for the run's folder */
  bool waits = plot_waits && cli_is_root(cli);
  CLI_TRY(cli_any_rank(cli, &waits));
  if (!waits) CLI_TRY(cli_protect(cli, job->plot, LQ_KIND_SVG));
  if (folder->path && !dry) cli_process_postpone_signals();
  if (folder->path) CLI_TRY(cli_folder_claim(cli, folder, cli_given(cli, "resume"), dry, &checkpoint));
  if (waits && !dry) CLI_TRY(cli_protect(cli, job->plot, LQ_KIND_SVG));
  if (checkpoint) CLI_TRY(resume_chain(cli, job, checkpoint));
  if (dry) return rehearse(cli, job);
  g_autofree char *label = job->method->label(job, job->seed.used);
  folder->writing.label = job->label = g_strdup_printf("%s warmup %d", label, folder->warmup);
  if (folder->path) CLI_TRY(prepare_folder(cli, job, checkpoint != NULL));
  CLI_TRY(evolve(cli, job));
  return report(cli, job);
}
