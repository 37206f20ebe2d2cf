#include "cli/glue/links.h"

#include "cli/frame/options.h"
#include "cli/frame/values.h"

static const char *const smearings[] = { "none", "ape", "ape3", "stout", "stout3", "hyp" }; /* by lq_smearing_kind */
static const char *const conditions[] = { "none", "landau", "coulomb", NULL };              /* by lq_gauge_condition */

static int weight_count(lq_smearing_kind kind) { return kind == LQ_SMEAR_HYP ? 3 : 1; }

static bool parse_smearing(const char *text, lq_link_smearing *smearing) {
  g_auto(GStrv) halves = g_strsplit(text, ":", 2);
  if (g_strv_length(halves) != 2) return g_ascii_strcasecmp(text, smearings[LQ_SMEAR_NONE]) == 0;
  for (size_t kind = LQ_SMEAR_APE; kind < G_N_ELEMENTS(smearings); kind++)
    if (g_ascii_strcasecmp(g_strstrip(halves[0]), smearings[kind]) == 0) smearing->kind = (lq_smearing_kind)kind;
  g_auto(GStrv) parts = cli_split_list(halves[1], ',');
  const int weights = weight_count(smearing->kind);
  if (smearing->kind == LQ_SMEAR_NONE || (int)g_strv_length(parts) != weights + 1) return false;
  for (int i = 0; i < weights; i++)
    if (!cli_parse_number(parts[i], &smearing->weight[i])) return false;
  return cli_parse_integers(parts[weights], ',', 1, &smearing->steps) && smearing->steps > 0;
}

lq_link_smearing cli_link_smearing(cli_run *cli, const char *name) {
  const char *text = cli_text(cli, name, NULL);
  lq_link_smearing smearing = LQ_INIT(lq_link_smearing);
  if (text && !parse_smearing(text, &smearing))
    cli_bad_value(cli, name, CLI_LINK_SMEARINGS ", with N steps above 0, as in ape3:0.5,6");
  else if (lq_link_smearing_check(&smearing) != LQ_OK)
    cli_fail(cli, LQ_ERR_ARGUMENT, "--%s: %s", name, lq_last_error());
  else
    return smearing;
  return LQ_INIT(lq_link_smearing);
}

char *cli_link_smearing_text(const lq_link_smearing *smearing) {
  GString *text = g_string_new(smearings[smearing->kind]);
  if (smearing->kind == LQ_SMEAR_NONE) return g_string_free(text, FALSE);
  for (int i = 0; i < weight_count(smearing->kind); i++) {
    g_autofree char *weight = cli_format_number(smearing->weight[i]);
    g_string_append_printf(text, "%c%s", i ? ',' : ':', weight);
  }
  g_string_append_printf(text, ",%d", smearing->steps);
  return g_string_free(text, FALSE);
}

lq_gauge_condition cli_gauge_condition(cli_run *cli, const char *name) {
  return (lq_gauge_condition)(cli_choice(cli, name, -1, conditions + 1) + 1);
}

const char *cli_gauge_condition_name(lq_gauge_condition condition) { return conditions[condition]; }
