/* What `propagator`, `spectrum` and `loops` share: the options that describe a measurement, and making it on one file.
 */
#ifndef LQ_CLI_QUARK_H
#define LQ_CLI_QUARK_H

#include "cli/frame/cli.h"

extern const cli_group cli_action_group, cli_solver_group, cli_deflation_group, cli_source_group, cli_hadron_group;

typedef struct cli_quark {
  lq_read_options read;
  lq_operator_options action;
  lq_propagator_options propagator;
  lq_solve_options solve;
  const char *modes_path; /* of --deflate FILE */
  bool same_noise;        /* a z2 source has the seed's own signs, whatever the configuration */
  double kappa;           /* 0 unless the mass was given as one */
  double stout_rho;
  int stout_steps;
  double omega[2 * LQ_MAX_LS];
  lq_gauge_condition gauge_condition;
  bool has_smearing_links; /* source and sink are smeared with other links than the operator's */
  lq_link_smearing smearing_links;
  int *momenta;
  GPtrArray *partners;
  JsonObject *parameters; /* numbers and texts: all that the correlators depend on, but for the links */
} cli_quark;

void cli_quark_clear(cli_quark *quark);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(cli_quark, cli_quark_clear)

/* ---- action.c ---- */

/* Read the groups of the action, the solver and the gauge file. Call it before cli_start(). */
void cli_quark_action_options(cli_run *cli, cli_quark *quark);

/* Say whether @p gauge has open boundaries, and refuse the options that do not suit that. */
lq_status cli_quark_check_boundary(cli_run *cli, lq_gauge *gauge, bool *open);

/* ---- options.c ---- */

/* As cli_quark_action_options(), with the groups of the source and the hadrons. */
void cli_quark_options(cli_run *cli, cli_quark *quark);

/* Put the source's place on fields like @p gauge among the parameters, and refuse options that do not suit them. */
lq_status cli_quark_locate(cli_run *cli, const cli_quark *quark, lq_gauge *gauge);

/* The path of an output option, or NULL. One that names an input of the run is an error. */
const char *cli_quark_output(cli_run *cli, const cli_quark *quark, const char *name);

/* ---- quark.c ---- */

/* These two change @p gauge in place if the options say so. @p fingerprint is that of its file. */
lq_status cli_quark_operator(const cli_quark *quark, lq_gauge *gauge, lq_operator **out);
lq_status cli_quark_measure(cli_run *cli, const cli_quark *quark, lq_gauge *gauge, uint64_t fingerprint,
                            lq_correlators **out, lq_propagator_result *result);

/* The operator of a dry run, which does that work only to check a file of modes. */
lq_status cli_quark_planned_operator(const cli_quark *quark, lq_gauge *gauge, lq_operator **out);

/* For --dry-run: what that measurement would refuse and take; and stating it, which ends the plan. */
lq_status cli_quark_estimate(cli_run *cli, const cli_quark *quark, lq_gauge *gauge, lq_job_estimate *estimate);
lq_status cli_quark_plan(cli_run *cli, const cli_quark *quark, const int size[4], const lq_job_estimate *estimate);

/* The action and its parameters in one line. The caller frees it. */
char *cli_quark_describe(const cli_quark *quark);

/* State the parameters and how the solves went, as JSON and as text. */
lq_status cli_quark_report(cli_run *cli, const cli_quark *quark, const lq_propagator_result *result);

#endif
