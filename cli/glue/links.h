/* Options that change the links before they are used: smearing and gauge fixing. */
#ifndef LQ_CLI_GLUE_LINKS_H
#define LQ_CLI_GLUE_LINKS_H

#include "cli/frame/cli.h"

/* For the help of such an option. */
#define CLI_LINK_SMEARINGS "ape:ALPHA,N, ape3:ALPHA,N, stout:RHO,N, stout3:RHO,N or hyp:A1,A2,A3,N"

/* The checked value of an option such as --smear-links, for lq_gauge_smear(). Without one, LQ_SMEAR_NONE. */
lq_link_smearing cli_link_smearing(cli_run *cli, const char *name);

/* The way back, in one spelling: "ape3:0.5,6" or "none". The caller frees the text. */
char *cli_link_smearing_text(const lq_link_smearing *smearing);

/* The value of an option such as --fix, for lq_gauge_fix(). Without one, LQ_GAUGE_UNFIXED. */
lq_gauge_condition cli_gauge_condition(cli_run *cli, const char *name);

/* "landau", "coulomb" or "none" */
const char *cli_gauge_condition_name(lq_gauge_condition condition);

#endif
