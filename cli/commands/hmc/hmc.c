/* lattiq hmc */
#include "cli/commands/hmc/options.h"
#include "cli/commands/hmc/report.h"
#include "cli/files/gauge_file.h"
#include "cli/frame/plan.h"

enum { LABEL_ROOM = 125 }; /* for the action, which leaves enough for the rest */

static char *ensemble(const cli_job *job) { return g_strdup(((const cli_hmc *)job->own)->action); }

/* Readers take the coupling from this form. The digits after "run" tell apart what it has no room for. */
static char *label(const cli_job *job, uint64_t seed) {
  const cli_hmc *hmc = job->own;
  const lq_hmc_plan *plan = &hmc->plan;
  g_autoptr(GString) all = g_string_new(hmc->action);
  g_string_append_printf(all, " %.17g %d %d %d", hmc->options.length, hmc->options.zero_momenta,
                         hmc->options.no_metropolis, plan->time_scales);
  for (int i = 0; i < LQ_MAX_TIME_SCALES; i++)
    g_string_append_printf(all, " %d %d", plan->integrators[i], plan->steps[i]);
  for (int sea = 0; sea < hmc->options.sea_count; sea++)
    for (int i = 0; i < abs(plan->splits[sea]); i++)
      g_string_append_printf(all, " %d %.17g", sea, plan->splitting[sea][i]);
  g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all->str, -1);
  return g_strdup_printf("HMC beta %.15g seed %ju start %s %.*s%s run %.8s", job->beta, (uintmax_t)seed,
                         job->folder.start, LABEL_ROOM, hmc->action, strlen(hmc->action) > LABEL_ROOM ? "..." : "",
                         hash);
}

static lq_status make(const cli_job *job, uint64_t seed, lq_chain **out) {
  lq_hmc_options options = ((const cli_hmc *)job->own)->options;
  options.seed = seed;
  return lq_hmc_new(job->gauge, &options, out);
}

static const cli_method method = {
  2, ensemble, label, make, lq_hmc_trajectory, cli_hmc_judge, cli_hmc_doubt, cli_hmc_report, cli_hmc_plan
};

static lq_status run(cli_run *cli) {
  g_auto(cli_hmc) hmc = { 0 };
  g_auto(cli_job) job;
  cli_job_init(cli, &job, &method, &hmc);
  cli_hmc_options(cli, &hmc, job.beta, job.folder.warmup);
  return cli_job_run(cli, &job);
}

const cli_command cli_hmc_command = {
  .name = "hmc",
  .operands = "",
  .summary = "Make gauge fields with sea quarks by Hybrid Monte Carlo",
  .description = "Run HMC, or RHMC for odd flavours and roots, and print the mean plaquette with its error. One update "
                 "is a trajectory. The warm-up thermalises the field and tunes the mass splitting, the time scales and "
                 "the steps for an acceptance near 0.8. They then stay as they are, and are reported as the plan.\n"
                 "With --out, a checkpoint is written as by generate, and --resume gives the same chain as an unbroken "
                 "run. A failed solve, or a chain that stops accepting, ends with status 3.",
  .example = "lattiq hmc --size 8x8x8x16 --beta 5.6 --sea \"action=wilson kappa=0.156\" --out run --save-every 10",
  .groups = { &cli_chain_group, &cli_hmc_action_group, &cli_hmc_plan_group, &cli_saving_group, &cli_hmc_check_group,
              &cli_gauge_file_group_without_size, &cli_dry_run_group },
  .run = run,
};
