/* The options of an ensemble's statistics. */
#include "cli/frame/options.h"
#include "cli/report/masses.h"

static const cli_option statistics_options[] = {
  { "fit", "TMIN,TMAX", "Fit exactly these time slices. By default each hadron's range and model are chosen." },
  { "states", "1|2", "The states in a fit. By default one with --fit, and else both are tried." },
  { "also-fit", "NAME", "Fit this correlator too, such as mesons/gxg5. May be given many times." },
  { "uncorrelated", NULL, "Weigh the time slices by their errors alone, without the covariance between them." },
  { "bin", "N", "Use the plain jackknife over bins of N. By default errors include the measured autocorrelation." },
  { NULL, NULL, NULL },
};
const cli_group cli_statistics_group = { "Statistics", statistics_options };

lq_ensemble_options cli_statistics_options(cli_run *cli) {
  int range[2] = { 0, 0 };
  if (cli_integers(cli, "fit", 2, range) && (range[0] < 0 || range[1] <= range[0]))
    cli_bad_value(cli, "fit", "a first time slice and a later one");
  return (lq_ensemble_options){ .struct_size = sizeof(lq_ensemble_options),
                                .bin = cli_integer(cli, "bin", 0, 1, G_MAXINT),
                                .tmin = range[0],
                                .tmax = range[1],
                                .uncorrelated = cli_given(cli, "uncorrelated"),
                                .states = cli_choice_number(cli, "states", 0, CLI_WORDS("1", "2")) };
}

char *cli_further_name(const cli_run *cli, int index, const lq_correlators *const *sets, int count) {
  const char *given = cli_text_at(cli, "also-fit", index);
  if (!given) return NULL;
  return lq_ensemble_has(sets, count, given) ? g_strdup(given) : g_ascii_strdown(given, -1);
}

lq_status cli_statistics_check_names(cli_run *cli, const lq_correlators *const *sets, int count) {
  for (int i = 0; cli_text_at(cli, "also-fit", i); i++) {
    g_autofree char *name = cli_further_name(cli, i, sets, count);
    if (lq_ensemble_has(sets, count, name)) continue;
    g_autoptr(GString) known = g_string_new(NULL);
    const char *row = NULL;
    for (int r = 0; (row = lq_correlators_name(sets[0], r)); r++)
      if (lq_ensemble_has(sets, 1, row)) g_string_append_printf(known, "%s%s", known->len ? " " : "", row);
    return cli_fail(cli, LQ_ERR_ARGUMENT, "--also-fit is '%s', and there is no such correlator; give one of: %s",
                    cli_text_at(cli, "also-fit", i), known->str);
  }
  return LQ_OK;
}
