/* A Monte Carlo run from its start to its report, as `generate` and `hmc` share it. They differ in a cli_method. */
#ifndef LQ_CLI_RUN_JOB_H
#define LQ_CLI_RUN_JOB_H

#include "cli/commands/generate/folder.h"
#include "cli/commands/generate/seed.h"

extern const cli_group cli_chain_group, cli_saving_group;

typedef struct cli_job cli_job;

typedef struct cli_method {
  double log_flow; /* the default of --log-flow */
  /* What the default seed follows from, beside the start, the size and beta. The caller frees these two texts. */
  char *(*ensemble)(const cli_job *job);
  /* The label of the configurations, up to the warm-up. All of it decides the chain. */
  char *(*label)(const cli_job *job, uint64_t seed);
  lq_status (*make)(const cli_job *job, uint64_t seed, lq_chain **out);
  /* These may be NULL, for a chain that has no trajectories. */
  lq_status (*trajectory)(lq_chain *chain, lq_trajectory *result);
  /* Collective: fail if the run cannot give an ensemble, going by its updates from the number @p first on. */
  lq_status (*judge)(cli_run *cli, const cli_job *job, int first);
  /* Why the run has no means, whatever its plaquettes are; or NULL. */
  const char *(*doubt)(const cli_job *job);
  lq_status (*report)(cli_run *cli, const cli_job *job);
  /* For --dry-run: state the plan, and the memory that an update needs beyond what is held. */
  lq_status (*plan)(cli_run *cli, const cli_job *job, size_t *bytes);
} cli_method;

struct cli_job {
  const cli_method *method;
  const void *own;         /* the method's options */
  lq_read_options reading; /* has the size */
  lq_gauge_options field;
  double beta;
  cli_run_seed seed;
  const char *start, *plot;
  bool from_file;
  int updates;
  double log_flow;
  cli_folder folder;

  lq_gauge *gauge;
  lq_chain *chain;
  char *label;
  int saved_updates; /* of the last checkpoint */
  gint64 saved_time;
};

/* Read the two groups and the gauge file's. */
void cli_job_init(cli_run *cli, cli_job *job, const cli_method *method, const void *own);
void cli_job_clear(cli_job *job);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_job, cli_job_clear)

/* All the rest, from cli_start() on. */
lq_status cli_job_run(cli_run *cli, cli_job *job);

#endif
