/* lattiq generate */
#include "cli/commands/generate/job.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/options.h"
#include "cli/frame/plan.h"

static const cli_option update_options[] = {
  { "overrelax", "N", "Overrelaxation sweeps after each heatbath sweep. Default 4." },
  { "precision", "BITS", "64 (default) or 32." },
  { "reconstruct", "REALS", "How many reals store a link: 18 (default), 12 or 8." },
  { NULL, NULL, NULL },
};
static const cli_group update_group = { "An update", update_options };

static int overrelax_of(const cli_job *job) { return *(const int *)job->own; }

static char *ensemble(const cli_job *job) { return g_strdup_printf("overrelax %d", overrelax_of(job)); }

/* Readers take the coupling from this form. */
static char *label(const cli_job *job, uint64_t seed) {
  return g_strdup_printf("quenched Wilson beta %.15g seed %ju start %s overrelax %d precision %d reconstruct %d",
                         job->beta, (uintmax_t)seed, job->folder.start, overrelax_of(job), job->field.precision,
                         job->field.link_reals);
}

static lq_status make(const cli_job *job, uint64_t seed, lq_chain **out) {
  const lq_chain_options options = { sizeof options, job->beta, seed, .overrelax = overrelax_of(job) };
  return lq_chain_new(job->gauge, &options, out);
}

static const cli_method heatbath = { .ensemble = ensemble, .label = label, .make = make };

static lq_status run(cli_run *cli) {
  int overrelax = 0;
  g_auto(cli_job) job;
  cli_job_init(cli, &job, &heatbath, &overrelax);
  overrelax = cli_integer(cli, "overrelax", 4, 0, 1000);
  job.field.precision = cli_choice_number(cli, "precision", 64, CLI_WORDS("64", "32"));
  job.field.link_reals = cli_choice_number(cli, "reconstruct", 18, CLI_WORDS("18", "12", "8"));
  return cli_job_run(cli, &job);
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
  .groups = { &cli_chain_group, &update_group, &cli_saving_group, &cli_gauge_file_group_without_size,
              &cli_dry_run_group },
  .run = run,
};
