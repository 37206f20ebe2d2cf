/* Which correlators are fitted, and fitting them. */
#include "cli/report/masses.h"

#include "cli/frame/options.h"

#include <math.h>

static void mass_clear(void *data) {
  cli_mass *mass = data;
  g_free(mass->name);
  lq_fit_trials_free(mass->trials);
  g_free(mass->effective);
  g_free(mass->error);
}

void cli_masses_clear(cli_masses *masses) { g_clear_pointer(&masses->list, g_array_unref); }

static bool is_asked_for(const cli_run *cli, const char *name) {
  const char *given = NULL;
  for (int i = 0; (given = cli_text_at(cli, "also-fit", i)); i++)
    if (g_ascii_strcasecmp(given, name) == 0) return true;
  return false;
}

static lq_status add(cli_run *cli, const cli_report *report, cli_masses *masses, const char *name) {
  for (guint i = 0; i < masses->list->len; i++)
    if (strcmp(cli_mass_at(masses, i)->name, name) == 0) return LQ_OK;
  const int length = report->size[3];
  g_array_set_size(masses->list, masses->list->len + 1);
  cli_mass *mass = &g_array_index(masses->list, cli_mass, masses->list->len - 1);
  *mass =
    (cli_mass){ .name = g_strdup(name),
                .measured = lq_ensemble_has(report->members, report->count, name) && !cli_report_lacks(report, name),
                .fit = { .struct_size = sizeof mass->fit, .mass = NAN, .error = NAN },
                .effective = g_new(double, length),
                .error = g_new(double, length) };
  for (int t = 0; t < length; t++) mass->effective[t] = mass->error[t] = NAN;
  if (!mass->measured) return LQ_OK;
  const char *foreign = is_asked_for(cli, name) ? NULL : cli_foreign_state(report, name);
  if (foreign)
    g_strlcpy(mass->fit.reason, foreign, sizeof mass->fit.reason);
  else
    CLI_TRY(lq_ensemble_fit_named(report->members, report->count, &report->options, name, &mass->fit, &mass->trials));
  if (isnan(mass->fit.mass))
    cli_log(cli, LQ_LOG_WARNING, "no %s for %s: %s", strstr(name, "decay_constant") ? "value" : "mass", name,
            mass->fit.reason);
  return lq_ensemble_effective_mass_named(report->members, report->count, &report->options, name, mass->effective,
                                          mass->error);
}

/* The name that a row is fitted under without being asked for, or NULL. Of the 16 mesons, only the rho is. */
static char *usual_fit(const GRegex *usual, const char *row) {
  if (!g_regex_match(usual, row, 0, NULL)) return NULL;
  if (!g_str_has_suffix(row, "mesons/gx")) return g_strdup(row);
  return g_strdup_printf("%.*srho", (int)(strlen(row) - strlen("mesons/gx")), row);
}

static lq_status add_usual(cli_run *cli, const cli_report *report, const lq_correlators *mean, cli_masses *masses) {
  g_autoptr(GRegex) usual = g_regex_new("^(point_sink/)?(partners/[0-9]+/)?(pion|nucleon|delta|axial_pion|mesons/gx|"
                                        "(pion_momenta|nucleon_momenta|staggered_mesons)/.*|(pcac|residual)_mass)$",
                                        0, 0, NULL);
  const char *row = NULL;
  for (int i = 0; (row = lq_correlators_name(mean, i)); i++) {
    g_autofree char *name = usual_fit(usual, row);
    if (name) CLI_TRY(add(cli, report, masses, name));
  }
  const char *decay = "pion_decay_constant";
  return lq_ensemble_has(report->members, report->count, decay) ? add(cli, report, masses, decay) : LQ_OK;
}

lq_status cli_masses_fit(cli_run *cli, const cli_report *report, const lq_correlators *mean, cli_masses *masses) {
  const lq_correlator_traits *traits = lq_correlators_get_traits(mean);
  const int length = report->size[3];
  masses->points = MAX(length / 2, traits->open_time ? length - 2 - traits->source_time : 0);
  masses->list = g_array_new(FALSE, TRUE, sizeof(cli_mass));
  g_array_set_clear_func(masses->list, mass_clear);
  for (int i = 0; i < CLI_HADRONS; i++) CLI_TRY(add(cli, report, masses, lq_hadron_name((lq_hadron)i)));
  CLI_TRY(add_usual(cli, report, mean, masses));
  for (int i = 0;; i++) {
    g_autofree char *name = cli_further_name(cli, i, report->members, report->count);
    if (!name) return LQ_OK;
    CLI_TRY(add(cli, report, masses, name));
  }
}
